//! HashLife: a quadtree in which every distinct square is stored once, with its future.
//!
//! A square 2^k cells wide decides its middle half for the next 2^(k - 2) generations. That
//! *result* is made of results one level down: those of nine overlapping parts cover the first
//! half of the time, and regroup into four parts that cover the second. Wherever a pattern repeats
//! itself, in space or in time, the result is known already.
//!
//! The time goes on cache misses and mispredicted branches, not on arithmetic, so:
//!
//! - [`leaves`] are large, and the bottom level is brute force on the vector kernel.
//! - [`table`] keeps a square in 32 bytes, index included, and looks up many keys at once.
//! - [`worker`] recurses on batches of squares, so that there are many keys to look up.
//! - [`step`] covers any number of generations in one pass, not one pass for each binary digit.
//! - [`streams`] moves whole streams of ships at once, when sampling shows that this would pay.
//! - [`crew`] adds threads, when timing shows that they pay.
//!
//! [`pacing`] cuts a long advance into growing steps, so that it shows progress. A step that is
//! stopped stays as it is, and the next call resumes it. When the budget is used up, even in the
//! middle of a step, [`collect`] drops the results that are least likely to be needed.

mod collect;
mod convert;
mod crew;
mod frame;
mod leaves;
mod measure;
mod pacing;
mod quad;
mod step;
mod store;
mod streams;
mod table;
mod universe;
mod worker;

#[cfg(test)]
mod tests;

use lidka_pattern::{BigRect, Pattern, World};
use lidka_rules::{Rule, Topology};
use num_bigint::BigUint;
use num_traits::Zero;

use crate::{Engine, EngineError, Options, Stats, Stop};
use pacing::Pacing;
use store::Full;
use universe::{Failure, Universe};

const NAME: &str = "hash";

/// The engine for patterns that repeat themselves, on the open plane.
///
/// ```
/// use lidka_engines::{Engine, HashLife, Options, Stop};
/// use lidka_pattern::{BigUint, Pattern, World};
/// use lidka_rules::Rule;
///
/// let glider = Pattern::from_points([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]);
/// let mut engine = HashLife::new(&Options::default());
/// engine.load(&World::new(glider, Rule::life()))?;
/// engine.advance(&(BigUint::from(1u8) << 100), &Stop::new())?;
/// assert_eq!(engine.bounds()?.map(|bounds| bounds.x), Some((1i128 << 98).into()));
/// # Ok::<(), lidka_engines::EngineError>(())
/// ```
pub struct HashLife {
    options: Options,
    /// Its pattern is out of date if `has_moved`.
    world: World,
    has_moved: bool,
    /// Whether the population has been asked for since the last load.
    was_counted: bool,
    universe: Option<Universe>,
    pacing: Pacing,
}

impl HashLife {
    /// The generations of the first step after a load; each later one is about as long as all before.
    pub(crate) const FIRST_STEP: u32 = pacing::FIRST_STEP;

    /// An engine holding an empty world. It takes no memory until it is loaded.
    pub fn new(options: &Options) -> Self {
        Self {
            options: options.clone(),
            world: World::new(Pattern::empty(), Rule::life()),
            has_moved: false,
            was_counted: false,
            universe: None,
            pacing: Pacing::default(),
        }
    }

    fn moved_universe(&mut self) -> Option<&mut Universe> {
        self.universe.as_mut().filter(|_| self.has_moved)
    }

    fn error(&self, failure: Failure) -> EngineError {
        let generation = self.world.generation.clone();
        match failure {
            Failure::Full => {
                EngineError::OutOfMemory { budget_bytes: self.options.memory, generation }
            }
            Failure::TooWide => EngineError::OutOfRange { engine: NAME, generation },
        }
    }

    /// Loads the pattern into tables of its own.
    fn start_afresh(&self, world: &World, stop: &Stop) -> Result<(Universe, bool), EngineError> {
        let leaves = leaves::for_rule(&world.rule, self.options.isa)?;
        let start = || {
            let mut universe = Universe::new(leaves?, &self.options)?;
            let is_loaded = universe.load(&world.pattern, stop)?;
            Ok((universe, is_loaded))
        };
        start().map_err(|Full| self.error(Failure::Full))
    }
}

impl Engine for HashLife {
    fn load(&mut self, world: &World) -> Result<(), EngineError> {
        self.load_unless_cancelled(world, &Stop::new()).map(drop)
    }

    fn load_unless_cancelled(&mut self, world: &World, stop: &Stop) -> Result<bool, EngineError> {
        if *world.rule.topology() != Topology::Open {
            return Err(EngineError::unsupported(NAME, "it runs only on the open plane"));
        }
        let is_same_rule = self.world.rule.transition() == world.rule.transition();
        (self.world, self.has_moved, self.was_counted) = (world.clone(), false, false);
        self.pacing = Pacing::default();
        let reused = self.universe.take().filter(|_| is_same_rule).and_then(|mut universe| {
            let is_loaded = universe.load(&world.pattern, stop).ok()?;
            Some((universe, is_loaded))
        });
        let (universe, is_loaded) = reused.map_or_else(|| self.start_afresh(world, stop), Ok)?;
        self.universe = Some(universe);
        Ok(is_loaded)
    }

    fn advance(&mut self, by: &BigUint, stop: &Stop) -> Result<BigUint, EngineError> {
        let mut remaining = by.clone();
        while !remaining.is_zero() && !stop.requested() {
            let Some(universe) = self.universe.as_mut().filter(|universe| !universe.is_empty())
            else {
                self.world.generation += std::mem::take(&mut remaining);
                break;
            };
            let alternates = self.world.rule.alternates();
            let odd = alternates && self.world.generation.bit(0);
            let plan = self.pacing.plan(&remaining, odd, !alternates && universe.can_leap());
            let cost = match universe.advance(&plan.step, stop) {
                Ok(Some(cost)) => cost,
                Ok(None) => break,
                Err(Failure::Full) if self.pacing.shorten(&plan) => continue,
                Err(failure) => return Err(self.error(failure)),
            };
            remaining -= &plan.gain;
            self.world.generation += &plan.gain;
            self.has_moved = true;
            self.pacing.record(plan, cost);
        }
        Ok(by - remaining)
    }

    fn snapshot(&mut self) -> Result<World, EngineError> {
        if let Some(universe) = self.moved_universe() {
            (self.world.pattern, self.has_moved) = (universe.pattern(), false);
        }
        Ok(self.world.clone())
    }

    fn population(&mut self) -> Result<BigUint, EngineError> {
        // Whoever asks twice will go on asking, and snapshots copy only what has changed.
        let is_first = !std::mem::replace(&mut self.was_counted, true);
        match self.moved_universe().filter(|_| is_first).and_then(Universe::population) {
            Some(population) => Ok(population.into()),
            None => Ok(self.snapshot()?.pattern.population()),
        }
    }

    fn bounds(&mut self) -> Result<Option<BigRect>, EngineError> {
        Ok(match self.moved_universe() {
            Some(universe) => universe.bounds(),
            None => self.world.pattern.bounds(),
        })
    }

    fn limit_memory(&mut self, bytes: usize) {
        self.options.memory = bytes;
        if let Some(universe) = &mut self.universe {
            universe.limit_memory(bytes);
        }
    }

    fn stats(&self) -> Stats {
        Stats { engine: NAME, ..self.universe.as_ref().map(Universe::stats).unwrap_or_default() }
    }
}
