//! The boards of one process, and the limits on them.

use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender};
use lidka_engines::Options;
use lidka_formats::{Document, Loader};
use lidka_pattern::{Pattern, World};
use lidka_session::protocol::Effect;
use lidka_session::{Refusal, Result, Session, Speed};

use crate::autosave::Autosaver;
use crate::client::{named_after, remember_file};
use crate::threads::{lock, spawn};
use crate::turns::Turns;
use crate::universe::{Kind, Universe};
use crate::{Board, Settings, worker};

/// A private board with unsaved work gives way to a new one only after this long with nobody on it.
const UNATTENDED_GRACE: Duration = Duration::from_secs(3600);
/// Changes within this time of each other are autosaved together.
const AUTOSAVE_DELAY: Duration = Duration::from_millis(500);
/// More than one, so that a large file or a long GIF does not hold up a small one.
const AT_ONCE: usize = 3;

/// All the boards of one process. Clones share them, and they end with the last clone or board.
#[derive(Clone)]
pub struct Host(pub(crate) Arc<Boards>);

pub(crate) struct Boards {
    pub settings: Settings,
    pub autosaver: Option<Autosaver>,
    /// What the reader of the starting pattern had to say, for the first client.
    pub warnings: Mutex<Vec<String>>,
    /// Held by each of the visitors' long jobs, which are counted by it.
    pub job_token: Arc<()>,
    /// For the patterns that visitors send: a small one can fill its room before it is refused.
    pub reading: Turns,
    /// For the pattern files that visitors ask for.
    pub writing: Turns,
    /// For their pictures, which can take minutes and must not keep anyone from saving.
    pub drawing: Turns,
    /// The main board is first.
    universes: Mutex<Vec<Arc<Universe>>>,
    dirty: Sender<()>,
}

impl Host {
    /// Starts the main board, paused, on `document` (read from `path`, if any) or empty.
    ///
    /// # Panics
    ///
    /// If the system can give neither a thread nor random numbers.
    pub fn start(
        mut settings: Settings,
        document: Option<Document>,
        path: Option<PathBuf>,
    ) -> Self {
        let mut document = document.unwrap_or_else(|| empty_document(&settings.loader));
        settings.loader.rule = None;
        if let Some(path) = path {
            document = named_after(document, &path);
            remember_file(&settings, &path);
        }
        let (dirty, changes) = crossbeam_channel::bounded(1);
        let host = Self(Arc::new(Boards {
            autosaver: settings
                .state_folder
                .as_ref()
                .map(|folder| Autosaver::new(folder.join("autosave"), new_id())),
            settings,
            warnings: std::mem::take(&mut document.warnings).into(),
            job_token: Arc::default(),
            reading: Turns::new(1),
            writing: Turns::new(AT_ONCE),
            drawing: Turns::new(AT_ONCE),
            universes: Mutex::default(),
            dirty,
        }));
        let session = Session::new(document, host.starting_speed(), host.memory(Kind::Main));
        host.add(new_id(), Kind::Main, session).expect("the first board needs only a thread");
        if host.0.autosaver.is_some() {
            let boards = Arc::downgrade(&host.0);
            spawn("autosave", move || keep_autosaving(&boards, &changes))
                .expect("autosave needs only a thread");
        }
        host
    }

    pub fn main_board(&self) -> Board {
        self.handle(&lock(&self.0.universes)[0])
    }

    /// The private board with this id, also if it was autosaved by an earlier run.
    pub fn board(&self, id: &str) -> Option<Board> {
        // Two pages that reconnect together must not both restore it.
        static RESTORING: Mutex<()> = Mutex::new(());
        let _turn = lock(&RESTORING);
        let known = lock(&self.0.universes).iter().find(|universe| universe.id == id).cloned();
        if let Some(universe) = known {
            return Some(self.handle(&universe));
        }
        let saved = self.0.autosaver.as_ref()?.private_board(id)?;
        let mut session = self.empty_session(Kind::Private);
        session.restore(saved.start, saved.reached).ok()?;
        self.add(id.into(), Kind::Private, session).ok()
    }

    /// Stops every board and autosaves what is unsaved. For SIGTERM, Ctrl-C and a closed window.
    /// It is an error if some work could not be kept.
    pub fn shut_down(&self) -> io::Result<()> {
        let mut failure = None;
        for universe in self.0.all() {
            universe.close();
            self.0.autosave(&universe, true);
            failure = failure.or_else(|| lock(&universe.autosave).failure.clone());
        }
        failure.map_or(Ok(()), |cause| {
            Err(io::Error::other(format!("unsaved work could not be autosaved: {cause}")))
        })
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.0.settings
    }

    fn handle(&self, universe: &Arc<Universe>) -> Board {
        Board { host: self.clone(), universe: Arc::clone(universe) }
    }

    fn starting_speed(&self) -> Speed {
        Speed::every(self.settings().evolution_rate)
    }

    /// The bytes for a board's engine, and as many again for its session.
    pub(crate) fn memory(&self, kind: Kind) -> usize {
        let Settings { engine, board_memory, .. } = self.settings();
        if kind == Kind::Private { engine.memory.min(board_memory / 2) } else { engine.memory }
    }

    pub(crate) fn empty_session(&self, kind: Kind) -> Session {
        self.session(kind, empty_document(&self.settings().loader))
    }

    pub(crate) fn session(&self, kind: Kind, document: Document) -> Session {
        Session::new(document, self.starting_speed(), self.memory(kind))
    }

    pub(crate) fn add_board(&self, kind: Kind, session: Session) -> Result<Board> {
        self.add(new_id(), kind, session)
    }

    fn add(&self, id: String, kind: Kind, session: Session) -> Result<Board> {
        let mut universes = lock(&self.0.universes);
        let private = || universes.iter().filter(|universe| universe.kind == Kind::Private);
        let mut evicted = None;
        if kind == Kind::Private && private().count() >= self.settings().max_boards {
            let spare = private().filter_map(|universe| {
                let state = universe.state();
                let can_go =
                    !state.has_unsaved_work() || state.last_attended.elapsed() > UNATTENDED_GRACE;
                (state.watchers.is_empty() && can_go)
                    .then_some((state.last_attended, Arc::clone(universe)))
            });
            let (_, oldest) = spare.min_by_key(|(since, _)| *since).ok_or_else(|| {
                Refusal(format!(
                    "All {} private boards are in use. Close a tab first.",
                    self.settings().max_boards
                ))
            })?;
            universes.retain(|universe| !Arc::ptr_eq(universe, &oldest));
            evicted = Some(oldest);
        }
        let options = Options { memory: self.memory(kind), ..self.settings().engine.clone() };
        let universe = Arc::new(Universe::new(id, kind, session, options, self.0.dirty.clone()));
        worker::start(Arc::clone(&universe), Arc::clone(&self.settings().new_engine))?;
        universes.push(Arc::clone(&universe));
        drop(universes);
        if let Some(evicted) = evicted {
            self.0.retire(&evicted);
        }
        Ok(self.handle(&universe))
    }

    /// Ends a board that nobody is on any more. The main board only stops.
    pub(crate) fn discard(&self, board: &Board) {
        let unattended = board.universe.update(|state| {
            if state.watchers.is_empty() {
                state.abandoned = Some(state.session.version());
                state.session.pause();
            }
            state.watchers.is_empty()
        });
        if unattended && board.universe.kind != Kind::Main {
            lock(&self.0.universes).retain(|universe| !Arc::ptr_eq(universe, &board.universe));
            self.0.retire(&board.universe);
        }
    }
}

impl Boards {
    fn all(&self) -> Vec<Arc<Universe>> {
        lock(&self.universes).clone()
    }

    /// Closes a board, keeping an autosave only of unsaved work.
    fn retire(&self, universe: &Universe) {
        universe.close();
        universe.update(|state| {
            if !state.has_unsaved_work() {
                state.abandoned = Some(state.session.version());
            }
        });
        self.autosave(universe, true);
    }

    /// Returns whether the autosave is now up to date, or cannot be made so.
    pub fn autosave(&self, universe: &Universe, at_once: bool) -> bool {
        let Some(autosaver) = &self.autosaver else { return true };
        autosaver.save(universe, at_once).unwrap_or_else(|refusal| {
            let notice =
                Effect::warning(format!("Autosave failed, so save your work yourself: {refusal}"));
            universe.update(|state| state.session.announce(notice));
            true
        })
    }
}

impl Drop for Boards {
    fn drop(&mut self) {
        self.all().iter().for_each(|universe| universe.close());
    }
}

/// Sleeps until something changes, and ends when the host and its boards have.
fn keep_autosaving(boards: &Weak<Boards>, changes: &Receiver<()>) {
    let mut up_to_date = true;
    while !up_to_date || changes.recv().is_ok() {
        std::thread::sleep(AUTOSAVE_DELAY);
        let Some(boards) = boards.upgrade() else { return };
        up_to_date = true;
        for universe in boards.all() {
            up_to_date &= boards.autosave(&universe, false);
        }
    }
}

fn empty_document(loader: &Loader) -> Document {
    loader.resolve_name("empty").unwrap_or_else(|error| Document {
        warnings: vec![error.to_string()],
        ..World::new(Pattern::empty(), loader.rule.clone().unwrap_or_default()).into()
    })
}

/// 128 random bits, in hexadecimal.
fn new_id() -> String {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).expect("every supported system has random numbers");
    format!("{:032x}", u128::from_le_bytes(bytes))
}
