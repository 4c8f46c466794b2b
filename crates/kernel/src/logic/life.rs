//! B3/S23, fixed at compile time.

use super::{Line, Logic, Scratch, Total};
use crate::Bits;

/// With the sums of the lines, a cell takes seventeen two-input gates, or nine with three inputs.
/// Both circuits come from searches, and have no plain reading.
#[derive(Clone, Copy, Debug)]
pub struct Life;

/// Two calls that swap `middle` and `near` share two gates.
#[inline(always)]
fn outcome<B: Bits>(far: &Line<B>, middle: &Line<B>, near: &Line<B>) -> B {
    let [west, alive, east] = middle.cells;
    if B::TERNARY {
        let Total { ones, carry, twos, fours } = Total::new([middle, near], far);
        let first = B::ternary::<0x16>(ones, carry, fours);
        let second = B::ternary::<0xD6>(twos, fours, first);
        return B::ternary::<0x0E>(second, ones, alive);
    }
    let outer_ones = far.ones ^ near.ones;
    let ones_differ = (middle.ones ^ near.ones) | outer_ones;
    let has_odd_neighbours = outer_ones ^ (west ^ east);
    let may_survive = alive & !(middle.twos & !ones_differ);
    let is_wrong_parity = (middle.twos ^ near.twos) ^ far.twos ^ ones_differ;
    (has_odd_neighbours | may_survive) & !is_wrong_parity & !(far.twos & near.twos)
}

impl Logic for Life {
    #[inline(always)]
    fn next<B: Bits>(&self, above: &Line<B>, middle: &Line<B>, below: &Line<B>) -> B {
        outcome(above, middle, below)
    }

    #[inline(always)]
    fn next_two<B: Bits>(
        &self,
        [above, upper, lower, below]: [&Line<B>; 4],
        _: &mut Scratch<B>,
    ) -> [B; 2] {
        [outcome(above, upper, lower), outcome(below, lower, upper)]
    }
}
