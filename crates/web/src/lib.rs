//! Serves a board to browsers and scripts.
//!
//! The server only carries messages between a [`lidka_host::Board`] and its clients: it knows
//! nothing of Life. The page's source is in `page/`, and its built form is embedded.
//!
//! ```
//! use lidka_host::{Host, Settings};
//! use lidka_web::{Options, Server};
//!
//! let host = Host::start(Settings::default(), None, None);
//! let server = Server::start(&host, host.main_board(), &Options { port: 0, ..Options::default() })?;
//! assert!(server.url().starts_with("http://127.0.0.1:"));
//! # Ok::<(), lidka_web::Error>(())
//! ```

mod access;
mod assets;
mod connection;
mod door;
mod guard;
pub mod limits;
mod page;
mod refusal;
mod script;
mod server;
mod site;
mod throttle;
pub mod wire;

pub use server::{Error, Options, Server};
