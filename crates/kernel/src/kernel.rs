//! A rule compiled for an instruction set.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use lidka_rules::{LocalRule, NeighbourhoodTable};

use crate::circuit::Circuit;
use crate::logic::{Life, Totalistic, Wired};
use crate::loops::{StepRow, StepStrip};
use crate::native::Native;
use crate::{Decay, Isa, Logic, Simd, SimdTask};

/// How many rules stay compiled. Engines ask at every load, and compiling can take milliseconds.
const REMEMBERED: usize = 64;

/// Work to be compiled for each instruction set and kind of logic.
pub trait Task {
    type Output;

    /// Must be `#[inline(always)]`. `logic` is for steps from even and from odd generations.
    fn run<S: Simd, L: Logic>(self, logic: &[L; 2]) -> Self::Output;
}

/// A rule's fastest logic, and the instruction set to run it with.
#[derive(Clone, Debug)]
pub struct Kernel {
    isa: Isa,
    compiled: Arc<Compiled>,
    decay: Option<Decay>,
}

#[derive(Debug)]
struct Compiled {
    logic: Form,
    /// For the loops, where that is faster than `logic`.
    native: Option<[Arc<Native>; 2]>,
}

#[derive(Debug)]
enum Form {
    Life,
    Middling([Totalistic<4>; 2]),
    Totalistic([Totalistic<10>; 2]),
    Circuit([Arc<Circuit>; 2]),
}

impl Compiled {
    fn remembered(tables: &[NeighbourhoodTable; 2], isa: Isa) -> Arc<Self> {
        type Entry = ([NeighbourhoodTable; 2], Isa, Arc<Compiled>);
        static RECENT: Mutex<Vec<Entry>> = Mutex::new(Vec::new());
        let recent = || RECENT.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = recent().iter().find(|known| (&known.0, known.1) == (tables, isa)) {
            return Arc::clone(&known.2);
        }
        let compiled = Arc::new(Self::new(tables, isa));
        let mut recent = recent();
        recent.truncate(REMEMBERED - 1);
        recent.insert(0, (*tables, isa, Arc::clone(&compiled)));
        compiled
    }

    fn new(tables: &[NeighbourhoodTable; 2], isa: Isa) -> Self {
        let alternates = tables[0] != tables[1];
        let circuits = || each_parity(alternates, |parity| Arc::new(Circuit::new(&tables[parity])));
        let native = |logic: &dyn Fn(usize) -> Option<Native>| {
            let [even, odd] = each_parity(alternates, |parity| logic(parity).map(Arc::new));
            Some([even?, odd?])
        };
        let of_circuits = |circuits: &[Arc<Circuit>; 2]| {
            native(&|parity| Native::new(Wired(&circuits[parity], None), isa.wide_lanes()))
        };

        let logic = if *tables == [NeighbourhoodTable::totalistic(1 << 3, 1 << 2 | 1 << 3); 2] {
            Form::Life
        } else if let [Some(even), Some(odd)] = tables.each_ref().map(Totalistic::new) {
            Form::Middling([even, odd])
        } else if let [Some(even), Some(odd)] = tables.each_ref().map(Totalistic::new) {
            Form::Totalistic([even, odd])
        } else {
            Form::Circuit(circuits())
        };
        let native = match &logic {
            _ if isa == Isa::PORTABLE => None,
            Form::Circuit(circuits) => of_circuits(circuits),
            // Three-input gates make the other forms faster than any code of two-input ones.
            _ if isa.has_ternary_logic() => None,
            Form::Life => native(&|_| Native::new(Life, isa.wide_lanes())),
            _ => of_circuits(&circuits()),
        };
        Self { logic, native }
    }
}

fn each_parity<T: Clone>(alternates: bool, make: impl Fn(usize) -> T) -> [T; 2] {
    let even = make(0);
    [even.clone(), if alternates { make(1) } else { even }]
}

impl Kernel {
    pub fn new(rule: &LocalRule, isa: Isa) -> Self {
        let compiled = Compiled::remembered(&rule.tables, isa);
        Self { isa, compiled, decay: Decay::new(rule.states) }
    }

    pub fn isa(&self) -> Isa {
        self.isa
    }

    /// How cells age, if the rule has more than two states.
    pub fn decay(&self) -> Option<Decay> {
        self.decay
    }

    #[inline]
    pub fn run<T: Task>(&self, task: T) -> T::Output {
        match &self.compiled.logic {
            Form::Life => self.isa.run(WithLogic(task, &[Life; 2])),
            Form::Totalistic(logic) => self.isa.run(WithLogic(task, logic)),
            Form::Middling(logic) => self.isa.run(WithLogic(task, logic)),
            Form::Circuit([even, odd]) => {
                let logic = [Wired(even, self.native(0)), Wired(odd, self.native(1))];
                self.isa.run(WithLogic(task, &logic))
            }
        }
    }

    /// Steps a run of neighbourhoods that lie in three `rows` of the widest vectors, and so gives
    /// two vectors fewer. Lines are columns here: the rule is seen with x and y swapped.
    #[inline]
    pub fn step_row(&self, parity: usize, rows: [&[u32]; 3], results: &mut [u32]) {
        match self.native(parity) {
            Some(native) => native.step_row(rows, results),
            None => self.step_row_generally(StepRow { parity, rows, results }),
        }
    }

    /// Apart, so that other crates do not compile the loop again.
    #[inline(never)]
    fn step_row_generally(&self, task: StepRow) {
        self.run(task);
    }

    pub(crate) fn step_strip(&self, mut rows: &mut [u32], generations: Range<usize>) {
        let Some(native) = &self.compiled.native else {
            return self.run(StepStrip { rows, generations });
        };
        for generation in generations {
            rows = native[generation % 2].step_strip(rows);
        }
    }

    #[inline]
    fn native(&self, parity: usize) -> Option<&Native> {
        Some(&self.compiled.native.as_ref()?[parity % 2])
    }
}

struct WithLogic<'a, T, L>(T, &'a [L; 2]);

impl<T: Task, L: Logic> SimdTask for WithLogic<'_, T, L> {
    type Output = T::Output;

    #[inline(always)]
    fn run<S: Simd>(self) -> T::Output {
        self.0.run::<S, L>(self.1)
    }
}
