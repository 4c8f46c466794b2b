//! Times what an editor waits for, through a real client with a 1920 x 1080 board.
//!
//! ```text
//! cargo run --release -p lidka-host --example editing -- [PATTERN]
//! ```
//!
//! With no pattern it uses a 4096 x 4096 soup. Each time runs from the input to the finished frame.

use std::error::Error;
use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;
use lidka_formats::Loader;
use lidka_host::protocol::{Action, Area, Button, Effect, FillSymmetry, Input, Level, Request};
use lidka_host::{Client, Host, Role, Settings};

const REPEATS: u32 = 9;
/// Long enough for the worker to prepare for stepping back, as it does when someone pauses.
const PAUSE: Duration = Duration::from_secs(5);

struct Editor {
    client: Client,
    wakes: Receiver<()>,
    clipboard: String,
}

impl Editor {
    /// Sends inputs, and waits until they are done and drawn.
    fn time(&mut self, inputs: impl IntoIterator<Item = impl Into<Input>>) -> Duration {
        let started = Instant::now();
        inputs.into_iter().for_each(|input| self.client.send(input));
        loop {
            let was_idle = self.client.is_idle();
            for effect in self.client.poll().effects {
                match effect {
                    Effect::WriteClipboard { text } => self.clipboard = text,
                    Effect::Notice { level: Level::Error, text } => panic!("{text}"),
                    _ => {}
                }
            }
            if was_idle {
                return started.elapsed();
            }
            if !self.client.is_idle() {
                self.wakes.recv().expect("the client holds the sender");
            }
        }
    }
}

fn report(label: &str, times: impl IntoIterator<Item = Duration>) {
    let mut times: Vec<_> = times.into_iter().map(|time| time.as_secs_f64() * 1000.0).collect();
    times.sort_by(f64::total_cmp);
    println!(
        "{label:36} median {:8.2} ms   worst {:8.2} ms",
        times[times.len() / 2],
        times[times.len() - 1]
    );
}

/// 200 pixels in ten moves of the pointer.
fn stroke(y: f64) -> Vec<Input> {
    let moves = (1..=10).map(|step| Input::PointerMove { x: 860.0 + 20.0 * f64::from(step), y });
    let down = Input::PointerDown { x: 860.0, y, button: Button::Primary, shift: false };
    [down].into_iter().chain(moves).chain([Input::PointerUp { x: 1060.0, y }]).collect()
}

fn main() -> Result<(), Box<dyn Error>> {
    let document =
        std::env::args().nth(1).map(|pattern| Loader::installed().resolve(&pattern)).transpose()?;
    let is_soup = document.is_none();
    let board = Host::start(Settings::default(), document, None).main_board();
    let (wake, wakes) = crossbeam_channel::bounded(1);
    let client = board.connect(Role::Owner, move || _ = wake.try_send(()));
    let mut editor = Editor { client, wakes, clipboard: String::new() };
    editor.time([Input::Resize { width: 1920, height: 1080, density: 1.0 }]);
    if is_soup {
        let area =
            Area { x: "0".into(), y: "0".into(), width: "4096".into(), height: "4096".into() };
        board.script(Role::Edit, || {}).request(Request::Select { area: Some(area) });
        let fill =
            Input::RandomFill { density: 50, symmetry: FillSymmetry::None, seed: "1".into() };
        report("random fill", [editor.time([fill, Action::Deselect.into(), Action::Fit.into()])]);
    }
    println!("{} cells", editor.client.poll().view.status.population);

    editor.time([Action::Scale32]);
    report("frame, at 24 zooms from 32:1", (0..24).map(|_| editor.time([Action::ZoomOut])));
    for (zoom, label) in [(Action::Fit, "fitted"), (Action::Scale4, "at 4:1")] {
        editor.time([zoom]);
        report(
            &format!("stroke, {label}"),
            (0..REPEATS).map(|row| editor.time(stroke(400.0 + 20.0 * f64::from(row)))),
        );
        report(&format!("undo, {label}"), (0..REPEATS).map(|_| editor.time([Action::Undo])));
    }
    report("step", (0..REPEATS).map(|_| editor.time([Action::Step])));
    report("step back", (0..REPEATS).map(|_| editor.time([Action::StepBack])));
    editor.time([Input::GoTo { generation: "64".into() }]);
    std::thread::sleep(PAUSE);
    report("step back, after a jump and a pause", (0..4).map(|_| editor.time([Action::StepBack])));
    editor.time([Action::Reset, Action::Fit]);

    report(
        "select all and rotate",
        (0..3).map(|_| editor.time([Action::Deselect, Action::SelectAll, Action::RotateClockwise])),
    );
    report("select all and copy", [editor.time([Action::SelectAll, Action::Copy])]);
    // A changed text is parsed, as one from another program would be.
    for (label, ending) in [("paste and land", ""), ("paste from elsewhere and land", "\n")] {
        let text = format!("{}{ending}", editor.clipboard);
        let landing = [Action::NudgeRight, Action::NudgeDown, Action::Land];
        let floating = editor.time([Action::Preview.into(), Input::Paste { text }]);
        report(label, [floating + editor.time(landing)]);
        editor.time([Action::Undo, Action::Preview]);
    }
    Ok(())
}
