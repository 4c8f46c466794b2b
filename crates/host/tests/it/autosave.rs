//! Work that outlives its process.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use lidka_host::protocol::{Action, Answer, Input, Level};
use lidka_host::{Host, Role, Settings};

use crate::user::{User, eventually, host, library};

const FOLDER_VARIABLE: &str = "LIDKA_TEST_VICTIM_FOLDER";

fn start(folder: &Path) -> (Host, User) {
    let host = host(Settings { state_folder: Some(folder.into()), ..Settings::default() });
    let user = User::join(&host.main_board(), Role::Owner);
    (host, user)
}

fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder.join("autosave"))
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|own| own == extension)).collect()
}

fn work(user: &mut User) {
    user.open("r-pentomino");
    user.set_rule("B3/S23:T64,48");
    user.go_to("25");
    user.drag((-20, -20), (-18, -20));
}

/// Shuts down as on SIGTERM, and waits until the host has let go of its files.
fn shut_down(folder: &Path, (host, user): (Host, User)) {
    host.shut_down().unwrap();
    drop((host, user));
    let is_free = |path: &PathBuf| fs::File::open(path).unwrap().try_lock().is_ok();
    eventually("the locks", || files(folder, "lock").iter().all(is_free));
}

/// Starts another copy of this test, which does the work and is killed.
#[test]
fn work_survives_a_kill_but_is_not_offered_while_its_owner_lives() {
    if let Some(folder) = std::env::var_os(FOLDER_VARIABLE).map(PathBuf::from) {
        let (_host, mut user) = start(&folder);
        work(&mut user);
        let has_it_all = |path: &PathBuf| {
            let mut text = String::new();
            flate2::read::GzDecoder::new(fs::File::open(path).unwrap())
                .read_to_string(&mut text)
                .unwrap();
            text.contains(&format!("at generation 25, with {} cells", user.status().1))
        };
        eventually("an autosave", || files(&folder, "autosave").iter().any(has_it_all));
        println!("\nautosaved");
        std::io::stdin().read_line(&mut String::new()).unwrap();
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let mut victim = Command::new(std::env::current_exe().unwrap())
        .args(["work_survives_a_kill", "--nocapture"])
        .env(FOLDER_VARIABLE, folder.path())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let is_saved = BufReader::new(victim.stdout.as_mut().unwrap())
        .lines()
        .any(|line| line.unwrap() == "autosaved");
    let offer_meanwhile = start(folder.path()).1.view.offer;
    victim.kill().unwrap();
    victim.wait().unwrap();
    assert_eq!((is_saved, offer_meanwhile), (true, None));

    let (_host, mut user) = start(folder.path());
    assert!(user.view.offer.as_ref().unwrap().text.contains("“R-pentomino” at generation 25"));
    assert_eq!(start(folder.path()).1.view.offer, None, "two instances were offered one file");
    user.answer(Answer::Restore);
    let mut expected = User::alone();
    work(&mut expected);
    assert_eq!((user.world(), &user.view.info), (expected.world(), &expected.view.info));
    assert_eq!((&user.view.offer, files(folder.path(), "autosave").len()), (&None, 1));
    user.press("R");
    assert_eq!(user.pattern(), library("r-pentomino").pattern);
}

#[test]
fn two_instances_keep_their_own_tabs() {
    let folder = tempfile::tempdir().unwrap();
    let (mut first, mut second) = (start(folder.path()), start(folder.path()));
    first.1.drag((0, 0), (1, 0));
    first.1.send(Action::NewTab);
    first.1.drag((0, 0), (2, 0));
    second.1.drag((0, 0), (6, 0));
    second.0.shut_down().unwrap();
    drop(second);
    shut_down(folder.path(), first);

    let restored = [(); 2].map(|()| {
        let (host, mut user) = start(folder.path());
        user.answer(Answer::Restore);
        (host, user)
    });
    let mut boards = restored.map(|(_host, mut user)| {
        let mut populations = Vec::from_iter((0..user.view.tabs.len()).map(|index| {
            user.send(Input::ShowTab { index });
            user.status().1.to_owned()
        }));
        populations.sort();
        populations
    });
    boards.sort();
    assert_eq!(boards, [vec!["2", "3"], vec!["7"]]);
}

#[test]
fn a_damaged_autosave_is_reported_and_set_aside() {
    let damages: [fn(&mut Vec<u8>); 3] = [
        |bytes| bytes.truncate(bytes.len() - 20),
        |bytes| *bytes.iter_mut().nth_back(30).unwrap() ^= 1,
        Vec::clear,
    ];
    for damage in damages {
        let folder = tempfile::tempdir().unwrap();
        let mut run = start(folder.path());
        work(&mut run.1);
        shut_down(folder.path(), run);
        let path = files(folder.path(), "autosave").remove(0);
        let mut bytes = fs::read(&path).unwrap();
        damage(&mut bytes);
        fs::write(&path, bytes).unwrap();

        let (_host, mut user) = start(folder.path());
        assert!(user.refusal(Input::Answer { answer: Answer::Restore }).contains("cannot be read"));
        assert_eq!((user.status(), files(folder.path(), "damaged").len()), (("0", "0"), 1));
    }
}

#[test]
fn a_private_board_comes_back_by_its_link_only() {
    let folder = tempfile::tempdir().unwrap();
    let run = start(folder.path());
    let mut pupil = User::join(&run.0.main_board(), Role::Watch);
    pupil.send(Action::Fork);
    work(&mut pupil);
    let (id, world) = (pupil.view.tabs[1].board.clone(), pupil.world());
    drop(pupil);
    shut_down(folder.path(), run);

    let (host, user) = start(folder.path());
    assert_eq!(user.view.offer, None);
    assert_eq!(User::join(&host.board(&id).unwrap(), Role::Edit).world(), world);
}

#[test]
fn an_autosave_that_cannot_be_written_is_reported() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let (_host, mut user) = start(file.path());
    user.click((0, 0));
    user.wait_until("a warning", |user| !user.effects.is_empty());
    assert!(user.take_notice(Level::Warning).unwrap().contains("Autosave failed"));
}
