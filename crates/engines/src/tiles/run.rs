//! A world in tiles, and the loop of passes that advances it.

use std::borrow::Borrow;
use std::sync::Arc;

use lidka_kernel::Kernel;
use lidka_kernel::tile::{REACH, Readers, Tile};
use lidka_pattern::{
    BigPoint, Combine, LEAF_SIDE, Leaf, Pattern, PlacedLeaf, World, check_cancelled,
};
use lidka_rules::{Rule, Topology};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::awake::Awake;
use super::cells::{LeafCollector, occupied};
use super::edges::Edges;
use super::gliders::Gliders;
use super::map::{Phase, TileMap};
use super::novelty::Novelty;
use super::pass::{self, Followup, PARALLEL_TILES};
use super::{NAME, size_of_box};
use crate::linger::await_next_pass;
use crate::planes::{self, Leaves};
use crate::{EngineError, Options, Stop};

/// Positions start within 2^61 of the anchor, and no run could add another 2^60 cell by cell.
const MAX_LEVEL: u32 = 60;
/// The visits between looks at the clock: some 20 microseconds.
const VISITS_BETWEEN_CHECKS: usize = 512;

pub struct Run {
    pub rule: Arc<Rule>,
    pub kernel: Kernel,
    pub anchor: BigPoint,
    pub generation: BigUint,
    pub map: TileMap,
    pub phase: Phase,
    /// The generations in a pass.
    pub stride: u32,
    /// How far `generation` is beyond what the tiles hold; less than `stride`.
    pub ahead: u32,
    /// The tiles of the last pass.
    pub visited: Awake,
    pub edge_visits: usize,
    /// Whether nothing can ever wake again.
    pub idle: bool,
    pub gliders: Option<Gliders>,
    pub workers: usize,
    pub novelty: Novelty,
    /// The number of tiles when idle ones were last freed.
    swept: usize,
}

impl Run {
    /// `None` if it was cancelled.
    pub fn new(world: &World, options: &Options, stop: &Stop) -> Result<Option<Self>, EngineError> {
        let pattern = world.clipped_to_grid().pattern;
        let anchor = if pattern.is_empty() { BigPoint::ZERO } else { pattern.origin().clone() };
        let placed = pattern.leaves(&anchor).ok().filter(|_| pattern.level() <= MAX_LEVEL);
        let Some(placed) = placed else {
            return Err(EngineError::OutOfRange {
                engine: NAME,
                generation: world.generation.clone(),
            });
        };
        let leaves = Leaves {
            world: world.clone(),
            anchor,
            count: pattern.root().map_or(0, |root| root.saturating_leaves()) as usize,
            span: size_of_box(pattern.bounds()),
            placed: placed.map(|PlacedLeaf { x, y, leaf }| (x, y, leaf)),
        };
        Self::from_leaves(leaves, options, stop)
    }

    /// `None` if it was cancelled.
    pub fn from_leaves(
        leaves: Leaves<impl Iterator<Item = (i64, i64, impl Borrow<Leaf>)>>,
        options: &Options,
        stop: &Stop,
    ) -> Result<Option<Self>, EngineError> {
        let Leaves { world, anchor, count, span, placed } = leaves;
        let rule = planes::local_rule(&world, NAME)?;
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

        let planes = planes::plane_count(rule.states);
        let most_tiles = most_tiles(options, planes);
        let out_of_memory = || EngineError::OutOfMemory {
            budget_bytes: options.memory,
            generation: world.generation.clone(),
        };
        if count > most_tiles {
            return Err(out_of_memory());
        }
        let mut map = TileMap::new(planes, edges, (count * 5 / 2 + 16).min(most_tiles));

        let is_crowded = (2 * count * LEAF_SIDE * LEAF_SIDE) as u64 > span.0.saturating_mul(span.1);
        for (x, y, leaf) in placed {
            if stop.is_cancelled() {
                return Ok(None);
            }
            map.insert_leaf(PlacedLeaf { x, y, leaf: leaf.borrow() }, is_crowded);
            if map.len() > most_tiles {
                return Err(out_of_memory());
            }
        }
        wake_after_loading(&mut map);
        Ok(Some(Self {
            rule: Arc::clone(&world.rule),
            kernel: Kernel::new(&rule, options.isa),
            anchor,
            generation: world.generation.clone(),
            phase: Phase::Home,
            stride: edges.map_or(REACH as u32, |edges| edges.stride()),
            ahead: 0,
            visited: Awake::default(),
            edge_visits: 0,
            idle: false,
            gliders: Gliders::new(&rule).filter(|_| edges.is_none()),
            workers: 1,
            novelty: Novelty::default(),
            swept: map.len(),
            map,
        }))
    }

    pub fn advance(
        &mut self,
        by: &BigUint,
        options: &Options,
        stop: &Stop,
    ) -> Result<BigUint, EngineError> {
        let total = by + self.ahead;
        let wanted = &total / self.stride;
        let (mut passes, mut pool) = (BigUint::ZERO, None);
        let mut end = End::Done;
        while passes < wanted && matches!(end, End::Done | End::Asleep | End::WantsThreads) {
            if end == End::WantsThreads {
                pool = Some(options.pool());
            }
            let (done, ended) = match &pool {
                Some(Some(pool)) => {
                    pool.install(|| self.leg(&wanted - &passes, Threads::InUse, options, stop))
                }
                None if options.threads > 1 => {
                    self.leg(&wanted - &passes, Threads::Offered, options, stop)
                }
                _ => self.leg(&wanted - &passes, Threads::None, options, stop),
            };
            passes += done;
            end = if !matches!(ended, End::OutOfMemory | End::TooWide) && stop.requested() {
                End::Stopped
            } else {
                ended
            };
        }
        let done = if passes == wanted {
            self.ahead = (total % self.stride).to_u32().unwrap_or(0);
            by.clone()
        } else if passes == BigUint::ZERO {
            passes
        } else {
            passes * self.stride - std::mem::take(&mut self.ahead)
        };
        self.generation += &done;
        let generation = || self.generation.clone();
        match end {
            End::OutOfMemory => Err(EngineError::OutOfMemory {
                budget_bytes: options.memory,
                generation: generation(),
            }),
            End::TooWide => Err(EngineError::OutOfRange { engine: NAME, generation: generation() }),
            _ => Ok(done),
        }
    }

    /// The gliders that are not in the tiles.
    pub fn parked(&self) -> Pattern {
        self.gliders
            .as_ref()
            .map_or_else(Pattern::empty, |gliders| gliders.pattern(&self.anchor, self.ahead))
    }

    /// Runs or skips up to `wanted` passes, ending at the next review of gliders.
    fn leg(
        &mut self,
        wanted: BigUint,
        threads: Threads,
        options: &Options,
        stop: &Stop,
    ) -> (BigUint, End) {
        if let Some(gliders) =
            self.gliders.as_mut().filter(|gliders| gliders.until_review() == Some(0))
        {
            gliders.review(&mut self.map, self.visited.len());
        }
        if self
            .gliders
            .as_ref()
            .is_some_and(|gliders| gliders.would_outgrow(&wanted, self.map.len() > 0))
        {
            return (BigUint::ZERO, End::TooWide);
        }
        let until_review = self.gliders.as_ref().and_then(Gliders::until_review);
        let limit = until_review.map(BigUint::from).into_iter().fold(wanted, BigUint::min);
        let (ran, end) = self.passes(limit.to_u64().unwrap_or(u64::MAX), threads, options, stop);
        let done = if end == End::Asleep { limit } else { ran.into() };
        if (&done - ran).bit(0) {
            self.phase = self.phase.other();
        }
        self.idle = end == End::Asleep && until_review.is_none();
        if let Some(gliders) = &mut self.gliders {
            gliders.passes += &done;
        }
        (done, end)
    }

    /// Runs up to `limit` passes, and says how many it ran and why it ended.
    fn passes(
        &mut self,
        limit: u64,
        threads: Threads,
        options: &Options,
        stop: &Stop,
    ) -> (u64, End) {
        let parallel = threads == Threads::InUse;
        let most_tiles = most_tiles(options, self.map.planes);
        let (mut followup, mut unchecked) = (Followup::default(), 0);
        for done in 0..limit {
            if self.map.len() >= next_sweep(self.swept).min(most_tiles) {
                self.sweep();
                if self.map.len() >= most_tiles - most_tiles / 32 {
                    return (done, End::OutOfMemory);
                }
            }
            if unchecked >= VISITS_BETWEEN_CHECKS {
                unchecked = 0;
                if stop.requested() {
                    return (done, End::Stopped);
                }
                if threads == Threads::Offered && self.visited.len() >= PARALLEL_TILES {
                    return (done, End::WantsThreads);
                }
            }
            let territories = if parallel { self.visited.len() / (PARALLEL_TILES / 2) } else { 1 };
            self.workers = territories.clamp(1, options.threads);
            let territories = self.visited.divide(self.workers);
            pass::run(
                &mut self.map,
                (&self.kernel, self.stride),
                self.phase,
                territories,
                stop,
                &mut followup,
            );
            if self.workers > 1 {
                await_next_pass(self.workers - 1);
            }
            let visits = self.visited.len();
            if visits == 0 && self.map.is_asleep(self.phase.other()) {
                return (done, End::Asleep);
            }
            unchecked += visits + 1 + self.map.len() / 4096;
            if !self.finish_pass(&mut followup) {
                return (done, End::Stopped);
            }
        }
        (limit, End::Done)
    }

    /// Returns whether the pass was finished.
    fn finish_pass(&mut self, followup: &mut Followup) -> bool {
        if self.phase == Phase::Home && self.map.edges.is_none() {
            self.novelty.watch(&self.map, &self.visited);
        }
        let next = self.phase.other();
        for (tile, readers) in followup.absent_readers.drain(..) {
            self.map.wake_readers(next, tile, readers);
        }
        for (tile, plane, changed) in followup.edge_changes.drain(..) {
            self.map.toggle_ghosts(next, tile, plane, &changed);
        }
        self.edge_visits = std::mem::take(&mut followup.edge_visits);
        if followup.stopped {
            self.visited.iter().for_each(|tile| self.map.wake(self.phase, tile));
        } else {
            self.phase = next;
        }
        !followup.stopped
    }

    /// Reading costs as much for an empty tile as for any other, so it is worth freeing them sooner.
    pub fn for_each_tile(&mut self, each: impl FnMut((i64, i64), &[Tile])) {
        if self.map.len() > self.swept + self.swept / 4 + 4 {
            self.sweep();
        }
        self.map.for_each_tile(&self.kernel, self.phase, self.ahead, each);
    }

    pub fn pattern(&mut self) -> Pattern {
        let mut leaves = LeafCollector::new(self.map.planes, self.map.len());
        self.for_each_tile(|corner, planes| {
            check_cancelled();
            leaves.add(corner, planes);
        });
        match self.gliders.as_ref().and_then(|gliders| gliders.near_cells(self.ahead)) {
            Some(cells) => {
                cells.for_each(|(x, y)| leaves.add_live_cell(x, y));
                leaves.build(&self.anchor)
            }
            None => leaves.build(&self.anchor).combine(&self.parked(), Combine::Or),
        }
    }

    fn sweep(&mut self) {
        self.map.free_idle();
        self.swept = self.map.len();
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Threads {
    None,
    /// The pool is not entered until there is work enough for it.
    Offered,
    InUse,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum End {
    Done,
    Stopped,
    /// Nothing in the tiles changes, but for the two phases taking turns.
    Asleep,
    WantsThreads,
    OutOfMemory,
    TooWide,
}

fn most_tiles(options: &Options, planes: usize) -> usize {
    (options.memory_for_cells() / TileMap::bytes_per_tile(planes)).min(1 << 31)
}

fn next_sweep(tiles: usize) -> usize {
    tiles + tiles / 2 + 400
}

fn wake_after_loading(map: &mut TileMap) {
    let loaded: Vec<u32> = map.tiles().collect();
    if map.edges.is_some_and(|edges| edges.are_joined()) {
        let planes =
            loaded.iter().flat_map(|&tile| (0..map.planes).map(move |plane| (tile, plane)));
        let at_edge =
            planes.filter(|&(tile, _)| map.links[Phase::Shifted as usize][tile as usize].at_edge);
        let cells: Vec<_> = at_edge
            .map(|(tile, plane)| (tile, plane, map.planes_of(Phase::Home, tile)[plane]))
            .collect();
        for (tile, plane, cells) in cells {
            map.toggle_ghosts(Phase::Home, tile, plane, &cells);
        }
    }
    for tile in loaded {
        let readers = Readers::of_tile(false, &occupied(map.planes_of(Phase::Home, tile)));
        map.wake_readers(Phase::Home, tile, readers.neighbours(false));
        // The loaded cells did not come from the shifted phase, so they must be replaced even if
        // that phase stays empty.
        map.wake(Phase::Shifted, tile);
    }
}
