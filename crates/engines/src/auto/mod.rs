//! The default engine, which races the others and follows whichever is ahead.
//!
//! Work is cut into slices of time. Most go to the *favourite*: the engine that, at its recent
//! rate, would finish first. The others get trials, which double in length, out of an allowance:
//! a few per cent of the time that the whole job is expected to take, and more the closer they
//! have come. A long job can therefore afford to let HashLife warm up at once, and a short one
//! hardly tries it. Each engine keeps its own place, so an unsuccessful trial costs the favourite
//! no reloading.

mod contender;
mod cycle;
mod direct;
mod pace;

use std::time::{Duration, Instant};

use lidka_pattern::{BigRect, Pattern, World};
use lidka_rules::Rule;
use num_bigint::BigUint;

use self::contender::{Contender, Kind, LEAF_MOVE, approximate, leaves};
pub(crate) use self::direct::Direct;
use self::pace::Pace;
use crate::{Engine, EngineError, Options, Stats, Stop, TileReport};

/// Times are in seconds.
const SHORTEST_SLICE: f64 = 150e-6;
const LONGEST_SLICE: f64 = 0.1;
/// The share of a job for an engine that may yet speed up, however slow it has been.
const BASE_SHARE: f64 = 0.02;
/// The further share for one that is as fast as the favourite.
const CLOSE_SHARE: f64 = 0.2;
/// However long the job, trials take no more than this many times the favourite's time...
const EARLY_MULTIPLE: f64 = 6.0;
/// ...up to this much, and then this share of the time that has passed.
const EARLY_SECONDS: f64 = 0.4;
const LATE_SHARE: f64 = 0.2;
/// Loading a GPU's driver and compiling shaders.
const GPU_START: f64 = 0.4;
/// Seconds to get the pattern out of an engine and into HashLife, for each byte that it uses.
const BYTE_MOVE: f64 = 2e-9;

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
    seconds: f64,
}

/// Who runs next, and for how long.
struct Turn {
    contender: usize,
    seconds: f64,
    /// For a trial, what is left of the allowance.
    allowance: Option<f64>,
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
        }
    }

    fn front_engine(&mut self) -> Option<&mut Box<dyn Engine>> {
        self.contenders[self.front?].engine.as_mut()
    }

    fn load_seconds(&self, contender: &Contender) -> f64 {
        let front_bytes = self
            .front
            .map_or(self.known_bytes(contender), |front| self.contenders[front].memory_bytes());
        match contender.kind {
            Kind::Direct => leaves(&self.known) * LEAF_MOVE,
            Kind::Gpu if contender.engine.is_none() => GPU_START + front_bytes as f64 * BYTE_MOVE,
            Kind::Hash | Kind::Gpu => front_bytes as f64 * BYTE_MOVE,
        }
    }

    /// A pattern that HashLife is expected to like is mostly shared, so far smaller than it seems.
    fn known_bytes(&self, contender: &Contender) -> usize {
        if contender.grace > 0.0 {
            0
        } else {
            (leaves(&self.known) * LEAF_MOVE / BYTE_MOVE) as usize
        }
    }

    /// Seconds for a contender to run up to the present from where it is, if it is loaded.
    fn catch_up_seconds(&self, contender: &Contender) -> Option<f64> {
        let behind = approximate(&(&self.generation - contender.generation.as_ref()?));
        Some(if behind == 0.0 { 0.0 } else { behind / contender.rate()? })
    }

    fn finish_seconds(&self, contender: &Contender, left: f64) -> f64 {
        let start =
            self.catch_up_seconds(contender).unwrap_or(f64::MAX).min(self.load_seconds(contender));
        contender.rate().map_or(f64::INFINITY, |rate| start + left / rate)
    }

    fn next_turn(&self, left: f64) -> Option<Turn> {
        let running = || {
            self.contenders.iter().enumerate().filter(|(_, contender)| contender.failure.is_none())
        };
        // Someone who has asked for many small steps will probably ask for as many again.
        let left =
            left.max(self.front.map_or(0.0, |front| self.contenders[front].run_length / 4.0));
        let finishes =
            running().map(|(index, contender)| (index, self.finish_seconds(contender, left)));
        let (favourite, finish) = finishes.min_by(|a, b| a.1.total_cmp(&b.1))?;
        let favourite_seconds =
            self.seconds - running().map(|(_, contender)| contender.trial_seconds).sum::<f64>();
        let cap =
            (EARLY_MULTIPLE * favourite_seconds).min(EARLY_SECONDS) + LATE_SHARE * self.seconds;

        for (index, contender) in running().filter(|&(index, _)| index != favourite) {
            let closeness = contender
                .rate()
                .zip(self.contenders[favourite].rate())
                .map_or(0.0, |(own, best)| (own / best).min(1.0));
            let share = CLOSE_SHARE * closeness
                + if contender.kind == Kind::Direct { 0.0 } else { BASE_SHARE };
            let allowance = (share * (self.seconds + finish)).min(cap) - contender.trial_seconds;
            let load = if self.is_stale(contender) { self.load_seconds(contender) } else { 0.0 };
            let seconds = (contender.trial_seconds / 2.0)
                .clamp(SHORTEST_SLICE, 10.0 * LONGEST_SLICE)
                .max(load);
            if allowance >= load + seconds {
                return Some(Turn { contender: index, seconds, allowance: Some(allowance) });
            }
        }
        let seconds = if running().count() == 1 {
            f64::MAX
        } else {
            (self.seconds / 4.0).clamp(SHORTEST_SLICE, LONGEST_SLICE)
        };
        Some(Turn { contender: favourite, seconds, allowance: None })
    }

    /// Whether a trial from where the contender stands would say little about the present.
    fn is_stale(&self, contender: &Contender) -> bool {
        let Some(generation) = &contender.generation else { return true };
        let behind = approximate(&(&self.generation - generation));
        let slow = self
            .catch_up_seconds(contender)
            .is_some_and(|seconds| seconds > 4.0 * contender.pace.seconds());
        behind > 0.0
            && (contender.kind != Kind::Hash
                || slow && behind > 4.0 * contender.run_length && contender.pace.seconds() > 0.005)
    }

    fn take_turn(&mut self, turn: &Turn, goal: &BigUint, stop: &Stop) -> Result<(), EngineError> {
        let contender = &self.contenders[turn.contender];
        let reload = match turn.allowance {
            Some(_) => self.is_stale(contender),
            None => self
                .catch_up_seconds(contender)
                .is_none_or(|seconds| seconds > self.load_seconds(contender) + SHORTEST_SLICE),
        };
        if reload && !self.bring_to_front(turn)? {
            return Ok(());
        }
        let contender = &mut self.contenders[turn.contender];
        let (Some(engine), Some(generation)) = (&mut contender.engine, &mut contender.generation)
        else {
            return Ok(());
        };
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
        contender.run_length += approximate(&done);
        *generation += done;
        if *generation > self.generation
            || *generation == self.generation && turn.allowance.is_none()
        {
            self.generation.clone_from(generation);
            self.front = Some(turn.contender);
        }
        Ok(())
    }

    /// Loads the present world into a contender, unless a look at that world changes the plan.
    fn bring_to_front(&mut self, turn: &Turn) -> Result<bool, EngineError> {
        let (world, leaves_before) = (self.snapshot()?, self.contenders[turn.contender].leaves);
        let contender = &mut self.contenders[turn.contender];
        let growth = leaves(&world) / leaves_before;
        if contender.kind == Kind::Direct && growth > 1.5 && self.front.is_some() {
            contender.assumed_rate =
                contender.rate().map(|rate| (rate / growth).max(contender::direct_rate(&world)));
            (contender.pace, contender.leaves) = (Pace::default(), leaves(&world));
            return Ok(false);
        }
        if contender.kind == Kind::Direct
            && turn.allowance.is_some_and(|allowance| allowance < leaves(&world) * LEAF_MOVE)
        {
            contender.trial_seconds += SHORTEST_SLICE;
            return Ok(false);
        }
        if contender.generation.is_some() {
            (contender.assumed_rate, contender.grace) = (contender.rate(), SHORTEST_SLICE);
            contender.pace = Pace::default();
        }
        if self.front == Some(turn.contender) {
            self.front = None;
        }
        contender.failure = contender.load(&world, &self.options).err();
        Ok(contender.failure.is_none())
    }

    /// The budget is for all engines together, and the one in front needs it most.
    fn share_memory(&mut self) {
        let tight = self.contenders.iter().map(Contender::memory_bytes).sum::<usize>()
            > self.options.memory / 2;
        for (index, contender) in self.contenders.iter_mut().enumerate() {
            if Some(index) != self.front
                && (contender.failure.is_some()
                    || tight && contender.memory_bytes() > self.options.memory / 8)
            {
                contender.unload();
            }
        }
    }

    /// Why no engine can go on. Running out of memory says more than any other reason.
    fn failure(&self) -> EngineError {
        let failures = || self.contenders.iter().filter_map(|contender| contender.failure.as_ref());
        let generation = self.generation.clone();
        match failures()
            .find(|failure| matches!(failure, EngineError::OutOfMemory { .. }))
            .or(failures().next())
        {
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
        (self.generation, self.front) = (world.generation.clone(), None);
        Ok(())
    }

    fn advance(&mut self, by: &BigUint, stop: &Stop) -> Result<BigUint, EngineError> {
        let (start, goal) = (self.generation.clone(), &self.generation + by);
        if !self.measured && *by != BigUint::ZERO {
            self.contenders
                .iter_mut()
                .for_each(|contender| contender.guess(&self.known, approximate(by)));
            (self.measured, self.seconds) = (true, 0.0);
        }
        while self.generation < goal {
            let turn = self
                .next_turn(approximate(&(&goal - &self.generation)))
                .ok_or_else(|| self.failure())?;
            let started = Instant::now();
            self.take_turn(&turn, &goal, stop)?;
            let seconds = started.elapsed().as_secs_f64();
            self.seconds += seconds;
            if turn.allowance.is_some() {
                self.contenders[turn.contender].trial_seconds += seconds;
            }
            self.share_memory();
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
            self.known = engine.snapshot()?;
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
        Stats { memory_bytes: self.contenders.iter().map(Contender::memory_bytes).sum(), ..stats }
    }

    fn tiles(&self, view: &BigRect, limit: usize) -> Vec<TileReport> {
        let engine = self.front.and_then(|front| self.contenders[front].engine.as_ref());
        engine.map_or_else(Vec::new, |engine| engine.tiles(view, limit))
    }
}
