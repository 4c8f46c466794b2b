//! The window's files.

use std::path::Path;

use lidka_host::protocol::{Action, Answer, Effect, Input, Level, PictureOptions};
use lidka_host::{Role, Settings};

use crate::user::{GLIDER, User, host, read};

fn window(folder: &Path) -> User {
    let settings = Settings { state_folder: Some(folder.join("state")), ..Settings::default() };
    User::join(&host(settings).main_board(), Role::Owner)
}

/// Answers the file dialog, and gives the name that it suggested.
fn choose(user: &mut User, path: Option<&Path>) -> String {
    let name = user.take_effect(|effect| match effect {
        Effect::ChooseFileToSave { name } => Some(name.clone()),
        _ => None,
    });
    user.client.save_to(path.map(Path::to_owned));
    user.settle();
    name.expect("a file dialog")
}

#[test]
fn files_are_browsed_opened_saved_and_remembered() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    std::fs::write(folder.join("ship.rle"), GLIDER).unwrap();
    std::fs::write(folder.join("notes.txt"), "not a pattern").unwrap();
    let mut user = window(folder);
    user.client.open_path(folder);
    user.poll();
    let entries = user.view.files.clone().unwrap().entries.clone();
    assert_eq!(entries.iter().map(|entry| &*entry.name).collect::<Vec<_>>(), ["..", "ship.rle"]);
    user.client.open_path(&entries[1].path);
    user.settle();
    assert_eq!((user.world(), &*user.view.info.title), (read(GLIDER), "ship"));

    user.press("Ctrl+S");
    assert_eq!(choose(&mut user, Some(&folder.join("copy"))), "ship.rle");
    user.click((9, 9));
    user.press("Ctrl+S");
    assert_eq!(read(&std::fs::read_to_string(folder.join("copy.rle")).unwrap()), user.world());
    assert!(!user.view.tabs[0].unsaved);

    user.send(Input::Export { options: PictureOptions::default() });
    choose(&mut user, Some(&folder.join("ship.svg")));
    assert!(std::fs::read_to_string(folder.join("ship.svg")).unwrap().contains("<svg"));

    let recent = window(folder).view.files.unwrap();
    assert_eq!(
        recent.recent.iter().map(|entry| &*entry.name).collect::<Vec<_>>(),
        ["copy.rle", "ship.rle"]
    );
}

#[test]
fn a_name_without_its_extension_replaces_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let export = Input::Export { options: PictureOptions::default() };
    for (input, name) in [(Action::Save.into(), "kept.rle"), (export, "kept.png")] {
        std::fs::write(folder.path().join(name), "precious").unwrap();
        let mut user = window(folder.path());
        user.click((0, 0));
        user.send(input);
        choose(&mut user, Some(&folder.path().join("kept")));
        assert_eq!(std::fs::read_to_string(folder.path().join(name)).unwrap(), "precious");
        assert!(format!("{:?}", user.effects).contains(&format!("{name} exists already")));
        assert!(user.view.tabs[0].unsaved);
    }
}

#[test]
fn quitting_asks_about_each_tab_and_stops_if_a_save_fails() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = window(folder.path());
    user.click((0, 0));
    user.send(Action::NewTab);
    user.click((1, 1));

    user.send(Action::Quit);
    user.answer(Answer::Discard);
    user.answer(Answer::Save);
    choose(&mut user, Some(&folder.path().join("missing/cell.rle")));
    assert!(user.take_notice(Level::Error).unwrap().contains("cell.rle"));
    assert!(!user.effects.contains(&Effect::Quit));
    assert!(user.view.tabs.iter().all(|tab| tab.unsaved));

    user.send(Action::Quit);
    user.answer(Answer::Discard);
    user.answer(Answer::Save);
    choose(&mut user, Some(&folder.path().join("cell.rle")));
    assert!(user.effects.contains(&Effect::Quit));
    drop(user);
    assert_eq!(window(folder.path()).view.offer, None);
}

#[test]
fn a_choice_of_light_or_dark_lasts_until_it_is_the_system_s_again() {
    let folder = tempfile::tempdir().unwrap();
    let start = |dark| {
        let mut user = window(folder.path());
        user.send(Input::SetDark { dark });
        user
    };
    start(true).press("Shift+D");
    let mut second = start(true);
    assert!(!second.view.controls.dark);
    second.press("Shift+D");
    assert_eq!([true, false].map(|dark| start(dark).view.controls.dark), [true, false]);
}

#[test]
fn an_uploaded_rule_file_may_have_a_byte_order_mark() {
    let mut user = User::alone();
    let text = "\u{feff}@RULE Fade\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n100000\n";
    user.send(Input::OpenFile { name: "Fade.rule".into(), bytes: text.into() });
    assert_eq!(user.view.controls.rule, "Fade");
}
