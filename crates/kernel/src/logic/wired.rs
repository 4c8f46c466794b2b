//! Any rule, by interpreting its circuit.

use super::{Line, Logic, Scratch};
use crate::circuit::Circuit;
use crate::native::Native;
use crate::{Bits, Rows};

/// A circuit, and its machine code if it has any.
#[derive(Clone, Copy, Debug)]
pub struct Wired<'a>(pub &'a Circuit, pub Option<&'a Native>);

impl Wired<'_> {
    /// This is too much code to inline.
    #[inline(always)]
    fn interpret<B: Bits, const N: usize>(self, lines: &[Line<B>]) -> [B; N] {
        B::out_of_line(
            #[inline(always)]
            || self.0.interpret(lines),
        )
    }
}

impl Logic for Wired<'_> {
    const INTERPRETED: bool = true;

    #[inline(always)]
    fn next<B: Bits>(&self, above: &Line<B>, middle: &Line<B>, below: &Line<B>) -> B {
        self.interpret::<B, 1>(&[*above, *middle, *below])[0]
    }

    #[inline(always)]
    fn next_two<B: Bits>(&self, [a, b, c, d]: [&Line<B>; 4], _: &mut Scratch<B>) -> [B; 2] {
        self.interpret(&[*a, *b, *c, *d])
    }

    #[inline(always)]
    fn next_four<B: Bits>(&self, lines: &[Line<B>; 6]) -> [B; 4] {
        self.interpret(lines)
    }

    #[inline(always)]
    fn next_four_natively<V: Rows>(&self, rows: [V; 6]) -> Option<[V; 4]> {
        Some(self.1?.step_six(rows))
    }
}
