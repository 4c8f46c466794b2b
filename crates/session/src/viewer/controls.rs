//! The state of a viewer's menus, buttons and status line.

use lidka_formats::number::grouped;
use lidka_pattern::World;
use lidka_render::{Colouring, legend, state_colours};
use lidka_rules::Rule;

use super::Viewer;
use super::actions::{THEMES, TOOLS};
use super::lesson::lesson;
use crate::Session;
use crate::editing::size_text;
use crate::protocol::{Action, Controls, Pointer, Swatch};

impl Viewer {
    /// All but the count of other viewers, which the host knows.
    pub fn controls(&self, session: &Session) -> Controls {
        let (preferences, rule) = (&self.preferences, &session.world().rule);
        let actions = || Action::TABLE.iter().map(|info| info.action);
        Controls {
            can_edit: self.can_edit,
            others: 0,
            rule: rule.to_string(),
            tool: self.tool(),
            draw_state: self.draw_state,
            paste_mode: preferences.paste_mode,
            paste_anchor: preferences.paste_anchor.label().into(),
            floating: self.is_pasting(),
            selection: self.selection.as_ref().map(size_text),
            speed: session.speed.view(),
            zoom: self.zoom_label(),
            camera: self.camera.to_string(),
            legend: legend(rule, &preferences.look),
            dark: preferences.look.dark,
            log_plot: preferences.log_plot,
            preview_generations: preferences.preview_generations,
            undo: session.undo_label().map(String::from),
            redo: session.redo_label().map(String::from),
            hint: self.hint(session).map(String::from),
            disabled: actions().filter(|&action| !self.is_enabled(action, session)).collect(),
            checked: actions().filter(|&action| self.is_checked(action, session)).collect(),
        }
    }

    fn is_pasting(&self) -> bool {
        self.floating.as_ref().is_some_and(|floating| floating.source.is_none())
    }

    fn hint(&self, session: &Session) -> Option<&'static str> {
        let untouched = session.world().pattern.is_empty() && session.undo_label().is_none();
        if self.is_pasting() {
            Some("Click to land the paste. < and > turn it, X and Y flip it, Esc cancels.")
        } else if untouched && self.can_edit {
            Some(
                "Click or drag to draw cells, then press Enter to run them. Or press P for a pattern.",
            )
        } else {
            None
        }
    }

    fn is_enabled(&self, action: Action, session: &Session) -> bool {
        use Action as A;
        let (world, selected) = (session.world(), self.selection.is_some());
        match action {
            _ if action.info().edits && !self.can_edit => false,
            A::Undo => session.undo_label().is_some() || self.floating.is_some(),
            A::Redo => session.redo_label().is_some(),
            A::Land => self.floating.is_some(),
            A::Cut
            | A::Deselect
            | A::Shrink
            | A::ClearInside
            | A::ClearOutside
            | A::FitSelection => selected,
            A::AdvanceSelection | A::AdvanceOutside => selected,
            A::FlipHorizontal | A::FlipVertical | A::RotateClockwise | A::RotateAnticlockwise => {
                selected || self.floating.is_some()
            }
            A::NudgeLeft | A::NudgeRight | A::NudgeUp | A::NudgeDown => {
                selected || self.floating.is_some()
            }
            A::StepBack | A::RunBackwards => {
                session.is_running() || *session.destination() > session.start().generation
            }
            A::Copy | A::SelectAll | A::Identify | A::Census | A::Rewind => {
                !world.pattern.is_empty()
            }
            A::Hexagons => world.rule.is_hexagonal(),
            _ => true,
        }
    }

    fn is_checked(&self, action: Action, session: &Session) -> bool {
        let (preferences, look) = (&self.preferences, self.look());
        match action {
            Action::Run => session.is_running() && !session.is_running_backwards(),
            Action::RunBackwards => session.is_running_backwards(),
            Action::FullSpeed => session.speed.is_unlimited(),
            Action::KeepFitted => self.keep_fitted,
            Action::Grid => look.grid,
            Action::Dark => look.dark,
            Action::Neighbours => look.colouring == Colouring::Neighbours,
            Action::Teaching => look.colouring == Colouring::Teaching,
            Action::Hexagons => self.camera.is_hexagonal(),
            Action::Preview => preferences.preview,
            Action::Overlay => preferences.overlay,
            Action::LogPlot => preferences.log_plot,
            _ => TOOLS.contains(&(action, self.tool())) || THEMES.contains(&(action, look.theme)),
        }
    }

    pub fn pointer(&self, world: &World) -> Pointer {
        let cell = self.cell_under_pointer();
        let teaching = self.look().colouring == Colouring::Teaching;
        Pointer {
            lesson: cell.as_ref().filter(|_| teaching).and_then(|cell| lesson(world, cell)),
            cell: cell.map(|cell| format!("x {}  y {}", grouped(&cell.x), grouped(&cell.y))),
            cursor: self.cursor(),
        }
    }

    pub fn swatches(&self, rule: &Rule) -> Vec<Swatch> {
        let swatch =
            |(state, colour)| Swatch { state, name: rule.state_name(state).into_owned(), colour };
        (0..=u8::MAX).zip(state_colours(rule, &self.look())).map(swatch).collect()
    }
}
