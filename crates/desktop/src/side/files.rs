//! A folder of patterns, and the recent files.

use eframe::egui::{Label, RichText, Ui};
use lidka_host::protocol::{Action, FileEntry};
use lucide_icons::Icon;

use crate::desk::{Desk, Request};
use crate::style;
use crate::widgets::{self, Row};

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    ui.horizontal(|ui| {
        desk.button(ui, Action::Open, widgets::secondary("Open a file…"));
        if ui.add(widgets::secondary("Choose a folder…")).clicked() {
            desk.ask(Request::ChooseFolder);
        }
    });
    let files = desk.view.files.clone().unwrap_or_default();
    ui.spacing_mut().item_spacing.y = 2.0;
    if !files.recent.is_empty() {
        widgets::section(ui, "Recent");
        entries(ui, desk, &files.recent);
    }
    widgets::section(ui, "Folder");
    match &files.folder {
        Some(folder) => {
            ui.add(Label::new(RichText::new(folder).font(style::small())).wrap());
            entries(ui, desk, &files.entries);
        }
        None => widgets::note(
            ui,
            "Choose a folder of patterns, such as Golly's, or drop one on the window.",
        ),
    }
}

fn entries(ui: &mut Ui, desk: &mut Desk, entries: &[FileEntry]) {
    for entry in entries {
        let (icon, label) = match entry.name.as_str() {
            ".." => (Icon::CornerLeftUp, "Up"),
            name if entry.is_folder => (Icon::Folder, name),
            name => (Icon::File, name),
        };
        if ui.add(Row { icon: Some(icon), label, aside: "", chosen: false }).clicked() {
            desk.ask(Request::OpenPath(entry.path.clone()));
        }
    }
}
