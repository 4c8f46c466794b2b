//! Themes and the switches that change what the board shows.

use eframe::egui::{Align2, Rect, Response, Slider, Stroke, StrokeKind, Ui, Vec2, vec2};
use lidka_host::protocol::{Action, Input};
use lidka_render::Theme;

use crate::desk::Desk;
use crate::style::{self, CONTROL_RADIUS, Colours, from_rgba};
use crate::widgets::{self, switch};

const THEMES: [(Theme, Action); 4] = [
    (Theme::Classic, Action::ThemeClassic),
    (Theme::Ink, Action::ThemeInk),
    (Theme::Age, Action::ThemeAge),
    (Theme::ColourSafe, Action::ThemeColourSafe),
];

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    ui.spacing_mut().item_spacing = vec2(4.0, 2.0);
    widgets::section(ui, "Theme");
    let width = (ui.available_width() - 4.0) / 2.0;
    for pair in THEMES.chunks(2) {
        ui.horizontal(|ui| {
            for &(theme, action) in pair {
                let chosen = desk.is_on(action);
                desk.button(ui, action, |ui: &mut Ui| theme_card(ui, theme, width, chosen));
            }
        });
    }
    let groups: [(&str, &[Action]); 3] = [
        (
            "Board",
            &[Action::Dark, Action::Grid, Action::Hexagons, Action::KeepFitted, Action::LogPlot],
        ),
        ("Teaching", &[Action::Neighbours, Action::Teaching]),
        ("Pasting", &[Action::Preview]),
    ];
    for (title, actions) in groups {
        widgets::section(ui, title);
        for &action in actions {
            desk.button(ui, action, switch(action.info().label, desk.is_on(action)));
        }
    }
    ui.spacing_mut().interact_size.y = style::CONTROL;
    let mut generations = desk.view.controls.preview_generations;
    ui.horizontal(|ui| {
        ui.add_space(6.0);
        let caption = ui.weak("Generations ahead");
        ui.spacing_mut().interact_size.y = 16.0;
        ui.spacing_mut().button_padding = vec2(6.0, 3.0);
        ui.spacing_mut().slider_width = ui.available_width() - 64.0;
        let slider = Slider::new(&mut generations, 1..=10_000).logarithmic(true);
        if ui.add_enabled(desk.is_on(Action::Preview), slider).labelled_by(caption.id).changed() {
            desk.ask(Input::SetPreview { generations });
        }
    });
}

fn theme_card(ui: &mut Ui, theme: Theme, width: f32, chosen: bool) -> Response {
    const CELL: f32 = 9.0;
    let response = widgets::pad(ui, vec2(width, 82.0), theme.label(), chosen);
    let (inside, colours) = (response.rect.shrink(6.0), Colours::of(ui));
    let (background, inks) = theme.sample(ui.visuals().dark_mode);
    let picture = inside.with_max_y(inside.top() + 48.0);
    ui.painter().rect(
        picture,
        CONTROL_RADIUS,
        from_rgba(background),
        Stroke::new(1.0, colours.border),
        StrokeKind::Inside,
    );
    let glider = [(1.0, 0.0), (2.0, 1.0), (2.0, 2.0), (1.0, 2.0), (0.0, 2.0)];
    for ((x, y), &ink) in glider.into_iter().zip(inks.iter().cycle()) {
        let centre = picture.center() + vec2(x - 1.0, y - 1.0) * (CELL + 1.0);
        ui.painter().rect_filled(
            Rect::from_center_size(centre, Vec2::splat(CELL)),
            0,
            from_rgba(ink),
        );
    }
    let colour = if chosen { colours.accent } else { colours.text };
    widgets::paint_text(
        ui,
        inside,
        Align2::CENTER_BOTTOM,
        theme.label(),
        (style::small(), colour),
        1,
    );
    response
}
