//! Advancing a pattern: the engine's options, and an engine kept from one call to the next.

use std::cell::Cell;
use std::sync::Arc;

use lidka_engines::{Engine, EngineChoice, Options, Stop, new_engine};
use lidka_pattern::{BigUint, World};
use num_traits::ToPrimitive;
use pyo3::prelude::*;

use crate::errors::{Result, bad_value};
use crate::jobs::{HEARTBEAT, Heartbeat};

/// An engine that uses more than this is dropped after its call.
const MOST_BYTES_KEPT: usize = 64 << 20;
const MOST_THREADS: i64 = 4096;

/// The caller's choices among the engine's options.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Choices {
    engine: EngineChoice,
    threads: Option<usize>,
    memory: Option<usize>,
}

impl Choices {
    pub fn new(engine: &str, threads: Option<i64>, memory: Option<i64>) -> Result<Self> {
        let within = |name: &str, value: i64, most: i64| {
            let size = usize::try_from(value).ok().filter(|_| (1..=most).contains(&value));
            size.ok_or_else(|| bad_value(format!("{name} must be from 1 to {most}, not {value}")))
        };
        Ok(Self {
            engine: engine.parse().map_err(bad_value)?,
            threads: threads.map(|threads| within("threads", threads, MOST_THREADS)).transpose()?,
            memory: memory.map(|memory| within("memory", memory, i64::MAX)).transpose()?,
        })
    }

    pub fn options(self) -> Options {
        let usual = Options::default();
        Options {
            engine: self.engine,
            threads: self.threads.unwrap_or(usual.threads),
            memory: self.memory.unwrap_or(usual.memory),
            #[cfg(feature = "gpu")]
            accelerator: {
                static GPU: std::sync::LazyLock<Arc<lidka_gpu::Gpu>> =
                    std::sync::LazyLock::new(Arc::default);
                Some(GPU.clone())
            },
            ..usual
        }
    }
}

/// The engine of this thread's last call, so that a loop of steps loads its pattern only once.
struct Kept {
    engine: Box<dyn Engine>,
    choices: Choices,
    holds: Arc<World>,
}

thread_local! {
    static KEPT: Cell<Option<Kept>> = const { Cell::new(None) };
}

/// For a forked child, which has none of the kept engine's threads.
#[pyfunction]
pub fn _forget_engine() {
    std::mem::forget(KEPT.take());
}

pub fn advance(
    py: Python<'_>,
    start: &Arc<World>,
    by: &BigUint,
    choices: Choices,
) -> Result<Arc<World>> {
    let kept = KEPT.take().filter(|kept| kept.choices == choices);
    let mut is_loaded = kept.as_ref().is_some_and(|kept| Arc::ptr_eq(&kept.holds, start));
    let mut engine = kept.map_or_else(|| new_engine(&choices.options()), |kept| Ok(kept.engine))?;

    let mut heartbeat = Heartbeat::new(py, "Advancing");
    let mut left = by.clone();
    let end = loop {
        let end = py.detach(|| -> Result<_> {
            if !std::mem::replace(&mut is_loaded, true) {
                engine.load(start)?;
            }
            left -= engine.advance(&left, &Stop::new().within(HEARTBEAT))?;
            Ok(if left == BigUint::ZERO { Some(Arc::new(engine.snapshot()?)) } else { None })
        })?;
        match end {
            Some(end) => break end,
            None => heartbeat
                .beat((by - &left).to_f64().zip(by.to_f64().filter(|by| by.is_finite())))?,
        }
    };
    if engine.stats().memory_bytes <= MOST_BYTES_KEPT {
        KEPT.set(Some(Kept { engine, choices, holds: Arc::clone(&end) }));
    }
    Ok(end)
}
