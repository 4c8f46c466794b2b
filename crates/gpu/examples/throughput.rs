//! Prints cell updates a second for Life on tori full of soup, on the GPU and on the processor.
//!
//! `cargo run --release -p lidka-gpu --example throughput [LARGEST_SIDE]`

use std::error::Error;
use std::time::{Duration, Instant};

use lidka_engines::{Accelerator, Engine, EngineChoice, EngineError, Options, Stop, new_engine};
use lidka_gpu::Gpu;
use lidka_pattern::{BigPoint, LEAF_LEVEL, Leaf, Node, Pattern, Square, World};
use lidka_rules::Rule;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// Boards start at 2^10 cells wide, and larger ones repeat the same soup.
const SOUP_LEVEL: u32 = 10;
const LEAST_TIME: Duration = Duration::from_millis(500);

fn main() -> Result<(), Box<dyn Error>> {
    let largest: u32 = std::env::args().nth(1).map_or(Ok(65_536), |side| side.parse())?;
    let options = Options { engine: EngineChoice::Dense, ..Options::default() };
    let gpu = Gpu::default();
    println!("GPU: {}\nProcessor: {} threads\n", gpu.describe()?, options.threads);
    println!("{:>15}  {:>9}  {:>9}", "board", "GPU", "processor");

    let mut engines = [gpu.new_engine(&options, false)?, new_engine(&options)?];
    let mut root = soup(SOUP_LEVEL, &mut Xoshiro256PlusPlus::seed_from_u64(1));
    for side in (SOUP_LEVEL..31).map(|level| 1 << level).take_while(|&side| side <= largest) {
        let corner = BigPoint::new(-i64::from(side / 2), -i64::from(side / 2));
        let rule: Rule = format!("B3/S23:T{side},{side}").parse()?;
        let world = World::new(Pattern::new(root.clone(), corner), rule);
        let [on_gpu, on_processor] =
            engines.each_mut().map(|engine| match generations_a_second(engine.as_mut(), &world) {
                Ok(rate) => format!("{:.2e}", rate * f64::from(side).powi(2)),
                Err(error) => error.to_string(),
            });
        println!("{:>15}  {on_gpu:>9}  {on_processor:>9}", format!("{side} x {side}"));
        root = Node::branch([(); 4].map(|()| root.clone()));
    }
    Ok(())
}

/// Times ever longer runs from the same start, until one lasts [`LEAST_TIME`].
fn generations_a_second(engine: &mut dyn Engine, world: &World) -> Result<f64, EngineError> {
    let mut generations = 16u32;
    loop {
        engine.load(world)?;
        // The first generation also pays for the driver's compiler and for fresh memory.
        engine.advance(&1u8.into(), &Stop::new())?;
        let start = Instant::now();
        engine.advance(&generations.into(), &Stop::new())?;
        let time = start.elapsed();
        match generations.checked_mul(4) {
            Some(more) if time < LEAST_TIME => generations = more,
            _ => return Ok(f64::from(generations) / time.as_secs_f64()),
        }
    }
}

fn soup(level: u32, random: &mut impl Rng) -> Square {
    if level == LEAF_LEVEL {
        return Node::leaf(Leaf::from_plane(std::array::from_fn(|_| random.next_u32())));
    }
    Node::branch([(); 4].map(|()| soup(level - 1, random)))
}
