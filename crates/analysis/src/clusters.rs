//! Groups of cells that lie near each other.

use crate::shape::Shape;

/// Union-find over the numbers below some count.
pub(crate) struct Sets {
    /// Never greater than the index, so the least member stands for its set.
    parents: Vec<usize>,
}

/// The set that each item belongs to. Sets are numbered in the order of their first items.
pub(crate) struct Labels {
    pub of: Vec<usize>,
    pub count: usize,
}

impl Sets {
    pub fn new(items: usize) -> Self {
        Self { parents: (0..items).collect() }
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b)] = a.min(b);
    }

    fn root(&mut self, mut item: usize) -> usize {
        while self.parents[item] != item {
            self.parents[item] = self.parents[self.parents[item]];
            item = self.parents[item];
        }
        item
    }

    pub fn labels(self) -> Labels {
        let (mut of, mut count) = (self.parents, 0);
        for item in 0..of.len() {
            let is_root = of[item] == item;
            of[item] = if is_root { count } else { of[of[item]] };
            count += usize::from(is_root);
        }
        Labels { of, count }
    }
}

/// Labels the cells so that any two up to `reach` apart along both axes share a label.
pub(crate) fn label(shape: &Shape, reach: i64) -> Labels {
    let cells = shape.cells();
    let mut sets = Sets::new(cells.len());
    for (index, pair) in cells.windows(2).enumerate() {
        if pair[0].y == pair[1].y && pair[1].x - pair[0].x <= reach {
            sets.join(index, index + 1);
        }
    }
    for rows_up in 1..=reach {
        let (mut first, mut end) = (0, 0);
        for (index, cell) in cells.iter().enumerate() {
            let before =
                |other: usize, x: i64| (cells[other].y, cells[other].x) < (cell.y - rows_up, x);
            while before(first, cell.x - reach) {
                first += 1;
            }
            while before(end, cell.x + reach + 1) {
                end += 1;
            }
            // The cells between these two are joined to one of them along their own row.
            if first < end {
                sets.join(index, first);
                sets.join(index, end - 1);
            }
        }
    }
    sets.labels()
}

/// The cells of `live`, grouped as [`label`] groups the places of `envelope`, which covers them.
pub(crate) fn within(live: &Shape, envelope: &Shape, reach: i64) -> Vec<Shape> {
    let labels = label(envelope, reach);
    let mut clusters =
        live.partition(live.indices_in(envelope).map(|index| labels.of[index]), labels.count);
    clusters.retain(|cluster| cluster.population() > 0);
    clusters
}

#[cfg(test)]
mod tests {
    use lidka_pattern::Cell;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn labels_match_joining_every_near_pair(
            places in prop::collection::vec((0i64..30, 0i64..30), 0..60),
            reach in 1i64..5,
        ) {
            let shape = Shape::new(places.into_iter().map(|(x, y)| Cell { x, y, state: 1 }).collect());
            let mut sets = Sets::new(shape.cells().len());
            for (i, a) in shape.cells().iter().enumerate() {
                for (j, b) in shape.cells().iter().enumerate() {
                    if (a.x - b.x).abs().max((a.y - b.y).abs()) <= reach {
                        sets.join(i, j);
                    }
                }
            }
            prop_assert_eq!(label(&shape, reach).of, sets.labels().of);
        }
    }
}
