//! The cells: square tiles of bytes, found by their top-left cells.

use hashbrown::HashMap;
use lidka_pattern::{BigPoint, LEAF_SIDE, Leaf, Pattern, PlacedLeaf};

use super::edges::Edges;
use super::rect::Rect;

/// The top-left cell of a tile.
pub(super) type Place = (i64, i64);

#[derive(Default)]
pub(super) struct Tile {
    /// Row by row. Not allocated until a cell lives here.
    pub cells: Box<[u8]>,
    /// Takes the next generation. Where it is allocated it equals `cells`, except in places that
    /// are about to be computed anyway, so only those need be written before the two are swapped.
    pub spare: Box<[u8]>,
    /// Where the tile is among those that are awake.
    pub job: Option<usize>,
}

pub(super) struct Sheet {
    /// A power of two, and no less than a leaf or than the rule's reach.
    pub side: usize,
    pub edges: Edges,
    pub tiles: HashMap<Place, Tile>,
    /// Stands in for the cells of tiles that have none.
    blank: Box<[u8]>,
    buffers: usize,
}

/// A copy of some cells, in rows that run straight across the edges of tiles and of the grid.
pub(super) struct Window<'a> {
    pub cells: &'a mut [u8],
    pub stride: usize,
    pub corner: (i64, i64),
}

/// Copies of a fixed width take a few instructions, where others take a call.
pub(super) const COPY_UNIT: usize = 16;

impl Sheet {
    pub fn new(side: usize, edges: Edges) -> Self {
        Self { side, edges, tiles: HashMap::new(), blank: vec![0; side * side].into(), buffers: 0 }
    }

    /// The memory that the sheet would take with so many `more` buffers.
    pub fn bytes(&self, more: usize) -> usize {
        (self.buffers + more + 1).saturating_mul(self.blank.len()) + self.tiles.allocation_size()
    }

    pub fn area_of(&self, place: Place) -> Rect {
        Rect::square(place, self.side as i64)
    }

    /// The tiles that `area` touches, whether or not they exist.
    #[inline]
    pub fn places(&self, area: Rect) -> impl Iterator<Item = Place> + use<> {
        let side = self.side as i64;
        let first = (area.left & -side, area.top & -side);
        std::iter::successors((!area.is_empty()).then_some(first), move |&(x, y)| {
            if x + side < area.right {
                Some((x + side, y))
            } else {
                (y + side < area.bottom).then_some((first.0, y + side))
            }
        })
    }

    /// Lends out a tile's spare buffer, allocating it if need be.
    pub fn take_spare(&mut self, place: Place) -> Box<[u8]> {
        let tile = self.tiles.entry(place).or_default();
        if !tile.spare.is_empty() {
            return std::mem::take(&mut tile.spare);
        }
        self.buffers += 1;
        if tile.cells.is_empty() { self.blank.clone() } else { tile.cells.clone() }
    }

    /// Frees what sleeping tiles do not need, and the empty ones altogether.
    pub fn sweep(&mut self) {
        self.tiles.retain(|_, tile| {
            if tile.job.is_some() {
                return true;
            }
            self.buffers -= usize::from(!std::mem::take(&mut tile.spare).is_empty());
            let is_blank = tile.cells == self.blank;
            self.buffers -= usize::from(is_blank);
            !is_blank && !tile.cells.is_empty()
        });
    }

    /// Fills in `area` of the window. `copied` holds that area, widened to suit [`COPY_UNIT`].
    #[inline(always)]
    pub fn gather(&self, area: Rect, copied: Rect, window: &mut Window) {
        self.copy(copied, copied.corner(), window);
        self.edges.for_each_patch(area, |patch, seen_at| self.copy(patch, seen_at, window));
    }

    #[inline(always)]
    fn copy(&self, area: Rect, seen_at: (i64, i64), window: &mut Window) {
        for place in self.places(area) {
            let cells = self.tiles.get(&place).map(|tile| &tile.cells);
            let cells = cells.filter(|cells| !cells.is_empty()).unwrap_or(&self.blank);
            let part = area.intersection(self.area_of(place));
            let to = part.relative_to(area.corner()).shifted(seen_at).relative_to(window.corner);
            let from = &cells[index(part.relative_to(place), self.side)..];
            let into = &mut window.cells[index(to, window.stride)..];
            let strides = (self.side, window.stride);
            match part.width() {
                1 => copy_rows(from, into, strides, 1, part.height()),
                COPY_UNIT => copy_rows(from, into, strides, COPY_UNIT, part.height()),
                64 => copy_rows(from, into, strides, 64, part.height()),
                width => copy_rows(from, into, strides, width, part.height()),
            }
        }
    }

    /// Adds a leaf to a sheet on which nothing has run. States above `highest` are lowered to it.
    pub fn insert(&mut self, PlacedLeaf { x, y, leaf }: PlacedLeaf, highest: u8) {
        let states: [_; LEAF_SIDE] =
            std::array::from_fn(|row| leaf.row_states(row).map(|state| state.min(highest)));
        let area = Rect::square((x, y), LEAF_SIDE as i64);
        for place in self.places(area.intersection(self.edges.inside)) {
            let part = area.intersection(self.area_of(place));
            let tile = self.tiles.entry(place).or_default();
            if tile.cells.is_empty() {
                tile.cells = self.blank.clone();
                self.buffers += 1;
            }
            let from = &states.as_flattened()[index(part.relative_to((x, y)), LEAF_SIDE)..];
            let into = &mut tile.cells[index(part.relative_to(place), self.side)..];
            copy_rows(from, into, (LEAF_SIDE, self.side), part.width(), part.height());
        }
    }

    /// The cells, with the sheet's (0, 0) at `anchor`.
    pub fn pattern(&self, anchor: &BigPoint) -> Pattern {
        let across = self.side / LEAF_SIDE;
        let tiles = self.tiles.iter().filter(|(_, tile)| !tile.cells.is_empty());
        let leaves = tiles.flat_map(|(&(x, y), tile)| {
            let (pieces, _) = tile.cells.as_chunks::<LEAF_SIDE>();
            (0..across * across).map(move |leaf| {
                let (column, row) = (leaf % across, leaf / across);
                let states =
                    std::array::from_fn(|y| pieces[(row * LEAF_SIDE + y) * across + column]);
                let leaves_to = |at: i64, more: usize| at / LEAF_SIDE as i64 + more as i64;
                (leaves_to(x, column), leaves_to(y, row), Leaf::from_states(&states))
            })
        });
        Pattern::from_leaves(anchor, leaves)
    }
}

/// Where the corner of `area` is in rows of `stride` cells.
#[inline(always)]
fn index(area: Rect, stride: usize) -> usize {
    area.top as usize * stride + area.left as usize
}

#[inline(always)]
fn copy_rows(from: &[u8], into: &mut [u8], strides: (usize, usize), width: usize, height: usize) {
    for row in 0..height {
        into[row * strides.1..][..width].copy_from_slice(&from[row * strides.0..][..width]);
    }
}
