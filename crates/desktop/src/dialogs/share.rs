//! The links to a board that is being served.

use eframe::egui::{Align, Layout, OpenUrl, TextEdit, Ui};
use lucide_icons::Icon;

use super::{Outcome, button_row, entered};
use crate::desk::{Desk, Request};
use crate::sharing::{Reach, Share};
use crate::widgets::{self, IconButton, Tip, captioned, note};

/// With a `fragment`, the dialog is about the link to one moment.
pub(super) fn show(
    ui: &mut Ui,
    desk: &mut Desk,
    share: Option<&Share>,
    fragment: Option<&str>,
) -> Outcome {
    let Some(share) = share else { return Outcome::Closed };
    let on_network = share.reach == Reach::Network;
    if let Some(fragment) = fragment {
        ui.heading("Link copied");
        note(
            ui,
            "It carries the pattern, its generation and the view. It opens in a browser while this window shares, and at any time when pasted into lidka.",
        );
        link(ui, desk, "Link to this moment", &share.link(fragment));
    } else {
        ui.heading("Share this board");
        note(ui, "Whoever opens a link sees this board live in their browser.");
        link(ui, desk, "Link to edit", &share.served.edit_url);
        if share.served.watch_url != share.served.edit_url {
            link(ui, desk, "Link to watch", &share.served.watch_url);
        }
    }
    if ui.add(widgets::switch("Let other computers on this network join", on_network)).clicked() {
        desk.ask(Request::Share(Some(if on_network {
            Reach::ThisComputer
        } else {
            Reach::Network
        })));
    }
    let by_default = entered(ui) && ui.memory(|memory| memory.focused().is_none());
    button_row(ui, |ui| {
        let done = ui.add(widgets::primary(ui, "Done")).clicked();
        if ui.add(widgets::secondary("Stop sharing")).clicked() {
            desk.ask(Request::Share(None));
        }
        if done || by_default { Outcome::Closed } else { Outcome::Open }
    })
}

fn link(ui: &mut Ui, desk: &mut Desk, caption: &str, mut url: &str) {
    captioned(ui, caption, |ui| {
        let row = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            if ui
                .add(IconButton::new(Icon::ExternalLink, "Open in a browser"))
                .tip("Open in a browser")
                .clicked()
            {
                ui.ctx().open_url(OpenUrl::new_tab(url));
            }
            if ui.add(IconButton::new(Icon::Copy, "Copy")).tip("Copy").clicked() {
                desk.ask(Request::CopyLink(url.into()));
            }
            ui.add(TextEdit::singleline(&mut url).desired_width(f32::INFINITY))
        };
        ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), row).inner).inner
    });
}
