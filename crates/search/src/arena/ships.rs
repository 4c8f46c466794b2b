//! Taking escaped spaceships off the grid, so that the rest can fall asleep.
//!
//! A ship has escaped when it is further along its heading than everything else. In Life, HighLife
//! and many other rules nothing can spread faster than a glider flies, so for gliders that is a proof.
//! Any other ship must have a long lead.

use hashbrown::HashMap;
use lidka_analysis::Motion;
use lidka_analysis::ash::{Catalogue, Form, Object, Shape};
use lidka_kernel::tile::SIDE;
use lidka_pattern::{Cell, Transform};
use lidka_rules::{LocalRule, NeighbourhoodTable, Rule};

use super::grid::{Grid, Phase, Tile, row_of};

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

impl Ship {
    fn progress(&self, x: i64, y: i64) -> i64 {
        self.motion.dx.signum() * x + self.motion.dy.signum() * y
    }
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
        let columns = square.0.as_flattened().iter().fold(0, |columns, row| columns | row)
            >> lidka_kernel::tile::REACH;
        let first_column = columns.trailing_zeros();
        if columns == 0 || columns >> first_column >= 1 << BOX {
            return None;
        }
        let (left, top) = tile.corner(Phase::Home);
        let rows =
            (0..SIDE).fold(0u32, |rows, y| rows | u32::from(row_of(square, top + y) != 0) << y);
        let first_row = rows.trailing_zeros();
        if rows >> first_row >= 1 << BOX {
            return None;
        }
        let (left, top) = (left + i64::from(first_column), top + i64::from(first_row));
        let cells = (0..BOX).fold(0, |cells, y| {
            cells | u64::from(row_of(square, top + y as i64) >> first_column) << (BOX * y)
        });
        let ship = *self.by_cells.get(&cells)?;
        let places = super::grid::SetBits(cells)
            .map(|bit| (left + bit as i64 % BOX as i64, top + bit as i64 / BOX as i64));
        let rear = places.map(|(x, y)| ship.progress(x, y)).min()?;
        Some(Sighting { tile, ship, left, top, rear })
    }
}

impl Sighting {
    fn has_escaped(&self, grid: &Grid, others: &[Self]) -> bool {
        let Self { ship, rear, .. } = self;
        let is_close = |x: i64, y: i64| ship.progress(x, y) > rear - ship.lead;
        // Symmetric soups send out ships abreast, which would otherwise wait for each other.
        let flies_alongside = |other: &Self| {
            let distance = (other.left - self.left).abs().max((other.top - self.top).abs());
            other.ship.motion == ship.motion && other.rear >= *rear && distance > BOX as i64 + 4
        };
        let far_corner =
            (SIDE - 1) * (i64::from(ship.motion.dx > 0) + i64::from(ship.motion.dy > 0));
        !grid.used.iter().any(|tile| {
            let (left, top) = tile.corner(Phase::Home);
            ship.progress(left, top) + far_corner > rear - ship.lead
                && tile != self.tile
                && !others.iter().any(|other| other.tile == tile && flies_alongside(other))
                && grid.live.cells(tile, Phase::Home).any(|cell| is_close(cell.x, cell.y))
        })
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
