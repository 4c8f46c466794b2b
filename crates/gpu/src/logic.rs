//! Turns the processor's circuit for a rule into WGSL, by running it on wires that write down each
//! gate. The driver's compiler folds constants, and shares row sums between neighbouring rows.

use std::cell::RefCell;
use std::fmt;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use lidka_kernel::{Bits, Isa, Kernel, Line, Logic, Simd, Task};
use lidka_rules::LocalRule;

/// The stepping shader for `rule`. With `three_input_gates`, it uses the circuit that is shortest
/// on hardware where any function of three inputs is one instruction.
pub(crate) fn step_shader(rule: &LocalRule, three_input_gates: bool) -> String {
    let kernel = Kernel::new(rule, Isa::best());
    let [even, odd] =
        if three_input_gates { kernel.run(Trace::<true>) } else { kernel.run(Trace::<false>) };
    let block_by = |function: &str| {
        let columns = (0..8).map(|j| format!("{function}(c[{j}], c[{}], c[{}])", j + 1, j + 2));
        format!("return Block({});", columns.collect::<Vec<_>>().join(", "))
    };
    let odd_case =
        if odd == even { String::new() } else { format!("if odd {{ {} }}", block_by("next_odd")) };
    format!(
        "{}
        fn next_even(west: Column, middle: Column, east: Column) -> Rows {{ {even} }}
        fn next_odd(west: Column, middle: Column, east: Column) -> Rows {{ {odd} }}
        fn next_block(c: array<Column, 10>, odd: bool) -> Block {{ {odd_case} {} }}",
        include_str!("shaders/step.wgsl"),
        block_by("next_even"),
    )
}

/// Yields the bodies of the functions for even and odd generations.
struct Trace<const TERNARY: bool>;

impl<const TERNARY: bool> Task for Trace<TERNARY> {
    type Output = [String; 2];

    fn run<S: Simd, L: Logic>(self, logic: &[L; 2]) -> [String; 2] {
        logic.each_ref().map(function_body::<TERNARY>)
    }
}

fn function_body<const TERNARY: bool>(logic: &impl Logic) -> String {
    let [above, middle, below] = ["north", "centre", "south"].map(|row| {
        let [west, centre, east] = ["west", "middle", "east"]
            .map(|column| Wire::<TERNARY>::new(format!("{column}.{row}")));
        Line::new(west, centre, east)
    });
    let next = logic.next(&above, &middle, &below);
    format!("{}return {next};", STATEMENTS.take().concat())
}

thread_local! {
    /// The function being traced. [`Bits`] must be `Copy`, so a wire cannot own it.
    static STATEMENTS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// The value of one of the [`STATEMENTS`].
#[derive(Clone, Copy)]
struct Wire<const TERNARY: bool>(usize);

impl<const TERNARY: bool> Wire<TERNARY> {
    fn new(expression: String) -> Self {
        STATEMENTS.with_borrow_mut(|statements| {
            let wire = Self(statements.len());
            statements.push(format!("let {wire} = {expression};\n"));
            wire
        })
    }
}

impl<const TERNARY: bool> fmt::Display for Wire<TERNARY> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "wire{}", self.0)
    }
}

impl<const TERNARY: bool> Bits for Wire<TERNARY> {
    const TERNARY: bool = TERNARY;

    fn zero() -> Self {
        Self::new("Rows(0u)".into())
    }
}

impl<const TERNARY: bool> Not for Wire<TERNARY> {
    type Output = Self;

    fn not(self) -> Self {
        Self::new(format!("~{self}"))
    }
}

macro_rules! gate {
    ($trait:ident, $method:ident, $operator:literal) => {
        impl<const TERNARY: bool> $trait for Wire<TERNARY> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self::new(format!("{self} {} {other}", $operator))
            }
        }
    };
}

gate!(BitAnd, bitand, "&");
gate!(BitOr, bitor, "|");
gate!(BitXor, bitxor, "^");
