//! A world on a board, with margins along its infinite sides.

use std::sync::Arc;

use lidka_kernel::Kernel;
use lidka_pattern::{BigInt, BigPoint, BigRect, Leaf, Pattern, World, check_cancelled};
use lidka_rules::{Grid, Joins, LocalRule, NeighbourhoodTable, Rule, Topology};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::NAME;
use super::board::{Board, Ghost};
use super::cells::{Bitmap, Refold};
use super::fold::Fold;
use super::measure::Bounds;
use crate::planes::{self, Leaves};
use crate::{EngineError, Options, Stop};

/// The least width and height of a board: a cell for each bit, and two for each lane.
pub const MIN_SIDE: usize = 32;
/// No board is left with less room than this around the pattern.
const MIN_ROOM: u64 = 8;
/// Vector steps between looks at the clock: some 30 microseconds.
const STEPS_BETWEEN_CHECKS: usize = 16_000;
/// A board of up to this size is remade in its own memory. That cannot be cancelled, but is brief.
const RECYCLED_BYTES: usize = 32 << 20;

pub struct Run {
    rule: Arc<Rule>,
    pub kernel: Kernel,
    generation: BigUint,
    /// Of the generations since loading.
    parity: usize,
    pub board: Board,
    /// The position of the board's top-left cell.
    corner: BigPoint,
    infinite: [bool; 2],
    /// Generations that can pass before a cell might reach the end of a margin.
    pub safe_for: u64,
    pub memory_bytes: usize,
}

/// One side of the board that holds a world.
struct Side {
    start: BigInt,
    cells: usize,
    wraps: bool,
}

/// The margin for a pattern of this length. Remaking costs as much as some dozens of generations
/// and a margin adds to each one, so the best grows with the square root.
pub fn margin(length: u64, growing: bool) -> u64 {
    2 * MIN_ROOM + if growing { 2 * length.isqrt() } else { length.isqrt() }
}

pub fn needs_ghosts(grid: &Grid) -> bool {
    let is_tiny = |side: u32| (1..MIN_SIDE as u32).contains(&side);
    !matches!(grid.joins, Joins::Plane | Joins::Torus { shift_x: 0, shift_y: 0 })
        || is_tiny(grid.width)
        || is_tiny(grid.height)
}

pub fn grid_of(rule: &Rule) -> Grid {
    match *rule.topology() {
        Topology::Open => Grid { width: 0, height: 0, joins: Joins::Plane },
        Topology::Bounded(grid) => grid,
    }
}

/// The rule with x and y swapped.
fn transposed(rule: &LocalRule) -> LocalRule {
    let swapped = |index: usize| {
        (0..9).fold(0, |swapped, bit| swapped | (index >> bit & 1) << (bit % 3 * 3 + bit / 3))
    };
    LocalRule {
        tables: rule
            .tables
            .map(|table| NeighbourhoodTable::from_fn(|index| table.get(swapped(index)))),
        ..*rule
    }
}

impl Run {
    /// `None` if it was cancelled.
    pub fn new(world: &World, options: &Options, stop: &Stop) -> Result<Option<Self>, EngineError> {
        let pattern = world.clipped_to_grid().pattern;
        let run = Self::around(world, pattern.bounds(), false, options, None)?;
        stop.unless_cancelled(|| run.filled_from(&pattern)).transpose()
    }

    /// Ensures that at least `generations`, which are few, can be run. Returns `false` if it was
    /// cancelled first.
    pub fn make_room(
        &mut self,
        generations: u64,
        options: &Options,
        stop: &Stop,
    ) -> Result<bool, EngineError> {
        if self.safe_for >= generations {
            return Ok(true);
        }
        let outcome = stop.unless_cancelled(|| {
            self.safe_for = self.room();
            if self.safe_for < self.least_room() {
                *self = self.remade(options)?;
            }
            Ok(())
        });
        Ok(outcome.transpose()?.is_some())
    }

    /// The same world, with fresh margins. Unless it fails or is cancelled, this one may be left
    /// with no cells.
    fn remade(&mut self, options: &Options) -> Result<Self, EngineError> {
        let (world, bounds) = (self.world(Pattern::empty()), self.bounds());
        if !self.board.ghosts.is_empty() {
            // Only a snapshot leaves out the ghosts.
            let run = Self::around(&world, bounds, true, options, None)?;
            return run.filled_from(&self.snapshot().pattern);
        }
        let Fold { across, down, .. } = self.board.fold;
        let border = [across, down].map(|axis| margin(axis.cells as u64, true) as usize);
        let bitmap = self.bitmap(border);
        let is_recycled = self.memory_bytes <= RECYCLED_BYTES;
        let old = is_recycled.then_some(&mut self.board);
        let mut run = Self::around(&world, bounds, true, options, old)?;
        let (x, y) = (&run.corner - &self.corner).to_i64().expect("the boards overlap");
        let at = [(border[0] as i64 + x) as usize, (border[1] as i64 + y) as usize];
        run.fold_in(bitmap, at, !is_recycled);
        Ok(run)
    }

    fn filled_from(mut self, pattern: &Pattern) -> Result<Self, EngineError> {
        let generation = || self.generation.clone();
        let too_far = |_| EngineError::OutOfRange { engine: NAME, generation: generation() };
        let mut bitmap = Bitmap::new(&self.board.fold, [0; 2]);
        for leaf in pattern.leaves(&self.corner).map_err(too_far)? {
            check_cancelled();
            bitmap.insert(leaf);
        }
        self.fold_in(bitmap, [0; 2], true);
        Ok(self)
    }

    fn fold_in(&mut self, mut bitmap: Bitmap, at: [usize; 2], may_cancel: bool) {
        let Board { fold, buffers: [board, _], .. } = &mut self.board;
        self.kernel.isa().run(Refold {
            fold,
            board,
            bitmap: &mut bitmap,
            at,
            unfold: false,
            may_cancel,
        });
    }

    /// A board for cells within `bounds`, to be filled, which may take over an `old` one's memory.
    fn around(
        world: &World,
        bounds: Option<BigRect>,
        growing: bool,
        options: &Options,
        old: Option<&mut Board>,
    ) -> Result<Self, EngineError> {
        let rule = planes::local_rule(world, NAME)?;
        let out_of_memory = || EngineError::OutOfMemory {
            budget_bytes: options.memory,
            generation: world.generation.clone(),
        };
        let grid = grid_of(&world.rule);
        let has_ghosts = needs_ghosts(&grid);
        let bounds = bounds.unwrap_or_else(|| BigRect::new(0, 0, 1u8, 1u8));
        let side = |corner: i64, length: u32, start: BigInt, used: &BigUint| {
            let (start, cells) = if length == 0 {
                let used = u64::from(used.to_u32()?);
                (start - margin(used, growing), used + 2 * margin(used, growing))
            } else {
                (
                    BigInt::from(corner) - u8::from(has_ghosts),
                    u64::from(length) + 2 * u64::from(has_ghosts),
                )
            };
            let wraps = length != 0 && !has_ghosts && grid.joins != Joins::Plane;
            Some(Side { start, cells: usize::try_from(cells).ok()?.max(MIN_SIDE), wraps })
        };
        let margins = [(grid.width, &bounds.width), (grid.height, &bounds.height)];
        let margins = margins.into_iter().filter(|&(length, _)| length == 0);
        let safe_for = margins
            .filter_map(|(_, used)| Some(margin(used.to_u32()?.into(), growing)))
            .min()
            .unwrap_or(u64::MAX);
        let across =
            side(grid.corner().0, grid.width, bounds.x, &bounds.width).ok_or_else(out_of_memory)?;
        let down = side(grid.corner().1, grid.height, bounds.y, &bounds.height)
            .ok_or_else(out_of_memory)?;
        let planes = planes::plane_count(rule.states);
        let plan = Board::plan(
            [across.cells, down.cells],
            [across.wraps, down.wraps],
            planes,
            has_ghosts,
            options,
        );
        let ghost_bytes =
            if has_ghosts { 2 * (across.cells + down.cells) * size_of::<Ghost>() } else { 0 };
        let memory_bytes = plan.memory_bytes().saturating_add(ghost_bytes);
        // Its snapshots pass through a bitmap, which is half its size.
        if memory_bytes > options.memory_for_cells() / 5 * 4 {
            return Err(out_of_memory());
        }

        let corner = BigPoint { x: across.start, y: down.start };
        let mut board = old.map_or_else(|| Board::new(plan), |old| old.recycled(plan));
        if has_ghosts {
            board.ghosts = ghosts(&grid, &board);
        }
        let infinite = [grid.width == 0, grid.height == 0];
        Ok(Self {
            rule: Arc::clone(&world.rule),
            kernel: Kernel::new(&transposed(&rule), options.isa),
            generation: world.generation.clone(),
            parity: 0,
            board,
            corner,
            infinite,
            safe_for,
            memory_bytes,
        })
    }

    /// Runs up to `limit` generations, and returns how many.
    pub fn step(&mut self, limit: u64, stop: &Stop) -> u64 {
        let depth = self.board.depth();
        let steps = self.board.fold.rows() * self.board.fold.row_length();
        let (mut done, mut unchecked) = (0, 0);
        while done < limit {
            let generations = (limit - done).min(depth as u64) as usize;
            if !self.board.pass(&self.kernel, self.parity, generations, stop) {
                break;
            }
            self.parity = (self.parity + generations) % 2;
            done += generations as u64;
            unchecked += generations * steps;
            if unchecked >= STEPS_BETWEEN_CHECKS {
                unchecked = 0;
                if stop.requested() {
                    break;
                }
            }
        }
        self.generation += done;
        if self.infinite.contains(&true) {
            self.safe_for -= done;
        }
        done
    }

    /// With less room than this the board is remade, since measuring it again and again would cost
    /// more.
    fn least_room(&self) -> u64 {
        let shorter_side = self.board.fold.across.cells.min(self.board.fold.down.cells);
        MIN_ROOM.max(shorter_side.isqrt() as u64 / 2)
    }

    /// The least number of dead cells between the pattern and the end of a margin.
    fn room(&mut self) -> u64 {
        let cells = [self.board.fold.across.cells, self.board.fold.down.cells];
        let Some(used) = self.used() else { return u64::MAX };
        let rooms = (0..2)
            .filter(|&axis| self.infinite[axis])
            .map(|axis| used[axis].start.min(cells[axis] - used[axis].end));
        rooms.min().map_or(u64::MAX, |room| room as u64)
    }

    fn used(&mut self) -> Option<[std::ops::Range<usize>; 2]> {
        if self.board.ghosts.is_empty() {
            return self.kernel.isa().run(Bounds(&self.board.fold, &self.board.buffers[0]));
        }
        let bounds = self.snapshot().pattern.bounds()?.shifted(&-&self.corner);
        let (start, end) = (bounds.top_left().to_i64()?, bounds.bottom_right().to_i64()?);
        Some([start.0 as usize..end.0 as usize + 1, start.1 as usize..end.1 as usize + 1])
    }

    pub fn bounds(&mut self) -> Option<BigRect> {
        let [columns, rows] = self.used()?;
        Some(
            BigRect::new(columns.start, rows.start, columns.len(), rows.len())
                .shifted(&self.corner),
        )
    }

    fn bitmap(&mut self, border: [usize; 2]) -> Bitmap {
        let Board { fold, buffers: [board, _], .. } = &mut self.board;
        let mut bitmap = Bitmap::new(fold, border);
        self.kernel.isa().run(Refold {
            fold,
            board,
            bitmap: &mut bitmap,
            at: border,
            unfold: true,
            may_cancel: true,
        });
        bitmap
    }

    fn world(&self, pattern: Pattern) -> World {
        World { pattern, rule: Arc::clone(&self.rule), generation: self.generation.clone() }
    }

    /// `None` if there are ghosts among the cells.
    pub fn leaves(&mut self) -> Option<Leaves<impl Iterator<Item = (i64, i64, Leaf)> + use<>>> {
        let bitmap = self.board.ghosts.is_empty().then(|| self.bitmap([0; 2]))?;
        let Fold { across, down, .. } = self.board.fold;
        Some(Leaves {
            world: self.world(Pattern::empty()),
            anchor: self.corner.clone(),
            count: bitmap.count_leaves(),
            span: (across.cells as u64, down.cells as u64),
            placed: bitmap.into_leaves(),
        })
    }

    pub fn snapshot(&mut self) -> World {
        let pattern = self.bitmap([0; 2]).into_pattern(&self.corner);
        // Clipping drops the ghosts and whatever has grown beyond them.
        self.world(pattern).clipped_to_grid()
    }
}

/// The ring of cells around a grid that starts one cell into the board along its finite sides.
fn ghosts(grid: &Grid, board: &Board) -> Vec<Ghost> {
    let fold = &board.fold;
    let axis = |side: u32, cells: usize| match i64::from(side) {
        0 => (0, 0..cells as i64, Vec::new()),
        side => (1, -1..side + 1, vec![-1, side]),
    };
    let (left, columns, outer_columns) = axis(grid.width, fold.across.cells);
    let (top, rows, outer_rows) = axis(grid.height, fold.down.cells);
    let bit_of = |(x, y): (i64, i64)| fold.bit_of((x + left) as usize, (y + top) as usize);
    let horizontal = outer_rows.iter().flat_map(|&y| columns.clone().map(move |x| (x, y)));
    let vertical = outer_columns.iter().flat_map(|&x| rows.clone().map(move |y| (x, y)));
    horizontal
        .chain(vertical)
        .map(|(x, y)| Ghost { from: grid.resolve(x, y).map(bit_of), to: bit_of((x, y)) })
        .collect()
}
