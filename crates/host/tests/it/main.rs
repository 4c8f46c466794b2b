//! The host, driven as a window, a page and a script drive it.

mod autosave;
mod boards;
mod editing;
mod files;
mod jobs;
mod limits;
mod scenarios;
mod scripts;
mod soak;
mod supervision;
mod user;
