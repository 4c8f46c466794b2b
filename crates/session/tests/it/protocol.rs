use std::time::Duration;

use lidka_session::protocol::{Action, Button, Chord, Input, View};
use lidka_session::{Speed, Viewer};
use serde_json::json;

use crate::{PLENTY, session, work};

#[test]
fn each_key_in_the_table_reaches_its_own_action() {
    for info in Action::TABLE {
        assert_eq!(info.action.info().label, info.label);
        for &key in info.keys {
            assert_eq!(Action::for_chord(&key.into()), Some(info.action), "{key}");
        }
    }
}

#[test]
fn keys_are_read_as_browsers_name_them() {
    let action = |key: &str, ctrl, shift| {
        Action::for_chord(&Chord { key: key.into(), ctrl, alt: false, shift })
    };
    assert_eq!(action("z", true, false), Some(Action::Undo));
    assert_eq!(action("Z", true, true), Some(Action::Redo));
    assert_eq!(action(" ", false, true), Some(Action::AdvanceOutside));
    assert_eq!(action(">", false, true), Some(Action::RotateClockwise));
    assert_eq!(action("%", false, true), Some(Action::RandomFill));
    assert_eq!(action("é", false, false), None);
}

#[test]
fn the_guide_lists_every_key() {
    let guide = include_str!("../../../../docs/guide.md");
    for info in Action::TABLE.iter().filter(|info| !info.keys.is_empty()) {
        assert!(
            guide.contains(&format!("`{}`", info.keys[0])),
            "{} ({})",
            info.keys[0],
            info.label
        );
    }
}

#[test]
fn a_patch_holds_only_the_sections_that_changed() {
    let older = View::default();
    let mut newer = older.clone();
    newer.pointer.cursor = "grab";
    let patch = serde_json::to_value(newer.changes_since(Some(&older))).unwrap();
    assert_eq!(patch, json!({"pointer": {"cell": null, "lesson": null, "cursor": "grab"}}));
    assert_eq!(
        serde_json::to_value(newer.changes_since(None)).unwrap(),
        serde_json::to_value(&newer).unwrap()
    );
}

#[test]
fn faster_always_gains_and_slower_retraces_it() {
    let (mut session, mut viewer) = (session("glider", PLENTY), Viewer::new(20.0, true));
    session.speed = Speed::every(Duration::from_millis(70));
    let mut speeds = Vec::new();
    while !session.speed.is_unlimited() {
        speeds.push(session.speed);
        viewer.input(Action::Faster.into(), &mut session).unwrap();
    }
    assert!(speeds.is_sorted_by(|a, b| a.interval() > b.interval() || a.step() < b.step()));
    for expected in speeds[1..].iter().rev() {
        viewer.input(Action::Slower.into(), &mut session).unwrap();
        assert_eq!(session.speed, *expected);
    }
}

#[test]
fn absurd_numbers_leave_a_viewer_working() {
    let (mut session, mut viewer) = (session("glider", PLENTY), Viewer::new(20.0, true));
    for value in
        [f64::NAN, f64::INFINITY, -f64::MAX, f64::MAX, 0.0, -1.0, 1e-300, 1e-300, 1e-300, 1e-300]
    {
        let inputs = [
            Input::Resize { width: 0, height: 64, density: value },
            Input::Zoom { x: value, y: 3.0, factor: value },
            Input::Pan { dx: value, dy: value },
            Input::PointerDown { x: value, y: 1.0, button: Button::Primary, shift: false },
            Input::PointerUp { x: 2.0, y: value },
            Input::Scrub { generation: value },
            Input::SetSpeed { level: u32::MAX },
            Input::SetDrawState { state: 200 },
        ];
        for input in inputs {
            viewer.input(input, &mut session).ok();
            work(&mut session);
            viewer.frame(session.world(), &[]);
        }
        assert!(session.world().pattern.level() <= lidka_pattern::MAX_LEVEL);
    }
    viewer.input(Action::Fit.into(), &mut session).unwrap();
    assert!(
        viewer.frame(session.world(), &[]).unwrap().layers[0]
            .values
            .iter()
            .any(|&value| value != 0)
    );
}
