//! Neighbour counts, and what the next generation will bring.

use lidka_pattern::{BigPoint, World};
use lidka_rules::Topology;
use num_traits::ToPrimitive;

use crate::lattice::Lattice;
use crate::sample::sample;

/// Past this many looks at a neighbour in one frame, plain states are shown instead.
const MOST_LOOKS: usize = 40_000_000;
/// Asking the rule about one neighbour takes about this many times as long as counting it.
const COST_OF_ASKING: usize = 32;

/// One cell, now and a generation on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outlook {
    pub state: u8,
    /// How many of its neighbours are alive.
    pub neighbours: u32,
    pub next: u8,
}

/// What is about to happen to `cell`, or `None` if it lies outside the world's grid.
pub fn outlook(world: &World, cell: &BigPoint) -> Option<Outlook> {
    let lattice = Lattice {
        first: cell.clone(),
        columns: 1,
        rows: 1,
        ..crate::Camera::new(1, 1, 1.0).lattice()
    };
    let around = Surroundings::new(world, &lattice);
    around.on_grid(0, 0).then(|| Outlook {
        state: around.state(0, 0),
        neighbours: around
            .offsets
            .iter()
            .filter(|&&offset| world.rule.is_alive(around.beside(0, 0, offset)))
            .count() as u32,
        next: around.next_state(0, 0),
    })
}

/// The states of a lattice's cells and of a margin around them, as the rule sees them: beyond a
/// grid's edges lie the cells that those edges are joined to.
pub(crate) struct Surroundings<'a> {
    world: &'a World,
    lattice: &'a Lattice,
    offsets: Vec<(i32, i32)>,
    margin: usize,
    stride: usize,
    states: Vec<u8>,
    /// The left, top, right and bottom of the grid, in cells from the lattice's first.
    grid: [i64; 4],
}

impl<'a> Surroundings<'a> {
    /// `None` if the lattice shows no single cells, or the rule's range makes them too slow to
    /// count, or with `foretelling` to step.
    pub fn if_affordable(
        world: &'a World,
        lattice: &'a Lattice,
        foretelling: bool,
    ) -> Option<Self> {
        let cost = world.rule.neighbours().len() * if foretelling { COST_OF_ASKING } else { 1 };
        (lattice.level == 0 && lattice.columns * lattice.rows <= MOST_LOOKS / cost.max(1))
            .then(|| Self::new(world, lattice))
    }

    fn new(world: &'a World, lattice: &'a Lattice) -> Self {
        let margin = world.rule.reach() as usize;
        let wider = lattice.widened(margin);
        let mut around = Self {
            world,
            lattice,
            offsets: world.rule.neighbours(),
            margin,
            stride: wider.columns,
            states: sample(&world.pattern, &wider),
            grid: crate::grid::span(&world.rule, lattice).map(|edge| edge as i64),
        };
        around.join_edges();
        around
    }

    fn join_edges(&mut self) {
        let Topology::Bounded(grid) = self.world.rule.topology() else { return };
        let (corner, margin) = (grid.corner(), self.margin as i64);
        let [left, top, right, bottom] = self.grid;
        let near = |start: i64, end: i64, samples: usize| {
            (start.max(0) - margin)..(end.min(samples as i64) + margin)
        };
        let columns = near(left, right, self.lattice.columns);
        let first = &self.lattice.first - &BigPoint::new(corner.0, corner.1);
        for row in near(top, bottom, self.lattice.rows) {
            let inside = if (top..bottom).contains(&row) { left..right } else { 0..0 };
            for column in columns.clone().filter(|column| !inside.contains(column)) {
                let place = (&first.x + column).to_i64().zip((&first.y + row).to_i64());
                let seen = place.and_then(|(x, y)| grid.resolve(x, y));
                let state = seen.map_or(0, |(x, y)| {
                    self.world.pattern.get(&BigPoint::new(x + corner.0, y + corner.1))
                });
                self.states[(row + margin) as usize * self.stride + (column + margin) as usize] =
                    state;
            }
        }
    }

    /// How many neighbours a cell has.
    pub fn neighbourhood_size(&self) -> usize {
        self.offsets.len()
    }

    pub fn on_grid(&self, column: usize, row: usize) -> bool {
        let [left, top, right, bottom] = self.grid;
        (left..right).contains(&(column as i64)) && (top..bottom).contains(&(row as i64))
    }

    pub fn state(&self, column: usize, row: usize) -> u8 {
        self.beside(column, row, (0, 0))
    }

    fn beside(&self, column: usize, row: usize, offset: (i32, i32)) -> u8 {
        self.states[self.index(column, row, offset)]
    }

    fn index(&self, column: usize, row: usize, (dx, dy): (i32, i32)) -> usize {
        let at =
            |place: usize, offset: i32| (place + self.margin).wrapping_add_signed(offset as isize);
        at(row, dy) * self.stride + at(column, dx)
    }

    pub fn next_state(&self, column: usize, row: usize) -> u8 {
        let first = &self.lattice.first;
        let odd_cell = first.x.bit(0) ^ first.y.bit(0) ^ ((column + row) % 2 == 1);
        let state_at = |dx, dy| self.beside(column, row, (dx, dy));
        self.world.rule.next_state(self.world.generation.bit(0), odd_cell, state_at)
    }

    /// The live neighbours of each of the lattice's cells, up to 255.
    pub fn counts(&self) -> Vec<u8> {
        self.counts_of(|state| self.world.rule.is_alive(state))
    }

    /// The neighbours of each cell that are in any state but 0. With none, an empty cell stays so.
    pub fn occupied_counts(&self) -> Vec<u8> {
        self.counts_of(|state| state != 0)
    }

    fn counts_of(&self, is_counted: impl Fn(u8) -> bool) -> Vec<u8> {
        let as_bits: Vec<u8>;
        let alive = if self.world.rule.states() == 2 {
            &self.states
        } else {
            let bit: [u8; 256] = std::array::from_fn(|state| is_counted(state as u8).into());
            as_bits = self.states.iter().map(|&state| bit[usize::from(state)]).collect();
            &as_bits
        };
        let mut counts = vec![0u8; self.lattice.columns * self.lattice.rows];
        for (row, counts) in counts.chunks_mut(self.lattice.columns).enumerate() {
            for &offset in &self.offsets {
                for (count, &alive) in counts.iter_mut().zip(&alive[self.index(0, row, offset)..]) {
                    *count = count.saturating_add(alive);
                }
            }
        }
        counts
    }
}
