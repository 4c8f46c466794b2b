//! Any B/S rule, as a polynomial in the bits of the neighbour count.
//!
//! For a given count, the next state is one of four things: dead, alive, the centre or its
//! opposite. So are the coefficients of the polynomial, and each is therefore a load from a
//! four-entry table, at an offset that the rule fixes. No gate is spent on being general.

use lidka_rules::NeighbourhoodTable;

use crate::{Bits, Line, Logic};

#[derive(Clone, Copy, Debug)]
pub struct Totalistic {
    /// Entry n multiplies the product of the count bits that are set in n. Its low bit is its
    /// value for a dead centre, and the next for a live one.
    coefficients: [u8; 9],
}

impl Totalistic {
    /// `None` unless the rule depends only on the centre and the count.
    pub fn new(table: &NeighbourhoodTable) -> Option<Self> {
        let index_with = |count: usize| {
            let neighbours = (1 << count) - 1;
            neighbours & 0xF | neighbours >> 4 << 5
        };
        let counts = |centre| {
            (0..=8).fold(0, |counts, n| counts | u16::from(table.get(index_with(n) | centre)) << n)
        };
        let (births, survivals) = (counts(0), counts(NeighbourhoodTable::CENTRE));
        (*table == NeighbourhoodTable::totalistic(births, survivals))
            .then(|| Self::from_counts(births, survivals))
    }

    pub fn from_counts(births: u16, survivals: u16) -> Self {
        let outcome = |count: usize| (births >> count & 1 | (survivals >> count & 1) << 1) as u8;
        let coefficient =
            |term: usize| (0..=term).filter(|n| n & term == *n).fold(0, |sum, n| sum ^ outcome(n));
        Self { coefficients: std::array::from_fn(coefficient) }
    }

    /// The next state, given the bits of the count, lowest first.
    #[inline(always)]
    pub fn apply<B: Bits>(&self, alive: B, [ones, twos, fours, eights]: [B; 4]) -> B {
        let table = [B::zero(), !alive, alive, !B::zero()];
        let mut terms = [B::zero(); 9];
        for n in 0..9 {
            terms[n] = table[usize::from(self.coefficients[n] & 3)];
        }
        let low = (terms[0] ^ ones & terms[1]) ^ twos & (terms[2] ^ ones & terms[3]);
        let high = (terms[4] ^ ones & terms[5]) ^ twos & (terms[6] ^ ones & terms[7]);
        low ^ fours & high ^ eights & terms[8]
    }
}

impl Logic for Totalistic {
    #[inline(always)]
    fn next<B: Bits>(&self, above: &Line<B>, middle: &Line<B>, below: &Line<B>) -> B {
        self.apply(middle.cells[1], neighbour_count(above, middle, below))
    }
}

/// The bits of the number of live neighbours, lowest first.
#[inline(always)]
pub fn neighbour_count<B: Bits>(above: &Line<B>, middle: &Line<B>, below: &Line<B>) -> [B; 4] {
    let (beside_ones, beside_twos) = middle.outer_sum();
    let (ones, carry) = B::add_three(above.ones, beside_ones, below.ones);
    let (twos, fours) = B::add_three(above.twos, beside_twos, below.twos);
    [ones, twos ^ carry, fours ^ twos & carry, fours & (twos & carry)]
}
