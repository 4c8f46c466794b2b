//! One universe, with one history, whoever edits it.

mod travel;
mod undo;

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use lidka_formats::number::grouped;
use lidka_formats::{Document, Metadata};
use lidka_pattern::{BigRect, Pattern, World};
use num_bigint::BigUint;
use travel::Direction;
pub use travel::Order;
pub use undo::{Edit, Gesture};
use undo::{History, Splice};

use crate::editing::size_text;
use crate::protocol::{Effect, Info, Plot, Status};
use crate::timeline::{Checkpoint, Timeline};
use crate::{Refusal, Result, Speed, roughly};

/// A viewer that has missed more announcements than this loses the oldest.
const ANNOUNCEMENTS_KEPT: usize = 8;
/// The timeline may use this much, or more if it must to hold [`COPIES_KEPT`] of the pattern.
const USUAL_HISTORY_BYTES: usize = 512 << 20;
const COPIES_KEPT: usize = 12;
/// The bytes that work on a pattern may build at a time, however small the pattern.
pub const USUAL_ROOM: usize = 256 << 20;
/// Work on a large pattern may build this many times as much as it takes.
const MOST_GROWTH: usize = 8;

/// What is known of a pattern besides its cells.
#[derive(Clone, Default)]
pub struct Paper {
    pub metadata: Metadata,
    /// Where it was last saved.
    pub path: Option<PathBuf>,
    /// The version that needs no saving.
    saved: Option<u64>,
    info: Arc<Info>,
}

impl Paper {
    fn new(metadata: Metadata, saved: Option<u64>) -> Self {
        let title = metadata.name.clone().unwrap_or_else(|| "Untitled".into());
        let info =
            Info { title, author: metadata.author.clone(), comments: metadata.comments.clone() };
        Self { metadata, path: None, saved, info: Arc::new(info) }
    }

    pub fn info(&self) -> &Arc<Info> {
        &self.info
    }
}

/// What is worked out once for all viewers, each time that the board changes.
#[derive(Default)]
struct Summary {
    bounds: OnceCell<Option<BigRect>>,
    status: OnceCell<Status>,
    plot: OnceCell<Arc<Plot>>,
}

/// A board: the generation on show, its timeline, its undo history and how it is moving.
pub struct Session {
    shown: Checkpoint,
    timeline: Timeline,
    history: History,
    paper: Paper,
    memory: usize,
    pub speed: Speed,
    running: Option<Direction>,
    /// The generation to show as soon as it is known.
    target: Option<BigUint>,
    /// While the moment of a death is sought: a generation by which it has happened.
    dead_by: Option<BigUint>,
    why_stopped: Option<String>,
    /// Names the cells that were put on the timeline; undo brings an old one back.
    version: u64,
    /// Rises when the timeline is rewritten, which voids all orders.
    epoch: u64,
    /// Rises whenever another world is shown.
    revision: u64,
    /// Rises when the whole pattern is replaced.
    loads: u64,
    last_serial: u64,
    announcements: VecDeque<(u64, Effect)>,
    /// The latest selection that anyone made.
    selection: Option<BigRect>,
    /// Rises when a script makes the selection for every viewer.
    selections_imposed: u64,
    summary: Summary,
}

impl Session {
    /// A paused board. `memory` bounds, in bytes, the size of a pattern that is loaded or made by
    /// editing. The timeline and the undo history together keep to it too.
    pub fn new(document: Document, speed: Speed, memory: usize) -> Self {
        let shown = Checkpoint::new(document.world.clipped_to_grid()).pinned();
        Self {
            timeline: Timeline::starting_with(shown.clone()),
            shown,
            history: History::default(),
            paper: Paper::new(document.metadata, Some(0)),
            memory,
            speed,
            running: None,
            target: None,
            dead_by: None,
            why_stopped: None,
            version: 0,
            epoch: 0,
            revision: 0,
            loads: 0,
            last_serial: 0,
            announcements: VecDeque::new(),
            selection: None,
            selections_imposed: 0,
            summary: Summary::default(),
        }
    }

    /// Refuses a pattern that is too large for the session's memory.
    pub fn checked(self) -> Result<Self> {
        check_size(&self.shown, self.memory).map(|()| self)
    }

    /// A paused copy with the same timeline, and nothing to undo.
    pub fn fork(&self, memory: usize) -> Result<Self> {
        let document =
            Document { world: self.world().with_pattern(Pattern::empty()), ..self.document() };
        let mut fork = Self::new(document, self.speed, memory);
        (fork.shown, fork.timeline) = (self.shown.clone(), self.timeline.clone());
        fork.thin();
        fork.checked()
    }

    pub fn world(&self) -> &World {
        &self.shown.world
    }

    /// What Reset returns to.
    pub fn start(&self) -> &World {
        &self.timeline.start().world
    }

    /// The latest edit, or else the start, from which the generation on show has grown.
    pub fn last_edit(&self) -> &World {
        let pin = self.timeline.pins().rfind(|pin| pin.generation() <= self.generation());
        pin.map_or(self.start(), |pin| &pin.world)
    }

    pub fn generation(&self) -> &BigUint {
        self.shown.generation()
    }

    pub fn document(&self) -> Document {
        Document::new(self.world().clone(), self.paper.metadata.clone())
    }

    pub fn paper(&self) -> &Paper {
        &self.paper
    }

    pub fn bounds(&self) -> Option<&BigRect> {
        self.summary.bounds.get_or_init(|| self.world().pattern.bounds()).as_ref()
    }

    /// Differs whenever [`Session::world`] does.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Differs after each edit, but not after running.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// Differs whenever there is anything new for other clients to show.
    pub fn stamp(&self) -> impl PartialEq + use<> {
        let motion = (self.running, self.is_travelling(), self.speed);
        (self.revision, self.last_serial, self.selections_imposed, self.paper.saved, motion)
    }

    pub(crate) fn loads(&self) -> u64 {
        self.loads
    }

    pub fn is_unsaved(&self) -> bool {
        self.paper.saved != Some(self.version)
            && self.timeline.pins().any(|pin| !pin.world.pattern.is_empty())
    }

    /// Records that `version` was written out, to `path` if it has one. Returns whether that is
    /// still the present version; if not, nothing is recorded.
    pub fn mark_saved(&mut self, version: u64, path: Option<PathBuf>) -> bool {
        if version != self.version {
            return false;
        }
        if self.paper.metadata.name.is_none()
            && let Some(name) = path.as_deref().and_then(|path| path.file_name())
        {
            Arc::make_mut(&mut self.paper.info).title = name.to_string_lossy().into_owned();
        }
        self.paper.path = path.or(self.paper.path.take());
        self.paper.saved = Some(version);
        true
    }

    /// The bytes that the timeline and the undo history hold, at most.
    pub fn memory_used(&self) -> usize {
        self.timeline.bytes() + self.history.bytes()
    }

    /// The limit for [`lidka_pattern::with_room`] that keeps the time and memory of work on the
    /// pattern in proportion to its size.
    pub fn room(&self) -> usize {
        USUAL_ROOM.max(self.shown.bytes.saturating_mul(MOST_GROWTH))
    }

    /// Replaces the pattern and pauses.
    pub fn load(&mut self, label: &'static str, document: Document) -> Result {
        let start = Checkpoint::new(document.world.clipped_to_grid());
        check_size(&start, self.memory)?;
        self.pause();
        let version = self.serial();
        let paper =
            std::mem::replace(&mut self.paper, Paper::new(document.metadata, Some(version)));
        let tail = self.timeline.split_off(&BigUint::ZERO, self.shown.generation());
        self.remember(label.into(), Splice::new(BigUint::ZERO, tail, 0, self.version, Some(paper)));
        self.timeline = Timeline::starting_with(start);
        (self.version, self.loads, self.selection) = (version, self.loads + 1, None);
        self.rewritten(&BigUint::ZERO);
        Ok(())
    }

    /// Loads work that was never saved: a starting pattern, and the world that it had become.
    pub fn restore(&mut self, start: Document, reached: World) -> Result {
        self.load("restoring", start)?;
        let generation = reached.generation.clone();
        self.timeline.insert(Checkpoint::new(reached).pinned());
        self.paper.saved = None;
        self.rewritten(&generation);
        Ok(())
    }

    /// Changes the cells on show; see [`Session::edit_world`].
    pub fn edit(&mut self, edit: impl Into<Edit>, pattern: Pattern) -> Result {
        self.edit_world(edit, self.world().with_pattern(pattern))
    }

    /// Changes the cells or the rule at the generation on show, and forgets the later ones. A run
    /// or a jump ahead goes on from there.
    pub fn edit_world(&mut self, edit: impl Into<Edit>, world: World) -> Result {
        debug_assert_eq!(&world.generation, self.generation());
        let world = world.clipped_to_grid();
        if self.shows(&world) {
            return Ok(());
        }
        let (pin, shared) = self.shown.edited(world);
        if pin.bytes > self.shown.bytes {
            check_size(&pin, self.memory)?;
        }
        let now = self.generation().clone();
        let tail = self.timeline.split_off(&now, &now);
        self.remember(edit.into(), Splice::new(now.clone(), tail, shared, self.version, None));
        self.timeline.insert(pin);
        self.version = self.serial();
        self.target.take_if(|target| self.running.is_some() || *target <= now);
        self.rewritten(&now);
        Ok(())
    }

    /// The cheap tests come first: comparing a large pattern with a shifted copy realigns all of it.
    fn shows(&self, World { pattern, rule, .. }: &World) -> bool {
        let own = self.world();
        *rule == own.rule
            && pattern.population() == own.pattern.population()
            && pattern.bounds().as_ref() == self.bounds()
            && *pattern == own.pattern
    }

    /// Pauses, returns to the starting pattern and forgets all that followed.
    pub fn reset(&mut self) {
        self.pause();
        let after_start = self.timeline.start().generation() + 1u8;
        if *self.timeline.end() >= after_start {
            let tail = self.timeline.split_off(&after_start, self.shown.generation());
            self.remember("reset".into(), Splice::new(after_start, tail, 0, self.version, None));
            self.rewritten(&BigUint::ZERO);
        }
    }

    /// Shows what a changed timeline has for `generation`, or the nearest before it.
    fn rewritten(&mut self, generation: &BigUint) {
        self.epoch += 1;
        self.dead_by = None;
        self.show(self.timeline.latest(generation).clone());
        self.thin();
    }

    fn show(&mut self, checkpoint: Checkpoint) {
        self.shown = checkpoint;
        self.revision += 1;
        self.why_stopped = None;
        self.summary = Summary::default();
    }

    /// The bytes for the timeline, and as many again for undo.
    fn history_budget(&self) -> usize {
        USUAL_HISTORY_BYTES.max(self.shown.bytes.saturating_mul(COPIES_KEPT)).min(self.memory / 2)
    }

    fn thin(&mut self) {
        let (shown, budget) = (self.shown.generation(), self.history_budget());
        self.timeline.thin(budget, shown, self.target.as_ref().unwrap_or(shown));
    }

    /// A number that has not been given out before.
    fn serial(&mut self) -> u64 {
        self.last_serial += 1;
        self.last_serial
    }

    /// Tells every viewer.
    pub fn announce(&mut self, notice: Effect) {
        let serial = self.serial();
        self.announcements.push_back((serial, notice));
        if self.announcements.len() > ANNOUNCEMENTS_KEPT {
            self.announcements.pop_front();
        }
    }

    /// The announcements after the one numbered `heard`, which is brought up to date. With `None`
    /// there are none.
    pub(crate) fn announcements_since(
        &self,
        heard: &mut Option<u64>,
    ) -> impl Iterator<Item = Effect> {
        let since = heard.replace(self.last_serial).unwrap_or(self.last_serial);
        self.announcements
            .iter()
            .filter(move |(serial, _)| *serial > since)
            .map(|(_, notice)| notice.clone())
    }

    pub fn selection(&self) -> Option<&BigRect> {
        self.selection.as_ref()
    }

    pub(crate) fn note_selection(&mut self, selection: Option<BigRect>) {
        self.selection = selection;
    }

    /// Sets the selection of every viewer.
    pub fn impose_selection(&mut self, selection: Option<BigRect>) {
        self.selection = selection;
        self.selections_imposed += 1;
    }

    pub(crate) fn selections_imposed(&self) -> u64 {
        self.selections_imposed
    }

    pub fn plot(&self) -> Arc<Plot> {
        Arc::clone(self.summary.plot.get_or_init(|| Arc::new(self.timeline.plot())))
    }

    pub fn status(&self) -> Status {
        let (more, peak_note) = if self.timeline.is_peak_exact() {
            ("", "The greatest population on the timeline.")
        } else {
            (
                "+",
                "At least this many: jumps and long steps skip generations without counting them.",
            )
        };
        let numbers = self.summary.status.get_or_init(|| Status {
            generation: grouped(self.generation()),
            population: grouped(&self.world().pattern.population()),
            peak: grouped(&self.timeline.peak()) + more,
            peak_note,
            position: roughly(self.generation()),
            size: self.bounds().map_or_else(|| "0 × 0".into(), size_text),
            ..Status::default()
        });
        let heading =
            self.jump().map(|(target, _)| format!("Going to generation {}…", grouped(target)));
        Status {
            running: self.is_running(),
            backwards: self.running == Some(Direction::Backwards),
            message: heading.or_else(|| self.why_stopped.clone()),
            ..numbers.clone()
        }
    }
}

fn check_size(checkpoint: &Checkpoint, memory: usize) -> Result {
    if checkpoint.bytes > memory {
        let [needed, allowed] = [checkpoint.bytes, memory].map(|bytes| bytes.div_ceil(1 << 20));
        return Err(Refusal(format!(
            "The pattern needs {needed} MiB of memory, and this board has {allowed} MiB."
        )));
    }
    Ok(())
}
