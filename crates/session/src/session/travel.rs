//! Running, stepping and jumping: all are a target generation to head for.

use lidka_formats::number::grouped;
use lidka_pattern::World;
use num_bigint::BigUint;

use super::{Edit, Session, Summary};
use crate::protocol::Effect;
use crate::roughly;
use crate::timeline::Checkpoint;

/// How many generations behind the one on show are made ready for stepping back.
const READY_BEHIND: u32 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Forwards,
    Backwards,
}

/// Generations that a session wants computed. It takes any part of them.
#[derive(Clone)]
pub struct Order {
    /// To be handed back to [`Session::deliver`].
    pub epoch: u64,
    pub from: World,
    pub by: BigUint,
    /// Whether it jumps over generations that the plot has nothing for.
    pub skips_plot: bool,
}

impl Session {
    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// Whether a step or jump is still being computed.
    pub fn is_travelling(&self) -> bool {
        self.target.is_some() && !self.is_running()
    }

    /// The generation that will be on show once pending steps are done.
    pub fn destination(&self) -> &BigUint {
        self.target.as_ref().filter(|_| !self.is_running()).unwrap_or(self.generation())
    }

    /// Where a jump of more than a few generations is heading, and the part of it that is done.
    pub fn jump(&self) -> Option<(&BigUint, f64)> {
        let target = self.target.as_ref().filter(|_| !self.is_running())?;
        let (reached, start) =
            (self.timeline.latest(target).generation(), &self.last_edit().generation);
        let done = if reached > start {
            roughly(&(reached - start)) / roughly(&(target - start))
        } else {
            0.0
        };
        (target - reached > READY_BEHIND.into()).then_some((target, done))
    }

    pub fn run(&mut self) {
        self.start_running(Direction::Forwards);
    }

    pub(crate) fn run_backwards(&mut self) {
        self.start_running(Direction::Backwards);
    }

    pub(crate) fn is_running_backwards(&self) -> bool {
        self.running == Some(Direction::Backwards)
    }

    fn start_running(&mut self, direction: Direction) {
        self.pause();
        self.remember("run".into(), None);
        (self.running, self.why_stopped) = (Some(direction), None);
    }

    /// Stops running, and gives up any jump, at the generation on show.
    pub fn pause(&mut self) {
        (self.running, self.target, self.dead_by) = (None, None, None);
    }

    pub(super) fn stop_running(&mut self) {
        if self.is_running() {
            self.pause();
        }
    }

    /// Pauses and says why, to every viewer.
    pub fn halt(&mut self, notice: Effect) {
        self.pause();
        if let Effect::Notice { text, .. } = &notice {
            self.why_stopped = Some(text.clone());
        }
        self.announce(notice);
    }

    pub fn why_stopped(&self) -> Option<&str> {
        self.why_stopped.as_deref()
    }

    /// Pauses and heads for a generation, or for the start if that is later.
    pub fn go_to(&mut self, edit: impl Into<Edit>, generation: BigUint) {
        self.stop_running();
        let generation = generation.max(self.start().generation.clone());
        if generation != *self.destination() {
            self.remember(edit.into(), None);
            self.why_stopped = None;
            self.head_for(generation);
        }
    }

    pub(crate) fn go_back(&mut self, by: &BigUint) {
        let from = self.destination();
        self.go_to("step back", from - by.min(from));
    }

    /// The furthest generation on the timeline.
    pub(crate) fn end(&self) -> &BigUint {
        self.timeline.end()
    }

    /// Whether the board is running and ready for its next step.
    pub fn awaits_tick(&self) -> bool {
        self.is_running() && self.target.is_none()
    }

    /// Starts the next step of a run. At full speed, that is `frame_step` generations.
    pub fn tick(&mut self, frame_step: &BigUint) {
        let (now, start) = (self.generation(), &self.start().generation);
        let step = |unlimited: BigUint| {
            if self.speed.is_unlimited() { unlimited } else { self.speed.step() }
        };
        match self.running {
            None => {}
            Some(Direction::Forwards) => self.head_for(now + step(frame_step.clone())),
            Some(Direction::Backwards) if now == start => self.pause(),
            Some(Direction::Backwards) => {
                const FRAMES_TO_THE_START: u32 = 240;
                let step = step((self.end() - start) / FRAMES_TO_THE_START + 1u8);
                self.head_for(now - step.min(now - start));
            }
        }
    }

    /// Ends a step of a run where it has got to, because it is taking too long.
    pub fn cut_step_short(&mut self) {
        if self.running == Some(Direction::Forwards) && self.dead_by.is_none() {
            self.target = None;
        }
    }

    pub(super) fn head_for(&mut self, generation: BigUint) {
        self.target = Some(generation);
        self.approach();
    }

    /// What must be computed to reach the target.
    pub fn order(&self) -> Option<Order> {
        let mut order = self.order_for(self.target.as_ref()?)?;
        // Stopping halfway leaves checkpoints that make the following steps back cheap.
        if self.is_running_backwards() && order.by.bits() <= self.speed.step().bits() + 8 {
            order.by -= &order.by >> 1;
        }
        Some(order)
    }

    /// What is worth computing while paused, so that stepping back is instant even after a jump.
    pub fn groundwork(&self) -> Option<Order> {
        if self.is_running() || self.target.is_some() {
            return None;
        }
        let (now, run) = (self.generation(), self.generation() - &self.start().generation);
        let mut behind =
            (1..=READY_BEHIND).rev().map(BigUint::from).filter(|behind| *behind <= run);
        behind.find_map(|behind| self.order_for(&(now - behind)))
    }

    fn order_for(&self, generation: &BigUint) -> Option<Order> {
        let from = &self.timeline.latest(generation).world;
        (*generation > from.generation).then(|| Order {
            epoch: self.epoch,
            from: from.clone(),
            by: generation - &from.generation,
            skips_plot: !self.is_running() && *generation > self.end() + 1u8,
        })
    }

    /// Whether finishing `order` would still help.
    pub fn still_wants(&self, order: &Order) -> bool {
        self.order().or_else(|| self.groundwork()).is_some_and(|wanted| {
            wanted.epoch == order.epoch
                && wanted.from.generation == order.from.generation
                && wanted.by >= order.by
        })
    }

    /// Whether the orders of an epoch are still of this timeline.
    pub fn accepts(&self, epoch: u64) -> bool {
        epoch == self.epoch
    }

    /// Takes the generations and populations met on the way to a world about to be delivered.
    pub fn plot_populations(&mut self, epoch: u64, populations: Vec<(BigUint, BigUint)>) {
        if self.accepts(epoch) && !populations.is_empty() {
            self.timeline.record_populations(populations);
        }
    }

    /// Takes a world that an order led to. One from before an edit is dropped.
    pub fn deliver(&mut self, epoch: u64, checkpoint: Checkpoint) {
        if self.accepts(epoch) {
            self.timeline.insert(checkpoint);
            self.summary =
                Summary { bounds: std::mem::take(&mut self.summary.bounds), ..Summary::default() };
            self.approach();
            self.thin();
        }
    }

    /// Shows as much of the way to the target as is known.
    fn approach(&mut self) {
        while let Some(target) = self.target.clone() {
            let nearest = self.timeline.latest(&target).clone();
            let ahead = nearest.generation() > self.generation();
            let dies =
                ahead && nearest.world.pattern.is_empty() && !self.world().pattern.is_empty();
            if dies && self.is_running() {
                self.close_in_on_death(nearest);
                continue;
            }
            let arrived = *nearest.generation() == target;
            if ahead || (arrived && target != *self.generation()) {
                self.show(nearest);
            }
            if !arrived {
                return;
            }
            self.target = self.dead_by.take();
        }
    }

    /// A run stops at the very generation at which everything died, however long its steps, so
    /// this halves the last one until it is found.
    fn close_in_on_death(&mut self, empty: Checkpoint) {
        let death = empty.generation().clone();
        if death != self.generation() + 1u8 {
            self.target = Some((&death + self.generation()) >> 1);
            self.dead_by = Some(death);
            return;
        }
        if self.timeline.pins().all(|pin| *pin.generation() <= death) {
            self.timeline.split_off(&(&death + 1u8), &death);
        }
        self.show(empty);
        self.halt(Effect::info(format!("Everything has died, at generation {}.", grouped(&death))));
    }
}
