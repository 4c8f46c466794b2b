//! A world, and the memory that keeping it costs.

use std::sync::Arc;

use foldhash::HashMap;

use lidka_pattern::{Content, NODE_BYTES, Node, NodeId, Pattern, World};
use num_bigint::BigUint;

/// A world that the timeline can return to.
#[derive(Clone)]
pub struct Checkpoint {
    pub(crate) world: World,
    pub(crate) bytes: usize,
    pub(crate) is_pinned: bool,
}

impl Checkpoint {
    /// Measures the whole pattern, so call it without holding a lock on the session.
    pub fn new(world: World) -> Self {
        Self { bytes: world.pattern.heap_bytes(), world, is_pinned: false }
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub(crate) fn generation(&self) -> &BigUint {
        &self.world.generation
    }

    pub(crate) fn pinned(self) -> Self {
        Self { is_pinned: true, ..self }
    }

    /// The checkpoint for an edit of this one, and the bytes that the two share. It takes time
    /// only for what the edit changed.
    pub(crate) fn edited(&self, world: World) -> (Self, usize) {
        let [lost, gained] =
            unshared_nodes(&self.world.pattern, &world.pattern).map(|nodes| nodes * NODE_BYTES);
        let shared = self.bytes.saturating_sub(lost);
        (Self { world, bytes: shared + gained, is_pinned: true }, shared)
    }
}

/// How many nodes only one of the trees has. They are compared level by level, so that a shared
/// subtree is never entered, wherever it lies.
fn unshared_nodes(old: &Pattern, new: &Pattern) -> [usize; 2] {
    let mut counts = [0, 0];
    let mut front = Front::default();
    for level in (0..=old.level().max(new.level())).rev() {
        for (node, side) in std::mem::take(&mut front).unshared() {
            counts[side] += 1;
            if let Content::Branch(children) = node.content() {
                children.iter().flatten().for_each(|child| front.meet(child, side));
            }
        }
        for (side, pattern) in [old, new].into_iter().enumerate() {
            if let Some(root) = pattern.root().filter(|root| root.level() == level) {
                front.meet(root, side);
            }
        }
    }
    counts
}

/// The nodes of one level, with the trees that they were met in.
#[derive(Default)]
struct Front<'a> {
    /// A node with one owner cannot be met twice, so it needs no looking up.
    met_once: Vec<(&'a Node, usize)>,
    others: HashMap<NodeId, (&'a Node, [bool; 2])>,
}

impl<'a> Front<'a> {
    fn meet(&mut self, node: &'a Arc<Node>, side: usize) {
        if Arc::strong_count(node) == 1 {
            self.met_once.push((node, side));
        } else {
            self.others.entry(node.id()).or_insert((node, [false; 2])).1[side] = true;
        }
    }

    fn unshared(self) -> impl Iterator<Item = (&'a Node, usize)> {
        let one_sided = self.others.into_values().filter(|(_, sides)| sides[0] != sides[1]);
        self.met_once
            .into_iter()
            .chain(one_sided.map(|(node, sides)| (node, usize::from(sides[1]))))
    }
}
