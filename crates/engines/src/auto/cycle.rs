//! Skipping ahead on a finite grid, where everything repeats in the end.

use lidka_pattern::{Pattern, World};
use lidka_rules::{Rule, Topology};
use num_bigint::BigUint;

/// Generations between samples. It is even, which B0 rules need, and has many small factors, so
/// that common periods show up within few samples.
const INTERVAL: u64 = 20_160;
/// Shorter runs are simply run.
const LONG_RUN: u64 = 16 * INTERVAL;

/// Brent's method, on samples of the pattern.
#[derive(Default)]
pub struct CycleFinder {
    finite: bool,
    next_sample: u64,
    /// A sample and when it was taken.
    saved: Option<(u64, Pattern)>,
}

impl CycleFinder {
    pub fn new(rule: &Rule) -> Self {
        let finite =
            matches!(rule.topology(), Topology::Bounded(grid) if grid.width > 0 && grid.height > 0);
        Self { finite, next_sample: INTERVAL, saved: None }
    }

    /// The generations from `now` to the next sample, if samples are worth taking.
    pub fn until_sample(&self, now: u64, left: &BigUint) -> Option<u64> {
        (self.finite && *left >= BigUint::from(LONG_RUN) && now < u64::MAX - INTERVAL)
            .then(|| self.next_sample.saturating_sub(now))
    }

    /// A multiple of the period, once the world has repeated.
    pub fn sample(&mut self, now: u64, world: &World) -> Option<u64> {
        self.next_sample = now + INTERVAL;
        match &self.saved {
            Some((then, pattern))
                if (now - then).is_multiple_of(2) && *pattern == world.pattern =>
            {
                return Some(now - then);
            }
            Some((then, _)) if now / 2 < *then => {}
            _ => self.saved = Some((now, world.pattern.clone())),
        }
        None
    }
}
