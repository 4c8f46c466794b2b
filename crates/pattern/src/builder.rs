//! Making a pattern from cells, runs, rows of bits or whole leaves.

use hashbrown::HashMap;

use crate::room::check_nodes;
use crate::{BigPoint, LEAF_LEVEL, LEAF_SIDE, Leaf, Node, Pattern, Plane, Square};

/// Collects cells in any order. Positions count from the anchor that [`PatternBuilder::build`]
/// is given.
#[derive(Debug)]
pub struct PatternBuilder {
    leaves: Vec<((i64, i64), Leaf)>,
    index: HashMap<(i64, i64), u32>,
    /// For each column, modulo the length, a guess at its index. Files list their cells by rows,
    /// and so come back to each leaf many times.
    recent: [u32; RECENT_COLUMNS],
}

const RECENT_COLUMNS: usize = 256;

impl Default for PatternBuilder {
    fn default() -> Self {
        Self { leaves: Vec::new(), index: HashMap::new(), recent: [0; RECENT_COLUMNS] }
    }
}

impl PatternBuilder {
    pub fn new() -> Self {
        Self::default()
    }

    /// The leaves so far, for callers that limit memory: each takes about 200 bytes.
    pub fn leaf_count(&self) -> usize {
        self.leaves.len()
    }

    #[inline]
    pub fn set(&mut self, x: i64, y: i64, state: u8) {
        self.paint(x >> LEAF_LEVEL, y, 1 << within_leaf(x), state);
    }

    /// Sets `length` cells, from (x, y) rightward.
    #[inline]
    pub fn set_run(&mut self, mut x: i64, y: i64, mut length: u64, state: u8) {
        while length > 0 {
            let here = length.min((LEAF_SIDE - within_leaf(x)) as u64);
            self.paint(x >> LEAF_LEVEL, y, u32::MAX >> (32 - here) << within_leaf(x), state);
            x = x.wrapping_add_unsigned(here);
            length -= here;
        }
    }

    /// Sets the cell (x + i, y) to state 1 for each bit i of `bits`.
    #[inline]
    pub fn set_bits(&mut self, x: i64, y: i64, bits: u32) {
        let wide = u64::from(bits) << within_leaf(x);
        for (column, word) in [(0, wide as u32), (1, (wide >> 32) as u32)] {
            if word != 0 {
                self.paint((x >> LEAF_LEVEL) + column, y, word, 1);
            }
        }
    }

    /// Turns on bit `bit` of the state of the cells of `plane`, whose top-left cell is (x, y).
    pub fn or_plane(&mut self, x: i64, y: i64, bit: usize, plane: &Plane) {
        let (dx, dy) = (within_leaf(x), within_leaf(y));
        let (upper, lower) = plane.split_at(LEAF_SIDE - dy);
        for (below, first_row, rows) in [(0, dy, upper), (1, 0, lower)] {
            let used = u64::from(rows.iter().fold(0, |used, row| used | row)) << dx;
            for (right, shift) in [(0, 0), (1, 32)] {
                if (used >> shift) as u32 != 0 {
                    let leaf = self.leaf_at((x >> LEAF_LEVEL) + right, (y >> LEAF_LEVEL) + below);
                    for (word, &row) in
                        leaf.planes_mut(bit + 1)[bit][first_row..].iter_mut().zip(rows)
                    {
                        *word |= (u64::from(row) << dx >> shift) as u32;
                    }
                }
            }
        }
    }

    pub fn build(self, anchor: &BigPoint) -> Pattern {
        Pattern::from_leaves(
            anchor,
            self.leaves.into_iter().map(|((column, row), leaf)| (column, row, leaf)),
        )
    }

    #[inline]
    fn paint(&mut self, column: i64, y: i64, mask: u32, state: u8) {
        let planes = (u8::BITS - state.leading_zeros()) as usize;
        for (bit, plane) in
            self.leaf_at(column, y >> LEAF_LEVEL).planes_mut(planes).iter_mut().enumerate()
        {
            let word = &mut plane[within_leaf(y)];
            *word = if state >> bit & 1 == 1 { *word | mask } else { *word & !mask };
        }
    }

    #[inline]
    fn leaf_at(&mut self, column: i64, row: i64) -> &mut Leaf {
        let place = (column, row);
        let recent = &mut self.recent[column.rem_euclid(RECENT_COLUMNS as i64) as usize];
        if self.leaves.get(*recent as usize).is_none_or(|(guess, _)| *guess != place) {
            *recent = *self.index.entry(place).or_insert_with(|| {
                self.leaves.push((place, Leaf::EMPTY));
                u32::try_from(self.leaves.len() - 1).expect("so many leaves do not fit in memory")
            });
        }
        &mut self.leaves[*recent as usize].1
    }
}

#[inline]
fn within_leaf(coordinate: i64) -> usize {
    coordinate.rem_euclid(LEAF_SIDE as i64) as usize
}

impl Pattern {
    /// A pattern from leaves at distinct (column, row) places; the leaf at (0, 0) starts at
    /// `anchor`, and the one at (1, 0) starts 32 cells to its right.
    pub fn from_leaves(
        anchor: &BigPoint,
        leaves: impl IntoIterator<Item = (i64, i64, Leaf)>,
    ) -> Self {
        let mut nodes: Vec<_> = leaves
            .into_iter()
            .inspect(|_| crate::check_cancelled())
            .map(|(column, row, leaf)| ([column, row], Node::leaf(leaf)))
            .filter(|(_, node)| node.is_some())
            .collect();
        let least =
            [0, 1].map(|axis| nodes.iter().map(|(place, _)| place[axis]).min().unwrap_or(0));
        let mut spread = 0;
        for (place, _) in &mut nodes {
            *place = [0, 1].map(|axis| place[axis].wrapping_sub(least[axis]));
            spread |= place[0] | place[1];
        }
        let [x, y] = least.map(|place| i128::from(place) << LEAF_LEVEL);
        Self::new(
            assemble(&mut nodes, i64::BITS - spread.leading_zeros(), &mut 0),
            anchor + &BigPoint::new(x, y),
        )
    }
}

type PlacedNode = ([i64; 2], Square);

/// The tree over leaves whose places differ only in their lowest `bits` bits. Its nodes are
/// added to `built`: leaves that lie far apart need dozens each.
fn assemble(leaves: &mut [PlacedNode], bits: u32, built: &mut usize) -> Square {
    let (_, first) = leaves.first_mut()?;
    *built += 1;
    if bits == 0 {
        return first.take();
    }
    check_nodes(*built);
    let (north, south) = partition(leaves, 1, bits - 1);
    let ((nw, ne), (sw, se)) = (partition(north, 0, bits - 1), partition(south, 0, bits - 1));
    Node::branch([nw, ne, sw, se].map(|quadrant| assemble(quadrant, bits - 1, built)))
}

fn partition(
    leaves: &mut [PlacedNode],
    axis: usize,
    bit: u32,
) -> (&mut [PlacedNode], &mut [PlacedNode]) {
    let mut low = 0;
    for index in 0..leaves.len() {
        if leaves[index].0[axis] >> bit & 1 == 0 {
            leaves.swap(low, index);
            low += 1;
        }
    }
    leaves.split_at_mut(low)
}
