//! Getting cells into and out of a folded board, by way of a plain bitmap.

use lidka_kernel::{Bits, Simd, SimdTask, Vector};
use lidka_pattern::{BigPoint, LEAF_SIDE, Pattern, PlacedLeaf};

use super::fold::{BITS, Buffer, Fold};
use crate::planes;

/// Planes of rows of bits, the leftmost cell lowest.
pub struct Bitmap {
    words: Vec<u32>,
    row_words: usize,
    height: usize,
    planes: usize,
}

impl Bitmap {
    pub fn new(fold: &Fold) -> Self {
        // Spare words let 32 bits be read or written at any position.
        let (row_words, height) =
            (fold.across.cells / 32 + 3, fold.down.cells.next_multiple_of(LEAF_SIDE));
        Self {
            words: vec![0; row_words * height * fold.planes],
            row_words,
            height,
            planes: fold.planes,
        }
    }

    /// Adds a leaf whose cells are all on the board, though the leaf may overhang it.
    pub fn insert(&mut self, PlacedLeaf { x, y, leaf }: PlacedLeaf) {
        planes::split(leaf, self.planes, |plane, rows| {
            for (y, &row) in (y..).zip(rows).filter(|(_, row)| **row != 0) {
                self.or_bits(plane, x.max(0) as usize, y as usize, row >> (-x).max(0));
            }
        });
    }

    pub fn to_pattern(&self, corner: &BigPoint) -> Pattern {
        let places = (0..self.height / LEAF_SIDE)
            .flat_map(|row| (0..self.row_words - 2).map(move |column| (column, row)));
        let leaves = places.map(|(column, row)| {
            let word = |plane, y| self.words[self.index(plane, column * 32, row * LEAF_SIDE + y)];
            (
                column as i64,
                row as i64,
                planes::join(self.planes, |plane| std::array::from_fn(|y| word(plane, y))),
            )
        });
        Pattern::from_leaves(corner, leaves)
    }

    #[inline(always)]
    fn index(&self, plane: usize, x: usize, y: usize) -> usize {
        (plane * self.height + y) * self.row_words + x / 32
    }

    #[inline(always)]
    fn bits(&self, plane: usize, x: usize, y: usize) -> u32 {
        let pair = &self.words[self.index(plane, x, y)..][..2];
        ((u64::from(pair[1]) << 32 | u64::from(pair[0])) >> (x % 32)) as u32
    }

    #[inline(always)]
    fn or_bits(&mut self, plane: usize, x: usize, y: usize, bits: u32) {
        let (at, wide) = (self.index(plane, x, y), u64::from(bits) << (x % 32));
        let pair = &mut self.words[at..][..2];
        pair[0] |= wide as u32;
        pair[1] |= (wide >> 32) as u32;
    }
}

/// Copies a bitmap into a board, or with `unfold` a board into an empty bitmap.
pub struct Refold<'a> {
    pub fold: &'a Fold,
    pub board: &'a mut Buffer,
    pub bitmap: &'a mut Bitmap,
    pub unfold: bool,
}

impl SimdTask for Refold<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self) {
        let Self { fold, bitmap, unfold, .. } = self;
        let (board, lanes) = (self.board.as_mut_slice::<S::Wide>(), S::Wide::LANES);
        let Fold { across, down, .. } = *fold;
        let mut block = [S::Wide::zero(); BITS];
        for plane in 0..fold.planes {
            for row in 0..down.length {
                let real_lanes = if row + 1 < down.length { lanes } else { down.long };
                for column in (0..across.length).step_by(BITS) {
                    let count = BITS.min(across.length - column);
                    let vectors = &mut board[fold.vector(plane, column, row)..][..count];
                    if unfold {
                        block[..count].copy_from_slice(vectors);
                        block[count - 1] =
                            block[count - 1] & S::Wide::splat(fold.real_bits(column + count - 1));
                        block[count..].fill(S::Wide::zero());
                        transpose(&mut block);
                    }
                    let words: &mut [u32] = bytemuck::cast_slice_mut(&mut block);
                    for lane in 0..real_lanes {
                        let y = down.start(lane) + row;
                        for patch in 0..BITS {
                            let (x, word) =
                                (across.start(patch) + column, &mut words[patch * lanes + lane]);
                            if unfold {
                                bitmap.or_bits(plane, x, y, *word);
                            } else {
                                *word = bitmap.bits(plane, x, y);
                            }
                        }
                    }
                    if !unfold {
                        transpose(&mut block);
                        vectors.copy_from_slice(&block[..count]);
                    }
                }
                if !unfold {
                    fold.join_columns(
                        &mut board[fold.vector(plane, 0, row) - 1..][..fold.plane_length()],
                    );
                }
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
