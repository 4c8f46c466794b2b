//! Gathering what a client shows.

use std::sync::Arc;
use std::time::{Duration, Instant};

use lidka_formats::number::grouped;
use lidka_render::Look;
use lidka_rules::Rule;
use lidka_session::protocol::{self, EngineReport, Fact, Job, JobKind};

use super::tabs::Tab;
use super::{Client, Update};
use crate::Role;
use crate::universe::{State, Tiles};

/// While the board runs, the plot and the engine's figures are renewed only this often.
const FIGURES_INTERVAL: Duration = Duration::from_millis(200);

/// What the last view was made from.
#[derive(Default)]
pub(super) struct Caches {
    swatches: Option<(Arc<Rule>, Look)>,
    figures: Option<Instant>,
    tiles: Option<Arc<Tiles>>,
}

impl Client {
    /// Gathers the news, and renders a frame on this thread if the picture has changed.
    pub fn poll(&mut self) -> Update {
        self.collect_jobs();
        self.forget_stale_findings();
        self.attempt(Self::mark_objects);
        self.attempt(Self::start_preview);
        let mut frame = None;
        self.attempt(|client| {
            frame = client.refresh_board();
            Ok(())
        });
        self.view.tabs = (0..self.tabs.len()).map(|index| self.tab_view(index)).collect();
        self.view.question = self.question();
        self.view.offer = self.offer();
        Update { view: self.view.clone(), effects: std::mem::take(&mut self.effects), frame }
    }

    /// Holds the board's lock only to copy from it; the frame is rendered afterwards.
    fn refresh_board(&mut self) -> Option<lidka_render::Frame> {
        let (Tab { seat, viewer }, view, caches) =
            (&mut self.tabs[self.active], &mut self.view, &mut self.caches);
        let mut state = seat.universe().state();
        let session = &state.session;
        viewer.catch_up(session);
        let world = session.world().clone();
        view.status = session.status();
        view.controls = viewer.controls(session);
        view.controls.others = state.audience().saturating_sub(1);
        view.info = Arc::clone(session.paper().info());
        view.jobs = self.jobs.shown();
        view.jobs.extend(session.jump().map(|(target, done)| Job {
            kind: JobKind::GoTo,
            label: format!("Going to generation {}", grouped(target)),
            progress: Some(done),
        }));
        if !session.is_running()
            || caches.figures.is_none_or(|last| last.elapsed() >= FIGURES_INTERVAL)
        {
            (view.plot, view.engine, caches.figures) =
                (session.plot(), engine_report(&state), Some(Instant::now()));
        }
        let (overlay, watcher) = (viewer.overlay_area(), state.watcher(seat.id)?);
        let (has_moved, tiles) = (watcher.overlay != overlay, watcher.tiles.clone());
        watcher.overlay = overlay;
        drop(state);
        if has_moved {
            // Rouses the worker, which reports the tiles.
            seat.universe().update(|_| ());
        }

        if tiles.as_ref().map(Arc::as_ptr) != caches.tiles.as_ref().map(Arc::as_ptr) {
            caches.tiles = tiles;
            viewer.redraw();
        }
        if !caches
            .swatches
            .as_ref()
            .is_some_and(|(rule, look)| Arc::ptr_eq(rule, &world.rule) && *look == viewer.look())
        {
            view.swatches = Arc::new(viewer.swatches(&world.rule));
            caches.swatches = Some((Arc::clone(&world.rule), viewer.look()));
        }
        view.pointer = viewer.pointer(&world);
        viewer.frame(&world, caches.tiles.as_ref().map_or(&[], |report| &report.tiles))
    }

    fn tab_view(&self, index: usize) -> protocol::Tab {
        let board = &self.tabs[index].seat.board;
        let state = board.universe.state();
        protocol::Tab {
            board: if board.is(&self.shared) && self.role != Role::Owner {
                String::new()
            } else {
                board.id().into()
            },
            title: state.session.paper().info().title.clone(),
            unsaved: state.has_unsaved_work(),
            active: index == self.active,
        }
    }
}

fn engine_report(State { activity, session, .. }: &State) -> EngineReport {
    let stats = &activity.stats;
    let has_started = stats.workers > 0;
    let mut facts =
        vec![Fact::new("Engine", if has_started { stats.engine } else { "not started" })];
    if has_started {
        facts.push(Fact::new("Workers", stats.workers));
        if stats.awake_tiles + stats.sleeping_tiles > 0 {
            facts.push(Fact::new("Tiles awake", grouped(&stats.awake_tiles)));
            facts.push(Fact::new("Tiles asleep", grouped(&stats.sleeping_tiles)));
        }
        facts.push(Fact::new("Engine memory", memory(stats.memory_bytes)));
    }
    if activity.rate > 0.0 {
        let rate = if activity.rate < 1e9 {
            grouped(&(activity.rate.round() as u64))
        } else {
            format!("{:.1e}", activity.rate)
        };
        facts.push(Fact::new("While computing", format!("{rate} gen/s")));
    }
    facts.push(Fact::new("Timeline and undo", memory(session.memory_used())));
    facts.push(Fact::new("Restarts", activity.restarts));
    EngineReport { facts, restarts: activity.causes.clone() }
}

fn memory(bytes: usize) -> String {
    match bytes >> 20 {
        0 => format!("{} KiB", bytes.div_ceil(1 << 10)),
        _ => format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20)),
    }
}
