//! Cellular automaton rules and grids, from their strings and tables.
//!
//! Every family that Golly knows compiles to one of the three forms of [`Transition`], so engines
//! need know nothing of notation.
//!
//! ```
//! use lidka_rules::{Rule, Transition};
//!
//! let rule: Rule = "23/36:t64".parse()?;
//! assert_eq!(rule.to_string(), "B36/S23:T64,64");
//! assert_eq!(rule.common_name(), Some("HighLife"));
//! assert!(matches!(rule.transition(), Transition::Local(_)));
//!
//! let error = "B3/S29".parse::<Rule>().unwrap_err();
//! assert_eq!(error.position(), Some(5));
//! # Ok::<(), lidka_rules::RuleError>(())
//! ```

mod catalogue;
mod error;
mod file;
mod local;
mod looks;
mod notation;
mod range;
mod resolve;
mod rule;
mod topology;
mod tree;

pub use catalogue::{NAMED_RULES, NamedRule};
pub use error::RuleError;
pub use file::rule_file_name;
pub use local::{LocalRule, NeighbourhoodTable};
pub use looks::{Rgb, Tiling};
pub use range::{RangeRule, Shape, Sums};
pub use rule::{Rule, Transition};
pub use topology::{Grid, Joins, Topology};
pub use tree::{TreeRule, TreeWork};
