use lidka_pattern::{BigPoint, World};
use lidka_render::{Camera, Colouring, Look, Renderer, Shape, outlook};
use proptest::prelude::*;

use crate::{centre_on, life, pixels, value_at};

proptest! {
    #![proptest_config(lidka_oracle::config(96))]

    #[test]
    fn the_births_and_deaths_foretold_are_those_of_the_next_generation(world in lidka_oracle::small_world()) {
        let next = lidka_oracle::advance(&world, 1);
        let Some(bounds) = world.pattern.bounds() else { return Ok(()) };
        let mut camera = Camera::new(14, 14, 1.0);
        centre_on(&mut camera, &bounds.top_left());
        let frame = Renderer::default().render(&world, &camera, &Look { colouring: Colouring::Teaching, ..Look::default() });
        for pixel in pixels(&camera) {
            let cell = camera.cell_at(pixel);
            let is_alive = |world: &World| world.rule.is_alive(world.pattern.get(&cell));
            let change = match (is_alive(&world), is_alive(&next)) {
                (false, true) => 1,
                (true, false) => 2,
                _ => 0,
            };
            prop_assert_eq!(value_at(&frame, 1, pixel), change, "at {:?}", cell);
            prop_assert_eq!(outlook(&world, &cell).map_or(0, |outlook| outlook.next), next.pattern.get(&cell));
        }
    }
}

#[test]
fn counts_are_written_on_large_cells_and_colour_live_ones() {
    let (blinker, camera) = (life([(0, 0), (1, 0), (2, 0)]), Camera::new(200, 200, 20.0));
    let render = |colouring| {
        Renderer::default().render(&blinker, &camera, &Look { colouring, ..Look::default() })
    };
    let written =
        |shape| if let Shape::Digits { points, .. } = shape { points } else { Vec::new() };
    let mut digits: Vec<_> =
        render(Colouring::Teaching).shapes.into_iter().flat_map(written).collect();
    digits.sort_by_key(|&[x, y, _]| (y, x));
    let counts: Vec<_> = digits.iter().map(|&[.., count]| count).collect();
    assert_eq!(counts, [1, 2, 3, 2, 1, 1, 1, 2, 1, 1, 1, 2, 3, 2, 1]);

    let frame = render(Colouring::Neighbours);
    let colours = [-1, 0, 1, 2].map(|x| value_at(&frame, 0, camera.pixel_of(&BigPoint::new(x, 0))));
    assert_eq!(colours, [0, 2, 3, 2]);
}

#[test]
fn neighbours_are_counted_across_a_torus_and_nothing_lies_beyond_it() {
    let world = World::new(
        life([(-5, -5), (4, 4)]).pattern,
        "B3/S23:T10,10".parse::<lidka_rules::Rule>().unwrap(),
    );
    assert_eq!(outlook(&world, &BigPoint::new(4, -5)).unwrap().neighbours, 2);
    assert_eq!(outlook(&world, &BigPoint::new(5, -5)), None);
}
