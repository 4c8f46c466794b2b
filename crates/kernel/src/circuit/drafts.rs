//! First circuits for a rule, to be made smaller afterwards.

use lidka_rules::NeighbourhoodTable;

use super::netlist::Netlist;
use super::rewire::rewired;
use super::tape::{Tape, Wire};
use super::{CELLS, CENTRE, INPUTS};
use crate::Bits;
use crate::logic::{Counting, Scratch, Total, Totalistic};

/// Enough to bring most B/S rules within a gate or two of the least, in under a millisecond.
const MOVES_PER_GATE: usize = 24;

/// The order in which a diagram tests cells. Going round the ring keeps isotropic rules small.
const ORDERS: [[usize; CELLS]; 3] =
    [[4, 8, 7, 6, 3, 0, 1, 2, 5], [8, 6, 0, 2, 7, 3, 1, 5, 4], [4, 7, 1, 3, 5, 8, 0, 6, 2]];

/// The B/S rule that is nearest to a table, with a test for each neighbourhood that it gets wrong.
/// This suits isotropic rules with few letters in their names.
pub fn by_counting(table: &NeighbourhoodTable) -> Netlist {
    // By the centre, the number of live neighbours, and the outcome.
    let mut cases: [[[Vec<u16>; 2]; CELLS]; 2] = Default::default();
    for index in 0..1 << CELLS {
        let neighbours = index as u16 & !(1 << CENTRE);
        cases[index >> CENTRE & 1][neighbours.count_ones() as usize][usize::from(table.get(index))]
            .push(neighbours);
    }
    let usually_lives = |[dying, living]: &[Vec<u16>; 2]| living.len() > dying.len();
    let [births, survivals] = cases.each_ref().map(|by_count| {
        by_count.iter().rev().fold(0, |counts, cases| counts << 1 | u16::from(usually_lives(cases)))
    });
    let base = counting(births, survivals);
    Tape::record(INPUTS, |inputs| {
        let (cells, total) = (&inputs[..CELLS], total_of(&inputs[CELLS..]));
        let mut next =
            base.evaluate(&mut [&[Wire::zero(), cells[CENTRE]], &inputs[CELLS..]].concat());
        for (alive, by_count) in cases.iter().enumerate() {
            for (count, cases) in by_count.iter().enumerate() {
                let wrong = &cases[usize::from(!usually_lives(cases))];
                let has_total = (0..3).fold(!Wire::zero(), |all, bit| {
                    all & total.bits()[bit].is((count + alive) >> bit & 1 == 1)
                });
                next =
                    next ^ cells[CENTRE].is(alive == 1) & has_total & shapes(wrong, count, cells);
            }
        }
        vec![next]
    })
}

fn total_of<B: Bits>(inputs: &[B]) -> Total<B> {
    Total { ones: inputs[0], carry: inputs[1], twos: inputs[2], fours: inputs[3] }
}

/// A B/S rule, from the centre and the four parts of the total.
fn counting(births: u16, survivals: u16) -> Netlist {
    fn record(logic: impl Counting) -> Netlist {
        Tape::record(5, |inputs| {
            vec![logic.outcome(inputs[0], total_of(&inputs[1..]), &mut Scratch::default())]
        })
    }
    let polynomial = match Totalistic::<4>::from_counts(births, survivals) {
        Some(logic) => record(logic),
        None => record(Totalistic::<10>::from_counts(births, survivals).expect("ten terms do")),
    };
    // A live centre is part of the total, so two cases cannot arise. They repeat the empty one.
    let possible = !(1 << 0b00001 | 1 << 0b11110);
    let inputs = [0, 0xAAAA_AAAA, 0xCCCC_CCCC, 0xF0F0_F0F0, 0xFF00_FF00, 0xFFFF_0000u32];
    let moves = MOVES_PER_GATE * polynomial.gates.len();
    rewired(polynomial, &inputs.map(|input| input & possible), moves)
}

/// Whether the neighbours are any of `sets`, given that `count` are alive. It is then enough to
/// find the live ones, or the dead ones if they are fewer.
fn shapes<B: Bits>(sets: &[u16], count: usize, cells: &[B]) -> B {
    let flip = if count <= 4 { 0 } else { 0x1FF ^ 1 << CENTRE };
    let sought: Vec<B> = cells.iter().map(|cell| cell.is(count <= 4)).collect();
    any_of(sets.iter().map(|set| set ^ flip).collect(), &sought)
}

/// Whether all the cells of any set are set, with the commonest cell factored out first.
fn any_of<B: Bits>(sets: Vec<u16>, cells: &[B]) -> B {
    let uses = |bit: usize| sets.iter().filter(|&set| set >> bit & 1 == 1).count();
    let commonest = (0..CELLS).max_by_key(|&bit| uses(bit)).filter(|&bit| uses(bit) > 0);
    let Some(bit) = commonest else { return B::zero().is(sets.is_empty()) };
    let (with, without): (Vec<u16>, _) = sets.iter().partition(|&set| set >> bit & 1 == 1);
    let rest = with.iter().map(|set| set ^ 1 << bit).collect();
    cells[bit] & any_of(rest, cells) | any_of(without, cells)
}

/// Decision diagrams, which suit any table.
pub fn diagrams(table: &NeighbourhoodTable) -> [Netlist; ORDERS.len()] {
    ORDERS.map(|order| Tape::record(INPUTS, |cells| vec![decide(table, &order, 0, cells)]))
}

/// The outcome, given that the cells which have been tested are as in `known`.
fn decide<'a>(
    table: &NeighbourhoodTable,
    untested: &[usize],
    known: usize,
    cells: &[Wire<'a>],
) -> Wire<'a> {
    let Some((&bit, rest)) = untested.split_first() else {
        return Wire::zero().is(!table.get(known));
    };
    match [known | 1 << bit, known].map(|known| decide(table, rest, known, cells)) {
        [if_alive, if_dead] if if_alive == if_dead => if_dead,
        [if_alive, if_dead] if if_alive == !if_dead => cells[bit] ^ if_dead,
        [if_alive, if_dead] if if_alive == !Wire::zero() => cells[bit] | if_dead,
        [if_alive, if_dead] if if_dead == !Wire::zero() => !cells[bit] | if_alive,
        [if_alive, if_dead] => cells[bit].select(if_alive, if_dead),
    }
}
