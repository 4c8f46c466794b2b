//! Garbage collection: mark, slide the survivors down, and share out the budget afresh.

use std::ops::Range;

use lidka_pattern::set_bits;

use super::quad::{LEAF, Quad};
use super::step::Pace;
use super::store::{Full, Store};
use super::table::{CLAIMED, EMPTY, Handle, MAX_ROOM, MIN_ROOM, MustStop, Nodes, UNKNOWN, Upkeep};
use crate::Stop;

/// The handles that must outlive a collection. They are rewritten in place.
#[derive(Default)]
pub struct Roots<'a> {
    squares: Vec<&'a mut [Handle]>,
    entries: Vec<(Pace, &'a mut [Handle])>,
}

impl<'a> Roots<'a> {
    /// Adds nodes, leaves, and the stand-ins for results that are not known.
    pub fn add_squares(&mut self, squares: &'a mut [Handle]) {
        self.squares.push(squares);
    }

    /// Adds entries of the table for `pace`, with their results.
    pub fn add_entries(&mut self, pace: Pace, handles: &'a mut [Handle]) {
        self.entries.push((pace, handles));
    }
}

/// What is kept beyond the roots and their cells, from the most generous to the least.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mercy {
    /// The youngest entries, which are the likeliest to be met again, and all results.
    Young,
    /// The result of whatever is kept.
    Results,
    Nothing,
}

/// One entry in this many counts as young.
const YOUNG_SHARE: usize = 4;
/// A snapshot must wait for the survivors to be moved, so a huge table keeps no more young ones than this.
const MOST_YOUNG: usize = 1 << 22;

/// Frees room for at least `margin` entries in every table; [`Store::tidy`] must follow.
/// Changes nothing if the roots alone fill the budget, or if `stop` is cancelled while marking,
/// when it returns `false`.
pub fn collect(store: &mut Store, roots: Roots, margin: usize, stop: &Stop) -> Result<bool, Full> {
    store.tables().into_iter().for_each(Upkeep::blank_leases);
    // Collecting again at once would cost more than working out again what is dropped.
    for (mercy, percent) in [(Mercy::Young, 60), (Mercy::Results, 60), (Mercy::Nothing, 95)] {
        let Some(live) = Live::mark(store, &roots, mercy, stop) else { return Ok(false) };
        let needs = live.marks().map(|marks| (marks.count() + margin).max(MIN_ROOM));
        let bytes: usize = store.tables().iter().zip(needs).map(|(t, n)| n * t.bytes_each()).sum();
        if bytes <= store.budget / 100 * percent
            && needs.iter().all(|&n| n < MAX_ROOM / 100 * percent)
        {
            let rooms = share_out(store, needs, store.budget - bytes);
            store.compaction = Some(Compaction::new(live, roots, rooms));
            return Ok(true);
        }
    }
    Err(Full)
}

/// Gives each table what it needs, and a share of the `free` bytes by how much it is losing.
fn share_out(store: &Store, needs: [usize; 3], free: usize) -> [usize; 3] {
    let tables = store.tables();
    let appetites =
        [0, 1, 2].map(|i| (tables[i].used().saturating_sub(needs[i]) + needs[i] / 8) as f64);
    let total: f64 = tables.iter().zip(appetites).map(|(t, a)| a * t.bytes_each() as f64).sum();
    // The system may have refused memory within the budget, so ask for no sudden growth.
    let share = (free as f64 / total).min(4.0);
    [0, 1, 2].map(|i| (needs[i] + (appetites[i] * share) as usize).min(MAX_ROOM))
}

fn resize(store: &mut Store, rooms: [usize; 3]) {
    let budget = store.budget;
    for (table, room) in store.tables_mut().into_iter().zip(rooms) {
        // Keeping the room that it has needs no new memory, so it cannot fail.
        table.resize(room, budget).or_else(|| table.resize(table.room(), budget));
    }
}

/// A bit for each entry of a table.
struct Marks {
    words: Vec<u64>,
    /// The marks before each word; filled in by `count_up`.
    before: Vec<u32>,
}

impl Marks {
    /// Marks the empty square and, if `young`, the table's youngest entries.
    fn new(table: &dyn Upkeep, young: bool) -> Self {
        let used = table.used();
        let mut marks = Self { words: vec![0; used.div_ceil(64)], before: Vec::new() };
        marks.set(EMPTY);
        if young {
            (used - (used / YOUNG_SHARE).min(MOST_YOUNG)..used)
                .for_each(|handle| marks.set(handle as Handle));
        }
        marks
    }

    #[inline]
    fn set(&mut self, handle: Handle) {
        self.words[handle as usize / 64] |= 1 << (handle % 64);
    }

    #[inline]
    fn has(&self, handle: Handle) -> bool {
        self.words[handle as usize / 64] >> (handle % 64) & 1 == 1
    }

    fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    fn count_up(&mut self) {
        let running =
            |sum: &mut u32, word: &u64| Some(std::mem::replace(sum, *sum + word.count_ones()));
        self.before = self.words.iter().scan(0, running).collect();
    }

    /// Where a marked entry will be after compaction.
    #[inline]
    fn moved(&self, handle: Handle) -> Handle {
        let word = handle as usize / 64;
        self.before[word] + (self.words[word] & ((1 << (handle % 64)) - 1)).count_ones()
    }

    /// The marked entries but the empty square, ascending.
    fn survivors(&self) -> impl Iterator<Item = Handle> {
        self.among(0..self.words.len()).skip(1)
    }

    /// The marked entries in some of the words.
    fn among(&self, words: Range<usize>) -> impl Iterator<Item = Handle> {
        let words = (64 * words.start as Handle..).step_by(64).zip(&self.words[words]);
        words.flat_map(|(first, &word)| set_bits(word).map(move |bit| first + bit))
    }
}

/// The entries that survive.
struct Live {
    nodes: Marks,
    partials: Marks,
    leaves: Marks,
}

impl Live {
    fn marks(&self) -> [&Marks; 3] {
        [&self.nodes, &self.partials, &self.leaves]
    }

    fn mark(store: &Store, roots: &Roots, mercy: Mercy, stop: &Stop) -> Option<Self> {
        let young = mercy == Mercy::Young;
        let mut nodes = Marks::new(&store.nodes, young);
        let mut partials = Marks::new(&store.partials, young);
        let mut leaves = Marks::new(store.leaves.table(), false);
        let mut keep = |square: Handle| match square {
            CLAIMED.. => {}
            LEAF.. => leaves.set(square - LEAF),
            _ => nodes.set(square),
        };
        roots.squares.iter().flat_map(|squares| squares.iter().copied()).for_each(&mut keep);
        for (pace, handles) in &roots.entries {
            for &handle in handles.iter() {
                keep(pace.table(store).entry(handle).result());
                match pace {
                    Pace::Full => keep(handle),
                    Pace::Partial => partials.set(handle),
                }
            }
        }
        for entry in partials.survivors().map(|handle| store.partials.entry(handle)) {
            if stop.is_cancelled() {
                return None;
            }
            Quad(entry.key()).quarters().into_iter().chain([entry.result()]).for_each(&mut keep);
        }
        let mut live = Self { nodes, partials, leaves };
        live.spread(&store.nodes, mercy != Mercy::Nothing, stop).then_some(live)
    }

    /// Marks what the marked nodes refer to. Returns `false` if cancelled.
    ///
    /// Quarters are nearly always older than their square, so one sweep from young to old reads
    /// memory in order. Only references to what the sweep has passed need a stack.
    fn spread(&mut self, nodes: &Nodes, with_results: bool, stop: &Stop) -> bool {
        let mut passed = Vec::new();
        for sweep in (1..nodes.used() as Handle).rev() {
            let mut next = self.nodes.has(sweep).then_some(sweep);
            while let Some(entry) = next.map(|handle| nodes.entry(handle)) {
                if stop.is_cancelled() {
                    return false;
                }
                let [nw, ne, sw, se] = Quad(entry.key()).quarters();
                for square in [nw, ne, sw, se, if with_results { entry.result() } else { EMPTY }] {
                    match square {
                        CLAIMED.. => {}
                        LEAF.. => self.leaves.set(square - LEAF),
                        _ => {
                            if square > sweep && !self.nodes.has(square) {
                                passed.push(square);
                            }
                            self.nodes.set(square);
                        }
                    }
                }
                next = passed.pop();
            }
        }
        true
    }

    #[inline]
    fn moved(&self, square: Handle) -> Handle {
        let marks = if square & LEAF == 0 { &self.nodes } else { &self.leaves };
        square & LEAF | marks.moved(square & !LEAF)
    }

    /// A survivor's key and result, as they will be.
    #[inline]
    fn revised(&self, key: [u64; 2], result: Handle) -> ([u64; 2], Handle) {
        let result = match result {
            CLAIMED.. => result,
            LEAF.. if self.leaves.has(result - LEAF) => self.moved(result),
            ..LEAF if self.nodes.has(result) => self.moved(result),
            _ => UNKNOWN,
        };
        let [nw, ne, sw, se] = Quad(key).quarters();
        (Quad::new([self.moved(nw), self.moved(ne), self.moved(sw), self.moved(se)]).0, result)
    }
}

/// Survivors on their way down, which can be paused.
pub struct Compaction {
    live: Live,
    rooms: [usize; 3],
    /// The table in hand, and the next word of its marks.
    table: usize,
    word: usize,
}

impl Compaction {
    /// The words of marks between two looks at the clock.
    const RUN: usize = 256;

    fn new(mut live: Live, roots: Roots, rooms: [usize; 3]) -> Self {
        [&mut live.nodes, &mut live.partials, &mut live.leaves]
            .into_iter()
            .for_each(Marks::count_up);
        for square in roots.squares.into_iter().flatten().filter(|square| **square < CLAIMED) {
            *square = live.moved(*square);
        }
        for (pace, handles) in roots.entries {
            let marks = if pace == Pace::Full { &live.nodes } else { &live.partials };
            handles.iter_mut().for_each(|handle| *handle = marks.moved(*handle));
        }
        Self { live, rooms, table: 0, word: 0 }
    }

    /// Returns what is left to do, if it was stopped.
    pub fn resume(mut self, store: &mut Store, must_stop: MustStop) -> Option<Self> {
        while let Some(marks) = self.live.marks().get(self.table) {
            let words = self.word..marks.words.len().min(self.word + Self::RUN);
            let (mut survivors, first) = (marks.among(words.clone()), marks.before[words.start]);
            let revise = |key, result| self.live.revised(key, result);
            match self.table {
                0 => store.nodes.slide_revised(survivors, first, revise),
                1 => store.partials.slide_revised(survivors, first, revise),
                _ => store.leaves.table_mut().slide(&mut survivors, first),
            }
            let is_last = words.end == marks.words.len();
            (self.table, self.word) =
                if is_last { (self.table + 1, 0) } else { (self.table, words.end) };
            if must_stop() {
                break;
            }
        }
        if self.table < 3 {
            return Some(self);
        }
        for (table, marks) in store.tables_mut().into_iter().zip(self.live.marks()) {
            table.end_at(marks.count() as Handle);
        }
        resize(store, self.rooms);
        None
    }
}
