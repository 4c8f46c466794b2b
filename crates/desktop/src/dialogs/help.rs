//! The sheet of keys.

use eframe::egui::{Align, Label, Layout, RichText, ScrollArea, Ui};
use lidka_host::protocol::{Action, ActionInfo, Menu, matches};
use lucide_icons::Icon;

use super::{Outcome, first_field};
use crate::keys;
use crate::widgets::{self, IconButton, Tip};

const COLUMNS: [&[Menu]; 3] = [
    &[Menu::Run, Menu::File, Menu::Analyse],
    &[Menu::Edit, Menu::Selection],
    &[Menu::View, Menu::Help],
];
const INTRODUCTION: &str = "Click or drag to draw cells. The wheel zooms, and a drag with the middle or right \
    button pans. In Life, a cell with two or three live neighbours survives, and an empty cell with three is born.";

pub(super) fn show(ui: &mut Ui, query: &mut String) -> Outcome {
    let title = ui.heading("Keys and help").rect.with_max_x(ui.max_rect().right()).expand(6.0);
    let closed =
        widgets::trailing(ui, title, |ui| ui.add(IconButton::new(Icon::X, "Close"))).clicked();
    widgets::note(ui, INTRODUCTION);
    first_field(&widgets::search_field(ui, query, "Find a command or a key"));
    let height = ui.ctx().content_rect().height() * 0.88 - 210.0;
    ui.spacing_mut().scroll.floating_allocated_width = 16.0;
    let area =
        ScrollArea::vertical().id_salt(&*query).max_height(height).min_scrolled_height(height);
    area.show(ui, |ui| {
        ui.spacing_mut().item_spacing = [32.0, 4.0].into();
        if query.trim().is_empty() { sheet(ui) } else { found(ui, query) }
    });
    if closed { Outcome::Closed } else { Outcome::Open }
}

fn sheet(ui: &mut Ui) {
    ui.columns(COLUMNS.len(), |columns| {
        for (ui, menus) in columns.iter_mut().zip(COLUMNS) {
            ui.spacing_mut().item_spacing.x = 4.0;
            for &menu in menus {
                widgets::section(ui, menu.label());
                for info in Action::TABLE.iter().filter(|info| info.menu == menu) {
                    row(ui, info, |ui| {
                        ui.add(Label::new(name(info)).truncate()).tip(info.help);
                    });
                }
            }
        }
    });
}

/// Each is shown with its help, since the words may have been found there.
fn found(ui: &mut Ui, query: &str) {
    const NAMES: f32 = 200.0;
    let found = Vec::from_iter(Action::TABLE.iter().filter(|info| {
        let keys = info.keys.join(" ");
        matches(query, &[info.label, info.help, &keys, &keys::spelled(&keys)])
    }));
    if found.is_empty() {
        widgets::note(ui, "No command or key has those words.");
    }
    ui.spacing_mut().item_spacing.x = 4.0;
    for menu in found.chunk_by(|a, b| a.menu == b.menu) {
        widgets::section(ui, menu[0].menu.label());
        for info in menu {
            row(ui, info, |ui| {
                let width = ui.label(name(info)).rect.width();
                ui.add_space((NAMES - width).max(0.0));
                ui.add(Label::new(RichText::new(info.help).weak()).truncate());
            });
        }
    }
}

fn name(info: &ActionInfo) -> &'static str {
    info.label.trim_end_matches('…')
}

/// The action's keys, with `add_words` to their left.
fn row(ui: &mut Ui, info: &ActionInfo, add_words: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for key in info.keys.iter().take(2).rev() {
                widgets::keycap(ui, &keys::spelled(key));
            }
            ui.with_layout(Layout::left_to_right(Align::Center), add_words);
        });
    });
}
