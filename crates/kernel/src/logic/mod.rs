//! Two-state rules as Boolean logic.

mod circuit;
mod life;
mod totalistic;

pub(crate) use circuit::Circuit;
pub(crate) use life::Life;
pub(crate) use totalistic::Totalistic;

use crate::Bits;

/// Three cells side by side and their sums. The three neighbourhoods that contain a line share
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

    /// The two bits of the number of live cells other than the centre.
    #[inline(always)]
    fn outer_sum(&self) -> (B, B) {
        (self.cells[0] ^ self.cells[2], self.cells[0] & self.cells[2])
    }
}

/// One generation of a two-state rule.
pub trait Logic: Send + Sync + 'static {
    /// The next state of the centre of `middle`.
    fn next<B: Bits>(&self, above: &Line<B>, middle: &Line<B>, below: &Line<B>) -> B;

    /// The next states of the centres of the four inner lines, which run from top to bottom.
    /// Logic that is interpreted pays its overhead once for all four.
    #[inline(always)]
    fn next_four<B: Bits>(&self, lines: &[Line<B>; 6]) -> [B; 4] {
        [
            self.next(&lines[0], &lines[1], &lines[2]),
            self.next(&lines[1], &lines[2], &lines[3]),
            self.next(&lines[2], &lines[3], &lines[4]),
            self.next(&lines[3], &lines[4], &lines[5]),
        ]
    }
}
