//! What a front end shows around the board.

use std::sync::Arc;

use lidka_formats::number::grouped;
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};
use ts_rs::TS;

use super::{Action, Answer, CensusReport, Fact, Identity, Job, SearchReport};

macro_rules! sections {
    ($($(#[$doc:meta])* $name:ident: $kind:ty,)*) => {
        /// All that one client shows besides the frame. Its texts are ready to display.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
        pub struct View {
            $($(#[$doc])* pub $name: $kind,)*
        }

        impl Serialize for Patch<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let mut map = serializer.serialize_map(None)?;
                $(if self.older.is_none_or(|older| older.$name != self.newer.$name) {
                    map.serialize_entry(stringify!($name), &self.newer.$name)?;
                })*
                map.end()
            }
        }
    };
}

sections! {
    status: Status,
    controls: Controls,
    pointer: Pointer,
    tabs: Vec<Tab>,
    info: Arc<Info>,
    /// The states that can be drawn, from state 0.
    swatches: Arc<Vec<Swatch>>,
    plot: Arc<Plot>,
    engine: EngineReport,
    /// What is being worked on for this client; each can be cancelled.
    jobs: Vec<Job>,
    /// Must be answered before anything else is done.
    question: Option<Question>,
    /// An autosaved universe on offer. It can be ignored, so it is a banner and takes no keys.
    offer: Option<Question>,
    rule_check: Option<RuleCheck>,
    identity: Option<Arc<Identity>>,
    census: Option<Arc<CensusReport>>,
    search: Option<Arc<SearchReport>>,
    /// Window only.
    files: Option<Arc<Files>>,
}

struct Patch<'a> {
    older: Option<&'a View>,
    newer: &'a View,
}

impl View {
    /// The sections that differ from `older`'s: in TypeScript, a `Partial<View>`.
    pub fn changes_since<'a>(&'a self, older: Option<&'a View>) -> impl Serialize + 'a {
        Patch { older, newer: self }
    }
}

/// What changes as the board runs. Numbers are exact, with commas between groups of digits.
#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct Status {
    pub generation: String,
    pub population: String,
    /// The greatest population counted, followed by `+` if some generations were not counted.
    pub peak: String,
    pub peak_note: &'static str,
    /// The generation, roughly, for the scrubber's handle.
    pub position: f64,
    pub running: bool,
    pub backwards: bool,
    /// Why the board stopped by itself, or where a jump is heading.
    pub message: Option<String>,
    /// The size of the pattern, such as `36 × 9`.
    pub size: String,
}

/// The state of the menus and buttons.
#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct Controls {
    pub can_edit: bool,
    /// How many other clients show this board.
    pub others: usize,
    pub rule: String,
    pub tool: Tool,
    pub draw_state: u8,
    pub paste_mode: PasteMode,
    pub paste_anchor: String,
    /// Whether a paste is waiting to land.
    pub floating: bool,
    /// The size of the selection.
    pub selection: Option<String>,
    pub speed: SpeedView,
    pub zoom: String,
    /// The centre and zoom, for `SetCamera` after a reconnection.
    pub camera: String,
    /// What the board's colours mean, where that needs saying.
    pub legend: Vec<(String, [u8; 4])>,
    pub dark: bool,
    pub log_plot: bool,
    pub preview_generations: u32,
    /// What Undo would take back, such as `drawing`.
    pub undo: Option<String>,
    pub redo: Option<String>,
    /// A line on what to do next, for a newcomer or during a paste.
    pub hint: Option<String>,
    pub disabled: Vec<Action>,
    /// The toggles that are on, the tool and the theme.
    pub checked: Vec<Action>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct SpeedView {
    /// From 0 to `top_level`, which is as fast as possible.
    pub level: u32,
    pub top_level: u32,
    pub label: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Tool {
    #[default]
    Draw,
    Line,
    Rectangle,
    Pick,
    Select,
    Pan,
    Identify,
}

/// How a paste combines with the cells beneath it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum PasteMode {
    #[default]
    Or,
    Xor,
    And,
    Copy,
}

impl PasteMode {
    /// Each, with its label.
    pub const ALL: [(Self, &str); 4] =
        [(Self::Or, "Or"), (Self::Xor, "Xor"), (Self::And, "And"), (Self::Copy, "Copy")];
}

/// What is under the pointer.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct Pointer {
    /// The cell's coordinates.
    pub cell: Option<String>,
    /// In the teaching view, what will happen to that cell and why.
    pub lesson: Option<String>,
    /// A CSS cursor: `crosshair`, `move`, `grab`, `grabbing`, `pointer` or `default`.
    pub cursor: &'static str,
}

/// A board that this client has open.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Tab {
    /// The board's unguessable id; empty for the shared board.
    pub board: String,
    pub title: String,
    pub unsaved: bool,
    pub active: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct Info {
    pub title: String,
    pub author: Option<String>,
    pub comments: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Swatch {
    pub state: u8,
    pub name: String,
    pub colour: [u8; 4],
}

/// The population over the whole timeline, in order of generation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct Plot {
    pub generations: Vec<f64>,
    pub populations: Vec<f64>,
    /// The generations after the first at which the board was edited.
    pub edits: Vec<f64>,
    /// The labels of the first and last generations.
    pub ends: [String; 2],
}

impl Plot {
    /// A generation, short enough for the axis: `1,103` or `2.50e12`.
    pub fn label(generation: f64) -> String {
        if generation < 1e6 {
            grouped(&(generation as u32))
        } else {
            format!("{generation:.2e}").replace(".00e", "e")
        }
    }
}

/// The universe at work.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct EngineReport {
    /// The engine, its workers, tiles, memory and speed.
    pub facts: Vec<Fact>,
    /// The cause of each recent restart.
    pub restarts: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Question {
    pub text: String,
    /// The first is the default.
    pub choices: Vec<Choice>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Choice {
    pub label: &'static str,
    pub answer: Answer,
}

/// The verdict on a rule being typed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct RuleCheck {
    /// The text that was checked.
    pub text: String,
    pub valid: bool,
    /// The rule's usual spelling, or what is wrong.
    pub message: String,
    /// The index of the character that is wrong.
    pub position: Option<usize>,
}

/// A folder of patterns, and the recent files.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct Files {
    pub folder: Option<String>,
    /// The parent (`..`), then folders, then patterns.
    pub entries: Vec<FileEntry>,
    pub recent: Vec<FileEntry>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct FileEntry {
    pub name: String,
    pub path: std::path::PathBuf,
    pub is_folder: bool,
}
