//! Steps tree rules one cell at a time, and only the cells beside a change.
//!
//! A lookup cannot be vectorised, but in circuits and loops nearly all cells are at rest.

use lidka_kernel::Isa;
use lidka_pattern::set_bits;
use lidka_rules::{TreeRule, TreeWork};

use super::dispatch::vectorised;
use super::rect::Rect;
use super::schedule::{Region, Stepper, Visit};
use super::sheet::SMALL_SIDE as SIDE;
use super::window::{SMALL_MARGIN as MARGIN, SMALL_STRIDE as STRIDE, Window};

pub(super) struct TreeStepper {
    pub rule: TreeRule,
    pub isa: Isa,
}

/// Cell (x, y) is bit x of word y.
pub(super) struct Mask([u64; SIDE]);

/// A tile and the cells around it.
pub(super) struct Surroundings([[u8; STRIDE]; SIDE + 2]);

impl Stepper for TreeStepper {
    type Region = Mask;
    type Scratch = Surroundings;

    fn reach(&self) -> i64 {
        1
    }

    fn step(&self, visit: Visit, mask: &mut Mask, cells: &mut Surroundings) -> bool {
        let Visit { sheet, tile, bounds, next, .. } = visit;
        let corner = (-(MARGIN as i64), -1);
        vectorised(
            self.isa,
            #[inline(always)]
            || {
                let mut window =
                    Window { cells: cells.0.as_flattened_mut(), stride: STRIDE, corner };
                window.gather(sheet, tile, bounds.grown(1));
                self.rule.specialise(Lookups { cells, mask, next: next.as_chunks_mut().0 });
            },
        );
        true
    }

    fn spread(&self, Mask(changed): &Mask, offset: (i64, i64), Mask(woken): &mut Mask) {
        let corners = if self.rule.sees_corners() { u64::MAX } else { 0 };
        // What a row of changes wakes in its own row, and in those above and below.
        let in_place =
            |row: u64| (row | row << 1 | row >> 1, row | (row << 1 | row >> 1) & corners);
        let from_west = |row: u64| (row >> 63, row >> 63 & corners);
        let from_east = |row: u64| (row << 63, row << 63 & corners);
        vectorised(
            self.isa,
            #[inline(always)]
            || match offset.0 {
                0 => spread_rows(changed, offset.1, woken, in_place),
                ..0 => spread_rows(changed, offset.1, woken, from_west),
                _ => spread_rows(changed, offset.1, woken, from_east),
            },
        );
    }
}

#[inline(always)]
fn spread_rows(
    changed: &[u64; SIDE],
    dy: i64,
    woken: &mut [u64; SIDE],
    wakes: impl Fn(u64) -> (u64, u64),
) {
    match dy {
        ..0 => woken[0] |= wakes(changed[SIDE - 1]).1,
        1.. => woken[SIDE - 1] |= wakes(changed[0]).1,
        0 => {
            let mut padded = [0; SIDE + 2];
            padded[1..=SIDE].copy_from_slice(changed);
            for (y, row) in woken.iter_mut().enumerate() {
                *row |= wakes(padded[y + 1]).0 | wakes(padded[y] | padded[y + 2]).1;
            }
        }
    }
}

struct Lookups<'a> {
    cells: &'a Surroundings,
    mask: &'a mut Mask,
    next: &'a mut [[u8; SIDE]],
}

impl TreeWork for Lookups<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self, next_state: impl Fn([u8; 9]) -> u8) {
        let rows = self.cells.0.array_windows::<3>();
        for ((rows, bits), next) in rows.zip(&mut self.mask.0).zip(self.next) {
            let mut changed = 0;
            for x in set_bits(*bits).map(|x| x as usize) {
                let [above, row, below] = rows;
                let (w, c, e) = (MARGIN + x - 1, MARGIN + x, MARGIN + x + 1);
                #[rustfmt::skip]
                let cells = [
                    above[w], above[c], above[e],
                    row[w], row[c], row[e],
                    below[w], below[c], below[e],
                ];
                next[x] = next_state(cells);
                changed |= u64::from(next[x] != cells[4]) << x;
            }
            *bits = changed;
        }
    }
}

impl Region for Mask {
    fn add(&mut self, area: Rect) {
        for row in &mut self.0[area.top as usize..area.bottom as usize] {
            *row |= area.columns();
        }
    }

    fn keep_within(&mut self, area: Rect) {
        if area == Rect::square((0, 0), SIDE as i64) {
            return;
        }
        for (row, y) in self.0.iter_mut().zip(0..) {
            *row &= if (area.top..area.bottom).contains(&y) { area.columns() } else { 0 };
        }
    }

    fn bounds(&self) -> Rect {
        let columns = self.0.iter().fold(0, |columns, row| columns | row);
        let top = self.0.iter().take_while(|&&row| row == 0).count();
        let bottom = SIDE - self.0.iter().rev().take_while(|&&row| row == 0).count();
        Rect { top: top as i64, bottom: bottom as i64, ..Rect::of_bits(columns, 0) }
    }
}

impl Default for Mask {
    fn default() -> Self {
        Self([0; SIDE])
    }
}

impl Default for Surroundings {
    fn default() -> Self {
        Self([[0; STRIDE]; SIDE + 2])
    }
}
