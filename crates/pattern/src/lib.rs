//! Immutable patterns of cells, of any size.
