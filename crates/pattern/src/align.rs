//! Cutting a square out of a pattern at any offset.

use std::sync::Arc;

use hashbrown::HashMap;
use num_bigint::BigInt;

use crate::node::{id_of, inner_block, leaf_of, with_stack_for};
use crate::room::check_nodes;
use crate::{BigPoint, LEAF_LEVEL, Leaf, Node, NodeId, Pattern, Square};

impl Pattern {
    /// The square, 2^level cells wide, whose top-left cell is `corner`. Parts that already lie on
    /// its grid are shared rather than rebuilt. `level` is at least [`LEAF_LEVEL`].
    pub fn square(&self, corner: &BigPoint, level: u32) -> Square {
        let mut root = Some(self.root.clone()?);
        let top = self.level().max(level);
        for _ in self.level()..top {
            root = Node::branch([root, None, None, None]);
        }
        let offset = corner - &self.origin;
        // The square lies within a 2 x 2 block of root-sized squares, of which the root is one.
        let place =
            |offset: &BigInt| usize::try_from(-(offset >> top)).ok().filter(|&place| place < 2);
        let mut block = [&None; 4];
        block[2 * place(&offset.y)? + place(&offset.x)?] = &root;

        let mut shifter = Shifter::new(&offset, top, self.level());
        let mut block = Block { squares: block, is_alone: block.map(Option::is_some) };
        for bit in (level..top).rev() {
            let (column, row) = shifter.bits[bit as usize];
            block = block.inner(column, row, shifter.root_level);
        }
        with_stack_for(level, || shifter.cut(block, level))
    }
}

/// Two by two squares of one level.
#[derive(Clone, Copy)]
struct Block<'a> {
    squares: [&'a Square; 4],
    /// Whether each stands at only one place in the tree. If any does, the block cannot be met
    /// again; leaving those out of the memo spares a pattern that shares nothing most of its cost.
    is_alone: [bool; 4],
}

impl Block<'_> {
    fn inner(self, column: usize, row: usize, root_level: u32) -> Self {
        let squares = inner_block(self.squares, column, row);
        let is_alone = std::array::from_fn(|quadrant| {
            let parent = (row + quadrant / 2) / 2 * 2 + (column + quadrant % 2) / 2;
            let has_one_parent =
                |node: &Arc<Node>| Arc::strong_count(node) == 1 || node.level() == root_level;
            self.is_alone[parent] && squares[quadrant].as_ref().is_some_and(has_one_parent)
        });
        Self { squares, is_alone }
    }
}

struct Shifter {
    root_level: u32,
    built: usize,
    /// The bits of the offset, for x and y.
    bits: Vec<(usize, usize)>,
    /// Up to these levels, the offset is a whole number of nodes across and down.
    aligned: (u64, u64),
    within_leaf: (usize, usize),
    memo: HashMap<[Option<NodeId>; 4], Square>,
}

impl Shifter {
    fn new(offset: &BigPoint, levels: u32, root_level: u32) -> Self {
        let bits: Vec<(usize, usize)> = (0..levels.into())
            .map(|bit| (offset.x.bit(bit).into(), offset.y.bit(bit).into()))
            .collect();
        let low = bits[..LEAF_LEVEL as usize].iter().rev();
        let aligned = |offset: &BigInt| offset.trailing_zeros().unwrap_or(u64::MAX);
        Self {
            within_leaf: low.fold((0, 0), |(x, y), (dx, dy)| (2 * x + dx, 2 * y + dy)),
            aligned: (aligned(&offset.x), aligned(&offset.y)),
            bits,
            root_level,
            built: 0,
            memo: HashMap::new(),
        }
    }

    /// The square of `level` that starts at the offset within a 2 x 2 block of that level.
    fn cut(&mut self, mut block: Block<'_>, level: u32) -> Square {
        let (whole_x, whole_y) = (self.aligned.0 >= level.into(), self.aligned.1 >= level.into());
        if whole_x && whole_y {
            return block.squares[0].clone();
        }
        for (quadrant, is_unused) in [(1, whole_x), (2, whole_y), (3, whole_x || whole_y)] {
            if is_unused {
                (block.squares[quadrant], block.is_alone[quadrant]) = (&None, false);
            }
        }
        let (key, may_recur) = (block.squares.map(id_of), block.is_alone == [false; 4]);
        if key == [None; 4] {
            return None;
        }
        if may_recur && let Some(known) = self.memo.get(&key) {
            return known.clone();
        }
        let square = if level == LEAF_LEVEL {
            Node::leaf(self.cut_leaf(block.squares.map(leaf_of)))
        } else {
            let (column, row) = self.bits[level as usize - 1];
            let mut children = [None, None, None, None];
            for (quadrant, child) in children.iter_mut().enumerate() {
                let inner = block.inner(column + quadrant % 2, row + quadrant / 2, self.root_level);
                *child = self.cut(inner, level - 1);
            }
            Node::branch(children)
        };
        if may_recur {
            self.memo.insert(key, square.clone());
        }
        self.built += 1;
        check_nodes(self.built);
        square
    }

    #[inline(never)] // Keeps the recursion's frames small.
    fn cut_leaf(&self, block: [&Leaf; 4]) -> Leaf {
        let (dx, dy) = self.within_leaf;
        let planes = block.iter().map(|leaf| leaf.planes().len()).max().unwrap_or(1);
        Leaf::from_fn(planes, |bit| {
            let [nw, ne, sw, se] = block.map(|leaf| *leaf.plane(bit));
            let (west, east) = ([nw, sw], [ne, se]);
            let (west, east) = (&west.as_flattened()[dy..], &east.as_flattened()[dy..]);
            std::array::from_fn(|y| ((u64::from(east[y]) << 32 | u64::from(west[y])) >> dx) as u32)
        })
    }
}
