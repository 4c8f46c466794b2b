//! Chooses the layers that a [`Look`] asks for.

use lidka_pattern::World;

use crate::ages::{self, Ages};
use crate::frame::{Frame, Layer, Shape};
use crate::lattice::Lattice;
use crate::neighbours::Surroundings;
use crate::sample::{FULL_DENSITY, sample};
use crate::theme::{CLEAR, Colouring, Inks, Look, Theme, faded};
use crate::{Camera, grid};

/// Counts are written on cells of at least this many pixels.
const SMALLEST_NUMBERED_CELL: f64 = 14.0;
/// A fresh soup is about this dense, and is drawn at full strength.
const BRIGHTEST_DENSITY: f32 = 0.35;
/// How strongly a sample with a single cell is drawn.
const FAINTEST: f32 = 0.42;

/// Makes one viewer's frames, and remembers the ages of the cells in the last.
#[derive(Clone, Debug, Default)]
pub struct Renderer {
    ages: Option<Ages>,
}

impl Renderer {
    /// Drops the ages and trails, as when another pattern is opened.
    pub fn forget(&mut self) {
        self.ages = None;
    }

    pub fn render(&mut self, world: &World, camera: &Camera, look: &Look) -> Frame {
        let (lattice, inks) = (camera.lattice(), Inks::new(&world.rule, look));
        let (layers, digits) = self.layers(world, &lattice, &inks, look);
        let lines = grid::line_colours(&lattice, &inks).filter(|_| look.grid);
        let mut shapes = match lines {
            Some(colours) if !lattice.hexagonal => {
                grid::lines(&lattice, grid::span(&world.rule, &lattice), colours)
            }
            _ => Vec::new(),
        };
        shapes.extend(grid::edges(&world.rule, &lattice, &inks).into_iter().chain(digits));
        let mut frame = Frame::new(lattice, inks, layers, lines.map(|[minor, _]| minor));
        frame.shapes = shapes;
        frame
    }

    /// The layers, with one value a sample, and the numbers to write on them.
    pub(crate) fn layers(
        &mut self,
        world: &World,
        lattice: &Lattice,
        inks: &Inks,
        look: &Look,
    ) -> (Vec<Layer>, Vec<Shape>) {
        let earlier_ages = self.ages.take();
        let mut cells = plain_layer(world, lattice, inks);
        let around = |foretelling| Surroundings::if_affordable(world, lattice, foretelling);
        match look.colouring {
            Colouring::Neighbours => {
                if let Some(around) = around(false) {
                    colour_by_neighbours(&mut cells, &around, inks);
                }
            }
            Colouring::Teaching => {
                if let Some(around) = around(true) {
                    let (changes, digits) = coming_changes(world, &around, lattice, inks);
                    return (vec![cells, changes], digits);
                }
            }
            Colouring::States if look.theme == Theme::Age => {
                let ages = Ages::after(earlier_ages, &cells.values, lattice, &world.generation);
                let layer = Layer { values: ages.values.clone(), palette: ages::palette(inks) };
                self.ages = Some(ages);
                // Where colour already tells the state, only the trails show from beneath.
                let states = (world.rule.states() > 2 && lattice.level == 0).then_some(cells);
                return ([layer].into_iter().chain(states).collect(), Vec::new());
            }
            Colouring::States => {}
        }
        (vec![cells], Vec::new())
    }
}

/// States, or densities when zoomed out.
fn plain_layer(world: &World, lattice: &Lattice, inks: &Inks) -> Layer {
    let mut values = sample(&world.pattern, lattice);
    if lattice.level > 0 {
        let shade =
            |value| if value == 0 { CLEAR } else { faded(inks.live, density_opacity(value)) };
        return Layer { values, palette: (0..=FULL_DENSITY).map(shade).collect() };
    }
    // Painters index the palette by value, so it must hold even if the pattern is not the rule's.
    let palette = inks.state_palette();
    let highest = (palette.len() - 1) as u8;
    for value in &mut values {
        *value = highest.min(*value);
    }
    Layer { values, palette }
}

pub(crate) fn density_opacity(value: u8) -> f32 {
    let density = f32::from(value) / f32::from(FULL_DENSITY);
    FAINTEST + (1.0 - FAINTEST) * (density / BRIGHTEST_DENSITY).min(1.0).sqrt()
}

fn colour_by_neighbours(cells: &mut Layer, around: &Surroundings, inks: &Inks) {
    let most = around.neighbourhood_size().clamp(8, 254);
    for (value, count) in cells.values.iter_mut().zip(around.counts()) {
        *value = if *value == 0 { 0 } else { count.saturating_add(1) };
    }
    let colours = (0..=most).map(|count| inks.neighbours[(8 * count).div_ceil(most)]);
    cells.palette = [CLEAR].into_iter().chain(colours).collect();
}

/// A layer of the cells about to be born or to die, and each cell's count where there is room.
fn coming_changes(
    world: &World,
    around: &Surroundings,
    lattice: &Lattice,
    inks: &Inks,
) -> (Layer, Vec<Shape>) {
    let (born, dying) = (1, 2);
    let mut values = vec![0; lattice.columns * lattice.rows];
    let (mut on_empty, mut on_cells) = (Vec::new(), Vec::new());
    let counts = around.counts().into_iter().zip(around.occupied_counts());
    for (index, (count, occupied)) in counts.enumerate() {
        let (column, row) = (index % lattice.columns, index / lattice.columns);
        let state = around.state(column, row);
        if (occupied, state) == (0, 0) || !around.on_grid(column, row) {
            continue;
        }
        values[index] =
            match [state, around.next_state(column, row)].map(|state| world.rule.is_alive(state)) {
                [false, true] => born,
                [true, false] => dying,
                _ => 0,
            };
        if lattice.scale >= SMALLEST_NUMBERED_CELL && (count > 0 || world.rule.is_alive(state)) {
            let [x, y] = lattice.pixel([column as f64 + 0.5, row as f64 + 0.5]);
            let points = if state == 0 { &mut on_empty } else { &mut on_cells };
            points.push([x.round() as i32, y.round() as i32, count.into()]);
        }
    }
    let size =
        (lattice.scale * if around.neighbourhood_size() > 9 { 0.4 } else { 0.56 }).round() as f32;
    let digits = [(inks.shade(0.68), on_empty), (inks.background, on_cells)]
        .into_iter()
        .filter(|(_, points)| !points.is_empty())
        .map(|(colour, points)| Shape::Digits { colour, size, points });
    (Layer { values, palette: vec![CLEAR, inks.being_born(), inks.death] }, digits.collect())
}
