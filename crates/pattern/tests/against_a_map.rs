//! Each operation must do to a tree what the obvious code does to a map of cells.

use std::collections::{BTreeMap, BTreeSet};

use lidka_pattern::{
    BigInt, BigPoint, BigRect, BigUint, Cell, Combine, Pattern, PatternBuilder, Transform,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

type Map = BTreeMap<(i64, i64), u8>;

fn cell_map() -> impl Strategy<Value = Map> {
    (prop_oneof![Just(6i64), Just(70), Just(5000)], prop_oneof![Just(1u8), Just(3), Just(255)])
        .prop_flat_map(|(reach, top)| {
            prop::collection::btree_map((-reach..reach, -reach..reach), 1..=top, 0..90)
        })
}

/// The cells in a tree whose grid is offset by `skew`.
fn tree(map: &Map, skew: i64) -> Pattern {
    let cells = map.iter().map(|(&(x, y), &state)| Cell { x: x - skew, y: y + 3 * skew, state });
    Pattern::from_cells(cells).shifted(&BigPoint::new(skew, -3 * skew))
}

fn map_of(pattern: &Pattern) -> Map {
    pattern.cells(&BigPoint::ZERO).unwrap().map(|cell| ((cell.x, cell.y), cell.state)).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 120, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn measures(map in cell_map(), skew in -40i64..40) {
        let pattern = tree(&map, skew);
        prop_assert_eq!(&map_of(&pattern), &map);
        prop_assert_eq!(pattern.population(), map.len().into());
        prop_assert_eq!(pattern.highest_state(), map.values().copied().max().unwrap_or(0));
        let bounds = map.keys().map(|&(x, y)| BigRect::new(x, y, 1u8, 1u8)).reduce(|a, b| a.union(&b));
        prop_assert_eq!(pattern.bounds(), bounds);
        for &(x, y) in map.keys() {
            for at in [(x, y), (x + 1, y), (x, y - 64)] {
                prop_assert_eq!(pattern.get(&BigPoint::new(at.0, at.1)), map.get(&at).copied().unwrap_or(0));
            }
        }
        prop_assert_eq!(&pattern, &tree(&map, 0));
        prop_assert_eq!(pattern.fingerprint(), tree(&map, 0).shifted(&BigPoint::new(9, 2)).fingerprint());
        let order: Vec<_> = pattern.leaves(&BigPoint::ZERO).unwrap().map(|leaf| (leaf.y, leaf.x)).collect();
        prop_assert!(order.is_sorted());
    }

    #[test]
    fn combines(a in cell_map(), b in cell_map(), skew in -40i64..40) {
        for how in [Combine::Or, Combine::Xor, Combine::And, Combine::Subtract, Combine::Differences] {
            let places: BTreeSet<_> = a.keys().chain(b.keys()).copied().collect();
            let expected: Map = places.into_iter().filter_map(|at| {
                let (first, second) = (a.get(&at).copied(), b.get(&at).copied());
                Some((at, match how {
                    Combine::Or => second.or(first),
                    Combine::Xor => first.xor(second),
                    Combine::And => second.and(first),
                    Combine::Subtract => first.filter(|_| second.is_none()),
                    Combine::Differences => (first != second).then_some(1),
                }?))
            }).collect();
            prop_assert_eq!(map_of(&tree(&a, 0).combine(&tree(&b, skew), how)), expected, "{:?}", how);
        }
        prop_assert_eq!(tree(&a, 0) == tree(&b, skew), a == b);
    }

    #[test]
    fn clips(map in cell_map(), x in -80i64..80, y in -80i64..80, width in 0u32..200, height in 0u32..200) {
        let rect = BigRect::new(x, y, width, height);
        let (inside, outside): (Map, Map) = map.iter().partition(|((x, y), _)| rect.contains(&BigPoint::new(*x, *y)));
        prop_assert_eq!(map_of(&tree(&map, 5).clipped(&rect)), inside);
        prop_assert_eq!(map_of(&tree(&map, 5).cleared(&rect)), outside);
    }

    #[test]
    fn transforms(map in cell_map(), skew in -40i64..40) {
        for transform in Transform::ALL {
            let expected: Map = map.iter().map(|(&(x, y), &state)| (transform.apply(x, y), state)).collect();
            prop_assert_eq!(map_of(&tree(&map, skew).transformed(transform)), expected);
        }
        let halved: Map = map.iter().map(|(&at, &state)| (at, state / 2)).filter(|(_, state)| *state > 0).collect();
        prop_assert_eq!(map_of(&tree(&map, skew).map_states(|state| state / 2)), halved);
    }

    #[test]
    fn builds(plane: [u32; 32], x in -70i64..70, y in -70i64..70, length in 0u8..100) {
        let (mut by_plane, mut by_rows, mut expected) = (PatternBuilder::new(), PatternBuilder::new(), Map::new());
        by_plane.or_plane(x, y, 0, &plane);
        for (dy, row) in (0..).zip(plane) {
            by_rows.set_bits(x, y + dy, row);
            expected.extend((0..32).filter(|dx| row >> dx & 1 == 1).map(|dx| ((x + dx, y + dy), 1)));
        }
        prop_assert_eq!(&map_of(&by_plane.build(&BigPoint::ZERO)), &expected);
        by_rows.set_run(x, y, length.into(), 6);
        expected.extend((0..length.into()).map(|dx: i64| ((x + dx, y), 6)));
        prop_assert_eq!(map_of(&by_rows.build(&BigPoint::ZERO)), expected);
    }
}

#[test]
fn clockwise_takes_east_to_south() {
    assert_eq!(Transform::RotateClockwise.apply(1, 0), (0, 1));
}

#[test]
fn vast_patterns_cost_only_their_depth() {
    let side: BigUint = (BigUint::from(1u8) << 4000) + 7u8;
    let rect = BigRect::new(-3, BigInt::from(1) << 70, side.clone(), side.clone());
    let holed = Pattern::filled(&rect, 1).cleared(&BigRect::new(6, &rect.y + 9, 1u8, 1u8));
    let turned = holed.transformed(Transform::RotateClockwise);
    assert_eq!(turned.population(), &side * &side - 1u8);
    assert_eq!(turned.bounds(), Some(Transform::RotateClockwise.apply_to_rect(&rect)));
    assert_ne!(turned.fingerprint(), holed.fingerprint());
}
