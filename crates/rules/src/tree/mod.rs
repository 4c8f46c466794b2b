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
/// The order in which tables are written. Few of their lines are left once the centre is known.
const RING_ORDER: [usize; 9] = [4, 1, 2, 5, 8, 7, 6, 3, 0];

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
    Ring(Tree),
    VonNeumann(Tree),
    Listed(Listed),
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
    /// The root is the last node.
    fn new(states: u16, mut entries: Vec<u32>) -> Self {
        let root = (entries.len() - usize::from(states)) as u32;
        // With this room to stray, a state that the rule lacks cannot cause a panic.
        entries.resize(entries.len().max(256) + 256, 0);
        Self { entries: entries.into(), root }
    }

    #[inline(always)]
    fn walk<const DEPTH: usize>(&self, order: [usize; DEPTH], cells: [u8; 9]) -> u8 {
        let step = |node: u32, cell: usize| self.entries[node as usize + usize::from(cells[cell])];
        order.into_iter().fold(self.root, step) as u8
    }
}

/// The result for each von Neumann neighbourhood, for rules with so few states that they can all
/// be listed. One load is quicker than five that wait for each other.
#[derive(Clone, PartialEq, Eq)]
struct Listed {
    results: Arc<[u8]>,
    /// What each cell's state is multiplied by, in [`VON_NEUMANN_ORDER`].
    places: [usize; 5],
}

impl Listed {
    const MOST_STATES: u16 = 12;

    fn new(tree: &Tree, states: usize) -> Self {
        let entries = |node: u32| &tree.entries[node as usize..][..states];
        let mut nodes = vec![tree.root];
        for _ in 1..VON_NEUMANN_ORDER.len() {
            nodes = nodes.into_iter().flat_map(entries).copied().collect();
        }
        let results = nodes.into_iter().flat_map(entries).map(|&state| state as u8).collect();
        Self { results, places: [4, 3, 2, 1, 0].map(|power| states.pow(power)) }
    }

    #[inline(always)]
    fn next(&self, [_, north, _, west, centre, east, _, south, _]: [u8; 9]) -> u8 {
        let place = |order: usize, state: u8| self.places[order] * usize::from(state);
        let index = place(0, north) + place(1, west) + place(2, east) + place(3, south);
        self.results.get(index + usize::from(centre)).copied().unwrap_or(0)
    }
}

impl TreeRule {
    /// `entries` are as in a [`Tree`], in Golly's order.
    pub(crate) fn from_entries(states: u16, corners: bool, entries: Vec<u32>) -> Self {
        let tree = Tree::new(states, entries);
        let lookup = match (corners, states) {
            (true, _) => Lookup::Moore(tree),
            (false, ..=Listed::MOST_STATES) => Lookup::Listed(Listed::new(&tree, states.into())),
            (false, _) => Lookup::VonNeumann(tree),
        };
        Self { states, lookup }
    }

    /// `None` if the table is too large both for a tree and to be searched.
    pub(crate) fn from_table(table: &Table) -> Option<Self> {
        let (states, corners) = (table.states, table.sees_corners());
        let order: &[usize] = if corners { &RING_ORDER } else { &VON_NEUMANN_ORDER };
        let lookup = match build::tree_entries(table, order) {
            Some(entries) if corners => Lookup::Ring(Tree::new(states, entries)),
            Some(entries) => return Some(Self::from_entries(states, false, entries)),
            None => Lookup::Table(Matcher::new(table)?.into()),
        };
        Some(Self { states, lookup })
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
        !matches!(self.lookup, Lookup::VonNeumann(_) | Lookup::Listed(_) | Lookup::Constructor(_))
    }

    /// The centre's next state. `cells` are in reading order: NW N NE W C E SW S SE.
    #[inline(always)]
    pub fn next(&self, cells: [u8; 9]) -> u8 {
        match &self.lookup {
            Lookup::Moore(tree) => tree.walk(MOORE_ORDER, cells),
            Lookup::Ring(tree) => tree.walk(RING_ORDER, cells),
            Lookup::VonNeumann(tree) => tree.walk(VON_NEUMANN_ORDER, cells),
            Lookup::Listed(listed) => listed.next(cells),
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
            Lookup::Ring(tree) => work.run(|cells| tree.walk(RING_ORDER, cells)),
            Lookup::VonNeumann(tree) => work.run(|cells| tree.walk(VON_NEUMANN_ORDER, cells)),
            Lookup::Listed(listed) => work.run(|cells| listed.next(cells)),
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
