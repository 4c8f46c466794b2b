//! Sets of soup indices.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// Ranges that are in order, not empty, and neither touch nor overlap.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<Range<u64>>")]
pub(crate) struct Ranges(Vec<Range<u64>>);

impl Ranges {
    pub fn as_slice(&self) -> &[Range<u64>] {
        &self.0
    }

    pub fn count(&self) -> u64 {
        self.0.iter().map(|range| range.end - range.start).sum()
    }

    pub fn insert(&mut self, mut range: Range<u64>) {
        if range.is_empty() {
            return;
        }
        let first = self.0.partition_point(|held| held.end < range.start);
        let end = self.0.partition_point(|held| held.start <= range.end);
        if first < end {
            range = range.start.min(self.0[first].start)..range.end.max(self.0[end - 1].end);
        }
        self.0.splice(first..end, [range]);
    }

    /// The parts of `range` that are in the set.
    pub fn within(&self, range: Range<u64>) -> impl Iterator<Item = Range<u64>> {
        let first = self.0.partition_point(|held| held.end <= range.start);
        let clipped = self.0[first..]
            .iter()
            .map(move |held| held.start.max(range.start)..held.end.min(range.end));
        clipped.take_while(|part| !part.is_empty())
    }

    /// The parts of `range` that are not in the set.
    pub fn missing(&self, range: Range<u64>) -> Vec<Range<u64>> {
        let mut start = range.start;
        let held = self.within(range.clone()).chain(std::iter::once(range.end..range.end));
        held.map(|part| std::mem::replace(&mut start, part.end)..part.start)
            .filter(|gap| !gap.is_empty())
            .collect()
    }
}

impl From<Vec<Range<u64>>> for Ranges {
    fn from(ranges: Vec<Range<u64>>) -> Self {
        let mut set = Self::default();
        for range in ranges {
            set.insert(range);
        }
        set
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn ranges_behave_as_a_set_of_numbers(
            ends in prop::collection::vec((0u64..40, 0u64..40), 0..6),
            (from, to) in (0u64..40, 0u64..40),
        ) {
            let ranges: Vec<_> = ends.into_iter().map(|(start, end)| start..end).collect();
            let held = |index: &u64| ranges.iter().any(|range| range.contains(index));
            let set = Ranges::from(ranges.clone());
            prop_assert_eq!(set.count(), (0..40).filter(held).count() as u64);
            prop_assert!(set.0.windows(2).all(|pair| pair[0].end < pair[1].start));
            prop_assert!(set.within(from..to).flatten().eq((from..to).filter(held)));
            prop_assert!(set.missing(from..to).into_iter().flatten().eq((from..to).filter(|index| !held(index))));
        }
    }
}
