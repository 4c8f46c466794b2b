//! Every generation from the start, as checkpoints to recompute from.
//!
//! The start and each edit are pinned. The board at any generation is the latest pin at or before
//! it, advanced; the other checkpoints only save time, and are thinned to fit a memory budget so
//! that they lie thickest around the generation on show.

mod checkpoint;
mod samples;

pub use checkpoint::Checkpoint;
use num_bigint::BigUint;
use samples::Samples;

use crate::protocol::Plot;
use crate::roughly;

const MOST_CHECKPOINTS: usize = 256;
const MOST_PINS: usize = 4096;

/// Checkpoints and populations in order of generation. A session's timeline starts with a pin;
/// the part that an edit cuts off is a timeline too.
#[derive(Clone, Default)]
pub(crate) struct Timeline {
    checkpoints: Vec<Checkpoint>,
    samples: Samples,
}

impl Timeline {
    pub fn starting_with(start: Checkpoint) -> Self {
        let mut timeline = Self::default();
        timeline.insert(start.pinned());
        timeline
    }

    pub fn start(&self) -> &Checkpoint {
        &self.checkpoints[0]
    }

    /// The furthest generation that has been reached.
    pub fn end(&self) -> &BigUint {
        self.samples.last_generation().unwrap_or(self.start().generation())
    }

    /// The last checkpoint that is not after `generation`, or else the start.
    pub fn latest(&self, generation: &BigUint) -> &Checkpoint {
        let after = self.checkpoints.partition_point(|known| known.generation() <= generation);
        &self.checkpoints[after.saturating_sub(1)]
    }

    pub fn pins(&self) -> impl DoubleEndedIterator<Item = &Checkpoint> {
        self.checkpoints.iter().filter(|checkpoint| checkpoint.is_pinned)
    }

    /// Adds a checkpoint, unless its generation has one.
    pub fn insert(&mut self, checkpoint: Checkpoint) {
        let generation = checkpoint.generation();
        if let Err(index) =
            self.checkpoints.binary_search_by_key(&generation, Checkpoint::generation)
        {
            self.samples.record(generation, checkpoint.world.pattern.population());
            self.checkpoints.insert(index, checkpoint);
        }
    }

    pub fn record_populations(&mut self, populations: Vec<(BigUint, BigUint)>) {
        self.samples.record_all(populations);
    }

    /// Removes everything from generation `from` on. Of that, it returns the populations, the pins
    /// and the checkpoint at `shown`, which are enough to bring it back.
    pub fn split_off(&mut self, from: &BigUint, shown: &BigUint) -> Self {
        let first = self.checkpoints.partition_point(|known| known.generation() < from);
        let mut checkpoints = self.checkpoints.split_off(first);
        checkpoints.retain(|checkpoint| checkpoint.is_pinned || checkpoint.generation() == shown);
        checkpoints.shrink_to_fit();
        Self { checkpoints, samples: self.samples.split_off(from) }
    }

    pub fn append(&mut self, mut tail: Self) {
        self.checkpoints.append(&mut tail.checkpoints);
        self.samples.append(tail.samples);
    }

    /// An upper bound, since checkpoints may share parts.
    pub fn bytes(&self) -> usize {
        self.checkpoints.iter().map(|checkpoint| checkpoint.bytes).sum::<usize>()
            + self.samples.bytes()
    }

    /// Drops checkpoints until they fit `budget`, but never the start, nor the latest ones at or
    /// before `shown` and `goal`.
    pub fn thin(&mut self, budget: usize, shown: &BigUint, goal: &BigUint) {
        let needed = [shown, goal].map(|generation| self.latest(generation).generation().clone());
        loop {
            let pins = self.pins().count();
            let crowded = self.checkpoints.len() - pins > MOST_CHECKPOINTS;
            if !crowded && pins <= MOST_PINS && self.bytes() <= budget {
                return;
            }
            // Pins get half of the budget, or there would be no room left to step back.
            let pinned_bytes: usize = self.pins().skip(1).map(|pin| pin.bytes).sum();
            if (pins > MOST_PINS || pinned_bytes > budget / 2) && self.forget_oldest_edit(&needed) {
                continue;
            }
            let Some(index) = self.least_useful(goal, &needed) else { return };
            self.checkpoints.remove(index);
        }
    }

    /// The checkpoint whose loss leaves the smallest gap, relative to its distance from `focus`.
    fn least_useful(&self, focus: &BigUint, needed: &[BigUint]) -> Option<usize> {
        let generation = |index: usize| self.checkpoints[index].generation();
        let loss = |index: usize| {
            let Some(next) = self.checkpoints.get(index + 1) else { return f64::INFINITY };
            let distance = generation(index).max(focus) - generation(index).min(focus);
            roughly(&(next.generation() - generation(index - 1))) / (roughly(&distance) + 1.0)
        };
        (1..self.checkpoints.len())
            .filter(|&index| {
                !self.checkpoints[index].is_pinned && !needed.contains(generation(index))
            })
            .map(|index| (loss(index), index))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, index)| index)
    }

    /// The edit then seems to have been made together with the next one.
    fn forget_oldest_edit(&mut self, needed: &[BigUint]) -> bool {
        let pins: Vec<_> =
            (1..self.checkpoints.len()).filter(|&at| self.checkpoints[at].is_pinned).collect();
        let stretch = pins.windows(2).map(|pair| pair[0]..pair[1]).find(|stretch| {
            self.checkpoints[stretch.clone()]
                .iter()
                .all(|known| !needed.contains(known.generation()))
        });
        stretch.map(|stretch| self.checkpoints.drain(stretch)).is_some()
    }

    pub fn peak(&self) -> BigUint {
        self.samples.peak()
    }

    pub fn is_peak_exact(&self) -> bool {
        self.samples.is_complete()
    }

    pub fn plot(&self) -> Plot {
        let (generations, populations): (Vec<_>, _) = self.samples.points().unzip();
        let edits = self.pins().skip(1).map(|pin| roughly(pin.generation())).collect();
        let ends = [generations.first(), generations.last()]
            .map(|end| end.copied().map(Plot::label).unwrap_or_default());
        Plot { generations, populations, edits, ends }
    }
}
