//! The bottom of the tree, which is all that differs between kinds of rule.

mod bits;
mod bytes;

use std::sync::{Mutex, PoisonError};

use lidka_kernel::{Decay, Isa, Kernel, MAX_PLANES};
use lidka_pattern::{Leaf, Plane};
use lidka_rules::{Rule, Transition};

use super::NAME;
use super::frame::BATCH;
use super::quad::{LEAF, Quad};
use super::store::Full;
use super::streams::History;
use super::table::{EMPTY, Handle, Lookup, SEATS, Table, Upkeep};
use crate::EngineError;
use bits::{Bits, WORDS};
use bytes::Bytes;

/// A way to hold a leaf in `W` words, all 0 if it is empty, and to step it.
trait LeafKind<const W: usize>: Send + Sync + 'static {
    /// A leaf is 2^LEVEL cells wide.
    const LEVEL: u32;

    /// The bits in a cell's state.
    fn planes(&self) -> usize;

    /// Finds the middle of each square of four leaves after up to 2^(LEVEL - 1) generations.
    fn step(
        &self,
        squares: &[[[u64; W]; 4]],
        generations: u32,
        odd: bool,
        centres: &mut [[u64; W]],
    );

    /// The leaf whose top-left is at (x, y) in a pattern's leaf.
    fn cut(&self, leaf: &Leaf, x: usize, y: usize) -> [u64; W];

    /// The reverse of `cut`.
    fn paste(&self, key: [u64; W], x: usize, y: usize, planes: &mut [Plane]);

    /// The next few generations of a whole square of four leaves; `None` if the rule is not one
    /// for [`super::streams`].
    fn history(&self, _square: &[[u64; W]; 4]) -> Option<History> {
        None
    }
}

/// A [`LeafKind`] with its table: the same operations on handles.
pub trait Leaves: Send + Sync {
    fn level(&self) -> u32;
    fn planes(&self) -> usize;
    fn step(
        &self,
        squares: &[Quad],
        generations: u32,
        odd: bool,
        seat: usize,
        centres: &mut [Handle],
    );
    fn cut(&self, leaf: &Leaf, x: usize, y: usize) -> Handle;
    fn paste(&self, leaf: Handle, x: usize, y: usize, planes: &mut [Plane]);
    fn history(&self, square: Quad) -> Option<History>;
    fn spare(&self) -> usize;
    fn table(&self) -> &dyn Upkeep;
    fn table_mut(&mut self) -> &mut dyn Upkeep;
}

/// The leaves for a rule, if HashLife can run it and the system gives the memory.
pub fn for_rule(rule: &Rule, isa: Isa) -> Result<Result<Box<dyn Leaves>, Full>, EngineError> {
    Ok(match rule.transition() {
        Transition::Local(local) => {
            let bits = Bits { kernel: Kernel::new(local, isa), alternates: rule.alternates() };
            match bits.kernel.decay().map_or(1, Decay::planes) {
                1 => stock::<WORDS>(bits),
                2 => stock::<{ 2 * WORDS }>(bits),
                3 | 4 => stock::<{ 4 * WORDS }>(bits),
                _ => stock::<{ MAX_PLANES * WORDS }>(bits),
            }
        }
        Transition::Tree(tree) => stock(Bytes(tree.clone())),
        Transition::Range(_) => {
            return Err(EngineError::unsupported(
                NAME,
                "the rule looks beyond a cell's neighbours",
            ));
        }
    })
}

fn stock<const W: usize>(kind: impl LeafKind<W>) -> Result<Box<dyn Leaves>, Full> {
    Ok(Box::new(Stock { kind, table: Table::new().ok_or(Full)?, benches: Default::default() }))
}

struct Stock<K, const W: usize> {
    kind: K,
    table: Table<W, ()>,
    /// For each seat.
    benches: [Mutex<Option<Box<Bench<W>>>>; SEATS],
}

/// Space to step a batch in, which takes too long to clear for each one.
struct Bench<const W: usize> {
    before: [[[u64; W]; 4]; BATCH],
    after: [[u64; W]; BATCH],
    lookup: Lookup<W, BATCH>,
    handles: [Handle; BATCH],
}

impl<const W: usize> Bench<W> {
    #[cold]
    fn new(seat: usize) -> Box<Self> {
        Box::new(Self {
            before: [[[0; W]; 4]; BATCH],
            after: [[0; W]; BATCH],
            lookup: Lookup::new(seat),
            handles: [EMPTY; BATCH],
        })
    }
}

impl<K, const W: usize> Stock<K, W> {
    #[inline(always)]
    fn keys(&self, square: Quad) -> [[u64; W]; 4] {
        let mut keys = [[0; W]; 4];
        for (key, leaf) in keys.iter_mut().zip(square.quarters()) {
            *key = self.table.entry(leaf & !LEAF).key();
        }
        keys
    }
}

#[inline(always)]
fn marked(handle: Handle) -> Handle {
    handle | std::hint::select_unpredictable(handle == EMPTY, 0, LEAF)
}

impl<K: LeafKind<W>, const W: usize> Leaves for Stock<K, W> {
    fn level(&self) -> u32 {
        K::LEVEL
    }

    fn planes(&self) -> usize {
        self.kind.planes()
    }

    fn step(
        &self,
        squares: &[Quad],
        generations: u32,
        odd: bool,
        seat: usize,
        centres: &mut [Handle],
    ) {
        for square in squares {
            for leaf in square.quarters() {
                self.table.prefetch(leaf & !LEAF);
            }
        }
        let mut bench = self.benches[seat].lock().unwrap_or_else(PoisonError::into_inner);
        let Bench { before, after, lookup, handles } =
            &mut **bench.get_or_insert_with(|| Bench::new(seat));
        for (squares, centres) in squares.chunks(BATCH).zip(centres.chunks_mut(BATCH)) {
            before.iter_mut().zip(squares).for_each(|(keys, &square)| *keys = self.keys(square));
            self.kind.step(&before[..squares.len()], generations, odd, after);
            let mut request = lookup.request(&self.table, handles);
            for (place, &key) in after[..squares.len()].iter().enumerate() {
                request.ask(place, key);
            }
            request.find_handles();
            for (centre, &handle) in centres.iter_mut().zip(&handles[..squares.len()]) {
                *centre = marked(handle);
            }
        }
    }

    fn cut(&self, leaf: &Leaf, x: usize, y: usize) -> Handle {
        marked(self.table.intern(self.kind.cut(leaf, x, y)))
    }

    fn paste(&self, leaf: Handle, x: usize, y: usize, planes: &mut [Plane]) {
        self.kind.paste(self.table.entry(leaf & !LEAF).key(), x, y, planes);
    }

    fn history(&self, square: Quad) -> Option<History> {
        self.kind.history(&self.keys(square))
    }

    fn spare(&self) -> usize {
        self.table.spare()
    }

    fn table(&self) -> &dyn Upkeep {
        &self.table
    }

    fn table_mut(&mut self) -> &mut dyn Upkeep {
        &mut self.table
    }
}
