//! Questions about a whole pattern.

use std::hash::BuildHasher;

use hashbrown::{HashMap, HashSet};
use num_bigint::{BigInt, BigUint};

use crate::node::with_stack_for;
use crate::{
    BigPoint, BigRect, Content, LEAF_SIDE, Leaf, NODE_BYTES, Node, NodeId, Pattern, Plane,
};

impl Pattern {
    /// The number of cells that are not in state 0.
    pub fn population(&self) -> BigUint {
        self.root().map_or(BigUint::ZERO, |root| {
            with_stack_for(root.level(), || exact_population(root, &mut HashMap::new()))
        })
    }

    /// The smallest rectangle that holds every cell.
    pub fn bounds(&self) -> Option<BigRect> {
        let root = self.root()?;
        let corner =
            |far| &self.origin + &BigPoint::new(edge(root, Axis::X, far), edge(root, Axis::Y, far));
        Some(BigRect::spanning(&corner(false), &corner(true)))
    }

    /// The highest state of any cell.
    pub fn highest_state(&self) -> u8 {
        let mut highest = 0;
        self.for_each_distinct_node(|node| {
            if let Content::Leaf(leaf) = node.content() {
                highest = highest.max(highest_state(leaf));
            }
        });
        highest
    }

    /// The memory that the tree takes, counting each shared part once.
    pub fn heap_bytes(&self) -> usize {
        let mut bytes = 0;
        self.for_each_distinct_node(|node| bytes += node_bytes(node));
        bytes
    }

    /// A hash of the cells that ignores where the pattern lies.
    pub fn fingerprint(&self) -> u64 {
        let square = self
            .bounds()
            .and_then(|bounds| self.square(&bounds.top_left(), bounds.covering_level()));
        square.map_or(0, |node| {
            with_stack_for(node.level(), || fingerprint(&node, &mut HashMap::new()))
        })
    }

    fn for_each_distinct_node(&self, mut visit: impl FnMut(&Node)) {
        let mut seen = HashSet::new();
        let mut pending: Vec<_> = self.root().into_iter().collect();
        while let Some(node) = pending.pop() {
            // A node with one owner cannot be met twice.
            if std::sync::Arc::strong_count(node) == 1 || seen.insert(node.id()) {
                visit(node);
                if let Content::Branch(children) = node.content() {
                    pending.extend(children.iter().flatten());
                }
            }
        }
    }
}

fn node_bytes(node: &Node) -> usize {
    let planes = match node.content() {
        Content::Leaf(leaf) if leaf.planes().len() > 1 => size_of_val(leaf.planes()),
        _ => 0,
    };
    NODE_BYTES + planes
}

fn exact_population(node: &Node, memo: &mut HashMap<NodeId, BigUint>) -> BigUint {
    match node.content() {
        Content::Branch(children) if node.saturating_population() == u64::MAX => {
            if let Some(known) = memo.get(&node.id()) {
                return known.clone();
            }
            let mut sum = BigUint::ZERO;
            for child in children.iter().flatten() {
                sum += exact_population(child, memo);
            }
            memo.insert(node.id(), sum.clone());
            sum
        }
        _ => node.saturating_population().into(),
    }
}

fn highest_state(leaf: &Leaf) -> u8 {
    let mut candidates: Plane = [!0; LEAF_SIDE];
    leaf.planes().iter().rev().fold(0, |state, plane| {
        let with_bit: Plane = std::array::from_fn(|y| candidates[y] & plane[y]);
        let found = with_bit != [0; LEAF_SIDE];
        if found {
            candidates = with_bit;
        }
        state << 1 | u8::from(found)
    })
}

fn fingerprint(node: &Node, memo: &mut HashMap<NodeId, u64>) -> u64 {
    let hasher = foldhash::quality::FixedState::default();
    if let Some(&known) = memo.get(&node.id()) {
        return known;
    }
    let hash = match node.content() {
        Content::Leaf(leaf) => {
            let used = (u8::BITS - highest_state(leaf).leading_zeros()) as usize;
            hasher.hash_one(&leaf.planes()[..used])
        }
        Content::Branch(children) => {
            let mut hashes = [0; 4];
            for (hash, child) in hashes.iter_mut().zip(children) {
                *hash = child.as_ref().map_or(0, |child| fingerprint(child, memo));
            }
            hasher.hash_one(hashes)
        }
    };
    memo.insert(node.id(), hash);
    hash
}

#[derive(Clone, Copy)]
enum Axis {
    X,
    Y,
}

/// The least coordinate of any cell, or the greatest if `far`. Only the nodes along that edge
/// are visited.
fn edge(root: &Node, axis: Axis, far: bool) -> BigInt {
    let halves = match axis {
        Axis::X => [[0, 2], [1, 3]],
        Axis::Y => [[0, 1], [2, 3]],
    };
    let mut position = BigInt::ZERO;
    let mut front = vec![root];
    let mut next = Vec::new();
    while let Content::Branch(_) = front[0].content() {
        for half in [far, !far] {
            for node in &front {
                if let Content::Branch(children) = node.content() {
                    next.extend(
                        halves[usize::from(half)].iter().filter_map(|&at| children[at].as_deref()),
                    );
                }
            }
            if !next.is_empty() {
                position.set_bit((front[0].level() - 1).into(), half);
                break;
            }
        }
        next.sort_unstable_by_key(|node| node.id());
        next.dedup_by_key(|node| node.id());
        std::mem::swap(&mut front, &mut next);
        next.clear();
    }
    let mut used = 0u32;
    for node in front {
        if let Content::Leaf(leaf) = node.content() {
            for (y, row) in leaf.occupied().into_iter().enumerate() {
                used |= match axis {
                    Axis::X => row,
                    Axis::Y => u32::from(row != 0) << y,
                };
            }
        }
    }
    position + if far { used.ilog2() } else { used.trailing_zeros() }
}
