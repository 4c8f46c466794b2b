//! Reading each setting's value.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use lidka_rules::{Grid, Joins, Topology};

use crate::arguments::number;

pub fn board(text: &str) -> Result<Topology> {
    const LONGEST_SIDE: u32 = 2_000_000_000;
    if text.trim().eq_ignore_ascii_case("open") {
        return Ok(Topology::Open);
    }
    let side = |text| number(text).ok().filter(|side| (1..=LONGEST_SIDE).contains(side));
    let (width, height) = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| side(width).zip(side(height)))
        .context("expected \"open\" or a size such as \"50x50\", with sides from 1 to 2e9")?;
    Ok(Topology::Bounded(Grid { width, height, joins: Joins::Plane }))
}

pub fn threads(text: &str) -> Result<usize> {
    let threads = number(text).ok().filter(|threads| (1..=1024).contains(threads));
    threads.context("expected a number from 1 to 1024")
}

/// Units are powers of 1024, however they are spelt.
pub fn memory(text: &str) -> Result<usize> {
    let text = text.trim().to_ascii_uppercase();
    let (amount, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.trim_end_matches('B').trim_end_matches('I');
    let power = ["", "K", "M", "G", "T"].iter().position(|&known| known == unit);
    let (amount, power) = (amount.trim().parse::<f64>().ok().zip(power))
        .context("expected a size such as 512M or 8G")?;
    let bytes = amount * 1024f64.powi(power as i32);
    ensure!(bytes >= f64::from(1 << 20), "expected at least 1M; give a unit, as in 512M");
    Ok(bytes as usize)
}

pub fn cell_size(text: &str) -> Result<f64> {
    let pixels = text.trim().trim_end_matches("px").trim().parse().ok();
    pixels
        .filter(|&pixels| pixels > 0.0 && pixels <= 256.0)
        .context("expected pixels: above 0 and up to 256")
}

pub fn milliseconds(text: &str) -> Result<Duration> {
    const HOUR: f64 = 3_600_000.0;
    let milliseconds = text.trim().trim_end_matches("ms").trim().parse::<f64>().ok();
    milliseconds
        .filter(|milliseconds| (0.0..=HOUR).contains(milliseconds))
        .map(|milliseconds| Duration::from_secs_f64(milliseconds.abs() / 1000.0))
        .context("expected milliseconds, from 0 to an hour's worth")
}
