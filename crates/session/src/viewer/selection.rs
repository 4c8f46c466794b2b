//! Edits of the selection.

use lidka_formats::number::grouped;
use lidka_pattern::{BigPoint, BigRect, Combine, Pattern, Transform, World};

use super::Viewer;
use super::paste::fits_grid;
use crate::editing::{grid_area, painted, turned};
use crate::protocol::Effect;
use crate::{Edit, Gesture, Refusal, Result, Session};

/// A selection that is being nudged or turned, kept apart from the rest of the board so that it
/// does not pick up the cells that it passes over.
pub(super) struct Carried {
    /// Void once the board has changed in any other way.
    pub revision: u64,
    area: BigRect,
    piece: Pattern,
    rest: Pattern,
    nudging: Option<Gesture>,
}

impl Viewer {
    pub fn selection(&self) -> Option<&BigRect> {
        self.selection.as_ref()
    }

    pub fn require_selection(&self) -> Result<BigRect> {
        self.selection
            .clone()
            .ok_or_else(|| Refusal::new("Select something first: F4 and drag, or Ctrl+A for all."))
    }

    pub(super) fn nudge(&mut self, right: i32, down: i32, session: &mut Session) -> Result {
        let by = BigPoint::new(right, down);
        if let Some(floating) = &mut self.floating {
            floating.shift(&by);
            return Ok(());
        }
        let mut carried = self.pick_up(session)?;
        let gesture = *carried.nudging.get_or_insert_with(|| session.new_gesture());
        let moved = (carried.piece.shifted(&by), carried.area.shifted(&by));
        self.put_down(Edit::during(gesture, "nudge"), carried, moved, session)
    }

    pub(super) fn turn(
        &mut self,
        label: &'static str,
        transform: Transform,
        session: &mut Session,
    ) -> Result {
        if let Some(floating) = &mut self.floating {
            floating.turn(transform);
            if floating.source.is_none() {
                floating.hold_by(self.preferences.paste_anchor);
            }
            return Ok(());
        }
        let carried = Carried { nudging: None, ..self.pick_up(session)? };
        let moved = turned(&carried.piece, &carried.area, transform);
        self.put_down(label.into(), carried, moved, session)
    }

    fn pick_up(&mut self, session: &Session) -> Result<Carried> {
        let (area, board) = (self.require_selection()?, &session.world().pattern);
        Ok(self.carried.take().filter(|carried| carried.area == area).unwrap_or_else(|| Carried {
            revision: session.revision(),
            piece: board.clipped(&area),
            rest: board.cleared(&area),
            area,
            nudging: None,
        }))
    }

    fn put_down(
        &mut self,
        edit: Edit,
        carried: Carried,
        (piece, area): (Pattern, BigRect),
        session: &mut Session,
    ) -> Result {
        let world = session.world().with_pattern(carried.rest.combine(&piece, Combine::Or));
        self.move_selection(edit, [carried.area, area.clone()], world, session)?;
        self.carried = Some(Carried { revision: session.revision(), piece, area, ..carried });
        Ok(())
    }

    /// Makes an edit that takes the selection from one area to another.
    pub fn move_selection(
        &mut self,
        edit: Edit,
        areas: [BigRect; 2],
        world: World,
        session: &mut Session,
    ) -> Result {
        if !fits_grid(&world) {
            return Err(Refusal::new("That would push cells off the grid."));
        }
        let selection = Some(areas[1].clone());
        session.edit_world(Edit { selection: Some(areas), ..edit }, world)?;
        session.note_selection(selection.clone());
        (self.selection, self.stale) = (selection, true);
        Ok(())
    }

    pub(super) fn shrink_selection(&mut self, session: &Session) -> Result {
        let cells = session.world().pattern.clipped(&self.require_selection()?);
        self.selection =
            Some(cells.bounds().ok_or_else(|| Refusal::new("The selection is empty."))?);
        Ok(())
    }

    pub(super) fn fill_at_random(&mut self, seed: &str, session: &mut Session) -> Result {
        let area = self.selection.clone().unwrap_or_else(|| self.middle_of_view(session));
        let seed = if seed.is_empty() { self.fresh_seed(session) } else { seed.to_owned() };
        let fill = self.preferences.fill;
        let cells = fill.cells(&area, &seed)?;
        let cleared = session.world().pattern.cleared(&area);
        session.edit("random fill", painted(&cleared, &cells, self.draw_state.max(1)))?;
        let count = grouped(&cells.population());
        self.effects.push(Effect::info(format!(
            "Filled {count} cells at {}%, from seed {seed}.",
            fill.percent.min(100)
        )));
        Ok(())
    }

    /// A whole grid that is in view, or else the central half of the view.
    fn middle_of_view(&self, session: &Session) -> BigRect {
        let (width, height) = self.camera.size();
        let corner =
            |share: f64| self.camera.cell_at([width, height].map(|side| f64::from(side) * share));
        let grid = grid_area(&session.world().rule).filter(|grid| self.camera.shows(grid));
        grid.unwrap_or_else(|| BigRect::spanning(&corner(0.25), &corner(0.75)))
    }

    /// Short enough to note down. The standard library's hash keys are its only source of chance.
    fn fresh_seed(&self, session: &Session) -> String {
        use std::hash::{BuildHasher, RandomState};
        (RandomState::new().hash_one(session.revision()) % 1_000_000).to_string()
    }
}
