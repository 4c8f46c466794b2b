//! An engine that takes part in the race, and what is known of its speed.

use lidka_pattern::World;
use lidka_rules::{Joins, Topology, Transition};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::direct::Direct;
use super::pace::Pace;
use crate::gpu_guard::GpuGuard;
use crate::{Engine, EngineError, HashLife, Options, Stop};

/// Times are in seconds. Moving one leaf of a pattern into tiles.
const LEAF_MOVE: f64 = 0.7e-6;
/// Loading a GPU's driver and compiling shaders.
const GPU_START: f64 = 0.4;
/// HashLife's first step, for each distinct node of the pattern and for each cell in those.
const NODE_STEP: f64 = 1.2e-6;
const CELL_STEP: f64 = 15e-9;
/// An engine's first moments go on page faults and cold caches, and say nothing of its rate.
const COLD_START: f64 = 1e-3;
/// Smaller patterns are quicker to try than to examine.
const WORTH_EXAMINING: f64 = 2000.0;

/// In bytes.
const WORTH_TRIMMING: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Direct,
    Hash,
    Gpu,
}

impl Kind {
    pub fn takes(self, world: &World, options: &Options) -> bool {
        match (self, world.rule.transition(), world.rule.topology()) {
            (Self::Direct, ..)
            | (Self::Hash, Transition::Local(_) | Transition::Tree(_), Topology::Open) => true,
            (Self::Gpu, Transition::Local(rule), Topology::Bounded(grid)) => {
                options.accelerator.is_some()
                    && rule.states == 2
                    && matches!(grid.joins, Joins::Plane | Joins::Torus { .. })
            }
            _ => false,
        }
    }

    /// A guess at the seconds until an engine that is given `world` shows progress. To see how
    /// much of a pattern is shared takes time too, so that is done only if the guess would
    /// otherwise exceed `affordable`.
    pub fn start_seconds(self, world: &World, affordable: f64) -> f64 {
        let leaves = leaves(world);
        match self {
            Self::Direct | Self::Gpu => leaves * LEAF_MOVE,
            Self::Hash => {
                let cells = world.pattern.root().map_or(0, |root| root.saturating_population());
                let unshared = 2.0 * leaves * NODE_STEP + cells as f64 * CELL_STEP;
                if unshared <= affordable || leaves < WORTH_EXAMINING {
                    return unshared;
                }
                let nodes = (world.pattern.heap_bytes() / size_of::<lidka_pattern::Node>()) as f64;
                nodes * NODE_STEP + (nodes / leaves).min(1.0) * cells as f64 * CELL_STEP
            }
        }
    }
}

pub struct Contender {
    pub kind: Kind,
    /// Made on first use, and kept across loads for the sake of its caches.
    pub engine: Option<Box<dyn Engine>>,
    /// The generation of the present run that the engine holds.
    pub generation: Option<BigUint>,
    pub pace: Pace,
    /// The rate to go by until `pace` has one.
    pub assumed_rate: Option<f64>,
    /// Engines start slowly, so `assumed_rate` holds for this many seconds whatever `pace` says.
    pub grace: f64,
    /// The pattern's leaves when `assumed_rate` or `pace` was last up to date.
    pub leaves: f64,
    /// From [`Kind::start_seconds`].
    pub start_seconds: f64,
    /// The seconds that its trials took, less what their generations would have cost the favourite.
    pub loss: f64,
    pub failure: Option<EngineError>,
}

pub fn leaves(world: &World) -> f64 {
    world.pattern.root().map_or(1.0, |root| root.saturating_leaves().into())
}

/// Far beyond any run that ends cell by cell, yet safe to add and multiply.
pub fn approximate(generations: &BigUint) -> f64 {
    generations.to_f64().unwrap_or(f64::INFINITY).min(1e200)
}

/// A cautious guess at the generations a second of direct stepping: every leaf is awake.
pub fn direct_rate(world: &World) -> f64 {
    let per_leaf =
        if matches!(world.rule.transition(), Transition::Local(_)) { 22e-9 } else { 1e-6 };
    1.0 / (leaves(world) * per_leaf)
}

impl Contender {
    pub fn new(kind: Kind) -> Self {
        Self {
            kind,
            engine: None,
            generation: None,
            pace: Pace::default(),
            assumed_rate: None,
            grace: 0.0,
            leaves: 1.0,
            start_seconds: 0.0,
            loss: 0.0,
            failure: None,
        }
    }

    /// Forgets all measurements, and guesses from the world instead.
    pub fn guess(&mut self, world: &World, affordable: f64) {
        *self = Self {
            engine: self.engine.take(),
            leaves: leaves(world),
            assumed_rate: (self.kind == Kind::Direct).then(|| direct_rate(world)),
            start_seconds: self.kind.start_seconds(world, affordable),
            ..Self::new(self.kind)
        };
    }

    pub fn rate(&self) -> Option<f64> {
        let assumed = self.assumed_rate.filter(|_| self.pace.seconds() <= self.grace);
        match if self.kind == Kind::Hash { self.pace.rate() } else { self.pace.smooth_rate() } {
            Some(rate) => Some(rate.max(assumed.unwrap_or(0.0))),
            None if self.kind == Kind::Direct => self.assumed_rate,
            None => assumed,
        }
    }

    /// The seconds to make its engine, if that is yet to be done.
    pub fn creation_seconds(&self) -> f64 {
        if self.kind == Kind::Gpu && self.engine.is_none() { GPU_START } else { 0.0 }
    }

    /// The generations that it will report next, if it reports them in lumps.
    pub fn next_lump(&self, is_fresh: bool) -> f64 {
        match self.kind {
            Kind::Hash if is_fresh => HashLife::FIRST_STEP.into(),
            Kind::Hash => self.pace.generations().max(HashLife::FIRST_STEP.into()),
            Kind::Direct | Kind::Gpu => 0.0,
        }
    }

    /// If it is cancelled, it is left with no `generation`.
    pub fn load(
        &mut self,
        world: &World,
        options: &Options,
        stop: &Stop,
    ) -> Result<(), EngineError> {
        self.generation = None;
        let engine = match self.engine.take() {
            Some(engine) => engine,
            None => match self.kind {
                Kind::Direct => Box::new(Direct::new(options, true)) as Box<dyn Engine>,
                Kind::Hash => Box::new(HashLife::new(options)),
                Kind::Gpu => Box::new(GpuGuard::new(options, true)?),
            },
        };
        let engine = self.engine.insert(engine);
        engine.limit_memory(options.memory);
        if !engine.load_unless_cancelled(world, stop)? {
            return Ok(());
        }
        self.generation = Some(world.generation.clone());
        // An assumption that the last load did nothing to confirm is not made again.
        self.assumed_rate = if self.kind == Kind::Direct { self.rate() } else { self.pace.rate() };
        self.grace = if self.kind == Kind::Direct {
            self.start_seconds.max(COLD_START)
        } else {
            self.start_seconds
        };
        (self.pace, self.leaves) = (Pace::default(), leaves(world));
        Ok(())
    }

    pub fn unload(&mut self) {
        let was_large = self.memory_bytes() >= WORTH_TRIMMING;
        (self.engine, self.generation) = (None, None);
        if was_large {
            crate::heap::trim();
        }
    }

    pub fn memory_bytes(&self) -> usize {
        self.engine.as_ref().map_or(0, |engine| engine.stats().memory_bytes)
    }
}
