//! Reproducible, resumable soup searches.
//!
//! A soup depends only on the search's seed and its own index, and [`Results`] merge in any order.
//! So threads, processes and clusters all share a search by splitting a range of indices.
//!
//! ```
//! use lidka_rules::Rule;
//! use lidka_search::{Search, Stop, Symmetry};
//!
//! let search = Search::new(Rule::life(), Symmetry::C1, "test_")?;
//! let mut results = search.run(50..100, 1, &Stop::new())?;
//! results.merge(&search.run(0..50, 1, &Stop::new())?)?;
//! assert_eq!(results, search.run(0..100, 2, &Stop::new())?);
//! assert_eq!(results.rows()[2].name.as_deref(), Some("beehive"));
//! # Ok::<(), lidka_search::Error>(())
//! ```

mod arena;
mod counter;
mod error;
mod html;
mod ranges;
mod report;
mod results;
mod runner;
mod search;
mod soup;
mod symmetry;

pub use error::{Error, Result};
pub use lidka_engines::Stop;
pub use report::{LongLived, Row};
pub use results::Results;
pub use search::{Find, Progress, Search};
pub use soup::SoupId;
pub use symmetry::Symmetry;
