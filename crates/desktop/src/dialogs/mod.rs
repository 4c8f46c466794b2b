//! Dialogs. One is open at a time, and while it is, it has the keyboard.

mod forms;
mod help;
mod palette;
mod rule;
mod share;

use eframe::egui::{
    Align, Align2, Color32, Frame, Id, Key, Label, Layout, Modal, Response, Ui, vec2,
};
use lidka_host::protocol::{Answer, Input, Panel, Question, View};

use crate::desk::Desk;
use crate::pickers::Purpose;
use crate::sharing::Share;
use crate::style::CONTROL;
use crate::widgets;

const NARROW: f32 = 360.0;
const WIDE: f32 = 520.0;

enum Dialog {
    GoTo,
    Rewind,
    RandomFill,
    Save,
    Export,
    Path(Purpose, String),
    Rule(rule::RuleBox),
    Palette(palette::Palette),
    /// With the words to look for.
    Help(String),
    /// With the fragment of a link to this moment, if one was asked for.
    Share(Option<String>),
}

/// Whether a dialog has done its job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    Open,
    Closed,
}

#[derive(Default)]
pub struct Dialogs {
    open: Option<Dialog>,
    forms: forms::Forms,
}

impl Dialogs {
    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    pub fn open(&mut self, panel: Panel, view: &View) {
        self.open = Some(match panel {
            Panel::GoTo => Dialog::GoTo,
            Panel::Rewind => Dialog::Rewind,
            Panel::RandomFill => Dialog::RandomFill,
            Panel::Save => Dialog::Save,
            Panel::Export => Dialog::Export,
            Panel::Rule => Dialog::Rule(rule::RuleBox::new(&view.controls.rule)),
            Panel::Palette => Dialog::Palette(palette::Palette::default()),
            Panel::Help => Dialog::Help(String::new()),
            _ => return,
        });
    }

    pub fn ask_for_path(&mut self, purpose: Purpose) {
        let name = if let Purpose::Save { name } = &purpose { name.as_str() } else { "" };
        let path = std::env::current_dir().unwrap_or_default().join(name);
        self.open = Some(Dialog::Path(purpose, path.display().to_string()));
    }

    pub fn show_share(&mut self, fragment: Option<String>) {
        self.open = Some(Dialog::Share(fragment));
    }

    pub fn show(&mut self, ui: &Ui, desk: &mut Desk, share: Option<&Share>) {
        if let Some(question) = &desk.view.question {
            if modal(ui, "question", NARROW + 60.0, |ui| ask(ui, desk, question)).1 {
                desk.ask(Input::Answer { answer: Answer::Cancel });
            }
            return;
        }
        let Some(dialog) = &mut self.open else { return };
        let width = match dialog {
            Dialog::Help(_) => 960.0,
            Dialog::Path(..) | Dialog::Rule(_) | Dialog::Palette(_) | Dialog::Share(_) => WIDE,
            _ => NARROW,
        };
        let forms = &mut self.forms;
        let (outcome, dismissed) =
            modal(ui, std::mem::discriminant(&*dialog), width, |ui| match dialog {
                Dialog::GoTo => forms.go_to(ui, desk),
                Dialog::Rewind => forms.rewind(ui, desk),
                Dialog::RandomFill => forms.random_fill(ui, desk),
                Dialog::Save => forms.save(ui, desk),
                Dialog::Export => forms.export(ui, desk),
                Dialog::Path(purpose, text) => forms::path(ui, desk, purpose, text),
                Dialog::Rule(rule_box) => rule_box.show(ui, desk),
                Dialog::Palette(palette) => palette.show(ui, desk),
                Dialog::Help(query) => help::show(ui, query),
                Dialog::Share(fragment) => share::show(ui, desk, share, fragment.as_deref()),
            });
        if let (Dialog::Path(purpose, _), true) = (dialog, dismissed) {
            desk.requests.extend(purpose.request(None));
        }
        if dismissed || outcome == Outcome::Closed {
            self.open = None;
            ui.memory_mut(|memory| memory.stop_text_input());
            ui.ctx().request_repaint();
        }
    }
}

/// Also says whether the user pressed Escape or clicked outside.
fn modal<T>(
    ui: &Ui,
    name: impl std::hash::Hash + std::fmt::Debug,
    width: f32,
    add: impl FnOnce(&mut Ui) -> T,
) -> (T, bool) {
    let (id, screen) = (Id::unique(("dialog", name)), ui.ctx().content_rect());
    // Held by its top, so that the field stays put while a list beneath it shrinks.
    let area = Modal::default_area(id)
        .anchor(Align2::CENTER_TOP, vec2(0.0, (screen.height() * 0.12).round()));
    let shade = Color32::from_black_alpha(if ui.visuals().dark_mode { 120 } else { 60 });
    let modal = Modal::new(id)
        .area(area)
        .backdrop_color(shade)
        .frame(Frame::popup(ui.style()).inner_margin(20));
    let response = modal.show(ui.ctx(), |ui| {
        ui.set_width(width.min(screen.width() - 80.0));
        ui.spacing_mut().item_spacing.y = 12.0;
        add(ui)
    });
    let dismissed = response.should_close();
    (response.inner, dismissed)
}

fn ask(ui: &mut Ui, desk: &mut Desk, question: &Question) {
    ui.add(Label::new(&question.text).wrap());
    let by_default = entered(ui) && ui.memory(|memory| memory.focused().is_none());
    button_row(ui, |ui| {
        for (index, choice) in question.choices.iter().enumerate() {
            let button = if index == 0 {
                widgets::primary(ui, choice.label)
            } else {
                widgets::secondary(choice.label)
            };
            if ui.add(button).clicked() || (index == 0 && by_default) {
                desk.ask(Input::Answer { answer: choice.answer });
            }
        }
    });
}

fn entered(ui: &Ui) -> bool {
    ui.input(|input| input.key_pressed(Key::Enter))
}

/// The field that has the keyboard unless the user moves it.
fn first_field(field: &Response) {
    if field.ctx.memory(|memory| memory.focused().is_none()) && !field.ctx.any_popup_open() {
        widgets::focus_and_select(field);
        field.ctx.request_repaint();
    }
}

/// Buttons from the right.
fn button_row<T>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> T) -> T {
    ui.add_space(4.0);
    ui.allocate_ui_with_layout(
        vec2(ui.available_width(), CONTROL),
        Layout::right_to_left(Align::Center),
        add,
    )
    .inner
}

/// Ends a dialog with Cancel and a button that Enter also presses. Gives whether that button was
/// the one pressed, if either was.
fn confirm(ui: &mut Ui, label: &str, is_ready: bool) -> Option<bool> {
    button_row(ui, |ui| {
        let accepted = ui.add_enabled(is_ready, widgets::primary(ui, label)).clicked();
        if ui.add(widgets::secondary("Cancel")).clicked() {
            Some(false)
        } else {
            (accepted || is_ready && entered(ui)).then_some(true)
        }
    })
}

/// [`confirm`], sending `input` if the user accepts.
fn submit(ui: &mut Ui, desk: &mut Desk, label: &str, input: Option<Input>) -> Outcome {
    let Some(accepted) = confirm(ui, label, input.is_some()) else { return Outcome::Open };
    desk.requests.extend(input.filter(|_| accepted).map(Into::into));
    Outcome::Closed
}
