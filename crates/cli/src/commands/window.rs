//! Plain `lidka`: the window.

use anyhow::{Result, bail};

use crate::context::Context;

// A doc comment here would replace the help of `lidka` itself.
#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(_args: &Args, _pattern: Option<&str>, _context: &Context) -> Result<()> {
    bail!("window is not built yet")
}
