//! Questions about a whole pattern.

use std::hash::BuildHasher;

use hashbrown::{HashMap, HashSet};
use num_bigint::BigUint;

use crate::node::with_stack_for;
use crate::{
    BigRect, Content, LEAF_SIDE, Leaf, NODE_BYTES, Node, NodeId, Pattern, Plane, Quadtree,
    bounds_within,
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
        Some(bounds_within(&**self.root()?, self.level()).shifted(&self.origin))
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

impl Quadtree for &Node {
    fn identity(self) -> impl Ord {
        self.id()
    }

    fn quarters(self) -> [Option<Self>; 4] {
        match self.content() {
            Content::Branch(children) => children.each_ref().map(Option::as_deref),
            Content::Leaf(_) => [None; 4],
        }
    }

    fn occupied(self) -> Plane {
        match self.content() {
            Content::Leaf(leaf) => leaf.occupied(),
            Content::Branch(_) => [0; LEAF_SIDE],
        }
    }
}
