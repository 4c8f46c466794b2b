//! Plain `lidka`: the window.

use anyhow::{Context as _, Result, anyhow};
use lidka_desktop::Options;

use crate::context::Context;

// A doc comment here would replace the help of `lidka` itself.
#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(_args: &Args, pattern: Option<&str>, context: &Context) -> Result<()> {
    let host = context.start_host(pattern)?;
    // An idle window never wakes, so it cannot poll for a signal as the other commands do.
    let signalled = host.clone();
    ctrlc::set_handler(move || {
        let outcome = signalled.shut_down();
        if let Err(error) = &outcome {
            crate::output::note(format_args!("error: {error}"));
        }
        std::process::exit(outcome.is_err().into());
    })
    .context("cannot listen for Ctrl-C")?;

    let options = Options {
        #[cfg(feature = "serve")]
        serve: Some(server_for(host.clone())),
        ..Options::default()
    };
    let outcome = lidka_desktop::run(&host, options);
    host.shut_down()?;
    outcome.map_err(|error| {
        anyhow!("cannot open a window ({error}); `lidka serve` shows the board in a browser")
    })
}

/// What the Share action calls.
#[cfg(feature = "serve")]
fn server_for(host: lidka_host::Host) -> lidka_desktop::Serve {
    use lidka_desktop::{Reach, Served};
    use lidka_web::Server;

    Box::new(move |board, reach| {
        let mut options = lidka_web::Options::default();
        if reach == Reach::Network {
            options.host = std::net::Ipv4Addr::UNSPECIFIED.to_string();
        }
        let server = match Server::start(&host, board.clone(), &options) {
            Err(error) if error.is_port_taken() => {
                Server::start(&host, board, &lidka_web::Options { port: 0, ..options })
            }
            outcome => outcome,
        };
        let server = server.map_err(|error| format!("Cannot share the board: {error}"))?;
        Ok(Served {
            edit_url: server.url().into(),
            watch_url: server.watch_url().into(),
            server: Box::new(server),
        })
    })
}
