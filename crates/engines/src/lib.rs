//! Engines that advance a world, and the automatic choice among them.
//!
//! ```
//! use lidka_engines::advance;
//! use lidka_pattern::{Pattern, World};
//! use lidka_rules::Rule;
//!
//! let r_pentomino = Pattern::from_points([(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)]);
//! let settled = advance(&World::new(r_pentomino, Rule::life()), 1103u32)?;
//! assert_eq!(settled.pattern.population(), 116u32.into());
//! # Ok::<(), lidka_engines::EngineError>(())
//! ```
//!
//! To step repeatedly, or to cancel, keep an [`Engine`] from [`new_engine`].

mod auto;
mod batch;
mod bytes;
mod dense;
mod engine;
mod gpu_guard;
mod hashlife;
mod heap;
mod linger;
mod options;
mod planes;
mod stop;
mod tiles;

pub use auto::Auto;
pub use batch::step_batch;
pub use bytes::ByteTiles;
pub use dense::Dense;
pub use engine::{Engine, EngineError, Stats, TileReport};
pub use hashlife::HashLife;
pub use lidka_kernel::Isa;
use lidka_pattern::World;
use num_bigint::BigUint;
pub use options::{Accelerator, EngineChoice, Options};
pub use stop::Stop;
pub use tiles::Tiles;

/// The engine that `options` asks for, holding an empty world.
pub fn new_engine(options: &Options) -> Result<Box<dyn Engine>, EngineError> {
    Ok(match options.engine {
        EngineChoice::Auto => Box::new(Auto::new(options)),
        EngineChoice::Dense => Box::new(Dense::new(options)),
        EngineChoice::Tiles => Box::new(auto::Direct::new(options, false)),
        EngineChoice::Hash => Box::new(HashLife::new(options)),
        EngineChoice::Gpu => Box::new(gpu_guard::GpuGuard::new(options, false)?),
    })
}

/// The world `by` generations later, with default options.
pub fn advance(world: &World, by: impl Into<BigUint>) -> Result<World, EngineError> {
    let mut engine = Auto::new(&Options::default());
    engine.load(world)?;
    engine.advance(&by.into(), &Stop::new())?;
    engine.snapshot()
}
