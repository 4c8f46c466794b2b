//! Reporting the engine's tiles, for the overlay that shows the universe at work.

use std::sync::Arc;

use lidka_engines::{EngineChoice, TileReport};
use lidka_pattern::{BigRect, World};
use lidka_rules::Topology;
use num_bigint::BigUint;

use super::Worker;
use crate::threads::catch;
use crate::universe::{State, Tiles};

const MOST_TILES_SHOWN: usize = 4000;

impl Worker {
    /// HashLife has no tiles to show, so while anyone has the overlay on, work that tiles can do
    /// with ease is given to them.
    pub(super) fn pick_engine(&mut self, state: &State, world: &World, by: &BigUint) {
        const MOST_LEAVES: u32 = 1 << 14;
        const HIGHEST_LEVEL: u32 = 24;
        const LONGEST_STEP: u32 = 256;
        let is_watched = state.watchers.iter().any(|watcher| watcher.overlay.is_some());
        let is_easy = *world.rule.topology() == Topology::Open
            && *by <= LONGEST_STEP.into()
            && !(state.session.is_running() && state.session.speed.is_unlimited())
            && world.pattern.level() <= HIGHEST_LEVEL
            && world.pattern.root().is_none_or(|root| root.saturating_leaves() <= MOST_LEAVES);
        let choice = match self.universe.engine_options.engine {
            EngineChoice::Auto if is_watched && is_easy => EngineChoice::Tiles,
            chosen => chosen,
        };
        self.must_switch |= std::mem::replace(&mut self.choice, choice) != choice;
    }

    /// An engine that fails here reports no tiles; the next step will say what is wrong.
    pub(super) fn report_tiles(
        &mut self,
        world: &World,
        revision: u64,
        areas: Vec<(u64, BigRect)>,
    ) {
        let universe = Arc::clone(&self.universe);
        for (id, area) in areas {
            let report = catch(|| {
                let engine = self.engine_holding(world).ok()?;
                Some((engine.tiles(&area, MOST_TILES_SHOWN), engine.stats()))
            });
            let report = report.ok().flatten();
            self.must_switch |= report.is_none();
            let (tiles, stats) = report.unwrap_or_default();
            let tiles = tiles.into_iter().map(|TileReport { area, awake }| (area, awake)).collect();
            let mut state = universe.state();
            state.activity.stats = stats;
            if let Some(watcher) = state.watcher(id) {
                watcher.tiles = Some(Arc::new(Tiles { revision, area, tiles }));
            }
        }
        universe.wake_watchers();
    }
}

/// The overlays whose tiles are out of date, by watcher.
pub(super) fn unreported_areas(state: &State) -> Vec<(u64, BigRect)> {
    let revision = state.session.revision();
    let areas = state.watchers.iter().filter_map(|watcher| {
        let area = watcher.overlay.as_ref()?;
        let is_current = watcher
            .tiles
            .as_ref()
            .is_some_and(|tiles| tiles.revision == revision && tiles.area == *area);
        (!is_current).then(|| (watcher.id, area.clone()))
    });
    areas.collect()
}
