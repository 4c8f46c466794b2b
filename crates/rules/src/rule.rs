//! The forms that every rule family compiles to.

use crate::Topology;

/// What happens to a cell, and on which grid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    name: String,
    transition: Transition,
    topology: Topology,
}

/// The few forms that engines know.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Transition {
    Local(LocalRule),
}

/// A rule that sees only which of the 3 x 3 cells are in state 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LocalRule {
    /// For steps from even and from odd generations; they differ only under B0. Both leave empty
    /// space empty.
    pub tables: [NeighbourhoodTable; 2],
    /// Above 2, a cell that fails to survive decays through the higher states, as in Generations.
    pub states: u16,
}

/// Whether the centre is alive next, for each 3 x 3 neighbourhood.
///
/// The bits of an index are, from high to low: NW N NE W C E SW S SE.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NeighbourhoodTable([u64; 8]);

impl NeighbourhoodTable {
    /// The bit of an index that holds the centre.
    pub const CENTRE: usize = 1 << 4;

    pub fn from_fn(alive_next: impl Fn(usize) -> bool) -> Self {
        let mut words = [0; 8];
        for index in (0..512).filter(|&index| alive_next(index)) {
            words[index / 64] |= 1 << (index % 64);
        }
        Self(words)
    }

    /// Bit n of `births` and `survivals` stands for n live neighbours.
    pub fn totalistic(births: u16, survivals: u16) -> Self {
        Self::from_fn(|index| {
            let counts = if index & Self::CENTRE == 0 { births } else { survivals };
            counts >> (index & !Self::CENTRE).count_ones() & 1 == 1
        })
    }

    #[inline]
    pub fn get(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 == 1
    }
}

impl Rule {
    /// Conway's Life on the open plane.
    pub fn life() -> Self {
        let table = NeighbourhoodTable::totalistic(1 << 3, 1 << 2 | 1 << 3);
        Self {
            name: "B3/S23".into(),
            transition: Transition::Local(LocalRule { tables: [table; 2], states: 2 }),
            topology: Topology::Open,
        }
    }

    pub fn transition(&self) -> &Transition {
        &self.transition
    }

    pub fn topology(&self) -> &Topology {
        &self.topology
    }

    /// The number of states, from 2 to 256.
    pub fn states(&self) -> u16 {
        match &self.transition {
            Transition::Local(local) => local.states,
        }
    }

    #[must_use]
    pub fn with_topology(&self, topology: Topology) -> Self {
        Self { topology, ..self.clone() }
    }
}
