//! The board as scripts see it.

use lidka_pattern::{BigPoint, BigRect, Content, LEAF_SIDE, Node, World};
use lidka_rules::{Rule, Topology};

use crate::protocol::{Area, Position, Reply};
use crate::{Refusal, Result};

/// JavaScript's numbers are exact only up to here.
const REACH: u64 = 1 << 53;
/// A coordinate of the widest pattern has about 1,233.
const MOST_DIGITS: usize = 1200;

/// The [`Reply::Universe`] for a world.
pub fn reply(world: &World, running: bool, selection: Option<&BigRect>) -> Reply {
    let within_reach = BigRect::new(-i128::from(REACH), -i128::from(REACH), 2 * REACH, 2 * REACH);
    let near = world.pattern.clipped(&within_reach);
    let mut cells = Vec::new();
    if let Some((root, (x, y))) = near.root().zip(near.origin().to_i64()) {
        collect(root, x, y, &mut cells);
    }
    cells.truncate(Reply::MAX_POSITIONS);
    cells.sort_unstable_by_key(|&(x, y)| (y, x));
    let population = world.pattern.population();
    // A wide neighbourhood may have a million cells, so there only the nearest eight count.
    let around =
        if world.rule.reach() == 1 { world.rule.neighbours() } else { Rule::life().neighbours() };
    Reply::Universe {
        generation: world.generation.to_string(),
        truncated: population != cells.len().into(),
        population: population.to_string(),
        rule: world.rule.to_string(),
        running,
        selection: selection.map(Area::from),
        positions: cells
            .into_iter()
            .map(|(x, y)| Position { x, y, n: live_neighbours(world, &around, x, y) })
            .collect(),
    }
}

/// Stops soon after it has enough, however many cells the node holds.
fn collect(node: &Node, x: i64, y: i64, cells: &mut Vec<(i64, i64)>) {
    match node.content() {
        _ if cells.len() >= Reply::MAX_POSITIONS => {}
        Content::Leaf(leaf) => {
            for (dy, row) in (0..).zip(leaf.occupied()) {
                cells.extend(
                    (0..LEAF_SIDE as i64)
                        .filter(|dx| row >> dx & 1 == 1)
                        .map(|dx| (x + dx, y + dy)),
                );
            }
        }
        Content::Branch(children) => {
            let half = 1 << (node.level() - 1);
            for (quadrant, child) in (0..).zip(children) {
                if let Some(child) = child {
                    collect(child, x + quadrant % 2 * half, y + quadrant / 2 * half, cells);
                }
            }
        }
    }
}

/// Looks across any joined edges.
fn live_neighbours(world: &World, around: &[(i32, i32)], x: i64, y: i64) -> u32 {
    let offsets = around.iter().map(|&(dx, dy)| (i64::from(dx), i64::from(dy)));
    let seen = offsets.filter_map(|(dx, dy)| match world.rule.topology() {
        Topology::Open => Some((x + dx, y + dy)),
        Topology::Bounded(grid) => {
            let (left, top) = grid.corner();
            grid.resolve(x + dx - left, y + dy - top).map(|(x, y)| (x + left, y + top))
        }
    });
    seen.map(|(x, y)| u32::from(world.rule.is_alive(world.pattern.get(&BigPoint::new(x, y))))).sum()
}

/// Reads a coordinate or a length.
pub fn integer<T: std::str::FromStr>(text: &str) -> Result<T> {
    if text.len() > MOST_DIGITS {
        return Err(Refusal(format!("A coordinate can have {MOST_DIGITS} digits at most.")));
    }
    text.parse().map_err(|_| Refusal(format!("{text:?} is not a coordinate or length.")))
}

impl From<&BigRect> for Area {
    fn from(BigRect { x, y, width, height }: &BigRect) -> Self {
        Self {
            x: x.to_string(),
            y: y.to_string(),
            width: width.to_string(),
            height: height.to_string(),
        }
    }
}

impl TryFrom<Area> for BigRect {
    type Error = Refusal;

    fn try_from(Area { x, y, width, height }: Area) -> Result<Self> {
        let area = Self {
            x: integer(&x)?,
            y: integer(&y)?,
            width: integer(&width)?,
            height: integer(&height)?,
        };
        if area.is_empty() {
            Err(Refusal::new("An area must be at least one cell wide and high."))
        } else {
            Ok(area)
        }
    }
}
