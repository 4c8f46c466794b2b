//! Measures the server over loopback, on a running 1024 × 1024 soup:
//! `cargo run --release -p lidka-web --example viewers [SECONDS]`.
//!
//! The clients run in this process, and so share the cores with the server.

use std::error::Error;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Read;
use std::net::TcpStream;
use std::thread;
use std::time::{Duration, Instant};

use flate2::read::DeflateDecoder;
use lidka_host::protocol::{Action, Button, Input, Request};
use lidka_host::{Host, Role, Settings};
use lidka_web::wire::FromPage;
use lidka_web::{Options, Server};
use tungstenite::{Message, WebSocket};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

const SIDE: u32 = 1024;
const CROWD: usize = 200;

fn main() -> Result<()> {
    let seconds = std::env::args().nth(1).map_or(Ok(6), |text| text.parse())?;
    let time = Duration::from_secs(seconds);
    // Faster than anyone is shown frames, so that there is always a new one.
    let settings = Settings { evolution_rate: Duration::from_millis(5), ..Settings::default() };
    let host = Host::start(settings, None, None);
    let server =
        Server::start(&host, host.main_board(), &Options { port: 0, ..Options::default() })?;
    let script = host.main_board().script(Role::Edit, || {});
    let start_soup = || [Request::Load { text: soup() }, Request::Run].map(|r| script.request(r));

    start_soup();
    let (rate, bytes) = Viewer::join(&server, 1920, 1080)?.watch(time / 3)?;
    println!("one viewer, 1920 × 1080: {rate:.0} frames a second, {} kB each", bytes / 1000);

    script.request(Request::Pause);
    let delays = time_clicks(Viewer::join(&server, 1920, 1080)?)?;
    let (median, worst) = (delays[delays.len() / 2], delays[delays.len() - 1]);
    println!("a click shows in {median:.1?}, at worst {worst:.1?}");

    start_soup();
    watch_in_a_crowd(&server, time)?;
    host.shut_down().expect("nothing is autosaved");
    Ok(())
}

fn soup() -> String {
    let cell = |place: (u32, u32)| {
        let mut hasher = DefaultHasher::new();
        place.hash(&mut hasher);
        if hasher.finish().is_multiple_of(2) { 'o' } else { 'b' }
    };
    let rows: String =
        (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| cell((x, y))).chain(['$'])).collect();
    format!("x = {SIDE}, y = {SIDE}\n{rows}!")
}

/// The times from pressing on a cell until the frame with its change is unpacked, in order.
fn time_clicks(mut viewer: Viewer) -> Result<Vec<Duration>> {
    let mut delays = Vec::new();
    for click in 0..50 {
        let (x, y) = (500.0 + 10.0 * f64::from(click), 500.5);
        let start = Instant::now();
        viewer.input(Input::PointerDown { x, y, button: Button::Primary, shift: false })?;
        viewer.input(Input::PointerUp { x, y })?;
        viewer.next_frame()?;
        delays.push(start.elapsed());
    }
    delays.sort();
    Ok(delays)
}

fn watch_in_a_crowd(server: &Server, time: Duration) -> Result<()> {
    let mut stalled = Viewer::join(server, 400, 300)?;
    stalled.send(&FromPage::Ready)?;
    let crowd: Result<Vec<_>> = (0..CROWD).map(|_| Viewer::join(server, 400, 300)).collect();
    let watchers: Vec<_> =
        crowd?.into_iter().map(|mut viewer| thread::spawn(move || viewer.watch(time))).collect();
    let memory = [(); 5].map(|()| {
        thread::sleep(time / 6);
        resident_megabytes().map_or("?".into(), |megabytes| megabytes.to_string())
    });
    let mut rates = Vec::new();
    for watcher in watchers {
        rates.push(watcher.join().map_err(|_| "a viewer panicked")??.0);
    }
    rates.sort_by(f64::total_cmp);
    let (least, median) = (rates[0], rates[CROWD / 2]);
    println!("{CROWD} viewers, 400 × 300: {median:.1} frames a second, at least {least:.1}");
    println!("resident memory meanwhile: {} MB", memory.join(", "));
    Ok(())
}

/// Only Linux tells.
fn resident_megabytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes: u64 = status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(kilobytes / 1000)
}

/// Does what the page does, short of painting, at one pixel a cell.
struct Viewer(WebSocket<TcpStream>);

impl Viewer {
    fn join(server: &Server, width: u32, height: u32) -> Result<Self> {
        let stream = TcpStream::connect(server.address())?;
        stream.set_nodelay(true)?;
        let address = format!("ws://{}/socket?page=true", server.address());
        let mut viewer = Self(tungstenite::client(address, stream)?.0);
        viewer.input(Input::Resize { width, height, density: 1.0 })?;
        viewer.input(Action::Centre.into())?;
        viewer.input(Action::Scale1.into())?;
        let (_catalogue, _hello) = (viewer.0.read()?, viewer.0.read()?);
        viewer.next_frame()?;
        Ok(viewer)
    }

    fn send(&mut self, message: &FromPage) -> Result<()> {
        Ok(self.0.send(Message::text(serde_json::to_string(message)?))?)
    }

    fn input(&mut self, input: Input) -> Result<()> {
        self.send(&FromPage::Input { input })
    }

    /// Waits for an update that has cells, and returns its size on the wire.
    fn next_frame(&mut self) -> Result<usize> {
        loop {
            self.send(&FromPage::Ready)?;
            let Message::Binary(packet) = self.0.read()? else { continue };
            let mut bytes = Vec::new();
            DeflateDecoder::new(&packet[..]).read_to_end(&mut bytes)?;
            let (length, rest) = bytes.split_first_chunk().ok_or("an empty packet")?;
            if rest.len() > u32::from_le_bytes(*length) as usize {
                return Ok(packet.len());
            }
        }
    }

    /// Frames a second, and their mean size.
    fn watch(&mut self, time: Duration) -> Result<(f64, usize)> {
        let (start, mut frames, mut bytes) = (Instant::now(), 0, 0);
        while start.elapsed() < time {
            bytes += self.next_frame()?;
            frames += 1;
        }
        Ok((frames as f64 / start.elapsed().as_secs_f64(), bytes / frames))
    }
}
