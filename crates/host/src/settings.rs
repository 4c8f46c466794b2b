//! How a host is set up.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use etcetera::BaseStrategy;
use lidka_engines::{Engine, EngineError, Options};
use lidka_formats::Loader;

/// Makes an engine, as [`lidka_engines::new_engine`] does.
pub type EngineMaker = Arc<dyn Fn(&Options) -> Result<Box<dyn Engine>, EngineError> + Send + Sync>;

#[derive(Clone)]
pub struct Settings {
    /// Logical pixels a cell, at first. The default is 20.
    pub cell_size: f64,
    /// The time a generation takes, at first; zero is as fast as possible. The default is 100 ms.
    pub evolution_rate: Duration,
    pub engine: Options,
    /// Called for each board's first engine, and again after one has failed.
    pub new_engine: EngineMaker,
    /// Reads every pattern and rule. Its `rule` applies only to an empty board at the start.
    pub loader: Loader,
    /// Where autosaves and the recent files are kept; with `None`, the default, nothing is.
    pub state_folder: Option<PathBuf>,
    /// The most private boards that visitors may make. The default is 64.
    pub max_boards: usize,
    /// The bytes that each of those may use. The default is 128 MiB.
    pub board_memory: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            cell_size: 20.0,
            evolution_rate: Duration::from_millis(100),
            engine: Options::default(),
            new_engine: Arc::new(lidka_engines::new_engine),
            loader: Loader::default(),
            state_folder: None,
            max_boards: 64,
            board_memory: 128 << 20,
        }
    }
}

/// The usual place for [`Settings::state_folder`].
pub fn state_folder() -> Option<PathBuf> {
    let folders = etcetera::choose_base_strategy().ok()?;
    Some(folders.state_dir().unwrap_or_else(|| folders.data_dir()).join("lidka"))
}
