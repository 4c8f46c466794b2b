//! Small pictures for lists.

use lidka_pattern::World;

use crate::renderer::density_opacity;
use crate::sample::sample;
use crate::{Camera, magnify};

/// The smallest object is drawn as if it were this many cells wide.
const FEWEST_CELLS: f64 = 6.0;
/// Cells of at least this many pixels have a gap between them.
const SMALLEST_SPACED_CELL: f64 = 4.0;
/// The coverage of a state that is a trace or a wire rather than a live cell.
const FAINT: u8 = 110;

/// A square picture without colour, so that one serves both light and dark.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Thumbnail {
    pub size: u32,
    /// The opacity of each pixel, row by row.
    pub coverage: Vec<u8>,
}

/// The whole of `world`, in `size` pixels square.
pub fn thumbnail(world: &World, size: u32) -> Thumbnail {
    let mut camera = Camera::new(size, size, 1.0);
    let size = camera.size().0;
    if let Some(bounds) = world.pattern.bounds() {
        camera.fit_within(&bounds, (f64::from(size) / FEWEST_CELLS).floor().max(1.0), 1.0);
    }
    let lattice = camera.lattice();
    let mut samples = sample(&world.pattern, &lattice);
    for value in samples.iter_mut().filter(|value| **value != 0) {
        *value = match lattice.level {
            0 if world.rule.is_alive(*value) => u8::MAX,
            0 => FAINT,
            _ => (density_opacity(*value) * 255.0) as u8,
        };
    }
    let mut coverage = magnify::to_squares(&samples, &lattice);
    if lattice.scale >= SMALLEST_SPACED_CELL {
        let is_gap =
            |axis, pixel: usize| (pixel as f64 - lattice.offset[axis]) % lattice.scale == 0.0;
        for (y, row) in coverage.chunks_mut(size as usize).enumerate() {
            (0..row.len()).filter(|&x| is_gap(0, x) || is_gap(1, y)).for_each(|x| row[x] = 0);
        }
    }
    Thumbnail { size, coverage }
}
