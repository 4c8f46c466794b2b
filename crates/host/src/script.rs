//! A script's connection to a board.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use lidka_formats::{Document, Format, Loader, number};
use lidka_pattern::{BigPoint, BigRect, Pattern};
use lidka_session::editing::{pasted, under_rule};
use lidka_session::protocol::{Area, PasteMode, Reply, Request, TextFormat};
use lidka_session::{Clip, Refusal, Result, Session, universe};
use num_bigint::BigUint;

use crate::Role;
use crate::board::Seat;
use crate::threads::{lock, shielded};

/// A script's connection. It is `Sync`, so one thread may cancel what another waits for.
pub struct Script {
    seat: Seat,
    role: Role,
    /// The revision, and whether it was running, when the script was last sent the universe.
    told: Mutex<(u64, bool)>,
    cancellations: AtomicU64,
}

impl Script {
    pub(crate) fn new(seat: Seat, role: Role) -> Self {
        let told = news(&seat.universe().state().session).into();
        Self { seat, role, told, cancellations: AtomicU64::new(0) }
    }

    /// Blocks until the request is done, or cancelled by anyone who may edit.
    pub fn request(&self, request: Request) -> Reply {
        shielded(self.seat.universe().room_to_edit(), || self.answer(request))
            .unwrap_or_else(|Refusal(message)| Reply::Error { message })
    }

    /// The universe, if it has changed since this script was last told of it.
    pub fn changed(&self) -> Option<Reply> {
        let now = news(&self.seat.universe().state().session);
        let is_news = *lock(&self.told) != now;
        is_news.then(|| self.request(Request::Look))
    }

    /// Ends a jump that this script is waiting for, as when its socket closes.
    pub fn cancel(&self) {
        self.seat.universe().update(|_| self.cancellations.fetch_add(1, Ordering::Relaxed));
    }

    fn answer(&self, request: Request) -> Result<Reply> {
        match request {
            Request::Look => self.change(|_| Ok(())),
            Request::Get { format, selection } => self.get(format, selection),
            _ if self.role == Role::Watch => Err(Refusal::watching()),
            Request::Tick { generations } => {
                self.tick(generations.map_or(Ok(1u8.into()), |text| number::parse(&text))?)
            }
            Request::Reset { pattern: Some(name) } => self.load(
                self.read(|| Ok(self.seat.board.host.settings().loader.resolve_name(&name)?))?,
            ),
            Request::Load { text } => {
                self.load(self.read(|| Ok(self.loader().read(text.as_bytes())?))?)
            }
            Request::Put { text, x, y, mode } => self.put(&text, x, y, mode),
            Request::Clear { area: None } => {
                self.change(|session| session.edit("clearing", Pattern::empty()))
            }
            Request::Clear { area: Some(area) } => {
                let area = BigRect::try_from(area)?;
                self.change(|session| {
                    session.edit("clearing", session.world().pattern.cleared(&area))
                })
            }
            Request::Rule { rule } => {
                let rule = self.loader().find_rule(&rule)?.into();
                self.change(|session| {
                    session.edit_world("change of rule", under_rule(session.world(), rule))
                })
            }
            Request::Select { area } => {
                let area = area.map(BigRect::try_from).transpose()?;
                self.command(|session| session.impose_selection(area))
            }
            Request::Reset { pattern: None } => self.command(Session::reset),
            Request::Run => self.command(Session::run),
            Request::Pause => self.command(Session::pause),
            Request::Undo => self.travel(|session| drop(session.undo())),
        }
    }

    /// Makes a change, and replies with the universe just as that left it.
    fn change(&self, change: impl FnOnce(&mut Session) -> Result) -> Result<Reply> {
        let (world, running, selection) = self.seat.universe().update(|state| {
            let session = &mut state.session;
            change(session)?;
            *lock(&self.told) = news(session);
            Ok::<_, Refusal>((
                session.world().clone(),
                session.is_running(),
                session.selection().cloned(),
            ))
        })?;
        Ok(universe::reply(&world, running, selection.as_ref()))
    }

    fn command(&self, command: impl FnOnce(&mut Session)) -> Result<Reply> {
        self.change(|session| {
            command(session);
            Ok(())
        })
    }

    /// Reads patterns that name no rule in the board's.
    fn loader(&self) -> Loader {
        let rule = self.seat.universe().state().session.world().rule.clone();
        Loader { fallback_rule: Some(rule), ..self.seat.board.host.settings().loader.clone() }
    }

    fn read<T>(&self, read: impl FnOnce() -> Result<T>) -> Result<T> {
        let _turn = self.seat.board.host.0.reading.wait(self.until_cancelled())?;
        shielded(self.seat.universe().room_to_read(), read)
    }

    /// Holds until [`Script::cancel`] is next called.
    fn until_cancelled(&self) -> impl Fn() -> bool {
        let cancellations = self.cancellations.load(Ordering::Relaxed);
        move || self.cancellations.load(Ordering::Relaxed) == cancellations
    }

    fn load(&self, document: Document) -> Result<Reply> {
        self.change(|session| session.load("opening", document))
    }

    fn put(
        &self,
        text: &str,
        x: Option<String>,
        y: Option<String>,
        mode: PasteMode,
    ) -> Result<Reply> {
        let Clip { world, area } =
            Clip::of(self.read(|| crate::work::read_unbounded(&self.loader(), text.as_bytes()))?)?;
        let place = |text: Option<String>, own: &_| {
            text.map_or(Ok(Clone::clone(own)), |text| universe::integer(&text))
        };
        let by = &BigPoint { x: place(x, &area.x)?, y: place(y, &area.y)? } - &area.top_left();
        self.change(|session| {
            let piece = under_rule(&world, session.world().rule.clone()).pattern.shifted(&by);
            session
                .edit("paste", pasted(&session.world().pattern, &piece, &area.shifted(&by), mode))
        })
    }

    fn get(&self, format: TextFormat, only_selection: bool) -> Result<Reply> {
        let _turn = self.seat.board.host.0.writing.wait(self.until_cancelled())?;
        let state = self.seat.universe().state();
        let (mut document, selection, room) =
            (state.session.document(), state.session.selection().cloned(), state.session.room());
        drop(state);
        if only_selection {
            let area = selection.as_ref().ok_or_else(|| Refusal::new("Nothing is selected."))?;
            document = document.world.with_pattern(document.world.pattern.clipped(area)).into();
        }
        let format = if format == TextFormat::Mc { Format::Macrocell } else { Format::Rle };
        let text =
            String::from_utf8(shielded(room, || Ok(lidka_formats::write(&document, format)?))?)?;
        Ok(Reply::Pattern { text, selection: selection.as_ref().map(Area::from) })
    }

    fn tick(&self, by: BigUint) -> Result<Reply> {
        self.travel(|session| {
            session.go_to("step", session.destination() + by);
        })
    }

    /// Sets the session going, and waits for it to arrive.
    fn travel(&self, set_off: impl FnOnce(&mut Session)) -> Result<Reply> {
        let universe = self.seat.universe();
        let is_wanted = self.until_cancelled();
        let mut state = universe.wait_while(None, |state| state.script_ticking && is_wanted());
        if state.closed || !is_wanted() {
            return Err(Refusal::new("The request was cancelled."));
        }
        state.script_ticking = true;
        drop(state);
        let _turn = Turn(self);
        let goal = universe.update(|state| {
            set_off(&mut state.session);
            state.session.destination().clone()
        });
        drop(universe.wait_while(None, |state| state.session.is_travelling() && is_wanted()));
        self.change(|session| {
            if !is_wanted() && session.is_travelling() {
                session.pause();
            }
            if *session.generation() >= goal {
                return Ok(());
            }
            let cancelled = || format!("Cancelled at generation {}.", session.generation());
            Err(Refusal(session.why_stopped().map_or_else(cancelled, String::from)))
        })
    }
}

/// Lets the next script tick, however this one's turn ends.
struct Turn<'a>(&'a Script);

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.0.seat.universe().update(|state| state.script_ticking = false);
    }
}

fn news(session: &Session) -> (u64, bool) {
    (session.revision(), session.is_running())
}
