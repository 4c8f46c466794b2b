//! Steps Larger than Life rules, a chunk of a row at a time.

mod outcome;
mod plan;
mod sums;

use lidka_kernel::Isa;
use lidka_rules::RangeRule;

use super::dispatch::vectorised;
use super::rect::Rect;
use super::schedule::{Region, Run, Schedule, Stepper, Visit};
use super::sheet::{COPY_UNIT, Window};
use outcome::{Changes, Verdict};
use plan::Plan;
use sums::{CHUNK, FlatTaps, Lane, chunk, running_totals, slide_columns};

/// How many sums of columns are made at once, so that they stay in the cache until used.
const BAND_CELLS: usize = 8192;

/// Tiles grow with the range, or most of the work would be in their margins.
pub(super) fn tile_side(rule: &RangeRule) -> usize {
    (8 * rule.reach() as usize).next_power_of_two().clamp(CHUNK, 1024)
}

/// A schedule that works in the narrowest integers that the rule allows.
pub(super) fn schedule(rule: &RangeRule, isa: Isa, threads: usize) -> Box<dyn Run> {
    let plan = Plan::new(rule);
    let (negative, positive) = rule.weight_totals();
    let state_weights = (0..=u8::MAX).map(|state| rule.state_weight(state));
    let (lightest, heaviest) = state_weights.fold((0, 0), |(a, b), w| (w.min(a), w.max(b)));
    let least = negative * heaviest + positive * lightest;
    let most = positive * heaviest + negative * lightest;
    let sums = least..=most + plan.extra_centre;
    match sums.end().abs_diff(least) {
        ..0x100 => Box::new(Schedule::new(RangeStepper::<u8>::new(rule, plan, sums, isa), threads)),
        0x100..0x10000 => {
            Box::new(Schedule::new(RangeStepper::<u16>::new(rule, plan, sums, isa), threads))
        }
        _ => Box::new(Schedule::new(RangeStepper::<u32>::new(rule, plan, sums, isa), threads)),
    }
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
    columns: Vec<T>,
    changes: Changes,
}

impl<T: Lane> RangeStepper<T> {
    fn new(rule: &RangeRule, plan: Plan, sums: std::ops::RangeInclusive<i32>, isa: Isa) -> Self {
        let reach = rule.reach() as usize;
        let margin = reach.next_multiple_of(COPY_UNIT);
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
    fn compute(&self, visit: Visit, scratch: &mut Scratch<T>) -> Option<Rect> {
        let Visit { sheet, place, bounds, next, odd, stop } = visit;
        let Scratch { window, values, columns, changes } = scratch;
        let area = bounds.widened(CHUNK as i64);
        let inside = area.shifted(place).intersection(sheet.edges.inside);
        let (width, height) = (area.width(), area.height());
        let stride = width + 2 * self.margin;

        let cells = room(window, (height + 2 * self.reach + 1) * stride);
        let seen = inside.grown(self.reach as i64);
        let copied = area.shifted(place).grown(self.reach as i64).widened(COPY_UNIT as i64);
        let corner = (copied.left, copied.top - 1);
        sheet.gather(seen, copied, &mut Window { cells, stride, corner });

        let band = if self.plan.from_columns { BAND_CELLS.div_ceil(stride) } else { height };
        let (taps, verdict) = (&self.taps[width / CHUNK - 1], &self.verdicts[usize::from(odd)]);
        changes.start(width, inside.width());
        for first in (0..height).step_by(band) {
            let rows = first..height.min(first + band);
            let length = match self.plan.from_columns {
                true => self.sum_columns(cells, stride, rows.clone(), columns, values),
                false => self.weigh(cells, values),
            };
            let totals = self.take_totals(values, length, stride);
            for y in rows {
                if stop.is_cancelled() {
                    return None;
                }
                let totals = &totals[(y - first) * stride..];
                let now = &cells[(y + self.reach + 1) * stride + self.margin..];
                let start = (area.top as usize + y) * sheet.side + area.left as usize;
                for (index, next) in
                    next[start..start + width].as_chunks_mut().0.iter_mut().enumerate()
                {
                    let sums = sums(taps, &totals[index * CHUNK..], area.top as usize + y);
                    let now = chunk(now, index * CHUNK);
                    changes.record(index, y, now, verdict.next(now, &sums), verdict.restless, next);
                }
            }
        }
        Some(changes.bounds().shifted(area.corner()))
    }

    /// Puts in `values` the live cells within reach above and below each cell of `rows`, which
    /// come in order from 0. Returns how many values there are.
    #[inline(always)]
    fn sum_columns(
        &self,
        cells: &[u8],
        stride: usize,
        rows: std::ops::Range<usize>,
        columns: &mut Vec<T>,
        values: &mut Vec<T>,
    ) -> usize {
        let (columns, span) = (room(columns, stride), 2 * self.reach + 1);
        let row = |y: usize| &cells[y * stride..][..stride];
        if rows.start == 0 {
            sums::count_columns(columns, &cells[..span * stride]);
        }
        let length = rows.len() * stride;
        for (y, copy) in rows.zip(room(values, length).chunks_exact_mut(stride)) {
            slide_columns(columns, copy, row(y + span), row(y));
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
    fn take_totals<'a>(&self, values: &'a mut Vec<T>, length: usize, stride: usize) -> &'a [T] {
        if self.plan.directions.is_empty() {
            return values;
        }
        let steps = self.plan.directions.iter().map(|&(dx, dy)| (dy * stride as i32 + dx) as usize);
        let values = room(values, length + steps.clone().sum::<usize>() + 3 * CHUNK);
        values[length..].fill(T::zero());
        for step in steps {
            running_totals(values, length.next_multiple_of(CHUNK), step);
        }
        values
    }
}

/// The sums for a chunk that starts at an even x in row `y`.
#[inline(always)]
fn sums<T: Lane>(taps: &[FlatTaps<T>], totals: &[T], y: usize) -> [T; CHUNK] {
    let [even, odd] = taps else { return taps[0].sum(totals) };
    let (even, odd) = (even.sum(totals), odd.sum(totals));
    let (first, second) = if y.is_multiple_of(2) { (&even, &odd) } else { (&odd, &even) };
    std::array::from_fn(|x| if x % 2 == 0 { first[x] } else { second[x] })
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

    fn spread(&self, changed: &Rect, offset: (i64, i64), woken: &mut Rect) {
        let tile = Rect::square((0, 0), (self.taps.len() * CHUNK) as i64);
        woken.add(changed.shifted(offset).grown(self.reach()).intersection(tile));
    }
}

impl Region for Rect {
    fn add(&mut self, area: Rect) {
        *self = self.union(area);
    }

    fn keep_within(&mut self, area: Rect) {
        *self = self.intersection(area);
    }

    fn bounds(&self) -> Rect {
        *self
    }
}
