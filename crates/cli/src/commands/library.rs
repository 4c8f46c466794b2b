//! `lidka library`.

use anyhow::{Result, ensure};
use lidka_formats::library::{self, Entry, Kind};
use serde_json::json;

use crate::output;

/// List or search the built-in patterns
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  lidka library\n  lidka library gosper")]
pub struct Args {
    /// Show, with their descriptions, only the patterns that mention all these words
    words: Vec<String>,
}

pub fn run(args: &Args, json: bool) -> Result<()> {
    let query = args.words.join(" ");
    let found = library::search(&query);
    if json {
        return output::json(
            &json!({ "patterns": found.into_iter().map(to_json).collect::<Vec<_>>() }),
        );
    }
    ensure!(!found.is_empty(), "no built-in pattern mentions {query:?}");
    let width = found.iter().map(|entry| entry.id.len()).max().unwrap_or(0);
    for kind in Kind::ALL.into_iter().filter(|&kind| found.iter().any(|entry| entry.kind == kind)) {
        output::line(kind.label())?;
        for entry in found.iter().filter(|entry| entry.kind == kind) {
            let credit = entry.discoverer.map(|who| format!(" ({who})")).unwrap_or_default();
            output::line(format_args!("  {:width$}  {}{credit}", entry.id, entry.behaviour))?;
            if !query.is_empty() {
                output::line(format_args!("  {:width$}  {}", "", entry.description))?;
            }
        }
    }
    Ok(())
}

fn to_json(entry: &Entry) -> serde_json::Value {
    json!({
        "id": entry.id,
        "name": entry.name,
        "kind": entry.kind.label(),
        "behaviour": entry.behaviour.to_string(),
        "description": entry.description,
        "discoverer": entry.discoverer,
        "rule": entry.rule,
        "rle": entry.rle,
    })
}
