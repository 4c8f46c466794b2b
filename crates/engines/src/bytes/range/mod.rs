//! Steps Larger than Life rules, a block of cells at a time.

mod outcome;
mod plan;
mod sums;

use lidka_kernel::Isa;
use lidka_rules::RangeRule;

use super::dispatch::vectorised;
use super::packing::Packing;
use super::rect::Rect;
use super::schedule::{Run, Schedule, Stepper, Visit};
use super::sheet::SMALL_SIDE;
use super::window::{SMALL_MARGIN, Window};
use outcome::{Changes, Verdict, first_columns};
use plan::Plan;
use sums::{Block, CHUNK, FlatTaps, Lane, ROWS, STRIP, array_at, merge, running_totals};

/// Tiles grow with the range, or most of the work would be in their margins.
fn tile_side(rule: &RangeRule) -> usize {
    (4 * rule.reach() as usize).next_power_of_two().clamp(SMALL_SIDE, 1024)
}

/// A schedule that works in the narrowest integers that the rule allows, and the tiles for it.
pub(super) fn schedule(rule: &RangeRule, isa: Isa, threads: usize) -> (Packing, Box<dyn Run>) {
    let plan = Plan::new(rule);
    let (negative, positive) = rule.weight_totals();
    let state_weights = (0..=u8::MAX).map(|state| rule.state_weight(state));
    let (lightest, heaviest) = state_weights.fold((0, 0), |(a, b), w| (w.min(a), w.max(b)));
    let least = negative * heaviest + positive * lightest;
    let most = positive * heaviest + negative * lightest;
    let sums = least..=most + plan.extra_centre;
    let schedule = match sums.end().abs_diff(least) {
        ..0x100 => Schedule::boxed(RangeStepper::<u8>::new(rule, plan, sums, isa), threads),
        0x100..0x10000 => Schedule::boxed(RangeStepper::<u16>::new(rule, plan, sums, isa), threads),
        _ => Schedule::boxed(RangeStepper::<u32>::new(rule, plan, sums, isa), threads),
    };
    (Packing::Bytes(tile_side(rule)), schedule)
}

struct RangeStepper<T> {
    reach: usize,
    /// The columns on each side of a window that are there only to be summed.
    margin: usize,
    plan: Plan,
    /// For windows one chunk wide, two chunks wide, and so on.
    taps: Vec<Vec<FlatTaps<T>>>,
    /// `None` if only state 1 counts.
    state_weights: Option<[T; 256]>,
    /// For steps from even and from odd generations.
    verdicts: [Verdict<T>; 2],
    isa: Isa,
}

#[derive(Default)]
struct Scratch<T> {
    /// The cells to compute and those within reach, with one more row on top.
    window: Vec<u8>,
    values: Vec<T>,
    columns: Vec<[T; STRIP]>,
}

impl<T: Lane> RangeStepper<T> {
    fn new(rule: &RangeRule, plan: Plan, sums: std::ops::RangeInclusive<i32>, isa: Isa) -> Self {
        let reach = rule.reach() as usize;
        // An odd multiple keeps the rows of a window from competing for places in the cache.
        let margin = (reach.div_ceil(SMALL_MARGIN) | 1) * SMALL_MARGIN;
        let flatten = |chunks: usize| {
            let stride = chunks * CHUNK + 2 * margin;
            let centre = margin + if plan.from_columns { 0 } else { (reach + 1) * stride };
            plan.taps.iter().map(|taps| FlatTaps::new(taps, stride, centre)).collect()
        };
        let weight = |state: usize| T::wrapped(rule.state_weight(state as u8));
        Self {
            reach,
            margin,
            taps: (1..=tile_side(rule) / CHUNK).map(flatten).collect(),
            state_weights: (!rule.state_weights.is_empty()).then(|| std::array::from_fn(weight)),
            verdicts: [false, true].map(|odd| Verdict::new(rule, odd, plan.extra_centre, &sums)),
            plan,
            isa,
        }
    }

    /// The bounds of what changed, or `None` if cancelled.
    #[inline(always)]
    fn compute(&self, mut visit: Visit, scratch: &mut Scratch<T>) -> Option<Rect> {
        let Scratch { window, values, columns } = scratch;
        let (bounds, reach) = (visit.bounds, self.reach as i64);
        let frame = bounds.widened(CHUNK as i64);
        let stride = frame.width() + 2 * self.margin;
        let cells =
            room(window, (bounds.height().next_multiple_of(ROWS) + 2 * self.reach + 1) * stride);
        let corner = (frame.left - self.margin as i64, frame.top - reach - 1);
        let mut window = Window { cells, stride, corner };
        window.gather(
            visit.sheet,
            visit.tile,
            bounds.widened(STRIP as i64).intersection(visit.inside()).grown(reach),
        );

        if !self.plan.from_columns {
            let length = self.weigh(window.cells, values);
            self.take_totals(values, length, stride);
        }
        let mut changed = Rect::default();
        // Few enough that their sums stay in the cache until used.
        let band_rows = if stride > 4 * CHUNK { 4 * ROWS } else { CHUNK };
        let mut band = Rect { bottom: bounds.top, ..bounds.widened(STRIP as i64) };
        while band.bottom < bounds.bottom {
            (band.top, band.bottom) =
                (band.bottom, bounds.bottom.min(band.bottom + band_rows as i64));
            let mut first_row = (band.top - bounds.top) as usize;
            if self.plan.from_columns {
                let length = self.sum_columns(&window, band, columns, values);
                self.take_totals(values, length, stride);
                first_row = 0;
            }
            let mut strip = Rect { right: band.left, ..band };
            while strip.right < band.right {
                if visit.stop.is_cancelled() {
                    return None;
                }
                (strip.left, strip.right) = (strip.right, strip.right + STRIP as i64);
                let totals = &values[first_row * stride + (strip.left - frame.left) as usize..];
                changed = changed.union(self.compute_strip(&mut visit, &window, strip, totals));
            }
        }
        Some(changed)
    }

    /// Writes the next states of `strip`, and returns the bounds of those that changed.
    #[inline(always)]
    fn compute_strip(&self, visit: &mut Visit, window: &Window, strip: Rect, totals: &[T]) -> Rect {
        let (stride, side) = (window.stride, visit.sheet.side);
        let taps = &self.taps[(stride - 2 * self.margin) / CHUNK - 1];
        let verdict = &self.verdicts[usize::from(visit.odd)];
        let on_grid = first_columns(strip.intersection(visit.inside()).width());
        let now = &window.cells[strip.relative_to(window.corner).index(stride)..];
        let next = &mut visit.next[strip.index(side)..];
        let mut changes = Changes::NONE;
        for block in 0..strip.height().div_ceil(ROWS) {
            let top = block * ROWS;
            let (born, survives) = verdict.judge(&sums(taps, &totals[top * stride..], strip.top));
            for row in 0..ROWS {
                if top + row < strip.height() {
                    let now = array_at(now, (top + row) * stride);
                    let mut states = verdict.next(now, &born[row], &survives[row]);
                    merge(&mut states, &on_grid, |state, mask| state & mask);
                    changes.record(now, &states, verdict.restless);
                    next[(top + row) * side..][..STRIP].copy_from_slice(&states);
                }
            }
        }
        changes.bounds(&on_grid).shifted(strip.corner())
    }

    /// Puts in `values` the live cells within reach above and below each cell of the rows of `band`.
    /// Bands come in order, and `columns` carries the counts between them. Returns how many values
    /// there are.
    #[inline(always)]
    fn sum_columns(
        &self,
        window: &Window,
        band: Rect,
        columns: &mut Vec<[T; STRIP]>,
        values: &mut Vec<T>,
    ) -> usize {
        let (stride, span) = (window.stride, 2 * self.reach + 1);
        let area = band.grown(self.reach as i64).relative_to(window.corner).widened(STRIP as i64);
        let length = band.height().next_multiple_of(ROWS) * stride;
        let (columns, values) = (room(columns, stride / STRIP), room(values, length));
        for strip in area.left as usize / STRIP..area.right as usize / STRIP {
            let cells = &window.cells[(area.top as usize - 1) * stride + strip * STRIP..];
            let counts = if area.top == 1 {
                sums::count_columns(cells, stride, span)
            } else {
                columns[strip]
            };
            columns[strip] =
                sums::slide_columns(counts, cells, (span, stride), &mut values[strip * STRIP..]);
        }
        length
    }

    /// Puts in `values` what each cell adds to a sum. Returns how many values there are.
    #[inline(always)]
    fn weigh(&self, cells: &[u8], values: &mut Vec<T>) -> usize {
        let pairs = room(values, cells.len()).iter_mut().zip(cells);
        match &self.state_weights {
            None => pairs.for_each(|(value, &state)| *value = sums::alive(state)),
            Some(weights) => pairs.for_each(|(value, &state)| *value = weights[usize::from(state)]),
        }
        cells.len()
    }

    #[inline(always)]
    fn take_totals(&self, values: &mut Vec<T>, length: usize, stride: usize) {
        if self.plan.directions.is_empty() {
            return;
        }
        let steps = self.plan.directions.iter().map(|&(dx, dy)| (dy * stride as i32 + dx) as usize);
        let values = room(values, length + steps.clone().sum::<usize>() + 3 * CHUNK);
        values[length..].fill(T::zero());
        for step in steps {
            running_totals(values, length.next_multiple_of(CHUNK), step);
        }
    }
}

/// The sums for a block that starts at an even x, in a row of the same parity as `top`.
#[inline(always)]
fn sums<T: Lane>(taps: &[FlatTaps<T>], totals: &[T], top: i64) -> Block<T> {
    let mut sums = taps[0].sum(totals);
    if let Some(odd_taps) = taps.get(1) {
        let odd_sums = odd_taps.sum(totals);
        for (y, (sums, odd_sums)) in sums.iter_mut().zip(&odd_sums).enumerate() {
            let parity = (top as usize + y) % 2;
            for x in 0..STRIP {
                sums[x] = if x % 2 == parity { sums[x] } else { odd_sums[x] };
            }
        }
    }
    sums
}

/// The start of a buffer, which is lengthened if need be and otherwise keeps its old contents.
#[inline(always)]
fn room<T: Copy + Default>(buffer: &mut Vec<T>, length: usize) -> &mut [T] {
    if buffer.len() < length {
        buffer.resize(length, T::default());
    }
    &mut buffer[..length]
}

impl<T: Lane> Stepper for RangeStepper<T> {
    type Region = Rect;
    type Scratch = Scratch<T>;

    fn reach(&self) -> i64 {
        self.reach as i64
    }

    fn step(&self, visit: Visit, region: &mut Rect, scratch: &mut Scratch<T>) -> bool {
        let changed = vectorised(
            self.isa,
            #[inline(always)]
            || self.compute(visit, scratch),
        );
        changed.inspect(|&changed| *region = changed).is_some()
    }
}
