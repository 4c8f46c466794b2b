//! How a rule's states are drawn and named.

use std::collections::BTreeMap;

/// Red, green and blue.
pub type Rgb = [u8; 3];

/// The shape of a rule's cells. All are stored on the square grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tiling {
    #[default]
    Square,
    Hexagonal,
    /// Cells with even and odd x + y point opposite ways, so moving a pattern by an odd distance
    /// changes its future.
    Triangular,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Looks {
    pub colours: BTreeMap<u8, Rgb>,
    pub names: BTreeMap<u8, String>,
    pub tiling: Tiling,
    /// Larger than Life runs the default gradient the other way.
    pub fades_to_red: bool,
}

impl Looks {
    pub fn tiled(tiling: Tiling) -> Self {
        Self { tiling, ..Self::default() }
    }

    /// Looks for the states from 1 up.
    pub fn listed(empty: &str, states: &[(&str, Rgb)]) -> Self {
        let mut looks = Self::default();
        looks.names.insert(0, empty.into());
        for (&(name, colour), state) in states.iter().zip(1..) {
            looks.names.insert(state, name.into());
            looks.colours.insert(state, colour);
        }
        looks
    }

    /// States without a colour of their own fade from red to yellow, as in Golly.
    pub fn colour(&self, state: u8, states: u16) -> Option<Rgb> {
        let (red, yellow) = ([255, 0, 0], [255, 255, 0]);
        let (first, last) = if self.fades_to_red { (yellow, red) } else { (red, yellow) };
        let default = || (state > 0 && states > 2).then(|| gradient(first, last, state, states));
        self.colours.get(&state).copied().or_else(default)
    }
}

/// The colour of `state` when state 1 is `first` and the highest state is `last`.
pub(crate) fn gradient(first: Rgb, last: Rgb, state: u8, states: u16) -> Rgb {
    let along = (f32::from(state) - 1.0) / f32::from(states.max(3) - 2);
    let mix = |from: u8, to: u8| f32::from(from) + (f32::from(to) - f32::from(from)) * along;
    std::array::from_fn(|channel| mix(first[channel], last[channel]).round() as u8)
}
