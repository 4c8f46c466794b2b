//! Times how long an engine takes to obey a cancel. It is cancelled again and again during a run
//! with no end, after waits from 5 ms to 0.6 s, and then goes on.
//!
//! ```text
//! cargo run --release -p lidka-engines --example cancel -- FILE SECONDS [MEGABYTES [THREADS]]
//! ```

use std::error::Error;
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use lidka_engines::{Options, Stop, new_engine};
use lidka_formats::Loader;
use num_bigint::BigUint;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [file, seconds, rest @ ..] = &arguments[..] else {
        return Err("usage: cancel FILE SECONDS [MEGABYTES [THREADS]]".into());
    };
    let mut options = Options::default();
    options.memory = rest.first().map_or(Ok(options.memory >> 20), |text| text.parse())? << 20;
    options.threads = rest.get(1).map_or(Ok(1), |threads| threads.parse())?;
    let mut engine = new_engine(&options)?;
    engine.load(&Loader::installed().open(Path::new(file))?.world)?;

    let (end, mut delays) = (Instant::now() + Duration::from_secs(seconds.parse()?), Vec::new());
    for wait in [5, 40, 10, 150, 20, 70, 15, 600].into_iter().cycle() {
        let stop = Stop::new();
        let (cancelled, outcome, returned) = thread::scope(|scope| {
            let canceller = scope.spawn(|| {
                thread::sleep(Duration::from_millis(wait));
                stop.cancel();
                Instant::now()
            });
            let outcome = engine.advance(&(BigUint::from(1u8) << 200), &stop);
            let returned = Instant::now();
            (canceller.join().expect("sleeping does not panic"), outcome, returned)
        });
        outcome?;
        delays.push(returned.saturating_duration_since(cancelled));
        if returned > end {
            break;
        }
    }
    delays.sort_unstable();
    let (median, worst, stats) =
        (delays[delays.len() / 2], delays[delays.len() - 1], engine.stats());
    println!(
        "{} cancels: median {median:.1?}, worst {worst:.1?}; ended on {} with {} MB",
        delays.len(),
        stats.engine,
        stats.memory_bytes >> 20
    );
    Ok(())
}
