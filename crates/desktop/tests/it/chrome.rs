//! Menus, dialogs and panels.

use eframe::egui::{Event, Role, ViewportCommand, ViewportEvent, ViewportId, vec2};

use egui_kittest::kittest::{NodeT, Queryable};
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
fn the_help_is_searched_by_words_or_by_key() {
    let mut user = User::new();
    for (query, action) in [("shift+n", Action::GoTo), ("rewind", Action::Rewind)] {
        user.fill_in("H", query);
        user.assert_sees(action.info().help);
        assert!(!user.sees("Select all"));
        user.press("Escape");
    }
    user.fill_in("H", "xyzzy");
    user.assert_sees("No command or key");
}

#[test]
fn a_tooltip_gives_way_to_a_dialog() {
    let mut user = User::new();
    let help = Action::BigStep.info().help;
    user.send([Event::PointerMoved(user.rect_of(Action::BigStep.info().label).center())]);
    user.wait_until("the tooltip", |user| user.sees(help));
    user.press("H");
    assert!(!user.sees(help));
}

#[test]
fn a_library_row_tells_all_about_its_pattern() {
    let mut user = User::new();
    user.open("Acorn");
    let row = user.harness.get_by_role_and_label(Role::Button, "Acorn");
    let details = row.accesskit_node().description().unwrap();
    assert!(details.starts_with("settles at 5,206\nSeven cells"), "{details}");
    assert!(details.ends_with("\nFound by Charles Corderman"), "{details}");
}

#[test]
fn the_library_finds_a_kind_before_a_word_in_a_description() {
    let mut user = User::new();
    user.open("meth");
    assert_eq!(user.counts(), (0, 5), "the R-pentomino, and not the mold");
}

#[test]
fn a_click_picks_a_rule_on_the_same_grid_and_a_double_click_applies_it() {
    let mut user = User::new();
    user.fill_in("Alt+R", "B3/S23:T40,40");
    user.press("Alt+R");
    user.send([Event::Text("high".into())]);
    user.click("HighLife");
    user.settle();
    user.assert_sees("Rule B3/S23:T40,40");
    assert!(!user.sees("Mazectric"), "the list has moved");
    user.press("Enter");
    user.assert_sees("Rule B36/S23:T40,40");

    user.press("Alt+R");
    let seeds = user.rect_of("Seeds").center();
    user.send([Event::PointerMoved(seeds)]);
    user.send([true, false, true, false].map(|pressed| button(seeds, pressed)));
    user.settle();
    user.assert_sees("Rule B2/S:T40,40");
    assert!(!user.sees("Change the rule"));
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
