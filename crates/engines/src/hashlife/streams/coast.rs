//! The result of a square of ships, with no generation computed.

use hashbrown::HashMap;
use lidka_pattern::{LEAF_LEVEL, LEAF_SIDE, Leaf};

use super::super::convert::{export_cells, import_cells};
use super::super::quad::Quad;
use super::super::store::Store;
use super::super::table::{EMPTY, Handle};
use super::lanes::{Band, FORWARD};
use super::survey::{Note, Survey};
use super::{Context, Interrupted};

/// In a full step a glider crosses one sixteenth of the square, so the square is cut into a grid
/// of 2^4 blocks a side, and whole blocks move.
pub const GRID_LEVELS: u32 = 4;
const GRID_SIDE: usize = 1 << GRID_LEVELS;

type Grid = [[Handle; GRID_SIDE]; GRID_SIDE];

/// Some of a square's ships: those in the bands whose bits are set.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Ships {
    square: Handle,
    bands: u64,
}

/// The square that each pair of sets of ships makes together.
pub type Blends = HashMap<[Ships; 2], Handle>;

/// Moves the ships of one square.
pub struct Coast<'a, 'b> {
    pub context: &'a mut Context<'b>,
    pub survey: &'a mut Survey,
    pub blends: &'a mut Blends,
    /// That of the whole square, whose bands decide each ship's way.
    pub note: Note,
}

impl Coast<'_, '_> {
    pub fn result(&mut self, node: Handle, level: u32) -> Result<Handle, Interrupted> {
        let mut grid = [[EMPTY; GRID_SIDE]; GRID_SIDE];
        cut(self.context.store, node, 0, 0, GRID_SIDE, &mut grid);
        let quarter = GRID_SIDE as i32 / 4;
        self.assemble(&grid, quarter, quarter, 2 * quarter, level - GRID_LEVELS)
    }

    /// What will be in the `side` x `side` blocks from (x, y), which are of `level`.
    fn assemble(
        &mut self,
        grid: &Grid,
        x: i32,
        y: i32,
        side: i32,
        level: u32,
    ) -> Result<Handle, Interrupted> {
        let ((dx, dy), half) = (self.survey.axis.travel(), side / 2);
        let mut quarters = [EMPTY; 4];
        for (corner, quarter) in (0..).zip(&mut quarters) {
            let (x, y) = (x + corner % 2 * half, y + corner / 2 * half);
            *quarter = if half == 1 {
                let sources = [
                    grid[(y - dy) as usize][(x - dx) as usize],
                    grid[(y + dy) as usize][(x + dx) as usize],
                ];
                self.blend(sources, level, self.survey.axis.lane(x, y) << level)?
            } else {
                self.assemble(grid, x, y, half, level)?
            };
        }
        Ok(self.context.store.join(Quad::new(quarters)))
    }

    /// The forward ships of the first square with the backward ships of the second. The top-left
    /// cells of both are in `lane`.
    #[inline]
    fn blend(
        &mut self,
        squares: [Handle; 2],
        level: u32,
        lane: i32,
    ) -> Result<Handle, Interrupted> {
        if squares == [EMPTY; 2] { Ok(EMPTY) } else { self.blend_ships(squares, level, lane) }
    }

    fn blend_ships(
        &mut self,
        squares: [Handle; 2],
        level: u32,
        lane: i32,
    ) -> Result<Handle, Interrupted> {
        let (forward, all_forward) = self.going(true, squares[0], level, lane)?;
        let (backward, all_backward) = self.going(false, squares[1], level, lane)?;
        if all_forward && backward.square == EMPTY {
            return Ok(forward.square);
        }
        if all_backward && forward.square == EMPTY {
            return Ok(backward.square);
        }
        let ships = [forward, backward];
        if let Some(&known) = self.blends.get(&ships) {
            return Ok(known);
        }
        self.context.check(self.survey.len() + super::BLEND_WEIGHT * self.blends.len())?;
        let store = self.context.store;
        let blend = if level == LEAF_LEVEL {
            self.blend_cells(ships)?
        } else {
            let forward = store.quad(forward.square).quarters();
            let backward = store.quad(backward.square).quarters();
            let mut quarters = [EMPTY; 4];
            for corner in 0..4 {
                let offset =
                    self.survey.axis.lane(corner as i32 % 2, corner as i32 / 2) << (level - 1);
                quarters[corner] =
                    self.blend([forward[corner], backward[corner]], level - 1, lane + offset)?;
            }
            store.join(Quad::new(quarters))
        };
        self.blends.insert(ships, blend);
        Ok(blend)
    }

    /// A square's ships that go one way, and whether they are all that is left of it.
    #[inline]
    fn going(
        &mut self,
        forward: bool,
        square: Handle,
        level: u32,
        lane: i32,
    ) -> Result<(Ships, bool), Interrupted> {
        let none = (Ships { square: EMPTY, bands: 0 }, true);
        if square == EMPTY {
            return Ok(none);
        }
        let note = self.survey.note(self.context, square, level)?;
        let (own, outer) = (self.survey.bands(note), self.survey.bands(self.note));
        let goes = |band: &Band| {
            let around = outer[outer.partition_point(|outer| outer.last < band.first + lane)];
            (around.ways & FORWARD != 0) == forward
        };
        let bands = own.iter().rev().fold(0u64, |bands, band| bands << 1 | u64::from(goes(band)));
        Ok(if bands == 0 { none } else { (Ships { square, bands }, bands + 1 == 1 << own.len()) })
    }

    fn blend_cells(&mut self, sets: [Ships; 2]) -> Result<Handle, Interrupted> {
        let mut blend = [0; LEAF_SIDE];
        for Ships { square, bands } in sets.into_iter().filter(|ships| ships.square != EMPTY) {
            let mut cells = [[0; LEAF_SIDE]];
            export_cells(self.context.store, square, 0, 0, LEAF_LEVEL, &mut cells);
            let note = self.survey.note(self.context, square, LEAF_LEVEL)?;
            let own = self.survey.bands(note).iter().enumerate();
            let chosen = own.filter(|(bit, _)| bands >> bit & 1 == 1).map(|(_, band)| band);
            let cells = self.survey.axis.cells_in(&cells[0], chosen);
            blend.iter_mut().zip(cells).for_each(|(all, row)| *all |= row);
        }
        Ok(import_cells(self.context.store, &Leaf::from_plane(blend), 0, 0, LEAF_LEVEL))
    }
}

/// Writes the blocks of a node, `side` blocks wide, into the grid from (x, y).
fn cut(store: &Store, node: Handle, x: usize, y: usize, side: usize, grid: &mut Grid) {
    let half = side / 2;
    for (corner, quarter) in store.quad(node).quarters().into_iter().enumerate() {
        let (x, y) = (x + corner % 2 * half, y + corner / 2 * half);
        if half == 1 {
            grid[y][x] = quarter;
        } else if quarter != EMPTY {
            cut(store, quarter, x, y, half, grid);
        }
    }
}
