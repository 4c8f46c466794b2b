//! Squares of 32 x 32 cells side by side, one in each lane of the widest vector.
//!
//! No cell's neighbour is then in another lane, and the rows that would go wrong at the top and
//! bottom need not be computed at all.

use std::ops::{Index, IndexMut, Range};

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

use crate::{Kernel, Simd, Vector};

/// The most squares that a strip holds, with any instruction set.
pub const MOST_LANES: usize = 16;

/// 32 vectors, each with the same row of every square. Cell x of a row is bit x.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Strip([[u32; MOST_LANES]; 32]);

impl Strip {
    pub const EMPTY: Self = Self([[0; MOST_LANES]; 32]);

    #[inline(always)]
    pub fn rows<S: Simd>(&self) -> &[S::Wide] {
        &cast_slice(std::slice::from_ref(self))[..32]
    }

    #[inline(always)]
    pub fn rows_mut<S: Simd>(&mut self) -> &mut [S::Wide] {
        &mut cast_slice_mut(std::slice::from_mut(self))[..32]
    }

    /// `N` rows from the `first`, in the lanes of a `group` of eight squares.
    #[inline(always)]
    pub fn part<S: Simd, const N: usize>(&mut self, group: usize, first: usize) -> Part<'_, S> {
        let groups = S::Wide::LANES / 8;
        let rows = &mut cast_slice_mut(self.rows_mut::<S>())[first * groups + group % groups..];
        Part(&mut rows[..(N - 1) * groups + 1])
    }

    /// Runs the `rows` through some generations, of which only the number and parities matter.
    /// Each leaves two rows fewer, which start where the others did. Beyond the sides cells are
    /// dead, so one more column on each side goes wrong too.
    #[inline(always)]
    pub fn step<S: Simd>(
        &mut self,
        kernel: &Kernel,
        rows: Range<usize>,
        generations: Range<usize>,
    ) {
        kernel.step_strip(cast_slice_mut(&mut self.rows_mut::<S>()[rows]), generations);
    }
}

/// Some rows of eight of a strip's squares.
pub struct Part<'a, S: Simd>(&'a mut [S::Rows]);

impl<S: Simd> Index<usize> for Part<'_, S> {
    type Output = S::Rows;

    #[inline(always)]
    fn index(&self, row: usize) -> &S::Rows {
        &self.0[row * (S::Wide::LANES / 8)]
    }
}

impl<S: Simd> IndexMut<usize> for Part<'_, S> {
    #[inline(always)]
    fn index_mut(&mut self, row: usize) -> &mut S::Rows {
        &mut self.0[row * (S::Wide::LANES / 8)]
    }
}
