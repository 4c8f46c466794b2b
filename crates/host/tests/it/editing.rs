//! The editing features that the soak test does not reach.

use std::time::Duration;

use lidka_engines::EngineChoice;
use lidka_host::protocol::{Action, Effect, FillSymmetry, Input, JobKind, Level};
use lidka_host::{Role, Settings};
use lidka_pattern::{BigPoint, Combine, Pattern};

use crate::user::{GLIDER, User, eventually, host, library, read};

fn copied(user: &mut User) -> String {
    let text = user.take_effect(|effect| match effect {
        Effect::WriteClipboard { text } => Some(text.clone()),
        _ => None,
    });
    text.expect("text for the clipboard")
}

#[test]
fn cut_and_paste_go_through_rle_and_a_paste_can_be_turned() {
    let mut user = User::alone();
    user.open(GLIDER);
    user.press("Ctrl+A Ctrl+X");
    let text = copied(&mut user);
    assert!(text.contains(GLIDER), "{text}");
    assert_eq!(user.status().1, "0");
    user.send(Input::Paste { text });
    user.press("X");
    user.click((11, 11));
    assert_eq!(user.pattern(), read("bo$o$3o!").pattern.shifted(&BigPoint::new(10, 10)));
}

#[test]
fn escape_drops_a_paste_and_takes_back_a_stroke() {
    let mut user = User::alone();
    user.send(Input::PasteNamed { name: "glider".into() });
    assert!(user.view.controls.floating);
    user.press("Escape");
    user.down((0, 0));
    user.hover((5, 0));
    assert_eq!(user.status().1, "6");
    user.press("Escape");
    assert_eq!((user.status().1, user.view.controls.undo.is_some()), ("0", false));
}

#[test]
fn an_empty_board_takes_the_rule_of_a_paste_but_keeps_its_grid() {
    let mut user = User::alone();
    user.set_rule("B3/S23:T50,50");
    user.paste("x = 3, y = 1, rule = B36/S23\n3o!", (0, 0));
    assert_eq!(user.view.controls.rule, "B36/S23:T50,50");
    user.paste("x = 3, y = 1, rule = B3/S23\n3o!", (0, 9));
    assert_eq!((&*user.view.controls.rule, user.status().1), ("B36/S23:T50,50", "6"));
    assert!(user.take_notice(Level::Warning).unwrap().contains("B3/S23"));
}

#[test]
fn text_that_is_no_pattern_changes_nothing() {
    let mut user = User::alone();
    user.open(GLIDER);
    user.refusal(Input::Paste { text: "Dear all, see you on Monday.".into() });
    user.refusal(Input::OpenFile { name: "notes.rle".into(), bytes: vec![0, 159, 146, 150] });
    assert!(user.refusal(Input::OpenNamed { name: "glidre".into() }).contains("glider"));
    assert!(user.refusal(Input::GoTo { generation: "soon".into() }).contains("1e9"));
    user.send(Input::CheckRule { text: "B3/S29".into() });
    assert_eq!(
        user.view.rule_check.as_ref().map(|check| (check.valid, check.position)),
        Some((false, Some(5)))
    );
    assert_eq!(user.world(), read(GLIDER));
}

#[test]
fn a_nudged_selection_passes_over_other_cells() {
    let mut user = User::alone();
    user.open("o3bo!");
    user.select((0, 0), (0, 1));
    for _ in 0..6 {
        user.press("Alt+ArrowRight");
    }
    assert_eq!(user.pattern(), Pattern::from_points([(4, 0), (6, 0)]));
    user.press("Ctrl+Z");
    assert_eq!(user.world(), read("o3bo!"));
}

#[test]
fn cells_are_not_pushed_off_a_grid() {
    let mut user = User::alone();
    user.open("x = 4, y = 1, rule = B3/S23:P4,2\n4o!");
    user.press("Ctrl+A");
    assert!(user.refusal(Action::RotateClockwise).contains("off the grid"));
    assert_eq!(user.status().1, "4");
}

#[test]
fn only_the_selection_or_only_the_rest_advances() {
    let mut user = User::alone();
    user.open("3o7b3o!");
    user.select((0, 0), (2, 0));
    user.press("Ctrl+Space");
    assert_eq!(
        user.pattern(),
        Pattern::from_points([(1, -1), (1, 0), (1, 1), (10, 0), (11, 0), (12, 0)])
    );
    assert_eq!(user.view.controls.selection.as_deref(), Some("3 × 3"));
    user.press("Shift+Space S");
    assert_eq!(
        user.pattern(),
        Pattern::from_points([(1, -1), (1, 0), (1, 1), (11, -1), (11, 0), (11, 1)])
    );
    assert_eq!((user.status().0, user.view.controls.selection.as_deref()), ("0", Some("1 × 3")));
}

#[test]
fn states_can_be_picked_painted_and_converted() {
    let mut user = User::alone();
    user.open(GLIDER);
    user.press("Alt+H");
    user.go_to("8");
    assert_eq!((&*user.view.controls.rule, user.view.swatches.len()), ("LifeHistory", 7));
    user.press("F3");
    user.click((1, 0));
    user.click((-5, -5));
    assert_eq!(user.pattern().get(&BigPoint::new(-5, -5)), 2);
    user.press("Alt+J");
    assert_eq!(user.world(), lidka_oracle::advance(&read(GLIDER), 8));
}

#[test]
fn a_stroke_during_a_run_is_one_undo_and_the_run_goes_on() {
    let settings = Settings { evolution_rate: Duration::from_millis(1), ..Settings::default() };
    let mut user = User::join(&host(settings).main_board(), Role::Edit);
    user.open("block");
    user.press("Enter");
    user.wait_until("a generation", |user| user.view.status.position > 0.0);
    user.down((10, 10));
    for x in 11..15 {
        let position = user.view.status.position;
        user.wait_until("a generation", |user| user.view.status.position > position);
        user.hover((x, 10));
    }
    user.up((14, 10));
    assert!(user.view.status.running);
    user.press("Ctrl+Z");
    assert_eq!(
        (user.pattern(), user.view.controls.undo.as_deref()),
        (library("block").pattern, Some("run"))
    );
    user.press("Ctrl+Z");
    assert_eq!(user.status(), ("0", "4"));
}

#[test]
fn playing_backwards_ends_at_the_start() {
    let settings = Settings { evolution_rate: Duration::from_millis(1), ..Settings::default() };
    let mut user = User::join(&host(settings).main_board(), Role::Edit);
    user.open("r-pentomino");
    user.go_to("50");
    user.press("Shift+Enter");
    user.wait_until("the start", |user| !user.view.status.running);
    assert_eq!(user.world(), library("r-pentomino"));
}

#[test]
fn a_jump_that_would_never_end_is_cancelled_by_another_editor() {
    let mut settings = Settings::default();
    settings.engine.engine = EngineChoice::Tiles;
    let board = host(settings).main_board();
    let [mut first, mut second, mut watcher] =
        [Role::Edit, Role::Edit, Role::Watch].map(|role| User::join(&board, role));
    first.open("gosper-glider-gun");
    first.client.send(Input::GoTo { generation: "2^60".into() });
    second.wait_until("progress", |user| user.view.status.position > 0.0);
    assert_eq!(second.view.jobs[0].kind, JobKind::GoTo);
    watcher.client.send(Action::Cancel);
    assert!(!second.client.is_idle());
    second.press("Escape");
    let reached = second.world();
    assert_eq!(
        reached,
        lidka_engines::advance(&library("gosper-glider-gun"), reached.generation.clone()).unwrap()
    );
}

#[test]
fn editing_works_at_any_distance() {
    let mut user = User::alone();
    user.open(GLIDER);
    user.go_to("2^100");
    user.press("F Ctrl+A > > > >");
    let far = 1i128 << 98;
    let glider = read(GLIDER).pattern.shifted(&BigPoint::new(far, far));
    assert_eq!(user.pattern(), glider);
    user.press("Ctrl+K");
    user.click((0, 0));
    assert_eq!(user.pattern(), glider.combine(&Pattern::from_points([(0, 0)]), Combine::Or));
    user.press("F Ctrl+A");
    let fill = Input::RandomFill { density: 50, symmetry: FillSymmetry::None, seed: String::new() };
    assert!(user.refusal(fill).contains("at most"));
}

#[test]
fn keep_fitted_follows_a_spaceship_until_the_view_is_moved() {
    let mut user = User::alone();
    let cells_in_view = |user: &User| {
        user.frame.as_ref().unwrap().layers[0].values.iter().filter(|&&value| value != 0).count()
    };
    user.open(GLIDER);
    user.press("T");
    user.go_to("4000");
    assert_eq!(cells_in_view(&user), 5);
    user.press("ArrowLeft");
    user.go_to("8000");
    assert_eq!(cells_in_view(&user), 0);
}

#[test]
fn the_teaching_view_names_each_of_the_four_rules() {
    let mut user = User::alone();
    user.open("3o8b3o$11b3o!");
    user.press("E");
    for (cell, rule) in [
        ((0, 0), "underpopulation"),
        ((1, 0), "survival"),
        ((12, 0), "overpopulation"),
        ((1, 1), "reproduction"),
    ] {
        user.hover(cell);
        assert!(
            user.view.pointer.lesson.as_ref().unwrap().contains(rule),
            "{:?}",
            user.view.pointer
        );
    }
}

#[test]
fn the_overlay_shows_the_engines_tiles() {
    let mut user = User::alone();
    user.open("pulsar");
    user.press("1 L");
    user.go_to("1e15");
    assert!(user.frame.as_ref().unwrap().shapes.is_empty());
    user.press("W Space");
    user.wait_until("tiles", |user| !user.frame.as_ref().unwrap().shapes.is_empty());
}

#[test]
fn a_jump_plots_true_populations_on_its_way() {
    let mut user = User::alone();
    user.open("r-pentomino");
    // Sampling has only a moment, which a busy machine may take away.
    eventually("a sampled jump", || {
        user.press("R");
        user.go_to("60");
        user.view.plot.generations.len() > 10
    });
    for (&generation, &population) in
        user.view.plot.generations.iter().zip(&user.view.plot.populations)
    {
        let world = lidka_oracle::advance(&library("r-pentomino"), generation as u32);
        assert_eq!(world.pattern.population(), (population as u32).into());
    }
}
