//! `lidka census`.

use anyhow::{Result, bail};

use crate::context::Context;

/// Run a pattern until it settles, and count the objects left
#[derive(Debug, clap::Args)]
pub struct Args {
    #[arg(help = crate::arguments::PATTERN_HELP, value_hint = clap::ValueHint::FilePath)]
    pattern: String,
}

pub fn run(_args: &Args, _context: &Context) -> Result<()> {
    bail!("census is not built yet")
}
