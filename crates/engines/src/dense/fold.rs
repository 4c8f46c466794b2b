//! A board folded so that no cell's neighbour is ever a shift away.
//!
//! The board is cut into patches, 32 across and one for each lane down. A vector holds the same
//! cell of every patch: bit b of lane l belongs to the patch in column b and row l. The cell's
//! neighbours are then simply the neighbouring vectors, and only the rim of the patches, where
//! they meet one another, needs bits or lanes moved.
//!
//! Where a side does not divide evenly, the last few patches are one cell *short*. Their spare
//! column or row is treated as rim.

use std::cell::Cell;

use bytemuck::{cast_slice, pod_read_unaligned};
use lidka_kernel::{MOST_LANES, Vector};

/// Patches across: the bits of a lane.
pub const BITS: usize = 32;

/// How one side of the board is cut.
#[derive(Clone, Copy, Debug)]
pub struct Axis {
    /// Cells along this side; at least one for each patch.
    pub cells: usize,
    pub patches: usize,
    /// The length of the long patches.
    pub length: usize,
    /// How many patches are long.
    pub long: usize,
    /// Whether the two ends are joined; otherwise cells beyond them are dead.
    pub wraps: bool,
}

impl Axis {
    pub fn new(cells: usize, patches: usize, wraps: bool) -> Self {
        let length = cells.div_ceil(patches);
        Self { cells, patches, length, long: cells - (length - 1) * patches, wraps }
    }

    /// The first cell of a patch.
    #[inline(always)]
    pub fn start(&self, patch: usize) -> usize {
        patch * (self.length - 1) + patch.min(self.long)
    }

    #[inline(always)]
    pub fn length_of(&self, patch: usize) -> usize {
        self.length - usize::from(patch >= self.long)
    }

    /// The patch of a cell, and its offset there.
    pub fn locate(&self, cell: usize) -> (usize, usize) {
        let patch = if cell < self.long * self.length {
            cell / self.length
        } else {
            (cell - self.long) / (self.length - 1)
        };
        (patch, cell - self.start(patch))
    }
}

/// The shape of a folded board. In memory a row has each plane in turn, and a plane has a rim
/// vector, the columns, and another rim vector. There are `rim_rows` spare rows above and below.
#[derive(Clone, Copy, Debug)]
pub struct Fold {
    pub across: Axis,
    pub down: Axis,
    pub planes: usize,
    pub rim_rows: usize,
}

impl Fold {
    /// In vectors.
    #[inline(always)]
    pub fn plane_length(&self) -> usize {
        self.across.length + 2
    }

    /// In vectors.
    #[inline(always)]
    pub fn row_length(&self) -> usize {
        self.plane_length() * self.planes
    }

    pub fn row_bytes(&self) -> usize {
        self.row_length() * self.down.patches * size_of::<u32>()
    }

    pub fn rows(&self) -> usize {
        self.down.length + 2 * self.rim_rows
    }

    /// The index of the vector for a column and row of the patches.
    #[inline(always)]
    pub fn vector(&self, plane: usize, column: usize, row: usize) -> usize {
        (row + self.rim_rows) * self.row_length() + plane * self.plane_length() + 1 + column
    }

    /// The index of the word and of the bit that hold a cell of plane 0.
    pub fn bit_of(&self, x: usize, y: usize) -> (usize, u32) {
        let ((bit, column), (lane, row)) = (self.across.locate(x), self.down.locate(y));
        (self.vector(0, column, row) * self.down.patches + lane, bit as u32)
    }

    /// The bits of the patches that have a real cell in this column.
    #[inline(always)]
    pub fn real_bits(&self, column: usize) -> u32 {
        if column + 1 < self.across.length { !0 } else { u32::MAX >> (BITS - self.across.long) }
    }

    /// The lanes of the patches that have a real cell in this row.
    #[inline(always)]
    pub fn real_lanes<V: Vector>(&self, row: usize) -> V {
        lanes(0, if row + 1 < self.down.length { V::LANES } else { self.down.long })
    }

    #[inline(always)]
    pub fn side_rims<V: Vector>(&self) -> SideRims<V> {
        SideRims {
            long: V::splat(self.real_bits(self.across.length - 1)),
            wraps: V::splat(if self.across.wraps { !0 } else { 0 }),
        }
    }

    /// Fills `depth` rim rows above and below. Every patch must be at least that long.
    #[inline(always)]
    pub fn join_rows<V: Vector>(&self, board: &mut [V], depth: usize) {
        let (width, top, end) =
            (self.row_length(), self.rim_rows, self.rim_rows + self.down.length);
        let long: V = lanes(0, self.down.long);
        let (below_another, above_another) = match self.down.wraps {
            true => (!V::zero(), !V::zero()),
            false => (lanes(1, V::LANES), lanes(0, V::LANES - 1)),
        };
        for step in 1..=depth {
            let [above, last, before_last, first, below] =
                [top - step, end - step, end - step - 1, top + step - 1, end + step - 1]
                    .map(|row| row * width);
            let board = Cell::from_mut(&mut *board).as_slice_of_cells();
            let (above, last, before_last) =
                (&board[above..][..width], &board[last..][..width], &board[before_last..][..width]);
            let (first, spare, below) = (
                &board[first..][..width],
                &board[below - width..][..width],
                &board[below..][..width],
            );
            for at in 0..width {
                above[at].set(
                    long.select(last[at].get(), before_last[at].get()).previous_lanes()
                        & below_another,
                );
                // Short patches reach the next one a row sooner.
                let next = first[at].get().next_lanes() & above_another;
                below[at].set(next);
                spare[at].set(long.select(spare[at].get(), next));
            }
        }
    }

    /// The lanes in which a row, counted as in memory, is on the board; `None` if all are.
    #[inline(always)]
    pub fn lanes_on_board<V: Vector>(&self, row: usize) -> Option<V> {
        if self.down.wraps {
            None
        } else if row < self.rim_rows {
            Some(lanes(1, V::LANES))
        } else if row >= self.rim_rows + self.down.length_of(V::LANES - 1) {
            Some(lanes(0, V::LANES - 1))
        } else {
            None
        }
    }
}

/// How the patches meet at their sides.
#[derive(Clone, Copy)]
pub struct SideRims<V> {
    /// The bits of the long patches.
    long: V,
    /// All ones if the board's sides are joined.
    wraps: V,
}

impl<V: Vector> SideRims<V> {
    /// Fills the rim at both ends of one plane of a row.
    #[inline(always)]
    pub fn join(&self, plane: &mut [V]) {
        let (Self { long, wraps }, length) = (*self, plane.len() - 2);
        let (first, last) = (plane[1], long.select(plane[length], plane[length - 1]));
        let after = first.shift_down(1) | first.shift_up(31) & wraps;
        plane[0] = last.shift_up(1) | last.shift_down(31) & wraps;
        plane[length] = long.select(last, after);
        plane[length + 1] = after;
    }
}

/// A vector whose lanes `first..end` are all ones.
#[inline(always)]
fn lanes<V: Vector>(first: usize, end: usize) -> V {
    /// A window that starts n words before the middle has n lanes of ones.
    const STAIRS: [[u32; MOST_LANES]; 2] = [[!0; MOST_LANES], [0; MOST_LANES]];
    let window = |ones: usize| &STAIRS.as_flattened()[MOST_LANES - ones..][..V::LANES];
    let (before_end, before_first): (V, V) = (
        pod_read_unaligned(cast_slice(window(end))),
        pod_read_unaligned(cast_slice(window(first))),
    );
    before_end & !before_first
}
