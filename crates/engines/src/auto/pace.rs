//! How fast an engine has been going lately.

use std::collections::VecDeque;

/// Older progress than this is forgotten, in seconds of the engine's own time.
const MEMORY: f64 = 2.0;

/// Progress since an engine was loaded. HashLife's comes in lumps that double, so the rate is
/// taken over the later half of the time rather than over the last slice.
#[derive(Default)]
pub struct Pace {
    seconds: f64,
    generations: f64,
    /// Time and generations at the end of earlier slices that made progress.
    marks: VecDeque<(f64, f64)>,
    start: (f64, f64),
}

impl Pace {
    pub fn record(&mut self, seconds: f64, generations: f64) {
        self.seconds += seconds;
        self.generations += generations;
        if generations == 0.0 {
            return;
        }
        let cutoff = (self.seconds / 2.0).max(self.seconds - MEMORY);
        while let Some(mark) = self.marks.pop_front_if(|mark| mark.0 <= cutoff) {
            self.start = mark;
        }
        if self
            .marks
            .back()
            .is_none_or(|last| self.seconds - last.0 > (self.seconds - cutoff) / 16.0)
        {
            self.marks.push_back((self.seconds, self.generations));
        }
    }

    /// Generations a second; `None` before the first generation.
    pub fn rate(&self) -> Option<f64> {
        (self.generations > 0.0)
            .then(|| (self.generations - self.start.1) / (self.seconds - self.start.0).max(1e-9))
    }

    pub fn seconds(&self) -> f64 {
        self.seconds
    }
}
