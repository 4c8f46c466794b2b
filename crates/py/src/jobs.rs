//! Long work without the GIL: Ctrl-C stops it, and a bar shows its progress.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use lidka_engines::Stop;
use lidka_pattern::World;
use pyo3::prelude::*;

use crate::errors::Result;

/// How often Python's signal handlers run and the bar moves.
pub const HEARTBEAT: Duration = Duration::from_millis(50);

/// Keeps in touch with Python during a long call. Quick calls never make a bar.
pub struct Heartbeat<'py> {
    py: Python<'py>,
    label: &'static str,
    bar: Option<Bound<'py, PyAny>>,
}

impl<'py> Heartbeat<'py> {
    pub fn new(py: Python<'py>, label: &'static str) -> Self {
        Self { py, label, bar: None }
    }

    /// Raises `KeyboardInterrupt` after Ctrl-C. `generations` is how many are done, and of how many.
    pub fn beat(&mut self, generations: Option<(f64, f64)>) -> PyResult<()> {
        self.py.check_signals()?;
        let (done, total) = generations.unzip();
        let bar = match &self.bar {
            Some(bar) => bar,
            None => {
                let progress = self.py.import("lidka._progress")?;
                self.bar.insert(progress.call_method1("bar", (self.label, "gen", total))?)
            }
        };
        let shown: f64 = bar.getattr("n")?.extract()?;
        bar.call_method1("update", (done.map_or(0.0, |done| done - shown),)).map(drop)
    }
}

impl Drop for Heartbeat<'_> {
    fn drop(&mut self) {
        if let Some(Err(error)) = self.bar.as_ref().map(|bar| bar.call_method0("close")) {
            error.write_unraisable(self.py, None);
        }
    }
}

/// Runs `work` on another thread, since only the main one can see signals, and cancels it if a
/// signal's handler raises an exception.
pub fn interruptible<T: Send>(
    py: Python<'_>,
    label: &'static str,
    work: impl FnOnce(&Stop) -> Result<T> + Send,
) -> Result<T> {
    let stop = &Stop::new();
    let mut heartbeat = Heartbeat::new(py, label);
    thread::scope(|scope| {
        let (while_working, mut finished) = mpsc::channel::<()>();
        let worker =
            thread::Builder::new().name("lidka".into()).spawn_scoped(scope, move || {
                let _hung_up_on_return = while_working;
                work(stop)
            })?;
        let mut signals = Ok(());
        while signals.is_ok() {
            // A receiver cannot be shared, only lent outright.
            let finished = &mut finished;
            if py.detach(move || finished.recv_timeout(HEARTBEAT)) != Err(RecvTimeoutError::Timeout)
            {
                break;
            }
            signals = heartbeat.beat(None);
        }
        stop.cancel();
        let outcome =
            py.detach(|| worker.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        signals?;
        outcome
    })
}

/// Like [`interruptible`], but work on a small world is first tried on this thread: most of it
/// takes less time than starting another.
pub fn on_world<T: Send>(
    py: Python<'_>,
    label: &'static str,
    world: &World,
    work: impl Fn(&Stop) -> Result<T> + Sync,
) -> Result<T> {
    const SMALL_IN_LEAVES: u32 = 64;
    const TRIAL: Duration = Duration::from_millis(2);
    if world.pattern.root().is_none_or(|root| root.saturating_leaves() <= SMALL_IN_LEAVES) {
        let stop = Stop::new().within(TRIAL);
        let outcome = py.detach(|| work(&stop));
        if !stop.requested() {
            return outcome;
        }
    }
    interruptible(py, label, &work)
}
