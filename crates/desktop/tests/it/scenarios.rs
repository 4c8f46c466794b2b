//! Faults that people have met in other Life programs.

use eframe::egui::vec2;
use lidka_formats::Loader;
use lidka_host::Settings;

use crate::user::{User, key_events};

const REPLICATOR: &str = "2b3o$bo2bo$o3bo$o2bo$3o!";

#[test]
fn three_clicks_make_a_blinker_that_turns_and_resets() {
    let mut user = User::new();
    user.draw(&[(-1, 0), (0, 0), (1, 0)]);
    let (x, y) = user.middle();
    let (lying, standing) =
        ([(x - 1, y), (x, y), (x + 1, y)].into(), [(x, y - 1), (x, y), (x, y + 1)].into());
    assert_eq!((user.counts(), &user.shown_cells()), ((0, 3), &lying));
    user.press("Space");
    assert_eq!((user.counts(), &user.shown_cells()), ((1, 3), &standing));
    user.press("R");
    assert_eq!((user.counts(), &user.shown_cells()), ((0, 3), &lying));

    user.click("Step");
    user.settle();
    assert_eq!(user.shown_cells(), standing);
    user.click("Reset");
    user.settle();
    assert_eq!(user.shown_cells(), lying);
    user.click("Start");
    user.wait_until("the blinker to run", |user| user.counts().0 > 1);
    user.click("Pause");
    user.assert_sees("Paused");
}

#[test]
fn after_zooming_and_resizing_each_corner_of_a_cell_toggles_it() {
    for density in [1.0, 1.5, 2.0] {
        let mut user = User::with(Settings::default(), density);
        user.press("F5");
        let middle = user.board().center();
        user.drag(&[middle - vec2(300.0, 200.0), middle + vec2(333.3, 217.7)]);
        let before = user.frame().placement.scale;
        user.turn_wheel(middle + vec2(41.0, -17.0), 3.0);
        assert!(user.frame().placement.scale > before);
        user.turn_wheel(middle + vec2(-100.0, 60.0), -4.0);
        user.harness.set_size(vec2(1113.0, 707.0));
        user.press("F2");

        let cell = user.middle();
        let rect = user.cell_rect(cell);
        for corner in [rect.left_top(), rect.right_bottom(), rect.right_top(), rect.left_bottom()] {
            user.drag(&[corner]);
            assert_eq!(user.shown_cells(), [cell].into(), "at {density}");
            assert!(user.cells().iter().all(|&(x, y)| x < 0 && y < 0));
            user.drag(&[rect.center()]);
            assert_eq!(user.counts(), (0, 0), "at {density}");
        }
    }
}

#[test]
fn a_fast_stroke_has_no_gaps_and_is_undone_at_once() {
    let mut user = User::new();
    user.press("8");
    let (x, y) = user.middle();
    user.drag(&[0, 40, 20].map(|along| user.cell_rect((x + along, y)).center()));
    assert_eq!(user.shown_cells(), (0..=40).map(|along| (x + along, y)).collect());
    user.press("Ctrl+Z");
    assert_eq!(user.counts(), (0, 0));
}

#[test]
fn no_late_frame_brings_back_a_replaced_pattern() {
    let mut user = User::new();
    user.open("R-pentomino");
    user.press("U");
    user.send(key_events("Enter"));
    user.wait_until("the run to start", |user| user.counts().0 > 100);
    user.open("Block");
    for _ in 0..30 {
        assert_eq!((user.counts(), user.shown_cells().len()), ((0, 4), 4));
        std::thread::sleep(std::time::Duration::from_millis(10));
        user.step();
    }
}

#[test]
fn undo_and_redo_cross_a_change_of_rule() {
    let mut user = User::new();
    user.fill_in("Alt+R", "B36/S23");
    user.paste(REPLICATOR, vec2(0.0, 0.0));
    user.fill_in("Alt+R", "B3/S23");
    user.draw(&[(15, 10)]);
    user.press("Ctrl+Z Ctrl+Z");
    user.assert_sees("Rule B36/S23");
    user.press("Ctrl+Shift+Z");
    user.assert_sees("Rule B3/S23");
    user.press("Ctrl+Shift+Z");
    assert_eq!(user.counts(), (0, 13));
    user.press("Ctrl+Z Ctrl+Z");
    user.go_to("12");
    assert_eq!(user.counts(), (12, 24));
}

#[test]
fn nothing_of_one_rule_is_remembered_under_another() {
    let mut user = User::new();
    user.fill_in("Alt+R", "HighLife");
    user.paste(REPLICATOR, vec2(0.0, 0.0));
    user.go_to("12");
    assert_eq!(user.counts(), (12, 24));
    user.press("R");
    user.fill_in("Alt+R", "B3/S23");
    user.go_to("12");
    assert_eq!(user.counts(), (12, 32));
    user.press("R + + + + + +");
    user.go_to("12");
    assert_eq!(user.counts(), (12, 32));
}

#[test]
fn blocks_that_the_edges_cut_stay_still() {
    // More than fills the view at one pixel a cell; three pans put each edge through blocks.
    let blocks = format!("{0}${0}2$", "2ob".repeat(400)).repeat(300) + "!";
    let mut user = User::new();
    user.paste(&blocks, vec2(0.0, 0.0));
    user.press("F5");
    for (key, pixels) in [("1", 1.0), ("8", 8.0)] {
        user.press(key);
        for _ in 0..3 {
            let middle = user.board().center();
            user.drag(&[middle, middle + vec2(pixels, pixels)]);
            let first = user.frame().clone();
            assert!(first.layers[0].values.contains(&1));
            for _ in 0..10 {
                user.press("Space");
                assert!(*user.frame() == first, "the picture changed at {pixels} pixels a cell");
            }
        }
    }
    assert_eq!(user.counts(), (60, 480_000));
}

#[test]
fn a_pattern_is_saved_whole_while_it_runs() {
    let (mut user, folder) = (User::new(), tempfile::tempdir().unwrap());
    let path = folder.path().join("gun.mc");
    user.open("Gosper glider gun");
    user.press("U");
    user.send(key_events("Enter"));
    user.wait_until("the run to start", |user| {
        user.sees("Running") && user.shown_cells().len() > 60
    });
    user.send(key_events("Ctrl+S"));
    user.give_path(&path);
    user.wait_until("the file", |_| path.exists());
    user.assert_sees("Running");

    let saved = Loader::default().open(&path).unwrap().world;
    let gun = Loader::default().resolve_name("gosper-glider-gun").unwrap().world;
    assert!(saved == lidka_engines::advance(&gun, saved.generation.clone()).unwrap());
}
