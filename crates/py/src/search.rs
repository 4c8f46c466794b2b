//! Soup searches. `lidka/_search.py` drives these, on threads or on a cluster.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use lidka_search::{Progress, Results, Stop};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

use crate::arguments::{RuleArgument, rule_or_life};
use crate::errors::{Result, bad_value};
use crate::stepping::Choices;

/// Each report copies the results, so they are kept this far apart.
const REPORT_INTERVAL: Duration = Duration::from_millis(250);

/// An endless, numbered sequence of soups.
#[pyclass(frozen, module = "lidka._lidka")]
pub struct Search(lidka_search::Search);

#[pymethods]
impl Search {
    #[new]
    fn new(
        py: Python<'_>,
        seed: String,
        rule: Option<RuleArgument>,
        symmetry: &str,
    ) -> Result<Self> {
        let (rule, symmetry) = (rule_or_life(rule), symmetry.parse()?);
        Ok(Self(py.detach(|| lidka_search::Search::new(rule, symmetry, seed))?))
    }

    /// The arguments that make this search again.
    #[getter]
    fn recipe(&self) -> (&str, String, &str) {
        (self.0.seed(), self.0.rule().to_string(), self.0.symmetry().name())
    }

    /// The results of no soups.
    fn nothing(&self) -> SearchResults {
        SearchResults(Results::new(&self.0))
    }

    /// The (start, stop) of each run of the first `soups` soups that `results` lack.
    fn missing(&self, results: &SearchResults, soups: u64) -> Vec<(u64, u64)> {
        results
            .0
            .missing(self.0.seed(), 0..soups)
            .into_iter()
            .map(|run| (run.start, run.end))
            .collect()
    }

    /// `results` with the soups from `start` up to `stop`. `report` is called with the results so
    /// far now and then, and at the end however that comes.
    #[pyo3(signature = (results, start, stop, threads, report=None))]
    fn resume(
        &self,
        py: Python<'_>,
        results: &SearchResults,
        start: u64,
        stop: u64,
        threads: Option<i64>,
        report: Option<Py<PyAny>>,
    ) -> Result<SearchResults> {
        let (soups, threads) =
            (start..stop, Choices::new("auto", threads, None)?.options().threads);
        let tell = |py: Python<'_>, results: &Results| match &report {
            Some(report) => report.call1(py, (SearchResults(results.clone()),)).map(drop),
            None => Ok(()),
        };
        let (mut results, stop) = (results.0.clone(), Stop::new());
        let (mut raised, mut last_report) = (None, Instant::now());
        let outcome = py.detach(|| {
            self.0.resume(&mut results, soups, threads, &stop, |Progress { results, .. }| {
                if raised.is_none() && last_report.elapsed() >= REPORT_INTERVAL {
                    raised =
                        Python::attach(|py| py.check_signals().and_then(|()| tell(py, results)))
                            .err();
                    last_report = Instant::now();
                }
                if raised.is_some() {
                    stop.cancel();
                }
            })
        });
        let told = tell(py, &results);
        raised.map_or(told, Err)?;
        outcome?;
        Ok(SearchResults(results))
    }
}

/// What a search found. It depends only on which soups were searched, not on how they were shared.
#[pyclass(frozen, eq, module = "lidka")]
#[derive(PartialEq)]
pub struct SearchResults(Results);

#[pymethods]
impl SearchResults {
    /// Read a checkpoint, as written by `search`, `save` or the `lidka search` command.
    #[staticmethod]
    fn load(path: PathBuf) -> Result<Self> {
        Ok(Self(Results::load(&path)?))
    }

    /// Write a checkpoint. If this is interrupted, the file keeps what it held before.
    fn save(&self, py: Python<'_>, path: PathBuf) -> Result<()> {
        Ok(py.detach(|| self.0.save(&path))?)
    }

    /// The rule, in its canonical spelling.
    #[getter]
    fn rule(&self) -> String {
        self.0.rule().to_string()
    }

    /// The symmetry of the soups, such as `C1`.
    #[getter]
    fn symmetry(&self) -> &str {
        self.0.symmetry().name()
    }

    /// How many soups have been counted.
    #[getter]
    fn soups(&self) -> u64 {
        self.0.soups()
    }

    /// The count for each apgcode, the commonest first.
    #[getter]
    fn census<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.0.rows().into_iter().map(|row| (row.apgcode, row.count)).into_py_dict(py)
    }

    /// For each apgcode, the ids of up to ten soups that yield it. `load` opens an id.
    #[getter]
    fn samples<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let ids = |row: lidka_search::Row| {
            (row.apgcode, row.samples.iter().map(ToString::to_string).collect::<Vec<_>>())
        };
        self.0.rows().into_iter().map(ids).into_py_dict(py)
    }

    /// The everyday name for each apgcode that has one.
    #[getter]
    fn names<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.0.rows().into_iter().filter_map(|row| Some((row.apgcode, row.name?))).into_py_dict(py)
    }

    /// The ids of the soups that settled last, each with roughly how many generations it took.
    #[getter]
    fn long_lived<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.0
            .long_lived()
            .into_iter()
            .map(|it| (it.soup.to_string(), it.generations))
            .into_py_dict(py)
    }

    /// These results joined with others of the same rule and symmetry. No soup may be in two.
    #[pyo3(signature = (*others))]
    fn merge(&self, others: Vec<PyRef<'_, Self>>) -> Result<Self> {
        let mut all = self.0.clone();
        others.iter().try_for_each(|other| all.merge(&other.0))?;
        Ok(Self(all))
    }

    /// A report as a `table`, or in `json`, `csv` or `html`.
    #[pyo3(signature = (format="table"))]
    fn to_text(&self, format: &str) -> Result<String> {
        Ok(match format {
            "table" => self.0.table(),
            "json" => self.0.json(),
            "csv" => self.0.csv(),
            "html" => self.0.html(),
            _ => {
                return Err(bad_value(format!(
                    "format must be table, json, csv or html, not {format:?}"
                )));
            }
        })
    }

    fn __repr__(&self) -> String {
        format!("<lidka.SearchResults: {}>", self.0.summary())
    }

    fn __str__(&self) -> String {
        self.0.table()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<(Bound<'py, PyAny>, (String,))> {
        let checkpoint = serde_json::to_string(&self.0).map_err(bad_value)?;
        Ok((py.import("lidka._lidka")?.getattr("_unpickle_results")?, (checkpoint,)))
    }
}

#[pyfunction]
pub fn _unpickle_results(checkpoint: &str) -> Result<SearchResults> {
    serde_json::from_str(checkpoint).map(SearchResults).map_err(bad_value)
}
