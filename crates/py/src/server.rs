//! The server behind `Pattern.view`.

use std::sync::{Mutex, PoisonError};

use lidka_host::{Host, Settings};
use pyo3::prelude::*;

use crate::arguments::loader;
use crate::errors::Result;
use crate::pattern::Pattern;
use crate::stepping::Choices;

/// Serves the page for one board on the loopback interface, until it is closed or dropped.
#[pyclass(frozen, module = "lidka._lidka")]
pub struct Server {
    running: Mutex<Option<(lidka_web::Server, Host)>>,
    #[pyo3(get)]
    url: String,
}

#[pymethods]
impl Server {
    #[new]
    fn new(py: Python<'_>, pattern: &Pattern, port: u16) -> Result<Self> {
        py.detach(|| {
            let settings = Settings {
                engine: Choices::default().options(),
                loader: loader(None),
                ..Settings::default()
            };
            let host = Host::start(settings, Some(pattern.document()), None);
            let options = lidka_web::Options { port, ..lidka_web::Options::default() };
            let server = lidka_web::Server::start(&host, host.main_board(), &options)?;
            Ok(Self { url: server.url().to_string(), running: Mutex::new(Some((server, host))) })
        })
    }

    fn close(&self, py: Python<'_>) {
        py.detach(|| {
            if let Some((server, host)) =
                self.running.lock().unwrap_or_else(PoisonError::into_inner).take()
            {
                drop(server);
                host.shut_down().expect("this host autosaves nothing");
            }
        });
    }
}
