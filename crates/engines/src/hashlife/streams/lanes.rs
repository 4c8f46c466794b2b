//! The lanes along which ships travel, and how to read them from cells.

use lidka_pattern::{LEAF_SIDE, Plane};

/// Ships here repeat after this many generations.
pub const PERIOD: usize = 4;

/// A small square now and in each generation of one period. Each is right one cell less far out.
pub type History = [Plane; PERIOD + 1];

/// A line of travel, in either direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    Diagonal,
    Antidiagonal,
    Horizontal,
    Vertical,
}

/// A set of the two directions along an axis.
pub type Ways = u8;
pub const FORWARD: Ways = 1;
pub const BACKWARD: Ways = 2;

/// Neighbouring lanes whose cells all travel together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Band {
    pub first: i32,
    pub last: i32,
    /// Both, if too little is in view to tell; then it makes no difference.
    pub ways: Ways,
}

/// A set of a small square's lanes, with lane 0 at this bit.
fn zero_bit(axis: Axis) -> i32 {
    if axis == Axis::Diagonal { LEAF_SIDE as i32 - 1 } else { 0 }
}

impl Axis {
    pub const ALL: [Self; 4] =
        [Self::Diagonal, Self::Antidiagonal, Self::Horizontal, Self::Vertical];

    /// How far a ship goes forward in one period: a glider, or a ship at half the speed of light.
    pub fn travel(self) -> (i32, i32) {
        match self {
            Self::Diagonal => (1, 1),
            Self::Antidiagonal => (1, -1),
            Self::Horizontal => (2, 0),
            Self::Vertical => (0, 2),
        }
    }

    /// The lane of a cell, which travel does not change.
    pub fn lane(self, x: i32, y: i32) -> i32 {
        match self {
            Self::Diagonal => x - y,
            Self::Antidiagonal => x + y,
            Self::Horizontal => y,
            Self::Vertical => x,
        }
    }

    /// Cells whose lanes differ by more than this have no neighbour in common.
    pub fn reach(self) -> i32 {
        match self {
            Self::Diagonal | Self::Antidiagonal => 4,
            Self::Horizontal | Self::Vertical => 2,
        }
    }

    /// The lanes that have cells.
    fn lanes_of(self, cells: &Plane) -> u64 {
        (0..).zip(cells).fold(0, |lanes, (y, &row)| {
            let row = if self == Self::Horizontal { u64::from(row != 0) } else { u64::from(row) };
            lanes | row << (self.lane(0, y) + zero_bit(self))
        })
    }

    fn lanes_in(self, band: &Band) -> u64 {
        (2 << (band.last + zero_bit(self))) - (1 << (band.first + zero_bit(self)))
    }

    /// Those of a small square's cells that lie in some of its bands.
    pub fn cells_in<'a>(self, cells: &Plane, bands: impl Iterator<Item = &'a Band>) -> Plane {
        let lanes = bands.fold(0, |lanes, band| lanes | self.lanes_in(band));
        std::array::from_fn(|y| {
            let row = (lanes >> (self.lane(0, y as i32) + zero_bit(self))) as u32;
            cells[y] & if self == Self::Horizontal { (row & 1).wrapping_neg() } else { row }
        })
    }

    /// Appends the bands of a small square. One with no ways holds something other than ships.
    pub fn find_bands(self, history: &History, bands: &mut Vec<Band>) {
        let mut visited = [0; LEAF_SIDE];
        for (generation, cells) in history.iter().enumerate() {
            visited.iter_mut().zip(inset(cells, generation)).for_each(|(all, row)| *all |= row);
        }
        let (dx, dy) = self.travel();
        let [not_forward, not_backward] = [1, -1].map(|sign| {
            // Rows and bits wrap around, but only into the rim, which is left out.
            let moved = |y: usize| {
                let row = history[0][(y as i32 - sign * dy) as usize % LEAF_SIDE];
                row.rotate_left((sign * dx) as u32)
            };
            self.lanes_of(&inset(&std::array::from_fn(|y| history[PERIOD][y] ^ moved(y)), PERIOD))
        });
        let mut lanes = self.lanes_of(&visited);
        while lanes != 0 {
            let first = lanes.trailing_zeros() as i32;
            let last = first + (lanes >> first).trailing_ones() as i32 - 1;
            let mut band =
                Band { first: first - zero_bit(self), last: last - zero_bit(self), ways: 0 };
            let within = self.lanes_in(&band);
            band.ways |= if not_forward & within == 0 { FORWARD } else { 0 };
            band.ways |= if not_backward & within == 0 { BACKWARD } else { 0 };
            bands.push(band);
            lanes &= !within;
        }
    }
}

/// The cells at least `rim` from the edge.
fn inset(cells: &Plane, rim: usize) -> Plane {
    let columns = u32::MAX << rim & u32::MAX >> rim;
    std::array::from_fn(
        |y| if (rim..LEAF_SIDE - rim).contains(&y) { cells[y] & columns } else { 0 },
    )
}
