//! Catagolue's symmetries, and how each makes a soup from 256 random bits.

use std::fmt;
use std::str::FromStr;

use lidka_pattern::set_bits;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::Error;

/// The shape of a soup. A suffix says what its centre lies on: 1 cell, or between 2 or 4.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "&str", try_from = "String")]
#[allow(non_camel_case_types, reason = "these are Catagolue's names")]
pub enum Symmetry {
    /// A plain square of 16 x 16 cells.
    #[default]
    C1,
    C2_1,
    C2_2,
    C2_4,
    C4_1,
    C4_4,
    D2_Plus1,
    D2_Plus2,
    D2_X,
    D4_Plus1,
    D4_Plus2,
    D4_Plus4,
    D4_X1,
    D4_X4,
    D8_1,
    D8_4,
    Strip8x32,
    Strip4x64,
    Strip2x128,
    Strip1x256,
}

type Map = fn(i32, i32) -> (i32, i32);

const HALF_TURN_1: Map = |x, y| (-x, -y);
const HALF_TURN_4: Map = |x, y| (-1 - x, -1 - y);
const QUARTER_TURN_1: Map = |x, y| (y, -x);
const QUARTER_TURN_4: Map = |x, y| (y, -1 - x);
const FLIP_X_1: Map = |x, y| (-x, y);
const FLIP_X_2: Map = |x, y| (-1 - x, y);
const FLIP_Y_1: Map = |x, y| (x, -y);
const FLIP_Y_2: Map = |x, y| (x, -1 - y);
const TRANSPOSE: Map = |x, y| (y, x);

impl Symmetry {
    /// In the order in which to offer them.
    pub const ALL: [Self; 20] = [
        Self::C1,
        Self::C2_1,
        Self::C2_2,
        Self::C2_4,
        Self::C4_1,
        Self::C4_4,
        Self::D2_Plus1,
        Self::D2_Plus2,
        Self::D2_X,
        Self::D4_Plus1,
        Self::D4_Plus2,
        Self::D4_Plus4,
        Self::D4_X1,
        Self::D4_X4,
        Self::D8_1,
        Self::D8_4,
        Self::Strip8x32,
        Self::Strip4x64,
        Self::Strip2x128,
        Self::Strip1x256,
    ];

    /// As Catagolue spells it, such as `D2_+1`.
    pub fn name(self) -> &'static str {
        self.definition().0
    }

    /// The name, and maps that each add an image of all the cells so far.
    fn definition(self) -> (&'static str, &'static [Map]) {
        match self {
            Self::C1 => ("C1", &[]),
            Self::C2_1 => ("C2_1", &[HALF_TURN_1]),
            Self::C2_2 => ("C2_2", &[|x, y| (-x, -1 - y)]),
            Self::C2_4 => ("C2_4", &[HALF_TURN_4]),
            Self::C4_1 => ("C4_1", &[QUARTER_TURN_1, HALF_TURN_1]),
            Self::C4_4 => ("C4_4", &[QUARTER_TURN_4, HALF_TURN_4]),
            Self::D2_Plus1 => ("D2_+1", &[FLIP_Y_1]),
            Self::D2_Plus2 => ("D2_+2", &[FLIP_Y_2]),
            Self::D2_X => ("D2_x", &[TRANSPOSE]),
            Self::D4_Plus1 => ("D4_+1", &[FLIP_Y_1, FLIP_X_1]),
            Self::D4_Plus2 => ("D4_+2", &[FLIP_Y_1, FLIP_X_2]),
            Self::D4_Plus4 => ("D4_+4", &[FLIP_Y_2, FLIP_X_2]),
            Self::D4_X1 => ("D4_x1", &[TRANSPOSE, HALF_TURN_1]),
            Self::D4_X4 => ("D4_x4", &[TRANSPOSE, HALF_TURN_4]),
            Self::D8_1 => ("D8_1", &[TRANSPOSE, QUARTER_TURN_1, HALF_TURN_1]),
            Self::D8_4 => ("D8_4", &[TRANSPOSE, QUARTER_TURN_4, HALF_TURN_4]),
            Self::Strip8x32 => ("8x32", &[]),
            Self::Strip4x64 => ("4x64", &[]),
            Self::Strip2x128 => ("2x128", &[]),
            Self::Strip1x256 => ("1x256", &[]),
        }
    }

    fn row_length(self) -> i32 {
        match self {
            Self::Strip8x32 => 32,
            Self::Strip4x64 => 64,
            Self::Strip2x128 => 128,
            Self::Strip1x256 => 256,
            _ => 16,
        }
    }

    /// Replaces `cells` with the soup for `seed`. A cell on an axis may be listed more than once.
    pub(crate) fn fill(self, seed: &str, cells: &mut Vec<(i32, i32)>) {
        cells.clear();
        let width = self.row_length();
        for (word, bytes) in (0..).zip(Sha256::digest(seed).as_chunks().0) {
            for bit in set_bits(u64::from_be_bytes(*bytes)) {
                let index = 64 * word + 63 - bit as i32;
                cells.push((index & (width - 1), index >> width.ilog2()));
            }
        }
        if matches!(self, Self::D2_X | Self::D4_X1 | Self::D4_X4 | Self::D8_1 | Self::D8_4) {
            // One triangle is enough for a diagonal mirror; with two mirrors, the other is used too.
            let turn = match self {
                Self::D4_X1 => Some(QUARTER_TURN_1),
                Self::D4_X4 => Some(QUARTER_TURN_4),
                _ => None,
            };
            let turned: Vec<_> = cells
                .iter()
                .filter(|(x, y)| x <= y)
                .filter_map(|&(x, y)| Some(turn?(x, y)))
                .collect();
            cells.retain(|(x, y)| x >= y);
            cells.extend(turned);
        }
        for map in self.definition().1 {
            for index in 0..cells.len() {
                cells.push(map(cells[index].0, cells[index].1));
            }
        }
        for (x, _) in cells {
            *x = width - 1 - *x;
        }
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Letter case does not matter.
impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found =
            Self::ALL.into_iter().find(|symmetry| symmetry.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| Error::UnknownSymmetry(name.into()))
    }
}

impl TryFrom<String> for Symmetry {
    type Error = Error;

    fn try_from(name: String) -> Result<Self, Error> {
        name.parse()
    }
}

impl From<Symmetry> for &str {
    fn from(symmetry: Symmetry) -> Self {
        symmetry.name()
    }
}
