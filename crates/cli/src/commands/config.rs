//! `lidka config`.

use anyhow::Result;
use lidka_rules::Topology;
use serde_json::{Map, json};

use crate::context::Context;
use crate::output;
use crate::settings::VERSION;

/// Prints the settings as a file that would give them.
pub fn run(context: &Context) -> Result<()> {
    let (settings, engine) = (&context.settings, context.engine_options());
    let board = match settings.board {
        Some(Topology::Bounded(grid)) => format!("{}x{}", grid.width, grid.height),
        _ => "open".into(),
    };
    let rules: Vec<_> = settings.rules.iter().map(|folder| folder.to_string_lossy()).collect();
    let entries = [
        ("version", json!(VERSION)),
        ("cell_size", json!(settings.cell_size())),
        ("evolution_rate", json!(settings.evolution_rate().as_nanos() as f64 / 1e6)),
        ("pattern", json!(settings.start_pattern.as_deref().unwrap_or("empty"))),
        ("board", json!(board)),
        ("rules", json!(rules)),
        ("engine", json!(engine.engine.name())),
        ("threads", json!(engine.threads)),
        ("memory", json!(format!("{}M", engine.memory >> 20))),
    ];
    if context.json {
        return output::json(&Map::from_iter(entries.map(|(key, value)| (key.into(), value))));
    }
    if let Some(path) = &context.settings_path {
        let state = if path.exists() { "The" } else { "There is no file yet. The" };
        output::line(format_args!("# {state} settings file is {}", path.display()))?;
    }
    // These values are spelt the same in JSON and TOML.
    entries.iter().try_for_each(|(key, value)| output::line(format_args!("{key} = {value}")))
}
