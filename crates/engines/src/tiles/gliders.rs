//! Gliders in open space, which are taken out of the tiles and cost nothing until they are needed.
//!
//! Every so often there is a *review*. Anything that is not a lone glider is an obstacle, and
//! might spread at the speed of light. A glider is *parked* if no obstacle can reach it before
//! the next review and it will never meet another parked one; otherwise it goes back in the tiles.

use hashbrown::HashSet;
use lidka_kernel::tile::{REACH, SIDE};
use lidka_pattern::{BigInt, BigPoint, Combine, MAX_LEVEL, Pattern};
use lidka_rules::{LocalRule, NeighbourhoodTable};
use num_bigint::BigUint;

use super::cells::cells_of;
use super::map::{Phase, Place, TileMap};

const DIRECTIONS: [(i64, i64); 4] = [(1, 1), (-1, 1), (1, -1), (-1, -1)];
const SOUTH_EAST: Cells = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
/// Gliders whose origins stay this far apart do not affect each other.
const CLEARANCE: i64 = 8;
/// Each is compared with every newcomer, and HashLife is better at long streams anyway.
const MOST_PARKED: usize = 4096;
/// A tile with more cells is not worth searching for gliders.
const SPARSE: u32 = 20;

/// Row by row.
type Cells = [(i64, i64); 5];

#[derive(Clone, Copy)]
struct Glider {
    direction: usize,
    phase: usize,
    x: i64,
    y: i64,
}

impl Glider {
    fn will_meet(&self, other: &Self) -> bool {
        let (own, others) = (DIRECTIONS[self.direction], DIRECTIONS[other.direction]);
        // The times, in half cells of travel, at which they are close along one axis.
        let close = |gap: i64, closing: i64| match closing {
            0 if gap.abs() < CLEARANCE => (0, i64::MAX),
            0 => (0, -1),
            _ => (gap * closing.signum() - CLEARANCE, gap * closing.signum() + CLEARANCE),
        };
        let (across, down) =
            (close(other.x - self.x, own.0 - others.0), close(other.y - self.y, own.1 - others.1));
        self.direction != other.direction && across.0.max(down.0).max(0) <= across.1.min(down.1)
    }

    fn place(&self) -> Place {
        Phase::Home.place_of(self.x, self.y)
    }
}

pub struct Gliders {
    /// By direction and phase, from the origin that a glider keeps for four generations.
    shapes: [[Cells; 4]; 4],
    parked: Vec<Glider>,
    /// Passes since the last review, at which the positions in `parked` were true.
    pub passes: BigUint,
    /// Passes from the last review to the next, which is even; `None` if nothing can ever happen.
    interval: Option<u64>,
}

impl Gliders {
    /// `None` unless gliders fly in this rule just as they do in Life.
    pub fn new(rule: &LocalRule) -> Option<Self> {
        let mut shapes = [[SOUTH_EAST; 4]; 4];
        for (phases, (dx, dy)) in shapes.iter_mut().zip(DIRECTIONS) {
            let mut cells = SOUTH_EAST.map(|(x, y)| (1 + (x - 1) * dx, 1 + (y - 1) * dy));
            cells.sort_unstable_by_key(|&(x, y)| (y, x));
            for phase in phases.iter_mut() {
                (*phase, cells) = (cells, step(&rule.tables[0], &cells)?);
            }
            if cells != phases[0].map(|(x, y)| (x + dx, y + dy)) {
                return None;
            }
        }
        let gliders =
            Self { shapes, parked: Vec::new(), passes: BigUint::ZERO, interval: Some(64) };
        (rule.states == 2 && rule.tables[0] == rule.tables[1]).then_some(gliders)
    }

    pub fn population(&self) -> u64 {
        5 * self.parked.len() as u64
    }

    /// Whether `passes` more would make the pattern wider than any may be.
    pub fn would_outgrow(&self, passes: &BigUint, has_tiles: bool) -> bool {
        let parts = |first: &Glider| {
            has_tiles || self.parked.iter().any(|other| other.direction != first.direction)
        };
        self.interval.is_none()
            && (&self.passes + passes).bits() + 3 > MAX_LEVEL.into()
            && self.parked.first().is_some_and(parts)
    }

    /// The passes that may be run before the next review; `None` if there is no limit.
    pub fn until_review(&self) -> Option<u64> {
        Some(self.interval? - u64::try_from(&self.passes).ok()?)
    }

    /// The parked gliders, `ahead` generations after the last pass.
    pub fn pattern(&self, anchor: &BigPoint, ahead: u32) -> Pattern {
        let travelled = BigInt::from(self.passes.clone());
        (0..).zip(DIRECTIONS).fold(Pattern::empty(), |all, (direction, (dx, dy))| {
            let flock = self.parked.iter().filter(|glider| glider.direction == direction);
            let flock =
                Pattern::from_points(flock.flat_map(|glider| self.cells(glider, ahead as usize)));
            all.combine(
                &flock.shifted(&(anchor + &BigPoint::new(&travelled * dx, &travelled * dy))),
                Combine::Or,
            )
        })
    }

    /// The same as cells, unless they have flown too far for machine integers.
    pub fn near_cells(&self, ahead: u32) -> Option<impl Iterator<Item = (i64, i64)>> {
        let travelled = i64::from(u32::try_from(&self.passes).ok()?);
        Some(self.parked.iter().flat_map(move |glider| {
            let (dx, dy) = DIRECTIONS[glider.direction];
            self.cells(glider, ahead as usize)
                .map(|(x, y)| (x + travelled * dx, y + travelled * dy))
        }))
    }

    fn cells(&self, glider: &Glider, ahead: usize) -> Cells {
        let (laps, (dx, dy)) = (((glider.phase + ahead) / 4) as i64, DIRECTIONS[glider.direction]);
        let shape = self.shapes[glider.direction][(glider.phase + ahead) % 4];
        shape.map(|(x, y)| (glider.x + x + laps * dx, glider.y + y + laps * dy))
    }

    /// The tiles must be in the home phase. `awake` is about how many of them are.
    pub fn review(&mut self, map: &mut TileMap, awake: usize) {
        let travelled = self.interval.unwrap_or(0) as i64;
        for glider in &mut self.parked {
            let (dx, dy) = DIRECTIONS[glider.direction];
            (glider.x, glider.y) = (glider.x + travelled * dx, glider.y + travelled * dy);
        }
        // Reviews read every tile, so they are rarer where most sleep, and where the gliders that
        // wait at the rim for one are a small part of the whole.
        let work = awake + 2 * self.parked.len() + 1;
        let rarity = (map.len() / work / 12).max((map.len() / 2048).isqrt());
        let mut danger = Danger::new(rarity.clamp(1, 8).ilog2() + 3);
        let found = self.survey(map, &mut danger);

        let already_parked = self.parked.len();
        for glider in found {
            if self.parked.len() == MOST_PARKED
                || self.parked.iter().any(|other| glider.will_meet(other))
            {
                danger.add(glider.place());
            } else {
                self.parked.push(glider);
            }
        }
        for (nth, glider) in std::mem::take(&mut self.parked).into_iter().enumerate() {
            let is_safe = !danger.covers(glider.place());
            if is_safe != (nth < already_parked) {
                self.cells(&glider, 0).into_iter().for_each(|(x, y)| map.edit(x, y));
            }
            if is_safe {
                self.parked.push(glider);
            }
        }
        let is_over =
            map.is_asleep(Phase::Home) && map.is_asleep(Phase::Shifted) && self.all_escape(map);
        (self.passes, self.interval) = (BigUint::ZERO, (!is_over).then(|| danger.safe_passes()));
    }

    /// Marks the obstacles, and returns the gliders that are in the tiles and clear of the obvious ones.
    fn survey(&self, map: &TileMap, danger: &mut Danger) -> Vec<Glider> {
        let mut sparse = Vec::new();
        for tile in map.tiles().filter(|&tile| !map.is_awake(Phase::Home, tile)) {
            if !danger.has(map.place(tile)) && !map.planes_of(Phase::Home, tile)[0].is_empty() {
                danger.add(map.place(tile));
            }
        }
        for tile in map.tiles().filter(|&tile| map.is_awake(Phase::Home, tile)) {
            if !danger.has(map.place(tile)) {
                match map.planes_of(Phase::Home, tile)[0].population() {
                    0 => {}
                    1..=SPARSE => sparse.push(tile),
                    _ => danger.add(map.place(tile)),
                }
            }
        }
        let (near, far): (Vec<u32>, Vec<u32>) =
            sparse.into_iter().partition(|&tile| danger.covers(map.place(tile)));
        let mut found = Vec::new();
        for tile in near
            .into_iter()
            .chain(far.into_iter().filter(|&tile| !self.find_gliders(map, tile, &mut found)))
        {
            danger.add(map.place(tile));
        }
        found
    }

    /// Adds the lone gliders whose first cell is in the tile; returns whether all its cells are
    /// parts of lone gliders.
    fn find_gliders(&self, map: &TileMap, tile: u32, found: &mut Vec<Glider>) -> bool {
        let (column, row) = map.place(tile);
        let (left, top) = Phase::Home.corner((column - 1, row - 1));
        let mut window = [0u128; 3 * SIDE as usize];
        for (across, down) in (0..9).map(|n| (n % 3, n / 3)) {
            let cells =
                &map.planes_of(Phase::Home, map.find((column - 1 + across, row - 1 + down)))[0];
            for (wide, &row) in window[(down * SIDE) as usize..].iter_mut().zip(&cells.0) {
                *wide |= u128::from(row) << (across * SIDE);
            }
        }
        let is_alive = |(x, y): (i64, i64)| window[(y - top) as usize] >> (x - left) & 1 == 1;
        // A glider stays within 1 cell of its 3 x 3 box; nothing else may be within 3 of that.
        let cells_around = |glider: &Glider| -> u32 {
            let rows = &window[(glider.y - 4 - top) as usize..][..11];
            rows.iter()
                .map(|row| ((row >> (glider.x - 4 - left)) as u32 & 0x7FF).count_ones())
                .sum()
        };
        let mut explained = Vec::new();
        cells_of(&map.planes_of(Phase::Home, tile)[0], Phase::Home.corner((column, row))).all(
            |cell| {
                if explained.contains(&cell) {
                    return true;
                }
                let mut fits = (0..80).map(|n| {
                    let (direction, phase) = (n / 4 % 4, n % 4);
                    let (x, y) = self.shapes[direction][phase][n / 16];
                    Glider { direction, phase, x: cell.0 - x, y: cell.1 - y }
                });
                let Some(glider) = fits.find(|glider| {
                    self.cells(glider, 0).into_iter().all(is_alive) && cells_around(glider) == 5
                }) else {
                    return false;
                };
                explained.extend(self.cells(&glider, 0));
                if self.cells(&glider, 0)[0] == cell {
                    found.push(glider);
                }
                true
            },
        )
    }

    /// Whether every parked glider has passed all the tiles, along one axis or the other.
    fn all_escape(&self, map: &mut TileMap) -> bool {
        map.free_idle();
        let Some([least, greatest]) = map.extent() else { return true };
        self.parked.iter().all(|glider| {
            let ((column, row), (dx, dy)) = (glider.place(), DIRECTIONS[glider.direction]);
            let is_past = |at: i64, step: i64, least: i64, greatest: i64| {
                if step > 0 { at > greatest + 1 } else { at < least - 1 }
            };
            is_past(column, dx, least.0, greatest.0) || is_past(row, dy, least.1, greatest.1)
        })
    }
}

/// One generation of a glider's cells, if five remain.
fn step(table: &NeighbourhoodTable, cells: &Cells) -> Option<Cells> {
    let mut indices = [[0; 9]; 9];
    for (&(x, y), bit) in cells.iter().flat_map(|cell| (0..9).map(move |bit| (cell, bit))) {
        *indices
            .get_mut(usize::try_from(y + 2 + bit / 3).ok()?)?
            .get_mut(usize::try_from(x + 2 + bit % 3).ok()?)? |= 1 << bit;
    }
    let alive = (0..).zip(indices.as_flattened()).filter(|(_, index)| table.get(**index));
    alive.map(|(n, _)| (n % 9 - 3, n / 9 - 3)).collect::<Vec<_>>().try_into().ok()
}

/// The square regions of tiles that hold an obstacle, and those that touch them.
struct Danger {
    /// A region is 2^scale tiles wide.
    scale: u32,
    obstacles: HashSet<Place>,
    covered: HashSet<Place>,
    last: Option<Place>,
}

impl Danger {
    fn new(scale: u32) -> Self {
        Self { scale, obstacles: HashSet::new(), covered: HashSet::new(), last: None }
    }

    /// Light covers 4 cells a pass, and a glider 1 more. The rest of a region's width is for the
    /// size of a glider and the space that it needs.
    fn safe_passes(&self) -> u64 {
        (((SIDE << self.scale) - 2 * CLEARANCE) / (REACH + 1)) as u64 & !1
    }

    fn region(&self, (column, row): Place) -> Place {
        (column >> self.scale, row >> self.scale)
    }

    fn has(&self, place: Place) -> bool {
        self.last == Some(self.region(place)) || self.obstacles.contains(&self.region(place))
    }

    fn add(&mut self, place: Place) {
        let (column, row) = *self.last.insert(self.region(place));
        if self.obstacles.insert((column, row)) {
            self.covered.extend((0..9).map(|n| (column - 1 + n % 3, row - 1 + n / 3)));
        }
    }

    fn covers(&self, place: Place) -> bool {
        self.covered.contains(&self.region(place))
    }
}
