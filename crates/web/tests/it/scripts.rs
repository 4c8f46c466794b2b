use serde_json::{Value, json};
use tungstenite::Message;

use crate::support::{Fixture, Socket, eventually, request, reset};

/// A soup on a torus that no engine can take 10^30 generations on.
fn start_endless_jump(script: &mut Socket) {
    let text = "x = 0, y = 0, rule = B2/S:T251,241\n2o$obo$3bo!";
    assert_eq!(script.ask(json!({"type": "load", "text": text}))["population"], "5");
    script.send(json!({"type": "tick", "generations": "1e30", "id": "jump"}));
}

#[test]
fn a_blinker_turns_with_its_neighbour_counts() {
    let fixture = Fixture::new();
    let mut script = fixture.script("");
    assert_eq!(script.ask(json!({"type": "load", "text": "3o!"}))["generation"], "0");
    let universe = script.ask(request("tick"));
    assert_eq!(universe["type"], "universe");
    assert_eq!([&universe["generation"], &universe["population"]], ["1", "3"]);
    let column = [(-1, 1), (0, 2), (1, 1)].map(|(y, n)| json!({"x": 1, "y": y, "n": n}));
    assert_eq!(universe["positions"], json!(column));
}

#[test]
fn each_request_gets_one_reply_in_order_with_its_id() {
    let fixture = Fixture::new();
    let mut script = fixture.script("");
    script.ask(reset("glider"));
    for id in 1..=40 {
        script.send(json!({"type": "tick", "generations": 2, "id": id}));
    }
    for id in 1..=40 {
        let reply = script.receive();
        assert_eq!(
            (&reply["id"], &reply["generation"]),
            (&json!(id), &json!((2 * id).to_string()))
        );
    }
}

#[test]
fn others_see_each_change_unless_they_are_quiet() {
    let fixture = Fixture::new();
    let [mut driver, mut watcher, mut quiet] =
        ["", "key=watch", "quiet=true"].map(|query| fixture.script(query));
    for message in [reset("pulsar"), request("tick"), request("tick")] {
        let universe = driver.ask(message);
        assert_eq!(watcher.receive(), universe);
    }
    let reply = quiet.ask(json!({"type": "look", "id": 7}));
    assert_eq!((&reply["id"], &reply["population"]), (&json!(7), &json!("72")));
}

#[test]
fn a_bad_request_gets_an_error_and_the_socket_stays_open() {
    let fixture = Fixture::new();
    let mut script = fixture.script("");
    script.ask(reset("glider"));
    let (deep, wide) = ("[".repeat(10_000), format!("{{\"a\": [{}0]}}", "0,".repeat(200_000)));
    let texts = [
        "",
        "tick",
        "[]",
        "{}",
        r#"{"type": "explode"}"#,
        r#"{"type": "tick", "generations": -1}"#,
        r#"{"type": "reset", "pattern": ["glider"]}"#,
        r#"{"type": "reset", "pattern": "no-such-pattern"}"#,
        &deep,
        &wide,
    ];
    for message in texts.map(Message::text).into_iter().chain([Message::binary(vec![0xff; 9])]) {
        script.0.send(message).unwrap();
        let reply = script.receive();
        assert_eq!(reply["type"], "error", "{reply}");
        assert!(reply["message"].as_str().is_some_and(|message| !message.is_empty()));
    }
    assert_eq!(script.ask(request("tick"))["generation"], "1");
}

#[test]
fn a_script_cannot_name_a_file() {
    let file = tempfile::Builder::new().suffix(".rle").tempfile().unwrap();
    std::fs::write(file.path(), "3o!").unwrap();
    let fixture = Fixture::new();
    let mut script = fixture.script("");
    assert_eq!(script.ask(reset(file.path().to_str().unwrap()))["type"], "error");
    assert_eq!(script.ask(request("look"))["population"], "0");
}

#[test]
fn a_long_list_of_positions_is_cut_short() {
    let fixture = Fixture::new();
    let universe = fixture.script("").ask(json!({"type": "load", "text": "20000o!"}));
    assert_eq!((&universe["population"], &universe["truncated"]), (&json!("20000"), &json!(true)));
    assert_eq!(universe["positions"].as_array().unwrap().len(), 10_000);
}

#[test]
fn a_script_can_cancel_its_own_jump() {
    let fixture = Fixture::new();
    let mut script = fixture.script("quiet=true");
    start_endless_jump(&mut script);
    script.send(request("pause"));
    assert_eq!(script.receive()["id"], "jump");
    assert_eq!(script.receive()["running"], false);
}

#[test]
fn another_editor_can_cancel_a_jump_and_a_closed_socket_does() {
    let fixture = Fixture::new();
    let mut page = fixture.page("");
    let is_jumping = |jobs: &Value| jobs.as_array().is_some_and(|jobs| !jobs.is_empty());
    for closes in [false, true] {
        let mut script = fixture.script("quiet=true");
        start_endless_jump(&mut script);
        page.until(|page| is_jumping(&page.view["jobs"]));
        if closes {
            drop(script);
        } else {
            page.act("cancel");
            assert_eq!(script.receive()["id"], "jump");
        }
        page.until(|page| !is_jumping(&page.view["jobs"]));
    }
}

#[test]
fn a_script_that_stops_reading_delays_nobody() {
    let fixture = Fixture::new();
    let (mut driver, mut stalled) = (fixture.script("quiet=true"), fixture.script(""));
    // Each universe is a quarter of a megabyte, which soon fills the stalled socket.
    let blocks = format!("{0}${0}!", "2o2b".repeat(2_500));
    driver.ask(json!({"type": "load", "text": blocks}));
    for generation in 1..=24 {
        assert_eq!(driver.ask(request("tick"))["generation"], generation.to_string());
    }
    eventually(|| (stalled.receive()["generation"] == "24").then_some(()));
}
