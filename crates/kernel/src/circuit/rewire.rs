//! Making a netlist smaller by a random walk among those that do the same.
//!
//! A move picks a gate, finds the cases in which its value matters, and looks for another gate that
//! agrees with it in those. Most moves gain nothing, but they lead to ones that do.

use arrayvec::ArrayVec;
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::netlist::{Gate, Netlist, Op, Signal};
use crate::Bits;

/// Random gates that a move may build on, which lets it regroup two gates at once.
const SPARE_GATES: usize = 16;
/// How far the walk may stray above the smallest netlist so far, in gates.
const LEEWAY: usize = 2;
/// A move tries pairs among no more signals than this.
const MOST_CANDIDATES: usize = 16;

/// A signal's value in every case, one to a bit.
pub trait Truth: Bits {
    fn is_zero(self) -> bool;

    /// A short summary, such that the digest of `a ^ b` is the `^` of theirs.
    fn digest(self) -> u32;
}

impl Truth for u32 {
    fn is_zero(self) -> bool {
        self == 0
    }

    fn digest(self) -> u32 {
        self
    }
}

/// The smallest netlist met in `moves` moves. It has one output, and `inputs` are the values of
/// its inputs in all the cases that can arise. One that is never set is left unused.
pub fn rewired<T: Truth>(netlist: Netlist, inputs: &[T], moves: usize) -> Netlist {
    let mut walk = Walk {
        netlist: netlist.clone(),
        values: inputs.to_vec(),
        flipped: Vec::new(),
        random: SplitMix64::seed_from_u64(0),
        usable: Vec::new(),
        is_paid_for: Vec::new(),
        options: Vec::new(),
    };
    walk.netlist.evaluate(&mut walk.values);
    let mut best = netlist;
    for _ in 0..moves {
        if best.gates.is_empty() {
            break;
        }
        walk.step(best.gates.len() + LEEWAY);
        if walk.netlist.gates.len() < best.gates.len() {
            best.clone_from(&walk.netlist);
        }
    }
    best
}

struct Walk<T> {
    netlist: Netlist,
    values: Vec<T>,
    /// The values if the gate in hand gave the opposite.
    flipped: Vec<T>,
    random: SplitMix64,
    /// The signals that do not depend on the gate in hand.
    usable: Vec<Signal>,
    /// Whether a signal is needed whatever becomes of the gate in hand.
    is_paid_for: Vec<bool>,
    options: Vec<Gate>,
}

impl<T: Truth> Walk<T> {
    fn below(&mut self, bound: usize) -> usize {
        ((u64::from(self.random.next_u32()) * bound as u64) >> 32) as usize
    }

    fn step(&mut self, most_gates: usize) {
        let size = self.netlist.gates.len();
        let number = self.below(size);
        let (signal, old) = (self.netlist.inputs + number, self.netlist.gates[number]);
        let matters = self.where_it_matters(signal);
        self.add_spare_gates(old);
        self.find_options(self.values[signal], matters);
        self.mark_paid_for(signal);

        let mut choice = (usize::MAX, 0, old);
        for nth in 0..self.options.len() {
            let (option, [a, b]) = (self.options[nth], old.inputs);
            if option != old && option != (Gate { inputs: [b, a], ..old }) {
                let (cost, luck) = (self.cost(option), self.random.next_u32());
                if (cost, luck) < (choice.0, choice.1) {
                    choice = (cost, luck, option);
                }
            }
        }
        let may_grow = size < most_gates && self.below(4) == 0;
        if choice.0 <= self.cost(old) + usize::from(may_grow) {
            self.netlist.gates[number] = choice.2;
            self.netlist = self.netlist.pruned();
            self.netlist.evaluate(&mut self.values);
        } else {
            self.netlist.gates.truncate(size);
            self.values.truncate(self.netlist.signals());
        }
    }

    /// The cases in which flipping a signal flips the output. Lists the usable signals too.
    fn where_it_matters(&mut self, signal: usize) -> T {
        let depends = &mut self.is_paid_for;
        depends.clear();
        depends.resize(self.values.len(), false);
        self.flipped.clone_from(&self.values);
        (depends[signal], self.flipped[signal]) = (true, !self.values[signal]);
        for later in signal + 1..self.values.len() {
            let gate = self.netlist.gates[later - self.netlist.inputs];
            if gate.inputs.iter().any(|&input| depends[usize::from(input)]) {
                (depends[later], self.flipped[later]) = (true, gate.value(&self.flipped));
            }
        }
        self.usable.clear();
        let is_usable = |&n: &usize| !depends[n] && !self.values[n].is_zero();
        self.usable.extend((0..depends.len()).filter(is_usable).map(|n| n as Signal));
        let output = usize::from(self.netlist.outputs[0]);
        self.values[output] ^ self.flipped[output]
    }

    /// Each reads something that `old` reads, at first or second hand.
    fn add_spare_gates(&mut self, old: Gate) {
        let existing = self.usable.len();
        for _ in 0..SPARE_GATES {
            let luck = self.random.next_u32() as usize;
            let near = |luck: usize| {
                let input = old.inputs[luck & 1];
                let deeper = self.netlist.gate(input).filter(|_| luck & 4 != 0);
                deeper.map_or(input, |gate| gate.inputs[luck >> 1 & 1])
            };
            let any = self.usable[((luck >> 16) * existing) >> 16];
            let mut inputs = [near(luck), if luck & 64 == 0 { near(luck >> 3) } else { any }];
            inputs.rotate_left(luck >> 7 & 1);
            let gate = Gate { op: [Op::And, Op::Or, Op::Xor, Op::AndNot][luck >> 8 & 3], inputs };
            if inputs[0] != inputs[1] && gate != old {
                self.usable.push(self.values.len() as Signal);
                self.values.push(gate.value(&self.values));
                self.netlist.gates.push(gate);
            }
        }
        let turn = self.below(self.usable.len());
        self.usable.rotate_left(turn);
    }

    /// Lists the gates on usable signals that give `wanted` wherever it `matters`.
    fn find_options(&mut self, wanted: T, matters: T) {
        let Self { values, usable, options, .. } = self;
        let value = |signal: Signal| values[usize::from(signal)];
        let (set, clear) = (wanted & matters, !wanted & matters);
        let [mut covering, mut avoiding, mut within] =
            [const { ArrayVec::<Signal, MOST_CANDIDATES>::new_const() }; 3];
        for &signal in usable.iter() {
            let value = value(signal);
            for (list, misses) in [
                (&mut covering, set & !value),
                (&mut avoiding, set & value),
                (&mut within, clear & value),
            ] {
                if misses.is_zero() && !list.is_full() {
                    list.push(signal);
                }
            }
        }

        options.clear();
        let mut offer = |op: Op, a: Signal, b: Signal| {
            if (op.apply(value(a), value(b)) & matters ^ set).is_zero() {
                options.push(Gate { op, inputs: [a, b] });
            }
        };
        for (nth, &a) in covering.iter().enumerate() {
            covering[..nth].iter().for_each(|&b| offer(Op::And, a, b));
            avoiding.iter().for_each(|&b| offer(Op::AndNot, a, b));
        }
        for (nth, &a) in within.iter().enumerate() {
            within[..=nth].iter().for_each(|&b| offer(Op::Or, a, b));
        }
        // A clash in this little table only hides an option until another move.
        let mut by_digest = [0; 256];
        let slot = |digest: u32| (digest.wrapping_mul(0x9E37_79B9) >> 24) as usize;
        let goal = set.digest();
        for &a in usable.iter() {
            let digest = (value(a) & matters).digest();
            if let b @ 1.. = by_digest[slot(digest ^ goal)] {
                offer(Op::Xor, a, b);
            }
            by_digest[slot(digest)] = a;
        }
    }

    fn mark_paid_for(&mut self, in_hand: usize) {
        let Self { netlist, is_paid_for, .. } = self;
        is_paid_for.clear();
        is_paid_for.resize(netlist.signals(), false);
        is_paid_for[usize::from(netlist.outputs[0])] = true;
        for (signal, gate) in (netlist.inputs..netlist.signals()).zip(&netlist.gates).rev() {
            if is_paid_for[signal] && signal != in_hand {
                gate.inputs.iter().for_each(|&input| is_paid_for[usize::from(input)] = true);
            }
        }
    }

    /// About how many gates this one needs, with itself, beyond those that are paid for.
    fn cost(&self, gate: Gate) -> usize {
        let mut unpaid = ArrayVec::<Signal, 32>::new();
        let (mut reading, mut next) = (Some(gate), 0);
        while let Some(Gate { inputs, .. }) = reading {
            for input in inputs {
                let is_free = usize::from(input) < self.netlist.inputs
                    || self.is_paid_for[usize::from(input)];
                if !is_free && !unpaid.contains(&input) && !unpaid.is_full() {
                    unpaid.push(input);
                }
            }
            reading = unpaid.get(next).and_then(|&signal| self.netlist.gate(signal));
            next += 1;
        }
        // Beyond what is counted, a gate could cost anything.
        if unpaid.is_full() {
            return self.netlist.gates.len() + 2 * usize::from(!self.netlist.gates.contains(&gate));
        }
        unpaid.len() + usize::from(gate != Gate::copy_of(gate.inputs[0]))
    }
}
