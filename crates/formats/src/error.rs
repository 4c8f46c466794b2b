//! What went wrong, and where.

use std::{fmt, io};

use lidka_pattern::NoRoom;
use lidka_rules::RuleError;

/// The result of reading, writing or looking something up.
pub type Result<T> = std::result::Result<T, Error>;

/// A failure, shown as `gun.rle: line 4: cause`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Error {
    kind: ErrorKind,
    /// Outermost first: an archive, then its member.
    files: Vec<String>,
    line: Option<usize>,
    cause: String,
}

/// The sorts of failure that a caller may treat differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The system could not read or write a file.
    Io(io::ErrorKind),
    /// No file or built-in pattern has this name.
    NotFound,
    /// The input is damaged, or is not what was asked for.
    Invalid,
    /// The rule is misspelt, or its file is damaged.
    Rule,
    /// The rule is not built in, and no file was found for it.
    MissingRule,
    /// One of the [`limits`](crate::limits) was passed.
    TooLarge,
    /// The format cannot hold this pattern, or is not one that lidka knows.
    Unsupported,
}

impl Error {
    /// The sort of failure.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The line at fault, counting from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// Names the file in which this happened.
    #[must_use]
    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.files.insert(0, file.to_string());
        self
    }

    #[cold]
    pub(crate) fn new(kind: ErrorKind, cause: impl fmt::Display) -> Self {
        Self { kind, files: Vec::new(), line: None, cause: cause.to_string() }
    }

    pub(crate) fn invalid(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Invalid, cause)
    }

    pub(crate) fn too_large(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::TooLarge, cause)
    }

    pub(crate) fn unsupported(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Unsupported, cause)
    }

    pub(crate) fn on_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for file in &self.files {
            write!(f, "{file}: ")?;
        }
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        f.write_str(&self.cause)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::new(ErrorKind::Io(error.kind()), error)
    }
}

impl From<NoRoom> for Error {
    fn from(error: NoRoom) -> Self {
        Self::too_large(format!("the pattern is too large: {error}"))
    }
}

impl From<RuleError> for Error {
    fn from(error: RuleError) -> Self {
        match error {
            RuleError::Unknown { .. } => Self::new(ErrorKind::MissingRule, error),
            _ => Self::new(ErrorKind::Rule, error),
        }
    }
}

/// The start of someone's text in quotes, short enough for a message and safe for a terminal.
pub(crate) fn quoted(text: &str) -> String {
    const SHOWN: usize = 40;
    match text.char_indices().nth(SHOWN) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
