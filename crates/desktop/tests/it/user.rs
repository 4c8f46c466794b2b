//! Someone at the window.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::{Duration, Instant};

use eframe::egui::{
    Event, FullOutput, Key, Modifiers, MouseWheelSource, MouseWheelUnit, OutputCommand,
    PointerButton, Pos2, Rect, TouchPhase, Vec2, ViewportId, vec2,
};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use lidka_desktop::{Options, Served, Window};
use lidka_host::protocol::{Chord, Reply, Request};
use lidka_host::{Host, Role, Settings};
use lidka_render::Frame;

const PATIENCE: Duration = Duration::from_secs(120);
pub const WATCH_URL: &str = "http://127.0.0.1:4000/?key=watch";

/// Columns and rows of the frame, or the board's own coordinates.
pub type Cells = BTreeSet<(i64, i64)>;

pub struct User {
    pub harness: Harness<'static, Option<Window>>,
    host: Host,
    pub clipboard: String,
}

impl User {
    pub fn new() -> Self {
        Self::with(Settings::default(), 1.0)
    }

    pub fn with(settings: Settings, pixels_per_point: f32) -> Self {
        let host = Host::start(settings, None, None);
        let board = host.main_board();
        let show = move |ui: &mut eframe::egui::Ui, window: &mut Option<Window>| {
            let serve = |_, _| {
                Ok(Served {
                    edit_url: "http://127.0.0.1:4000/".into(),
                    watch_url: WATCH_URL.into(),
                    server: Box::new(()),
                })
            };
            let options = Options { serve: Some(Box::new(serve)), typed_paths: true };
            window.get_or_insert_with(|| Window::new(&ui.ctx().clone(), &board, options)).show(ui);
        };
        let builder = Harness::builder()
            .with_size([1280.0, 800.0])
            .with_pixels_per_point(pixels_per_point)
            .with_step_dt(0.1)
            .with_max_steps(20);
        let mut user =
            Self { harness: builder.build_ui_state(show, None), host, clipboard: String::new() };
        user.blink();
        user
    }

    fn window(&self) -> &Window {
        self.harness.state().as_ref().unwrap()
    }

    pub fn frame(&self) -> &Frame {
        self.window().frame().unwrap()
    }

    pub fn step(&mut self) {
        self.harness.step();
        let FullOutput { platform_output, .. } = self.harness.output();
        for command in &platform_output.commands {
            if let OutputCommand::CopyText(text) = command {
                self.clipboard.clone_from(text);
            }
        }
    }

    /// Lets the frames pass in which keys arrive and dialogs open.
    pub fn blink(&mut self) {
        for _ in 0..5 {
            self.step();
            if !self.harness.output().viewport_output[&ViewportId::ROOT].repaint_delay.is_zero() {
                break;
            }
        }
    }

    #[track_caller]
    pub fn wait_until(&mut self, what: &str, is_so: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        while !is_so(self) {
            assert!(
                Instant::now() < deadline,
                "waited in vain for {what}; the window shows {:?}",
                self.texts()
            );
            std::thread::sleep(Duration::from_millis(5));
            self.step();
        }
    }

    #[track_caller]
    pub fn settle(&mut self) {
        self.step();
        self.wait_until("the work to end", |user| user.window().is_idle());
        self.step();
    }

    /// Every label and value on screen.
    pub fn texts(&self) -> Vec<String> {
        let nodes = self.harness.root().children_recursive();
        nodes
            .flat_map(|node| [node.accesskit_node().label(), node.accesskit_node().value()])
            .flatten()
            .collect()
    }

    /// The rows of a census or search, as a screen reader has them: `8 of xs4_33`.
    pub fn counted_objects(&self) -> Vec<String> {
        let is_row = |text: &String| text.split(' ').count() == 3 && text.contains(" of x");
        self.texts().into_iter().filter(is_row).collect()
    }

    pub fn sees(&self, part: &str) -> bool {
        self.texts().iter().any(|text| text.contains(part))
    }

    #[track_caller]
    pub fn assert_sees(&self, part: &str) {
        assert!(self.sees(part), "{part:?} is not among {:?}", self.texts());
    }

    /// The generation and population, as shown.
    pub fn counts(&self) -> (u64, u64) {
        let texts = self.texts();
        let number = |caption| {
            texts
                .iter()
                .find_map(|text| text.strip_prefix(caption)?.replace(',', "").parse().ok())
                .unwrap()
        };
        (number("Generation "), number("Population "))
    }

    /// Sends all the events in one frame, as a slow machine would.
    pub fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        self.harness.input_mut().events.extend(events);
        self.blink();
    }

    /// Presses keys, spelled as in the action table and separated by spaces.
    pub fn press(&mut self, chords: &str) {
        for chord in chords.split(' ') {
            self.send(key_events(chord));
            self.settle();
        }
    }

    /// Opens a dialog, types into it and presses Enter, all without a pause.
    pub fn fill_in(&mut self, chord: &str, text: &str) {
        self.send(
            key_events(chord)
                .into_iter()
                .chain([Event::Text(text.into())])
                .chain(key_events("Enter")),
        );
        self.settle();
    }

    pub fn give_path(&mut self, path: &Path) {
        self.wait_until("a dialog for the path", |user| user.sees("Path"));
        self.blink();
        self.send([Event::Text(path.display().to_string())].into_iter().chain(key_events("Enter")));
    }

    pub fn go_to(&mut self, generation: &str) {
        self.fill_in("Shift+N", generation);
    }

    /// Opens a library pattern by its name.
    pub fn open(&mut self, name: &str) {
        self.fill_in("P", name);
    }

    /// Pastes text and lands it with a click, some points from the middle of the board.
    pub fn paste(&mut self, text: &str, from_middle: Vec2) {
        let place = self.board().center() + from_middle;
        self.send([Event::PointerMoved(place), Event::Paste(text.into())]);
        self.settle();
        self.drag(&[place]);
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        let centre = self.rect_of(label).center();
        self.send([Event::PointerMoved(centre)]);
        self.send([button(centre, true), button(centre, false)]);
    }

    #[track_caller]
    pub fn rect_of(&self, label: &str) -> Rect {
        let Some(node) = self
            .harness
            .query_all_by(|node| node.label().is_some_and(|own| own.eq_ignore_ascii_case(label)))
            .next_back()
        else {
            panic!("{label:?} is not among {:?}", self.texts());
        };
        node.rect()
    }

    /// Presses at the first place, moves through the others and lets go.
    pub fn drag(&mut self, places: &[Pos2]) {
        self.harness
            .input_mut()
            .events
            .extend([Event::PointerMoved(places[0]), button(places[0], true)]);
        self.step();
        self.send(
            places[1..]
                .iter()
                .map(|&place| Event::PointerMoved(place))
                .chain([button(places[places.len() - 1], false)]),
        );
        self.settle();
    }

    pub fn turn_wheel(&mut self, place: Pos2, notches: f32) {
        let (unit, phase, source) =
            (MouseWheelUnit::Line, TouchPhase::Move, MouseWheelSource::Wheel);
        self.send([
            Event::PointerMoved(place),
            Event::MouseWheel {
                unit,
                delta: vec2(0.0, notches),
                phase,
                source,
                modifiers: Modifiers::NONE,
            },
        ]);
        self.settle();
    }

    pub fn board(&self) -> Rect {
        self.rect_of("Board")
    }

    /// The frame's column and row at the middle of the board.
    pub fn middle(&self) -> (i64, i64) {
        let place = self.frame().placement;
        ((place.columns / 2).into(), (place.rows / 2).into())
    }

    /// The pixels of the frame's cell, in points: from the middle of the first to that of the last.
    pub fn cell_rect(&self, (column, row): (i64, i64)) -> Rect {
        let place = self.frame().placement;
        let first_pixel =
            |start: f64, index: i64| (start + index as f64 * place.scale - 0.5).ceil() as f32;
        let corner = |column, row, inward| {
            vec2(first_pixel(place.x, column) + inward, first_pixel(place.y, row) + inward)
        };
        let point = |pixel: Vec2| self.board().min + pixel / self.harness.ctx.pixels_per_point();
        Rect::from_min_max(
            point(corner(column, row, 0.5)),
            point(corner(column + 1, row + 1, -0.5)),
        )
    }

    /// Clicks cells, counted from the middle of the board.
    pub fn draw(&mut self, cells: &[(i64, i64)]) {
        let (column, row) = self.middle();
        for (x, y) in cells {
            self.drag(&[self.cell_rect((column + x, row + y)).center()]);
        }
    }

    /// The live cells that the frame shows.
    pub fn shown_cells(&self) -> Cells {
        let columns = i64::from(self.frame().placement.columns);
        (0..)
            .zip(&self.frame().layers[0].values)
            .filter(|(_, value)| **value != 0)
            .map(|(index, _)| (index % columns, index / columns))
            .collect()
    }

    /// The live cells that the first board has.
    pub fn cells(&self) -> Cells {
        match self.host.main_board().script(Role::Watch, || {}).request(Request::Look) {
            Reply::Universe { positions, .. } => {
                positions.iter().map(|cell| (cell.x, cell.y)).collect()
            }
            other => panic!("{other:?}"),
        }
    }
}

impl Drop for User {
    fn drop(&mut self) {
        self.host.shut_down().unwrap();
    }
}

pub fn button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    }
}

/// What a US keyboard sends.
pub fn key_events(chord: &str) -> Vec<Event> {
    let Chord { key: name, ctrl, alt, shift } = chord.into();
    let (key, shift) = match name.as_str() {
        ">" => (Key::Period, true),
        "<" => (Key::Comma, true),
        name => (Key::from_name(name).unwrap(), shift),
    };
    let modifiers = Modifiers { alt, ctrl, shift, command: ctrl, mac_cmd: false };
    let event = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
    let text = (name.len() == 1 && !ctrl).then_some(Event::Text(name));
    [event(true)].into_iter().chain(text).chain([event(false)]).collect()
}
