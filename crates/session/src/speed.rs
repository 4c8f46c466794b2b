//! How fast a board runs: first by waiting less, then by longer steps.

use std::time::Duration;

use lidka_formats::number::grouped;
use num_bigint::BigUint;

use crate::protocol::SpeedView;

const INTERVALS_MS: [u64; 8] = [2000, 1000, 500, 250, 100, 50, 33, 16];
const EXPONENTS: [u8; 20] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 16, 20, 24, 28, 32, 40, 48, 64];
const TOP_LEVEL: usize = INTERVALS_MS.len() + EXPONENTS.len();

/// A step of 2^n generations at a fixed interval, or as fast as possible.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Speed {
    interval: Duration,
    exponent: u8,
    unlimited: bool,
}

impl Default for Speed {
    fn default() -> Self {
        Self { interval: Duration::from_millis(100), exponent: 0, unlimited: false }
    }
}

impl Speed {
    /// The time that a display shows one frame.
    pub const FRAME: Duration = Duration::from_millis(16);

    /// One generation each `interval`; zero is as fast as possible.
    pub fn every(interval: Duration) -> Self {
        if interval.is_zero() {
            Self::default().toggled_unlimited()
        } else {
            Self { interval, ..Self::default() }
        }
    }

    pub fn interval(self) -> Duration {
        if self.unlimited { Self::FRAME } else { self.interval }
    }

    /// Whether the step is whatever fits in a frame, rather than [`Speed::step`].
    pub fn is_unlimited(self) -> bool {
        self.unlimited
    }

    pub fn step(self) -> BigUint {
        BigUint::from(1u8) << self.exponent
    }

    pub(crate) fn toggled_unlimited(self) -> Self {
        Self { unlimited: !self.unlimited, ..self }
    }

    pub(crate) fn at_level(self, level: usize) -> Self {
        if let Some(&interval) = INTERVALS_MS.get(level) {
            Self::every(Duration::from_millis(interval))
        } else if let Some(&exponent) = EXPONENTS.get(level - INTERVALS_MS.len()) {
            Self { interval: Self::FRAME, exponent, unlimited: false }
        } else {
            Self { unlimited: true, ..self }
        }
    }

    pub(crate) fn faster(self) -> Self {
        self.at_level(self.level() + 1)
    }

    pub(crate) fn slower(self) -> Self {
        if self.unlimited {
            self.toggled_unlimited()
        } else {
            self.at_level(self.level().saturating_sub(1))
        }
    }

    /// The highest level that is no faster than this speed.
    fn level(self) -> usize {
        if self.unlimited {
            return TOP_LEVEL;
        }
        let waits = INTERVALS_MS.iter().filter(|&&ms| Duration::from_millis(ms) >= self.interval);
        let steps = EXPONENTS.iter().filter(|&&exponent| exponent <= self.exponent);
        (waits.count() + steps.count()).saturating_sub(1)
    }

    pub(crate) fn view(self) -> SpeedView {
        let label = match self.exponent {
            _ if self.unlimited => "Full speed".into(),
            0 => format!("{} gen/s", per_second(self.interval)),
            1..=12 => format!("Step {}", grouped(&self.step())),
            exponent => format!("Step 2^{exponent}"),
        };
        SpeedView { level: self.level() as u32, top_level: TOP_LEVEL as u32, label }
    }
}

fn per_second(interval: Duration) -> f64 {
    match interval.as_secs_f64().recip() {
        _ if interval == Speed::FRAME => 60.0,
        rate if rate < 10.0 => (rate * 100.0).round() / 100.0,
        rate => rate.round(),
    }
}
