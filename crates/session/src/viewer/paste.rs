//! A piece that floats above the board: a paste, or a selection being dragged.

use std::sync::Arc;

use lidka_pattern::{BigPoint, BigRect, Pattern, Transform, World};
use lidka_rules::Topology;

use super::Viewer;
use crate::editing::{centre, pasted, turned, under_rule};
use crate::protocol::{Effect, PasteMode};
use crate::{Edit, Refusal, Result, Session};

/// Cells on their way through the clipboard.
#[derive(Clone)]
pub struct Clip {
    pub world: World,
    /// Holds the cells, and perhaps a margin, which matters in the and and copy modes.
    pub area: BigRect,
}

impl Clip {
    /// All of a world.
    pub fn of(world: World) -> Result<Self> {
        let area =
            world.pattern.bounds().ok_or_else(|| Refusal::new("That pattern has no cells."))?;
        Ok(Self { world, area })
    }
}

/// Where the pointer holds a paste.
#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Centre,
    TopLeft,
    TopRight,
    BottomRight,
    BottomLeft,
}

impl Anchor {
    fn next(self) -> Self {
        [Self::TopLeft, Self::TopRight, Self::BottomRight, Self::BottomLeft, Self::Centre]
            [self as usize]
    }

    pub fn label(self) -> &'static str {
        ["centre", "top left", "top right", "bottom right", "bottom left"][self as usize]
    }

    fn of(self, area: &BigRect) -> BigPoint {
        let (first, last) = (area.top_left(), area.bottom_right());
        match self {
            Self::Centre => centre(area),
            Self::TopLeft => first,
            Self::TopRight => BigPoint { x: last.x, y: first.y },
            Self::BottomRight => last,
            Self::BottomLeft => BigPoint { x: first.x, y: last.y },
        }
    }
}

pub(super) struct Floating {
    /// Where it would land now.
    pub clip: Clip,
    /// The cell that the pointer was last on; the piece moves as far as that does.
    held_at: BigPoint,
    /// For a dragged selection, where it came from and how it has been turned since. The board
    /// keeps those cells until the piece lands.
    pub source: Option<(BigRect, Transform)>,
    /// Rises with each change.
    pub changes: u64,
}

impl Floating {
    pub fn shift(&mut self, by: &BigPoint) {
        let Clip { world, area } = &mut self.clip;
        (world.pattern, *area) = (world.pattern.shifted(by), area.shifted(by));
        self.changes += 1;
    }

    pub fn turn(&mut self, transform: Transform) {
        let Clip { world, area } = &mut self.clip;
        (world.pattern, *area) = turned(&world.pattern, area, transform);
        if let Some((_, turn)) = &mut self.source {
            *turn = turn.then(transform);
        }
        self.changes += 1;
    }

    pub fn hold_by(&mut self, anchor: Anchor) {
        self.shift(&(&self.held_at - &anchor.of(&self.clip.area)));
    }

    /// The board without the cells that were lifted from it.
    pub fn beneath(&self, board: &Pattern) -> Pattern {
        self.source.as_ref().map_or_else(|| board.clone(), |(area, _)| board.cleared(area))
    }

    /// The world as it would be once the piece had landed. An empty board takes the piece's rule.
    pub fn landed(&self, board: &World, mode: PasteMode) -> World {
        let own = &self.clip.world.rule;
        let rule = match own.topology() {
            _ if !board.pattern.is_empty() => Arc::clone(&board.rule),
            Topology::Bounded(_) => Arc::clone(own),
            Topology::Open if own.name() == board.rule.name() => Arc::clone(&board.rule),
            Topology::Open => {
                own.on_grid(*board.rule.topology()).map_or_else(|_| Arc::clone(own), Arc::new)
            }
        };
        let piece = under_rule(&self.clip.world, Arc::clone(&rule)).pattern;
        let mode = if self.source.is_some() { PasteMode::Or } else { mode };
        let pattern = pasted(&self.beneath(&board.pattern), &piece, &self.clip.area, mode);
        World { pattern, rule, generation: board.generation.clone() }
    }
}

impl Viewer {
    /// The selection, or else the whole pattern.
    pub fn clip(&self, world: &World) -> Result<Clip> {
        match &self.selection {
            Some(area) => Ok(Clip { world: self.selected(world), area: area.clone() }),
            None => Clip::of(world.clone()).map_err(|_| Refusal::new("The board is empty.")),
        }
    }

    /// Floats a paste under the pointer, or else in the middle of the view.
    pub fn float(&mut self, clip: Clip) {
        self.end_drag();
        let held_at = self.cell_under_pointer().unwrap_or_else(|| self.camera.centre());
        let mut floating = Floating { clip, held_at, source: None, changes: 0 };
        floating.hold_by(self.preferences.paste_anchor);
        self.start_floating(floating);
    }

    /// Starts to drag the selection.
    pub(super) fn lift(&mut self, held_at: BigPoint, board: &World) -> Result {
        let clip = self.clip(board)?;
        let source = Some((clip.area.clone(), Transform::Identity));
        self.start_floating(Floating { clip, held_at, source, changes: 0 });
        Ok(())
    }

    fn start_floating(&mut self, floating: Floating) {
        (self.floating, self.forecast, self.seen.trial, self.stale) =
            (Some(floating), None, None, true);
    }

    /// Keeps a dragged selection up to date with a board that runs meanwhile.
    pub(super) fn lift_again(&mut self, board: &Pattern) {
        if let Some(Floating { clip, source: Some((source, turn)), .. }) = &mut self.floating {
            let (cells, area) = turned(&board.clipped(source), source, *turn);
            clip.world.pattern = cells.shifted(&(&clip.area.top_left() - &area.top_left()));
        }
    }

    pub(super) fn carry_to(&mut self, cell: &BigPoint) {
        if let Some(floating) = self.floating.as_mut().filter(|floating| floating.held_at != *cell)
        {
            let from = std::mem::replace(&mut floating.held_at, cell.clone());
            floating.shift(&(cell - &from));
            self.stale = true;
        }
    }

    pub(super) fn land(&mut self, session: &mut Session) -> Result {
        let Some(floating) = self.floating.take() else { return Ok(()) };
        let (world, area) =
            (floating.landed(session.world(), self.preferences.paste_mode), floating.clip.area);
        self.drag = None;
        if let Some((source, _)) = floating.source {
            return self.move_selection(Edit::from("move"), [source, area], world, session);
        }
        if world.rule != session.world().rule {
            self.effects
                .push(Effect::info(format!("The rule is now {}, as in the paste.", world.rule)));
        } else if world.rule.name() != floating.clip.world.rule.name() {
            let (own, board) = (floating.clip.world.rule.name(), world.rule.name());
            self.effects.push(Effect::warning(format!(
                "The paste is for {own}, but this board runs {board}."
            )));
        }
        if !fits_grid(&world) {
            self.effects
                .push(Effect::warning("The part of the paste beyond the grid was left out."));
        }
        session.edit_world("paste", world)
    }

    /// Running an empty board would be pointless while a paste waits, so that lands first.
    pub(super) fn land_on_empty_board(&mut self, session: &mut Session) -> Result {
        if session.world().pattern.is_empty() { self.land(session) } else { Ok(()) }
    }

    pub(super) fn set_paste_mode(&mut self, mode: PasteMode) {
        self.preferences.paste_mode = mode;
        self.seen.trial = None;
    }

    pub(super) fn cycle_paste_mode(&mut self) {
        let (mode, label) =
            PasteMode::ALL[(self.preferences.paste_mode as usize + 1) % PasteMode::ALL.len()];
        self.set_paste_mode(mode);
        self.effects.push(Effect::info(format!("Paste mode: {}", label.to_lowercase())));
    }

    pub(super) fn cycle_paste_anchor(&mut self) {
        let anchor = self.preferences.paste_anchor.next();
        self.preferences.paste_anchor = anchor;
        if let Some(floating) = &mut self.floating {
            floating.hold_by(anchor);
        }
        self.effects.push(Effect::info(format!("A paste is held by its {}.", anchor.label())));
    }
}

pub(super) fn fits_grid(world: &World) -> bool {
    world.clipped_to_grid().pattern.is_same_tree(&world.pattern)
}
