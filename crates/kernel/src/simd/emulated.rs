//! AVX-512's width and circuits on plain arrays, so that any machine can test the code that is
//! generic over them. Nothing here is inlined, since only the time to compile matters.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use bytemuck::{Pod, Zeroable};

use crate::{Bits, Rows, Simd, SimdTask, Vector};

#[derive(Clone, Copy)]
pub struct EmulatedAvx512;

impl Simd for EmulatedAvx512 {
    type Rows = Words<8>;
    type Wide = Words<16>;

    #[inline(never)]
    fn run<T: SimdTask>(task: T) -> T::Output {
        task.run::<Self>()
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Words<const LANES: usize>([u32; LANES]);

macro_rules! operator {
    ($name:ident, $method:ident) => {
        impl<const LANES: usize> $name for Words<LANES> {
            type Output = Self;

            #[inline(never)]
            fn $method(self, other: Self) -> Self {
                Self(from_fn(|lane| self.0[lane].$method(other.0[lane])))
            }
        }
    };
}

operator!(BitAnd, bitand);
operator!(BitOr, bitor);
operator!(BitXor, bitxor);

impl<const LANES: usize> Not for Words<LANES> {
    type Output = Self;

    #[inline(never)]
    fn not(self) -> Self {
        Self(self.0.map(u32::not))
    }
}

impl<const LANES: usize> Bits for Words<LANES> {
    const TERNARY: bool = true;

    fn zero() -> Self {
        Self::splat(0)
    }

    #[inline(never)]
    fn ternary<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        Self(from_fn(|lane| u32::ternary::<TABLE>(a.0[lane], b.0[lane], c.0[lane])))
    }
}

impl<const LANES: usize> Vector for Words<LANES> {
    const LANES: usize = LANES;

    fn splat(word: u32) -> Self {
        Self([word; LANES])
    }

    #[inline(never)]
    fn shift_up(self, bits: u32) -> Self {
        Self(self.0.map(|word| word << bits))
    }

    #[inline(never)]
    fn shift_down(self, bits: u32) -> Self {
        Self(self.0.map(|word| word >> bits))
    }

    #[inline(never)]
    fn previous_lanes(self) -> Self {
        Self(from_fn(|lane| self.0[(lane + LANES - 1) % LANES]))
    }

    #[inline(never)]
    fn next_lanes(self) -> Self {
        Self(from_fn(|lane| self.0[(lane + 1) % LANES]))
    }
}

impl Rows for Words<8> {
    #[inline(never)]
    fn nonzero_lanes(self) -> u32 {
        self.0.iter().rev().fold(0, |lanes, &word| lanes << 1 | u32::from(word != 0))
    }

    #[inline(never)]
    fn nonzero_bytes(self) -> u32 {
        let bytes = self.0.iter().flat_map(|word| word.to_le_bytes());
        bytes.rev().fold(0, |bytes, byte| bytes << 1 | u32::from(byte != 0))
    }

    #[inline(never)]
    fn transposed(vectors: [Self; 8]) -> [Self; 8] {
        from_fn(|lane| Self(vectors.map(|vector| vector.0[lane])))
    }
}
