//! What every engine offers.

use lidka_pattern::{BigRect, World};
use num_bigint::BigUint;

use crate::Stop;

/// Advances a world. Which engine does it, and how, never changes the result.
///
/// A new engine holds an empty world. Cells outside a bounded grid are dropped on loading.
pub trait Engine: Send {
    /// Replaces the world. After an error, load again before any other call.
    fn load(&mut self, world: &World) -> Result<(), EngineError>;

    /// The same, but it may give up if `stop` is cancelled, and then returns `false` and must be
    /// loaded again.
    fn load_unless_cancelled(&mut self, world: &World, _stop: &Stop) -> Result<bool, EngineError> {
        self.load(world).map(|()| true)
    }

    /// Runs `by` generations and returns how many were done: fewer only if `stop` asked for it.
    /// The engine holds a whole generation afterwards, even after running out of memory.
    fn advance(&mut self, by: &BigUint, stop: &Stop) -> Result<BigUint, EngineError>;

    /// The present world. Within [`lidka_pattern::unless_cancelled`] it may be given up, which
    /// leaves the engine as it was.
    fn snapshot(&mut self) -> Result<World, EngineError>;

    fn population(&mut self) -> Result<BigUint, EngineError> {
        Ok(self.snapshot()?.pattern.population())
    }

    fn bounds(&mut self) -> Result<Option<BigRect>, EngineError> {
        Ok(self.snapshot()?.pattern.bounds())
    }

    fn stats(&self) -> Stats;

    /// Replaces the budget that it was made with, from its next call on.
    fn limit_memory(&mut self, _bytes: usize) {}

    /// The share of its recent work that was on cells which it had not met before, if it knows.
    fn novelty(&self) -> Option<f64> {
        None
    }

    /// Up to `limit` of the tiles that touch `view`, for showing the engine at work. Engines
    /// without tiles have none.
    fn tiles(&self, _view: &BigRect, _limit: usize) -> Vec<TileReport> {
        Vec::new()
    }
}

/// What an engine is doing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    /// `tiles`, `dense`, `hash` or `gpu`.
    pub engine: &'static str,
    pub memory_bytes: usize,
    /// The threads that shared the last step.
    pub workers: usize,
    pub awake_tiles: usize,
    pub sleeping_tiles: usize,
}

/// A tile and whether it is being computed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TileReport {
    pub area: BigRect,
    pub awake: bool,
}

/// Why an engine cannot go on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EngineError {
    #[error("the {engine} engine cannot run this: {reason}")]
    Unsupported { engine: &'static str, reason: String },
    #[error(
        "out of memory at generation {generation}: the pattern no longer fits in {} MB",
        budget_bytes.div_ceil(1 << 20)
    )]
    OutOfMemory { budget_bytes: usize, generation: BigUint },
    #[error(
        "the pattern has outgrown the {engine} engine's coordinates at generation {generation}"
    )]
    OutOfRange { engine: &'static str, generation: BigUint },
    /// The engine holds no world any more: load a checkpoint into another.
    #[error("the GPU was lost: {0}")]
    DeviceLost(String),
}

impl EngineError {
    pub fn unsupported(engine: &'static str, reason: impl Into<String>) -> Self {
        Self::Unsupported { engine, reason: reason.into() }
    }
}
