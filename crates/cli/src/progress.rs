//! A progress bar on standard error, for long work in a terminal.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use lidka_engines::{Engine, EngineError, Stop};
use lidka_formats::number::grouped;
use lidka_pattern::BigUint;

/// Quicker work shows no bar.
const PATIENCE: Duration = Duration::from_millis(500);

/// How long an engine runs between updates.
const SLICE: Duration = Duration::from_millis(200);

const STEPS: u64 = 10_000;

/// Vanishes when dropped.
pub struct Progress {
    bar: ProgressBar,
    started: Instant,
}

impl Progress {
    pub fn start() -> Self {
        let style = ProgressStyle::with_template("{bar:30} {percent:>3}% {elapsed:>3}  {wide_msg}")
            .expect("the template is valid");
        let bar = ProgressBar::with_draw_target(Some(STEPS), ProgressDrawTarget::stderr());
        Self {
            bar: bar.with_style(style).with_finish(ProgressFinish::AndClear),
            started: Instant::now(),
        }
    }

    /// `fraction` runs from 0 to 1.
    pub fn update(&self, fraction: f64, message: String) {
        if self.started.elapsed() >= PATIENCE {
            self.bar.set_position((fraction * STEPS as f64) as u64);
            self.bar.set_message(message);
        }
    }

    /// Runs something that prints, with the bar out of its way.
    pub fn suspend<R>(&self, print: impl FnOnce() -> R) -> R {
        if self.started.elapsed() >= PATIENCE { self.bar.suspend(print) } else { print() }
    }
}

/// [`Engine::advance`], with a bar if anyone is watching.
pub fn advance(engine: &mut dyn Engine, by: &BigUint, stop: &Stop) -> Result<BigUint, EngineError> {
    if !io::stderr().is_terminal() {
        return engine.advance(by, stop);
    }
    let progress = Progress::start();
    let mut done = BigUint::ZERO;
    while done < *by && !stop.requested() {
        done += engine.advance(&(by - &done), &stop.within(SLICE))?;
        let steps = u64::try_from(&done * STEPS / by).unwrap_or(STEPS);
        let message = format!("{} generations ({} engine)", grouped(&done), engine.stats().engine);
        progress.update(steps as f64 / STEPS as f64, message);
    }
    Ok(done)
}
