//! Whatever the engine, instruction set and number of threads, the cells are the oracle's.

use std::sync::Arc;
use std::time::Duration;

use lidka_engines::{
    Engine, EngineChoice, EngineError, Isa, Options, Stop, new_engine, step_batch,
};
use lidka_oracle::{any_rule, any_topology, bounded, config, local_rule, small_world, world};
use lidka_pattern::{
    BigPoint, BigUint, Combine, Pattern, PatternBuilder, Transform, World, unless_cancelled,
};
use lidka_rules::{Rule, Topology};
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
    #![proptest_config(config(120))]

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
    assert!(tiles.stats().sleeping_tiles < 500);
}

/// Gliders far apart and heading every way, with a block in the way of some, so that they are
/// parked, put back, and collide with one another and with debris.
#[test]
fn parked_gliders_keep_their_appointments() {
    let glider = Pattern::from_points([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]);
    let block = Pattern::from_points([(0, 0), (1, 0), (0, 1), (1, 1)]);
    let mut seeds_with_parking = 0;
    for seed in 0..24i64 {
        let mut pattern = Pattern::empty();
        for (n, transform) in (0..).zip(Transform::ALL) {
            let jitter = |salt: i64| (seed * 31 + n * 17 + salt).pow(3) % 23 - 11;
            let (dx, dy) = transform.apply(1, 1);
            let distance = if n < 4 { 900 } else { 1500 + 40 * seed };
            let start = BigPoint::new(jitter(1) - dx * distance, jitter(2) - dy * distance);
            pattern = pattern.combine(&glider.transformed(transform).shifted(&start), Combine::Or);
        }
        if seed % 2 == 0 {
            pattern =
                pattern.combine(&block.shifted(&BigPoint::new(500, 495 + seed / 2)), Combine::Or);
        }
        let start = World::new(pattern, Rule::life());
        let (mut tiles, mut hash) = (
            engine(EngineChoice::Tiles, Isa::best(), 1),
            engine(EngineChoice::Hash, Isa::best(), 1),
        );
        tiles.load(&start).unwrap();
        hash.load(&start).unwrap();
        for (nth, step) in [401u32, 3002, 303, 3000, 9001].into_iter().enumerate() {
            tiles.advance(&step.into(), &Stop::new()).unwrap();
            hash.advance(&step.into(), &Stop::new()).unwrap();
            assert_eq!(tiles.snapshot(), hash.snapshot(), "seed {seed}");
            assert_eq!((tiles.population(), tiles.bounds()), (hash.population(), hash.bounds()));
            seeds_with_parking += usize::from(nth == 0 && tiles.stats().awake_tiles < 8);
        }
    }
    assert!(seeds_with_parking > 0, "eight gliders in tiles keep at least eight awake");
}

#[test]
fn every_engine_that_can_leap_lands_in_the_same_place() {
    let far = (BigUint::from(1u8) << 100u32) + 3u8;
    let r_pentomino =
        World::new(Pattern::from_points([(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)]), Rule::life());
    let expected = run(&mut *engine(EngineChoice::Hash, Isa::best(), 1), &r_pentomino, far.clone());
    assert_eq!(expected.pattern.population(), 116u8.into());
    for choice in [EngineChoice::Tiles, EngineChoice::Auto] {
        assert_eq!(run(&mut *engine(choice, Isa::best(), 1), &r_pentomino, far.clone()), expected);
    }

    for choice in [EngineChoice::Tiles, EngineChoice::Auto] {
        let mut engine = engine(choice, Isa::best(), 1);
        engine.load(&r_pentomino).unwrap();
        let too_far = engine.advance(&(BigUint::from(1u8) << 5000u32), &Stop::new());
        assert!(matches!(too_far, Err(EngineError::OutOfRange { .. })), "{choice:?}");
    }

    // On this torus a glider is back after 4 * 44 * 13 generations.
    let glider = Pattern::from_points([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]);
    let torus = World::new(glider, "B3/S23:T44,13".parse::<Rule>().unwrap());
    let expected = lidka_oracle::advance(&torus, u32::try_from(&far % 2288u32).unwrap());
    assert_eq!(
        run(&mut *engine(EngineChoice::Auto, Isa::best(), 1), &torus, far).pattern,
        expected.pattern
    );
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn a_batch_matches_the_oracle(start in world(any_rule(), bounded()), generations in 0u32..8, copies in 1usize..12) {
        let Topology::Bounded(grid) = *start.rule.topology() else { return Ok(()) };
        prop_assume!(grid.width > 0 && grid.height > 0);
        let board = |world: &World| {
            let mut board = vec![0; (grid.width * grid.height) as usize];
            for cell in world.pattern.cells(&BigPoint::new(grid.corner().0, grid.corner().1)).unwrap() {
                board[(cell.y * i64::from(grid.width) + cell.x) as usize] = cell.state;
            }
            board
        };
        // Three different boards, repeated.
        let reset = |world: World| World { generation: BigUint::ZERO, ..world };
        let worlds = [0, 1, 2].map(|by| reset(lidka_oracle::advance(&start.clipped_to_grid(), by)));
        let repeated = |boards: [Vec<u8>; 3]| boards.into_iter().cycle().take(copies).flatten().collect::<Vec<u8>>();
        let boards = repeated(worlds.each_ref().map(board));
        let mut results = vec![7; boards.len()];
        prop_assert!(step_batch(&start.rule, &boards, &mut results, generations.into(), &Options::default(), &Stop::new())?);
        prop_assert!(results == repeated(worlds.map(|world| board(&lidka_oracle::advance(&world, generations)))));
    }

    #[test]
    fn auto_matches_the_oracle_for_every_rule(start in small_world(), steps in prop::collection::vec(0u32..12, 1..4)) {
        check(&start, &steps, &[EngineChoice::Auto])?;
    }
}

#[test]
fn auto_moves_between_dense_and_tiles() {
    let engines_used = |start: &World, steps: u32| {
        let (mut auto, mut used) = (engine(EngineChoice::Auto, Isa::best(), 1), Vec::new());
        auto.load(start).unwrap();
        for _ in 0..steps {
            auto.advance(&100u8.into(), &Stop::new()).unwrap();
            used.push(auto.stats().engine);
        }
        assert!(
            auto.snapshot().unwrap()
                == run(&mut *engine(EngineChoice::Dense, Isa::best(), 1), start, 100 * steps)
        );
        used.dedup();
        used
    };
    assert_eq!(engines_used(&soup("B3/S23:T700,700", 700, 700), 60), ["dense", "tiles"]);
    assert_eq!(engines_used(&soup("B34/S34:T700,700", 40, 40), 30), ["tiles", "dense"]);
}

#[test]
fn an_explosion_stops_at_the_memory_budget_and_loses_nothing() {
    let choices = [EngineChoice::Tiles, EngineChoice::Dense, EngineChoice::Auto];
    for (rule, kilobytes) in [("B2/S", 1024), ("B2/S", 300), ("B34/S34", 200), ("B34/S34", 500)] {
        let start = soup(rule, 100, 100);
        for choice in choices {
            let options = Options { engine: choice, memory: kilobytes << 10, ..Options::default() };
            let mut engine = new_engine(&options).unwrap();
            engine.load(&start).unwrap();
            let result = engine.advance(&1_000_000_000u32.into(), &Stop::new());
            let Err(EngineError::OutOfMemory { generation, .. }) = result else {
                panic!("{choice:?} did not run {rule} out of memory: {result:?}");
            };
            assert!(
                engine.snapshot().unwrap() == lidka_engines::advance(&start, generation).unwrap()
            );
        }
    }
}

#[test]
fn a_cancelled_load_is_given_up_and_can_be_made_again() {
    let (start, cancelled) = (soup("B3/S23", 200, 150), Stop::new());
    cancelled.cancel();
    let expected = lidka_oracle::advance(&start, 5);
    for choice in [EngineChoice::Tiles, EngineChoice::Dense, EngineChoice::Hash] {
        let mut engine = engine(choice, Isa::best(), 1);
        assert_eq!(engine.load_unless_cancelled(&start, &cancelled), Ok(false));
        assert_eq!(run(&mut *engine, &start, 5u32), expected);
    }
    let mut auto = engine(EngineChoice::Auto, Isa::best(), 1);
    auto.load(&start).unwrap();
    assert_eq!(auto.advance(&5u32.into(), &cancelled), Ok(BigUint::ZERO));
    assert_eq!(auto.snapshot().unwrap(), start);
    auto.advance(&5u32.into(), &Stop::new()).unwrap();
    assert_eq!(auto.snapshot().unwrap(), expected);
}

#[test]
fn a_cancelled_snapshot_is_given_up_and_loses_nothing() {
    let open = ["B3/S23", "345/2/4", "LifeHistory"].map(|rule| (rule, EngineChoice::Hash));
    let direct = ["B3/S23", "B3/S23:K70*,60"]
        .into_iter()
        .flat_map(|rule| [(rule, EngineChoice::Tiles), (rule, EngineChoice::Dense)]);
    let wide = ("R2,C2,S5-9,B6-7", EngineChoice::Auto);
    for (rule, choice) in open.into_iter().chain(direct).chain([wide]) {
        let (start, mut engine) = (soup(rule, 70, 60), engine(choice, Isa::best(), 1));
        engine.load(&start).unwrap();
        for generation in [5, 10] {
            engine.advance(&5u8.into(), &Stop::new()).unwrap();
            assert!(unless_cancelled(&Arc::new(true.into()), || engine.snapshot()).is_none());
            assert_eq!(engine.snapshot().unwrap(), lidka_oracle::advance(&start, generation));
        }
    }
}

#[test]
fn a_board_that_is_cancelled_as_it_grows_goes_on() {
    let (start, cancelled) = (soup("B2/S", 40, 40), Stop::new());
    cancelled.cancel();
    let mut dense = engine(EngineChoice::Dense, Isa::best(), 1);
    dense.load(&start).unwrap();
    for _ in 0..90 {
        assert_eq!(dense.advance(&1u8.into(), &cancelled), Ok(BigUint::ZERO));
        dense.advance(&1u8.into(), &Stop::new()).unwrap();
    }
    assert_eq!(dense.snapshot().unwrap(), lidka_oracle::advance(&start, 90));
}

#[test]
fn tiles_tell_a_gun_from_a_soup() {
    let novelty = |start: &World| {
        let mut engine = engine(EngineChoice::Tiles, Isa::best(), 1);
        run(&mut *engine, start, 1000u32);
        engine.novelty().unwrap()
    };
    let gun = lidka_formats::Loader::default().resolve_name("gosper-glider-gun").unwrap().world;
    assert!(novelty(&gun) < 0.05, "{}", novelty(&gun));
    assert!(novelty(&soup("B3/S23", 400, 400)) > 0.4);
}

#[test]
fn a_batch_with_a_state_that_its_rule_lacks_is_refused() {
    let (rule, mut boards) = ("B3/S23:T8,8".parse().unwrap(), [0; 20 * 64]);
    boards[19 * 64 + 5] = 2;
    let refusal =
        step_batch(&rule, &boards, &mut [0; 20 * 64], 1, &Options::default(), &Stop::new());
    assert!(refusal.unwrap_err().to_string().contains("state 2 is not in B3/S23"));
}
