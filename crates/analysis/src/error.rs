//! Why an analysis ends without an answer.

use lidka_engines::EngineError;
use lidka_pattern::TooFar;

/// Why an analysis ended without an answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// Its [`Stop`](crate::Stop) asked for it.
    #[error("stopped before the end")]
    Stopped,
    /// The pattern is past a limit, which the text states.
    #[error("the pattern is too large: {0}")]
    TooLarge(&'static str),
    /// A [`Needle`](crate::Needle) without a live cell would match nearly everywhere.
    #[error("the pattern to find needs at least one live cell")]
    EmptyNeedle,
    /// The pattern could not be run.
    #[error(transparent)]
    Engine(#[from] EngineError),
}

/// An answer, or why there is none.
pub type Result<T> = std::result::Result<T, Error>;

impl From<TooFar> for Error {
    fn from(_: TooFar) -> Self {
        Self::TooLarge("its cells must lie within 2^60 of each other")
    }
}
