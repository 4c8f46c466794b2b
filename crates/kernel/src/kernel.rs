//! A rule compiled for an instruction set.

use lidka_rules::{LocalRule, NeighbourhoodTable};

use crate::logic::{Interpreted, Life, Totalistic};
use crate::{Decay, Isa, Logic, Simd, SimdTask};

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
    logic: Compiled,
    decay: Option<Decay>,
}

#[derive(Clone, Debug)]
enum Compiled {
    Life,
    Middling([Totalistic<4>; 2]),
    Totalistic([Totalistic<10>; 2]),
    Interpreted(Box<[Interpreted; 2]>),
}

impl Kernel {
    pub fn new(rule: &LocalRule, isa: Isa) -> Self {
        let life = NeighbourhoodTable::totalistic(1 << 3, 1 << 2 | 1 << 3);
        let tables = rule.tables.each_ref();
        let logic = if rule.tables == [life; 2] {
            Compiled::Life
        } else if let [Some(even), Some(odd)] = tables.map(Totalistic::new) {
            Compiled::Middling([even, odd])
        } else if let [Some(even), Some(odd)] = tables.map(Totalistic::new) {
            Compiled::Totalistic([even, odd])
        } else {
            Compiled::Interpreted(Box::new(tables.map(Interpreted::new)))
        };
        Self { isa, logic, decay: Decay::new(rule.states) }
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
        match &self.logic {
            Compiled::Life => self.isa.run(WithLogic(task, &[Life; 2])),
            Compiled::Totalistic(logic) => self.isa.run(WithLogic(task, logic)),
            Compiled::Middling(logic) => self.isa.run(WithLogic(task, logic)),
            Compiled::Interpreted(logic) => self.isa.run(WithLogic(task, &logic.each_ref())),
        }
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
