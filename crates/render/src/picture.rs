//! Still pictures: what they show, and how large.

use lidka_pattern::{BigInt, BigRect, BigUint, World};
use lidka_rules::{Rule, Topology};

use crate::bitmap::Bitmap;
use crate::camera::extent;
use crate::{Camera, Error, LONGEST_SIDE, Look, Renderer};

pub(crate) const MOST_PIXELS: u64 = 64 << 20;
/// With no size given, cells are as large as keeps the picture within this, ...
const USUAL_SIDE: f64 = 720.0;
/// ... but no larger than this, ...
const LARGEST_USUAL_CELL: f64 = 24.0;
/// ... and shrink below a pixel only to keep a still picture within this.
pub(crate) const LONGEST_USUAL_SIDE: f64 = 2048.0;
/// Empty cells around a pattern.
const MARGIN: u32 = 2;
/// The margin grows with the pattern, so that it is never less than a pixel.
const CELLS_PER_EXTRA_MARGIN: u32 = 256;
/// A bounded grid of up to this many cells a side is shown whole.
const LARGEST_WHOLE_GRID: u32 = 256;

/// How to picture a world. The default shows all of it, at a size that suits it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Picture {
    pub look: Look,
    /// Pixels a cell; below 1, several cells share a pixel.
    pub cell_size: Option<f64>,
    /// Width and height, in pixels.
    pub size: Option<(u32, u32)>,
    /// The cells to show.
    pub region: Option<BigRect>,
    pub hexagonal: bool,
}

/// A PNG file of `world`.
pub fn png(world: &World, picture: &Picture) -> Result<Vec<u8>, Error> {
    let camera = picture.still_camera(world)?;
    Bitmap::draw(&mut Renderer::default(), world, &camera, &picture.look).png()
}

impl Picture {
    pub(crate) fn still_camera(&self, world: &World) -> Result<Camera, Error> {
        self.camera(&self.region(&world.rule, world.pattern.bounds()), LONGEST_USUAL_SIDE)
    }

    /// The cells to show of a pattern with these bounds.
    pub(crate) fn region(&self, rule: &Rule, bounds: Option<BigRect>) -> BigRect {
        if let Some(region) = self.region.as_ref().filter(|region| !region.is_empty()) {
            return region.clone();
        }
        let bounds = bounds.unwrap_or(BigRect::new(0, 0, 1u8, 1u8));
        let around =
            widened(&bounds, (&bounds.width).max(&bounds.height) / CELLS_PER_EXTRA_MARGIN + MARGIN);
        let Topology::Bounded(grid) = rule.topology() else { return around };
        let whole = BigRect::new(grid.corner().0, grid.corner().1, grid.width, grid.height);
        match (grid.width.min(grid.height), grid.width.max(grid.height)) {
            (0, _) => around,
            (_, ..=LARGEST_WHOLE_GRID) => whole,
            _ => around.intersection(&whole).unwrap_or(around),
        }
    }

    pub(crate) fn camera(
        &self,
        region: &BigRect,
        longest_usual_side: f64,
    ) -> Result<Camera, Error> {
        if self.cell_size.is_some_and(|size| !(size.is_normal() && size > 0.0 && size <= 256.0)) {
            return Err(Error::CellSize);
        }
        let mut camera = Camera::new(1, 1, 1.0);
        camera.set_hexagonal(self.hexagonal);
        let (level, cells) = extent(region, self.hexagonal);
        let longest = cells[0].max(cells[1]);
        // Pixels for each 2^level cells.
        let scale = match self.cell_size {
            Some(size) => size * f64::from(level).exp2(),
            None if longest <= USUAL_SIDE => (USUAL_SIDE / longest).floor().min(LARGEST_USUAL_CELL),
            None => (longest_usual_side / longest).log2().floor().exp2().min(1.0),
        };
        let [width, height] = cells.map(|side| (side * scale).ceil() as u32);
        let (width, height) = self.size.unwrap_or((width, height));
        if width.max(height) > LONGEST_SIDE || u64::from(width) * u64::from(height) > MOST_PIXELS {
            return Err(Error::TooLarge);
        }
        camera.resize(width, height);
        match (self.size, self.cell_size) {
            (_, Some(cell_size)) => camera.set_scale(cell_size),
            (Some(_), None) => camera.fit_within(region, f64::INFINITY, 1.0),
            (None, None) => camera.rescale(level, scale),
        }
        camera.centre_on_rect(region);
        Ok(camera)
    }
}

/// `rect` with `margin` more cells on each side.
pub(crate) fn widened(rect: &BigRect, margin: impl Into<BigUint>) -> BigRect {
    let margin = margin.into();
    let (both, before) = (&margin * 2u8, BigInt::from(margin));
    BigRect::new(&rect.x - &before, &rect.y - &before, &rect.width + &both, &rect.height + &both)
}
