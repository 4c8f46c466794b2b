//! Carries a run on, on the processor, if the GPU is lost.

use std::time::{Duration, Instant};

use lidka_pattern::{BigRect, Pattern, World};
use lidka_rules::Rule;
use num_bigint::BigUint;

use crate::auto::Direct;
use crate::{Engine, EngineError, Options, Stats, Stop};

/// Checkpoints take at most one part in this many of the time.
const CHECKPOINT_SHARE: u32 = 50;
const LEAST_BETWEEN_CHECKPOINTS: Duration = Duration::from_secs(5);

pub struct GpuGuard {
    options: Options,
    engine: Box<dyn Engine>,
    checkpoint: World,
    generation: BigUint,
    checkpoint_due: Instant,
}

impl GpuGuard {
    pub fn new(options: &Options, hardware_only: bool) -> Result<Self, EngineError> {
        let missing = || {
            EngineError::unsupported(
                "gpu",
                "this lidka was built without it; install with `--features gpu`",
            )
        };
        Ok(Self {
            options: options.clone(),
            engine: options
                .accelerator
                .as_ref()
                .ok_or_else(missing)?
                .new_engine(options, hardware_only)?,
            checkpoint: World::new(Pattern::empty(), Rule::life()),
            generation: BigUint::ZERO,
            checkpoint_due: Instant::now(),
        })
    }

    /// Does `call`; after a loss, does it again on the processor, once that has caught up.
    fn guarded<T>(
        &mut self,
        call: impl Fn(&mut dyn Engine) -> Result<T, EngineError>,
    ) -> Result<T, EngineError> {
        let result = call(&mut *self.engine);
        if !matches!(result, Err(EngineError::DeviceLost(_))) {
            return result;
        }
        self.engine = Box::new(Direct::new(&self.options, true));
        // A snapshot that is cancelled must not leave this half done.
        let never = Stop::new();
        let catch_up = || {
            self.engine.load(&self.checkpoint)?;
            self.engine.advance(&(&self.generation - &self.checkpoint.generation), &never)
        };
        never.unless_cancelled(catch_up).transpose()?;
        call(&mut *self.engine)
    }

    fn schedule_checkpoint(&mut self, last_took: Duration) {
        self.checkpoint_due =
            Instant::now() + (last_took * CHECKPOINT_SHARE).max(LEAST_BETWEEN_CHECKPOINTS);
    }
}

impl Engine for GpuGuard {
    fn load(&mut self, world: &World) -> Result<(), EngineError> {
        let started = Instant::now();
        (self.checkpoint, self.generation) = (world.clone(), world.generation.clone());
        self.guarded(|engine| engine.load(world))?;
        self.schedule_checkpoint(started.elapsed());
        Ok(())
    }

    fn advance(&mut self, by: &BigUint, stop: &Stop) -> Result<BigUint, EngineError> {
        let mut left = by.clone();
        loop {
            if Instant::now() >= self.checkpoint_due {
                stop.unless_cancelled(|| self.snapshot()).transpose()?;
            }
            let slice = stop.within(LEAST_BETWEEN_CHECKPOINTS);
            let done = self.guarded(|engine| engine.advance(&left, &slice))?;
            self.generation += &done;
            left -= done;
            if left == BigUint::ZERO || stop.requested() {
                return Ok(by - left);
            }
        }
    }

    fn snapshot(&mut self) -> Result<World, EngineError> {
        let started = Instant::now();
        self.checkpoint = self.guarded(|engine| engine.snapshot())?;
        self.schedule_checkpoint(started.elapsed());
        Ok(self.checkpoint.clone())
    }

    fn population(&mut self) -> Result<BigUint, EngineError> {
        self.guarded(|engine| engine.population())
    }

    fn bounds(&mut self) -> Result<Option<BigRect>, EngineError> {
        self.guarded(|engine| engine.bounds())
    }

    fn stats(&self) -> Stats {
        self.engine.stats()
    }
}
