//! Memory that is aligned for any vector.

use std::ops::Range;

use bytemuck::Pod;

#[derive(Default)]
pub struct Buffer {
    /// With a cache line to spare. Memory that is asked for with an alignment is written when it
    /// is zeroed, and copied when it grows.
    words: Vec<u32>,
    len: usize,
}

const CACHE_LINE: usize = 64;

impl Buffer {
    /// What it holds afterwards is arbitrary.
    pub fn resized(mut self, bytes: usize) -> Self {
        self.len = bytes / size_of::<u32>();
        let words = self.len + CACHE_LINE / size_of::<u32>();
        if !(words..2 * words).contains(&self.words.len()) {
            // Pages that are never touched cost nothing, so leave room to grow.
            self.words = Vec::new();
            self.words = vec![0; words + words / 2];
        }
        self
    }

    #[inline(always)]
    fn range(&self) -> Range<usize> {
        let start = self.words.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<u32>();
        start..start + self.len
    }

    #[inline(always)]
    pub fn as_slice<T: Pod>(&self) -> &[T] {
        bytemuck::cast_slice(&self.words[self.range()])
    }

    #[inline(always)]
    pub fn as_mut_slice<T: Pod>(&mut self) -> &mut [T] {
        let range = self.range();
        bytemuck::cast_slice_mut(&mut self.words[range])
    }
}
