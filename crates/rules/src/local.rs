//! Two-state and Generations rules on the 3 x 3 neighbourhood.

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

impl LocalRule {
    /// Where `table` brings empty space to life (B0), cells are stored as their difference from
    /// the background, as in Golly.
    pub fn new(table: NeighbourhoodTable, states: u16) -> Self {
        const FULL: usize = 511;
        let tables = match (table.get(0), table.get(FULL)) {
            (false, _) => [table; 2],
            (true, true) => [NeighbourhoodTable::from_fn(|index| !table.get(index ^ FULL)); 2],
            (true, false) => [
                NeighbourhoodTable::from_fn(|index| !table.get(index)),
                NeighbourhoodTable::from_fn(|index| table.get(index ^ FULL)),
            ],
        };
        Self { tables, states }
    }

    /// The next state of the centre of `cells`, which are in reading order.
    pub(crate) fn next(&self, cells: [u8; 9], odd: bool) -> u8 {
        let index = cells.into_iter().fold(0, |index, state| index << 1 | usize::from(state == 1));
        live_or_decay(cells[4], self.tables[usize::from(odd)].get(index), self.states)
    }
}

/// What becomes of `state`, given whether its neighbours would let it be born or survive.
pub(crate) fn live_or_decay(state: u8, lives: bool, states: u16) -> u8 {
    match state {
        0 | 1 if lives => 1,
        0 => 0,
        _ => ((u16::from(state) + 1) % states) as u8,
    }
}
