//! A key, and what is remembered beside it.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

use bytemuck::cast;
use wide::u32x4;

use super::pages::Plain;
use super::quartet::{ALL_LANES, Quartet, agreement};
use super::{EMPTY, Handle};

/// What a table keeps beside each key. Leaves need nothing, and then fit cache lines evenly.
pub trait Memo: Plain + Sync {
    fn result(&self) -> Handle;
    fn note(&self) -> u32;
    fn write(&self, result: Handle, note: u32);
}

impl Memo for () {
    #[inline(always)]
    fn result(&self) -> Handle {
        EMPTY
    }

    #[inline(always)]
    fn note(&self) -> u32 {
        0
    }

    #[inline(always)]
    fn write(&self, _: Handle, _: u32) {}
}

/// What is known about a square that is larger than a leaf.
pub struct Findings {
    result: AtomicU32,
    /// For [`streams`](super::super::streams). Starts at 0, and a collection puts it back to 0.
    pub note: AtomicU32,
}

impl Memo for Findings {
    #[inline(always)]
    fn result(&self) -> Handle {
        self.result.load(Acquire)
    }

    #[inline(always)]
    fn note(&self) -> u32 {
        self.note.load(Relaxed)
    }

    #[inline(always)]
    fn write(&self, result: Handle, note: u32) {
        self.result.store(result, Relaxed);
        self.note.store(note, Relaxed);
    }
}

/// A key of `W` words, an even number, and its memo.
pub struct Entry<const W: usize, M> {
    key: [AtomicU64; W],
    pub memo: M,
}

impl<const W: usize, M: Memo> Entry<W, M> {
    #[inline(always)]
    pub fn key(&self) -> [u64; W] {
        let mut key = [0; W];
        for (copy, words) in key.as_chunks_mut::<2>().0.iter_mut().zip(self.key.as_chunks().0) {
            *copy = cast(words.vector());
        }
        key
    }

    #[inline(always)]
    pub fn result(&self) -> Handle {
        self.memo.result()
    }

    #[inline(always)]
    pub(super) fn holds(&self, key: &[u64; W]) -> bool {
        self.agreement(key) == ALL_LANES
    }

    /// [`ALL_LANES`] if it holds `key`, and less otherwise.
    #[inline(always)]
    pub(super) fn agreement(&self, key: &[u64; W]) -> u32 {
        let mut difference = u32x4::ZERO;
        for (&wanted, words) in key.as_chunks::<2>().0.iter().zip(self.key.as_chunks().0) {
            difference |= words.vector() ^ cast::<_, u32x4>(wanted);
        }
        agreement(difference, u32x4::ZERO)
    }

    /// A write that changes nothing.
    pub(super) fn touch(&self) {
        let _ = self.key[0].compare_exchange(0, 0, Relaxed, Relaxed);
    }

    #[inline(always)]
    pub(super) fn fill(&self, key: &[u64; W], result: Handle) {
        for (word, &value) in self.key.iter().zip(key) {
            word.store(value, Relaxed);
        }
        self.memo.write(result, 0);
    }
}

impl<const W: usize> Entry<W, Findings> {
    #[inline(always)]
    pub fn set_result(&self, result: Handle) {
        self.memo.result.store(result, Release);
    }
}

#[inline(always)]
pub fn is_empty<const W: usize>(key: &[u64; W]) -> bool {
    let pairs = key.as_chunks::<2>().0.iter();
    let any = pairs.fold(u32x4::ZERO, |any, &pair| any | cast::<_, u32x4>(pair));
    agreement(any, u32x4::ZERO) == ALL_LANES
}
