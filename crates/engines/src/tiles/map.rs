//! Where tiles are kept, how they find their neighbours, and which are awake.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU8, Ordering};

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use lidka_kernel::raised_flags;
use lidka_kernel::tile::{REACH, SIDE, Tile, finds_nothing};

use super::awake::BLOCK;
use super::edges::Edges;

/// A tile's column and row.
pub type Place = (i64, i64);

/// The index of a tile that is always empty, and stands in for all that do not exist.
pub const ABSENT: u32 = 0;

/// Which of the two grids holds the cells; see [`lidka_kernel::tile`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Home,
    Shifted,
}

impl Phase {
    pub const BOTH: [Self; 2] = [Self::Home, Self::Shifted];

    pub fn other(self) -> Self {
        if self == Self::Home { Self::Shifted } else { Self::Home }
    }

    /// The first cell of a tile.
    pub fn corner(self, (column, row): Place) -> (i64, i64) {
        (column * SIDE + self.offset(), row * SIDE + self.offset())
    }

    /// The tile that holds a cell.
    pub fn place_of(self, x: i64, y: i64) -> Place {
        ((x - self.offset()).div_euclid(SIDE), (y - self.offset()).div_euclid(SIDE))
    }

    /// The tiles other than itself that a visit from this phase reads and may wake.
    pub fn neighbours(self, (column, row): Place) -> [Place; 3] {
        let step = if self == Self::Home { 1 } else { -1 };
        [(column + step, row), (column, row + step), (column + step, row + step)]
    }

    fn offset(self) -> i64 {
        self as i64 * REACH
    }
}

/// What a visit in one direction needs to know about a tile.
#[derive(Clone, Copy, Debug, Default)]
pub struct Links {
    pub neighbours: [u32; 3],
    /// Whether the visit can see beyond a bounded grid.
    pub at_edge: bool,
}

/// The tiles of both phases. The arrays of two are indexed by phase.
pub struct TileMap {
    /// Each tile has its `planes` in a row.
    pub cells: [Vec<Tile>; 2],
    pub links: [Vec<Links>; 2],
    /// Whether to visit the tile in the next pass from this phase.
    pub awake: [Vec<AtomicU8>; 2],
    pub planes: usize,
    pub edges: Option<Edges>,
    pub places: Vec<Place>,
    index: HashTable<u32>,
    free: Vec<u32>,
    /// The least and greatest column and row in use.
    extent: Option<[Place; 2]>,
}

fn hash(place: Place) -> u64 {
    FixedState::default().hash_one(place)
}

impl TileMap {
    pub fn new(planes: usize, edges: Option<Edges>, capacity: usize) -> Self {
        let mut map = Self {
            // Growing these means copying them, and pages that are never touched cost nothing.
            cells: Phase::BOTH.map(|_| Vec::with_capacity(2 * capacity * planes)),
            links: Phase::BOTH.map(|_| Vec::with_capacity(capacity)),
            awake: Default::default(),
            planes,
            edges,
            places: Vec::with_capacity(capacity),
            index: HashTable::with_capacity(capacity),
            free: Vec::new(),
            extent: None,
        };
        map.grow();
        map
    }

    pub fn bytes_per_tile(planes: usize) -> usize {
        const INDEX_AND_LISTS: usize = 20;
        2 * (planes * size_of::<Tile>() + size_of::<Links>() + 1)
            + size_of::<Place>()
            + INDEX_AND_LISTS
    }

    pub fn memory_bytes(&self) -> usize {
        self.places.len() * Self::bytes_per_tile(self.planes)
    }

    pub fn len(&self) -> usize {
        self.index.len()
    }

    pub fn extent(&self) -> Option<[Place; 2]> {
        self.extent
    }

    pub fn place(&self, tile: u32) -> Place {
        self.places[tile as usize]
    }

    /// Every tile, in the order in which they lie in memory.
    pub fn tiles(&self) -> impl Iterator<Item = u32> + '_ {
        (0..).zip(&self.places).filter(|(_, place)| **place != VACANT).map(|(tile, _)| tile)
    }

    pub fn planes_of(&self, phase: Phase, tile: u32) -> &[Tile] {
        &self.cells[phase as usize][tile as usize * self.planes..][..self.planes]
    }

    pub fn planes_of_mut(&mut self, phase: Phase, tile: u32) -> &mut [Tile] {
        &mut self.cells[phase as usize][tile as usize * self.planes..][..self.planes]
    }

    pub fn find(&self, place: Place) -> u32 {
        self.index.find(hash(place), |&tile| self.place(tile) == place).copied().unwrap_or(ABSENT)
    }

    pub fn find_or_add(&mut self, place: Place) -> u32 {
        match self.find(place) {
            ABSENT => self.add(place),
            tile => tile,
        }
    }

    pub fn wake(&mut self, from: Phase, tile: u32) {
        *self.awake[from as usize][tile as usize].get_mut() = 1;
    }

    /// Wakes `tile` and those of its neighbours that read it in a pass from `phase`, adding them if need be.
    pub fn wake_readers(&mut self, phase: Phase, tile: u32, readers: [bool; 3]) {
        self.wake(phase, tile);
        for n in (0..3).filter(|&n| readers[n]) {
            let reader = match self.links[phase.other() as usize][tile as usize].neighbours[n] {
                ABSENT => self.add(phase.other().neighbours(self.place(tile))[n]),
                reader => reader,
            };
            self.wake(phase, reader);
        }
    }

    pub fn is_awake(&self, phase: Phase, tile: u32) -> bool {
        self.awake[phase as usize][tile as usize].load(Ordering::Relaxed) != 0
    }

    pub fn count_awake(&self, phase: Phase) -> usize {
        self.awake[phase as usize][1..]
            .iter()
            .map(|flag| usize::from(flag.load(Ordering::Relaxed)))
            .sum()
    }

    /// Whether no tile is awake for a pass from `phase`.
    pub fn is_asleep(&mut self, phase: Phase) -> bool {
        !raised_flags(&mut self.awake[phase as usize])[1..].contains(&1)
    }

    /// Frees the tiles that are asleep and empty, and that read no cell of any other.
    pub fn free_idle(&mut self) {
        let idle: Vec<u32> = self
            .tiles()
            .filter(|&tile| Phase::BOTH.iter().all(|&phase| self.is_idle(phase, tile)))
            .collect();
        for &tile in idle.iter().rev() {
            self.remove(tile);
        }
        self.extent =
            self.tiles().fold(None, |extent, tile| Some(including(extent, self.place(tile))));
    }

    fn is_idle(&self, phase: Phase, tile: u32) -> bool {
        let [beside, vertical, diagonal] = self.links[phase as usize][tile as usize].neighbours;
        let reads_nothing = |plane: usize| {
            let block =
                [tile, beside, vertical, diagonal].map(|n| &self.planes_of(phase, n)[plane]);
            block[0].is_empty() && finds_nothing(phase == Phase::Home, block)
        };
        !self.is_awake(phase, tile) && (0..self.planes).all(reads_nothing)
    }

    fn add(&mut self, place: Place) -> u32 {
        let tile = self.free.pop().unwrap_or_else(|| self.grow());
        self.places[tile as usize] = place;
        self.index.insert_unique(hash(place), tile, |&tile| hash(self.places[tile as usize]));
        self.extent = Some(including(self.extent, place));
        for phase in Phase::BOTH {
            let at_edge =
                self.edges.as_ref().is_some_and(|edges| edges.is_near(phase.other().corner(place)));
            self.links[phase as usize][tile as usize] = Links { at_edge, ..Links::default() };
            let [beside, vertical, diagonal] = phase.neighbours(place);
            let (beside, vertical) = (self.find(beside), self.find(vertical));
            let links = &self.links[phase as usize];
            let diagonal = match (beside, vertical) {
                (ABSENT, ABSENT) => self.find(diagonal),
                (ABSENT, _) => links[vertical as usize].neighbours[0],
                _ => links[beside as usize].neighbours[1],
            };
            for (n, neighbour) in [beside, vertical, diagonal].into_iter().enumerate() {
                self.link(phase, tile, n, neighbour);
                self.link(phase.other(), neighbour, n, tile);
            }
        }
        tile
    }

    fn remove(&mut self, tile: u32) {
        if let Ok(entry) = self.index.find_entry(hash(self.place(tile)), |&other| other == tile) {
            entry.remove();
        }
        for phase in Phase::BOTH {
            for (n, neighbour) in
                self.links[phase as usize][tile as usize].neighbours.into_iter().enumerate()
            {
                self.link(phase.other(), neighbour, n, ABSENT);
            }
        }
        self.places[tile as usize] = VACANT;
        self.free.push(tile);
    }

    /// The absent tile's own links are written too, but never read.
    fn link(&mut self, phase: Phase, tile: u32, n: usize, neighbour: u32) {
        self.links[phase as usize][tile as usize].neighbours[n] = neighbour;
    }

    fn grow(&mut self) -> u32 {
        let tile = self.places.len();
        self.places.push(VACANT);
        for phase in 0..2 {
            self.cells[phase].resize((tile + 1) * self.planes, Tile::EMPTY);
            self.links[phase].push(Links::default());
            self.awake[phase].resize_with((tile + 1).next_multiple_of(BLOCK), AtomicU8::default);
        }
        // The engine's memory check stops a run long before this can wrap.
        tile as u32
    }
}

const VACANT: Place = (i64::MIN, i64::MIN);

fn including(extent: Option<[Place; 2]>, place: Place) -> [Place; 2] {
    let [least, greatest] = extent.unwrap_or([place; 2]);
    [
        (least.0.min(place.0), least.1.min(place.1)),
        (greatest.0.max(place.0), greatest.1.max(place.1)),
    ]
}
