//! `lidka serve`.

use std::thread;
use std::time::Duration;

use anyhow::Result;
use lidka_host::Host;
use lidka_web::{Options, Server};
use serde_json::json;

use crate::context::Context;
use crate::{interrupt, output};

const EXAMPLES: &str = "\
Examples:
  lidka serve                    An empty board at http://127.0.0.1:4000/
  lidka serve acorn --port 8080  A pattern, on another port
  lidka serve --host 0.0.0.0     For a class: prints a link that edits and one that watches";

/// Share a board with browsers and scripts
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(help = crate::arguments::PATTERN_HELP, value_hint = clap::ValueHint::FilePath)]
    pattern: Option<String>,

    /// The port; 0 takes any that is free [default: 4000, or any if that is taken]
    #[arg(long)]
    port: Option<u16>,

    /// The address to listen on; beyond loopback, visitors need one of the printed links
    #[arg(long, value_name = "ADDRESS", default_value_t = Options::default().host)]
    host: String,

    /// Also answer to this host name, as behind a proxy; visitors then need a printed link
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,

    /// The most pages and scripts connected at once
    #[arg(long, value_name = "N", default_value_t = Options::default().max_clients)]
    max_clients: usize,
}

pub fn run(args: &Args, context: &Context) -> Result<()> {
    let host = context.start_host(args.pattern.as_deref())?;
    let outcome = serve_until_stopped(&host, args, context.json);
    host.shut_down()?;
    outcome
}

fn serve_until_stopped(host: &Host, args: &Args, json: bool) -> Result<()> {
    let stop = interrupt::stop();
    let server = start(host, args)?;
    let (edit, watch) = (server.url(), server.watch_url());
    if json {
        output::json(&json!({"url": edit, "watch_url": watch, "port": server.address().port()}))?;
    } else {
        output::facts(&[("Edit", edit.into()), ("Watch", watch.into())])?;
        output::note("Open a link in a browser. Ctrl-C saves the board and stops.");
    }
    while !stop.is_cancelled() {
        thread::sleep(Duration::from_millis(50));
    }
    Ok(())
}

fn start(host: &Host, args: &Args) -> Result<Server, lidka_web::Error> {
    let start_on = |port| {
        let options = Options {
            host: args.host.clone(),
            port,
            allowed_hosts: args.allow_host.clone(),
            max_clients: args.max_clients,
            ..Options::default()
        };
        Server::start(host, host.main_board(), &options)
    };
    let port = args.port.unwrap_or(Options::default().port);
    match start_on(port) {
        Err(error) if error.is_port_taken() && args.port.is_none() => {
            output::note(format_args!("warning: port {port} is taken, so another is used"));
            start_on(0)
        }
        outcome => outcome,
    }
}
