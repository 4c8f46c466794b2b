//! Tiles of 24 x 24 cells that run four generations a visit and never copy a border.
//!
//! The grid of tiles moves back and forth. In the *home* phase, tile (column, row) starts at cell
//! (24 column, 24 row); in the *shifted* phase it starts 4 cells further right and down. A visit
//! reads a 32 x 32 square out of a 2 x 2 block of tiles of one phase, runs up to four generations
//! in a lane of a [`Strip`], and keeps the middle 24 x 24, which is a tile of the other phase.
//!
//! A *forward* visit (home to shifted) reads the tile itself and those to the east, south and
//! south-east; a backward visit those to the west, north and north-west. The result replaces what
//! the tile held two visits ago. If the two are equal nobody needs waking, so anything whose
//! period divides 8 sleeps. Otherwise the tiles that must be visited next are among the same four.

use bytemuck::{Pod, Zeroable, cast};

use crate::simd::PortableRows;
use crate::{Bits, Rows, Simd, Strip};

/// The width and height of a tile.
pub const SIDE: i64 = 24;
/// The generations in a full visit, and the offset of the shifted phase.
pub const REACH: i64 = 4;
/// The bits of a row that are cells.
pub const COLUMNS: u32 = (1 << SIDE) - 1;

/// Cell (x, y) is bit x of row y.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Tile(pub [u32; SIDE as usize]);

/// The tiles that a visit reads: its own, the one beside it, the one above or below, and the
/// diagonal one.
pub type Block<'a> = [&'a Tile; 4];

impl Tile {
    pub const EMPTY: Self = Self([0; SIDE as usize]);

    /// Eight rows to a vector.
    #[inline(always)]
    pub fn vectors<V: Rows>(&self) -> [V; 3] {
        cast(*self)
    }

    #[inline(always)]
    pub fn from_vectors<V: Rows>(vectors: [V; 3]) -> Self {
        cast(vectors)
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        cast::<_, [u64; 12]>(*self).iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub fn population(&self) -> u32 {
        cast::<_, [u64; 12]>(*self).iter().map(|word| word.count_ones()).sum()
    }

    /// Replaces the cells, and returns those that changed.
    #[inline(always)]
    pub fn replace<V: Rows>(&mut self, new: [V; 3]) -> [V; 3] {
        let old = std::mem::replace(self, Self::from_vectors(new)).vectors::<V>();
        [old[0] ^ new[0], old[1] ^ new[1], old[2] ^ new[2]]
    }
}

/// The square that a visit starts from, eight rows to a vector.
#[inline(always)]
pub fn square<V: Rows>(forward: bool, block: Block) -> [V; 4] {
    let (own, beside) = (block[0].vectors::<V>(), block[1].vectors::<V>());
    let (vertical, diagonal) = (block[2].vectors::<V>(), block[3].vectors::<V>());
    let (mut square, beside) = match forward {
        true => {
            ([own[0], own[1], own[2], vertical[0]], [beside[0], beside[1], beside[2], diagonal[0]])
        }
        false => {
            ([vertical[2], own[0], own[1], own[2]], [diagonal[2], beside[0], beside[1], beside[2]])
        }
    };
    for n in 0..4 {
        square[n] = match forward {
            true => square[n] | beside[n].shift_up(24),
            false => square[n].shift_up(8) | beside[n].shift_down(16),
        };
    }
    square
}

/// Eight squares or tiles on their way to or from a group of a strip's lanes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Octet([[[u32; 8]; 8]; 4]);

impl Octet {
    #[inline(always)]
    pub fn set_square<V: Rows>(&mut self, lane: usize, square: [V; 4]) {
        for n in 0..4 {
            self.0[n][lane % 8] = cast(square[n]);
        }
    }

    #[inline(always)]
    pub fn put<S: Simd>(&self, strip: &mut Strip, group: usize) {
        for n in 0..4 {
            let (rows, mut part) =
                (S::Rows::transposed(cast(self.0[n])), strip.part::<S, 8>(group, 8 * n));
            for row in 0..8 {
                part[row] = rows[row];
            }
        }
    }

    /// Takes the rows of the new tiles, which start at `first`.
    #[inline(always)]
    pub fn take<S: Simd>(&mut self, strip: &mut Strip, group: usize, first: usize) {
        for n in 0..3 {
            let (mut rows, part) = ([S::Rows::zero(); 8], strip.part::<S, 8>(group, first + 8 * n));
            for row in 0..8 {
                rows[row] = part[row];
            }
            self.0[n] = cast(S::Rows::transposed(rows));
        }
    }

    #[inline(always)]
    pub fn tile<V: Rows>(&self, lane: usize) -> [V; 3] {
        let mut tile = [V::zero(); 3];
        for n in 0..3 {
            tile[n] =
                cast::<_, V>(self.0[n][lane % 8]).shift_down(REACH as u32) & V::splat(COLUMNS);
        }
        tile
    }
}

/// Which tiles will read any of some cells that a visit has stored.
#[derive(Clone, Copy, Default, Zeroable)]
pub struct Readers {
    /// A bit for each byte of the tile's vectors, merged.
    anywhere: u32,
    /// The same for just the vector that the vertical neighbour reads.
    lent: u32,
}

impl Readers {
    #[inline(always)]
    pub fn new<V: Rows>(forward: bool, cells: [V; 3]) -> Self {
        let lent = if forward { cells[2] } else { cells[0] };
        Self {
            anywhere: (cells[0] | cells[1] | cells[2]).nonzero_bytes(),
            lent: lent.nonzero_bytes(),
        }
    }

    /// The same for a whole tile, outside a task.
    pub fn of_tile(forward: bool, tile: &Tile) -> Self {
        Self::new(forward, tile.vectors::<PortableRows>())
    }

    /// If there are any, the tile itself is one.
    #[inline(always)]
    pub fn any(self) -> bool {
        self.anywhere != 0
    }

    /// Whether each of the other three tiles of the [`Block`] is one.
    #[inline(always)]
    pub fn neighbours(self, forward: bool) -> [bool; 3] {
        // The eight columns that they read are one byte of each row.
        let edge = if forward { 0x4444_4444 } else { 0x1111_1111 };
        [self.anywhere & edge != 0, self.lent != 0, self.lent & edge != 0]
    }
}

/// Whether a visit would find no cell at all.
pub fn finds_nothing(forward: bool, block: Block) -> bool {
    let [a, b, c, d] = square::<PortableRows>(forward, block);
    (a | b | c | d).nonzero_lanes() == 0
}
