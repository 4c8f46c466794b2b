//! A fixed grid of tiles, indexed directly and reused for soup after soup.

use lidka_kernel::{Kernel, Logic, Simd, Square, Task, step_square};
use lidka_pattern::Cell;

use super::tile::{Masks, REACH, SIDE};

/// Tiles along each side, so that a row of them is one word of bits.
pub(super) const TILES: usize = 64;
/// Not a power of two, which would put a whole column of tiles in one cache set.
const STRIDE: usize = TILES + 3;
/// The outermost tiles are never visited: waking one means that the soup has outgrown the grid.
const EDGES: u64 = 1 | 1 << (TILES - 1);
/// The generations from one home phase to the next.
pub(super) const LAP: u64 = 2 * REACH as u64;

/// The two places of the tiles; see [`super::tile`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    Home,
    Shifted,
}

/// A tile's place in the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Tile {
    pub column: usize,
    pub row: usize,
}

impl Tile {
    /// A layer has a spare tile all round, which lets the compiler drop its bounds checks.
    #[inline(always)]
    fn index(self) -> usize {
        (self.row % TILES + 1) * STRIDE + self.column % TILES + 1
    }

    /// Its top-left cell.
    pub fn corner(self, phase: Phase) -> (i64, i64) {
        let shift = if phase == Phase::Shifted { REACH } else { 0 };
        (self.column as i64 * SIDE + shift, self.row as i64 * SIDE + shift)
    }
}

/// The positions of the set bits of a word, from the lowest.
pub(super) struct SetBits(pub u64);

impl Iterator for SetBits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let bits = std::num::NonZero::new(self.0)?;
        self.0 &= self.0 - 1;
        Some(bits.trailing_zeros() as usize)
    }
}

#[derive(Clone)]
pub(super) struct TileSet {
    /// Bit n is set if `columns[n]` may not be zero.
    rows: u64,
    columns: [u64; TILES],
}

impl TileSet {
    const EMPTY: Self = Self { rows: 0, columns: [0; TILES] };

    #[inline(always)]
    fn add(&mut self, row: usize, columns: u64) {
        self.columns[row % TILES] |= columns;
        self.rows |= u64::from(columns != 0) << row;
    }

    fn clear(&mut self) {
        SetBits(std::mem::take(&mut self.rows)).for_each(|row| self.columns[row] = 0);
    }

    /// Each row that has tiles, and their columns as bits.
    pub fn rows(&self) -> impl Iterator<Item = (usize, u64)> {
        SetBits(self.rows).map(|row| (row, self.columns[row]))
    }

    pub fn iter(&self) -> impl Iterator<Item = Tile> {
        self.rows()
            .flat_map(|(row, columns)| SetBits(columns).map(move |column| Tile { column, row }))
    }
}

/// A square for each phase of each tile.
pub(super) struct Layer(Box<[[Square; 2]; (TILES + 2) * STRIDE]>);

impl Layer {
    fn new() -> Self {
        Self(bytemuck::zeroed_box())
    }

    pub fn square(&self, tile: Tile, phase: Phase) -> &Square {
        &self.0[tile.index()][phase as usize]
    }

    fn clear(&mut self, tiles: &TileSet) {
        tiles.iter().for_each(|tile| self.0[tile.index()] = [Square::EMPTY; 2]);
    }

    /// The cells of one tile, row by row.
    pub fn cells(&self, tile: Tile, phase: Phase) -> impl Iterator<Item = Cell> {
        let (square, (left, top)) = (self.square(tile, phase), tile.corner(phase));
        let rows = if square.is_empty() { 0..0 } else { top..top + SIDE };
        rows.flat_map(move |y| {
            SetBits(row_of(square, y).into()).map(move |x| Cell { x: left + x as i64, y, state: 1 })
        })
    }
}

/// Row `y` of the grid within a tile, with the tile's first column in the lowest bit.
#[inline(always)]
pub(super) fn row_of(square: &Square, y: i64) -> u32 {
    square.row(y) >> REACH
}

/// The soup has come to the edge of the grid.
#[derive(Debug)]
pub(super) struct Overflow;

pub(super) struct Grid {
    kernel: Kernel,
    pub live: Layer,
    /// The cells that were alive at any time during [`Grid::watch`].
    pub envelope: Layer,
    /// The tiles whose next visit, from each phase, cannot be skipped.
    due: [TileSet; 2],
    /// Every tile outside this set is empty in both layers.
    pub used: TileSet,
    pub generation: u64,
}

impl Grid {
    pub fn new(kernel: Kernel) -> Self {
        let (live, envelope) = (Layer::new(), Layer::new());
        Self {
            kernel,
            live,
            envelope,
            due: [TileSet::EMPTY; 2],
            used: TileSet::EMPTY,
            generation: 0,
        }
    }

    /// Starts again from cells that count from the middle, where 16 x 16 of them fit in one tile.
    pub fn load(&mut self, cells: &[(i32, i32)]) {
        const MIDDLE: i32 = (TILES as i64 / 2 * SIDE + (SIDE - 16) / 2) as i32;
        self.live.clear(&self.used);
        self.used.clear();
        self.due.iter_mut().for_each(TileSet::clear);
        self.generation = 0;
        for &(x, y) in cells {
            let (x, y, side) = ((x + MIDDLE) as usize, (y + MIDDLE) as usize, SIDE as usize);
            let tile = Tile { column: x / side, row: y / side };
            *self.live.0[tile.index()][Phase::Home as usize].row_mut(y as i64) |=
                1 << (x % side + REACH as usize);
            if self.used.columns[tile.row] >> tile.column & 1 == 0 {
                self.used.add(tile.row, 1 << tile.column);
            }
        }
        for (row, columns) in self.used.rows() {
            note_edit(&mut self.due, row, columns);
        }
    }

    /// Empties a tile, in the home phase.
    pub fn erase(&mut self, tile: Tile) {
        self.live.0[tile.index()][Phase::Home as usize] = Square::EMPTY;
        note_edit(&mut self.due, tile.row, 1 << tile.column);
    }

    /// Kills some cells, in the home phase.
    pub fn erase_cells(&mut self, cells: &[Cell]) {
        for cell in cells {
            let tile = Tile { column: (cell.x / SIDE) as usize, row: (cell.y / SIDE) as usize };
            *self.live.0[tile.index()][Phase::Home as usize].row_mut(cell.y) &=
                !(1 << (cell.x % SIDE + REACH));
            note_edit(&mut self.due, tile.row, 1 << tile.column);
        }
    }

    /// Whether anything is awake in the outer half of the way from the middle to an edge.
    pub fn is_far_out(&self) -> bool {
        const INNER: u64 = u64::MAX >> (TILES / 2) << (TILES / 4);
        self.awake().rows().any(|(row, columns)| (columns | 1 << row) & !INNER != 0)
    }

    fn phase(&self) -> Phase {
        if self.generation.is_multiple_of(LAP) { Phase::Home } else { Phase::Shifted }
    }

    /// The tiles that the next step will visit.
    pub fn awake(&self) -> &TileSet {
        &self.due[self.phase() as usize]
    }

    /// Whether everything repeats every [`LAP`] generations.
    pub fn is_asleep(&self) -> bool {
        self.due[0].rows | self.due[1].rows == 0
    }

    /// Of the home phase.
    pub fn population(&self) -> u32 {
        self.kernel.isa().run(Population(self))
    }

    /// Runs from the home phase for some laps, or until everything sleeps.
    pub fn run(&mut self, laps: u64) -> Result<(), Overflow> {
        let Self { kernel, live, envelope, due, used, generation } = self;
        kernel.run(Laps { stepper: Stepper { live, envelope, due, used, generation }, laps })
    }

    /// Runs half a lap and adds each generation to the envelope; sleeping tiles are left out unless
    /// `wake_all`.
    pub fn watch(&mut self, wake_all: bool) -> Result<(), Overflow> {
        let forward = self.phase() == Phase::Home;
        let Self { kernel, live, envelope, due, used, generation } = self;
        kernel.run(Watch {
            stepper: Stepper { live, envelope, due, used, generation },
            forward,
            wake_all,
        })
    }

    pub fn clear_envelope(&mut self) {
        self.envelope.clear(&self.used);
    }
}

/// Edited tiles will be read by others, and no longer follow from what they were made from.
fn note_edit(due: &mut [TileSet; 2], row: usize, columns: u64) {
    for readers in [row - 1, row] {
        due[Phase::Home as usize].add(readers, columns | columns >> 1);
    }
    due[Phase::Shifted as usize].add(row, columns);
}

struct Stepper<'a> {
    live: &'a mut Layer,
    envelope: &'a mut Layer,
    due: &'a mut [TileSet; 2],
    used: &'a mut TileSet,
    generation: &'a mut u64,
}

/// The tiles to wake in the row of some visited tiles and in the next, as bits.
#[derive(Default)]
struct Wakes {
    own_row: u64,
    next_row: u64,
}

impl Wakes {
    #[inline(always)]
    fn add(&mut self, forward: bool, column: usize, [own_row, next_row]: [u64; 2]) {
        let western = column - usize::from(!forward);
        self.own_row |= own_row << western;
        self.next_row |= next_row << western;
    }

    #[inline(always)]
    fn post(self, forward: bool, row: usize, due: &mut TileSet) {
        due.add(row, self.own_row);
        due.add(if forward { row + 1 } else { row - 1 }, self.next_row);
    }
}

impl Stepper<'_> {
    /// Visits every tile that is due.
    #[inline(always)]
    fn step<S: Simd, L: Logic, const FORWARD: bool, const WATCH: bool>(
        &mut self,
        logic: &[L; 2],
    ) -> Result<(), Overflow> {
        let (from, to) = (usize::from(!FORWARD), usize::from(FORWARD));
        let tiles = &mut *self.live.0;
        for row in SetBits(self.due[from].rows) {
            let columns = self.due[from].columns[row];
            if (columns | 1 << row) & EDGES != 0 {
                return Err(Overflow);
            }
            self.due[from].columns[row] = 0;
            self.used.add(row, columns);
            let masks = Masks::new(FORWARD, row);
            let mut wakes = Wakes::default();
            for column in SetBits(columns) {
                let index = Tile { column, row }.index();
                let source = |offset: usize| {
                    &tiles[if FORWARD { index + offset } else { index - offset }][from]
                };
                let sources = [source(0), source(1), source(STRIDE), source(STRIDE + 1)];
                let middle = step_square(&logic[0], masks.gather::<S::Rows>(FORWARD, sources));
                let new = masks.kept(step_square(&logic[1], middle));
                let mut changed = tiles[index][to].vectors::<S::Rows>();
                tiles[index][to] = Square::from_vectors(new);
                for (old, new) in changed.iter_mut().zip(new) {
                    *old = *old ^ new;
                }
                wakes.add(FORWARD, column, masks.readers(FORWARD, changed));
                if WATCH {
                    let (envelope, middle) = (&mut self.envelope.0[index][to], masks.kept(middle));
                    let mut covered = envelope.vectors::<S::Rows>();
                    for (n, covered) in covered.iter_mut().enumerate() {
                        *covered = *covered | middle[n] | new[n];
                    }
                    *envelope = Square::from_vectors(covered);
                }
            }
            wakes.post(FORWARD, row, &mut self.due[to]);
        }
        self.due[from].rows = 0;
        *self.generation += REACH as u64;
        Ok(())
    }

    /// Makes due every tile that reads a live cell in the next step.
    #[inline(always)]
    fn wake_all<S: Simd>(&mut self, forward: bool) {
        let (from, came_forward) = (usize::from(!forward), !forward);
        for row in SetBits(self.used.rows) {
            let masks = Masks::new(came_forward, row);
            let mut wakes = Wakes::default();
            for column in SetBits(self.used.columns[row]) {
                let cells = self.live.0[Tile { column, row }.index()][from].vectors::<S::Rows>();
                wakes.add(came_forward, column, masks.readers(came_forward, cells));
            }
            wakes.post(came_forward, row, &mut self.due[from]);
        }
    }
}

struct Laps<'a> {
    stepper: Stepper<'a>,
    laps: u64,
}

impl Task for Laps<'_> {
    type Output = Result<(), Overflow>;

    #[inline(always)]
    fn run<S: Simd, L: Logic>(mut self, logic: &[L; 2]) -> Self::Output {
        for _ in 0..self.laps {
            self.stepper.step::<S, L, true, false>(logic)?;
            self.stepper.step::<S, L, false, false>(logic)?;
            if self.stepper.due[Phase::Home as usize].rows == 0 {
                break;
            }
        }
        Ok(())
    }
}

struct Watch<'a> {
    stepper: Stepper<'a>,
    forward: bool,
    wake_all: bool,
}

impl Task for Watch<'_> {
    type Output = Result<(), Overflow>;

    #[inline(always)]
    fn run<S: Simd, L: Logic>(mut self, logic: &[L; 2]) -> Self::Output {
        if self.wake_all {
            self.stepper.wake_all::<S>(self.forward);
        }
        match self.forward {
            true => self.stepper.step::<S, L, true, true>(logic),
            false => self.stepper.step::<S, L, false, true>(logic),
        }
    }
}

/// A task only so that bits are counted by the processor's own instruction.
struct Population<'a>(&'a Grid);

impl lidka_kernel::SimdTask for Population<'_> {
    type Output = u32;

    #[inline(always)]
    fn run<S: Simd>(self) -> u32 {
        let mut population = 0;
        for row in SetBits(self.0.used.rows) {
            for column in SetBits(self.0.used.columns[row]) {
                population += self.0.live.square(Tile { column, row }, Phase::Home).population();
            }
        }
        population
    }
}
