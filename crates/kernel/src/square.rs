//! A 32 x 32 square that is stepped without leaving the registers.

use bytemuck::{Pod, Zeroable, cast};

use crate::{Line, Logic, Rows, Scratch};

/// Cell (x, y) is bit x of `self.0[y % 4][y / 4]`.
///
/// With rows dealt out to four vectors like this, the rows above and below a vector are simply
/// the other vectors, and only the first and last need their lanes moved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Square(pub [[u32; 8]; 4]);

impl Square {
    pub const EMPTY: Self = Self([[0; 8]; 4]);

    #[inline(always)]
    pub fn from_rows(rows: &[u32; 32]) -> Self {
        let mut square = Self::EMPTY;
        for y in 0..32 {
            square.0[y % 4][y / 4] = rows[y];
        }
        square
    }

    #[inline(always)]
    pub fn rows(&self) -> [u32; 32] {
        let mut rows = [0; 32];
        for y in 0..32 {
            rows[y] = self.0[y % 4][y / 4];
        }
        rows
    }

    /// Row y, taken modulo 32.
    #[inline(always)]
    pub fn row(&self, y: i64) -> u32 {
        self.0[(y & 3) as usize][(y >> 2 & 7) as usize]
    }

    /// Row y, taken modulo 32.
    #[inline(always)]
    pub fn row_mut(&mut self, y: i64) -> &mut u32 {
        &mut self.0[(y & 3) as usize][(y >> 2 & 7) as usize]
    }

    #[inline(always)]
    pub fn vectors<V: Rows>(&self) -> [V; 4] {
        cast(*self)
    }

    #[inline(always)]
    pub fn from_vectors<V: Rows>(vectors: [V; 4]) -> Self {
        cast(vectors)
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        cast::<_, [u64; 16]>(*self).iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub fn population(&self) -> u32 {
        let mut population = 0;
        for word in cast::<_, [u64; 16]>(*self) {
            population += word.count_ones();
        }
        population
    }
}

/// One generation of a [`Square`]. The top and bottom edges are joined, and beyond the sides
/// cells are dead; so as part of a larger pattern, one more cell all round goes wrong each time.
#[inline(always)]
pub fn step_square<V: Rows, L: Logic>(logic: &L, square: [V; 4]) -> [V; 4] {
    let [first, second, third, last] = square;
    let (above, below) = (last.previous_lanes(), first.next_lanes());
    if let Some(next) = logic.next_four_natively([above, first, second, third, last, below]) {
        return next;
    }
    if !L::INTERPRETED && !V::TERNARY {
        // A rule that only counts may as well sum the columns first. That takes more shifts, but
        // fits in 16 registers.
        let scratch = &mut Scratch::default();
        let inner = [
            by_columns(logic, [third, second, first], scratch),
            by_columns(logic, [second, third, last], scratch),
        ];
        let outer = [
            by_columns(logic, [above, first, second], scratch),
            by_columns(logic, [below, last, third], scratch),
        ];
        return [outer[0], inner[0], inner[1], outer[1]];
    }
    let [first, second, third, last] =
        [Line::of_row(first), Line::of_row(second), Line::of_row(third), Line::of_row(last)];
    let above = Line {
        ones: last.ones.previous_lanes(),
        twos: last.twos.previous_lanes(),
        ..Line::of_row(above)
    };
    let below = Line {
        ones: first.ones.next_lanes(),
        twos: first.twos.next_lanes(),
        ..Line::of_row(below)
    };
    logic.next_four(&[above, first, second, third, last, below])
}

/// The next state of the second of three rows. Calls that end with the same two rows share gates.
#[inline(always)]
fn by_columns<V: Rows>(
    logic: &impl Logic,
    [far, centre, near]: [V; 3],
    scratch: &mut Scratch<V>,
) -> V {
    let (ones, twos) = V::add_three(centre, far, near);
    let middle = Line { cells: [far, centre, near], ones, twos };
    let west = Line { ones: ones.shift_up(1), twos: twos.shift_up(1), ..middle };
    let east = Line { ones: ones.shift_down(1), twos: twos.shift_down(1), ..middle };
    logic.next_two([&west, &middle, &east, &east], scratch)[0]
}
