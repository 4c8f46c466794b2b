//! A pattern with its rule and its generation.

use std::sync::Arc;

use lidka_rules::{Rule, Topology};
use num_bigint::{BigInt, BigUint};

use crate::{BigRect, Pattern};

/// Everything that decides what happens next. B0 rules need the generation's parity, so the three
/// travel together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct World {
    pub pattern: Pattern,
    pub rule: Arc<Rule>,
    pub generation: BigUint,
}

impl World {
    /// A world at generation 0.
    pub fn new(pattern: Pattern, rule: impl Into<Arc<Rule>>) -> Self {
        Self { pattern, rule: rule.into(), generation: BigUint::ZERO }
    }

    /// The same rule and generation with other cells.
    #[must_use]
    pub fn with_pattern(&self, pattern: Pattern) -> Self {
        Self { pattern, rule: Arc::clone(&self.rule), generation: self.generation.clone() }
    }

    /// The world without any cells that lie outside its bounded grid.
    #[must_use]
    pub fn clipped_to_grid(&self) -> Self {
        let (Topology::Bounded(grid), Some(bounds)) = (self.rule.topology(), self.pattern.bounds())
        else {
            return self.clone();
        };
        let axis = |corner: i64, side: u32, start: &BigInt, length: &BigUint| match side {
            0 => (start.clone(), length.clone()),
            _ => (corner.into(), side.into()),
        };
        let (x, width) = axis(grid.corner().0, grid.width, &bounds.x, &bounds.width);
        let (y, height) = axis(grid.corner().1, grid.height, &bounds.y, &bounds.height);
        let inside = BigRect { x, y, width, height };
        if inside.union(&bounds) == inside {
            return self.clone();
        }
        self.with_pattern(self.pattern.clipped(&inside))
    }
}
