//! Catagolue's canonical code for an object: its shortest spelling in any phase and orientation.

use lidka_formats::apgcode::wechsler;
use lidka_rules::{NeighbourhoodTable, Transition};

use crate::Result;
use crate::orbit::{Motion, Orbit};
use crate::shape::Shape;
use crate::stepper::Stepper;

/// Catagolue spells out no phase whose box, with a margin of one cell, is larger than this...
const MAX_AREA: u64 = 40_000;
/// ...or whose spelling is longer than this.
const MAX_LENGTH: usize = 1280;

/// A turn or reflection, as the rows of its matrix.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Orientation([i64; 4]);

/// Those of the square, and then the others of Golly's sheared hexagonal grid.
const ORIENTATIONS: [Orientation; 16] = [
    Orientation([1, 0, 0, 1]),
    Orientation([-1, 0, 0, 1]),
    Orientation([1, 0, 0, -1]),
    Orientation([-1, 0, 0, -1]),
    Orientation([0, 1, 1, 0]),
    Orientation([0, -1, 1, 0]),
    Orientation([0, 1, -1, 0]),
    Orientation([0, -1, -1, 0]),
    Orientation([1, -1, 1, 0]),
    Orientation([0, -1, 1, -1]),
    Orientation([-1, 1, -1, 0]),
    Orientation([0, 1, -1, 1]),
    Orientation([1, 0, 1, -1]),
    Orientation([1, -1, 0, -1]),
    Orientation([-1, 0, -1, 1]),
    Orientation([-1, 1, 0, 1]),
];
const SQUARE_ORIENTATIONS: usize = 8;
/// A flip and a transposition, which together give all those of the square.
const GENERATORS: [Orientation; 2] = [ORIENTATIONS[1], ORIENTATIONS[4]];

impl Orientation {
    fn apply(self, x: i64, y: i64) -> (i64, i64) {
        let [xx, xy, yx, yy] = self.0;
        (xx * x + xy * y, yx * x + yy * y)
    }

    fn preserves(self, table: &NeighbourhoodTable) -> bool {
        let image_of_bit: [usize; 9] = std::array::from_fn(|bit| {
            let (x, y) = self.apply(1 - bit as i64 % 3, 1 - bit as i64 / 3);
            if x.abs().max(y.abs()) > 1 { 0 } else { 1 << (3 * (1 - y) + 1 - x) }
        });
        let mut images = [0; 512];
        (1..512usize).all(|index| {
            images[index] =
                images[index & (index - 1)] | image_of_bit[index.trailing_zeros() as usize];
            table.get(images[index]) == table.get(index)
        })
    }

    /// Whether the object, so turned, runs as it did before.
    fn suits(self, orbit: &Orbit, stepper: &mut Stepper) -> Result<bool> {
        let turned = |generation: u64| orbit.at(generation as i64).mapped(|x, y| self.apply(x, y));
        for generation in 0..orbit.motion.period {
            if stepper.step(&turned(generation), generation)? != turned(generation + 1) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// Gives codes under one rule.
pub(crate) struct Coder {
    /// The rule's symmetries, where they can be read from it. Otherwise each object is tried.
    symmetries: Option<Vec<Orientation>>,
}

impl Coder {
    pub fn new(stepper: &Stepper) -> Self {
        let Transition::Local(local) = stepper.rule().transition() else {
            return Self { symmetries: None };
        };
        let tables = &local.tables[..1 + usize::from(stepper.rule().alternates())];
        let holds = |turn: &Orientation| tables.iter().all(|table| turn.preserves(table));
        let implied = if GENERATORS.iter().all(holds) { SQUARE_ORIENTATIONS } else { 1 };
        let (implied, others) = ORIENTATIONS.split_at(implied);
        Self {
            symmetries: Some(
                implied.iter().copied().chain(others.iter().copied().filter(holds)).collect(),
            ),
        }
    }

    /// The code of an orbit that starts at an even generation.
    pub fn code(&self, orbit: &Orbit, stepper: &mut Stepper) -> Result<String> {
        // Under an alternating rule, only even generations show the true pattern.
        let phases = orbit.phases.iter().step_by(1 + usize::from(stepper.rule().alternates()));
        let fits = |phase: &&Shape| {
            phase.bounds().is_some_and(|area| {
                (area.width() + 2).saturating_mul(area.height() + 2) <= MAX_AREA
            })
        };
        let phases: Vec<_> = phases.filter(fits).collect();
        let mut views = Vec::new();
        for &turn in self.symmetries.as_deref().unwrap_or(&ORIENTATIONS[..SQUARE_ORIENTATIONS]) {
            if self.symmetries.is_some() || (!phases.is_empty() && turn.suits(orbit, stepper)?) {
                views.extend(phases.iter().map(|phase| View::new(phase, turn)));
            }
        }
        views.sort_unstable_by_key(|view| view.least_length);
        let mut best: Option<String> = None;
        for view in views {
            if view.least_length > best.as_ref().map_or(MAX_LENGTH, String::len) {
                break;
            }
            best = best
                .into_iter()
                .chain([view.spelling()])
                .min_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        }
        let population = orbit.phases[0].population();
        Ok(match best.filter(|best| best.len() <= MAX_LENGTH) {
            Some(best) => format!("x{}_{best}", prefix(orbit.motion, population)),
            None => oversized(orbit.motion, population),
        })
    }
}

/// The code of an object that is too large to spell out.
pub(crate) fn oversized(motion: Motion, population: impl std::fmt::Display) -> String {
    format!("ov_{}", prefix(motion, population))
}

fn prefix(motion: Motion, population: impl std::fmt::Display) -> String {
    match motion.period {
        period if motion.travels() => format!("q{period}"),
        1 => format!("s{population}"),
        period => format!("p{period}"),
    }
}

/// One phase in one orientation.
struct View<'a> {
    phase: &'a Shape,
    turn: Orientation,
    corner: (i64, i64),
    used_bits: u8,
    /// Its spelling is no shorter. This is much quicker to find, and rules most views out.
    least_length: usize,
}

impl<'a> View<'a> {
    fn new(phase: &'a Shape, turn: Orientation) -> Self {
        const STRIP: u32 = 5;
        let mut view =
            Self { phase, turn, corner: (i64::MAX, i64::MAX), used_bits: 0, least_length: 0 };
        for cell in phase.cells() {
            let (x, y) = turn.apply(cell.x, cell.y);
            view.corner = (view.corner.0.min(x), view.corner.1.min(y));
            view.used_bits |= cell.state;
        }
        // In the first plane, each column in use takes a character, and so does each gap before one.
        let mut strips = [0u64; 8];
        for (x, y) in view.plane(0) {
            if let (Some(strip), Some(column)) =
                (strips.get_mut((y / STRIP) as usize), 1u64.checked_shl(x))
            {
                *strip |= column;
            }
        }
        let characters = |columns: &u64| (columns | columns >> 1).count_ones() as usize;
        let strip_ends = strips.iter().rposition(|&columns| columns != 0).unwrap_or(0);
        view.least_length = strips.iter().map(characters).sum::<usize>() + strip_ends;
        view
    }

    /// The places, from the corner, of the cells whose state has this bit.
    fn plane(&self, bit: u32) -> impl Iterator<Item = (u32, u32)> {
        self.phase.cells().iter().filter(move |cell| cell.state >> bit & 1 == 1).map(|cell| {
            let (x, y) = self.turn.apply(cell.x, cell.y);
            ((x - self.corner.0) as u32, (y - self.corner.1) as u32)
        })
    }

    /// One part for each bit of the states, the lowest first.
    fn spelling(&self) -> String {
        let part = |bit: u32| wechsler(self.plane(bit));
        (1..=self.used_bits.ilog2()).fold(part(0), |spelling, bit| spelling + "_" + &part(bit))
    }
}
