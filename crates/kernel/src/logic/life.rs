//! B3/S23, fixed at compile time.

use crate::{Bits, Line, Logic};

/// Nineteen two-input gates a cell, or nine with three inputs, counting the line's own sum.
#[derive(Clone, Copy, Debug)]
pub struct Life;

impl Logic for Life {
    #[inline(always)]
    fn next<B: Bits>(&self, above: &Line<B>, middle: &Line<B>, below: &Line<B>) -> B {
        let alive = middle.cells[1];
        if B::TERNARY {
            // The total of all nine must be 3, or 4 with the centre alive. The last three tables
            // come from an exhaustive search and have no plainer meaning.
            let (ones, carry) = B::add_three(above.ones, middle.ones, below.ones);
            let (twos, fours) = B::add_three(above.twos, middle.twos, below.twos);
            let first = B::ternary::<0x16>(ones, carry, fours);
            let second = B::ternary::<0xD6>(twos, fours, first);
            return B::ternary::<0x0E>(second, ones, alive);
        }
        let (beside_ones, beside_twos) = middle.outer_sum();
        let (odd, carry) = B::add_three(above.ones, beside_ones, below.ones);
        // There are two or three neighbours when exactly one of the four twos is set.
        let odd_twos = (above.twos ^ below.twos) ^ (beside_twos ^ carry);
        let one_pair_in_use = (above.twos | below.twos) ^ (beside_twos | carry);
        (odd | alive) & odd_twos & one_pair_in_use
    }
}
