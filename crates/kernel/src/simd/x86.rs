//! AVX2 and AVX-512 vectors.

use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use bytemuck::{Pod, Zeroable, cast};

use crate::{Bits, Rows, Simd, SimdTask, Vector};

pub fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("popcnt")
}

pub fn has_avx512() -> bool {
    has_avx2()
        && is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512vl")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512dq")
}

macro_rules! instruction_set {
    ($name:ident, $features:literal, $rows:ty, $wide:ty) => {
        #[derive(Clone, Copy)]
        pub struct $name;

        impl Simd for $name {
            type Rows = $rows;
            type Wide = $wide;

            #[inline(always)]
            fn run<T: SimdTask>(task: T) -> T::Output {
                Self::with_features(
                    #[inline(always)]
                    || task.run::<Self>(),
                )
            }
        }

        impl $name {
            #[inline(always)]
            fn with_features<R>(work: impl FnOnce() -> R) -> R {
                #[target_feature(enable = $features)]
                #[inline(never)]
                fn call<R>(work: impl FnOnce() -> R) -> R {
                    work()
                }
                // SAFETY: this type and its vectors are reachable only through `Isa::run`, and an
                // `Isa` for it is made only when these features have been detected.
                unsafe { call(work) }
            }
        }
    };
}

instruction_set!(Avx2, "avx2,bmi1,bmi2,lzcnt,popcnt", Ymm<false>, Ymm<false>);
instruction_set!(
    Avx512,
    "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512vl,avx512bw,avx512dq",
    Ymm<true>,
    Zmm
);

/// 256 bits, with AVX-512's three-input logic if `TERNARY`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Ymm<const TERNARY: bool>(__m256i);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Zmm(__m512i);

macro_rules! intrinsic {
    ($call:expr) => {
        // SAFETY: the intrinsic touches no memory, and a vector type is reachable only through the
        // `Simd` whose features it needs.
        unsafe { $call }
    };
}

macro_rules! operator {
    ($vector:ty, $name:ident, $method:ident, $intrinsic:ident) => {
        impl $name for $vector {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(intrinsic!($intrinsic(self.0, other.0)))
            }
        }
    };
}

macro_rules! vector {
    ($vector:ty, $lanes:literal, $has_ternary:literal, $ternary:ident, $and:ident, $or:ident,
     $xor:ident, $splat:ident, $up:ident, $down:ident) => {
        operator!($vector, BitAnd, bitand, $and);
        operator!($vector, BitOr, bitor, $or);
        operator!($vector, BitXor, bitxor, $xor);

        impl Not for $vector {
            type Output = Self;

            #[inline(always)]
            fn not(self) -> Self {
                self ^ Self::splat(!0)
            }
        }

        impl Bits for $vector {
            const TERNARY: bool = $has_ternary;

            #[inline(always)]
            fn zero() -> Self {
                Self::splat(0)
            }

            #[inline(always)]
            fn out_of_line<R>(work: impl FnOnce() -> R) -> R {
                if $has_ternary { Avx512::with_features(work) } else { Avx2::with_features(work) }
            }

            #[inline(always)]
            fn ternary<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
                if !$has_ternary {
                    return crate::bits::ternary_from_gates::<_, TABLE>(a, b, c);
                }
                Self(intrinsic!($ternary::<TABLE>(a.0, b.0, c.0)))
            }
        }

        impl Vector for $vector {
            const LANES: usize = $lanes;

            #[inline(always)]
            fn splat(word: u32) -> Self {
                Self(intrinsic!($splat(word.cast_signed())))
            }

            #[inline(always)]
            fn shift_up(self, bits: u32) -> Self {
                Self(intrinsic!($up(self.0, _mm_cvtsi32_si128(bits.cast_signed()))))
            }

            #[inline(always)]
            fn shift_down(self, bits: u32) -> Self {
                Self(intrinsic!($down(self.0, _mm_cvtsi32_si128(bits.cast_signed()))))
            }

            #[inline(always)]
            fn previous_lanes(self) -> Self {
                self.permuted(const { rotation::<$lanes>($lanes - 1) })
            }

            #[inline(always)]
            fn next_lanes(self) -> Self {
                self.permuted(const { rotation::<$lanes>(1) })
            }
        }
    };
}

macro_rules! ymm {
    ($has_ternary:literal) => {
        vector!(
            Ymm<$has_ternary>,
            8,
            $has_ternary,
            _mm256_ternarylogic_epi32,
            _mm256_and_si256,
            _mm256_or_si256,
            _mm256_xor_si256,
            _mm256_set1_epi32,
            _mm256_sll_epi32,
            _mm256_srl_epi32
        );

        impl Rows for Ymm<$has_ternary> {
            #[inline(always)]
            fn nonzero_lanes(self) -> u32 {
                let is_zero = intrinsic!(_mm256_cmpeq_epi32(self.0, Self::zero().0));
                intrinsic!(_mm256_movemask_ps(cast(is_zero))).cast_unsigned() ^ 0xFF
            }

            #[inline(always)]
            fn nonzero_bytes(self) -> u32 {
                let is_zero = intrinsic!(_mm256_cmpeq_epi8(self.0, Self::zero().0));
                !intrinsic!(_mm256_movemask_epi8(is_zero)).cast_unsigned()
            }

            #[inline(always)]
            fn transposed(vectors: [Self; 8]) -> [Self; 8] {
                Self::transpose(vectors)
            }
        }
    };
}

ymm!(false);
ymm!(true);
vector!(
    Zmm,
    16,
    true,
    _mm512_ternarylogic_epi32,
    _mm512_and_si512,
    _mm512_or_si512,
    _mm512_xor_si512,
    _mm512_set1_epi32,
    _mm512_sll_epi32,
    _mm512_srl_epi32
);

impl<const TERNARY: bool> Ymm<TERNARY> {
    #[inline(always)]
    fn permuted(self, sources: [u32; 8]) -> Self {
        Self(intrinsic!(_mm256_permutevar8x32_epi32(self.0, cast(sources))))
    }

    /// Swaps halves, then lanes, then pairs of lanes.
    #[inline(always)]
    fn transpose(vectors: [Self; 8]) -> [Self; 8] {
        let (mut halves, mut result) = (vectors, vectors);
        for n in 0..4 {
            let (a, b) = (vectors[n].0, vectors[n + 4].0);
            halves[n].0 = intrinsic!(_mm256_permute2x128_si256::<0x20>(a, b));
            halves[n + 4].0 = intrinsic!(_mm256_permute2x128_si256::<0x31>(a, b));
        }
        for n in [0, 4] {
            let [a, b, c, d] = [halves[n].0, halves[n + 1].0, halves[n + 2].0, halves[n + 3].0];
            let low = intrinsic!([_mm256_unpacklo_epi32(a, b), _mm256_unpacklo_epi32(c, d)]);
            let high = intrinsic!([_mm256_unpackhi_epi32(a, b), _mm256_unpackhi_epi32(c, d)]);
            result[n].0 = intrinsic!(_mm256_unpacklo_epi64(low[0], low[1]));
            result[n + 1].0 = intrinsic!(_mm256_unpackhi_epi64(low[0], low[1]));
            result[n + 2].0 = intrinsic!(_mm256_unpacklo_epi64(high[0], high[1]));
            result[n + 3].0 = intrinsic!(_mm256_unpackhi_epi64(high[0], high[1]));
        }
        result
    }
}

impl Zmm {
    #[inline(always)]
    fn permuted(self, sources: [u32; 16]) -> Self {
        Self(intrinsic!(_mm512_permutexvar_epi32(cast(sources), self.0)))
    }
}

const fn rotation<const LANES: usize>(by: usize) -> [u32; LANES] {
    let mut sources = [0; LANES];
    let mut lane = 0;
    while lane < LANES {
        sources[lane] = ((lane + by) % LANES) as u32;
        lane += 1;
    }
    sources
}
