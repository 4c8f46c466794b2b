//! Why a search cannot start, go on or be merged.

use std::io;
use std::ops::Range;
use std::path::PathBuf;

use crate::Symmetry;

/// Why a search cannot start, go on or be merged.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "{rule} is an exploding rule: {unsettled} of {tried} trial soups kept growing or never \
         settled, so there is no ash to take a census of"
    )]
    Exploding { rule: String, unsettled: usize, tried: usize },
    #[error("soups are searched on the open plane; leave the grid off {0}")]
    BoundedGrid(String),
    #[error("{0} comes from a rule file, and soups are searched only in built-in rules")]
    RuleFile(String),
    #[error("there is no symmetry called {0:?}; choose from {names}", names = Symmetry::ALL.map(Symmetry::name).join(", "))]
    UnknownSymmetry(String),
    #[error("{0:?} is not a soup id, which looks like hashsoup/C1/test_12/b3s23")]
    BadSoupId(String),
    #[error(transparent)]
    Rule(#[from] lidka_rules::RuleError),
    #[error("results for {ours} cannot be joined with results for {theirs}")]
    Mismatch { ours: String, theirs: String },
    #[error("soups {} to {} of seed {seed:?} would be counted twice", soups.start, soups.end - 1)]
    Overlap { seed: String, soups: Range<u64> },
    #[error("the search was stopped before its end")]
    Stopped,
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error("{} is not a search checkpoint that can be read: {cause}", path.display())]
    BadCheckpoint { path: PathBuf, cause: serde_json::Error },
    #[error("could not start a thread: {0}")]
    Thread(io::Error),
    #[error("trial soups could not be run in {rule}: {cause}")]
    Trial { rule: String, cause: lidka_analysis::Error },
    #[error("soup {soup}: {cause}")]
    Soup { soup: String, cause: lidka_analysis::Error },
}

/// A value, or why there is none.
pub type Result<T> = std::result::Result<T, Error>;
