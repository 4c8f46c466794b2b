//! The bar along the top: menus, tabs and the window's own buttons.

use eframe::egui::containers::menu::{MenuBar, MenuButton};
use eframe::egui::scroll_area::ScrollBarVisibility;
use eframe::egui::{
    Align, Align2, Button, Id, Layout, Panel, Rect, RichText, ScrollArea, Sense, Stroke, Ui, Vec2,
    vec2,
};
use lidka_host::protocol::{Action, ActionInfo, Input, Menu, Tab};
use lucide_icons::Icon;

use crate::desk::{Desk, Request};
use crate::keys;
use crate::style::{self, CONTROL, Colours};
use crate::widgets::{self, IconButton, Row, Tip, icon_of, icon_text};

const HEIGHT: f32 = 44.0;
const MENU_WIDTH: f32 = 272.0;
/// In a narrower window, buttons that the menus also offer give their room to the tabs.
const ROOM_FOR_ALL: f32 = 900.0;

/// What the bar shows of the rest of the window.
pub struct Surroundings {
    pub side_panel_is_open: bool,
    pub is_sharing: bool,
}

pub fn show(ui: &mut Ui, desk: &mut Desk, around: &Surroundings) {
    Panel::top("top bar").exact_size(HEIGHT).frame(style::bar(ui)).show(ui, |ui| {
        ui.spacing_mut().interact_size.y = HEIGHT;
        MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().interact_size.y = CONTROL;
            ui.spacing_mut().item_spacing.x = 0.0;
            ui.spacing_mut().button_padding = vec2(8.0, 0.0);
            logo(ui);
            for menu in Menu::ALL {
                MenuButton::new(menu.label()).ui(ui, |ui| items(ui, desk, menu));
            }
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                buttons(ui, desk, around);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| tabs(ui, desk));
            });
        });
    });
}

fn logo(ui: &mut Ui) {
    let (rect, _) = ui.allocate_exact_size(vec2(32.0, 20.0), Sense::hover());
    for (x, y) in [(1.0, 0.0), (2.0, 1.0), (0.0, 2.0), (1.0, 2.0), (2.0, 2.0)] {
        let cell =
            Rect::from_min_size(rect.min + vec2(x, y) * 7.0 + vec2(3.0, 0.0), Vec2::splat(6.0));
        ui.painter().rect_filled(cell, 1, Colours::of(ui).accent);
    }
}

fn items(ui: &mut Ui, desk: &mut Desk, menu: Menu) {
    ui.set_width(MENU_WIDTH);
    ui.spacing_mut().item_spacing.y = 0.0;
    let actions: Vec<&ActionInfo> = Action::TABLE.iter().filter(|info| info.menu == menu).collect();
    let room = ui.ctx().content_rect().height() - HEIGHT - 24.0;
    ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| {
        for (index, group) in actions.chunk_by(|a, b| a.group == b.group).enumerate() {
            if index > 0 {
                ui.add(eframe::egui::Separator::default().spacing(9.0));
            }
            for info in group {
                item(ui, desk, info);
            }
        }
    });
}

fn item(ui: &mut Ui, desk: &mut Desk, info: &ActionInfo) {
    let (action, controls) = (info.action, &desk.view.controls);
    let label = match (action, &controls.undo, &controls.redo) {
        (Action::Undo, Some(what), _) | (Action::Redo, _, Some(what)) => {
            format!("{} {what}", info.label)
        }
        _ => info.label.into(),
    };
    let icon = if desk.is_on(action) { Some(Icon::Check) } else { icon_of(action) };
    let row = Row {
        icon,
        label: &label,
        aside: &keys::shortcut(action).unwrap_or_default(),
        chosen: false,
    };
    if ui.add_enabled(desk.is_enabled(action), row).clicked() {
        desk.ask(action);
        ui.close();
    }
}

fn buttons(ui: &mut Ui, desk: &mut Desk, around: &Surroundings) {
    let side_panel =
        IconButton::new(Icon::PanelRight, "Side panel").chosen(around.side_panel_is_open);
    if ui.add(side_panel).tip("Show or hide the side panel").clicked() {
        desk.ask(Request::ToggleSidePanel);
    }
    if ui.ctx().content_rect().width() < ROOM_FOR_ALL {
        return;
    }
    let icon = if desk.view.controls.dark { Icon::Sun } else { Icon::Moon };
    desk.button(ui, Action::Dark, IconButton::new(icon, "Light or dark"));
    desk.icon_button(ui, Action::Palette);
    ui.add_space(4.0);
    let colours = Colours::of(ui);
    let label = if around.is_sharing { "Shared" } else { "Share" };
    let atoms = (icon_text(Icon::Share2, 14.0), RichText::new(label).font(style::strong(13.0)));
    ui.scope(|ui| {
        ui.visuals_mut().override_text_color = Some(colours.accent);
        ui.spacing_mut().button_padding.x = 10.0;
        let outline = Stroke::new(1.0, colours.accent.gamma_multiply(0.6));
        desk.button(
            ui,
            Action::Share,
            Button::new(atoms).gap(6.0).stroke(outline).selected(around.is_sharing),
        )
        .accessible_name(label);
    });
}

fn tabs(ui: &mut Ui, desk: &mut Desk) {
    widgets::divider(ui);
    let room = ui.available_width() - CONTROL - 8.0;
    let widest = (room / desk.view.tabs.len() as f32 - 4.0).clamp(88.0, 220.0);
    let strip = ScrollArea::horizontal()
        .max_width(room)
        .scroll_bar_visibility(ScrollBarVisibility::AlwaysHidden);
    strip.show(ui, |ui| {
        for (index, tab) in desk.view.tabs.iter().enumerate() {
            one_tab(ui, desk, index, tab, widest);
        }
    });
    desk.icon_button(ui, Action::NewTab);
}

fn one_tab(ui: &mut Ui, desk: &mut Desk, index: usize, tab: &Tab, widest: f32) {
    let colours = Colours::of(ui);
    let colour = if tab.active { colours.text } else { colours.muted };
    let wanted =
        ui.painter().layout_no_wrap(tab.title.clone(), style::body(), colour).size().x + 44.0;
    let response =
        widgets::pad(ui, vec2(wanted.min(widest), CONTROL), &format!("Tab {}", tab.title), false);
    let rect = response.rect;
    if tab.active {
        let shown_before = ui.data_mut(|data| {
            data.get_temp_mut_or_default::<Option<usize>>(Id::unique("active tab")).replace(index)
        });
        if shown_before != Some(index) {
            response.scroll_to_me(None);
        }
        ui.painter().rect_filled(rect, style::CONTROL_RADIUS, colours.hover);
    }
    let title = rect.with_min_x(rect.left() + 11.0).with_max_x(rect.right() - 28.0);
    widgets::paint_text(ui, title, Align2::LEFT_CENTER, &tab.title, (style::body(), colour), 1);
    let end = rect.shrink2(vec2(5.0, 0.0));
    let mut closed = response.middle_clicked();
    if tab.unsaved && !response.contains_pointer() {
        ui.painter().circle_filled(end.right_center() - vec2(10.0, 0.0), 3.5, colours.muted);
    } else {
        closed |= widgets::trailing(ui, end, |ui| {
            ui.add(IconButton::new(Icon::X, "Close tab").side(22.0))
        })
        .clicked();
    }
    if closed {
        desk.ask(Input::CloseTab { index });
    } else if response.clicked() {
        desk.ask(Input::ShowTab { index });
    }
}
