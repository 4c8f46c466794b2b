//! The budget against what the system counts. That is for the whole process, so this test is alone.
#![cfg(all(target_os = "linux", target_env = "gnu"))]

use lidka_engines::{Auto, Engine, EngineError, Options, Stop};
use lidka_pattern::{Pattern, World};

fn peak_resident_bytes() -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find(|line| line.starts_with("VmHWM:")).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<usize>().unwrap() << 10
}

#[test]
fn an_explosion_that_tries_every_engine_stays_near_the_budget() {
    const BUDGET: usize = 24 << 20;
    let seed = Pattern::from_points([(0, 0), (1, 0), (0, 1), (2, 1), (1, 2)]);
    let start = World::new(seed, "B1/S1".parse::<lidka_rules::Rule>().unwrap());
    lidka_engines::advance(&start, 10u32).unwrap();
    let before = peak_resident_bytes();
    for threads in [1, 2] {
        let mut engine = Auto::new(&Options { memory: BUDGET, threads, ..Options::default() });
        engine.load(&start).unwrap();
        let result = engine.advance(&1_000_000_000u32.into(), &Stop::new());
        assert!(matches!(result, Err(EngineError::OutOfMemory { .. })), "{result:?}");
        let growth = peak_resident_bytes() - before;
        assert!((BUDGET / 2..BUDGET * 3 / 2).contains(&growth), "{} MB", growth >> 20);
    }
}
