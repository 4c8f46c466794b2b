//! Logic on many cells at once.

use std::ops::{BitAnd, BitOr, BitXor, Not};

/// A bundle of cells, one to a bit: a word, a vector, or a wire of a shader being generated.
pub trait Bits:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    /// Whether [`Bits::ternary`] is one instruction, which makes other circuits the best ones.
    const TERNARY: bool = false;

    fn zero() -> Self;

    /// Calls an `#[inline(always)]` closure in a function of its own that has this type's
    /// instruction set.
    #[inline(never)]
    fn out_of_line<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    /// Any function of three inputs: bit `4a + 2b + c` of `TABLE`.
    #[inline(always)]
    fn ternary<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        ternary_from_gates::<_, TABLE>(a, b, c)
    }

    /// The bits that have this value.
    #[inline(always)]
    fn is(self, value: bool) -> Self {
        if value { self } else { !self }
    }

    /// The low and high bits of `a + b + c`.
    #[inline(always)]
    fn add_three(a: Self, b: Self, c: Self) -> (Self, Self) {
        if Self::TERNARY {
            return (Self::ternary::<0x96>(a, b, c), Self::ternary::<0xE8>(a, b, c));
        }
        (a ^ c ^ b, (a ^ c) & b | a & c)
    }

    /// `when_set` where `self` is set, and `when_clear` elsewhere.
    #[inline(always)]
    fn select(self, when_set: Self, when_clear: Self) -> Self {
        if Self::TERNARY {
            return Self::ternary::<0xCA>(self, when_set, when_clear);
        }
        self & when_set | !self & when_clear
    }
}

#[inline(always)]
pub(crate) fn ternary_from_gates<B: Bits, const TABLE: i32>(a: B, b: B, c: B) -> B {
    let mut result = B::zero();
    for index in 0..8 {
        if TABLE >> index & 1 == 1 {
            result = result | a.is(index & 4 != 0) & b.is(index & 2 != 0) & c.is(index & 1 != 0);
        }
    }
    result
}

impl Bits for u32 {
    #[inline(always)]
    fn zero() -> Self {
        0
    }
}

impl Bits for u64 {
    #[inline(always)]
    fn zero() -> Self {
        0
    }
}
