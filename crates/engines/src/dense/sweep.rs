//! Several generations of one band of a folded board, in one trip through memory.
//!
//! Each generation trails the one before it by a row, so the generations in between live in two
//! small rings of rows that stay in the cache. A band needs one more row on each side for every
//! generation, and computes those again rather than wait for its neighbours.

use std::ops::Range;

use lidka_kernel::{Bits, Decay, Line, Logic, MAX_PLANES, Scratch, Simd, SimdTask, Task, Vector};

use super::fold::{Buffer, Fold};
use crate::Stop;

const ROWS_BETWEEN_CHECKS: usize = 256;

/// Runs `generations` for the memory rows `rows`, from `source`, whose rims are filled, into
/// `band`, which starts at the first of those rows.
pub struct Sweep<'a> {
    pub fold: &'a Fold,
    pub decay: Option<Decay>,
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

impl Task for Sweep<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd, L: Logic>(self, logic: &[L; 2]) {
        let Self { fold, generations, rows, ring_rows, .. } = self;
        let (width, plane_length) = (fold.row_length(), fold.plane_length());
        let (source, band) =
            (self.source.as_slice::<S::Wide>(), bytemuck::cast_slice_mut(self.band));
        let [even, odd] = self.rings;
        let (even, odd) = (even.as_mut_slice(), odd.as_mut_slice());
        let scratch = &mut Scratch::default();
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
                let logic = logic[(self.parity + generation) % 2];
                let first = front.saturating_sub(generation).max(rows.start - still_needed);
                let end = (front + chunk).saturating_sub(generation).min(rows.end + still_needed);
                for row in first..end {
                    let read = |row: usize| &input[(row & input_mask) * width..][..width];
                    let result =
                        &mut output[((row - output_start) & output_mask) * width..][..width];
                    step_row(
                        logic,
                        [read(row - 1), read(row), read(row + 1)],
                        &mut result[..plane_length],
                        scratch,
                    );
                    if let Some(decay) = self.decay {
                        S::run(AgeRow {
                            decay,
                            old: bytemuck::cast_slice(read(row)),
                            new: bytemuck::cast_slice_mut(result),
                        });
                    }
                    let alive = &mut result[..plane_length];
                    fold.join_columns(alive);
                    if let Some(on_board) = fold.lanes_on_board::<S::Wide>(row) {
                        for vector in alive {
                            *vector = *vector & on_board;
                        }
                    }
                }
            }
        }
    }
}

/// Moves along three rows, keeping the sums of the last two columns in registers. The kernel's
/// lines are columns here, which is why the engine compiles the transposed rule.
#[inline(always)]
fn step_row<V: Vector, L: Logic>(
    logic: L,
    rows: [&[V]; 3],
    result: &mut [V],
    scratch: &mut Scratch<V>,
) {
    let end = result.len();
    let rows = [&rows[0][..end], &rows[1][..end], &rows[2][..end]];
    let (mut west, mut centre) = (column(rows, 0), column(rows, 1));
    let (above, middle, below) = (
        rows[0][2..].as_chunks::<4>(),
        rows[1][2..].as_chunks::<4>(),
        rows[2][2..].as_chunks::<4>(),
    );
    let (result, result_rest) = result[1..end - 1].as_chunks_mut::<4>();
    for (((above, middle), below), result) in above.0.iter().zip(middle.0).zip(below.0).zip(result)
    {
        let rows = [above.as_slice(), middle, below];
        let (first, second) = (column(rows, 0), column(rows, 1));
        if L::INTERPRETED {
            let lines = [west, centre, first, second, column(rows, 2), column(rows, 3)];
            *result = logic.next_four(&lines);
            (west, centre) = (lines[4], lines[5]);
        } else {
            [result[0], result[1]] = logic.next_two([&west, &centre, &first, &second], scratch);
            (west, centre) = (column(rows, 2), column(rows, 3));
            [result[2], result[3]] = logic.next_two([&first, &second, &west, &centre], scratch);
        }
    }
    let (rows, mut at) = ([above.1, middle.1, below.1], 0);
    if let [first_result, second_result, ..] = result_rest
        && !L::INTERPRETED
    {
        let (first, second) = (column(rows, 0), column(rows, 1));
        [*first_result, *second_result] =
            logic.next_two([&west, &centre, &first, &second], scratch);
        (west, centre, at) = (first, second, 2);
    }
    for (at, result) in result_rest.iter_mut().enumerate().skip(at) {
        let east = column(rows, at);
        *result = logic.next(&west, &centre, &east);
        (west, centre) = (centre, east);
    }
}

#[inline(always)]
fn column<V: Vector>(rows: [&[V]; 3], at: usize) -> Line<V> {
    Line::new(rows[0][at], rows[1][at], rows[2][at])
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
        let (old, new): (&[V], &mut [V]) =
            (bytemuck::cast_slice(self.old), bytemuck::cast_slice_mut(self.new));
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
