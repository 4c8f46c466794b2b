//! Engines that advance a world, and the automatic choice among them.

mod bytes;
mod dense;
mod engine;
mod hashlife;
mod options;
mod planes;
mod stop;
mod tiles;

pub use bytes::*;
pub use engine::{Engine, EngineError, Stats, TileReport};
pub use hashlife::*;
pub use lidka_kernel::Isa;
pub use options::{Accelerator, EngineChoice, Options};
pub use stop::Stop;
pub use tiles::Tiles;
pub use dense::Dense;

use lidka_pattern::World;
use num_bigint::BigUint;

/// The engine that `options` asks for, holding an empty world.
pub fn new_engine(options: &Options) -> Result<Box<dyn Engine>, EngineError> {
    Ok(match options.engine {
        EngineChoice::Dense => Box::new(Dense::new(options)),
        _ => Box::new(Tiles::new(options)),
    })
}

/// The world `by` generations later, with default options.
pub fn advance(world: &World, by: impl Into<BigUint>) -> Result<World, EngineError> {
    let mut engine = new_engine(&Options::default())?;
    engine.load(world)?;
    engine.advance(&by.into(), &Stop::new())?;
    engine.snapshot()
}
