//! The shared options and settings, turned into what the libraries take.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use lidka_engines::{EngineChoice, Options};
use lidka_formats::{Document, ErrorKind, Loader, Metadata};
use lidka_rules::Rule;
use lidka_search::SoupId;

use crate::arguments::Shared;
use crate::output;
use crate::settings::{self, Settings};

/// What every command is given besides its own arguments.
pub struct Context {
    /// The flags, over the settings file.
    pub settings: Settings,
    /// Where the settings file is, or would be.
    pub settings_path: Option<PathBuf>,
    /// `--cell-size` alone: the file's value is meant for boards, and may not suit a picture.
    pub cell_size_flag: Option<f64>,
    /// Whether to print results with [`output::json`].
    pub json: bool,
    rule: Option<String>,
}

impl Context {
    pub fn new(shared: &Shared) -> Result<Self> {
        let usual = || Some(lidka_formats::config_folder()?.join("config.toml"));
        let settings_path = shared.config.clone().or_else(usual);
        let stored = match &settings_path {
            Some(path) if shared.config.is_some() || path.exists() => settings::read_file(path)?,
            _ => Settings::default(),
        };
        for folder in &shared.settings.rules {
            ensure!(folder.is_dir(), "--rules: {} is not a folder", folder.display());
        }
        let settings = shared.settings.clone().or(stored);
        ensure!(
            cfg!(feature = "gpu") || settings.engine != Some(EngineChoice::Gpu),
            "this lidka was built without the GPU engine: build it with --features gpu"
        );
        Ok(Self {
            settings,
            settings_path,
            cell_size_flag: shared.settings.cell_size,
            json: shared.json,
            rule: shared.rule.clone(),
        })
    }

    /// Opens a PATTERN argument, and prints any warnings about it.
    pub fn load(&self, pattern: &str) -> Result<Document> {
        let loader = self.loader(Path::new(pattern).parent())?;
        let document = match loader.resolve(pattern) {
            Err(error) if error.kind() == ErrorKind::NotFound && SoupId::is_meant_by(pattern) => {
                soup(&pattern.parse()?, &loader)?
            }
            opened => opened?,
        };
        for warning in &document.warnings {
            output::note(format_args!("warning: {pattern}: {warning}"));
        }
        Ok(document)
    }

    /// Starts the boards of the window or page, on PATTERN or else the `pattern` setting.
    #[cfg(any(feature = "window", feature = "serve"))]
    pub fn start_host(&self, pattern: Option<&str>) -> Result<lidka_host::Host> {
        let pattern = pattern.or(self.settings.start_pattern.as_deref());
        let path = pattern.map(PathBuf::from).filter(|path| path.is_file());
        let pattern = pattern.filter(|&name| name != "empty" || path.is_some());
        let document = pattern.map(|pattern| self.load(pattern)).transpose()?;
        let settings = lidka_host::Settings {
            cell_size: self.settings.cell_size(),
            evolution_rate: self.settings.evolution_rate(),
            engine: self.engine_options(),
            loader: self.loader(path.as_deref().and_then(Path::parent))?,
            state_folder: lidka_host::state_folder(),
            ..lidka_host::Settings::default()
        };
        Ok(lidka_host::Host::start(settings, document, path))
    }

    /// `--rule`, or else Life: for commands that open no pattern.
    pub fn rule(&self) -> Result<Arc<Rule>> {
        Ok(self.loader(None)?.rule.unwrap_or_default())
    }

    pub fn engine_options(&self) -> Options {
        let defaults = Options::default();
        Options {
            engine: self.settings.engine.unwrap_or(defaults.engine),
            threads: self.settings.threads.unwrap_or(defaults.threads),
            memory: self.settings.memory.unwrap_or(defaults.memory),
            #[cfg(feature = "gpu")]
            accelerator: Some(Arc::new(lidka_gpu::Gpu::default())),
            ..defaults
        }
    }

    /// `beside` is the pattern's folder, where the file for `--rule` may also be.
    fn loader(&self, beside: Option<&Path>) -> Result<Loader> {
        let mut loader = Loader { board: self.settings.board, ..Loader::installed() };
        loader.rule_folders.splice(..0, self.settings.rules.iter().cloned());
        if let Some(text) = &self.rule {
            let path = Path::new(text);
            let rule = if path.extension().is_some_and(|extension| extension == "rule") {
                lidka_formats::open_rule_file(path)?
            } else {
                let mut nearby = loader.clone();
                nearby.rule_folders.splice(..0, beside.map(PathBuf::from));
                nearby.find_rule(text)?
            };
            loader.rule = Some(rule.into());
        }
        Ok(loader)
    }
}

/// A soup goes through the loader as any file would, so that `--rule` and `--board` apply.
fn soup(id: &SoupId, loader: &Loader) -> Result<Document> {
    let metadata = Metadata { name: Some(format!("Soup {id}")), ..Metadata::default() };
    let rle = lidka_formats::to_rle(&Document::new(id.world(), metadata))?;
    Ok(loader.read(rle.as_bytes())?)
}
