//! One level of the recursion: a batch of squares, and the results that it is waiting for.

use super::collect::Roots;
use super::quad::Quad;
use super::step::{Pace, Step};
use super::store::Store;
use super::table::{CLAIMED, EMPTY, Handle, Lookup, Pending, UNKNOWN};

/// Enough squares to hide the memory's latency, and few enough to stay in the cache.
pub const BATCH: usize = 64;
/// Threads split a batch down to this size, so that narrower patterns can be shared.
const SHARED_BATCH: usize = 16;
/// The most parts that a batch has at a time.
pub const PARTS: usize = 9 * BATCH;

/// Entries of one level, from the table for `pace`.
pub struct Batch {
    pub pace: Pace,
    pub len: usize,
    pub handles: [Handle; BATCH],
}

impl Batch {
    pub fn squares(&self) -> &[Handle] {
        &self.handles[..self.len]
    }

    #[inline(always)]
    fn record(&self, store: &Store, results: &[Handle]) {
        let table = self.pace.table(store);
        for (&square, &result) in self.squares().iter().zip(results) {
            table.entry(square).set_result(result);
        }
    }
}

/// Space that all of a worker's frames share.
pub struct Scratch {
    lookup: Lookup<2, PARTS>,
    quads: [Quad; 4 * BATCH],
}

impl Scratch {
    pub fn new(seat: usize) -> Self {
        Self { lookup: Lookup::new(seat), quads: [Quad::EMPTY; 4 * BATCH] }
    }
}

pub struct Frame {
    pub batch: Batch,
    /// Nine in the first half of the squares' time, and four in the second.
    pub parts_each: usize,
    /// The results of the parts, square by square.
    pub results: [Handle; PARTS],
    /// The pace of the parts.
    pace: Pace,
    pending: Pending<PARTS>,
    /// The pending parts before this one have been seen to.
    cursor: usize,
    /// Set once all that is left is parts that others have claimed.
    insistent: bool,
}

impl Frame {
    pub const UNUSED: Self = Self {
        batch: Batch { pace: Pace::Full, len: 0, handles: [EMPTY; BATCH] },
        parts_each: 0,
        results: [EMPTY; PARTS],
        pace: Pace::Full,
        pending: Pending::NONE,
        cursor: 0,
        insistent: false,
    };

    /// Makes this a frame with no squares, whose only part is `root`, a partial entry.
    pub fn wait_for(&mut self, root: Handle) {
        self.expect(Pace::Partial, 1);
        self.pending.add_unless_known(0, root, UNKNOWN);
    }

    /// The first of the parts that are pending.
    pub fn awaited(&self) -> Handle {
        self.pending.handles[0]
    }

    /// The square that the part taken last belongs to.
    pub fn square_in_hand(&self) -> Handle {
        let place = self.pending.places[self.cursor.saturating_sub(1)];
        self.batch.handles[usize::from(place) / self.parts_each]
    }

    pub fn add_roots<'a>(&'a mut self, roots: &mut Roots<'a>) {
        roots.add_squares(&mut self.results[..self.parts_each * self.batch.len]);
        roots.add_entries(self.batch.pace, &mut self.batch.handles[..self.batch.len]);
        roots.add_entries(self.pace, &mut self.pending.handles[..self.pending.len]);
    }

    #[inline(always)]
    fn expect(&mut self, pace: Pace, parts_each: usize) {
        (self.pace, self.parts_each, self.pending.len) = (pace, parts_each, 0);
        self.rewind(false);
    }

    /// Goes through the pending parts again; if `insistent`, even those that are claimed.
    #[inline(always)]
    pub fn rewind(&mut self, insistent: bool) {
        (self.cursor, self.insistent) = (0, insistent);
    }

    /// Claims the next batch of parts that have no result, leaving some for the other `workers`.
    #[inline(always)]
    pub fn take(&mut self, store: &Store, workers: usize, batch: &mut Batch) {
        let table = self.pace.table(store);
        let wanted_from = if self.insistent { CLAIMED } else { UNKNOWN };
        let pending = &self.pending.handles[..self.pending.len];
        let (mut cursor, mut len) = (self.cursor, 0);
        // Short batches are slow, and two workers find enough to do without them.
        let most =
            if workers <= 2 { BATCH } else { (pending.len() / workers).clamp(SHARED_BATCH, BATCH) };
        while cursor < pending.len() && len < most {
            let entry = table.entry(pending[cursor]);
            let result = entry.result();
            // Storing either way spares a branch. If it undoes another thread's result, the
            // work is merely done again.
            entry.set_result(result.min(CLAIMED));
            batch.handles[len] = pending[cursor];
            len += usize::from(result >= wanted_from);
            cursor += 1;
        }
        (self.cursor, batch.pace, batch.len) = (cursor, self.pace, len);
    }

    /// Fills in the pending results. Returns `false` if any is still only claimed.
    #[inline(always)]
    pub fn gather(&mut self, store: &Store) -> bool {
        let (table, Pending { len, handles, places }) = (self.pace.table(store), &self.pending);
        let mut highest = EMPTY;
        for (&part, &place) in handles[..*len].iter().zip(places) {
            let result = table.entry(part).result();
            self.results[usize::from(place)] = result;
            highest = highest.max(result);
        }
        highest < CLAIMED
    }

    /// Looks up the nine parts of each square.
    #[inline(never)]
    pub fn divide(&mut self, store: &Store, pace: Pace, scratch: &mut Scratch) {
        self.expect(pace, 9);
        let (nodes, table) = (&store.nodes, self.batch.pace.table(store));
        let quads = &mut scratch.quads[..self.batch.len];
        for (quad, &square) in quads.iter_mut().zip(self.batch.squares()) {
            *quad = Quad(table.entry(square).key());
            for quarter in quad.quarters() {
                nodes.prefetch(quarter);
            }
        }
        let mut request = scratch.lookup.request(pace.table(store), &mut self.results);
        for (number, &quad) in quads.iter().enumerate().take(BATCH) {
            let (first, nine) = (9 * number, Quad::nine(store.quads(quad)));
            request.expect(9);
            request.ask(first + 1, nine[1].0);
            request.ask(first + 3, nine[3].0);
            request.ask(first + 4, nine[4].0);
            request.ask(first + 5, nine[5].0);
            request.ask(first + 7, nine[7].0);
            if pace == Pace::Partial {
                for corner in [0, 2, 6, 8] {
                    request.ask(first + corner, nine[corner].0);
                }
                continue;
            }
            // The corners are the quarters, whose entries are at hand.
            let quarters = quad.quarters();
            // One check here spares one for each corner.
            assert!(self.pending.len <= PARTS - 4);
            for (quarter, corner) in [(0, 0), (1, 2), (2, 6), (3, 8)] {
                let result = nodes.entry(quarters[quarter]).result();
                request.answers[first + corner] = result;
                self.pending.add_unless_known(first + corner, quarters[quarter], result);
            }
        }
        request.find_results(&mut self.pending);
    }

    /// Makes each square's nine results into the four parts for the second half of its time.
    #[inline(never)]
    pub fn regroup(&mut self, store: &Store, pace: Pace, scratch: &mut Scratch) {
        self.expect(pace, 4);
        let mut request = scratch.lookup.request(pace.table(store), &mut self.results);
        for number in 0..self.batch.len.min(BATCH) {
            // The four answers overwrite only results that have been read.
            let [nw, ne, sw, se] = Quad::four(&request.answers.as_chunks().0[number]);
            request.expect(4);
            request.ask(4 * number, nw.0);
            request.ask(4 * number + 1, ne.0);
            request.ask(4 * number + 2, sw.0);
            request.ask(4 * number + 3, se.0);
        }
        request.find_results(&mut self.pending);
    }

    /// Turns each square's nine results into four, with no time passing.
    #[inline(never)]
    pub fn take_centres(&mut self, store: &Store, are_leaves: bool, scratch: &mut Scratch) {
        let quads = &mut scratch.quads[..4 * self.batch.len];
        for (four, nine) in quads.as_chunks_mut().0.iter_mut().zip(self.results.as_chunks().0) {
            *four = Quad::four(nine);
        }
        if are_leaves {
            return store.leaves.step(quads, 0, false, scratch.lookup.seat(), &mut self.results);
        }
        self.results[..9 * self.batch.len].iter().for_each(|&result| store.nodes.prefetch(result));
        let mut request = scratch.lookup.request(&store.nodes, &mut self.results);
        for (place, &quad) in quads.iter().enumerate() {
            request.ask(place, Quad::centre(store.quads(quad)).0);
        }
        request.find_handles();
    }

    /// Joins each square's four results into its own.
    #[inline(never)]
    pub fn conclude(&mut self, store: &Store, scratch: &mut Scratch) {
        let mut request = scratch.lookup.request(&store.nodes, &mut self.results);
        for number in 0..self.batch.len.min(BATCH) {
            request.ask(number, Quad::new(request.answers.as_chunks().0[number]).0);
        }
        request.find_handles();
        self.batch.record(store, &self.results);
    }

    /// Works out squares of four leaves cell by cell.
    #[inline(never)]
    pub fn step_leaves(&mut self, store: &Store, step: &Step, scratch: &mut Scratch) {
        let (table, quads) = (self.batch.pace.table(store), &mut scratch.quads[..self.batch.len]);
        for (quad, &square) in quads.iter_mut().zip(self.batch.squares()) {
            *quad = Quad(table.entry(square).key());
        }
        let (generations, odd) = step.at_bottom(self.batch.pace, store.leaves.level() + 1);
        store.leaves.step(quads, generations, odd, scratch.lookup.seat(), &mut self.results);
        self.batch.record(store, &self.results);
    }
}
