//! A folded board of fixed size, and the passes that advance it.

use lidka_kernel::{Kernel, Simd, SimdTask};
use rayon::prelude::*;

use super::buffer::Buffer;
use super::fold::{Axis, BITS, Fold};
use super::sweep::Sweep;
use crate::linger::await_next_pass;
use crate::{Options, Stop};

/// What a band's rings may take: most of a level-2 cache.
const RING_BYTES: usize = 300 << 10;
/// A board this small stays in that cache without any help.
const CACHED_BYTES: usize = 160 << 10;
/// Vector steps that a thread must have in a pass to be worth waking: some 30 microseconds.
const STEPS_PER_THREAD: usize = 18_000;
/// A band recomputes about one row for each generation of a pass; this keeps that under 5%.
const ROWS_PER_GENERATION: usize = 20;

/// A copy of one cell to another place before each generation: word and bit, from and to.
pub struct Ghost {
    pub from: Option<(usize, u32)>,
    pub to: (usize, u32),
}

pub struct Board {
    pub fold: Fold,
    /// The present generation, and that of the pass before.
    pub buffers: [Buffer; 2],
    /// How edges that the fold cannot join are joined.
    pub ghosts: Vec<Ghost>,
    /// Two rings for each band.
    rings: Vec<[Buffer; 2]>,
    ring_rows: usize,
}

impl Board {
    /// The fold for a board, and how many bands and ring rows to give it. Ghosts last for only one
    /// generation, so a board that has them gets no deeper passes.
    pub fn plan(
        size: [usize; 2],
        wraps: [bool; 2],
        planes: usize,
        has_ghosts: bool,
        options: &Options,
    ) -> Plan {
        let across = Axis::new(size[0], BITS, wraps[0]);
        let down = Axis::new(size[1], options.isa.wide_lanes(), wraps[1]);
        let fold = Fold { across, down, planes, rim_rows: 1 };
        let ring_rows = 1 << (RING_BYTES / 2 / fold.row_bytes()).clamp(8, 32).ilog2();
        let depth = |bands: usize| match has_ghosts
            || bands == 1 && fold.rows() * fold.row_bytes() <= CACHED_BYTES
        {
            true => 1,
            false => (down.length / bands / ROWS_PER_GENERATION).clamp(1, ring_rows / 2),
        };
        let pays =
            |&bands: &usize| down.length / bands * across.length * depth(bands) >= STEPS_PER_THREAD;
        let bands = (2..=options.threads).rev().find(pays).unwrap_or(1);
        Plan { fold: Fold { rim_rows: depth(bands), ..fold }, bands, ring_rows }
    }

    pub fn new(plan: Plan) -> Self {
        Self::in_buffers(plan, std::iter::empty())
    }

    /// A new board in this one's memory, which saves the system from handing out more.
    pub fn recycled(&mut self, plan: Plan) -> Self {
        let buffers = self.buffers.iter_mut().chain(self.rings.iter_mut().flatten());
        Self::in_buffers(plan, buffers.map(std::mem::take))
    }

    fn in_buffers(
        Plan { fold, bands, ring_rows }: Plan,
        mut old: impl Iterator<Item = Buffer>,
    ) -> Self {
        let ring_bytes = if fold.rim_rows > 1 { ring_rows * fold.row_bytes() } else { 0 };
        let mut pair = |bytes| [(); 2].map(|()| old.next().unwrap_or_default().resized(bytes));
        Self {
            fold,
            buffers: pair(fold.rows() * fold.row_bytes()),
            ghosts: Vec::new(),
            rings: (0..bands).map(|_| pair(ring_bytes)).collect(),
            ring_rows,
        }
    }

    pub fn bands(&self) -> usize {
        self.rings.len()
    }

    /// The most generations in a pass.
    pub fn depth(&self) -> usize {
        self.fold.rim_rows
    }

    /// Returns false, having changed nothing, if it was cancelled. With more than one band,
    /// this must be called on a thread of the pool.
    pub fn pass(
        &mut self,
        kernel: &Kernel,
        parity: usize,
        generations: usize,
        stop: &Stop,
    ) -> bool {
        let Self { fold, buffers: [source, target], ghosts, rings, ring_rows } = self;
        let (fold, ring_rows) = (&*fold, *ring_rows);
        let words = source.as_mut_slice::<u32>();
        for &Ghost { from, to: (word, bit) } in ghosts.iter() {
            let alive = from.map_or(0, |(word, bit)| words[word] >> bit & 1);
            words[word] = words[word] & !(1 << bit) | alive << bit;
        }
        kernel.isa().run(JoinRims {
            fold,
            board: source,
            depth: generations,
            columns: !ghosts.is_empty(),
        });

        let (row_words, band_rows) =
            (fold.row_bytes() / size_of::<u32>(), fold.down.length.div_ceil(rings.len()));
        let cells = &mut target.as_mut_slice::<u32>()[fold.rim_rows * row_words..]
            [..fold.down.length * row_words];
        let sweep = |(nth, (band, rings)): (usize, (&mut [u32], &mut [Buffer; 2]))| {
            let first = fold.rim_rows + nth * band_rows;
            let rows = first..first + band.len() / row_words;
            kernel.isa().run(Sweep {
                fold,
                kernel,
                parity,
                generations,
                rows,
                source,
                band,
                rings,
                ring_rows,
                stop,
            });
        };
        match rings.as_mut_slice() {
            [rings] => sweep((0, (cells, rings))),
            rings => {
                cells.par_chunks_mut(band_rows * row_words).zip(rings).enumerate().for_each(sweep);
                await_next_pass(self.rings.len() - 1);
            }
        }
        let finished = !stop.is_cancelled();
        if finished {
            self.buffers.swap(0, 1);
        }
        finished
    }
}

/// A board that has not been allocated yet.
#[derive(Clone, Copy)]
pub struct Plan {
    pub fold: Fold,
    bands: usize,
    ring_rows: usize,
}

impl Plan {
    /// Both buffers and the rings.
    pub fn memory_bytes(&self) -> usize {
        let rings = if self.fold.rim_rows > 1 { 2 * self.bands * self.ring_rows } else { 0 };
        (2 * self.fold.rows() + rings).saturating_mul(self.fold.row_bytes())
    }
}

struct JoinRims<'a> {
    fold: &'a Fold,
    board: &'a mut Buffer,
    depth: usize,
    /// A sweep leaves the columns joined, unless cells have been changed since.
    columns: bool,
}

impl SimdTask for JoinRims<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self) {
        let (fold, board) = (self.fold, self.board.as_mut_slice::<S::Wide>());
        if self.columns {
            for row in 0..fold.down.length {
                fold.side_rims()
                    .join(&mut board[fold.vector(0, 0, row) - 1..][..fold.plane_length()]);
            }
        }
        fold.join_rows(board, self.depth);
    }
}
