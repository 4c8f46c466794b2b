//! Stepping many boards in one call.

use lidka_engines::{EngineError, Stop};
use lidka_rules::{Grid, Joins, Rule, Topology};
use numpy::prelude::*;
use numpy::{Ix3, PyArray3};
use pyo3::prelude::*;

use crate::arguments::{RuleArgument, rule_or_life};
use crate::errors::{PatternError, Result, RuleError, bad_value, too_large};
use crate::stepping::Choices;
use crate::{arrays, jobs};

/// Up to this many cell updates end before anyone could press Ctrl-C.
const QUICK_UPDATES: u64 = 1 << 26;

/// Advance each board of an (n, height, width) array of states, and return a new array of bytes.
///
/// The boards are tori, or with `wrap=False` have dead cells beyond their edges. A rule that names
/// a grid of the boards' size, such as a Klein bottle, decides that instead.
#[pyfunction]
#[pyo3(signature = (boards, generations=1, *, rule=None, wrap=true, threads=None))]
pub fn step_batch<'py>(
    boards: &Bound<'py, PyAny>,
    generations: i64,
    rule: Option<RuleArgument>,
    wrap: bool,
    threads: Option<i64>,
) -> Result<Bound<'py, PyArray3<u8>>> {
    let (py, options) = (boards.py(), Choices::new("auto", threads, None)?.options());
    let generations =
        u64::try_from(generations).map_err(|_| bad_value("generations cannot be negative"))?;
    let boards = arrays::checked::<u8, Ix3>("boards", boards)?;
    // Clearing it would take a quarter of a generation's time, and every byte is about to be set.
    let stepped = py.import("numpy")?.call_method1("empty", (boards.shape(), "uint8"))?;
    let stepped: Bound<'py, PyArray3<u8>> = stepped.cast_into().map_err(PyErr::from)?;
    if boards.is_empty() {
        return Ok(stepped);
    }
    let rule = on_boards(&rule_or_life(rule), boards.shape(), wrap)?;

    let mut borrowed = stepped.readwrite();
    let states = boards.as_slice().map_err(PyErr::from)?;
    let results = borrowed.as_slice_mut().map_err(PyErr::from)?;
    let is_quick = generations.saturating_mul(states.len() as u64) <= QUICK_UPDATES;
    let mut step = |stop: &Stop| match lidka_engines::step_batch(
        &rule,
        states,
        results,
        generations,
        &options,
        stop,
    ) {
        Err(EngineError::Unsupported { reason, .. }) => Err(PatternError::new_err(reason).into()),
        outcome => Ok(outcome?),
    };
    if is_quick {
        py.detach(|| step(&Stop::new()))
    } else {
        jobs::interruptible(py, "Stepping", step)
    }?;
    drop(borrowed);
    Ok(stepped)
}

/// `rule` on a grid that suits an array of this shape.
fn on_boards(rule: &Rule, shape: &[usize], wrap: bool) -> Result<Rule> {
    let side = |axis: usize| {
        u32::try_from(shape[axis]).map_err(|_| too_large("a board's sides must fit in 32 bits"))
    };
    let (height, width) = (side(1)?, side(2)?);
    let joins = match rule.topology() {
        Topology::Open if wrap => Joins::Torus { shift_x: 0, shift_y: 0 },
        Topology::Open => Joins::Plane,
        Topology::Bounded(grid) if (grid.width, grid.height) == (width, height) => grid.joins,
        Topology::Bounded(_) => {
            return Err(bad_value(format!(
                "{rule} does not fit boards {width} wide and {height} high"
            )));
        }
    };
    let on_grid = rule.on_grid(Topology::Bounded(Grid { width, height, joins }));
    Ok(on_grid.map_err(|error| RuleError::new_err(error.to_string()))?)
}
