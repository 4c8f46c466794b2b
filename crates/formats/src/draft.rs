//! What a reader finds in a file, before the rule is known and the cells are placed.

use std::sync::Arc;

use lidka_pattern::{BigPoint, Pattern, World};
use lidka_rules::{Grid, Rule, Topology};
use num_bigint::{BigInt, BigUint};

use crate::error::quoted;
use crate::number::{self, grouped};
use crate::{Document, Error, Metadata, Result, limits};

#[derive(Default)]
pub(crate) struct Draft {
    pub pattern: Pattern,
    pub placement: Placement,
    pub generation: BigUint,
    /// The rule as it is spelt, and its line.
    pub rule: Option<(String, usize)>,
    /// A whole `.rule` file that follows the cells.
    pub rule_file: Option<String>,
    /// The highest state above 1, and the line on which it first appears.
    pub highest_state: Option<(u8, usize)>,
    /// Whether a state that the rule lacks becomes 1, as in MCell, instead of being an error.
    pub forgive_states: bool,
    pub metadata: Metadata,
    pub warnings: Vec<String>,
}

/// How the coordinates of a draft's cells are meant.
#[derive(Default)]
pub(crate) enum Placement {
    /// As they are.
    #[default]
    Absolute,
    /// They count from this corner.
    Corner(BigPoint),
    /// They count from the corner of a box of this size, which a bounded grid centres.
    Loose { width: u64, height: u64 },
}

impl Draft {
    /// Cells in a box of the given size that have no position of their own.
    pub fn loose(pattern: Pattern, width: u64, height: u64) -> Self {
        Self { pattern, placement: Placement::Loose { width, height }, ..Self::default() }
    }

    /// Takes `Pos=x,y`, `Gen=n` and `Rule=r`, in any order, and skips other keys.
    pub fn add_settings(&mut self, text: &str, line: usize) -> Result<()> {
        let tight = text.replace(" =", "=").replace("= ", "=").replace(", ", ",");
        for (key, value) in tight.split_whitespace().filter_map(|word| word.split_once('=')) {
            match key.to_ascii_lowercase().as_str() {
                "pos" => self.placement = corner(value).map_err(|error| error.on_line(line))?,
                "gen" => self.set_generation(value, line)?,
                "rule" => self.rule = Some((value.to_owned(), line)),
                _ => {}
            }
        }
        Ok(())
    }

    pub fn set_generation(&mut self, text: &str, line: usize) -> Result<()> {
        self.generation = number::parse(text).map_err(|error| error.on_line(line))?;
        Ok(())
    }

    pub fn finish(mut self, rule: Arc<Rule>) -> Result<Document> {
        if self.metadata.comments.len() > limits::COMMENTS {
            let limit = grouped(&limits::COMMENTS);
            return Err(Error::too_large(format!("too many comments: the limit is {limit} lines")));
        }
        self.check_states(&rule)?;
        let pattern = match (rule.topology(), &self.placement) {
            (Topology::Bounded(grid), _) => self.place_on(grid, &rule),
            (Topology::Open, Placement::Corner(corner)) => self.pattern.shifted(corner),
            (Topology::Open, _) => self.pattern,
        };
        let world = World { pattern, rule, generation: self.generation };
        Ok(Document { world, metadata: self.metadata, warnings: self.warnings })
    }

    fn check_states(&mut self, rule: &Rule) -> Result<()> {
        let states = rule.states();
        match self.highest_state.filter(|&(state, _)| u16::from(state) >= states) {
            Some(_) if self.forgive_states => {
                let forgiven = |state| if u16::from(state) < states { state } else { 1 };
                self.pattern = self.pattern.map_states(forgiven);
                Ok(())
            }
            Some((state, line)) => {
                let last = states - 1;
                let cause = format!("state {state} is not in {rule}, which has states 0 to {last}");
                Err(Error::invalid(cause).on_line(line))
            }
            None => Ok(()),
        }
    }

    /// Places the cells as Golly does, dropping those that lie outside the grid.
    fn place_on(&mut self, grid: &Grid, rule: &Arc<Rule>) -> Pattern {
        let (left, top) = grid.corner();
        let placed = match &self.placement {
            Placement::Absolute => self.pattern.clone(),
            Placement::Corner(corner) => self.pattern.shifted(corner),
            &Placement::Loose { width, height } => {
                let centred = |size: u64, side: u32| {
                    let fits = size > 0 && (side == 0 || size <= side.into());
                    fits.then(|| -BigInt::from(size / 2))
                };
                let (x, y) = centred(width, grid.width)
                    .zip(centred(height, grid.height))
                    .unwrap_or((left.into(), top.into()));
                self.pattern.shifted(&BigPoint { x, y })
            }
        };
        let kept = World::new(placed, Arc::clone(rule)).clipped_to_grid().pattern;
        let dropped = self.pattern.population() - kept.population();
        if dropped > BigUint::ZERO {
            let dropped = grouped(&dropped);
            self.warnings.push(format!("cells outside the grid were dropped: {dropped}"));
        }
        kept
    }
}

fn corner(text: &str) -> Result<Placement> {
    let (x, y) = text.trim_end_matches(',').split_once(',').ok_or_else(|| {
        Error::invalid(format!("the position {} is not of the form x,y", quoted(text)))
    })?;
    Ok(Placement::Corner(BigPoint { x: number::signed(x)?, y: number::signed(y)? }))
}
