//! Tiles of one byte a cell, for tree and range rules.
