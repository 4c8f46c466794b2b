//! One thread's work: settling soups and counting their objects.

use std::sync::Arc;

use hashbrown::HashMap;
use lidka_analysis::ash::{Ash, Catalogue, Limits, settle};
use lidka_engines::{Options, Stop};
use lidka_rules::Rule;

use crate::ranges::Ranges;
use crate::results::{KEPT, Tally};
use crate::{Error, Result, Results, Search, SoupId, Symmetry};

/// Tighter than a census's, so that no soup holds up the search.
const LIMITS: Limits =
    Limits { generations: 1 << 17, spreading_generations: 1 << 13, growth: 1 << 15, first_look: 0 };

/// What trial soups have shown about a rule.
#[derive(Debug)]
pub(crate) struct Preparation;

impl Preparation {
    pub fn new(rule: &Arc<Rule>) -> Result<Self> {
        const TRIED: usize = 8;
        let stop = Stop::new();
        let mut catalogue = Catalogue::new(rule, &stop);
        let mut unsettled = 0;
        for index in 0..TRIED {
            let soup = SoupId {
                rule: Arc::clone(rule),
                symmetry: Symmetry::C1,
                seed: format!("trial_{index}"),
            };
            let ash = settle_slowly(&soup, &mut catalogue, &stop)
                .map_err(|cause| Error::Soup { soup: soup.to_string(), cause })?;
            unsettled += usize::from(!ash.restless.is_empty());
        }
        if 2 * unsettled >= TRIED {
            return Err(Error::Exploding { rule: rule.to_string(), unsettled, tried: TRIED });
        }
        Ok(Self)
    }
}

fn settle_slowly(
    soup: &SoupId,
    catalogue: &mut Catalogue,
    stop: &Stop,
) -> lidka_analysis::Result<Ash> {
    settle(&soup.world(), catalogue, LIMITS, &Options { threads: 1, ..Options::default() }, stop)
}

pub(crate) struct Runner<'a> {
    search: &'a Search,
    stop: &'a Stop,
    catalogue: Catalogue,
    done: Ranges,
    tallies: HashMap<String, Tally>,
    results: Results,
}

impl<'a> Runner<'a> {
    pub fn new(search: &'a Search, _: &Preparation, stop: &'a Stop) -> Self {
        let catalogue = Catalogue::new(search.rule(), stop);
        Self {
            search,
            stop,
            catalogue,
            done: Ranges::default(),
            tallies: HashMap::new(),
            results: Results::new(search),
        }
    }

    /// Indices must rise from call to call. After an error, the soup has not been counted.
    pub fn count(&mut self, index: u64) -> lidka_analysis::Result<()> {
        let ash = settle_slowly(&self.search.soup(index), &mut self.catalogue, self.stop)?;
        let seed = self.search.seed();
        for apgcode in ash
            .objects
            .iter()
            .map(|object| &object.form.apgcode)
            .chain(ash.restless.iter().map(|(growth, _)| &growth.apgcode))
        {
            let tally = self.tallies.entry_ref(apgcode.as_str()).or_default();
            tally.count += 1;
            if tally.samples.len() < KEPT
                && tally.samples.last().is_none_or(|(last, _)| *last != index)
            {
                tally.samples.push((index, seed.into()));
            }
        }
        if ash.restless.is_empty() {
            self.results.note_lifespan(ash.elapsed, (index, seed.into()));
        }
        self.done.insert(index..index + 1);
        Ok(())
    }

    /// Everything since the last call.
    pub fn take_results(&mut self) -> Results {
        let mut results = std::mem::replace(&mut self.results, Results::new(self.search));
        results.objects = self.tallies.drain().collect();
        results.done.insert(self.search.seed().into(), std::mem::take(&mut self.done));
        results
    }
}
