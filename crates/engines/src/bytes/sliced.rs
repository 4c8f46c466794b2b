//! Steps the commonest Larger than Life rules, those with two states and a square of range 7 or
//! less, on one bit a cell.
//!
//! A number is held as a vector for each of its binary digits, so that one adder circuit works on
//! eight rows of 32 cells at once. Each cell first counts along its row, and then adds up the
//! counts above and below it, two rows at a time.

#![allow(clippy::needless_range_loop, reason = "iterator closures may not be inlined")]

use bytemuck::{cast, pod_read_unaligned};
use lidka_kernel::{Isa, Rows, Simd, SimdTask, Vector};
use lidka_rules::{RangeRule, Shape};

use super::packing::{Strip, bit_row, strips};
use super::rect::Rect;
use super::schedule::{Run, Schedule, Stepper, Visit};
use super::sheet::{SMALL_SIDE as SIDE, Sheet};

/// The rows in a vector, and in the margins above and below a tile.
const LANES: usize = 8;
const STRIP: i64 = 32;

/// A strip with its margins, and room for a vector to overrun them.
type Column = [u32; SIDE + 4 * LANES];

struct SlicedStepper<const RANGE: usize> {
    /// For steps from even and from odd generations.
    thresholds: [Vec<Threshold>; 2],
    /// How far beyond the bounds of some live cells one can be born. A birth needs so many
    /// neighbours that several of their rows must be in range, so this is less than the range.
    horizon: i64,
    /// All ones if a cell at rest may yet change, because the next step is under the other rule.
    restless: u32,
    isa: Isa,
}

/// A sum, centre included, whose outcome differs from that of the sum below it.
struct Threshold {
    /// The digits, each as all ones or zero, of what must be added to it to overflow.
    complement: [u32; 8],
    /// All ones if the outcome differs for dead cells, and for live ones.
    flips: [u32; 2],
}

#[repr(align(32))]
struct Scratch {
    /// The tile's two strips, and one on each side.
    window: [Column; 4],
    /// The digits of the counts along each row, and of their sums with the next row's.
    rows: [Column; 4],
    pairs: [Column; 5],
}

/// A schedule for the rule, if it is of this kind.
pub(super) fn schedule(rule: &RangeRule, isa: Isa, threads: usize) -> Option<Box<dyn Run>> {
    Some(match (&rule.shape, rule.states, rule.range) {
        (Shape::Moore, 2, 2) => Schedule::boxed(SlicedStepper::<2>::new(rule, isa), threads),
        (Shape::Moore, 2, 3) => Schedule::boxed(SlicedStepper::<3>::new(rule, isa), threads),
        (Shape::Moore, 2, 4) => Schedule::boxed(SlicedStepper::<4>::new(rule, isa), threads),
        (Shape::Moore, 2, 5) => Schedule::boxed(SlicedStepper::<5>::new(rule, isa), threads),
        (Shape::Moore, 2, 6) => Schedule::boxed(SlicedStepper::<6>::new(rule, isa), threads),
        (Shape::Moore, 2, 7) => Schedule::boxed(SlicedStepper::<7>::new(rule, isa), threads),
        _ => return None,
    })
}

impl<const RANGE: usize> SlicedStepper<RANGE> {
    const CELLS: usize = (2 * RANGE + 1).pow(2);
    const DIGITS: usize = Self::CELLS.ilog2() as usize + 1;

    fn new(rule: &RangeRule, isa: Isa) -> Self {
        let ones = |condition: bool| u32::from(condition).wrapping_neg();
        let thresholds = [false, true].map(|odd| {
            let lives = |state: u8, sum: i32| rule.next(state, sum - i32::from(state), odd) == 1;
            let all = (1..=Self::CELLS as i32).map(|sum| Threshold {
                complement: std::array::from_fn(|digit| ones(-sum >> digit & 1 == 1)),
                flips: [0, 1].map(|state| ones(lives(state, sum) != lives(state, sum - 1))),
            });
            all.filter(|threshold| threshold.flips != [0; 2]).collect()
        });
        let births = rule.sums.iter().flat_map(|sums| &sums.births);
        let fewest = births.map(|sums| *sums.start() as usize).min().unwrap_or(Self::CELLS);
        let horizon = (RANGE + 1).saturating_sub(fewest.div_ceil(2 * RANGE + 1)) as i64;
        Self { thresholds, horizon, restless: ones(rule.sums[0] != rule.sums[1]), isa }
    }

    /// The rows of `area`, which is within one strip, in which any cell can be or become alive.
    #[inline(always)]
    fn hopeful_rows<V: Rows>(&self, area: Rect, window: &[Column; 4]) -> Rect {
        let strip = (area.left / STRIP) as usize % 2;
        let first = (area.top as usize).min(SIDE) + LANES - RANGE;
        let (mut rows, mut near) = (0, V::zero());
        for vector in 0..(area.height().min(SIDE) + 2 * RANGE).div_ceil(LANES) {
            let y = first + vector * LANES;
            let (west, east) = (load::<V>(&window[strip], y), load::<V>(&window[strip + 2], y));
            let middle = load::<V>(&window[strip + 1], y);
            let in_range =
                middle | west.shift_down(32 - RANGE as u32) | east.shift_up(32 - RANGE as u32);
            rows |= u128::from(in_range.nonzero_lanes()) << (vector * LANES);
            let beyond = 31 - self.horizon as u32;
            near = near
                | middle
                | west.shift_down(beyond).shift_down(1)
                | east.shift_up(beyond).shift_up(1);
        }
        if near.nonzero_lanes() == 0 {
            return Rect::default();
        }
        let start = area.top - RANGE as i64;
        let top = start + i64::from(rows.trailing_zeros()) - self.horizon;
        let bottom = start + i64::from(u128::BITS - rows.leading_zeros()) + self.horizon;
        area.intersection(Rect { top, bottom, ..area })
    }

    /// Steps `area` of a strip, of which `next` is a copy, and returns the bounds of the changes.
    #[inline(always)]
    fn compute<V: Rows>(
        &self,
        area: Rect,
        odd: bool,
        next: &mut Strip,
        scratch: &mut Scratch,
    ) -> Rect {
        let strip = (area.left / STRIP) as usize % 2;
        let vectors = area.height().min(SIDE).div_ceil(LANES);
        let top = (area.top as usize).min(SIDE - vectors * LANES);
        for vector in 0..vectors + (2 * RANGE).div_ceil(LANES) {
            let (y, window) = (vector * LANES, &scratch.window);
            let at = top + y + LANES - RANGE;
            let (west, east) = (load::<V>(&window[strip], at), load(&window[strip + 2], at));
            store(&mut scratch.rows, y, Self::count_row(west, load(&window[strip + 1], at), east));
        }
        for vector in 0..vectors + (2 * RANGE - 2).div_ceil(LANES) {
            let mut pair = [V::zero(); 5];
            add(&mut pair, 5, &scratch.rows, vector * LANES);
            add(&mut pair, 5, &scratch.rows, vector * LANES + 1);
            store(&mut scratch.pairs, vector * LANES, pair);
        }

        let columns = V::splat((area.columns() >> (strip * 32)) as u32);
        let (mut changed_rows, mut changed_columns) = (0, V::zero());
        for vector in 0..vectors {
            let mut sum = [V::zero(); 8];
            add(&mut sum, Self::DIGITS, &scratch.rows, vector * LANES + 2 * RANGE);
            for pair in 0..RANGE {
                add(&mut sum, Self::DIGITS, &scratch.pairs, vector * LANES + 2 * pair);
            }
            let y = top + vector * LANES;
            let above = |row: i64| &FIRST_ROWS[SIDE + y - row as usize..];
            let wanted = columns & load(above(area.bottom), 0) & !load::<V>(above(area.top), 0);
            let words = &mut next[y..y + LANES];
            let now: V = pod_read_unaligned(words.as_flattened());
            let states = Self::outcome(&self.thresholds[usize::from(odd)], now, &sum);
            let flipped = (now ^ states) & wanted;
            words.copy_from_slice(&cast::<V, [[u8; 4]; LANES]>(now ^ flipped));
            let changed = flipped | now & V::splat(self.restless);
            changed_rows |= u64::from(changed.nonzero_lanes()) << y;
            changed_columns = changed_columns | changed;
        }
        let columns =
            cast::<V, [u32; LANES]>(changed_columns).into_iter().fold(0, |all, row| all | row);
        Rect::of_bits(u64::from(columns) << (strip * 32), changed_rows)
    }

    /// The live cells within range along the row, centre included.
    #[inline(always)]
    fn count_row<V: Vector>(west: V, middle: V, east: V) -> [V; 4] {
        let mut count = [middle, V::zero(), V::zero(), V::zero()];
        for distance in 1..RANGE as u32 + 1 {
            let before = middle.shift_up(distance) | west.shift_down(32 - distance);
            let after = middle.shift_down(distance) | east.shift_up(32 - distance);
            let (ones, mut carry) = V::add_three(count[0], before, after);
            count[0] = ones;
            for digit in 1..(2 * distance + 1).ilog2() as usize + 1 {
                (count[digit], carry) = (count[digit] ^ carry, count[digit] & carry);
            }
        }
        count
    }

    #[inline(always)]
    fn outcome<V: Vector>(thresholds: &[Threshold], now: V, sum: &[V; 8]) -> V {
        let mut lives = V::zero();
        for Threshold { complement, flips: [dead, alive] } in thresholds {
            let mut reached = sum[0] & V::splat(complement[0]);
            for digit in 1..Self::DIGITS {
                (_, reached) = V::add_three(sum[digit], reached, V::splat(complement[digit]));
            }
            lives = lives ^ reached & now.select(V::splat(*alive), V::splat(*dead));
        }
        lives
    }
}

/// From `SIDE - n` onward, n rows of ones and then zeros.
const FIRST_ROWS: [u32; 2 * SIDE] = {
    let mut rows = [0; 2 * SIDE];
    let mut y = 0;
    while y < SIDE {
        rows[y] = u32::MAX;
        y += 1;
    }
    rows
};

#[inline(always)]
fn load<V: Vector>(rows: &[u32], y: usize) -> V {
    pod_read_unaligned(bytemuck::cast_slice(&rows[y..y + LANES]))
}

#[inline(always)]
fn store<V: Vector, const N: usize>(digits: &mut [Column; N], y: usize, number: [V; N]) {
    for digit in 0..N {
        digits[digit][y..y + LANES].copy_from_slice(&cast::<V, [u32; LANES]>(number[digit]));
    }
}

/// Adds the numbers in rows `y` onward to `sum`, which needs no more than `width` digits.
#[inline(always)]
fn add<V: Vector, const N: usize>(sum: &mut [V], width: usize, digits: &[Column; N], y: usize) {
    let mut carry = V::zero();
    for digit in 0..width {
        (sum[digit], carry) = match digits.get(digit) {
            Some(rows) if digit > 0 => V::add_three(sum[digit], carry, load(rows, y)),
            Some(rows) => (sum[0] ^ load(rows, y), sum[0] & load(rows, y)),
            None => (sum[digit] ^ carry, sum[digit] & carry),
        };
    }
}

/// Fills in a tile and its margins; beyond the edges of the grid, only within `area`.
#[inline(always)]
fn gather(sheet: &Sheet, tile: usize, area: Rect, window: &mut [Column; 4]) {
    for (column, (dx, strip)) in window.iter_mut().zip([(-1, 1), (0, 0), (0, 1), (1, 0)]) {
        let column: &mut [[u8; 4]] = bytemuck::cast_slice_mut(column);
        let rows = |dy| &strips(sheet.cells(sheet.find_beside(tile, (dx, dy))))[strip];
        column[..LANES].copy_from_slice(&rows(-1)[SIDE - LANES..]);
        column[LANES..][..SIDE].copy_from_slice(rows(0));
        column[LANES + SIDE..][..LANES].copy_from_slice(&rows(1)[..LANES]);
    }
    let (x, y) = sheet.tiles[tile].place;
    sheet.edges.for_each_patch(area.shifted((x, y)), |patch, seen_at| {
        for place in sheet.places(patch) {
            let (cells, part) =
                (sheet.cells(sheet.find(place)), patch.intersection(sheet.area_of(place)));
            let from = part.relative_to(place);
            let to = part
                .relative_to(patch.corner())
                .shifted(seen_at)
                .relative_to((x - STRIP, y - LANES as i64));
            for (from_y, to_y) in (from.top as usize..).zip(to.top as usize..to.bottom as usize) {
                let bits =
                    u128::from((bit_row(cells, from_y) & from.columns()) >> from.left) << to.left;
                // Tiles are blank beyond the edges, so there is nothing to clear first.
                for (column, shift) in window.iter_mut().zip([0, 32, 64, 96]) {
                    column[to_y] |= (bits >> shift) as u32;
                }
            }
        }
    });
}

struct Task<'a, const RANGE: usize>(&'a SlicedStepper<RANGE>, Visit<'a>, &'a mut Scratch);

impl<const RANGE: usize> SimdTask for Task<'_, RANGE> {
    type Output = Rect;

    #[inline(always)]
    fn run<S: Simd>(self) -> Rect {
        let Self(stepper, Visit { sheet, tile, bounds, next, odd, .. }, scratch) = self;
        let next: &mut [Strip; 2] = bytemuck::from_bytes_mut(next);
        *next = *strips(sheet.cells(tile));
        gather(sheet, tile, bounds.grown(RANGE as i64), &mut scratch.window);
        let mut changed = Rect::default();
        for strip in bounds.left / STRIP..(bounds.right + STRIP - 1) / STRIP {
            let area = bounds.intersection(Rect {
                left: strip * STRIP,
                right: (strip + 1) * STRIP,
                ..bounds
            });
            let area = stepper.hopeful_rows::<S::Rows>(area, &scratch.window);
            if !area.is_empty() {
                let next = &mut next[strip as usize];
                changed = changed.union(stepper.compute::<S::Rows>(area, odd, next, scratch));
            }
        }
        changed
    }
}

impl<const RANGE: usize> Stepper for SlicedStepper<RANGE> {
    type Region = Rect;
    type Scratch = Scratch;

    fn reach(&self) -> i64 {
        RANGE as i64
    }

    fn step(&self, visit: Visit, region: &mut Rect, scratch: &mut Scratch) -> bool {
        *region = self.isa.run(Task(self, visit, scratch));
        true
    }
}

impl Default for Scratch {
    fn default() -> Self {
        Self { window: [[0; _]; _], rows: [[0; _]; _], pairs: [[0; _]; _] }
    }
}
