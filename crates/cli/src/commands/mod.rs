//! One module for each command.

pub mod census;
pub mod config;
pub mod identify;
pub mod library;
pub mod manual;
pub mod render;
pub mod run;
pub mod search;
#[cfg(feature = "serve")]
pub mod serve;
#[cfg(feature = "window")]
pub mod window;
