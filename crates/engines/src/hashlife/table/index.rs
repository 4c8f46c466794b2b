//! The buckets that lead from a key's hash to its handle.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Release};

use wide::u32x4;

use super::quartet::{Quartet, agreement};

/// A few slots, which fill from the first. A free one is 0, and any other has a handle in its low
/// bits and a tag in the rest.
#[derive(Default)]
#[repr(transparent)]
pub struct Bucket(pub [AtomicU32; 4]);

impl Bucket {
    /// A bit for each slot that has `tag`. A free slot has the tag 0.
    #[inline(always)]
    pub fn matches(&self, tag: u32, handle_bits: u32) -> u32 {
        agreement(self.0.vector() & u32x4::splat(!handle_bits), u32x4::splat(tag))
    }

    /// The first slot that has `tag`, or else the last one, with `tag` taken out. Only in the first
    /// case is that a bare handle.
    #[inline(always)]
    pub fn likeliest(&self, tag: u32, handle_bits: u32) -> u32 {
        let place = (self.matches(tag, handle_bits) | 0b1000).trailing_zeros();
        self.0[place as usize].load(Acquire) ^ tag
    }

    /// Takes `slot` from a later bucket that it overflowed into, in exchange for one of its own. A key
    /// that was just wanted will soon be wanted again, and only its home is searched without a branch.
    #[inline(always)]
    pub fn adopt(&self, later: &Self, slot: u32) {
        let own = &self.0[slot as usize % self.0.len()];
        if let Some(theirs) = later.0.get(later.matches(slot, 0).trailing_zeros() as usize) {
            theirs.store(own.load(Acquire), Release);
            own.store(slot, Release);
        }
    }

    #[inline(always)]
    pub fn free_slot(&self) -> Option<&AtomicU32> {
        self.0.get((self.matches(0, 0) | 0b1_0000).trailing_zeros() as usize)
    }
}

/// Where a key belongs in the index, and the high bits of its slot.
#[derive(Clone, Copy, Default)]
pub struct Address {
    pub home: u32,
    pub tag: u32,
}

impl Address {
    #[inline(always)]
    pub fn new<const W: usize>(key: &[u64; W], buckets: usize, handle_bits: u32) -> Self {
        let hash = hash(key);
        Self {
            home: (((hash >> 32) * buckets as u64) >> 32) as u32,
            tag: hash as u32 & !handle_bits,
        }
    }
}

/// One folded multiplication for each pair of words.
#[inline(always)]
fn hash<const W: usize>(key: &[u64; W]) -> u64 {
    key.as_chunks().0.iter().fold(0x9E37_79B9_7F4A_7C15, |hash, &[a, b]| {
        let product = u128::from(a ^ hash) * u128::from(b ^ 0xD6E8_FEB8_6659_FD93);
        product as u64 ^ (product >> 64) as u64
    })
}
