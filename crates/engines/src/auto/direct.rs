//! Computing every generation, in whichever layout suits the pattern now.
//!
//! Tiles and the dense engine run the same logic, so their costs compare without a clock: count
//! the awake tiles, or estimate them from what changed on the dense board.

use std::sync::Arc;

use lidka_pattern::{BigRect, World};
use lidka_rules::{Rule, Topology, Transition};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::cycle::CycleFinder;
use super::memory::{SMALL_SHARE, bytes_if_large};
use crate::tiles::size_of_box;
use crate::{ByteTiles, Dense, Engine, EngineError, Options, Stats, Stop, TileReport, Tiles};

/// Costs are in dense cells. A generation of an awake tile costs this many.
const TILE_COST: f64 = 1600.0;
const TILE_CELLS: f64 = 576.0;
/// The fixed cost of a dense generation.
const DENSE_OVERHEAD: f64 = 6000.0;
/// A switch costs about this many dense generations.
const SWITCH_GENERATIONS: f64 = 90.0;
/// The other layout must be this much cheaper, so that the two do not take turns.
const HYSTERESIS: f64 = 1.1;
/// On the open plane only tiles can tell whether HashLife would do better, so until they have run
/// this long the dense engine must be this much cheaper.
const PROBATION: (u64, f64) = (512, 1.7);
/// That lasts this long instead while their novelty is below this.
const PROMISE: (u64, f64) = (8192, 0.5);
/// The size of the squares in which a change keeps about one tile awake.
const ACTIVITY_BLOCK: usize = 32;
const FIRST_REVIEW: u64 = 32;

/// Tiles, the dense engine or byte tiles.
pub struct Direct {
    options: Options,
    /// Whether the dense engine may be used.
    adaptive: bool,
    layout: Layout,
    rule: Arc<Rule>,
    generation: BigUint,
    since_load: u64,
    /// As much of that as was run for requests that have been met in full.
    earlier_jobs: u64,
    next_review: u64,
    cycle: CycleFinder,
    exhausted_at: Option<BigUint>,
}

enum Layout {
    Tiles(Box<Tiles>),
    Dense(Box<Dense>),
    Bytes(Box<ByteTiles>),
}

impl Layout {
    fn engine(&mut self) -> &mut dyn Engine {
        match self {
            Self::Tiles(engine) => &mut **engine,
            Self::Dense(engine) => &mut **engine,
            Self::Bytes(engine) => &mut **engine,
        }
    }
}

impl Direct {
    pub fn new(options: &Options, adaptive: bool) -> Self {
        Self {
            options: options.clone(),
            adaptive,
            layout: Layout::Tiles(Box::new(Tiles::new(options))),
            rule: Arc::default(),
            generation: BigUint::ZERO,
            since_load: 0,
            earlier_jobs: 0,
            next_review: u64::MAX,
            cycle: CycleFinder::default(),
            exhausted_at: None,
        }
    }

    fn engine(&mut self) -> &mut dyn Engine {
        self.layout.engine()
    }

    fn engine_ref(&self) -> &dyn Engine {
        match &self.layout {
            Layout::Tiles(engine) => &**engine,
            Layout::Dense(engine) => &**engine,
            Layout::Bytes(engine) => &**engine,
        }
    }

    fn is_threaded(&self) -> bool {
        match &self.layout {
            Layout::Tiles(tiles) => tiles.workers() > 1,
            Layout::Dense(dense) => dense.stats().workers > 1,
            Layout::Bytes(_) => false,
        }
    }

    fn options_less(&self, taken: usize) -> Options {
        Options { memory: self.options.memory.saturating_sub(taken), ..self.options.clone() }
    }

    /// A new layout, while so much of the budget is `taken`; `None` if it was cancelled.
    fn loaded(
        &self,
        dense: bool,
        world: &World,
        taken: usize,
        stop: &Stop,
    ) -> Result<Option<Layout>, EngineError> {
        let mut layout = match dense {
            true => Layout::Dense(Box::new(Dense::new(&self.options_less(taken)))),
            false => Layout::Tiles(Box::new(Tiles::new(&self.options_less(taken)))),
        };
        Ok(layout.engine().load_unless_cancelled(world, stop)?.then_some(layout))
    }

    /// Returns whether there was one.
    fn adopt(&mut self, layout: Option<Layout>) -> bool {
        let Some(mut layout) = layout else { return false };
        layout.engine().limit_memory(self.options.memory);
        self.layout = layout;
        true
    }

    /// After running out of memory, tries the other layout, once for each generation.
    fn escapes_memory(&mut self, generation: &BigUint) -> bool {
        self.exhausted_at.replace(generation.clone()).as_ref() != Some(generation)
            && self.switch(&Stop::new())
    }

    fn count(&mut self, done: &BigUint, left: &mut BigUint) {
        *left -= done;
        self.generation += done;
        self.since_load = self.since_load.saturating_add(done.to_u64().unwrap_or(u64::MAX));
    }

    /// Moves to the other layout, or stays if that does not fit; returns whether it moved.
    fn switch(&mut self, stop: &Stop) -> bool {
        let taken = self.stats().memory_bytes;
        let moved = stop.unless_cancelled(|| {
            if let Layout::Dense(dense) = &mut self.layout
                && let Some(leaves) = dense.leaves()
            {
                // The leaves are half the size of the board.
                let mut tiles = Box::new(Tiles::new(&self.options_less(taken + taken / 2)));
                let is_loaded = tiles.load_leaves(leaves, stop)?;
                return Ok(is_loaded.then_some(Layout::Tiles(tiles)));
            }
            let world = self.snapshot()?;
            let taken = taken + bytes_if_large(&world, self.options.memory);
            self.loaded(!matches!(self.layout, Layout::Dense(_)), &world, taken, stop)
        });
        let moved = moved.unwrap_or(Ok(None)).map(|layout| self.adopt(layout));
        if moved.is_err() {
            self.next_review = self.since_load.saturating_mul(2);
        }
        if taken > self.options.memory / SMALL_SHARE {
            crate::heap::trim();
        }
        moved == Ok(true)
    }

    fn run(&mut self, by: &BigUint, stop: &Stop) -> Result<BigUint, EngineError> {
        let mut left = by.clone();
        while left != BigUint::ZERO {
            if self.since_load >= self.next_review && left >= BigUint::from(2u8) {
                // Someone who has asked for many small steps will probably ask for as many again.
                let horizon = left.to_f64().unwrap_or(f64::MAX).max(self.earlier_jobs as f64);
                let ran = self
                    .review(horizon, stop)
                    .or_else(|error| self.switch(&Stop::new()).then_some(0).ok_or(error))?;
                self.count(&ran.into(), &mut left);
            }
            let idle = matches!(&self.layout, Layout::Tiles(tiles) if tiles.is_idle());
            let until_review = if idle || self.next_review == u64::MAX {
                None
            } else {
                Some(self.next_review.saturating_sub(self.since_load).max(1))
            };
            let limits = [until_review, self.cycle.until_sample(self.since_load, &left)]
                .into_iter()
                .flatten();
            let wanted = limits.map(BigUint::from).fold(left.clone(), BigUint::min);
            let done = match self.engine().advance(&wanted, stop) {
                Ok(done) => done,
                Err(EngineError::OutOfMemory { generation, .. })
                    if self.next_review != u64::MAX && self.escapes_memory(&generation) =>
                {
                    generation - &self.generation
                }
                Err(error) => return Err(error),
            };
            self.count(&done, &mut left);
            if self.cycle.until_sample(self.since_load, &left) == Some(0)
                && let Some(world) = stop.unless_cancelled(|| self.snapshot()).transpose()?
                && let Some(period) = self.cycle.sample(self.since_load, &world)
            {
                let skipped = &left - &left % period;
                let later = World { generation: world.generation + &skipped, ..world };
                self.engine().load(&later)?;
                self.generation = later.generation;
                left -= skipped;
            }
            if stop.requested() {
                break;
            }
        }
        if left == BigUint::ZERO {
            self.earlier_jobs = self.since_load;
        }
        Ok(by - left)
    }

    fn hysteresis(&self) -> f64 {
        let is_promising = self.novelty().is_some_and(|novelty| novelty < PROMISE.1);
        let is_on_probation = matches!(self.layout, Layout::Tiles(_))
            && *self.rule.topology() == Topology::Open
            && self.since_load < if is_promising { PROMISE.0 } else { PROBATION.0 };
        if is_on_probation { PROBATION.1 } else { HYSTERESIS }
    }

    /// Switches if that pays within `horizon` generations. Runs two generations of the dense
    /// engine, and returns how many it ran.
    fn review(&mut self, horizon: f64, stop: &Stop) -> Result<u64, EngineError> {
        self.next_review = self.since_load.saturating_add(FIRST_REVIEW.max(self.since_load / 6));
        let (ran, now, otherwise, dense) = match &mut self.layout {
            Layout::Tiles(tiles) => {
                let dense = Dense::cells_for(&self.rule, tiles.span()) + DENSE_OVERHEAD;
                (0, tiles.workload() as f64 * TILE_COST, dense, dense)
            }
            Layout::Dense(dense) => {
                let Some(share) = dense.advance_and_compare(ACTIVITY_BLOCK, stop)? else {
                    return Ok(0);
                };
                let awake = share * dense.cells() / TILE_CELLS;
                let cost = dense.cells() + DENSE_OVERHEAD;
                (2, cost, awake * TILE_COST * edge_factor(&self.rule), cost)
            }
            Layout::Bytes(_) => return Ok(0),
        };
        if now > otherwise * self.hysteresis()
            && (now - otherwise) * horizon > 2.0 * SWITCH_GENERATIONS * dense
        {
            self.switch(stop);
        }
        Ok(ran)
    }
}

/// How much dearer the average tile is for the edges of a bounded grid.
fn edge_factor(rule: &Rule) -> f64 {
    let Topology::Bounded(grid) = rule.topology() else { return 1.0 };
    let interior =
        |side: u32| if side == 0 { 1.0 } else { (1.0 - 48.0 / f64::from(side)).max(0.0) };
    let at_edge = 1.0 - interior(grid.width) * interior(grid.height);
    (1.0 + at_edge * Tiles::EDGE_VISIT as f64) * Tiles::passes_per_visit(grid)
}

impl Engine for Direct {
    fn load(&mut self, world: &World) -> Result<(), EngineError> {
        self.load_unless_cancelled(world, &Stop::new()).map(drop)
    }

    fn load_unless_cancelled(&mut self, world: &World, stop: &Stop) -> Result<bool, EngineError> {
        self.layout = Layout::Tiles(Box::new(Tiles::new(&self.options)));
        self.rule = Arc::clone(&world.rule);
        self.generation.clone_from(&world.generation);
        (self.since_load, self.earlier_jobs, self.next_review) = (0, 0, u64::MAX);
        self.cycle = CycleFinder::new(&world.rule);
        if !matches!(world.rule.transition(), Transition::Local(_)) {
            self.layout = Layout::Bytes(Box::new(ByteTiles::new(&self.options)));
            return self.engine().load_unless_cancelled(world, stop);
        }
        if !self.adaptive {
            return self.loaded(false, world, 0, stop).map(|layout| self.adopt(layout));
        }
        self.next_review = FIRST_REVIEW;
        // Nothing is known about activity yet: suppose that every leaf has some.
        let leaves = world.pattern.root().map_or(0, |root| root.saturating_leaves());
        let tiles = f64::from(leaves) * 1024.0 / TILE_CELLS * TILE_COST * edge_factor(&world.rule);
        let span = size_of_box(world.pattern.bounds());
        let dense =
            tiles > (Dense::cells_for(&world.rule, span) + DENSE_OVERHEAD) * self.hysteresis();
        let layout =
            self.loaded(dense, world, 0, stop).or_else(|_| self.loaded(!dense, world, 0, stop))?;
        Ok(self.adopt(layout))
    }

    fn advance(&mut self, by: &BigUint, stop: &Stop) -> Result<BigUint, EngineError> {
        // Entering the pool once keeps its threads awake through the reviews.
        let pool = self.is_threaded().then(|| self.options.pool()).flatten();
        match pool {
            Some(pool) => pool.install(|| self.run(by, stop)),
            None => self.run(by, stop),
        }
    }

    fn snapshot(&mut self) -> Result<World, EngineError> {
        self.engine().snapshot()
    }

    fn population(&mut self) -> Result<BigUint, EngineError> {
        self.engine().population()
    }

    fn bounds(&mut self) -> Result<Option<BigRect>, EngineError> {
        self.engine().bounds()
    }

    fn limit_memory(&mut self, bytes: usize) {
        self.options.memory = bytes;
        self.engine().limit_memory(bytes);
    }

    fn stats(&self) -> Stats {
        self.engine_ref().stats()
    }

    fn novelty(&self) -> Option<f64> {
        self.engine_ref().novelty()
    }

    fn tiles(&self, view: &BigRect, limit: usize) -> Vec<TileReport> {
        self.engine_ref().tiles(view, limit)
    }
}

#[cfg(test)]
mod tests {
    use lidka_oracle::{advance, any_topology, config, local_rule, world};
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(config(150))]

        #[test]
        fn a_switch_changes_nothing_even_if_it_is_cancelled(
            start in world(local_rule(), any_topology()),
            steps in prop::collection::vec(0u32..12, 2..5),
        ) {
            let (mut direct, cancelled) = (Direct::new(&Options::default(), true), Stop::new());
            cancelled.cancel();
            direct.load(&start)?;
            let mut expected = start;
            for step in steps {
                direct.switch(&cancelled);
                prop_assert!(direct.switch(&Stop::new()));
                direct.advance(&step.into(), &Stop::new())?;
                expected = advance(&expected, step);
                prop_assert_eq!(&direct.snapshot()?, &expected);
            }
        }
    }
}
