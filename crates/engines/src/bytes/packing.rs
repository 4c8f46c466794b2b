//! How a tile's buffer holds its cells.

use lidka_pattern::{LEAF_SIDE, Leaf};

use super::rect::Rect;
use super::sheet::SMALL_SIDE;
use super::window::copy_rows;

#[derive(Clone, Copy)]
pub(super) enum Packing {
    /// A byte for each cell, row by row, in tiles of this side.
    Bytes(usize),
    /// A small tile as two [`Strip`]s, side by side.
    Bits,
}

/// A word for each row of 32 columns, in which column x is bit x.
pub(super) type Strip = [[u8; 4]; SMALL_SIDE];

impl Packing {
    pub fn side(self) -> usize {
        match self {
            Self::Bytes(side) => side,
            Self::Bits => SMALL_SIDE,
        }
    }

    pub fn buffer_bytes(self) -> usize {
        match self {
            Self::Bytes(side) => side * side,
            Self::Bits => 2 * size_of::<Strip>(),
        }
    }

    /// Puts `part` of a leaf in an empty place, `to`. States above `highest` are lowered to it.
    pub fn write(self, leaf: &Leaf, part: Rect, highest: u8, cells: &mut [u8], to: Rect) {
        let Self::Bytes(side) = self else {
            let rows = &leaf.occupied()[part.top as usize..part.bottom as usize];
            for (word, y) in rows.iter().zip(to.top as usize..) {
                let bits = u64::from(word >> part.left) << to.left & to.columns();
                let row = bit_row(cells, y) | bits;
                let words = cells.as_chunks_mut().0;
                words[y] = (row as u32).to_ne_bytes();
                words[SMALL_SIDE + y] = ((row >> 32) as u32).to_ne_bytes();
            }
            return;
        };
        let mut states: [_; LEAF_SIDE] = std::array::from_fn(|row| leaf.row_states(row));
        let states = states.as_flattened_mut();
        states.iter_mut().for_each(|state| *state = highest.min(*state));
        copy_rows(
            &states[part.index(LEAF_SIDE)..],
            &mut cells[to.index(side)..],
            (LEAF_SIDE, side),
            part,
        );
    }

    /// The leaf that is so many leaves across and down a tile.
    pub fn read(self, cells: &[u8], column: usize, row: usize) -> Leaf {
        let top = row * LEAF_SIDE;
        let Self::Bytes(side) = self else {
            let words = &strips(cells)[column][top..];
            return Leaf::from_plane(std::array::from_fn(|y| u32::from_ne_bytes(words[y])));
        };
        let (pieces, _) = cells.as_chunks::<LEAF_SIDE>();
        Leaf::from_states(&std::array::from_fn(|y| pieces[(top + y) * side / LEAF_SIDE + column]))
    }
}

#[inline(always)]
pub(super) fn strips(cells: &[u8]) -> &[Strip; 2] {
    bytemuck::from_bytes(cells)
}

/// A whole row of a tile of bits.
pub(super) fn bit_row(cells: &[u8], y: usize) -> u64 {
    let [left, right] = strips(cells);
    u64::from(u32::from_ne_bytes(left[y])) | u64::from(u32::from_ne_bytes(right[y])) << 32
}
