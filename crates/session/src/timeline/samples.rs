//! The populations that the plot shows.

use num_bigint::BigUint;

use crate::roughly;

const MOST_SAMPLES: usize = 768;
/// Thinning keeps the highest and lowest population in each of this many equal spans.
const SPANS: u32 = 192;

#[derive(Clone)]
struct Sample {
    generation: BigUint,
    population: BigUint,
}

/// Populations in order of generation.
#[derive(Clone, Default)]
pub(super) struct Samples(Vec<Sample>);

impl Samples {
    pub fn record(&mut self, generation: &BigUint, population: BigUint) {
        match self.0.binary_search_by_key(&generation, |sample| &sample.generation) {
            Ok(index) => self.0[index].population = population,
            Err(index) => {
                self.0.insert(index, Sample { generation: generation.clone(), population })
            }
        }
        if self.0.len() > MOST_SAMPLES {
            self.thin();
        }
    }

    /// Takes pairs of a generation and its population.
    pub fn record_all(&mut self, pairs: Vec<(BigUint, BigUint)>) {
        self.0.extend(
            pairs.into_iter().map(|(generation, population)| Sample { generation, population }),
        );
        self.0.sort_by(|a, b| a.generation.cmp(&b.generation));
        self.0.dedup_by(|a, b| a.generation == b.generation);
        if self.0.len() > MOST_SAMPLES {
            self.thin();
        }
    }

    fn thin(&mut self) {
        let (first, last) = (&self.0[0], &self.0[self.0.len() - 1]);
        let width = (&last.generation - &first.generation) / SPANS + 1u8;
        let span = |sample: &Sample| (&sample.generation - &first.generation) / &width;
        let mut kept = vec![first, last];
        for samples in self.0.chunk_by(|a, b| span(a) == span(b)) {
            kept.extend(samples.iter().min_by_key(|sample| &sample.population));
            kept.extend(samples.iter().max_by_key(|sample| &sample.population));
        }
        kept.sort_by_key(|sample| &sample.generation);
        kept.dedup_by_key(|sample| &sample.generation);
        self.0 = kept.into_iter().cloned().collect();
    }

    pub fn split_off(&mut self, from: &BigUint) -> Self {
        let first = self.0.partition_point(|sample| sample.generation < *from);
        Self(self.0.drain(first..).collect())
    }

    pub fn append(&mut self, mut tail: Self) {
        self.0.append(&mut tail.0);
    }

    pub fn last_generation(&self) -> Option<&BigUint> {
        self.0.last().map(|sample| &sample.generation)
    }

    pub fn peak(&self) -> BigUint {
        self.0.iter().map(|sample| &sample.population).max().cloned().unwrap_or_default()
    }

    pub fn points(&self) -> impl Iterator<Item = (f64, f64)> {
        self.0.iter().map(|sample| (roughly(&sample.generation), roughly(&sample.population)))
    }

    pub fn bytes(&self) -> usize {
        // Each of the two numbers has an allocation of its own.
        self.0.len() * (size_of::<Sample>() + 64)
    }
}
