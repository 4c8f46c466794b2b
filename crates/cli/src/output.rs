//! Results on standard output, and notes on standard error.
//!
//! `println!` panics on a closed pipe, so commands print through here.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use lidka_pattern::{BigInt, BigRect, BigUint};
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

/// Prints text and a line end.
pub fn line(text: impl Display) -> Result<()> {
    bytes(format!("{text}\n").as_bytes())
}

pub fn bytes(bytes: &[u8]) -> Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(bytes)?;
    Ok(out.flush()?)
}

/// Prints one JSON object on one line.
pub fn json(value: &impl Serialize) -> Result<()> {
    line(serde_json::to_string(value)?)
}

/// Prints a label and a value on each line, in two columns.
pub fn facts(facts: &[(&str, String)]) -> Result<()> {
    let width = facts.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
    for (label, value) in facts {
        // A name from a file must not drive the terminal.
        line(format_args!("{label:width$}  {}", value.replace(char::is_control, " ")))?;
    }
    Ok(())
}

/// Prints a line on standard error. If that is closed, there is nobody to tell.
pub fn note(text: impl Display) {
    let _ = writeln!(io::stderr(), "{text}");
}

/// Refuses a file that surely cannot be written, before long work is spent on its contents.
pub fn check_destination(path: &Path) -> Result<()> {
    let folder = Path::new(".").join(path.parent().unwrap_or(path));
    ensure!(folder.is_dir(), "{}: its folder does not exist", path.display());
    ensure!(!path.is_dir(), "{}: this is a folder", path.display());
    Ok(())
}

/// An integer of any size that is written to JSON with all its digits.
///
/// Use it in a `Serialize` struct: `serde_json::json!` would round it to a float.
pub struct Exact<T>(pub T);

impl<T: Display> Serialize for Exact<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let digits = RawValue::from_string(self.0.to_string());
        digits.map_err(serde::ser::Error::custom)?.serialize(serializer)
    }
}

/// A rectangle in JSON.
#[derive(Serialize)]
pub struct Area {
    x: Exact<BigInt>,
    y: Exact<BigInt>,
    width: Exact<BigUint>,
    height: Exact<BigUint>,
}

impl From<BigRect> for Area {
    fn from(BigRect { x, y, width, height }: BigRect) -> Self {
        Self { x: Exact(x), y: Exact(y), width: Exact(width), height: Exact(height) }
    }
}
