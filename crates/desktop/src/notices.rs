//! Messages at the top of the board: an offer, a hint and passing notices.

use std::time::Duration;

use eframe::egui::{Align2, Area, Color32, Id, Label, Margin, Order, Rect, Sense, Ui, vec2};
use lidka_host::protocol::{Input, Level, Question};
use lucide_icons::Icon;

use crate::desk::Desk;
use crate::style::{self, Colours};
use crate::widgets::{self, IconButton};

const MOST_SHOWN: usize = 3;

struct Notice {
    level: Level,
    text: String,
    /// On egui's clock.
    until: f64,
}

#[derive(Default)]
pub struct Notices(Vec<Notice>);

impl Notices {
    pub fn add(&mut self, now: f64, level: Level, text: String) {
        // Long enough to read, and longer for what went wrong.
        let seconds = text.len() as f64 / 25.0 + if level == Level::Info { 2.0 } else { 7.0 };
        self.0.retain(|notice| notice.text != text);
        self.0.push(Notice { level, text, until: now + seconds });
        self.0.drain(..self.0.len().saturating_sub(MOST_SHOWN));
    }

    pub fn show(&mut self, ui: &Ui, desk: &mut Desk, board: Rect) {
        let (view, colours, now) = (desk.view, Colours::of(ui), ui.ctx().time());
        let mut stack = Stack { ui, board, top: board.top() + 12.0 };
        if let Some(offer) = &view.offer {
            stack.pill((Icon::History, colours.accent), &offer.text, true, |ui| {
                choices(ui, desk, offer)
            });
        }
        self.0.retain_mut(|notice| {
            let icon = match notice.level {
                Level::Info => (Icon::Info, colours.accent),
                Level::Warning => (Icon::TriangleAlert, colours.warning),
                Level::Error => (Icon::CircleAlert, colours.danger),
            };
            // Good news lets clicks through to the board.
            let lingers = notice.level != Level::Info;
            stack.pill(icon, &notice.text, lingers, |ui| {
                if lingers && ui.add(IconButton::new(Icon::X, "Dismiss").side(22.0)).clicked() {
                    notice.until = now;
                }
            });
            ui.ctx().request_repaint_after(Duration::from_secs_f64((notice.until - now).max(0.0)));
            notice.until > now
        });
        if let Some(hint) = &view.controls.hint {
            stack.pill((Icon::Lightbulb, colours.muted), hint, false, |_| {});
        }
    }
}

fn choices(ui: &mut Ui, desk: &mut Desk, offer: &Question) {
    for (index, choice) in offer.choices.iter().enumerate() {
        let button = if index == 0 {
            widgets::primary(ui, choice.label)
        } else {
            widgets::secondary(choice.label)
        };
        if ui.add(button).clicked() {
            desk.ask(Input::Answer { answer: choice.answer });
        }
    }
}

/// Pills, each below the last.
struct Stack<'a> {
    ui: &'a Ui,
    board: Rect,
    top: f32,
}

impl Stack<'_> {
    fn pill(
        &mut self,
        (icon, colour): (Icon, Color32),
        text: &str,
        takes_clicks: bool,
        add_buttons: impl FnOnce(&mut Ui),
    ) {
        let widest = (self.board.width() - 340.0).clamp(180.0, 620.0);
        let words =
            self.ui.painter().layout(text.into(), style::body(), Colours::of(self.ui).text, widest);
        let area = Area::new(Id::unique(("notice", text)))
            .order(Order::Middle)
            .interactable(takes_clicks)
            .pivot(Align2::CENTER_TOP)
            .fixed_pos([self.board.center().x, self.top]);
        let contents = |ui: &mut Ui| {
            ui.spacing_mut().interact_size.y = words.size().y.max(style::CONTROL);
            ui.horizontal(|ui| {
                let (rect, _) = ui.allocate_exact_size(vec2(16.0, 16.0), Sense::hover());
                widgets::paint_icon(ui, rect.center(), icon, 15.0, colour);
                ui.add(Label::new(words));
                add_buttons(ui);
            });
        };
        let frame = style::card(self.ui).inner_margin(Margin::symmetric(12, 5));
        self.top =
            area.show(self.ui.ctx(), |ui| frame.show(ui, contents)).response.rect.bottom() + 8.0;
    }
}
