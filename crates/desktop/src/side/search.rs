//! Searching random soups.

use eframe::egui::{Label, Ui};
use lidka_host::protocol::{Input, JobKind, SearchOptions, SearchReport};
use lucide_icons::Icon;

use crate::desk::Desk;
use crate::widgets::{self, Row, Tip, captioned, field};

const FINDS_SHOWN: usize = 8;

pub struct Form(SearchOptions);

impl Default for Form {
    fn default() -> Self {
        Self(SearchOptions { seed: "lidka_".into(), soups: "10000".into(), symmetry: "C1".into() })
    }
}

impl Form {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let SearchOptions { seed, soups, symmetry } = &mut self.0;
        let entered = ui.columns_const(|[first, second, third]| {
            let fields = [
                captioned(first, "Seed", |ui| ui.add(field(seed, "Any text"))),
                captioned(second, "Soups", |ui| ui.add(field(soups, "1e6"))),
            ];
            let symmetries = lidka_host::catalogue()
                .soup_symmetries
                .iter()
                .map(|name| (name.clone(), name.as_str()));
            captioned(third, "Symmetry", |ui| widgets::drop_down(ui, symmetry, symmetries));
            fields.iter().any(widgets::submitted)
        });
        if !super::job(ui, desk, JobKind::Search)
            && (ui.add(widgets::primary(ui, "Search")).clicked() || entered)
        {
            desk.ask(Input::StartSearch { options: self.0.clone() });
        }
        match &desk.view.search {
            Some(report) => results(ui, desk, report),
            None => widgets::note(
                ui,
                "Runs random 16 × 16 soups in the board's rule and counts what they leave. The same seed always gives the same soups.",
            ),
        }
    }
}

fn results(ui: &mut Ui, desk: &mut Desk, report: &SearchReport) {
    ui.add(Label::new(&report.summary).wrap());
    ui.spacing_mut().item_spacing.y = 2.0;
    if !report.finds.is_empty() {
        widgets::section(ui, "Finds");
    }
    for find in report.finds.iter().take(FINDS_SHOWN) {
        let row = Row { icon: Some(Icon::Sparkles), label: &find.text, aside: "", chosen: false };
        if ui.add(row).tip(format!("{}\nOpen {}", find.text, find.soup)).clicked() {
            desk.ask(Input::OpenNamed { name: find.soup.clone() });
        }
    }
    widgets::section(ui, "Objects");
    for row in &report.rows {
        let response = super::census::object(ui, row, false).tip("Open a soup that leaves this");
        if let Some(soup) = row.samples.first().filter(|_| response.clicked()) {
            desk.ask(Input::OpenNamed { name: soup.clone() });
        }
    }
}
