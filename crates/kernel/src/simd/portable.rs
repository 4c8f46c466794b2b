//! Vectors for any processor: NEON on Arm, SSE2 on older x86.

use bytemuck::cast;
use wide::u32x8;

use crate::{Bits, Rows, Simd, SimdTask, Vector};

#[derive(Clone, Copy)]
pub struct Portable;

impl Simd for Portable {
    type Rows = u32x8;
    type Wide = u32x8;

    #[inline(never)]
    fn run<T: SimdTask>(task: T) -> T::Output {
        task.run::<Self>()
    }
}

impl Bits for u32x8 {
    #[inline(always)]
    fn zero() -> Self {
        Self::splat(0)
    }
}

impl Vector for u32x8 {
    const LANES: usize = 8;

    #[inline(always)]
    fn splat(word: u32) -> Self {
        Self::splat(word)
    }

    #[inline(always)]
    fn shift_up(self, bits: u32) -> Self {
        self << bits
    }

    #[inline(always)]
    fn shift_down(self, bits: u32) -> Self {
        self >> bits
    }

    #[inline]
    fn previous_lanes(self) -> Self {
        let [a, b, c, d, e, f, g, h] = self.to_array();
        Self::from_array([h, a, b, c, d, e, f, g])
    }

    #[inline]
    fn next_lanes(self) -> Self {
        let [a, b, c, d, e, f, g, h] = self.to_array();
        Self::from_array([b, c, d, e, f, g, h, a])
    }
}

impl Rows for u32x8 {
    #[inline]
    fn nonzero_lanes(self) -> u32 {
        cast::<_, wide::i32x8>(self.simd_eq(Self::zero())).to_bitmask() ^ 0xFF
    }

    #[inline]
    fn nonzero_bytes(self) -> u32 {
        !cast::<_, wide::i8x32>(self).simd_eq(wide::i8x32::splat(0)).to_bitmask()
    }

    #[inline]
    fn transposed(vectors: [Self; 8]) -> [Self; 8] {
        Self::transpose(vectors)
    }
}
