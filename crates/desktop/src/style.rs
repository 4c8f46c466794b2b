//! Colours, type and spacing.

use std::sync::Arc;

use eframe::egui::epaint::text::VariationCoords;
use eframe::egui::style::{HandleShape, WidgetVisuals};
use eframe::egui::{
    Color32, Context, FontData, FontDefinitions, FontFamily, FontId, FontTweak, Frame, Margin,
    Shadow, Stroke, Style, TextStyle, Theme, Ui, vec2,
};

/// The height of a button or field.
pub const CONTROL: f32 = 30.0;
pub const CONTROL_RADIUS: u8 = 6;
pub const CARD_RADIUS: u8 = 10;

/// The colours around the board. The page uses the same.
pub struct Colours {
    pub panel: Color32,
    pub raised: Color32,
    pub hover: Color32,
    pub border: Color32,
    pub text: Color32,
    pub muted: Color32,
    pub accent: Color32,
    pub on_accent: Color32,
    pub danger: Color32,
    pub warning: Color32,
    /// Behind fields and thumbnails.
    pub sunken: Color32,
}

const DARK: Colours = Colours {
    panel: rgb(0x161a21),
    raised: rgb(0x1e232c),
    hover: rgb(0x29303b),
    border: rgb(0x2b323d),
    text: rgb(0xe6e9ef),
    muted: rgb(0x97a1b1),
    accent: rgb(0x3ddbb0),
    on_accent: rgb(0x06241c),
    danger: rgb(0xff7a7a),
    warning: rgb(0xf5b942),
    sunken: rgb(0x0e1116),
};

const LIGHT: Colours = Colours {
    panel: rgb(0xf6f7f9),
    raised: rgb(0xffffff),
    hover: rgb(0xe8ebf0),
    border: rgb(0xd9dee6),
    text: rgb(0x1a202b),
    muted: rgb(0x5c6777),
    accent: rgb(0x0a7f66),
    on_accent: rgb(0xffffff),
    danger: rgb(0xc92f3b),
    warning: rgb(0xa86400),
    sunken: rgb(0xffffff),
};

impl Colours {
    pub fn of(ui: &Ui) -> &'static Self {
        if ui.visuals().dark_mode { &DARK } else { &LIGHT }
    }

    /// Behind whatever is chosen or switched on.
    pub fn chosen(&self) -> Color32 {
        self.accent.gamma_multiply(0.15)
    }
}

const fn rgb(hex: u32) -> Color32 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

pub fn from_rgba([red, green, blue, alpha]: lidka_render::Rgba) -> Color32 {
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

pub fn body() -> FontId {
    FontId::proportional(13.0)
}

pub fn small() -> FontId {
    FontId::proportional(11.5)
}

pub fn strong(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("strong".into()))
}

pub fn icons(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("icons".into()))
}

/// The frame of something that floats over the board.
pub fn card(ui: &Ui) -> Frame {
    Frame::popup(ui.style()).inner_margin(4)
}

/// The frame of a bar along the window's edge.
pub fn bar(ui: &Ui) -> Frame {
    Frame::NONE.fill(Colours::of(ui).panel).inner_margin(Margin::symmetric(12, 0))
}

pub fn install(ctx: &Context) {
    ctx.set_fonts(fonts());
    ctx.style_mut_of(Theme::Dark, |style| restyle(style, &DARK));
    ctx.style_mut_of(Theme::Light, |style| restyle(style, &LIGHT));
}

/// Whether the fonts are loaded. That takes until the pass after [`install`].
pub fn is_installed(ctx: &Context) -> bool {
    ctx.fonts(|fonts| fonts.families().contains(&icons(1.0).family))
}

fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    let inter = |weight: f32| {
        let tweak =
            FontTweak { coords: VariationCoords::new([(b"wght", weight)]), ..FontTweak::default() };
        FontData::from_static(damascene_fonts_inter::INTER_VARIABLE).tweak(tweak)
    };
    for (name, family, data) in [
        ("Inter", FontFamily::Proportional, inter(420.0)),
        ("Inter SemiBold", strong(1.0).family, inter(600.0)),
        ("Lucide", icons(1.0).family, FontData::from_static(lucide_icons::LUCIDE_FONT_BYTES)),
    ] {
        fonts.font_data.insert(name.into(), Arc::new(data));
        fonts.families.insert(family, [name.into()].into_iter().chain(fallbacks.clone()).collect());
    }
    fonts
}

fn restyle(style: &mut Style, colours: &Colours) {
    style.text_styles = [
        (TextStyle::Small, small()),
        (TextStyle::Body, body()),
        (TextStyle::Button, body()),
        (TextStyle::Heading, strong(15.0)),
        (TextStyle::Monospace, FontId::monospace(13.0)),
    ]
    .into();
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.4;

    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(8.0, 8.0);
    spacing.button_padding = vec2(10.0, 6.0);
    spacing.interact_size = vec2(CONTROL, 20.0);
    spacing.menu_margin = Margin::same(6);
    spacing.slider_rail_height = 4.0;
    spacing.tooltip_width = 280.0;
    spacing.combo_height = 320.0;
    spacing.extra_text_line_spacing = 2.0;
    (spacing.icon_width, spacing.icon_spacing) = (16.0, 8.0);

    let visuals = &mut style.visuals;
    let border = Stroke::new(1.0, colours.border);
    let widget = |fill, outline| WidgetVisuals {
        bg_fill: colours.hover,
        weak_bg_fill: fill,
        bg_stroke: outline,
        corner_radius: CONTROL_RADIUS.into(),
        fg_stroke: Stroke::new(1.5, colours.text),
        expansion: 0.0,
    };
    visuals.widgets.noninteractive = widget(colours.panel, border);
    visuals.widgets.inactive = widget(colours.raised, border);
    visuals.widgets.hovered = widget(colours.hover, border);
    visuals.widgets.open = widget(colours.hover, border);
    visuals.widgets.active = widget(colours.hover, Stroke::new(1.0, colours.accent));
    visuals.selection.bg_fill = colours.accent.gamma_multiply(0.22);
    visuals.selection.stroke = Stroke::new(1.0, colours.accent);
    visuals.text_cursor.stroke = Stroke::new(1.5, colours.accent);
    // A blinking cursor would keep an idle window awake.
    visuals.text_cursor.blink = false;
    visuals.weak_text_color = Some(colours.muted);
    visuals.hyperlink_color = colours.accent;
    visuals.extreme_bg_color = colours.sunken;
    visuals.panel_fill = colours.panel;
    visuals.window_fill = colours.raised;
    visuals.window_stroke = border;
    visuals.menu_corner_radius = CARD_RADIUS.into();
    let shade = Color32::from_black_alpha(if visuals.dark_mode { 80 } else { 22 });
    visuals.popup_shadow = Shadow { offset: [0, 3], blur: 14, spread: 0, color: shade };
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = HandleShape::Circle;
    visuals.disabled_alpha = 0.4;
}
