//! The collision preview: what a floating piece will become.

use lidka_pattern::{BigPoint, BigRect, Pattern, World};
use lidka_rules::{Grid, Joins, Topology};

use super::Viewer;
use crate::Session;
use crate::editing::grown;

const MOST_GENERATIONS: u32 = 100_000;
/// A larger piece would not be previewed before it had moved on.
const MOST_CELLS: u32 = 1_000_000;
/// More laps of a torus would only hatch it.
const MOST_LEGS: usize = 12;

/// What the host is asked to run for a preview.
pub struct Trial {
    /// The board with the piece landed, less what is too far away to matter.
    pub world: World,
    /// The piece alone, whose motion gives its path.
    pub piece: World,
    pub generations: u32,
    /// All that the piece can affect in that time; `None` on a bounded grid, whose edges may join.
    pub reach: Option<BigRect>,
}

impl Trial {
    /// The legs of a straight way that covers `travel` cells from `start`. It goes round a torus,
    /// and ends at any other edge, where a ship dies or turns.
    pub fn path(&self, start: BigPoint, travel: (i64, i64)) -> Vec<[BigPoint; 2]> {
        let Topology::Bounded(grid) = self.world.rule.topology() else {
            let end = &start + &BigPoint::new(travel.0, travel.1);
            return vec![[start, end]];
        };
        let steps = travel.0.abs().max(travel.1.abs());
        let travelled = |step| {
            let [x, y] = [travel.0, travel.1].map(|whole| whole * step / steps.max(1));
            BigPoint::new(x, y)
        };
        let (mut legs, mut origin, mut first) = (Vec::new(), start, 0);
        while first <= steps && legs.len() < MOST_LEGS {
            let at = |step| &origin + &travelled(step);
            let is_inside = |step| wrapped(grid, &at(step)) == Some(at(step));
            if !is_inside(first) {
                let Some(cell) = wrapped(grid, &at(first)).filter(|_| first > 0) else { break };
                origin = &cell - &travelled(first);
                continue;
            }
            let (mut last, mut beyond) = (first, steps + 1);
            while beyond - last > 1 {
                let middle = last.midpoint(beyond);
                (last, beyond) = if is_inside(middle) { (middle, beyond) } else { (last, middle) };
            }
            legs.push([at(first), at(last)]);
            first = beyond;
        }
        legs
    }
}

/// The cell itself if it is on the grid, and else the one that a torus joins it to.
fn wrapped(grid: &Grid, cell: &BigPoint) -> Option<BigPoint> {
    let joins = if let Joins::Torus { .. } = grid.joins { grid.joins } else { Joins::Plane };
    let corner = BigPoint::new(grid.corner().0, grid.corner().1);
    let (x, y) = (cell - &corner).to_i64()?;
    let (x, y) = Grid { joins, ..*grid }.resolve(x, y)?;
    Some(&corner + &BigPoint::new(x, y))
}

/// The outcome of a [`Trial`].
pub struct Forecast {
    pub ghost: Pattern,
    /// The ends of each straight leg of a moving piece's way; otherwise empty.
    pub path: Vec<[BigPoint; 2]>,
    pub caption: String,
}

impl Viewer {
    pub(super) fn set_preview(&mut self, generations: u32) {
        self.preferences.preview_generations = generations.clamp(1, MOST_GENERATIONS);
        self.seen.trial = None;
    }

    /// A trial of the floating piece, unless the last one still holds.
    pub fn next_trial(&mut self, session: &Session) -> Option<Trial> {
        let floating = self.floating.as_ref().filter(|_| self.preferences.preview)?;
        let state = Some((session.revision(), floating.changes));
        if std::mem::replace(&mut self.seen.trial, state) == state
            || floating.clip.world.pattern.population() > MOST_CELLS.into()
        {
            return None;
        }
        let generations = self.preferences.preview_generations;
        let mut world =
            floating.landed(session.world(), self.preferences.paste_mode).clipped_to_grid();
        let light = u64::from(generations) * u64::from(world.rule.reach());
        let reach =
            (*world.rule.topology() == Topology::Open).then(|| grown(&floating.clip.area, light));
        if let Some(reach) = &reach {
            world.pattern = world.pattern.clipped(&grown(reach, light));
        }
        let piece = World { generation: world.generation.clone(), ..floating.clip.world.clone() };
        let piece =
            crate::editing::under_rule(&piece, world.rule.with_topology(Topology::Open).into());
        Some(Trial { world, piece, generations, reach })
    }

    /// Shows the outcome of the last trial, or that there is none.
    pub fn set_forecast(&mut self, forecast: Option<Forecast>) {
        self.forecast = forecast;
        self.stale |= self.floating.is_some();
    }
}
