//! `lidka completions` and `lidka man`.

use std::path::Path;

use anyhow::{Context, Result};
use clap::{Command, CommandFactory};
use clap_complete::Shell;

use crate::arguments::Arguments;
use crate::output;

pub fn print_completions(shell: Shell) -> Result<()> {
    let mut script = Vec::new();
    if shell != Shell::Zsh {
        clap_complete::generate(shell, &mut Arguments::command(), "lidka", &mut script);
        return output::bytes(&script);
    }
    // clap's zsh script would take a subcommand for the pattern, so files are offered beside the
    // subcommands instead.
    let whole = Arguments::command();
    let options = whole.get_arguments().filter(|argument| !argument.is_positional());
    let mut command = Command::new("lidka")
        .version(env!("CARGO_PKG_VERSION"))
        .args(options)
        .subcommands(whole.get_subcommands());
    clap_complete::generate(shell, &mut command, "lidka", &mut script);
    let script = String::from_utf8(script)?;
    output::bytes(script.replace(":: :_lidka_commands", ":: :{_lidka_commands; _files}").as_bytes())
}

/// Writes every page into `folder`, or else prints the main one.
pub fn write_pages(folder: Option<&Path>) -> Result<()> {
    if let Some(folder) = folder {
        return std::fs::create_dir_all(folder)
            .and_then(|()| clap_mangen::generate_to(Arguments::command(), folder))
            .with_context(|| folder.display().to_string());
    }
    let mut page = Vec::new();
    clap_mangen::Man::new(Arguments::command().disable_help_subcommand(true)).render(&mut page)?;
    output::bytes(&page)
}
