//! Leaves of 4 x 4 bytes, for rules that look cells up one at a time.

use lidka_pattern::{Leaf, Plane};
use lidka_rules::{TreeRule, TreeWork};

use super::LeafKind;

/// A leaf's rows, north to south, with the west cell in the low byte.
type Rows = [u32; 4];

pub struct Bytes(pub TreeRule);

impl LeafKind<2> for Bytes {
    const LEVEL: u32 = 2;

    fn planes(&self) -> usize {
        usize::from(self.0.states()).next_power_of_two().ilog2() as usize
    }

    fn step(&self, squares: &[[[u64; 2]; 4]], generations: u32, _: bool, centres: &mut [[u64; 2]]) {
        self.0.specialise(Stepping { squares, generations, centres });
    }

    fn cut(&self, leaf: &Leaf, x: usize, y: usize) -> [u64; 2] {
        let mut rows: Rows = [0; 4];
        for (bit, plane) in leaf.planes().iter().enumerate() {
            for (row, word) in rows.iter_mut().zip(&plane[y..]) {
                // The product puts bit k of four at the bottom of byte k.
                *row |= (((word >> x & 0xF) * 0x0020_4081) & 0x0101_0101) << bit;
            }
        }
        bytemuck::cast(rows)
    }

    fn paste(&self, key: [u64; 2], x: usize, y: usize, planes: &mut [Plane]) {
        for (bit, plane) in planes.iter_mut().enumerate() {
            for (word, row) in plane[y..].iter_mut().zip(bytemuck::cast::<_, Rows>(key)) {
                // The product gathers the bottom bit of each byte into the top byte.
                *word |= ((row >> bit & 0x0101_0101).wrapping_mul(0x0102_0408) >> 24) << x;
            }
        }
    }
}

struct Stepping<'a> {
    squares: &'a [[[u64; 2]; 4]],
    /// At most 2.
    generations: u32,
    centres: &'a mut [[u64; 2]],
}

type Cells = [[u8; 8]; 8];

impl TreeWork for Stepping<'_> {
    type Output = ();

    fn run(self, next: impl Fn([u8; 9]) -> u8) {
        for (square, centre) in self.squares.iter().zip(self.centres) {
            let leaves: [Rows; 4] = bytemuck::cast(*square);
            let mut cells: Cells = std::array::from_fn(|y| {
                let [west, east] =
                    [0, 1].map(|column| u64::from(leaves[y / 4 * 2 + column][y % 4]));
                (west | east << 32).to_le_bytes()
            });
            if self.generations == 2 {
                cells = step_within::<1>(&cells, &next);
            }
            if self.generations > 0 {
                cells = step_within::<2>(&cells, &next);
            }
            let rows: Rows =
                std::array::from_fn(|y| (u64::from_le_bytes(cells[y + 2]) >> 16) as u32);
            *centre = bytemuck::cast(rows);
        }
    }
}

/// The next generation of the cells at least `RIM` from the edge.
#[inline(always)]
fn step_within<const RIM: usize>(cells: &Cells, next: impl Fn([u8; 9]) -> u8) -> Cells {
    let mut after = [[0; 8]; 8];
    for y in RIM..8 - RIM {
        for x in RIM..8 - RIM {
            after[y][x] = next(std::array::from_fn(|i| cells[y + i / 3 - 1][x + i % 3 - 1]));
        }
    }
    after
}
