//! Sharing a board, forking it, and tabs.

use lidka_host::protocol::{Action, Answer, FillSymmetry, Input, Request};
use lidka_host::{Role, Settings};

use crate::user::{GLIDER, User, eventually, host, read};

#[test]
fn an_edit_reaches_everyone_and_each_keeps_their_own_camera() {
    let board = host(Settings::default()).main_board();
    let (mut first, mut second) = (User::join(&board, Role::Edit), User::join(&board, Role::Edit));
    second.press("[");
    let camera = second.view.controls.camera.clone();
    first.click((3, 4));
    second.wait_until("the cell", |user| user.status().1 == "1");
    assert_eq!((second.view.controls.others, &second.view.controls.camera), (1, &camera));

    second.press("Ctrl+Z");
    drop(second);
    first.wait_until("the other to leave", |user| user.view.controls.others == 0);
    assert_eq!(first.status().1, "0");
}

#[test]
fn a_frame_is_made_only_when_the_picture_has_changed() {
    let mut user = User::alone();
    user.open(GLIDER);
    assert!(user.client.poll().frame.is_none());
    user.client.board().script(Role::Edit, || {}).request(Request::Tick { generations: None });
    assert!(user.client.poll().frame.is_some());
}

#[test]
fn no_action_lets_a_watcher_change_the_board() {
    let board = host(Settings::default()).main_board();
    let mut editor = User::join(&board, Role::Edit);
    editor.open(GLIDER);
    editor.click((9, 9));
    editor.go_to("4");
    let before = (editor.world(), editor.view.status.clone(), editor.view.controls.speed.clone());
    for info in Action::TABLE {
        let mut watcher = User::join(&board, Role::Watch);
        watcher.press("Ctrl+A");
        watcher.client.send(info.action);
        watcher.client.send(Input::ShowTab { index: 0 });
        watcher.settle();
        watcher.effects.clear();
        watcher.drag((2, 2), (7, 7));
        editor.poll();
        assert_eq!(
            (editor.world(), editor.view.status.clone(), editor.view.controls.speed.clone()),
            before,
            "{}",
            info.label
        );
        assert!(editor.view.tabs[0].unsaved, "{}", info.label);
    }
    let mut watcher = User::join(&board, Role::Watch);
    for input in [
        Input::Scrub { generation: 0.0 },
        Input::Paste { text: GLIDER.into() },
        Input::SetRule { text: "B2/S".into() },
    ] {
        assert!(watcher.refusal(input).contains("only watch"));
    }
    watcher.client.open_path(std::path::Path::new("."));
    watcher.poll();
    assert_eq!(watcher.view.files, None);
}

#[test]
fn a_fork_is_private_and_has_the_whole_timeline() {
    let host = host(Settings::default());
    let mut teacher = User::join(&host.main_board(), Role::Edit);
    teacher.open(GLIDER);
    teacher.go_to("8");
    let mut pupil = User::join(&host.main_board(), Role::Watch);
    pupil.send(Action::Fork);
    assert_eq!(pupil.world(), teacher.world());
    pupil.press("R");
    pupil.click((20, 20));
    teacher.poll();
    assert_eq!((teacher.status(), pupil.status()), (("8", "5"), ("0", "6")));

    let id = pupil.view.tabs[1].board.clone();
    assert_eq!(pupil.view.tabs[0].board, "");
    drop(pupil);
    let mut back = User::join(&host.main_board(), Role::Watch);
    back.send(Input::OpenBoard { board: id });
    assert_eq!(back.status(), ("0", "6"));
    assert!(back.refusal(Input::OpenBoard { board: "0".repeat(32) }).contains("no longer exists"));
}

#[test]
fn private_boards_are_limited_in_number_and_memory() {
    let host = host(Settings { max_boards: 2, board_memory: 1 << 20, ..Settings::default() });
    let mut keeper = User::join(&host.main_board(), Role::Edit);
    keeper.send(Action::NewTab);
    keeper.click((0, 0));
    let kept = keeper.view.tabs[1].board.clone();
    drop(keeper);

    let (mut first, mut second) =
        (User::join(&host.main_board(), Role::Edit), User::join(&host.main_board(), Role::Edit));
    first.send(Action::Fork);
    assert!(second.refusal(Action::Fork).contains("in use"));
    drop(first);
    second.send(Action::Fork);
    assert!(host.board(&kept).is_some(), "unsaved work gave way");

    second.send(Input::SetCamera { camera: "0_0_4_1".into() });
    let fill = Input::RandomFill { density: 50, symmetry: FillSymmetry::None, seed: "1".into() };
    assert!(second.refusal(fill).contains("memory"));
}

#[test]
fn unsaved_work_is_not_dropped_without_asking() {
    let mut user = User::alone();
    user.click((0, 0));
    user.send(Input::OpenText { text: GLIDER.into() });
    assert!(user.view.question.is_some());
    user.answer(Answer::Cancel);
    assert_eq!((user.status().1, user.view.question.is_some()), ("1", false));

    user.send(Input::OpenText { text: GLIDER.into() });
    user.answer(Answer::NewTab);
    assert_eq!((user.world(), user.view.tabs.len()), (read(GLIDER), 2));
    user.click((9, 9));
    user.send(Action::CloseTab);
    assert_eq!(user.view.tabs.len(), 2);
    user.answer(Answer::Save);
    assert_eq!(
        lidka_formats::read(&user.take_download().1).unwrap().world.pattern.population(),
        6u8.into()
    );
    assert_eq!((user.status().1, user.view.tabs.len()), ("1", 1));

    user.open("block");
    assert!(!user.view.tabs[0].unsaved);
    user.press("Ctrl+Z");
    assert_eq!((user.status().1, user.view.tabs[0].unsaved), ("1", true));
}

#[test]
fn a_client_that_never_polls_keeps_only_its_latest_downloads() {
    let mut user = User::alone();
    user.open(GLIDER);
    for _ in 0..10 {
        user.client.send(Action::Save);
        eventually("the save", || {
            user.client.send(Input::PointerLeave);
            user.client.is_idle()
        });
    }
    assert_eq!(user.client.poll().effects.len(), 3);
}
