//! Questions answered from the folded board itself.

use std::ops::Range;

use lidka_kernel::{Bits, Simd, SimdTask, Vector};

use super::buffer::Buffer;
use super::fold::{Axis, Fold};

/// The real cells of one vector that are not in state 0.
#[inline(always)]
fn occupied<V: Vector>(fold: &Fold, board: &[V], column: usize, row: usize, real_lanes: V) -> V {
    let mut cells = V::zero();
    for plane in 0..fold.planes {
        cells = cells | board[fold.vector(plane, column, row)];
    }
    cells & real_lanes & V::splat(fold.real_bits(column))
}

#[inline(always)]
fn words<V: Vector>(vector: &V) -> &[u32] {
    bytemuck::cast_slice(std::slice::from_ref(vector))
}

#[inline(always)]
fn count<V: Vector>(vector: V) -> u64 {
    let mut count = 0;
    for word in words(&vector) {
        count += word.count_ones();
    }
    count.into()
}

pub struct Population<'a>(pub &'a Fold, pub &'a Buffer);

impl SimdTask for Population<'_> {
    type Output = u64;

    #[inline(always)]
    fn run<S: Simd>(self) -> u64 {
        let (fold, board) = (self.0, self.1.as_slice::<S::Wide>());
        let mut population = 0;
        for row in 0..fold.down.length {
            let real_lanes = fold.real_lanes(row);
            for column in 0..fold.across.length {
                population += count(occupied(fold, board, column, row, real_lanes));
            }
        }
        population
    }
}

/// The columns and the rows from the first cell to the last.
pub struct Bounds<'a>(pub &'a Fold, pub &'a Buffer);

impl SimdTask for Bounds<'_> {
    type Output = Option<[Range<usize>; 2]>;

    #[inline(always)]
    fn run<S: Simd>(self) -> Self::Output {
        let (fold, board) = (self.0, self.1.as_slice::<S::Wide>());
        let mut columns = vec![S::Wide::zero(); fold.across.length];
        let mut lanes_by_row = vec![0; fold.down.length];
        for (row, lanes) in lanes_by_row.iter_mut().enumerate() {
            let (real_lanes, mut in_row) = (fold.real_lanes(row), S::Wide::zero());
            for (column, in_column) in columns.iter_mut().enumerate() {
                let cells = occupied(fold, board, column, row, real_lanes);
                (*in_column, in_row) = (*in_column | cells, in_row | cells);
            }
            *lanes = words(&in_row)
                .iter()
                .rev()
                .fold(0, |lanes, &word| lanes << 1 | u32::from(word != 0));
        }
        let bits_by_column: Vec<u32> = columns
            .iter()
            .map(|vector| words(vector).iter().fold(0, |bits, word| bits | word))
            .collect();
        Some([span(&fold.across, &bits_by_column)?, span(&fold.down, &lanes_by_row)?])
    }
}

/// `patches` has, for each offset, a bit for each patch with a cell there.
fn span(axis: &Axis, patches: &[u32]) -> Option<Range<usize>> {
    let used = || patches.iter().enumerate().filter(|(_, patches)| **patches != 0);
    let first = used()
        .map(|(offset, patches)| axis.start(patches.trailing_zeros() as usize) + offset)
        .min()?;
    let last =
        used().map(|(offset, patches)| axis.start(patches.ilog2() as usize) + offset).max()?;
    Some(first..last + 1)
}

/// A piece has a square in each patch, so this many give some thousand squares.
const SAMPLED_PIECES: usize = 4;

/// The share of the board's `block`-sized squares in which two generations differ.
pub struct ChangedShare<'a> {
    pub fold: &'a Fold,
    pub boards: &'a [Buffer; 2],
    pub block: usize,
}

impl SimdTask for ChangedShare<'_> {
    type Output = f64;

    #[inline(always)]
    fn run<S: Simd>(self) -> f64 {
        let Self { fold, block, .. } = self;
        let (now, before) =
            (self.boards[0].as_slice::<S::Wide>(), self.boards[1].as_slice::<S::Wide>());
        let pieces = |axis: Axis| ((axis.length + block / 2) / block).max(1);
        let (across, down) = (pieces(fold.across), pieces(fold.down));
        let mut changed = 0;
        // An odd stride is the less likely to keep to one column of pieces.
        let sample = (0..across * down).step_by((across * down / SAMPLED_PIECES) | 1);
        for piece in sample.clone() {
            let part =
                |nth: usize, of: usize, length: usize| nth * length / of..(nth + 1) * length / of;
            let mut differences = S::Wide::zero();
            for row in part(piece / across, down, fold.down.length) {
                let columns = part(piece % across, across, fold.across.length);
                let mut in_row = S::Wide::zero();
                for at in fold.vector(0, columns.start, row)..fold.vector(0, columns.end, row) {
                    in_row = in_row | now[at] ^ before[at];
                }
                differences = differences | in_row & fold.real_lanes(row);
            }
            changed += count(differences);
        }
        let share = changed as f64 / (sample.len() * 32 * S::Wide::LANES) as f64;
        // Smaller squares miss more: scale as if activity came in small, scattered spots.
        let area = (fold.across.length * fold.down.length) as f64 / (across * down) as f64;
        1.0 - (1.0 - share).powf(((block * block) as f64 / area).sqrt())
    }
}
