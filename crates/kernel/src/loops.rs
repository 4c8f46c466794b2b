//! The two inner loops of the engines. Each moves along a run of lines, and keeps the sums of the
//! last two in registers.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};

use crate::{Line, Logic, Scratch, Simd, Task, Vector};

/// See [`Kernel::step_row`](crate::Kernel::step_row).
pub struct StepRow<'a> {
    pub parity: usize,
    pub rows: [&'a [u32]; 3],
    pub results: &'a mut [u32],
}

impl Task for StepRow<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd, L: Logic>(self, logic: &[L; 2]) {
        let (results, rows) = (cast_slice_mut::<_, S::Wide>(self.results), self.rows);
        let (count, end) = (results.len(), results.len() + 2);
        let rows =
            [&cast_slice(rows[0])[..end], &cast_slice(rows[1])[..end], &cast_slice(rows[2])[..end]];
        stream(logic[self.parity % 2], &mut Gathered { rows, results }, count);
    }
}

/// See [`Strip::step`](crate::Strip::step).
pub struct StepStrip<'a> {
    pub rows: &'a mut [u32],
    pub generations: Range<usize>,
}

impl Task for StepStrip<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd, L: Logic>(self, logic: &[L; 2]) {
        let mut rows = cast_slice_mut::<_, S::Wide>(self.rows);
        for generation in self.generations {
            let count = rows.len() - 2;
            stream(logic[generation % 2], &mut Shifted(rows), count);
            rows = &mut rows[..count];
        }
    }
}

/// Where lines come from, and where the result for each goes once the next is known.
trait Run<V> {
    /// The `N` lines from `first` on.
    fn lines<const N: usize>(&self, first: usize) -> [Line<V>; N];
    fn store<const N: usize>(&mut self, first: usize, results: [V; N]);
}

struct Gathered<'a, V> {
    rows: [&'a [V]; 3],
    results: &'a mut [V],
}

impl<V: Vector> Run<V> for Gathered<'_, V> {
    #[inline(always)]
    fn lines<const N: usize>(&self, first: usize) -> [Line<V>; N] {
        let [above, middle, below] = self.rows;
        let mut lines = [Line::new(V::zero(), V::zero(), V::zero()); N];
        for n in 0..N {
            lines[n] = Line::new(above[first + n], middle[first + n], below[first + n]);
        }
        lines
    }

    #[inline(always)]
    fn store<const N: usize>(&mut self, first: usize, results: [V; N]) {
        self.results[first..first + N].copy_from_slice(&results);
    }
}

/// A result takes the place of the row above it, which nothing else needs.
struct Shifted<'a, V>(&'a mut [V]);

impl<V: Vector> Run<V> for Shifted<'_, V> {
    #[inline(always)]
    fn lines<const N: usize>(&self, first: usize) -> [Line<V>; N] {
        let mut lines = [Line::new(V::zero(), V::zero(), V::zero()); N];
        for n in 0..N {
            lines[n] = Line::of_row(self.0[first + n]);
        }
        lines
    }

    #[inline(always)]
    fn store<const N: usize>(&mut self, first: usize, results: [V; N]) {
        self.0[first..first + N].copy_from_slice(&results);
    }
}

#[inline(always)]
fn stream<V: Vector, L: Logic>(logic: L, run: &mut impl Run<V>, count: usize) {
    let scratch = &mut Scratch::default();
    let [mut above, mut middle] = run.lines(0);
    let by_fours = if L::INTERPRETED { count / 4 * 4 } else { 0 };
    for first in (0..by_fours).step_by(4) {
        let [a, b, c, d] = run.lines(first + 2);
        run.store(first, logic.next_four(&[above, middle, a, b, c, d]));
        (above, middle) = (c, d);
    }
    for pair in by_fours / 2..count / 2 {
        let [a, b] = run.lines(2 * pair + 2);
        run.store(2 * pair, logic.next_two([&above, &middle, &a, &b], scratch));
        (above, middle) = (a, b);
    }
    if count % 2 == 1 {
        let [below] = run.lines(count + 1);
        run.store(count - 1, [logic.next(&above, &middle, &below)]);
    }
}
