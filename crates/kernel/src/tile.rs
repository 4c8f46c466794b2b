//! Tiles of 24 x 24 cells that run four generations a visit and never copy a border.
//!
//! The grid of tiles moves back and forth. In the *home* phase, tile (column, row) starts at cell
//! (24 column, 24 row); in the *shifted* phase it starts 4 cells further right and down. A visit
//! reads a 32 x 32 square out of a 2 x 2 block of tiles of one phase, runs up to four generations
//! in registers, and keeps the middle 24 x 24, which is exactly a tile of the other phase.
//!
//! A *forward* visit (home to shifted) reads the tile itself and those to the east, south and
//! south-east; a backward visit those to the west, north and north-west. The result replaces what
//! the tile held two visits ago. If the two are equal nobody needs waking, so anything whose
//! period divides 8 sleeps. Otherwise the tiles that must be visited next are among the same four.
//!
//! A tile is stored as a [`Square`] that is empty outside it. Its columns are bits 4 to 27. The
//! cells' row y is the square's row y mod 32, wherever the tile is, so the rows of vertical
//! neighbours are already in the right lanes.

use bytemuck::cast;

use crate::simd::PortableRows;
use crate::{Logic, Rows, Square, step_square};

/// The width and height of a tile.
pub const SIDE: i64 = 24;
/// The generations in a full visit, the offset of the shifted phase, and the bit of a tile's
/// first column.
pub const REACH: i64 = 4;
const COLUMNS: u32 = 0x0FFF_FFF0;

/// Which tiles must be visited next, as a set of these bits.
pub mod wake {
    pub const OWN: u32 = 1;
    /// East after a forward visit, west after a backward one.
    pub const BESIDE: u32 = 2;
    /// South or north.
    pub const VERTICAL: u32 = 4;
    pub const DIAGONAL: u32 = 8;
}

/// The masks for visiting one row of tiles in one direction.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub struct Masks {
    /// The two lanes that come from the vertical neighbour.
    borrowed: [u32; 8],
    /// The cells of the result that are the new tile.
    kept: [u32; 8],
    /// As bits, the two lanes of the result that the vertical neighbour will read.
    lent: u32,
}

impl Masks {
    #[inline(always)]
    pub fn new(forward: bool, tile_row: i64) -> &'static Self {
        static MASKS: [[Masks; 4]; 2] = [Masks::for_rows(false), Masks::for_rows(true)];
        &MASKS[usize::from(forward)][(tile_row & 3) as usize]
    }

    /// The cells that a tile has after the visit, the same in each of its four vectors.
    #[inline(always)]
    pub fn kept<V: Rows>(&self) -> V {
        cast(self.kept)
    }

    const fn for_rows(forward: bool) -> [Self; 4] {
        let mut masks = [Self { borrowed: [0; 8], kept: [0; 8], lent: 0 }; 4];
        let (first_borrowed, first_kept, first_lent) = if forward { (6, 1, 5) } else { (7, 0, 0) };
        let mut index = 0;
        while index < 4 * 6 {
            let (row, nth) = (index / 6, index % 6);
            masks[row].kept[(6 * row + first_kept + nth) % 8] = COLUMNS;
            if nth < 2 {
                masks[row].borrowed[(6 * row + first_borrowed + nth) % 8] = !0;
                masks[row].lent |= 1 << ((6 * row + first_lent + nth) % 8);
            }
            index += 1;
        }
        masks
    }
}

/// The square that a visit starts from. Its columns are those of the new tile and four more on
/// each side. `tiles` are in the order of [`wake`]'s bits.
#[inline(always)]
pub fn gather<V: Rows>(forward: bool, masks: &Masks, tiles: [&Square; 4]) -> [V; 4] {
    let borrowed: V = cast(masks.borrowed);
    let mut square = [V::zero(); 4];
    for n in 0..4 {
        let own = cast::<_, V>(tiles[0].0[n]) | cast::<_, V>(tiles[2].0[n]) & borrowed;
        let beside = cast::<_, V>(tiles[1].0[n]) | cast::<_, V>(tiles[3].0[n]) & borrowed;
        square[n] = if forward {
            own.shift_down(4) | beside.shift_up(20)
        } else {
            own.shift_up(4) | beside.shift_down(20)
        };
    }
    square
}

/// Stores the middle of a stepped square in `tile`, and returns the cells that changed, with the
/// four vectors merged.
#[inline(always)]
pub fn store<V: Rows>(masks: &Masks, mut square: [V; 4], tile: &mut Square) -> V {
    let old = tile.vectors::<V>();
    let mut changed = V::zero();
    for n in 0..4 {
        square[n] = square[n] & masks.kept();
        changed = changed | square[n] ^ old[n];
    }
    *tile = Square::from_vectors(square);
    changed
}

/// The tiles that will read any of the `changed` cells, as [`wake`] bits.
#[inline(always)]
pub fn readers<V: Rows>(forward: bool, masks: &Masks, changed: V) -> u32 {
    let lanes = changed.nonzero_lanes();
    let edge_lanes =
        if forward { changed.shift_down(20) } else { changed.shift_up(20) }.nonzero_lanes();
    u32::from(lanes != 0) * wake::OWN
        + u32::from(edge_lanes != 0) * wake::BESIDE
        + u32::from(lanes & masks.lent != 0) * wake::VERTICAL
        + u32::from(edge_lanes & masks.lent != 0) * wake::DIAGONAL
}

/// A full visit of a two-state tile from an even generation; returns [`wake`] bits.
#[inline(always)]
pub fn visit<V: Rows, L: Logic>(
    logic: &[L; 2],
    forward: bool,
    masks: &Masks,
    tiles: [&Square; 4],
    result: &mut Square,
) -> u32 {
    let mut square = gather::<V>(forward, masks, tiles);
    for generation in 0..REACH as usize {
        square = step_square(&logic[generation % 2], square);
    }
    readers(forward, masks, store(masks, square, result))
}

/// Whether a visit would find no cell in the tile's three neighbours.
pub fn borrows_nothing(
    forward: bool,
    tile_row: i64,
    [beside, vertical, diagonal]: [&Square; 3],
) -> bool {
    let tiles = [&Square::EMPTY, beside, vertical, diagonal];
    Square::from_vectors(gather::<PortableRows>(forward, Masks::new(forward, tile_row), tiles))
        .is_empty()
}

/// The tiles that read any cell of one that a visit in this direction has stored.
pub fn readers_of(forward: bool, tile_row: i64, tile: &Square) -> u32 {
    let [first, second, third, fourth] = tile.vectors::<PortableRows>();
    readers(forward, Masks::new(forward, tile_row), first | second | third | fourth)
}
