//! Each tab is a board of its own.

use std::sync::Arc;

use lidka_session::protocol::JobKind;
use lidka_session::{Refusal, Result, Session, Viewer};

use super::Client;
use crate::board::Seat;
use crate::threads::Wake;
use crate::universe::Kind;
use crate::{Board, Role};

/// So that one visitor cannot take all the private boards.
const MOST_VISITOR_TABS: usize = 8;

pub(super) struct Tab {
    pub seat: Seat,
    pub viewer: Viewer,
}

impl Tab {
    pub fn new(board: &Board, mut viewer: Viewer, wake: &Wake) -> Self {
        viewer.catch_up(&board.universe.state().session);
        Self { seat: board.take_seat(Arc::clone(wake)), viewer }
    }

    pub fn set_showing(&self, showing: bool) {
        self.seat.universe().update(|state| {
            if let Some(watcher) = state.watcher(self.seat.id) {
                (watcher.showing, watcher.overlay) = (showing, None);
            }
        });
    }
}

impl Client {
    /// The kind of the boards that this client makes.
    pub(super) fn kind(&self) -> Kind {
        if self.role == Role::Owner { Kind::Own } else { Kind::Private }
    }

    pub(super) fn new_tab(&mut self) -> Result {
        self.add_board(self.host().empty_session(self.kind()))
    }

    pub(super) fn fork(&mut self) -> Result {
        let camera = self.viewer().camera().clone();
        self.add_board(self.read(|session| session.fork(self.host().memory(self.kind())))?)?;
        self.edit(|viewer, session| viewer.set_camera(camera, session));
        Ok(())
    }

    /// Shows a session on a new board, in a new tab.
    pub(super) fn add_board(&mut self, session: Session) -> Result {
        self.check_room()?;
        let board = self.host().add_board(self.kind(), session.checked()?)?;
        self.add_tab(&board)
    }

    /// Shows the board with this id, or with none the shared board.
    pub(super) fn open_board(&mut self, id: &str) -> Result {
        let board = if id.is_empty() { Some(self.shared.clone()) } else { self.host().board(id) };
        let board = board.ok_or_else(|| Refusal::new("That private board no longer exists."))?;
        match self.tabs.iter().position(|tab| tab.seat.board.is(&board)) {
            Some(index) => self.show_tab(index),
            None => self.check_room().and_then(|()| self.add_tab(&board)),
        }
    }

    fn check_room(&self) -> Result {
        if self.role != Role::Owner && self.tabs.len() >= MOST_VISITOR_TABS {
            return Err(Refusal(format!(
                "A page can have {MOST_VISITOR_TABS} tabs at most. Close one first."
            )));
        }
        Ok(())
    }

    fn add_tab(&mut self, board: &Board) -> Result {
        let is_visitors = board.universe.kind == Kind::Private && !board.is(&self.shared);
        let viewer = Viewer::with_preferences(
            self.viewer().preferences().clone(),
            self.role != Role::Watch || is_visitors,
        );
        self.tabs.push(Tab::new(board, viewer, &self.wake));
        self.show_tab(self.tabs.len() - 1)
    }

    pub(super) fn show_tab(&mut self, index: usize) -> Result {
        if index >= self.tabs.len() {
            return Err(Refusal::new("That tab is no longer open."));
        }
        if index != self.active {
            self.jobs
                .cancel(|kind| matches!(kind, JobKind::Open | JobKind::Edit | JobKind::Preview));
            (self.pending, self.saving) = (None, None);
            let preferences = self.viewer().preferences().clone();
            self.tab().set_showing(false);
            self.active = index;
            self.tabs[index].viewer.come_to_front(preferences);
            self.tab().set_showing(true);
        }
        Ok(())
    }

    /// Whether closing a tab would end its board.
    pub(super) fn is_last_on(&self, tab: &Tab) -> bool {
        let outlives_visitors = self.role != Role::Owner
            && (tab.seat.board.is(&self.shared) || tab.seat.universe().kind != Kind::Private);
        !outlives_visitors && tab.seat.universe().state().watchers.len() == 1
    }

    /// Closes a tab without asking. The last gives way to an empty one, or to the shared board.
    pub(super) fn close_tab(&mut self, index: usize) -> Result {
        if self.tabs.len() == 1 {
            match self.role {
                Role::Owner => self.new_tab()?,
                _ if self.tab().seat.board.is(&self.shared) => {
                    return Err(Refusal::new("The shared board stays open."));
                }
                _ => self.open_board("")?,
            }
        } else if index == self.active {
            self.show_tab(if index == 0 { 1 } else { index - 1 })?;
        }
        let (ends, board) =
            (self.is_last_on(&self.tabs[index]), self.tabs[index].seat.board.clone());
        self.tabs.remove(index);
        self.active -= usize::from(self.active > index);
        if ends {
            self.host().discard(&board);
        }
        Ok(())
    }
}
