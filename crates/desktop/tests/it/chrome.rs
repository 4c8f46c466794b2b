//! Menus, dialogs and panels.

use eframe::egui::{Event, ViewportCommand, ViewportEvent, ViewportId, vec2};

use lidka_host::protocol::Action;
use lucide_icons::Icon;

use crate::user::{User, button, key_events};

#[test]
fn every_icon_in_the_action_table_exists() {
    for info in Action::TABLE.iter().filter(|info| !info.icon.is_empty()) {
        assert!(Icon::try_from(info.icon).is_ok(), "{}", info.icon);
    }
}

#[test]
fn the_menus_and_the_help_list_every_action() {
    let mut user = User::new();
    for menu in lidka_host::protocol::Menu::ALL {
        user.click(menu.label());
        Action::TABLE
            .iter()
            .filter(|info| info.menu == menu)
            .for_each(|info| user.assert_sees(info.label));
        user.press("Escape");
    }
    user.press("H");
    Action::TABLE.iter().for_each(|info| user.assert_sees(info.label.trim_end_matches('…')));
}

#[test]
fn a_click_that_closes_a_menu_or_dialog_draws_nothing() {
    let mut user = User::new();
    let place = user.board().center_bottom() - vec2(0.0, 40.0);
    user.click("Analyse");
    user.drag(&[place]);
    user.press("Shift+N");
    user.drag(&[place]);
    assert_eq!(user.counts(), (0, 0));
    user.drag(&[place]);
    assert_eq!(user.counts(), (0, 1));
}

#[test]
fn the_palette_runs_the_command_typed() {
    let mut user = User::new();
    user.open("Glider");
    user.fill_in("Ctrl+P", "big step");
    assert_eq!(user.counts(), (16, 5));
    user.press("Tab Space");
    assert_eq!(user.counts(), (33, 5), "Tab leaves the keyboard on the board");
}

#[test]
fn typing_in_a_field_does_nothing_to_the_board() {
    let mut user = User::new();
    user.open("Glider");
    let before = user.frame().clone();
    user.press("Alt+R 1 L Space Backspace ArrowLeft Escape");
    assert!(*user.frame() == before);
    assert_eq!(user.counts(), (0, 5));
}

#[test]
fn a_wrong_rule_keeps_its_box_open() {
    let mut user = User::new();
    user.press("Alt+R");
    user.send([Event::Text("B3/S29".into())]);
    user.press("Enter");
    user.assert_sees("Change the rule");
    user.press("Backspace Enter");
    user.assert_sees("Rule B3/S2");
    assert!(!user.sees("Change the rule"));
}

#[test]
fn a_selection_is_turned_and_copied_by_keys() {
    let mut user = User::new();
    user.draw(&[(0, 0), (1, 0), (2, 0), (2, 1)]);
    user.press("Ctrl+A >");
    user.send([Event::Copy]);
    user.settle();
    assert!(user.clipboard.contains("bo$bo$2o!"), "{}", user.clipboard);
}

#[test]
fn closing_the_window_asks_about_unsaved_work() {
    let mut user = User::new();
    user.draw(&[(0, 0)]);
    let commands =
        |user: &User| user.harness.output().viewport_output[&ViewportId::ROOT].commands.clone();
    user.harness
        .input_mut()
        .viewports
        .entry(ViewportId::ROOT)
        .or_default()
        .events
        .push(ViewportEvent::Close);
    user.step();
    assert!(commands(&user).contains(&ViewportCommand::CancelClose));
    user.blink();
    user.click("Cancel");
    assert_eq!(user.counts(), (0, 1));

    user.send(key_events("Ctrl+Q"));
    let discard = user.rect_of("Don’t save").center();
    user.harness.input_mut().events.extend([
        Event::PointerMoved(discard),
        button(discard, true),
        button(discard, false),
    ]);
    user.wait_until("the window to close", |user| commands(user).contains(&ViewportCommand::Close));
}

#[test]
fn a_folder_is_browsed_and_a_bad_file_is_explained() {
    let (mut user, folder) = (User::new(), tempfile::tempdir().unwrap());
    std::fs::write(folder.path().join("glider.rle"), "bo$2bo$3o!").unwrap();
    std::fs::write(folder.path().join("letter.rle"), "Dear Sir, this is no pattern.").unwrap();
    user.click("Files panel");
    user.click("Choose a folder…");
    user.give_path(folder.path());
    user.settle();
    user.click("glider.rle");
    user.settle();
    user.click("letter.rle");
    user.settle();
    user.assert_sees("letter.rle: ");
    assert_eq!(user.counts(), (0, 5));
}

#[test]
fn a_state_is_picked_and_painted() {
    let mut user = User::new();
    user.fill_in("Alt+R", "WireWorld");
    let wire = user.texts().into_iter().find(|text| text.starts_with("3: ")).unwrap();
    user.click(&wire);
    user.draw(&[(0, 0)]);
    assert!(user.frame().layers[0].values.contains(&3));
}

#[test]
fn an_idle_window_asks_for_no_more_frames() {
    let mut user = User::new();
    user.open("Glider");
    for chord in ["Space", "Shift+N", "Escape", "H", "Escape", "P"] {
        user.press(chord);
        assert!(user.harness.try_run().is_ok(), "still repainting after {chord}");
    }
}
