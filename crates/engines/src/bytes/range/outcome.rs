//! From sums to next states, and a record of which cells those changed.

use std::ops::RangeInclusive;

use lidka_rules::{RangeRule, Sums};

use super::sums::{Block, Lane, ROWS, STRIP, array_at, merge};
use crate::bytes::rect::Rect;

type Row = [u8; STRIP];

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

    /// Whether each sum lets a cell be born, and whether it lets one survive, as all ones or zero.
    #[inline(always)]
    pub fn judge(&self, sums: &Block<T>) -> (Block<u8>, Block<u8>) {
        (within(&self.births, sums), within(&self.survivals, sums))
    }

    #[inline(always)]
    pub fn next(&self, now: &Row, born: &Row, survives: &Row) -> Row {
        let mut next = [0; STRIP];
        for (x, next) in next.iter_mut().enumerate() {
            // A state moves up by one, unless a dead cell is not born or a live one survives.
            let stays = ones(now[x] == 0) & !born[x] | ones(now[x] == 1) & survives[x];
            let older = now[x].wrapping_add(1).wrapping_add(stays);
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
fn within<T: Lane>(intervals: &[(T, T)], sums: &Block<T>) -> Block<u8> {
    let mut hits = [[0; STRIP]; ROWS];
    for &(first, more) in intervals {
        for (hits, sums) in hits.iter_mut().zip(sums) {
            merge(hits, sums, |hit, sum| hit | ones(sum.wrapping_sub(&first) <= more));
        }
    }
    hits
}

/// The first and the last row in which each column of a strip has changed.
pub(super) struct Changes {
    /// The row that comes next, from 1 up to 254, in every column.
    row: Row,
    /// Inverted, so that 0 stands for none in both.
    first: Row,
    last: Row,
}

impl Changes {
    pub const NONE: Self = Self { row: [1; STRIP], first: [0; STRIP], last: [0; STRIP] };

    #[inline(always)]
    pub fn record(&mut self, now: &Row, next: &Row, restless: u8) {
        for x in 0..STRIP {
            let changed = ones(now[x] ^ next[x] | next[x] & restless != 0);
            self.first[x] = self.first[x].max(changed & !self.row[x]);
            self.last[x] = self.last[x].max(changed & self.row[x]);
            self.row[x] = self.row[x].wrapping_add(1);
        }
    }

    /// The bounds of the changes in the columns where `on_grid` is all ones.
    #[inline(always)]
    pub fn bounds(mut self, on_grid: &Row) -> Rect {
        merge(&mut self.first, on_grid, |row, mask| row & mask);
        merge(&mut self.last, on_grid, |row, mask| row & mask);
        let (mut first, mut last, mut columns) = (0, 0, 0u32);
        for x in 0..STRIP {
            (first, last) = (first.max(self.first[x]), last.max(self.last[x]));
            columns |= u32::from(self.last[x] != 0) << x;
        }
        Rect { top: i64::from(!first) - 1, bottom: last.into(), ..Rect::of_bits(columns.into(), 0) }
    }
}

/// All ones in the first `count` columns of a strip.
#[inline(always)]
pub(super) fn first_columns(count: usize) -> Row {
    *array_at([[u8::MAX; STRIP], [0; STRIP]].as_flattened(), STRIP - count)
}
