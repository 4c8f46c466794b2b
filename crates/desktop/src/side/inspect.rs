//! What an object is, and what the pattern's file says of it.

use eframe::egui::{Label, RichText, Sense, Ui, Vec2};
use lidka_host::protocol::{Action, Fact, Identity, JobKind};

use crate::desk::Desk;
use crate::{style, widgets};

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let view = desk.view;
    if !super::job(ui, desk, JobKind::Identify) {
        ui.horizontal(|ui| {
            desk.button(ui, Action::Identify, widgets::primary(ui, "Identify"));
            let pointing = desk.is_on(Action::IdentifyTool);
            desk.button(
                ui,
                Action::IdentifyTool,
                widgets::secondary("Point at an object").selected(pointing),
            );
        });
        match &view.identity {
            Some(identity) => show_identity(ui, identity),
            None => widgets::note(
                ui,
                "Find the name, period and speed of the selection, of the whole pattern or of any object that you click.",
            ),
        }
    }
    widgets::section(ui, "On the board");
    ui.add(Label::new(RichText::new(&view.info.title).font(style::strong(13.0))).wrap());
    let facts = [
        ("Author", view.info.author.as_ref()),
        ("Rule", Some(&view.controls.rule)),
        ("Generation", Some(&view.status.generation)),
        ("Population", Some(&view.status.population)),
        ("Peak", Some(&view.status.peak)),
        ("Size", Some(&view.status.size).filter(|size| !size.is_empty())),
    ];
    let facts: Vec<_> =
        facts.into_iter().filter_map(|(label, value)| Some(Fact::new(label, value?))).collect();
    widgets::facts(ui, "pattern", &facts);
    if !view.info.comments.is_empty() {
        widgets::section(ui, "Comments");
        ui.add(Label::new(view.info.comments.join("\n")).wrap().selectable(true));
    }
}

fn show_identity(ui: &mut Ui, identity: &Identity) {
    const TILE: f32 = 56.0;
    ui.add_space(2.0);
    ui.horizontal(|ui| {
        let (tile, _) = ui.allocate_exact_size(Vec2::splat(TILE), Sense::hover());
        widgets::paint_thumbnail(ui, tile, "identity", &identity.thumbnail);
        ui.add(Label::new(RichText::new(&identity.title).font(style::strong(17.0))).wrap());
    });
    widgets::facts(ui, "identity", &identity.facts);
}
