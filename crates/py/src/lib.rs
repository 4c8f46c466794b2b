//! `lidka._lidka`, the extension module of the Python package in `python/lidka`.
//!
//! It converts values and errors and releases the GIL; the work is done by the other crates.
//! `python/lidka/_lidka.pyi` gives its types, and a test keeps the two in step.

mod analysis;
mod arguments;
mod arrays;
mod batch;
mod errors;
mod files;
mod jobs;
mod pattern;
mod pictures;
mod search;
mod server;
mod stepping;

#[pyo3::pymodule]
mod _lidka {
    #[pymodule_export]
    use crate::batch::step_batch;
    #[pymodule_export]
    use crate::errors::{EngineError, PatternError, RuleError, TooLargeError};
    #[pymodule_export]
    use crate::files::{_unpickle, library_entries, load, parse_number};
    #[pymodule_export]
    use crate::pattern::Pattern;
    #[pymodule_export]
    use crate::search::{_unpickle_results, Search, SearchResults};
    #[pymodule_export]
    use crate::server::Server;
    #[pymodule_export]
    use crate::stepping::_forget_engine;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
