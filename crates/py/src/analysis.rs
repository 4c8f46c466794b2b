//! What analysis finds, as Python values.

use lidka_analysis::Needle;
use lidka_pattern::{BigInt, BigUint, World};
use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::{check_joinable, to_box, value_class};
use crate::errors::{Result, bad_value, too_large};
use crate::jobs;
use crate::pattern::Pattern;

const LONGEST_SERIES: usize = 1 << 28;
const WIDEST_MARGIN: u32 = 1000;

pub fn identify<'py>(py: Python<'py>, world: &World) -> Result<Bound<'py, PyAny>> {
    let found = jobs::on_world(py, "Identifying", world, |stop| {
        Ok(lidka_analysis::identify(world, stop)?)
    })?;
    let (summary, (dx, dy)) = (found.summary(), found.displacement.unzip());
    let lidka_analysis::Identity {
        kind,
        period,
        speed,
        heat,
        population_range,
        apgcode,
        name,
        generation,
        ..
    } = found;
    let fields = (
        kind.as_str(),
        period,
        dx,
        dy,
        apgcode,
        name,
        speed,
        heat,
        population_range,
        generation,
        summary,
    );
    Ok(value_class(py, "Identity")?.call1(fields)?)
}

pub fn census<'py>(py: Python<'py>, world: &World) -> Result<Bound<'py, PyAny>> {
    let found = jobs::on_world(py, "Taking a census", world, |stop| {
        Ok(lidka_analysis::census(world, stop)?)
    })?;
    let (names, places) = (PyDict::new(py), PyDict::new(py));
    for entry in &found.entries {
        if let Some(name) = &entry.name {
            names.set_item(&entry.apgcode, name)?;
        }
        let boxes: PyResult<Vec<_>> = entry.places.iter().map(|place| to_box(py, place)).collect();
        places.set_item(&entry.apgcode, boxes?)?;
    }
    Ok(value_class(py, "Census")?.call1((
        Pattern::from(found.world),
        found.settled,
        places,
        names,
    ))?)
}

pub fn objects(py: Python<'_>, world: &World) -> Result<Vec<Pattern>> {
    let parts = jobs::on_world(py, "Separating", world, |stop| {
        Ok(lidka_analysis::components(world, stop)?)
    })?;
    Ok(parts.into_iter().map(|part| world.with_pattern(part).into()).collect())
}

pub fn populations<'py>(
    py: Python<'py>,
    world: &World,
    generations: &BigUint,
    step: &BigInt,
) -> Result<Bound<'py, PyArray1<i64>>> {
    let step = u64::try_from(step).ok().filter(|&step| step > 0);
    let step = step.ok_or_else(|| bad_value("step must be from 1 to 2^64 - 1"))?;
    let count =
        usize::try_from(generations / step + 1u8).ok().filter(|&count| count <= LONGEST_SERIES);
    let count =
        count.ok_or_else(|| too_large("a series may have 2^28 entries; choose a larger step"))?;
    let series = jobs::on_world(py, "Counting", world, |stop| {
        Ok(lidka_analysis::population_series(world, count, step, stop)?)
    })?;
    // Signed, so that differences between entries do not wrap.
    let series: std::result::Result<Vec<_>, _> = series.into_iter().map(i64::try_from).collect();
    Ok(PyArray1::from_vec(
        py,
        series.map_err(|_| too_large("a population in a series must fit in 63 bits"))?,
    ))
}

/// `live` with `dead` empty, or else everything within `margin` of it.
pub fn needle(live: &Pattern, margin: i64, dead: Option<&Pattern>) -> Result<Needle> {
    let margin = u32::try_from(margin).ok().filter(|&margin| margin <= WIDEST_MARGIN);
    let margin =
        margin.ok_or_else(|| bad_value(format!("margin must be from 0 to {WIDEST_MARGIN}")))?;
    let live = live.world.pattern.clone();
    Ok(match dead {
        Some(dead) => {
            check_joinable(&live, &dead.world.pattern)?;
            Needle { live, dead: dead.world.pattern.clone() }
        }
        None => Needle::isolated(live, margin),
    })
}
