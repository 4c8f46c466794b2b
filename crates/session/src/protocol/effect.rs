//! What a front end is asked to do, once.

use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Effect {
    /// Show a passing message.
    Notice {
        level: Level,
        text: String,
    },
    /// Bring up a panel that no action's `shows` has opened, as after a click on an object.
    Show {
        panel: Panel,
    },
    WriteClipboard {
        text: String,
    },
    /// Send the clipboard's text as `OpenText` if `open`, and else as `Paste`.
    ReadClipboard {
        open: bool,
    },
    /// Let the user choose a pattern file to open.
    ChooseFileToOpen,
    /// Window only: ask where to save, suggesting `name`, and tell the client the answer.
    ChooseFileToSave {
        name: String,
    },
    /// Page only: hand the user a file.
    Download {
        name: String,
        mime: String,
        bytes: Vec<u8>,
    },
    /// Copy and show the page's address followed by `#` and `fragment`.
    Link {
        fragment: String,
    },
    /// Show the address at which others can join the board; the window serves it first.
    Share,
    /// Window only: nothing unsaved is left, so close.
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    Info,
    Warning,
    Error,
}

/// A side panel or dialog. Which are open is the front end's own affair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Panel {
    Library,
    Files,
    Info,
    Identify,
    Census,
    Search,
    Engine,
    GoTo,
    Rule,
    RandomFill,
    Rewind,
    Save,
    Export,
    Help,
    Palette,
}

impl Effect {
    pub fn info(text: impl ToString) -> Self {
        Self::Notice { level: Level::Info, text: text.to_string() }
    }

    pub fn warning(text: impl ToString) -> Self {
        Self::Notice { level: Level::Warning, text: text.to_string() }
    }

    pub fn error(text: impl ToString) -> Self {
        Self::Notice { level: Level::Error, text: text.to_string() }
    }
}
