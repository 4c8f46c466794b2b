//! Shows how an engine gets on with a pattern: the time, generation and engine in use, at
//! intervals that grow. Reading the file is not timed.
//!
//! ```text
//! cargo run --release -p lidka-engines --example progress -- FILE GENERATIONS ENGINE [THREADS [SECONDS]]
//! ```

use std::error::Error;
use std::path::Path;
use std::time::{Duration, Instant};

use lidka_engines::{Options, Stop, new_engine};
use lidka_formats::{Loader, number};
use num_bigint::BigUint;

const SHORTEST_INTERVAL: Duration = Duration::from_micros(100);

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [file, generations, engine, rest @ ..] = &arguments[..] else {
        return Err("usage: progress FILE GENERATIONS ENGINE [THREADS [SECONDS]]".into());
    };
    let threads = rest.first().map_or(Ok(1), |threads| threads.parse())?;
    let limit = rest.get(1).map_or(Ok(f64::MAX), |seconds| seconds.parse())?;
    let options = Options { engine: engine.parse()?, threads, ..Options::default() };
    let world = Loader::installed().open(Path::new(file))?.world;
    let goal = number::parse(generations)?;

    let (start, mut done) = (Instant::now(), BigUint::ZERO);
    let mut engine = new_engine(&options)?;
    engine.load(&world)?;
    let mut log = vec![(start.elapsed(), done.clone(), engine.stats())];
    while done < goal && start.elapsed().as_secs_f64() < limit {
        let slice = Stop::new().within((start.elapsed() / 8).max(SHORTEST_INTERVAL));
        done += engine.advance(&(&goal - &done), &slice)?;
        log.push((start.elapsed(), done.clone(), engine.stats()));
    }
    let population = engine.population()?;
    let total = start.elapsed();
    for (time, done, stats) in log {
        println!(
            "{:.6} s\t{done}\t{}\t{} MB",
            time.as_secs_f64(),
            stats.engine,
            stats.memory_bytes >> 20
        );
    }
    println!("{:.6} s\tpopulation {population}", total.as_secs_f64());
    Ok(())
}
