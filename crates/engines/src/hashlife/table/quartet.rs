//! Reading 16 bytes of the table as one vector, while other threads may be writing to it.
#![allow(unsafe_code)]

use std::sync::atomic::{AtomicU32, AtomicU64};

use bytemuck::cast;
use wide::{i32x4, u32x4};

/// What [`agreement`] gives for equal vectors.
pub const ALL_LANES: u32 = 0b1111;

/// A bit for each lane in which two vectors are equal.
#[inline(always)]
pub fn agreement(a: u32x4, b: u32x4) -> u32 {
    cast::<_, i32x4>(a.simd_eq(b)).to_bitmask()
}

/// Atomic integers that fill a vector.
pub trait Quartet {
    /// Loads each of them with relaxed ordering.
    fn vector(&self) -> u32x4;
}

macro_rules! quartet {
    ($atomics:ty) => {
        impl Quartet for $atomics {
            /// Rust has no atomic load of a vector, and separate ones make look-ups 5% slower.
            #[cfg(target_arch = "x86_64")]
            #[inline(always)]
            fn vector(&self) -> u32x4 {
                const { assert!(size_of::<Self>() == size_of::<u32x4>()) };
                let words: std::arch::x86_64::__m128i;
                // SAFETY: every x86-64 processor has this instruction. It reads only `self`, and
                // any bits that it finds make a vector.
                unsafe {
                    std::arch::asm!(
                        "movdqu {}, [{}]", out(xmm_reg) words, in(reg) self,
                        options(pure, readonly, nostack, preserves_flags)
                    );
                }
                cast(words)
            }

            #[cfg(not(target_arch = "x86_64"))]
            #[inline(always)]
            fn vector(&self) -> u32x4 {
                cast(self.each_ref().map(|word| word.load(std::sync::atomic::Ordering::Relaxed)))
            }
        }
    };
}

quartet!([AtomicU32; 4]);
quartet!([AtomicU64; 2]);
