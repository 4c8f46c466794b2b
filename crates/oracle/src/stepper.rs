//! The next generation, cell by cell.
//!
//! A *cell* is a position, (x, y). A world's *cells* map those that are not empty to their states.
//! A cell's next state depends on its *neighbours*, which are the cells seen at certain *offsets*
//! from it. Empty space stays empty, so only cells near others need be considered.

use foldhash::{HashMap, HashSet};
use lidka_pattern::{BigPoint, Cell, Pattern, World};
use lidka_rules::{Rule, Transition};

use crate::edges::{corner, seen_at};

/// The states of the cells that are not empty, by (x, y).
pub type Cells = HashMap<(i64, i64), u8>;

/// The world so many generations later. Cells outside a bounded grid are dropped first.
///
/// # Panics
///
/// As [`cells`] does.
pub fn advance(start: &World, generations: u32) -> World {
    let rule = &start.rule;
    let mut now = cells(start);
    now.retain(|&cell, _| seen_at(rule.topology(), cell) == Some(cell));
    let mut generation = start.generation.clone();
    for _ in 0..generations {
        now = step(rule, &now, generation.bit(0));
        generation += 1u32;
    }
    World { generation, ..start.with_pattern(pattern(&now)) }
}

/// One generation on from an even generation or an `odd` one.
pub fn step(rule: &Rule, cells: &Cells, odd: bool) -> Cells {
    let near = |&(x, y): &(i64, i64)| {
        offsets(rule).filter_map(move |(dx, dy)| seen_at(rule.topology(), (x + dx, y + dy)))
    };
    let candidates: HashSet<_> = cells.keys().flat_map(near).collect();
    let next = candidates.into_iter().map(|cell| (cell, next_state(rule, cells, cell, odd)));
    next.filter(|&(_, state)| state != 0).collect()
}

/// In reading order, with (0, 0) among them.
fn offsets(rule: &Rule) -> impl Iterator<Item = (i64, i64)> + use<> {
    let reach = i64::from(rule.reach());
    (-reach..=reach).flat_map(move |dy| (-reach..=reach).map(move |dx| (dx, dy)))
}

fn next_state(rule: &Rule, cells: &Cells, (x, y): (i64, i64), odd: bool) -> u8 {
    let at = |(dx, dy): (i64, i64)| {
        let cell = seen_at(rule.topology(), (x + dx, y + dy));
        cell.and_then(|cell| cells.get(&cell).copied()).unwrap_or(0)
    };
    let state = at((0, 0));
    let lives = match rule.transition() {
        Transition::Tree(tree) => {
            return tree.next(std::array::from_fn(|i| at((i as i64 % 3 - 1, i as i64 / 3 - 1))));
        }
        Transition::Local(local) => {
            let index =
                offsets(rule).fold(0, |bits, offset| 2 * bits + usize::from(at(offset) == 1));
            local.tables[usize::from(odd)].get(index)
        }
        Transition::Range(range) => {
            let (left, top) = corner(rule.topology());
            let flip = if range.triangular && (x - left + y - top) % 2 != 0 { -1 } else { 1 };
            let share = |(dx, dy)| {
                range.weight(dx as i32, flip * dy as i32) * range.state_weight(at((dx, dy)))
            };
            let sum: i32 = offsets(rule).map(share).sum();
            let sums = &range.sums[usize::from(odd)];
            let wanted = if state == 0 { &sums.births } else { &sums.survivals };
            wanted.iter().any(|interval| interval.contains(&sum))
        }
    };
    match state {
        0 | 1 if lives => 1,
        0 => 0,
        _ if u16::from(state) + 1 == rule.states() => 0,
        _ => state + 1,
    }
}

/// A world's cells.
///
/// # Panics
///
/// If they lie further than 2^61 from (0, 0).
pub fn cells(world: &World) -> Cells {
    let cells = world.pattern.cells(&BigPoint::ZERO).expect("the oracle stays near (0, 0)");
    cells.map(|Cell { x, y, state }| ((x, y), state)).collect()
}

/// The opposite of [`cells`].
pub fn pattern(cells: &Cells) -> Pattern {
    Pattern::from_cells(cells.iter().map(|(&(x, y), &state)| Cell { x, y, state }))
}
