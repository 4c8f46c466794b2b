//! Turns a table of clauses, of which the first to match wins, into a decision tree.
//!
//! A node is known by the clauses that can still match, each cut down to its *tail*: the cells yet
//! to be looked at, and its result. Equal tails are one, so the many images of a clause under a
//! symmetry collapse quickly on the way down.

use foldhash::HashMap;

/// Beyond these the tree is given up, and the table is searched instead.
const MOST_ENTRIES: usize = 1 << 22;
const MOST_STEPS: usize = 1 << 23;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct StateSet([u64; 4]);

impl StateSet {
    pub fn contains(&self, state: u8) -> bool {
        self.0[usize::from(state / 64)] >> (state % 64) & 1 == 1
    }
}

impl FromIterator<u8> for StateSet {
    fn from_iter<I: IntoIterator<Item = u8>>(states: I) -> Self {
        let mut set = Self::default();
        for state in states {
            set.0[usize::from(state / 64)] |= 1 << (state % 64);
        }
        set
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Clause {
    /// Which of the table's sets each cell must be in, in reading order.
    pub cells: [u32; 9],
    pub result: u8,
}

/// Where no clause matches, a cell keeps its state.
pub(crate) struct Table {
    pub states: u16,
    /// All different; the first are [`Table::ANY`] and those of [`Table::only`].
    pub sets: Vec<StateSet>,
    pub clauses: Vec<Clause>,
}

impl Table {
    /// The set of all states.
    pub const ANY: u32 = 0;

    /// The set that holds only `state`.
    pub fn only(state: u8) -> u32 {
        Self::ANY + 1 + u32::from(state)
    }

    pub fn all_states(&self) -> impl Iterator<Item = u8> + use<> {
        (0..=u8::MAX).take(self.states.into())
    }

    pub fn sees_corners(&self) -> bool {
        self.clauses.iter().any(|clause| [0, 2, 6, 8].map(|i| clause.cells[i]) != [Self::ANY; 4])
    }
}

#[derive(Clone, Copy)]
struct Tail {
    set: u32,
    /// The tail at the next level.
    rest: u32,
    result: u8,
    matches_all: bool,
}

#[derive(Default)]
struct Level {
    tails: Vec<Tail>,
    /// For each tail, the last list that it was put in.
    listed_in: Vec<usize>,
    node_of_list: HashMap<Vec<u32>, u32>,
    node_of_entries: HashMap<Vec<u32>, u32>,
}

struct Builder<'a> {
    table: &'a Table,
    levels: Vec<Level>,
    entries: Vec<u32>,
    steps: usize,
}

/// The tree that branches on the cells in `order`, which starts or ends with the centre, or `None`
/// if it would be too large.
pub(super) fn tree_entries(table: &Table, order: &[usize]) -> Option<Vec<u32>> {
    let mut clauses = table.clauses.clone();
    if order[0] == 4 {
        // The last level cannot see the centre, so it must be told to keep it.
        clauses.extend(table.all_states().map(|state| Clause {
            cells: std::array::from_fn(
                |cell| if cell == 4 { Table::only(state) } else { Table::ANY },
            ),
            result: state,
        }));
    }
    let mut levels: Vec<Level> = order.iter().map(|_| Level::default()).collect();
    let mut list: Vec<u32> = clauses.iter().map(|clause| clause.result.into()).collect();
    for depth in (0..order.len()).rev() {
        let mut known = HashMap::default();
        let mut tails = Vec::new();
        for (clause, tail) in clauses.iter().zip(&mut list) {
            let (set, rest) = (clause.cells[order[depth]], *tail);
            *tail = *known.entry((set, rest)).or_insert_with(|| {
                let below = levels.get(depth + 1).map(|level| level.tails[rest as usize]);
                let matches_all = set == Table::ANY && below.is_none_or(|tail| tail.matches_all);
                tails.push(Tail { set, rest, result: clause.result, matches_all });
                tails.len() as u32 - 1
            });
        }
        levels[depth].listed_in = vec![0; tails.len()];
        levels[depth].tails = tails;
    }
    let mut builder = Builder { table, levels, entries: Vec::new(), steps: 0 };
    builder.node(0, &list)?;
    Some(builder.entries)
}

impl Builder<'_> {
    fn node(&mut self, depth: usize, list: &[u32]) -> Option<u32> {
        if let Some(&node) = self.levels[depth].node_of_list.get(list) {
            return Some(node);
        }
        let mut entries = Vec::with_capacity(self.table.states.into());
        let mut narrowed = Vec::new();
        for state in self.table.all_states() {
            // Besides its list, an entry costs a few steps of hashing.
            self.steps += list.len() + 4;
            if self.steps > MOST_STEPS || self.entries.len() > MOST_ENTRIES {
                return None;
            }
            let (above, below) = self.levels.split_at_mut(depth + 1);
            let tails = list.iter().map(|&tail| &above[depth].tails[tail as usize]);
            let mut matching = tails.filter(|t| self.table.sets[t.set as usize].contains(state));
            entries.push(match below.first_mut() {
                None => matching.next().map_or(state, |tail| tail.result).into(),
                Some(below) => {
                    below.tidy(matching.map(|tail| tail.rest), self.steps, &mut narrowed);
                    self.node(depth + 1, &narrowed)?
                }
            });
        }
        let level = &mut self.levels[depth];
        let node = *level.node_of_entries.entry(entries).or_insert_with_key(|entries| {
            self.entries.extend(entries);
            (self.entries.len() - entries.len()) as u32
        });
        level.node_of_list.insert(list.to_vec(), node);
        Some(node)
    }
}

impl Level {
    /// Lists `tails` without those that can never be first, and in a standard order where order
    /// does not matter. `stamp` is new for each call.
    fn tidy(&mut self, tails: impl Iterator<Item = u32>, stamp: usize, list: &mut Vec<u32>) {
        list.clear();
        for tail in tails {
            if std::mem::replace(&mut self.listed_in[tail as usize], stamp) != stamp {
                list.push(tail);
            }
            if self.tails[tail as usize].matches_all {
                break;
            }
        }
        let result = |tail: &u32| self.tails[*tail as usize].result;
        list.chunk_by_mut(|a, b| result(a) == result(b)).for_each(<[u32]>::sort_unstable);
    }
}
