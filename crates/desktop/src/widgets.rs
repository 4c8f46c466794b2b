//! The small parts that the bars, panels and dialogs are made of.

use eframe::egui::text::{CCursor, CCursorRange, LayoutJob, TextWrapping};
use eframe::egui::{
    Align, Align2, Atom, Button, Color32, ColorImage, ComboBox, FontId, Frame, Grid, Id, Key,
    Label, Layout, Margin, Pos2, Rect, Response, RichText, Role, Sense, Stroke, StrokeKind,
    TextEdit, TextureOptions, Ui, UiBuilder, Vec2, Widget, WidgetInfo, WidgetText, pos2, vec2,
};
use lidka_host::protocol::{Action, Fact, Thumbnail};
use lucide_icons::Icon;

use crate::style::{self, CONTROL, CONTROL_RADIUS, Colours};

/// The icon that the action table names for an action, if it has one.
pub fn icon_of(action: Action) -> Option<Icon> {
    Icon::try_from(action.info().icon).ok()
}

pub fn icon_text(icon: Icon, size: f32) -> RichText {
    RichText::new(icon.unicode()).font(style::icons(size))
}

pub fn paint_icon(ui: &Ui, centre: Pos2, icon: Icon, size: f32, colour: Color32) {
    ui.painter().text(centre, Align2::CENTER_CENTER, icon.unicode(), style::icons(size), colour);
}

/// Paints at most `rows` lines of `text`, with an ellipsis if it is longer, and gives its size.
pub fn paint_text(
    ui: &Ui,
    within: Rect,
    align: Align2,
    text: &str,
    (font, colour): (FontId, Color32),
    rows: usize,
) -> Vec2 {
    let mut job = LayoutJob::simple(text.into(), font, colour, within.width());
    job.wrap = TextWrapping { max_rows: rows, break_anywhere: rows == 1, ..job.wrap };
    let text = ui.painter().layout_job(job);
    let size = text.size();
    ui.painter().galley(align.align_size_within_rect(size, within).min, text, colour);
    size
}

/// Takes up `size` as a clickable area with no frame at rest, and paints how it is being treated.
pub fn pad(ui: &mut Ui, size: Vec2, label: &str, chosen: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, ui.is_enabled(), chosen, label));
    let colours = Colours::of(ui);
    let fill = match (chosen, response.contains_pointer() && ui.is_enabled()) {
        (true, _) => colours.chosen(),
        (false, true) => colours.hover,
        (false, false) => Color32::TRANSPARENT,
    };
    let ring = if response.has_focus() { Stroke::new(1.5, colours.accent) } else { Stroke::NONE };
    ui.painter().rect(rect, CONTROL_RADIUS, fill, ring, StrokeKind::Inside);
    response
}

/// Adds widgets over part of a row that is already laid out, from the right.
pub fn trailing<R>(ui: &mut Ui, rect: Rect, add: impl FnOnce(&mut Ui) -> R) -> R {
    add(&mut ui
        .new_child(UiBuilder::new().max_rect(rect).layout(Layout::right_to_left(Align::Center))))
}

/// A square button that shows only an icon.
pub struct IconButton<'a> {
    icon: Icon,
    label: &'a str,
    chosen: bool,
    side: f32,
}

impl<'a> IconButton<'a> {
    pub fn new(icon: Icon, label: &'a str) -> Self {
        Self { icon, label, chosen: false, side: CONTROL }
    }

    pub fn for_action(action: Action) -> Self {
        Self::new(icon_of(action).unwrap_or(Icon::Circle), action.info().label)
    }

    pub fn chosen(self, chosen: bool) -> Self {
        Self { chosen, ..self }
    }

    pub fn side(self, side: f32) -> Self {
        Self { side, ..self }
    }
}

impl Widget for IconButton<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let response = pad(ui, Vec2::splat(self.side), self.label, self.chosen);
        let colours = Colours::of(ui);
        let colour = match (self.chosen, response.hovered()) {
            (true, _) => colours.accent,
            (false, true) => colours.text,
            (false, false) => colours.muted.lerp_to_gamma(colours.text, 0.4),
        };
        paint_icon(
            ui,
            response.rect.center(),
            self.icon,
            (self.side * 0.53).round().min(17.0),
            colour,
        );
        response
    }
}

/// The button that a dialog or panel leads to.
pub fn primary(ui: &Ui, text: &str) -> Button<'static> {
    let colours = Colours::of(ui);
    let text = RichText::new(text).font(style::strong(13.0)).color(colours.on_accent);
    Button::new((Atom::grow(), text, Atom::grow()))
        .gap(0.0)
        .fill(colours.accent)
        .stroke(Stroke::NONE)
        .min_size(vec2(72.0, CONTROL))
}

pub fn secondary(text: &str) -> Button<'static> {
    Button::new(text.to_owned()).min_size(vec2(0.0, CONTROL))
}

/// One of a few choices, side by side. Gives the one that was clicked.
pub fn segments<T: Copy + PartialEq>(ui: &mut Ui, current: T, choices: &[(T, &str)]) -> Option<T> {
    let colours = Colours::of(ui);
    let mut clicked = None;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for &(choice, label) in choices {
            let colour = if choice == current { colours.accent } else { colours.text };
            let text = ui.painter().layout_no_wrap(label.into(), style::body(), colour);
            let response = pad(ui, vec2(text.size().x + 20.0, CONTROL), label, choice == current);
            ui.painter().galley(response.rect.center() - text.size() / 2.0, text, colour);
            clicked = clicked.or(response.clicked().then_some(choice));
        }
    });
    clicked
}

/// A line of text. Enter leaves the keyboard in it, so that a refused value can be mended.
pub fn field<'a>(text: &'a mut String, hint: &'static str) -> TextEdit<'a> {
    TextEdit::singleline(text).hint_text(hint).desired_width(f32::INFINITY).return_key(None)
}

/// Whether Enter was pressed in a field of a panel, which gives the keyboard back to the board.
pub fn submitted(field: &Response) -> bool {
    let entered = field.has_focus() && field.ctx.input(|input| input.key_pressed(Key::Enter));
    if entered {
        field.surrender_focus();
    }
    entered
}

pub fn search_field(ui: &mut Ui, text: &mut String, hint: &'static str) -> Response {
    let icon = icon_text(Icon::Search, 14.0).color(Colours::of(ui).muted);
    ui.add(field(text, hint).prefix(icon)).accessible_name(hint)
}

/// A caption above a control.
pub fn captioned(ui: &mut Ui, caption: &str, add: impl FnOnce(&mut Ui) -> Response) -> Response {
    let stacked = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        let caption = ui.label(RichText::new(caption).font(style::small()).weak());
        add(ui).labelled_by(caption.id)
    };
    ui.vertical(stacked).inner
}

/// The heading of a part of a panel.
pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(8.0);
    ui.label(
        RichText::new(title.to_uppercase())
            .font(style::strong(10.5))
            .extra_letter_spacing(0.6)
            .weak(),
    );
}

pub fn note(ui: &mut Ui, text: &str) {
    ui.add(Label::new(RichText::new(text).weak()).wrap());
}

pub fn keycap(ui: &mut Ui, key: &str) {
    let colours = Colours::of(ui);
    let text = ui.painter().layout_no_wrap(key.into(), style::small(), colours.muted);
    let (rect, _) =
        ui.allocate_exact_size(vec2((text.size().x + 12.0).max(20.0), 20.0), Sense::hover());
    ui.painter().rect(rect, 4, colours.panel, Stroke::new(1.0, colours.border), StrokeKind::Inside);
    ui.painter().galley(rect.center() - text.size() / 2.0, text, colours.muted);
}

pub fn tooltip(ui: &mut Ui, title: &str, key: Option<&str>, help: &str) {
    Frame::NONE.inner_margin(Margin::symmetric(4, 2)).show(ui, |ui| {
        ui.set_max_width(ui.spacing().tooltip_width);
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.horizontal(|ui| {
            ui.label(RichText::new(title.trim_end_matches('…')).font(style::strong(13.0)));
            key.into_iter().for_each(|key| keycap(ui, key));
        });
        note(ui, help);
    });
}

/// Tooltips that give way to a dialog. egui's own stay for as long as the pointer is still.
pub trait Tip: Sized {
    /// Shows the tooltip with `show`, unless a dialog covers the widget.
    fn tip_with(self, show: impl FnOnce(Self) -> Self) -> Self;

    fn tip(self, text: impl Into<WidgetText>) -> Self;
}

impl Tip for Response {
    fn tip_with(self, show: impl FnOnce(Self) -> Self) -> Self {
        let is_exposed = self.ctx.memory(|memory| memory.is_above_modal_layer(self.layer_id));
        if is_exposed { show(self) } else { self }
    }

    fn tip(self, text: impl Into<WidgetText>) -> Self {
        self.tip_with(|response| response.on_hover_text(text))
    }
}

/// A table of names and values. The values can be selected and copied.
pub fn facts<'a>(ui: &mut Ui, id: &str, facts: impl IntoIterator<Item = &'a Fact>) {
    const NAMES: f32 = 104.0;
    let values = ui.available_width() - NAMES - 8.0;
    Grid::new(id)
        .num_columns(2)
        .spacing([8.0, 4.0])
        .min_col_width(NAMES)
        .max_col_width(values)
        .show(ui, |ui| {
            for fact in facts {
                ui.label(RichText::new(fact.label).weak());
                ui.add(Label::new(&fact.value).wrap().selectable(true));
                ui.end_row();
            }
        });
}

/// Paints a thumbnail on a tile. `name` tells it from the others on screen.
pub fn paint_thumbnail(ui: &Ui, tile: Rect, name: &str, thumbnail: &Thumbnail) {
    let colours = Colours::of(ui);
    ui.painter().rect(
        tile,
        CONTROL_RADIUS,
        colours.sunken,
        Stroke::new(1.0, colours.border),
        StrokeKind::Inside,
    );
    let pixels =
        thumbnail.coverage.iter().map(|&opacity| Color32::from_white_alpha(opacity)).collect();
    let image = ColorImage::new([thumbnail.size as usize; 2], pixels);
    // A whole number of screen pixels to each of its own keeps the cells even.
    let density = ui.pixels_per_point();
    let room = (tile.width() - 8.0) * density / thumbnail.size as f32;
    let side = thumbnail.size as f32 * if room >= 1.0 { room.floor() } else { room };
    let options = if room >= 1.0 { TextureOptions::NEAREST } else { TextureOptions::LINEAR };
    let texture =
        ui.ctx().load_texture_cached("thumbnail", Id::unique(("thumbnail", name)), image, options);
    let corner = (tile.center() * density - Vec2::splat(side / 2.0)).round() / density;
    let place = Rect::from_min_size(corner, Vec2::splat(side / density));
    ui.painter().image(
        texture.id(),
        place,
        Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
        colours.accent,
    );
}

/// A row of a list: a thumbnail, a title and details beneath it.
pub struct PictureRow<'a> {
    pub id: &'a str,
    pub thumbnail: &'a Thumbnail,
    pub title: &'a str,
    /// Paragraphs, each in its colour. Empty ones take no room.
    pub details: &'a [(&'a str, Color32)],
    pub chosen: bool,
    /// Room to leave after the title.
    pub reserved: f32,
}

impl Widget for PictureRow<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        const TILE: f32 = 56.0;
        const TITLE: f32 = 19.0;
        const MOST_LINES: usize = 4;
        let width = ui.available_width();
        let paragraphs = self.details.iter().filter(|(text, _)| !text.is_empty());
        let details = Vec::from_iter(paragraphs.map(|&(text, colour)| {
            let mut job =
                LayoutJob::simple(text.into(), style::small(), colour, width - TILE - 20.0);
            job.wrap.max_rows = MOST_LINES;
            ui.painter().layout_job(job)
        }));
        let height = TITLE + 6.0 + details.iter().map(|text| text.size().y + 1.0).sum::<f32>();
        let response = pad(ui, vec2(width, height.max(TILE) + 10.0), self.title, self.chosen);
        ui.ctx().accesskit_node_builder(response.id, |node| {
            node.set_description(Vec::from_iter(details.iter().map(|text| text.text())).join("\n"));
        });
        if ui.is_rect_visible(response.rect) {
            let (inside, colours) = (response.rect.shrink(5.0), Colours::of(ui));
            paint_thumbnail(
                ui,
                Rect::from_min_size(inside.min, Vec2::splat(TILE)),
                self.id,
                self.thumbnail,
            );
            let words = inside.with_min_x(inside.left() + TILE + 10.0).shrink2(vec2(0.0, 3.0));
            let title = words.with_max_x(words.right() - self.reserved);
            paint_text(
                ui,
                title,
                Align2::LEFT_TOP,
                self.title,
                (style::strong(13.0), colours.text),
                1,
            );
            let mut corner = words.min + vec2(0.0, TITLE);
            for text in details {
                let height = text.size().y + 1.0;
                ui.painter().galley(corner, text, colours.muted);
                corner.y += height;
            }
        }
        response
    }
}

/// A row of a menu or list: an icon, a label and a fainter text at the right.
pub struct Row<'a> {
    pub icon: Option<Icon>,
    pub label: &'a str,
    pub aside: &'a str,
    pub chosen: bool,
}

impl Widget for Row<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let response = pad(ui, vec2(ui.available_width(), 24.0), self.label, self.chosen);
        if ui.is_rect_visible(response.rect) {
            let (inside, colours) = (response.rect.shrink2(vec2(8.0, 0.0)), Colours::of(ui));
            if let Some(icon) = self.icon {
                let colour =
                    if matches!(icon, Icon::Check) { colours.accent } else { colours.muted };
                paint_icon(ui, inside.left_center() + vec2(7.0, 0.0), icon, 14.0, colour);
            }
            let words = inside.with_min_x(inside.left() + 24.0);
            let label = paint_text(
                ui,
                words,
                Align2::LEFT_CENTER,
                self.label,
                (style::body(), colours.text),
                1,
            );
            let rest = words.with_min_x(words.left() + label.x + 12.0);
            if rest.width() > 12.0 {
                paint_text(
                    ui,
                    rest,
                    Align2::RIGHT_CENTER,
                    self.aside,
                    (style::small(), colours.muted),
                    1,
                );
            }
        }
        response
    }
}

/// A label with an on-off switch at the far end of its row.
pub fn switch(label: &str, on: bool) -> impl Widget {
    move |ui: &mut Ui| {
        let response = pad(ui, vec2(ui.available_width(), CONTROL), label, false);
        response.widget_info(|| WidgetInfo::selected(Role::Switch, ui.is_enabled(), on, label));
        let (inside, colours) = (response.rect.shrink2(vec2(6.0, 0.0)), Colours::of(ui));
        paint_text(ui, inside, Align2::LEFT_CENTER, label, (style::body(), colours.text), 1);
        let track = Align2::RIGHT_CENTER.align_size_within_rect(vec2(30.0, 18.0), inside);
        let along = ui.ctx().animate_bool_responsive(response.id, on);
        ui.painter().rect_filled(
            track,
            9,
            colours.muted.gamma_multiply(0.45).lerp_to_gamma(colours.accent, along),
        );
        let knob = if on { colours.on_accent } else { Color32::WHITE };
        ui.painter().circle_filled(track.left_center() + vec2(9.0 + 12.0 * along, 0.0), 6.5, knob);
        response
    }
}

/// A short upright line between groups of buttons.
pub fn divider(ui: &mut Ui) {
    let (rect, _) = ui.allocate_exact_size(vec2(9.0, 18.0), Sense::hover());
    ui.painter().vline(rect.center().x, rect.y_range(), Stroke::new(1.0, Colours::of(ui).border));
}

/// A square of one colour.
pub fn paint_swatch(ui: &Ui, rect: Rect, colour: [u8; 4]) {
    let outline = Stroke::new(1.0, Colours::of(ui).muted.gamma_multiply(0.5));
    ui.painter().rect(rect, 3, style::from_rgba(colour), outline, StrokeKind::Inside);
}

/// Gives a text field the keyboard with all its text selected, so that typing replaces it.
pub fn focus_and_select(field: &Response) {
    field.request_focus();
    let mut state = TextEdit::load_state(&field.ctx, field.id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(usize::MAX))));
    state.store(&field.ctx, field.id);
}

/// A list that drops down, as wide as there is room for.
pub fn drop_down<'a, T: PartialEq>(
    ui: &mut Ui,
    current: &mut T,
    choices: impl Iterator<Item = (T, &'a str)> + Clone,
) -> Response {
    let shown =
        choices.clone().find(|(choice, _)| choice == current).map_or("", |(_, label)| label);
    let chevron = |ui: &Ui, rect: Rect, _: &_, _| {
        paint_icon(ui, rect.center(), Icon::ChevronDown, 14.0, Colours::of(ui).muted)
    };
    let list = ComboBox::from_id_salt(ui.next_auto_id())
        .selected_text(shown)
        .width(ui.available_width())
        .icon(chevron);
    let rows = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (choice, label) in choices {
            if ui
                .add(Row {
                    icon: (choice == *current).then_some(Icon::Check),
                    label,
                    aside: "",
                    chosen: false,
                })
                .clicked()
            {
                *current = choice;
            }
        }
    };
    list.show_ui(ui, rows).response
}
