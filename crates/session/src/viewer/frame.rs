//! Putting a viewer's frame together.

use lidka_pattern::{BigPoint, BigRect, World};
use lidka_render::{Colouring, Frame, Mark};

use super::Viewer;
use super::pointer::Drag;
use crate::editing::{centre, grid_area};
use crate::protocol::Tool;

/// On smaller cells, in device pixels, a mark under the pointer would only be a blur.
const SMALLEST_HOVERED_CELL: f64 = 6.0;
const MOST_MARKS: usize = 5000;

impl Viewer {
    /// The cells whose tiles should be reported, while the overlay is on.
    pub fn overlay_area(&self) -> Option<BigRect> {
        self.preferences.overlay.then(|| self.camera.visible())
    }

    /// Makes the next call of [`Viewer::frame`] draw one.
    pub fn redraw(&mut self) {
        self.stale = true;
    }

    pub(super) fn shows_hover(&self) -> bool {
        let acts_on_cell =
            matches!(self.tool(), Tool::Draw | Tool::Line | Tool::Rectangle | Tool::Pick);
        (acts_on_cell || self.look().colouring == Colouring::Teaching)
            && self.camera.scale() >= SMALLEST_HOVERED_CELL
    }

    /// A frame of the world that was last caught up with, unless the last frame still holds.
    /// `tiles` are the engine's, each with whether it is awake.
    pub fn frame(&mut self, world: &World, tiles: &[(BigRect, bool)]) -> Option<Frame> {
        if self.preferences.board_size.is_none() || !std::mem::take(&mut self.stale) {
            return None;
        }
        let beneath = self
            .floating
            .as_ref()
            .map(|floating| world.with_pattern(floating.beneath(&world.pattern)));
        let mut frame = self.renderer.render(
            beneath.as_ref().unwrap_or(world),
            &self.camera,
            &self.preferences.look,
        );
        for (area, awake) in tiles.iter().filter(|_| self.preferences.overlay) {
            frame.add_rect(area, if *awake { Mark::Awake } else { Mark::Asleep });
        }
        if let Some((places, _)) = &self.marks {
            let visible = self.camera.visible();
            for place in places
                .iter()
                .filter(|place| place.intersection(&visible).is_some())
                .take(MOST_MARKS)
            {
                frame.add_rect(place, Mark::Highlight);
            }
        }
        if let Some(Drag::Figure { cells, .. }) = &self.drag {
            frame.add_pattern(cells, Mark::Paste);
        }
        self.draw_selection_and_paste(&mut frame);
        let on_grid =
            |cell: &BigPoint| grid_area(&world.rule).is_none_or(|grid| grid.contains(cell));
        if let Some(cell) = self
            .cell_under_pointer()
            .filter(on_grid)
            .filter(|_| self.shows_hover() && !self.has_gesture())
        {
            frame.add_rect(&BigRect::spanning(&cell, &cell), Mark::Hover);
        }
        Some(frame)
    }

    fn draw_selection_and_paste(&self, frame: &mut Frame) {
        let dragged = self.floating.as_ref().is_some_and(|floating| floating.source.is_some());
        if let Some(area) = self.selection.as_ref().filter(|_| !dragged) {
            frame.add_rect(area, Mark::Selection);
        }
        let Some(floating) = &self.floating else { return };
        if let Some(forecast) = &self.forecast {
            frame.add_pattern(&forecast.ghost, Mark::Ghost);
            forecast.path.iter().for_each(|leg| frame.add_path(leg, Mark::Ghost));
        }
        let area = &floating.clip.area;
        frame.add_pattern(&floating.clip.world.pattern, Mark::Paste);
        frame.add_rect(area, if dragged { Mark::Selection } else { Mark::Paste });
        if let Some(forecast) = &self.forecast {
            let corner =
                Some(area.top_left()).filter(|corner| self.camera.visible().contains(corner));
            frame.add_label(&corner.unwrap_or_else(|| centre(area)), &forecast.caption);
        }
    }
}
