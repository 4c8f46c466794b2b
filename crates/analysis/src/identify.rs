//! What a whole pattern is.

use std::fmt::{self, Write};

use lidka_engines::{Options, Stop};
use lidka_formats::number::grouped;
use lidka_pattern::{BigUint, Combine, World};
use lidka_rules::Topology;
use num_integer::Integer;

use crate::apgcode::{Coder, oversized};
use crate::bounded::run_to_cycle;
use crate::catalogue::{Catalogue, Object};
use crate::census::when_settled;
use crate::names::{common_name, name_of_object, name_of_source, name_of_start};
use crate::orbit::{MAX_CELLS, Motion, Orbit};
use crate::periodicity::{find_return, natural_returns, short_orbit};
use crate::run::{Run, anchor_for, plain, population};
use crate::settle::{Ash, Limits, settle};
use crate::shape::Shape;
use crate::source::motion_of_source;
use crate::stepper::Stepper;
use crate::{Error, Result};

/// Enough for Gemini, whose period is 33,699,586.
const MAX_PERIOD: u64 = 1 << 26;
/// Above this, a pattern is costlier to take apart than to watch for a return.
const LARGE_POPULATION: u64 = 200_000;

/// What a pattern does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Kind {
    StillLife,
    Oscillator,
    Spaceship,
    /// Stays in place and sends out spaceships for ever.
    Gun,
    /// Moves and leaves things behind for ever; rakes and wickstretchers too.
    Puffer,
    /// Leaves nothing.
    Dies,
    /// Leaves objects that never disturb each other.
    Settles,
    /// None of the others could be shown.
    #[default]
    Unknown,
}

impl Kind {
    /// Its name in JSON, such as `still-life`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::StillLife => "still-life",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
            Self::Gun => "gun",
            Self::Puffer => "puffer",
            Self::Dies => "dies",
            Self::Settles => "settles",
            Self::Unknown => "unknown",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// What [`identify`] found. A field is `None` where it does not apply, or would cost too much.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Identity {
    pub kind: Kind,
    /// The least there is; 1 for a still life.
    pub period: Option<u64>,
    /// How far it moves in one period, as x and y.
    pub displacement: Option<(i64, i64)>,
    /// Such as `c/4 diagonal`.
    pub speed: Option<String>,
    /// The mean number of cells that change in a generation.
    pub heat: Option<f64>,
    /// The least and the greatest over one period.
    pub population_range: Option<(u64, u64)>,
    pub apgcode: Option<String>,
    pub name: Option<String>,
    /// The generation at which it dies or settles.
    pub generation: Option<BigUint>,
}

impl Identity {
    fn moving(kind: Kind, motion: Motion) -> Self {
        let displacement = Some((motion.dx, motion.dy));
        Self {
            kind,
            period: Some(motion.period),
            displacement,
            speed: motion.speed(),
            ..Self::default()
        }
    }

    fn repeating(motion: Motion) -> Self {
        let kind = match motion.period {
            _ if motion.travels() => Kind::Spaceship,
            1 => Kind::StillLife,
            _ => Kind::Oscillator,
        };
        Self::moving(kind, motion)
    }

    /// `start` became `end`, and then nothing new happened.
    fn ending(start: &World, end: World) -> Self {
        let kind = if end.pattern.is_empty() { Kind::Dies } else { Kind::Settles };
        Self {
            kind,
            generation: Some(end.generation),
            name: name_of_start(start),
            ..Self::default()
        }
    }

    /// One line, such as `glider: spaceship of period 4, c/4 diagonal`.
    pub fn summary(&self) -> String {
        let mut text = self.name.as_ref().map_or(String::new(), |name| format!("{name}: "));
        text += &self.kind.as_str().replace('-', " ");
        // Writing to a string cannot fail.
        if let Some(period) = self.period.filter(|_| self.kind != Kind::StillLife) {
            let _ = write!(text, " of period {}", grouped(&period));
        }
        if let Some(speed) = &self.speed {
            let _ = write!(text, ", {speed}");
        }
        if let Some(generation) = &self.generation {
            let _ = write!(text, " at generation {}", grouped(generation));
        }
        text
    }
}

/// Finds out what `world` is, taken as a whole.
///
/// If `stop` reaches its deadline the answer is [`Kind::Unknown`]; if it is cancelled, an error.
pub fn identify(world: &World, stop: &Stop) -> Result<Identity> {
    identify_with(world, &Options::default(), stop)
}

/// As [`identify`], with a choice of engine, threads and memory.
pub fn identify_with(world: &World, options: &Options, stop: &Stop) -> Result<Identity> {
    match (Inquiry { world: &plain(world), options, stop }).identify() {
        Err(Error::Stopped) if !stop.is_cancelled() => Ok(Identity::default()),
        answer => answer,
    }
}

struct Inquiry<'a> {
    world: &'a World,
    options: &'a Options,
    stop: &'a Stop,
}

impl Inquiry<'_> {
    fn identify(&self) -> Result<Identity> {
        const QUICK_PERIOD: u64 = 64;
        let Self { world, options, stop } = *self;
        if world.pattern.is_empty() {
            return Ok(Identity::ending(world, world.clone()));
        }
        let mut stepper = Stepper::new(&world.rule, stop);
        if let Some(orbit) = short_orbit(world, MAX_PERIOD, &mut stepper)? {
            return self.describe(orbit, &mut stepper);
        }
        let large = population(&world.pattern) > LARGE_POPULATION;
        if let Some(identity) =
            self.watch_for_return(if large { MAX_PERIOD } else { QUICK_PERIOD })?
        {
            return Ok(identity);
        }
        if let Topology::Bounded(grid) = world.rule.topology() {
            let ending = run_to_cycle(world, grid, options, stop)?;
            return Ok(match ending.repeats {
                true if ending.world.generation > world.generation => {
                    Identity::ending(world, ending.world)
                }
                true => self.watch_for_return(MAX_PERIOD)?.unwrap_or_default(),
                false => Identity::default(),
            });
        }
        let mut catalogue = Catalogue::new(&world.rule, stop);
        let ash = match settle(world, &mut catalogue, Limits::default(), options, stop) {
            Err(Error::TooLarge(_)) => {
                return Ok(self
                    .watch_for_return(MAX_PERIOD * u64::from(!large))?
                    .unwrap_or_default());
            }
            ash => ash?,
        };
        if ash.restless.is_empty() {
            let (end, _) = when_settled(&ash, options, stop)?;
            return match common_motion(&ash.objects).filter(|_| end.generation == world.generation)
            {
                Some(motion) => self.measure(motion),
                None => Ok(Identity::ending(world, end)),
            };
        }
        if ash.restless.iter().all(|(growth, _)| growth.period.is_some()) {
            return self.describe_growth(&ash, &mut catalogue);
        }
        let returning = if large { None } else { self.watch_for_return(MAX_PERIOD)? };
        Ok(returning
            .unwrap_or_else(|| Identity { name: name_of_start(world), ..Identity::default() }))
    }

    fn watch_for_return(&self, max_period: u64) -> Result<Option<Identity>> {
        let motion = find_return(
            self.world,
            max_period,
            natural_returns(self.world),
            self.options,
            self.stop,
        )?;
        motion.map(|motion| self.measure(motion)).transpose()
    }

    fn describe(&self, mut orbit: Orbit, stepper: &mut Stepper) -> Result<Identity> {
        if self.world.rule.alternates() && self.world.generation.bit(0) {
            orbit.phases = (1..=orbit.motion.period as i64).map(|time| orbit.at(time)).collect();
        }
        let populations = || orbit.phases.iter().map(Shape::population);
        let apgcode = Coder::new(stepper).code(&orbit, stepper)?;
        Ok(Identity {
            heat: Some(orbit.heat()),
            population_range: populations().min().zip(populations().max()),
            name: name_of_object(self.world, &apgcode),
            apgcode: Some(apgcode),
            ..Identity::repeating(orbit.motion)
        })
    }

    /// Describes the world, which is known to repeat, as fully as its size allows.
    fn measure(&self, motion: Motion) -> Result<Identity> {
        const MAX_MEASURED_CELLS: u64 = 1 << 32;
        const MAX_MEASURED_PERIOD: u64 = 1 << 17;
        let World { pattern, rule, generation } = self.world;
        let cells = population(pattern).saturating_mul(motion.period);
        if cells <= MAX_CELLS && pattern.level() <= 48 {
            let (mut stepper, shape) =
                (Stepper::new(rule, self.stop), Shape::of(pattern, &anchor_for(pattern))?);
            let orbit = Orbit::find(&mut stepper, shape, generation.bit(0).into(), motion.period)?;
            if let Some(orbit) = orbit.filter(|orbit| orbit.motion == motion) {
                return self.describe(orbit, &mut stepper);
            }
        }
        let mut identity = Identity::repeating(motion);
        // Something that needs the edges of a grid has no code.
        identity.apgcode =
            (*rule.topology() == Topology::Open).then(|| oversized(motion, pattern.population()));
        if cells <= MAX_MEASURED_CELLS && motion.period <= MAX_MEASURED_PERIOD {
            let (mut run, mut before) =
                (Run::new(self.world, self.options, self.stop)?, pattern.clone());
            let (mut least, mut most, mut changes) = (u64::MAX, 0, 0);
            for _ in 0..motion.period {
                run.advance(1)?;
                let now = run.pattern()?;
                (least, most) = (least.min(population(&now)), most.max(population(&now)));
                changes += population(&now.combine(&before, Combine::Differences));
                before = now;
            }
            identity.heat = Some(changes as f64 / motion.period as f64);
            identity.population_range = Some((least, most));
        }
        Ok(identity)
    }

    fn describe_growth(&self, ash: &Ash, catalogue: &mut Catalogue) -> Result<Identity> {
        let period =
            ash.restless.iter().filter_map(|(growth, _)| growth.period).fold(1, |a, b| a.lcm(&b));
        let cells = Shape::union(ash.restless.iter().map(|(_, cells)| cells));
        let growing = ash.world.with_pattern(cells.to_pattern(&ash.anchor));
        let motion =
            motion_of_source(&growing, &ash.anchor, period, catalogue, self.options, self.stop)?;
        let mut identity = motion.map_or_else(Identity::default, |motion| {
            Identity::moving(if motion.travels() { Kind::Puffer } else { Kind::Gun }, motion)
        });
        identity.name = name_of_start(self.world);
        if let [(growth, _)] = &ash.restless[..] {
            identity.apgcode = Some(growth.apgcode.clone());
            if let (None, Some(motion)) = (&identity.name, motion) {
                identity.name = name_of_source(&growing, motion, self.stop)?;
            }
            identity.name =
                identity.name.or_else(|| common_name(&self.world.rule, &growth.apgcode));
        }
        Ok(identity)
    }
}

/// The motion of the objects as one, if they keep pace and their joint period is within reason.
fn common_motion(objects: &[Object]) -> Option<Motion> {
    let velocity = objects.first()?.form.orbit.motion.velocity();
    let mut period = 1u64;
    for motion in objects.iter().map(|object| object.form.orbit.motion) {
        period = (period / period.gcd(&motion.period))
            .checked_mul(motion.period)
            .filter(|_| motion.velocity() == velocity)?;
    }
    let laps = i64::try_from(period / velocity.period).ok()?;
    Some(Motion { period, dx: velocity.dx.checked_mul(laps)?, dy: velocity.dy.checked_mul(laps)? })
}
