//! Keeping the pool's threads awake between passes.

use std::time::{Duration, Instant};

use rayon::Yield;

/// Longer than most gaps between passes. Rayon's own patience is some 20 microseconds, and waking
/// a thread can take several times that.
const PATIENCE: Duration = Duration::from_micros(300);

/// Has this many other threads of the present pool watch for its next job for a while.
pub fn await_next_pass(helpers: usize) {
    let end = Instant::now() + PATIENCE;
    for _ in 0..helpers {
        rayon::spawn(move || {
            while Instant::now() < end && rayon::yield_now() == Some(Yield::Idle) {
                std::thread::yield_now();
            }
        });
    }
}
