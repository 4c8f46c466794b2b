//! A rule: its name, its compiled form, its grid and its looks.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use crate::looks::Looks;
use crate::tree::Overlay;
use crate::{
    Grid, Joins, LocalRule, NeighbourhoodTable, RangeRule, Rgb, RuleError, Tiling, Topology,
    TreeRule,
};

/// What happens to a cell, and on which grid.
///
/// It prints as the canonical string, which Golly reads. Colours and state names play no part in
/// equality.
#[derive(Clone)]
pub struct Rule {
    pub(crate) name: String,
    transition: Transition,
    topology: Topology,
    pub(crate) looks: Looks,
    /// Which of the 3 x 3 cells the rule is written over, as the bits of a table index.
    pub(crate) sight: usize,
    pub(crate) source: Option<Arc<str>>,
    /// The range of a rule written in Larger than Life notation, which limits its grids.
    pub(crate) written_range: Option<u32>,
}

/// The few forms that engines know. All of them leave empty space empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Transition {
    /// Life-like, isotropic, MAP, Wolfram and Generations rules.
    Local(LocalRule),
    /// Tables, trees, History, Super, Investigator and the JvN family.
    Tree(TreeRule),
    /// Larger than Life and HROT.
    Range(RangeRule),
}

impl Rule {
    pub(crate) fn new(name: String, transition: Transition, looks: Looks) -> Self {
        Self {
            name,
            transition,
            topology: Topology::Open,
            looks,
            sight: 0b111_111_111,
            source: None,
            written_range: None,
        }
    }

    pub(crate) fn seeing(self, sight: usize) -> Self {
        Self { sight, ..self }
    }

    /// Conway's Life on the open plane.
    pub fn life() -> Self {
        let table = NeighbourhoodTable::totalistic(1 << 3, 1 << 2 | 1 << 3);
        Self::new("B3/S23".into(), Transition::Local(LocalRule::new(table, 2)), Looks::default())
    }

    /// The canonical string without the grid.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn transition(&self) -> &Transition {
        &self.transition
    }

    pub fn topology(&self) -> &Topology {
        &self.topology
    }

    /// The number of states, from 2 to 256.
    pub fn states(&self) -> u16 {
        match &self.transition {
            Transition::Local(local) => local.states,
            Transition::Tree(tree) => tree.states(),
            Transition::Range(range) => range.states,
        }
    }

    /// How many cells an effect can travel along an axis in one generation.
    pub fn reach(&self) -> u32 {
        match &self.transition {
            Transition::Range(range) => range.reach(),
            _ => 1,
        }
    }

    /// Whether steps from even and from odd generations differ, as under most B0 rules.
    pub fn alternates(&self) -> bool {
        match &self.transition {
            Transition::Local(local) => local.tables[0] != local.tables[1],
            Transition::Tree(_) => false,
            Transition::Range(range) => range.sums[0] != range.sums[1],
        }
    }

    /// Whether cells in `state` count as live neighbours, rather than as traces or markers.
    pub fn is_alive(&self, state: u8) -> bool {
        match &self.transition {
            Transition::Tree(tree) => match tree.overlay() {
                Some(Overlay::History | Overlay::Super) => state % 2 == 1,
                Some(Overlay::Investigator) => state == 1,
                None => state != 0,
            },
            _ => state == 1,
        }
    }

    /// The offsets, in reading order, of the cells that one with even x + y looks at.
    pub fn neighbours(&self) -> Vec<(i32, i32)> {
        let reach = self.reach().cast_signed();
        let offsets = (-reach..=reach).flat_map(|dy| (-reach..=reach).map(move |dx| (dx, dy)));
        let looks_at = |&(dx, dy): &(i32, i32)| match &self.transition {
            _ if (dx, dy) == (0, 0) => false,
            Transition::Range(range) => range.weight(dx, dy) != 0,
            _ => self.sight >> (4 - 3 * dy - dx) & 1 == 1,
        };
        offsets.filter(looks_at).collect()
    }

    /// The next state of one cell, given the state at each offset from it. This is for explaining
    /// a step, not for taking one. `odd_cell` matters only under [`Tiling::Triangular`].
    pub fn next_state(
        &self,
        odd_generation: bool,
        odd_cell: bool,
        state_at: impl Fn(i32, i32) -> u8,
    ) -> u8 {
        let square = || std::array::from_fn(|i| state_at(i as i32 % 3 - 1, i as i32 / 3 - 1));
        match &self.transition {
            Transition::Local(local) => local.next(square(), odd_generation),
            Transition::Tree(tree) => tree.next(square()),
            Transition::Range(range) => {
                let flip = if range.triangular && odd_cell { -1 } else { 1 };
                let share =
                    |(dx, dy)| range.weight(dx, dy) * range.state_weight(state_at(dx, flip * dy));
                let sum = self.neighbours().into_iter().chain([(0, 0)]).map(share).sum();
                range.next(state_at(0, 0), sum, odd_generation)
            }
        }
    }

    /// The text of the `.rule` file that defines this rule, or `None` if it is built in. Store it
    /// beside the rule's string, and give it back through [`Rule::parse_with`].
    pub fn source(&self) -> Option<&str> {
        self.source.as_deref()
    }

    /// The colour of `state`, or `None` where the rule leaves that to the theme: usually the
    /// background, and the live cells of a two-state rule.
    pub fn colour(&self, state: u8) -> Option<Rgb> {
        self.looks.colour(state, self.states())
    }

    /// What to call `state` in a palette.
    pub fn state_name(&self, state: u8) -> Cow<'_, str> {
        let counts_state_one = !matches!(self.transition, Transition::Tree(_));
        match (self.looks.names.get(&state), state) {
            (Some(name), _) => Cow::Borrowed(name),
            (None, 0) if counts_state_one => "dead".into(),
            (None, 1) if counts_state_one => "alive".into(),
            (None, _) if counts_state_one => format!("dying {}", state - 1).into(),
            (None, _) => format!("state {state}").into(),
        }
    }

    /// The shape of the cells that the neighbourhood stands for.
    pub fn tiling(&self) -> Tiling {
        self.looks.tiling
    }

    /// Whether the rule is best shown on hexagons. A cell's NE and SW are then not its neighbours.
    pub fn is_hexagonal(&self) -> bool {
        self.tiling() == Tiling::Hexagonal
    }

    /// The same rule on another grid. For a grid that a user chose, see [`Rule::on_grid`].
    #[must_use]
    pub fn with_topology(&self, topology: Topology) -> Self {
        Self { topology, ..self.clone() }
    }

    /// The same rule on another grid, within Golly's limits for Larger than Life: planes and
    /// unshifted tori only, whose sides are raised to twice the range.
    pub fn on_grid(&self, topology: Topology) -> Result<Self, RuleError> {
        let (Some(range), Topology::Bounded(grid)) = (self.written_range, topology) else {
            return Ok(self.with_topology(topology));
        };
        if !matches!(grid.joins, Joins::Plane | Joins::Torus { shift_x: 0, shift_y: 0 }) {
            let text = format!("{}{topology}", self.name);
            let message = "Larger than Life runs only on a plane (P) or an unshifted torus (T)";
            return Err(RuleError::syntax(&text, self.name.len() + 1, message));
        }
        let (width, height) = (grid.width.max(2 * range), grid.height.max(2 * range));
        Ok(self.with_topology(Topology::Bounded(Grid { width, height, ..grid })))
    }

    /// The History rule that runs like this one, if there is one. A state `s` of this rule becomes
    /// `u8::from(self.is_alive(s))`, unless this is a History rule already.
    pub fn with_history(&self) -> Option<Self> {
        let plain = self.without_history().unwrap_or_else(|| self.clone());
        let rule = crate::notation::parse(&format!("{}History", plain.name), usize::MAX).ok()?;
        Some(rule.with_topology(self.topology))
    }

    /// The two-state rule beneath a History, Super or Investigator rule. A state `s` becomes
    /// `u8::from(self.is_alive(s))`.
    pub fn without_history(&self) -> Option<Self> {
        let Transition::Tree(tree) = &self.transition else { return None };
        let plain = self.name.strip_suffix(tree.overlay()?.suffix())?;
        Some(crate::notation::parse(plain, usize::MAX).ok()?.with_topology(self.topology))
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::life()
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, self.topology, &self.transition)
            == (&other.name, other.topology, &other.transition)
    }
}

impl Eq for Rule {}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.name, self.topology)
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rule({self})")
    }
}
