//! `lidka serve` as a process. The protocol and the page have their tests in `lidka-web`.

use std::io::{BufRead, BufReader};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};

use serde_json::{Value, json};
use tungstenite::Message;

use crate::support::{Sandbox, assert_has};

struct Serving {
    process: Child,
    /// What was printed with `--json`.
    links: Value,
}

impl Serving {
    fn start(sandbox: &Sandbox, arguments: &str) -> Self {
        let mut command = sandbox.command(&format!("serve {arguments} --port 0 --json"));
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { process, links: serde_json::from_str(&line).unwrap() }
    }

    #[cfg(unix)]
    fn status_after(&mut self, signal: &str) -> Option<i32> {
        let id = self.process.id().to_string();
        assert!(std::process::Command::new("kill").args([signal, &id]).status().unwrap().success());
        self.process.wait().unwrap().code()
    }

    fn ask(&self, request: Value) -> Value {
        let address = format!("127.0.0.1:{}", self.links["port"]);
        let stream = TcpStream::connect(&address).unwrap();
        let (mut socket, _) =
            tungstenite::client(format!("ws://{address}/socket"), stream).unwrap();
        socket.send(Message::text(request.to_string())).unwrap();
        serde_json::from_slice(&socket.read().unwrap().into_data()).unwrap()
    }
}

impl Drop for Serving {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[test]
fn serves_the_pattern_in_the_rule_that_was_given() {
    let sandbox = Sandbox::new();
    sandbox.write("replicator.rle", "2b3o$bo2bo$o3bo$o2bo$3o!");
    let serving = Serving::start(&sandbox, "replicator.rle --rule HighLife");
    assert_eq!(serving.links["url"], format!("http://127.0.0.1:{}/", serving.links["port"]));
    assert_eq!(serving.ask(json!({"type": "tick", "generations": 12}))["population"], "24");
}

#[test]
fn a_taken_port_that_was_asked_for_is_an_error() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    let stderr = Sandbox::new().stderr(&format!("serve --port {port}"), 1);
    assert_has(&stderr, &format!("cannot listen on 127.0.0.1, port {port}"));
}

#[cfg(unix)]
#[test]
fn a_signal_saves_the_board_and_exits_cleanly() {
    fn holds_a_file(folder: &std::path::Path) -> bool {
        let mut entries = std::fs::read_dir(folder).into_iter().flatten().map(Result::unwrap);
        entries.any(|entry| {
            entry.metadata().unwrap().len() > 0 && entry.path().is_file()
                || holds_a_file(&entry.path())
        })
    }
    for signal in ["-TERM", "-INT"] {
        let sandbox = Sandbox::new();
        let mut serving = Serving::start(&sandbox, "");
        assert_eq!(serving.ask(json!({"type": "put", "text": "7o!"}))["population"], "7");
        assert_eq!(serving.status_after(signal), Some(0));
        assert!(holds_a_file(&sandbox.path("state")), "{signal} left no autosave");
    }
}

#[cfg(unix)]
#[test]
fn a_signal_exits_with_1_if_the_board_cannot_be_saved() {
    let sandbox = Sandbox::new();
    sandbox.write("state/lidka", "a file, where the folder should be");
    let mut serving = Serving::start(&sandbox, "");
    serving.ask(json!({"type": "put", "text": "7o!"}));
    assert_eq!(serving.status_after("-TERM"), Some(1));
}
