//! Growing, emptying and compacting a table, while nothing else uses it.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};
use std::thread;

use super::pages::{Pages, SMALL_BYTES};
use super::{Address, Bucket, Entry, Handle, LEASE, Ledger, Memo, Table, is_empty};

/// The room that a table starts with, and never falls below.
pub const MIN_ROOM: usize = 2048;
/// Leaves the top bit of a handle free to mark leaves, and two bits of a slot for a tag.
pub const MAX_ROOM: usize = 1 << 30;

/// Entries indexed between two looks at the clock.
const REINDEX_RUN: usize = 8192;
/// Buckets cleared between two looks at the clock.
const CLEARING_RUN: usize = 1 << 16;
/// This many runs of either kind are worth starting a thread.
const RUNS_PER_THREAD: usize = 4;

/// Says whether long work should pause.
pub type MustStop<'a> = &'a (dyn Fn() -> bool + Sync);

/// What looking after memory needs of a table, whatever the width of its keys.
pub trait Upkeep {
    /// The number of entries, counting those that are only leased.
    fn used(&self) -> usize;
    fn room(&self) -> usize;
    /// The cost of room for one entry, with its share of the index.
    fn bytes_each(&self) -> usize;
    /// Changes the room, and leaves the index to be rebuilt. The table will never be asked to
    /// take more than `budget` bytes. Returns `None` if the system refuses the memory.
    fn resize(&mut self, room: usize, budget: usize) -> Option<()>;
    /// Goes on rebuilding the index. There can be no look-ups until this has returned `true`.
    fn reindex(&mut self, threads: usize, must_stop: MustStop) -> bool;
    /// Empties the entries that are only leased, so that all can be read.
    fn blank_leases(&self);
    /// Moves some entries, which ascend, to the handles from `first` on.
    fn slide(&mut self, survivors: &mut dyn Iterator<Item = Handle>, first: Handle);
    /// Drops the entries from `len` on. `resize` must follow.
    fn end_at(&mut self, len: Handle);
}

impl<const W: usize, M: Memo> Table<W, M> {
    pub fn new() -> Option<Self> {
        let mut table = Self {
            entries: Pages::with_capacity(SMALL_BYTES / size_of::<Entry<W, M>>())?,
            index: Pages::with_capacity(SMALL_BYTES / size_of::<Bucket>())?,
            ledger: Box::default(),
            handle_bits: 0,
            stale: 0..0,
            unindexed: 0..0,
        };
        table.entries.set_len(LEASE as usize);
        table.end_at(1);
        table.resize(MIN_ROOM, 0)?;
        Some(table)
    }

    /// Like [`Upkeep::slide`], but each survivor's key and result pass through `revise`.
    pub fn slide_revised(
        &mut self,
        survivors: impl Iterator<Item = Handle>,
        first: Handle,
        revise: impl Fn([u64; W], Handle) -> ([u64; W], Handle),
    ) {
        for (to, from) in (first..).zip(survivors) {
            let (key, result) = revise(self.entry(from).key(), self.entry(from).result());
            self.entry(to).fill(&key, result);
        }
    }

    fn enter_all(&self, Range { start, end }: Range<usize>) {
        /// How many entries ahead the prefetches run.
        const LEAD: usize = 64;
        let mut fetched = [None; LEAD];
        for handle in start..end + LEAD {
            let key = self.entries[..end].get(handle).map(Entry::key).filter(|key| !is_empty(key));
            let address = key.map(|key| self.address(&key));
            if let Some(address) = address {
                self.prefetch_home(address);
            }
            if let Some(earlier) = std::mem::replace(&mut fetched[handle % LEAD], address) {
                self.enter((handle - LEAD) as Handle, earlier);
            }
        }
    }

    /// Adds to the index an entry that is not in it.
    #[inline(always)]
    fn enter(&self, handle: Handle, Address { home: mut position, tag }: Address) {
        loop {
            let bucket = &self.index[position as usize];
            if let Some(free) = bucket.free_slot() {
                return free.store(tag | handle, Relaxed);
            }
            position = self.after(position);
        }
    }
}

impl<const W: usize, M: Memo> Upkeep for Table<W, M> {
    fn used(&self) -> usize {
        self.ledger.len.0.load(Relaxed) as usize
    }

    fn room(&self) -> usize {
        self.entries.len()
    }

    fn bytes_each(&self) -> usize {
        size_of::<Entry<W, M>>() + size_of::<Bucket>() / 2
    }

    fn resize(&mut self, room: usize, budget: usize) -> Option<()> {
        self.blank_leases();
        // Unix lends untouched pages freely, and then the entries never move again. Elsewhere, or
        // if that is refused, reserve less.
        let most = (budget / self.bytes_each()).clamp(room, MAX_ROOM);
        let ahead = Some(room.saturating_mul(64)).filter(|&ahead| ahead < most / 4).unwrap_or(most);
        let reservations = [if cfg!(unix) { most } else { ahead }, ahead, room];
        if room > self.entries.capacity() {
            let mut entries =
                reservations.into_iter().find_map(Pages::<Entry<W, M>>::with_capacity)?;
            entries.set_len(self.room());
            for (new, old) in entries.iter().zip(&self.entries[..self.used()]) {
                new.fill(&old.key(), old.result());
                new.memo.write(old.result(), old.memo.note());
            }
            self.entries = entries;
        }
        if room / 2 > self.index.capacity() {
            self.index =
                reservations.into_iter().find_map(|room| Pages::with_capacity(room / 2))?;
        }
        self.entries.set_len(room);
        // Even new pages are cleared, or the first entries would fault them all in with no pause.
        self.stale = 0..room / 2;
        self.index.set_len(room / 2);
        self.handle_bits = room.next_power_of_two() as u32 - 1;
        self.unindexed = 1..self.used();
        Some(())
    }

    fn reindex(&mut self, threads: usize, must_stop: MustStop) -> bool {
        let runs = self.index[self.stale.clone()].chunks_mut(CLEARING_RUN);
        let clear = |run: &mut [Bucket]| run.fill_with(Bucket::default);
        let cleared = CLEARING_RUN * share_out(runs, threads, must_stop, clear);
        self.stale.start = self.stale.end.min(self.stale.start + cleared);
        if !self.stale.is_empty() {
            return false;
        }
        let (runs, end) = (self.unindexed.clone().step_by(REINDEX_RUN), self.unindexed.end);
        let enter = |start| self.enter_all(start..end.min(start + REINDEX_RUN));
        let entered = REINDEX_RUN * share_out(runs, threads, must_stop, enter);
        self.unindexed.start = end.min(self.unindexed.start + entered);
        self.unindexed.is_empty()
    }

    fn blank_leases(&self) {
        for next in self.ledger.next.iter().map(|next| next.0.load(Relaxed)) {
            self.blank(next..next.next_multiple_of(LEASE));
        }
    }

    fn slide(&mut self, survivors: &mut dyn Iterator<Item = Handle>, first: Handle) {
        self.slide_revised(survivors, first, |key, result| (key, result));
    }

    fn end_at(&mut self, len: Handle) {
        // Seat 0 gets what is left of the last lease.
        let end = len.next_multiple_of(LEASE);
        *self.ledger = Ledger::default();
        self.ledger.len.0.store(end, Relaxed);
        self.ledger.next[0].0.store(len, Relaxed);
    }
}

/// Works through `runs` in order, on up to `threads`, and returns how many were done.
fn share_out<R>(
    runs: impl ExactSizeIterator<Item = R> + Send,
    threads: usize,
    must_stop: MustStop,
    work: impl Fn(R) + Sync,
) -> usize {
    let (count, runs) = (runs.len(), Mutex::new(runs));
    let rest = || runs.lock().unwrap_or_else(PoisonError::into_inner);
    let work = || {
        for run in std::iter::from_fn(|| rest().next()) {
            work(run);
            if must_stop() {
                break;
            }
        }
    };
    match threads.min(count / RUNS_PER_THREAD) {
        0 | 1 => work(),
        threads => thread::scope(|scope| {
            for _ in 1..threads {
                // If the system has no thread to give, the others do its part.
                let _ = thread::Builder::new().spawn_scoped(scope, work);
            }
            work();
        }),
    }
    count - rest().len()
}
