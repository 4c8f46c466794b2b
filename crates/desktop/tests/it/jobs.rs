//! What people come to do, done as they would.

use std::fs::File;

use eframe::egui::{Event, vec2};

use egui_kittest::kittest::Queryable;
use lidka_host::Settings;

use crate::user::{Cells, User, WATCH_URL, key_events};

fn span(cells: &Cells) -> (i64, i64) {
    let along = |place: fn(&(i64, i64)) -> i64| {
        cells.iter().map(place).max().unwrap() - cells.iter().map(place).min().unwrap() + 1
    };
    (along(|cell| cell.0), along(|cell| cell.1))
}

#[test]
fn try_a_pattern_from_a_forum_post() {
    let gun = lidka_formats::library::find("gosper-glider-gun").unwrap().document();
    let mut user = User::new();
    user.paste(&format!("[code]{}[/code]", lidka_formats::to_rle(&gun).unwrap()), vec2(0.0, 0.0));
    assert_eq!(user.counts(), (0, 36));
    user.go_to("300");
    assert_eq!(user.counts(), (300, 86));
    user.press("Space");
    assert_eq!(user.counts().0, 301, "the board has the keyboard again");
}

#[test]
fn see_what_a_methuselah_leaves() {
    let mut user = User::new();
    user.draw(&[(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)]);
    user.press("Shift+F6");
    user.assert_sees("1,103");
    user.assert_sees("116");
    let shapes = user.frame().shapes.len();
    user.click("Beehive");
    user.settle();
    assert_eq!(user.counts(), (1103, 116));
    assert!(user.frame().shapes.len() != shapes);
}

#[test]
fn name_an_unknown_object() {
    let mut user = User::new();
    user.paste("2bo4bo$2ob4ob2o$2bo4bo!", vec2(-200.0, -120.0));
    user.paste("bo2bo$o$o3bo$4o!", vec2(250.0, 120.0));
    user.press("F9");
    let cells = user.shown_cells();
    for (cell, apgcode) in [(cells.first(), "xp15_4r4z4r4"), (cells.last(), "xq4_6frc")] {
        user.drag(&[user.cell_rect(*cell.unwrap()).center()]);
        user.assert_sees(apgcode);
    }
}

#[test]
fn look_far_ahead_and_drag_back() {
    let (mut user, folder) = (User::new(), tempfile::tempdir().unwrap());
    let (far, path) = ((1_000_000_000_000, 166_666_666_713), folder.path().join("far.mc"));
    user.open("Gosper glider gun");
    user.go_to("1e12");
    assert_eq!(user.counts(), far);
    user.press("Ctrl+S");
    user.give_path(&path);
    user.settle();

    let timeline = user.rect_of("Timeline");
    user.drag(&[timeline.right_center() - vec2(20.0, 0.0), timeline.center()]);
    assert!((490_000_000_000..510_000_000_000).contains(&user.counts().0), "{:?}", user.counts());

    user.press("Ctrl+T Ctrl+O");
    user.give_path(&path);
    user.settle();
    assert_eq!(user.counts(), far);
    user.assert_sees("250,000,000,018");
    user.assert_sees("250,000,000,005");
}

#[test]
fn build_a_glider_collision() {
    let mut user = User::new();
    user.paste("bo$2bo$3o5$7b3o$7bo$8bo!", vec2(0.0, 0.0));
    user.go_to("14");
    let block = user.cells();
    assert_eq!((block.len(), span(&block)), (4, (2, 2)));

    user.press("R F4");
    let (x, y) = *user.shown_cells().last().unwrap();
    let at = |user: &User, dx, dy| user.cell_rect((x + dx, y + dy)).center();
    user.drag(&[at(&user, -2, 0), at(&user, 0, 2)]);
    user.drag(&[at(&user, -1, 1), at(&user, 0, 1)]);
    user.go_to("100");
    assert_eq!(user.counts().1, 0);

    user.press("Ctrl+Z Ctrl+Z Ctrl+A");
    user.fill_in("Shift+B", "40");
    assert_eq!(span(&user.cells()), (30, 30));
    user.go_to("54");
    assert_eq!(user.cells(), block);
}

#[test]
fn show_what_edges_do() {
    let mut user = User::new();
    user.fill_in("Alt+R", "B3/S23:T20,10");
    user.paste("bo$2bo$3o!", vec2(0.0, 0.0));
    let start = user.shown_cells();
    user.go_to("80");
    assert_eq!((user.counts(), user.shown_cells()), ((80, 5), start));
    user.press("R");
    user.fill_in("Alt+R", "B3/S23:P20,10");
    user.go_to("80");
    assert_eq!(span(&user.shown_cells()), (2, 2));
}

#[test]
fn explain_a_death_and_hand_it_out() {
    let mut user = User::new();
    user.open("Diehard");
    user.press("U");
    user.send(key_events("Enter"));
    user.wait_until("the board to stop itself", |user| user.counts().1 == 0 && user.sees("Paused"));
    assert_eq!(user.counts(), (130, 0));
    user.press("B Alt+L Escape");
    assert!(user.clipboard.starts_with(WATCH_URL), "{}", user.clipboard);

    let mut pupil = User::new();
    pupil.send([Event::Paste(user.clipboard.clone())]);
    pupil.settle();
    assert_eq!(pupil.counts(), (129, 2));

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("pulsar.gif");
    user.open("Pulsar");
    user.press("Ctrl+E");
    user.click("Animated GIF");
    user.click("Export…");
    user.give_path(&path);
    user.settle();
    assert_eq!(gif::Decoder::new(File::open(path).unwrap()).unwrap().into_iter().count(), 3);
}

#[test]
fn search_soups_and_open_the_rarest() {
    let search = |threads| {
        let mut settings = Settings::default();
        settings.engine.threads = threads;
        let mut user = User::with(settings, 1.0);
        user.click("Search panel");
        user.click("Search");
        user.settle();
        user.assert_sees("10,000 C1 soups");
        (user.counted_objects(), user)
    };
    let ((first, _), (second, mut user)) = (search(1), search(2));
    assert_eq!(first, second);
    let apgcode = |row: &String| row.split(' ').next_back().unwrap().to_owned();
    let mut leaders = Vec::from_iter(first[..3].iter().map(apgcode));
    leaders[..2].sort();
    assert_eq!(leaders, ["xp2_7", "xs4_33", "xs6_696"]);

    let rarest = first.last().unwrap();
    user.harness.get_by(|node| node.value().as_ref() == Some(rarest)).click_accesskit();
    user.settle();
    user.press("Shift+F6");
    let census = user.counted_objects();
    assert!(census.len() < first.len() && census.iter().any(|row| apgcode(row) == apgcode(rarest)));
}
