//! Finds a way to sum over a neighbourhood whose cost does not grow with its range.
//!
//! Replace each cell by the running total of the cells from it onward in some direction. Any
//! stretch of equal weights in that direction is then the difference of two totals. Doing so for
//! each direction in which a shape's edges run leaves only a few *taps*, at its corners. Circles,
//! with edges in all directions, keep a number of taps in proportion to their range.

use std::collections::BTreeMap;

use lidka_rules::{RangeRule, Shape};

/// A step to a later cell in reading order: (dx, dy).
pub(super) type Direction = (i32, i32);

const ACROSS: Direction = (1, 0);
const DOWN: Direction = (0, 1);
const FALLING: Direction = (1, 1);
const RISING: Direction = (-1, 1);

/// The weights of the totals that make up a sum, by (dy, dx) from the cell.
pub(super) type Taps = BTreeMap<(i32, i32), i32>;

pub(super) struct Plan {
    /// Whether to start from the sums of the columns within range, rather than from single cells.
    pub from_columns: bool,
    pub directions: Vec<Direction>,
    /// For cells with even x + y and, if the rule is triangular, for the others.
    pub taps: Vec<Taps>,
    /// What the sums count the centre as, beyond its own weight. A hole would cost taps.
    pub extra_centre: i32,
}

impl Plan {
    pub fn new(rule: &RangeRule) -> Self {
        let reach = rule.reach().cast_signed();
        if rule.shape == Shape::Moore {
            let row: Taps = (-reach..=reach).map(|dx| ((0, dx), 1)).collect();
            let plan =
                |directions, taps| Self { from_columns: true, directions, taps, extra_centre: 1 };
            return cheapest([
                plan(vec![ACROSS], vec![differences(&row, ACROSS)]),
                plan(vec![], vec![row]),
            ]);
        }
        let edges = match rule.shape {
            Shape::VonNeumann | Shape::Saltire => vec![FALLING, RISING],
            Shape::Star => vec![DOWN, ACROSS, FALLING, RISING],
            Shape::Checkerboard | Shape::AlignedCheckerboard => vec![(0, 2), (2, 0)],
            Shape::Hexagonal | Shape::Asterisk | Shape::Tripod => vec![DOWN, ACROSS, FALLING],
            Shape::Triangular => vec![FALLING, RISING, ACROSS],
            Shape::Gaussian => vec![DOWN, DOWN, ACROSS, ACROSS],
            _ => vec![DOWN, ACROSS],
        };
        let has_hole =
            !matches!(rule.shape, Shape::Gaussian | Shape::Weighted(_) | Shape::Checkerboard);
        let extra_centre = i32::from(has_hole);
        let flips: &[i32] = if rule.triangular { &[1, -1] } else { &[1] };
        let weight = |flip: i32, dx, dy| match (dx, dy) {
            (0, 0) => rule.weight(0, 0) + extra_centre,
            _ => rule.weight(dx, flip * dy),
        };
        let plan = |directions: &[Direction], taps| Self {
            from_columns: false,
            directions: directions.into(),
            taps,
            extra_centre,
        };

        // The first differences come straight from the rule, which may have a million weights.
        let (x, y) = edges[0];
        let first = |&flip: &i32| {
            tabulate(reach + 2, |dx, dy| weight(flip, dx, dy) - weight(flip, dx - x, dy - y))
        };
        let mut plans = vec![plan(&edges[..1], flips.iter().map(first).collect())];
        for count in 1..edges.len() {
            let taps = plans[count - 1].taps.iter().map(|taps| differences(taps, edges[count]));
            plans.push(plan(&edges[..=count], taps.collect()));
        }
        if reach < 8 || matches!(rule.shape, Shape::Weighted(_)) {
            let plain = |&flip: &i32| tabulate(reach, |dx, dy| weight(flip, dx, dy));
            plans.push(plan(&[], flips.iter().map(plain).collect()));
        }
        cheapest(plans)
    }

    /// In taps. Running totals are taken over the margins too, and along a row take three passes.
    fn cost(&self) -> usize {
        let totals = self.directions.iter().map(|&(_, dy)| if dy == 0 { 16 } else { 5 });
        let taps =
            self.taps.iter().flat_map(Taps::values).map(|weight| weight.abs().min(2) as usize);
        totals.chain(taps).sum()
    }
}

fn cheapest(plans: impl IntoIterator<Item = Plan>) -> Plan {
    plans.into_iter().min_by_key(Plan::cost).expect("every shape has a plan")
}

fn tabulate(reach: i32, weight: impl Fn(i32, i32) -> i32) -> Taps {
    let offsets = (-reach..=reach).flat_map(|dy| (-reach..=reach).map(move |dx| (dy, dx)));
    offsets.map(|(dy, dx)| ((dy, dx), weight(dx, dy))).filter(|&(_, weight)| weight != 0).collect()
}

/// The taps that give the same sum from running totals in `direction`.
fn differences(taps: &Taps, (x, y): Direction) -> Taps {
    let mut result = taps.clone();
    for (&(dy, dx), weight) in taps {
        *result.entry((dy + y, dx + x)).or_default() -= weight;
    }
    result.retain(|_, weight| *weight != 0);
    result
}
