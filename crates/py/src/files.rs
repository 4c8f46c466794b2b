//! Reading and writing patterns.

use std::ffi::CString;
use std::path::{Path, PathBuf};

use lidka_formats::{Document, ErrorKind, Format, library};
use lidka_pattern::{BigUint, World};
use lidka_search::SoupId;
use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyString};

use crate::arguments::{RuleArgument, loader};
use crate::errors::{Result, bad_value};
use crate::pattern::Pattern;
use crate::pictures::{Medium, styled};

/// Raised when the layout of a pickle changes.
pub const PICKLE_VERSION: u32 = 1;

/// Open a pattern file, a built-in pattern such as `"pulsar"`, an apgcode or a soup's id.
///
/// Every format that lidka reads is recognised by its content. `rule` replaces the file's own.
#[pyfunction]
#[pyo3(signature = (source, rule=None))]
pub fn load(source: &Bound<'_, PyAny>, rule: Option<RuleArgument>) -> Result<Pattern> {
    let (py, loader) = (source.py(), loader(rule));
    let path: PathBuf = source.extract()?;
    let document = match path.to_str().filter(|_| source.is_instance_of::<PyString>()) {
        Some(name) => match py.detach(|| loader.resolve(name)) {
            Err(error) if error.kind() == ErrorKind::NotFound && SoupId::is_meant_by(name) => {
                let soup = name.parse::<SoupId>()?.world();
                return Pattern::checked(
                    py,
                    World { rule: loader.rule.unwrap_or(soup.rule), ..soup },
                );
            }
            found => found?,
        },
        None => py.detach(|| loader.open(&path))?,
    };
    accept(py, document)
}

/// The names of the built-in patterns, each with a sentence about it.
#[pyfunction(name = "library")]
pub fn library_entries(py: Python<'_>) -> PyResult<Bound<'_, PyDict>> {
    library::all().iter().map(|entry| (entry.id, entry.description)).into_py_dict(py)
}

/// A number as the command line takes it: `1000`, `1,000`, `1e9` or `2^40`.
#[pyfunction]
pub fn parse_number(text: &str) -> Result<BigUint> {
    lidka_formats::number::parse(text).map_err(bad_value)
}

#[pyfunction]
pub fn _unpickle(py: Python<'_>, version: u32, macrocell: &[u8]) -> Result<Pattern> {
    if version != PICKLE_VERSION {
        return Err(bad_value(format!(
            "this pickle is of version {version}, which needs a newer lidka"
        )));
    }
    accept(py, py.detach(|| lidka_formats::read(macrocell))?)
}

pub fn read(py: Python<'_>, text: &[u8], rule: Option<RuleArgument>) -> Result<Pattern> {
    let loader = loader(rule);
    accept(
        py,
        py.detach(
            || if text.is_empty() { loader.resolve_name("empty") } else { loader.read(text) },
        )?,
    )
}

fn accept(py: Python<'_>, document: Document) -> Result<Pattern> {
    document.warnings.iter().try_for_each(|warning| warn(py, warning))?;
    Ok(Pattern { world: document.world.into(), metadata: Some(document.metadata.into()) })
}

pub fn warn(py: Python<'_>, message: &str) -> PyResult<()> {
    PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(message)?, 1)
}

pub fn write(py: Python<'_>, pattern: &Pattern, format: Format) -> Result<Vec<u8>> {
    Ok(py.detach(|| lidka_formats::write(&pattern.document(), format))?)
}

pub fn save(py: Python<'_>, pattern: &Pattern, path: &Path) -> Result<()> {
    let Some(medium) = Medium::of_path(path) else {
        return Ok(py.detach(|| lidka_formats::save(&pattern.document(), path))?);
    };
    let bytes = medium.render(py, &pattern.world, &styled(&pattern.world, None)?)?;
    let written = py.detach(|| lidka_formats::write_atomically(path, &bytes));
    Ok(written.map_err(|error| lidka_formats::Error::from(error).in_file(path.display()))?)
}
