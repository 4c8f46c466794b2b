//! The hash table that gives each distinct square one 32-bit handle.
//!
//! Entries lie in one array in order of birth, and a handle is a position in it. Squares made
//! together therefore share cache lines, and handles survive growth. A separate index finds an
//! entry from its key: buckets of four slots, each slot a handle whose spare high bits hold some
//! of the key's hash, so that a look-up rarely reads a wrong entry. The index is at most half full.
//!
//! Look-ups and insertions take `&self` and may run on several threads, with no lock and no
//! compare-and-swap. If two write one slot at once, one entry drops out of the index and its key may
//! get a second handle. That wastes a little work and changes no result.
//!
//! Insertions never grow the table: callers watch [`Table::spare`], and stop for [`Upkeep`] before
//! it runs out.

mod entry;
mod index;
mod lookup;
mod pages;
mod quartet;
mod upkeep;

use std::hint::select_unpredictable;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use lidka_kernel::prefetch;

use entry::{Entry, Findings, Memo, is_empty};
use index::{Address, Bucket};
pub use lookup::{Lookup, Pending};
use pages::{CACHE_LINE, HUGE_PAGE, Pages};
pub use upkeep::{MAX_ROOM, MIN_ROOM, MustStop, Upkeep};

/// A position in a table.
pub type Handle = u32;

/// The empty square of any size, whose key is all zeroes and whose result is itself.
pub const EMPTY: Handle = 0;
/// In place of a result that nobody has begun on.
pub const UNKNOWN: Handle = Handle::MAX;
/// In place of a result that is, or once was, being worked out.
pub const CLAIMED: Handle = UNKNOWN - 1;

/// The most threads that can insert at once. Each has a *seat*, numbered from 0.
pub const SEATS: usize = 16;
/// A seat takes this many handles at a time, so that threads seldom write to one cache line.
pub const LEASE: u32 = 256;

/// Squares by the handles of their quarters.
pub type Nodes = Table<2, Findings>;

/// A number with a cache line to itself.
#[derive(Default)]
#[repr(align(128))]
struct Counter(AtomicU32);

/// Which handles have been given out.
#[derive(Default)]
struct Ledger {
    /// The end of the last lease. Leased entries hold anything until they are used or blanked.
    len: Counter,
    /// Each seat's next handle. Leases end at multiples of [`LEASE`], so at one it has none.
    next: [Counter; SEATS],
}

/// A set of keys of `W` words.
pub struct Table<const W: usize, M> {
    /// As many as there may be until the next upkeep.
    entries: Pages<Entry<W, M>>,
    index: Pages<Bucket>,
    ledger: Box<Ledger>,
    /// The bits of a slot that hold a handle.
    handle_bits: u32,
    /// The buckets that a rebuild of the index has yet to clear.
    stale: std::ops::Range<usize>,
    /// The entries that it has yet to reach.
    unindexed: std::ops::Range<usize>,
}

impl<const W: usize, M: Memo> Table<W, M> {
    #[inline(always)]
    pub fn entry(&self, handle: Handle) -> &Entry<W, M> {
        &self.entries[handle as usize]
    }

    /// Starts to fetch an entry, which may straddle two cache lines unless its size divides one.
    #[inline(always)]
    pub fn prefetch(&self, handle: Handle) {
        let entry = self.entries.as_ptr().wrapping_add(handle as usize).cast::<u8>();
        prefetch(entry);
        if !CACHE_LINE.is_multiple_of(size_of::<Entry<W, M>>()) {
            prefetch(entry.wrapping_add(size_of::<Entry<W, M>>() - 1));
        }
    }

    /// The handle of `key`, which is added from seat 0 if it is new. [`Lookup`] is faster for many.
    #[inline]
    pub fn intern(&self, key: [u64; W]) -> Handle {
        if is_empty(&key) { EMPTY } else { self.intern_one(&key) }
    }

    fn intern_one(&self, key: &[u64; W]) -> Handle {
        self.with_lease(0, |fresh| self.find_or_insert(key, self.address(key), fresh))
    }

    #[inline(always)]
    fn address(&self, key: &[u64; W]) -> Address {
        Address::new(key, self.index.len(), self.handle_bits)
    }

    #[inline(always)]
    fn prefetch_home(&self, address: Address) {
        prefetch(self.index.as_ptr().wrapping_add(address.home as usize));
    }

    /// A handle in a bucket that has the right tag, or else [`EMPTY`].
    #[inline(always)]
    fn likely_handle(&self, bucket: &Bucket, tag: u32) -> Handle {
        let handle = bucket.likeliest(tag, self.handle_bits);
        select_unpredictable((handle as usize) < self.entries.len(), handle, EMPTY)
    }

    /// The same as `find_or_insert`, but quicker if the key is new.
    #[inline(always)]
    fn insert_or_find(&self, key: &[u64; W], address: Address, fresh: &mut Handle) -> Handle {
        let bucket = &self.index[address.home as usize];
        let is_plainly_new = bucket.matches(address.tag, self.handle_bits) == 0;
        let Some(free) =
            bucket.free_slot().filter(|_| is_plainly_new && !fresh.is_multiple_of(LEASE))
        else {
            return self.find_or_insert(key, address, fresh);
        };
        self.insert(key, address.tag, free, fresh)
    }

    /// Makes an entry with the handle `fresh`, which moves on, and puts it in a `free` slot.
    #[inline(always)]
    fn insert(&self, key: &[u64; W], tag: u32, free: &AtomicU32, fresh: &mut Handle) -> Handle {
        let handle = std::mem::replace(fresh, *fresh + 1);
        self.entry(handle).fill(key, UNKNOWN);
        free.store(tag | handle, Release);
        handle
    }

    /// Searches the whole probe sequence.
    #[inline(always)]
    fn find_or_insert(&self, key: &[u64; W], address: Address, fresh: &mut Handle) -> Handle {
        let Address { home: mut position, tag } = address;
        loop {
            let bucket = &self.index[position as usize];
            let likely = self.likely_handle(bucket, tag);
            if likely != EMPTY {
                if self.entry(likely).holds(key) {
                    if position != address.home {
                        self.index[address.home as usize].adopt(bucket, tag | likely);
                    }
                    return likely;
                }
                if let Some(handle) = self.find_among(bucket, tag, key) {
                    return handle;
                }
            }
            let Some(free) = bucket.free_slot() else {
                position = self.after(position);
                continue;
            };
            if fresh.is_multiple_of(LEASE) {
                *fresh = self.new_lease();
            }
            return self.insert(key, tag, free, fresh);
        }
    }

    /// For the rare bucket where two keys have one tag.
    #[cold]
    fn find_among(&self, bucket: &Bucket, tag: u32, key: &[u64; W]) -> Option<Handle> {
        let mut handles = bucket.0.iter().map(|slot| slot.load(Acquire) ^ tag);
        handles
            .find(|&handle| self.entries.get(handle as usize).is_some_and(|entry| entry.holds(key)))
    }

    #[inline(always)]
    fn after(&self, position: u32) -> u32 {
        if position as usize + 1 == self.index.len() { 0 } else { position + 1 }
    }

    /// Lends `insert` the next handle of a seat.
    #[inline(always)]
    fn with_lease<T>(&self, seat: usize, insert: impl FnOnce(&mut Handle) -> T) -> T {
        let next = &self.ledger.next[seat].0;
        let mut fresh = next.load(Relaxed);
        let outcome = insert(&mut fresh);
        next.store(fresh, Relaxed);
        outcome
    }

    #[cold]
    fn new_lease(&self) -> Handle {
        let first = self.ledger.len.0.fetch_add(LEASE, Relaxed);
        // Threads that came to a new page together would each wait for the system to clear one.
        let page = HUGE_PAGE / size_of::<Entry<W, M>>();
        if first as usize % page < LEASE as usize
            && self.ledger.next[1].0.load(Relaxed) != 0
            && let Some(ahead) = self.entries.get(first as usize + page * 3 / 2)
        {
            ahead.touch();
        }
        first
    }

    fn blank(&self, handles: std::ops::Range<Handle>) {
        for entry in &self.entries[handles.start as usize..handles.end as usize] {
            entry.fill(&[0; W], EMPTY);
        }
    }

    /// The number of entries in use.
    pub fn distinct(&self) -> usize {
        let unused =
            self.ledger.next.iter().map(|next| next.0.load(Relaxed).wrapping_neg() % LEASE);
        (self.ledger.len.0.load(Relaxed) - unused.sum::<u32>()) as usize
    }

    /// How many more entries fit.
    #[inline(always)]
    pub fn spare(&self) -> usize {
        self.entries.len().saturating_sub(self.ledger.len.0.load(Relaxed) as usize)
    }
}
