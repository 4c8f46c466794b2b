//! Runs sessions: workers, clock, supervision and autosave.
//!
//! A [`Host`] keeps [`Board`]s, each with a thread that computes its generations. A window or page
//! joins one as a [`Client`], and pulls its own frames, so a slow client delays nobody. A
//! [`Script`] joins with requests and replies.
//!
//! ```
//! use lidka_host::protocol::{Input, Reply, Request};
//! use lidka_host::{Host, Role, Settings};
//!
//! let board = Host::start(Settings::default(), None, None).main_board();
//! let mut client = board.connect(Role::Edit, || {});
//! client.send(Input::Resize { width: 640, height: 480, density: 1.0 });
//!
//! let script = board.script(Role::Edit, || {});
//! let reply = script.request(Request::Reset { pattern: Some("glider".into()) });
//! assert!(matches!(reply, Reply::Universe { .. }));
//!
//! let update = client.poll();
//! assert_eq!(update.view.status.population, "5");
//! assert!(update.frame.is_some());
//! ```

mod autosave;
mod board;
mod catalogue;
mod client;
mod host;
mod remembered;
mod script;
mod settings;
mod threads;
mod turns;
mod universe;
mod work;
mod worker;

pub use board::{Board, Role};
pub use catalogue::catalogue;
pub use client::{Client, Update};
pub use host::Host;
pub use lidka_session::protocol;
pub use script::Script;
pub use settings::{EngineMaker, Settings, state_folder};
