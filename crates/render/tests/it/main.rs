//! The renderer, checked cell by cell against the pattern and the oracle.

mod camera;
mod frames;
mod pictures;
mod teaching;

use lidka_pattern::{BigPoint, BigRect, Pattern, World};
use lidka_render::{Camera, Frame, Look, Renderer};
use lidka_rules::Rule;

const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

fn life(points: impl IntoIterator<Item = (i64, i64)>) -> World {
    World::new(Pattern::from_points(points), Rule::life())
}

fn render(world: &World, camera: &Camera) -> Frame {
    Renderer::default().render(world, camera, &Look::default())
}

/// The value that a painter shows at the middle of a pixel.
fn value_at(frame: &Frame, layer: usize, [x, y]: [f64; 2]) -> u8 {
    let place = frame.placement;
    let column = ((x.floor() + 0.5 - place.x) / place.scale).floor();
    let row = ((y.floor() + 0.5 - place.y) / place.scale).floor();
    assert!(
        (0.0..place.columns.into()).contains(&column) && (0.0..place.rows.into()).contains(&row)
    );
    frame.layers[layer].values[row as usize * place.columns as usize + column as usize]
}

fn pixels(camera: &Camera) -> impl Iterator<Item = [f64; 2]> + use<> {
    let (width, height) = camera.size();
    (0..height).flat_map(move |y| (0..width).map(move |x| [x.into(), y.into()]))
}

fn centre_on(camera: &mut Camera, cell: &BigPoint) {
    camera.centre_on_rect(&BigRect::spanning(cell, cell));
}
