//! From a quadtree to one byte a sample: a cell's state, or the density of a square of cells.
//!
//! The walk visits only nodes that are in view and at least a sample wide, so its time is bounded
//! by the samples.

use std::sync::Arc;

use hashbrown::HashMap;
use lidka_pattern::{Content, LEAF_LEVEL, LEAF_SIDE, Leaf, Node, NodeId, Pattern};
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use crate::lattice::Lattice;

/// The value of a sample with no empty cell. Any cell at all gives at least 1.
pub(crate) const FULL_DENSITY: u8 = 64;

/// Nodes of up to 2 to this power samples are placed with machine integers.
const SMALL_SPAN: u32 = 40;
/// A shared node of this many samples a side is drawn once, and then copied.
const COPIED_SIDE: usize = 16;

/// The samples of `lattice`, row by row.
pub(crate) fn sample(pattern: &Pattern, lattice: &Lattice) -> Vec<u8> {
    let mut canvas = Canvas {
        values: vec![0; lattice.columns * lattice.rows],
        columns: lattice.columns as i64,
        rows: lattice.rows as i64,
        level: lattice.level,
        drawn: HashMap::new(),
    };
    if let Some(root) = pattern.root() {
        // Nodes need not line up with samples: each goes to the sample that holds its middle.
        let half = BigInt::from(1) << (lattice.level.min(root.level())) >> 1;
        let place = |origin: &BigInt, first| ((origin + &half) >> lattice.level) - first;
        let origin = pattern.origin();
        canvas.draw_far(
            root,
            place(&origin.x, &lattice.first.x),
            place(&origin.y, &lattice.first.y),
        );
    }
    canvas.values
}

struct Canvas {
    values: Vec<u8>,
    columns: i64,
    rows: i64,
    level: u32,
    /// The index in `values` at which a shared node was drawn whole.
    drawn: HashMap<NodeId, usize>,
}

impl Canvas {
    /// Descends with big integers, along the few nodes that touch the view, until they are small.
    fn draw_far(&mut self, root: &Arc<Node>, x: BigInt, y: BigInt) {
        let mut pending = vec![(root, x, y)];
        while let Some((node, x, y)) = pending.pop() {
            let span = node.level().saturating_sub(self.level);
            let side = BigInt::from(1) << span;
            let touches =
                |start: &BigInt, end: i64| *start < end.into() && (start + &side).is_positive();
            if !(touches(&x, self.columns) && touches(&y, self.rows)) {
                continue;
            }
            match (node.content(), x.to_i64().zip(y.to_i64())) {
                (Content::Branch(children), _) if span > SMALL_SPAN => {
                    let half = &side >> 1;
                    for (quadrant, child) in children.iter().enumerate() {
                        let at = |start: &BigInt, far: usize| start + &half * far;
                        let (x, y) = (at(&x, quadrant % 2), at(&y, quadrant / 2));
                        pending.extend(child.as_ref().map(|child| (child, x, y)));
                    }
                }
                (_, Some((x, y))) if span == 0 => self.put_row(x, y, [density(node, self.level)]),
                (_, Some((x, y))) => self.draw(node, x, y, 1 << span),
                (_, None) => unreachable!("a small node that touches the view is near it"),
            }
        }
    }

    /// Draws a node that is `side` samples wide, at least 2.
    fn draw(&mut self, node: &Arc<Node>, x: i64, y: i64, side: i64) {
        if x >= self.columns || y >= self.rows || x + side <= 0 || y + side <= 0 {
            return;
        }
        if side == COPIED_SIDE as i64 && self.copy_if_drawn(node, x, y) {
            return;
        }
        match node.content() {
            Content::Leaf(leaf) => self.draw_leaf(leaf, x, y),
            Content::Branch(children) if side == 2 => {
                let [nw, ne, sw, se] = children
                    .each_ref()
                    .map(|child| child.as_ref().map_or(0, |child| density(child, self.level)));
                self.put_row(x, y, [nw, ne]);
                self.put_row(x, y + 1, [sw, se]);
            }
            Content::Branch(children) => {
                let half = side / 2;
                for (quadrant, child) in (0..).zip(children) {
                    if let Some(child) = child {
                        self.draw(child, x + quadrant % 2 * half, y + quadrant / 2 * half, half);
                    }
                }
            }
        }
    }

    fn copy_if_drawn(&mut self, node: &Arc<Node>, x: i64, y: i64) -> bool {
        let side = COPIED_SIDE as i64;
        if x < 0 || y < 0 || x + side > self.columns || y + side > self.rows {
            return false;
        }
        let here = (y * self.columns + x) as usize;
        let first = *self.drawn.entry(node.id()).or_insert(here);
        if first != here {
            for row in (0..COPIED_SIDE).map(|row| row * self.columns as usize) {
                self.values.copy_within(first + row..first + row + COPIED_SIDE, here + row);
            }
        }
        first != here
    }

    fn draw_leaf(&mut self, leaf: &Leaf, x: i64, y: i64) {
        let plane = leaf.occupied();
        match self.level {
            0 => {
                for row in (0..LEAF_SIDE).filter(|&row| plane[row] != 0) {
                    self.put_row(x, y + row as i64, leaf.row_states(row));
                }
            }
            1 => self.put_bands(x, y, &plane, densities_of_twos),
            2 => self.put_bands(x, y, &plane, densities_of_fours),
            3 => {
                self.put_bands(x, y, &plane, |band: &[u32; 8]| counts_of_eights(band).to_le_bytes())
            }
            _ => self.put_bands(x, y, &plane, densities_of_sixteens),
        }
    }

    /// Draws a leaf as one row of samples for each band of `HEIGHT` rows of cells.
    #[inline]
    fn put_bands<const HEIGHT: usize, const SAMPLES: usize>(
        &mut self,
        x: i64,
        y: i64,
        plane: &[u32; LEAF_SIDE],
        densities: impl Fn(&[u32; HEIGHT]) -> [u8; SAMPLES],
    ) {
        for (row, band) in (y..).zip(plane.as_chunks().0) {
            self.put_row(x, row, densities(band));
        }
    }

    #[inline]
    fn put_row<const LENGTH: usize>(&mut self, x: i64, y: i64, row: [u8; LENGTH]) {
        if y < 0 || y >= self.rows {
            return;
        }
        let start = y * self.columns + x;
        if x >= 0 && x + LENGTH as i64 <= self.columns {
            self.values[start as usize..][..LENGTH].copy_from_slice(&row);
        } else {
            for index in (-x).max(0)..(self.columns - x).min(LENGTH as i64) {
                self.values[(start + index) as usize] = row[index as usize];
            }
        }
    }
}

/// The density of a sample of `level`, at least a leaf wide, that holds only `node`.
#[inline]
fn density(node: &Node, level: u32) -> u8 {
    debug_assert!(level >= LEAF_LEVEL);
    let cells_a_step = 2 * level - FULL_DENSITY.ilog2();
    (node.saturating_population() - 1).checked_shr(cells_a_step).unwrap_or(0) as u8 + 1
}

const LOW_NIBBLES: u32 = 0x0f0f_0f0f;

/// For each byte, the densities that its four pairs of bits add to four samples of 2 x 2 cells.
const PAIR_DENSITIES: [u32; 256] = {
    let mut table = [0; 256];
    let mut index = 0;
    while index < 256 * 8 {
        let (byte, bit) = (index / 8, index % 8);
        table[byte] += ((byte >> bit & 1) as u32 * (FULL_DENSITY as u32 / 4)) << (bit / 2 * 8);
        index += 1;
    }
    table
};

#[inline]
fn densities_of_twos(band: &[u32; 2]) -> [u8; 16] {
    let [upper, lower] = band.map(u32::to_le_bytes);
    let mut samples = [0; 16];
    for (four, (upper, lower)) in
        samples.as_chunks_mut().0.iter_mut().zip(upper.into_iter().zip(lower))
    {
        *four =
            (PAIR_DENSITIES[usize::from(upper)] + PAIR_DENSITIES[usize::from(lower)]).to_le_bytes();
    }
    samples
}

#[inline]
fn densities_of_fours(band: &[u32; 4]) -> [u8; 8] {
    let (even, odd) =
        band.iter().map(|&row| counts_of_nibbles(row)).fold((0, 0), |(even, odd), counts| {
            (even + (counts & LOW_NIBBLES), odd + (counts >> 4 & LOW_NIBBLES))
        });
    let spread = |bytes: u32| {
        let halves = (u64::from(bytes) << 16 | u64::from(bytes)) & 0x0000_ffff_0000_ffff;
        (halves << 8 | halves) & 0x00ff_00ff_00ff_00ff
    };
    ((spread(even) | spread(odd) << 8) * u64::from(FULL_DENSITY / 16)).to_le_bytes()
}

/// In each byte, the cells in that byte of all eight rows.
#[inline]
fn counts_of_eights(band: &[u32]) -> u32 {
    let of_bytes = |counts: u32| (counts + (counts >> 4)) & LOW_NIBBLES;
    band.iter().map(|&row| of_bytes(counts_of_nibbles(row))).sum()
}

#[inline]
fn densities_of_sixteens(band: &[u32; 16]) -> [u8; 2] {
    let [a, b, c, d] =
        (counts_of_eights(&band[..8]) + counts_of_eights(&band[8..])).to_le_bytes().map(u16::from);
    [a + b, c + d].map(|count| count.div_ceil(256 / u16::from(FULL_DENSITY)) as u8)
}

/// In each nibble, the number of its bits that are set.
#[inline]
fn counts_of_nibbles(row: u32) -> u32 {
    let pairs = row - (row >> 1 & 0x5555_5555);
    (pairs & 0x3333_3333) + (pairs >> 2 & 0x3333_3333)
}
