//! One client's way of looking at a board: its camera, tool and selection.

mod actions;
mod camera;
mod controls;
mod forecast;
mod frame;
mod lesson;
mod paste;
mod pointer;
mod selection;

use lidka_formats::number;
use lidka_pattern::{BigPoint, BigRect, World};
use lidka_render::{Camera, Look, Renderer};
use lidka_rules::Rule;
use num_bigint::BigUint;
use num_traits::FromPrimitive;

pub use self::forecast::{Forecast, Trial};
pub use self::paste::Clip;
use self::paste::{Anchor, Floating, fits_grid};
use self::pointer::Drag;
use self::selection::Carried;
use crate::editing::{centre, grid_area, under_rule};
use crate::fill::Fill;
use crate::protocol::{Effect, Input, PasteMode, Tool};
use crate::{Edit, Gesture, Refusal, Result, Session};

/// The choices that follow a client from tab to tab.
#[derive(Clone)]
pub struct Preferences {
    look: Look,
    tool: Tool,
    paste_mode: PasteMode,
    paste_anchor: Anchor,
    fill: Fill,
    hexagons: bool,
    preview: bool,
    preview_generations: u32,
    overlay: bool,
    log_plot: bool,
    /// Logical pixels a cell, for a pattern that has just been opened.
    cell_size: f64,
    /// In device pixels, once it is known.
    board_size: Option<(u32, u32)>,
    /// Device pixels in a logical one.
    density: f64,
}

/// Turns a client's input into changes to a [`Session`], and the session into what the client
/// shows.
pub struct Viewer {
    preferences: Preferences,
    can_edit: bool,
    camera: Camera,
    keep_fitted: bool,
    renderer: Renderer,
    draw_state: u8,
    /// The pixel under the pointer, while it is over the board or dragging.
    pointer: Option<[f64; 2]>,
    drag: Option<Drag>,
    selection: Option<BigRect>,
    carried: Option<Carried>,
    floating: Option<Floating>,
    forecast: Option<Forecast>,
    /// Objects to point out, and the revision of the board at which they stand there.
    marks: Option<(Vec<BigRect>, u64)>,
    /// A cell whose object the user has asked about.
    inspected: Option<BigPoint>,
    scrub: Option<Gesture>,
    effects: Vec<Effect>,
    seen: Seen,
    /// Whether the last frame is out of date.
    stale: bool,
}

/// The session's counters when this viewer last caught up with it.
#[derive(Default)]
struct Seen {
    loads: Option<u64>,
    revision: Option<u64>,
    announcement: Option<u64>,
    selections: u64,
    /// The revision and the floating piece that were last put to a trial.
    trial: Option<(u64, u64)>,
}

impl Viewer {
    /// `cell_size` is in logical pixels.
    pub fn new(cell_size: f64, can_edit: bool) -> Self {
        let preferences = Preferences {
            look: Look::default(),
            tool: Tool::Draw,
            paste_mode: PasteMode::Or,
            paste_anchor: Anchor::Centre,
            fill: Fill::default(),
            hexagons: true,
            preview: true,
            preview_generations: 128,
            overlay: false,
            log_plot: false,
            cell_size,
            board_size: None,
            density: 1.0,
        };
        Self::with_preferences(preferences, can_edit)
    }

    pub fn with_preferences(preferences: Preferences, can_edit: bool) -> Self {
        let (width, height) = preferences.board_size.unwrap_or((1, 1));
        Self {
            camera: Camera::new(width, height, preferences.cell_size * preferences.density),
            preferences,
            can_edit,
            keep_fitted: false,
            renderer: Renderer::default(),
            draw_state: 1,
            pointer: None,
            drag: None,
            selection: None,
            carried: None,
            floating: None,
            forecast: None,
            marks: None,
            inspected: None,
            scrub: None,
            effects: Vec::new(),
            seen: Seen::default(),
            stale: true,
        }
    }

    pub fn preferences(&self) -> &Preferences {
        &self.preferences
    }

    /// Takes over from another tab's viewer.
    pub fn come_to_front(&mut self, preferences: Preferences) {
        if let Some((width, height)) = preferences.board_size {
            self.resize(width, height, preferences.density);
        }
        self.preferences = preferences;
        (self.pointer, self.stale) = (None, true);
        self.end_drag();
    }

    pub fn can_edit(&self) -> bool {
        self.can_edit
    }

    pub fn look(&self) -> Look {
        self.preferences.look
    }

    /// The effects since the last call.
    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    /// A cell that was clicked to learn what object it belongs to.
    pub fn take_inspected(&mut self) -> Option<BigPoint> {
        self.inspected.take()
    }

    /// Points out objects for as long as the board stays as it is now.
    pub fn mark(&mut self, places: Vec<BigRect>, session: &Session) {
        self.marks = Some((places, session.revision())).filter(|(places, _)| !places.is_empty());
        self.stale = true;
    }

    pub fn has_marks(&self) -> bool {
        self.marks.is_some()
    }

    /// Follows whatever anyone has done to the session. Call it before showing anything.
    pub fn catch_up(&mut self, session: &Session) {
        self.effects.extend(session.announcements_since(&mut self.seen.announcement));
        let world = session.world();
        self.camera.set_hexagonal(self.preferences.hexagons && world.rule.is_hexagonal());
        if self.preferences.board_size.is_some()
            && self.seen.loads.replace(session.loads()) != Some(session.loads())
        {
            self.end_drag();
            (self.selection, self.stale) = (None, true);
            self.renderer.forget();
            self.show_new_pattern(session);
        }
        if std::mem::replace(&mut self.seen.selections, session.selections_imposed())
            != session.selections_imposed()
        {
            (self.selection, self.stale) = (session.selection().cloned(), true);
        }
        if self.seen.revision.replace(session.revision()) != Some(session.revision()) {
            self.stale = true;
            self.marks.take_if(|(_, revision)| *revision != session.revision());
            self.carried.take_if(|carried| carried.revision != session.revision());
            if u16::from(self.draw_state) >= world.rule.states() {
                self.draw_state = 1;
            }
            self.lift_again(&world.pattern);
            self.follow(session);
        }
    }

    /// Applies an input. Those that need files, threads or other boards are left to the host.
    pub fn input(&mut self, input: Input, session: &mut Session) -> Result {
        let Some(input) = input.resolved() else { return Ok(()) };
        if input.edits() && !self.can_edit {
            return Err(Refusal::watching());
        }
        self.catch_up(session);
        let selection = self.selection.clone();
        self.stale |= !matches!(input, Input::PointerMove { .. });
        if !matches!(input, Input::Scrub { .. } | Input::PointerMove { .. } | Input::PointerLeave) {
            self.scrub = None;
        }
        let result = self.apply(input, session);
        if self.can_edit && self.selection != selection {
            session.note_selection(self.selection.clone());
        }
        self.catch_up(session);
        result
    }

    fn apply(&mut self, input: Input, session: &mut Session) -> Result {
        match input {
            Input::Action { action } => self.act(action, session)?,
            Input::Resize { width, height, density } => self.resize(width, height, density),
            Input::SetDark { dark } => self.preferences.look.dark = dark,
            Input::PointerDown { x, y, button, shift } => {
                self.press([x, y], button, shift, session)?
            }
            Input::PointerMove { x, y } => self.move_pointer([x, y], session)?,
            Input::PointerUp { x, y } => self.release([x, y], session)?,
            Input::PointerLeave => self.pointer = self.pointer.filter(|_| self.drag.is_some()),
            Input::PointerCancel => self.cancel_drag(session),
            Input::Zoom { x, y, factor } => self.steer(|camera| camera.zoom_about([x, y], factor)),
            Input::Pan { dx, dy } => self.steer(|camera| camera.pan(dx, dy)),
            Input::SetCamera { camera } => self.set_camera(camera::read(&camera)?, session),
            Input::SetDrawState { state } if u16::from(state) < session.world().rule.states() => {
                self.draw_state = state
            }
            Input::SetPasteMode { mode } => self.set_paste_mode(mode),
            Input::SetPreview { generations } => self.set_preview(generations),
            Input::SetSpeed { level } => session.speed = session.speed.at_level(level as usize),
            Input::GoTo { generation } => self.go_to(&generation, session)?,
            Input::Scrub { generation } => {
                let generation = BigUint::from_f64(generation.round())
                    .unwrap_or_default()
                    .min(session.end().clone());
                let gesture = *self.scrub.get_or_insert_with(|| session.new_gesture());
                session.go_to(Edit::during(gesture, "scrubbing"), generation);
            }
            Input::RandomFill { density, symmetry, seed } => {
                self.preferences.fill = Fill { percent: density, symmetry };
                self.fill_at_random(seed.trim(), session)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn go_to(&mut self, text: &str, session: &mut Session) -> Result {
        let (text, now) = (text.trim(), session.destination());
        let generation = if let Some(ahead) = text.strip_prefix('+') {
            now + number::parse(ahead.trim())?
        } else if let Some(behind) = text.strip_prefix('-') {
            now - number::parse(behind.trim())?.min(now.clone())
        } else {
            number::parse(text)?
        };
        let start = &session.start().generation;
        if generation < *start {
            self.effects.push(Effect::warning(format!(
                "This pattern starts at generation {}.",
                number::grouped(start)
            )));
        }
        self.land_on_empty_board(session)?;
        session.go_to("jump", generation);
        Ok(())
    }

    /// Changes the rule. A pattern that lies off the new grid is moved to its middle.
    pub fn set_rule(&mut self, rule: Rule, session: &mut Session) -> Result {
        let mut world = under_rule(session.world(), rule.into());
        let new_grid = grid_area(&world.rule)
            .filter(|_| world.rule.topology() != session.world().rule.topology());
        if let Some((grid, bounds)) =
            new_grid.as_ref().zip(session.bounds()).filter(|_| !fits_grid(&world))
        {
            world.pattern = world.pattern.shifted(&(&centre(grid) - &centre(bounds)));
        }
        if !fits_grid(&world) {
            self.effects.push(Effect::warning(
                "The cells beyond the new grid were left out. Undo brings them back.",
            ));
        }
        session.edit_world("change of rule", world)?;
        if let Some(grid) = new_grid {
            self.reveal(&grid);
        }
        Ok(())
    }

    /// The selected part of the board, or all of it if nothing is selected.
    pub fn selected(&self, world: &World) -> World {
        self.selection
            .as_ref()
            .map_or_else(|| world.clone(), |area| world.with_pattern(world.pattern.clipped(area)))
    }
}
