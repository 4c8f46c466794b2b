//! Tiles of 28 x 28 cells that run two generations a visit.
//!
//! They work as [`lidka_kernel::tile`]'s do, on a grid that moves back and forth, with row y in row
//! y mod 32 of a [`Square`]. But a soup is small and stays in the cache, so visits are cheap, and
//! it pays to make twice as many in return for wasting less of each square on its margin.

use bytemuck::cast;
use lidka_kernel::{Rows, Square};

/// The width and height of a tile.
pub(super) const SIDE: i64 = 28;
/// The generations in a visit, the offset of the shifted phase, and the bit of a tile's first
/// column.
pub(super) const REACH: i64 = 2;
const COLUMNS: u32 = ((1 << SIDE) - 1) << REACH;
/// The width of the strip that a visit reads from a neighbour.
const STRIP: u32 = 2 * REACH as u32;

/// A mask for a square's first two vectors, and one for its last two.
type Halves = [[u32; 8]; 2];

/// The masks for visiting one row of tiles in one direction.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(super) struct Masks {
    /// The rows that come from the vertical neighbour.
    borrowed: Halves,
    /// The cells of the result that are the new tile.
    kept: Halves,
    /// The rows of the result that the vertical neighbour will read.
    lent: Halves,
}

impl Masks {
    #[inline(always)]
    pub fn new(forward: bool, tile_row: usize) -> &'static Self {
        static MASKS: [[Masks; 8]; 2] = [Masks::for_rows(false), Masks::for_rows(true)];
        &MASKS[usize::from(forward)][tile_row % 8]
    }

    const fn for_rows(forward: bool) -> [Self; 8] {
        const fn rows(mut first: i64, count: i64, cells: u32) -> Halves {
            let (mut halves, end) = ([[0; 8]; 2], first + count);
            while first < end {
                halves[(first >> 1 & 1) as usize][(first >> 2 & 7) as usize] = cells;
                first += 1;
            }
            halves
        }
        let strip = STRIP as i64;
        let (borrowed, kept, lent) =
            if forward { (SIDE, REACH, SIDE - REACH) } else { (-REACH, 0, 0) };
        let mut masks = [Self { borrowed: [[0; 8]; 2], kept: [[0; 8]; 2], lent: [[0; 8]; 2] }; 8];
        let mut row = 0;
        while row < masks.len() {
            let top = SIDE * row as i64;
            masks[row] = Self {
                borrowed: rows(top + borrowed, strip, !0),
                kept: rows(top + kept, SIDE, COLUMNS),
                lent: rows(top + lent, strip, !0),
            };
            row += 1;
        }
        masks
    }

    /// The square that a visit starts from, given the tile itself and those beside it, above or
    /// below it, and diagonally next to it.
    #[inline(always)]
    pub fn gather<V: Rows>(&self, forward: bool, tiles: [&Square; 4]) -> [V; 4] {
        let [own, beside, vertical, diagonal] =
            [tiles[0].vectors::<V>(), tiles[1].vectors(), tiles[2].vectors(), tiles[3].vectors()];
        let (near, far) = (REACH as u32, (SIDE - REACH) as u32);
        let mut square = own;
        for (n, rows) in square.iter_mut().enumerate() {
            let borrowed: V = cast(self.borrowed[if forward { 0 } else { n / 2 }]);
            let (own, beside) =
                (own[n] | vertical[n] & borrowed, beside[n] | diagonal[n] & borrowed);
            *rows = match forward {
                true => own.shift_down(near) | beside.shift_up(far),
                false => own.shift_up(near) | beside.shift_down(far),
            };
        }
        square
    }

    /// The part of a stepped square that is the new tile.
    #[inline(always)]
    pub fn kept<V: Rows>(&self, [a, b, c, d]: [V; 4]) -> [V; 4] {
        let [upper, lower]: [V; 2] = cast(self.kept);
        [a & upper, b & upper, c & lower, d & lower]
    }

    /// The tiles that will read any of `cells` of the new tile: two bits for its own row and two
    /// for the next, each with the western tile in the low bit.
    #[inline(always)]
    pub fn readers<V: Rows>(&self, forward: bool, [a, b, c, d]: [V; 4]) -> [u64; 2] {
        let [upper, lower]: [V; 2] = cast(self.lent);
        let all = (a | b) | (c | d);
        let lent = if forward { (a | b) & upper | (c | d) & lower } else { all & upper };
        [readers_in_row(forward, all), readers_in_row(forward, lent)]
    }
}

#[inline(always)]
fn readers_in_row<V: Rows>(forward: bool, cells: V) -> u64 {
    let beyond_strip = (SIDE + REACH) as u32 - STRIP;
    let edge = if forward { cells.shift_down(beyond_strip) } else { cells.shift_up(beyond_strip) };
    let (own, beside) =
        (u64::from(cells.nonzero_lanes() != 0), u64::from(edge.nonzero_lanes() != 0));
    if forward { own | beside << 1 } else { own << 1 | beside }
}
