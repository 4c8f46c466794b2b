//! The dense engine: every cell of a rectangle, every generation, with no bookkeeping.
//!
//! [`fold`] has the layout and [`sweep`] the inner loop. Planes and plain tori are joined by the
//! fold itself. Other grids, and those too small to fold, lie inside a slightly larger board with
//! a ring of ghost cells. An infinite side gets a margin, and the board is remade when the pattern
//! has used that up.

mod board;
mod buffer;
mod cells;
mod fold;
mod measure;
mod run;
mod sweep;

use lidka_pattern::{BigRect, Leaf, Pattern, World};
use lidka_rules::Rule;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use self::board::Board;
use self::measure::{ChangedShare, Population};
use self::run::{MIN_SIDE, Run, grid_of, margin, needs_ghosts};
use crate::planes::Leaves;
use crate::{Engine, EngineError, Options, Stats, Stop};

const NAME: &str = "dense";

/// The dense engine, for two-state and Generations rules on every grid.
pub struct Dense {
    options: Options,
    run: Option<Run>,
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

    /// Runs two generations, and returns the share of `block`-sized squares that changed; or else
    /// runs none, if it is cancelled first.
    pub(crate) fn advance_and_compare(
        &mut self,
        block: usize,
        stop: &Stop,
    ) -> Result<Option<f64>, EngineError> {
        let Some(run) = &mut self.run else { return Ok(None) };
        if !run.make_room(2, &self.options, stop)? {
            return Ok(None);
        }
        if run.board.depth() >= 2 {
            Self::step(run, &self.options, 2, &Stop::new());
        } else {
            let before = run.board.buffers[0].as_slice::<u32>().to_vec();
            Self::step(run, &self.options, 2, &Stop::new());
            run.board.buffers[1].as_mut_slice().copy_from_slice(&before);
        }
        let Board { fold, buffers: boards, .. } = &run.board;
        Ok(Some(run.kernel.isa().run(ChangedShare { fold, boards, block })))
    }

    /// Quicker than a snapshot; see [`Run::leaves`].
    pub(crate) fn leaves(
        &mut self,
    ) -> Option<Leaves<impl Iterator<Item = (i64, i64, Leaf)> + use<>>> {
        self.run.as_mut()?.leaves()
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
        self.load_unless_cancelled(world, &Stop::new()).map(drop)
    }

    fn load_unless_cancelled(&mut self, world: &World, stop: &Stop) -> Result<bool, EngineError> {
        self.run = None;
        self.run = Run::new(world, &self.options, stop)?;
        Ok(self.run.is_some())
    }

    fn advance(&mut self, by: &BigUint, stop: &Stop) -> Result<BigUint, EngineError> {
        let mut left = by.clone();
        while left != BigUint::ZERO {
            let Some(run) = &mut self.run else { return Ok(by.clone()) };
            if !run.make_room(1, &self.options, stop)? {
                break;
            }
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
        Ok(self.run.as_mut().and_then(Run::bounds))
    }

    fn limit_memory(&mut self, bytes: usize) {
        self.options.memory = bytes;
    }

    fn stats(&self) -> Stats {
        let (memory_bytes, workers) =
            self.run.as_ref().map_or((0, 0), |run| (run.memory_bytes, run.board.bands()));
        Stats { engine: NAME, memory_bytes, workers, ..Stats::default() }
    }
}
