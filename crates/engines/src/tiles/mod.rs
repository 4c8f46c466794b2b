//! The sparse engine: a map of small tiles, of which only those near a change are computed.
//!
//! [`lidka_kernel::tile`] explains a visit. Tiles move in strides of four generations; the up to
//! three that are left over are computed, and thrown away, whenever the cells are asked for. That
//! keeps sleeping tiles right whatever the steps.

mod awake;
mod cells;
mod edges;
mod gliders;
mod map;
mod novelty;
mod pass;
mod run;
mod visit;

use std::sync::Arc;

use lidka_kernel::tile::{REACH, SIDE};
use lidka_pattern::{BigPoint, BigRect, Leaf, Pattern, World};
use lidka_rules::{Grid, Rule};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use self::cells::{Population, occupied};
use self::edges::Edges;
use self::gliders::Gliders;
use self::map::Phase;
use self::run::Run;
use crate::planes::Leaves;
use crate::{Engine, EngineError, Options, Stats, Stop, TileReport};

const NAME: &str = "tiles";

/// The sparse engine, for two-state and Generations rules on every grid.
pub struct Tiles {
    options: Options,
    run: Option<Run>,
}

impl Tiles {
    /// What a visit at the edge of a bounded grid costs extra, in plain visits.
    pub(crate) const EDGE_VISIT: usize = 5;

    pub fn new(options: &Options) -> Self {
        Self { options: options.clone(), run: None }
    }

    /// Returns `false` if it was cancelled.
    pub(crate) fn load_leaves(
        &mut self,
        leaves: Leaves<impl Iterator<Item = (i64, i64, Leaf)>>,
        stop: &Stop,
    ) -> Result<bool, EngineError> {
        self.run = Run::from_leaves(leaves, &self.options, stop)?;
        Ok(self.run.is_some())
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

    /// The threads that shared the last pass.
    pub(crate) fn workers(&self) -> usize {
        self.run.as_ref().map_or(1, |run| run.workers)
    }

    /// Whether any number of generations would take no time.
    pub(crate) fn is_idle(&self) -> bool {
        self.run.as_ref().is_none_or(|run| run.idle)
    }

    /// The width and height of a box around all tiles and parked gliders.
    pub(crate) fn span(&self) -> (u64, u64) {
        let Some(run) = &self.run else { return (0, 0) };
        let tiles = run.map.extent().map(|[least, greatest]| {
            let [start, end] =
                [least, (greatest.0 + 1, greatest.1 + 1)].map(|place| Phase::Home.corner(place));
            BigRect::spanning(&BigPoint::new(start.0, start.1), &BigPoint::new(end.0, end.1))
                .shifted(&run.anchor)
        });
        size_of_box(tiles.into_iter().chain(run.parked().bounds()).reduce(|a, b| a.union(&b)))
    }
}

/// A box's width and height, saturating.
pub(crate) fn size_of_box(bounds: Option<BigRect>) -> (u64, u64) {
    let side = |side: BigUint| side.to_u64().unwrap_or(u64::MAX);
    bounds.map_or((0, 0), |bounds| (side(bounds.width), side(bounds.height)))
}

impl Engine for Tiles {
    fn load(&mut self, world: &World) -> Result<(), EngineError> {
        self.load_unless_cancelled(world, &Stop::new()).map(drop)
    }

    fn load_unless_cancelled(&mut self, world: &World, stop: &Stop) -> Result<bool, EngineError> {
        self.run = None;
        self.run = Run::new(world, &self.options, stop)?;
        Ok(self.run.is_some())
    }

    fn advance(&mut self, by: &BigUint, stop: &Stop) -> Result<BigUint, EngineError> {
        self.run.as_mut().map_or_else(|| Ok(by.clone()), |run| run.advance(by, &self.options, stop))
    }

    fn snapshot(&mut self) -> Result<World, EngineError> {
        let Some(run) = &mut self.run else {
            return Ok(World::new(Pattern::empty(), Rule::life()));
        };
        Ok(World {
            pattern: run.pattern(),
            rule: Arc::clone(&run.rule),
            generation: run.generation.clone(),
        })
    }

    fn population(&mut self) -> Result<BigUint, EngineError> {
        let mut population = 0u64;
        if let Some(run) = &mut self.run {
            population += run.gliders.as_ref().map_or(0, Gliders::population);
            let isa = run.kernel.isa();
            run.for_each_tile(|_, planes| population += u64::from(isa.run(Population(planes))));
        }
        Ok(population.into())
    }

    fn bounds(&mut self) -> Result<Option<BigRect>, EngineError> {
        let Some(run) = &mut self.run else { return Ok(None) };
        let (mut least, mut greatest) = ((i64::MAX, i64::MAX), (i64::MIN, i64::MIN));
        run.for_each_tile(|(left, top), planes| {
            let rows = occupied(planes).0;
            let columns = rows.iter().fold(0, |columns, row| columns | row);
            least.0 = least.0.min(left + i64::from(columns.trailing_zeros()));
            greatest.0 = greatest.0.max(left + i64::from(columns.ilog2()));
            if top < least.1 || top + SIDE > greatest.1 {
                let mut used = (top..top + SIDE).filter(|y| rows[(y - top) as usize] != 0);
                least.1 = used.clone().next().map_or(least.1, |y| y.min(least.1));
                greatest.1 = used.next_back().map_or(greatest.1, |y| y.max(greatest.1));
            }
        });
        let [start, end] = [least, greatest].map(|(x, y)| &run.anchor + &BigPoint::new(x, y));
        let in_tiles = (least <= greatest).then(|| BigRect::spanning(&start, &end));
        Ok(in_tiles.into_iter().chain(run.parked().bounds()).reduce(|a, b| a.union(&b)))
    }

    fn limit_memory(&mut self, bytes: usize) {
        self.options.memory = bytes;
    }

    fn stats(&self) -> Stats {
        let Some(run) = &self.run else { return Stats { engine: NAME, ..Stats::default() } };
        let awake_tiles = run.map.count_awake(run.phase);
        Stats {
            engine: NAME,
            memory_bytes: run.map.memory_bytes(),
            workers: run.workers,
            awake_tiles,
            sleeping_tiles: run.map.len().saturating_sub(awake_tiles),
        }
    }

    fn novelty(&self) -> Option<f64> {
        self.run.as_ref()?.novelty.share()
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
            (awake || !occupied(run.map.planes_of(run.phase, tile)).is_empty())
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
