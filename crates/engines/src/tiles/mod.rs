//! The sparse engine: a map of small tiles, of which only those near a change are computed.
//!
//! [`lidka_kernel::tile`] explains a visit. Tiles move in strides of four generations; the up to
//! three that are left over are computed, and thrown away, whenever the cells are asked for. That
//! keeps sleeping tiles right whatever the steps.

mod cells;
mod edges;
mod map;
mod pass;

use std::sync::Arc;

use lidka_kernel::tile::{REACH, SIDE};
use lidka_kernel::{Kernel, Square};
use lidka_pattern::{BigPoint, BigRect, Pattern, World};
use lidka_rules::{Grid, Rule, Topology};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use self::cells::{LeafCollector, cells_of, occupied};
use self::edges::Edges;
use self::map::{Phase, TileMap};
use self::pass::{Followup, GRAIN, Pass};
use crate::{Engine, EngineError, Options, Stats, Stop, TileReport, planes};

const NAME: &str = "tiles";
/// Positions start within 2^61 of the anchor, and no run could add another 2^60 cell by cell.
const MAX_LEVEL: u32 = 60;
/// With fewer awake tiles than this, a second thread costs more than it saves.
const PARALLEL_TILES: usize = 2 * GRAIN + 1;
/// The visits between looks at the clock: some 20 microseconds.
const VISITS_BETWEEN_CHECKS: usize = 512;

/// The sparse engine, for two-state and Generations rules on every grid.
pub struct Tiles {
    options: Options,
    run: Option<Run>,
}

struct Run {
    rule: Arc<Rule>,
    kernel: Kernel,
    anchor: BigPoint,
    generation: BigUint,
    map: TileMap,
    phase: Phase,
    /// The generations in a pass.
    stride: u32,
    /// How far `generation` is beyond what the tiles hold; less than `stride`.
    ahead: u32,
    /// The tiles of the last pass.
    visited: Vec<u32>,
    edge_visits: usize,
    idle: bool,
    workers: usize,
    /// The number of tiles at which idle ones are next freed.
    sweep_at: usize,
}

impl Tiles {
    /// What a visit at the edge of a bounded grid costs extra, in plain visits.
    pub(crate) const EDGE_VISIT: usize = 5;

    pub fn new(options: &Options) -> Self {
        Self { options: options.clone(), run: None }
    }

    /// The cost of the last pass, in plain visits for four generations.
    pub(crate) fn workload(&self) -> usize {
        self.run.as_ref().map_or(0, |run| {
            (run.visited.len() + Self::EDGE_VISIT * run.edge_visits) * REACH as usize
                / run.stride as usize
        })
    }

    /// How many passes a grid needs for four generations.
    pub(crate) fn passes_per_visit(grid: &Grid) -> f64 {
        REACH as f64 / f64::from(Edges { grid: *grid, left: 0, top: 0 }.stride())
    }

    /// Whether the last pass found nothing to do.
    pub(crate) fn is_idle(&self) -> bool {
        self.run.as_ref().is_none_or(|run| run.idle)
    }

    /// The width and height of a box around all tiles.
    pub(crate) fn span(&self) -> (u64, u64) {
        let [least, greatest] =
            self.run.as_ref().and_then(|run| run.map.extent()).unwrap_or_default();
        let cells = |from: i64, to: i64| (to.abs_diff(from) + 1) * SIDE as u64;
        (cells(least.0, greatest.0), cells(least.1, greatest.1))
    }
}

impl Run {
    fn new(world: &World, options: &Options) -> Result<Self, EngineError> {
        let rule = planes::local_rule(world, NAME)?;
        let pattern = world.clipped_to_grid().pattern;
        let anchor = pattern.origin().clone();
        let out_of_range =
            || EngineError::OutOfRange { engine: NAME, generation: world.generation.clone() };
        let anchor = if pattern.is_empty() { BigPoint::ZERO } else { anchor };
        let edges = match *world.rule.topology() {
            Topology::Open => None,
            Topology::Bounded(grid) => {
                // Along an infinite side the offset may be vast, and does not matter.
                let (left, top) = grid.corner();
                Some(Edges {
                    grid,
                    left: (left - &anchor.x).to_i64().unwrap_or(0),
                    top: (top - &anchor.y).to_i64().unwrap_or(0),
                })
            }
        };
        if pattern.level() > MAX_LEVEL {
            return Err(out_of_range());
        }
        let planes = planes::plane_count(rule.states);
        let leaves = pattern.root().map_or(0, |root| root.saturating_leaves()) as usize;
        let most_tiles = most_tiles(options, planes);
        let out_of_memory = || EngineError::OutOfMemory {
            budget_bytes: options.memory,
            generation: world.generation.clone(),
        };
        if leaves > most_tiles {
            return Err(out_of_memory());
        }
        let mut map = TileMap::new(planes, edges, (leaves * 5 / 2 + 16).min(most_tiles));
        for leaf in pattern.leaves(&anchor).map_err(|_| out_of_range())? {
            map.insert_leaf(leaf);
            if map.len() > most_tiles {
                return Err(out_of_memory());
            }
        }
        wake_after_loading(&mut map);
        Ok(Self {
            rule: Arc::clone(&world.rule),
            kernel: Kernel::new(&rule, options.isa),
            anchor,
            generation: world.generation.clone(),
            phase: Phase::Home,
            stride: edges.map_or(REACH as u32, |edges| edges.stride()),
            ahead: 0,
            visited: Vec::new(),
            edge_visits: 0,
            idle: false,
            workers: 1,
            sweep_at: next_sweep(map.len()),
            map,
        })
    }

    /// Runs up to `limit` passes, and says how many it ran and why it ended.
    fn passes(&mut self, limit: u64, parallel: bool, options: &Options, stop: &Stop) -> (u64, End) {
        let most_tiles = most_tiles(options, self.map.planes);
        let (mut followup, mut unchecked) = (Followup::default(), 0);
        for done in 0..limit {
            if self.map.len() >= self.sweep_at.min(most_tiles) {
                self.map.free_idle();
                self.sweep_at = next_sweep(self.map.len());
                if self.map.len() >= most_tiles - most_tiles / 32 {
                    return (done, End::OutOfMemory);
                }
            }
            if unchecked >= VISITS_BETWEEN_CHECKS {
                unchecked = 0;
                if stop.requested() {
                    return (done, End::Stopped);
                }
                if !parallel && options.threads > 1 && self.visited.len() >= PARALLEL_TILES {
                    return (done, End::WantsThreads);
                }
            }
            self.map.take_awake(self.phase, &mut self.visited);
            if self.visited.is_empty() && self.map.is_asleep(self.phase.other()) {
                return (done, End::Asleep);
            }
            unchecked += self.visited.len() + 1 + self.map.len() / 4096;
            self.workers =
                if parallel && self.visited.len() >= PARALLEL_TILES { options.threads } else { 1 };
            if !self.pass(parallel, stop, &mut followup) {
                return (done, End::Stopped);
            }
        }
        (limit, End::Done)
    }

    /// Returns whether the pass was finished.
    fn pass(&mut self, parallel: bool, stop: &Stop, followup: &mut Followup) -> bool {
        Pass::new(&mut self.map, &self.kernel, self.phase, self.stride, &self.visited)
            .run(parallel, stop, followup);
        let next = self.phase.other();
        for (tile, readers) in followup.absent_readers.drain(..) {
            self.map.wake_readers(next, tile, readers);
        }
        for (tile, plane, changed) in followup.edge_changes.drain(..) {
            self.map.toggle_ghosts(next, tile, plane, &changed);
        }
        self.edge_visits = std::mem::take(&mut followup.edge_visits);
        if followup.stopped {
            self.visited.iter().for_each(|&tile| self.map.wake(self.phase, tile));
        } else {
            self.phase = next;
        }
        !followup.stopped
    }

    fn for_each_tile(&self, each: impl FnMut((i64, i64), &[Square])) {
        self.map.for_each_tile(&self.kernel, self.phase, self.ahead, each);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum End {
    Done,
    Stopped,
    /// Nothing will ever change again, but for the two phases taking turns.
    Asleep,
    WantsThreads,
    OutOfMemory,
}

fn most_tiles(options: &Options, planes: usize) -> usize {
    (options.memory / TileMap::bytes_per_tile(planes)).min(1 << 31)
}

fn next_sweep(tiles: usize) -> usize {
    tiles + tiles / 2 + 64
}

fn wake_after_loading(map: &mut TileMap) {
    let loaded: Vec<u32> = map.tiles().collect();
    if map.edges.is_some_and(|edges| edges.are_joined()) {
        let planes =
            loaded.iter().flat_map(|&tile| (0..map.planes).map(move |plane| (tile, plane)));
        let at_edge =
            planes.filter(|&(tile, _)| map.links[Phase::Shifted as usize][tile as usize].at_edge);
        let cells: Vec<_> = at_edge
            .map(|(tile, plane)| (tile, plane, map.squares(Phase::Home, tile)[plane]))
            .collect();
        for (tile, plane, cells) in cells {
            map.toggle_ghosts(Phase::Home, tile, plane, &cells);
        }
    }
    for tile in loaded {
        let row = map.place(tile).1;
        map.wake_readers(
            Phase::Home,
            tile,
            lidka_kernel::tile::readers_of(false, row, &occupied(map.squares(Phase::Home, tile))),
        );
        // The loaded cells did not come from the shifted phase, so they must be replaced even if
        // that phase stays empty.
        map.wake(Phase::Shifted, tile);
    }
}

impl Engine for Tiles {
    fn load(&mut self, world: &World) -> Result<(), EngineError> {
        self.run = None;
        self.run = Some(Run::new(world, &self.options)?);
        Ok(())
    }

    fn advance(&mut self, by: &BigUint, stop: &Stop) -> Result<BigUint, EngineError> {
        let Some(run) = &mut self.run else { return Ok(by.clone()) };
        let total = by + run.ahead;
        let wanted = &total / run.stride;
        let (mut passes, mut pool) = (BigUint::ZERO, None);
        let end = loop {
            let limit = (&wanted - &passes).to_u64().unwrap_or(u64::MAX);
            let options = &self.options;
            let (done, end) = match &pool {
                Some(pool) => rayon::ThreadPool::install(Arc::as_ref(pool), || {
                    run.passes(limit, true, options, stop)
                }),
                None => run.passes(limit, false, options, stop),
            };
            passes += done;
            match end {
                End::WantsThreads => {
                    pool = options.pool();
                    self.options.threads =
                        pool.as_ref().map_or(1, |pool| pool.current_num_threads());
                }
                End::Asleep => {
                    run.idle = true;
                    if (&wanted - &passes).bit(0) {
                        run.phase = run.phase.other();
                    }
                    break End::Done;
                }
                _ => break end,
            }
        };
        let done = match end {
            End::Done => {
                run.ahead = (total % run.stride).to_u32().unwrap_or(0);
                by.clone()
            }
            _ if passes == BigUint::ZERO => passes,
            _ => passes * run.stride - std::mem::take(&mut run.ahead),
        };
        run.generation += &done;
        if end == End::OutOfMemory {
            return Err(EngineError::OutOfMemory {
                budget_bytes: self.options.memory,
                generation: run.generation.clone(),
            });
        }
        Ok(done)
    }

    fn snapshot(&mut self) -> Result<World, EngineError> {
        let Some(run) = &self.run else { return Ok(World::new(Pattern::empty(), Rule::life())) };
        let mut leaves = LeafCollector::new(run.map.planes, run.map.len());
        run.for_each_tile(|corner, squares| leaves.add(corner, squares));
        Ok(World {
            pattern: leaves.build(&run.anchor),
            rule: Arc::clone(&run.rule),
            generation: run.generation.clone(),
        })
    }

    fn population(&mut self) -> Result<BigUint, EngineError> {
        let mut population = 0u64;
        if let Some(run) = &self.run {
            run.for_each_tile(|_, squares| population += u64::from(occupied(squares).population()));
        }
        Ok(population.into())
    }

    fn bounds(&mut self) -> Result<Option<BigRect>, EngineError> {
        let Some(run) = &self.run else { return Ok(None) };
        let (mut least, mut greatest) = ((i64::MAX, i64::MAX), (i64::MIN, i64::MIN));
        run.for_each_tile(|(left, top), squares| {
            if left < least.0
                || top < least.1
                || left + SIDE > greatest.0
                || top + SIDE > greatest.1
            {
                for (x, y) in cells_of(&occupied(squares), (left, top)) {
                    least = (least.0.min(x), least.1.min(y));
                    greatest = (greatest.0.max(x), greatest.1.max(y));
                }
            }
        });
        let [start, end] = [least, greatest].map(|(x, y)| &run.anchor + &BigPoint::new(x, y));
        Ok((least <= greatest).then(|| BigRect::spanning(&start, &end)))
    }

    fn stats(&self) -> Stats {
        let Some(run) = &self.run else { return Stats { engine: NAME, ..Stats::default() } };
        Stats {
            engine: NAME,
            memory_bytes: run.map.memory_bytes(),
            workers: run.workers,
            awake_tiles: run.visited.len(),
            sleeping_tiles: run.map.len().saturating_sub(run.visited.len()),
        }
    }

    fn tiles(&self, view: &BigRect, limit: usize) -> Vec<TileReport> {
        let Some(run) = &self.run else { return Vec::new() };
        let [start, end] = [view.top_left(), view.bottom_right()].map(|corner| {
            let offset = &corner - &run.anchor;
            let clamped = |at: num_bigint::BigInt| {
                at.clamp((i64::MIN / 2).into(), (i64::MAX / 2).into()).to_i64().unwrap_or(0)
            };
            Phase::Home.place_of(clamped(offset.x), clamped(offset.y))
        });
        let is_shown =
            |(column, row)| (start.0..=end.0).contains(&column) && (start.1..=end.1).contains(&row);
        let report = |tile| {
            let (x, y) = Phase::Home.corner(run.map.place(tile));
            let area = BigRect::new(x, y, SIDE as u8, SIDE as u8).shifted(&run.anchor);
            let awake = run.map.is_awake(run.phase, tile);
            (awake || !occupied(run.map.squares(run.phase, tile)).is_empty())
                .then_some(TileReport { area, awake })
        };
        run.map
            .tiles()
            .filter(|&tile| is_shown(run.map.place(tile)))
            .filter_map(report)
            .take(limit)
            .collect()
    }
}
