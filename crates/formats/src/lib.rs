//! Pattern files and the built-in pattern library.
