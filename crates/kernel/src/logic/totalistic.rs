//! Any B/S rule, as a polynomial in the bits of the total.
//!
//! For a given total, the next state is one of four things: dead, alive, the centre or its
//! opposite. So are the coefficients of the polynomial, and each is therefore a load from a
//! four-entry table, at an offset that the rule fixes. No gate is spent on being general.

use lidka_rules::NeighbourhoodTable;

use super::{Counting, Scratch, Total};
use crate::Bits;

/// The low bit is the value for a dead centre, and the next that for a live one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(usize)]
enum Coefficient {
    Zero,
    IsDead,
    IsAlive,
    One,
}

/// `TERMS` is 4 for the many rules in which only totals from 2 to 5 give life, and otherwise 10.
#[derive(Clone, Copy, Debug)]
pub struct Totalistic<const TERMS: usize> {
    /// Entry n multiplies the product of the variables that are set in n.
    coefficients: [Coefficient; TERMS],
}

impl<const TERMS: usize> Totalistic<TERMS> {
    /// `None` unless the rule depends only on the centre and the total, and fits the terms.
    pub fn new(table: &NeighbourhoodTable) -> Option<Self> {
        let index_with = |count: usize| {
            let neighbours = (1 << count) - 1;
            neighbours & 0xF | neighbours >> 4 << 5
        };
        let counts = |centre| {
            (0..=8).fold(0, |counts, n| counts | u16::from(table.get(index_with(n) | centre)) << n)
        };
        let (births, survivals) = (counts(0), counts(NeighbourhoodTable::CENTRE));
        Self::from_counts(births, survivals)
            .filter(|_| *table == NeighbourhoodTable::totalistic(births, survivals))
    }

    /// Bit n of each set stands for n live neighbours.
    pub fn from_counts(births: u16, survivals: u16) -> Option<Self> {
        let by_total = [births, survivals << 1];
        let fits = TERMS > 4 || (by_total[0] | by_total[1]) & !0b11_1100 == 0;
        let outcome = |variables: usize| {
            let total = if TERMS == 4 { [4, 5, 2, 3][variables] } else { variables };
            by_total[0] >> total & 1 | (by_total[1] >> total & 1) << 1
        };
        let coefficient = |term: usize| {
            let sum = (0..=term).filter(|n| n & term == *n).fold(0, |sum, n| sum ^ outcome(n));
            [Coefficient::Zero, Coefficient::IsDead, Coefficient::IsAlive, Coefficient::One]
                [usize::from(sum)]
        };
        fits.then(|| Self { coefficients: std::array::from_fn(coefficient) })
    }

    /// The terms `first` and the one after it.
    #[inline(always)]
    fn pair<B: Bits>(&self, table: &[B; 4], first: usize, ones: B) -> B {
        table[self.coefficients[first] as usize]
            ^ ones & table[self.coefficients[first + 1] as usize]
    }
}

impl<const TERMS: usize> Counting for Totalistic<TERMS> {
    #[inline(always)]
    fn outcome<B: Bits>(&self, alive: B, total: Total<B>, Scratch(table): &mut Scratch<B>) -> B {
        table[Coefficient::IsDead as usize] = !alive;
        table[Coefficient::IsAlive as usize] = alive;
        let [ones, twos, fours, eights] = total.bits();
        let low = self.pair(table, 0, ones) ^ twos & self.pair(table, 2, ones);
        if TERMS == 4 {
            return low & total.is_middling();
        }
        let high = self.pair(table, 4, ones) ^ twos & self.pair(table, 6, ones);
        low ^ fours & high ^ eights & self.pair(table, 8, ones)
    }
}
