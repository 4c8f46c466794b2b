//! The cells: square tiles, each linked to those around it.

use hashbrown::HashMap;
use lidka_pattern::{BigPoint, LEAF_SIDE, Pattern, PlacedLeaf};

use super::edges::Edges;
use super::packing::Packing;
use super::rect::Rect;

/// The top-left cell of a tile.
pub(super) type Place = (i64, i64);

/// The side of the tiles of tree rules and of short ranges.
pub(super) const SMALL_SIDE: usize = 64;

/// The index of a blank tile that stands in for all that do not exist.
const NOWHERE: u32 = 0;

#[derive(Default)]
pub(super) struct Tile {
    pub place: Place,
    /// Not allocated until a cell lives here.
    pub cells: Box<[u8]>,
    /// Takes the next generation. Where it is allocated it equals `cells`, except in places that
    /// are about to be computed anyway, so only those need be written before the two are swapped.
    pub spare: Box<[u8]>,
    /// Where the tile is among those that are awake.
    pub job: Option<u32>,
    /// The 3 x 3 tiles around and including this one.
    links: [[u32; 3]; 3],
}

pub(super) struct Sheet {
    /// A power of two, and no less than [`SMALL_SIDE`] or than the rule's reach.
    pub side: usize,
    packing: Packing,
    pub edges: Edges,
    pub tiles: Vec<Tile>,
    indices: HashMap<Place, u32>,
    buffers: usize,
}

impl Sheet {
    pub fn new(packing: Packing, edges: Edges) -> Self {
        let nowhere = Tile { cells: vec![0; packing.buffer_bytes()].into(), ..Tile::default() };
        Self {
            side: packing.side(),
            packing,
            edges,
            tiles: vec![nowhere],
            indices: HashMap::new(),
            buffers: 1,
        }
    }

    /// The memory that the sheet would take with so many `more` buffers.
    pub fn bytes(&self, more: usize) -> usize {
        (self.buffers + more).saturating_mul(self.packing.buffer_bytes())
            + self.tiles.capacity() * size_of::<Tile>()
            + self.indices.allocation_size()
    }

    pub fn real_tiles(&self) -> &[Tile] {
        &self.tiles[1..]
    }

    pub fn area_of(&self, place: Place) -> Rect {
        Rect::square(place, self.side as i64)
    }

    /// The tiles that `area` touches, whether or not they exist.
    pub fn places(&self, area: Rect) -> impl Iterator<Item = Place> + use<> {
        let side = self.side;
        let area = if area.is_empty() { Rect::default() } else { area };
        let starts = move |from: i64, to: i64| (from & -(side as i64)..to).step_by(side);
        let rows = starts(area.top, area.bottom);
        rows.flat_map(move |y| starts(area.left, area.right).map(move |x| (x, y)))
    }

    pub fn find(&self, place: Place) -> usize {
        self.indices.get(&place).copied().unwrap_or(NOWHERE) as usize
    }

    /// The tile that is `(dx, dy)` tiles from another; both are from -1 to 1.
    #[inline(always)]
    pub fn find_beside(&self, tile: usize, (dx, dy): (i64, i64)) -> usize {
        self.tiles[tile].links[(dy + 1) as usize][(dx + 1) as usize] as usize
    }

    pub fn find_or_add(&mut self, place: Place) -> usize {
        if !self.indices.contains_key(&place) {
            self.tiles.push(Tile { place, ..Tile::default() });
            self.link(self.tiles.len() - 1);
        }
        self.find(place)
    }

    /// Like [`Sheet::find_beside`], but adds the tile unless it would be off the grid.
    #[inline(always)]
    pub fn find_or_add_beside(&mut self, tile: usize, (dx, dy): (i64, i64)) -> Option<usize> {
        let found = self.find_beside(tile, (dx, dy));
        if found != NOWHERE as usize {
            return Some(found);
        }
        let ((x, y), side) = (self.tiles[tile].place, self.side as i64);
        let place = (x + dx * side, y + dy * side);
        let on_grid = !self.area_of(place).intersection(self.edges.inside).is_empty();
        on_grid.then(|| self.find_or_add(place))
    }

    fn link(&mut self, tile: usize) {
        let ((x, y), side) = (self.tiles[tile].place, self.side as i64);
        self.indices.insert((x, y), tile as u32);
        for (row, column) in (0..9).map(|link| (link / 3, link % 3)) {
            let other = self.find((x + (column as i64 - 1) * side, y + (row as i64 - 1) * side));
            self.tiles[tile].links[row][column] = other as u32;
            self.tiles[other].links[2 - row][2 - column] = tile as u32;
        }
    }

    /// A tile's cells, even if they are not allocated.
    #[inline(always)]
    pub fn cells(&self, tile: usize) -> &[u8] {
        let is_blank = self.tiles[tile].cells.is_empty();
        &self.tiles[if is_blank { NOWHERE as usize } else { tile }].cells
    }

    /// Lends out a tile's spare buffer, allocating it if need be.
    #[inline]
    pub fn take_spare(&mut self, tile: usize) -> Box<[u8]> {
        if self.tiles[tile].spare.is_empty() {
            self.buffers += 1;
            return self.cells(tile).into();
        }
        std::mem::take(&mut self.tiles[tile].spare)
    }

    /// Frees what sleeping tiles do not need, and the empty ones altogether. Indices change.
    pub fn sweep(&mut self) {
        let tiles = self.tiles.split_off(1);
        self.indices.clear();
        for mut tile in tiles {
            if tile.job.is_none() {
                let is_blank = tile.cells == self.tiles[NOWHERE as usize].cells;
                let had_spare = !std::mem::take(&mut tile.spare).is_empty();
                self.buffers -= usize::from(is_blank) + usize::from(had_spare);
                if is_blank || tile.cells.is_empty() {
                    continue;
                }
            }
            self.tiles.push(tile);
            self.link(self.tiles.len() - 1);
        }
    }

    /// Adds a leaf to a sheet on which nothing has run. States above `highest` are lowered to it.
    pub fn insert(&mut self, PlacedLeaf { x, y, leaf }: PlacedLeaf, highest: u8) {
        let area = Rect::square((x, y), LEAF_SIDE as i64);
        for place in self.places(area.intersection(self.edges.inside)) {
            let (tile, part) = (self.find_or_add(place), area.intersection(self.area_of(place)));
            if self.tiles[tile].cells.is_empty() {
                self.tiles[tile].cells = self.take_spare(tile);
            }
            let (from, to) = (part.relative_to((x, y)), part.relative_to(place));
            self.packing.write(leaf, from, highest, &mut self.tiles[tile].cells, to);
        }
    }

    /// The cells, with the sheet's (0, 0) at `anchor`.
    pub fn pattern(&self, anchor: &BigPoint) -> Pattern {
        let across = self.side / LEAF_SIDE;
        let tiles = self.real_tiles().iter().filter(|tile| !tile.cells.is_empty());
        let leaves = tiles.flat_map(|Tile { place: (x, y), cells, .. }| {
            (0..across * across).map(move |leaf| {
                let (column, row) = (leaf % across, leaf / across);
                let leaves_to = |at: i64, more: usize| at / LEAF_SIDE as i64 + more as i64;
                (leaves_to(*x, column), leaves_to(*y, row), self.packing.read(cells, column, row))
            })
        });
        Pattern::from_leaves(anchor, leaves)
    }
}
