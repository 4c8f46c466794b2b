//! Each crate's errors as Python exceptions.

use pyo3::exceptions::{
    PyFileNotFoundError, PyMemoryError, PyOSError, PyRuntimeError, PyValueError,
};
use pyo3::{PyErr, create_exception};

create_exception!(
    lidka,
    PatternError,
    PyValueError,
    "A pattern is damaged, or does not suit its rule or format."
);
create_exception!(
    lidka,
    RuleError,
    PyValueError,
    "A rule is misspelt or unknown, or its file is damaged."
);
create_exception!(lidka, TooLargeError, PyValueError, "Something is past one of lidka's limits.");
create_exception!(lidka, EngineError, PyRuntimeError, "The chosen engine cannot run a pattern.");

/// A [`PyErr`] that `?` can make from the errors of lidka's crates.
pub struct Error(PyErr);

pub type Result<T> = std::result::Result<T, Error>;

pub fn bad_value(message: impl ToString) -> Error {
    Error(PyValueError::new_err(message.to_string()))
}

pub fn too_large(message: impl ToString) -> Error {
    Error(TooLargeError::new_err(message.to_string()))
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        error.0
    }
}

impl From<PyErr> for Error {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self(error.into())
    }
}

impl From<lidka_pattern::TooFar> for Error {
    fn from(error: lidka_pattern::TooFar) -> Self {
        too_large(error)
    }
}

impl From<lidka_pattern::NoRoom> for Error {
    fn from(error: lidka_pattern::NoRoom) -> Self {
        too_large(error)
    }
}

impl From<lidka_formats::Error> for Error {
    fn from(error: lidka_formats::Error) -> Self {
        use lidka_formats::ErrorKind::*;
        let message = error.to_string();
        Self(match error.kind() {
            Io(kind) => std::io::Error::new(kind, message).into(),
            NotFound => PyFileNotFoundError::new_err(message),
            Invalid | Unsupported => PatternError::new_err(message),
            Rule | MissingRule => RuleError::new_err(message),
            TooLarge => TooLargeError::new_err(message),
        })
    }
}

impl From<lidka_engines::EngineError> for Error {
    fn from(error: lidka_engines::EngineError) -> Self {
        Self(match error {
            lidka_engines::EngineError::OutOfMemory { .. } => {
                PyMemoryError::new_err(error.to_string())
            }
            _ => EngineError::new_err(error.to_string()),
        })
    }
}

impl From<lidka_analysis::Error> for Error {
    fn from(error: lidka_analysis::Error) -> Self {
        match error {
            lidka_analysis::Error::Engine(error) => error.into(),
            lidka_analysis::Error::TooLarge(_) => too_large(error),
            _ => bad_value(error),
        }
    }
}

impl From<lidka_render::Error> for Error {
    fn from(error: lidka_render::Error) -> Self {
        match error {
            lidka_render::Error::Engine(error) => error.into(),
            lidka_render::Error::Analysis(error) => error.into(),
            lidka_render::Error::TooLarge | lidka_render::Error::TooLong => too_large(error),
            _ => bad_value(error),
        }
    }
}

impl From<lidka_search::Error> for Error {
    fn from(error: lidka_search::Error) -> Self {
        use lidka_search::Error::*;
        let message = error.to_string();
        Self(match error {
            Exploding { .. } | BoundedGrid(_) | RuleFile(_) | Rule(_) => {
                RuleError::new_err(message)
            }
            Io { cause, .. } | Thread(cause) => std::io::Error::new(cause.kind(), message).into(),
            Soup { .. } => EngineError::new_err(message),
            _ => PyValueError::new_err(message),
        })
    }
}

impl From<lidka_web::Error> for Error {
    fn from(error: lidka_web::Error) -> Self {
        Self(PyOSError::new_err(error.to_string()))
    }
}
