//! Several generations of one band of a folded board, in one trip through memory.
//!
//! Each generation trails the one before it by a row, so the generations in between live in two
//! small rings of rows that stay in the cache. A band needs one more row on each side for every
//! generation, and computes those again rather than wait for its neighbours.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};
use lidka_kernel::{Bits, Decay, Kernel, MAX_PLANES, Simd, SimdTask, Vector};

use super::buffer::Buffer;
use super::fold::Fold;
use crate::Stop;

const ROWS_BETWEEN_CHECKS: usize = 256;
/// Rows are stepped together up to this many vectors, which stay in the first cache.
const SHORT_RUN: usize = 256;

/// Runs `generations` for the memory rows `rows`, from `source`, whose rims are filled, into
/// `band`, which starts at the first of those rows.
pub struct Sweep<'a> {
    pub fold: &'a Fold,
    pub kernel: &'a Kernel,
    pub parity: usize,
    pub generations: usize,
    pub rows: Range<usize>,
    pub source: &'a Buffer,
    pub band: &'a mut [u32],
    pub rings: &'a mut [Buffer; 2],
    /// A power of two, and more than `generations + 2`.
    pub ring_rows: usize,
    /// Cancelling leaves the band unfinished.
    pub stop: &'a Stop,
}

impl SimdTask for Sweep<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self) {
        let Self { fold, kernel, generations, rows, ring_rows, .. } = self;
        let (width, plane_length) = (fold.row_length(), fold.plane_length());
        let (source, band) = (self.source.as_slice::<S::Wide>(), cast_slice_mut(self.band));
        let (fold, rims) = (*fold, fold.side_rims::<S::Wide>());
        let [even, odd] = self.rings;
        let (even, odd) = (even.as_mut_slice(), odd.as_mut_slice());
        // Stepping a short row's rim along with it costs less than stopping there.
        let most_at_once = if fold.planes == 1 { (SHORT_RUN / width).max(1) } else { 1 };
        let chunk =
            if generations == 1 { ROWS_BETWEEN_CHECKS } else { ring_rows - generations - 2 };

        for front in (rows.start + 1 - generations..rows.end + generations - 1).step_by(chunk) {
            if self.stop.is_cancelled() {
                return;
            }
            for generation in 0..generations {
                let still_needed = generations - 1 - generation;
                let (read_ring, write_ring) =
                    if generation % 2 == 0 { (&*odd, &mut *even) } else { (&*even, &mut *odd) };
                let (input, input_mask) =
                    if generation == 0 { (source, !0) } else { (read_ring, ring_rows - 1) };
                let (output, output_start, output_mask) = if still_needed == 0 {
                    (&mut *band, rows.start, !0)
                } else {
                    (write_ring, 0, ring_rows - 1)
                };
                let mut row = front.saturating_sub(generation).max(rows.start - still_needed);
                let end = (front + chunk).saturating_sub(generation).min(rows.end + still_needed);
                while row < end {
                    let (from, to) = (row & input_mask, (row - output_start) & output_mask);
                    // A run of rows must not go round the end of a ring, nor its neighbours.
                    let before_end = (input_mask - from).min(output_mask - to);
                    let count = if from == 0 { 1 } else { before_end.clamp(1, most_at_once) };
                    let count = count.min(end - row);
                    let read = |row: usize| &input[(row & input_mask) * width..][..count * width];
                    let results = &mut output[to * width..][..count * width];
                    let last_rim = (count - 1) * width + plane_length - 1;
                    kernel.step_row(
                        self.parity + generation,
                        [
                            cast_slice(read(row - 1)),
                            cast_slice(read(row)),
                            cast_slice(read(row + 1)),
                        ],
                        cast_slice_mut::<S::Wide, _>(&mut results[1..last_rim]),
                    );
                    if let Some(decay) = kernel.decay() {
                        let (old, new) = (cast_slice(read(row)), cast_slice_mut(results));
                        S::run(AgeRow { decay, old, new });
                    }
                    for (nth, result) in results.chunks_exact_mut(width).enumerate() {
                        let alive = &mut result[..plane_length];
                        rims.join(alive);
                        if let Some(on_board) = fold.lanes_on_board::<S::Wide>(row + nth) {
                            for vector in alive {
                                *vector = *vector & on_board;
                            }
                        }
                    }
                    row += count;
                }
            }
        }
    }
}

/// Completes a row of a Generations rule, whose first plane holds what the two-state logic gave.
struct AgeRow<'a> {
    decay: Decay,
    old: &'a [u32],
    new: &'a mut [u32],
}

impl SimdTask for AgeRow<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self) {
        // With a constant count the planes stay in registers.
        match self.decay.planes() {
            2 => self.age::<S::Wide>(2),
            3 => self.age::<S::Wide>(3),
            planes => self.age::<S::Wide>(planes),
        }
    }
}

impl AgeRow<'_> {
    #[inline(always)]
    fn age<V: Vector>(self, planes: usize) {
        let (old, new): (&[V], &mut [V]) = (cast_slice(self.old), cast_slice_mut(self.new));
        let length = old.len() / planes;
        let mut cell = [<V as Bits>::zero(); MAX_PLANES];
        for column in 0..length {
            for plane in 0..planes {
                cell[plane] = old[plane * length + column];
            }
            self.decay.step(&mut cell[..planes], new[column]);
            for plane in 0..planes {
                new[plane * length + column] = cell[plane];
            }
        }
    }
}
