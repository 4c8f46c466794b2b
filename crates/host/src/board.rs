//! The public handle on a universe.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use crate::threads::Wake;
use crate::universe::{Kind, Universe, Watcher};
use crate::{Client, Host, Script};

/// What a client may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The desktop window: edits, uses files, and has no limit on tabs.
    Owner,
    Edit,
    /// Sees this board, and may edit only private boards.
    Watch,
}

/// One universe with one history. Clones share it.
#[derive(Clone)]
pub struct Board {
    pub(crate) host: Host,
    pub(crate) universe: Arc<Universe>,
}

impl Board {
    /// Unguessable, and safe in a URL.
    pub fn id(&self) -> &str {
        &self.universe.id
    }

    /// Joins as a viewer, for whom this is the shared board. `wake` is called, on any thread, when
    /// [`Client::poll`] has news; it must only signal.
    pub fn connect(&self, role: Role, wake: impl Fn() + Send + Sync + 'static) -> Client {
        Client::new(self.clone(), role, Arc::new(wake))
    }

    /// Joins as a script. `wake` is called when [`Script::changed`] may have news.
    pub fn script(&self, role: Role, wake: impl Fn() + Send + Sync + 'static) -> Script {
        Script::new(self.take_seat(Arc::new(wake)), role)
    }

    pub(crate) fn take_seat(&self, wake: Wake) -> Seat {
        static SEATS: AtomicU64 = AtomicU64::new(0);
        let id = SEATS.fetch_add(1, Ordering::Relaxed);
        let watcher = Watcher { id, wake, showing: false, overlay: None, tiles: None };
        self.universe.update(|state| state.watchers.push(watcher));
        Seat { board: self.clone(), id }
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.universe, &other.universe)
    }
}

/// A place among a board's watchers, which is given up on drop.
pub(crate) struct Seat {
    pub board: Board,
    pub id: u64,
}

impl Seat {
    pub fn universe(&self) -> &Universe {
        &self.board.universe
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        self.universe().update(|state| {
            state.watchers.retain(|watcher| watcher.id != self.id);
            state.last_attended = Instant::now();
            // A visitor who has left should not keep the processor busy.
            if state.watchers.is_empty() && self.universe().kind == Kind::Private {
                state.session.pause();
            }
        });
    }
}
