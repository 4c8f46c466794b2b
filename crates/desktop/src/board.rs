//! Paints frames.

use eframe::egui::{
    self, Align2, Color32, ColorImage, Context, CursorIcon, Mesh, Painter, Pos2, Rect, Stroke,
    TextureHandle, TextureOptions, Ui, pos2, vec2,
};
use lidka_render::{Frame, Layer, Shape};

use crate::style::{self, from_rgba};

/// The latest frame, with its layers as textures. The graphics card magnifies them.
#[derive(Default)]
pub struct Board {
    frame: Option<Frame>,
    textures: Vec<TextureHandle>,
}

impl Board {
    pub fn frame(&self) -> Option<&Frame> {
        self.frame.as_ref()
    }

    pub fn set_frame(&mut self, ctx: &Context, frame: Frame) {
        let placement = frame.placement;
        // Between one and two pixels a cell, hard edges would make some cells twice as wide as others.
        let uneven = placement.scale > 1.0 && placement.scale < 2.0;
        let options = if uneven { TextureOptions::LINEAR } else { TextureOptions::NEAREST };
        self.textures.truncate(frame.layers.len());
        for (index, layer) in frame.layers.iter().enumerate() {
            let image = ColorImage::new(
                [placement.columns as usize, placement.rows as usize],
                colours(layer),
            );
            match self.textures.get_mut(index) {
                Some(texture) => texture.set(image, options),
                None => self.textures.push(ctx.load_texture("cells", image, options)),
            }
        }
        self.frame = Some(frame);
    }

    pub fn paint(&self, ui: &Ui, rect: Rect) {
        let Some(frame) = &self.frame else { return };
        let canvas = Canvas {
            painter: ui.painter_at(rect),
            origin: rect.min,
            density: ui.pixels_per_point(),
        };
        canvas.painter.rect_filled(rect, 0, from_rgba(frame.background));
        let lidka_render::Placement { columns, rows, x, y, scale } = frame.placement;
        let (right, bottom) = (x + f64::from(columns) * scale, y + f64::from(rows) * scale);
        let cells = canvas.rect([x, y, right, bottom].map(|pixel| pixel as f32));
        for texture in &self.textures {
            canvas.painter.image(
                texture.id(),
                cells,
                Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
                Color32::WHITE,
            );
        }
        for shape in &frame.shapes {
            canvas.draw(shape);
        }
    }
}

fn colours(layer: &Layer) -> Vec<Color32> {
    let mut palette = [Color32::TRANSPARENT; 256];
    for (entry, &colour) in palette.iter_mut().zip(&layer.palette) {
        *entry = from_rgba(colour);
    }
    layer.values.iter().map(|&value| palette[usize::from(value)]).collect()
}

/// A painter that takes the frame's device pixels.
struct Canvas {
    painter: Painter,
    origin: Pos2,
    density: f32,
}

impl Canvas {
    fn point(&self, [x, y]: [f32; 2]) -> Pos2 {
        self.origin + vec2(x, y) / self.density
    }

    fn rect(&self, [left, top, right, bottom]: [f32; 4]) -> Rect {
        Rect::from_min_max(self.point([left, top]), self.point([right, bottom]))
    }

    fn draw(&self, shape: &Shape) {
        match shape {
            Shape::Path { points, closed, fill, stroke, width } => {
                let points = points.iter().map(|&point| self.point(point)).collect();
                let stroke = Stroke::new(width / self.density, from_rgba(*stroke));
                self.painter.add(match closed {
                    true => egui::Shape::convex_polygon(points, from_rgba(*fill), stroke),
                    false => egui::Shape::line(points, stroke),
                });
            }
            Shape::Grid { colour, xs, ys, area: [left, top, right, bottom] } => {
                // A mesh, because lines would be smoothed over two pixels.
                let mut mesh = Mesh::default();
                let columns = xs.iter().map(|&x| [x, *top, x + 1, *bottom]);
                for line in columns.chain(ys.iter().map(|&y| [*left, y, *right, y + 1])) {
                    mesh.add_colored_rect(
                        self.rect(line.map(|pixel| pixel as f32)),
                        from_rgba(*colour),
                    );
                }
                self.painter.add(mesh);
            }
            Shape::Digits { colour, size, points } => {
                let (font, colour) = (style::strong(size / self.density), from_rgba(*colour));
                for &[x, y, number] in points {
                    self.painter.text(
                        self.point([x as f32, y as f32]),
                        Align2::CENTER_CENTER,
                        number,
                        font.clone(),
                        colour,
                    );
                }
            }
            Shape::Label { x, y, text, colour, background } => {
                let text = self.painter.layout_no_wrap(
                    text.clone(),
                    style::strong(12.0),
                    from_rgba(*colour),
                );
                let padding = vec2(7.0, 3.0);
                let pill = Align2::LEFT_BOTTOM
                    .anchor_size(self.point([*x, *y]), text.size() + 2.0 * padding);
                self.painter.rect_filled(pill, style::CONTROL_RADIUS, from_rgba(*background));
                self.painter.galley(pill.min + padding, text, Color32::PLACEHOLDER);
            }
        }
    }
}

/// The pointer that a CSS cursor names.
pub fn cursor(name: &str) -> CursorIcon {
    match name {
        "crosshair" => CursorIcon::Crosshair,
        "move" => CursorIcon::Move,
        "grab" => CursorIcon::Grab,
        "grabbing" => CursorIcon::Grabbing,
        "pointer" => CursorIcon::PointingHand,
        _ => CursorIcon::Default,
    }
}
