use lidka_analysis::{Census, Stop, census};
use lidka_engines::advance;
use lidka_pattern::{Combine, Pattern, World};
use proptest::prelude::*;

use crate::{GLIDER, in_rule, scene, world};

fn take(world: &World) -> Census {
    census(world, &Stop::new()).unwrap()
}

/// Such as `2 block, 1 xs7_3lo`.
fn listing(census: &Census) -> String {
    let line = |entry: &lidka_analysis::Entry| {
        format!("{} {}", entry.places.len(), entry.name.as_ref().unwrap_or(&entry.apgcode))
    };
    census.entries.iter().map(line).collect::<Vec<_>>().join(", ")
}

#[track_caller]
fn check(world: &World, generation: u64, expected: &str) {
    let census = take(world);
    assert_eq!(
        (census.settled, &census.world.generation, &*listing(&census)),
        (true, &generation.into(), expected)
    );
}

#[test]
fn the_r_pentomino_leaves_25_objects() {
    check(
        &world("b2o$2o$bo!"),
        1103,
        "8 block, 6 glider, 4 blinker, 4 beehive, 1 boat, 1 ship, 1 loaf",
    );
    check(&world("diehard"), 130, "");
}

#[test]
fn generations_count_from_the_worlds_own() {
    let start = world("r-pentomino");
    assert_eq!(take(&advance(&start, 501u32).unwrap()).world.generation, 1103u32.into());
    let far = take(&advance(&start, 1_000_000_000_001u64).unwrap());
    assert_eq!(
        (&far.world.generation, listing(&far)),
        (&1_000_000_000_001u64.into(), listing(&take(&start)))
    );
}

#[test]
fn pseudo_objects_are_split_and_true_ones_are_not() {
    check(&world("2ob2o$2ob2o!"), 0, "2 block");
    check(&world("2b3o2$o5bo$o5bo$o5bo2$2b3o!"), 0, "4 blinker");
    check(&world("xs12_raar"), 0, "1 table on table");
    check(&world("xs6_39c"), 0, "1 aircraft carrier");
    check(&scene(&[("2o$2o2$4o$o2bo!", 0, 0), ("block", 0, -3)]), 0, "1 block on table, 1 block");
    check(&world("queen-bee-shuttle"), 0, "1 queen bee shuttle");
}

#[test]
fn a_distant_collision_is_waited_for() {
    let near = take(&scene(&[(GLIDER, 0, 0), ("beehive", 20, 20)]));
    let far = take(&scene(&[(GLIDER, 0, 0), ("beehive", 1_000_000_020, 1_000_000_020)]));
    assert_eq!(far.world.generation, &near.world.generation + 4_000_000_000u64);
    assert_eq!(listing(&far), listing(&near));
    check(&scene(&[(GLIDER, 0, 0), ("beehive", 5000, 5012)]), 0, "1 glider, 1 beehive");
}

#[test]
fn a_gun_never_settles() {
    let gun = take(&scene(&[("gosper-glider-gun", 0, 0), ("loaf", 0, -30)]));
    assert!(!gun.settled);
    assert_eq!(listing(&gun), "1 loaf, 1 linear growth of period 30");
}

#[test]
fn bounded_grids_settle_too() {
    check(&in_rule("B3/S23:T20,10", GLIDER), 0, "1 glider");
    assert_eq!(listing(&take(&in_rule("B3/S23:P20,10", GLIDER))), "1 block");
    let corners = Pattern::from_points([(-5, -5), (4, -5), (-5, 4), (4, 4)]);
    check(&in_rule("B3/S23:T10,10", GLIDER).with_pattern(corners), 0, "1 block");
}

fn calm_rule() -> impl Strategy<Value = &'static str> {
    prop::sample::select(
        &[
            "B3/S23",
            "B36/S125",
            "B3/S2-i34q",
            "B2/S34H",
            "B01245/S0125",
            "23/3/3",
            "R2,C2,S6-9,B7-8",
        ][..],
    )
}

proptest! {
    #![proptest_config(lidka_oracle::config(40))]

    #[test]
    fn the_objects_make_up_the_settled_world(
        rule in calm_rule(),
        cells in prop::collection::vec((0i64..10, 0i64..10), 50),
    ) {
        let start = in_rule(rule, GLIDER).with_pattern(Pattern::from_points(cells));
        let Census { settled, world, entries } = take(&start);
        prop_assume!(settled);
        prop_assert_eq!(&advance(&start, world.generation.clone())?, &world);

        let parts = lidka_analysis::components(&world, &Stop::new())?;
        let together = |parts: Vec<Pattern>| parts.iter().fold(Pattern::empty(), |all, part| all.combine(part, Combine::Or));
        let boxes = entries.iter().flat_map(|entry| &entry.places).map(|place| world.pattern.clipped(place));
        prop_assert_eq!(&together(boxes.collect()), &world.pattern);
        prop_assert_eq!(&together(parts), &world.pattern);
    }
}
