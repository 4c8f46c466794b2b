//! One thread's census, in the form that is quickest to add to.

use hashbrown::HashMap;

use crate::Results;
use crate::ranges::Ranges;
use crate::results::{KEPT, Tally};

/// Stands for an apgcode within one [`Counter`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Species(usize);

#[derive(Default)]
struct Count {
    count: u64,
    samples: Vec<u64>,
}

#[derive(Default)]
pub(crate) struct Counter {
    species: HashMap<String, Species>,
    counts: Vec<Count>,
    done: Ranges,
    /// Generations and index, the longest first.
    longest: Vec<(u64, u64)>,
}

impl Counter {
    pub fn species(&mut self, apgcode: &str) -> Species {
        *self.species.entry_ref(apgcode).or_insert_with(|| {
            self.counts.push(Count::default());
            Species(self.counts.len() - 1)
        })
    }

    /// Counts one soup, whose index is above all before it. `lifespan` is `None` if it never ends.
    pub fn add(&mut self, index: u64, found: &[Species], lifespan: Option<u64>) {
        for species in found {
            let Count { count, samples } = &mut self.counts[species.0];
            *count += 1;
            if samples.len() < KEPT && samples.last() != Some(&index) {
                samples.push(index);
            }
        }
        if let Some(generations) = lifespan {
            self.longest.insert(
                self.longest.partition_point(|&(longer, _)| longer >= generations),
                (generations, index),
            );
            self.longest.truncate(KEPT);
        }
        self.done.insert(index..index + 1);
    }

    /// Moves everything counted so far into `results`, which are empty.
    pub fn drain_into(&mut self, results: &mut Results, seed: &str) {
        let soup = |index: u64| (index, seed.to_owned());
        for (apgcode, species) in &self.species {
            let Count { count, samples } = std::mem::take(&mut self.counts[species.0]);
            if count > 0 {
                results.objects.insert(
                    apgcode.clone(),
                    Tally { count, samples: samples.into_iter().map(soup).collect() },
                );
            }
        }
        results.longest =
            self.longest.drain(..).map(|(generations, index)| (generations, soup(index))).collect();
        results.done.insert(seed.into(), std::mem::take(&mut self.done));
    }
}
