//! How long the cells in view have lived, and how long ago the others died.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::lattice::Lattice;
use crate::theme::{CLEAR, Inks, Rgba, faded, gradient};

/// Live cells count from 1 up to this, and stay there.
const OLDEST: u8 = 48;
/// Dead cells count from this up to [`TRAIL_END`], and then become 0.
const JUST_DIED: u8 = 64;
const TRAIL_END: u8 = JUST_DIED + 32;
/// A sample that has only now come into view.
const UNSEEN: u8 = u8::MAX;

/// The frames after which nothing of an earlier picture shows.
#[cfg(feature = "film")]
pub(crate) const MEMORY: u32 = OLDEST as u32;

/// The ages of the samples that were last shown.
#[derive(Clone, Debug)]
pub(crate) struct Ages {
    pub values: Vec<u8>,
    lattice: Lattice,
    generation: BigUint,
}

impl Ages {
    /// The ages after `earlier`, given which samples are `alive` now. Going back starts afresh.
    pub fn after(
        earlier: Option<Self>,
        alive: &[u8],
        lattice: &Lattice,
        generation: &BigUint,
    ) -> Self {
        let (mut values, step) = match earlier.filter(|earlier| earlier.generation <= *generation) {
            Some(earlier) => {
                let step = (generation - &earlier.generation).to_u8().unwrap_or(u8::MAX);
                (earlier.moved_to(lattice), step)
            }
            None => (vec![0; alive.len()], 0),
        };
        for (value, &alive) in values.iter_mut().zip(alive) {
            *value = next_value(*value, alive != 0, step);
        }
        Self { values, lattice: lattice.clone(), generation: generation.clone() }
    }

    fn moved_to(self, lattice: &Lattice) -> Vec<u8> {
        let old = &self.lattice;
        let shift = (&lattice.first - &old.first).to_i64().filter(|_| old.level == lattice.level);
        if shift == Some((0, 0)) && (old.columns, old.rows) == (lattice.columns, lattice.rows) {
            return self.values;
        }
        let mut values = vec![UNSEEN; lattice.columns * lattice.rows];
        let Some((dx, dy)) = shift else { return values };
        // Where the part in both starts in the old samples and in the new, and its length.
        let overlap = |shift: i64, old: usize, new: usize| {
            let [from, to] =
                [shift, shift.saturating_neg()].map(|start| usize::try_from(start).unwrap_or(0));
            (from, to, old.saturating_sub(from).min(new.saturating_sub(to)))
        };
        let (from_x, to_x, width) = overlap(dx, old.columns, lattice.columns);
        let (from_y, to_y, height) = overlap(dy, old.rows, lattice.rows);
        for row in (0..height).filter(|_| width > 0) {
            let kept = &self.values[(from_y + row) * old.columns + from_x..][..width];
            values[(to_y + row) * lattice.columns + to_x..][..width].copy_from_slice(kept);
        }
        values
    }
}

/// Free of branches once compiled, so that the loop around it vectorises.
#[inline]
fn next_value(value: u8, alive: bool, step: u8) -> u8 {
    let later = value.saturating_add(step);
    let was_alive = value.wrapping_sub(1) < OLDEST;
    let age = if was_alive | (value == UNSEEN) { later.min(OLDEST) } else { 1 };
    // A cell that vanishes with no step was erased, and in a long one it died long ago.
    let since = step.wrapping_sub(1);
    let new_trail =
        if was_alive & (since < TRAIL_END - JUST_DIED) { JUST_DIED.wrapping_add(since) } else { 0 };
    let trail = if (value >= JUST_DIED) & (later < TRAIL_END) { later } else { new_trail };
    if alive { age } else { trail }
}

pub(crate) fn palette(inks: &Inks) -> Vec<Rgba> {
    let colour = |value: u8| match value {
        1..=OLDEST => gradient(&inks.ages, f32::from(value).ln() / f32::from(OLDEST).ln()),
        JUST_DIED.. => {
            let left = f32::from(TRAIL_END - value) / f32::from(TRAIL_END - JUST_DIED);
            faded(inks.trail, 0.6 * left.powf(1.5))
        }
        _ => CLEAR,
    };
    (0..TRAIL_END).map(colour).collect()
}
