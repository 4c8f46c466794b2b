//! Python's values as lidka's, and back.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use lidka_formats::Loader;
use lidka_pattern::{BigInt, BigPoint, BigRect, BigUint, MAX_LEVEL, Pattern};
use lidka_rules::Rule;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PySlice, PyString};

use crate::errors::{Result, bad_value, too_large};

static INSTALLED: LazyLock<Loader> = LazyLock::new(Loader::installed);

/// A rule string, the name of an installed rule, or the path of a `.rule` file.
pub struct RuleArgument(pub Arc<Rule>);

impl FromPyObject<'_, '_> for RuleArgument {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let rule = match value.cast::<PyString>().ok().map(|text| text.to_string()) {
            Some(text) if !text.ends_with(".rule") => INSTALLED.find_rule(&text),
            _ => lidka_formats::open_rule_file(&value.extract::<PathBuf>()?),
        };
        Ok(Self(rule.map_err(crate::errors::Error::from)?.into()))
    }
}

pub fn rule_or_life(rule: Option<RuleArgument>) -> Arc<Rule> {
    static LIFE: LazyLock<Arc<Rule>> = LazyLock::new(Arc::default);
    rule.map_or_else(|| Arc::clone(&LIFE), |rule| rule.0)
}

/// The loader of installed rules, with `rule` in place of what a file names.
pub fn loader(rule: Option<RuleArgument>) -> Loader {
    Loader { rule: rule.map(|rule| rule.0), ..INSTALLED.clone() }
}

/// A whole number of any size that may not be negative.
pub fn natural(name: &str, value: &Bound<'_, PyAny>) -> Result<BigUint> {
    // Big integers are converted through their bytes, which takes longer than a small step does.
    if let Ok(small) = value.extract::<u64>() {
        return Ok(small.into());
    }
    let value: BigInt = value.extract()?;
    value.try_into().map_err(|_| bad_value(format!("{name} cannot be negative")))
}

pub fn to_int<'py>(py: Python<'py>, value: &BigUint) -> PyResult<Bound<'py, PyAny>> {
    Ok(match u64::try_from(value) {
        Ok(small) => small.into_pyobject(py)?.into_any(),
        Err(_) => value.into_pyobject(py)?.into_any(),
    })
}

/// A rectangle from (x, y, width, height).
pub struct Area(pub BigRect);

impl FromPyObject<'_, '_> for Area {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let [x, y, width, height]: [Bound<'_, PyAny>; 4] = value.extract()?;
        let (width, height) =
            (natural("a box's width", &width)?, natural("a box's height", &height)?);
        Ok(Self(BigRect { x: x.extract()?, y: y.extract()?, width, height }))
    }
}

/// Refuses two patterns that no one tree could hold.
pub fn check_joinable(a: &Pattern, b: &Pattern) -> Result<()> {
    let gap = a.origin() - b.origin();
    let level = gap.x.bits().max(gap.y.bits()).max(a.level().max(b.level()).into());
    // A tree on the grid of one may need two more levels to reach the other.
    if level + 2 > MAX_LEVEL.into() && !a.is_empty() && !b.is_empty() {
        return Err(too_large(format!("a pattern may span less than 2^{} cells", MAX_LEVEL - 2)));
    }
    Ok(())
}

/// Finds one of the plain classes in `lidka/_values.py`.
pub fn value_class<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
    py.import("lidka._values")?.getattr(name)
}

pub fn to_box<'py>(py: Python<'py>, rect: &BigRect) -> PyResult<Bound<'py, PyAny>> {
    value_class(py, "Box")?.call1((&rect.x, &rect.y, &rect.width, &rect.height))
}

/// What stands between the brackets of `pattern[x, y]`.
pub enum Subscript {
    Cell(BigPoint),
    /// The part of an area that lies in the bounding box.
    Area(BigRect),
}

impl Subscript {
    /// An open end of a slice reaches the edge of `bounds`.
    pub fn new(key: &Bound<'_, PyAny>, bounds: impl FnOnce() -> Option<BigRect>) -> Result<Self> {
        let (x, y): (Bound<'_, PyAny>, Bound<'_, PyAny>) = key.extract().map_err(|_| {
            PyTypeError::new_err(
                "a pattern takes [x, y] or [x0:x1, y0:y1]; to run it, call advance()",
            )
        })?;
        if !x.is_instance_of::<PySlice>() && !y.is_instance_of::<PySlice>() {
            return Ok(Self::Cell(BigPoint { x: x.extract()?, y: y.extract()? }));
        }
        let whole = bounds().unwrap_or(BigRect::new(0, 0, 0u8, 0u8));
        let (x, width) = span(&x, &whole.x, &whole.width)?;
        let (y, height) = span(&y, &whole.y, &whole.height)?;
        Ok(Self::Area(BigRect { x, y, width, height }))
    }
}

/// The start and length of what an integer or a slice picks from `length` cells along one axis.
fn span(key: &Bound<'_, PyAny>, first: &BigInt, length: &BigUint) -> Result<(BigInt, BigUint)> {
    let part = |name| key.getattr(name)?.extract::<Option<BigInt>>();
    let (start, stop) = if !key.is_instance_of::<PySlice>() {
        let only: BigInt = key.extract()?;
        (Some(only.clone()), Some(only + 1))
    } else if part("step")?.is_none_or(|step| step == 1.into()) {
        (part("start")?, part("stop")?)
    } else {
        return Err(bad_value("a slice of a pattern cannot have a step"));
    };
    let start = start.into_iter().fold(first.clone(), BigInt::max);
    let stop = stop.into_iter().fold(first + BigInt::from(length.clone()), BigInt::min);
    let length = (stop - &start).try_into().unwrap_or_default();
    Ok((start, length))
}
