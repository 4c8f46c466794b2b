//! Dialogs that ask for a few values.

use std::path::PathBuf;

use eframe::egui::{Slider, Ui};
use lidka_host::protocol::{FileFormat, FillSymmetry, Input, PictureFormat, PictureOptions};
use lucide_icons::Icon;

use super::{Outcome, confirm, first_field, submit};
use crate::desk::Desk;
use crate::pickers::Purpose;
use crate::widgets::{self, Row, captioned, field, note};

/// What was last entered in each, which is offered again.
pub struct Forms {
    generation: String,
    rewind: String,
    density: u8,
    symmetry: FillSymmetry,
    seed: String,
    format: FileFormat,
    picture: PictureFormat,
    cell_size: String,
    frames: String,
}

impl Default for Forms {
    fn default() -> Self {
        Self {
            generation: String::new(),
            rewind: "4".into(),
            density: 50,
            symmetry: FillSymmetry::None,
            seed: String::new(),
            format: FileFormat::Rle,
            picture: PictureFormat::Png,
            cell_size: String::new(),
            frames: String::new(),
        }
    }
}

impl Forms {
    pub(super) fn go_to(&mut self, ui: &mut Ui, desk: &mut Desk) -> Outcome {
        let title = ui.heading("Go to generation");
        first_field(
            &ui.add(field(&mut self.generation, "1000, 1e12 or 2^100")).labelled_by(title.id),
        );
        note(ui, "Start with + or - to count from now.");
        submit(
            ui,
            desk,
            "Go",
            filled(&self.generation).map(|generation| Input::GoTo { generation }),
        )
    }

    pub(super) fn rewind(&mut self, ui: &mut Ui, desk: &mut Desk) -> Outcome {
        ui.heading("Rewind");
        note(ui, "Puts the selected spaceships and oscillators where they were earlier.");
        first_field(&captioned(ui, "Generations", |ui| ui.add(field(&mut self.rewind, "40"))));
        submit(
            ui,
            desk,
            "Rewind",
            filled(&self.rewind).map(|generations| Input::Rewind { generations }),
        )
    }

    pub(super) fn random_fill(&mut self, ui: &mut Ui, desk: &mut Desk) -> Outcome {
        ui.heading("Random fill");
        ui.spacing_mut().slider_width = ui.available_width() - 60.0;
        captioned(ui, "Density", |ui| ui.add(Slider::new(&mut self.density, 1..=100).suffix("%")));
        captioned(ui, "Symmetry", |ui| {
            widgets::drop_down(ui, &mut self.symmetry, FillSymmetry::ALL.into_iter())
        });
        captioned(ui, "Seed", |ui| {
            ui.add(field(&mut self.seed, "Any text, or none for a new fill each time"))
        });
        let fill = Input::RandomFill {
            density: self.density,
            symmetry: self.symmetry,
            seed: self.seed.clone(),
        };
        submit(ui, desk, "Fill", Some(fill))
    }

    pub(super) fn save(&mut self, ui: &mut Ui, desk: &mut Desk) -> Outcome {
        ui.heading("Save as");
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            for (format, label) in FileFormat::ALL {
                let chosen = format == self.format;
                if ui
                    .add(Row { icon: chosen.then_some(Icon::Check), label, aside: "", chosen })
                    .clicked()
                {
                    self.format = format;
                }
            }
        });
        submit(ui, desk, "Save…", Some(Input::Save { format: self.format }))
    }

    pub(super) fn export(&mut self, ui: &mut Ui, desk: &mut Desk) -> Outcome {
        ui.heading("Export a picture");
        let formats = [
            (PictureFormat::Png, "PNG"),
            (PictureFormat::Svg, "SVG"),
            (PictureFormat::Gif, "Animated GIF"),
        ];
        self.picture = widgets::segments(ui, self.picture, &formats).unwrap_or(self.picture);
        let is_gif = self.picture == PictureFormat::Gif;
        ui.columns_const(|[first, second]| {
            captioned(first, "Pixels a cell", |ui| ui.add(field(&mut self.cell_size, "Automatic")));
            if is_gif {
                captioned(second, "Frames", |ui| ui.add(field(&mut self.frames, "One period")));
            }
        });
        let cell_size = filled(&self.cell_size).map(|text| text.parse()).transpose().ok();
        let frames =
            filled(&self.frames).filter(|_| is_gif).map(|text| text.parse()).transpose().ok();
        let options = cell_size.zip(frames).map(|(cell_size, frames)| PictureOptions {
            format: self.picture,
            cell_size,
            frames,
        });
        if options.is_some() {
            note(ui, "Shows the selection, or else the whole pattern, in the board's colours.");
        } else {
            ui.colored_label(
                crate::style::Colours::of(ui).danger,
                "Give a number, or leave the field empty.",
            );
        }
        submit(ui, desk, "Export…", options.map(|options| Input::Export { options }))
    }
}

/// Stands in for the system's file dialog.
pub(super) fn path(ui: &mut Ui, desk: &mut Desk, purpose: &Purpose, text: &mut String) -> Outcome {
    ui.heading(purpose.title());
    first_field(&captioned(ui, "Path", |ui| ui.add(field(text, ""))));
    let path = filled(text).map(|text| match text.strip_prefix("~/").zip(std::env::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => PathBuf::from(text),
    });
    let label = match purpose {
        Purpose::Save { .. } if path.as_ref().is_some_and(|path| path.is_file()) => {
            ui.colored_label(
                crate::style::Colours::of(ui).warning,
                "There is a file of that name already.",
            );
            "Replace"
        }
        Purpose::Save { .. } => "Save",
        Purpose::Open | Purpose::Browse => "Open",
    };
    let Some(accepted) = confirm(ui, label, path.is_some()) else { return Outcome::Open };
    desk.requests.extend(purpose.request(path.filter(|_| accepted)));
    Outcome::Closed
}

fn filled(text: &str) -> Option<String> {
    Some(text.trim()).filter(|text| !text.is_empty()).map(str::to_owned)
}
