//! Taking escaped spaceships off the grid, so that the rest can fall asleep.
//!
//! A ship has escaped when it is further along its heading than everything else. In Life, HighLife
//! and many other rules nothing can spread faster than a glider flies, so for gliders that is a proof.
//! Any other ship must have a long lead.

use hashbrown::HashMap;
use lidka_analysis::Motion;
use lidka_analysis::ash::{Catalogue, Form, Object, Shape};
use lidka_pattern::{Cell, Transform};
use lidka_rules::{LocalRule, NeighbourhoodTable, Rule};

use super::grid::{Grid, Phase, SetBits, Tile, row_of};
use super::tile::{REACH, SIDE};

/// Ships are known by their cells in a box of this side, one byte a row.
const BOX: u64 = 8;
/// Leads are measured as x + y along a diagonal. Cells that are 5 apart cannot interact, and the
/// rest allows for the unevenness of a glider's flight.
const SURE_LEAD: i64 = 9;
const LONG_LEAD: i64 = 48;

/// The small spaceships that are common in a rule, in every phase and orientation.
#[derive(Debug, Default)]
pub(crate) struct Ships {
    by_cells: HashMap<u64, Ship>,
    apgcodes: Vec<String>,
}

#[derive(Clone, Copy, Debug)]
struct Ship {
    /// Indexes `apgcodes`.
    kind: usize,
    motion: Motion,
    lead: i64,
}

/// A ship that is alone in its tile.
#[derive(Clone, Copy)]
pub(super) struct Sighting {
    tile: Tile,
    ship: Ship,
    left: i64,
    top: i64,
    /// How far along its heading its hindmost cell is.
    rear: i64,
}

/// How far a place is along the heading of `motion`.
fn progress(motion: Motion, x: i64, y: i64) -> i64 {
    motion.dx.signum() * x + motion.dy.signum() * y
}

/// Those of `objects` that fly well ahead of all the other `cells`, except ships that keep pace.
///
/// This is for the rare ships that are too large, or too close together, to be sighted.
pub(super) fn far_ahead(objects: Vec<Object>, cells: &Shape) -> Vec<Object> {
    let mut fleets = HashMap::<_, Vec<Object>>::new();
    for ship in objects.into_iter().filter(|object| object.form.orbit.motion.travels()) {
        fleets.entry(ship.form.orbit.motion.velocity()).or_default().push(ship);
    }
    let mut escaped = Vec::new();
    for (velocity, fleet) in fleets {
        let others = cells
            .without(&Shape::union(&fleet.iter().map(|ship| ship.cells_at(0)).collect::<Vec<_>>()));
        let progress_of = |cell: &Cell| progress(velocity, cell.x, cell.y);
        let front = others
            .cells()
            .iter()
            .map(progress_of)
            .max()
            .map_or(i64::MIN, |front| front + LONG_LEAD);
        escaped.extend(
            fleet.into_iter().filter(|ship| {
                ship.cells_at(0).cells().iter().all(|cell| progress_of(cell) >= front)
            }),
        );
    }
    escaped
}

impl Ships {
    /// Adds those of `objects` that are spaceships.
    pub fn learn(
        &mut self,
        objects: &[Object],
        rule: &Rule,
        catalogue: &mut Catalogue,
    ) -> lidka_analysis::Result<()> {
        let Some(rule) = super::two_state_local(rule) else { return Ok(()) };
        for Object { form, .. } in objects {
            if form.orbit.motion.travels() && !self.apgcodes.contains(&form.apgcode) {
                self.add(form, rule, catalogue)?;
            }
        }
        Ok(())
    }

    fn add(
        &mut self,
        form: &Form,
        rule: &LocalRule,
        catalogue: &mut Catalogue,
    ) -> lidka_analysis::Result<()> {
        let mut images = Vec::new();
        for turn in Transform::ALL {
            let image = form.orbit.phases[0].mapped(|x, y| turn.apply(x, y));
            catalogue.resolve(&image, form.orbit.motion.period, &mut images)?;
        }
        for image in images.iter().filter(|image| image.form.apgcode == form.apgcode) {
            let motion = image.form.orbit.motion;
            let is_at_limit =
                4 * motion.dx.unsigned_abs().min(motion.dy.unsigned_abs()) >= motion.period;
            let lead =
                if is_at_limit && has_lifes_speed_limit(rule) { SURE_LEAD } else { LONG_LEAD };
            // The grid is looked at only in even generations.
            let phases = image
                .form
                .orbit
                .phases
                .iter()
                .step_by(if rule.tables[0] == rule.tables[1] { 1 } else { 2 });
            self.by_cells.extend(
                phases
                    .filter_map(boxed)
                    .map(|cells| (cells, Ship { kind: self.apgcodes.len(), motion, lead })),
            );
        }
        self.apgcodes.push(form.apgcode.clone());
        Ok(())
    }

    /// Erases the ships that have escaped, and names each. `sightings` is scratch space.
    pub(super) fn remove_escaped(
        &self,
        grid: &mut Grid,
        sightings: &mut Vec<Sighting>,
        mut escaped: impl FnMut(&str),
    ) {
        sightings.clear();
        grid.awake().iter().for_each(|tile| sightings.extend(self.sight(grid, tile)));
        for sighting in sightings.iter() {
            if sighting.has_escaped(grid, sightings) {
                grid.erase(sighting.tile);
                escaped(&self.apgcodes[sighting.ship.kind]);
            }
        }
    }

    fn sight(&self, grid: &Grid, tile: Tile) -> Option<Sighting> {
        let square = grid.live.square(tile, Phase::Home);
        // Each band is four rows, merged.
        let bands: [u32; 8] =
            std::array::from_fn(|band| square.0.iter().fold(0, |cells, rows| cells | rows[band]));
        let columns = bands.iter().fold(0, |columns, band| columns | band) >> REACH;
        let first_column = columns.trailing_zeros();
        if columns == 0 || columns >> first_column >= 1 << BOX {
            return None;
        }
        let (left, top) = tile.corner(Phase::Home);
        let used_bands =
            (0..).zip(bands).fold(0u8, |used, (band, cells)| used | u8::from(cells != 0) << band);
        let used_bands = used_bands.rotate_right(top as u32 / 4);
        if used_bands >> used_bands.trailing_zeros() >= 1 << 3 {
            return None;
        }
        let top = top + 4 * i64::from(used_bands.trailing_zeros());
        let rows = u128::from_le_bytes(std::array::from_fn(|y| match y {
            ..12 => (row_of(square, top + y as i64) >> first_column) as u8,
            _ => 0,
        }));
        let first_row = rows.trailing_zeros() / 8;
        let cells = u64::try_from(rows >> (8 * first_row)).ok()?;
        let ship = *self.by_cells.get(&cells)?;
        let (left, top) = (left + i64::from(first_column), top + i64::from(first_row));
        let progress_of = |bit: usize| {
            progress(ship.motion, left + bit as i64 % BOX as i64, top + bit as i64 / BOX as i64)
        };
        Some(Sighting { tile, ship, left, top, rear: SetBits(cells).map(progress_of).min()? })
    }
}

impl Sighting {
    fn has_escaped(&self, grid: &Grid, others: &[Self]) -> bool {
        let Self { ship, rear, .. } = self;
        let (motion, limit) = (ship.motion, rear - ship.lead);
        let is_close = move |x: i64, y: i64| progress(motion, x, y) > limit;
        let has_close_cell = |tile: Tile| {
            let (square, (left, top)) =
                (grid.live.square(tile, Phase::Home), tile.corner(Phase::Home));
            let foremost =
                |row: u32| if ship.motion.dx > 0 { row.ilog2() } else { row.trailing_zeros() };
            let is_close_row = |y| {
                row_of(square, y) != 0 && is_close(left + i64::from(foremost(row_of(square, y))), y)
            };
            !square.is_empty() && (top..top + SIDE).any(is_close_row)
        };
        // Symmetric soups send out ships abreast, which would otherwise wait for each other.
        let flies_alongside = |other: &Self| {
            let distance = (other.left - self.left).abs().max((other.top - self.top).abs());
            other.ship.motion == ship.motion && other.rear >= *rear && distance > BOX as i64 + 4
        };
        let [across, down] =
            [ship.motion.dx, ship.motion.dy].map(|by| if by > 0 { SIDE - 1 } else { 0 });
        for (row, mut columns) in grid.used.rows() {
            // From the front backward, for as long as the tile's foremost corner is close.
            while columns != 0 {
                let column = if motion.dx > 0 { columns.ilog2() } else { columns.trailing_zeros() };
                let tile = Tile { column: column as usize, row };
                let (left, top) = tile.corner(Phase::Home);
                if !is_close(left + across, top + down) {
                    break;
                }
                let is_escort =
                    || others.iter().any(|other| other.tile == tile && flies_alongside(other));
                if tile != self.tile && has_close_cell(tile) && !is_escort() {
                    return false;
                }
                columns ^= 1 << column;
            }
        }
        true
    }
}

fn boxed(phase: &Shape) -> Option<u64> {
    let area = phase.bounds().filter(|area| area.width().max(area.height()) <= BOX)?;
    let bit = |cell: &Cell| 1 << (BOX as i64 * (cell.y - area.top) + cell.x - area.left);
    Some(phase.cells().iter().map(bit).fold(0, |cells, bit: u64| cells | bit))
}

/// Conway's argument that x + y grows by at most 1 in two generations needs only this: births
/// take three neighbours or more, and a cell with four or five dies.
fn has_lifes_speed_limit(rule: &LocalRule) -> bool {
    let is_too_lively = |index: usize| {
        let neighbours = (index & !NeighbourhoodTable::CENTRE).count_ones();
        if index & NeighbourhoodTable::CENTRE == 0 {
            neighbours < 3
        } else {
            matches!(neighbours, 4 | 5)
        }
    };
    rule.tables.iter().all(|table| !(0..512).any(|index| table.get(index) && is_too_lively(index)))
}
