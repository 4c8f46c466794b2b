use serde_json::json;
use tungstenite::Message;

use crate::support::{Fixture, request, reset};

#[test]
fn a_frame_holds_the_cells_in_view_at_a_bit_each() {
    let fixture = Fixture::new();
    fixture.script("").ask(reset("glider"));
    let mut page = fixture.page("");
    let (header, payload) = page.next();
    let frame = &header["frame"];
    assert_eq!([&frame["width"], &frame["height"], &frame["layers"][0]["bits"]], [200, 100, 1]);
    assert_eq!(payload.iter().map(|byte| byte.count_ones()).sum::<u32>(), 5);
}

#[test]
fn a_page_that_is_not_ready_skips_to_the_latest_frame() {
    let fixture = Fixture::new();
    let (mut script, mut page) = (fixture.script(""), fixture.page(""));
    page.next();
    script.ask(reset("glider"));
    for _ in 0..20 {
        script.ask(request("tick"));
    }
    assert_eq!(page.next().0["view"]["status"]["generation"], "20");
}

#[test]
fn a_file_goes_up_and_comes_down() {
    let fixture = Fixture::new();
    let mut page = fixture.page("");
    page.socket.0.send(Message::binary(&b"row.rle\0x = 7, y = 1\n7o!"[..])).unwrap();
    page.until_population("7");
    page.input(json!({"type": "save", "format": "cells"}));
    let (header, file) =
        std::iter::repeat_with(|| page.next()).find(|(h, _)| h["type"] == "download").unwrap();
    assert_eq!(header["name"], "row.cells");
    assert!(String::from_utf8(file).unwrap().contains("OOOOOOO"));
}

#[test]
fn bad_messages_get_a_notice_and_the_page_goes_on() {
    let fixture = Fixture::new();
    let mut page = fixture.page("");
    let bad = [Message::text("{"), Message::binary(&b"no name"[..]), Message::binary(&b"a\0?"[..])];
    for message in bad {
        page.effects.clear();
        page.socket.0.send(message).unwrap();
        page.until(|page| page.effects.iter().any(|effect| effect["level"] == "error"));
    }
    for input in [
        json!({"type": "resize", "width": u32::MAX, "height": 0, "density": -1e300}),
        json!({"type": "zoom", "x": 1e308, "y": -1e308, "factor": 0}),
        json!({"type": "zoom", "x": 0, "y": 0, "factor": -1}),
        json!({"type": "pan", "dx": 1e308, "dy": 1e308}),
        json!({"type": "pointer-move", "x": -1e308, "y": 1e308}),
        json!({"type": "show-tab", "index": 99}),
        json!({"type": "close-tab", "index": 99}),
        json!({"type": "set-speed", "level": u32::MAX}),
        json!({"type": "scrub", "generation": -5}),
        json!({"type": "open-link", "fragment": "%%%"}),
        json!({"type": "open-board", "board": "../board"}),
    ] {
        page.input(input);
    }
    page.input(json!({"type": "open-named", "name": "glider"}));
    page.until_population("5");
}

#[test]
fn a_watcher_forks_a_board_that_a_script_reaches_by_its_id() {
    let fixture = Fixture::new();
    let mut shared = fixture.script("quiet=true");
    shared.ask(reset("pulsar"));
    let mut pupil = fixture.page("key=watch");
    pupil.act("fork");
    pupil.until(|page| page.view["tabs"][1]["active"] == true);
    pupil.act("step");
    pupil.until_population("56");

    let board = pupil.view["tabs"][1]["board"].as_str().unwrap();
    let mut private = fixture.script(&format!("key=watch&board={board}"));
    assert_eq!(private.ask(request("tick"))["population"], "72");
    assert_eq!(shared.ask(request("look"))["population"], "48");
    assert_eq!(fixture.open("board=nothing", &[]).err(), Some(404));
}
