//! Faults that users have met in other Life programs.

use lidka_engines::EngineChoice;
use lidka_host::protocol::{Button, FileFormat, Input};
use lidka_host::{Role, Settings};
use lidka_pattern::{BigPoint, Pattern};
use lidka_render::{Frame, Placement};

use crate::user::{R_PENTOMINO, REPLICATOR, User, host, library};

/// The pixels, along one axis, whose middles lie in a column or row of a frame.
fn pixels_of(index: usize, start: f64, scale: f64) -> [f64; 2] {
    let edge = |index: usize| (start + index as f64 * scale - 0.5).ceil();
    [edge(index) + 0.01, edge(index + 1) - 0.01]
}

fn live_places(frame: &Frame) -> Vec<usize> {
    frame.layers[0]
        .values
        .iter()
        .enumerate()
        .filter(|(_, value)| **value != 0)
        .map(|(at, _)| at)
        .collect()
}

#[test]
fn a_click_after_zooming_toggles_the_cell_that_is_drawn_there() {
    for density in [1.0, 1.5, 2.0] {
        let mut user = User::alone();
        user.send(Input::Resize { width: 900, height: 700, density });
        user.send(Input::Pan { dx: 2345.6, dy: 1234.5 });
        for factor in [1.21, 1.21, 0.77, 1.1] {
            user.send(Input::Zoom { x: 123.0, y: 456.0, factor });
        }
        user.send(Input::Resize { width: 777, height: 555, density });
        let Placement { columns, x: left, y: top, scale, .. } =
            user.frame.as_ref().unwrap().placement;
        let (column, row) = (5, 4);
        let mut clicks = 0;
        for x in pixels_of(column, left, scale) {
            for y in pixels_of(row, top, scale) {
                user.send(Input::PointerDown { x, y, button: Button::Primary, shift: false });
                user.send(Input::PointerUp { x, y });
                clicks += 1;
                let expected = vec![row * columns as usize + column; clicks % 2];
                assert_eq!(
                    live_places(user.frame.as_ref().unwrap()),
                    expected,
                    "at {x}, {y}, density {density}"
                );
                assert!(user.view.pointer.cell.as_ref().unwrap().starts_with("x -"));
            }
        }
    }
}

#[test]
fn a_fast_stroke_has_no_gaps_and_is_one_undo() {
    let mut user = User::alone();
    user.down((0, 0));
    user.hover((40, 0));
    user.hover((20, 0));
    user.up((20, 0));
    assert_eq!(user.pattern(), Pattern::from_points((0..=40).map(|x| (x, 0))));
    user.press("Ctrl+Z");
    assert_eq!(user.pattern(), Pattern::empty());
}

#[test]
fn no_late_result_brings_back_a_replaced_pattern() {
    let mut user = User::alone();
    user.press("U");
    for _ in 0..10 {
        user.open(R_PENTOMINO);
        user.press("Enter");
        user.wait_until("a run", |user| user.view.status.position > 2.0);
        user.open("block");
        assert_eq!(user.status(), ("0", "4"));
        // The worker takes one order at a time, so any older one is over once this step is.
        user.press("Space");
        assert_eq!(user.status(), ("1", "4"));
        assert_eq!(user.view.plot.populations, [4.0, 4.0]);
    }
}

#[test]
fn undo_and_redo_cross_a_change_of_rule() {
    let undone = || {
        let mut user = User::alone();
        user.open(&format!("x = 5, y = 5, rule = B36/S23\n{REPLICATOR}"));
        user.set_rule("B3/S23");
        user.click((45, -30));
        user.press("Ctrl+Z Ctrl+Z");
        assert_eq!((&*user.view.controls.rule, user.status().1), ("B36/S23", "12"));
        user
    };
    let mut user = undone();
    user.go_to("12");
    assert_eq!(user.status(), ("12", "24"));

    let mut user = undone();
    user.press("Ctrl+Shift+Z");
    assert_eq!((&*user.view.controls.rule, user.status().1), ("B3/S23", "12"));
    user.press("Ctrl+Shift+Z");
    assert_eq!(user.pattern().get(&BigPoint::new(45, -30)), 1);
}

#[test]
fn hashlife_keeps_no_stale_results_after_a_reset() {
    let mut settings = Settings::default();
    settings.engine.engine = EngineChoice::Hash;
    let mut user = User::join(&host(settings).main_board(), Role::Edit);
    user.open(&format!("x = 5, y = 5, rule = B36/S23\n{REPLICATOR}"));
    user.go_to("12");
    assert_eq!(user.status(), ("12", "24"));
    user.press("R");
    user.set_rule("B3/S23");
    user.go_to("12");
    assert_eq!(user.status(), ("12", "32"));
    user.press("R + + + + +");
    assert_eq!(user.view.controls.speed.label, "Step 4");
    user.go_to("12");
    assert_eq!(user.status(), ("12", "32"));
}

#[test]
fn blocks_that_the_edges_of_the_view_cut_never_flicker() {
    for (scale, pan) in [(1, 0), (8, 0), (1, 1), (8, 1)] {
        let (right, bottom) = (400 / scale, 304 / scale);
        let corners = [(-right - 1, 0), (right - 1, 0), (0, -bottom - 1), (0, bottom - 1)];
        let cells = corners
            .into_iter()
            .flat_map(|(x, y)| [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(dx, dy)| (x + dx, y + dy)));
        let world = library("block").with_pattern(Pattern::from_points(cells));
        let mut user = User::alone();
        user.send(Input::Resize { width: 800, height: 608, density: 1.0 });
        user.open(&lidka_formats::to_rle(&world.into()).unwrap());
        user.send(Input::SetCamera { camera: format!("0_0_0_{scale}") });
        user.send(Input::Pan { dx: (pan * scale) as f64, dy: 0.0 });
        let first = user.frame.take().unwrap();
        assert!(live_places(&first).len() >= 8);
        for _ in 0..10 {
            user.press("Space");
            assert!(user.frame.take().unwrap() == first);
        }
    }
}

#[test]
fn saving_while_running_writes_one_whole_generation() {
    let mut user = User::alone();
    user.open("gosper-glider-gun");
    user.press("U Enter");
    user.wait_until("a run", |user| user.view.status.position > 100.0);
    user.send(Input::Save { format: FileFormat::Mc });
    let saved = lidka_formats::read(&user.take_download().1).unwrap().world;
    let position = user.view.status.position;
    user.wait_until("the run to go on", |user| user.view.status.position > position);
    assert!(saved.generation > 100u8.into());
    assert_eq!(
        saved,
        lidka_engines::advance(&library("gosper-glider-gun"), saved.generation.clone()).unwrap()
    );
}
