//! Larger than Life and HROT: rules that sum over a wide neighbourhood.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::local::live_or_decay;

/// A rule that sees a cell's state and a weighted sum of the cells around it.
///
/// The sum is that of `weight(dx, dy) * state_weight(state)` over all offsets within
/// [`RangeRule::reach`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RangeRule {
    pub range: u32,
    /// Above 2, a cell that fails to survive decays through the higher states, as in Generations.
    pub states: u16,
    pub shape: Shape,
    /// Whether the weights are turned upside down for cells with odd x + y. On a bounded grid, x
    /// and y count from its corner, as in Golly.
    pub triangular: bool,
    /// What each state adds to a sum; state 0 adds nothing. Empty if only state 1 counts.
    pub state_weights: Vec<i32>,
    /// For steps from even and from odd generations; they differ only under B0.
    pub sums: [Sums; 2],
}

/// Which cells within range are neighbours. Only the last two can include the centre.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Moore,
    VonNeumann,
    Circular,
    Euclidean,
    Cross,
    Saltire,
    Star,
    Hash,
    Checkerboard,
    AlignedCheckerboard,
    Hexagonal,
    Asterisk,
    Tripod,
    Triangular,
    Gaussian,
    /// A weight for each cell within range, row by row.
    Weighted(Arc<[i8]>),
}

/// The sums that give life, as sorted intervals that do not touch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sums {
    pub births: Vec<RangeInclusive<i32>>,
    pub survivals: Vec<RangeInclusive<i32>>,
}

impl RangeRule {
    /// The greatest offset of a neighbour along an axis.
    pub fn reach(&self) -> u32 {
        if self.shape == Shape::Triangular { 2 * self.range } else { self.range }
    }

    /// The weight of the cell at (dx, dy) from a cell with even x + y.
    #[inline]
    pub fn weight(&self, dx: i32, dy: i32) -> i32 {
        let (r, x, y) = (self.range.cast_signed(), dx.abs(), dy.abs());
        if x > self.reach().cast_signed() || y > r {
            return 0;
        }
        let included = match &self.shape {
            Shape::Moore => true,
            Shape::VonNeumann => x + y <= r,
            Shape::Circular => x * x + y * y <= r * r + r,
            Shape::Euclidean => x * x + y * y <= r * r,
            Shape::Cross => x == 0 || y == 0,
            Shape::Saltire => x == y,
            Shape::Star => x == 0 || y == 0 || x == y,
            Shape::Hash => x == 1 || y == 1,
            Shape::Checkerboard => (x + y) % 2 == 1,
            Shape::AlignedCheckerboard => (x + y) % 2 == 0,
            Shape::Hexagonal => (dx - dy).abs() <= r,
            Shape::Asterisk => x == 0 || y == 0 || dx == dy,
            Shape::Tripod => dx.min(dy) < 0 && dx.max(dy) == 0 || dx > 0 && dx == dy,
            Shape::Triangular => x <= 2 * r - y + i32::from(dy < 0),
            Shape::Gaussian => return (r + 1 - x) * (r + 1 - y),
            Shape::Weighted(weights) => {
                return weights[((dy + r) * (2 * r + 1) + dx + r) as usize].into();
            }
        };
        i32::from(included && (x, y) != (0, 0))
    }

    /// The sums of the negative and of the positive weights.
    pub fn weight_totals(&self) -> (i32, i32) {
        let offsets = -self.reach().cast_signed()..=self.reach().cast_signed();
        let rows = offsets.clone().map(|dy| offsets.clone().map(move |dx| self.weight(dx, dy)));
        rows.flatten().fold((0, 0), |(low, high), w| (low + w.min(0), high + w.max(0)))
    }

    pub fn state_weight(&self, state: u8) -> i32 {
        self.state_weights.get(usize::from(state)).copied().unwrap_or((state == 1).into())
    }

    /// The state after `state`, for a step from an even generation or an `odd` one.
    pub fn next(&self, state: u8, sum: i32, odd: bool) -> u8 {
        let Sums { births, survivals } = &self.sums[usize::from(odd)];
        let wanted = if state == 0 { births } else { survivals };
        live_or_decay(state, wanted.iter().any(|interval| interval.contains(&sum)), self.states)
    }
}
