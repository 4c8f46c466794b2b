//! The instructions that step a run of lines, with registers chosen.
//!
//! The loop is unrolled until it carries nothing from one round to the next but its pointers.

use crate::circuit::netlist::{Gate, Netlist, Op, Signal, ZERO};
use crate::circuit::tape::Tape;
use crate::{Line, Logic, Scratch};

/// The vector registers that every x86-64 processor has.
const REGISTERS: usize = 16;
/// Longer rounds drop out of the processor's cache of decoded instructions.
const ROUND_GATES: usize = 760;
/// Enough to do a whole strip in one round.
const MOST_RESULTS: usize = 32;

pub type Register = u8;

/// Where the three cells of a line come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lines {
    /// One from each of three inputs.
    Gathered,
    /// The first input, and the same shifted by a bit each way.
    Shifted,
}

#[derive(Clone, Copy, Debug)]
pub enum Address {
    /// One of the inputs, and a number of vectors from its pointer.
    Input(usize, usize),
    Spill(usize),
}

#[derive(Clone, Copy, Debug)]
pub enum Operand {
    Register(Register),
    Memory(Address),
}

/// A register that is written comes first.
#[derive(Clone, Copy, Debug)]
pub enum Instruction {
    Clear(Register),
    Load(Register, Address),
    Spill(usize, Register),
    ShiftUp(Register, Register),
    ShiftDown(Register, Register),
    /// For [`Op::AndNot`], it is the register that is negated.
    Logic(Op, Register, Register, Operand),
    /// Stores the result with this number. Nothing before it reads a line that it does not need.
    Output(usize, Register),
}

/// One round of the loop.
pub struct Plan {
    pub instructions: Vec<Instruction>,
    pub results: usize,
    pub spill_slots: usize,
}

/// A value to be computed, or a result to be stored.
#[derive(Clone, Copy)]
enum Step {
    Clear,
    Shift { cells: Signal, shifted: Signal },
    Gate(Signal, Gate),
    Output(usize, Signal),
}

impl Step {
    fn reads(self) -> impl Iterator<Item = Signal> {
        let signals = match self {
            Self::Clear => [None, None],
            Self::Shift { cells: signal, .. } | Self::Output(_, signal) => [Some(signal), None],
            Self::Gate(_, gate) => gate.inputs.map(Some),
        };
        signals.into_iter().flatten()
    }
}

/// One round of the loop as gates, whose inputs are the cells of one line after another.
pub fn unrolled(logic: impl Logic) -> Netlist {
    let trace = |results: usize| {
        Tape::record(3 * (results + 2), |cells| {
            let lines: Vec<_> =
                cells.as_chunks().0.iter().map(|&[a, b, c]| Line::new(a, b, c)).collect();
            let pairs = lines.windows(4).step_by(2).map(|four| {
                logic.next_two([&four[0], &four[1], &four[2], &four[3]], &mut Scratch::default())
            });
            pairs.flatten().collect()
        })
    };
    let gates_each = trace(2).gates.len() / 2;
    trace((ROUND_GATES / (gates_each + 1)).clamp(2, MOST_RESULTS) & !1)
}

impl Plan {
    pub fn new(round: &Netlist, lines: Lines) -> Self {
        let steps = steps(round, lines);
        let mut allocator = Allocator::new(round, lines, &steps);
        steps.into_iter().for_each(|step| allocator.take(step));
        let Allocator { instructions, spill_slots, .. } = allocator;
        Self { instructions, results: round.outputs.len(), spill_slots }
    }
}

/// The line of an input signal, and its place there.
fn place_of(signal: Signal) -> (usize, usize) {
    (usize::from(signal - 1) / 3, usize::from(signal - 1) % 3)
}

/// Each result in turn, after whatever it needs that is not yet known.
fn steps(netlist: &Netlist, lines: Lines) -> Vec<Step> {
    let (mut steps, mut is_known) = (Vec::new(), vec![false; netlist.inputs]);
    let mut prepare = |signal: Signal, steps: &mut Vec<Step>| {
        if is_known.get(usize::from(signal)) == Some(&false) {
            is_known[usize::from(signal)] = true;
            if signal == ZERO {
                steps.push(Step::Clear);
            } else if let (Lines::Shifted, (line, 0 | 2)) = (lines, place_of(signal)) {
                steps.push(Step::Shift { cells: 3 * line as Signal + 2, shifted: signal });
            }
        }
    };
    let mut gates = (netlist.inputs as Signal..).zip(&netlist.gates).peekable();
    for (number, &output) in netlist.outputs.iter().enumerate() {
        while let Some((signal, &gate)) = gates.next_if(|&(signal, _)| signal <= output) {
            gate.inputs.into_iter().for_each(|input| prepare(input, &mut steps));
            steps.push(Step::Gate(signal, gate));
        }
        prepare(output, &mut steps);
        steps.push(Step::Output(number, output));
    }
    steps
}

/// When registers run out, it gives up the value that is next needed furthest ahead.
struct Allocator {
    instructions: Vec<Instruction>,
    holders: [Option<Signal>; REGISTERS],
    /// Where in memory each signal is, if anywhere.
    homes: Vec<Option<Address>>,
    /// The steps that are yet to read each signal, the next one last.
    uses: Vec<Vec<usize>>,
    free_slots: Vec<usize>,
    spill_slots: usize,
}

impl Allocator {
    fn new(netlist: &Netlist, lines: Lines, steps: &[Step]) -> Self {
        let mut homes = vec![None; netlist.signals()];
        for signal in 1..netlist.inputs {
            homes[signal] = match (lines, place_of(signal as Signal)) {
                (Lines::Gathered, (line, place)) => Some(Address::Input(place, line)),
                (Lines::Shifted, (line, 1)) => Some(Address::Input(0, line)),
                (Lines::Shifted, _) => None,
            };
        }
        let mut uses = vec![Vec::new(); netlist.signals()];
        for (number, step) in steps.iter().enumerate().rev() {
            step.reads().for_each(|signal| uses[usize::from(signal)].push(number));
        }
        Self {
            instructions: Vec::new(),
            holders: [None; REGISTERS],
            homes,
            uses,
            free_slots: Vec::new(),
            spill_slots: 0,
        }
    }

    fn take(&mut self, step: Step) {
        let instruction = match step {
            Step::Clear => Instruction::Clear(self.claim(ZERO)),
            Step::Shift { cells, shifted } => {
                let from = self.loaded(cells);
                self.retire(step);
                match (self.claim(shifted), shifted < cells) {
                    (to, true) => Instruction::ShiftUp(to, from),
                    (to, false) => Instruction::ShiftDown(to, from),
                }
            }
            Step::Gate(signal, Gate { op, inputs: [a, b] }) => {
                // Only the second operand of an instruction can be in memory.
                let is_swapped = op == Op::AndNot || self.register_of(a).is_none();
                let (first, second) = if is_swapped { (b, a) } else { (a, b) };
                let (first, second) = (self.loaded(first), self.operand(second));
                self.retire(step);
                Instruction::Logic(op, self.claim(signal), first, second)
            }
            Step::Output(number, signal) => {
                let from = self.loaded(signal);
                self.retire(step);
                Instruction::Output(number, from)
            }
        };
        self.instructions.push(instruction);
        // Not sooner, or a spill to make room for the result could overwrite an operand.
        for signal in step.reads().map(usize::from).filter(|&n| self.uses[n].is_empty()) {
            if let Some(Address::Spill(slot)) = self.homes[signal].take() {
                self.free_slots.push(slot);
            }
        }
    }

    fn register_of(&self, signal: Signal) -> Option<Register> {
        self.holders.iter().position(|&held| held == Some(signal)).map(|n| n as Register)
    }

    fn operand(&self, signal: Signal) -> Operand {
        let in_register = self.register_of(signal).map(Operand::Register);
        let anywhere = in_register.or(self.homes[usize::from(signal)].map(Operand::Memory));
        anywhere.expect("a value is spilled before its register is taken")
    }

    fn loaded(&mut self, signal: Signal) -> Register {
        match self.operand(signal) {
            Operand::Register(register) => register,
            Operand::Memory(address) => {
                let register = self.claim(signal);
                self.instructions.push(Instruction::Load(register, address));
                register
            }
        }
    }

    /// Frees the registers of the values that `step` is the last to read.
    fn retire(&mut self, step: Step) {
        for signal in step.reads() {
            let uses = &mut self.uses[usize::from(signal)];
            uses.pop();
            if let (true, Some(register)) = (uses.is_empty(), self.register_of(signal)) {
                self.holders[usize::from(register)] = None;
            }
        }
    }

    fn claim(&mut self, signal: Signal) -> Register {
        let next_use = |register: usize| {
            let uses = self.holders[register].map(|held| &self.uses[usize::from(held)]);
            uses.and_then(|uses| uses.last()).map_or(usize::MAX, |&step| step)
        };
        let register = (0..REGISTERS).rev().max_by_key(|&register| next_use(register)).unwrap_or(0);
        if let Some(evicted) = self.holders[register].replace(signal).map(usize::from)
            && self.homes[evicted].is_none()
        {
            let slot = self.free_slots.pop().unwrap_or_else(|| {
                self.spill_slots += 1;
                self.spill_slots - 1
            });
            self.homes[evicted] = Some(Address::Spill(slot));
            self.instructions.push(Instruction::Spill(slot, register as Register));
        }
        register as Register
    }
}
