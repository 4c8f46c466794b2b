//! The nodes of a pattern's quadtree.

use std::sync::Arc;

use crate::{LEAF_LEVEL, Leaf};

/// Patterns are at most 2^4096 cells wide, which bounds recursion over them.
/// Whoever builds a tree from outside input refuses deeper ones.
pub const MAX_LEVEL: u32 = 4096;

/// What a two-state node takes, with its reference counts and the allocator's header.
pub const NODE_BYTES: usize = size_of::<Node>() + 32;

/// A square of cells; `None` is an empty square of any size.
pub type Square = Option<Arc<Node>>;

/// A square, 2^level cells wide, that has at least one cell.
#[derive(Debug)]
pub struct Node {
    content: Content,
    /// Saturates.
    population: u64,
    /// Saturates.
    leaves: u32,
    level: u16,
    full: bool,
}

/// What a node is made of.
#[derive(Debug)]
#[allow(
    clippy::large_enum_variant,
    reason = "most nodes are leaves; boxing would double the allocations"
)]
pub enum Content {
    Leaf(Leaf),
    /// NW, NE, SW, SE.
    Branch([Square; 4]),
}

/// Tells a node from all others for as long as it lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(usize);

impl Node {
    pub fn leaf(leaf: Leaf) -> Square {
        let population: u32 = leaf.occupied().iter().map(|row| row.count_ones()).sum();
        (population > 0).then(|| {
            Arc::new(Self {
                content: Content::Leaf(leaf),
                population: population.into(),
                leaves: 1,
                level: LEAF_LEVEL as u16,
                full: population == 1 << (2 * LEAF_LEVEL),
            })
        })
    }

    /// Joins four squares of one level: NW, NE, SW, SE.
    pub fn branch(children: [Square; 4]) -> Square {
        let present = || children.iter().flatten();
        let level = present().next()?.level + 1;
        debug_assert!(present().all(|child| child.level + 1 == level));
        Some(Arc::new(Self {
            population: present().fold(0, |sum, child| sum.saturating_add(child.population)),
            leaves: present().fold(0, |sum, child| sum.saturating_add(child.leaves)),
            level,
            full: present().filter(|child| child.full).count() == 4,
            content: Content::Branch(children),
        }))
    }

    #[inline]
    pub fn content(&self) -> &Content {
        &self.content
    }

    #[inline]
    pub fn level(&self) -> u32 {
        self.level.into()
    }

    /// The cells that are not in state 0, or `u64::MAX` if there are at least that many.
    #[inline]
    pub fn saturating_population(&self) -> u64 {
        self.population
    }

    /// The leaves that the node would have if none were shared, or `u32::MAX` if at least that.
    #[inline]
    pub fn saturating_leaves(&self) -> u32 {
        self.leaves
    }

    #[inline]
    pub fn id(&self) -> NodeId {
        NodeId(std::ptr::from_ref(self).addr())
    }

    /// Whether no cell is in state 0.
    pub(crate) fn is_full(&self) -> bool {
        self.full
    }
}

/// Runs a recursion over a tree of this level, on a stack of its own if the thread's is too small.
pub(crate) fn with_stack_for<R>(level: u32, recursion: impl FnOnce() -> R) -> R {
    const BYTES_PER_LEVEL: usize = 1024;
    let needed = level as usize * BYTES_PER_LEVEL;
    if level <= 64 { recursion() } else { stacker::maybe_grow(needed, 2 * needed, recursion) }
}

/// A quadrant of a square that is larger than a leaf.
pub(crate) fn child(square: &Square, quadrant: usize) -> &Square {
    match square.as_deref().map(Node::content) {
        Some(Content::Branch(children)) => &children[quadrant],
        _ => &None,
    }
}

/// The cells of a square that is the size of a leaf.
pub(crate) fn leaf_of(square: &Square) -> &Leaf {
    static EMPTY: Leaf = Leaf::EMPTY;
    match square.as_deref().map(Node::content) {
        Some(Content::Leaf(leaf)) => leaf,
        _ => &EMPTY,
    }
}

pub(crate) fn id_of(square: &Square) -> Option<NodeId> {
    square.as_deref().map(Node::id)
}

/// Within a 2 x 2 block of squares, the 2 x 2 block of their children whose top-left is in the
/// given column and row (0 to 2). Children beyond the block are empty.
pub(crate) fn inner_block(block: [&Square; 4], column: usize, row: usize) -> [&Square; 4] {
    std::array::from_fn(|quadrant| {
        let (x, y) = (column + quadrant % 2, row + quadrant / 2);
        child(block[y / 2 * 2 + x / 2], y % 2 * 2 + x % 2)
    })
}
