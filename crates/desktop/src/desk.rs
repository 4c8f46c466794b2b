//! What every part of the window is given: the view to show, and a place to leave requests.

use std::path::PathBuf;

use eframe::egui::{Response, Ui, Widget};
use lidka_host::protocol::{Action, Input, View};

use crate::keys;
use crate::sharing::Reach;
use crate::widgets::{IconButton, Tip, tooltip};

/// Something that the user asked for.
pub enum Request {
    Input(Input),
    OpenPath(PathBuf),
    /// `None` cancels the save.
    SaveTo(Option<PathBuf>),
    ChooseFolder,
    /// `None` stops sharing.
    Share(Option<Reach>),
    CopyLink(String),
    ToggleSidePanel,
}

impl From<Input> for Request {
    fn from(input: Input) -> Self {
        Self::Input(input)
    }
}

impl From<Action> for Request {
    fn from(action: Action) -> Self {
        Self::Input(action.into())
    }
}

/// The requests are carried out once the whole window has been drawn.
pub struct Desk<'a> {
    pub view: &'a View,
    pub requests: Vec<Request>,
}

impl Desk<'_> {
    pub fn ask(&mut self, request: impl Into<Request>) {
        self.requests.push(request.into());
    }

    pub fn is_on(&self, action: Action) -> bool {
        self.view.controls.checked.contains(&action)
    }

    pub fn is_enabled(&self, action: Action) -> bool {
        !self.view.controls.disabled.contains(&action)
    }

    /// A button with the action's own icon.
    pub fn icon_button(&mut self, ui: &mut Ui, action: Action) -> Response {
        let button = IconButton::for_action(action).chosen(self.is_on(action));
        self.button(ui, action, button)
    }

    /// Any widget as the action's button, with its help and key as the tooltip.
    pub fn button(&mut self, ui: &mut Ui, action: Action, widget: impl Widget) -> Response {
        let info = action.info();
        let explain =
            |ui: &mut Ui| tooltip(ui, info.label, keys::shortcut(action).as_deref(), info.help);
        let response = ui
            .add_enabled(self.is_enabled(action), widget)
            .tip_with(|response| response.on_hover_ui(explain).on_disabled_hover_ui(explain));
        if response.clicked() {
            self.ask(action);
        }
        response
    }
}
