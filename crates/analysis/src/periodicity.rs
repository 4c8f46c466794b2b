//! Whether a whole pattern returns to its start.

use hashbrown::HashMap;
use lidka_engines::{Options, Stop};
use lidka_pattern::{BigRect, Pattern, World};
use lidka_rules::{Grid, Joins, Topology};

use crate::Result;
use crate::orbit::{Motion, Orbit};
use crate::run::{Run, anchor_for, plain, population, span};
use crate::shape::Shape;
use crate::stepper::{Stepper, is_alike_after};

/// Up to this population, and for this many generations, lists of cells beat starting an engine.
const SMALL_POPULATION: u64 = 2000;
const SHORT_PERIOD: u64 = 256;

/// Whether a pattern that returns in another place counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Returns {
    Anywhere,
    InPlace,
}

/// How `world` repeats from now on, if it does so within `max_period` generations.
///
/// An empty world has no motion. Periods above a thousand or so are found in long strides, and
/// only for patterns that stay within a few times their first size.
pub fn periodicity(world: &World, max_period: u64, stop: &Stop) -> Result<Option<Motion>> {
    let world = plain(world);
    match short_orbit(&world, max_period, &mut Stepper::new(&world.rule, stop))? {
        Some(orbit) => Ok(Some(orbit.motion)),
        None => find_return(&world, max_period, natural_returns(&world), &Options::default(), stop),
    }
}

/// Moving on is a way of repeating only where no edge is ever met.
pub(crate) fn natural_returns(world: &World) -> Returns {
    match world.rule.topology() {
        Topology::Open | Topology::Bounded(Grid { joins: Joins::Torus { .. }, .. }) => {
            Returns::Anywhere
        }
        Topology::Bounded(_) => Returns::InPlace,
    }
}

/// The orbit of a small pattern on the open plane, if its period is short. This takes microseconds.
pub(crate) fn short_orbit(
    world: &World,
    max_period: u64,
    stepper: &mut Stepper,
) -> Result<Option<Orbit>> {
    let pattern = &world.pattern;
    if *world.rule.topology() != Topology::Open
        || population(pattern) > SMALL_POPULATION
        || pattern.level() > 32
    {
        return Ok(None);
    }
    let shape = Shape::of(pattern, &anchor_for(pattern))?;
    Orbit::find(stepper, shape, world.generation.bit(0).into(), max_period.min(SHORT_PERIOD))
}

/// Takes single steps and notes each, and then strides as long as all of those together: once
/// past the period, a stride lands on a generation that looks like a noted one.
pub(crate) fn find_return(
    world: &World,
    max_period: u64,
    returns: Returns,
    options: &Options,
    stop: &Stop,
) -> Result<Option<Motion>> {
    const ALWAYS_SINGLE_STEPS: u64 = 1024;
    let Some(bounds) = world.pattern.bounds() else { return Ok(None) };
    let start = Start { world, span: span(Some(bounds.clone())), bounds, returns };
    let stride = (max_period.isqrt() + 1).max(ALWAYS_SINGLE_STEPS).next_power_of_two();
    let mut run = Run::new(world, options, stop)?;
    let first = Likeness::of(&mut run, returns)?;
    let mut noted: HashMap<_, _> = HashMap::from([(first, vec![0])]);
    for generation in 1..=stride.min(max_period) {
        run.advance(1)?;
        let likeness = Likeness::of(&mut run, returns)?;
        if likeness == first
            && let Some(motion) = start.motion_to(&run.pattern()?, generation)
        {
            return Ok(Some(motion));
        }
        if likeness.population == 0 || (generation > SHORT_PERIOD && start.rules_out(likeness)) {
            return Ok(None);
        }
        noted.entry(likeness).or_default().push(generation);
    }
    // Wrong guesses come from patterns that look alike without being so, and each costs a run.
    let mut guesses_left = 64;
    let mut trial = Run::new(world, options, stop)?;
    while run.elapsed() < max_period {
        run.advance(stride)?;
        let likeness = Likeness::of(&mut run, returns)?;
        if start.rules_out(likeness) {
            break;
        }
        for earlier in noted.get(&likeness).into_iter().flatten().rev() {
            let period = run.elapsed() - earlier;
            if guesses_left == 0 || period > max_period {
                return Ok(None);
            }
            guesses_left -= 1;
            trial.advance(period - trial.elapsed())?;
            if let Some(motion) = start.motion_to(&trial.pattern()?, period) {
                return Ok(Some(motion));
            }
        }
    }
    Ok(None)
}

/// What is the same whenever a pattern returns.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Likeness {
    population: u64,
    span: u64,
    /// Left out for large patterns, whose population says enough.
    fingerprint: u64,
    /// Left out if it may return anywhere.
    corner: Option<(i64, i64)>,
}

impl Likeness {
    fn of(run: &mut Run, returns: Returns) -> Result<Self> {
        const FINGERPRINTED_POPULATION: u64 = 1 << 14;
        let population = run.population()?;
        let fingerprint =
            if population <= FINGERPRINTED_POPULATION { run.pattern()?.fingerprint() } else { 0 };
        let bounds = run.bounds()?;
        let corner = bounds
            .as_ref()
            .filter(|_| returns == Returns::InPlace)
            .and_then(|bounds| bounds.top_left().to_i64());
        Ok(Self { population, span: span(bounds), fingerprint, corner })
    }
}

struct Start<'a> {
    world: &'a World,
    bounds: BigRect,
    span: u64,
    returns: Returns,
}

impl Start<'_> {
    /// The motion so far, if `pattern` is the start again.
    fn motion_to(&self, pattern: &Pattern, period: u64) -> Option<Motion> {
        let offset = &pattern.bounds()?.top_left() - &self.bounds.top_left();
        let (dx, dy) = offset.to_i64()?;
        let motion = Motion { period, dx, dy };
        let counts = is_alike_after(&self.world.rule, period, dx, dy)
            && (self.returns == Returns::Anywhere || !motion.travels());
        (counts && self.world.pattern.shifted(&offset) == *pattern).then_some(motion)
    }

    /// Whether the pattern has changed so much that it is not worth waiting for.
    fn rules_out(&self, now: Likeness) -> bool {
        const SLACK: u64 = 256;
        let far_above = |a: u64, b: u64| a > b.saturating_mul(4).saturating_add(SLACK);
        let cells = population(&self.world.pattern);
        let escapes =
            *self.world.rule.topology() == Topology::Open && far_above(now.span, self.span);
        now.population == 0
            || escapes
            || far_above(now.population, cells)
            || far_above(cells, now.population)
    }
}
