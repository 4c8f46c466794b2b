//! Vectorised Life logic, written once for every instruction set.
//!
//! Each bit of a vector is a cell, so one logic instruction works on hundreds of cells. A rule
//! becomes a [`Logic`], which is generic over [`Bits`]. Code that uses it is a [`Task`], which
//! [`Kernel::run`] compiles for each instruction set and kind of logic, and picks at run time.
//!
//! The engines' two inner loops, [`Kernel::step_row`] and [`Strip::step`], need no task of their
//! own. On x86-64 they are machine code that is made for the rule at run time.
//!
//! Everything that touches vectors must be inlined into the task, or it loses the instruction set
//! and runs many times slower: mark it `#[inline(always)]`, and use loops rather than closures.
//!
//! ```
//! use lidka_kernel::{Isa, Kernel, Logic, Simd, Square, Task, step_square};
//! use lidka_rules::{Rule, Transition};
//!
//! struct OneGeneration(Square);
//!
//! impl Task for OneGeneration {
//!     type Output = Square;
//!
//!     #[inline(always)]
//!     fn run<S: Simd, L: Logic>(self, logic: &[L; 2]) -> Square {
//!         Square::from_vectors(step_square(&logic[0], self.0.vectors::<S::Rows>()))
//!     }
//! }
//!
//! let life = Rule::life();
//! let Transition::Local(rule) = life.transition() else { unreachable!() };
//! let mut rows = [0; 32];
//! rows[5] = 0b1110;
//! let next = Kernel::new(rule, Isa::best()).run(OneGeneration(Square::from_rows(&rows)));
//! assert_eq!(next.rows()[4..7], [0b100; 3]);
//! ```

#![allow(clippy::needless_range_loop, reason = "iterator closures may not be inlined")]

mod bits;
mod circuit;
mod decay;
mod kernel;
mod logic;
mod loops;
#[cfg_attr(not(target_arch = "x86_64"), path = "native/unavailable.rs")]
mod native;
mod simd;
mod square;
mod strip;
pub mod tile;

pub use bits::Bits;
pub use decay::{Decay, MAX_PLANES};
pub use kernel::{Kernel, Task};
pub use logic::{Line, Logic, Scratch};
pub use simd::{Isa, Rows, Simd, SimdTask, Vector, prefetch, raised_flags};
pub use square::{Square, step_square};
pub use strip::{MOST_LANES, Strip};
