//! Getting cells into and out of tiles.

use hashbrown::HashMap;
use lidka_kernel::tile::{REACH, SIDE};
use lidka_kernel::{Kernel, MAX_PLANES, Square};
use lidka_pattern::{BigPoint, LEAF_LEVEL, Pattern, PlacedLeaf};

use super::map::{Phase, TileMap};
use super::pass::{Followup, Source};
use crate::planes;

/// The bits of a tile's square that are its columns.
const COLUMNS: u32 = ((1 << SIDE) - 1) << REACH;

/// Adds to `into` the rows `first..end` of `from`, which lie at the same y modulo 32, moved `left`
/// bits toward bit 0 and cut to `columns`. Rows go four to a lane, so both ends are multiples of 4.
#[inline]
fn copy_rows(from: &Square, into: &mut Square, (first, end): (i64, i64), left: i64, columns: u32) {
    let lanes = (((1u32 << ((end - first) / 4)) - 1) as u8).rotate_left((first >> 2) as u32 % 8);
    let mask: [u32; 8] =
        std::array::from_fn(|lane| if lanes >> lane & 1 == 1 { columns } else { 0 });
    let (down, up) = (left.max(0), (-left).max(0));
    for (into, from) in into.0.iter_mut().zip(&from.0) {
        for lane in 0..8 {
            into[lane] |= from[lane] >> down << up & mask[lane];
        }
    }
}

impl TileMap {
    /// Adds a leaf, which starts at a multiple of 32, to the home phase. It covers 2 x 2 tiles.
    pub fn insert_leaf(&mut self, PlacedLeaf { x, y, leaf }: PlacedLeaf) {
        let (column, row) = Phase::Home.place_of(x, y);
        planes::split(leaf, self.planes, |plane, rows| {
            let square = Square::from_rows(rows);
            for place in
                [(column, row), (column + 1, row), (column, row + 1), (column + 1, row + 1)]
            {
                let (left, top) = Phase::Home.corner(place);
                let mut part = Square::EMPTY;
                copy_rows(
                    &square,
                    &mut part,
                    (y.max(top), (y + 32).min(top + SIDE)),
                    left - REACH - x,
                    COLUMNS,
                );
                if !part.is_empty() {
                    let tile = self.find_or_add(place);
                    copy_rows(
                        &part,
                        &mut self.squares_mut(Phase::Home, tile)[plane],
                        (0, 32),
                        0,
                        !0,
                    );
                }
            }
        });
    }

    /// Flips one cell, and wakes every tile that might read it.
    pub fn toggle(&mut self, phase: Phase, plane: usize, x: i64, y: i64) {
        let place = phase.place_of(x, y);
        let tile = self.find_or_add(place);
        *self.squares_mut(phase, tile)[plane].row_mut(y) ^=
            1 << (x - phase.corner(place).0 + REACH);
        self.wake_readers(phase, tile, !0);
    }

    /// Flips one cell of the home phase from outside, between passes.
    pub fn edit(&mut self, x: i64, y: i64) {
        self.toggle(Phase::Home, 0, x, y);
        // The cell did not come from the shifted phase, so it must be replaced in any case.
        self.wake(Phase::Shifted, self.find(Phase::Home.place_of(x, y)));
    }

    /// Makes the ghosts beyond joined edges follow the cells of a tile that have `changed`.
    pub fn toggle_ghosts(&mut self, phase: Phase, tile: u32, plane: usize, changed: &Square) {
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
        mut each: impl FnMut((i64, i64), &[Square]),
    ) {
        let source = Source {
            kernel,
            phase,
            generations: ahead,
            // Only grids with a stride of 4 are ever behind, and their visits start at parity 0.
            parity: 0,
            planes: self.planes,
            cells: &self.cells[phase as usize],
            links: &self.links[phase as usize],
            places: &self.places,
            edges: self.edges.as_ref(),
        };
        let (mut buffer, mut unused) = ([Square::EMPTY; MAX_PLANES], Followup::default());
        let buffer = &mut buffer[..self.planes];
        for tile in self.tiles() {
            let (corner, squares) = if ahead == 0 && self.edges.is_none() {
                (phase.corner(self.place(tile)), self.squares(phase, tile))
            } else {
                buffer.fill(Square::EMPTY);
                source.visit(tile, buffer, &mut unused);
                unused.edge_changes.clear();
                (phase.other().corner(self.place(tile)), &*buffer)
            };
            if !squares.iter().all(Square::is_empty) {
                each(corner, squares);
            }
        }
    }
}

/// The cells of the tile that starts at (left, top).
pub fn cells_of(square: &Square, (left, top): (i64, i64)) -> impl Iterator<Item = (i64, i64)> + '_ {
    (top..top + SIDE).flat_map(move |y| {
        let bits =
            std::iter::successors(Some(square.row(y)), |bits| Some(bits & bits.wrapping_sub(1)));
        bits.take_while(|&bits| bits != 0)
            .map(move |bits| (left - REACH + i64::from(bits.trailing_zeros()), y))
    })
}

/// The cells of a tile that are not in state 0.
pub fn occupied(planes: &[Square]) -> Square {
    let mut union = planes[0];
    for plane in &planes[1..] {
        copy_rows(plane, &mut union, (0, 32), 0, !0);
    }
    union
}

/// Gathers tiles into the leaves of a pattern.
pub struct LeafCollector {
    planes: usize,
    index: HashMap<(i64, i64), usize>,
    squares: Vec<Square>,
}

impl LeafCollector {
    pub fn new(planes: usize, tiles: usize) -> Self {
        Self {
            planes,
            index: HashMap::with_capacity(tiles / 2),
            squares: Vec::with_capacity(tiles / 2 * planes),
        }
    }

    pub fn add(&mut self, (left, top): (i64, i64), tile: &[Square]) {
        for row in top >> LEAF_LEVEL..=(top + SIDE - 1) >> LEAF_LEVEL {
            let rows = (top.max(row * 32), (top + SIDE).min(row * 32 + 32));
            for column in left >> LEAF_LEVEL..=(left + SIDE - 1) >> LEAF_LEVEL {
                let first = self.leaf(column, row);
                for (from, into) in tile.iter().zip(&mut self.squares[first..]) {
                    copy_rows(from, into, rows, column * 32 - (left - REACH), !0);
                }
            }
        }
    }

    pub fn add_live_cell(&mut self, x: i64, y: i64) {
        let first = self.leaf(x >> LEAF_LEVEL, y >> LEAF_LEVEL);
        *self.squares[first].row_mut(y) |= 1 << (x & 31);
    }

    /// The index of a leaf's first square.
    fn leaf(&mut self, column: i64, row: i64) -> usize {
        *self.index.entry((column, row)).or_insert_with(|| {
            self.squares.resize(self.squares.len() + self.planes, Square::EMPTY);
            self.squares.len() - self.planes
        })
    }

    pub fn build(self, anchor: &BigPoint) -> Pattern {
        let leaves = self.index.iter().map(|(&(column, row), &first)| {
            (column, row, planes::join(self.planes, |plane| self.squares[first + plane].rows()))
        });
        Pattern::from_leaves(anchor, leaves)
    }
}
