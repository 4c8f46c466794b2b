//! One thread's work: settling soups and counting their objects.

use std::fmt::Write;
use std::sync::Arc;

use lidka_analysis::ash::{Catalogue, Limits, Shape, settle};
use lidka_engines::{EngineChoice, Options, Stop};
use lidka_formats::apgcode::decode;
use lidka_pattern::BigPoint;
use lidka_rules::Rule;

use crate::arena::{Arena, Haul, Ships, Unfinished};
use crate::counter::Counter;
use crate::{Error, Result, Results, SoupId, Symmetry};

/// Tighter than a census's, so that no soup holds up the search.
const LIMITS: Limits =
    Limits { generations: 1 << 17, spreading_generations: 1 << 13, growth: 1 << 15, first_look: 0 };

/// Life's four commonest, which fly in many other rules too.
const USUAL_SHIPS: [&str; 4] = ["xq4_153", "xq4_6frc", "xq4_27dee6", "xq4_27deee6"];

/// Runs a few fixed soups, to refuse a rule that explodes and to learn its common spaceships.
pub(crate) fn try_rule(rule: &Arc<Rule>) -> Result<Ships> {
    const TRIALS: usize = 24;
    const MOST_UNSETTLED: usize = TRIALS / 3;
    let (mut ships, stop) = (Ships::default(), Stop::new());
    let mut runner = Runner::new(rule, Symmetry::C1, &stop);
    let failed = |cause| Error::Trial { rule: rule.to_string(), cause };
    let mut usual = Vec::new();
    for pattern in USUAL_SHIPS.iter().filter_map(|apgcode| decode(apgcode).ok()) {
        let shape = Shape::of(&pattern, &BigPoint::ZERO).map_err(failed)?;
        runner.catalogue.resolve(&shape, 4, &mut usual).map_err(failed)?;
    }
    ships.learn(&usual, rule, &mut runner.catalogue).map_err(failed)?;
    let mut unsettled = 0;
    for index in 0..TRIALS {
        let lifespan = runner.settle("trial_", index as u64, &ships).map_err(failed)?;
        unsettled += usize::from(lifespan.is_none());
        if unsettled > MOST_UNSETTLED {
            return Err(Error::Exploding { rule: rule.to_string(), unsettled, tried: index + 1 });
        }
        ships.learn(&runner.haul.objects, rule, &mut runner.catalogue).map_err(failed)?;
    }
    Ok(ships)
}

pub(crate) struct Runner<'a> {
    /// The present soup.
    soup: SoupId,
    cells: Vec<(i32, i32)>,
    haul: Haul,
    arena: Option<Arena>,
    catalogue: Catalogue,
    counter: Counter,
    stop: &'a Stop,
}

impl<'a> Runner<'a> {
    pub fn new(rule: &Arc<Rule>, symmetry: Symmetry, stop: &'a Stop) -> Self {
        Self {
            soup: SoupId { rule: Arc::clone(rule), symmetry, seed: String::new() },
            cells: Vec::new(),
            haul: Haul::default(),
            arena: Arena::new(rule),
            catalogue: Catalogue::new(rule, stop),
            counter: Counter::default(),
            stop,
        }
    }

    /// Indices must rise from call to call. After an error, the soup has not been counted.
    pub fn count(&mut self, seed: &str, index: u64, ships: &Ships) -> lidka_analysis::Result<()> {
        let lifespan = self.settle(seed, index, ships)?;
        let Haul { species, objects } = &mut self.haul;
        species.extend(objects.iter().map(|object| self.counter.species(&object.form.apgcode)));
        self.counter.add(index, species, lifespan);
        Ok(())
    }

    /// Moves everything counted so far into `results`, which are empty.
    pub fn drain_into(&mut self, results: &mut Results, seed: &str) {
        self.counter.drain_into(results, seed);
    }

    /// Fills the haul, and returns the soup's lifespan if it settles.
    fn settle(
        &mut self,
        seed: &str,
        index: u64,
        ships: &Ships,
    ) -> lidka_analysis::Result<Option<u64>> {
        let Self { soup, cells, haul, arena, catalogue, counter, stop } = self;
        if stop.requested() {
            return Err(lidka_analysis::Error::Stopped);
        }
        soup.seed.clear();
        write!(soup.seed, "{seed}{index}").expect("a string has room");
        haul.species.clear();
        haul.objects.clear();
        if let Some(arena) = arena {
            soup.symmetry.fill(&soup.seed, cells);
            match arena.settle(cells, ships, catalogue, counter, haul) {
                Ok(lifespan) => return Ok(lifespan),
                Err(Unfinished::Failed(error)) => return Err(error),
                Err(Unfinished::Outgrown) => haul.species.clear(),
            }
        }
        // Runs are too short, and too often interrupted, for trials of other engines to pay.
        let options = Options { engine: EngineChoice::Tiles, threads: 1, ..Options::default() };
        let ash = settle(&soup.world(), catalogue, LIMITS, &options, stop)?;
        haul.species
            .extend(ash.restless.iter().map(|(growth, _)| counter.species(&growth.apgcode)));
        haul.objects = ash.objects;
        Ok(ash.restless.is_empty().then_some(ash.elapsed))
    }
}
