//! Tiles of one byte a cell, for tree and range rules.
//!
//! The [`sheet`] holds the cells. The [`schedule`] knows which of them may change, and hands each
//! tile that has any to a stepper: [`tree`], [`range`] or, for the rules that fit in a bit a cell,
//! [`sliced`]. A stepper works on a [`window`] of its cells and their neighbours, in which the
//! [`edges`] of tiles and of the grid cannot be seen.

mod dispatch;
mod edges;
mod packing;
mod range;
mod rect;
mod schedule;
mod sheet;
mod sliced;
#[cfg(test)]
mod tests;
mod tree;
mod window;

use lidka_pattern::{BigPoint, BigRect, LEAF_SIDE, Pattern, World};
use lidka_rules::{Rule, Topology, Transition};
use num_bigint::{BigInt, BigUint, Sign};

use crate::{Engine, EngineError, Options, Stats, Stop, TileReport};
use edges::Edges;
use packing::Packing;
use rect::Rect;
use schedule::{Outcome, Run, Schedule, Shift};
use sheet::{SMALL_SIDE, Sheet, Tile};
use tree::TreeStepper;

const NAME: &str = "tiles";

/// With fewer cells in its awake tiles, a generation is over before other threads can help.
const CELLS_WORTH_THREADS: usize = 32 * 64 * 64;

/// Runs tree and range rules, on the open plane and on every grid that they allow.
pub struct ByteTiles {
    options: Options,
    /// Its generation is the present one, and so is its pattern unless that is `stale`.
    world: World,
    stale: bool,
    /// Where the sheet's (0, 0) is.
    anchor: BigPoint,
    sheet: Sheet,
    /// `None` until a world is loaded.
    schedule: Option<Box<dyn Run>>,
    workers: usize,
}

impl ByteTiles {
    pub fn new(options: &Options) -> Self {
        Self {
            options: options.clone(),
            world: World::new(Pattern::empty(), Rule::life()),
            stale: false,
            anchor: BigPoint::ZERO,
            sheet: Sheet::new(Packing::Bits, Edges::new(&Topology::Open)),
            schedule: None,
            workers: 1,
        }
    }

    fn out_of_memory(&self) -> EngineError {
        let generation = self.world.generation.clone();
        EngineError::OutOfMemory { budget_bytes: self.options.memory, generation }
    }

    fn awake_tiles(&self) -> usize {
        self.schedule.as_ref().map_or(0, |schedule| schedule.awake_tiles())
    }

    fn wants_threads(&self) -> bool {
        let awake = self.awake_tiles();
        self.options.threads > 1
            && awake > 1
            && awake * self.sheet.side.pow(2) >= CELLS_WORTH_THREADS
    }

    /// Steps until `done` reaches `goal`, all is asleep, the work outgrows one thread, or something
    /// prevents it. Entering the pool takes a while, so once there it stays.
    fn run(&mut self, done: &mut u64, goal: u64, threads: usize, stop: &Stop) -> Outcome {
        let was_parallel = self.wants_threads();
        while *done < goal && (was_parallel || !self.wants_threads()) {
            self.workers = if self.wants_threads() { threads } else { 1 };
            let Some(schedule) = self.schedule.as_mut().filter(|s| s.awake_tiles() > 0) else {
                break;
            };
            if stop.requested() {
                return Outcome::Stopped;
            }
            let odd = self.world.generation.bit(0);
            let shift =
                Shift { odd, threads: self.workers, budget: self.options.memory_for_cells(), stop };
            match schedule.step(&mut self.sheet, shift) {
                Outcome::Stepped => *done += 1,
                prevented => return prevented,
            }
            self.world.generation += 1u32;
            self.stale = true;
        }
        Outcome::Stepped
    }
}

/// Bounded axes count from the grid's corner. Others count from near the pattern, and from an even
/// place, since triangular rules tell even cells from odd.
fn anchor_for(world: &World) -> BigPoint {
    let near = world.pattern.origin();
    let even = |at: &BigInt| at >> 1 << 1;
    let Topology::Bounded(grid) = world.rule.topology() else {
        return BigPoint::new(even(&near.x), even(&near.y));
    };
    let axis = |side: u32, corner: i64, near| if side == 0 { even(near) } else { corner.into() };
    let (left, top) = grid.corner();
    BigPoint { x: axis(grid.width, left, &near.x), y: axis(grid.height, top, &near.y) }
}

impl Engine for ByteTiles {
    fn load(&mut self, world: &World) -> Result<(), EngineError> {
        let Options { isa, threads, .. } = self.options;
        let memory = self.options.memory_for_cells();
        let edges = Edges::new(world.rule.topology());
        let (packing, mut schedule) = match world.rule.transition() {
            Transition::Local(_) => {
                return Err(EngineError::unsupported(NAME, "this rule needs only bits, not bytes"));
            }
            Transition::Range(_) if !edges.allow_long_reach() => {
                let reason = "Larger than Life runs only on a plane or an unshifted torus";
                return Err(EngineError::unsupported(NAME, reason));
            }
            Transition::Range(rule) => match sliced::schedule(rule, isa, threads) {
                Some(schedule) => (Packing::Bits, schedule),
                None => range::schedule(rule, isa, threads),
            },
            Transition::Tree(rule) => {
                let stepper = TreeStepper { rule: rule.clone(), isa };
                (Packing::Bytes(SMALL_SIDE), Schedule::boxed(stepper, threads))
            }
        };
        let world = world.clipped_to_grid();
        *self = Self {
            anchor: anchor_for(&world),
            sheet: Sheet::new(packing, edges),
            world: world.clone(),
            ..Self::new(&self.options)
        };

        let leaves = world.pattern.root().map_or(0, |root| root.saturating_leaves());
        if leaves as usize > memory / (packing.buffer_bytes() / (packing.side() / LEAF_SIDE).pow(2))
        {
            return Err(self.out_of_memory());
        }
        let too_far =
            |_| EngineError::OutOfRange { engine: NAME, generation: world.generation.clone() };
        for placed in world.pattern.leaves(&self.anchor).map_err(too_far)? {
            self.sheet.insert(placed, (world.rule.states() - 1) as u8);
            schedule
                .wake_around(&mut self.sheet, Rect::square((placed.x, placed.y), LEAF_SIDE as i64));
            if self.sheet.bytes(0) + schedule.bytes() > memory {
                return Err(self.out_of_memory());
            }
        }
        self.schedule = Some(schedule);
        Ok(())
    }

    fn advance(&mut self, by: &BigUint, stop: &Stop) -> Result<BigUint, EngineError> {
        let (mut done, goal) = (0, u64::try_from(by).unwrap_or(u64::MAX));
        while done < goal && self.awake_tiles() > 0 {
            let pool = self.wants_threads().then(|| self.options.pool()).flatten();
            let outcome = match pool {
                Some(pool) => {
                    pool.install(|| self.run(&mut done, goal, self.options.threads, stop))
                }
                None => self.run(&mut done, goal, 1, stop),
            };
            match outcome {
                Outcome::Stepped => {}
                Outcome::Stopped => return Ok(done.into()),
                Outcome::OutOfMemory => return Err(self.out_of_memory()),
            }
        }
        // If any generations are left, nothing will ever change again.
        self.world.generation += by - done;
        Ok(by.clone())
    }

    fn snapshot(&mut self) -> Result<World, EngineError> {
        if self.stale {
            (self.world.pattern, self.stale) = (self.sheet.pattern(&self.anchor), false);
        }
        Ok(self.world.clone())
    }

    fn limit_memory(&mut self, bytes: usize) {
        self.options.memory = bytes;
    }

    fn stats(&self) -> Stats {
        Stats {
            engine: NAME,
            memory_bytes: self.sheet.bytes(0) + self.schedule.as_ref().map_or(0, |s| s.bytes()),
            workers: self.workers,
            awake_tiles: self.awake_tiles(),
            sleeping_tiles: self.sheet.real_tiles().len() - self.awake_tiles(),
        }
    }

    fn tiles(&self, view: &BigRect, limit: usize) -> Vec<TileReport> {
        let view = view.shifted(&-&self.anchor);
        let narrow = |at: &BigInt| {
            i64::try_from(at).unwrap_or(if at.sign() == Sign::Minus { i64::MIN } else { i64::MAX })
        };
        let (right, bottom) =
            (&view.x + BigInt::from(view.width), &view.y + BigInt::from(view.height));
        let [left, top, right, bottom] = [&view.x, &view.y, &right, &bottom].map(narrow);
        let view = Rect { left, top, right, bottom };
        let tiles = self.sheet.real_tiles().iter();
        let shown =
            tiles.filter(|tile| !self.sheet.area_of(tile.place).intersection(view).is_empty());
        let report = |&Tile { place: (x, y), job, .. }: &Tile| TileReport {
            area: BigRect::new(x, y, self.sheet.side, self.sheet.side).shifted(&self.anchor),
            awake: job.is_some(),
        };
        shown.take(limit).map(report).collect()
    }
}
