//! The collision preview: what a floating piece will become.

use lidka_pattern::{BigPoint, BigRect, Pattern, World};
use lidka_rules::Topology;

use super::Viewer;
use crate::Session;
use crate::editing::grown;

const MOST_GENERATIONS: u32 = 100_000;
/// A larger piece would not be previewed before it had moved on.
const MOST_CELLS: u32 = 1_000_000;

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

/// The outcome of a [`Trial`].
pub struct Forecast {
    pub ghost: Pattern,
    /// Where a moving piece starts and would end; otherwise empty.
    pub path: Vec<BigPoint>,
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
