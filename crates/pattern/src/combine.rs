//! Set operations on patterns, and on a pattern and a rectangle.

use hashbrown::HashMap;
use num_bigint::BigInt;

use crate::node::{child, leaf_of, with_stack_for};
use crate::room::{check_level, check_nodes};
use crate::{BigPoint, BigRect, LEAF_LEVEL, LEAF_SIDE, Leaf, Node, NodeId, Pattern, Square};

/// How two patterns become one. A cell counts as present if its state is not 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combine {
    /// Cells of either; the second's state wins.
    Or,
    /// Cells of exactly one.
    Xor,
    /// Cells of the first where the second has one.
    And,
    /// Cells of the first where the second has none.
    Subtract,
    /// State 1 wherever the two states differ.
    Differences,
}

impl Pattern {
    /// A rectangle of cells in one state. Its cost depends only on the logarithm of its size.
    pub fn filled(rect: &BigRect, state: u8) -> Self {
        if rect.is_empty() {
            return Self::empty();
        }
        let level = rect.covering_level();
        check_level(level);
        let mut solid = Node::leaf(Leaf::from_states(&[[state; LEAF_SIDE]; LEAF_SIDE]));
        for _ in LEAF_LEVEL..level {
            solid = Node::branch(std::array::from_fn(|_| solid.clone()));
        }
        let reach: BigInt = (BigInt::from(1) << level) - 1;
        let far_origin = &rect.bottom_right() - &BigPoint { x: reach.clone(), y: reach };
        let near = Self { root: solid.clone(), origin: rect.top_left() };
        near.combine(&Self { root: solid, origin: far_origin }, Combine::And)
    }

    /// The cells inside a rectangle.
    #[must_use]
    pub fn clipped(&self, rect: &BigRect) -> Self {
        self.combine(&Self::filled(rect, 1), Combine::And)
    }

    /// The cells outside a rectangle.
    #[must_use]
    pub fn cleared(&self, rect: &BigRect) -> Self {
        self.combine(&Self::filled(rect, 1), Combine::Subtract)
    }

    /// Untouched parts are shared with the larger of the two, so a small edit is cheap.
    #[must_use]
    pub fn combine(&self, other: &Self, how: Combine) -> Self {
        let leaves = |pattern: &Self| pattern.root().map(|root| root.saturating_leaves());
        let (origin, level) = match how {
            Combine::And | Combine::Subtract => (self.origin.clone(), self.level()),
            _ if leaves(self) >= leaves(other) => self.grid_covering(other),
            _ => other.grid_covering(self),
        };
        let (first, second) = (self.square(&origin, level), other.square(&origin, level));
        let mut combiner = Combiner { how, memo: HashMap::new() };
        Self::new(with_stack_for(level, || combiner.squares(&first, &second, level)), origin)
    }

    /// The corner and level of a square on this tree's grid that holds both roots.
    fn grid_covering(&self, other: &Self) -> (BigPoint, u32) {
        let (mut origin, mut level) = (self.origin.clone(), self.level());
        if other.is_empty() {
            return (origin, level);
        }
        let other_side = BigInt::from(1) << other.level();
        loop {
            let side = BigInt::from(1) << level;
            let covers = |start: &BigInt, other: &BigInt| {
                start <= other && other + &other_side <= start + &side
            };
            if covers(&origin.x, &other.origin.x) && covers(&origin.y, &other.origin.y) {
                return (origin, level);
            }
            for (start, other) in
                [(&mut origin.x, &other.origin.x), (&mut origin.y, &other.origin.y)]
            {
                if other < start {
                    *start -= &side;
                }
            }
            level += 1;
            check_level(level);
        }
    }
}

struct Combiner {
    how: Combine,
    memo: HashMap<[Option<NodeId>; 2], Square>,
}

impl Combiner {
    fn squares(&mut self, first: &Square, second: &Square, level: u32) -> Square {
        use Combine::{And, Differences, Or, Subtract, Xor};
        let key = [first, second].map(crate::node::id_of);
        let covered = key[0] == key[1] || second.as_ref().is_some_and(|node| node.is_full());
        match (self.how, first, second) {
            (And | Subtract, None, _) | (And, _, None) => return None,
            (Or | Xor | Subtract, _, None) => return first.clone(),
            (Or | Xor, None, _) => return second.clone(),
            (Or, ..) if covered => return second.clone(),
            (And, ..) if covered => return first.clone(),
            (Subtract, ..) if covered => return None,
            (Xor | Differences, ..) if key[0] == key[1] => return None,
            _ => {}
        }
        if let Some(known) = self.memo.get(&key) {
            return known.clone();
        }
        let square = if level == LEAF_LEVEL {
            self.leaves(leaf_of(first), leaf_of(second))
        } else {
            let mut children = [None, None, None, None];
            for (quadrant, combined) in children.iter_mut().enumerate() {
                *combined =
                    self.squares(child(first, quadrant), child(second, quadrant), level - 1);
            }
            Node::branch(children)
        };
        self.memo.insert(key, square.clone());
        check_nodes(self.memo.len());
        square
    }

    #[inline(never)] // Keeps the recursion's frames small.
    fn leaves(&self, first: &Leaf, second: &Leaf) -> Square {
        let (in_first, in_second) = (first.occupied(), second.occupied());
        let leaf = Leaf::from_fn(first.planes().len().max(second.planes().len()), |bit| {
            let (a, b) = (first.plane(bit), second.plane(bit));
            std::array::from_fn(|y| match self.how {
                Combine::Or => a[y] & !in_second[y] | b[y],
                Combine::Xor => a[y] & !in_second[y] | b[y] & !in_first[y],
                Combine::And => a[y] & in_second[y],
                Combine::Subtract => a[y] & !in_second[y],
                Combine::Differences => a[y] ^ b[y],
            })
        });
        Node::leaf(if self.how == Combine::Differences {
            Leaf::from_plane(leaf.occupied())
        } else {
            leaf
        })
    }
}
