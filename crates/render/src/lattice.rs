//! The samples under a camera. All big arithmetic ends here: drawing and picking then share one
//! small mapping between pixels and samples, so they cannot disagree.

use lidka_pattern::{BigPoint, BigRect};
use num_bigint::{BigInt, BigUint};
use num_traits::FromPrimitive;

use crate::camera::to_f64;

/// The distance between rows of hexagons that are 1 wide.
pub(crate) const ROW_PITCH: f64 = 0.866_025_403_784_438_6;

/// A rectangle of samples, each 2^`level` cells square, that covers a view.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Lattice {
    /// The top-left sample's place, in samples.
    pub first: BigPoint,
    pub level: u32,
    pub columns: usize,
    pub rows: usize,
    /// The pixel of the first sample's top-left corner.
    pub offset: [f64; 2],
    /// Pixels a sample.
    pub scale: f64,
    pub hexagonal: bool,
    pub size: (u32, u32),
}

/// The left, top, right and bottom of a rectangle, in samples from the first.
pub(crate) type Span = [f64; 4];

/// How one row of pixels crosses the hexagons. Columns are in fixed point, so that a whole row
/// can be mapped with integer vectors.
pub(crate) struct HexagonalRow {
    row: i64,
    /// 1 or -1: towards the row whose tips reach in between this row's cells.
    other_row: i64,
    /// How much of each end of a cell those tips take at this height.
    tip: i64,
    /// The column at pixel 0, and the columns a pixel.
    start: i64,
    step: i64,
}

/// One column, in fixed point.
const COLUMN: i64 = 1 << 24;

impl HexagonalRow {
    /// The column and row of the sample that covers the middle of pixel `x`.
    fn sample_at(&self, x: i64) -> (i64, i64) {
        self.sample_along(self.start + x * self.step)
    }

    #[inline]
    fn sample_along(&self, along: i64) -> (i64, i64) {
        let in_tip = ((along + self.tip) & (COLUMN - 1)) < 2 * self.tip;
        let rows_away = if in_tip { self.other_row } else { 0 };
        ((along + rows_away * (COLUMN / 2)) >> COLUMN.ilog2(), self.row + rows_away)
    }

    /// Writes the index of the sample under each pixel, from pixel 0.
    pub fn fill_indices(&self, indices: &mut [u32], columns: usize) {
        let mut along = self.start;
        for index in indices {
            let (column, row) = self.sample_along(along);
            *index = (row * columns as i64 + column) as u32;
            along += self.step;
        }
    }
}

impl Lattice {
    /// `centre` is the sample in the middle of the view, and how far into it the middle lies.
    pub fn around(
        (centre, fraction): (BigPoint, [f64; 2]),
        level: u32,
        scale: f64,
        size: (u32, u32),
        hexagonal: bool,
    ) -> Self {
        let (pitch, shear) = shape(hexagonal);
        let half = [f64::from(size.0) / 2.0, f64::from(size.1) / 2.0];
        let reach_y = half[1] / (scale * pitch);
        let reach = [half[0] / scale + shear * reach_y, reach_y];
        // One more all round covers the rounding of the offset, and hexagons' tips.
        let before = reach.map(|reach| reach.ceil() + 1.0);
        let [x, y] = [before[0] + fraction[0], before[1] + fraction[1]];
        Self {
            first: BigPoint { x: centre.x - before[0] as i64, y: centre.y - before[1] as i64 },
            level,
            columns: 2 * before[0] as usize + 1,
            rows: 2 * before[1] as usize + 1,
            offset: [half[0] - (x - shear * y) * scale, half[1] - y * pitch * scale]
                .map(|pixel| (pixel + 0.5).floor()),
            scale,
            hexagonal,
            size,
        }
    }

    /// The same samples with `margin` more on each side.
    pub fn widened(&self, margin: usize) -> Self {
        Self {
            first: BigPoint { x: &self.first.x - margin, y: &self.first.y - margin },
            columns: self.columns + 2 * margin,
            rows: self.rows + 2 * margin,
            offset: self.pixel([-(margin as f64); 2]),
            ..*self
        }
    }

    /// The cells that the samples cover.
    pub fn cells(&self) -> BigRect {
        BigRect {
            x: &self.first.x << self.level,
            y: &self.first.y << self.level,
            width: BigUint::from(self.columns) << self.level,
            height: BigUint::from(self.rows) << self.level,
        }
    }

    pub fn cell_at(&self, pixel: [f64; 2]) -> BigPoint {
        let [x, y] = pixel.map(|place| place.clamp(-1e9, 1e9).floor());
        let sample = if self.hexagonal {
            let (column, row) = self.hexagonal_row(y).sample_at(x as i64);
            [column as f64, row as f64]
        } else {
            [self.square_sample_at(0, x), self.square_sample_at(1, y)]
        };
        let [column, row] = sample.map(|sample| BigInt::from_f64(sample).unwrap_or_default());
        BigPoint {
            x: (&self.first.x + column) << self.level,
            y: (&self.first.y + row) << self.level,
        }
    }

    /// The column (`axis` 0) or row (1) of squares that covers the middle of a whole `pixel`.
    pub fn square_sample_at(&self, axis: usize, pixel: f64) -> f64 {
        ((pixel + 0.5 - self.offset[axis]) / self.scale).floor()
    }

    /// The first pixel of a column (`axis` 0) or row (1) of squares.
    pub fn first_pixel(&self, axis: usize, sample: f64) -> f64 {
        (self.offset[axis] + sample * self.scale - 0.5).ceil()
    }

    pub fn hexagonal_row(&self, pixel_y: f64) -> HexagonalRow {
        let down = (pixel_y + 0.5 - self.offset[1]) / (self.scale * ROW_PITCH);
        let from_middle = down - down.floor() - 0.5;
        let fixed = |columns: f64| (columns * COLUMN as f64).round() as i64;
        HexagonalRow {
            row: down.floor() as i64,
            other_row: if from_middle < 0.0 { -1 } else { 1 },
            tip: fixed((1.5 * from_middle.abs() - 0.5).max(0.0)),
            start: fixed((0.5 - self.offset[0]) / self.scale + (down.floor() + 0.5) / 2.0),
            step: fixed(1.0 / self.scale),
        }
    }

    /// Where a place, in samples from the first, is drawn.
    pub fn pixel(&self, [column, row]: [f64; 2]) -> [f64; 2] {
        let (pitch, shear) = shape(self.hexagonal);
        [
            self.offset[0] + (column - shear * row) * self.scale,
            self.offset[1] + row * pitch * self.scale,
        ]
    }

    /// Where the middle of `cell` is drawn.
    pub fn pixel_of(&self, cell: &BigPoint) -> [f64; 2] {
        self.pixel([self.sample_of(0, &cell.x) + 0.5, self.sample_of(1, &cell.y) + 0.5])
    }

    /// The column (`axis` 0) or row (1) that holds a cell, held to where floats are still exact.
    pub fn sample_of(&self, axis: usize, cell: &BigInt) -> f64 {
        let first = if axis == 0 { &self.first.x } else { &self.first.y };
        to_f64(&((cell >> self.level) - first)).clamp(-1e12, 1e12)
    }

    /// The samples that hold any of `rect`.
    pub fn span(&self, rect: &BigRect) -> Span {
        let last = |start: &BigInt, side: &BigUint| start + BigInt::from(side.clone()) - 1;
        [
            self.sample_of(0, &rect.x),
            self.sample_of(1, &rect.y),
            self.sample_of(0, &last(&rect.x, &rect.width)) + 1.0,
            self.sample_of(1, &last(&rect.y, &rect.height)) + 1.0,
        ]
    }

    /// The part of `span` that is in view, with any cut edges safely outside it.
    pub fn clip(&self, [left, top, right, bottom]: Span) -> Option<Span> {
        const MARGIN: f64 = 4.0;
        let (left, top) = (left.max(-MARGIN), top.max(-MARGIN));
        let right = right.min(self.columns as f64 + MARGIN);
        let bottom = bottom.min(self.rows as f64 + MARGIN);
        (left < right && top < bottom).then_some([left, top, right, bottom])
    }

    /// The pixels of the corners of one sample's hexagon.
    pub fn hexagon(&self, column: f64, row: f64) -> [[f64; 2]; 6] {
        let [x, y] = self.pixel([column + 0.5, row + 0.5]);
        let (across, down) = (self.scale / 2.0, self.scale * ROW_PITCH / 3.0);
        [(0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1)]
            .map(|(dx, dy)| [x + f64::from(dx) * across, y + f64::from(dy) * down])
    }

    /// The pixels of the corners of `span`, clockwise from the top left.
    pub fn corners(&self, [left, top, right, bottom]: Span) -> [[f64; 2]; 4] {
        [[left, top], [right, top], [right, bottom], [left, bottom]].map(|[column, row]| {
            if self.hexagonal {
                self.pixel([column, row])
            } else {
                [self.first_pixel(0, column), self.first_pixel(1, row)]
            }
        })
    }
}

/// The height of a row, and how far left each row lies of the one above, in cell widths.
fn shape(hexagonal: bool) -> (f64, f64) {
    if hexagonal { (ROW_PITCH, 0.5) } else { (1.0, 0.0) }
}
