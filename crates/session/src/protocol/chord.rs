//! Key presses, and how the action table spells them.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// A key and its modifiers.
///
/// It prints as the action table spells it: `Ctrl+Alt+Shift+` as they apply, then the key, with a
/// letter in upper case and `Space` for a space. Shift is left out before punctuation, where it
/// only chose the character.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Chord {
    /// Named as a browser's `KeyboardEvent.key` names it: `z`, `>`, `Enter`, `ArrowLeft`, `F6`.
    pub key: String,
    /// Cmd on macOS.
    pub ctrl: bool,
    pub alt: bool,
    pub shift: bool,
}

impl From<&str> for Chord {
    /// Reads the spelling of the action table.
    fn from(mut text: &str) -> Self {
        let mut held = |prefix| text.strip_prefix(prefix).map(|rest| text = rest).is_some();
        let (ctrl, alt, shift) = (held("Ctrl+"), held("Alt+"), held("Shift+"));
        Self { key: text.into(), ctrl, alt, shift }
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let single = if let &[byte] = self.key.as_bytes() { Some(byte) } else { None };
        let shift = self.shift && !single.is_some_and(|byte| byte.is_ascii_punctuation());
        for (held, name) in [(self.ctrl, "Ctrl+"), (self.alt, "Alt+"), (shift, "Shift+")] {
            if held {
                out.write_str(name)?;
            }
        }
        match single {
            Some(b' ') => out.write_str("Space"),
            Some(byte) => write!(out, "{}", char::from(byte.to_ascii_uppercase())),
            None => out.write_str(&self.key),
        }
    }
}
