//! The hash table that gives each distinct square one 32-bit handle.
//!
//! Entries lie in one array in order of birth, and a handle is a position in it. Squares made
//! together therefore share cache lines, and handles survive growth. A separate index finds an
//! entry from its key: buckets of four slots, each slot a handle whose spare high bits hold some
//! of the key's hash, so that a look-up rarely reads a wrong entry. The index is at most half full.
//!
//! Look-ups and insertions take `&self` and may run on several threads, with no lock and no
//! compare-and-swap. If two fill one slot at once, one entry drops out of the index and its key may
//! get a second handle. That wastes a little work and changes no result.
//!
//! Insertions never grow the table: callers watch [`Table::spare`], and stop for [`Upkeep`] before
//! it runs out.

mod lookup;
mod pages;
mod upkeep;

use std::hint::select_unpredictable;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

use lidka_kernel::prefetch;

pub use lookup::{Lookup, Pending};
use pages::Pages;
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

/// A key of `W` words and what is known about it.
pub struct Entry<const W: usize> {
    key: [AtomicU64; W],
    pub result: AtomicU32,
    /// For [`super::streams`]. Starts at 0, and a collection puts it back to 0.
    pub note: AtomicU32,
}

impl<const W: usize> Entry<W> {
    #[inline(always)]
    pub fn key(&self) -> [u64; W] {
        let mut key = [0; W];
        for (copy, word) in key.iter_mut().zip(&self.key) {
            *copy = word.load(Relaxed);
        }
        key
    }

    #[inline(always)]
    pub fn result(&self) -> Handle {
        self.result.load(Acquire)
    }

    #[inline(always)]
    pub fn set_result(&self, result: Handle) {
        self.result.store(result, Release);
    }

    #[inline(always)]
    fn holds(&self, key: &[u64; W]) -> bool {
        self.key().iter().zip(key).fold(0, |difference, (a, b)| difference | (a ^ b)) == 0
    }

    #[inline(always)]
    fn fill(&self, key: &[u64; W], result: Handle) {
        for (word, &value) in self.key.iter().zip(key) {
            word.store(value, Relaxed);
        }
        self.result.store(result, Relaxed);
        self.note.store(0, Relaxed);
    }
}

/// Slots fill from the first; a free one is 0.
type Bucket = [AtomicU32; 4];

/// Where a key belongs in the index, and the high bits of its slot.
#[derive(Clone, Copy)]
struct Address {
    home: u32,
    tag: u32,
}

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
pub struct Table<const W: usize> {
    /// As many as there may be until the next upkeep.
    entries: Pages<Entry<W>>,
    index: Pages<Bucket>,
    ledger: Box<Ledger>,
    /// The bits of a slot that hold a handle.
    handle_bits: u32,
    /// The buckets that a rebuild of the index has yet to clear.
    stale: std::ops::Range<usize>,
    /// The entries that it has yet to reach.
    unindexed: std::ops::Range<usize>,
}

impl<const W: usize> Table<W> {
    #[inline(always)]
    pub fn entry(&self, handle: Handle) -> &Entry<W> {
        &self.entries[handle as usize]
    }

    /// Starts to fetch both ends of an entry, which may straddle two cache lines.
    #[inline(always)]
    pub fn prefetch(&self, handle: Handle) {
        let entry = self.entries.as_ptr().wrapping_add(handle as usize).cast::<u8>();
        prefetch(entry);
        prefetch(entry.wrapping_add(size_of::<Entry<W>>() - 1));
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
        let hash = hash(key);
        let home = ((hash >> 32) * self.index.len() as u64) >> 32;
        Address { home: home as u32, tag: hash as u32 & !self.handle_bits }
    }

    #[inline(always)]
    fn prefetch_home(&self, address: Address) {
        prefetch(self.index.as_ptr().wrapping_add(address.home as usize));
    }

    /// The slots of a bucket with `tag` taken out: those that had it become bare handles.
    #[inline(always)]
    fn untagged(&self, position: u32, tag: u32) -> [u32; 4] {
        let [a, b, c, d] = &self.index[position as usize];
        [a.load(Acquire) ^ tag, b.load(Acquire) ^ tag, c.load(Acquire) ^ tag, d.load(Acquire) ^ tag]
    }

    /// A handle in the home bucket that has the right tag, or else [`EMPTY`].
    #[inline(always)]
    fn likely_handle(&self, Address { home, tag }: Address) -> Handle {
        let least = least(self.untagged(home, tag));
        select_unpredictable(least <= self.handle_bits, least, EMPTY)
    }

    /// The same as `find_or_insert`, but with no branch on whether the key is new, since that
    /// cannot be predicted. It may write to `unused`, and to the entry that is `fresh` afterwards.
    #[inline(always)]
    fn find_or_insert_evenly(
        &self,
        key: &[u64; W],
        address: Address,
        fresh: &mut Handle,
        unused: &AtomicU32,
    ) -> Handle {
        let (slots, tag) = (self.untagged(address.home, address.tag), address.tag);
        let likely = select_unpredictable(least(slots) <= self.handle_bits, least(slots), EMPTY);
        let (is_known, taken) = (self.entry(likely).holds(key), taken(slots, tag));
        let is_plain = is_known | (taken < 4) & (likely == EMPTY);
        if !is_plain || fresh.is_multiple_of(LEASE) {
            return self.find_or_insert(key, address, fresh);
        }
        self.entry(*fresh).fill(key, UNKNOWN);
        let free = &self.index[address.home as usize][taken % 4];
        select_unpredictable(is_known, unused, free).store(tag | *fresh, Release);
        let handle = select_unpredictable(is_known, likely, *fresh);
        *fresh += Handle::from(!is_known);
        handle
    }

    /// Searches the whole probe sequence. A new entry takes the handle `fresh`, which moves on.
    #[inline(always)]
    fn find_or_insert(&self, key: &[u64; W], address: Address, fresh: &mut Handle) -> Handle {
        let Address { home: mut position, tag } = address;
        loop {
            let slots = self.untagged(position, tag);
            let likely = least(slots);
            if likely <= self.handle_bits {
                if self.entry(likely).holds(key) {
                    return likely;
                }
                if let Some(handle) = self.find_among(slots, key) {
                    return handle;
                }
            }
            let Some(free) = self.index[position as usize].get(taken(slots, tag)) else {
                position = self.after(position);
                continue;
            };
            let handle = if fresh.is_multiple_of(LEASE) { self.new_lease() } else { *fresh };
            *fresh = handle + 1;
            self.entry(handle).fill(key, UNKNOWN);
            free.store(tag | handle, Release);
            return handle;
        }
    }

    /// For the rare bucket where two keys have one tag.
    #[cold]
    fn find_among(&self, untagged: [u32; 4], key: &[u64; W]) -> Option<Handle> {
        untagged.into_iter().find(|&slot| slot <= self.handle_bits && self.entry(slot).holds(key))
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
        self.ledger.len.0.fetch_add(LEASE, Relaxed)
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

#[inline(always)]
fn least([a, b, c, d]: [u32; 4]) -> u32 {
    a.min(b).min(c.min(d))
}

/// The slots in use, given them with `tag` taken out.
#[inline(always)]
fn taken([a, b, c, d]: [u32; 4], tag: u32) -> usize {
    usize::from(a != tag) + usize::from(b != tag) + usize::from(c != tag) + usize::from(d != tag)
}

#[inline(always)]
fn is_empty<const W: usize>(key: &[u64; W]) -> bool {
    key.iter().fold(0, |any, word| any | word) == 0
}

/// One folded multiplication for each pair of words.
#[inline(always)]
fn hash<const W: usize>(key: &[u64; W]) -> u64 {
    key.as_chunks().0.iter().fold(0x9E37_79B9_7F4A_7C15, |hash, &[a, b]| {
        let product = u128::from(a ^ hash) * u128::from(b ^ 0xD6E8_FEB8_6659_FD93);
        product as u64 ^ (product >> 64) as u64
    })
}
