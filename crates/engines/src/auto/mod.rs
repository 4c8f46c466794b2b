//! The default engine, which races the others and follows whichever is ahead.
//!
//! Work is cut into slices of time. The *favourite* is the engine that, at its recent rate, would
//! finish first. The others get trials, for as long as what they *lose* stays within an allowance
//! of a few per cent of the job. A trial starts from the present world and its generations count,
//! so an engine that is nearly as fast as the favourite loses little and can go on for long. That
//! suits HashLife, which starts slowly and then speeds up: a long job lets it warm up at once, and
//! a short one hardly tries it, unless the tiles find that their work keeps recurring.

mod contender;
mod cycle;
mod direct;
mod memory;
mod pace;
mod schedule;

use std::time::{Duration, Instant};

use lidka_pattern::{BigRect, Pattern, World};
use lidka_rules::Rule;
use num_bigint::BigUint;

use self::contender::{Contender, Kind, approximate, direct_rate, leaves};
pub(crate) use self::direct::Direct;
use self::pace::Pace;
use self::schedule::{Turn, allowance};
use crate::{Engine, EngineError, Options, Stats, Stop, TileReport};

/// A pattern that has grown by more than this has slowed direct stepping since it was timed.
const GROWTH: f64 = 1.25;

/// Chooses among the other engines by measuring them, and switches during a run.
pub struct Auto {
    options: Options,
    contenders: Vec<Contender>,
    /// The last world that was loaded or taken from an engine.
    known: World,
    generation: BigUint,
    /// The contender that holds `generation`; `None` if `known` is the present.
    front: Option<usize>,
    /// Whether the contenders' rates are for a world like this one.
    measured: bool,
    /// The time spent since they were first measured, and the generations run in it.
    seconds: f64,
    generations_run: f64,
    /// The size of the last world that passed between engines, if it is large.
    handover_bytes: usize,
}

impl Auto {
    pub fn new(options: &Options) -> Self {
        Self {
            options: options.clone(),
            contenders: vec![Contender::new(Kind::Direct)],
            known: World::new(Pattern::empty(), Rule::life()),
            generation: BigUint::ZERO,
            front: None,
            measured: false,
            seconds: 0.0,
            generations_run: 0.0,
            handover_bytes: 0,
        }
    }

    fn front_engine(&mut self) -> Option<&mut Box<dyn Engine>> {
        self.contenders[self.front?].engine.as_mut()
    }

    /// Starts the race afresh, for a job of `generations`.
    fn guess(&mut self, generations: f64) {
        let affordable = allowance(Kind::Hash, 0.0, 0.0, generations / direct_rate(&self.known));
        self.contenders.iter_mut().for_each(|contender| contender.guess(&self.known, affordable));
        (self.measured, self.seconds, self.generations_run) = (true, 0.0, 0.0);
    }

    fn take_turn(&mut self, turn: &Turn, goal: &BigUint, stop: &Stop) -> Result<(), EngineError> {
        if turn.reload && !self.bring_to_front(turn, stop)? {
            return Ok(());
        }
        let budget = self.budget_for(turn.contender);
        let contender = &mut self.contenders[turn.contender];
        let (Some(engine), Some(generation)) = (&mut contender.engine, &mut contender.generation)
        else {
            return Ok(());
        };
        engine.limit_memory(budget);
        let started = Instant::now();
        let slice = stop.within(Duration::try_from_secs_f64(turn.seconds).unwrap_or(Duration::MAX));
        let done = match engine.advance(&(goal - &*generation), &slice) {
            Ok(done) => done,
            Err(error) => {
                let (EngineError::OutOfMemory { generation: reached, .. }
                | EngineError::OutOfRange { generation: reached, .. }) = &error
                else {
                    return Err(error);
                };
                let done = reached - &*generation;
                contender.failure = Some(error);
                done
            }
        };
        contender.pace.record(started.elapsed().as_secs_f64(), approximate(&done));
        *generation += done;
        if *generation > self.generation || *generation == self.generation && turn.trial.is_none() {
            self.generation.clone_from(generation);
            self.front = Some(turn.contender);
        }
        Ok(())
    }

    /// Loads the present world into a contender, unless a look at that world changes the plan.
    fn bring_to_front(&mut self, turn: &Turn, stop: &Stop) -> Result<bool, EngineError> {
        let Some(world) = stop.unless_cancelled(|| self.snapshot()).transpose()? else {
            return Ok(false);
        };
        if let Some(front) = self.front.filter(|&front| self.contenders[front].kind == Kind::Direct)
        {
            // Its rate was measured on the pattern as it is now, not as it was loaded.
            self.contenders[front].leaves = leaves(&world);
        }
        match self.front {
            // An engine that has run out of memory must not keep it while the next one loads.
            Some(front) if self.contenders[front].failure.is_some() => self.vacate_front()?,
            Some(_) => self.note_handover(),
            None => {}
        }
        let options = Options { memory: self.budget_for(turn.contender), ..self.options.clone() };
        let contender = &mut self.contenders[turn.contender];
        let growth = leaves(&world) / contender.leaves;
        if growth > GROWTH {
            let affordable = turn.trial.as_ref().map_or(0.0, |trial| trial.affordable);
            contender.start_seconds = contender.kind.start_seconds(&world, affordable);
            contender.assumed_rate = contender.rate().map(|rate| rate / growth);
            (contender.pace, contender.leaves) = (Pace::default(), leaves(&world));
            return Ok(false);
        }
        if self.front == Some(turn.contender) {
            self.front = None;
        }
        contender.failure = contender.load(&world, &options, stop).err();
        Ok(contender.generation.is_some())
    }

    /// Why no engine can go on. HashLife reaches furthest, so its reason says the most.
    fn failure(&self) -> EngineError {
        let last_resort = self.contenders.iter().rfind(|contender| contender.kind != Kind::Gpu);
        let generation = self.generation.clone();
        match last_resort.and_then(|contender| contender.failure.as_ref()) {
            Some(EngineError::OutOfMemory { .. }) | None => {
                EngineError::OutOfMemory { budget_bytes: self.options.memory, generation }
            }
            Some(failure) => failure.clone(),
        }
    }
}

impl Engine for Auto {
    fn load(&mut self, world: &World) -> Result<(), EngineError> {
        let same_rule = world.rule == self.known.rule;
        let is_present = same_rule
            && world.generation == self.generation
            && self.known.generation == self.generation;
        if is_present
            && world.pattern.is_same_tree(&self.known.pattern)
            && self.contenders.iter().all(|c| c.failure.is_none())
        {
            return Ok(());
        }
        // After a small edit, what was measured still holds.
        self.measured &= is_present && (0.8..1.25).contains(&(leaves(world) / leaves(&self.known)));
        if !same_rule || self.contenders.len() == 1 {
            let kinds = [Kind::Direct, Kind::Hash, Kind::Gpu]
                .into_iter()
                .filter(|kind| kind.takes(world, &self.options));
            self.contenders = kinds.map(Contender::new).collect();
            self.measured = false;
        }
        for contender in &mut self.contenders {
            (contender.generation, contender.failure) = (None, None);
        }
        self.known = world.clipped_to_grid();
        (self.generation, self.front, self.handover_bytes) = (world.generation.clone(), None, 0);
        Ok(())
    }

    fn advance(&mut self, by: &BigUint, stop: &Stop) -> Result<BigUint, EngineError> {
        let (start, goal) = (self.generation.clone(), &self.generation + by);
        if !self.measured && *by != BigUint::ZERO {
            self.guess(approximate(by));
        }
        while self.generation < goal {
            let turn = self
                .next_turn(approximate(&(&goal - &self.generation)))
                .ok_or_else(|| self.failure())?;
            let (started, before) = (Instant::now(), self.generation.clone());
            self.take_turn(&turn, &goal, stop)?;
            let seconds = started.elapsed().as_secs_f64();
            self.seconds += seconds;
            let gained = approximate(&(&self.generation - before));
            self.generations_run += gained;
            if let Some(trial) = &turn.trial {
                let loss = &mut self.contenders[turn.contender].loss;
                *loss = (*loss + seconds - gained / trial.favourite_rate).max(0.0);
            }
            self.share_memory(&turn)?;
            if stop.requested() {
                break;
            }
        }
        Ok(&self.generation - start)
    }

    fn snapshot(&mut self) -> Result<World, EngineError> {
        if self.known.generation != self.generation
            && let Some(engine) = self.front_engine()
        {
            let world = engine.snapshot()?;
            // An engine that failed while reloading itself has lost its world.
            if world.generation != self.generation {
                return Err(self.failure());
            }
            self.known = world;
        }
        Ok(self.known.clone())
    }

    fn population(&mut self) -> Result<BigUint, EngineError> {
        let is_known = self.known.generation == self.generation;
        match self.front_engine().filter(|_| !is_known) {
            Some(engine) => engine.population(),
            None => Ok(self.known.pattern.population()),
        }
    }

    fn bounds(&mut self) -> Result<Option<BigRect>, EngineError> {
        let is_known = self.known.generation == self.generation;
        match self.front_engine().filter(|_| !is_known) {
            Some(engine) => engine.bounds(),
            None => Ok(self.known.pattern.bounds()),
        }
    }

    fn stats(&self) -> Stats {
        let engine = self.front.and_then(|front| self.contenders[front].engine.as_ref());
        let stats =
            engine.map_or(Stats { engine: "auto", ..Stats::default() }, |engine| engine.stats());
        Stats { memory_bytes: self.held_bytes(), ..stats }
    }

    fn tiles(&self, view: &BigRect, limit: usize) -> Vec<TileReport> {
        let engine = self.front.and_then(|front| self.contenders[front].engine.as_ref());
        engine.map_or_else(Vec::new, |engine| engine.tiles(view, limit))
    }
}
