//! What each row of the action table does.

use lidka_pattern::Transform;
use lidka_render::{Colouring, Theme};
use num_bigint::BigUint;

use super::Viewer;
use crate::editing::alive_under_rule;
use crate::protocol::{Action, Tool};
use crate::{Refusal, Result, Session};

pub(super) const TOOLS: [(Action, Tool); 7] = [
    (Action::DrawTool, Tool::Draw),
    (Action::LineTool, Tool::Line),
    (Action::RectangleTool, Tool::Rectangle),
    (Action::PickTool, Tool::Pick),
    (Action::SelectTool, Tool::Select),
    (Action::PanTool, Tool::Pan),
    (Action::IdentifyTool, Tool::Identify),
];

pub(super) const THEMES: [(Action, Theme); 4] = [
    (Action::ThemeClassic, Theme::Classic),
    (Action::ThemeInk, Theme::Ink),
    (Action::ThemeAge, Theme::Age),
    (Action::ThemeColourSafe, Theme::ColourSafe),
];

const LEAST_BIG_STEP: u8 = 16;

impl Viewer {
    /// Each group of actions ignores those of the others.
    pub(super) fn act(&mut self, action: Action, session: &mut Session) -> Result {
        self.act_on_view(action, session)?;
        self.act_on_preferences(action);
        self.act_on_time(action, session)?;
        self.act_on_cells(action, session)
    }

    fn act_on_view(&mut self, action: Action, session: &Session) -> Result {
        match action {
            Action::ZoomIn => self.zoom(2.0),
            Action::ZoomOut => self.zoom(0.5),
            Action::Scale1 => self.set_cell_size(1.0),
            Action::Scale2 => self.set_cell_size(2.0),
            Action::Scale4 => self.set_cell_size(4.0),
            Action::Scale8 => self.set_cell_size(8.0),
            Action::Scale16 => self.set_cell_size(16.0),
            Action::Scale32 => self.set_cell_size(32.0),
            Action::PanLeft => self.look_towards(-1.0, 0.0),
            Action::PanRight => self.look_towards(1.0, 0.0),
            Action::PanUp => self.look_towards(0.0, -1.0),
            Action::PanDown => self.look_towards(0.0, 1.0),
            Action::Centre => self.camera.centre_on_rect(&Self::subject(session)),
            Action::Fit => self.camera = self.fitted_to(&Self::subject(session)),
            Action::FitSelection => {
                let fitted = self.fitted_to(&self.require_selection()?);
                self.steer(|camera| *camera = fitted);
            }
            Action::KeepFitted if self.keep_fitted => self.keep_fitted = false,
            Action::KeepFitted => {
                (self.keep_fitted, self.camera) = (true, self.fitted_to(&Self::subject(session)))
            }
            _ => {}
        }
        Ok(())
    }

    fn act_on_preferences(&mut self, action: Action) {
        let preferences = &mut self.preferences;
        let look = &mut preferences.look;
        let toggled =
            |colouring| if look.colouring == colouring { Colouring::States } else { colouring };
        match action {
            Action::Neighbours => look.colouring = toggled(Colouring::Neighbours),
            Action::Teaching => look.colouring = toggled(Colouring::Teaching),
            Action::Grid => look.grid ^= true,
            Action::Dark => look.dark ^= true,
            Action::Hexagons => preferences.hexagons ^= true,
            Action::Overlay => preferences.overlay ^= true,
            Action::LogPlot => preferences.log_plot ^= true,
            Action::Preview => {
                preferences.preview ^= true;
                (self.forecast, self.seen.trial) = (None, None);
            }
            Action::CyclePasteMode => self.cycle_paste_mode(),
            Action::CyclePasteAnchor => self.cycle_paste_anchor(),
            _ => {
                if let Some(&(_, tool)) = TOOLS.iter().find(|(choice, _)| *choice == action) {
                    preferences.tool = tool;
                }
                if let Some(&(_, theme)) = THEMES.iter().find(|(choice, _)| *choice == action) {
                    look.theme = theme;
                }
            }
        }
    }

    fn act_on_time(&mut self, action: Action, session: &mut Session) -> Result {
        let jumping = session.jump().is_some();
        match action {
            Action::Run | Action::Step if session.is_running() || jumping => session.pause(),
            Action::Run => {
                self.land_on_empty_board(session)?;
                session.run();
            }
            Action::Step => self.step(1u8.into(), session)?,
            Action::BigStep => {
                self.step(session.speed.step().max(LEAST_BIG_STEP.into()), session)?
            }
            Action::StepBack => session.go_back(&1u8.into()),
            Action::RunBackwards if session.is_running_backwards() => session.pause(),
            Action::RunBackwards if *session.generation() > session.start().generation => {
                session.run_backwards()
            }
            Action::Reset => session.reset(),
            Action::Faster => session.speed = session.speed.faster(),
            Action::Slower => session.speed = session.speed.slower(),
            Action::FullSpeed => session.speed = session.speed.toggled_unlimited(),
            Action::Cancel if self.has_gesture() => {
                self.cancel_drag(session);
                self.floating = None;
            }
            Action::Cancel
                if self.can_edit && (session.is_running() || session.is_travelling()) =>
            {
                session.pause()
            }
            Action::Cancel => (self.selection, self.marks) = (None, None),
            _ => {}
        }
        Ok(())
    }

    /// Whether a drag or paste is under way, which is the first thing that Escape cancels.
    pub fn has_gesture(&self) -> bool {
        self.drag.is_some() || self.floating.is_some()
    }

    fn step(&mut self, by: BigUint, session: &mut Session) -> Result {
        self.land_on_empty_board(session)?;
        session.go_to("step", session.destination() + by);
        Ok(())
    }

    fn act_on_cells(&mut self, action: Action, session: &mut Session) -> Result {
        let world = session.world();
        match action {
            Action::Undo if self.floating.is_some() => (self.floating, self.drag) = (None, None),
            Action::Undo | Action::Redo => {
                self.end_drag();
                let selection =
                    if action == Action::Undo { session.undo() } else { session.redo() };
                self.selection = selection.or(self.selection.take());
            }
            Action::Land => self.land(session)?,
            Action::SelectAll => self.selection = session.bounds().cloned(),
            Action::Deselect => self.selection = None,
            Action::Shrink => self.shrink_selection(session)?,
            Action::ClearInside => {
                session.edit("clearing", world.pattern.cleared(&self.require_selection()?))?
            }
            Action::ClearOutside => {
                session.edit("clearing", world.pattern.clipped(&self.require_selection()?))?
            }
            Action::RandomFill => self.fill_at_random("", session)?,
            Action::FlipHorizontal => self.turn("flip", Transform::FlipX, session)?,
            Action::FlipVertical => self.turn("flip", Transform::FlipY, session)?,
            Action::RotateClockwise => {
                self.turn("rotation", Transform::RotateClockwise, session)?
            }
            Action::RotateAnticlockwise => {
                self.turn("rotation", Transform::RotateAnticlockwise, session)?
            }
            Action::NudgeLeft => self.nudge(-1, 0, session)?,
            Action::NudgeRight => self.nudge(1, 0, session)?,
            Action::NudgeUp => self.nudge(0, -1, session)?,
            Action::NudgeDown => self.nudge(0, 1, session)?,
            Action::ToHistory | Action::FromHistory => {
                let (rule, problem) = match action {
                    Action::ToHistory => (world.rule.with_history(), "has no History form"),
                    _ => (world.rule.without_history(), "is not a History rule"),
                };
                let rule =
                    rule.ok_or_else(|| Refusal(format!("{} {problem}.", world.rule.name())))?;
                if rule != *world.rule {
                    session.edit_world("change of rule", alive_under_rule(world, rule))?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}
