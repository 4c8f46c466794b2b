//! Getting cells into and out of a folded board, by way of a plain bitmap.

#![allow(clippy::needless_range_loop, reason = "iterator closures may not be inlined")]

use bytemuck::{bytes_of, cast_slice, cast_slice_mut, pod_read_unaligned};
use lidka_kernel::{Bits, Rows, Simd, SimdTask, Vector};
use lidka_pattern::{BigPoint, LEAF_LEVEL, LEAF_SIDE, Leaf, Pattern, PlacedLeaf, check_cancelled};

use super::buffer::Buffer;
use super::fold::{BITS, Fold};
use crate::planes;

/// Rows are moved this many at a time.
const RUN: usize = 8;

/// Planes of columns that are a word wide, so that a leaf is a run of words.
pub struct Bitmap {
    words: Vec<u32>,
    columns: usize,
    height: usize,
    planes: usize,
}

impl Bitmap {
    /// Room for a board with a `border` of dead cells, across and down.
    pub fn new(fold: &Fold, border: [usize; 2]) -> Self {
        let (width, height) = (fold.across.cells + 2 * border[0], fold.down.cells + 2 * border[1]);
        // Spare words let a leaf, or a run of rows, be read or written at any position.
        let (columns, height) = (width / 32 + 3, height + LEAF_SIDE + RUN);
        Self {
            words: vec![0; columns * height * fold.planes],
            columns,
            height,
            planes: fold.planes,
        }
    }

    /// Adds a leaf whose cells are all on the board, though the leaf may overhang it.
    pub fn insert(&mut self, PlacedLeaf { x, y, leaf }: PlacedLeaf) {
        planes::split(leaf, self.planes, |plane, rows| {
            for column in x.div_euclid(32).max(0)..=(x + 31).div_euclid(32) {
                let first = self.index(plane, column as usize, 0);
                planes::overlay(
                    &mut self.words[first..][..self.height],
                    !0,
                    rows,
                    (x - 32 * column, y),
                );
            }
        });
    }

    pub fn into_pattern(self, corner: &BigPoint) -> Pattern {
        let leaves =
            self.into_leaves().map(|(x, y, leaf)| (x >> LEAF_LEVEL, y >> LEAF_LEVEL, leaf));
        Pattern::from_leaves(corner, leaves)
    }

    /// Every leaf that has a cell, after its x and y, row by row.
    pub fn into_leaves(self) -> impl Iterator<Item = (i64, i64, Leaf)> {
        self.places().filter_map(move |(column, y)| {
            let plane = |plane| pod_read_unaligned(cast_slice(self.leaf_rows(plane, column, y)));
            let leaf = || (32 * column as i64, y as i64, planes::join(self.planes, plane));
            self.has_leaf(column, y).then(leaf)
        })
    }

    pub fn count_leaves(&self) -> usize {
        self.places().filter(|&(column, y)| self.has_leaf(column, y)).count()
    }

    /// The column and first row of each leaf.
    fn places(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let (columns, rows) = (self.columns - 2, (self.height - RUN) / LEAF_SIDE);
        (0..rows).flat_map(move |row| (0..columns).map(move |column| (column, row * LEAF_SIDE)))
    }

    fn leaf_rows(&self, plane: usize, column: usize, y: usize) -> &[u32] {
        &self.words[self.index(plane, column, y)..][..LEAF_SIDE]
    }

    fn has_leaf(&self, column: usize, y: usize) -> bool {
        (0..self.planes).any(|plane| self.leaf_rows(plane, column, y) != [0; LEAF_SIDE])
    }

    #[inline(always)]
    fn index(&self, plane: usize, column: usize, y: usize) -> usize {
        (plane * self.columns + column) * self.height + y
    }

    #[inline(always)]
    fn run<V: Rows>(&self, first: usize) -> V {
        pod_read_unaligned(cast_slice(&self.words[first..][..RUN]))
    }

    /// The 32 cells from (x, y), and the same for the rest of a run of rows.
    #[inline(always)]
    fn cells<V: Rows>(&self, plane: usize, x: usize, y: usize) -> V {
        let (first, shift) = (self.index(plane, x / 32, y), x as u32 % 32);
        self.run::<V>(first).shift_down(shift)
            | self.run::<V>(first + self.height).shift_up(1).shift_up(31 - shift)
    }

    #[inline(always)]
    fn add_cells<V: Rows>(&mut self, plane: usize, x: usize, y: usize, cells: V) {
        let (first, shift) = (self.index(plane, x / 32, y), x as u32 % 32);
        let (west, east) = (cells.shift_up(shift), cells.shift_down(1).shift_down(31 - shift));
        for (first, cells) in [(first, west), (first + self.height, east)] {
            let sum = self.run::<V>(first) | cells;
            cast_slice_mut(&mut self.words[first..][..RUN]).copy_from_slice(bytes_of(&sum));
        }
    }
}

/// Copies a bitmap into a board, or with `unfold` a board into an empty bitmap.
pub struct Refold<'a> {
    pub fold: &'a Fold,
    pub board: &'a mut Buffer,
    pub bitmap: &'a mut Bitmap,
    /// Where the board's top-left cell lies in the bitmap.
    pub at: [usize; 2],
    pub unfold: bool,
    pub may_cancel: bool,
}

/// Up to 32 columns and a run of rows of every patch.
#[derive(Clone, Copy)]
struct Piece {
    plane: usize,
    column: usize,
    row: usize,
    columns: usize,
    rows: usize,
}

impl SimdTask for Refold<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(mut self) {
        let Fold { across, down, planes, .. } = *self.fold;
        let blocks = &mut [[S::Wide::zero(); BITS]; RUN];
        for plane in 0..planes {
            for row in (0..down.length).step_by(RUN) {
                if self.may_cancel {
                    check_cancelled();
                }
                let rows = RUN.min(down.length - row);
                for column in (0..across.length).step_by(BITS) {
                    let columns = BITS.min(across.length - column);
                    let piece = Piece { plane, column, row, columns, rows };
                    match self.unfold {
                        true => self.unfold::<S>(piece, blocks),
                        false => self.fold::<S>(piece, blocks),
                    }
                }
                for row in (row..row + rows).filter(|_| !self.unfold) {
                    let rim = self.fold.vector(plane, 0, row) - 1;
                    let board = self.board.as_mut_slice::<S::Wide>();
                    self.fold.side_rims().join(&mut board[rim..][..self.fold.plane_length()]);
                }
            }
        }
    }
}

impl Refold<'_> {
    #[inline(always)]
    fn fold<S: Simd>(&mut self, piece: Piece, blocks: &mut [[S::Wide; BITS]; RUN]) {
        let (Fold { across, down, .. }, groups) = (*self.fold, S::Wide::LANES / 8);
        for part in 0..BITS * groups {
            let (x, mut runs) =
                (self.at[0] + across.start(part / groups) + piece.column, [S::Rows::zero(); 8]);
            for lane in 0..8 {
                let y = self.at[1] + down.start(part % groups * 8 + lane) + piece.row;
                runs[lane] = self.bitmap.cells(piece.plane, x, y);
            }
            let rows = S::Rows::transposed(runs);
            for row in 0..RUN {
                cast_slice_mut(&mut blocks[row])[part] = rows[row];
            }
        }
        for (row, block) in blocks[..piece.rows].iter_mut().enumerate() {
            transpose(block);
            let first = self.fold.vector(piece.plane, piece.column, piece.row + row);
            self.board.as_mut_slice()[first..][..piece.columns]
                .copy_from_slice(&block[..piece.columns]);
        }
    }

    #[inline(always)]
    fn unfold<S: Simd>(&mut self, piece: Piece, blocks: &mut [[S::Wide; BITS]; RUN]) {
        let (fold, groups) = (self.fold, S::Wide::LANES / 8);
        blocks[piece.rows..].fill([S::Wide::zero(); BITS]);
        for (row, block) in (piece.row..).zip(&mut blocks[..piece.rows]) {
            let first = fold.vector(piece.plane, piece.column, row);
            let vectors = &self.board.as_slice::<S::Wide>()[first..][..piece.columns];
            let real_lanes = fold.real_lanes(row);
            for (column, (cells, &vector)) in (piece.column..).zip(block.iter_mut().zip(vectors)) {
                *cells = vector & real_lanes & S::Wide::splat(fold.real_bits(column));
            }
            block[piece.columns..].fill(S::Wide::zero());
            transpose(block);
        }
        for part in 0..BITS * groups {
            let (x, mut rows) = (
                self.at[0] + fold.across.start(part / groups) + piece.column,
                [S::Rows::zero(); RUN],
            );
            for row in 0..RUN {
                rows[row] = cast_slice(&blocks[row])[part];
            }
            let runs = S::Rows::transposed(rows);
            for lane in 0..8 {
                let y = self.at[1] + fold.down.start(part % groups * 8 + lane) + piece.row;
                self.bitmap.add_cells(piece.plane, x, y, runs[lane]);
            }
        }
    }
}

/// In each lane, swaps bit b of vector v with bit v of vector b.
#[inline(always)]
fn transpose<V: Vector>(block: &mut [V; BITS]) {
    swap_blocks(block, 16, 0x0000_FFFF);
    swap_blocks(block, 8, 0x00FF_00FF);
    swap_blocks(block, 4, 0x0F0F_0F0F);
    swap_blocks(block, 2, 0x3333_3333);
    swap_blocks(block, 1, 0x5555_5555);
}

#[inline(always)]
fn swap_blocks<V: Vector>(block: &mut [V; BITS], span: usize, mask: u32) {
    for pair in 0..BITS / 2 {
        let upper = pair / span * 2 * span + pair % span;
        let differing =
            (block[upper].shift_down(span as u32) ^ block[upper + span]) & V::splat(mask);
        block[upper] = block[upper] ^ differing.shift_up(span as u32);
        block[upper + span] = block[upper + span] ^ differing;
    }
}
