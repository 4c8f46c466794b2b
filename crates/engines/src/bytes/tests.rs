use std::time::Duration;

use lidka_oracle::{any_topology, config, range_rule, tree_rule, world};
use lidka_pattern::{BigPoint, BigRect, Pattern, World};
use lidka_rules::Rule;
use num_bigint::{BigInt, BigUint};
use proptest::prelude::*;

use super::ByteTiles;
use crate::{Engine, EngineError, Isa, Options, Stop};

fn loaded(world: &World, options: &Options) -> ByteTiles {
    let mut engine = ByteTiles::new(options);
    engine.load(world).unwrap();
    engine
}

fn advanced(world: &World, generations: u32, options: &Options) -> World {
    let mut engine = loaded(world, options);
    assert_eq!(engine.advance(&generations.into(), &Stop::new()), Ok(generations.into()));
    engine.snapshot().unwrap()
}

fn threads(threads: usize) -> Options {
    Options { threads, ..Options::default() }
}

/// A square of which about `percent` is alive.
fn soup(rule: &str, side: i64, percent: u64) -> World {
    let scrambled = |index: i64| (index as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29);
    let alive = (0..side * side).filter(|&i| scrambled(scrambled(i) as i64) % 100 < percent);
    let pattern = Pattern::from_points(alive.map(|i| (i % side - side / 2, i / side - side / 2)));
    World::new(pattern, rule.parse::<Rule>().unwrap())
}

fn check(start: &World, stages: [u32; 2]) -> Result<(), TestCaseError> {
    let middle = lidka_oracle::advance(start, stages[0]);
    let end = lidka_oracle::advance(&middle, stages[1]);
    for isa in Isa::available() {
        let mut engine = loaded(start, &Options { isa, ..Options::default() });
        for (by, expected) in stages.into_iter().zip([&middle, &end]) {
            engine.advance(&by.into(), &Stop::new())?;
            prop_assert_eq!(&engine.snapshot()?, expected, "{:?}", isa);
        }
    }
    Ok(())
}

/// The rules that run on bits, some with B0.
fn short_square() -> impl Strategy<Value = Rule> {
    (2..=7u32, any::<[u8; 4]>(), 0..4).prop_map(|(range, dice, extra)| {
        let full = (2 * range + 1).pow(2) - 1;
        let [a, b, c, d] = dice.map(|die| 1 + full * u32::from(die) / 1024);
        let (survivals, births) = (format!("{a}-{}", a + b), format!("{}-{}", c + 3, c + 3 + d));
        let sums = match extra {
            0 => format!("S{survivals},B0,{births}"),
            1 => format!("S0,{survivals},{full},B{births}"),
            _ => format!("S{survivals},B{births}"),
        };
        format!("R{range},C2,{sums}").parse().unwrap()
    })
}

proptest! {
    #![proptest_config(config(160))]

    #[test]
    fn tree_rules_match_the_oracle(start in world(tree_rule(), any_topology()), stages in [0..3u32, 0..16]) {
        check(&start, stages)?;
    }

    #[test]
    fn short_squares_match_the_oracle(start in world(short_square(), any_topology()), stages in [1..3u32, 0..2]) {
        check(&start, stages)?;
    }

    #[test]
    fn range_rules_match_the_oracle(start in world(range_rule(), any_topology()), stages in [0..2u32, 1..5]) {
        check(&start, stages)?;
    }
}

/// Longer ranges take other plans, wider integers and larger tiles.
#[test]
fn long_ranges_match_the_oracle() {
    for letter in "MNC2+X*#BDHA3LG".chars() {
        let counts = if letter == 'G' { "S2000-9000,B900-5000" } else { "S3-24,B2-4,9-25" };
        for grid in ["", ":T41,150"] {
            let start = soup(&format!("R9,C3,{counts},N{letter}{grid}"), 12, 30);
            let expected = lidka_oracle::advance(&start, 1 + u32::from(letter != 'L'));
            let actual = advanced(&start, 1 + u32::from(letter != 'L'), &threads(1));
            assert_eq!(actual, expected, "{}", start.rule);
        }
    }
}

#[test]
fn sums_can_pass_sixteen_bits() {
    // Only cells that see the whole of a 260 x 260 square, and are in it, survive.
    let square =
        |corner: i64, side: u32| Pattern::filled(&BigRect::new(corner, corner, side, side), 1);
    let start = World::new(square(0, 260), "R140,C2,S67599,B".parse::<Rule>().unwrap());
    assert_eq!(advanced(&start, 1, &threads(1)).pattern, square(119, 22));
}

#[test]
fn threads_and_interruptions_change_nothing() {
    for start in [
        soup("Bosco's Rule", 400, 45),
        soup("R20,C3,S300-700,B300-600", 400, 40),
        soup("LifeHistory:K400*,380", 400, 35),
    ] {
        let expected = advanced(&start, 12, &threads(1));
        for count in [1, 3] {
            let mut engine = loaded(&start, &threads(count));
            let (mut left, mut slice) = (BigUint::from(12u32), Duration::ZERO);
            while left != BigUint::ZERO {
                left -= engine.advance(&left, &Stop::new().within(slice)).unwrap();
                engine.snapshot().unwrap();
                slice += Duration::from_micros(5);
            }
            assert_eq!(engine.stats().workers, count);
            assert_eq!(engine.snapshot().unwrap(), expected);
        }
    }
}

#[test]
fn a_cancelled_run_stops() {
    let mut engine = loaded(&soup("B2/SHistory", 20, 30), &threads(2));
    let stop = Stop::new();
    stop.cancel();
    assert_eq!(engine.advance(&u64::MAX.into(), &stop), Ok(BigUint::ZERO));
}

#[test]
fn a_pattern_at_rest_takes_any_number_of_generations_far_from_home() {
    let far = BigPoint::new(BigInt::from(1) << 200, -7);
    let block = Pattern::from_points([(0, 0), (0, 1), (1, 0), (1, 1)]).shifted(&far);
    let mut engine =
        loaded(&World::new(block.clone(), "LifeHistory".parse::<Rule>().unwrap()), &threads(1));
    let by = BigUint::from(1u32) << 100;
    assert_eq!(engine.advance(&by, &Stop::new()), Ok(by.clone()));
    let end = engine.snapshot().unwrap();
    assert_eq!((end.pattern, end.generation, engine.stats().awake_tiles), (block, by, 0));
}

#[test]
fn tiles_in_view_are_reported_awake_or_asleep() {
    let block = [(10, 10), (10, 11), (11, 10), (11, 11)];
    let cells = Pattern::from_points(block.into_iter().chain([(500, 10), (501, 10), (502, 10)]));
    let mut engine =
        loaded(&World::new(cells, "LifeHistory".parse::<Rule>().unwrap()), &threads(1));
    engine.advance(&3u32.into(), &Stop::new()).unwrap();
    let awake_at =
        |x: i64| engine.tiles(&BigRect::new(x, 10, 1u32, 1u32), 9).first().map(|t| t.awake);
    assert_eq!([10, 250, 501].map(awake_at), [Some(false), None, Some(true)]);
}

#[test]
fn tiles_that_a_spaceship_has_left_are_freed() {
    let glider = Pattern::from_points([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]);
    let start = World::new(glider.clone(), "LifeInvestigator".parse::<Rule>().unwrap());
    let end = advanced(&start, 40_000, &Options { memory: 100_000, ..threads(1) });
    assert_eq!(end.pattern, glider.shifted(&BigPoint::new(10_000, 10_000)));
}

#[test]
fn running_out_of_memory_leaves_a_whole_generation() {
    let start = soup("R3,C3,S1-20,B1-3", 10, 30);
    let mut engine = loaded(&start, &Options { memory: 300_000, ..threads(1) });
    let Err(EngineError::OutOfMemory { generation, .. }) =
        engine.advance(&999u32.into(), &Stop::new())
    else {
        panic!("the pattern grows without end");
    };
    let generations = u32::try_from(generation).unwrap();
    assert_eq!(engine.snapshot().unwrap(), advanced(&start, generations, &threads(1)));

    let vast = start.with_pattern(Pattern::filled(&BigRect::new(0, 0, 1u64 << 40, 1u64 << 40), 1));
    assert!(matches!(engine.load(&vast), Err(EngineError::OutOfMemory { .. })));
}
