//! Vectorised Life logic, written once for every instruction set.
