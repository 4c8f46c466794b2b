use std::io::{Read, Write};
use std::time::Duration;

use lidka_web::{Options, limits};
use serde_json::json;
use tungstenite::Message;

use crate::support::{Fixture, Socket, eventually, request, reset};

/// A server that wants keys, as it does beyond loopback, and its edit and watch queries.
fn locked() -> (Fixture, [String; 2]) {
    let fixture =
        Fixture::with(Options { allowed_hosts: vec!["class.test".into()], ..Options::default() });
    let links = [fixture.server.url(), fixture.server.watch_url()];
    let queries = links.map(|link| link.split_once('?').unwrap().1.to_owned());
    (fixture, queries)
}

#[test]
fn the_page_is_served_on_loopback_with_a_security_policy() {
    let fixture = Fixture::new();
    assert!(fixture.server.address().ip().is_loopback());
    let response = fixture.get("/", "localhost:4000");
    assert!(response.starts_with("HTTP/1.1 200"), "{response}");
    assert!(response.contains("content-security-policy: default-src 'self';"));
    assert!(response.contains("<title>lidka</title>"));
    assert!(fixture.get("/../package.json", "localhost").starts_with("HTTP/1.1 404"));
}

#[test]
fn a_foreign_host_is_refused() {
    let fixture = Fixture::new();
    for host in ["other.test", "localhost.other.test", "127.0.0.1.other.test:4000", "192.0.2.1"] {
        assert!(fixture.get("/", host).starts_with("HTTP/1.1 403"), "{host}");
        assert_eq!(fixture.open("", &[("host", host)]).err(), Some(403), "{host}");
    }
    for host in ["localhost", "LOCALHOST:8000", "127.0.0.1:1", "[::1]:4000"] {
        assert!(fixture.open("", &[("host", host)]).is_ok(), "{host}");
    }
}

#[test]
fn a_foreign_origin_is_refused() {
    let fixture = Fixture::new();
    let ours = fixture.server.url().trim_end_matches('/');
    for origin in ["http://other.test", "null", "http://127.0.0.1:1", &format!("{ours}.other.test")]
    {
        assert_eq!(fixture.open("", &[("origin", origin)]).err(), Some(403), "{origin}");
    }
    assert!(fixture.open("", &[("origin", ours)]).is_ok());
}

#[test]
fn keys_admit_editors_and_watchers_and_nobody_else() {
    let (fixture, [edit, watch]) = locked();
    assert_ne!(locked().1, [edit.clone(), watch.clone()]);
    for query in ["", "key=watch", "page=true", &edit[..edit.len() - 1]] {
        assert_eq!(fixture.open(query, &[]).err(), Some(403), "{query}");
    }
    assert!(fixture.get("/admission?key=x", "class.test").contains("Ask for a new one"));

    assert_eq!(fixture.script(&edit).ask(reset("glider"))["population"], "5");
    let mut watcher = fixture.script(&watch);
    for message in [reset("pulsar"), request("tick"), request("clear"), request("run")] {
        assert_eq!(watcher.ask(message)["type"], "error");
    }
    let universe = watcher.ask(request("look"));
    assert_eq!([&universe["generation"], &universe["population"]], ["0", "5"]);
}

#[test]
fn beyond_loopback_a_key_is_needed_and_names_are_still_checked() {
    let fixture = Fixture::with(Options { host: "0.0.0.0".into(), ..Options::default() });
    let (address, edit) = fixture.server.url().split_once('?').unwrap();
    assert!(!address.contains("//0.0.0.0"));
    assert_eq!(edit.len(), "key=".len() + 32);
    assert_eq!(fixture.open("", &[]).err(), Some(403));
    assert!(fixture.open(edit, &[("host", "192.0.2.1:4000")]).is_ok());
    assert_eq!(fixture.open(edit, &[("host", "other.test")]).err(), Some(403));
}

#[test]
fn a_watching_page_learns_nothing_that_edits() {
    let (fixture, [edit, watch]) = locked();
    assert_eq!(fixture.page(&edit).hello["edit_key"], edit["key=".len()..]);
    let mut watcher = fixture.page(&watch);
    watcher.next();
    assert!(watcher.hello["edit_key"].is_null());
    assert_eq!(watcher.view["tabs"][0]["board"], "");
    assert_eq!(watcher.view["controls"]["can_edit"], false);
}

#[test]
fn an_oversized_message_closes_only_its_own_socket() {
    let fixture = Fixture::new();
    let (mut greedy, mut other) = (fixture.script(""), fixture.script(""));
    // The server may hang up before all of it is written.
    let _ = greedy.0.send(Message::binary(vec![0; limits::MESSAGE_BYTES + 1]));
    assert!(matches!(greedy.0.read(), Ok(Message::Close(_)) | Err(_)));
    assert_eq!(other.ask(reset("glider"))["population"], "5");
}

#[test]
fn a_full_server_refuses_until_someone_leaves() {
    let fixture = Fixture::with(Options { max_clients: 2, ..Options::default() });
    let (first, _second) = (fixture.script(""), fixture.page(""));
    assert_eq!(fixture.open("", &[]).err(), Some(503));
    drop(first);
    eventually(|| fixture.open("", &[]).ok());
}

#[test]
fn a_thousand_visits_leave_nobody_behind() {
    let fixture = Fixture::with(Options { max_clients: 16, ..Options::default() });
    let mut resident = fixture.page("");
    for visit in 0..1000 {
        let query = ["page=true", ""][visit % 2];
        let mut socket = eventually(|| fixture.open(query, &[]).ok());
        if visit % 3 == 0 {
            socket.send(json!({"type": "ready"}));
        }
    }
    eventually(|| fixture.open("", &[]).ok()).ask(reset("glider"));
    resident.until_population("5");
    resident.until(|page| page.view["controls"]["others"] == 0);
}

#[test]
fn a_taken_port_is_reported_and_a_stopped_server_frees_it() {
    let fixture = Fixture::new();
    let options = Options { port: fixture.server.address().port(), ..Options::default() };
    let host = lidka_host::Host::start(lidka_host::Settings::default(), None, None);
    let start = || lidka_web::Server::start(&host, host.main_board(), &options);
    assert!(start().is_err_and(|error| error.is_port_taken()));
    drop(fixture);
    eventually(|| start().ok());
}

#[test]
fn large_messages_share_a_limit_that_small_ones_are_free_of() {
    let large = || {
        let text = format!("#C {}\n3o!", "x".repeat(4 * limits::SMALL_MESSAGE));
        Message::text(json!({"type": "load", "text": text}).to_string())
    };
    let message_memory = 5 * limits::SMALL_MESSAGE;
    let fixture = Fixture::with(Options { message_memory, ..Options::default() });
    let is_answered = |socket: &mut Socket| {
        socket.0.send(large()).is_ok() && socket.0.read().is_ok_and(|reply| reply.is_text())
    };
    let mut first = fixture.script("quiet=true");
    assert!(is_answered(&mut first) && is_answered(&mut first));
    assert!(!is_answered(&mut fixture.script("quiet=true")));
    assert_eq!(fixture.script("quiet=true").ask(reset("glider"))["population"], "5");
    drop(first);
    eventually(|| is_answered(&mut fixture.script("quiet=true")).then_some(()));
}

fn impatient() -> Fixture {
    Fixture::with(Options {
        patience: Duration::from_secs(1),
        max_clients: 2,
        ..Options::default()
    })
}

#[test]
fn idle_connections_are_dropped_and_keep_nobody_out() {
    let fixture = impatient();
    let mut script = fixture.script("");
    let mut idle = Vec::from_iter((0..limits::SPARE_CONNECTIONS + 8).map(|_| fixture.stream()));
    idle[0].write_all(b"GET / HTTP/1.1\r\nHost: local").unwrap();
    assert!(fixture.get("/", "localhost").starts_with("HTTP/1.1 200"));
    for mut stream in idle {
        assert_eq!(stream.read(&mut [0]).unwrap(), 0);
    }
    assert_eq!(script.ask(reset("glider"))["population"], "5");
}

#[test]
fn a_page_that_answers_no_ping_loses_its_seat() {
    let fixture = impatient();
    let (mut attentive, _deaf) = (fixture.page(""), fixture.page(""));
    // Reading answers each ping.
    for others in [1, 0] {
        attentive.until(|page| page.view["controls"]["others"] == others);
    }
    eventually(|| fixture.open("", &[]).ok()).ask(reset("glider"));
    attentive.until_population("5");
}
