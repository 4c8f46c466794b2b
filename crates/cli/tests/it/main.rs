//! Tests that run the `lidka` program.

mod analysis;
mod render;
mod run;
#[cfg(feature = "serve")]
mod serve;
mod settings;
mod support;
mod usage;
