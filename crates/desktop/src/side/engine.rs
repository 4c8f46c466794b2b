//! The universe at work.

use eframe::egui::{Label, RichText, Ui};
use lidka_host::protocol::Action;

use crate::desk::Desk;
use crate::style::Colours;
use crate::widgets;

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let report = &desk.view.engine;
    widgets::note(ui, "lidka chooses the engine by itself, and changes it when another would be faster.");
    widgets::facts(ui, "engine", &report.facts);
    desk.button(ui, Action::Overlay, widgets::switch("Show tiles on the board", desk.is_on(Action::Overlay)));
    if !report.restarts.is_empty() {
        widgets::section(ui, "Restarts");
    }
    for cause in &report.restarts {
        ui.add(Label::new(RichText::new(cause).color(Colours::of(ui).warning)).wrap().selectable(true));
    }
}
