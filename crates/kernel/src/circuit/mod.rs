//! Any 3 x 3 rule, as a small circuit on the nine cells and their total.
//!
//! [`drafts`] makes circuits that are right, and [`rewire`] makes the best of them smaller. The
//! result is interpreted here, or turned into machine code by [`crate::native`].

mod drafts;
pub mod netlist;
mod rewire;
pub mod tape;

use std::ops::{BitAnd, BitOr, BitXor, Not};

use arrayvec::ArrayVec;
use lidka_rules::NeighbourhoodTable;
use netlist::{Gate, Netlist, Op};
use rewire::{Truth, rewired};

use crate::logic::Total;
use crate::{Bits, Line};

/// The inputs are the cells, by their bit in a table's index, and then the parts of the total.
const CELLS: usize = 9;
const CENTRE: usize = 4;
const INPUTS: usize = CELLS + 4;
/// The gates that the total takes.
const TOTAL_GATES: usize = 13;
/// A diagram on nine cells has at most 141 nodes, of three gates each.
const MOST_SIGNALS: usize = 1 + INPUTS + 3 * 141;
/// Enough for most rules that people use.
const FEW_SIGNALS: usize = 60;
/// Rewiring may look at this many gates in all, which takes a millisecond or two.
const EFFORT: usize = 40_000;

#[derive(Clone, Debug)]
pub struct Circuit(Netlist);

impl Circuit {
    /// The table must leave empty space empty.
    pub fn new(table: &NeighbourhoodTable) -> Self {
        let netlist = Self::search(table);
        let Cases(outcomes) = netlist.evaluate(&mut inputs(&Cases::lines(), 0).to_vec());
        let made = NeighbourhoodTable::from_fn(|n| outcomes[n / 64] >> (n % 64) & 1 == 1);
        assert_eq!(made, *table, "a circuit must do what its table says");
        Self(netlist)
    }

    fn search(table: &NeighbourhoodTable) -> Netlist {
        let counting = drafts::by_counting(table);
        if !reads(&counting, |cell| cell < CELLS && cell != CENTRE) {
            return counting;
        }
        let draft = drafts::diagrams(table)
            .into_iter()
            .fold(counting, |best, other| if cost(&other) < cost(&best) { other } else { best });
        let mut inputs = inputs(&Cases::lines(), 0);
        // Saving a gate is not worth working out the total.
        if !reads(&draft, |input| input >= CELLS) {
            inputs[1 + CELLS..].fill(Cases::zero());
        }
        let moves = EFFORT / (draft.gates.len() + 30);
        rewired(draft, &inputs, moves)
    }

    /// The next states of the centres of all but the first and last of `N + 2` lines.
    #[inline(always)]
    pub fn interpret<B: Bits, const N: usize>(&self, lines: &[Line<B>]) -> [B; N] {
        // Out of line, since this is too much code to inline, and a large frame is slow to enter.
        match self.0.signals() <= FEW_SIGNALS {
            true => B::out_of_line(
                #[inline(always)]
                || self.run::<B, N, FEW_SIGNALS>(lines),
            ),
            false => B::out_of_line(
                #[inline(always)]
                || self.run::<B, N, MOST_SIGNALS>(lines),
            ),
        }
    }

    #[inline(always)]
    fn run<B: Bits, const N: usize, const SIGNALS: usize>(&self, lines: &[Line<B>]) -> [B; N] {
        // Clearing a plain array would take longer than most circuits do.
        let mut values = ArrayVec::<[B; N], SIGNALS>::new();
        let mut by_result = [[B::zero(); 1 + INPUTS]; N];
        for n in 0..N {
            by_result[n] = inputs(&lines[..N + 2], n);
        }
        for input in 0..=INPUTS {
            let mut value = [B::zero(); N];
            for n in 0..N {
                value[n] = by_result[n][input];
            }
            values.push(value);
        }
        for &Gate { op, inputs: [a, b] } in &self.0.gates {
            let (a, b) = (&values[usize::from(a)], &values[usize::from(b)]);
            let result = match op {
                Op::And => apply_to_all(Op::And, a, b),
                Op::Or => apply_to_all(Op::Or, a, b),
                Op::Xor => apply_to_all(Op::Xor, a, b),
                Op::AndNot => apply_to_all(Op::AndNot, a, b),
            };
            values.push(result);
        }
        values[usize::from(self.0.outputs[0])]
    }
}

#[inline(always)]
fn apply_to_all<B: Bits, const N: usize>(op: Op, a: &[B; N], b: &[B; N]) -> [B; N] {
    let mut results = *a;
    for n in 0..N {
        results[n] = op.apply(a[n], b[n]);
    }
    results
}

/// [`netlist::ZERO`] and the other inputs, for the centre of line `n + 1`.
#[inline(always)]
fn inputs<B: Bits>(lines: &[Line<B>], n: usize) -> [B; 1 + INPUTS] {
    let mut inputs = [B::zero(); 1 + INPUTS];
    for bit in 0..CELLS {
        inputs[1 + bit] = lines[n + 2 - bit / 3].cells[2 - bit % 3];
    }
    // Two results in a row have a pair of lines in common.
    let (pair, third) = (n | 1, if n.is_multiple_of(2) { n } else { n + 2 });
    let Total { ones, carry, twos, fours } =
        Total::new([&lines[pair], &lines[pair + 1]], &lines[third]);
    inputs[1 + CELLS..].copy_from_slice(&[ones, carry, twos, fours]);
    inputs
}

/// Whether any of the inputs that `is_sought` picks, counting from the first cell, is used.
fn reads(netlist: &Netlist, is_sought: impl Fn(usize) -> bool) -> bool {
    let used = netlist.gates.iter().flat_map(|gate| gate.inputs).chain(netlist.outputs.clone());
    used.map(usize::from).any(|signal| (1..=INPUTS).contains(&signal) && is_sought(signal - 1))
}

fn cost(netlist: &Netlist) -> usize {
    netlist.gates.len() + if reads(netlist, |input| input >= CELLS) { TOTAL_GATES } else { 0 }
}

/// A bit for each of the 512 neighbourhoods.
#[derive(Clone, Copy)]
struct Cases([u64; 8]);

impl Cases {
    /// The three lines of every neighbourhood.
    fn lines() -> [Line<Self>; 3] {
        let cell = |bit: usize| {
            let word = |n| (0..64).fold(0, |word, low| word | ((64 * n + low) >> bit & 1) << low);
            Self(std::array::from_fn(|n| word(n as u64)))
        };
        [8, 5, 2].map(|west| Line::new(cell(west), cell(west - 1), cell(west - 2)))
    }
}

impl Bits for Cases {
    fn zero() -> Self {
        Self([0; 8])
    }
}

impl Truth for Cases {
    #[inline(always)]
    fn is_zero(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    fn digest(self) -> u32 {
        let word = self.0.iter().fold(0u64, |digest, word| digest.rotate_left(11) ^ word);
        (word ^ word >> 29) as u32
    }
}

impl Not for Cases {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(u64::not))
    }
}

macro_rules! operator {
    ($name:ident, $method:ident) => {
        impl $name for Cases {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(std::array::from_fn(|n| self.0[n].$method(other.0[n])))
            }
        }
    };
}

operator!(BitAnd, bitand);
operator!(BitOr, bitor);
operator!(BitXor, bitxor);

#[cfg(test)]
mod tests {
    use rand_xoshiro::SplitMix64;
    use rand_xoshiro::rand_core::{Rng, SeedableRng};

    use super::*;

    fn gates_for(rule: &str) -> usize {
        let rule: lidka_rules::Rule = rule.parse().unwrap();
        let lidka_rules::Transition::Local(local) = rule.transition() else { unreachable!() };
        cost(&Circuit::new(&local.tables[0]).0)
    }

    #[test]
    fn well_known_rules_get_small_circuits() {
        for (rule, most) in [("B36/S23", 21), ("B3678/S34678", 24), ("B3/S2-i34q", 40)] {
            assert!(gates_for(rule) <= most, "{rule} takes {} gates", gates_for(rule));
        }
    }

    #[test]
    fn tables_that_see_any_set_of_cells_get_circuits_of_bounded_size() {
        let mut random = SplitMix64::seed_from_u64(1);
        for seen in (0..512).step_by(3).chain([511; 40]) {
            let words = [(); 8].map(|()| random.next_u64());
            let lives = |n: usize| n != 0 && words[n / 64] >> (n % 64) & 1 == 1;
            // `new` checks all 512 outcomes.
            let circuit = Circuit::new(&NeighbourhoodTable::from_fn(|index| lives(index & seen)));
            assert!(circuit.0.signals() <= MOST_SIGNALS);
        }
    }
}
