//! Cellular automaton rules and grids, from their strings and tables.

mod rule;
mod topology;

pub use rule::{LocalRule, NeighbourhoodTable, Rule, Transition};
pub use topology::{Grid, Joins, Topology};
