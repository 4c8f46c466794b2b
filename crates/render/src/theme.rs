//! How a board looks: themes, and the colours that follow from a theme and a rule.

use lidka_rules::{Rule, Transition};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Red, green, blue and straight (not premultiplied) alpha, in sRGB.
pub type Rgba = [u8; 4];

pub(crate) const CLEAR: Rgba = [0; 4];

/// A family of colours. Each has a light and a dark form.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Theme {
    #[default]
    Classic,
    /// Black and white, for print and projectors.
    Ink,
    /// Cells cool as they age, and leave a fading trail when they die.
    Age,
    /// Okabe and Ito's colours, which stay apart under each kind of colour blindness.
    ColourSafe,
}

impl Theme {
    pub const ALL: [Self; 4] = [Self::Classic, Self::Ink, Self::Age, Self::ColourSafe];

    pub fn label(self) -> &'static str {
        match self {
            Self::Classic => "Classic",
            Self::Ink => "Ink",
            Self::Age => "Age and trails",
            Self::ColourSafe => "Colour-blind safe",
        }
    }

    /// The background and the colours of Life's cells, for a picture of the theme.
    pub fn sample(self, dark: bool) -> (Rgba, Vec<Rgba>) {
        let inks = Inks::new(&Rule::life(), &Look { theme: self, dark, ..Look::default() });
        (inks.background, if self == Self::Age { inks.ages.into() } else { vec![inks.live] })
    }
}

/// What a live cell's colour tells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Colouring {
    /// Its state, or its age under [`Theme::Age`].
    #[default]
    States,
    /// How many live neighbours it has.
    Neighbours,
    /// Whether it is about to be born or to die; neighbour counts are written on large cells.
    Teaching,
}

/// Everything that a viewer chooses about the board's appearance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Look {
    pub theme: Theme,
    pub dark: bool,
    pub colouring: Colouring,
    /// Whether to draw lines between cells that are large enough for them.
    pub grid: bool,
}

impl Default for Look {
    fn default() -> Self {
        Self { theme: Theme::Classic, dark: true, colouring: Colouring::States, grid: true }
    }
}

/// The colour of each of a rule's states, from 0, as the board shows them.
pub fn state_colours(rule: &Rule, look: &Look) -> Vec<Rgba> {
    Inks::new(rule, look).states
}

/// What the colours on the board mean, where that needs saying.
pub fn legend(rule: &Rule, look: &Look) -> Vec<(String, Rgba)> {
    let inks = Inks::new(rule, look);
    let named = |entries: &[(&str, Rgba)]| {
        entries.iter().map(|&(name, colour)| (name.to_owned(), colour)).collect()
    };
    match look.colouring {
        Colouring::Neighbours => {
            (0..).zip(inks.neighbours).map(|(count, colour)| (format!("{count}"), colour)).collect()
        }
        Colouring::Teaching => {
            named(&[("Survives", inks.live), ("Dies", inks.death), ("Is born", inks.being_born())])
        }
        Colouring::States if look.theme == Theme::Age && rule.states() == 2 => named(&[
            ("Young", inks.ages[0]),
            ("Old", inks.ages[inks.ages.len() - 1]),
            ("Trail", mix(inks.background, inks.trail, 0.55)),
        ]),
        Colouring::States => Vec::new(),
    }
}

/// The colours that one rule is drawn in under one [`Look`].
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Inks {
    pub background: Rgba,
    /// The colour that stands out most on the background.
    pub text: Rgba,
    pub live: Rgba,
    pub states: Vec<Rgba>,
    pub birth: Rgba,
    pub death: Rgba,
    pub selection: Rgba,
    pub paste: Rgba,
    pub ghost: Rgba,
    pub neighbours: [Rgba; 9],
    /// From newborn to old.
    pub ages: [Rgba; 4],
    pub trail: Rgba,
}

/// For the states from 2; the set's two blues are for state 1.
const OKABE_ITO: [u32; 6] = [0xe69f00, 0x009e73, 0xcc79a7, 0xd55e00, 0xf0e442, 0x999999];

impl Inks {
    pub fn new(rule: &Rule, look: &Look) -> Self {
        let safe = look.theme == Theme::ColourSafe;
        let own = own_colours(rule).filter(|_| !safe || rule.states() > 8);
        // A rule's own colours were chosen for its own background, which is nearly always dark.
        let own_background = own.as_ref().and_then(|colours| colours[0]);
        let dark = match (&own, own_background) {
            (None, _) => look.dark,
            (Some(_), background) => background.is_none_or(is_dark),
        };
        let pick = |on_dark: u32, on_light: u32| rgb(if dark { on_dark } else { on_light });
        let background = own_background.filter(|_| !dark).unwrap_or(pick(0x0e1116, 0xffffff));
        let text = pick(0xf2f5f9, 0x151a23);
        let live = match look.theme {
            Theme::Classic => pick(0x4fe3bb, 0x0b7a63),
            Theme::Ink => text,
            Theme::Age => pick(0xffd88a, 0xd9480f),
            Theme::ColourSafe => pick(0x56b4e9, 0x0072b2),
        };
        let decay = [pick(0x3f8cff, 0x3b82e6), pick(0x8a4fe0, 0xa985ee), pick(0x3a2450, 0xe9dcf7)];
        let last = f32::from(rule.states().max(4) - 3);
        let states = (0..rule.states())
            .map(|state| match (state, own.as_ref().and_then(|own| own[usize::from(state)])) {
                (0, _) => background,
                (_, Some(colour)) => colour,
                (1, _) => live,
                (2..8, _) if safe && rule.states() <= 8 => rgb(OKABE_ITO[usize::from(state) - 2]),
                _ if look.theme == Theme::Ink => {
                    mix(live, background, 0.45 + 0.4 * f32::from(state - 2) / last)
                }
                _ => gradient(&decay, f32::from(state - 2) / last),
            })
            .collect();
        // Two and three neighbours, on which Life's cells survive, get the calmest colours.
        let neighbours = match (safe, dark) {
            (true, _) => [
                0x999999, 0x0072b2, 0x56b4e9, 0x009e73, 0xf0e442, 0xe69f00, 0xd55e00, 0xcc79a7,
                0x7a3f68,
            ],
            (_, true) => [
                0x8f7bff, 0x4f9dff, 0x3ddbb0, 0xa6e552, 0xffd24a, 0xff9b42, 0xff6259, 0xff5ca8,
                0xf3d9ff,
            ],
            (_, false) => [
                0x6a4fe0, 0x1f72e0, 0x0b8f74, 0x69a812, 0xdfa400, 0xe87413, 0xd93636, 0xc9267d,
                0x5a1e66,
            ],
        };
        Self {
            background,
            text,
            live,
            states,
            birth: if safe { pick(0xf0e442, 0xe69f00) } else { pick(0x62a8ff, 0x2b7de9) },
            death: if safe { rgb(0xd55e00) } else { pick(0xff6b6b, 0xe03e48) },
            selection: if safe { rgb(0xe69f00) } else { pick(0x62a8ff, 0x2b7de9) },
            paste: if safe { rgb(0xd55e00) } else { pick(0xffc24d, 0xe08600) },
            ghost: if safe { rgb(0xcc79a7) } else { pick(0xc792ff, 0x8e4fe0) },
            neighbours: neighbours.map(rgb),
            ages: [
                pick(0xfff6d6, 0xf59f00),
                pick(0xffb347, 0xe8491d),
                pick(0xf0587f, 0xb01e6e),
                pick(0x9b7bff, 0x3f2b96),
            ],
            trail: pick(0x2f6bd8, 0x7db4f5),
        }
    }

    /// Paler than any live cell, since the cell is still dead.
    pub fn being_born(&self) -> Rgba {
        mix(self.background, self.birth, 0.42)
    }

    /// A colour `share` of the way from the background to the text.
    pub fn shade(&self, share: f32) -> Rgba {
        mix(self.background, self.text, share)
    }

    /// The palette of a layer of states.
    pub fn state_palette(&self) -> Vec<Rgba> {
        std::iter::once(CLEAR).chain(self.states[1..].iter().copied()).collect()
    }
}

/// The colours that a rule gives its states. Rules whose cells only decay are left to the theme.
fn own_colours(rule: &Rule) -> Option<Vec<Option<Rgba>>> {
    let opaque = |[red, green, blue]: [u8; 3]| [red, green, blue, 255];
    let states = (0..=u8::MAX).take(rule.states().into());
    let colours: Vec<_> = states.map(|state| rule.colour(state).map(opaque)).collect();
    let is_table = matches!(rule.transition(), Transition::Tree(_));
    (is_table && colours.iter().any(Option::is_some)).then_some(colours)
}

const fn rgb(hex: u32) -> Rgba {
    let [_, red, green, blue] = hex.to_be_bytes();
    [red, green, blue, 255]
}

fn is_dark([red, green, blue, _]: Rgba) -> bool {
    2 * u32::from(red) + 5 * u32::from(green) + u32::from(blue) < 8 * 128
}

pub(crate) fn mix(from: Rgba, to: Rgba, share: f32) -> Rgba {
    std::array::from_fn(|channel| {
        let (from, to) = (f32::from(from[channel]), f32::from(to[channel]));
        (from + (to - from) * share).round() as u8
    })
}

pub(crate) fn faded([red, green, blue, alpha]: Rgba, opacity: f32) -> Rgba {
    [red, green, blue, (f32::from(alpha) * opacity).round() as u8]
}

/// `colour` laid over an opaque `ground`.
pub(crate) fn over(colour: Rgba, ground: Rgba) -> Rgba {
    let [red, green, blue, alpha] = colour;
    mix(ground, [red, green, blue, 255], f32::from(alpha) / 255.0)
}

/// The colour at `position`, from 0 to 1, along evenly spaced `stops`.
pub(crate) fn gradient(stops: &[Rgba], position: f32) -> Rgba {
    let along = position.clamp(0.0, 1.0) * (stops.len() - 1) as f32;
    let index = (along as usize).min(stops.len() - 2);
    mix(stops[index], stops[index + 1], along - index as f32)
}
