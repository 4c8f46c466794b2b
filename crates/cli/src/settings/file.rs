//! The settings file. Each entry goes through its flag's parser, so the two cannot disagree.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::{Arg, Args, Command, FromArgMatches};
use toml::{Spanned, Value};

use super::Settings;

/// The version of the file's format.
pub const VERSION: i64 = 1;

/// Reads a settings file. Paths in it count from its own folder.
pub fn read_file(path: &Path) -> Result<Settings> {
    let text = lidka_formats::read_text(path)?;
    let mut settings = parse(&text).with_context(|| path.display().to_string())?;
    let folder = path.parent().unwrap_or(path);
    for rules in &mut settings.rules {
        *rules = located(rules, folder);
    }
    if let Some(pattern) = &mut settings.start_pattern {
        let file = located(Path::new(pattern), folder);
        if file.is_file() {
            *pattern = file.display().to_string();
        }
    }
    Ok(settings)
}

fn located(path: &Path, folder: &Path) -> PathBuf {
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => folder.join(path),
    }
}

fn parse(text: &str) -> Result<Settings> {
    let line = |offset: usize| {
        format!("line {}", 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count())
    };
    let entries: BTreeMap<Spanned<String>, Value> = toml::from_str(text).map_err(|error| {
        let start = error.span().map_or(0, |span| span.start);
        anyhow!("{}: {}", line(start), error.message())
    })?;
    // First, since a newer file may have keys that this version does not know.
    if let Some((key, version)) = entries.get_key_value("version") {
        ensure!(
            version.as_integer() == Some(VERSION),
            "{}: this lidka reads only settings with version = {VERSION}",
            line(key.span().start)
        );
    }
    let flags = Settings::augment_args(Command::new("settings").no_binary_name(true));
    let mut settings = Settings::default();
    for (key, value) in entries.iter().filter(|(key, _)| key.get_ref() != "version") {
        let entry = parse_entry(&flags, key.get_ref(), value);
        settings = settings.or(entry.with_context(|| line(key.span().start))?);
    }
    Ok(settings)
}

fn parse_entry(flags: &Command, key: &str, value: &Value) -> Result<Settings> {
    let keys: Vec<String> = flags
        .get_arguments()
        .filter_map(Arg::get_long)
        .map(|flag| flag.replace('-', "_"))
        .collect();
    if !keys.iter().any(|known| known == key) {
        match lidka_formats::nearest(key, keys.iter().map(String::as_str).chain(["version"])) {
            Some(meant) => bail!("there is no setting called {key:?}; did you mean {meant:?}?"),
            None => bail!("there is no setting called {key:?}; they are {}", keys.join(", ")),
        }
    }
    let values = match value {
        Value::Array(values) if key == "rules" => values.as_slice(),
        single => std::slice::from_ref(single),
    };
    let as_flag = |value: &Value| {
        let text = match value {
            Value::String(text) => text.clone(),
            Value::Integer(number) => number.to_string(),
            Value::Float(number) => number.to_string(),
            other => bail!("{key}: expected text or a number, but found {}", other.type_str()),
        };
        Ok(format!("--{}={text}", key.replace('_', "-")))
    };
    let words = values.iter().map(as_flag).collect::<Result<Vec<_>>>()?;
    let matches = flags.clone().try_get_matches_from(words);
    matches.and_then(|matches| Settings::from_arg_matches(&matches)).map_err(|error| {
        // Without a source, clap's own words list the values that would do.
        let explained = error.to_string();
        let cause = error.source().map_or_else(
            || explained.lines().skip(1).take_while(|line| !line.starts_with("For more")).collect(),
            ToString::to_string,
        );
        anyhow!("{key} has a bad value: {}", cause.trim())
    })
}
