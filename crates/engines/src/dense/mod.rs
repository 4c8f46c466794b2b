//! The dense engine: every cell of a rectangle, every generation, with no bookkeeping.
//!
//! [`fold`] has the layout and [`sweep`] the inner loop. Planes and plain tori are joined by the
//! fold itself. Other grids, and those too small to fold, lie inside a slightly larger board with
//! a ring of ghost cells. An infinite side gets a margin, and the board is remade when the pattern
//! has used that up.

mod board;
mod cells;
mod fold;
mod measure;
mod sweep;

use std::sync::Arc;

use lidka_kernel::Kernel;
use lidka_pattern::{BigInt, BigPoint, BigRect, Pattern, World};
use lidka_rules::{Grid, Joins, LocalRule, NeighbourhoodTable, Rule, Topology};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use self::board::{Board, Ghost};
use self::cells::{Bitmap, Refold};
use self::measure::{Bounds, ChangedShare, Population};
use crate::{Engine, EngineError, Options, Stats, Stop, planes};

const NAME: &str = "dense";
/// The least width and height of a board: a cell for each bit, and two for each lane.
const MIN_SIDE: usize = 32;
/// With less room than this around the pattern, the board is remade.
const MIN_MARGIN: usize = 8;
/// Vector steps between looks at the clock: some 30 microseconds.
const STEPS_BETWEEN_CHECKS: usize = 16_000;

/// The dense engine, for two-state and Generations rules on every grid.
pub struct Dense {
    options: Options,
    run: Option<Run>,
}

struct Run {
    rule: Arc<Rule>,
    kernel: Kernel,
    generation: BigUint,
    /// Of the generations since loading.
    parity: usize,
    board: Board,
    /// The position of the board's top-left cell.
    corner: BigPoint,
    infinite: [bool; 2],
    /// Generations that can pass before a cell might reach the end of a margin.
    safe_for: u64,
    memory_bytes: usize,
}

/// One side of the board that holds a world.
struct Side {
    start: BigInt,
    cells: usize,
    wraps: bool,
}

/// The margin for a pattern of this length. Remaking costs as much as some dozens of generations
/// and a margin adds to each one, so the best grows with the square root.
fn margin(length: u64, growing: bool) -> u64 {
    2 * MIN_MARGIN as u64 + if growing { 3 * length.isqrt() } else { length.isqrt() / 2 }
}

fn needs_ghosts(grid: &Grid) -> bool {
    let is_tiny = |side: u32| (1..MIN_SIDE as u32).contains(&side);
    !matches!(grid.joins, Joins::Plane | Joins::Torus { shift_x: 0, shift_y: 0 })
        || is_tiny(grid.width)
        || is_tiny(grid.height)
}

fn grid_of(rule: &Rule) -> Grid {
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
    fn new(world: &World, growing: bool, options: &Options) -> Result<Self, EngineError> {
        let rule = planes::local_rule(world, NAME)?;
        let pattern = world.clipped_to_grid().pattern;
        let out_of_memory = || EngineError::OutOfMemory {
            budget_bytes: options.memory,
            generation: world.generation.clone(),
        };
        let grid = grid_of(&world.rule);
        let has_ghosts = needs_ghosts(&grid);
        let bounds = pattern.bounds().unwrap_or_else(|| BigRect::new(0, 0, 1u8, 1u8));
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
        if memory_bytes > options.memory {
            return Err(out_of_memory());
        }

        let corner = BigPoint { x: across.start, y: down.start };
        let mut board = Board::new(plan);
        let mut bitmap = Bitmap::new(&board.fold);
        pattern.leaves(&corner).map_err(|_| out_of_memory())?.for_each(|leaf| bitmap.insert(leaf));
        options.isa.run(Refold {
            fold: &board.fold,
            board: &mut board.buffers[0],
            bitmap: &mut bitmap,
            unfold: false,
        });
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
            safe_for: if infinite.contains(&true) { margin(0, false) } else { u64::MAX },
            memory_bytes,
        })
    }

    /// Runs up to `limit` generations, and returns how many.
    fn step(&mut self, limit: u64, stop: &Stop) -> u64 {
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

    fn snapshot(&mut self) -> World {
        let Board { fold, buffers: [board, _], .. } = &mut self.board;
        let mut bitmap = Bitmap::new(fold);
        self.kernel.isa().run(Refold { fold, board, bitmap: &mut bitmap, unfold: true });
        // Clipping drops the ghosts and whatever has grown beyond them.
        World {
            pattern: bitmap.to_pattern(&self.corner),
            rule: Arc::clone(&self.rule),
            generation: self.generation.clone(),
        }
        .clipped_to_grid()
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

impl Dense {
    pub fn new(options: &Options) -> Self {
        Self { options: options.clone(), run: None }
    }

    /// The cells that a board would have for a pattern of this width and height.
    pub(crate) fn cells_for(rule: &Rule, (width, height): (u64, u64)) -> f64 {
        let grid = grid_of(rule);
        let side = |length: u32, used: u64| {
            if length == 0 {
                used as f64 + margin(used, true) as f64
            } else {
                length.max(MIN_SIDE as u32).into()
            }
        };
        let (width, height) = (side(grid.width, width), side(grid.height, height));
        // A ghost costs about as much as a hundred cells.
        width * height + if needs_ghosts(&grid) { 200.0 * (width + height) } else { 0.0 }
    }

    pub(crate) fn cells(&self) -> f64 {
        self.run.as_ref().map_or(0.0, |run| {
            run.board.fold.across.cells as f64 * run.board.fold.down.cells as f64
        })
    }

    /// Runs two generations, and returns the share of `block`-sized squares that changed.
    pub(crate) fn advance_and_compare(&mut self, block: usize) -> Result<f64, EngineError> {
        self.make_room(2)?;
        let Some(run) = &mut self.run else { return Ok(0.0) };
        if run.board.depth() >= 2 {
            Self::step(run, &self.options, 2, &Stop::new());
        } else {
            let before = run.board.buffers[0].clone();
            Self::step(run, &self.options, 2, &Stop::new());
            run.board.buffers[1] = before;
        }
        Ok(run.kernel.isa().run(ChangedShare {
            fold: &run.board.fold,
            boards: &run.board.buffers,
            block,
        }))
    }

    /// Ensures that at least `generations`, which are few, can be run.
    fn make_room(&mut self, generations: u64) -> Result<(), EngineError> {
        let Some(run) = self.run.as_mut().filter(|run| run.safe_for < generations) else {
            return Ok(());
        };
        run.safe_for = run.room();
        if run.safe_for < MIN_MARGIN as u64 {
            *run = Run::new(&run.snapshot(), true, &self.options)?;
        }
        Ok(())
    }

    fn step(run: &mut Run, options: &Options, limit: u64, stop: &Stop) -> u64 {
        match (run.board.bands() > 1).then(|| options.pool()).flatten() {
            Some(pool) => pool.install(|| run.step(limit, stop)),
            None => run.step(limit, stop),
        }
    }
}

impl Engine for Dense {
    fn load(&mut self, world: &World) -> Result<(), EngineError> {
        self.run = None;
        self.run = Some(Run::new(world, false, &self.options)?);
        Ok(())
    }

    fn advance(&mut self, by: &BigUint, stop: &Stop) -> Result<BigUint, EngineError> {
        let mut left = by.clone();
        while left != BigUint::ZERO {
            self.make_room(1)?;
            let Some(run) = &mut self.run else { return Ok(by.clone()) };
            let limit = left.to_u64().unwrap_or(u64::MAX).min(run.safe_for);
            left -= Self::step(run, &self.options, limit, stop);
            if stop.requested() {
                break;
            }
        }
        Ok(by - left)
    }

    fn snapshot(&mut self) -> Result<World, EngineError> {
        Ok(self
            .run
            .as_mut()
            .map_or_else(|| World::new(Pattern::empty(), Rule::life()), Run::snapshot))
    }

    fn population(&mut self) -> Result<BigUint, EngineError> {
        match self.run.as_ref().filter(|run| run.board.ghosts.is_empty()) {
            Some(run) => {
                Ok(run.kernel.isa().run(Population(&run.board.fold, &run.board.buffers[0])).into())
            }
            None => Ok(self.snapshot()?.pattern.population()),
        }
    }

    fn bounds(&mut self) -> Result<Option<BigRect>, EngineError> {
        Ok(self.run.as_mut().and_then(|run| {
            let [columns, rows] = run.used()?;
            Some(
                BigRect::new(columns.start, rows.start, columns.len(), rows.len())
                    .shifted(&run.corner),
            )
        }))
    }

    fn stats(&self) -> Stats {
        let (memory_bytes, workers) =
            self.run.as_ref().map_or((0, 0), |run| (run.memory_bytes, run.board.bands()));
        Stats { engine: NAME, memory_bytes, workers, ..Stats::default() }
    }
}
