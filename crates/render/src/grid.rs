//! Lines between cells, and the edges of a bounded grid.

use lidka_rules::{Joins, Rule, Topology};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::frame::{Shape, outline};
use crate::lattice::{Lattice, Span};
use crate::theme::{CLEAR, Inks, Rgba};

/// Smaller cells would be mostly line.
const SMALLEST_LINED_CELL: f64 = 5.0;
/// Every so many cells, a line is a little stronger.
const MAJOR_EVERY: i64 = 10;
const FAR: f64 = 1e15;

/// The samples that a rule's grid covers.
pub(crate) fn span(rule: &Rule, lattice: &Lattice) -> Span {
    let Topology::Bounded(grid) = rule.topology() else { return [-FAR, -FAR, FAR, FAR] };
    let along = |axis, start: i64, side: u32| match side {
        0 => (-FAR, FAR),
        _ => {
            let sample = |cell: i64| lattice.sample_of(axis, &cell.into());
            (sample(start), sample(start + i64::from(side) - 1) + 1.0)
        }
    };
    let (left, right) = along(0, grid.corner().0, grid.width);
    let (top, bottom) = along(1, grid.corner().1, grid.height);
    [left, top, right, bottom]
}

/// The colours of the ordinary and the stronger lines, if cells are large enough to have any.
/// They fade in as the cells grow.
pub(crate) fn line_colours(lattice: &Lattice, inks: &Inks) -> Option<[Rgba; 2]> {
    let strength = (lattice.scale / 16.0).min(1.0) as f32;
    (lattice.scale >= SMALLEST_LINED_CELL)
        .then(|| [0.07, 0.14].map(|share| inks.shade(share * strength)))
}

/// The lines between square cells, within `span`.
pub(crate) fn lines(lattice: &Lattice, span: Span, colours: [Rgba; 2]) -> Vec<Shape> {
    let Some([left, top, right, bottom]) = lattice.clip(span) else { return Vec::new() };
    let pixel = |axis, sample: f64| lattice.first_pixel(axis, sample) as i32;
    let along = |axis, first: &BigInt, from: f64, to: f64, major: bool| {
        let phase = (first % MAJOR_EVERY).to_i64().unwrap_or_default();
        let chosen = (from as i64..to as i64)
            .filter(|sample| ((phase + sample) % MAJOR_EVERY == 0) == major);
        chosen.map(|sample| pixel(axis, sample as f64)).collect()
    };
    let shape = |(colour, major)| Shape::Grid {
        colour,
        xs: along(0, &lattice.first.x, left, right, major),
        ys: along(1, &lattice.first.y, top, bottom, major),
        area: [pixel(0, left), pixel(1, top), pixel(0, right), pixel(1, bottom)],
    };
    colours.into_iter().zip([false, true]).map(shape).collect()
}

/// Shades what lies beyond a bounded grid, and draws its edge: in colour where edges are joined.
pub(crate) fn edges(rule: &Rule, lattice: &Lattice, inks: &Inks) -> Vec<Shape> {
    let Topology::Bounded(grid) = rule.topology() else { return Vec::new() };
    let inside @ [left, top, right, bottom] = span(rule, lattice);
    let beyond = [
        [-FAR, -FAR, FAR, top],
        [-FAR, bottom, FAR, FAR],
        [-FAR, -FAR, left, FAR],
        [right, -FAR, FAR, FAR],
    ];
    // Hexagons' tips reach beyond the straight edge.
    let slack = if lattice.hexagonal { 0.25 } else { 0.0 };
    let shrunk =
        |[left, top, right, bottom]: Span, by: f64| [left + by, top + by, right - by, bottom - by];
    let shaded =
        beyond.map(|span| outline(lattice, shrunk(span, slack), inks.shade(0.06), CLEAR, 0.0));
    let edge = if grid.joins == Joins::Plane { inks.shade(0.45) } else { inks.selection };
    shaded
        .into_iter()
        .chain([outline(lattice, shrunk(inside, -slack), CLEAR, edge, 2.0)])
        .flatten()
        .collect()
}
