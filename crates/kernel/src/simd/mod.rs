//! Vectors, and the choice of instruction set at run time.
//!
//! The x86 vector types are private. Outside code meets them only as the type argument of a task,
//! which runs only after the processor has been checked; that is what makes their methods safe.

#![allow(unsafe_code)]

#[cfg(feature = "emulate-avx512")]
mod emulated;
mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::sync::atomic::AtomicU8;

use bytemuck::Pod;

use crate::Bits;

/// For occasional work that is not worth a task.
pub(crate) type PortableRows = wide::u32x8;

/// Lanes of 32 bits. Convert to and from arrays of words with `bytemuck::cast`.
pub trait Vector: Bits + Pod + Send + Sync {
    const LANES: usize;

    fn splat(word: u32) -> Self;
    /// Shifts each lane toward its high bit.
    fn shift_up(self, bits: u32) -> Self;
    /// Shifts each lane toward its low bit.
    fn shift_down(self, bits: u32) -> Self;
    /// Each lane takes the value of the one before it, and the first that of the last.
    fn previous_lanes(self) -> Self;
    /// Each lane takes the value of the one after it, and the last that of the first.
    fn next_lanes(self) -> Self;
}

/// A vector of exactly eight lanes.
pub trait Rows: Vector {
    /// Bit n is set if lane n is not zero.
    fn nonzero_lanes(self) -> u32;
    /// Bit n is set if byte n is not zero, counting from the low byte of the first lane.
    fn nonzero_bytes(self) -> u32;
    /// Lane l of vector v becomes lane v of vector l.
    fn transposed(vectors: [Self; 8]) -> [Self; 8];
}

/// An instruction set, as a type.
pub trait Simd: Copy + Send + Sync + 'static {
    type Rows: Rows;
    /// The widest vector.
    type Wide: Vector;

    /// Runs a task in a function of its own that has this instruction set. Recursive code, which
    /// cannot be inlined, calls this to get back to vectors.
    fn run<T: SimdTask>(task: T) -> T::Output;
}

/// Work to be compiled for each instruction set; plain loops in it are vectorised too.
pub trait SimdTask {
    type Output;

    /// Must be `#[inline(always)]`.
    fn run<S: Simd>(self) -> Self::Output;
}

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Isa(Level);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Level {
    Portable,
    #[cfg(feature = "emulate-avx512")]
    EmulatedAvx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Isa {
    pub const PORTABLE: Self = Self(Level::Portable);

    pub fn best() -> Self {
        #[cfg(target_arch = "x86_64")]
        if x86::has_avx2() {
            return Self(if x86::has_avx512() { Level::Avx512 } else { Level::Avx2 });
        }
        Self::PORTABLE
    }

    /// Every instruction set that can run here.
    pub fn available() -> Vec<Self> {
        let levels = [
            Some(Level::Portable),
            #[cfg(feature = "emulate-avx512")]
            Some(Level::EmulatedAvx512),
            #[cfg(target_arch = "x86_64")]
            x86::has_avx2().then_some(Level::Avx2),
            #[cfg(target_arch = "x86_64")]
            x86::has_avx512().then_some(Level::Avx512),
        ];
        levels.into_iter().flatten().map(Self).collect()
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            Level::Portable => "portable",
            #[cfg(feature = "emulate-avx512")]
            Level::EmulatedAvx512 => "emulated AVX-512",
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => "AVX2",
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => "AVX-512",
        }
    }

    /// See [`Bits::TERNARY`].
    pub(crate) fn has_ternary_logic(self) -> bool {
        self.run(Widest).1
    }

    /// The 32-bit lanes of [`Simd::Wide`].
    pub fn wide_lanes(self) -> usize {
        self.run(Widest).0
    }

    #[inline]
    pub fn run<T: SimdTask>(self, task: T) -> T::Output {
        match self.0 {
            Level::Portable => portable::Portable::run(task),
            #[cfg(feature = "emulate-avx512")]
            Level::EmulatedAvx512 => emulated::EmulatedAvx512::run(task),
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => x86::Avx2::run(task),
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => x86::Avx512::run(task),
        }
    }
}

/// Gives the lanes of the widest vector, and whether it has three-input logic.
struct Widest;

impl SimdTask for Widest {
    type Output = (usize, bool);

    fn run<S: Simd>(self) -> (usize, bool) {
        (S::Wide::LANES, S::Wide::TERNARY)
    }
}

/// Starts fetching a value into the cache, where the processor can be asked to.
#[inline(always)]
pub fn prefetch<T>(value: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch of any address is harmless.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(value.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: every AArch64 processor has this instruction, and it is harmless at any address.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) value, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = value;
}

/// Flags that threads have raised, as plain bytes that can be scanned many at a time.
#[inline(always)]
pub fn raised_flags(flags: &mut [AtomicU8]) -> &mut [u8] {
    // SAFETY: `AtomicU8` has the size, alignment and bit validity of `u8`, and the exclusive
    // borrow rules out any concurrent access.
    unsafe { std::slice::from_raw_parts_mut(flags.as_mut_ptr().cast(), flags.len()) }
}
