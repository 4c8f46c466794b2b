//! Asking before unsaved work is dropped, and offering back what was autosaved.

use lidka_formats::Document;
use lidka_session::protocol::{Answer, Choice, Effect, JobKind, Question};
use lidka_session::{Refusal, Result};

use super::Client;
use crate::autosave::{Orphan, Saved};
use crate::threads::lock;
use crate::universe::Kind;

/// What would drop the active tab's work.
pub(super) enum Pending {
    Replace(Box<Document>),
    Close,
    /// With the seats of the tabs that have been asked about, this one included.
    Quit(Vec<u64>),
}

impl Client {
    /// Goes ahead, or asks first if there is work to lose.
    pub(super) fn ask_before(&mut self, pending: Pending) -> Result {
        if !self.tab().seat.universe().state().has_unsaved_work() {
            return self.go_ahead(pending);
        }
        self.pending = Some(pending);
        Ok(())
    }

    pub(super) fn ask_to_close(&mut self, index: usize) -> Result {
        let tab =
            self.tabs.get(index).ok_or_else(|| Refusal::new("That tab is no longer open."))?;
        if !(self.is_last_on(tab) && tab.seat.universe().state().has_unsaved_work()) {
            return self.close_tab(index);
        }
        self.show_tab(index)?;
        self.ask_before(Pending::Close)
    }

    pub(super) fn ask_to_quit(&mut self, mut asked: Vec<u64>) -> Result {
        let unsaved = |tab: &super::Tab| {
            !asked.contains(&tab.seat.id) && tab.seat.universe().state().has_unsaved_work()
        };
        if let Some(index) = self.tabs.iter().position(unsaved) {
            self.show_tab(index)?;
            asked.push(self.tab().seat.id);
            return self.ask_before(Pending::Quit(asked));
        }
        if self.jobs.any(|kind| kind == JobKind::Save) {
            return Err(Refusal::new(
                "A file is still being written. Wait for it, or cancel it with Esc.",
            ));
        }
        for universe in self.tabs.iter().map(|tab| tab.seat.universe()) {
            universe.update(|state| state.abandoned = Some(state.session.version()));
            self.host().0.autosave(universe, true);
        }
        self.ask_front_end(Effect::Quit)
    }

    pub(super) fn go_ahead(&mut self, pending: Pending) -> Result {
        match pending {
            Pending::Replace(document) => {
                self.edit(|_, session| session.load("opening", *document))
            }
            Pending::Close => self.close_tab(self.active),
            Pending::Quit(asked) => self.ask_to_quit(asked),
        }
    }

    pub(super) fn question(&self) -> Option<Question> {
        let pending = self.pending.as_ref()?;
        let title = self.read(|session| session.paper().info().title.clone());
        let (ending, choices): (_, &[_]) = match pending {
            Pending::Replace(_) => (
                "Replace it? Undo can bring it back.",
                &[
                    ("Replace", Answer::Discard),
                    ("Use a new tab", Answer::NewTab),
                    ("Save first", Answer::Save),
                ],
            ),
            Pending::Close => (
                "Save it before closing?",
                &[("Save", Answer::Save), ("Don’t save", Answer::Discard)],
            ),
            Pending::Quit(_) => (
                "Save it before quitting?",
                &[("Save", Answer::Save), ("Don’t save", Answer::Discard)],
            ),
        };
        let choices = choices.iter().chain(&[("Cancel", Answer::Cancel)]);
        Some(Question {
            text: format!("“{title}” has unsaved changes. {ending}"),
            choices: choices.map(|&(label, answer)| Choice { label, answer }).collect(),
        })
    }

    pub(super) fn answer(&mut self, answer: Answer) -> Result {
        if matches!(answer, Answer::Restore | Answer::Dismiss) {
            return self.answer_offer(answer == Answer::Restore);
        }
        match (answer, self.pending.take()) {
            (Answer::Save, Some(pending)) => self.save(None, Some(pending)),
            (Answer::Discard, Some(pending)) => self.go_ahead(pending),
            (Answer::NewTab, Some(Pending::Replace(document))) => {
                self.add_board(self.host().session(self.kind(), *document))
            }
            _ => Ok(()),
        }
    }

    /// Only those who may edit the main board are offered its past.
    pub(super) fn offer(&self) -> Option<Question> {
        let is_entitled = self.tab().seat.universe().kind == Kind::Main && self.viewer().can_edit();
        let text = self.host().0.autosaver.as_ref().filter(|_| is_entitled)?.offer()?;
        let choices = [("Restore", Answer::Restore), ("Discard", Answer::Dismiss)];
        Some(Question {
            text,
            choices: choices.map(|(label, answer)| Choice { label, answer }).into(),
        })
    }

    fn answer_offer(&mut self, restore: bool) -> Result {
        let autosaver = self.host().0.autosaver.as_ref().filter(|_| self.offer().is_some());
        let orphans = autosaver.map(|autosaver| autosaver.take_offer()).unwrap_or_default();
        self.tab().seat.universe().wake_watchers();
        if !restore {
            orphans.into_iter().for_each(Orphan::delete);
            return Ok(());
        }
        let read = |_: &_| {
            Ok(orphans.into_iter().map(|orphan| (orphan.read(), orphan)).collect::<Vec<_>>())
        };
        self.start_job(JobKind::Open, "Restoring", read, |client, boards| {
            let first = client.active;
            for (saved, orphan) in boards {
                client.attempt(|client| client.restore(saved?, orphan));
            }
            client.show_tab(first)
        })
    }

    /// The old file goes only once its contents are safe in the new one.
    fn restore(&mut self, saved: Saved, orphan: Orphan) -> Result {
        if self.tab().seat.universe().state().has_unsaved_work() {
            self.new_tab()?;
        }
        self.edit(|_, session| session.restore(saved.start, saved.reached))?;
        let universe = self.tab().seat.universe();
        self.host().0.autosave(universe, true);
        if lock(&universe.autosave).failure.is_none() {
            orphan.delete();
        }
        Ok(())
    }
}
