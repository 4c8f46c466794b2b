//! Two-state rules as Boolean logic.

mod life;
mod totalistic;
mod wired;

pub(crate) use life::Life;
pub(crate) use totalistic::Totalistic;
pub(crate) use wired::Wired;

use crate::{Bits, Rows, Vector};

/// Three cells side by side and their sum. The three neighbourhoods that contain a line share
/// this work; whatever a rule does not use is optimised away.
#[derive(Clone, Copy, Debug)]
pub struct Line<B> {
    /// West, centre and east.
    pub cells: [B; 3],
    /// The two bits of the number of live cells.
    pub ones: B,
    pub twos: B,
}

impl<B: Bits> Line<B> {
    #[inline(always)]
    pub fn new(west: B, centre: B, east: B) -> Self {
        let (ones, twos) = B::add_three(west, centre, east);
        Self { cells: [west, centre, east], ones, twos }
    }
}

impl<V: Vector> Line<V> {
    /// Around each cell of a row, whose cell x is bit x.
    #[inline(always)]
    pub fn of_row(row: V) -> Self {
        Self::new(row.shift_up(1), row, row.shift_down(1))
    }
}

/// The live cells among all nine: `ones + 2 carry + 2 twos + 4 fours`.
#[derive(Clone, Copy)]
pub(crate) struct Total<B> {
    pub ones: B,
    pub carry: B,
    pub twos: B,
    pub fours: B,
}

impl<B: Bits> Total<B> {
    /// Two totals with the same `pair` share four gates.
    #[inline(always)]
    pub fn new(pair: [&Line<B>; 2], third: &Line<B>) -> Self {
        let (ones, carry) = B::add_three(pair[0].ones, third.ones, pair[1].ones);
        let (twos, fours) = B::add_three(pair[0].twos, third.twos, pair[1].twos);
        Self { ones, carry, twos, fours }
    }

    /// The total in binary, lowest bit first.
    #[inline(always)]
    pub fn bits(self) -> [B; 4] {
        let overflow = self.carry & self.twos;
        [self.ones, self.carry ^ self.twos, self.fours ^ overflow, self.fours & overflow]
    }

    /// Whether the total is from 2 to 5.
    #[inline(always)]
    fn is_middling(self) -> B {
        (self.carry | self.twos) ^ self.fours
    }
}

/// Memory that logic may use. Keeping one for many calls saves filling it each time.
#[derive(Clone, Copy, Debug)]
pub struct Scratch<B>([B; 4]);

impl<B: Bits> Default for Scratch<B> {
    #[inline(always)]
    fn default() -> Self {
        Self([B::zero(), B::zero(), B::zero(), !B::zero()])
    }
}

/// One generation of a two-state rule. Lines are given from top to bottom.
pub trait Logic: Copy + Send + Sync {
    /// Whether the logic is interpreted, and so has a cost for each call that
    /// [`Logic::next_four`] pays only once. Other logic is best fed in pairs, which keeps its
    /// values in registers.
    const INTERPRETED: bool = false;

    /// The next state of the centre of `middle`.
    fn next<B: Bits>(&self, above: &Line<B>, middle: &Line<B>, below: &Line<B>) -> B;

    /// The next states of the centres of the two inner lines.
    fn next_two<B: Bits>(&self, lines: [&Line<B>; 4], scratch: &mut Scratch<B>) -> [B; 2];

    /// The next states of the centres of the four inner lines.
    #[inline(always)]
    fn next_four<B: Bits>(&self, lines: &[Line<B>; 6]) -> [B; 4] {
        let scratch = &mut Scratch::default();
        let [first, second] = self.next_two([&lines[0], &lines[1], &lines[2], &lines[3]], scratch);
        let [third, fourth] = self.next_two([&lines[2], &lines[3], &lines[4], &lines[5]], scratch);
        [first, second, third, fourth]
    }

    /// The same for six rows whose cell x is bit x, if the rule has machine code of its own.
    #[inline(always)]
    fn next_four_natively<V: Rows>(&self, _rows: [V; 6]) -> Option<[V; 4]> {
        None
    }
}

/// A rule that needs only the centre and the total.
pub(crate) trait Counting: Copy + Send + Sync {
    fn outcome<B: Bits>(&self, alive: B, total: Total<B>, scratch: &mut Scratch<B>) -> B;
}

impl<C: Counting> Logic for C {
    #[inline(always)]
    fn next<B: Bits>(&self, above: &Line<B>, middle: &Line<B>, below: &Line<B>) -> B {
        self.outcome(middle.cells[1], Total::new([above, middle], below), &mut Scratch::default())
    }

    #[inline(always)]
    fn next_two<B: Bits>(
        &self,
        [above, upper, lower, below]: [&Line<B>; 4],
        scratch: &mut Scratch<B>,
    ) -> [B; 2] {
        [
            self.outcome(upper.cells[1], Total::new([upper, lower], above), scratch),
            self.outcome(lower.cells[1], Total::new([upper, lower], below), scratch),
        ]
    }
}
