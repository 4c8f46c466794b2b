//! Undo and redo.
//!
//! A step holds a generation to return to and, if the timeline was rewritten, the part that was cut
//! off. Taking a step yields its own inverse, so undo and redo are one operation.

use std::collections::VecDeque;

use lidka_pattern::BigRect;
use num_bigint::BigUint;

use super::{Paper, Session};
use crate::timeline::Timeline;

const MOST_STEPS: usize = 10_000;

/// Joins successive changes, such as the moves of one stroke, into one step of undo.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gesture(u64);

/// How a change appears in the undo history.
#[derive(Clone, Debug)]
pub struct Edit {
    /// Follows "Undo", as `drawing` does.
    pub label: &'static str,
    pub gesture: Option<Gesture>,
    /// The selection before and after, if the change moved it.
    pub selection: Option<[BigRect; 2]>,
}

impl Edit {
    pub fn during(gesture: Gesture, label: &'static str) -> Self {
        Self { gesture: Some(gesture), ..label.into() }
    }
}

impl From<&'static str> for Edit {
    fn from(label: &'static str) -> Self {
        Self { label, gesture: None, selection: None }
    }
}

/// What the timeline held from some generation on.
pub(super) struct Splice {
    from: BigUint,
    tail: Timeline,
    /// The part of the tail's memory that the timeline still uses.
    shared_bytes: usize,
    own_bytes: usize,
    version: u64,
    paper: Option<Paper>,
}

impl Splice {
    pub fn new(
        from: BigUint,
        tail: Timeline,
        shared_bytes: usize,
        version: u64,
        paper: Option<Paper>,
    ) -> Self {
        Self {
            from,
            own_bytes: tail.bytes().saturating_sub(shared_bytes),
            tail,
            shared_bytes,
            version,
            paper,
        }
    }
}

struct Step {
    edit: Edit,
    generation: BigUint,
    splice: Option<Splice>,
}

impl Step {
    fn bytes(&self) -> usize {
        self.splice.as_ref().map_or(0, |splice| splice.own_bytes)
    }
}

#[derive(Default)]
pub(super) struct History {
    undo: VecDeque<Step>,
    redo: Vec<Step>,
}

impl History {
    pub fn bytes(&self) -> usize {
        self.undo.iter().chain(&self.redo).map(Step::bytes).sum()
    }

    fn push(&mut self, step: Step, budget: usize) {
        self.redo.clear();
        if let Some(last) = self.undo.back_mut()
            && last.edit.gesture.is_some()
            && last.edit.gesture == step.edit.gesture
            && last.splice.as_ref().is_none_or(|splice| splice.from <= step.generation)
        {
            if let (Some([_, after]), Some([_, now])) =
                (&mut last.edit.selection, step.edit.selection)
            {
                *after = now;
            }
            return;
        }
        self.undo.push_back(step);
        let mut bytes = self.bytes();
        while self.undo.len() > MOST_STEPS || (bytes > budget && self.undo.len() > 1) {
            bytes -= self.undo.pop_front().map_or(0, |oldest| oldest.bytes());
        }
    }
}

impl Session {
    pub fn new_gesture(&mut self) -> Gesture {
        Gesture(self.serial())
    }

    /// Records a change that is about to be shown; without a splice, a journey along the timeline.
    pub(super) fn remember(&mut self, edit: Edit, splice: impl Into<Option<Splice>>) {
        let (splice, budget) = (splice.into(), self.history_budget());
        let generation =
            if splice.is_some() { self.generation() } else { self.destination() }.clone();
        self.history.push(Step { edit, generation, splice }, budget);
    }

    pub fn undo_label(&self) -> Option<&'static str> {
        self.last_undoable().map(|index| self.history.undo[index].edit.label)
    }

    /// A run that was stopped before it got anywhere leaves nothing to take back.
    fn last_undoable(&self) -> Option<usize> {
        self.history
            .undo
            .iter()
            .rposition(|step| step.splice.is_some() || step.generation != *self.destination())
    }

    pub fn redo_label(&self) -> Option<&'static str> {
        self.history.redo.last().map(|step| step.edit.label)
    }

    /// Pauses and takes back the last change. Returns the selection that goes with it, if any.
    pub fn undo(&mut self) -> Option<BigRect> {
        self.stop_running();
        let last = self.last_undoable()?;
        let step = self.history.undo.drain(last..).next()?;
        let selection = step.edit.selection.clone().map(|[before, _]| before);
        let inverse = self.take(step);
        self.history.redo.push(inverse);
        selection
    }

    /// The opposite of [`Session::undo`].
    pub fn redo(&mut self) -> Option<BigRect> {
        let step = self.history.redo.pop()?;
        self.stop_running();
        let selection = step.edit.selection.clone().map(|[_, after]| after);
        let inverse = self.take(step);
        self.history.undo.push_back(inverse);
        selection
    }

    /// Takes back a gesture as if it had never been made, unless a later change has covered it.
    pub(crate) fn abandon(&mut self, gesture: Gesture) {
        if let Some(step) = self.history.undo.pop_back_if(|step| step.edit.gesture == Some(gesture))
        {
            self.take(step);
        }
    }

    /// Returns to the state in `step`, and gives the step that leads back.
    fn take(&mut self, step: Step) -> Step {
        let generation = self.destination().clone();
        let splice =
            step.splice.map(|Splice { from, tail, shared_bytes, version, paper, .. }| {
                let cut = self.timeline.split_off(&from, &generation);
                self.timeline.append(tail);
                self.loads += u64::from(paper.is_some());
                let paper = paper.map(|paper| std::mem::replace(&mut self.paper, paper));
                let version = std::mem::replace(&mut self.version, version);
                self.target = None;
                self.rewritten(&step.generation);
                Splice::new(from, cut, shared_bytes, version, paper)
            });
        self.head_for(step.generation);
        Step { edit: Edit { gesture: None, ..step.edit }, generation, splice }
    }
}
