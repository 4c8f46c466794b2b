//! Any rule, by interpreting its circuit.

use super::{Line, Logic, Scratch};
use crate::circuit::Circuit;
use crate::native::Native;
use crate::{Bits, Rows};

/// A circuit, and its machine code if it has any.
#[derive(Clone, Copy, Debug)]
pub struct Wired<'a>(pub &'a Circuit, pub Option<&'a Native>);

impl Logic for Wired<'_> {
    const INTERPRETED: bool = true;

    #[inline(always)]
    fn next<B: Bits>(&self, above: &Line<B>, middle: &Line<B>, below: &Line<B>) -> B {
        self.0.interpret::<B, 1>(&[*above, *middle, *below])[0]
    }

    #[inline(always)]
    fn next_two<B: Bits>(&self, [a, b, c, d]: [&Line<B>; 4], _: &mut Scratch<B>) -> [B; 2] {
        self.0.interpret(&[*a, *b, *c, *d])
    }

    #[inline(always)]
    fn next_four<B: Bits>(&self, lines: &[Line<B>; 6]) -> [B; 4] {
        self.0.interpret(lines)
    }

    #[inline(always)]
    fn next_four_natively<V: Rows>(&self, rows: [V; 6]) -> Option<[V; 4]> {
        Some(self.1?.step_six(rows))
    }
}
