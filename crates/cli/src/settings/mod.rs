//! The settings. Each is a flag and, with `_` for `-`, a key in the settings file.

mod file;
mod values;

use std::path::PathBuf;
use std::time::Duration;

use clap::ValueHint;
use clap::builder::{PossibleValuesParser, TypedValueParser};
pub use file::{VERSION, read_file};
use lidka_engines::EngineChoice;
use lidka_rules::Topology;

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Settings (also keys in config.toml)", next_display_order = 200)]
pub struct Settings {
    /// Look for .rule files in this folder too; may be repeated
    #[arg(long, global = true, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub rules: Vec<PathBuf>,

    /// The grid for a rule that names none: open, or a size such as 50x50 with dead edges
    #[arg(long, global = true, value_name = "SIZE", value_parser = values::board)]
    pub board: Option<Topology>,

    /// The engine; auto measures them as it runs [default: auto]
    #[arg(long, global = true)]
    #[arg(value_parser = PossibleValuesParser::new(EngineChoice::ALL.map(EngineChoice::name))
        .try_map(|name| name.parse::<EngineChoice>()))]
    pub engine: Option<EngineChoice>,

    /// The threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = values::threads)]
    pub threads: Option<usize>,

    /// The memory that the engine may use, such as 512M or 8G [default: half of all]
    #[arg(long, global = true, value_name = "SIZE", value_parser = values::memory)]
    pub memory: Option<usize>,

    /// Pixels a cell [default: 20 in the window and page]
    #[arg(long, global = true, value_name = "PIXELS", value_parser = values::cell_size)]
    pub cell_size: Option<f64>,

    /// Milliseconds a generation in the window and page; 0 is full speed [default: 100]
    #[arg(long, global = true, value_name = "MS", value_parser = values::milliseconds)]
    pub evolution_rate: Option<Duration>,

    /// What the window and page open when no PATTERN is given [default: empty]
    #[arg(long = "pattern", global = true, value_name = "PATTERN")]
    pub start_pattern: Option<String>,
}

impl Settings {
    /// These settings, with `others` for any that are not given.
    #[must_use]
    pub fn or(self, others: Self) -> Self {
        Self {
            rules: [self.rules, others.rules].concat(),
            board: self.board.or(others.board),
            engine: self.engine.or(others.engine),
            threads: self.threads.or(others.threads),
            memory: self.memory.or(others.memory),
            cell_size: self.cell_size.or(others.cell_size),
            evolution_rate: self.evolution_rate.or(others.evolution_rate),
            start_pattern: self.start_pattern.or(others.start_pattern),
        }
    }

    /// Pixels a cell, when a board opens.
    pub fn cell_size(&self) -> f64 {
        self.cell_size.unwrap_or(20.0)
    }

    /// The time that a generation takes, when a board opens.
    pub fn evolution_rate(&self) -> Duration {
        self.evolution_rate.unwrap_or(Duration::from_millis(100))
    }
}
