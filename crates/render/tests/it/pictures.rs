use std::io::Cursor;

use lidka_pattern::{BigInt, BigPoint, BigRect, Combine, World};
use lidka_render::{Error, Look, Picture, svg, thumbnail};
use lidka_rules::Rule;

use crate::{GLIDER, life};

/// The width and the palette indices.
fn decoded(world: &World, picture: &Picture) -> (usize, Vec<u8>) {
    let bytes = lidka_render::png(world, picture).unwrap();
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    (reader.next_frame(&mut pixels).unwrap().width as usize, pixels)
}

#[test]
fn at_one_pixel_a_cell_a_png_is_the_pattern() {
    let picture = Picture {
        cell_size: Some(1.0),
        region: Some(BigRect::new(0, 0, 4u8, 3u8)),
        ..Picture::default()
    };
    assert_eq!(decoded(&life(GLIDER), &picture), (4, vec![0, 1, 0, 0, 0, 0, 1, 0, 1, 1, 1, 0]));
}

#[test]
fn a_picture_finds_its_own_size_for_any_pattern() {
    let glider = life(GLIDER).pattern;
    for distance in [0u32, 8, 10, 11, 30, 53, 200] {
        let away = BigInt::from(1) << distance;
        let pair =
            glider.combine(&glider.shifted(&BigPoint::new(away.clone(), away >> 2)), Combine::Or);
        let (width, pixels) = decoded(
            &World::new(pair, Rule::life()),
            &Picture { look: Look { grid: false, ..Look::default() }, ..Picture::default() },
        );
        assert!((150..=2048).contains(&width), "{width} pixels for 2^{distance}");
        let has_cells = |half: usize| {
            pixels
                .iter()
                .enumerate()
                .any(|(at, &value)| value != 0 && at % width * 2 / width == half)
        };
        assert!(has_cells(0) && has_cells(1), "a glider is missing at 2^{distance}");
    }
}

#[test]
fn a_small_bounded_grid_is_shown_whole() {
    let world = World::new(life(GLIDER).pattern, "B3/S23:T20,10".parse::<Rule>().unwrap());
    let (width, pixels) = decoded(&world, &Picture { cell_size: Some(2.0), ..Picture::default() });
    assert_eq!((width, pixels.len() / width), (40, 20));
}

#[test]
fn absurd_sizes_are_refused() {
    let wide = life([(0, 0), (100_000, 0)]);
    let sized = |size: f64| {
        lidka_render::png(&wide, &Picture { cell_size: Some(size), ..Picture::default() })
    };
    assert!(matches!(sized(1.0), Err(Error::TooLarge)));
    for size in [0.0, -1.0, f64::NAN, 1e9] {
        assert!(matches!(sized(size), Err(Error::CellSize)));
    }
}

#[test]
fn an_svg_has_a_rectangle_for_each_run_of_cells_or_a_hexagon_for_each_cell() {
    let picture = Picture {
        cell_size: Some(10.0),
        look: Look { grid: false, ..Look::default() },
        ..Picture::default()
    };
    let text = |picture: &Picture| String::from_utf8(svg(&life(GLIDER), picture).unwrap()).unwrap();
    assert!(text(&picture).contains(r#"d="M30 20h10v10h-10zM40 30h10v10h-10zM20 40h30v10h-30z""#));
    assert_eq!(text(&Picture { hexagonal: true, ..picture }).matches('z').count(), 5);
}

#[test]
fn a_thumbnail_holds_the_whole_pattern() {
    let covered = |world: &World| {
        thumbnail(world, 48).coverage.iter().filter(|&&opacity| opacity > 0).count()
    };
    assert_eq!(covered(&life(GLIDER)), 5 * 7 * 7);
    assert_eq!(covered(&life([(0, 0), (1 << 40, 12345)])), 2);
    assert_eq!(covered(&life([])), 0);
}
