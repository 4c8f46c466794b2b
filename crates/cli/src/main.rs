//! The `lidka` program: arguments and wiring.

mod arguments;
mod commands;
mod context;
mod interrupt;
mod output;
mod progress;
mod settings;

use std::io;
use std::process::ExitCode;

use anyhow::Result;
use lidka_engines::EngineError;

use crate::arguments::{Arguments, Command};
use crate::commands::{census, config, identify, library, manual, render, run, search};
use crate::context::Context;
use crate::interrupt::Interrupted;

fn main() -> ExitCode {
    let Err(error) = dispatch(Arguments::read()) else { return ExitCode::SUCCESS };
    // Whoever closed the pipe, `head` perhaps, has all that they wanted.
    if error
        .downcast_ref()
        .is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    if error.is::<Interrupted>() {
        output::note(format_args!("{error:#}"));
        return ExitCode::from(interrupt::EXIT_STATUS);
    }
    output::note(format_args!("error: {error:#}"));
    if let Some(hint) = hint(&error) {
        output::note(format_args!("hint: {hint}"));
    }
    ExitCode::FAILURE
}

fn dispatch(arguments: Arguments) -> Result<()> {
    // Lazily, so that a damaged settings file does not stop the commands that need none.
    let context = || Context::new(&arguments.shared);
    match &arguments.command {
        None => open_board(&arguments, &context()?),
        Some(Command::Run(args)) => run::run(args, &context()?),
        Some(Command::Identify(args)) => identify::run(args, &context()?),
        Some(Command::Census(args)) => census::run(args, &context()?),
        Some(Command::Search(args)) => search::run(args, &context()?),
        Some(Command::Render(args)) => render::run(args, &context()?),
        #[cfg(feature = "serve")]
        Some(Command::Serve(args)) => commands::serve::run(args, &context()?),
        Some(Command::Library(args)) => library::run(args, arguments.shared.json),
        Some(Command::Config) => config::run(&context()?),
        Some(Command::Completions { shell }) => manual::print_completions(*shell),
        Some(Command::Man { folder }) => manual::write_pages(folder.as_deref()),
    }
}

/// Plain `lidka`: the window, or the page where there can be no window.
#[cfg_attr(not(any(feature = "window", feature = "serve")), expect(unused_variables))]
fn open_board(arguments: &Arguments, context: &Context) -> Result<()> {
    #[cfg(feature = "window")]
    if has_display() || cfg!(not(feature = "serve")) {
        return commands::window::run(&arguments.window, arguments.pattern.as_deref(), context);
    }
    #[cfg(feature = "serve")]
    if let Some(args) = arguments.as_serve() {
        output::note("No window can be opened here, so the board is served as a page.");
        return commands::serve::run(&args, context);
    }
    anyhow::bail!("this build has neither the window nor the page; see lidka --help")
}

#[cfg(feature = "window")]
fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos"))
        || ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
}

/// The option that would help.
fn hint(error: &anyhow::Error) -> Option<&'static str> {
    match error.downcast_ref() {
        Some(EngineError::OutOfMemory { .. }) => {
            Some("allow more with --memory, as in --memory 8G")
        }
        Some(EngineError::OutOfRange { engine: "hash", .. }) => {
            Some("patterns are at most 2^4096 cells wide")
        }
        Some(EngineError::Unsupported { .. } | EngineError::OutOfRange { .. }) => {
            Some("--engine auto, the default, chooses among all the engines")
        }
        _ => error
            .downcast_ref::<lidka_formats::Error>()
            .filter(|error| error.kind() == lidka_formats::ErrorKind::MissingRule)
            .map(|_| "put the rule file beside the pattern, or name its folder with --rules DIR"),
    }
}
