//! Pictures as SVG: one path for each colour.

use std::fmt::{self, Write};

use lidka_pattern::World;

use crate::bitmap::merged;
use crate::frame::{Layer, Shape};
use crate::lattice::Lattice;
use crate::theme::{Inks, Rgba};
use crate::{Error, Picture, Renderer, grid};

/// An SVG file of `world`.
pub fn svg(world: &World, picture: &Picture) -> Result<Vec<u8>, Error> {
    let lattice = picture.still_camera(world)?.lattice();
    let inks = Inks::new(&world.rule, &picture.look);
    let (layers, digits) = Renderer::default().layers(world, &lattice, &inks, &picture.look);
    let lines =
        grid::line_colours(&lattice, &inks).filter(|_| picture.look.grid && !lattice.hexagonal);
    let span = grid::span(&world.rule, &lattice);
    let lines = lines.map(|[colour, _]| grid::lines(&lattice, span, [colour; 2]));
    let shapes = lines.into_iter().flatten().chain(digits).collect();
    let drawing =
        Drawing { background: inks.background, cells: &merged(layers), lattice: &lattice, shapes };
    Ok(drawing.to_string().into_bytes())
}

/// Displays as an SVG document.
struct Drawing<'a> {
    background: Rgba,
    cells: &'a Layer,
    lattice: &'a Lattice,
    shapes: Vec<Shape>,
}

impl fmt::Display for Drawing<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (width, height) = self.lattice.size;
        let edges = if self.lattice.hexagonal { "auto" } else { "crispEdges" };
        write!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" "#
        )?;
        writeln!(out, r#"viewBox="0 0 {width} {height}" shape-rendering="{edges}">"#)?;
        writeln!(out, r#"<rect width="{width}" height="{height}" {}/>"#, Fill(self.background))?;
        for (path, &colour) in self.paths()?.iter().zip(&self.cells.palette) {
            if !path.is_empty() {
                writeln!(out, r#"<path {} d="{path}"/>"#, Fill(colour))?;
            }
        }
        self.shapes.iter().try_for_each(|shape| write_shape(out, shape))?;
        writeln!(out, "</svg>")
    }
}

impl Drawing<'_> {
    /// For each value, the outline of the samples that have it.
    fn paths(&self) -> Result<Vec<String>, fmt::Error> {
        let lattice = self.lattice;
        let mut paths = vec![String::new(); self.cells.palette.len()];
        for (row, values) in self.cells.values.chunks(lattice.columns).enumerate() {
            let (mut column, row) = (0.0, row as f64);
            for run in values.chunk_by(|a, b| a == b && (*a == 0 || !lattice.hexagonal)) {
                let (path, end) = (&mut paths[usize::from(run[0])], column + run.len() as f64);
                if run[0] != 0 && lattice.hexagonal {
                    path.push('M');
                    for [x, y] in lattice.hexagon(column, row) {
                        write!(path, " {x:.1} {y:.1}")?;
                    }
                    path.push('z');
                } else if run[0] != 0 {
                    let [[left, top], _, [right, bottom], _] =
                        lattice.corners([column, row, end, row + 1.0]);
                    let [left, top, width, height] =
                        [left, top, right - left, bottom - top].map(|length| length as i32);
                    write!(path, "M{left} {top}h{width}v{height}h-{width}z")?;
                }
                column = end;
            }
        }
        Ok(paths)
    }
}

fn write_shape(out: &mut fmt::Formatter<'_>, shape: &Shape) -> fmt::Result {
    match shape {
        Shape::Grid { colour, xs, ys, area: [left, top, right, bottom] } => {
            write!(out, r#"<path {} d=""#, Fill(*colour))?;
            xs.iter().try_for_each(|x| write!(out, "M{x} {top}h1V{bottom}h-1z"))?;
            ys.iter().try_for_each(|y| write!(out, "M{left} {y}H{right}v1H{left}z"))?;
            writeln!(out, r#""/>"#)
        }
        Shape::Digits { colour, size, points } => {
            write!(out, r#"<g {} font-family="sans-serif" font-size="{size}" "#, Fill(*colour))?;
            write!(out, r#"text-anchor="middle" dominant-baseline="central">"#)?;
            points.iter().try_for_each(|[x, y, count]| {
                write!(out, r#"<text x="{x}" y="{y}">{count}</text>"#)
            })?;
            writeln!(out, "</g>")
        }
        // Marks belong to the editor, not to pictures.
        Shape::Path { .. } | Shape::Label { .. } => Ok(()),
    }
}

struct Fill(Rgba);

impl fmt::Display for Fill {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue, alpha] = self.0;
        write!(out, r##"fill="#{red:02x}{green:02x}{blue:02x}""##)?;
        if alpha < u8::MAX {
            write!(out, r#" fill-opacity="{:.2}""#, f32::from(alpha) / 255.0)?;
        }
        Ok(())
    }
}
