//! What each tool does with the pointer.

use lidka_pattern::{BigPoint, BigRect, Pattern};

use super::Viewer;
use crate::editing::{line, painted, rectangle};
use crate::protocol::{Button, Tool};
use crate::{Edit, Gesture, Result, Session};

/// A pointer that moves fewer logical pixels than this has clicked rather than dragged.
const CLICK_SLOP: f64 = 4.0;

/// What the held pointer is doing.
pub(super) enum Drag {
    /// With `inspects`, a click from `start` asks what is there.
    Pan {
        start: [f64; 2],
        inspects: bool,
    },
    Stroke {
        last: BigPoint,
        state: u8,
        gesture: Gesture,
    },
    /// A line or rectangle, which is drawn on release.
    Figure {
        from: BigPoint,
        figure: Figure,
        state: u8,
        cells: Pattern,
    },
    Select {
        from: BigPoint,
        start: [f64; 2],
        moved: bool,
    },
    /// Carries the floating piece, which lands on release.
    Carry,
}

#[derive(Clone, Copy)]
pub(super) enum Figure {
    Line,
    Outline,
    Solid,
}

impl Viewer {
    /// Watchers can only look.
    pub(super) fn tool(&self) -> Tool {
        match self.preferences.tool {
            Tool::Draw | Tool::Line | Tool::Rectangle | Tool::Pick if !self.can_edit => Tool::Pan,
            tool => tool,
        }
    }

    pub(super) fn cell_under_pointer(&self) -> Option<BigPoint> {
        self.pointer.map(|pixel| self.camera.cell_at(pixel))
    }

    pub(super) fn press(
        &mut self,
        pixel: [f64; 2],
        button: Button,
        shift: bool,
        session: &mut Session,
    ) -> Result {
        self.end_drag();
        self.move_pointer(pixel, session)?;
        let Some(cell) = self.cell_under_pointer() else { return Ok(()) };
        let present = session.world().pattern.get(&cell);
        let state = if present == self.draw_state { 0 } else { self.draw_state };
        let figure =
            |figure| Drag::Figure { from: cell.clone(), figure, state, cells: Pattern::empty() };
        self.drag = Some(match self.tool() {
            _ if button != Button::Primary => {
                Drag::Pan { start: pixel, inspects: button == Button::Secondary }
            }
            _ if self.floating.is_some() => Drag::Carry,
            tool @ (Tool::Pan | Tool::Identify) => {
                Drag::Pan { start: pixel, inspects: tool == Tool::Identify }
            }
            Tool::Pick => {
                (self.draw_state, self.preferences.tool) = (present, Tool::Draw);
                return Ok(());
            }
            Tool::Draw => {
                let gesture = session.new_gesture();
                stroke(session, gesture, &cell, &cell, state)?;
                Drag::Stroke { last: cell, state, gesture }
            }
            Tool::Line => figure(Figure::Line),
            Tool::Rectangle => figure(if shift { Figure::Solid } else { Figure::Outline }),
            Tool::Select => match &self.selection {
                Some(area) if shift => {
                    Drag::Select { from: far_corner(area, &cell), start: pixel, moved: true }
                }
                Some(area) if self.can_edit && area.contains(&cell) => {
                    self.lift(cell, session.world())?;
                    Drag::Carry
                }
                _ => {
                    self.selection = None;
                    Drag::Select { from: cell, start: pixel, moved: false }
                }
            },
        });
        self.drag_to(pixel, pixel, session)
    }

    pub(super) fn move_pointer(&mut self, pixel: [f64; 2], session: &mut Session) -> Result {
        /// Far enough for any drag beyond the board.
        const REACH: f64 = 1e5;
        if !pixel.iter().all(|place| place.abs() < REACH) {
            return Ok(());
        }
        let (last_cell, last_pixel) = (self.cell_under_pointer(), self.pointer.replace(pixel));
        let cell = self.camera.cell_at(pixel);
        if last_cell.as_ref() != Some(&cell) {
            self.stale |= self.drag.is_some() || self.floating.is_some() || self.shows_hover();
        }
        if !matches!(self.drag, Some(Drag::Pan { .. })) {
            self.carry_to(&cell);
        }
        self.drag_to(last_pixel.unwrap_or(pixel), pixel, session)
    }

    fn drag_to(&mut self, last_pixel: [f64; 2], pixel: [f64; 2], session: &mut Session) -> Result {
        let cell = self.camera.cell_at(pixel);
        let slop = CLICK_SLOP * self.preferences.density;
        let has_left = |start: &[f64; 2]| (pixel[0] - start[0]).hypot(pixel[1] - start[1]) >= slop;
        match &mut self.drag {
            None | Some(Drag::Carry) => {}
            Some(Drag::Pan { start, inspects }) => {
                *inspects &= !has_left(start);
                if pixel != last_pixel {
                    self.steer(|camera| {
                        camera.pan(pixel[0] - last_pixel[0], pixel[1] - last_pixel[1])
                    });
                }
            }
            Some(Drag::Stroke { last, state, gesture }) => {
                if *last != cell {
                    stroke(
                        session,
                        *gesture,
                        &std::mem::replace(last, cell.clone()),
                        &cell,
                        *state,
                    )?;
                }
            }
            Some(Drag::Figure { from, figure, cells, .. }) => {
                *cells = match figure {
                    Figure::Line => line(from, &cell)?,
                    Figure::Outline => rectangle(&BigRect::spanning(from, &cell), false),
                    Figure::Solid => rectangle(&BigRect::spanning(from, &cell), true),
                };
            }
            Some(Drag::Select { from, start, moved }) => {
                *moved |= has_left(start) || *from != cell;
                if *moved {
                    let area = Some(BigRect::spanning(from, &cell));
                    self.stale |= self.selection != area;
                    self.selection = area;
                }
            }
        }
        Ok(())
    }

    pub(super) fn release(&mut self, pixel: [f64; 2], session: &mut Session) -> Result {
        let moved = self.move_pointer(pixel, session);
        match self.drag.take() {
            Some(Drag::Pan { inspects: true, .. }) => self.inspected = self.cell_under_pointer(),
            Some(Drag::Carry) => self.land(session)?,
            Some(Drag::Figure { figure, state, cells, .. }) => {
                let label = if matches!(figure, Figure::Line) { "line" } else { "rectangle" };
                session.edit(label, painted(&session.world().pattern, &cells, state))?;
            }
            _ => {}
        }
        moved
    }

    pub(super) fn cancel_drag(&mut self, session: &mut Session) {
        if let Some(Drag::Stroke { gesture, .. }) = self.drag {
            session.abandon(gesture);
        }
        self.end_drag();
    }

    /// Lets go without landing anything.
    pub(super) fn end_drag(&mut self) {
        self.drag = None;
        self.floating.take_if(|floating| floating.source.is_some());
    }

    pub(super) fn cursor(&self) -> &'static str {
        let over_selection = || {
            self.selection
                .as_ref()
                .zip(self.cell_under_pointer())
                .is_some_and(|(area, cell)| area.contains(&cell))
        };
        match self.tool() {
            _ if matches!(self.drag, Some(Drag::Pan { inspects: false, .. })) => "grabbing",
            _ if self.floating.is_some() => "move",
            Tool::Select if self.can_edit && self.drag.is_none() && over_selection() => "move",
            Tool::Pan => "grab",
            Tool::Identify | Tool::Pick => "pointer",
            Tool::Draw | Tool::Line | Tool::Rectangle | Tool::Select => "crosshair",
        }
    }
}

fn stroke(
    session: &mut Session,
    gesture: Gesture,
    from: &BigPoint,
    to: &BigPoint,
    state: u8,
) -> Result {
    let edit = Edit::during(gesture, if state == 0 { "erasing" } else { "drawing" });
    session.edit(edit, painted(&session.world().pattern, &line(from, to)?, state))
}

/// The corner that stays in place when a selection is stretched towards `cell`.
fn far_corner(area: &BigRect, cell: &BigPoint) -> BigPoint {
    let (near, far, middle) = (area.top_left(), area.bottom_right(), crate::editing::centre(area));
    BigPoint {
        x: if cell.x < middle.x { far.x } else { near.x },
        y: if cell.y < middle.y { far.y } else { near.y },
    }
}
