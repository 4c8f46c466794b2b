//! Someone at a board.

use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;
use lidka_host::protocol::{
    Action, Answer, Button, Effect, Input, Level, Reply, Request, TextFormat, View,
};
use lidka_host::{Board, Client, Host, Role, Settings};
use lidka_pattern::{Pattern, World};
use lidka_render::Frame;

pub const GLIDER: &str = "bo$2bo$3o!";
pub const R_PENTOMINO: &str = "b2o$2o$bo!";
pub const REPLICATOR: &str = "2b3o$bo2bo$o3bo$o2bo$3o!";

/// Generous, since it only bounds a test that has already failed.
const PATIENCE: Duration = Duration::from_secs(120);

pub fn host(settings: Settings) -> Host {
    Host::start(settings, None, None)
}

pub fn read(text: &str) -> World {
    lidka_formats::read(text.as_bytes()).unwrap().world
}

pub fn library(name: &str) -> World {
    lidka_formats::library::find(name).unwrap().document().world
}

pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < PATIENCE, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// A client with a board of 800 x 600 pixels, which polls only when it is woken.
pub struct User {
    pub client: Client,
    pub view: View,
    pub frame: Option<Frame>,
    pub effects: Vec<Effect>,
    wakes: Receiver<()>,
}

impl User {
    /// A page, alone on a new host.
    pub fn alone() -> Self {
        Self::join(&host(Settings::default()).main_board(), Role::Edit)
    }

    pub fn join(board: &Board, role: Role) -> Self {
        let (wake, wakes) = crossbeam_channel::bounded(1);
        let client = board.connect(role, move || _ = wake.try_send(()));
        let mut user =
            Self { client, view: View::default(), frame: None, effects: Vec::new(), wakes };
        user.send(Input::Resize { width: 800, height: 600, density: 1.0 });
        user
    }

    pub fn poll(&mut self) {
        let update = self.client.poll();
        self.view = update.view;
        self.effects.extend(update.effects);
        self.frame = update.frame.or(self.frame.take());
    }

    pub fn wait_until(&mut self, what: &str, holds: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        self.poll();
        while !holds(self) {
            assert!(
                self.wakes.recv_deadline(deadline).is_ok(),
                "never woken for {what}: {:?}",
                self.effects
            );
            self.poll();
        }
    }

    /// Waits for all that is pending, and takes a last look.
    pub fn settle(&mut self) {
        self.wait_until("work to end", |user| user.client.is_idle());
        self.poll();
    }

    /// Sends an input that must not be refused, and waits for its outcome.
    pub fn send(&mut self, input: impl Into<Input>) {
        let input = input.into();
        self.client.send(input.clone());
        self.settle();
        assert_eq!(self.take_notice(Level::Error), None, "after {input:?}");
    }

    /// Sends an input that must be refused, and gives the reason.
    pub fn refusal(&mut self, input: impl Into<Input>) -> String {
        self.client.send(input);
        self.settle();
        self.take_notice(Level::Error).expect("a refusal")
    }

    pub fn take_effect<T>(&mut self, wanted: impl Fn(&Effect) -> Option<T>) -> Option<T> {
        let index = self.effects.iter().position(|effect| wanted(effect).is_some())?;
        wanted(&self.effects.remove(index))
    }

    pub fn take_notice(&mut self, wanted: Level) -> Option<String> {
        self.take_effect(|effect| match effect {
            Effect::Notice { level, text } if *level == wanted => Some(text.clone()),
            _ => None,
        })
    }

    pub fn take_download(&mut self) -> (String, Vec<u8>) {
        let download = self.take_effect(|effect| match effect {
            Effect::Download { name, bytes, .. } => Some((name.clone(), bytes.clone())),
            _ => None,
        });
        download.expect("a download")
    }

    /// Presses keys, which are separated by spaces.
    pub fn press(&mut self, chords: &str) {
        for chord in chords.split(' ') {
            assert!(Action::for_chord(&chord.into()).is_some(), "{chord} does nothing");
            self.send(Input::Key { chord: chord.into() });
        }
    }

    pub fn answer(&mut self, answer: Answer) {
        self.send(Input::Answer { answer });
    }

    /// Opens text or a library pattern, in place of any unsaved work.
    pub fn open(&mut self, pattern: &str) {
        self.send(match pattern.contains('!') {
            true => Input::OpenText { text: pattern.into() },
            false => Input::OpenNamed { name: pattern.into() },
        });
        self.answer(Answer::Discard);
    }

    pub fn set_rule(&mut self, rule: &str) {
        self.send(Input::SetRule { text: rule.into() });
    }

    pub fn go_to(&mut self, generation: &str) {
        self.send(Input::GoTo { generation: generation.into() });
    }

    /// The pixel in the middle of a cell, after putting the origin mid-view at 8 pixels a cell.
    pub fn aim(&mut self, (x, y): (i64, i64)) -> (f64, f64) {
        self.client.send(Input::SetCamera { camera: "0_0_0_8".into() });
        (404.0 + 8.0 * x as f64, 304.0 + 8.0 * y as f64)
    }

    pub fn down(&mut self, cell: (i64, i64)) {
        let (x, y) = self.aim(cell);
        self.send(Input::PointerDown { x, y, button: Button::Primary, shift: false });
    }

    pub fn hover(&mut self, cell: (i64, i64)) {
        let (x, y) = self.aim(cell);
        self.send(Input::PointerMove { x, y });
    }

    pub fn up(&mut self, cell: (i64, i64)) {
        let (x, y) = self.aim(cell);
        self.send(Input::PointerUp { x, y });
    }

    pub fn drag(&mut self, from: (i64, i64), to: (i64, i64)) {
        self.down(from);
        self.up(to);
    }

    pub fn click(&mut self, cell: (i64, i64)) {
        self.drag(cell, cell);
    }

    pub fn select(&mut self, from: (i64, i64), to: (i64, i64)) {
        self.press("F4 Ctrl+K");
        self.drag(from, to);
    }

    /// Pastes with the top-left corner at a cell.
    pub fn paste(&mut self, text: &str, corner: (i64, i64)) {
        while self.view.controls.paste_anchor != "top left" {
            self.press("Shift+L");
        }
        self.send(Input::Paste { text: text.into() });
        self.click(corner);
    }

    /// The generation and population, as they are shown.
    pub fn status(&self) -> (&str, &str) {
        (&self.view.status.generation, &self.view.status.population)
    }

    /// What is on the active board, as a script reads it.
    pub fn world(&self) -> World {
        let script = self.client.board().script(Role::Watch, || {});
        match script.request(Request::Get { format: TextFormat::Mc, selection: false }) {
            Reply::Pattern { text, .. } => read(&text),
            other => panic!("{other:?}"),
        }
    }

    pub fn pattern(&self) -> Pattern {
        self.world().pattern
    }

    pub fn fact(&self, label: &str) -> &str {
        let facts = &self.view.identity.as_ref().expect("an identity").facts;
        facts.iter().find(|fact| fact.label == label).map_or("", |fact| &fact.value)
    }
}
