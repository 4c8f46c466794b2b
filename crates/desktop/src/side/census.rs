//! What a pattern leaves when it has settled.

use eframe::egui::{Align2, Label, Response, Ui, vec2};
use lidka_host::protocol::{Action, Input, JobKind, ObjectRow};

use crate::desk::Desk;
use crate::style::{self, Colours};
use crate::widgets::{self, PictureRow, Tip};

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    if super::job(ui, desk, JobKind::Census) {
        return;
    }
    desk.button(ui, Action::Census, widgets::primary(ui, "Take a census"));
    let Some(census) = &desk.view.census else {
        return widgets::note(
            ui,
            "Runs a copy of the pattern until it settles, and counts the objects that are left.",
        );
    };
    ui.add(Label::new(&census.summary).wrap());
    ui.spacing_mut().item_spacing.y = 2.0;
    for row in &census.rows {
        let shown = census.shown.as_ref() == Some(&row.apgcode);
        if object(ui, row, shown).tip("Show these on the board").clicked() {
            desk.ask(Input::ShowObjects { apgcode: (!shown).then(|| row.apgcode.clone()) });
        }
    }
}

/// One kind of object, and how many there are.
pub fn object(ui: &mut Ui, row: &ObjectRow, chosen: bool) -> Response {
    let (title, detail) = match &row.name {
        Some(name) => (name.as_str(), row.apgcode.as_str()),
        None => (row.apgcode.as_str(), ""),
    };
    let reserved = 16.0 + 8.0 * row.count.len() as f32;
    let response = ui.add(PictureRow {
        id: &row.apgcode,
        thumbnail: &row.thumbnail,
        title,
        details: &[(detail, Colours::of(ui).muted)],
        chosen,
        reserved,
    });
    ui.ctx().accesskit_node_builder(response.id, |node| {
        node.set_value(format!("{} of {}", row.count, row.apgcode));
    });
    if ui.is_rect_visible(response.rect) {
        let type_ = (style::strong(13.0), Colours::of(ui).accent);
        widgets::paint_text(
            ui,
            response.rect.shrink2(vec2(12.0, 8.0)),
            Align2::RIGHT_TOP,
            &row.count,
            type_,
            1,
        );
    }
    response
}
