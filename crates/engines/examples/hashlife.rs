//! Times HashLife alone on a pattern file.
//!
//! ```text
//! cargo run --release -p lidka-engines --example hashlife -- FILE GENERATIONS [THREADS [MEGABYTES]]
//! ```

use std::error::Error;
use std::path::Path;
use std::time::Instant;

use lidka_engines::{Engine, HashLife, Options, Stop};
use lidka_formats::{Loader, number};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [file, generations, rest @ ..] = &arguments[..] else {
        return Err("usage: hashlife FILE GENERATIONS [THREADS [MEGABYTES]]".into());
    };
    let mut options =
        Options { threads: rest.first().map_or(Ok(1), |n| n.parse())?, ..Options::default() };
    if let Some(megabytes) = rest.get(1) {
        options.memory = megabytes.parse::<usize>()? << 20;
    }
    let world = Loader::installed().open(Path::new(file))?.world;
    let generations = number::parse(generations)?;

    let start = Instant::now();
    let mut engine = HashLife::new(&options);
    engine.load(&world)?;
    let loaded = start.elapsed();
    engine.advance(&generations, &Stop::new())?;
    let stepped = start.elapsed();
    let (population, _bounds) = (engine.population()?, engine.bounds()?);
    let total = start.elapsed();
    println!(
        "{total:.1?} (load {loaded:.1?}, step {:.1?}, measure {:.1?}), {} MB, population {population}",
        stepped - loaded,
        total - stepped,
        engine.stats().memory_bytes >> 20,
    );
    Ok(())
}
