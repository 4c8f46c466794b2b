//! Whatever the engine, instruction set and number of threads, the cells are the oracle's.

use std::sync::Arc;
use std::time::Duration;

use lidka_engines::{Engine, EngineChoice, EngineError, Isa, Options, Stop, new_engine};
use lidka_oracle::{any_topology, config, local_rule, world};
use lidka_pattern::{BigPoint, BigUint, Pattern, PatternBuilder, World};
use lidka_rules::Rule;
use proptest::prelude::*;

fn engine(choice: EngineChoice, isa: Isa, threads: usize) -> Box<dyn Engine> {
    new_engine(&Options { engine: choice, isa, threads, ..Options::default() }).unwrap()
}

/// Checks the cells, population and bounds after each step.
fn check(start: &World, steps: &[u32], choices: &[EngineChoice]) -> Result<(), TestCaseError> {
    let expected: Vec<World> = steps
        .iter()
        .scan(start.clone(), |world, &step| {
            *world = lidka_oracle::advance(world, step);
            Some(world.clone())
        })
        .collect();
    for (&choice, isa) in
        choices.iter().flat_map(|choice| Isa::available().into_iter().map(move |isa| (choice, isa)))
    {
        let mut engine = engine(choice, isa, 1);
        engine.load(start)?;
        for (&step, expected) in steps.iter().zip(&expected) {
            prop_assert_eq!(engine.advance(&step.into(), &Stop::new())?, step.into());
            prop_assert_eq!(
                engine.population()?,
                expected.pattern.population(),
                "{:?} {:?}",
                choice,
                isa
            );
            prop_assert_eq!(engine.bounds()?, expected.pattern.bounds(), "{:?} {:?}", choice, isa);
            prop_assert_eq!(&engine.snapshot()?, expected, "{:?} {:?}", choice, isa);
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn tiles_and_dense_match_the_oracle(start in world(local_rule(), any_topology()), steps in prop::collection::vec(0u32..24, 1..4)) {
        check(&start, &steps, &[EngineChoice::Tiles, EngineChoice::Dense])?;
    }
}

/// A centred soup that fills about three eighths of its box.
fn soup(rule: &str, width: i64, height: i64) -> World {
    let mut state = 0x9E37_79B9_7F4A_7C15u64;
    let mut builder = PatternBuilder::new();
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        if state >> 61 < 3 {
            builder.set(x, y, 1);
        }
    }
    World::new(
        builder.build(&BigPoint::new(-(width / 2), -(height / 2))),
        rule.parse::<Rule>().unwrap(),
    )
}

fn run(engine: &mut dyn Engine, start: &World, by: impl Into<BigUint>) -> World {
    engine.load(start).unwrap();
    engine.advance(&by.into(), &Stop::new()).unwrap();
    engine.snapshot().unwrap()
}

/// These boards are too large for the oracle, and large enough for threads and deep passes. The
/// two engines share only the kernel.
#[test]
fn large_boards_agree_across_engines_and_threads() {
    let cases = [
        ("B3/S23", 900, 1100),
        ("B3/S23:T1501,1403", 1501, 1403),
        ("B36/S23:P1301,1507", 1301, 1507),
        ("B03/S23:T1100,1300", 1100, 1300),
        ("345/2/4:T0,1205", 900, 1205),
        ("B3/S2-i34q:K2500*,2101", 2500, 2101),
    ];
    for (rule, width, height) in cases {
        let start = soup(rule, width, height);
        let expected = run(&mut *engine(EngineChoice::Tiles, Isa::best(), 1), &start, 37u8);
        for (choice, threads) in
            [(EngineChoice::Tiles, 3), (EngineChoice::Dense, 1), (EngineChoice::Dense, 3)]
        {
            assert!(
                run(&mut *engine(choice, Isa::best(), threads), &start, 37u8) == expected,
                "{rule} {choice:?} {threads}"
            );
        }
        if rule.ends_with("1507") {
            for isa in Isa::available() {
                assert!(
                    run(&mut *engine(EngineChoice::Dense, isa, 2), &start, 37u8) == expected,
                    "{rule} {isa:?}"
                );
            }
        }
    }
}

#[test]
fn a_stopped_run_holds_a_whole_generation_and_goes_on() {
    let start = soup("B3/S23", 300, 300);
    for choice in [EngineChoice::Tiles, EngineChoice::Dense, EngineChoice::Auto] {
        let mut stopped = engine(choice, Isa::best(), 1);
        stopped.load(&start).unwrap();
        let mut reached = stopped.advance(&3u8.into(), &Stop::new()).unwrap();
        for _ in 0..5 {
            reached += stopped
                .advance(&u64::MAX.into(), &Stop::new().within(Duration::from_micros(300)))
                .unwrap();
            assert!(
                stopped.snapshot().unwrap()
                    == run(
                        &mut *engine(EngineChoice::Dense, Isa::best(), 1),
                        &start,
                        reached.clone()
                    )
            );
        }
    }
}

#[test]
fn ash_sleeps_and_empty_tiles_are_freed() {
    let blinker_and_block =
        Pattern::from_points([(0, 0), (1, 0), (2, 0), (90, 0), (91, 0), (90, 1), (91, 1)]);
    let ash = World::new(blinker_and_block, Rule::life());
    let mut tiles = engine(EngineChoice::Tiles, Isa::best(), 1);
    let far = (BigUint::from(1u8) << 80) + 5u8;
    assert_eq!(run(&mut *tiles, &ash, far).pattern, lidka_oracle::advance(&ash, 1).pattern);
    assert_eq!(tiles.stats().awake_tiles, 0);

    let spaceship = World::new(
        lidka_formats::read(b"bo2bo$o$o3bo$4o!").unwrap().world.pattern,
        Arc::clone(&ash.rule),
    );
    assert_eq!(
        run(&mut *tiles, &spaceship, 100_000u32).pattern,
        spaceship.pattern.shifted(&BigPoint::new(-50_000, 0))
    );
    assert!(tiles.stats().sleeping_tiles < 100);
}

#[test]
fn an_explosion_stops_at_the_memory_budget() {
    let start = soup("B2/S", 40, 40);
    for choice in [EngineChoice::Tiles, EngineChoice::Dense] {
        let mut engine =
            new_engine(&Options { engine: choice, memory: 1 << 20, ..Options::default() }).unwrap();
        engine.load(&start).unwrap();
        let Err(EngineError::OutOfMemory { generation, .. }) =
            engine.advance(&1_000_000u32.into(), &Stop::new())
        else {
            panic!("{choice:?} did not run out of memory");
        };
        assert!(engine.snapshot().unwrap() == lidka_engines::advance(&start, generation).unwrap());
    }
}
