use lidka_analysis::{Error, Needle, find, replace};
use lidka_pattern::{BigPoint, Cell, Pattern, Transform};
use proptest::prelude::*;

use crate::{scene, world};

fn cells(side: i64, count: std::ops::Range<usize>) -> impl Strategy<Value = Vec<Cell>> {
    let cell = (-side..side, -side..side, prop::sample::select(&[1, 1, 1, 2][..]))
        .prop_map(|(x, y, state)| Cell { x, y, state });
    prop::collection::vec(cell, count)
}

proptest! {
    #![proptest_config(lidka_oracle::config(40))]

    #[test]
    fn finding_matches_trying_every_place(
        haystack in cells(40, 2000..4000),
        live in prop_oneof![cells(3, 1..4), cells(35, 1..3)],
        dead in cells(20, 0..3),
    ) {
        let haystack = Pattern::from_cells(haystack);
        let needle = Needle { live: Pattern::from_cells(live), dead: Pattern::from_cells(dead.clone()) };
        let live: Vec<_> = needle.live.cells(&BigPoint::ZERO)?.collect();
        let states = lidka_oracle::cells(&world("empty").with_pattern(haystack.clone()));
        let fits = |&(x, y): &(i64, i64)| {
            let wanted = |cell: &Cell| live.iter().find(|other| (other.x, other.y) == (cell.x, cell.y)).map(|cell| cell.state);
            live.iter().chain(&dead).all(|cell| states.get(&(x + cell.x, y + cell.y)).copied() == wanted(cell))
        };
        let offsets = states.keys().map(|(x, y)| (x - live[0].x, y - live[0].y));
        prop_assert_eq!(find(&haystack, &needle)?, Pattern::from_points(offsets.filter(fits)));
    }
}

#[test]
fn a_margin_keeps_out_parts_of_larger_things() {
    let board = scene(&[("block", 0, 0), ("2o$2o$2o!", 10, 0), ("2ob2o$2ob2o!", 20, 0)]).pattern;
    let count = |margin| {
        find(&board, &Needle::isolated(world("block").pattern, margin)).unwrap().population()
    };
    assert_eq!([0, 1, 2].map(count), [5u32, 3, 1].map(Into::into));
    assert_eq!(find(&board, &Needle::isolated(Pattern::empty(), 1)), Err(Error::EmptyNeedle));
}

#[test]
fn replacing_turns_the_replacement_with_the_match() {
    let board = scene(&[("3o!", 0, 0), ("o$o$o!", 10, 0), ("block", 20, 0)]).pattern;
    let (needle, longer) = (Needle::isolated(world("3o!").pattern, 1), world("4o!").pattern);
    let replaced =
        |orientations: &[Transform]| replace(&board, &needle, &longer, orientations).unwrap();
    assert_eq!(
        replaced(&[Transform::Identity]),
        scene(&[("4o!", 0, 0), ("o$o$o!", 10, 0), ("block", 20, 0)]).pattern
    );
    assert_eq!(
        replaced(&Transform::ALL),
        scene(&[("4o!", 0, 0), ("o$o$o$o!", 10, 0), ("block", 20, 0)]).pattern
    );
}
