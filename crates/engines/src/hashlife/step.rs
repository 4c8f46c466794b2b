//! How a step of any size divides among the levels of the tree.

use num_bigint::BigUint;

use super::store::Store;
use super::table::Nodes;

/// How far a square, 2^level cells wide, is advanced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// As far as its cells can tell: 2^(level - 2) generations.
    Full,
    /// The present step modulo that, which is never zero.
    Partial,
}

impl Pace {
    /// Where results at this pace are remembered.
    #[inline(always)]
    pub fn table(self, store: &Store) -> &Nodes {
        match self {
            Self::Full => &store.nodes,
            Self::Partial => &store.partials,
        }
    }
}

/// One pass over the tree.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Step {
    pub generations: BigUint,
    /// Whether it uses a B0 rule's table for odd generations. Such a step is one generation long,
    /// so full results never depend on this.
    pub odd: bool,
    /// Whether it starts from the pattern that was loaded rather than from the present one.
    pub is_leap: bool,
}

impl Step {
    /// The pace of a square's nine parts, and then of its four. Without the latter, their centres
    /// are taken as they are.
    #[inline]
    pub fn halves(&self, pace: Pace, level: u32) -> (Pace, Option<Pace>) {
        let half = u64::from(level - 3);
        match pace {
            Pace::Full => (Pace::Full, Some(Pace::Full)),
            Pace::Partial if self.generations.bit(half) => {
                let is_more = self.generations.trailing_zeros() < Some(half);
                (Pace::Full, is_more.then_some(Pace::Partial))
            }
            Pace::Partial => (Pace::Partial, None),
        }
    }

    /// The generations for a square of four leaves, and whether the first is odd.
    #[inline]
    pub fn at_bottom(&self, pace: Pace, level: u32) -> (u32, bool) {
        let full = 1 << (level - 2);
        match pace {
            Pace::Full => (full, false),
            Pace::Partial => {
                (self.generations.iter_u32_digits().next().unwrap_or(0) % full, self.odd)
            }
        }
    }
}
