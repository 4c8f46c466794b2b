//! An engine that takes part in the race, and what is known of its speed.

use lidka_pattern::World;
use lidka_rules::{Joins, Topology, Transition};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::direct::Direct;
use super::pace::Pace;
use crate::gpu_guard::GpuGuard;
use crate::{Engine, EngineError, HashLife, Options};

/// Seconds to move one leaf of a pattern from one engine to another.
pub const LEAF_MOVE: f64 = 0.7e-6;
/// Smaller patterns are quicker to try than to examine.
const WORTH_EXAMINING: f64 = 2000.0;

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
}

pub struct Contender {
    pub kind: Kind,
    /// Made on first use, and kept across loads for the sake of its caches.
    pub engine: Option<Box<dyn Engine>>,
    /// The generation of the present run that the engine holds.
    pub generation: Option<BigUint>,
    /// The generations that it has run since it was last loaded.
    pub run_length: f64,
    pub pace: Pace,
    /// The rate to go by until `pace` has one.
    pub assumed_rate: Option<f64>,
    /// HashLife starts slowly, so `assumed_rate` holds for this many seconds whatever `pace` says.
    pub grace: f64,
    /// The pattern's leaves when `assumed_rate` or `pace` was last up to date.
    pub leaves: f64,
    /// Seconds spent on it while it was not the favourite.
    pub trial_seconds: f64,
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
        if matches!(world.rule.transition(), Transition::Local(_)) { 18e-9 } else { 1e-6 };
    1.0 / (leaves(world) * per_leaf)
}

impl Contender {
    pub fn new(kind: Kind) -> Self {
        Self {
            kind,
            engine: None,
            generation: None,
            run_length: 0.0,
            pace: Pace::default(),
            assumed_rate: None,
            grace: 0.0,
            leaves: 1.0,
            trial_seconds: 0.0,
            failure: None,
        }
    }

    /// Forgets all measurements, and guesses from a world that is to be run for `generations`.
    pub fn guess(&mut self, world: &World, generations: f64) {
        *self = Self { engine: self.engine.take(), leaves: leaves(world), ..Self::new(self.kind) };
        match self.kind {
            Kind::Direct => self.assumed_rate = Some(direct_rate(world)),
            // A tree that shares most of its leaves is regular in space, so probably in time too.
            Kind::Hash if self.leaves > WORTH_EXAMINING => {
                let sharing = self.leaves * size_of::<lidka_pattern::Node>() as f64
                    / world.pattern.heap_bytes() as f64;
                if sharing > 1.0 {
                    self.assumed_rate = Some(2.0 * sharing * direct_rate(world));
                    self.grace = self.leaves * LEAF_MOVE + generations / direct_rate(world) / 4.0;
                }
            }
            _ => {}
        }
    }

    pub fn rate(&self) -> Option<f64> {
        let assumed = self.assumed_rate.filter(|_| self.pace.seconds() < self.grace);
        match self.pace.rate() {
            Some(rate) => Some(rate.max(assumed.unwrap_or(0.0))),
            None if self.kind == Kind::Direct => self.assumed_rate,
            None => assumed,
        }
    }

    pub fn load(&mut self, world: &World, options: &Options) -> Result<(), EngineError> {
        self.generation = None;
        let engine = match self.engine.take() {
            Some(engine) => engine,
            None => match self.kind {
                Kind::Direct => Box::new(Direct::new(options, true)) as Box<dyn Engine>,
                Kind::Hash => Box::new(HashLife::new(options)),
                Kind::Gpu => Box::new(GpuGuard::new(options, true)?),
            },
        };
        self.engine.insert(engine).load(world)?;
        self.generation = Some(world.generation.clone());
        (self.run_length, self.leaves) = (0.0, leaves(world));
        Ok(())
    }

    pub fn unload(&mut self) {
        (self.engine, self.generation) = (None, None);
    }

    pub fn memory_bytes(&self) -> usize {
        self.engine.as_ref().map_or(0, |engine| engine.stats().memory_bytes)
    }
}
