//! `lidka render`.

use anyhow::{Result, bail};

use crate::context::Context;

/// Draw a pattern as PNG, SVG or animated GIF
#[derive(Debug, clap::Args)]
pub struct Args {
    #[arg(help = crate::arguments::PATTERN_HELP, value_hint = clap::ValueHint::FilePath)]
    pattern: String,
}

pub fn run(_args: &Args, _context: &Context) -> Result<()> {
    bail!("render is not built yet")
}
