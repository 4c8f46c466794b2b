//! Any 3 x 3 rule, as a decision diagram whose nodes are interpreted as multiplexers.

use arrayvec::ArrayVec;
use hashbrown::HashMap;
use lidka_rules::NeighbourhoodTable;

use crate::{Bits, Line};

/// Registers 0 to 8 hold the cells, by their bit in a table's index; then come the constants.
const DEAD: u8 = 9;
const ALIVE: u8 = 10;
const FIRST_GATE: usize = 11;

/// The order in which cells are tested. Going round the ring keeps isotropic rules small.
const ORDERS: [[u8; 9]; 3] =
    [[4, 8, 7, 6, 3, 0, 1, 2, 5], [8, 6, 0, 2, 7, 3, 1, 5, 4], [4, 7, 1, 3, 5, 8, 0, 6, 2]];

#[derive(Clone, Debug)]
pub struct Circuit {
    /// The cell to test, and the registers to take if it is alive and if it is dead. A diagram on
    /// nine inputs has at most 141 nodes.
    gates: Vec<[u8; 3]>,
    output: u8,
}

impl Circuit {
    pub fn new(table: &NeighbourhoodTable) -> Self {
        let [first, others @ ..] = ORDERS.map(|order| Self::in_order(table, order));
        others.into_iter().fold(first, |best, other| {
            if other.gates.len() < best.gates.len() { other } else { best }
        })
    }

    fn in_order(table: &NeighbourhoodTable, order: [u8; 9]) -> Self {
        let mut circuit = Self { gates: Vec::new(), output: DEAD };
        circuit.output = circuit.decide(table, &order, 0, &mut HashMap::new());
        circuit
    }

    /// The register that holds the result, given the cells that are set in `known`.
    fn decide(
        &mut self,
        table: &NeighbourhoodTable,
        untested: &[u8],
        known: usize,
        made: &mut HashMap<[u8; 3], u8>,
    ) -> u8 {
        let Some((&cell, rest)) = untested.split_first() else {
            return if table.get(known) { ALIVE } else { DEAD };
        };
        match [known | 1 << cell, known].map(|known| self.decide(table, rest, known, made)) {
            [ALIVE, DEAD] => cell,
            [if_alive, if_dead] if if_alive == if_dead => if_dead,
            [if_alive, if_dead] => {
                *made.entry([cell, if_alive, if_dead]).or_insert_with_key(|&gate| {
                    self.gates.push(gate);
                    (FIRST_GATE + self.gates.len() - 1) as u8
                })
            }
        }
    }

    /// Roughly, in instructions.
    pub fn cost(&self) -> usize {
        15 + 8 * self.gates.len()
    }

    #[inline(always)]
    pub fn evaluate<B: Bits, const N: usize>(&self, lines: &[Line<B>]) -> [B; N] {
        // Clearing a plain array of this size would take longer than most circuits do.
        let mut registers = ArrayVec::<[B; N], { FIRST_GATE + 141 }>::new();
        for bit in 0..9 {
            let mut cells = [B::zero(); N];
            for n in 0..N {
                cells[n] = lines[n + 2 - bit / 3].cells[2 - bit % 3];
            }
            registers.push(cells);
        }
        registers.push([B::zero(); N]);
        registers.push([!B::zero(); N]);
        for &[cell, if_alive, if_dead] in &self.gates {
            let mut result = registers[usize::from(cell)];
            let (if_alive, if_dead) =
                (&registers[usize::from(if_alive)], &registers[usize::from(if_dead)]);
            for n in 0..N {
                result[n] = result[n].select(if_alive[n], if_dead[n]);
            }
            registers.push(result);
        }
        registers[usize::from(self.output)]
    }
}
