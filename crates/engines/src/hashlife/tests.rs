use std::time::Duration;

use lidka_oracle as oracle;
use lidka_pattern::{BigPoint, Combine, MAX_LEVEL, Node, Transform};
use proptest::prelude::*;

use super::step::Step;
use super::*;
use crate::Isa;

const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
/// It travels east.
const LIGHTWEIGHT_SHIP: [(i64, i64); 9] =
    [(0, 0), (3, 0), (4, 1), (0, 2), (4, 2), (1, 3), (2, 3), (3, 3), (4, 3)];
const ACORN: [(i64, i64); 7] = [(1, 0), (3, 1), (0, 2), (1, 2), (4, 2), (5, 2), (6, 2)];

fn options(threads: usize, memory: usize) -> Options {
    Options { threads, memory, ..Options::default() }
}

fn loaded(world: &World, options: &Options) -> HashLife {
    let mut engine = HashLife::new(options);
    engine.load(world).unwrap();
    engine
}

fn run(engine: &mut HashLife, by: impl Into<BigUint>) -> World {
    let by = by.into();
    assert_eq!(engine.advance(&by, &Stop::new()), Ok(by));
    engine.snapshot().unwrap()
}

fn life(points: impl IntoIterator<Item = (i64, i64)>) -> World {
    World::new(Pattern::from_points(points), Rule::life())
}

fn built_in(name: &str) -> World {
    lidka_formats::Loader::default().resolve_name(name).unwrap().world
}

fn universe(engine: &mut HashLife) -> &mut Universe {
    engine.universe.as_mut().unwrap()
}

fn step(generations: u32) -> Step {
    Step { generations: generations.into(), ..Step::default() }
}

/// Scattered cells that depend only on `side`.
fn soup(side: i64) -> World {
    let is_alive = |&(x, y): &(i64, i64)| ((x * side + y).pow(2) % 1009 + x * y % 7) % 3 == 0;
    life((0..side * side).map(|i| (i % side, i / side)).filter(is_alive))
}

fn open_world() -> impl Strategy<Value = World> {
    oracle::world(prop_oneof![2 => oracle::local_rule(), 1 => oracle::tree_rule()], oracle::open())
}

proptest! {
    #![proptest_config(oracle::config(96))]

    #[test]
    fn steps_of_any_size_match_the_oracle(
        start in open_world(),
        steps in prop::collection::vec(0u32..24, 1..4),
    ) {
        let mut engines: Vec<_> =
            Isa::available().into_iter().map(|isa| loaded(&start, &Options { isa, ..options(1, 64 << 20) })).collect();
        let mut expected = start;
        for step in steps {
            expected = oracle::advance(&expected, step);
            for engine in &mut engines {
                engine.advance(&step.into(), &Stop::new())?;
                prop_assert_eq!(engine.population()?, expected.pattern.population());
                prop_assert_eq!(engine.bounds()?, expected.pattern.bounds());
                prop_assert_eq!(&engine.snapshot()?, &expected);
            }
        }
    }

    #[test]
    fn collecting_in_the_middle_of_a_step_changes_nothing(start in open_world(), by in 1u32..48) {
        let mut engine = loaded(&start, &options(1, 64 << 20));
        let cancelled = Stop::new();
        cancelled.cancel();
        // A universe does a little work before it first looks at its stop.
        let odd = start.rule.alternates() && start.generation.bit(0);
        let plan = engine.pacing.plan(&by.into(), odd, false);
        let done = universe(&mut engine).advance(&plan.step, &cancelled).unwrap().is_some();
        universe(&mut engine).collect(0, &Stop::new()).unwrap();
        if done {
            engine.load(&start).unwrap();
        }
        prop_assert_eq!(run(&mut engine, by), oracle::advance(&start, by));
    }

    #[test]
    fn one_long_step_equals_many_short_ones(
        start in oracle::world(Just(Rule::life()), oracle::open()),
        by in 100u32..3000,
    ) {
        let mut short = loaded(&start, &options(1, 64 << 20));
        (0..by / 7).for_each(|_| drop(short.advance(&7u8.into(), &Stop::new())));
        let mut long = loaded(&start, &options(1, 64 << 20));
        universe(&mut long).advance(&step(by), &Stop::new()).unwrap();
        prop_assert_eq!(universe(&mut long).pattern(), run(&mut short, by % 7).pattern);
    }
}

#[test]
fn populations_beyond_machine_integers_are_exact() {
    let block = Pattern::from_points([(4, 4), (5, 4), (4, 5), (5, 5)]).square(&BigPoint::ZERO, 5);
    for doublings in [30, 31, 32, 33, 70] {
        let field = (0..doublings)
            .fold(block.clone(), |part, _| Node::branch([(); 4].map(|()| part.clone())));
        let world = World::new(Pattern::new(field, BigPoint::ZERO), Rule::life());
        let mut engine = loaded(&world, &options(1, 64 << 20));
        engine.advance(&8u8.into(), &Stop::new()).unwrap();
        assert_eq!(engine.population(), Ok(BigUint::from(4u8) << (2 * doublings)));
    }
}

/// Ships on parallel lanes, some each way, at uneven spacings; and perhaps something in their way.
fn traffic() -> impl Strategy<Value = World> {
    let lane = (any::<bool>(), 6i64..40, prop::collection::vec((0u32..4, 12i64..200), 1..24));
    let obstacle = prop::option::of((0i64..1500, 0i64..60));
    let turns = prop::collection::vec(Just(Transform::RotateClockwise), 0..2);
    (any::<bool>(), prop::collection::vec(lane, 2..5), obstacle, turns).prop_map(
        |(is_diagonal, lanes, obstacle, turns)| {
            let ship = if is_diagonal { life(GLIDER) } else { life(LIGHTWEIGHT_SHIP) };
            let place =
                |along, across| BigPoint::new(along, across + along * i64::from(is_diagonal));
            let (mut all, mut across) = (Pattern::empty(), 0);
            for (is_reversed, width, ships) in lanes {
                let mut along = 0;
                across += width;
                for (phase, gap) in ships {
                    let mut cells = oracle::advance(&ship, phase).pattern;
                    if is_reversed {
                        cells = cells
                            .transformed(Transform::RotateClockwise)
                            .transformed(Transform::RotateClockwise);
                    }
                    along += gap;
                    all = all.combine(&cells.shifted(&place(along, across)), Combine::Or);
                }
            }
            if let Some((along, across)) = obstacle {
                let block = Pattern::from_points([(0, 0), (1, 0), (0, 1), (1, 1)]);
                all = all.combine(&block.shifted(&place(along, across)), Combine::Or);
            }
            ship.with_pattern(turns.into_iter().fold(all, |all, turn| all.transformed(turn)))
        },
    )
}

proptest! {
    #![proptest_config(oracle::config(64))]

    #[test]
    fn coasting_changes_nothing(start in traffic(), by in 500u32..5000, megabytes in 1usize..8) {
        let expected = run(&mut loaded(&start, &options(1, 64 << 20)), by);
        for axis in streams::Axis::ALL {
            let mut engine = loaded(&start, &options(1, megabytes << 20));
            universe(&mut engine).streams.start(axis);
            prop_assert_eq!(&run(&mut engine, by), &expected, "{:?}", axis);
        }
    }
}

#[test]
fn opposing_streams_start_the_coasting_and_arrive_exactly() {
    let stream = |seed: i64| {
        let places = (0..3000i64).map(|i| 40 * i + (i * i + seed) % 1009 % 29);
        Pattern::from_points(places.flat_map(|at| GLIDER.map(|(x, y)| (x + at, y + at))))
    };
    let forward = stream(1);
    let backward = stream(2)
        .transformed(Transform::RotateClockwise)
        .transformed(Transform::RotateClockwise)
        .shifted(&BigPoint::new(120_020, 120_000));
    let after = |travel: i64| {
        let moved = |ships: &Pattern, by: i64| ships.shifted(&BigPoint::new(by, by));
        moved(&forward, travel).combine(&moved(&backward, -travel), Combine::Or)
    };
    let mut engine = loaded(&World::new(after(0), Rule::life()), &options(1, 256 << 20));
    assert_eq!(run(&mut engine, 1u32 << 17).pattern, after(1 << 15));
    assert!(universe(&mut engine).streams.is_on());
}

#[test]
fn a_glider_is_in_its_exact_place_at_any_distance() {
    for exponent in [100u32, 4000] {
        let start = life(GLIDER);
        let travel = num_bigint::BigInt::from(1) << (exponent - 2);
        let end = run(&mut loaded(&start, &options(1, 64 << 20)), BigUint::from(1u8) << exponent);
        assert_eq!(end.pattern, start.pattern.shifted(&BigPoint::new(travel.clone(), travel)));
    }
}

#[test]
fn the_widest_patterns_fit_on_the_stack_and_wider_ones_are_refused() {
    let block = life([(-9, 0), (-8, 0), (-9, 1), (-8, 1)]).pattern;
    let start = World::new(life(GLIDER).pattern.combine(&block, Combine::Or), Rule::life());
    let mut engine = loaded(&start, &options(1, 64 << 20));
    let refusal = engine.advance(&(BigUint::from(1u8) << 5000), &Stop::new());
    assert!(matches!(refusal, Err(EngineError::OutOfRange { .. })));
    let widest = engine.snapshot().unwrap();
    assert!(widest.pattern.level() > MAX_LEVEL - 4);
    assert_eq!(
        run(&mut loaded(&widest, &options(1, 64 << 20)), 4u8).pattern.population(),
        9u8.into()
    );
}

#[test]
fn the_gosper_gun_has_its_known_population() {
    let mut engine = loaded(&built_in("gosper-glider-gun"), &options(1, 64 << 20));
    assert_eq!(run(&mut engine, 10u64.pow(12)).pattern.population(), 166_666_666_713u64.into());
}

#[test]
fn memory_threads_and_deadlines_change_nothing() {
    let (start, by) = (soup(256), BigUint::from(1500u32));
    let expected = run(&mut loaded(&start, &options(1, 256 << 20)), by.clone());
    for (threads, memory) in [(1, 1 << 20), (2, 256 << 20), (3, 3 << 20)] {
        let mut engine = loaded(&start, &options(threads, memory));
        universe(&mut engine).crew.favour_company();
        let (mut done, mut most_workers) = (BigUint::ZERO, 0);
        while done < by {
            let slice = Stop::new().within(Duration::from_micros(300));
            done += engine.advance(&(&by - &done), &slice).unwrap();
            most_workers = most_workers.max(engine.stats().workers);
            assert!(engine.stats().memory_bytes <= memory);
        }
        assert_eq!(engine.snapshot().unwrap(), expected);
        assert_eq!(most_workers, threads);
    }
}

#[test]
fn a_stopped_step_can_be_dropped_for_a_shorter_one() {
    let start = life(ACORN);
    let mut engine = loaded(&start, &options(1, 64 << 20));
    let cancelled = Stop::new();
    cancelled.cancel();
    assert!(universe(&mut engine).advance(&step(4096), &cancelled).unwrap().is_none());
    assert_eq!(run(&mut engine, 100u8), oracle::advance(&start, 100));
    assert_eq!(run(&mut engine, 5106u32).pattern.population(), 633u32.into());
}

#[test]
fn a_pattern_that_outgrows_the_budget_stops_on_a_whole_generation() {
    let start = World::new(soup(16).pattern, "B2/S".parse::<Rule>().unwrap());
    let mut engine = loaded(&start, &options(1, 1 << 20));
    let Err(EngineError::OutOfMemory { generation, .. }) =
        engine.advance(&u32::MAX.into(), &Stop::new())
    else {
        panic!("an explosion cannot fit");
    };
    // Steps are powers of two until one fails; shorter ones must then have been tried.
    assert!(generation.count_ones() > 1);
    let expected = run(&mut loaded(&start, &options(1, 256 << 20)), generation);
    assert_eq!(engine.snapshot().unwrap(), expected);
}

#[test]
fn edits_and_new_rules_take_effect() {
    let mut engine = loaded(&soup(200), &options(1, 64 << 20));
    let settled = run(&mut engine, 40u8);
    let edited = settled.with_pattern(settled.pattern.combine(&life(ACORN).pattern, Combine::Xor));
    let high_life = World { rule: "B36/S23".parse::<Rule>().unwrap().into(), ..edited.clone() };
    for world in [edited, high_life] {
        engine.load(&world).unwrap();
        assert_eq!(run(&mut engine, 9u8), oracle::advance(&world, 9));
    }
}

#[test]
fn grids_and_long_ranges_are_refused() {
    for rule in ["B3/S23:T64,64", "R5,C0,M1,S34..58,B34..45,NM"] {
        let world = World::new(Pattern::empty(), rule.parse::<Rule>().unwrap());
        let refusal = HashLife::new(&options(1, 1 << 20)).load(&world);
        assert!(matches!(refusal, Err(EngineError::Unsupported { .. })), "{rule}");
    }
}

#[test]
fn a_collection_can_pause_at_any_point() {
    let (start, by) = (soup(400), 300u32);
    let expected = run(&mut loaded(&start, &options(1, 1 << 30)), 2 * by);
    let mut engine = loaded(&start, &options(2, 1 << 30));
    let halfway = run(&mut engine, by);
    let expired = Stop::new().within(Duration::ZERO);

    universe(&mut engine).collect(0, &Stop::new()).unwrap();
    assert!(universe(&mut engine).advance(&step(by), &expired).unwrap().is_none());
    assert_eq!(universe(&mut engine).pattern(), halfway.pattern);

    universe(&mut engine).collect(0, &Stop::new()).unwrap();
    let mut pauses = 0;
    while universe(&mut engine).advance(&step(by), &expired).unwrap().is_none() {
        pauses += 1;
    }
    assert!(pauses > 10);
    assert_eq!(universe(&mut engine).pattern(), expected.pattern);
}
