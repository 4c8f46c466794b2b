//! One pass over the tiles that are awake.

use std::sync::atomic::{AtomicU8, Ordering};

use lidka_kernel::tile::{self, Masks, REACH, wake};
use lidka_kernel::{Bits, Kernel, Logic, MAX_PLANES, Simd, Square, Task, prefetch, step_square};

use super::edges::Edges;
use super::map::{Links, Phase, Place, TileMap};
use crate::Stop;

/// Tiles in a piece of work that is not split further: some 20 microseconds of Life.
pub const GRAIN: usize = 512;
/// Tiles that are fetched, visited and woken together; they fit in the first cache.
const BATCH: usize = 32;
/// With fewer tiles than this, all are in the cache already.
const CACHED_TILES: usize = 6000;

/// What visits from one phase read.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub kernel: &'a Kernel,
    pub phase: Phase,
    pub generations: u32,
    /// The parity of the generation that the visits start from.
    pub parity: usize,
    pub planes: usize,
    pub cells: &'a [Square],
    pub links: &'a [Links],
    pub places: &'a [Place],
    pub edges: Option<&'a Edges>,
}

/// What a pass leaves to be done on one thread.
#[derive(Default)]
pub struct Followup {
    /// Tiles with the wake bits of neighbours that have to be added.
    pub absent_readers: Vec<(u32, u32)>,
    /// Tile, plane and the cells that changed there, near a joined edge.
    pub edge_changes: Vec<(u32, usize, Square)>,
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
pub struct Pass<'a> {
    pub source: Source<'a>,
    pub tiles: &'a [u32],
    pub results: &'a mut [Square],
    /// The tile that `results` starts with.
    pub first: u32,
    pub awake_next: &'a [AtomicU8],
}

impl<'a> Pass<'a> {
    pub fn new(
        map: &'a mut TileMap,
        kernel: &'a Kernel,
        phase: Phase,
        generations: u32,
        tiles: &'a [u32],
    ) -> Self {
        let [home, shifted] = &mut map.cells;
        let (cells, results) = if phase == Phase::Home { (home, shifted) } else { (shifted, home) };
        let source = Source {
            kernel,
            phase,
            generations,
            parity: phase as usize * generations as usize % 2,
            planes: map.planes,
            cells,
            links: &map.links[phase as usize],
            places: &map.places,
            edges: map.edges.as_ref(),
        };
        Self { source, tiles, results, first: 0, awake_next: &map.awake[phase.other() as usize] }
    }

    /// A stopped pass can be run again from the start: it changes nothing that it reads.
    pub fn run(self, parallel: bool, stop: &Stop, followup: &mut Followup) {
        const TILES_BETWEEN_CHECKS: usize = 32 * GRAIN;
        if self.tiles.len() <= if parallel { 2 * GRAIN } else { TILES_BETWEEN_CHECKS } {
            followup.stopped |= stop.is_cancelled();
            if !followup.stopped {
                self.source.kernel.run(Visits(self, followup));
            }
            return;
        }
        let (early, late) = self.tiles.split_at(self.tiles.len() / 2);
        let (low, high) =
            self.results.split_at_mut((late[0] - self.first) as usize * self.source.planes);
        let (early, late) = (
            Pass { tiles: early, results: low, ..self },
            Pass { tiles: late, results: high, first: late[0], ..self },
        );
        let mut late_followup = Followup::default();
        if parallel {
            rayon::join(
                || early.run(true, stop, followup),
                || late.run(true, stop, &mut late_followup),
            );
        } else {
            early.run(false, stop, followup);
            late.run(false, stop, &mut late_followup);
        }
        followup.merge(late_followup);
    }

    #[inline(always)]
    fn visit_all<S: Simd, L: Logic>(self, logic: &[L; 2], forward: bool, followup: &mut Followup) {
        let Source { cells, links, planes, generations, .. } = self.source;
        let plain = planes == 1 && generations == REACH as u32;
        // Waking waits for a whole batch, so that no branch has to wait for a visit's result.
        let mut readers = [0; BATCH];
        for tiles in self.tiles.chunks(BATCH) {
            if cells.len() > CACHED_TILES {
                for &tile in tiles {
                    let [_, vertical, diagonal] = links[tile as usize].neighbours;
                    prefetch_square(cells, tile);
                    prefetch_square(cells, vertical);
                    prefetch_square(cells, diagonal);
                    prefetch_square(self.results, tile - self.first);
                }
            }
            let mut all_plain = plain;
            if plain {
                for (&tile, readers) in tiles.iter().zip(&mut readers) {
                    let Links { neighbours: [beside, vertical, diagonal], row, at_edge, .. } =
                        links[tile as usize];
                    all_plain &= !at_edge;
                    if !at_edge {
                        let read = [
                            &cells[tile as usize],
                            &cells[beside as usize],
                            &cells[vertical as usize],
                            &cells[diagonal as usize],
                        ];
                        let result = &mut self.results[(tile - self.first) as usize];
                        *readers = tile::visit::<S::Rows, L>(
                            logic,
                            forward,
                            Masks::new(forward, row.into()),
                            read,
                            result,
                        );
                    }
                }
            }
            if !all_plain {
                for (&tile, readers) in tiles
                    .iter()
                    .zip(&mut readers)
                    .filter(|(tile, _)| !plain || links[**tile as usize].at_edge)
                {
                    let result =
                        &mut self.results[(tile - self.first) as usize * planes..][..planes];
                    *readers = self.source.visit(tile, result, followup);
                }
            }
            wake_readers(links, self.awake_next, tiles, &readers, followup);
        }
    }
}

#[inline(never)]
fn wake_readers(
    links: &[Links],
    awake: &[AtomicU8],
    tiles: &[u32],
    readers: &[u32],
    followup: &mut Followup,
) {
    // Choosing an address is cheaper than a branch that cannot be predicted.
    let unused = AtomicU8::new(0);
    for (&tile, &readers) in tiles.iter().zip(readers) {
        let Links { neighbours: [beside, vertical, diagonal], absent, .. } = links[tile as usize];
        for (reader, bit) in [
            (tile, wake::OWN),
            (beside, wake::BESIDE),
            (vertical, wake::VERTICAL),
            (diagonal, wake::DIAGONAL),
        ] {
            std::hint::select_unpredictable(readers & bit != 0, &awake[reader as usize], &unused)
                .store(1, Ordering::Relaxed);
        }
        if readers & u32::from(absent) != 0 {
            followup.absent_readers.push((tile, readers));
        }
    }
}

#[inline(always)]
fn prefetch_square(squares: &[Square], index: u32) {
    let square = squares.as_ptr().wrapping_add(index as usize);
    prefetch(square);
    prefetch(square.wrapping_byte_add(64));
}

struct Visits<'a, 'b>(Pass<'a>, &'b mut Followup);

impl Task for Visits<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd, L: Logic>(self, logic: &[L; 2]) {
        // Two calls, so that each has its direction as a constant.
        match self.0.source.phase {
            Phase::Home => self.0.visit_all::<S, L>(logic, true, self.1),
            Phase::Shifted => self.0.visit_all::<S, L>(logic, false, self.1),
        }
    }
}

impl Source<'_> {
    /// A visit of any length, with any number of planes, at any place; returns wake bits.
    #[inline(never)]
    pub fn visit(&self, tile: u32, result: &mut [Square], followup: &mut Followup) -> u32 {
        self.kernel.run(GeneralVisit { source: self, tile, result, followup })
    }
}

struct GeneralVisit<'a> {
    source: &'a Source<'a>,
    tile: u32,
    result: &'a mut [Square],
    followup: &'a mut Followup,
}

impl Task for GeneralVisit<'_> {
    type Output = u32;

    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "iterator closures may not be inlined")]
    fn run<S: Simd, L: Logic>(self, logic: &[L; 2]) -> u32 {
        let Self { source, tile, result, followup } = self;
        let Source { cells, planes, phase, .. } = *source;
        let links = &source.links[tile as usize];
        let forward = phase == Phase::Home;
        let masks = Masks::new(forward, links.row.into());
        let edges = source.edges.filter(|_| links.at_edge);
        let joined = edges.is_some_and(Edges::are_joined);
        let mut inside = [!S::Rows::zero(); 4];
        if let Some(edges) = edges {
            inside = edges.inside(phase.other().corner(source.places[tile as usize])).vectors();
            followup.edge_visits += 1;
        }

        let mut state = [[S::Rows::zero(); MAX_PLANES]; 4];
        for plane in 0..planes {
            let [beside, vertical, diagonal] = links.neighbours;
            let at = |tile: u32| &cells[tile as usize * planes + plane];
            let square =
                tile::gather(forward, masks, [at(tile), at(beside), at(vertical), at(diagonal)]);
            for n in 0..4 {
                state[n][plane] = square[n];
            }
        }
        for generation in 0..source.generations as usize {
            let alive = [state[0][0], state[1][0], state[2][0], state[3][0]];
            let next = step_square(&logic[(source.parity + generation) % 2], alive);
            for n in 0..4 {
                let next = if joined { next[n] } else { next[n] & inside[n] };
                match source.kernel.decay() {
                    Some(decay) => decay.step(&mut state[n][..planes], next),
                    None => state[n][0] = next,
                }
            }
        }

        let mut changed = S::Rows::zero();
        for plane in 0..planes {
            let old = result[plane].vectors::<S::Rows>();
            let (mut toggled, mut square) = (old, old);
            for n in 0..4 {
                toggled[n] = (state[n][plane] ^ old[n]) & inside[n] & masks.kept();
                square[n] = old[n] ^ toggled[n];
            }
            changed = changed | tile::store(masks, square, &mut result[plane]);
            if joined && !Square::from_vectors(toggled).is_empty() {
                followup.edge_changes.push((tile, plane, Square::from_vectors(toggled)));
            }
        }
        tile::readers(forward, masks, changed)
    }
}
