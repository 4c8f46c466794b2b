//! Running a pattern on the open plane until nothing new can happen.
//!
//! From time to time the run is watched closely for a window of generations. It has settled if its
//! clusters keep apart through the window, each repeats within it, and no spaceship is heading for
//! anything. Watching costs far more than running, so long windows are rationed.

use lidka_engines::{Options, Stop};
use lidka_pattern::{BigPoint, World};

use crate::catalogue::{Catalogue, Object, Survey, Unknowns};
use crate::encounter::next_encounter;
use crate::growth::Growth;
use crate::run::{Run, Window, anchor_for, population, span};
use crate::shape::Shape;
use crate::{Error, Result};

/// A multiple of the periods in most ash.
const COMMON_PERIOD: u64 = 120;
/// Each try at a window is this many times as long as the one before.
const WINDOW_FACTOR: u64 = 8;
const FIRST_WINDOW: u64 = 4;
/// The cells that may be watched for each generation that has been run.
const WATCHED_PER_GENERATION: u64 = 64;
/// The window, and the most cells to watch, for separating a puffer from its trail.
const PUFFER_WINDOW: u64 = 1024;
const MAX_PUFFER_BUDGET: u64 = 1 << 22;
/// Lists of cells take 24 bytes for each.
const MAX_POPULATION: u64 = 1 << 23;

/// When to give up on a pattern that does not settle.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// For any pattern. Waiting for a spaceship to reach something does not count.
    pub generations: u64,
    /// For one whose restless part is still spreading.
    pub spreading_generations: u64,
    /// For one that has grown by this many cells.
    pub growth: u64,
    /// The cells, summed over generations, that the first window may watch. Collections of
    /// oscillators need a long one.
    pub first_look: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            generations: 1 << 20,
            spreading_generations: 1 << 16,
            growth: 1 << 19,
            first_look: 1 << 21,
        }
    }
}

/// What a pattern has become.
#[derive(Debug)]
pub struct Ash {
    pub objects: Vec<Object>,
    /// Everything else, with its cells. The pattern has settled if there is nothing here.
    pub restless: Vec<(Growth, Shape)>,
    /// The generations that it took to get here; not the least that would do.
    pub elapsed: u64,
    pub(crate) world: World,
    pub(crate) anchor: BigPoint,
    /// Earlier worlds, from the first, with the generations elapsed at each.
    pub(crate) history: Vec<(u64, World)>,
}

/// Runs `world`, which is on the open plane, until it settles or passes a limit.
pub fn settle(
    world: &World,
    catalogue: &mut Catalogue,
    limits: Limits,
    options: &Options,
    stop: &Stop,
) -> Result<Ash> {
    check_size(world)?;
    Settler {
        run: Run::new(world, options, stop)?,
        catalogue,
        limits,
        options,
        stop,
        anchor: anchor_for(&world.pattern),
        start: world,
        history: vec![(0, world.clone())],
        waited: 0,
        samples: Vec::new(),
    }
    .settle()
}

pub(crate) fn check_size(world: &World) -> Result<()> {
    if population(&world.pattern) > MAX_POPULATION {
        return Err(Error::TooLarge("it is taken apart only up to 8,388,608 cells"));
    }
    if span(world.pattern.bounds()) > 1 << 48 {
        return Err(Error::TooLarge("it is taken apart only up to a width of 2^48 cells"));
    }
    Ok(())
}

struct Settler<'a> {
    run: Run,
    catalogue: &'a mut Catalogue,
    limits: Limits,
    options: &'a Options,
    stop: &'a Stop,
    anchor: BigPoint,
    start: &'a World,
    history: Vec<(u64, World)>,
    /// The generations skipped while spaceships were on their way to something.
    waited: u64,
    /// Many elapsed generations, and the population at each.
    samples: Vec<(u64, u64)>,
}

impl Settler<'_> {
    fn settle(mut self) -> Result<Ash> {
        loop {
            // The catalogue knows objects at even generations.
            self.run.advance((self.run.elapsed() + u64::from(self.start.generation.bit(0))) % 2)?;
            let (elapsed, world) = (self.run.elapsed(), self.run.world()?);
            let age = elapsed - self.waited;
            self.history.push((elapsed, world.clone()));
            let spent = age >= self.limits.generations || self.has_outgrown_limit()?;
            let may_never_settle =
                spent || age >= self.limits.spreading_generations || self.is_growing();
            let mut survey = self.survey(&world, age, may_never_settle)?;
            let restless = match &mut survey {
                Some(Survey { objects, unknown }) if unknown.is_empty() => {
                    match next_encounter(objects, self.catalogue.influence()) {
                        None => Some(Vec::new()),
                        Some(_) if spent && age >= 2 * self.limits.generations => {
                            Some(vec![(Growth::unidentified(), Shape::default())])
                        }
                        Some(wait) => {
                            let wait = (elapsed + wait).saturating_sub(self.run.elapsed());
                            self.run.advance(wait)?;
                            self.waited += wait;
                            None
                        }
                    }
                }
                Some(survey) if may_never_settle => {
                    self.diagnose(survey, &world, elapsed, spent)?
                }
                _ => None,
            };
            if let (Some(restless), Some(Survey { objects, .. })) = (restless, survey) {
                return Ok(Ash {
                    objects,
                    restless,
                    elapsed,
                    world,
                    anchor: self.anchor,
                    history: self.history,
                });
            }
            self.run_until(elapsed + (age / 2).max(COMMON_PERIOD))?;
        }
    }

    /// Stops early if the pattern explodes.
    fn run_until(&mut self, end: u64) -> Result<()> {
        const SAMPLES: u64 = 16;
        let stride = (end.saturating_sub(self.run.elapsed()) / SAMPLES)
            .next_multiple_of(COMMON_PERIOD)
            .max(COMMON_PERIOD);
        while self.run.elapsed() < end && !self.has_outgrown_limit()? {
            self.run.advance(stride)?;
            self.samples.push((self.run.elapsed(), self.run.population()?));
        }
        Ok(())
    }

    fn has_outgrown_limit(&mut self) -> Result<bool> {
        Ok(self.run.population()? > 2 * population(&self.start.pattern) + self.limits.growth)
    }

    /// Whether the population rises evenly, long after any stream would have crossed the pattern.
    fn is_growing(&self) -> bool {
        const SLOWEST_STREAM: u64 = 8;
        let Some(recent) = self.history.last_chunk::<4>() else { return false };
        let [first, second, third] = [0, 1, 2].map(|index| {
            let [(then, before), (now, after)] = [&recent[index], &recent[index + 1]];
            (population(&after.pattern) as f64 - population(&before.pattern) as f64)
                / (now - then) as f64
        });
        let is_like_latest = |rate: f64| (0.7 * third..1.4 * third).contains(&rate);
        is_like_latest(first)
            && is_like_latest(second)
            && self.run.elapsed() >= SLOWEST_STREAM * span(self.start.pattern.bounds())
    }

    /// The best survey of `world`, the present one, that is worth its cost; a complete one if
    /// `may_never_settle`.
    fn survey(
        &mut self,
        world: &World,
        age: u64,
        may_never_settle: bool,
    ) -> Result<Option<Survey>> {
        let cells = population(&world.pattern);
        let (elapsed, mut budget) = (self.run.elapsed(), WATCHED_PER_GENERATION * age);
        if age <= 1 {
            budget = self.limits.first_look;
        }
        if self.is_steady(cells)? {
            budget = budget.max(2 * COMMON_PERIOD * cells.max(1));
        }
        if may_never_settle {
            // A puffer cannot run alone without the debris that it has yet to come back to.
            budget = budget.max((PUFFER_WINDOW * cells).min(MAX_PUFFER_BUDGET));
        }
        if budget < FIRST_WINDOW * WINDOW_FACTOR * cells && !may_never_settle {
            return Ok(None);
        }
        self.run.restart(world, elapsed)?;
        let mut window = Window::open(&mut self.run, &self.anchor)?;
        let (budget, longest) = (budget.max(1), age.max(1024));
        let mut length = if may_never_settle { longest } else { FIRST_WINDOW };
        loop {
            window.extend(&mut self.run, length.min(longest), budget)?;
            let unknowns = if may_never_settle { Unknowns::List } else { Unknowns::Abandon };
            let survey =
                self.catalogue.survey(&window.live, &window.envelope, window.length, unknowns)?;
            if survey.unknown.is_empty() || window.cost >= budget || length >= longest {
                return Ok(Some(survey));
            }
            length *= WINDOW_FACTOR;
        }
    }

    fn is_steady(&mut self, cells: u64) -> Result<bool> {
        self.run.advance(COMMON_PERIOD)?;
        Ok(self.run.population()? == cells)
    }

    /// What the unknown clusters of `world` are, if it is time to say.
    fn diagnose(
        &mut self,
        survey: &mut Survey,
        world: &World,
        elapsed: u64,
        spent: bool,
    ) -> Result<Option<Vec<(Growth, Shape)>>> {
        const SLOWEST_SPREAD: u64 = 16;
        let all = Shape::union(&survey.unknown);
        let age = elapsed - self.waited;
        let reach = span(self.start.pattern.bounds()) + age / SLOWEST_SPREAD;
        let is_wide = all.bounds().is_some_and(|area| area.span() > reach);
        if !self.has_outgrown_limit()?
            && let Some(linear) = self.linear_growth(survey, &all, world, elapsed)?
        {
            return Ok(Some(linear));
        }
        let is_old = age >= self.limits.spreading_generations;
        if is_old && self.catalogue.finds_replicator(&all, &all)? {
            return Ok(Some(vec![(Growth::replicator(), all)]));
        }
        let settled_cells = survey.objects.iter().map(|object| object.population_at(0)).sum();
        let gives_up = spent || (is_old && is_wide);
        Ok(gives_up.then(|| vec![(Growth::irregular(&self.samples, settled_cells), all)]))
    }

    fn linear_growth(
        &mut self,
        survey: &mut Survey,
        all: &Shape,
        world: &World,
        elapsed: u64,
    ) -> Result<Option<Vec<(Growth, Shape)>>> {
        let watched = self.run.elapsed() - elapsed;
        let length =
            (elapsed - self.waited).min(self.limits.spreading_generations / 2).max(watched);
        let populations_alone = |cells: &Shape| {
            let alone = world.with_pattern(cells.to_pattern(&self.anchor));
            Run::new(&alone, self.options, self.stop)?.populations(length as usize + 1, 1)
        };
        let populations = populations_alone(all)?;
        let Some(growth) = Growth::linear(&populations) else {
            // A puffer whose smoke lingers for longer than the window runs only with its trail.
            let whole = Shape::of(&world.pattern, &self.anchor)?;
            let Some(growth) = Growth::linear(&populations_alone(&whole)?) else { return Ok(None) };
            survey.objects.clear();
            return Ok(Some(vec![(growth, whole)]));
        };

        self.run.advance(length - watched)?;
        let others: u64 =
            survey.objects.iter().map(|object| object.population_at(length as i64)).sum();
        if self.run.population()? != populations[length as usize] + others {
            return Ok(None);
        }
        let mut separate = Vec::new();
        for cluster in survey.unknown.iter().filter(|_| survey.unknown.len() > 1) {
            let Some(growth) = Growth::linear(&populations_alone(cluster)?) else { break };
            separate.push((growth, cluster.clone()));
        }
        Ok(Some(if separate.len() == survey.unknown.len() {
            separate
        } else {
            vec![(growth, all.clone())]
        }))
    }
}
