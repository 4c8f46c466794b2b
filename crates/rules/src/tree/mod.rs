//! Multi-state rules on the 3 x 3 neighbourhood.

mod build;
mod hutton;
mod matcher;
mod overlay;
mod von_neumann;

use std::fmt;
use std::sync::Arc;

use crate::NeighbourhoodTable;
pub(crate) use build::{Clause, StateSet, Table};
use matcher::Matcher;
use overlay::Overlaid;
pub(crate) use overlay::Overlay;
use von_neumann::Constructor;
pub(crate) use von_neumann::Variant;

/// The cells that a tree branches on, in Golly's order, as indices in reading order.
const MOORE_ORDER: [usize; 9] = [0, 2, 6, 8, 1, 3, 5, 7, 4];
const VON_NEUMANN_ORDER: [usize; 5] = [1, 3, 5, 7, 4];

/// A rule that sees the states of all 3 x 3 cells. A clone is cheap.
///
/// ```
/// # use lidka_rules::{Rule, Transition};
/// let rule: Rule = "WireWorld".parse()?;
/// let Transition::Tree(tree) = rule.transition() else { unreachable!() };
/// // An electron's head moves into the wire beside it.
/// assert_eq!(tree.next([0, 0, 0, 1, 3, 3, 0, 0, 0]), 1);
/// # Ok::<(), lidka_rules::RuleError>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct TreeRule {
    states: u16,
    lookup: Lookup,
}

#[derive(Clone, PartialEq, Eq)]
enum Lookup {
    Moore(Tree),
    VonNeumann(Tree),
    /// A table whose tree would be too large.
    Table(Arc<Matcher>),
    Overlaid(Overlaid),
    Constructor(Constructor),
}

/// A decision tree laid flat: a node is the index of its first entry, and has one entry for each
/// state. An entry is a node, or at the last level the new state.
#[derive(Clone, PartialEq, Eq)]
struct Tree {
    entries: Arc<[u32]>,
    root: u32,
}

impl Tree {
    #[inline(always)]
    fn walk<const DEPTH: usize>(&self, order: [usize; DEPTH], cells: [u8; 9]) -> u8 {
        let step = |node: u32, cell: usize| self.entries[node as usize + usize::from(cells[cell])];
        order.into_iter().fold(self.root, step) as u8
    }
}

impl TreeRule {
    /// `entries` are as in a [`Tree`], with the root last.
    pub(crate) fn from_entries(states: u16, corners: bool, mut entries: Vec<u32>) -> Self {
        let root = (entries.len() - usize::from(states)) as u32;
        // With this room to stray, a state that the rule lacks cannot cause a panic.
        entries.resize(entries.len().max(256) + 256, 0);
        let tree = Tree { entries: entries.into(), root };
        Self {
            states,
            lookup: if corners { Lookup::Moore(tree) } else { Lookup::VonNeumann(tree) },
        }
    }

    /// `None` if the table is too large both for a tree and to be searched.
    pub(crate) fn from_table(table: &Table) -> Option<Self> {
        let corners = table.sees_corners();
        let order: &[usize] = if corners { &MOORE_ORDER } else { &VON_NEUMANN_ORDER };
        Some(match build::tree_entries(table, order) {
            Some(entries) => Self::from_entries(table.states, corners, entries),
            None => {
                Self { states: table.states, lookup: Lookup::Table(Matcher::new(table)?.into()) }
            }
        })
    }

    /// `cells` has the bits of a table index that matter.
    pub(crate) fn overlaid(overlay: Overlay, table: NeighbourhoodTable, cells: usize) -> Self {
        let lookup = Lookup::Overlaid(Overlaid::new(overlay, table, cells));
        Self { states: overlay.states(), lookup }
    }

    pub(crate) fn von_neumann(variant: Variant) -> Self {
        Self { states: variant.states(), lookup: Lookup::Constructor(Constructor::new(variant)) }
    }

    pub(crate) fn overlay(&self) -> Option<Overlay> {
        match &self.lookup {
            Lookup::Overlaid(overlaid) => Some(overlaid.overlay),
            _ => None,
        }
    }

    pub fn states(&self) -> u16 {
        self.states
    }

    /// False if only the centre and its N, W, E and S matter.
    pub fn sees_corners(&self) -> bool {
        !matches!(self.lookup, Lookup::VonNeumann(_) | Lookup::Constructor(_))
    }

    /// The centre's next state. `cells` are in reading order: NW N NE W C E SW S SE.
    #[inline(always)]
    pub fn next(&self, cells: [u8; 9]) -> u8 {
        match &self.lookup {
            Lookup::Moore(tree) => tree.walk(MOORE_ORDER, cells),
            Lookup::VonNeumann(tree) => tree.walk(VON_NEUMANN_ORDER, cells),
            Lookup::Table(matcher) => matcher.next(cells),
            Lookup::Overlaid(overlaid) => overlaid.next(cells),
            Lookup::Constructor(constructor) => constructor.next(cells),
        }
    }

    /// Runs `work` with [`TreeRule::next`] as a function that is specialised to this kind of
    /// rule, which keeps the choice out of a hot loop.
    #[inline(always)]
    pub fn specialise<W: TreeWork>(&self, work: W) -> W::Output {
        match &self.lookup {
            Lookup::Moore(tree) => work.run(|cells| tree.walk(MOORE_ORDER, cells)),
            Lookup::VonNeumann(tree) => work.run(|cells| tree.walk(VON_NEUMANN_ORDER, cells)),
            Lookup::Table(matcher) => work.run(|cells| matcher.next(cells)),
            Lookup::Overlaid(overlaid) => work.run(|cells| overlaid.next(cells)),
            Lookup::Constructor(constructor) => work.run(|cells| constructor.next(cells)),
        }
    }
}

/// A loop over many cells, for [`TreeRule::specialise`].
pub trait TreeWork {
    type Output;

    fn run(self, next: impl Fn([u8; 9]) -> u8) -> Self::Output;
}

impl fmt::Debug for TreeRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TreeRule").field("states", &self.states).finish_non_exhaustive()
    }
}
