//! Copying squares between a [`Store`] and the nodes of a pattern.

use std::sync::Arc;

use hashbrown::HashMap;
use lidka_pattern::{
    Content, LEAF_LEVEL, LEAF_SIDE, Leaf, Node, NodeId, Plane, Square, check_cancelled,
};

use super::quad::Quad;
use super::store::{Full, Store};
use super::table::{EMPTY, Handle, LEASE};
use crate::Stop;

/// Room for everything that one pattern leaf can become.
const MARGIN: usize = 128 + LEASE as usize;
/// A subtree with fewer leaves is as quickly copied again as looked up.
const WORTH_A_LINK: u32 = 16;
/// Links that may pile up, beyond as many again as one copy needed, before all are dropped.
const SLACK: usize = 1 << 12;
/// A pattern node, with its links.
const BYTES_PER_LINK: usize = 220;

/// Why a pattern was not imported.
pub enum Unfinished {
    Full,
    Cancelled,
}

/// Which pattern nodes equal which handles, so that a copy skips what has not changed.
#[derive(Default)]
pub struct Links {
    handles: HashMap<NodeId, Handle>,
    nodes: HashMap<Handle, Arc<Node>>,
    /// Keeps every node in `handles` alive, so that no other can take its id.
    imported: Vec<Arc<Node>>,
    /// Pattern nodes copied since the links were last dropped.
    copied: usize,
    /// The most that one copy has added to that.
    largest_copy: usize,
}

impl Links {
    pub fn bytes(&self) -> usize {
        self.nodes.len() * BYTES_PER_LINK
    }

    pub fn import(
        &mut self,
        store: &mut Store,
        root: &Arc<Node>,
        stop: &Stop,
    ) -> Result<Handle, Unfinished> {
        self.copy(|links| {
            links.imported.push(Arc::clone(root));
            links.import_node(store, root, stop)
        })
    }

    /// `level` is at least that of a pattern's leaf.
    pub fn export(&mut self, store: &Store, root: Handle, level: u32) -> Square {
        self.copy(|links| links.export_node(store, root, level))
    }

    fn copy<T>(&mut self, copy: impl FnOnce(&mut Self) -> T) -> T {
        if self.copied > 4 * self.largest_copy + SLACK {
            *self = Self::default();
        }
        let before = self.copied;
        let copy = copy(self);
        self.copied += 1;
        self.largest_copy = self.largest_copy.max(self.copied - before);
        copy
    }

    fn import_node(
        &mut self,
        store: &mut Store,
        node: &Arc<Node>,
        stop: &Stop,
    ) -> Result<Handle, Unfinished> {
        if stop.is_cancelled() {
            return Err(Unfinished::Cancelled);
        }
        let is_linked = Arc::strong_count(node) > 1 || node.saturating_leaves() >= WORTH_A_LINK;
        if is_linked && let Some(&handle) = self.handles.get(&node.id()) {
            return Ok(handle);
        }
        let mut quarters = [EMPTY; 4];
        if let Content::Branch(children) = node.content() {
            for (quarter, child) in quarters.iter_mut().zip(children) {
                if let Some(child) = child {
                    *quarter = self.import_node(store, child, stop)?;
                }
            }
        }
        self.add_imported(store, node, quarters, is_linked).map_err(|Full| Unfinished::Full)
    }

    /// Apart from `import_node`, whose frame must stay small for the deepest patterns.
    #[inline(never)]
    fn add_imported(
        &mut self,
        store: &mut Store,
        node: &Node,
        quarters: [Handle; 4],
        is_linked: bool,
    ) -> Result<Handle, Full> {
        if store.spare() < MARGIN {
            store.grow(MARGIN)?;
            store.tidy(&|| false);
        }
        let handle = match node.content() {
            Content::Leaf(leaf) => import_cells(store, leaf, 0, 0, LEAF_LEVEL),
            Content::Branch(_) => store.join(Quad::new(quarters)),
        };
        if is_linked {
            self.handles.insert(node.id(), handle);
        }
        self.copied += 1;
        Ok(handle)
    }

    fn export_node(&mut self, store: &Store, handle: Handle, level: u32) -> Square {
        if handle == EMPTY {
            return None;
        }
        if let Some(node) = self.nodes.get(&handle) {
            return Some(Arc::clone(node));
        }
        check_cancelled();
        let mut children = [const { None }; 4];
        if level > LEAF_LEVEL {
            let quarters = store.quad(handle).quarters();
            quarters.iter().for_each(|&quarter| store.nodes.prefetch(quarter));
            for (child, &quarter) in children.iter_mut().zip(&quarters) {
                *child = self.export_node(store, quarter, level - 1);
            }
        }
        self.add_exported(store, handle, level, children)
    }

    /// Apart from `export_node`, whose frame must stay small for the deepest patterns.
    #[inline(never)]
    fn add_exported(
        &mut self,
        store: &Store,
        handle: Handle,
        level: u32,
        children: [Square; 4],
    ) -> Square {
        let node = if level > LEAF_LEVEL {
            Node::branch(children)?
        } else {
            let planes = &mut [[0; LEAF_SIDE]; 8][..store.leaves.planes()];
            export_cells(store, handle, 0, 0, LEAF_LEVEL, planes);
            Node::leaf(Leaf::from_planes(planes))?
        };
        if node.saturating_leaves() >= WORTH_A_LINK {
            self.handles.insert(node.id(), handle);
        }
        self.nodes.insert(handle, Arc::clone(&node));
        self.copied += 1;
        Some(node)
    }
}

/// The top-left cells of the quarters of the square at (x, y).
fn corners(x: usize, y: usize, level: u32) -> [(usize, usize); 4] {
    let half = 1 << (level - 1);
    [(x, y), (x + half, y), (x, y + half), (x + half, y + half)]
}

/// The square of `level` whose top-left is at (x, y) in a pattern's leaf.
pub fn import_cells(store: &Store, leaf: &Leaf, x: usize, y: usize, level: u32) -> Handle {
    if level == store.leaves.level() {
        return store.leaves.cut(leaf, x, y);
    }
    store.join(Quad::new(
        corners(x, y, level).map(|(x, y)| import_cells(store, leaf, x, y, level - 1)),
    ))
}

/// Adds a square to the planes of a pattern's leaf, with its top-left at (x, y).
pub fn export_cells(
    store: &Store,
    square: Handle,
    x: usize,
    y: usize,
    level: u32,
    to: &mut [Plane],
) {
    if square == EMPTY {
        return;
    }
    if level == store.leaves.level() {
        return store.leaves.paste(square, x, y, to);
    }
    for (quarter, (x, y)) in store.quad(square).quarters().into_iter().zip(corners(x, y, level)) {
        export_cells(store, quarter, x, y, level - 1, to);
    }
}
