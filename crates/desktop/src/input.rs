//! Turns the system's events into the board's inputs.

use eframe::egui::{
    Context, Event, FocusDirection, Key, Order, PointerButton, Pos2, Rect, ViewportCommand,
};
use lidka_host::protocol::{Action, Button, Input};

use crate::keys;

/// Scrolling this many points doubles the zoom: three notches of a wheel.
const POINTS_TO_DOUBLE: f32 = 120.0;
/// The system answers a request for the clipboard within this many frames, or not at all.
const CLIPBOARD_FRAMES: u8 = 4;

/// Who gets the keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Keyboard {
    #[default]
    Board,
    /// A button that was reached with Shift+Tab: it takes the keys that work buttons.
    Button,
    /// A dialog, a menu or a text field.
    Elsewhere,
}

#[derive(Default)]
pub struct Reader {
    /// As it was at the end of the last frame, which is what the user saw.
    pub keyboard: Keyboard,
    held: Option<PointerButton>,
    hovering: bool,
    clipboard: Option<ClipboardRequest>,
}

struct ClipboardRequest {
    /// Whether to open the text rather than paste it.
    open: bool,
    frames_left: u8,
}

impl Reader {
    /// This frame's inputs, in order. The keys among them are taken from the widgets.
    pub fn read(&mut self, ctx: &Context, board: Rect) -> Vec<Input> {
        let events = ctx.input_mut(|input| std::mem::take(&mut input.events));
        let (mut inputs, mut others) = (Vec::new(), Vec::new());
        let mut events = events.into_iter().peekable();
        while let Some(event) = events.next() {
            inputs.extend(self.pointer_input(ctx, board, &event));
            match self.key_input(&event, events.peek()) {
                Some(input) => {
                    inputs.push(input);
                    events.next_if(|event| matches!(event, Event::Text(_)));
                    ctx.memory_mut(|memory| memory.move_focus(FocusDirection::None));
                }
                None => others.push(event),
            }
        }
        ctx.input_mut(|input| input.events = others);
        inputs.extend(self.gestures(ctx, board));
        inputs
    }

    pub fn request_clipboard(&mut self, ctx: &Context, open: bool) {
        self.clipboard = Some(ClipboardRequest { open, frames_left: CLIPBOARD_FRAMES });
        ctx.send_viewport_cmd(ViewportCommand::RequestPaste);
    }

    /// Whether a request for the clipboard has just gone unanswered, as it does when that is empty.
    pub fn clipboard_was_empty(&mut self, ctx: &Context) -> bool {
        let Some(request) = &mut self.clipboard else { return false };
        request.frames_left -= 1;
        ctx.request_repaint();
        self.clipboard.take_if(|request| request.frames_left == 0).is_some()
    }

    fn key_input(&mut self, event: &Event, following: Option<&Event>) -> Option<Input> {
        let action = match event {
            Event::Paste(text)
                if self.clipboard.is_some() || self.keyboard != Keyboard::Elsewhere =>
            {
                let (text, open) =
                    (text.clone(), self.clipboard.take().is_some_and(|request| request.open));
                return Some(if open { Input::OpenText { text } } else { Input::Paste { text } });
            }
            _ if self.keyboard == Keyboard::Elsewhere => None,
            Event::Copy => Some(Action::Copy),
            Event::Cut => Some(Action::Cut),
            Event::Key { key, .. } if self.keyboard == Keyboard::Button && works_buttons(*key) => {
                None
            }
            // Holding Enter must not flicker between running and paused.
            Event::Key { key: Key::Enter, repeat: true, .. } => None,
            Event::Key { key, pressed: true, modifiers, .. } => {
                keys::action(*key, *modifiers, following)
            }
            _ => None,
        };
        action.map(Input::from)
    }

    fn pointer_input(&mut self, ctx: &Context, board: Rect, event: &Event) -> Option<Input> {
        let pixel = |position| pixel_of(ctx, board, position);
        match *event {
            Event::PointerButton { pos, button, pressed: true, modifiers }
                if self.held.is_none() && is_over(ctx, board, pos) =>
            {
                let kind = match button {
                    PointerButton::Primary => Button::Primary,
                    PointerButton::Middle => Button::Middle,
                    PointerButton::Secondary => Button::Secondary,
                    PointerButton::Extra1 | PointerButton::Extra2 => return None,
                };
                (self.held, self.keyboard) = (Some(button), Keyboard::Board);
                ctx.memory_mut(|memory| memory.stop_text_input());
                let (x, y) = pixel(pos);
                Some(Input::PointerDown { x, y, button: kind, shift: modifiers.shift })
            }
            Event::PointerButton { pos, button, pressed: false, .. }
                if self.held == Some(button) =>
            {
                self.held = None;
                let (x, y) = pixel(pos);
                Some(Input::PointerUp { x, y })
            }
            Event::PointerMoved(pos) if self.held.is_some() || is_over(ctx, board, pos) => {
                self.hovering = true;
                let (x, y) = pixel(pos);
                Some(Input::PointerMove { x, y })
            }
            Event::PointerMoved(_) | Event::PointerGone if self.hovering && self.held.is_none() => {
                self.hovering = false;
                Some(Input::PointerLeave)
            }
            _ => None,
        }
    }

    /// Zooming and panning by wheel, trackpad or two fingers.
    fn gestures(&mut self, ctx: &Context, board: Rect) -> Vec<Input> {
        let (scroll, pinch, fingers) =
            ctx.input(|input| (input.smooth_scroll_delta, input.zoom_delta(), input.multi_touch()));
        let position = fingers.map(|fingers| fingers.center_pos).or(ctx.pointer_hover_pos());
        let Some(position) = position.filter(|&position| is_over(ctx, board, position)) else {
            return Vec::new();
        };
        let mut inputs = Vec::new();
        if fingers.is_some() && self.held.take().is_some() {
            inputs.push(Input::PointerCancel);
        }
        let drag = fingers.map_or([scroll.x, 0.0].into(), |fingers| fingers.translation_delta)
            * ctx.pixels_per_point();
        if drag.length() > 0.0 {
            inputs.push(Input::Pan { dx: drag.x.into(), dy: drag.y.into() });
        }
        let factor = f64::from(pinch) * f64::from(scroll.y / POINTS_TO_DOUBLE).exp2();
        if factor != 1.0 {
            let (x, y) = pixel_of(ctx, board, position);
            inputs.push(Input::Zoom { x, y, factor });
        }
        inputs
    }

    /// Whether the pointer is the board's, so that the board chooses its shape.
    pub fn points_at_board(&self) -> bool {
        self.hovering || self.held.is_some()
    }
}

fn works_buttons(key: Key) -> bool {
    use Key::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Enter, Escape, Space, Tab};
    matches!(key, Tab | Enter | Space | Escape | ArrowLeft | ArrowRight | ArrowUp | ArrowDown)
}

/// A click that only closes a menu must not draw as well.
fn is_over(ctx: &Context, board: Rect, position: Pos2) -> bool {
    board.contains(position)
        && ctx.layer_id_at(position).is_none_or(|layer| layer.order == Order::Background)
        && !eframe::egui::Popup::is_any_open(ctx)
}

fn pixel_of(ctx: &Context, board: Rect, position: Pos2) -> (f64, f64) {
    let offset = (position - board.min) * ctx.pixels_per_point();
    // A whole pixel comes back from points a hair short as often as not.
    let settled = |pixels: f32| (f64::from(pixels) * 64.0).round() / 64.0;
    (settled(offset.x), settled(offset.y))
}
