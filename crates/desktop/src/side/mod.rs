//! The panel beside the board, and its pages.

mod census;
pub mod engine;
mod files;
mod inspect;
mod library;
mod look;
mod search;

use eframe::egui::{self, Align2, FontId, Frame, Margin, RichText, ScrollArea, Sense, Ui};
use lidka_host::protocol::{Action, Input, JobKind, Panel};
use lucide_icons::Icon;

use crate::desk::Desk;
use crate::style::{self, Colours};
use crate::widgets::{self, IconButton};

const WIDTH: f32 = 320.0;
/// In a narrower window, the panel starts closed.
const ROOM_TO_START_OPEN: f32 = 1000.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Page {
    #[default]
    Library,
    Files,
    Inspect,
    Census,
    Search,
    Look,
    Engine,
}

const PAGES: [(Page, Icon, &str); 7] = [
    (Page::Library, Icon::Library, "Library"),
    (Page::Files, Icon::Folder, "Files"),
    (Page::Inspect, Icon::Info, "Pattern"),
    (Page::Census, Icon::ListOrdered, "Census"),
    (Page::Search, Icon::Telescope, "Search"),
    (Page::Look, Icon::Palette, "View"),
    (Page::Engine, Icon::Cpu, "Engine"),
];

#[derive(Default)]
pub struct Side {
    /// `None` until the window's size is known.
    is_open: Option<bool>,
    page: Page,
    library: library::Library,
    search: search::Form,
}

impl Side {
    pub fn is_open(&self) -> bool {
        self.is_open == Some(true)
    }

    pub fn toggle(&mut self) {
        self.is_open = Some(!self.is_open());
    }

    /// Shows `panel` if it is one of the pages, and says whether it was.
    pub fn open(&mut self, panel: Panel) -> bool {
        self.page = match panel {
            Panel::Library => Page::Library,
            Panel::Files => Page::Files,
            Panel::Info | Panel::Identify => Page::Inspect,
            Panel::Census => Page::Census,
            Panel::Search => Page::Search,
            Panel::Engine => Page::Engine,
            _ => return false,
        };
        self.library.wants_keyboard = self.page == Page::Library;
        self.is_open = Some(true);
        true
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        if !*self.is_open.get_or_insert(ui.available_width() >= ROOM_TO_START_OPEN) {
            return;
        }
        let frame = Frame::NONE.fill(Colours::of(ui).panel).inner_margin(Margin {
            left: 12,
            right: 12,
            top: 10,
            bottom: 0,
        });
        egui::Panel::right("side").exact_size(WIDTH).resizable(false).frame(frame).show(ui, |ui| {
            self.tabs(ui, desk);
            if self.page == Page::Library {
                self.library.search_box(ui, desk);
            }
            // The scroll bar lies in the margin, clear of the rows.
            ui.spacing_mut().scroll.bar_outer_margin = -10.0;
            ScrollArea::vertical().id_salt(self.page).auto_shrink(false).show(ui, |ui| {
                match self.page {
                    Page::Library => self.library.list(ui, desk),
                    Page::Files => files::show(ui, desk),
                    Page::Inspect => inspect::show(ui, desk),
                    Page::Census => census::show(ui, desk),
                    Page::Search => self.search.show(ui, desk),
                    Page::Look => look::show(ui, desk),
                    Page::Engine => engine::show(ui, desk),
                }
                ui.add_space(12.0);
            });
        });
    }

    fn tabs(&mut self, ui: &mut Ui, desk: &mut Desk) {
        const SIDE: f32 = 34.0;
        const CAPTION: f32 = 10.5;
        let gap = (ui.available_width() - SIDE * PAGES.len() as f32) / (PAGES.len() - 1) as f32;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = gap.floor();
            for (page, icon, title) in PAGES {
                let label = format!("{title} panel");
                let is_chosen = page == self.page;
                let button = ui.add(IconButton::new(icon, &label).side(SIDE).chosen(is_chosen));
                let colour = if is_chosen { Colours::of(ui).accent } else { Colours::of(ui).muted };
                let place = button.rect.center_bottom() + egui::vec2(0.0, 2.0);
                let caption = ui.painter().text(
                    place,
                    Align2::CENTER_TOP,
                    title,
                    FontId::proportional(CAPTION),
                    colour,
                );
                if button.clicked()
                    || ui.interact(caption, button.id.with("caption"), Sense::CLICK).clicked()
                {
                    self.page = page;
                    if page == Page::Files {
                        desk.ask(Action::Files);
                    }
                }
            }
        });
        ui.add_space(CAPTION + 8.0);
    }
}

/// Shows the job of this kind with a button that stops it, and says whether there is one.
fn job(ui: &mut Ui, desk: &mut Desk, kind: JobKind) -> bool {
    let Some(job) = desk.view.jobs.iter().find(|job| job.kind == kind) else { return false };
    if ui.add(widgets::secondary("Stop")).clicked() {
        desk.ask(Input::CancelJob { kind });
    }
    ui.label(RichText::new(&job.label).font(style::small()).weak());
    if let Some(progress) = job.progress {
        ui.add(
            egui::ProgressBar::new(progress as f32)
                .desired_height(5.0)
                .fill(Colours::of(ui).accent),
        );
    }
    true
}
