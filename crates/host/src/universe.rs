//! A session, shared between its worker and its clients.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crossbeam_channel::Sender;
use lidka_engines::{Options, Stats, Stop};
use lidka_pattern::BigRect;
use lidka_session::{Order, Session, USUAL_ROOM};

use crate::autosave::Slot;
use crate::threads::{Wake, lock};

/// Whose board it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Main,
    /// Another tab of the window.
    Own,
    /// A visitor's, within the limits on number and memory.
    Private,
}

pub(crate) struct Universe {
    pub id: String,
    pub kind: Kind,
    pub engine_options: Options,
    pub autosave: Mutex<Slot>,
    state: Mutex<State>,
    changed: Condvar,
    /// Tells the autosaver of a change.
    dirty: Sender<()>,
}

pub(crate) struct State {
    pub session: Session,
    pub watchers: Vec<Watcher>,
    /// What the worker is computing.
    pub in_flight: Option<(Order, Stop)>,
    pub activity: Activity,
    /// Scripts tick one at a time, so that each is answered with its own generation.
    pub script_ticking: bool,
    /// The version of the session that the user has chosen not to keep.
    pub abandoned: Option<u64>,
    pub last_attended: Instant,
    pub closed: bool,
}

/// A client's tab or a script.
pub(crate) struct Watcher {
    pub id: u64,
    pub wake: Wake,
    /// Whether someone is looking at the board through it.
    pub showing: bool,
    /// The cells whose tiles it wants reported.
    pub overlay: Option<BigRect>,
    pub tiles: Option<Arc<Tiles>>,
}

/// The engine's tiles in an area, each with whether it is awake.
pub(crate) struct Tiles {
    pub revision: u64,
    pub area: BigRect,
    pub tiles: Vec<(BigRect, bool)>,
}

/// What the worker has been doing.
#[derive(Default)]
pub(crate) struct Activity {
    pub stats: Stats,
    /// Generations a second while it last computed.
    pub rate: f64,
    pub restarts: usize,
    /// The causes of the latest ones.
    pub causes: Vec<String>,
}

impl Universe {
    pub fn new(
        id: String,
        kind: Kind,
        session: Session,
        engine_options: Options,
        dirty: Sender<()>,
    ) -> Self {
        let state = State {
            session,
            watchers: Vec::new(),
            in_flight: None,
            activity: Activity::default(),
            script_ticking: false,
            abandoned: None,
            last_attended: Instant::now(),
            closed: false,
        };
        Self {
            id,
            kind,
            engine_options,
            autosave: Mutex::default(),
            state: state.into(),
            changed: Condvar::new(),
            dirty,
        }
    }

    /// For reading; changes go through [`Universe::update`].
    pub fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    /// Makes a change, stops any computing that it has made pointless, and tells whom it concerns.
    pub fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let stamp = |state: &State| (state.session.stamp(), state.audience(), state.abandoned);
        let mut state = self.state();
        let before = stamp(&state);
        // Work that is given up may come after a change that others must still hear of.
        let result = catch_unwind(AssertUnwindSafe(|| change(&mut state)));
        if let Some((order, stop)) = &state.in_flight
            && (state.closed || !state.session.still_wants(order))
        {
            stop.cancel();
        }
        let is_news = stamp(&state) != before;
        drop(state);
        self.changed.notify_all();
        if is_news {
            self.wake_watchers();
            // A full channel means that the autosaver has been told already.
            self.dirty.try_send(()).ok();
        }
        result.unwrap_or_else(|cause| resume_unwind(cause))
    }

    /// The bytes that one operation of an edit may build. An edit holds the lock, and cannot be
    /// cancelled, so this is what keeps it short.
    pub fn room_to_edit(&self) -> usize {
        self.state().session.room().min(self.engine_options.memory)
    }

    /// The bytes for a pattern that a visitor sends.
    pub fn room_to_read(&self) -> usize {
        USUAL_ROOM.min(self.engine_options.memory)
    }

    pub fn wake_watchers(&self) {
        let wakes: Vec<_> =
            self.state().watchers.iter().map(|watcher| Arc::clone(&watcher.wake)).collect();
        wakes.iter().for_each(|wake| wake());
    }

    /// Sleeps until the next update, or for `timeout` at most.
    pub fn wait<'a>(
        &self,
        state: MutexGuard<'a, State>,
        timeout: Option<Duration>,
    ) -> MutexGuard<'a, State> {
        match timeout {
            Some(timeout) => {
                self.changed.wait_timeout(state, timeout).unwrap_or_else(PoisonError::into_inner).0
            }
            None => self.changed.wait(state).unwrap_or_else(PoisonError::into_inner),
        }
    }

    /// Sleeps while `pending` holds, for `timeout` at most.
    pub fn wait_while(
        &self,
        timeout: Option<Duration>,
        pending: impl Fn(&State) -> bool,
    ) -> MutexGuard<'_, State> {
        let deadline = timeout.map(|timeout| Instant::now() + timeout);
        let mut state = self.state();
        while !state.closed
            && pending(&state)
            && deadline.is_none_or(|deadline| Instant::now() < deadline)
        {
            state = self.wait(
                state,
                deadline.map(|deadline| deadline.saturating_duration_since(Instant::now())),
            );
        }
        state
    }

    /// Ends the worker, and with it any run.
    pub fn close(&self) {
        self.update(|state| {
            state.session.pause();
            state.closed = true;
        });
    }
}

impl State {
    /// How many clients show the board.
    pub fn audience(&self) -> usize {
        self.watchers.iter().filter(|watcher| watcher.showing).count()
    }

    pub fn watcher(&mut self, id: u64) -> Option<&mut Watcher> {
        self.watchers.iter_mut().find(|watcher| watcher.id == id)
    }

    pub fn has_unsaved_work(&self) -> bool {
        self.session.is_unsaved() && self.abandoned != Some(self.session.version())
    }
}
