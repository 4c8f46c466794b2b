//! A board's thread: its clock, its engine and the supervisor of that engine.
//!
//! The session's timeline holds the checkpoints, so after a panic the worker only has to drop its
//! engine and take the same order again.

mod overlay;
mod survey;

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use lidka_engines::{Engine, EngineChoice, EngineError, Options, Stop};
use lidka_formats::number::grouped;
use lidka_pattern::{BigRect, World};
use lidka_session::protocol::Effect;
use lidka_session::{Checkpoint, Order, Speed};
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use crate::EngineMaker;
use crate::threads::{catch, spawn};
use crate::universe::{State, Universe};

/// A long order is shown, and checkpointed, after this long, and then half as often each time.
const FIRST_SLICE: Duration = Duration::from_millis(100);
const LONGEST_SLICE: Duration = Duration::from_millis(1600);
/// A pause this long is taken as a chance to prepare for stepping back.
const LULL: Duration = Duration::from_millis(150);
/// At full speed, steps stop doubling here, or the generation would gain 20 digits a second.
const LONGEST_FRAME_STEP_BITS: u64 = 33;
/// This many failures within [`RECURRENCE`] pause the board.
const MOST_FAILURES: usize = 3;
const RECURRENCE: Duration = Duration::from_secs(60);
const CAUSES_KEPT: usize = 8;

pub(crate) fn start(universe: Arc<Universe>, new_engine: EngineMaker) -> io::Result<()> {
    let mut worker = Worker {
        choice: universe.engine_options.engine,
        universe,
        new_engine,
        engine: None,
        must_switch: false,
        held: None,
        last_tick: None,
        frame_step: 1u8.into(),
        slice: FIRST_SLICE,
        snapshot_time: Duration::ZERO,
        lull: None,
        failures: Vec::new(),
    };
    spawn("board", move || {
        while let Some(task) = worker.next_task() {
            worker.supervise(task);
        }
    })
}

enum Task {
    Tick,
    Advance { order: Order, stop: Stop, purpose: Purpose },
    ReportTiles { world: World, revision: u64, areas: Vec<(u64, BigRect)> },
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Target,
    /// A step of a run at full speed, whose length is the worker's to choose.
    Frame,
    Groundwork,
}

/// A pause at one revision of the board.
struct Lull {
    revision: u64,
    since: Instant,
    prepared: bool,
}

struct Worker {
    universe: Arc<Universe>,
    new_engine: EngineMaker,
    engine: Option<Box<dyn Engine>>,
    /// The kind of engine for the next task, and whether the present one is of another.
    choice: EngineChoice,
    must_switch: bool,
    /// The world that the engine is known to hold.
    held: Option<World>,
    last_tick: Option<Instant>,
    frame_step: BigUint,
    slice: Duration,
    snapshot_time: Duration,
    lull: Option<Lull>,
    failures: Vec<Instant>,
}

impl Worker {
    /// Sleeps until there is something to do; `None` once the board has closed.
    fn next_task(&mut self) -> Option<Task> {
        let universe = Arc::clone(&self.universe);
        let mut state = universe.state();
        state.in_flight = None;
        while !state.closed {
            match self.choose(&state) {
                Ok(task) => {
                    if let Task::Advance { order, stop, .. } = &task {
                        state.in_flight = Some((order.clone(), stop.clone()));
                    }
                    return Some(task);
                }
                Err(wait) => state = universe.wait(state, wait),
            }
        }
        None
    }

    /// The most urgent task, or else how long there will be none unless the board changes.
    fn choose(&mut self, state: &State) -> Result<Task, Option<Duration>> {
        let session = &state.session;
        let (revision, order) = (session.revision(), session.order());
        if !session.is_running() {
            (self.last_tick, self.frame_step) = (None, 1u8.into());
        }
        let areas = overlay::unreported_areas(state);
        if !areas.is_empty() && (order.is_none() || self.holds(session.world())) {
            if !self.holds(session.world()) {
                self.pick_engine(state, session.world(), &BigUint::ZERO);
            }
            return Ok(Task::ReportTiles { world: session.world().clone(), revision, areas });
        }
        if let Some(order) = order {
            self.pick_engine(state, &order.from, &order.by);
            let at_full_speed = session.is_running() && session.speed.is_unlimited();
            let purpose = if at_full_speed { Purpose::Frame } else { Purpose::Target };
            return Ok(Task::Advance { order, stop: Stop::new(), purpose });
        }
        self.slice = FIRST_SLICE;
        if session.awaits_tick() {
            return self.await_tick(session.speed);
        }
        self.lull.take_if(|lull| lull.revision != revision);
        let lull =
            self.lull.get_or_insert(Lull { revision, since: Instant::now(), prepared: false });
        // Groundwork would move the engine away from the generation that an overlay shows.
        let is_wanted = !lull.prepared
            && state.audience() > 0
            && state.watchers.iter().all(|watcher| watcher.overlay.is_none());
        let order = session.groundwork().filter(|_| is_wanted).ok_or(None)?;
        match LULL.checked_sub(lull.since.elapsed()) {
            Some(wait) => Err(Some(wait)),
            None => Ok(Task::Advance { order, stop: Stop::new(), purpose: Purpose::Groundwork }),
        }
    }

    /// Ticks are counted from when they were due, so that the rate does not drift.
    fn await_tick(&mut self, speed: Speed) -> Result<Task, Option<Duration>> {
        let (now, interval) = (Instant::now(), speed.interval());
        let elapsed = self.last_tick.map_or(interval, |last| now - last);
        match elapsed.checked_sub(interval) {
            None => Err(Some(interval - elapsed)),
            Some(late) => {
                self.last_tick = Some(if late < interval { now - late } else { now });
                Ok(Task::Tick)
            }
        }
    }

    fn supervise(&mut self, task: Task) {
        let is_groundwork = matches!(task, Task::Advance { purpose: Purpose::Groundwork, .. });
        let outcome = catch(|| self.perform(task));
        if matches!(outcome, Ok(Ok(()))) {
            return;
        }
        self.held = None;
        let broken = self.engine.take();
        catch(|| drop(broken)).ok();
        match outcome {
            Ok(Ok(())) => {}
            Ok(Err(_)) if is_groundwork => self.give_up_groundwork(),
            Ok(Err(EngineError::DeviceLost(cause))) | Err(cause) => self.restart(&cause),
            Ok(Err(error)) => {
                self.universe.update(|state| {
                    state.session.halt(Effect::error(format!("Stopped: {error}.")))
                });
            }
        }
    }

    fn restart(&mut self, cause: &str) {
        self.give_up_groundwork();
        self.failures.retain(|failure| failure.elapsed() < RECURRENCE);
        self.failures.push(Instant::now());
        let recurs = self.failures.len() >= MOST_FAILURES;
        if recurs {
            self.failures.clear();
        }
        self.universe.update(|State { session, activity, .. }| {
            let generation = grouped(session.generation());
            activity.restarts += 1;
            activity.causes.insert(0, format!("After generation {generation}: {cause}"));
            activity.causes.truncate(CAUSES_KEPT);
            if recurs {
                session.halt(Effect::error(format!(
                    "Paused at generation {generation}, because the engine keeps failing: {cause}. Nothing is lost."
                )));
            } else {
                session.announce(Effect::warning(format!(
                    "The engine failed and was restarted from generation {generation}. Nothing is lost."
                )));
            }
        });
    }

    fn give_up_groundwork(&mut self) {
        if let Some(lull) = &mut self.lull {
            lull.prepared = true;
        }
    }

    fn perform(&mut self, task: Task) -> Result<(), EngineError> {
        match task {
            Task::Tick => {
                self.universe.update(|state| state.session.tick(&self.frame_step));
                Ok(())
            }
            Task::Advance { order, stop, purpose } => self.advance(&order, &stop, purpose),
            Task::ReportTiles { world, revision, areas } => {
                self.report_tiles(&world, revision, areas);
                Ok(())
            }
        }
    }

    fn holds(&self, world: &World) -> bool {
        self.held.as_ref().is_some_and(|held| {
            held.generation == world.generation
                && held.pattern.is_same_tree(&world.pattern)
                && held.rule == world.rule
        })
    }

    fn engine_holding(&mut self, world: &World) -> Result<&mut dyn Engine, EngineError> {
        if std::mem::take(&mut self.must_switch) {
            (self.engine, self.held) = (None, None);
        }
        let is_loaded = self.holds(world);
        let options = Options { engine: self.choice, ..self.universe.engine_options.clone() };
        let engine = match &mut self.engine {
            Some(engine) => engine,
            none => none.insert((self.new_engine)(&options)?),
        };
        if !is_loaded {
            engine.load(world)?;
            self.held = Some(world.clone());
        }
        Ok(&mut **engine)
    }

    /// Does one slice of an order, and delivers what that reaches.
    fn advance(&mut self, order: &Order, stop: &Stop, purpose: Purpose) -> Result<(), EngineError> {
        // Snapshots get a small share of the time, however costly they are.
        let slice = match purpose {
            Purpose::Target => self.slice.max(self.snapshot_time * 8),
            Purpose::Frame => FIRST_SLICE.max(self.snapshot_time * 8),
            // Enough to repeat the last slice of a jump.
            Purpose::Groundwork => LONGEST_SLICE.max(self.snapshot_time * 8) * 2,
        };
        let surveys = order.skips_plot && self.slice == FIRST_SLICE;
        self.slice = LONGEST_SLICE.min(self.slice * 2);
        let universe = Arc::clone(&self.universe);
        let engine = self.engine_holding(&order.from)?;
        let started = Instant::now();
        let (mut done, populations) =
            if surveys { survey::survey(engine, order, stop)? } else { Default::default() };
        if done < order.by {
            done += engine.advance(&(&order.by - &done), &stop.within(slice))?;
        }
        let advance_time = started.elapsed();
        let is_whole = done == order.by;
        let is_void = stop.is_cancelled() && !universe.state().session.accepts(order.epoch);
        let reached = if done.is_zero() || is_void {
            None
        } else {
            Some(Checkpoint::new(engine.snapshot()?))
        };
        let stats = engine.stats();
        if !done.is_zero() {
            self.held = reached.as_ref().map(|checkpoint| checkpoint.world().clone());
            self.snapshot_time = started.elapsed() - advance_time;
        }
        match purpose {
            Purpose::Frame if !stop.is_cancelled() && !done.is_zero() => {
                self.fit_frame_step(&done, is_whole, advance_time)
            }
            Purpose::Groundwork if !is_whole => self.give_up_groundwork(),
            _ => {}
        }
        let Some(reached) = reached else { return Ok(()) };
        universe.update(|state| {
            state.in_flight = None;
            state.session.plot_populations(order.epoch, populations);
            state.session.deliver(order.epoch, reached);
            if purpose == Purpose::Frame && !is_whole {
                state.session.cut_step_short();
            }
            if purpose != Purpose::Groundwork {
                state.activity.stats = stats;
                state.activity.rate =
                    done.to_f64().unwrap_or(f64::MAX) / advance_time.as_secs_f64().max(1e-9);
            }
        });
        if !is_whole {
            universe.wake_watchers();
        }
        Ok(())
    }

    /// Keeps a step at full speed to about a frame, and to a power of two, which HashLife likes.
    fn fit_frame_step(&mut self, done: &BigUint, is_whole: bool, time: Duration) {
        let budget = Speed::FRAME.max(self.snapshot_time * 3);
        let bits = match self.frame_step.bits() {
            _ if !is_whole => done.bits() - 1,
            bits if time > budget * 3 / 2 => bits - 1,
            bits if time < budget * 2 / 3 => bits + 1,
            bits => bits,
        };
        self.frame_step = BigUint::from(1u8) << (bits.clamp(1, LONGEST_FRAME_STEP_BITS) - 1);
    }
}
