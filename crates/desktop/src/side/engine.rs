//! The universe at work.

use eframe::egui::{Label, RichText, Ui};
use lidka_host::protocol::{Action, EngineReport};

use crate::desk::Desk;
use crate::style::Colours;
use crate::widgets;

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    widgets::note(
        ui,
        "lidka chooses the engine by itself, and changes it when another would be faster.",
    );
    report(ui, "engine", &desk.view.engine);
    desk.button(
        ui,
        Action::Overlay,
        widgets::switch("Show tiles on the board", desk.is_on(Action::Overlay)),
    );
}

/// The facts, and the cause of each restart.
pub fn report(ui: &mut Ui, id: &str, report: &EngineReport) {
    widgets::facts(ui, id, &report.facts);
    for cause in &report.restarts {
        ui.add(
            Label::new(RichText::new(cause).color(Colours::of(ui).warning)).wrap().selectable(true),
        );
    }
}
