//! How fast an engine has been going lately.

use std::collections::VecDeque;

/// Older progress than this is forgotten, in seconds of the engine's own time.
const MEMORY: f64 = 2.0;
/// Newer progress than this is kept, so that one pause to rearrange memory counts for little. The
/// slow start after a load is soon forgotten all the same.
const SHORT_MEMORY: f64 = 0.01;

/// The seconds that an engine has run, and the generations that it had done by then.
#[derive(Clone, Copy, Default)]
struct Mark {
    seconds: f64,
    generations: f64,
}

/// Progress since an engine was loaded. HashLife's comes in lumps that double, so the rate is
/// taken over the later half of the time rather than over the last slice.
#[derive(Default)]
pub struct Pace {
    seconds: f64,
    /// The end of the last slice that made progress.
    latest: Mark,
    /// The ends of some earlier ones.
    marks: VecDeque<Mark>,
    start: Mark,
    /// The rates up to the last few slices that made progress, each from the one before.
    slices: [f64; 3],
}

impl Pace {
    pub fn record(&mut self, seconds: f64, generations: f64) {
        self.seconds += seconds;
        if generations == 0.0 {
            return;
        }
        let now = self.seconds;
        self.slices = [self.slices[1], self.slices[2], generations / self.waited().max(1e-9)];
        self.latest = Mark { seconds: now, generations: self.latest.generations + generations };
        let cutoff = now - (now * 0.4).clamp(SHORT_MEMORY, MEMORY).min(now * 0.7);
        while let Some(mark) = self.marks.pop_front_if(|mark| mark.seconds <= cutoff) {
            self.start = mark;
        }
        if self.marks.back().is_none_or(|last| now - last.seconds > (now - cutoff) / 16.0) {
            self.marks.push_back(self.latest);
        }
    }

    /// Generations a second; `None` before the first generation. Waiting for the next lump lowers
    /// it only once that is overdue.
    pub fn rate(&self) -> Option<f64> {
        let Mark { seconds, generations } = self.latest;
        let lately =
            (generations - self.start.generations) / (seconds - self.start.seconds).max(1e-9);
        (generations > 0.0).then(|| lately.min(generations / self.waited()))
    }

    /// The rate of an engine whose progress is smooth, but for pauses to rearrange its memory.
    pub fn smooth_rate(&self) -> Option<f64> {
        self.rate().map(|rate| self.slices.into_iter().fold(rate, f64::max))
    }

    /// The time for `more` generations, if each goes on getting dearer as they have so far.
    pub fn seconds_for(&self, more: f64) -> Option<f64> {
        const MOST_GROWTH: f64 = 8.0;
        let (rate, Mark { seconds, generations }) = (self.rate()?, self.latest);
        // If a generation's cost is a power of its number, this is that power.
        let power = (generations / seconds / self.slices[2] - 1.0).clamp(0.0, 1.0);
        let growth = (1.0 + more / generations).powf(power) / (1.0 + power);
        Some(more / rate * growth.clamp(1.0, MOST_GROWTH))
    }

    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    pub fn generations(&self) -> f64 {
        self.latest.generations
    }

    /// The seconds since the last progress.
    pub fn waited(&self) -> f64 {
        self.seconds - self.latest.seconds
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rate_follows_the_latest_lump_until_the_next_is_overdue() {
        let mut pace = Pace::default();
        pace.record(0.25, 0.0);
        assert_eq!(pace.rate(), None);
        for generations in [32.0, 32.0, 64.0, 128.0] {
            pace.record(pace.seconds(), generations);
        }
        assert_eq!(pace.rate(), Some(128.0 / 2.0));
        pace.record(4.0, 0.0);
        assert_eq!(pace.rate(), Some(128.0 / 2.0));
        pace.record(4.0, 0.0);
        assert_eq!(pace.rate(), Some(256.0 / 8.0));
    }

    #[test]
    fn an_engine_that_has_been_slowing_is_expected_to_go_on_slowing() {
        let (mut steady, mut slowing) = (Pace::default(), Pace::default());
        for nth in 1..=16 {
            steady.record(1.0, 8.0);
            slowing.record(f64::from(nth) / 16.0, 8.0);
        }
        assert_eq!(steady.seconds_for(1024.0), Some(128.0));
        assert!(slowing.seconds_for(1024.0).unwrap() > 3.0 * 128.0);
    }

    #[test]
    fn one_slow_slice_does_not_lower_a_smooth_rate() {
        let mut pace = Pace::default();
        for seconds in [0.125, 0.125, 0.125, 4.0] {
            pace.record(seconds, 16.0);
        }
        assert_eq!(pace.smooth_rate(), Some(128.0));
    }
}
