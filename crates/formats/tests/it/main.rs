//! Tests of reading, writing and the library.

mod containers;
mod library;
mod names;
mod reading;
mod refusals;
mod round_trip;
mod saving;
mod support;
mod untidy;
