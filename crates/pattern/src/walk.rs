//! Going through every leaf or cell, with machine integers for positions.

use crate::{BigPoint, Content, LEAF_SIDE, Leaf, Node, Pattern};

/// A cell at an offset from some anchor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    pub x: i64,
    pub y: i64,
    pub state: u8,
}

/// A leaf and the offset of its top-left cell from some anchor.
#[derive(Clone, Copy, Debug)]
pub struct PlacedLeaf<'a> {
    pub x: i64,
    pub y: i64,
    pub leaf: &'a Leaf,
}

/// Some offset from the anchor might not fit in 62 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the pattern is too wide, or too far away, to list cell by cell")]
pub struct TooFar;

impl Pattern {
    /// Every leaf that has a cell, by rows of leaves from the top, each row from the left. Shared
    /// leaves come once for each place, so check the population before going through all.
    pub fn leaves(
        &self,
        anchor: &BigPoint,
    ) -> Result<impl Iterator<Item = PlacedLeaf<'_>> + use<'_>, TooFar> {
        let mut bands = Vec::new();
        if let Some(root) = self.root() {
            let (x, y) = (&self.origin - anchor).to_i64().ok_or(TooFar)?;
            if x.unsigned_abs().max(y.unsigned_abs()) > 1 << 61 || root.level() > 61 {
                return Err(TooFar);
            }
            bands.push(Band { y, nodes: vec![(x, &**root)] });
        }
        Ok(std::iter::from_fn(move || next_band_of_leaves(&mut bands)).flat_map(
            |Band { y, nodes }| {
                nodes.into_iter().filter_map(move |(x, node)| match node.content() {
                    Content::Leaf(leaf) => Some(PlacedLeaf { x, y, leaf }),
                    Content::Branch(_) => None,
                })
            },
        ))
    }

    /// Every cell that is not in state 0, leaf by leaf.
    pub fn cells(&self, anchor: &BigPoint) -> Result<impl Iterator<Item = Cell> + use<'_>, TooFar> {
        Ok(self.leaves(anchor)?.flat_map(|PlacedLeaf { x, y, leaf }| {
            let (mut rows, mut row) = (leaf.occupied(), 0);
            std::iter::from_fn(move || {
                row = (row..LEAF_SIDE).find(|&row| rows[row] != 0)?;
                let column = rows[row].trailing_zeros() as usize;
                rows[row] &= rows[row] - 1;
                Some(Cell {
                    x: x + column as i64,
                    y: y + row as i64,
                    state: leaf.state(column, row),
                })
            })
        }))
    }
}

/// Nodes of one level that lie side by side, with the x of each.
struct Band<'a> {
    y: i64,
    nodes: Vec<(i64, &'a Node)>,
}

fn next_band_of_leaves<'a>(pending: &mut Vec<Band<'a>>) -> Option<Band<'a>> {
    loop {
        let band = pending.pop()?;
        let level = band.nodes[0].1.level();
        if level == crate::LEAF_LEVEL {
            return Some(band);
        }
        let half = 1 << (level - 1);
        for (first_quadrant, y) in [(2, band.y + half), (0, band.y)] {
            let mut nodes = Vec::with_capacity(2 * band.nodes.len());
            for &(x, node) in &band.nodes {
                if let Content::Branch(children) = node.content() {
                    let pair = [x, x + half].into_iter().zip(&children[first_quadrant..]);
                    nodes.extend(pair.filter_map(|(x, child)| Some((x, child.as_deref()?))));
                }
            }
            if !nodes.is_empty() {
                pending.push(Band { y, nodes });
            }
        }
    }
}
