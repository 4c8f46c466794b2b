//! B3/S23, fixed at compile time.

use super::{Counting, Scratch, Total};
use crate::Bits;

/// The total must be 3, or 4 with the centre alive. With the sums, that takes twenty two-input
/// gates a cell, or nine with three inputs.
#[derive(Clone, Copy, Debug)]
pub struct Life;

impl Counting for Life {
    #[inline(always)]
    fn outcome<B: Bits>(&self, alive: B, total: Total<B>, _: &mut Scratch<B>) -> B {
        let Total { ones, carry, twos, fours } = total;
        if B::TERNARY {
            // These tables come from an exhaustive search and have no plainer meaning.
            let first = B::ternary::<0x16>(ones, carry, fours);
            let second = B::ternary::<0xD6>(twos, fours, first);
            return B::ternary::<0x0E>(second, ones, alive);
        }
        let (middling, below_four) = total.is_middling();
        (ones | alive) & middling & !(ones ^ below_four)
    }
}
