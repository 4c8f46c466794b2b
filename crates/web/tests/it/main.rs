//! Drives real servers over loopback.

mod generated;
mod guards;
mod pages;
mod scripts;
mod support;
