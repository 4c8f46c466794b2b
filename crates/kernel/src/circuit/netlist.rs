//! Lists of two-input gates.

use crate::Bits;

/// An input or the output of a gate. The inputs come first, and the first of all is [`ZERO`].
pub type Signal = u16;

/// The signal that is never set.
pub const ZERO: Signal = 0;

/// The gates that every vector instruction set has. None sets a bit that its inputs lack, but
/// neither does a rule, so no other is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    And,
    Or,
    Xor,
    /// The first input, and not the second.
    AndNot,
}

impl Op {
    #[inline(always)]
    pub fn apply<B: Bits>(self, a: B, b: B) -> B {
        match self {
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::AndNot => a & !b,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Gate {
    pub op: Op,
    pub inputs: [Signal; 2],
}

impl Gate {
    #[inline(always)]
    pub fn value<B: Bits>(self, values: &[B]) -> B {
        self.op.apply(values[usize::from(self.inputs[0])], values[usize::from(self.inputs[1])])
    }

    /// A stand-in for `signal`, which [`Netlist::pruned`] removes.
    pub fn copy_of(signal: Signal) -> Self {
        Self { op: Op::Or, inputs: [signal; 2] }
    }
}

#[derive(Clone, Debug)]
pub struct Netlist {
    /// The number of inputs, counting [`ZERO`].
    pub inputs: usize,
    pub gates: Vec<Gate>,
    pub outputs: Vec<Signal>,
}

impl Netlist {
    pub fn signals(&self) -> usize {
        self.inputs + self.gates.len()
    }

    /// The gate that makes a signal, unless it is an input.
    #[inline]
    pub fn gate(&self, signal: Signal) -> Option<Gate> {
        usize::from(signal).checked_sub(self.inputs).map(|number| self.gates[number])
    }

    /// Given the values of the inputs, adds those of the gates, and returns the first output.
    pub fn evaluate<B: Bits>(&self, values: &mut Vec<B>) -> B {
        values.truncate(self.inputs);
        for gate in &self.gates {
            values.push(gate.value(values));
        }
        values[usize::from(self.outputs[0])]
    }

    /// Only the gates that the outputs need, each just after those that it reads.
    pub fn pruned(&self) -> Self {
        let gates = Vec::with_capacity(self.gates.len());
        let mut pruned = Self { inputs: self.inputs, gates, outputs: Vec::new() };
        let mut moved = vec![None; self.signals()];
        pruned.outputs =
            self.outputs.iter().map(|&output| self.copy(output, &mut pruned, &mut moved)).collect();
        pruned
    }

    fn copy(&self, signal: Signal, into: &mut Self, moved: &mut [Option<Signal>]) -> Signal {
        let Some(Gate { op, inputs: [a, b] }) = self.gate(signal) else { return signal };
        if let Some(copy) = moved[usize::from(signal)] {
            return copy;
        }
        let gate = Gate { op, inputs: [self.copy(a, into, moved), self.copy(b, into, moved)] };
        let copy = if gate == Gate::copy_of(gate.inputs[0]) {
            gate.inputs[0]
        } else {
            into.gates.push(gate);
            (into.signals() - 1) as Signal
        };
        *moved[usize::from(signal)].insert(copy)
    }
}
