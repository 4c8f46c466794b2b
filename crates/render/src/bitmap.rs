//! A frame's cells and grid lines as pixels with one palette, as PNG and GIF store them.

use lidka_pattern::World;

use crate::frame::{Layer, Shape};
use crate::theme::{Inks, over};
use crate::{Camera, Error, Look, Renderer, grid, magnify};

pub(crate) struct Bitmap {
    pub size: (u32, u32),
    pub pixels: Layer,
}

impl Bitmap {
    /// Every colour of the result is opaque. Its palette depends only on the rule, zoom and look.
    pub fn draw(renderer: &mut Renderer, world: &World, camera: &Camera, look: &Look) -> Self {
        let (lattice, inks) = (camera.lattice(), Inks::new(&world.rule, look));
        let mut pixels = merged(renderer.layers(world, &lattice, &inks, look).0);
        for colour in &mut pixels.palette {
            *colour = over(*colour, inks.background);
        }
        let lines = grid::line_colours(&lattice, &inks).filter(|_| look.grid);
        // A picture may start anywhere, so stronger lines would mean nothing; in a GIF that follows
        // a spaceship they would also keep the loop from closing.
        let line = lines.and_then(|[colour, _]| Some((colour, pixels.add_colour(colour)?)));
        pixels.values = if lattice.hexagonal {
            magnify::to_hexagons(&pixels.values, &lattice, line.map(|(_, value)| value))
        } else {
            magnify::to_squares(&pixels.values, &lattice)
        };
        let mut bitmap = Self { size: lattice.size, pixels };
        if let Some((colour, value)) = line.filter(|_| !lattice.hexagonal) {
            for shape in grid::lines(&lattice, grid::span(&world.rule, &lattice), [colour; 2]) {
                bitmap.draw_grid(&shape, value);
            }
        }
        bitmap
    }

    fn draw_grid(&mut self, shape: &Shape, value: u8) {
        let Shape::Grid { xs, ys, area: [left, top, right, bottom], .. } = shape else { return };
        let (width, height) = (self.size.0 as i32, self.size.1 as i32);
        let (columns, rows) = (*left.max(&0)..width.min(*right), *top.max(&0)..height.min(*bottom));
        let mut paint =
            |x: i32, y: i32| self.pixels.values[y as usize * width as usize + x as usize] = value;
        for y in rows.clone() {
            xs.iter().filter(|x| columns.contains(x)).for_each(|&x| paint(x, y));
        }
        for &y in ys.iter().filter(|y| rows.contains(y)) {
            columns.clone().for_each(|x| paint(x, y));
        }
    }

    /// The palette without its opacities.
    pub fn rgb(&self) -> Vec<u8> {
        self.pixels.palette.iter().flat_map(|colour| &colour[..3]).copied().collect()
    }

    pub fn png(&self) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size.0, self.size.1);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(self.rgb());
        // Filters predict smooth values, which indices are not.
        encoder.set_filter(png::Filter::NoFilter);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.pixels.values)?;
        writer.finish()?;
        Ok(bytes)
    }
}

/// One layer in which each hides those beneath it. Where the colours do not all fit, the layer
/// with the most is kept alone.
pub(crate) fn merged(layers: Vec<Layer>) -> Layer {
    let merge = |mut below: Layer, above: Layer| {
        if below.palette.len() + above.palette.len() > 256 {
            return if below.palette.len() > above.palette.len() { below } else { above };
        }
        let first = (below.palette.len() - 1) as u8;
        below.palette.extend(&above.palette[1..]);
        for (below, above) in below.values.iter_mut().zip(above.values) {
            *below = if above == 0 { *below } else { first + above };
        }
        below
    };
    layers.into_iter().reduce(merge).expect("the renderer makes at least one layer")
}
