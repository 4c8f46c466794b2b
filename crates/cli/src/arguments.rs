//! The commands and the options that they share; help, completions and man pages come from here.

use std::path::{Path, PathBuf};

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand, ValueHint};
use lidka_pattern::BigUint;

use crate::commands::{census, identify, library, render, run, search};
use crate::settings::Settings;

/// The help for every PATTERN argument.
pub const PATTERN_HELP: &str =
    "A file, - for standard input, a name (pulsar), an apgcode, a soup id or RLE text";

const EXAMPLES: &str = "\
Examples:
  lidka                               Open an empty board
  lidka gosper-glider-gun             Open a built-in pattern
  lidka library                       List those
  lidka serve gun.rle                 Share a board with browsers
  lidka run acorn -g 5206 -o ash.rle  Run, and save the result
  lidka identify xq4_153              Find a period and a speed
  lidka render pulsar -o pulsar.gif   Make a looping GIF";

/// Conway's Game of Life and its relatives. With no command, opens the window.
#[derive(Debug, Parser)]
#[command(name = "lidka", version, after_help = EXAMPLES, max_term_width = 100)]
#[command(override_usage = "lidka [OPTIONS] [PATTERN]\n       lidka [OPTIONS] <COMMAND>")]
pub struct Arguments {
    #[arg(help = PATTERN_HELP, value_hint = ValueHint::FilePath)]
    pub pattern: Option<String>,

    #[command(subcommand)]
    pub command: Option<Command>,

    #[cfg(feature = "window")]
    #[command(flatten)]
    pub window: crate::commands::window::Args,

    #[command(flatten)]
    pub shared: Shared,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    Run(run::Args),
    Identify(identify::Args),
    Census(census::Args),
    Search(search::Args),
    Render(render::Args),
    #[cfg(feature = "serve")]
    Serve(crate::commands::serve::Args),
    Library(library::Args),
    /// Show the settings in force, and where their file is
    Config,
    /// Print a shell's completion script
    #[command(after_help = "Example, for ~/.bashrc:\n  eval \"$(lidka completions bash)\"")]
    Completions {
        shell: clap_complete::Shell,
    },
    /// Print the man page, or write one for each command
    #[command(
        after_help = "Examples:\n  lidka man | man -l -\n  lidka man ~/.local/share/man/man1"
    )]
    Man {
        /// Write all the pages into this folder
        folder: Option<PathBuf>,
    },
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Shared options", next_display_order = 100)]
pub struct Shared {
    /// Use this rule, not the pattern's: B36/S23, HighLife, B3/S23:T64,64 or a .rule file
    #[arg(long, global = true, value_name = "RULE")]
    pub rule: Option<String>,

    /// Print the result as one JSON object
    #[arg(long, global = true)]
    pub json: bool,

    /// Read the settings from this file, not from the user's config.toml
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,

    #[command(flatten)]
    pub settings: Settings,
}

impl Arguments {
    /// Reads the program's arguments; on bad usage, explains and exits with 2.
    pub fn read() -> Self {
        let arguments = Self::try_parse().unwrap_or_else(|error| match mistyped_command() {
            Some(tip) if error.kind() == ErrorKind::UnknownArgument => usage_error(tip),
            _ => error.exit(),
        });
        if let (Some(pattern), Some(_)) = (&arguments.pattern, &arguments.command) {
            usage_error(format!("the command must come before the pattern {pattern:?}"));
        }
        if let Some(tip) = arguments
            .pattern
            .as_deref()
            .filter(|&word| !is_pattern(word))
            .and_then(|_| mistyped_command())
        {
            usage_error(tip);
        }
        arguments
    }

    /// What `lidka serve` would be given for the same pattern.
    #[cfg(feature = "serve")]
    pub fn as_serve(&self) -> Option<crate::commands::serve::Args> {
        let words = ["lidka", "serve", "--"].into_iter().chain(self.pattern.as_deref());
        match Self::parse_from(words).command? {
            Command::Serve(args) => Some(args),
            _ => None,
        }
    }
}

/// Explains a misuse that clap cannot see, and exits with 2.
pub fn usage_error(message: impl std::fmt::Display) -> ! {
    Arguments::command().error(ErrorKind::ArgumentConflict, message).exit()
}

fn is_pattern(word: &str) -> bool {
    !word.chars().all(char::is_alphabetic)
        || Path::new(word).exists()
        || lidka_formats::Loader::default().resolve_name(word).is_ok()
}

/// clap takes a mistyped command for a pattern, and would blame the word after it.
fn mistyped_command() -> Option<String> {
    let word = std::env::args_os().nth(1)?.into_string().ok()?;
    let program = Arguments::command();
    let mut names = program.get_subcommands().map(clap::Command::get_name);
    let meant = lidka_formats::nearest(&word, &mut names).filter(|&name| name != word)?;
    // `lidka centry` is nearer to the pattern `century` than to `census`.
    let patterns = lidka_formats::library::all().iter().map(|entry| entry.id);
    lidka_formats::nearest(&word, patterns.chain([meant])).filter(|&name| name == meant)?;
    Some(format!("there is no command called {word:?}; did you mean {meant:?}?"))
}

/// A value parser for N: `1000`, `1,000`, `1e9` or `2^40`.
pub fn big_number(text: &str) -> lidka_formats::Result<BigUint> {
    lidka_formats::number::parse(text)
}

/// A value parser for an N that must fit a machine integer, as in `number::<u64>`.
pub fn number<T: TryFrom<BigUint>>(text: &str) -> anyhow::Result<T> {
    T::try_from(big_number(text)?).map_err(|_| anyhow::anyhow!("the number is too large"))
}
