//! Running logic on wires that write down each gate, to get its [`Netlist`].

use std::cell::RefCell;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use hashbrown::HashMap;

use super::netlist::{Gate, Netlist, Op, Signal, ZERO};
use crate::Bits;

/// The gates so far. Constants are folded, and no gate is written twice.
pub struct Tape {
    inputs: usize,
    gates: RefCell<(Vec<Gate>, HashMap<Gate, Signal>)>,
}

impl Tape {
    /// The netlist of what `logic` makes of `inputs` wires, which become signals 1 and up. When
    /// they are all clear, its results must be too.
    pub fn record(
        inputs: usize,
        logic: impl for<'a> FnOnce(&[Wire<'a>]) -> Vec<Wire<'a>>,
    ) -> Netlist {
        let tape = Self { inputs: inputs + 1, gates: RefCell::default() };
        let wires: Vec<Wire> = (1..=inputs as Signal).map(|signal| tape.wire(signal)).collect();
        let outputs = logic(&wires);
        assert!(outputs.iter().all(|wire| !wire.negated), "empty space must stay empty");
        let outputs = outputs.iter().map(|wire| wire.signal).collect();
        Netlist { inputs: tape.inputs, gates: tape.gates.take().0, outputs }.pruned()
    }

    fn wire(&self, signal: Signal) -> Wire<'_> {
        Wire { tape: Some(self), signal, negated: false }
    }

    fn gate(&self, op: Op, mut inputs: [Signal; 2]) -> Wire<'_> {
        if op != Op::AndNot {
            inputs.sort_unstable();
        }
        let (gates, known) = &mut *self.gates.borrow_mut();
        self.wire(*known.entry(Gate { op, inputs }).or_insert_with_key(|&gate| {
            gates.push(gate);
            (self.inputs + gates.len() - 1) as Signal
        }))
    }
}

/// A signal or its opposite. Negation is free, since the next gate can absorb it.
#[derive(Clone, Copy)]
pub struct Wire<'a> {
    /// `None` for a constant.
    tape: Option<&'a Tape>,
    signal: Signal,
    negated: bool,
}

impl PartialEq for Wire<'_> {
    fn eq(&self, other: &Self) -> bool {
        (self.signal, self.negated) == (other.signal, other.negated)
    }
}

impl Bits for Wire<'_> {
    fn zero() -> Self {
        Self { tape: None, signal: ZERO, negated: false }
    }
}

impl Not for Wire<'_> {
    type Output = Self;

    fn not(self) -> Self {
        Self { negated: !self.negated, ..self }
    }
}

impl BitAnd for Wire<'_> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        let (a, b) = (self.signal, other.signal);
        match (self.tape, self.negated, other.negated) {
            _ if self == other || other == !Self::zero() => self,
            _ if self == !other || other == Self::zero() => Self::zero(),
            (None, true, _) => other,
            (None, false, _) => self,
            (Some(tape), false, false) => tape.gate(Op::And, [a, b]),
            (Some(tape), false, true) => tape.gate(Op::AndNot, [a, b]),
            (Some(tape), true, false) => tape.gate(Op::AndNot, [b, a]),
            (Some(tape), true, true) => !tape.gate(Op::Or, [a, b]),
        }
    }
}

impl BitOr for Wire<'_> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        !(!self & !other)
    }
}

impl BitXor for Wire<'_> {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        let plain = match (self.tape, other.tape) {
            _ if self.signal == other.signal => Self::zero(),
            (Some(tape), Some(_)) => tape.gate(Op::Xor, [self.signal, other.signal]),
            (Some(_), None) => self,
            (None, _) => other,
        };
        Self { negated: self.negated != other.negated, ..plain }
    }
}
