//! The fast way to settle a soup, for two-state rules of range 1.
//!
//! The soup runs on a small grid of tiles that sleep once they repeat, and escaping spaceships are
//! taken off it. Nearly always the whole grid falls asleep and its ash is looked up by its bits.
//! If instead the population comes to repeat, the ash is surveyed as in any census. A soup that
//! outgrows the grid is left to the general engines.

mod grid;
mod islands;
mod ships;
mod tile;

use lidka_analysis::ash::{Catalogue, Growth, Object, Shape, Survey, Unknowns, next_encounter};
use lidka_kernel::{Isa, Kernel};
use lidka_rules::{LocalRule, Rule, Transition};

use self::grid::{Grid, LAP, Layer, Overflow, Phase};
use self::islands::Islands;
pub(crate) use self::ships::Ships;
use self::ships::{Sighting, far_ahead};
use crate::counter::{Counter, Species};

/// How often escaped ships are looked for.
const LAPS_PER_PATROL: u64 = 10;
/// How often the population is noted; a multiple of most periods in ash.
const PATROLS_PER_COUNT: u64 = 3;
const COUNT_INTERVAL: u64 = LAP * LAPS_PER_PATROL * PATROLS_PER_COUNT;
/// The population is seen to repeat after up to this many counts.
const MAX_LAG: usize = 32;
const MAX_GENERATIONS: u64 = 1 << 16;
const MAX_POPULATION: u64 = 1 << 14;
/// Far-flung ships are looked for at one count in this many, and may have up to this period.
const COUNTS_PER_SWEEP: usize = 4;
const MAX_SWEPT_PERIOD: u64 = 32;
const COMPACT_SPAN: u64 = 64;

/// Why a soup has no result.
pub(crate) enum Unfinished {
    /// It is too large or too long-lived for the arena.
    Outgrown,
    Failed(lidka_analysis::Error),
}

impl From<Overflow> for Unfinished {
    fn from(_: Overflow) -> Self {
        Self::Outgrown
    }
}

impl From<lidka_analysis::Error> for Unfinished {
    fn from(error: lidka_analysis::Error) -> Self {
        Self::Failed(error)
    }
}

/// What a soup has left.
#[derive(Default)]
pub(crate) struct Haul {
    /// Objects that were only counted.
    pub species: Vec<Species>,
    /// Objects that were surveyed.
    pub objects: Vec<Object>,
}

pub(crate) struct Arena {
    grid: Grid,
    islands: Islands,
    sightings: Vec<Sighting>,
    /// One for each count.
    populations: Vec<u64>,
}

impl Arena {
    /// `None` for a rule that it cannot run.
    pub fn new(rule: &Rule) -> Option<Self> {
        let grid = Grid::new(Kernel::new(two_state_local(rule)?, Isa::best()));
        Some(Self { grid, islands: Islands::new(), sightings: Vec::new(), populations: Vec::new() })
    }

    /// Runs a soup and adds its objects to `haul`. Returns the generation when it was seen to have
    /// settled, or `None` for a replicator, which is the one common way of never doing so.
    pub fn settle(
        &mut self,
        soup: &[(i32, i32)],
        ships: &Ships,
        catalogue: &mut Catalogue,
        counter: &mut Counter,
        haul: &mut Haul,
    ) -> Result<Option<u64>, Unfinished> {
        self.grid.load(soup);
        self.populations.clear();
        let (mut next_survey, mut patience) = (0, 1);
        while self.grid.generation < MAX_GENERATIONS {
            for _ in 0..PATROLS_PER_COUNT {
                self.grid.run(LAPS_PER_PATROL)?;
                if self.grid.is_asleep() {
                    let generation = self.grid.generation;
                    let settled = self.survey(LAP, catalogue, counter, haul)?;
                    return if settled { Ok(Some(generation)) } else { Err(Unfinished::Outgrown) };
                }
                let escaped = |apgcode: &str| haul.species.push(counter.species(apgcode));
                ships.remove_escaped(&mut self.grid, &mut self.sightings, escaped);
            }
            let (generation, population) = (self.grid.generation, self.grid.population().into());
            if population > MAX_POPULATION {
                break;
            }
            self.populations.push(population);
            if let Some(period) = self.population_period().filter(|_| generation >= next_survey) {
                if self.survey(patience * period, catalogue, counter, haul)? {
                    return Ok(Some(generation - period - COUNT_INTERVAL));
                }
                // The true period may be a multiple of the population's. Or this is a gun whose
                // gliders are being taken away, which must not be surveyed again and again.
                patience = (2 * patience).min(8);
                next_survey = generation + generation / 4;
                self.populations.clear();
            } else if self.populations.len().is_multiple_of(COUNTS_PER_SWEEP)
                && self.grid.is_far_out()
                && let Some(replicator) = self.sweep(catalogue, haul)?
            {
                haul.species.push(counter.species(&replicator.apgcode));
                return Ok(None);
            }
        }
        Err(Unfinished::Outgrown)
    }

    /// A multiple of the period with which the population seems to repeat.
    fn population_period(&self) -> Option<u64> {
        let latest = || self.populations.iter().rev();
        // A needless survey costs as much as several soups, and one match is often chance.
        let repeats = |&lag: &usize| {
            latest().zip(latest().skip(lag)).take_while(|(a, b)| a == b).nth(lag.min(2)).is_some()
        };
        (1..=MAX_LAG.min(self.populations.len()))
            .find(repeats)
            .map(|lag| lag as u64 * COUNT_INTERVAL)
    }

    /// Moves far-flung ships to `haul`; or all the objects, if the rest is a replicator.
    fn sweep(
        &mut self,
        catalogue: &mut Catalogue,
        haul: &mut Haul,
    ) -> Result<Option<Growth>, Unfinished> {
        let live = self.shape(&self.grid.live, Phase::Home);
        let Survey { objects, unknown } =
            catalogue.survey(&live, &live, MAX_SWEPT_PERIOD, Unknowns::List)?;
        // A replicator that stays compact may be part of a spaceship or puffer.
        let restless = Shape::union(&unknown);
        let is_wide = restless.bounds().is_some_and(|area| area.span() > COMPACT_SPAN);
        if is_wide && catalogue.finds_replicator(&live, &restless)? {
            haul.objects.extend(objects);
            return Ok(Some(Growth::replicator()));
        }
        for ship in far_ahead(objects, &live) {
            self.grid.erase_cells(ship.cells_at(0).cells());
            haul.objects.push(ship);
        }
        if is_wide {
            // So that the next sweep sees any replicator in another phase.
            self.grid.run(1)?;
        }
        Ok(None)
    }

    /// Watches for up to `longest` generations. If the soup has settled, its objects join `haul`.
    fn survey(
        &mut self,
        longest: u64,
        catalogue: &mut Catalogue,
        counter: &mut Counter,
        haul: &mut Haul,
    ) -> Result<bool, Unfinished> {
        let outcome = self.watch(longest, catalogue, counter, haul);
        self.grid.clear_envelope();
        outcome
    }

    fn watch(
        &mut self,
        longest: u64,
        catalogue: &mut Catalogue,
        counter: &mut Counter,
        haul: &mut Haul,
    ) -> Result<bool, Unfinished> {
        let (start, asleep, escaped) =
            (self.grid.generation, self.grid.is_asleep(), haul.species.len());
        self.grid.watch(true)?;
        if asleep && self.islands.count(&self.grid, catalogue, counter, &mut haul.species)? {
            return Ok(true);
        }
        haul.species.truncate(escaped);
        let live = self.shape(&self.grid.live, Phase::Home);
        self.grid.watch(true)?;
        let mut window = LAP;
        loop {
            while self.grid.generation < start + window {
                self.grid.watch(false)?;
            }
            let covered =
                [Phase::Home, Phase::Shifted].map(|phase| self.shape(&self.grid.envelope, phase));
            let envelope = Shape::union(covered.iter().chain([&live]));
            let survey = catalogue.survey(&live, &envelope, window, Unknowns::Abandon)?;
            if survey.unknown.is_empty() {
                let settled = next_encounter(&survey.objects, catalogue.influence()).is_none();
                haul.objects.extend(survey.objects.into_iter().filter(|_| settled));
                return Ok(settled);
            }
            if window >= longest {
                return Ok(false);
            }
            window = longest.min(4 * window);
        }
    }

    fn shape(&self, layer: &Layer, phase: Phase) -> Shape {
        let mut cells = Vec::with_capacity(256);
        self.grid
            .used
            .iter()
            .for_each(|tile| layer.cells(tile, phase).for_each(|cell| cells.push(cell)));
        Shape::new(cells)
    }
}

fn two_state_local(rule: &Rule) -> Option<&LocalRule> {
    match rule.transition() {
        Transition::Local(local) if local.states == 2 => Some(local),
        _ => None,
    }
}
