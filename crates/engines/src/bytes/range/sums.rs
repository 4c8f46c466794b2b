//! Loops over flat arrays of sums, in fixed chunks that the compiler turns into vectors.
//!
//! All arithmetic wraps. Running totals overflow freely, yet their differences are exact so long
//! as a true sum fits in a [`Lane`].

use num_traits::{PrimInt, WrappingAdd, WrappingMul, WrappingSub};

use super::plan::Taps;

/// The columns that are computed together.
pub(super) const STRIP: usize = 32;
/// The rows that are computed together, which share the cost of looping over taps.
pub(super) const ROWS: usize = 4;
/// The values that a pass along the whole array takes at a time.
pub(super) const CHUNK: usize = 64;

pub(super) type Block<T> = [[T; STRIP]; ROWS];

/// An unsigned integer just wide enough for a rule's sums.
pub(super) trait Lane:
    PrimInt + WrappingAdd + WrappingSub + WrappingMul + From<u8> + Default + Send + Sync + 'static
{
    fn wrapped(value: i32) -> Self;
}

macro_rules! lanes {
    ($($type:ty),*) => {$(
        impl Lane for $type {
            fn wrapped(value: i32) -> Self {
                value as Self
            }
        }
    )*};
}
lanes!(u8, u16, u32);

/// [`Taps`] as offsets into a flat array, sorted by the work that they take.
#[derive(Default)]
pub(super) struct FlatTaps<T> {
    stride: usize,
    /// Where the offsets count from, and how many values from there on are read for one row.
    start: usize,
    length: usize,
    /// The taps of weight 1 at offsets 0, 1, 2 and so on.
    run: usize,
    added: Vec<u32>,
    subtracted: Vec<u32>,
    weighted: Vec<(u32, T)>,
}

impl<T: Lane> FlatTaps<T> {
    /// A sum is made from values that start `centre` places before its own cell.
    pub fn new(taps: &Taps, stride: usize, centre: usize) -> Self {
        let place = |&(dy, dx): &(i32, i32)| (centre as i32 + dy * stride as i32 + dx) as usize;
        let start = taps.keys().map(place).min().unwrap_or(0);
        let mut flat = Self { stride, start, length: STRIP, ..Self::default() };
        for (tap, &weight) in taps {
            let offset = place(tap) - start;
            flat.length = flat.length.max(offset + STRIP);
            match weight {
                1 if offset == flat.run => flat.run += 1,
                1 => flat.added.push(offset as u32),
                -1 => flat.subtracted.push(offset as u32),
                _ => flat.weighted.push((offset as u32, T::wrapped(weight))),
            }
        }
        flat
    }

    #[inline(always)]
    pub fn sum(&self, values: &[T]) -> Block<T> {
        let mut rows = [values; ROWS];
        for (y, row) in rows.iter_mut().enumerate() {
            *row = &values[self.start + y * self.stride..][..self.length];
        }
        let mut sums = [[T::zero(); STRIP]; ROWS];
        for offset in 0..self.run.min(self.length.saturating_sub(STRIP - 1)) {
            tap(&mut sums, rows, offset, |sum, value| sum.wrapping_add(&value));
        }
        for &offset in &self.added {
            tap(&mut sums, rows, offset as usize, |sum, value| sum.wrapping_add(&value));
        }
        for &offset in &self.subtracted {
            tap(&mut sums, rows, offset as usize, |sum, value| sum.wrapping_sub(&value));
        }
        for &(offset, weight) in &self.weighted {
            let add = |sum: T, value: T| sum.wrapping_add(&value.wrapping_mul(&weight));
            tap(&mut sums, rows, offset as usize, add);
        }
        sums
    }
}

#[inline(always)]
fn tap<T: Copy>(sums: &mut Block<T>, rows: [&[T]; ROWS], offset: usize, how: impl Fn(T, T) -> T) {
    for (sums, row) in sums.iter_mut().zip(rows) {
        merge(sums, array_at(row, offset), &how);
    }
}

#[inline(always)]
pub(super) fn array_at<T, const N: usize>(values: &[T], at: usize) -> &[T; N] {
    values[at..at + N].try_into().expect("the slice has the array's length")
}

#[inline(always)]
pub(super) fn merge<A: Copy, B: Copy, const N: usize>(
    into: &mut [A; N],
    from: &[B; N],
    how: impl Fn(A, B) -> A,
) {
    for lane in 0..N {
        into[lane] = how(into[lane], from[lane]);
    }
}

/// Adds to each of the first `length` values all those a multiple of `step` after it. `step` is 1,
/// 2 or at least a chunk, and zeros follow for at least `step` and a chunk.
#[inline(always)]
pub(super) fn running_totals<T: Lane>(values: &mut [T], length: usize, step: usize) {
    if step >= CHUNK {
        for start in (0..length / CHUNK).rev().map(|index| index * CHUNK) {
            add_in_place(values, start, [0, step]);
        }
        return;
    }
    // Each total would have to wait for the one beside it. Instead take the sums over stretches of
    // 16, and then the totals of 16 series at once.
    let starts = (0..length / CHUNK).map(|index| index * CHUNK);
    if step == 1 {
        starts.clone().for_each(|start| add_in_place(values, start, [0, 1, 2, 3]));
        starts.for_each(|start| add_in_place(values, start, [0, 4, 8, 12]));
    } else {
        starts.for_each(|start| add_in_place(values, start, [0, 2, 4, 6, 8, 10, 12, 14]));
    }
    let mut totals = [T::zero(); 16];
    for stretch in values[..length].as_chunks_mut().0.iter_mut().rev() {
        merge(&mut totals, stretch, |total, value| total.wrapping_add(&value));
        *stretch = totals;
    }
}

#[inline(always)]
fn add_in_place<T: Lane, const N: usize>(values: &mut [T], start: usize, offsets: [usize; N]) {
    let values = &mut values[start..start + offsets[N - 1] + CHUNK];
    let mut sums = [T::zero(); CHUNK];
    for offset in offsets {
        merge(&mut sums, array_at(values, offset), |sum, value| sum.wrapping_add(&value));
    }
    values[..CHUNK].copy_from_slice(&sums);
}

/// Counts the live cells in each column of a strip, whose rows are `stride` apart.
#[inline(always)]
pub(super) fn count_columns<T: Lane>(cells: &[u8], stride: usize, rows: usize) -> [T; STRIP] {
    let mut counts = [T::zero(); STRIP];
    for y in 0..rows {
        merge(&mut counts, array_at(cells, y * stride), |count, state| {
            count.wrapping_add(&alive(state))
        });
    }
    counts
}

/// Moves a strip's `counts` down row by row, leaving a copy in each row of `into`. The cells that
/// leave the counts start at `cells`, and those that join are `span` rows further down.
#[inline(always)]
pub(super) fn slide_columns<T: Lane>(
    mut counts: [T; STRIP],
    cells: &[u8],
    (span, stride): (usize, usize),
    into: &mut [T],
) -> [T; STRIP] {
    let (leaving, joining) = (&cells[..into.len()], &cells[span * stride..][..into.len()]);
    let mut at = 0;
    while at < into.len().saturating_sub(STRIP - 1) {
        merge(&mut counts, array_at(joining, at), |count, state| count.wrapping_add(&alive(state)));
        merge(&mut counts, array_at(leaving, at), |count, state| count.wrapping_sub(&alive(state)));
        into[at..at + STRIP].copy_from_slice(&counts);
        at += stride;
    }
    counts
}

#[inline(always)]
pub(super) fn alive<T: Lane>(state: u8) -> T {
    u8::from(state == 1).into()
}
