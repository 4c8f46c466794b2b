//! Moving the view.

use lidka_pattern::BigRect;
use lidka_render::Camera;

use super::Viewer;
use crate::editing::grid_area;
use crate::{Refusal, Result, Session};

/// Fit magnifies a small pattern to this many logical pixels a cell, unless the settings ask more.
const FITTED_CELL: f64 = 32.0;
/// The share of the view that an arrow key pans by.
const PAN_SHARE: f64 = 0.1;

/// Reads a camera from outside.
pub(super) fn read(text: &str) -> Result<Camera> {
    const LONGEST: usize = 4000;
    if text.len() > LONGEST {
        return Err(Refusal::new("That view is too far away."));
    }
    Ok(text.parse()?)
}

impl Viewer {
    pub fn camera(&self) -> &Camera {
        &self.camera
    }

    /// Takes the centre and zoom of `camera`.
    pub fn set_camera(&mut self, mut camera: Camera, session: &Session) {
        let (width, height) = self.camera.size();
        camera.resize(width, height);
        camera.set_hexagonal(self.camera.is_hexagonal());
        self.steer(|own| *own = camera);
        self.seen.loads = Some(session.loads());
    }

    /// Moves the view as the user asks, who thereby takes over from keep-fitted.
    pub(super) fn steer(&mut self, change: impl FnOnce(&mut Camera)) {
        change(&mut self.camera);
        // Keeps the numbers in a camera, and so the cost of an edit, within what patterns allow.
        let excess = -self.camera.zoom() - f64::from(lidka_pattern::MAX_LEVEL / 2);
        if excess > 0.0 {
            self.zoom(excess.min(1000.0).exp2());
        }
        (self.keep_fitted, self.stale) = (false, true);
    }

    pub(super) fn resize(&mut self, width: u32, height: u32, density: f64) {
        let density = if density.is_finite() { density.clamp(0.25, 8.0) } else { 1.0 };
        self.camera.resize(width, height);
        if self.preferences.board_size.is_some() && density != self.preferences.density {
            zoom_about_centre(&mut self.camera, density / self.preferences.density);
        }
        (self.preferences.board_size, self.preferences.density) =
            (Some(self.camera.size()), density);
    }

    pub(super) fn zoom(&mut self, factor: f64) {
        self.steer(|camera| zoom_about_centre(camera, factor));
    }

    pub(super) fn set_cell_size(&mut self, logical_pixels: f64) {
        let scale = self.in_device_pixels(logical_pixels);
        self.steer(|camera| camera.set_scale(scale));
    }

    /// Rounded, so that all cells are the same size.
    fn in_device_pixels(&self, logical_pixels: f64) -> f64 {
        let pixels = logical_pixels * self.preferences.density;
        if pixels >= 1.0 { pixels.round() } else { pixels }
    }

    pub(super) fn zoom_label(&self) -> String {
        let mut logical = self.camera.clone();
        zoom_about_centre(&mut logical, self.preferences.density.recip());
        logical.zoom_label()
    }

    pub(super) fn look_towards(&mut self, right: f64, down: f64) {
        let (width, height) = self.camera.size();
        let distance = (f64::from(width.min(height)) * PAN_SHARE).round().max(self.camera.scale());
        self.steer(|camera| camera.pan(-right * distance, -down * distance));
    }

    pub(super) fn show_new_pattern(&mut self, session: &Session) {
        let cell_size = self.in_device_pixels(self.preferences.cell_size);
        let area = grid_area(&session.world().rule).or_else(|| session.bounds().cloned());
        self.camera.fit(&area.unwrap_or_else(origin), cell_size);
    }

    /// What Fit shows: the pattern, or on an empty board the grid.
    pub(super) fn subject(session: &Session) -> BigRect {
        session
            .bounds()
            .cloned()
            .or_else(|| grid_area(&session.world().rule))
            .unwrap_or_else(origin)
    }

    pub(super) fn fitted_to(&self, area: &BigRect) -> Camera {
        let mut camera = self.camera.clone();
        camera.fit(area, self.in_device_pixels(self.preferences.cell_size.max(FITTED_CELL)));
        camera
    }

    /// Brings `area` into view, if it is not there already.
    pub fn reveal(&mut self, area: &BigRect) {
        if !self.camera.shows(area) {
            let scale = self.camera.scale();
            self.steer(|camera| camera.fit(area, scale));
        }
    }

    /// Refits only when the pattern leaves the view or has become small in it, since a view that
    /// followed every generation would shake.
    pub(super) fn follow(&mut self, session: &Session) {
        if let Some(bounds) = session.bounds().filter(|_| self.keep_fitted && self.drag.is_none()) {
            let fitted = self.fitted_to(bounds);
            if !self.camera.shows(bounds) || fitted.zoom() > self.camera.zoom() + 1.5 {
                self.camera = fitted;
            }
        }
    }
}

fn origin() -> BigRect {
    BigRect::new(0, 0, 1u8, 1u8)
}

fn zoom_about_centre(camera: &mut Camera, factor: f64) {
    let (width, height) = camera.size();
    camera.zoom_about([width, height].map(|side| f64::from(side) / 2.0), factor);
}
