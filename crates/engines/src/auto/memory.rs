//! One budget for all the contenders.

use std::sync::Once;

use lidka_pattern::{NODE_BYTES, World};

use super::Auto;
use super::contender::{Contender, Kind, leaves};
use super::schedule::Turn;
use crate::{Engine, EngineError};

/// Less than one part in this many of the budget is too little to crowd an engine out, and no turn
/// gets less than that.
pub const SMALL_SHARE: usize = 8;

/// The memory that a world takes, or 0 if that is plainly a small share of `budget`.
pub fn bytes_if_large(world: &World, budget: usize) -> usize {
    let unshared = (leaves(world) * 4.0 / 3.0 * NODE_BYTES as f64) as usize;
    if unshared < budget / SMALL_SHARE { 0 } else { world.pattern.heap_bytes() }
}

impl Auto {
    pub(super) fn held_bytes(&self) -> usize {
        self.contenders.iter().map(Contender::memory_bytes).sum()
    }

    fn held_by_others(&self, index: usize) -> usize {
        self.held_bytes() - self.contenders[index].memory_bytes()
    }

    /// Counts the known world, which passes from one engine to another and stays alive while that
    /// one runs.
    pub(super) fn note_handover(&mut self) {
        self.handover_bytes = bytes_if_large(&self.known, self.options.memory);
    }

    /// What a contender may use in its next turn.
    pub(super) fn budget_for(&self, index: usize) -> usize {
        let taken = self.held_by_others(index) + self.handover_bytes;
        self.options.memory.saturating_sub(taken).max(self.options.memory / SMALL_SHARE)
    }

    /// The engine in front needs the memory most. One that ran out of it only for want of what the
    /// others hold has not failed: they make way for a favourite, and a trial must wait.
    pub(super) fn share_memory(&mut self, turn: &Turn) -> Result<(), EngineError> {
        let small = self.options.memory / SMALL_SHARE;
        let is_crowded = self.held_by_others(turn.contender) > small;
        let contender = &mut self.contenders[turn.contender];
        if contender.kind == Kind::Direct && contender.memory_bytes() > small / 2 {
            static ONCE: Once = Once::new();
            ONCE.call_once(crate::heap::return_large_blocks);
        }
        let is_out = |error: &mut _| is_crowded && matches!(error, EngineError::OutOfMemory { .. });
        let was_crowded_out = contender.failure.take_if(is_out).is_some();
        if was_crowded_out {
            contender.loss += turn.trial.as_ref().map_or(0.0, |trial| trial.affordable);
            if turn.trial.is_none() || self.front == Some(turn.contender) {
                self.vacate_front()?;
            }
            self.contenders[turn.contender].unload();
        }
        let must_make_way = was_crowded_out && turn.trial.is_none();
        let is_tight = must_make_way || self.held_bytes() > self.options.memory / 2;
        for (index, contender) in self.contenders.iter_mut().enumerate() {
            let is_in_the_way = is_tight && contender.memory_bytes() > small / 2;
            if Some(index) != self.front && (contender.failure.is_some() || is_in_the_way) {
                contender.unload();
            }
        }
        Ok(())
    }

    /// Takes the present world out of the engine in front, and frees that.
    pub(super) fn vacate_front(&mut self) -> Result<(), EngineError> {
        self.snapshot()?;
        if let Some(front) = self.front.take() {
            self.contenders[front].unload();
            self.note_handover();
        }
        Ok(())
    }
}
