//! Drives the real window with pointer and keys, and reads what it shows.

mod chrome;
mod jobs;
mod scenarios;
mod user;
