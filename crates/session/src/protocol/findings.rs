//! The results of identifying, counting and searching.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Thumbnail;

/// Work in the background.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Job {
    pub kind: JobKind,
    pub label: String,
    /// From 0 to 1, where it is known.
    pub progress: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum JobKind {
    Open,
    /// Writing a file, a picture or the clipboard.
    Save,
    /// Advancing or rewinding part of the board.
    Edit,
    GoTo,
    Identify,
    Census,
    Search,
    Preview,
}

/// A row of a two-column table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Fact {
    pub label: &'static str,
    pub value: String,
}

impl Fact {
    pub fn new(label: &'static str, value: impl ToString) -> Self {
        Self { label, value: value.to_string() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Identity {
    /// The common name, or else the kind.
    pub title: String,
    pub thumbnail: Thumbnail,
    /// Kind, period, speed, apgcode and so on.
    pub facts: Vec<Fact>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct CensusReport {
    /// When the pattern settled, and with how many cells.
    pub summary: String,
    /// The commonest first.
    pub rows: Vec<ObjectRow>,
    /// The apgcode of the objects marked on the board.
    pub shown: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct ObjectRow {
    pub apgcode: String,
    pub name: Option<String>,
    pub count: String,
    pub thumbnail: Thumbnail,
    /// In a search, soups that leave this object; `OpenNamed` opens one.
    pub samples: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct SearchReport {
    /// The soups so far, and how many a second.
    pub summary: String,
    /// The commonest first.
    pub rows: Vec<ObjectRow>,
    /// Rare objects and long-lived soups, the latest first.
    pub finds: Vec<SoupFind>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct SoupFind {
    pub text: String,
    /// `OpenNamed` opens it.
    pub soup: String,
}
