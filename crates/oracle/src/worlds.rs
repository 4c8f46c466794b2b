//! Random worlds that are small, but lie where engines go wrong: across the edges of tiles and grids.

use lidka_pattern::World;
use lidka_rules::{Grid, Joins, Rule, Topology};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::edges::{corner, seen_at};
use crate::{Cells, any_rule, pattern};

/// A world of any rule on any topology.
pub fn small_world() -> impl Strategy<Value = World> {
    world(any_rule(), any_topology())
}

/// Up to three patches of soup, at an even or an odd generation. A rule that cannot run on the
/// chosen grid gets a torus of that size.
pub fn world(
    rules: impl Strategy<Value = Rule>,
    topologies: impl Strategy<Value = Topology>,
) -> impl Strategy<Value = World> {
    let centres = select(&[0, 0, 32, -64, 1024, -(1 << 31), 1 << 40][..]);
    let parts = (rules, topologies, [centres.clone(), centres], vec(patch(), 1..=3), 0..4u32);
    parts.prop_map(|(rule, topology, centre, patches, generation)| {
        let rule = on_grid(&rule, topology);
        let mut cells = Cells::default();
        for patch in patches {
            patch.sow(&rule, centre, &mut cells);
        }
        World { generation: generation.into(), ..World::new(pattern(&cells), rule) }
    })
}

fn on_grid(rule: &Rule, topology: Topology) -> Rule {
    match (rule.on_grid(topology), topology) {
        (Ok(rule), _) => rule,
        (Err(_), Topology::Bounded(grid)) => {
            let joins = Joins::Torus { shift_x: 0, shift_y: 0 };
            on_grid(rule, Topology::Bounded(Grid { joins, ..grid }))
        }
        (Err(error), Topology::Open) => panic!("every rule runs on the open plane: {error}"),
    }
}

#[derive(Debug)]
struct Patch {
    offset: [i64; 2],
    width: usize,
    dice: Vec<u8>,
}

fn patch() -> impl Strategy<Value = Patch> {
    let offset = prop_oneof![3 => -14..2i64, 1 => -70..70i64];
    ([offset.clone(), offset], 4..20usize, vec(any::<u8>(), 12..200))
        .prop_map(|(offset, width, dice)| Patch { offset, width, dice })
}

impl Patch {
    /// Along a bounded axis the patch lies near the edge, and wraps; otherwise near `centre`.
    fn sow(&self, rule: &Rule, centre: [i64; 2], cells: &mut Cells) {
        let (sides, (left, top)) = match rule.topology() {
            Topology::Open => ([0; 2], (0, 0)),
            Topology::Bounded(grid) => ([grid.width, grid.height], corner(rule.topology())),
        };
        let place =
            |axis: usize, within: usize| match (self.offset[axis] + within as i64, sides[axis]) {
                (at, 0) => centre[axis] + at,
                (at, side) => [left, top][axis] + at.rem_euclid(side.into()),
            };
        for (index, &die) in self.dice.iter().enumerate() {
            let cell = (place(0, index % self.width), place(1, index / self.width));
            debug_assert_eq!(seen_at(rule.topology(), cell), Some(cell));
            match die % 8 {
                0..4 => None,
                4..6 => cells.insert(cell, 1),
                _ => cells.insert(cell, (1 + u16::from(die / 8) * 7 % (rule.states() - 1)) as u8),
            };
        }
    }
}

/// The open plane half of the time, else a bounded grid.
pub fn any_topology() -> impl Strategy<Value = Topology> + Clone {
    prop_oneof![open(), bounded()]
}

pub fn open() -> impl Strategy<Value = Topology> + Clone {
    Just(Topology::Open)
}

/// Every kind of grid, with sides from 1 to 130. A few planes and tori have an infinite side.
pub fn bounded() -> impl Strategy<Value = Topology> + Clone {
    let side =
        prop_oneof![1 => 1..6u32, 5 => 6..72u32, 2 => select(&[32, 64, 65, 96, 128, 130][..])];
    (0..12, side.clone(), side, any::<bool>(), -9..=9i32).prop_map(|(kind, w, h, flag, shift)| {
        let torus = |shift_x, shift_y| Joins::Torus { shift_x, shift_y };
        let (width, height, joins) = match kind {
            0 | 1 => (w, h, Joins::Plane),
            2 | 3 => (w, h, torus(0, 0)),
            4 => (w, h, torus(shift % w as i32, 0)),
            5 => (w, h, torus(0, shift % h as i32)),
            6 => (w, h, Joins::Klein { twist_x: true, shifted: flag && w % 2 == 0 }),
            7 => (w, h, Joins::Klein { twist_x: false, shifted: flag && h % 2 == 0 }),
            8 => (w, h, Joins::CrossSurface),
            9 => (w, w, Joins::Sphere),
            10 => (w, 0, if flag { Joins::Plane } else { torus(0, 0) }),
            _ => (0, h, if flag { Joins::Plane } else { torus(0, 0) }),
        };
        Topology::Bounded(Grid { width, height, joins })
    })
}
