//! An engine and the generations that it has run.

use lidka_engines::{Engine, Options, Stop, new_engine};
use lidka_pattern::{BigPoint, BigRect, BigUint, Pattern, PatternBuilder, World};
use num_traits::ToPrimitive;

use crate::shape::Shape;
use crate::{Error, Result};

/// A world that is being run. Every step fails once its [`Stop`] is requested.
pub(crate) struct Run {
    engine: Box<dyn Engine>,
    stop: Stop,
    elapsed: u64,
}

impl Run {
    pub fn new(world: &World, options: &Options, stop: &Stop) -> Result<Self> {
        let mut run = Self { engine: new_engine(options)?, stop: stop.clone(), elapsed: 0 };
        run.restart(world, 0)?;
        Ok(run)
    }

    /// Goes on from `world`, as if it had taken `elapsed` generations to get there.
    pub fn restart(&mut self, world: &World, elapsed: u64) -> Result<()> {
        self.elapsed = elapsed;
        Ok(self.engine.load(world)?)
    }

    pub fn elapsed(&self) -> u64 {
        self.elapsed
    }

    pub fn advance(&mut self, generations: u64) -> Result<()> {
        let by = BigUint::from(generations);
        if self.stop.requested() || self.engine.advance(&by, &self.stop)? != by {
            return Err(Error::Stopped);
        }
        self.elapsed = self.elapsed.saturating_add(generations);
        Ok(())
    }

    pub fn world(&mut self) -> Result<World> {
        Ok(self.engine.snapshot()?)
    }

    pub fn pattern(&mut self) -> Result<Pattern> {
        Ok(self.world()?.pattern)
    }

    /// Saturates.
    pub fn population(&mut self) -> Result<u64> {
        Ok(self.engine.population()?.to_u64().unwrap_or(u64::MAX))
    }

    pub fn bounds(&mut self) -> Result<Option<BigRect>> {
        Ok(self.engine.bounds()?)
    }

    /// The population now and after each of `count - 1` further steps.
    pub fn populations(&mut self, count: usize, step: u64) -> Result<Vec<u64>> {
        let mut series = Vec::new();
        for index in 0..count {
            if index > 0 {
                self.advance(step)?;
            }
            series.push(self.population()?);
        }
        Ok(series)
    }
}

/// The cells at one generation, and the places that cells have covered since.
pub(crate) struct Window {
    pub live: Shape,
    pub envelope: Shape,
    /// The generations covered so far.
    pub length: u64,
    /// The sum of their populations, which is what watching them has cost.
    pub cost: u64,
    anchor: BigPoint,
}

impl Window {
    /// Starts at the present generation of `run`. Places count from `anchor`.
    pub fn open(run: &mut Run, anchor: &BigPoint) -> Result<Self> {
        let live = Shape::of(&run.pattern()?, anchor)?;
        Ok(Self { envelope: live.clone(), live, length: 0, cost: 0, anchor: anchor.clone() })
    }

    /// Runs until `length` generations are covered, or the cost has reached `budget`.
    pub fn extend(&mut self, run: &mut Run, length: u64, budget: u64) -> Result<()> {
        let mut covered = PatternBuilder::new();
        while self.length < length && self.cost < budget {
            run.advance(1)?;
            let pattern = run.pattern()?;
            for placed in pattern.leaves(&self.anchor)? {
                covered.or_plane(placed.x, placed.y, 0, &placed.leaf.occupied());
            }
            self.length += 1;
            self.cost += population(&pattern).max(1);
        }
        let covered = Shape::of(&covered.build(&BigPoint::ZERO), &BigPoint::ZERO)?;
        self.envelope = Shape::union([&self.envelope, &covered]);
        Ok(())
    }
}

/// The first world from `early` to `late` of which `holds` is true. It must be true of `late`, and
/// stay true once it is. Each world comes with its elapsed generations.
pub(crate) fn first_that(
    run: &mut Run,
    mut early: (u64, World),
    mut late: (u64, World),
    mut holds: impl FnMut(&mut Run) -> Result<bool>,
) -> Result<World> {
    run.restart(&early.1, early.0)?;
    if holds(run)? {
        return Ok(early.1);
    }
    while late.0 - early.0 > 1 {
        if run.elapsed() != early.0 {
            run.restart(&early.1, early.0)?;
        }
        run.advance((late.0 - early.0) / 2)?;
        let middle = (run.elapsed(), run.world()?);
        *(if holds(run)? { &mut late } else { &mut early }) = middle;
    }
    Ok(late.1)
}

/// Saturates.
pub(crate) fn population(pattern: &Pattern) -> u64 {
    pattern.root().map_or(0, |root| root.saturating_population())
}

/// The longer side of a box; saturates.
pub(crate) fn span(bounds: Option<BigRect>) -> u64 {
    bounds.map_or(0, |bounds| bounds.width.max(bounds.height).to_u64().unwrap_or(u64::MAX))
}

/// A point near `pattern` to count places from. Its coordinates are even, which keeps triangular
/// cells the right way up.
pub(crate) fn anchor_for(pattern: &Pattern) -> BigPoint {
    BigPoint { x: &pattern.origin().x >> 1 << 1, y: &pattern.origin().y >> 1 << 1 }
}

/// The world as analyses see it: within its grid, and without a History rule's traces and marks,
/// unless some of those change how it runs.
pub(crate) fn plain(world: &World) -> World {
    const HISTORY_WALL: u8 = 6;
    let world = world.clipped_to_grid();
    let Some(rule) = world.rule.without_history() else { return world };
    let investigates = world.rule.name().ends_with("Investigator");
    let interferes = |state: u8| state == HISTORY_WALL || (investigates && state > 1);
    if !world.pattern.map_states(|state| interferes(state).into()).is_empty() {
        return world;
    }
    let pattern = world.pattern.map_states(|state| world.rule.is_alive(state).into());
    World { pattern, rule: rule.into(), generation: world.generation }
}

/// The population at `count` generations, `step` apart, starting with the world's own.
pub fn population_series(world: &World, count: usize, step: u64, stop: &Stop) -> Result<Vec<u64>> {
    let series = Run::new(world, &Options::default(), stop)?.populations(count, step)?;
    if series.contains(&u64::MAX) {
        return Err(Error::TooLarge("a population in a series must fit in 64 bits"));
    }
    Ok(series)
}
