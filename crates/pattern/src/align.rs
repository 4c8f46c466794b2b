//! Cutting a square out of a pattern at any offset.

use hashbrown::HashMap;
use num_bigint::BigInt;

use crate::node::{id_of, inner_block, leaf_of, with_stack_for};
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

        let mut shifter = Shifter::new(&offset, top);
        for bit in (level..top).rev() {
            let (column, row) = shifter.bits[bit as usize];
            block = inner_block(block, column, row);
        }
        with_stack_for(level, || shifter.cut(block, level))
    }
}

struct Shifter {
    /// The bits of the offset, for x and y.
    bits: Vec<(usize, usize)>,
    /// Up to these levels, the offset is a whole number of nodes across and down.
    aligned: (u64, u64),
    within_leaf: (usize, usize),
    memo: HashMap<[Option<NodeId>; 4], Square>,
}

impl Shifter {
    fn new(offset: &BigPoint, levels: u32) -> Self {
        let bits: Vec<(usize, usize)> = (0..levels.into())
            .map(|bit| (offset.x.bit(bit).into(), offset.y.bit(bit).into()))
            .collect();
        let low = bits[..LEAF_LEVEL as usize].iter().rev();
        let aligned = |offset: &BigInt| offset.trailing_zeros().unwrap_or(u64::MAX);
        Self {
            within_leaf: low.fold((0, 0), |(x, y), (dx, dy)| (2 * x + dx, 2 * y + dy)),
            aligned: (aligned(&offset.x), aligned(&offset.y)),
            bits,
            memo: HashMap::new(),
        }
    }

    /// The square of `level` that starts at the offset within a 2 x 2 block of that level.
    fn cut(&mut self, mut block: [&Square; 4], level: u32) -> Square {
        let (whole_x, whole_y) = (self.aligned.0 >= level.into(), self.aligned.1 >= level.into());
        if whole_x && whole_y {
            return block[0].clone();
        }
        if whole_x {
            (block[1], block[3]) = (&None, &None);
        }
        if whole_y {
            (block[2], block[3]) = (&None, &None);
        }
        let key = block.map(id_of);
        if key == [None; 4] {
            return None;
        }
        if let Some(known) = self.memo.get(&key) {
            return known.clone();
        }
        let square = if level == LEAF_LEVEL {
            Node::leaf(self.cut_leaf(block.map(leaf_of)))
        } else {
            let (column, row) = self.bits[level as usize - 1];
            let mut children = [None, None, None, None];
            for (quadrant, child) in children.iter_mut().enumerate() {
                *child = self
                    .cut(inner_block(block, column + quadrant % 2, row + quadrant / 2), level - 1);
            }
            Node::branch(children)
        };
        self.memo.insert(key, square.clone());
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
