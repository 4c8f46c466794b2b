//! A tree and the place where it lies.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::Signed;

use crate::node::{child, inner_block, leaf_of};
use crate::{BigPoint, Cell, Combine, LEAF_LEVEL, Node, PatternBuilder, Square};

/// Cells on the plane. Cloning and shifting are cheap, and equality is by cells and their places.
#[derive(Clone, Default)]
pub struct Pattern {
    pub(crate) root: Square,
    pub(crate) origin: BigPoint,
}

impl Pattern {
    pub fn empty() -> Self {
        Self::default()
    }

    /// The pattern of `root` with its top-left cell at `origin`. Empty margins are trimmed, so the
    /// root that results may be smaller.
    pub fn new(mut root: Square, mut origin: BigPoint) -> Self {
        while let Some(level) =
            root.as_ref().map(|node| node.level()).filter(|&level| level > LEAF_LEVEL)
        {
            let Some((smaller, column, row)) = half_sized(&root, level) else { break };
            let offset = |quarters: usize| (BigInt::from(quarters) << level) >> 2;
            origin = &origin + &BigPoint::new(offset(column), offset(row));
            root = smaller;
        }
        Self { root, origin }
    }

    /// Cells in state 1 at the given places.
    pub fn from_points(points: impl IntoIterator<Item = (i64, i64)>) -> Self {
        Self::from_cells(points.into_iter().map(|(x, y)| Cell { x, y, state: 1 }))
    }

    /// Where two cells have one place, the later counts.
    pub fn from_cells(cells: impl IntoIterator<Item = Cell>) -> Self {
        let mut builder = PatternBuilder::new();
        for cell in cells {
            builder.set(cell.x, cell.y, cell.state);
        }
        builder.build(&BigPoint::ZERO)
    }

    pub fn root(&self) -> Option<&Arc<Node>> {
        self.root.as_ref()
    }

    /// The position of the root's top-left cell.
    pub fn origin(&self) -> &BigPoint {
        &self.origin
    }

    /// The root is 2^level cells wide.
    pub fn level(&self) -> u32 {
        self.root.as_ref().map_or(LEAF_LEVEL, |root| root.level())
    }

    pub fn is_empty(&self) -> bool {
        self.root.is_none()
    }

    /// The state of one cell.
    pub fn get(&self, cell: &BigPoint) -> u8 {
        let BigPoint { x, y } = cell - &self.origin;
        if x.is_negative() || y.is_negative() || x.bits().max(y.bits()) > self.level().into() {
            return 0;
        }
        let bits =
            |level: u32| (usize::from(x.bit(level.into())), usize::from(y.bit(level.into())));
        let mut square = &self.root;
        for (column, row) in (LEAF_LEVEL..self.level()).rev().map(bits) {
            square = child(square, 2 * row + column);
        }
        let (x, y) = (0..LEAF_LEVEL)
            .rev()
            .map(bits)
            .fold((0, 0), |(x, y), (dx, dy)| (2 * x + dx, 2 * y + dy));
        leaf_of(square).state(x, y)
    }

    #[must_use]
    pub fn shifted(&self, by: &BigPoint) -> Self {
        Self { root: self.root.clone(), origin: &self.origin + by }
    }

    /// Whether both are one tree in one place. This takes no time, and implies equality.
    pub fn is_same_tree(&self, other: &Self) -> bool {
        match (&self.root, &other.root) {
            (Some(a), Some(b)) => Arc::ptr_eq(a, b) && self.origin == other.origin,
            (a, b) => a.is_none() && b.is_none(),
        }
    }
}

/// A square of half the width that holds all of `root`, and its offset in quarters of the width.
fn half_sized(root: &Square, level: u32) -> Option<(Square, usize, usize)> {
    let children: [&Square; 4] = std::array::from_fn(|quadrant| child(root, quadrant));
    let present = |block: &[&Square; 4]| block.iter().filter(|square| square.is_some()).count();
    if present(&children) == 1 {
        let quadrant = children.iter().position(|square| square.is_some())?;
        return Some((children[quadrant].clone(), quadrant % 2 * 2, quadrant / 2 * 2));
    }
    if level == LEAF_LEVEL + 1 {
        return None;
    }
    let block_at = |(column, row)| inner_block(children, column, row);
    let grandchildren: usize =
        [(0, 0), (2, 0), (0, 2), (2, 2)].iter().map(|&at| present(&block_at(at))).sum();
    let (column, row) = [(1, 0), (0, 1), (2, 1), (1, 2), (1, 1)]
        .into_iter()
        .find(|&at| present(&block_at(at)) == grandchildren)?;
    Some((Node::branch(block_at((column, row)).map(Square::clone)), column, row))
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        let population = |pattern: &Self| pattern.root().map(|root| root.saturating_population());
        population(self) == population(other)
            && self.combine(other, Combine::Differences).is_empty()
    }
}

impl Eq for Pattern {}

impl Hash for Pattern {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.bounds(), self.fingerprint()).hash(state);
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const CELLS_SHOWN: usize = 400;
        write!(f, "Pattern of {} ", self.population())?;
        match self.cells(&BigPoint::ZERO) {
            Ok(cells) => f
                .debug_list()
                .entries(cells.take(CELLS_SHOWN).map(|c| (c.x, c.y, c.state)))
                .finish(),
            Err(_) => write!(f, "in {:?}", self.bounds()),
        }
    }
}
