//! `lidka search`.

use anyhow::{Result, bail};

use crate::context::Context;

/// Run random soups, and count what they leave
#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(_args: &Args, _context: &Context) -> Result<()> {
    bail!("search is not built yet")
}
