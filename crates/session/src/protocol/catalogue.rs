//! The lists that never change while lidka runs.

use serde::Serialize;
use ts_rs::TS;

use super::{ActionInfo, FileFormat, FillSymmetry, PasteMode};

#[derive(Clone, Debug, Serialize, TS)]
pub struct Catalogue {
    pub actions: Vec<ActionInfo>,
    /// Sorted by kind.
    pub library: Vec<LibraryEntry>,
    pub rules: Vec<NamedRule>,
    pub soup_symmetries: Vec<String>,
    pub fill_symmetries: Vec<(FillSymmetry, &'static str)>,
    pub file_formats: Vec<(FileFormat, &'static str)>,
    pub paste_modes: Vec<(PasteMode, &'static str)>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct LibraryEntry {
    /// What `OpenNamed` and `PasteNamed` take.
    pub id: String,
    pub name: String,
    pub kind: String,
    pub description: String,
    /// Such as `c/4 diagonal, period 4`; empty if the kind says as much.
    pub behaviour: String,
    pub discoverer: Option<String>,
    pub thumbnail: Thumbnail,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct NamedRule {
    pub name: String,
    pub rule: String,
    pub description: String,
}

/// A square picture of a pattern, to be tinted.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct Thumbnail {
    pub size: u32,
    /// The opacity of each pixel, row by row.
    pub coverage: Vec<u8>,
}

/// Whether each word of `query` is in one of `texts`, in any case: the test of every search box.
pub fn matches(query: &str, texts: &[&str]) -> bool {
    let text = texts.join(" ").to_lowercase();
    query.to_lowercase().split_whitespace().all(|word| text.contains(word))
}
