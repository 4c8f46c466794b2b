//! Zeroed memory straight from the system, in huge pages where it gives them.
#![allow(unsafe_code)]

use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use memmap2::MmapMut;

use super::{Bucket, Entry, Findings, Memo};

pub const CACHE_LINE: usize = 64;
pub const HUGE_PAGE: usize = 2 << 20;

/// Clearing a huge page costs about as much as faulting in this many bytes of small ones.
pub const SMALL_BYTES: usize = 512 << 10;

/// What [`Pages`] can hold.
///
/// # Safety
///
/// Any bytes must make a valid value.
pub unsafe trait Plain {}

// SAFETY: it is an array of atomic integers.
unsafe impl Plain for Bucket {}
// SAFETY: it has no bytes.
unsafe impl Plain for () {}
// SAFETY: all its fields are atomic integers.
unsafe impl Plain for Findings {}
// SAFETY: it is atomic integers and a memo, which is plain.
unsafe impl<const W: usize, M: Memo> Plain for Entry<W, M> {}

/// A slice whose pages take up memory only once they are touched.
pub struct Pages<T> {
    items: NonNull<[T]>,
    /// The most items that the slice can grow to where it lies.
    capacity: usize,
    map: MmapMut,
}

// SAFETY: `items` points into `map`, which is owned, so this is no more than a `Box<[T]>`.
unsafe impl<T: Send> Send for Pages<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Pages<T> {}

impl<T: Plain> Pages<T> {
    /// An empty slice; `None` if the system refuses the memory.
    pub fn with_capacity(capacity: usize) -> Option<Self> {
        const { assert!(align_of::<T>() <= CACHE_LINE && !std::mem::needs_drop::<T>()) };
        let bytes = capacity.checked_mul(size_of::<T>())?;
        let align = if bytes > SMALL_BYTES { HUGE_PAGE } else { CACHE_LINE };
        let padded = bytes.checked_next_multiple_of(align)?.checked_add(align)?;
        let mut map = MmapMut::map_anon(padded).ok()?;
        #[cfg(target_os = "linux")]
        if align == HUGE_PAGE {
            // A refusal leaves small pages, which are only slower.
            let _ = map.advise(memmap2::Advice::HugePage);
        }
        let offset = map.as_ptr().addr().wrapping_neg() % align;
        let start = NonNull::from(&mut map[offset..]).cast();
        Some(Self { items: NonNull::slice_from_raw_parts(start, 0), capacity, map })
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// Changes the length. Items that are gained hold anything.
    pub fn set_len(&mut self, len: usize) {
        assert!(len <= self.capacity);
        if len < self.items.len() {
            self.release_after(len);
        }
        self.items = NonNull::slice_from_raw_parts(self.items.cast(), len);
    }

    /// Gives the system back the memory after the first `len` items.
    fn release_after(&mut self, len: usize) {
        let kept = (self.items.addr().get() + len * size_of::<T>()).next_multiple_of(HUGE_PAGE);
        let offset = kept - self.map.as_ptr().addr();
        if offset < self.map.len() {
            #[cfg(unix)]
            // SAFETY: `&mut self` rules out borrows. The range lies within the map, and `Plain`
            // makes whatever it holds afterwards valid.
            let _ = unsafe {
                let advice = memmap2::UncheckedAdvice::DontNeed;
                self.map.unchecked_advise_range(advice, offset, self.map.len() - offset)
            };
        }
    }
}

impl<T> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: `items` is aligned and lies within `map`, which lives as long as `self`. Whatever
        // it holds is valid, as only `Plain` items can be made.
        unsafe { self.items.as_ref() }
    }
}

impl<T> DerefMut for Pages<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`, and `&mut self` rules out other borrows.
        unsafe { self.items.as_mut() }
    }
}
