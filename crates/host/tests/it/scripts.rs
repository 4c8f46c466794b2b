//! Scripts on a live board.

use lidka_engines::EngineChoice;
use lidka_host::protocol::{Reply, Request};
use lidka_host::{Role, Script, Settings};
use serde_json::{Value, json};

use crate::user::{GLIDER, User, host, read};

fn ask(script: &Script, request: Value) -> Value {
    serde_json::to_value(script.request(serde_json::from_value(request).unwrap())).unwrap()
}

#[test]
fn reset_and_tick_are_answered_with_the_universe() {
    let board = host(Settings::default()).main_board();
    let (script, other) = (board.script(Role::Edit, || {}), board.script(Role::Watch, || {}));
    ask(&script, json!({"type": "load", "text": "3o!"}));
    let reply = ask(&script, json!({"type": "tick"}));
    assert_eq!(
        [&reply["type"], &reply["generation"], &reply["population"]],
        ["universe", "1", "3"]
    );
    assert_eq!(
        reply["positions"],
        json!([{"x": 1, "y": -1, "n": 1}, {"x": 1, "y": 0, "n": 2}, {"x": 1, "y": 1, "n": 1}])
    );
    assert_eq!(reply.get("truncated"), None);
    assert_eq!((script.changed(), serde_json::to_value(other.changed()).unwrap()), (None, reply));

    assert_eq!(ask(&other, json!({"type": "tick"}))["type"], "error");
    assert_eq!(ask(&script, json!({"type": "reset", "pattern": "Cargo.toml"}))["type"], "error");
    ask(&script, json!({"type": "reset", "pattern": "gosper-glider-gun"}));
    let far = ask(&script, json!({"type": "tick", "generations": "1e12"}));
    assert_eq!((&far["population"], &far["truncated"]), (&json!("166666666713"), &json!(true)));
    assert_eq!(far["positions"].as_array().unwrap().len(), Reply::MAX_POSITIONS);
    assert_eq!(ask(&script, json!({"type": "reset"}))["population"], "36");
}

#[test]
fn scripts_that_tick_together_each_get_their_own_generation() {
    let board = host(Settings::default()).main_board();
    ask(&board.script(Role::Edit, || {}), json!({"type": "reset", "pattern": "glider"}));
    let ticks = || {
        let script = board.script(Role::Edit, || {});
        Vec::from_iter((0..25).map(|_| {
            ask(&script, json!({"type": "tick"}))["generation"]
                .as_str()
                .unwrap()
                .parse::<u32>()
                .unwrap()
        }))
    };
    let mut generations = std::thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(ticks)).map(|thread| thread.join().unwrap())
    })
    .concat();
    generations.sort();
    assert_eq!(generations, Vec::from_iter(1..=100));
}

#[test]
fn a_script_reads_and_edits_the_selection() {
    let mut user = User::alone();
    let script = user.client.board().script(Role::Edit, || {});
    ask(&script, json!({"type": "put", "text": GLIDER}));
    ask(&script, json!({"type": "put", "text": "2o$2o!", "x": "-20", "y": "5"}));
    user.select((-1, -1), (3, 3));
    let got = ask(&script, json!({"type": "get", "selection": true}));
    assert_eq!(read(got["text"].as_str().unwrap()), read(GLIDER));
    assert_eq!(got["selection"], json!({"x": "-1", "y": "-1", "width": "5", "height": "5"}));

    ask(
        &script,
        json!({"type": "select", "area": {"x": "-20", "y": "5", "width": "2", "height": "9"}}),
    );
    user.wait_until("the selection", |user| {
        user.view.controls.selection.as_deref() == Some("2 × 9")
    });
    user.press("Delete");
    assert_eq!(user.world(), read(GLIDER));
    assert_eq!(ask(&script, json!({"type": "undo"}))["population"], "9");
}

#[test]
fn an_endless_tick_ends_when_its_script_is_cancelled() {
    let mut settings = Settings::default();
    settings.engine.engine = EngineChoice::Tiles;
    let mut user = User::join(&host(settings).main_board(), Role::Edit);
    user.open("gosper-glider-gun");
    let script = user.client.board().script(Role::Edit, || {});
    std::thread::scope(|scope| {
        let tick =
            scope.spawn(|| script.request(Request::Tick { generations: Some("2^60".into()) }));
        user.wait_until("the jump", |user| !user.view.jobs.is_empty());
        script.cancel();
        assert!(
            matches!(tick.join().unwrap(), Reply::Error { message } if message.contains("Cancelled"))
        );
    });
    assert!(user.client.is_idle());
}
