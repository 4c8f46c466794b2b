//! Vectors as plain arrays, which the compiler maps to NEON or SSE2.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use bytemuck::{Pod, Zeroable};

use crate::{Bits, Rows, Simd, SimdTask, Vector};

#[derive(Clone, Copy)]
pub struct Portable<const LANES: usize, const TERNARY: bool>;

impl<const LANES: usize, const TERNARY: bool> Simd for Portable<LANES, TERNARY> {
    type Rows = Words<8, TERNARY>;
    type Wide = Words<LANES, TERNARY>;

    #[inline(never)]
    fn run<T: SimdTask>(task: T) -> T::Output {
        task.run::<Self>()
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Words<const LANES: usize, const TERNARY: bool>([u32; LANES]);

macro_rules! for_each_lane {
    ($lane:ident => $word:expr) => {{
        let mut words = [0; LANES];
        let mut $lane = 0;
        while $lane < LANES {
            words[$lane] = $word;
            $lane += 1;
        }
        Self(words)
    }};
}

macro_rules! operator {
    ($name:ident, $method:ident) => {
        impl<const LANES: usize, const TERNARY: bool> $name for Words<LANES, TERNARY> {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                for_each_lane!(lane => self.0[lane].$method(other.0[lane]))
            }
        }
    };
}

operator!(BitAnd, bitand);
operator!(BitOr, bitor);
operator!(BitXor, bitxor);

impl<const LANES: usize, const TERNARY: bool> Not for Words<LANES, TERNARY> {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        self ^ Self::splat(!0)
    }
}

impl<const LANES: usize, const TERNARY: bool> Bits for Words<LANES, TERNARY> {
    const TERNARY: bool = TERNARY;

    #[inline]
    fn zero() -> Self {
        Self::splat(0)
    }

    #[inline]
    fn ternary<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        for_each_lane!(lane => u32::ternary::<TABLE>(a.0[lane], b.0[lane], c.0[lane]))
    }
}

impl<const LANES: usize, const TERNARY: bool> Vector for Words<LANES, TERNARY> {
    const LANES: usize = LANES;

    #[inline]
    fn splat(word: u32) -> Self {
        Self([word; LANES])
    }

    #[inline]
    fn shift_up(self, bits: u32) -> Self {
        for_each_lane!(lane => self.0[lane] << bits)
    }

    #[inline]
    fn shift_down(self, bits: u32) -> Self {
        for_each_lane!(lane => self.0[lane] >> bits)
    }

    #[inline]
    fn previous_lanes(self) -> Self {
        for_each_lane!(lane => self.0[(lane + LANES - 1) % LANES])
    }

    #[inline]
    fn next_lanes(self) -> Self {
        for_each_lane!(lane => self.0[(lane + 1) % LANES])
    }
}

impl<const TERNARY: bool> Rows for Words<8, TERNARY> {
    #[inline]
    fn nonzero_lanes(self) -> u32 {
        self.0.iter().rev().fold(0, |lanes, &word| lanes << 1 | u32::from(word != 0))
    }
}
