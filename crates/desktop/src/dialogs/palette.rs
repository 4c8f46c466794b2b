//! Finds a command by name.

use eframe::egui::{Key, Modifiers, ScrollArea, Ui};
use lidka_host::protocol::{Action, ActionInfo, matches};

use super::{Outcome, entered, first_field};
use crate::desk::Desk;
use crate::keys;
use crate::widgets::{self, Row};

#[derive(Default)]
pub struct Palette {
    query: String,
    /// The row that Enter runs.
    chosen: usize,
}

impl Palette {
    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk) -> Outcome {
        let [up, down] = [Key::ArrowUp, Key::ArrowDown]
            .map(|key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
        let field = widgets::search_field(ui, &mut self.query, "Find a command");
        first_field(&field);
        let found = self.found(desk);
        let from = if field.changed() { 0 } else { self.chosen };
        self.chosen = (from + down).saturating_sub(up).min(found.len().saturating_sub(1));

        let mut run = found.get(self.chosen).filter(|_| entered(ui));
        let height = (ui.ctx().content_rect().height() * 0.88 - 170.0).min(364.0);
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            for (index, info) in found.iter().enumerate() {
                let (key, chosen) =
                    (keys::shortcut(info.action).unwrap_or_default(), index == self.chosen);
                let row = ui.add(Row {
                    icon: widgets::icon_of(info.action),
                    label: info.label,
                    aside: &key,
                    chosen,
                });
                if chosen && (up + down > 0 || field.changed()) {
                    row.scroll_to_me(None);
                }
                run = run.or(row.clicked().then_some(info));
            }
        });
        widgets::note(
            ui,
            found
                .get(self.chosen)
                .map_or("No command that can be used now has those words.", |info| info.help),
        );
        let Some(info) = run else { return Outcome::Open };
        desk.ask(info.action);
        Outcome::Closed
    }

    /// Those found by their label come first.
    fn found(&self, desk: &Desk) -> Vec<&'static ActionInfo> {
        let is_found = |info: &&ActionInfo| {
            info.action != Action::Palette
                && desk.is_enabled(info.action)
                && matches(&self.query, &[info.label, info.help])
        };
        let mut found: Vec<_> = Action::TABLE.iter().filter(is_found).collect();
        found.sort_by_key(|info| !matches(&self.query, &[info.label]));
        found
    }
}
