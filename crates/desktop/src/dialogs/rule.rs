//! The rule box.

use eframe::egui::text::LayoutJob;
use eframe::egui::{FontId, Label, RichText, ScrollArea, Stroke, TextBuffer, TextFormat, Ui};
use lidka_host::protocol::{Input, matches};
use lucide_icons::Icon;

use super::{Outcome, first_field, submit};
use crate::desk::Desk;
use crate::style::Colours;
use crate::widgets::{self, Row, Tip, field};

pub struct RuleBox {
    text: String,
    /// What was last typed. A pick leaves it, so that the list stays put under the pointer.
    query: String,
    /// The text that the board was last asked to check.
    asked: Option<String>,
}

impl RuleBox {
    pub fn new(rule: &str) -> Self {
        Self { text: rule.into(), query: String::new(), asked: None }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk) -> Outcome {
        let colours = Colours::of(ui);
        let title = ui.heading("Change the rule");
        let check = desk.view.rule_check.as_ref().filter(|check| check.text == self.text);
        let wrong_at = check.and_then(|check| check.position);
        let mut layout = |ui: &Ui, text: &dyn TextBuffer, _| {
            ui.painter().layout_job(marked(text.as_str(), wrong_at, colours))
        };
        let input =
            field(&mut self.text, "B3/S23, HighLife or B3/S23:T64,64").layouter(&mut layout);
        let input = ui.add(input).labelled_by(title.id);
        first_field(&input);
        if input.changed() {
            self.query.clone_from(&self.text);
        }
        if self.asked.as_ref() != Some(&self.text) {
            self.asked = Some(self.text.clone());
            desk.ask(Input::CheckRule { text: self.text.clone() });
        }
        let check = check.filter(|check| check.text == self.text);
        let is_wrong = check.is_some_and(|check| !check.valid);
        let verdict = RichText::new(check.map_or(" ", |check| &check.message));
        ui.add(
            Label::new(verdict.color(if is_wrong { colours.danger } else { colours.muted })).wrap(),
        );
        if self.named_rules(ui, &desk.view.controls.rule) {
            desk.ask(Input::SetRule { text: self.text.clone() });
            return Outcome::Closed;
        }
        widgets::note(ui, "Add :P50,50 for a board with dead edges, or :T50,50 for a torus.");
        submit(ui, desk, "Apply", (!is_wrong).then(|| Input::SetRule { text: self.text.clone() }))
    }

    /// A click puts a rule in the box, on the grid that is there or else on that of `current`.
    /// Says whether it was a double click.
    fn named_rules(&mut self, ui: &mut Ui, current: &str) -> bool {
        let all = &lidka_host::catalogue().rules;
        let found: Vec<_> =
            all.iter().filter(|named| matches(&self.query, &[&named.name, &named.rule])).collect();
        let (rule, grid) = split_at_grid(&self.text);
        let mut picked = None;
        let height = (ui.ctx().content_rect().height() * 0.88 - 280.0).clamp(60.0, 260.0);
        ScrollArea::vertical()
            .max_height(height)
            .min_scrolled_height(height)
            .auto_shrink(false)
            .show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                for named in if found.is_empty() { all.iter().collect() } else { found } {
                    let chosen = named.rule == rule;
                    let row = Row {
                        icon: chosen.then_some(Icon::Check),
                        label: &named.name,
                        aside: &named.rule,
                        chosen,
                    };
                    let row = ui.add(row).tip(&named.description);
                    if row.clicked() {
                        picked = Some((&named.rule, row.double_clicked()));
                    }
                }
            });
        let Some((rule, is_double)) = picked else { return false };
        let grid = if grid.is_empty() { split_at_grid(current).1 } else { grid };
        self.text = format!("{rule}{grid}");
        is_double
    }
}

fn split_at_grid(rule: &str) -> (&str, &str) {
    rule.split_at(rule.find(':').unwrap_or(rule.len()))
}

/// `text` with one character marked as wrong.
fn marked(text: &str, wrong_at: Option<usize>, colours: &Colours) -> LayoutJob {
    let plain = TextFormat::simple(FontId::monospace(14.0), colours.text);
    let wrong = TextFormat {
        color: colours.danger,
        background: colours.danger.gamma_multiply(0.2),
        underline: Stroke::new(2.0, colours.danger),
        ..plain.clone()
    };
    let Some((start, character)) = wrong_at.and_then(|index| text.char_indices().nth(index)) else {
        return LayoutJob::single_section(text.into(), plain);
    };
    let (mut job, end) = (LayoutJob::default(), start + character.len_utf8());
    job.append(&text[..start], 0.0, plain.clone());
    job.append(&text[start..end], 0.0, wrong);
    job.append(&text[end..], 0.0, plain);
    job
}
