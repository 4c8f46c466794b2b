//! Key presses as the action table spells them.

use std::collections::VecDeque;

use eframe::egui::{Context, Event, Key, Modifiers, Plugin, RawInput};
use lidka_host::protocol::{Action, Chord};

/// The action of a key press. `following` is the next event, which holds the character typed.
pub fn action(key: Key, modifiers: Modifiers, following: Option<&Event>) -> Option<Action> {
    let typed = match following {
        Some(Event::Text(text)) if is_punctuation(text) => Some(text.clone()),
        _ => None,
    };
    let name = typed.unwrap_or_else(|| match key {
        Key::ArrowLeft | Key::ArrowRight | Key::ArrowUp | Key::ArrowDown => {
            format!("Arrow{}", key.name())
        }
        Key::Minus => "-".into(),
        _ => key.symbol_or_name().into(),
    });
    // Many layouts type brackets with AltGr or Option, which arrive as Alt, or as Ctrl and Alt.
    let composed = modifiers.alt && is_punctuation(&name);
    let (ctrl, alt) =
        ((modifiers.command || modifiers.ctrl) && !composed, modifiers.alt && !composed);
    Action::for_chord(&Chord { key: name, ctrl, alt, shift: modifiers.shift })
}

fn is_punctuation(text: &str) -> bool {
    matches!(text.as_bytes(), [byte] if byte.is_ascii_punctuation())
}

/// The action's first key, as this system names it.
pub fn shortcut(action: Action) -> Option<String> {
    action.info().keys.first().map(|chord| spelled(chord))
}

pub fn spelled(chord: &str) -> String {
    let names = [
        ("ArrowLeft", "←"),
        ("ArrowRight", "→"),
        ("ArrowUp", "↑"),
        ("ArrowDown", "↓"),
        ("Escape", "Esc"),
    ];
    let on_mac =
        [("Ctrl", "Cmd"), ("Alt", "Option")].into_iter().filter(|_| cfg!(target_os = "macos"));
    names
        .into_iter()
        .chain(on_mac)
        .fold(chord.to_owned(), |chord, (from, to)| chord.replace(from, to))
}

/// Holds back whatever follows a key that may open or close a dialog, until it has done so.
/// Otherwise a quick typist's digits would zoom the board rather than reach the field.
#[derive(Default)]
pub struct Pacer {
    held: VecDeque<Event>,
    frames_to_wait: u8,
}

impl Plugin for Pacer {
    fn debug_name(&self) -> &'static str {
        "lidka key pacer"
    }

    fn input_hook(&mut self, ctx: &Context, input: &mut RawInput) {
        self.held.extend(input.events.drain(..));
        self.frames_to_wait = self.frames_to_wait.saturating_sub(1);
        // Escape takes the keyboard from a field before it can read the text in the same frame.
        let is_due = |event: &Event, sent: &[Event]| {
            sent.is_empty() || !matches!(event, Event::Key { key: Key::Escape, pressed: true, .. })
        };
        while self.frames_to_wait == 0
            && let Some(event) = self.held.pop_front_if(|event| is_due(event, &input.events))
        {
            let moves_keyboard = match event {
                Event::Key { key: Key::Enter | Key::Escape, pressed: true, .. } => true,
                Event::Key { key, pressed: true, modifiers, .. } if !ctx.text_edit_focused() => {
                    action(key, modifiers, self.held.front())
                        .is_some_and(|action| action.info().shows.is_some())
                }
                _ => false,
            };
            input.events.push(event);
            if moves_keyboard {
                input
                    .events
                    .extend(self.held.pop_front_if(|event| matches!(event, Event::Text(_))));
                // A new dialog spends its first frame on finding its size.
                self.frames_to_wait = 2;
            }
        }
    }

    fn on_end_pass(&mut self, ui: &mut eframe::egui::Ui) {
        if !self.held.is_empty() || self.frames_to_wait > 0 {
            ui.ctx().request_repaint();
        }
    }
}
