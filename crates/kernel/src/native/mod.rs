//! A rule's logic as machine code, made at run time.
//!
//! [`plan`] lays out the instructions, and [`x86`] encodes and calls them.

mod plan;
mod x86;

use bytemuck::cast_slice_mut;

use self::plan::{Lines, Plan, unrolled};
use self::x86::{Routine, WORDS};
use crate::strip::MOST_LANES;
use crate::{Logic, Rows};

/// The two loops of [`crate::loops`], for one logic and one width of vector.
#[derive(Debug)]
pub struct Native {
    row: Routine,
    strip: Routine,
}

impl Native {
    /// `None` where such code cannot be run.
    pub fn new(logic: impl Logic, lanes: usize) -> Option<Self> {
        let round = unrolled(logic);
        let routine = |lines| Routine::new(&Plan::new(&round, lines), lanes);
        Some(Self { row: routine(Lines::Gathered)?, strip: routine(Lines::Shifted)? })
    }

    #[inline(always)]
    pub fn step_row(&self, rows: [&[u32]; 3], results: &mut [u32]) {
        self.row.run(rows, results);
    }

    /// Returns the rows that hold the results.
    #[inline(always)]
    pub fn step_strip<'a>(&self, rows: &'a mut [u32]) -> &'a mut [u32] {
        self.strip.run_in_place(rows, MOST_LANES);
        let results = rows.len() - 2 * self.strip.stride();
        &mut rows[..results]
    }

    /// The next generation of the four inner rows.
    #[inline(always)]
    pub fn step_six<V: Rows>(&self, rows: [V; 6]) -> [V; 4] {
        let (apart, mut strip) = (self.strip.stride() / WORDS, [V::zero(); 6 * MOST_LANES / WORDS]);
        for n in 0..6 {
            strip[n * apart] = rows[n];
        }
        self.strip.run_in_place(cast_slice_mut(&mut strip[..6 * apart]), WORDS);
        [strip[0], strip[apart], strip[2 * apart], strip[3 * apart]]
    }
}
