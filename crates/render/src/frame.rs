//! What a front end paints.

use lidka_pattern::{BigPoint, BigRect, Pattern};
use serde::Serialize;
use ts_rs::TS;

use crate::lattice::{Lattice, Span};
use crate::magnify;
use crate::sample::sample;
use crate::theme::{CLEAR, Inks, Rgba, faded};

/// One picture of a board. To paint it, fill the background, draw each layer as its placement
/// says with no smoothing, and then draw the shapes, all in order.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    pub width: u32,
    pub height: u32,
    pub background: Rgba,
    pub placement: Placement,
    pub layers: Vec<Layer>,
    pub shapes: Vec<Shape>,
    lattice: Lattice,
    inks: Inks,
}

/// The size of each layer, and where it is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
pub struct Placement {
    pub columns: u32,
    pub rows: u32,
    /// The pixel of the top-left corner.
    pub x: f64,
    pub y: f64,
    /// The pixels that each value is wide and high.
    pub scale: f64,
}

/// A byte for each cell, or for each square of cells when zoomed out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layer {
    /// Row by row.
    pub values: Vec<u8>,
    /// The colour of each value that may occur. That of 0 is clear.
    pub palette: Vec<Rgba>,
}

/// Something drawn over the layers, in pixels. A colour may be clear.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Shape {
    /// A line through points; if closed, a convex polygon.
    Path { points: Vec<[f32; 2]>, closed: bool, fill: Rgba, stroke: Rgba, width: f32 },
    /// Whole columns and rows of pixels, within `area`: left, top, right and bottom.
    Grid { colour: Rgba, xs: Vec<i32>, ys: Vec<i32>, area: [i32; 4] },
    /// Numbers `size` pixels high, each centred on a point: x, y and the number.
    Digits { colour: Rgba, size: f32, points: Vec<[i32; 3]> },
    /// Text on a pill whose bottom-left corner is at (x, y).
    Label { x: f32, y: f32, text: String, colour: Rgba, background: Rgba },
}

/// Why something is drawn over the cells. The theme gives each its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Selection,
    /// Cells that have not landed yet.
    Paste,
    /// What a paste will become, and its path.
    Ghost,
    /// Objects that were asked for.
    Highlight,
    /// The cell under the pointer.
    Hover,
    /// A tile that the engine is stepping.
    Awake,
    /// A tile that it skips.
    Asleep,
}

impl Frame {
    /// `hexagon_edges` is the colour of the lines between the hexagons of the last layer.
    pub(crate) fn new(
        lattice: Lattice,
        inks: Inks,
        layers: Vec<Layer>,
        hexagon_edges: Option<Rgba>,
    ) -> Self {
        let (width, height) = lattice.size;
        let [x, y] = lattice.offset;
        let placement = if lattice.hexagonal {
            Placement { columns: width, rows: height, x: 0.0, y: 0.0, scale: 1.0 }
        } else {
            Placement {
                columns: lattice.columns as u32,
                rows: lattice.rows as u32,
                x,
                y,
                scale: lattice.scale,
            }
        };
        let (background, count) = (inks.background, layers.len());
        let mut frame = Self {
            width,
            height,
            background,
            placement,
            layers: Vec::new(),
            shapes: Vec::new(),
            lattice,
            inks,
        };
        for (index, layer) in layers.into_iter().enumerate() {
            frame.add_layer(layer, hexagon_edges.filter(|_| index + 1 == count));
        }
        frame
    }

    /// Lays the cells of `pattern` over those already drawn, all in the mark's colour.
    pub fn add_pattern(&mut self, pattern: &Pattern, mark: Mark) {
        let mut values = sample(pattern, &self.lattice);
        for value in &mut values {
            *value = u8::from(*value != 0);
        }
        let opacity = if mark == Mark::Ghost { 0.55 } else { 0.9 };
        self.add_layer(
            Layer { values, palette: vec![CLEAR, faded(self.colour(mark), opacity)] },
            None,
        );
    }

    /// Outlines and tints a rectangle of cells.
    pub fn add_rect(&mut self, rect: &BigRect, mark: Mark) {
        // The opacities of the tint and the outline, and the outline's width.
        let (fill, stroke, width) = match mark {
            Mark::Selection => (0.16, 1.0, 2.0),
            Mark::Paste => (0.08, 0.9, 2.0),
            Mark::Ghost => (0.0, 0.5, 2.0),
            Mark::Highlight => (0.2, 1.0, 2.0),
            Mark::Hover => (0.12, 0.45, 2.0),
            Mark::Awake => (0.14, 0.6, 1.0),
            Mark::Asleep => (0.07, 0.3, 1.0),
        };
        let [fill, stroke] = [fill, stroke].map(|opacity| faded(self.colour(mark), opacity));
        let mut span @ [left, top, right, bottom] = self.lattice.span(rect);
        if mark == Mark::Highlight {
            // A small object must be easy to find at any zoom.
            let room = (5.0 / self.lattice.scale).floor();
            span = [left - room, top - room, right + room, bottom + room];
        }
        if self.lattice.hexagonal && (right - left, bottom - top) == (1.0, 1.0) {
            let points = self.lattice.hexagon(left, top).map(single).into();
            self.shapes.push(Shape::Path { points, closed: true, fill, stroke, width });
        } else {
            self.shapes.extend(outline(&self.lattice, span, fill, stroke, width));
        }
    }

    /// Draws a line through the middles of `cells`.
    pub fn add_path(&mut self, cells: &[BigPoint], mark: Mark) {
        let pixels: Vec<_> = cells.iter().map(|cell| self.lattice.pixel_of(cell)).collect();
        let stroke = faded(self.colour(mark), 0.8);
        for ends in
            pixels.windows(2).filter_map(|pair| clip_line(pair[0], pair[1], self.lattice.size))
        {
            let points = ends.map(single).into();
            self.shapes.push(Shape::Path {
                points,
                closed: false,
                fill: CLEAR,
                stroke,
                width: 2.0,
            });
        }
    }

    /// Writes `text` just above `cell`, if that is in view.
    pub fn add_label(&mut self, cell: &BigPoint, text: impl Into<String>) {
        let [x, y] = single(self.lattice.pixel_of(cell));
        let half = self.lattice.scale as f32 / 2.0;
        if (0.0..self.width as f32).contains(&x) && (0.0..self.height as f32).contains(&y) {
            let (colour, background) = (self.inks.background, faded(self.inks.text, 0.88));
            let (x, y) = ((x - half).round(), (y - half - 5.0).round());
            self.shapes.push(Shape::Label { x, y, text: text.into(), colour, background });
        }
    }

    fn add_layer(&mut self, mut layer: Layer, hexagon_edges: Option<Rgba>) {
        if self.lattice.hexagonal {
            let edge = hexagon_edges.and_then(|colour| layer.add_colour(colour));
            layer.values = magnify::to_hexagons(&layer.values, &self.lattice, edge);
        }
        self.layers.push(layer);
    }

    fn colour(&self, mark: Mark) -> Rgba {
        match mark {
            Mark::Selection | Mark::Asleep => self.inks.selection,
            Mark::Paste | Mark::Highlight | Mark::Awake => self.inks.paste,
            Mark::Ghost => self.inks.ghost,
            Mark::Hover => self.inks.text,
        }
    }
}

impl Layer {
    /// The value that now stands for `colour`, unless the palette is full.
    pub(crate) fn add_colour(&mut self, colour: Rgba) -> Option<u8> {
        let value = u8::try_from(self.palette.len()).ok()?;
        self.palette.push(colour);
        Some(value)
    }
}

/// The shape of `span`, unless it is out of view.
pub(crate) fn outline(
    lattice: &Lattice,
    span: Span,
    fill: Rgba,
    stroke: Rgba,
    width: f32,
) -> Option<Shape> {
    let points = lattice.corners(lattice.clip(span)?).map(single).into();
    Some(Shape::Path { points, closed: true, fill, stroke, width })
}

fn single(pixel: [f64; 2]) -> [f32; 2] {
    pixel.map(|place| place as f32)
}

/// The part of a line that is in view. Painters lose their precision on ends that are far away.
fn clip_line(from: [f64; 2], to: [f64; 2], (width, height): (u32, u32)) -> Option<[[f64; 2]; 2]> {
    let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
    for (axis, side) in [width, height].into_iter().enumerate() {
        // A line along the other axis gives infinities, which compare as they should.
        let [a, b] = [-0.25, f64::from(side) + 0.25]
            .map(|edge| (edge - from[axis]) / (to[axis] - from[axis]));
        (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
    }
    let at = |share: f64| [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share);
    (enter <= leave).then(|| [at(enter), at(leave)])
}
