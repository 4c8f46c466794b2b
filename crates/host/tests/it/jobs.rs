//! What people come to a Life program to do.

use lidka_host::protocol::{
    Action, Answer, Button, Effect, FileFormat, Input, Level, Panel, PictureFormat, PictureOptions,
    SearchOptions,
};
use lidka_host::{Role, Settings};
use lidka_pattern::{BigPoint, Pattern};

use crate::user::{GLIDER, REPLICATOR, User, host, library, read};

#[test]
fn try_a_pattern_from_a_forum_post() {
    let gun = lidka_formats::library::find("gosper-glider-gun").unwrap().rle;
    let mut user = User::alone();
    user.send(Input::Paste { text: format!("[code]x = 36, y = 9, rule = B3/S23\n{gun}[/code]") });
    assert_eq!(user.status(), ("0", "0"));
    user.click((0, 0));
    assert_eq!(user.status(), ("0", "36"));
    user.go_to("300");
    assert_eq!(user.status(), ("300", "86"));
}

#[test]
fn see_what_a_methuselah_leaves() {
    let mut user = User::alone();
    for cell in [(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)] {
        user.click(cell);
    }
    user.go_to("1500");
    user.send(Action::Census);
    let census = user.view.census.clone().unwrap();
    assert_eq!(
        census.summary,
        "Settles at generation 1,103, with 116 cells in 501\u{a0}×\u{a0}525."
    );
    let mut counts: Vec<_> = census
        .rows
        .iter()
        .map(|row| format!("{} {}", row.count, row.name.as_ref().unwrap()))
        .collect();
    counts.sort();
    assert_eq!(
        counts,
        ["1 Boat", "1 Loaf", "1 Ship", "4 Beehive", "4 Blinker", "6 Glider", "8 Block"]
    );

    user.send(Input::ShowObjects { apgcode: Some("xq4_153".into()) });
    assert_eq!(user.status(), ("1,103", "116"));
    assert_eq!(user.view.census.as_ref().unwrap().shown.as_deref(), Some("xq4_153"));
    let shapes = |user: &User| user.frame.as_ref().unwrap().shapes.len();
    let marked = shapes(&user);
    user.send(Input::ShowObjects { apgcode: None });
    assert_eq!(marked - shapes(&user), 6);
}

#[test]
fn name_an_unknown_object() {
    let mut user = User::alone();
    user.paste("2bo4bo$2ob4ob2o$2bo4bo!", (-30, -20));
    user.paste("bo2bo$o$o3bo$4o!", (20, 20));

    let (x, y) = user.aim((-28, -20));
    user.send(Input::PointerDown { x, y, button: Button::Secondary, shift: false });
    user.send(Input::PointerUp { x, y });
    assert_eq!(
        ["Kind", "Period", "apgcode"].map(|label| user.fact(label)),
        ["oscillator", "15", "xp15_4r4z4r4"]
    );
    assert!(user.effects.contains(&Effect::Show { panel: Panel::Identify }));

    user.select((15, 15), (30, 30));
    user.press("F6");
    let facts = ["Period", "Speed", "Moves", "apgcode"].map(|label| user.fact(label));
    assert_eq!(facts, ["4", "c/2 orthogonal", "2 left", "xq4_6frc"]);
}

#[test]
fn findings_outlast_a_run_but_not_their_pattern() {
    let changes: [fn(&mut User); 3] =
        [|user| user.open("pulsar"), |user| user.click((30, 30)), |user| user.press("Alt+T")];
    for change in changes {
        let mut user = User::alone();
        user.open("diehard");
        user.press("F6");
        user.send(Action::Census);
        user.go_to("50");
        assert!(user.view.identity.is_some() && user.view.census.is_some());
        change(&mut user);
        assert!(user.view.identity.is_none() && user.view.census.is_none());
    }
}

#[test]
fn look_far_ahead_then_go_back_and_edit() {
    let mut user = User::alone();
    user.open("gosper-glider-gun");
    user.go_to("10^12");
    let far = ("1,000,000,000,000", "166,666,666,713");
    let size = "250,000,000,018 × 250,000,000,005";
    assert_eq!((user.status(), &*user.view.status.size), (far, size));

    user.press("Ctrl+S");
    let (name, bytes) = user.take_download();
    assert_eq!(name, "gosper-glider-gun.mc");
    let mut other = User::alone();
    other.send(Input::OpenFile { name, bytes });
    assert_eq!((other.status(), &*other.view.status.size), (far, size));

    user.press("B");
    assert_eq!(user.status().0, "999,999,999,999");
    user.send(Input::Scrub { generation: 3e11 });
    user.send(Input::Scrub { generation: 300.0 });
    assert_eq!(user.status(), ("300", "86"));
    user.paste("2o$2o!", (-30, -30));
    user.go_to("+30");
    assert_eq!(user.status(), ("330", "95"));
    assert_eq!(user.view.plot.edits, [300.0]);
    assert_eq!(user.view.plot.generations.last(), Some(&330.0));
}

#[test]
fn build_a_glider_collision() {
    let mut user = User::alone();
    user.paste("bo$2bo$3o5$7b3o$7bo$8bo!", (0, 0));
    let start = user.pattern();
    user.go_to("14");
    let block = user.pattern();
    assert_eq!((user.status().1, &*user.view.status.size), ("4", "2 × 2"));

    user.press("R");
    user.select((6, 6), (10, 10));
    let caption = |user: &User| format!("{:?}", user.frame.as_ref().unwrap().shapes);
    user.down((8, 8));
    assert!(caption(&user).contains("In 128 generations: 4 cells"));
    user.hover((9, 8));
    assert!(caption(&user).contains("In 128 generations: nothing left"));
    assert_eq!(user.pattern(), start);
    user.up((9, 8));
    user.go_to("100");
    assert_eq!(user.status(), ("100", "0"));

    user.press("Ctrl+Z Ctrl+Z Ctrl+A");
    assert_eq!(user.pattern(), start);
    user.send(Input::Rewind { generations: "40".into() });
    assert_eq!(user.view.status.size, "30 × 30");
    user.go_to("53");
    assert_ne!(user.pattern(), block);
    user.press("Space");
    assert_eq!(user.pattern(), block);
}

#[test]
fn compare_two_rules() {
    let mut user = User::alone();
    user.set_rule("HighLife");
    user.open(REPLICATOR);
    user.go_to("12");
    assert_eq!((user.status(), &*user.view.controls.rule), (("12", "24"), "B36/S23"));
    user.press("R");
    user.set_rule("B3/S23");
    user.go_to("12");
    assert_eq!(user.status(), ("12", "32"));
}

#[test]
fn show_what_edges_do() {
    let mut user = User::alone();
    user.open(GLIDER);
    user.set_rule("B3/S23:T20,10");
    let start = user.pattern();
    for generation in 1..=80 {
        user.press("Space");
        assert_eq!(user.pattern() == start, generation == 80);
    }
    user.press("R");
    user.set_rule("B3/S23:P20,10");
    user.go_to("80");
    assert_eq!((user.status().1, &*user.view.status.size), ("4", "2 × 2"));
}

#[test]
fn explain_a_death_then_hand_it_out() {
    let board = host(Settings::default()).main_board();
    let mut teacher = User::join(&board, Role::Edit);
    teacher.open("6bo$2o$bo3b3o!");
    teacher.press("U Enter");
    teacher.wait_until("the death", |user| !user.view.status.running);
    assert_eq!(teacher.status(), ("130", "0"));
    assert_eq!(
        teacher.view.status.message.as_deref(),
        Some("Everything has died, at generation 130.")
    );
    assert_eq!(teacher.take_notice(Level::Info), teacher.view.status.message);

    teacher.press("B ] Alt+L");
    let fragment = teacher.take_effect(|effect| match effect {
        Effect::Link { fragment } => Some(fragment.clone()),
        _ => None,
    });
    let (moment, camera) = (teacher.world(), teacher.view.controls.camera.clone());
    teacher.open("pulsar");

    let mut pupil = User::join(&board, Role::Watch);
    pupil.send(Input::OpenLink { fragment: fragment.unwrap() });
    assert_eq!(pupil.status(), ("129", "2"));
    assert_eq!((pupil.world(), &pupil.view.controls.camera), (moment, &camera));
    assert_eq!(teacher.world(), library("pulsar"));

    teacher.send(Input::Export {
        options: PictureOptions { format: PictureFormat::Gif, ..Default::default() },
    });
    let (name, bytes) = teacher.take_download();
    let frames = gif::Decoder::new(&*bytes).unwrap().into_iter().count();
    assert_eq!((&*name, frames), ("pulsar.gif", 3));
}

#[test]
fn search_soups() {
    let search = |threads| {
        let mut settings = Settings::default();
        settings.engine.threads = threads;
        let mut user = User::join(&host(settings).main_board(), Role::Edit);
        let options =
            SearchOptions { seed: "test_".into(), soups: "10,000".into(), symmetry: "C1".into() };
        user.send(Input::StartSearch { options });
        (user.view.search.clone().unwrap(), user)
    };
    let ((first, _), (second, mut user)) = (search(2), search(3));
    assert_eq!(first.rows, second.rows);
    let leaders: Vec<_> = first.rows.iter().take(3).map(|row| &*row.apgcode).collect();
    assert_eq!(leaders, ["xs4_33", "xp2_7", "xs6_696"]);

    let rarest = first.rows.last().unwrap();
    user.open(&rarest.samples[0]);
    user.send(Action::Census);
    assert!(user.view.census.unwrap().rows.iter().any(|row| row.apgcode == rarest.apgcode));
}

#[test]
fn a_link_to_a_huge_generation_carries_the_start() {
    let mut user = User::alone();
    user.open("gosper-glider-gun");
    user.go_to("1e12");
    user.press("Alt+L");
    let link = user.take_effect(|effect| match effect {
        Effect::Link { fragment } => Some(format!("http://localhost:4000/#{fragment}")),
        _ => None,
    });
    let link = link.unwrap();
    assert!(link.len() < 400, "{link}");
    let mut other = User::alone();
    assert!(
        other.refusal(Input::Paste { text: link[..link.len() - 9].into() }).contains("damaged")
    );
    other.send(Input::Paste { text: link });
    assert_eq!((other.status(), other.view.tabs.len()), (user.status(), 2));
}

#[test]
fn rewinding_keeps_the_future_or_is_refused() {
    let mut user = User::alone();
    user.open(GLIDER);
    user.send(Input::Rewind { generations: "2^70".into() });
    let back = -(1i128 << 68);
    assert_eq!(user.pattern(), read(GLIDER).pattern.shifted(&BigPoint::new(back, back)));

    user.open("pulsar");
    user.send(Input::Rewind { generations: "1".into() });
    assert_eq!(user.status(), ("0", "72"));

    user.open("r-pentomino");
    assert!(user.refusal(Input::Rewind { generations: "4".into() }).contains("Only spaceships"));

    // The block lies on the path that the glider came by.
    user.open("2o$2o9$11bo$12bo$10b3o!");
    assert!(
        user.refusal(Input::Rewind { generations: "80".into() }).contains("run into each other")
    );
    user.send(Action::New);
    user.answer(Answer::Discard);
    assert_eq!(user.pattern(), Pattern::empty());
}

#[test]
fn a_format_that_would_lose_states_is_refused() {
    let mut user = User::alone();
    user.open("x = 2, y = 1, rule = /2/3\nAB!");
    assert!(user.refusal(Input::Save { format: FileFormat::Cells }).contains("state"));
}
