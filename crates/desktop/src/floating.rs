//! The controls that float over the board.

use eframe::egui::{
    Align2, Area, Button, Id, Label, Margin, Order, Rect, RichText, ScrollArea, Sense, Separator,
    Ui, Vec2, vec2,
};
use lidka_host::protocol::{Action, Input, PasteMode};

use crate::desk::Desk;
use crate::style::{self, CONTROL};
use crate::widgets::{self, IconButton, Tip};

/// From the board's edge.
const INSET: f32 = 12.0;
const TOOL: f32 = 34.0;
const TOOLS: [Action; 7] = [
    Action::DrawTool,
    Action::LineTool,
    Action::RectangleTool,
    Action::PickTool,
    Action::SelectTool,
    Action::PanTool,
    Action::IdentifyTool,
];
const TRANSFORMS: [Action; 4] = [
    Action::RotateAnticlockwise,
    Action::RotateClockwise,
    Action::FlipHorizontal,
    Action::FlipVertical,
];

pub fn show(ui: &Ui, desk: &mut Desk, board: Rect) {
    let (view, inside) = (desk.view, board.shrink(INSET));
    let rail = card(ui, "tools", inside, Align2::LEFT_TOP, |ui| tools(ui, desk, inside.height()));
    if view.swatches.len() > 2 {
        let beside = inside.with_min_x(rail.right() + 8.0);
        card(ui, "states", beside, Align2::LEFT_TOP, |ui| states(ui, desk, rail.height() - 10.0));
    }
    let zoom = card(ui, "zoom", inside, Align2::RIGHT_BOTTOM, |ui| row(ui, |ui| zoom(ui, desk)));
    // The bar gives way to the zoom buttons: first to the left, then upward.
    let lower = match board.width() {
        ..860.0 => inside.with_max_y(zoom.top() - 8.0),
        860.0..1100.0 => inside.with_max_x(zoom.left() - 8.0),
        _ => inside,
    };
    if view.controls.floating {
        card(ui, "paste", lower, Align2::CENTER_BOTTOM, |ui| row(ui, |ui| paste_bar(ui, desk)));
    } else if let Some(size) = &view.controls.selection {
        card(ui, "selection", lower, Align2::CENTER_BOTTOM, |ui| {
            row(ui, |ui| selection_bar(ui, desk, size))
        });
    }
    let mut corner = inside;
    if desk.is_on(Action::Overlay) {
        corner.min.y =
            card(ui, "engine", corner, Align2::RIGHT_TOP, |ui| engine(ui, desk)).bottom() + 8.0;
    }
    if !view.controls.legend.is_empty() {
        card(ui, "legend", corner, Align2::RIGHT_TOP, |ui| legend(ui, desk));
    }
}

fn card(ui: &Ui, name: &str, within: Rect, corner: Align2, add: impl FnOnce(&mut Ui)) -> Rect {
    let area = Area::new(Id::unique(name))
        .order(Order::Middle)
        .pivot(corner)
        .fixed_pos(corner.pos_in_rect(&within));
    let contents = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(2.0);
        style::card(ui).show(ui, add);
    };
    area.sense(Sense::CLICK).show(ui.ctx(), contents).response.rect
}

fn row(ui: &mut Ui, add: impl FnOnce(&mut Ui)) {
    ui.spacing_mut().interact_size.y = CONTROL;
    ui.horizontal(add);
}

fn tools(ui: &mut Ui, desk: &mut Desk, room: f32) {
    ui.set_width(TOOL);
    let mut button = |ui: &mut Ui, action| {
        desk.button(
            ui,
            action,
            IconButton::for_action(action).side(TOOL).chosen(desk.is_on(action)),
        );
    };
    TOOLS.into_iter().for_each(|action| button(ui, action));
    if room >= ui.min_rect().height() + 2.5 * TOOL {
        ui.add(Separator::default().spacing(5.0).shrink(5.0));
        [Action::Undo, Action::Redo].into_iter().for_each(|action| button(ui, action));
    }
}

fn states(ui: &mut Ui, desk: &mut Desk, height: f32) {
    const SIDE: f32 = 26.0;
    let (swatches, chosen) = (&desk.view.swatches, desk.view.controls.draw_state);
    let columns = swatches.len().div_ceil(11).min(4);
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        for line in swatches.chunks(columns) {
            ui.horizontal(|ui| {
                for swatch in line {
                    let label = format!("{}: {}", swatch.state, swatch.name);
                    let response = widgets::pad(ui, Vec2::splat(SIDE), &label, false);
                    widgets::paint_swatch(ui, response.rect.shrink(5.0), swatch.colour);
                    if swatch.state == chosen {
                        let ring = (2.0, style::Colours::of(ui).accent);
                        ui.painter().rect_stroke(
                            response.rect,
                            6,
                            ring,
                            eframe::egui::StrokeKind::Inside,
                        );
                    }
                    if response.tip(label).clicked() {
                        desk.ask(Input::SetDrawState { state: swatch.state });
                    }
                }
            });
        }
    });
}

fn zoom(ui: &mut Ui, desk: &mut Desk) {
    desk.icon_button(ui, Action::ZoomOut);
    ui.add_sized(
        [56.0, CONTROL],
        Label::new(RichText::new(&desk.view.controls.zoom).font(style::small())).extend(),
    );
    for action in [Action::ZoomIn, Action::Fit, Action::KeepFitted] {
        desk.icon_button(ui, action);
    }
}

fn selection_bar(ui: &mut Ui, desk: &mut Desk, size: &str) {
    ui.add_space(8.0);
    ui.allocate_ui(vec2(160.0, CONTROL), |ui| {
        ui.add(Label::new(RichText::new(size).font(style::small()).weak()).truncate())
    });
    ui.add_space(4.0);
    let groups: [&[Action]; 4] = [
        &[Action::Copy, Action::Cut, Action::ClearInside],
        &TRANSFORMS,
        &[Action::Shrink, Action::RandomFill, Action::Rewind, Action::Identify],
        &[Action::Deselect],
    ];
    for group in groups {
        widgets::divider(ui);
        for &action in group {
            desk.icon_button(ui, action);
        }
    }
}

fn paste_bar(ui: &mut Ui, desk: &mut Desk) {
    if let Some(mode) = widgets::segments(ui, desk.view.controls.paste_mode, &PasteMode::ALL) {
        desk.ask(Input::SetPasteMode { mode });
    }
    widgets::divider(ui);
    for action in TRANSFORMS.into_iter().chain([Action::CyclePasteAnchor, Action::Preview]) {
        desk.icon_button(ui, action);
    }
    widgets::divider(ui);
    desk.button(ui, Action::Cancel, Button::new("Cancel").frame_when_inactive(false));
    desk.button(ui, Action::Land, widgets::primary(ui, "Place"));
}

fn engine(ui: &mut Ui, desk: &Desk) {
    eframe::egui::Frame::NONE.inner_margin(Margin::symmetric(8, 4)).show(ui, |ui| {
        ui.set_width(232.0);
        ui.style_mut().override_font_id = Some(style::small());
        crate::side::engine::report(ui, "overlay", &desk.view.engine);
    });
}

fn legend(ui: &mut Ui, desk: &Desk) {
    eframe::egui::Frame::NONE.inner_margin(Margin::symmetric(8, 2)).show(ui, |ui| {
        for (name, colour) in &desk.view.controls.legend {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 8.0;
                let (rect, _) = ui.allocate_exact_size(Vec2::splat(12.0), Sense::hover());
                widgets::paint_swatch(ui, rect, *colour);
                ui.add(Label::new(RichText::new(name).font(style::small())).extend());
            });
        }
    });
}
