//! What a front end sends.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Action, Chord, JobKind, PasteMode};

/// Something that the user did. None of these names a path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Input {
    /// The board's size in device pixels, and the device pixels in a logical one. No frame is
    /// made before the first.
    Resize {
        width: u32,
        height: u32,
        density: f64,
    },
    SetDark {
        dark: bool,
    },
    PointerDown {
        x: f64,
        y: f64,
        button: Button,
        shift: bool,
    },
    /// Also when no button is held, and beyond the board while one is.
    PointerMove {
        x: f64,
        y: f64,
    },
    PointerUp {
        x: f64,
        y: f64,
    },
    PointerLeave,
    /// Takes back what the held pointer did, as when a second finger begins a pinch.
    PointerCancel,
    /// A turn of the wheel or a pinch about a point; above 1 zooms in.
    Zoom {
        x: f64,
        y: f64,
        factor: f64,
    },
    /// Drags the picture, whatever the tool.
    Pan {
        dx: f64,
        dy: f64,
    },
    /// Restores [`Controls::camera`](super::Controls::camera).
    SetCamera {
        camera: String,
    },
    /// A key pressed on the board; the same as sending its action.
    Key {
        chord: Chord,
    },
    Action {
        action: Action,
    },
    SetDrawState {
        state: u8,
    },
    SetPasteMode {
        mode: PasteMode,
    },
    SetSpeed {
        level: u32,
    },
    /// How far ahead the collision preview looks.
    SetPreview {
        generations: u32,
    },
    /// `1000`, `1e9` or `2^40`; with `+` or `-` before it, counted from now.
    GoTo {
        generation: String,
    },
    /// A drag along the plot.
    Scrub {
        generation: f64,
    },
    /// Fills in [`View::rule_check`](super::View::rule_check), while a rule is being typed.
    CheckRule {
        text: String,
    },
    SetRule {
        text: String,
    },
    /// `density` is in percent. An empty `seed` picks one.
    RandomFill {
        density: u8,
        symmetry: FillSymmetry,
        seed: String,
    },
    Rewind {
        generations: String,
    },
    /// The clipboard's text, to float as a paste. A link opens in a new tab.
    Paste {
        text: String,
    },
    /// Opens text as a pattern.
    OpenText {
        text: String,
    },
    /// Opens a file that was chosen or dropped.
    OpenFile {
        name: String,
        bytes: Vec<u8>,
    },
    /// Opens a library pattern by its id, an apgcode or a soup's id.
    OpenNamed {
        name: String,
    },
    /// Floats a library pattern or an apgcode as a paste.
    PasteNamed {
        name: String,
    },
    /// Opens the part of a link after `#`, on a private board in a new tab.
    OpenLink {
        fragment: String,
    },
    /// Adds a tab for an existing board, as when a page reconnects.
    OpenBoard {
        board: String,
    },
    Save {
        format: FileFormat,
    },
    Export {
        options: PictureOptions,
    },
    ShowTab {
        index: usize,
    },
    CloseTab {
        index: usize,
    },
    /// Answers [`View::question`](super::View::question) or [`View::offer`](super::View::offer).
    Answer {
        answer: Answer,
    },
    /// Marks the census's objects of this kind on the board; `None` removes the marks.
    ShowObjects {
        apgcode: Option<String>,
    },
    StartSearch {
        options: SearchOptions,
    },
    CancelJob {
        kind: JobKind,
    },
}

impl Input {
    /// Whether it changes the board, which a watcher may not do.
    pub fn edits(&self) -> bool {
        match self {
            Self::Action { action } => action.info().edits,
            Self::SetSpeed { .. }
            | Self::GoTo { .. }
            | Self::Scrub { .. }
            | Self::SetRule { .. }
            | Self::RandomFill { .. }
            | Self::Rewind { .. }
            | Self::Paste { .. }
            | Self::OpenText { .. }
            | Self::OpenFile { .. }
            | Self::OpenNamed { .. }
            | Self::PasteNamed { .. } => true,
            _ => false,
        }
    }

    /// The input with a key replaced by its action; `None` if it has none.
    pub fn resolved(self) -> Option<Self> {
        match self {
            Self::Key { chord } => Action::for_chord(&chord).map(Self::from),
            other => Some(other),
        }
    }
}

impl From<Action> for Input {
    fn from(action: Action) -> Self {
        Self::Action { action }
    }
}

/// The primary button, or a finger, applies the tool; the others pan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Button {
    Primary,
    Middle,
    Secondary,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Answer {
    Save,
    Discard,
    NewTab,
    Cancel,
    Restore,
    Dismiss,
}

/// What a random fill of a rectangle is symmetric under.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum FillSymmetry {
    #[default]
    None,
    LeftRight,
    TopBottom,
    BothMirrors,
    HalfTurn,
    QuarterTurn,
    Diagonal,
    Full,
}

impl FillSymmetry {
    /// Each, with its label.
    pub const ALL: [(Self, &str); 8] = [
        (Self::None, "None (C1)"),
        (Self::LeftRight, "Left and right (D2)"),
        (Self::TopBottom, "Top and bottom (D2)"),
        (Self::BothMirrors, "Both mirrors (D4)"),
        (Self::HalfTurn, "Half turn (C2)"),
        (Self::QuarterTurn, "Quarter turn (C4)"),
        (Self::Diagonal, "Diagonal (D2)"),
        (Self::Full, "All mirrors and turns (D8)"),
    ];
}

/// A format to save a pattern in, named by its extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum FileFormat {
    Rle,
    Mc,
    Cells,
    Lif,
}

impl FileFormat {
    /// Each, with its label.
    pub const ALL: [(Self, &str); 4] = [
        (Self::Rle, "RLE (.rle)"),
        (Self::Mc, "Macrocell (.mc), for huge patterns"),
        (Self::Cells, "Plaintext (.cells)"),
        (Self::Lif, "Life 1.06 (.lif)"),
    ];

    pub fn extension(self) -> &'static str {
        match self {
            Self::Rle => "rle",
            Self::Mc => "mc",
            Self::Cells => "cells",
            Self::Lif => "lif",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum PictureFormat {
    #[default]
    Png,
    Svg,
    Gif,
}

/// A picture of the selection, or else of the whole pattern, in the viewer's theme.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct PictureOptions {
    pub format: PictureFormat,
    /// Pixels a cell; `None` suits the size of the pattern.
    pub cell_size: Option<f64>,
    /// The frames of a GIF; `None` closes on the period.
    pub frames: Option<u32>,
}

/// A soup search in the board's rule.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct SearchOptions {
    pub seed: String,
    /// How many, such as `10000` or `1e6`.
    pub soups: String,
    /// One of [`Catalogue::soup_symmetries`](super::Catalogue::soup_symmetries).
    pub symmetry: String,
}
