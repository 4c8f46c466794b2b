//! Long work without the GIL: Ctrl-C stops it, and a bar shows its progress.

use std::panic::resume_unwind;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use lidka_engines::{Options, Stop};
use lidka_pattern::{Pattern, World, with_room};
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
        while signals.is_ok() && is_pending(py, &mut finished) {
            signals = heartbeat.beat(None);
        }
        stop.cancel();
        let outcome = py.detach(|| worker.join()).unwrap_or_else(|panic| resume_unwind(panic));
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

/// Whether going through all of a pattern takes only milliseconds.
pub fn is_small(pattern: &Pattern) -> bool {
    pattern.root().is_none_or(|root| root.saturating_leaves() <= 1 << 12)
}

/// For work that cannot be cancelled, but changes nothing and ends within its memory. Unless it
/// `is_quick`, it runs on a thread that Ctrl-C leaves to finish alone.
pub fn abandonable<T: Send + 'static>(
    py: Python<'_>,
    is_quick: bool,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    if is_quick {
        return py.detach(work);
    }
    let (while_working, mut finished) = mpsc::channel::<()>();
    let worker = thread::Builder::new().name("lidka".into()).spawn(move || {
        let _hung_up_on_return = while_working;
        // Building a tree takes about twice the memory that it keeps.
        with_room(Options::default().memory / 2, work)?
    })?;
    while is_pending(py, &mut finished) {
        py.check_signals()?;
    }
    worker.join().unwrap_or_else(|panic| resume_unwind(panic))
}

/// Waits a heartbeat for a worker to hang up. A receiver cannot be shared, only lent outright.
fn is_pending(py: Python<'_>, finished: &mut Receiver<()>) -> bool {
    py.detach(move || finished.recv_timeout(HEARTBEAT)) == Err(RecvTimeoutError::Timeout)
}
