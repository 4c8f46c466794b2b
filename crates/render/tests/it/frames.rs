use std::collections::BTreeMap;

use lidka_pattern::{BigInt, BigPoint, BigRect, BigUint, Cell, Pattern, World};
use lidka_render::{Camera, Look, Mark, Renderer, Shape, Theme, state_colours};
use lidka_rules::Rule;
use proptest::prelude::*;

use crate::{GLIDER, centre_on, life, pixels, render, value_at};

fn cells(side: i64, states: u8) -> impl Strategy<Value = Vec<Cell>> {
    let cell = (0..side, 0..side, 1..states).prop_map(|(x, y, state)| Cell { x, y, state });
    prop::collection::vec(cell, 1..1500)
}

fn many_states() -> Rule {
    "345/2/200".parse().unwrap()
}

proptest! {
    #![proptest_config(lidka_oracle::config(48))]

    #[test]
    fn each_pixel_shows_the_cell_that_a_click_there_would_change(
        cells in cells(70, 200), scale in prop_oneof![Just(1.0), Just(8.0), 1.2..30.0],
        pan in (-40.0..40.0, -40.0..40.0), distance in 0..300u32, hexagonal: bool,
    ) {
        let origin = BigPoint::new(BigInt::from(-3) << distance, (BigInt::from(1) << distance) + 5);
        let world = World::new(Pattern::from_cells(cells).shifted(&origin), many_states());
        let mut camera = Camera::new(61, 47, scale);
        camera.set_hexagonal(hexagonal && scale > 1.0);
        camera.centre_on_rect(&world.pattern.bounds().unwrap());
        camera.pan(pan.0, pan.1);
        let frame = Renderer::default().render(&world, &camera, &Look { grid: false, ..Look::default() });
        for pixel in pixels(&camera) {
            prop_assert_eq!(value_at(&frame, 0, pixel), world.pattern.get(&camera.cell_at(pixel)));
        }
    }

    #[test]
    fn zoomed_out_each_pixel_shows_the_density_of_its_cells(cells in cells(128, 4), level in 1..8u32, copies in 1..6i64) {
        // Copies side by side share their nodes, and are drawn by copying pixels.
        let one = Pattern::from_cells(cells).square(&BigPoint::ZERO, 9);
        let copy = |index: i64| Pattern::new(one.clone(), BigPoint::new(512 * index, 0));
        let pattern = (0..copies).map(copy).reduce(|all, copy| all.combine(&copy, lidka_pattern::Combine::Or)).unwrap();
        let pattern = pattern.shifted(&-pattern.origin());
        let mut counts = BTreeMap::new();
        for cell in pattern.cells(&BigPoint::ZERO).unwrap() {
            *counts.entry((cell.x >> level << level, cell.y >> level << level)).or_insert(0u32) += 1;
        }
        let camera = Camera::new(400, 40, 0.5f64.powi(level as i32));
        let frame = render(&World::new(pattern, many_states()), &camera);
        for pixel in pixels(&camera) {
            let count = counts.get(&camera.cell_at(pixel).to_i64().unwrap()).unwrap_or(&0);
            prop_assert_eq!(u32::from(value_at(&frame, 0, pixel)), (count * 64).div_ceil(1 << (2 * level)));
        }
    }
}

#[test]
fn a_lone_cell_shows_at_every_zoom() {
    let world = life([(12345, -999)]);
    for level in [0, 1, 4, 5, 6, 33, 64, 100, 900] {
        let mut camera = Camera::new(9, 9, 0.5f64.powi(level));
        centre_on(&mut camera, &BigPoint::new(12345, -999));
        let layer = &render(&world, &camera).layers[0];
        let shown: Vec<_> = layer.values.iter().filter(|&&value| value != 0).collect();
        assert_eq!(shown.len(), 1, "at level {level}");
        assert!(layer.palette[usize::from(*shown[0])][3] > 100);
    }
}

#[test]
fn more_cells_than_could_be_visited_are_drawn() {
    let side = BigUint::from(1u8) << 300u32;
    let rect = BigRect::new(0, 0, side.clone(), side);
    let world = World::new(Pattern::filled(&rect, 1), Rule::life());
    let mut camera = Camera::new(320, 200, 1.0);
    camera.fit(&rect, 1.0);
    while camera.scale() < 2.0 {
        camera.zoom_about([160.0, 100.0], 128.0);
        assert!(render(&world, &camera).layers[0].values.iter().all(|&value| value != 0));
    }
}

#[test]
fn grid_lines_run_along_the_first_pixel_of_each_cell() {
    let mut camera = Camera::new(300, 200, 13.7);
    camera.pan(3.3, 8.1);
    let mut lines: Vec<i32> = render(&life([]), &camera)
        .shapes
        .into_iter()
        .flat_map(|shape| if let Shape::Grid { xs, .. } = shape { xs } else { Vec::new() })
        .filter(|x| (0..300).contains(x))
        .collect();
    lines.sort_unstable();
    let column = |x: i32| camera.cell_at([x.into(), 0.0]).x;
    assert_eq!(lines, (0..300).filter(|&x| column(x) != column(x - 1)).collect::<Vec<_>>());
}

#[test]
fn ages_and_trails_stay_with_their_cells_when_the_view_moves() {
    let look = Look { theme: Theme::Age, ..Look::default() };
    let (mut camera, mut renderer) = (Camera::new(200, 200, 10.0), Renderer::default());
    let mut world = life([(0, 0), (1, 0), (2, 0)]);
    for _ in 0..5 {
        renderer.render(&world, &camera, &look);
        world = lidka_oracle::advance(&world, 1);
        camera.pan(10.0, -10.0);
    }
    let frame = renderer.render(&world, &camera, &look);
    let value = |frame: &_, x, y| value_at(frame, 0, camera.pixel_of(&BigPoint::new(x, y)));
    assert_eq!((value(&frame, 1, 0), value(&frame, 1, 1), value(&frame, 3, 3)), (6, 1, 0));
    let trail = frame.layers[0].palette[usize::from(value(&frame, 0, 0))];
    assert!((1..255).contains(&trail[3]));

    renderer.forget();
    assert_eq!(value(&renderer.render(&world, &camera, &look), 0, 0), 0);
}

#[test]
fn marks_far_larger_than_the_view_are_cut_to_it() {
    let mut frame =
        Renderer::default().render(&life(GLIDER), &Camera::new(100, 100, 2.0), &Look::default());
    let far = BigInt::from(1) << 2000u32;
    frame.add_rect(
        &BigRect::spanning(&BigPoint::ZERO, &BigPoint::new(far.clone(), far.clone())),
        Mark::Selection,
    );
    frame.add_path(&[BigPoint::ZERO, BigPoint::new(far.clone(), 0)], Mark::Ghost);
    frame.add_rect(&BigRect::new(far, 0, 5u8, 5u8), Mark::Selection);
    assert_eq!(frame.shapes.len(), 2);
    for shape in &frame.shapes {
        let Shape::Path { points, .. } = shape else { panic!("{shape:?}") };
        assert!(points[0].iter().all(|place| (50.0..=51.0).contains(place)));
        assert!(points.as_flattened().iter().all(|place| (0.0..150.0).contains(place)));
    }
}

#[test]
fn a_rule_keeps_its_own_colours_in_the_light() {
    let rule: Rule = "WireWorld".parse().unwrap();
    let colours = state_colours(&rule, &Look { dark: false, ..Look::default() });
    assert_eq!(colours[2][..3], rule.colour(2).unwrap());
    assert!(
        colours[0][..3].iter().all(|&channel| channel < 64),
        "white electrons need a dark board"
    );
}

#[test]
fn every_theme_tells_a_few_states_apart() {
    for (theme, dark) in Theme::ALL.into_iter().flat_map(|theme| [(theme, false), (theme, true)]) {
        let mut colours =
            state_colours(&"345/2/6".parse().unwrap(), &Look { theme, dark, ..Look::default() });
        colours.sort_unstable();
        colours.dedup();
        assert_eq!(colours.len(), 6, "{theme:?}");
    }
}
