//! The result of a square of ships, with no generation computed.

use hashbrown::HashMap;
use lidka_pattern::{LEAF_LEVEL, LEAF_SIDE, Leaf};

use super::super::convert::{export_cells, import_cells};
use super::super::quad::Quad;
use super::super::store::Store;
use super::super::table::{EMPTY, Handle};
use super::lanes::{BACKWARD, FORWARD, Ways};
use super::survey::{Note, Ships, Survey};
use super::{Context, Interrupted};

/// In a full step a glider crosses one sixteenth of the square, so the square is cut into a grid
/// of 2^4 blocks a side, and whole blocks move.
pub const GRID_LEVELS: u32 = 4;
const GRID_SIDE: usize = 1 << GRID_LEVELS;

type Grid = [[Handle; GRID_SIDE]; GRID_SIDE];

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
        let forward = self.going(true, squares[0], level, lane)?;
        let backward = self.going(false, squares[1], level, lane)?;
        if forward.are_all() && backward.square == EMPTY {
            return Ok(forward.square);
        }
        if backward.are_all() && forward.square == EMPTY {
            return Ok(backward.square);
        }
        let ships = [forward, backward];
        if let Some(&known) = self.blends.get(&ships) {
            return Ok(known);
        }
        self.context.check(self.survey.len() + super::BLEND_WEIGHT * self.blends.len())?;
        let store = self.context.store;
        let blend = if level == LEAF_LEVEL {
            self.blend_cells(ships)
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
        self.survey.inherit(self.context, blend, &ships);
        self.blends.insert(ships, blend);
        Ok(blend)
    }

    /// A square's ships that go one way.
    #[inline(always)]
    fn going(
        &mut self,
        forward: bool,
        square: Handle,
        level: u32,
        lane: i32,
    ) -> Result<Ships, Interrupted> {
        if square == EMPTY {
            return Ok(Ships::NONE);
        }
        let note = self.survey.note(self.context, square, level)?;
        let mut bands = 0;
        for (bit, band) in self.survey.bands(note).iter().enumerate() {
            let ways = if band.ways == FORWARD | BACKWARD {
                self.ways_at(band.first + lane)
            } else {
                band.ways
            };
            bands |= u64::from((ways & FORWARD != 0) == forward) << bit;
        }
        Ok(if bands == 0 { Ships::NONE } else { Ships { square, note, bands } })
    }

    /// The ways of the whole square's band that has this lane.
    fn ways_at(&self, lane: i32) -> Ways {
        let bands = self.survey.bands(self.note);
        bands[bands.partition_point(|band| band.last < lane)].ways
    }

    fn blend_cells(&self, sets: [Ships; 2]) -> Handle {
        let mut blend = [0; LEAF_SIDE];
        for ships in sets {
            let mut cells = [[0; LEAF_SIDE]];
            export_cells(self.context.store, ships.square, 0, 0, LEAF_LEVEL, &mut cells);
            let chosen = ships.chosen(self.survey.bands(ships.note));
            let cells = self.survey.axis.cells_in(&cells[0], chosen);
            blend.iter_mut().zip(cells).for_each(|(all, row)| *all |= row);
        }
        import_cells(self.context.store, &Leaf::from_plane(blend), 0, 0, LEAF_LEVEL)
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
