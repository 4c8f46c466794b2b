use lidka_pattern::{BigInt, BigPoint, BigRect, BigUint};
use lidka_render::Camera;
use proptest::prelude::*;

use crate::centre_on;

fn far() -> BigPoint {
    BigPoint::new(-(BigInt::from(1) << 200u32) + 7, (BigInt::from(3) << 150u32) - 1)
}

proptest! {
    #![proptest_config(lidka_oracle::config(200))]

    #[test]
    fn zooming_keeps_the_cell_under_the_pointer(
        x in 0.0..800.0, y in 0.0..600.0, steps in prop::collection::vec(-3.0..3.0_f64, 1..12), hexagonal: bool,
    ) {
        let mut camera = Camera::new(800, 600, 20.0);
        camera.set_hexagonal(hexagonal);
        centre_on(&mut camera, &far());
        let cell = camera.cell_at([x, y]);
        let middle = camera.pixel_of(&cell);
        for step in steps {
            camera.zoom_about(middle, step.exp2());
        }
        // Back at 20 pixels a cell, so that an error made far out would show.
        camera.zoom_about(middle, 20.0 / camera.scale());
        prop_assert_eq!(camera.scale(), 20.0);
        prop_assert_eq!(camera.cell_at(middle), cell);
    }

    #[test]
    fn a_fitted_rectangle_is_in_view_and_not_tiny(
        width in 1..1000u32, height in 1..1000u32, power in 0..3000u32, hexagonal: bool,
    ) {
        let BigPoint { x, y } = far();
        let rect = BigRect::new(x, y, BigUint::from(width) << power, BigUint::from(height) << power);
        let mut camera = Camera::new(800, 600, 20.0);
        camera.set_hexagonal(hexagonal);
        camera.fit(&rect, 256.0);
        prop_assert!(camera.shows(&rect));
        prop_assert_eq!(camera.visible().intersection(&rect), Some(rect.clone()));
        camera.zoom_about([400.0, 300.0], 4.0);
        prop_assert!(!camera.shows(&rect) || camera.scale() == 256.0);
    }
}

#[test]
fn a_drag_moves_the_picture_by_exactly_its_pixels() {
    let mut camera = Camera::new(801, 600, 30.0);
    let before = camera.pixel_of(&BigPoint::ZERO);
    (0..1000).for_each(|_| camera.pan(1.0, -2.0));
    assert_eq!(camera.pixel_of(&BigPoint::ZERO), [before[0] + 1000.0, before[1] - 2000.0]);
}

#[test]
fn labels_give_pixels_to_cells() {
    let label = |scale: f64| Camera::new(10, 10, scale).zoom_label();
    assert_eq!([20.0, 2.5, 0.25, 2f64.powi(-100)].map(label), ["20:1", "2.5:1", "1:4", "1:2^100"]);
}

#[test]
fn a_view_survives_being_written_down() {
    for scale in [20.0, 1.5, 2f64.powi(-300)] {
        let mut camera = Camera::new(640, 480, scale);
        centre_on(&mut camera, &far());
        let mut read: Camera = camera.to_string().parse().unwrap();
        read.resize(640, 480);
        assert_eq!(read, camera);
    }
    for text in ["", "1_2_3", "0_0_0_NaN", "0_0_-1_1", "0_0_0_1e300"] {
        assert!(text.parse::<Camera>().is_err(), "{text}");
    }
}

#[test]
fn numbers_that_are_none_change_nothing() {
    let start = Camera::new(640, 480, 20.0);
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        let mut camera = start.clone();
        camera.pan(bad, bad);
        camera.zoom_about([bad, bad], bad);
        camera.set_scale(bad);
        assert_eq!(camera, start);
        camera.set_hexagonal(true);
        assert!(camera.cell_at([bad, bad]).to_i64().is_some());
    }
}
