//! The bars along the bottom: the run buttons, counts, timeline and speed, and the status line.

use eframe::egui::{
    Align, Align2, Id, Label, Layout, Panel, ProgressBar, Rect, Response, RichText, Role, Sense,
    Stroke, Ui, Vec2, WidgetInfo, vec2,
};
use lidka_host::protocol::{Action, Input, Job};
use lucide_icons::Icon;

use crate::desk::Desk;
use crate::plot;
use crate::style::{self, Colours};
use crate::widgets::{self, IconButton, Tip, paint_text};

const HEIGHT: f32 = 68.0;
const STATUS_HEIGHT: f32 = 28.0;
/// In a narrower bar, the peak gives its room to the plot.
const ROOM_FOR_PEAK: f32 = 980.0;

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    Panel::bottom("status").exact_size(STATUS_HEIGHT).frame(style::bar(ui)).show(ui, |ui| {
        ui.horizontal_centered(|ui| status_line(ui, desk));
    });
    Panel::bottom("transport").exact_size(HEIGHT).frame(style::bar(ui)).show(ui, |ui| {
        let (status, width) = (&desk.view.status, ui.available_width());
        ui.horizontal_centered(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            run_buttons(ui, desk);
            ui.add_space(16.0);
            let widest = width * 0.15;
            let generation = readout(ui, "Generation", &status.generation, widest, Sense::click());
            if generation
                .tip(format!("{}\nClick to go to another generation.", status.generation))
                .clicked()
            {
                desk.ask(Action::GoTo);
            }
            readout(ui, "Population", &status.population, widest, Sense::hover())
                .tip(&status.population);
            if width >= ROOM_FOR_PEAK {
                readout(ui, "Peak", &status.peak, widest, Sense::hover())
                    .tip(format!("{}\n{}", status.peak, status.peak_note));
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                speed(ui, desk);
                ui.add_space(12.0);
                plot::show(ui, desk, vec2(ui.available_width(), HEIGHT - 16.0));
            });
        });
    });
}

fn run_buttons(ui: &mut Ui, desk: &mut Desk) {
    let mut button =
        |ui: &mut Ui, action| desk.button(ui, action, IconButton::for_action(action).side(34.0));
    button(ui, Action::Reset);
    button(ui, Action::StepBack);
    ui.add_space(4.0);
    let running = desk.view.status.running;
    desk.button(ui, Action::Run, |ui: &mut Ui| play_button(ui, running));
    ui.add_space(4.0);
    for action in [Action::Step, Action::BigStep] {
        desk.button(ui, action, IconButton::for_action(action).side(34.0));
    }
}

fn play_button(ui: &mut Ui, running: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(42.0), Sense::click());
    response.widget_info(|| {
        WidgetInfo::labeled(Role::Button, ui.is_enabled(), if running { "Pause" } else { "Start" })
    });
    let (colours, centre) = (Colours::of(ui), rect.center());
    let fill =
        colours.accent.lerp_to_gamma(colours.text, if response.hovered() { 0.18 } else { 0.0 });
    let ring = if response.has_focus() { Stroke::new(2.0, colours.text) } else { Stroke::NONE };
    ui.painter().circle(centre, 20.0, fill, ring);
    if running {
        for x in [-4.0, 4.0] {
            ui.painter().rect_filled(
                Rect::from_center_size(centre + vec2(x, 0.0), vec2(4.0, 14.0)),
                1,
                colours.on_accent,
            );
        }
    } else {
        let corners =
            [vec2(-4.5, -8.0), vec2(8.5, 0.0), vec2(-4.5, 8.0)].map(|corner| centre + corner);
        ui.painter().add(eframe::egui::Shape::convex_polygon(
            corners.into(),
            colours.on_accent,
            Stroke::NONE,
        ));
    }
    response
}

/// A number under its caption. Its width depends only on how many digits it has, so that the bar
/// stands still while it counts.
fn readout(ui: &mut Ui, caption: &str, value: &str, widest: f32, sense: Sense) -> Response {
    const LARGE: f32 = 17.0;
    let ems: f32 = value.chars().map(|character| if character == ',' { 0.3 } else { 0.66 }).sum();
    let size = (widest / ems).clamp(12.0, LARGE).floor();
    let wanted = (ems * size).clamp(68.0, widest.max(68.0));
    // The timeline beside it must not shift under a pointer that is dragging along it.
    let (id, dragging) = (
        Id::unique(("readout", caption)),
        ui.input(|input| input.pointer.any_down() || input.pointer.any_released()),
    );
    let width = ui.data(|data| data.get_temp(id)).filter(|_| dragging).unwrap_or(wanted);
    ui.data_mut(|data| data.insert_temp(id, width));
    let (rect, response) = ui.allocate_exact_size(vec2(width + 14.0, 38.0), sense);
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{caption} {value}")));
    let colours = Colours::of(ui);
    let colour =
        if sense.senses_click() && response.hovered() { colours.accent } else { colours.text };
    paint_text(ui, rect, Align2::LEFT_TOP, caption, (style::small(), colours.muted), 1);
    let number = rect.with_min_y(rect.top() + 16.0).with_max_x(rect.right() - 8.0);
    paint_text(ui, number, Align2::LEFT_CENTER, value, (style::strong(size), colour), 1);
    response
}

fn speed(ui: &mut Ui, desk: &mut Desk) {
    desk.icon_button(ui, Action::FullSpeed);
    desk.icon_button(ui, Action::Faster);
    let (rect, _) = ui.allocate_exact_size(vec2(128.0, 38.0), Sense::hover());
    let colours = Colours::of(ui);
    paint_text(ui, rect, Align2::CENTER_TOP, "Speed", (style::small(), colours.muted), 1);
    let label = rect.with_min_y(rect.top() + 16.0);
    paint_text(
        ui,
        label,
        Align2::CENTER_CENTER,
        &desk.view.controls.speed.label,
        (style::body(), colours.text),
        1,
    );
    desk.icon_button(ui, Action::Slower);
}

fn status_line(ui: &mut Ui, desk: &mut Desk) {
    let (view, colours) = (desk.view, Colours::of(ui));
    ui.style_mut().override_font_id = Some(style::small());
    ui.spacing_mut().item_spacing.x = 6.0;

    let (light, state) = match (view.status.running, view.status.backwards) {
        (true, true) => (colours.warning, "Backwards"),
        (true, false) => (colours.accent, "Running"),
        (false, _) => (colours.muted.gamma_multiply(0.6), "Paused"),
    };
    let (rect, response) = ui.allocate_exact_size(vec2(78.0, 16.0), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, state));
    ui.painter().circle_filled(rect.left_center() + vec2(6.0, 0.0), 4.0, light);
    paint_text(
        ui,
        rect.with_min_x(rect.left() + 16.0),
        Align2::LEFT_CENTER,
        state,
        (style::small(), colours.muted),
        1,
    );

    desk.button(ui, Action::ChangeRule, |ui: &mut Ui| rule_chip(ui, &view.controls.rule));
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let others = view.controls.others;
        let viewers =
            (others > 0).then(|| format!("{others} other{}", if others == 1 { "" } else { "s" }));
        let size = Some(&view.status.size).filter(|size| !size.is_empty());
        for (icon, text) in [
            (Icon::Users, viewers.as_ref()),
            (Icon::Ruler, size),
            (Icon::Crosshair, view.pointer.cell.as_ref()),
        ] {
            if let Some(text) = text {
                ui.allocate_ui(vec2(240.0, 20.0), |ui| {
                    ui.add(Label::new(RichText::new(text).weak()).truncate())
                });
                ui.label(widgets::icon_text(icon, 12.0).weak());
                ui.add_space(8.0);
            }
        }
        for job in &view.jobs {
            running_job(ui, desk, job);
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            if let Some(text) = view.pointer.lesson.as_ref().or(view.status.message.as_ref()) {
                ui.add(Label::new(text).truncate());
            }
        });
    });
}

fn rule_chip(ui: &mut Ui, rule: &str) -> Response {
    let colours = Colours::of(ui);
    let width =
        ui.painter().layout_no_wrap(rule.into(), style::small(), colours.text).size().x.min(240.0);
    let response = widgets::pad(ui, vec2(width + 34.0, 22.0), &format!("Rule {rule}"), false);
    let inside = response.rect.shrink2(vec2(6.0, 0.0));
    widgets::paint_icon(
        ui,
        inside.left_center() + vec2(6.0, 0.0),
        Icon::Settings2,
        12.0,
        colours.muted,
    );
    paint_text(
        ui,
        inside.with_min_x(inside.left() + 18.0),
        Align2::LEFT_CENTER,
        rule,
        (style::small(), colours.text),
        1,
    );
    response
}

fn running_job(ui: &mut Ui, desk: &mut Desk, job: &Job) {
    if ui
        .add(IconButton::new(Icon::X, &format!("Cancel: {}", job.label)).side(22.0))
        .tip("Cancel")
        .clicked()
    {
        desk.ask(Input::CancelJob { kind: job.kind });
    }
    if let Some(progress) = job.progress {
        ui.add(
            ProgressBar::new(progress as f32)
                .desired_width(80.0)
                .desired_height(5.0)
                .fill(Colours::of(ui).accent),
        );
    }
    ui.allocate_ui(vec2(280.0, 20.0), |ui| {
        ui.add(Label::new(RichText::new(&job.label).color(Colours::of(ui).accent)).truncate())
    });
    ui.add_space(8.0);
}
