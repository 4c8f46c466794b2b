use std::time::Duration;

use lidka_analysis::{
    Error, Identity, Kind, Motion, Stop, common_name, identify, periodicity, population_series,
};
use lidka_engines::advance;
use lidka_formats::library::{self, Behaviour};
use lidka_pattern::{BigInt, BigPoint, Transform, World};

use crate::{GLIDER, in_rule, scene, world};

fn id(world: &World) -> Identity {
    identify(world, &Stop::new()).unwrap()
}

#[test]
fn the_library_is_what_it_says() {
    for entry in library::all() {
        let moving = |kind, period: u32, dx: i32, dy: i32| {
            (kind, Some(period.into()), Some((dx.into(), dy.into())), None)
        };
        let expected = match entry.behaviour {
            Behaviour::Still => moving(Kind::StillLife, 1, 0, 0),
            Behaviour::Oscillates { period } => moving(Kind::Oscillator, period, 0, 0),
            Behaviour::Travels { period, dx, dy } => moving(Kind::Spaceship, period, dx, dy),
            Behaviour::Fires { period } => moving(Kind::Gun, period, 0, 0),
            Behaviour::Puffs { period, dx, dy } => moving(Kind::Puffer, period, dx, dy),
            Behaviour::Settles { generation, .. } => {
                (Kind::Settles, None, None, Some(generation.into()))
            }
            Behaviour::Vanishes { generation } => (Kind::Dies, None, None, Some(generation.into())),
            Behaviour::Grows | Behaviour::Replicates { .. } => continue,
        };
        let found = id(&entry.document().world);
        assert_eq!(
            (found.kind, found.period, found.displacement, found.generation),
            expected,
            "{}",
            entry.id
        );
        assert!(found.name.is_some(), "{} has no name: {:?}", entry.id, found.apgcode);
    }
}

#[test]
fn every_named_code_is_canonical() {
    let life = lidka_rules::Rule::life();
    for (code, name) in
        include_str!("../../src/names.txt").lines().filter_map(|line| line.split_once(' '))
    {
        assert_eq!(common_name(&life, code).as_deref(), Some(name));
        if code.starts_with('x') {
            assert_eq!(id(&world(code)).apgcode.as_deref(), Some(code));
        }
    }
}

#[test]
fn phase_orientation_and_place_do_not_change_the_answer() {
    let far = BigPoint::new(BigInt::from(7) << 100, -5);
    for (generations, turn) in (0u32..).zip(Transform::ALL) {
        let later = advance(&world("2bo4bo$2ob4ob2o$2bo4bo!"), 2 * generations).unwrap();
        let found = id(&later.with_pattern(later.pattern.transformed(turn).shifted(&far)));
        assert_eq!(found.summary(), "pentadecathlon: oscillator of period 15");
        assert_eq!(found.apgcode.as_deref(), Some("xp15_4r4z4r4"));
        assert_eq!((found.heat, found.population_range), (Some(22.4), Some((12, 40))));
    }
}

#[test]
fn speeds_are_written_in_lowest_terms() {
    let speed = |period, dx, dy| Motion { period, dx, dy }.speed();
    assert_eq!(speed(4, -1, 1).unwrap(), "c/4 diagonal");
    assert_eq!(speed(4, -2, 0).unwrap(), "c/2 orthogonal");
    assert_eq!(speed(7, 0, 2).unwrap(), "2c/7 orthogonal");
    assert_eq!(speed(6, -1, 2).unwrap(), "(2,1)c/6 oblique");
    assert_eq!(speed(1, 1, 0).unwrap(), "c orthogonal");
    assert_eq!(speed(3, 0, 0), None);
}

#[test]
fn a_running_gun_keeps_its_name() {
    let found = id(&advance(&world("gosper-glider-gun"), 217u32).unwrap());
    assert_eq!(found.summary(), "Gosper glider gun: gun of period 30");
}

#[test]
fn a_switch_engine_is_a_puffer_at_its_true_period() {
    let found = id(&world("ten-cell-infinite-growth"));
    assert_eq!(
        (found.kind, found.period, found.speed.as_deref()),
        (Kind::Puffer, Some(288), Some("c/12 diagonal"))
    );
    assert_eq!(found.apgcode.as_deref(), Some("yl144_1_16_afb5f3db909e60548f086e22ee3353ac"));
}

#[test]
fn oscillators_together_have_the_least_common_period() {
    let found = id(&scene(&[
        ("twin-bees-shuttle", 0, 0),
        ("pentadecathlon", 0, 40),
        ("figure-eight", 40, 40),
    ]));
    assert_eq!((found.kind, found.period), (Kind::Oscillator, Some(2760)));
}

#[test]
fn ships_that_part_merely_settle() {
    let found = id(&scene(&[(GLIDER, 20, 0), ("bo2bo$o$o3bo$4o!", 0, 0)]));
    assert_eq!((found.kind, found.generation), (Kind::Settles, Some(0u32.into())));
}

#[test]
fn other_growth_is_unknown() {
    assert_eq!(id(&world("max")).summary(), "Max: unknown");
}

#[test]
fn edges_matter() {
    assert_eq!(
        id(&in_rule("B3/S23:T20,10", GLIDER)).summary(),
        "glider: spaceship of period 4, c/4 diagonal"
    );
    assert_eq!(id(&in_rule("B3/S23:P20,10", GLIDER)).kind, Kind::Settles);
    // A line right round a torus stays still only because of the wrap.
    let line =
        id(&World::new(scene(&[("8o2$8o!", -4, -2)]).pattern, in_rule("B3/S23:T8,4", GLIDER).rule));
    assert_eq!((line.kind, line.apgcode), (Kind::StillLife, None));
}

#[test]
fn history_traces_are_ignored() {
    let found = id(&advance(&in_rule("LifeHistory", GLIDER), 21u32).unwrap());
    assert_eq!(found.apgcode.as_deref(), Some("xq4_153"));
}

#[test]
fn a_code_holds_every_state() {
    let ship = world("brians-brain-glider");
    let code = id(&ship).apgcode.unwrap();
    let decoded = ship.with_pattern(lidka_formats::apgcode::decode(&code).unwrap());
    assert_eq!(decoded.pattern.highest_state(), 2);
    assert_eq!(id(&decoded).apgcode, Some(code));
}

#[test]
fn long_periods_are_found_in_strides() {
    let lone = in_rule("B3/S23:K300*,301", GLIDER);
    let motion = periodicity(&lone, 1 << 20, &Stop::new()).unwrap().unwrap();
    assert!(motion.period > 1024 && !motion.travels());
    assert_eq!(advance(&lone, motion.period).unwrap().pattern, lone.pattern);
    assert_eq!(periodicity(&lone, motion.period - 1, &Stop::new()), Ok(None));
}

#[test]
fn a_deadline_gives_unknown_and_cancelling_an_error() {
    let stop = Stop::new();
    assert_eq!(identify(&world("acorn"), &stop.within(Duration::ZERO)), Ok(Identity::default()));
    stop.cancel();
    assert_eq!(identify(&world("acorn"), &stop), Err(Error::Stopped));
}

#[test]
fn acorns_population_peaks_at_1057() {
    let series = population_series(&world("acorn"), 5301, 1, &Stop::new()).unwrap();
    assert_eq!(series.iter().max(), Some(&1057));
    assert_eq!(
        [0, 4408, 5205, 5206, 5300].map(|generation| series[generation]),
        [7, 1057, 635, 633, 633]
    );
    let sampled = population_series(&world("acorn"), 11, 100, &Stop::new()).unwrap();
    assert!(sampled.iter().eq(series.iter().step_by(100).take(11)));
}
