//! One window or page: its tabs, its jobs and what it is shown.

mod browse;
mod clipboard;
mod inspect;
mod jobs;
mod lighting;
mod open;
mod questions;
mod save;
mod tabs;
mod view;

use std::sync::Arc;
use std::time::Duration;

pub(crate) use browse::remember_file;
use lidka_formats::Loader;
use lidka_pattern::World;
use lidka_render::Frame;
use lidka_rules::Rule;
use lidka_session::protocol::{Action, Effect, Input, JobKind, RuleCheck, View};
use lidka_session::{Clip, Moment, Refusal, Result, Session, Viewer};
pub(crate) use open::named_after;

use self::jobs::Jobs;
use self::questions::Pending;
use self::save::Saving;
use self::tabs::Tab;
use self::view::Caches;
use crate::threads::{Wake, lock, shielded};
use crate::{Board, Host, Role};

/// How long an input may wait for its own step or its own file, so that a quick one is done before
/// the next input is applied and shows in the very next frame.
const STEP_PATIENCE: Duration = Duration::from_millis(30);
const JOB_PATIENCE: Duration = Duration::from_millis(200);
/// In device pixels: enough for an 8K display. It bounds what a page's frame can cost.
const LONGEST_PAGE_SIDE: u32 = 8192;
const MOST_EFFECTS: usize = 32;
const MOST_BULKY_EFFECTS: usize = 3;

/// News for a client.
pub struct Update {
    pub view: View,
    pub effects: Vec<Effect>,
    /// `None` if the last one still holds.
    pub frame: Option<Frame>,
}

/// One window or page, with its tabs. Dropping it disconnects.
pub struct Client {
    /// The board that it connected to.
    shared: Board,
    role: Role,
    wake: Wake,
    /// Never empty.
    tabs: Vec<Tab>,
    active: usize,
    jobs: Jobs,
    effects: Vec<Effect>,
    /// What waits for the answer to the question on show.
    pending: Option<Pending>,
    /// What waits for the user to choose a file.
    saving: Option<Saving>,
    /// The text last put on the clipboard, and what it stands for.
    copied: Option<(Arc<str>, Clip)>,
    findings: inspect::Findings,
    system_is_dark: Option<bool>,
    view: View,
    caches: Caches,
}

impl Client {
    pub(crate) fn new(shared: Board, role: Role, wake: Wake) -> Self {
        let viewer = Viewer::new(shared.host.settings().cell_size, role != Role::Watch);
        let warnings = std::mem::take(&mut *lock(&shared.host.0.warnings));
        let mut client = Self {
            tabs: vec![Tab::new(&shared, viewer, &wake)],
            shared,
            role,
            wake,
            active: 0,
            jobs: Jobs::new(),
            effects: warnings.into_iter().map(Effect::warning).collect(),
            pending: None,
            saving: None,
            copied: None,
            findings: inspect::Findings::default(),
            system_is_dark: None,
            view: View::default(),
            caches: Caches::default(),
        };
        client.tab().set_showing(true);
        if role == Role::Owner {
            client.browse_first_folder();
        }
        client
    }

    /// Applies an input. Long work goes to other threads, but an edit takes time in proportion
    /// to the pattern.
    pub fn send(&mut self, input: impl Into<Input>) {
        if let Some(input) = input.into().resolved() {
            self.act(|client| client.apply(input));
        }
    }

    /// Whether nothing is pending: no job, step or jump.
    pub fn is_idle(&self) -> bool {
        !self.jobs.any(|_| true) && !self.read(Session::is_travelling)
    }

    /// The board of the active tab.
    pub fn board(&self) -> Board {
        self.tab().seat.board.clone()
    }

    /// Does something that the user asked for.
    fn act(&mut self, action: impl FnOnce(&mut Self) -> Result) {
        self.collect_jobs();
        let was_travelling = self.read(Session::is_travelling);
        self.attempt(action);
        self.await_quick_jobs(JOB_PATIENCE);
        if !was_travelling {
            drop(
                self.tab()
                    .seat
                    .universe()
                    .wait_while(Some(STEP_PATIENCE), |state| state.session.is_travelling()),
            );
        }
        self.attempt(Self::start_preview);
        (self.wake)();
    }

    /// Tells the user if `action` is refused.
    fn attempt(&mut self, action: impl FnOnce(&mut Self) -> Result) {
        let result = shielded(self.tab().seat.universe().room_to_edit(), || action(self));
        self.effects.extend(self.tabs[self.active].viewer.take_effects());
        if let Some(notice) =
            result.err().map(Effect::error).filter(|notice| !self.effects.contains(notice))
        {
            self.effects.push(notice);
        }
        // A client that never polls must not pile up files and notices.
        self.effects.drain(..self.effects.len().saturating_sub(MOST_EFFECTS));
        let is_bulky = |effect: &Effect| {
            matches!(effect, Effect::Download { .. } | Effect::WriteClipboard { .. })
        };
        let mut excess = self
            .effects
            .iter()
            .filter(|effect| is_bulky(effect))
            .count()
            .saturating_sub(MOST_BULKY_EFFECTS);
        self.effects.retain(|effect| {
            let is_dropped = excess > 0 && is_bulky(effect);
            excess -= usize::from(is_dropped);
            !is_dropped
        });
    }

    fn apply(&mut self, input: Input) -> Result {
        if input.edits() && !self.viewer().can_edit() {
            return Err(Refusal::watching());
        }
        match input {
            Input::Action { action } => self.perform(action),
            Input::Resize { width, height, density } if self.role != Role::Owner => {
                let [width, height] = [width, height].map(|side| side.min(LONGEST_PAGE_SIDE));
                self.pass_on(Input::Resize { width, height, density })
            }
            Input::SetDark { dark } if self.role == Role::Owner => self.follow_system(dark),
            Input::CheckRule { text } => self.check_rule(text),
            Input::SetRule { text } => {
                let rule = self.loader_in_rule().find_rule(&text)?;
                self.edit(|viewer, session| viewer.set_rule(rule, session))
            }
            Input::Rewind { generations } => self.rewind(&generations),
            Input::Paste { text } => self.paste(text),
            Input::PasteNamed { name } => self.paste_named(name),
            Input::OpenText { text } => self.open_text(text),
            Input::OpenFile { name, bytes } => self.open_bytes(name, bytes),
            Input::OpenNamed { name } => self.open_named(name),
            Input::OpenLink { fragment } => self.open_link(fragment),
            Input::OpenBoard { board } => self.open_board(&board),
            Input::Save { format } => self.save(Some(format), None),
            Input::Export { options } => self.export(options),
            Input::ShowTab { index } => self.show_tab(index),
            Input::CloseTab { index } => self.ask_to_close(index),
            Input::Answer { answer } => self.answer(answer),
            Input::ShowObjects { apgcode } => self.show_objects(apgcode),
            Input::StartSearch { options } => self.search(options),
            Input::CancelJob { kind } => self.cancel(kind),
            other => self.pass_on(other),
        }
    }

    fn perform(&mut self, action: Action) -> Result {
        let count = self.tabs.len();
        match action {
            _ if action.info().window_only && self.role != Role::Owner => Ok(()),
            Action::Dark if self.role == Role::Owner => self.switch_lighting(),
            Action::New => self.open_empty(),
            Action::Open => self.ask_front_end(Effect::ChooseFileToOpen),
            Action::OpenClipboard => self.ask_front_end(Effect::ReadClipboard { open: true }),
            Action::Paste => self.ask_front_end(Effect::ReadClipboard { open: false }),
            Action::Share => self.ask_front_end(Effect::Share),
            Action::CopyLink => {
                let fragment = self.read(Moment::of).fragment(self.viewer().camera())?;
                self.ask_front_end(Effect::Link { fragment })
            }
            Action::Save => self.save(None, None),
            Action::Copy => self.copy(false),
            Action::Cut => self.copy(true),
            Action::Fork => self.fork(),
            Action::NewTab => self.new_tab(),
            Action::NextTab => self.show_tab((self.active + 1) % count),
            Action::PreviousTab => self.show_tab((self.active + count - 1) % count),
            Action::CloseTab => self.ask_to_close(self.active),
            Action::Quit => self.ask_to_quit(Vec::new()),
            Action::AdvanceSelection => self.advance_part(true),
            Action::AdvanceOutside => self.advance_part(false),
            Action::Identify => self.identify(None),
            Action::Census => self.take_census(),
            Action::Cancel if self.pending.is_some() => {
                self.pending = None;
                Ok(())
            }
            Action::Cancel if !self.viewer().has_gesture() && self.jobs.any(is_escapable) => {
                self.jobs.cancel(is_escapable);
                Ok(())
            }
            other => self.pass_on(other.into()),
        }
    }

    fn pass_on(&mut self, input: Input) -> Result {
        self.edit(|viewer, session| viewer.input(input, session))?;
        self.tabs[self.active]
            .viewer
            .take_inspected()
            .map_or(Ok(()), |cell| self.identify(Some(cell)))
    }

    fn ask_front_end(&mut self, effect: Effect) -> Result {
        self.effects.push(effect);
        Ok(())
    }

    fn cancel(&mut self, kind: JobKind) -> Result {
        self.jobs.cancel(|other| other == kind);
        self.edit(|viewer, session| match kind {
            JobKind::GoTo if !viewer.can_edit() => Err(Refusal::watching()),
            JobKind::GoTo if session.is_travelling() => {
                session.pause();
                Ok(())
            }
            _ => Ok(()),
        })
    }

    fn check_rule(&mut self, text: String) -> Result {
        let (valid, message, position) = match self.loader_in_rule().find_rule(&text) {
            Ok(rule) => (
                true,
                rule.common_name()
                    .map_or_else(|| rule.to_string(), |name| format!("{rule} ({name})")),
                None,
            ),
            Err(error) => (
                false,
                error.to_string(),
                text.parse::<Rule>().err().and_then(|error| error.position()),
            ),
        };
        self.view.rule_check = Some(RuleCheck { text, valid, message, position });
        Ok(())
    }

    fn host(&self) -> &Host {
        &self.shared.host
    }

    fn tab(&self) -> &Tab {
        &self.tabs[self.active]
    }

    fn viewer(&self) -> &Viewer {
        &self.tab().viewer
    }

    fn read<T>(&self, read: impl FnOnce(&Session) -> T) -> T {
        read(&self.tab().seat.universe().state().session)
    }

    fn world(&self) -> World {
        self.read(|session| session.world().clone())
    }

    /// Works on the active tab, with its viewer up to date.
    fn edit<T>(&mut self, edit: impl FnOnce(&mut Viewer, &mut Session) -> T) -> T {
        let Tab { seat, viewer } = &mut self.tabs[self.active];
        seat.universe().update(|state| {
            viewer.catch_up(&state.session);
            edit(viewer, &mut state.session)
        })
    }

    fn loader(&self) -> Loader {
        self.host().settings().loader.clone()
    }

    /// Reads what names no rule in the board's.
    fn loader_in_rule(&self) -> Loader {
        Loader { fallback_rule: Some(self.world().rule), ..self.loader() }
    }
}

/// A search goes on in the background until it is stopped in its own panel.
fn is_escapable(kind: JobKind) -> bool {
    !matches!(kind, JobKind::Search | JobKind::Preview)
}
