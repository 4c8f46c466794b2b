//! Loops over flat arrays of sums, in fixed chunks that the compiler turns into vectors.
//!
//! All arithmetic wraps. Running totals overflow freely, yet their differences are exact so long
//! as a true sum fits in a [`Lane`].

use std::array::from_fn;

use num_traits::{PrimInt, WrappingAdd, WrappingMul, WrappingSub};

use super::plan::Taps;

pub(super) const CHUNK: usize = 64;
const HALF: usize = CHUNK / 2;

/// An unsigned integer just wide enough for a rule's sums.
pub(super) trait Lane:
    PrimInt + WrappingAdd + WrappingSub + WrappingMul + From<u8> + Default + Send + Sync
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
    added: Vec<u32>,
    subtracted: Vec<u32>,
    weighted: Vec<(u32, T)>,
}

impl<T: Lane> FlatTaps<T> {
    /// The offsets count from `centre` cells before the cell whose sum they make.
    pub fn new(taps: &Taps, stride: usize, centre: usize) -> Self {
        let mut flat = Self::default();
        for (&(dy, dx), &weight) in taps {
            let offset = (centre as i32 + dy * stride as i32 + dx).cast_unsigned();
            match weight {
                1 => flat.added.push(offset),
                -1 => flat.subtracted.push(offset),
                _ => flat.weighted.push((offset, T::wrapped(weight))),
            }
        }
        flat
    }

    #[inline(always)]
    pub fn sum(&self, values: &[T]) -> [T; CHUNK] {
        let mut sums = [T::zero(); CHUNK];
        for &offset in &self.added {
            merge(&mut sums, chunk(values, offset as usize), |sum, value| sum.wrapping_add(&value));
        }
        for &offset in &self.subtracted {
            merge(&mut sums, chunk(values, offset as usize), |sum, value| sum.wrapping_sub(&value));
        }
        for &(offset, weight) in &self.weighted {
            let add = |sum: T, value: T| sum.wrapping_add(&value.wrapping_mul(&weight));
            merge(&mut sums, chunk(values, offset as usize), add);
        }
        sums
    }
}

#[inline(always)]
pub(super) fn chunk<T>(values: &[T], at: usize) -> &[T; CHUNK] {
    values[at..at + CHUNK].try_into().expect("the slice is one chunk long")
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
        merge(&mut sums, chunk(values, offset), |sum, value| sum.wrapping_add(&value));
    }
    values[..CHUNK].copy_from_slice(&sums);
}

/// Moves a row of column sums down by one: the live cells of `entering` join and those of `leaving`
/// go. All are whole numbers of half chunks long.
#[inline(always)]
pub(super) fn slide_columns<T: Lane>(
    sums: &mut [T],
    copy: &mut [T],
    entering: &[u8],
    leaving: &[u8],
) {
    let cells = entering.as_chunks::<HALF>().0.iter().zip(leaving.as_chunks::<HALF>().0);
    let outputs = sums.as_chunks_mut::<HALF>().0.iter_mut().zip(copy.as_chunks_mut::<HALF>().0);
    for ((sums, copy), (entering, leaving)) in outputs.zip(cells) {
        let moved =
            from_fn(|i| sums[i].wrapping_add(&alive(entering[i])).wrapping_sub(&alive(leaving[i])));
        (*sums, *copy) = (moved, moved);
    }
}

/// Counts the live cells in each column of `cells`, whose rows are as long as `sums`.
#[inline(always)]
pub(super) fn count_columns<T: Lane>(sums: &mut [T], cells: &[u8]) {
    sums.fill(T::zero());
    for row in cells.chunks_exact(sums.len()) {
        for (sums, row) in sums.as_chunks_mut::<HALF>().0.iter_mut().zip(row.as_chunks().0) {
            merge(sums, row, |sum, state| sum.wrapping_add(&alive(state)));
        }
    }
}

#[inline(always)]
pub(super) fn alive<T: Lane>(state: u8) -> T {
    u8::from(state == 1).into()
}
