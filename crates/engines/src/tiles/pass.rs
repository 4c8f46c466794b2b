//! One pass over the tiles that are awake.

use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicU8, Ordering};
use std::time::Instant;

use lidka_kernel::tile::{Readers, Tile};
use lidka_kernel::{Kernel, MOST_LANES, Simd, SimdTask, Vector, prefetch, raised_flags};

use super::awake::Territory;
use super::edges::Edges;
use super::map::{ABSENT, Links, Phase, TileMap};
use super::visit::{Bench, Source};
use crate::Stop;

/// With fewer awake tiles than this, a second thread costs more than it saves.
pub const PARALLEL_TILES: usize = 800;
/// Tiles in a piece of work that threads do not split further: some 10 microseconds of Life.
const GRAIN: usize = 200;
const TILES_BETWEEN_CHECKS: usize = 16_000;
/// Waking waits for this many tiles to change, so that no branch has to wait for a result.
const WAKES_AT_ONCE: usize = 48;
/// With fewer tiles than this, all are in the cache already.
const CACHED_TILES: usize = 6000;

/// What a pass leaves to be done on one thread.
#[derive(Default)]
pub struct Followup {
    /// Tiles, and the neighbours that read them, of which some have to be added.
    pub absent_readers: Vec<(u32, [bool; 3])>,
    /// Tile, plane and the cells that changed there, near a joined edge.
    pub edge_changes: Vec<(u32, usize, Tile)>,
    pub edge_visits: usize,
    pub stopped: bool,
}

impl Followup {
    fn merge(&mut self, other: Self) {
        self.absent_readers.extend(other.absent_readers);
        self.edge_changes.extend(other.edge_changes);
        self.edge_visits += other.edge_visits;
        self.stopped |= other.stopped;
    }
}

/// Visits of some tiles, in ascending order, whose results lie in `results`.
struct Pass<'a> {
    pub source: Source<'a>,
    pub tiles: &'a [u32],
    pub results: &'a mut [Tile],
    /// The tile that `results` starts with.
    pub first: u32,
    pub awake_next: &'a [AtomicU8],
}

/// Visits the tiles that are awake for a pass from `phase`, and lists them in the `territories`, of
/// which each gets a thread. A stopped pass changes no cell that it reads, so it can
/// be run again once those tiles are woken.
pub fn run(
    map: &mut TileMap,
    (kernel, generations): (&Kernel, u32),
    phase: Phase,
    territories: &mut [Territory],
    stop: &Stop,
    followup: &mut Followup,
) {
    let parallel = territories.len() > 1;
    let [home, shifted] = &mut map.cells;
    let (cells, results) = if phase == Phase::Home { (home, shifted) } else { (shifted, home) };
    let source = Source {
        kernel,
        phase,
        generations: generations as usize,
        parity: phase as usize * generations as usize % 2,
        planes: map.planes,
        cells,
        links: &map.links[phase as usize],
        places: &map.places,
        edges: map.edges.as_ref(),
    };
    let [home, shifted] = &mut map.awake;
    let (flags, awake_next) = if phase == Phase::Home { (home, shifted) } else { (shifted, home) };
    let flags = raised_flags(flags);
    flags[ABSENT as usize] = 0;
    Pass { source, tiles: &[], results, first: 0, awake_next }.share(
        flags,
        territories,
        parallel,
        stop,
        followup,
    );
}

impl<'a> Pass<'a> {
    /// Cuts it in two before `tile`, which is the nth of its list.
    fn split(self, nth: usize, tile: u32) -> (Self, Self) {
        let (early, late) = self.tiles.split_at(nth);
        let (low, high) =
            self.results.split_at_mut((tile - self.first) as usize * self.source.planes);
        (
            Pass { tiles: early, results: low, ..self },
            Pass { tiles: late, results: high, first: tile, ..self },
        )
    }

    fn share(
        self,
        flags: &mut [u8],
        territories: &mut [Territory],
        parallel: bool,
        stop: &Stop,
        followup: &mut Followup,
    ) {
        if let [territory] = territories {
            territory.take(flags, self.source.kernel.isa());
            Pass { tiles: territory.tiles(), ..self }.run(parallel, stop, followup);
            territory.finished = parallel.then(Instant::now);
            return;
        }
        let (near, far) = territories.split_at_mut(territories.len() / 2);
        let (near_flags, far_flags) = flags.split_at_mut((far[0].first - self.first) as usize);
        let ((early, late), mut late_followup) = (self.split(0, far[0].first), Followup::default());
        rayon::join(
            || early.share(near_flags, near, parallel, stop, followup),
            || late.share(far_flags, far, parallel, stop, &mut late_followup),
        );
        followup.merge(late_followup);
    }

    /// Its pieces get smaller towards the end, for any thread that has finished early.
    fn run(self, parallel: bool, stop: &Stop, followup: &mut Followup) {
        if self.tiles.len() <= if parallel { GRAIN } else { TILES_BETWEEN_CHECKS } {
            followup.stopped |= stop.is_cancelled();
            if !followup.stopped {
                Bench::with(|bench| self.source.kernel.isa().run(Visits(self, bench, followup)));
            }
            return;
        }
        let half = self.tiles.len() / 2 / MOST_LANES * MOST_LANES;
        let middle = self.tiles[half];
        let (early, late) = self.split(half, middle);
        let mut late_followup = Followup::default();
        if parallel {
            rayon::join(
                || early.run(false, stop, followup),
                || late.run(true, stop, &mut late_followup),
            );
        } else {
            early.run(false, stop, followup);
            late.run(false, stop, &mut late_followup);
        }
        followup.merge(late_followup);
    }

    #[inline(always)]
    fn visit_all<S: Simd>(mut self, forward: bool, bench: &mut Bench, followup: &mut Followup) {
        let Source { cells, links, planes, .. } = self.source;
        let mut changed = [(ABSENT, Readers::default()); WAKES_AT_ONCE + MOST_LANES];
        let mut count = 0;
        let mut ahead = self.tiles.chunks(S::Wide::LANES);
        if cells.len() > CACHED_TILES {
            self.prefetch(ahead.next());
        }
        for tiles in self.tiles.chunks(S::Wide::LANES) {
            if cells.len() > CACHED_TILES {
                self.prefetch(ahead.next());
            }
            let first_row = self.source.visit::<S>(forward, tiles, bench);
            for plane in 0..planes {
                for (group, tiles) in tiles.chunks(8).enumerate() {
                    bench.octet.take::<S>(&mut bench.planes[plane], group, first_row);
                    for (lane, &tile) in tiles.iter().enumerate() {
                        let new = bench.octet.tile(lane);
                        let readers = self.store::<S>(forward, tile, plane, new, followup);
                        changed[count] = (tile, readers);
                        count += usize::from(readers.any());
                    }
                }
                if count >= WAKES_AT_ONCE {
                    wake(forward, links, self.awake_next, &changed[..count], followup);
                    count = 0;
                }
            }
        }
        wake(forward, links, self.awake_next, &changed[..count], followup);
    }

    #[inline(always)]
    fn prefetch(&self, tiles: Option<&[u32]>) {
        let Source { cells, links, planes, .. } = self.source;
        for &tile in tiles.unwrap_or_default() {
            let [_, vertical, diagonal] = links[tile as usize].neighbours;
            prefetch_tile(cells, tile as usize * planes);
            prefetch_tile(cells, vertical as usize * planes);
            prefetch_tile(cells, diagonal as usize * planes);
            prefetch_tile(self.results, (tile - self.first) as usize * planes);
        }
    }

    #[inline(always)]
    fn store<S: Simd>(
        &mut self,
        forward: bool,
        tile: u32,
        plane: usize,
        mut new: [S::Rows; 3],
        followup: &mut Followup,
    ) -> Readers {
        let source = &self.source;
        let old = &mut self.results[(tile - self.first) as usize * source.planes + plane];
        if source.edges.is_none() || !source.links[tile as usize].at_edge {
            return Readers::new(forward, old.replace(new));
        }
        source.keep_outside::<S>(tile, &mut new, old);
        let changed = Tile::from_vectors(old.replace(new));
        followup.edge_visits += usize::from(plane == 0);
        if source.edges.is_some_and(Edges::are_joined) && !changed.is_empty() {
            followup.edge_changes.push((tile, plane, changed));
        }
        Readers::new(forward, changed.vectors::<S::Rows>())
    }
}

#[inline(never)]
fn wake(
    forward: bool,
    links: &[Links],
    awake: &[AtomicU8],
    changed: &[(u32, Readers)],
    followup: &mut Followup,
) {
    for &(tile, readers) in changed {
        let (reads, neighbours) = (readers.neighbours(forward), links[tile as usize].neighbours);
        // Waking the tile again is cheaper than a branch that cannot be predicted.
        let woken = [0, 1, 2].map(|n| select_unpredictable(reads[n], neighbours[n], tile));
        for tile in [woken[0], woken[1], woken[2], tile] {
            awake[tile as usize].store(1, Ordering::Relaxed);
        }
        if woken[0].min(woken[1]).min(woken[2]) == ABSENT {
            followup.absent_readers.push((tile, reads));
        }
    }
}

#[inline(always)]
fn prefetch_tile(tiles: &[Tile], index: usize) {
    let tile = tiles.as_ptr().wrapping_add(index);
    prefetch(tile);
    prefetch(tile.wrapping_byte_add(64));
}

struct Visits<'a, 'b>(Pass<'a>, &'b mut Bench, &'b mut Followup);

impl SimdTask for Visits<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self) {
        let Self(pass, bench, followup) = self;
        // Each call has as constants what it can: the direction, and the commonest kind of world.
        let plain = Source { planes: 1, edges: None, ..pass.source };
        match (pass.source.phase, pass.source.planes == 1 && pass.source.edges.is_none()) {
            (Phase::Home, true) => {
                Pass { source: plain, ..pass }.visit_all::<S>(true, bench, followup)
            }
            (Phase::Shifted, true) => {
                Pass { source: plain, ..pass }.visit_all::<S>(false, bench, followup)
            }
            (Phase::Home, false) => pass.visit_all::<S>(true, bench, followup),
            (Phase::Shifted, false) => pass.visit_all::<S>(false, bench, followup),
        }
    }
}
