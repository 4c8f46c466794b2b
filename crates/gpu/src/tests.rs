//! These need an adapter. Mesa's software Vulkan driver will do.

use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use lidka_engines::{Accelerator, Engine, EngineChoice, EngineError, Options, Stop, new_engine};
use lidka_oracle as oracle;
use lidka_pattern::{BigUint, Pattern, World};
use lidka_rules::{Grid, Joins, Rule, Topology};
use proptest::prelude::*;

use crate::board::Room;
use crate::device::Device;
use crate::engine::GpuEngine;
use crate::{Gpu, layout};

static GPU: LazyLock<Arc<Gpu>> = LazyLock::new(Arc::default);

const AMPLE: Room = Room { band_bytes: layout::BAND_BYTES, total_bytes: 1 << 30 };

fn open_device() -> Device {
    Device::open(GPU.adapter().unwrap()).unwrap()
}

fn rule(text: &str) -> Rule {
    text.parse().unwrap()
}

/// Advances in the given steps, and compares every answer with the oracle's after each.
fn check(engine: &mut dyn Engine, start: &World, steps: &[u32]) {
    engine.load(start).unwrap();
    let mut expected = start.clone();
    for &by in steps {
        expected = oracle::advance(&expected, by);
        assert_eq!(engine.advance(&by.into(), &Stop::new()).unwrap(), by.into());
        assert_eq!(engine.snapshot().unwrap(), expected);
        assert_eq!(engine.population().unwrap(), expected.pattern.population());
        assert_eq!(engine.bounds().unwrap(), expected.pattern.bounds());
    }
}

fn planes_and_tori() -> impl Strategy<Value = Topology> {
    oracle::bounded().prop_filter("the engine takes only these", |topology| {
        matches!(
            topology,
            Topology::Bounded(Grid {
                width: 1..,
                height: 1..,
                joins: Joins::Plane | Joins::Torus { .. }
            })
        )
    })
}

/// A soup of 12 x 12 cells about each of `centres`, which count from the grid's corner and wrap.
fn soups(rule: Rule, centres: impl IntoIterator<Item = (i64, i64)>) -> World {
    let Topology::Bounded(grid) = *rule.topology() else { panic!("{rule} has no grid") };
    let (left, top) = grid.corner();
    let cells = centres
        .into_iter()
        .flat_map(|(x, y)| (0..144).map(move |n| (x - 6 + n % 12, y - 6 + n / 12)));
    let live =
        (0u32..).zip(cells).filter(|(n, _)| n.wrapping_pow(3).wrapping_mul(0x9E37_79B9) >> 31 == 1);
    let wrapped = live.map(|(_, (x, y))| {
        (left + x.rem_euclid(grid.width.into()), top + y.rem_euclid(grid.height.into()))
    });
    World::new(Pattern::from_points(wrapped), rule)
}

#[test]
fn life_matches_the_oracle_on_small_boards_of_any_size() {
    let engine = Mutex::new(GpuEngine::new(open_device(), AMPLE));
    let worlds = oracle::world(Just(Rule::life()), planes_and_tori());
    proptest!(oracle::config(64), |(start in worlds, steps in [0..20u32, 0..70u32])| {
        check(&mut *engine.lock().unwrap(), &start, &steps);
    });
}

#[test]
fn other_rules_match_the_oracle() {
    let engine = Mutex::new(GpuEngine::new(open_device(), AMPLE));
    let worlds = oracle::world(oracle::life_like_rule(), planes_and_tori());
    proptest!(oracle::config(4), |(start in worlds, steps in [1..8u32, 17..40u32])| {
        check(&mut *engine.lock().unwrap(), &start, &steps);
    });
}

#[test]
fn rules_that_alternate_or_have_no_symmetry_match_the_oracle() {
    let mut engine = GpuEngine::new(open_device(), AMPLE);
    for text in ["B0123478/S01234678:T45,33", "B2-a/S12:P41,39", "B2/S34H:T37,35", "W30:T67,50"] {
        check(&mut engine, &soups(rule(text), [(0, 0), (20, 15)]), &[3, 35]);
    }
}

#[test]
fn the_circuits_for_both_kinds_of_hardware_match_the_oracle() {
    let mut device = open_device();
    // The other tests cover the adapter's own kind.
    device.three_input_gates ^= true;
    let mut engine = GpuEngine::new(device, AMPLE);
    for text in ["B3/S23:T45,33", "B36/S125:P41,39"] {
        check(&mut engine, &soups(rule(text), [(0, 0), (20, 15)]), &[21]);
    }
}

#[test]
fn cells_cross_the_seams_of_tiles_and_bands() {
    // Tiles are 224 x 480, and the smallest band is one row of them.
    let mut engines =
        [AMPLE, Room { band_bytes: 0, ..AMPLE }].map(|room| GpuEngine::new(open_device(), room));
    let grids = ["T448,960", "P448,960", "T451,965", "P469,1443", "T245+37,1450", "T255,1925+700"];
    for grid in grids {
        let seams = [0, 224, 448].into_iter().flat_map(|x| [0, 480, 960].map(|y| (x, y)));
        let start = soups(rule(&format!("B3/S23:{grid}")), seams);
        for engine in &mut engines {
            check(engine, &start, &[5, 48]);
        }
    }
}

#[test]
fn a_ship_at_light_speed_outruns_no_margin() {
    let mut engine = GpuEngine::new(open_device(), Room { band_bytes: 0, ..AMPLE });
    let moon = Pattern::from_points([(0, 0), (1, 1), (1, 2), (0, 3)]);
    for transform in lidka_pattern::Transform::ALL {
        check(&mut engine, &World::new(moon.transformed(transform), rule("B2/S:T253,490")), &[520]);
    }
}

#[test]
fn a_stop_ends_an_endless_run_on_a_whole_generation() {
    let blinker = World::new(Pattern::from_points([(0, 0), (1, 0), (2, 0)]), rule("B3/S23:T9,9"));
    let mut engine = GpuEngine::new(open_device(), AMPLE);
    check(&mut engine, &blinker, &[1]);
    let stop = Stop::new().within(Duration::from_millis(50));
    let done = engine.advance(&(BigUint::from(1u8) << 100), &stop).unwrap();
    let end = engine.snapshot().unwrap();
    assert_eq!(end.generation, done + 1u8);
    assert_eq!(end.pattern, oracle::advance(&blinker, end.generation.bit(0).into()).pattern);
}

#[test]
fn what_it_cannot_run_is_refused_with_the_reason() {
    let mut engine = GpuEngine::new(open_device(), AMPLE);
    for (text, reason) in [
        ("B3/S23", "bounded plane or torus"),
        ("B3/S23:K20*,20", "bounded plane or torus"),
        ("B3/S23:T0,20", "bounded plane or torus"),
        ("/2/3:T20,20", "two-state"),
        ("B3/S23:T2000001,20", "at most 2000000"),
    ] {
        let error = engine.load(&World::new(Pattern::empty(), rule(text))).unwrap_err();
        assert!(error.to_string().contains(reason), "{text}: {error}");
    }
}

#[test]
fn a_board_that_is_too_large_is_refused_with_a_size_that_fits() {
    let mut engine = GpuEngine::new(open_device(), Room { total_bytes: 1 << 20, ..AMPLE });
    let mut load = |side: u32| {
        engine.load(&World::new(Pattern::empty(), rule(&format!("B3/S23:T{side},{side}"))))
    };
    assert!(load(9000).unwrap_err().to_string().ends_with("1792 x 1792 would"));
    load(1792).unwrap();
    load(1792 + 224).unwrap_err();
}

#[test]
fn a_lost_device_is_an_error_from_every_call() {
    let device = open_device();
    let mut engine = GpuEngine::new(device.clone(), AMPLE);
    let start = soups(rule("B3/S23:T64,64"), [(9, 9)]);
    engine.load(&start).unwrap();
    device.wgpu.destroy();
    let errors = [
        engine.advance(&100u8.into(), &Stop::new()).err(),
        engine.snapshot().err(),
        engine.population().err(),
        engine.load(&start).err(),
    ];
    for error in errors {
        assert!(matches!(error, Some(EngineError::DeviceLost(_))), "{error:?}");
    }
}

#[test]
fn a_software_adapter_serves_only_when_asked_for() {
    let is_software = GPU.adapter().unwrap().get_info().device_type == wgpu::DeviceType::Cpu;
    assert_eq!(GPU.new_engine(&Options::default(), true).is_err(), is_software);
    GPU.new_engine(&Options::default(), false).unwrap();
}

/// Hands out engines on one device, which the test can then destroy.
#[derive(Debug)]
struct OnDevice(Device);

impl Accelerator for OnDevice {
    fn new_engine(&self, _: &Options, _: bool) -> Result<Box<dyn Engine>, EngineError> {
        Ok(Box::new(GpuEngine::new(self.0.clone(), AMPLE)))
    }
}

#[test]
fn a_run_goes_on_without_its_device() {
    let device = open_device();
    let accelerator = Arc::new(OnDevice(device.clone()));
    let options =
        Options { engine: EngineChoice::Gpu, accelerator: Some(accelerator), ..Options::default() };
    let start = soups(rule("B3/S23:T64,64"), [(9, 9)]);
    let mut engine = new_engine(&options).unwrap();
    engine.load(&start).unwrap();
    engine.advance(&40u8.into(), &Stop::new()).unwrap();
    assert_eq!(engine.stats().engine, "gpu");

    device.wgpu.destroy();
    engine.advance(&30u8.into(), &Stop::new()).unwrap();
    assert_eq!(engine.snapshot().unwrap(), oracle::advance(&start, 70));
    assert_ne!(engine.stats().engine, "gpu");
}
