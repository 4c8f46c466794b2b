//! From sums to next states, and a record of which cells those changed.

use std::ops::RangeInclusive;

use lidka_rules::{RangeRule, Sums};

use super::sums::{CHUNK, Lane, merge};
use crate::bytes::rect::Rect;

type Chunk = [u8; CHUNK];

/// A rule's intervals in wrapping arithmetic: the first sum of each, and how many more follow.
pub(super) struct Verdict<T> {
    births: Vec<(T, T)>,
    survivals: Vec<(T, T)>,
    /// The number of states, with 256 as 0.
    states: u8,
    /// All ones if a cell at rest may yet change, because the next step is under the other rule.
    pub restless: u8,
}

impl<T: Lane> Verdict<T> {
    /// Sums are within `possible`, and count a live centre as `extra_centre` too much.
    pub fn new(
        rule: &RangeRule,
        odd: bool,
        extra_centre: i32,
        possible: &RangeInclusive<i32>,
    ) -> Self {
        let wrapped = |intervals: &[RangeInclusive<i32>], extra: i32| {
            let ends = intervals.iter().map(|interval| {
                let first = (interval.start() + extra).max(*possible.start());
                (first, (interval.end() + extra).min(*possible.end()))
            });
            let ends = ends.filter(|(first, last)| first <= last);
            ends.map(|(first, last)| (T::wrapped(first), T::wrapped(last - first))).collect()
        };
        let Sums { births, survivals } = &rule.sums[usize::from(odd)];
        Self {
            births: wrapped(births, 0),
            survivals: wrapped(survivals, extra_centre),
            states: rule.states as u8,
            restless: if rule.sums[0] == rule.sums[1] { 0 } else { u8::MAX },
        }
    }

    #[inline(always)]
    pub fn next(&self, now: &Chunk, sums: &[T; CHUNK]) -> Chunk {
        let (born, survives) = (within(&self.births, sums), within(&self.survivals, sums));
        let mut next = [0; CHUNK];
        for (x, next) in next.iter_mut().enumerate() {
            // A state moves up by one, unless a dead cell is not born or a live one survives.
            let stays = ones(now[x] == 0) & !born[x] | ones(now[x] == 1) & survives[x];
            let older = now[x].wrapping_add(!stays & 1);
            *next = older & !ones(older == self.states);
        }
        next
    }
}

#[inline(always)]
fn ones(condition: bool) -> u8 {
    u8::from(condition).wrapping_neg()
}

#[inline(always)]
fn within<T: Lane>(intervals: &[(T, T)], sums: &[T; CHUNK]) -> Chunk {
    let mut hits = [0; CHUNK];
    for &(first, more) in intervals {
        merge(&mut hits, sums, |hit, sum| hit | ones(sum.wrapping_sub(&first) <= more));
    }
    hits
}

/// The rows and columns in which cells changed during one visit.
#[derive(Default)]
pub(super) struct Changes {
    /// For each chunk of a row, which columns are on the grid, and which have changed.
    columns: Vec<(Chunk, Chunk)>,
    top: usize,
    bottom: usize,
}

impl Changes {
    /// Only the first `on_grid` of the `width` columns can hold cells.
    #[inline(always)]
    pub fn start(&mut self, width: usize, on_grid: usize) {
        self.columns.clear();
        self.columns.resize(width / CHUNK, ([u8::MAX; CHUNK], [0; CHUNK]));
        if on_grid < width {
            self.columns[on_grid / CHUNK].0[on_grid % CHUNK..].fill(0);
        }
        (self.top, self.bottom) = (usize::MAX, 0);
    }

    /// Stores the next states of chunk `index` of row `y`. Rows come in order.
    #[inline(always)]
    pub fn record(
        &mut self,
        index: usize,
        y: usize,
        now: &Chunk,
        mut next: Chunk,
        restless: u8,
        into: &mut Chunk,
    ) {
        let (on_grid, changed) = &mut self.columns[index];
        merge(&mut next, on_grid, |state, mask| state & mask);
        let mut differences = next;
        merge(&mut differences, now, |next, now| next ^ now | next & restless);
        merge(&mut differences, on_grid, |difference, mask| difference & mask);
        merge(changed, &differences, |changed, difference| changed | difference);
        *into = next;
        let any = differences.iter().fold(0, |any, difference| any | difference) != 0;
        self.top = self.top.min(if any { y } else { usize::MAX });
        self.bottom = std::hint::select_unpredictable(any, y + 1, self.bottom);
    }

    #[inline(always)]
    pub fn bounds(&self) -> Rect {
        if self.bottom == 0 {
            return Rect::default();
        }
        let octets = self.columns.iter().flat_map(|(_, changed)| changed.as_chunks::<8>().0);
        let (mut left, mut right) = (i64::MAX, 0);
        for (octet, x) in octets.map(|&octet| u64::from_le_bytes(octet)).zip((0..).step_by(8)) {
            if octet != 0 {
                left = left.min(x + i64::from(octet.trailing_zeros() / 8));
                right = x + i64::from(octet.ilog2() / 8) + 1;
            }
        }
        Rect { left, top: self.top as i64, right, bottom: self.bottom as i64 }
    }
}
