//! Small requests that would take for ever, or all of memory.

use std::fmt::Write;

use lidka_host::protocol::{
    Action, FileFormat, Input, PasteMode, PictureFormat, PictureOptions, Reply, Request, TextFormat,
};
use lidka_host::{Role, Settings};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::user::{GLIDER, User, host, read};

fn on_small_board() -> User {
    let mut settings = Settings::default();
    settings.engine.memory = 8 << 20;
    User::join(&host(settings).main_board(), Role::Edit)
}

/// A macrocell of 200 nodes a level, joined at random. Nearly any four of them meet somewhere, so
/// that off its grid it has over a billion.
fn tangle() -> String {
    const WIDTH: u32 = 200;
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut text = String::from("[M2]\n");
    for node in 1..=WIDTH {
        let row = String::from_iter((0..8).map(|bit| ['.', '*'][(node >> bit & 1) as usize]));
        writeln!(text, "{}", format!("{row}$").repeat(8)).unwrap();
    }
    for level in 4..=40 {
        for _ in 0..if level == 40 { 1 } else { WIDTH } {
            let [nw, ne, sw, se] =
                [(); 4].map(|()| (level - 4) * WIDTH + 1 + random.next_u32() % WIDTH);
            writeln!(text, "{level} {nw} {ne} {sw} {se}").unwrap();
        }
    }
    text
}

fn put(text: &str, x: &str) -> Request {
    Request::Put { text: text.into(), x: Some(x.into()), y: Some(x.into()), mode: PasteMode::Xor }
}

fn error(reply: Reply) -> String {
    let Reply::Error { message } = reply else { panic!("it was not refused") };
    message
}

#[test]
fn an_edit_that_would_explode_is_refused_and_changes_nothing() {
    let mut user = on_small_board();
    let script = user.client.board().script(Role::Edit, || {});
    script.request(Request::Load { text: tangle() });
    let before = user.world();
    assert!(error(script.request(put(&tangle(), "12345"))).contains("8 MiB"));

    user.send(Input::Paste { text: tangle() });
    user.press("Alt+ArrowRight Alt+ArrowDown");
    assert!(user.refusal(Action::Land).contains("8 MiB"));
    user.select((-5, -5), (5, 5));
    user.press("Alt+ArrowLeft Ctrl+Z");
    assert_eq!(user.world(), before);
}

#[test]
fn a_file_that_would_explode_is_refused() {
    let user = on_small_board();
    let script = user.client.board().script(Role::Edit, || {});
    assert!(matches!(script.request(put(&tangle(), "12345")), Reply::Universe { .. }));
    let reply = script.request(Request::Get { format: TextFormat::Mc, selection: false });
    assert!(error(reply).contains("256 MiB"));
}

#[test]
fn an_upload_keeps_to_the_memory_of_its_board() {
    let mut user = on_small_board();
    user.open(GLIDER);
    let script = user.client.board().script(Role::Edit, || {});
    let (dense, scattered) = ("9999999o32$".repeat(12), "o999999999999b".repeat(5000));
    for body in [dense, scattered] {
        let text = format!("x = 1, y = 1\n{body}!");
        assert!(error(script.request(Request::Load { text: text.clone() })).contains("8 MiB"));
        let upload = Input::OpenFile { name: "big.rle".into(), bytes: text.into() };
        assert!(user.refusal(upload).contains("8 MiB"));
    }
    assert_eq!(user.world(), read(GLIDER));
}

#[test]
fn cells_too_far_apart_for_one_tree_are_refused() {
    let mut user = User::alone();
    user.open(GLIDER);
    let far = format!("#CXRLE Pos={},0\nx = 3, y = 1\n3o!", "9".repeat(9999));
    let request = Request::Put { text: far, x: None, y: None, mode: PasteMode::Or };
    assert!(
        error(user.client.board().script(Role::Edit, || {}).request(request)).contains("2^4096")
    );
    assert_eq!(user.world(), read(GLIDER));
}

#[test]
fn long_films_keep_nobody_from_saving() {
    let mut user = User::alone();
    user.open("gosper-glider-gun");
    let mut filmer = User::join(&user.client.board(), Role::Watch);
    let film =
        PictureOptions { format: PictureFormat::Gif, cell_size: Some(0.25), frames: Some(10_000) };
    for _ in 0..4 {
        filmer.client.send(Input::Export { options: film.clone() });
    }
    user.press("Ctrl+S");
    assert_eq!(user.take_download().0, "gosper-glider-gun.rle");
    filmer.poll();
    assert_eq!(filmer.view.jobs.len(), 4, "{:?}", filmer.effects);
}

#[test]
fn a_download_is_limited_in_size() {
    let mut user = User::alone();
    user.open("o70000000bo!");
    assert!(user.refusal(Input::Save { format: FileFormat::Cells }).contains("64 MiB"));
    user.send(Input::Save { format: FileFormat::Mc });
    assert_eq!(lidka_formats::read(&user.take_download().1).unwrap().world, user.world());
}
