//! Which part of the plane is shown, and how large.

use std::fmt;
use std::str::FromStr;

use lidka_pattern::{BigPoint, BigRect};
use num_bigint::BigInt;
use num_traits::{FromPrimitive, ToPrimitive};

use crate::Error;
use crate::lattice::{Lattice, ROW_PITCH};

/// The centre is kept to this many binary places of a cell.
const FRACTION_BITS: u32 = 32;
const MOST_PIXELS_PER_CELL: f64 = 256.0;
/// The furthest zoom is 2 to this power cells a pixel.
const HIGHEST_LEVEL: u32 = 1 << 16;
/// The most pixels along either side of a view or picture.
pub const LONGEST_SIDE: u32 = 16384;
/// The share of the view that a fitted rectangle may fill.
const FITTED_SHARE: f64 = 0.84;

/// A view of the plane: a centre at any distance, a zoom and a size.
///
/// Pixels are device pixels, counted from the view's top-left corner, with y growing downward.
#[derive(Clone, Debug, PartialEq)]
pub struct Camera {
    /// In units of 2^-[`FRACTION_BITS`] cells.
    centre: [BigInt; 2],
    /// The view is made of samples, each 2^`level` cells square.
    level: u32,
    /// Pixels a sample: at least 1, and below 2 unless `level` is 0.
    scale: f64,
    size: (u32, u32),
    hexagonal: bool,
}

impl Camera {
    /// A view of the origin.
    pub fn new(width: u32, height: u32, pixels_per_cell: f64) -> Self {
        let centre = Default::default();
        let mut camera = Self { centre, level: 0, scale: 1.0, size: (1, 1), hexagonal: false };
        camera.resize(width, height);
        camera.set_scale(pixels_per_cell);
        camera
    }

    /// Keeps the centre and the zoom. Each side is held between 1 and [`LONGEST_SIDE`].
    pub fn resize(&mut self, width: u32, height: u32) {
        self.size = (width.clamp(1, LONGEST_SIDE), height.clamp(1, LONGEST_SIDE));
    }

    /// Width and height.
    pub fn size(&self) -> (u32, u32) {
        self.size
    }

    /// Shows cells as hexagons, each row half a cell to the left of the row above.
    pub fn set_hexagonal(&mut self, hexagonal: bool) {
        self.hexagonal = hexagonal;
    }

    pub fn is_hexagonal(&self) -> bool {
        self.hexagonal
    }

    /// Pixels a cell. Beyond 2^1000 cells a pixel this is 0: see [`Camera::zoom`].
    pub fn scale(&self) -> f64 {
        self.scale * (-f64::from(self.level)).exp2()
    }

    /// The binary logarithm of the pixels a cell.
    pub fn zoom(&self) -> f64 {
        self.scale.log2() - f64::from(self.level)
    }

    /// Zooms about the centre. A scale that is not a positive number changes nothing.
    pub fn set_scale(&mut self, pixels_per_cell: f64) {
        self.rescale(0, pixels_per_cell);
    }

    /// The zoom as pixels to cells: `20:1`, `1:64` or `1:2^40`.
    pub fn zoom_label(&self) -> String {
        let rounded =
            |value: f64| if value < 10.0 { (value * 10.0).round() / 10.0 } else { value.round() };
        match self.level {
            0 => format!("{}:1", rounded(self.scale)),
            1..14 => format!("1:{}", rounded(1.0 / self.scale())),
            _ => format!("1:2^{:.0}", -self.zoom()),
        }
    }

    /// Moves the picture by so many pixels, as a drag does.
    pub fn pan(&mut self, dx: f64, dy: f64) {
        let dy = if self.hexagonal { dy / ROW_PITCH } else { dy };
        let dx = if self.hexagonal { dx + dy / 2.0 } else { dx };
        for (centre, pixels) in self.centre.iter_mut().zip([dx, dy]) {
            *centre -= to_fixed(pixels / self.scale) << self.level;
        }
    }

    /// Moves the view by whole cells and fractions of one.
    #[cfg(feature = "film")]
    pub(crate) fn shift(&mut self, cells: &BigPoint, fractions: [f64; 2]) {
        for ((centre, cells), fraction) in
            self.centre.iter_mut().zip([&cells.x, &cells.y]).zip(fractions)
        {
            *centre += (cells << FRACTION_BITS) + to_fixed(fraction);
        }
    }

    /// Magnifies by `factor`, keeping what is under `pixel` in place.
    pub fn zoom_about(&mut self, pixel: [f64; 2], factor: f64) {
        let dx = pixel[0] - f64::from(self.size.0) / 2.0;
        let dy = pixel[1] - f64::from(self.size.1) / 2.0;
        self.pan(-dx, -dy);
        self.rescale(self.level, self.scale * factor);
        self.pan(dx, dy);
    }

    /// The cell at the centre of the view.
    pub fn centre(&self) -> BigPoint {
        BigPoint { x: &self.centre[0] >> FRACTION_BITS, y: &self.centre[1] >> FRACTION_BITS }
    }

    pub fn centre_on_rect(&mut self, rect: &BigRect) {
        self.centre = [(&rect.x, &rect.width), (&rect.y, &rect.height)]
            .map(|(start, side)| (start * 2 + BigInt::from(side.clone())) << (FRACTION_BITS - 1));
    }

    /// Shows all of `rect` with a margin, but no larger than `most_pixels_per_cell`.
    pub fn fit(&mut self, rect: &BigRect, most_pixels_per_cell: f64) {
        self.fit_within(rect, most_pixels_per_cell, FITTED_SHARE);
    }

    pub(crate) fn fit_within(&mut self, rect: &BigRect, most_pixels_per_cell: f64, share: f64) {
        self.centre_on_rect(rect);
        let (level, [width, height]) = extent(rect, self.hexagonal);
        let scale = (f64::from(self.size.0) / width).min(f64::from(self.size.1) / height) * share;
        self.rescale(level, scale);
        // Whole numbers of pixels a sample keep all cells the same size.
        self.scale = self.scale.floor();
        if self.scale() > most_pixels_per_cell {
            self.set_scale(most_pixels_per_cell);
        }
    }

    /// Whether all of `rect` is in view.
    pub fn shows(&self, rect: &BigRect) -> bool {
        let (width, height) = (f64::from(self.size.0), f64::from(self.size.1));
        let inside = |[x, y]: [f64; 2]| (0.0..=width).contains(&x) && (0.0..=height).contains(&y);
        let lattice = self.lattice();
        lattice.corners(lattice.span(rect)).into_iter().all(inside)
    }

    /// A rectangle that holds every cell in view, and little more.
    pub fn visible(&self) -> BigRect {
        self.lattice().cells()
    }

    /// The cell that is drawn at `pixel`, which may lie outside the view. When zoomed out, it is
    /// the top-left one of those that share the pixel.
    pub fn cell_at(&self, pixel: [f64; 2]) -> BigPoint {
        self.lattice().cell_at(pixel)
    }

    /// Where the middle of `cell` is drawn.
    pub fn pixel_of(&self, cell: &BigPoint) -> [f64; 2] {
        self.lattice().pixel_of(cell)
    }

    pub(crate) fn lattice(&self) -> Lattice {
        // Rows of hexagons are closer than columns; at under a pixel each, some would be skipped.
        let coarser = self.hexagonal && self.scale * ROW_PITCH < 1.0;
        let level = self.level + u32::from(coarser);
        let scale = if coarser { self.scale * 2.0 } else { self.scale };
        let split = |centre: &BigInt| {
            let samples = centre >> level;
            let whole = &samples >> FRACTION_BITS;
            let fraction = to_f64(&(samples - (&whole << FRACTION_BITS)));
            (whole, fraction / f64::from(FRACTION_BITS).exp2())
        };
        let ((x, x_fraction), (y, y_fraction)) = (split(&self.centre[0]), split(&self.centre[1]));
        let centre = (BigPoint { x, y }, [x_fraction, y_fraction]);
        Lattice::around(centre, level, scale, self.size, self.hexagonal)
    }

    /// Sets the zoom to `scale` pixels for 2^`level` cells.
    pub(crate) fn rescale(&mut self, level: u32, scale: f64) {
        if !(scale.is_normal() && scale > 0.0) {
            return;
        }
        // Zooming in and out again by one factor should give back an exact scale.
        let octaves = (scale.log2() + 1e-9).floor();
        let new_level = (f64::from(level) - octaves).max(0.0);
        let scale = scale * (new_level - f64::from(level)).exp2();
        let scale = if (scale - scale.round()).abs() < 1e-6 { scale.round() } else { scale };
        (self.level, self.scale) = if new_level > f64::from(HIGHEST_LEVEL) {
            (HIGHEST_LEVEL, 1.0)
        } else {
            (new_level as u32, scale.clamp(1.0, MOST_PIXELS_PER_CELL))
        };
    }
}

/// The width and height of `rect` as drawn, in units of 2^level cells, with a level that lets them
/// fit a float.
pub(crate) fn extent(rect: &BigRect, hexagonal: bool) -> (u32, [f64; 2]) {
    let bits = rect.width.bits().max(rect.height.bits()).saturating_sub(52);
    let level = u32::try_from(bits).unwrap_or(u32::MAX);
    let [width, height] =
        [&rect.width, &rect.height].map(|side| (side >> level).to_f64().unwrap_or(0.0).max(1.0));
    (level, if hexagonal { [width + height / 2.0, height * ROW_PITCH] } else { [width, height] })
}

/// Infinite where a float cannot hold `value`.
pub(crate) fn to_f64(value: &BigInt) -> f64 {
    value.to_f64().unwrap_or(f64::INFINITY)
}

/// Zero for what is not a number.
fn to_fixed(samples: f64) -> BigInt {
    BigInt::from_f64((samples * f64::from(FRACTION_BITS).exp2()).round()).unwrap_or_default()
}

/// The centre and zoom, for a link: x and y in half cells, the level and the scale, joined by `_`.
/// The size is left out, since each viewer has their own.
impl fmt::Display for Camera {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y] = self.centre.each_ref().map(|centre| centre >> (FRACTION_BITS - 1));
        write!(f, "{x}_{y}_{}_{}", self.level, (self.scale * 1000.0).round() / 1000.0)
    }
}

/// Reads what [`Display`](fmt::Display) writes, as a camera that still needs [`Camera::resize`].
impl FromStr for Camera {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let read = || {
            let [x, y, level, scale] = text.split('_').collect::<Vec<_>>().try_into().ok()?;
            let place = |text: &str| Some(text.parse::<BigInt>().ok()? << (FRACTION_BITS - 1));
            let mut camera = Self { centre: [place(x)?, place(y)?], ..Self::new(1, 1, 1.0) };
            let scale =
                scale.parse().ok().filter(|scale| (1.0..=MOST_PIXELS_PER_CELL).contains(scale))?;
            camera.rescale(level.parse().ok()?, scale);
            Some(camera)
        };
        read().ok_or(Error::NotAView)
    }
}
