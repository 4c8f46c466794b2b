//! `lidka identify`.

use anyhow::{Result, bail};

use crate::context::Context;

/// Find a pattern's kind, period, speed and name
#[derive(Debug, clap::Args)]
pub struct Args {
    #[arg(help = crate::arguments::PATTERN_HELP, value_hint = clap::ValueHint::FilePath)]
    pattern: String,
}

pub fn run(_args: &Args, _context: &Context) -> Result<()> {
    bail!("identify is not built yet")
}
