//! Python's values as lidka's, and back.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use lidka_formats::Loader;
use lidka_pattern::{BigInt, BigPoint, BigRect, BigUint};
use lidka_rules::Rule;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PySlice, PyString};

use crate::errors::{Result, bad_value};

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
        let (x, width) = span(&x, whole.x, whole.width)?;
        let (y, height) = span(&y, whole.y, whole.height)?;
        Ok(Self::Area(BigRect { x, y, width, height }))
    }
}

/// The start and length that an integer or a slice stands for, along one axis.
fn span(key: &Bound<'_, PyAny>, first: BigInt, length: BigUint) -> Result<(BigInt, BigUint)> {
    if !key.is_instance_of::<PySlice>() {
        return Ok((key.extract()?, 1u8.into()));
    }
    let part = |name| key.getattr(name)?.extract::<Option<BigInt>>();
    if part("step")?.is_some_and(|step| step != 1.into()) {
        return Err(bad_value("a slice of a pattern cannot have a step"));
    }
    let end = part("stop")?.unwrap_or_else(|| &first + BigInt::from(length));
    let start = part("start")?.unwrap_or(first);
    let length = (end - &start).try_into().unwrap_or_default();
    Ok((start, length))
}
