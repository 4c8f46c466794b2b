//! A token bucket that slows a client down instead of dropping what it sends.

use std::time::{Duration, Instant};

/// Allows `per_second` units a second, in bursts of up to a second's worth.
pub(crate) struct Throttle {
    per_second: f64,
    allowance: f64,
    updated: Instant,
}

impl Throttle {
    pub fn new(per_second: u32, now: Instant) -> Self {
        let per_second = f64::from(per_second);
        Self { per_second, allowance: per_second, updated: now }
    }

    /// Spends `units`, and says how long the client must wait to have afforded them.
    pub fn spend(&mut self, units: usize, now: Instant) -> Duration {
        let earned = now.duration_since(self.updated).as_secs_f64() * self.per_second;
        self.allowance = (self.allowance + earned).min(self.per_second) - units as f64;
        self.updated = now;
        Duration::from_secs_f64((-self.allowance).max(0.0) / self.per_second)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_free_and_the_excess_waits() {
        let start = Instant::now();
        let mut throttle = Throttle::new(100, start);
        assert_eq!(throttle.spend(100, start), Duration::ZERO);
        assert_eq!(throttle.spend(50, start), Duration::from_millis(500));
        // A long silence earns no more than one burst.
        let later = start + Duration::from_secs(60);
        assert_eq!(throttle.spend(200, later), Duration::from_secs(1));
    }
}
