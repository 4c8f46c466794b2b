//! Getting cells into and out of tiles.

use hashbrown::HashMap;
use lidka_kernel::tile::{COLUMNS, SIDE, Tile};
use lidka_kernel::{Kernel, MAX_PLANES, Simd, SimdTask, Vector};
use lidka_pattern::{BigPoint, LEAF_LEVEL, LEAF_SIDE, Pattern, PlacedLeaf, Plane, set_bits};

use super::map::{Phase, TileMap};
use super::visit::{Bench, Source};
use crate::planes::{self, overlay};

impl TileMap {
    /// Adds a leaf, which starts at a multiple of 32, to the home phase. It covers 2 x 2 tiles.
    ///
    /// Where the pattern `is_crowded` the empty ones are added too. They will be needed, and if they
    /// came later they would lie far from their neighbours in memory, and fall to another thread.
    pub fn insert_leaf(&mut self, PlacedLeaf { x, y, leaf }: PlacedLeaf, is_crowded: bool) {
        let (column, row) = Phase::Home.place_of(x, y);
        planes::split(leaf, self.planes, |plane, rows| {
            for place in
                [(column, row), (column + 1, row), (column, row + 1), (column + 1, row + 1)]
            {
                let (left, top) = Phase::Home.corner(place);
                let mut part = Tile::EMPTY;
                overlay(&mut part.0, COLUMNS, rows, (x - left, y - top));
                if is_crowded || !part.is_empty() {
                    let tile = self.find_or_add(place);
                    let tile = &mut self.planes_of_mut(Phase::Home, tile)[plane];
                    overlay(&mut tile.0, COLUMNS, &part.0, (0, 0));
                }
            }
        });
    }

    /// Flips one cell, and wakes every tile that might read it.
    pub fn toggle(&mut self, phase: Phase, plane: usize, x: i64, y: i64) {
        let place = phase.place_of(x, y);
        let tile = self.find_or_add(place);
        let (left, top) = phase.corner(place);
        self.planes_of_mut(phase, tile)[plane].0[(y - top) as usize] ^= 1 << (x - left);
        self.wake_readers(phase, tile, [true; 3]);
    }

    /// Flips one cell of the home phase from outside, between passes.
    pub fn edit(&mut self, x: i64, y: i64) {
        self.toggle(Phase::Home, 0, x, y);
        // The cell did not come from the shifted phase, so it must be replaced in any case.
        self.wake(Phase::Shifted, self.find(Phase::Home.place_of(x, y)));
    }

    /// Makes the ghosts beyond joined edges follow the cells of a tile that have `changed`.
    pub fn toggle_ghosts(&mut self, phase: Phase, tile: u32, plane: usize, changed: &Tile) {
        let Some(edges) = self.edges else { return };
        let mut ghosts = Vec::new();
        for (x, y) in cells_of(changed, phase.corner(self.place(tile))) {
            edges.ghosts_of(x, y, &mut ghosts);
            for &(x, y) in &ghosts {
                self.toggle(phase, plane, x, y);
            }
        }
    }

    /// Calls `each` with the first cell and the planes of every tile, `ahead` generations after
    /// what `phase` holds. Ghosts are left out.
    pub fn for_each_tile(
        &self,
        kernel: &Kernel,
        phase: Phase,
        ahead: u32,
        mut each: impl FnMut((i64, i64), &[Tile]),
    ) {
        let mut each = |phase: Phase, tile: u32, planes: &[Tile]| {
            if !planes.iter().all(Tile::is_empty) {
                each(phase.corner(self.place(tile)), planes);
            }
        };
        if ahead == 0 && self.edges.is_none() {
            return self.tiles().for_each(|tile| each(phase, tile, self.planes_of(phase, tile)));
        }
        let source = Source {
            kernel,
            phase,
            generations: ahead as usize,
            // Only grids with a stride of 4 are ever behind, and their visits start at parity 0.
            parity: 0,
            planes: self.planes,
            cells: &self.cells[phase as usize],
            links: &self.links[phase as usize],
            places: &self.places,
            edges: self.edges.as_ref(),
        };
        let tiles: Vec<u32> = self.tiles().collect();
        let each = &mut |tile, planes: &[Tile]| each(phase.other(), tile, planes);
        Bench::with(|bench| kernel.isa().run(Preview { source, tiles: &tiles, bench, each }));
    }
}

/// Visits whose results are shown rather than stored.
struct Preview<'a> {
    source: Source<'a>,
    tiles: &'a [u32],
    bench: &'a mut Bench,
    each: &'a mut dyn FnMut(u32, &[Tile]),
}

impl SimdTask for Preview<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self) {
        let Self { source, tiles, bench, each } = self;
        let mut results = [[Tile::EMPTY; MAX_PLANES]; 8];
        for tiles in tiles.chunks(S::Wide::LANES) {
            let first_row = source.visit::<S>(source.phase == Phase::Home, tiles, bench);
            for (group, tiles) in tiles.chunks(8).enumerate() {
                for plane in 0..source.planes {
                    bench.octet.take::<S>(&mut bench.planes[plane], group, first_row);
                    for (lane, (&tile, result)) in tiles.iter().zip(&mut results).enumerate() {
                        let mut new = bench.octet.tile(lane);
                        source.keep_outside::<S>(tile, &mut new, &Tile::EMPTY);
                        result[plane] = Tile::from_vectors(new);
                    }
                }
                for (&tile, result) in tiles.iter().zip(&results) {
                    each(tile, &result[..source.planes]);
                }
            }
        }
    }
}

/// The cells of the tile that starts at (left, top).
pub fn cells_of(tile: &Tile, (left, top): (i64, i64)) -> impl Iterator<Item = (i64, i64)> + '_ {
    let rows = (top..).zip(&tile.0);
    rows.flat_map(move |(y, &row)| set_bits(row.into()).map(move |x| (left + i64::from(x), y)))
}

/// A task only so that bits are counted by the processor's own instruction.
pub struct Population<'a>(pub &'a [Tile]);

impl SimdTask for Population<'_> {
    type Output = u32;

    #[inline(always)]
    fn run<S: Simd>(self) -> u32 {
        occupied(self.0).population()
    }
}

/// The cells of a tile that are not in state 0.
#[inline(always)]
pub fn occupied(planes: &[Tile]) -> Tile {
    let mut union = planes[0];
    for plane in &planes[1..] {
        overlay(&mut union.0, COLUMNS, &plane.0, (0, 0));
    }
    union
}

/// Gathers tiles into the leaves of a pattern.
pub struct LeafCollector {
    planes: usize,
    index: HashMap<(i64, i64), usize>,
    rows: Vec<Plane>,
}

impl LeafCollector {
    pub fn new(planes: usize, tiles: usize) -> Self {
        Self {
            planes,
            index: HashMap::with_capacity(tiles / 2),
            rows: Vec::with_capacity(tiles / 2 * planes),
        }
    }

    pub fn add(&mut self, (left, top): (i64, i64), tile: &[Tile]) {
        for row in top >> LEAF_LEVEL..=(top + SIDE - 1) >> LEAF_LEVEL {
            for column in left >> LEAF_LEVEL..=(left + SIDE - 1) >> LEAF_LEVEL {
                let first = self.leaf(column, row);
                for (from, into) in tile.iter().zip(&mut self.rows[first..]) {
                    overlay(into, !0, &from.0, (left - column * 32, top - row * 32));
                }
            }
        }
    }

    pub fn add_live_cell(&mut self, x: i64, y: i64) {
        let first = self.leaf(x >> LEAF_LEVEL, y >> LEAF_LEVEL);
        self.rows[first][(y & 31) as usize] |= 1 << (x & 31);
    }

    /// The index of a leaf's first plane.
    fn leaf(&mut self, column: i64, row: i64) -> usize {
        *self.index.entry((column, row)).or_insert_with(|| {
            self.rows.resize(self.rows.len() + self.planes, [0; LEAF_SIDE]);
            self.rows.len() - self.planes
        })
    }

    pub fn build(self, anchor: &BigPoint) -> Pattern {
        let leaves = self.index.iter().map(|(&(column, row), &first)| {
            (column, row, planes::join(self.planes, |plane| self.rows[first + plane]))
        });
        Pattern::from_leaves(anchor, leaves)
    }
}
