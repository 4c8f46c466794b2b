//! Well-known patterns, by kind.

use eframe::egui::{Ui, vec2};
use lidka_host::protocol::{Input, LibraryEntry, matches};
use lucide_icons::Icon;

use crate::desk::Desk;
use crate::style::Colours;
use crate::widgets::{self, IconButton, PictureRow, Tip};

#[derive(Default)]
pub struct Library {
    query: String,
    /// Whether the search box should take the keyboard when it is next drawn.
    pub wants_keyboard: bool,
}

impl Library {
    /// Enter opens the first pattern found.
    pub fn search_box(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let response = widgets::search_field(ui, &mut self.query, "Search patterns");
        if std::mem::take(&mut self.wants_keyboard) {
            widgets::focus_and_select(&response);
        }
        let entered = widgets::submitted(&response);
        if let Some(entry) = self.found().first().filter(|_| entered && !self.query.is_empty()) {
            desk.ask(Input::OpenNamed { name: entry.id.clone() });
        }
    }

    pub fn list(&self, ui: &mut Ui, desk: &mut Desk) {
        let found = self.found();
        if found.is_empty() {
            widgets::note(ui, "No pattern in the library has those words.");
        }
        ui.spacing_mut().item_spacing.y = 2.0;
        for kind in found.chunk_by(|a, b| a.kind == b.kind) {
            widgets::section(ui, &kind[0].kind);
            for entry in kind {
                row(ui, desk, entry);
            }
        }
    }

    /// Those found by name come first, and then those found by kind.
    fn found(&self) -> Vec<&'static LibraryEntry> {
        let is_found = |entry: &&LibraryEntry| {
            let discoverer = entry.discoverer.as_deref().unwrap_or_default();
            matches(
                &self.query,
                &[&entry.name, &entry.kind, &entry.description, &entry.behaviour, discoverer],
            )
        };
        let mut found: Vec<_> = lidka_host::catalogue().library.iter().filter(is_found).collect();
        found.sort_by_key(|entry| {
            (
                !entry.name.eq_ignore_ascii_case(self.query.trim()),
                !matches(&self.query, &[&entry.name]),
                !matches(&self.query, &[&entry.name, &entry.kind]),
            )
        });
        found
    }
}

fn row(ui: &mut Ui, desk: &mut Desk, entry: &LibraryEntry) {
    let LibraryEntry { id, name, behaviour, description, discoverer, thumbnail, .. } = entry;
    let credit = discoverer.as_ref().map(|name| format!("Found by {name}")).unwrap_or_default();
    let colours = Colours::of(ui);
    let chosen = desk.view.info.title == *name;
    let response = ui.add(PictureRow {
        id,
        thumbnail,
        title: name,
        details: &[
            (behaviour, colours.accent),
            (description, colours.muted),
            (&credit, colours.muted.gamma_multiply(0.85)),
        ],
        chosen,
        reserved: 26.0,
    });
    if response.contains_pointer() {
        let corner = response.rect.with_max_y(response.rect.top() + 30.0).shrink2(vec2(3.0, 0.0));
        let paste = widgets::trailing(ui, corner, |ui| {
            ui.add(IconButton::new(Icon::Stamp, "Add to the board").side(26.0))
        });
        if paste.tip("Add to the board, as a paste").clicked() {
            desk.ask(Input::PasteNamed { name: id.clone() });
        }
    }
    if response.clicked() {
        desk.ask(Input::OpenNamed { name: id.clone() });
    }
}
