//! What scripts say to a board. Large numbers are plain decimal text.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::PasteMode;

/// Each is answered by one [`Reply`]: `Get` by `Pattern`, and the others by `Universe`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Request {
    /// Pauses, and advances one generation or `generations`, such as `"1e9"`.
    Tick {
        generations: Option<String>,
    },
    /// Loads a library pattern or an apgcode; with none, returns to the starting pattern.
    Reset {
        pattern: Option<String>,
    },
    /// Only asks for the universe.
    Look,
    /// Asks for the pattern, or for its selected part, as the text of a file.
    Get {
        #[serde(default)]
        format: TextFormat,
        #[serde(default)]
        selection: bool,
    },
    /// Replaces the board with the text of a pattern file, with its rule, position and generation.
    Load {
        text: String,
    },
    /// Pastes the text of a pattern file, its top-left live corner at (`x`, `y`) if they are given
    /// and else at the position in the text.
    Put {
        text: String,
        x: Option<String>,
        y: Option<String>,
        #[serde(default)]
        mode: PasteMode,
    },
    /// Kills the cells in an area, or all of them.
    Clear {
        area: Option<Area>,
    },
    /// Sets the selection of everyone on the board.
    Select {
        area: Option<Area>,
    },
    Rule {
        rule: String,
    },
    Run,
    /// Stops running, and cancels a jump.
    Pause,
    Undo,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Reply {
    Universe {
        generation: String,
        population: String,
        rule: String,
        running: bool,
        /// The latest selection that anyone made.
        selection: Option<Area>,
        /// The live cells, row by row.
        positions: Vec<Position>,
        /// Whether there are more than [`Reply::MAX_POSITIONS`], or some lie beyond ±2^53.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        truncated: bool,
    },
    Pattern {
        text: String,
        selection: Option<Area>,
    },
    Error {
        message: String,
    },
}

impl Reply {
    pub const MAX_POSITIONS: usize = 10_000;
}

/// A live cell and its number of live neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Position {
    #[ts(type = "number")]
    pub x: i64,
    #[ts(type = "number")]
    pub y: i64,
    pub n: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Area {
    pub x: String,
    pub y: String,
    pub width: String,
    pub height: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum TextFormat {
    #[default]
    Rle,
    Mc,
}
