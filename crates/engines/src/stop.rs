//! Asking long work to end early.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// A cancel flag, shared by all clones, and an optional deadline.
#[derive(Clone, Debug, Default)]
pub struct Stop {
    cancelled: Arc<AtomicBool>,
    deadline: Option<Instant>,
}

impl Stop {
    /// A stop that is requested only once [`Stop::cancel`] is called.
    pub fn new() -> Self {
        Self::default()
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// A clone that is also requested once `time` has passed.
    #[must_use]
    pub fn within(&self, time: Duration) -> Self {
        let deadline =
            [self.deadline, Instant::now().checked_add(time)].into_iter().flatten().min();
        Self { cancelled: Arc::clone(&self.cancelled), deadline }
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// See [`lidka_pattern::unless_cancelled`].
    pub(crate) fn unless_cancelled<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        lidka_pattern::unless_cancelled(&self.cancelled, work)
    }

    /// Whether to stop now. With a deadline this reads the clock, which takes some 30 ns.
    pub fn requested(&self) -> bool {
        self.is_cancelled() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}
