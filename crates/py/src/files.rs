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
use crate::jobs::{abandonable, is_small};
use crate::pattern::Pattern;
use crate::pictures::{Medium, styled};

/// Raised when the layout of a pickle changes.
pub const PICKLE_VERSION: u32 = 1;
/// In bytes: reading this much takes less time than anyone could notice.
const SMALL_FILE: usize = 1 << 16;

/// Open a pattern file, a built-in pattern such as `"pulsar"`, an apgcode or a soup's id.
///
/// Every format that lidka reads is recognised by its content. `rule` replaces the file's own.
#[pyfunction]
#[pyo3(signature = (source, rule=None))]
pub fn load(source: &Bound<'_, PyAny>, rule: Option<RuleArgument>) -> Result<Pattern> {
    let (py, loader) = (source.py(), loader(rule));
    let path: PathBuf = source.extract()?;
    let name = path.to_str().filter(|_| source.is_instance_of::<PyString>()).map(str::to_owned);
    let is_quick = name.as_deref() != Some("-")
        && path
            .metadata()
            .ok()
            .is_none_or(|file| file.is_file() && file.len() <= SMALL_FILE as u64);
    let (reader, spelling) = (loader.clone(), name.clone());
    let open = move || Ok(spelling.map_or_else(|| reader.open(&path), |it| reader.resolve(&it)));
    match (abandonable(py, is_quick, open)?, name) {
        (Err(error), Some(name))
            if error.kind() == ErrorKind::NotFound && SoupId::is_meant_by(&name) =>
        {
            let soup = name.parse::<SoupId>()?.world();
            Pattern::checked(py, World { rule: loader.rule.unwrap_or(soup.rule), ..soup })
        }
        (found, _) => accept(py, found?),
    }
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
    let (loader, text) = (loader(rule), text.to_vec());
    let document = abandonable(py, text.len() <= SMALL_FILE, move || {
        Ok(if text.is_empty() { loader.resolve_name("empty") } else { loader.read(&text) }?)
    })?;
    accept(py, document)
}

fn accept(py: Python<'_>, document: Document) -> Result<Pattern> {
    document.warnings.iter().try_for_each(|warning| warn(py, warning))?;
    Ok(Pattern { world: document.world.into(), metadata: Some(document.metadata.into()) })
}

pub fn warn(py: Python<'_>, message: &str) -> PyResult<()> {
    PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(message)?, 1)
}

pub fn write(py: Python<'_>, pattern: &Pattern, format: Format) -> Result<Vec<u8>> {
    let document = pattern.document();
    abandonable(py, is_small(&pattern.world.pattern), move || {
        Ok(lidka_formats::write(&document, format)?)
    })
}

/// The file is touched only once its contents are ready, so Ctrl-C leaves it as it was.
pub fn save(py: Python<'_>, pattern: &Pattern, path: &Path) -> Result<()> {
    let bytes = match Medium::of_path(path) {
        Some(medium) => medium.render(py, &pattern.world, &styled(&pattern.world, None)?)?,
        None => {
            let (document, path) = (pattern.document(), path.to_owned());
            abandonable(py, is_small(&pattern.world.pattern), move || {
                Ok(lidka_formats::file_contents(&document, &path)?)
            })?
        }
    };
    let written = py.detach(|| lidka_formats::write_atomically(path, &bytes));
    Ok(written.map_err(|error| lidka_formats::Error::from(error).in_file(path.display()))?)
}
