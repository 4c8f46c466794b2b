//! `lidka serve`.

use anyhow::{Result, bail};

use crate::context::Context;

/// Share a board with browsers and scripts
#[derive(Debug, clap::Args)]
pub struct Args {
    #[arg(help = crate::arguments::PATTERN_HELP, value_hint = clap::ValueHint::FilePath)]
    pattern: Option<String>,
}

pub fn run(_args: &Args, _context: &Context) -> Result<()> {
    bail!("serve is not built yet")
}
