//! The routes, and the admission of sockets.

use std::num::NonZero;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use axum::extract::ws::WebSocketUpgrade;
use axum::extract::{ConnectInfo, Query, State};
use axum::response::Response;
use axum::routing::get;
use axum::{Router, middleware};
use lidka_host::{Board, Host, Role};
use serde::Deserialize;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::block_in_place;

use crate::access::Keys;
use crate::connection::Connection;
use crate::door::Meter;
use crate::guard::{self, Guard};
use crate::refusal::Refusal;
use crate::{Options, assets, limits, page, script};

/// What all connections share.
pub(crate) struct Site {
    host: Host,
    pub board: Board,
    pub keys: Keys,
    pub patience: Duration,
    seats: Arc<Semaphore>,
    cores: Semaphore,
}

/// The query of a socket's address.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Ticket {
    key: String,
    /// A private board, for a script. A page opens those as tabs.
    board: String,
    /// Speak the page's protocol.
    page: bool,
    /// Send a script nothing but replies.
    quiet: bool,
}

impl Site {
    pub fn new(host: Host, board: Board, keys: Keys, options: &Options) -> Self {
        let seats = Arc::new(Semaphore::new(options.max_clients.min(Semaphore::MAX_PERMITS)));
        let cores = Semaphore::new(thread::available_parallelism().map_or(1, NonZero::get));
        Self { host, board, keys, patience: options.patience, seats, cores }
    }

    pub fn router(self: Arc<Self>, guard: Guard) -> Router {
        Router::new()
            .route("/socket", get(open_socket))
            .route("/admission", get(explain_admission))
            .fallback(get(assets::serve))
            .layer(middleware::from_fn_with_state(Arc::new(guard), guard::protect))
            .with_state(self)
    }

    /// Does the work of telling one client the news. Clients take turns, first come first served,
    /// so that a crowd shares the cores evenly and leaves some time to the engine.
    pub async fn in_turn<T>(&self, work: impl FnOnce() -> T) -> T {
        let _core = self.cores.acquire().await;
        block_in_place(work)
    }

    fn admit(&self, ticket: &Ticket) -> Result<(Role, OwnedSemaphorePermit), Refusal> {
        let role = self.keys.role_of(&ticket.key)?;
        let seat = self.seats.clone().try_acquire_owned().map_err(|_| Refusal::Full)?;
        Ok((role, seat))
    }

    /// Knowing a private board's id is the right to edit it.
    fn board_for_script(&self, id: &str, role: Role) -> Result<(Board, Role), Refusal> {
        if id.is_empty() || id == self.board.id() {
            return Ok((self.board.clone(), role));
        }
        let board = block_in_place(|| self.host.board(id)).ok_or(Refusal::NoSuchBoard)?;
        Ok((board, Role::Edit))
    }
}

async fn open_socket(
    State(site): State<Arc<Site>>,
    Query(ticket): Query<Ticket>,
    ConnectInfo(meter): ConnectInfo<Meter>,
    upgrade: WebSocketUpgrade,
) -> Result<Response, Refusal> {
    let (role, seat) = site.admit(&ticket)?;
    let upgrade = upgrade
        .max_message_size(limits::MESSAGE_BYTES)
        .max_frame_size(limits::MESSAGE_BYTES)
        // The default, 128 KiB, is zeroed before each read, however small the message.
        .read_buffer_size(8 << 10);
    if ticket.page {
        return Ok(upgrade.on_upgrade(move |socket| async move {
            page::serve(Connection::new(socket, meter, seat, site.patience), &site, role).await;
        }));
    }
    // Joining before the handshake ends means that the script misses no change made after it.
    let (board, role) = site.board_for_script(&ticket.board, role)?;
    let script = script::Member::join(&board, role, ticket.quiet);
    Ok(upgrade.on_upgrade(move |socket| async move {
        script.serve(Connection::new(socket, meter, seat, site.patience), &site).await;
    }))
}

/// A browser hides why a socket was refused, so the page asks here.
async fn explain_admission(
    State(site): State<Arc<Site>>,
    Query(ticket): Query<Ticket>,
) -> Result<(), Refusal> {
    site.admit(&ticket).map(drop)
}
