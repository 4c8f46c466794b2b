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

/// The generations from the start that were all counted, which thinning would otherwise hide.
#[derive(Clone)]
struct Unbroken {
    last: BigUint,
    peak: Sample,
}

/// Populations in order of generation.
#[derive(Clone, Default)]
pub(super) struct Samples {
    kept: Vec<Sample>,
    unbroken: Option<Unbroken>,
}

impl Samples {
    pub fn record(&mut self, generation: &BigUint, population: BigUint) {
        match self.kept.binary_search_by_key(&generation, |sample| &sample.generation) {
            Ok(index) => self.kept[index].population = population,
            Err(index) => {
                self.kept.insert(index, Sample { generation: generation.clone(), population })
            }
        }
        self.take_stock();
    }

    /// Takes pairs of a generation and its population.
    pub fn record_all(&mut self, pairs: Vec<(BigUint, BigUint)>) {
        self.kept.extend(
            pairs.into_iter().map(|(generation, population)| Sample { generation, population }),
        );
        self.kept.sort_by(|a, b| a.generation.cmp(&b.generation));
        self.kept.dedup_by(|a, b| a.generation == b.generation);
        self.take_stock();
    }

    fn take_stock(&mut self) {
        self.extend_unbroken();
        if self.kept.len() > MOST_SAMPLES {
            self.thin();
        }
    }

    fn extend_unbroken(&mut self) {
        let Some(first) = self.kept.first() else { return };
        let Unbroken { last, peak } = self.unbroken.get_or_insert_with(|| Unbroken {
            last: first.generation.clone(),
            peak: first.clone(),
        });
        let next = self.kept.partition_point(|sample| sample.generation <= *last);
        for sample in &self.kept[next..] {
            if sample.generation != &*last + 1u8 {
                break;
            }
            *last += 1u8;
            if sample.population > peak.population {
                peak.clone_from(sample);
            }
        }
    }

    fn thin(&mut self) {
        let (first, last) = (&self.kept[0], &self.kept[self.kept.len() - 1]);
        let width = (&last.generation - &first.generation) / SPANS + 1u8;
        let span = |sample: &Sample| (&sample.generation - &first.generation) / &width;
        let mut kept = vec![first, last];
        for samples in self.kept.chunk_by(|a, b| span(a) == span(b)) {
            kept.extend(samples.iter().min_by_key(|sample| &sample.population));
            kept.extend(samples.iter().max_by_key(|sample| &sample.population));
        }
        kept.sort_by_key(|sample| &sample.generation);
        kept.dedup_by_key(|sample| &sample.generation);
        self.kept = kept.into_iter().cloned().collect();
    }

    pub fn split_off(&mut self, from: &BigUint) -> Self {
        let first = self.kept.partition_point(|sample| sample.generation < *from);
        let tail =
            Self { kept: self.kept.drain(first..).collect(), unbroken: self.unbroken.clone() };
        // If the peak goes too, the next highest may have been thinned away.
        self.unbroken.take_if(|unbroken| unbroken.peak.generation >= *from);
        if let Some(Unbroken { last, .. }) = &mut self.unbroken
            && *last >= *from
        {
            *last = from - 1u8;
        }
        self.extend_unbroken();
        tail
    }

    pub fn append(&mut self, mut tail: Self) {
        self.kept.append(&mut tail.kept);
        let both = self.unbroken.take().into_iter().chain(tail.unbroken);
        self.unbroken = both.max_by(|a, b| a.last.cmp(&b.last));
        self.extend_unbroken();
    }

    pub fn last_generation(&self) -> Option<&BigUint> {
        self.kept.last().map(|sample| &sample.generation)
    }

    pub fn peak(&self) -> BigUint {
        let samples = self.kept.iter().chain(self.unbroken.as_ref().map(|unbroken| &unbroken.peak));
        samples.map(|sample| &sample.population).max().cloned().unwrap_or_default()
    }

    /// Whether every generation was counted, so that no higher peak can lie between the samples.
    pub fn is_complete(&self) -> bool {
        self.unbroken.as_ref().map(|unbroken| &unbroken.last) >= self.last_generation()
    }

    pub fn points(&self) -> impl Iterator<Item = (f64, f64)> {
        self.kept.iter().map(|sample| (roughly(&sample.generation), roughly(&sample.population)))
    }

    pub fn bytes(&self) -> usize {
        // Each of the two numbers has an allocation of its own.
        self.kept.len() * (size_of::<Sample>() + 64)
    }
}
