//! The sheet of keys.

use eframe::egui::{Align, Label, Layout, ScrollArea, Ui};
use lidka_host::protocol::{Action, ActionInfo, Menu};
use lucide_icons::Icon;

use super::Outcome;
use crate::keys;
use crate::widgets::{self, IconButton};

const COLUMNS: [&[Menu]; 3] = [
    &[Menu::Run, Menu::File, Menu::Analyse],
    &[Menu::Edit, Menu::Selection],
    &[Menu::View, Menu::Help],
];
const INTRODUCTION: &str = "Click or drag to draw cells. The wheel zooms, and a drag with the middle or right \
    button pans. In Life, a cell with two or three live neighbours survives, and an empty cell with three is born.";

pub(super) fn show(ui: &mut Ui) -> Outcome {
    let title = ui.heading("Keys and help").rect.with_max_x(ui.max_rect().right()).expand(6.0);
    let closed =
        widgets::trailing(ui, title, |ui| ui.add(IconButton::new(Icon::X, "Close"))).clicked();
    widgets::note(ui, INTRODUCTION);
    let height = ui.ctx().content_rect().height() * 0.88 - 170.0;
    ui.spacing_mut().scroll.floating_allocated_width = 16.0;
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        ui.spacing_mut().item_spacing = [32.0, 4.0].into();
        ui.columns(COLUMNS.len(), |columns| {
            for (ui, menus) in columns.iter_mut().zip(COLUMNS) {
                ui.spacing_mut().item_spacing.x = 4.0;
                for &menu in menus {
                    widgets::section(ui, menu.label());
                    Action::TABLE
                        .iter()
                        .filter(|info| info.menu == menu)
                        .for_each(|info| row(ui, info));
                }
            }
        });
    });
    if closed { Outcome::Closed } else { Outcome::Open }
}

fn row(ui: &mut Ui, info: &ActionInfo) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for key in info.keys.iter().take(2).rev() {
                widgets::keycap(ui, &keys::spelled(key));
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(info.label.trim_end_matches('…')).truncate())
                    .on_hover_text(info.help);
            });
        });
    });
}
