//! Counting ordinary ash by its bits.
//!
//! An island is a set of touching places in the envelope. If each island, left alone, is one
//! object that covers just that envelope, then those are the objects, however close they lie.

use hashbrown::HashMap;
use lidka_analysis::ash::{Catalogue, Shape};
use lidka_pattern::Cell;

use super::grid::{Grid, Phase, SetBits, TILES, Tile, row_of};
use super::tile::{REACH, SIDE};
use crate::counter::{Counter, Species};

/// A view is 16 cells wide and 8 high, with an island's first cell in its top row.
type View = u128;
const WIDTH: usize = 16;
const HEIGHT: usize = 8;
const FIRST_COLUMN: usize = 7;
/// An island that touches the sides or the bottom of its view may go on beyond it.
const RIM: View = 0xFFFF_8001_8001_8001_8001_8001_8001_8001;

const ROW_BYTES: usize = TILES * SIDE as usize / 8 + 8;
const TILE_ROW: u32 = (1 << SIDE) - 1;
const MAX_KNOWN: usize = 1 << 14;

/// The grid's cells as plain rows of bits, so that a view can straddle tiles.
struct Bitmap(Vec<u8>);

impl Bitmap {
    fn new() -> Self {
        Self(vec![0; TILES * SIDE as usize * ROW_BYTES])
    }

    /// The four bytes from the one that holds a cell.
    #[inline(always)]
    fn word(&mut self, x: usize, y: usize) -> &mut [u8; 4] {
        self.0[y * ROW_BYTES + x / 8..]
            .first_chunk_mut()
            .expect("the grid's edge tiles are never used")
    }

    /// One row of the tile that starts at `x`. Tiles start on half bytes, so this fits in a word.
    #[inline(always)]
    fn tile_row(&mut self, x: usize, y: usize) -> u32 {
        u32::from_le_bytes(*self.word(x, y)) >> (x % 8) & TILE_ROW
    }

    #[inline(always)]
    fn set_tile_row(&mut self, x: usize, y: usize, cells: u32) {
        let word = self.word(x, y);
        *word =
            (u32::from_le_bytes(*word) & !(TILE_ROW << (x % 8)) | cells << (x % 8)).to_le_bytes();
    }

    #[inline(always)]
    fn view(&mut self, left: usize, top: usize) -> View {
        let mut view = 0;
        for y in 0..HEIGHT {
            let row = u32::from_le_bytes(*self.word(left, top + y)) >> (left % 8);
            view |= View::from(row as u16) << (WIDTH * y);
        }
        view
    }

    #[inline(always)]
    fn erase(&mut self, left: usize, top: usize, view: View) {
        for y in 0..HEIGHT {
            let word = self.word(left, top + y);
            *word = (u32::from_le_bytes(*word)
                & !(u32::from((view >> (WIDTH * y)) as u16) << (left % 8)))
                .to_le_bytes();
        }
    }
}

pub(super) struct Islands {
    /// Empty between soups.
    envelope: Bitmap,
    /// Only meaningful within the envelope.
    live: Bitmap,
    /// The columns of the tiles that are not empty, in each row.
    occupied: Vec<(usize, u64)>,
    /// By envelope and live cells; `None` for an island that is not one object on its own.
    known: HashMap<(View, View), Option<Species>>,
}

impl Islands {
    pub fn new() -> Self {
        Self {
            envelope: Bitmap::new(),
            live: Bitmap::new(),
            occupied: Vec::new(),
            known: HashMap::new(),
        }
    }

    /// Adds the objects of a sleeping grid, which has just been watched for the first half of a
    /// lap, to `found`. Returns false, with only some of them added, if the ash is not ordinary.
    pub fn count(
        &mut self,
        grid: &Grid,
        catalogue: &mut Catalogue,
        counter: &mut Counter,
        found: &mut Vec<Species>,
    ) -> lidka_analysis::Result<bool> {
        self.copy(grid);
        let mut outcome = Ok(true);
        // This goes on after a failure, in order to empty the envelope.
        for &(row, columns) in &self.occupied {
            for top in row * SIDE as usize..(row + 1) * SIDE as usize {
                for tile_left in SetBits(columns).map(|column| column * SIDE as usize) {
                    while let bits @ 1.. = self.envelope.tile_row(tile_left, top) {
                        let left = tile_left + bits.trailing_zeros() as usize - FIRST_COLUMN;
                        let island = flood(self.envelope.view(left, top));
                        self.envelope.erase(left, top, island);
                        let key = (island, self.live.view(left, top) & island);
                        let species = match self.known.get(&key) {
                            Some(&species) => Ok(species),
                            None => learn(&mut self.known, key, catalogue, counter),
                        };
                        match species {
                            Ok(Some(species)) => found.push(species),
                            other => outcome = outcome.and(other.map(|_| false)),
                        }
                    }
                }
            }
        }
        outcome
    }

    fn copy(&mut self, grid: &Grid) {
        self.occupied.clear();
        for (row, columns) in grid.used.rows() {
            let mut occupied = 0;
            for tile in SetBits(columns).map(|column| Tile { column, row }) {
                let [envelope, live] =
                    [&grid.envelope, &grid.live].map(|layer| layer.square(tile, Phase::Shifted));
                if envelope.is_empty() {
                    continue;
                }
                occupied |= 1 << tile.column;
                let (left, top) = tile.corner(Phase::Home);
                for y in top..top + SIDE {
                    self.envelope.set_tile_row(
                        left as usize,
                        y as usize,
                        row_of(envelope, y + REACH),
                    );
                    self.live.set_tile_row(left as usize, y as usize, row_of(live, y + REACH));
                }
            }
            if occupied != 0 {
                self.occupied.push((row, occupied));
            }
        }
    }
}

/// The island that starts at the first column of the top row.
#[inline(always)]
fn flood(envelope: View) -> View {
    let spread = |island: View| {
        let across = island | island << 1 | island >> 1;
        (across | across << WIDTH | across >> WIDTH) & envelope
    };
    // Most islands are covered by then, which keeps the loop's branch predictable.
    let mut island = spread(spread(spread(1 << FIRST_COLUMN)));
    while spread(island) != island {
        island = spread(island);
    }
    island
}

#[cold]
fn learn(
    known: &mut HashMap<(View, View), Option<Species>>,
    (island, live): (View, View),
    catalogue: &mut Catalogue,
    counter: &mut Counter,
) -> lidka_analysis::Result<Option<Species>> {
    let shape = |view: View| {
        let bits = (0..WIDTH * HEIGHT).filter(|bit| view >> bit & 1 == 1);
        Shape::new(
            bits.map(|bit| Cell { x: (bit % WIDTH) as i64, y: (bit / WIDTH) as i64, state: 1 })
                .collect(),
        )
    };
    let mut objects = Vec::new();
    if island & RIM == 0 {
        catalogue.resolve(&shape(live), REACH as u64, &mut objects)?;
    }
    let species = match &objects[..] {
        [object]
            if Shape::union(&(1..=REACH).map(|time| object.cells_at(time)).collect::<Vec<_>>())
                == shape(island) =>
        {
            Some(counter.species(&object.form.apgcode))
        }
        _ => None,
    };
    if known.len() >= MAX_KNOWN {
        known.clear();
    }
    known.insert((island, live), species);
    Ok(species)
}
