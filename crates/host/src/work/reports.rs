//! Analyses, put into words and pictures for the panels.

use lidka_analysis::{Census, Kind};
use lidka_formats::number::grouped;
use lidka_pattern::World;
use lidka_search::{Results, Row};
use lidka_session::editing::size_text;
use lidka_session::protocol::{CensusReport, Fact, Identity, ObjectRow};
use num_bigint::BigUint;

use super::thumbnail;

/// A panel lists the commonest and the rarest kinds, up to this many of each.
const ROWS_AT_EACH_END: usize = 150;

pub(crate) fn cells(count: &BigUint) -> String {
    format!("{} cell{}", grouped(count), if *count == 1u8.into() { "" } else { "s" })
}

pub(crate) fn identity(world: &World, found: &lidka_analysis::Identity) -> Identity {
    let kind = found.kind.as_str().replace('-', " ");
    let moves = found.displacement.filter(|&displacement| displacement != (0, 0));
    let population = match found.population_range {
        Some((least, most)) if least != most => {
            format!("{} to {}", grouped(&least), grouped(&most))
        }
        _ => grouped(&world.pattern.population()),
    };
    let facts = [
        ("Kind", Some(kind.clone())),
        ("Period", found.period.map(|period| grouped(&period))),
        ("Speed", found.speed.clone()),
        ("Moves", moves.map(displacement)),
        (
            if found.kind == Kind::Dies { "Dies at" } else { "Settles at" },
            found.generation.as_ref().map(grouped),
        ),
        ("Population", Some(population)),
        ("Heat", found.heat.map(|heat| format!("{heat:.1}"))),
        ("Size", world.pattern.bounds().as_ref().map(size_text)),
        ("apgcode", found.apgcode.clone()),
    ];
    let unnamed = if matches!(found.kind, Kind::Dies | Kind::Settles) {
        format!("a pattern that {kind}")
    } else {
        kind
    };
    Identity {
        title: capitalised(&found.name.clone().unwrap_or(unnamed)),
        thumbnail: thumbnail(world),
        facts: facts
            .into_iter()
            .filter_map(|(label, value)| Some(Fact { label, value: value? }))
            .collect(),
    }
}

/// Such as `2 left, 1 down`.
fn displacement((dx, dy): (i64, i64)) -> String {
    let parts =
        [(dx, "left", "right"), (dy, "up", "down")].into_iter().filter(|(step, ..)| *step != 0);
    let words = parts.map(|(step, back, on)| {
        format!("{} {}", grouped(&step.unsigned_abs()), if step < 0 { back } else { on })
    });
    words.collect::<Vec<_>>().join(", ")
}

fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub(crate) fn census(Census { settled, world, entries }: &Census) -> CensusReport {
    let (generation, cells) = (grouped(&world.generation), cells(&world.pattern.population()));
    let summary = match world.pattern.bounds() {
        None => format!("Dies at generation {generation}."),
        Some(bounds) if *settled => {
            let unbroken_size = size_text(&bounds).replace(' ', "\u{a0}");
            format!("Settles at generation {generation}, with {cells} in {unbroken_size}.")
        }
        Some(_) => format!("Not settled by generation {generation}, when it has {cells}."),
    };
    let rows = ends(entries).map(|entry| ObjectRow {
        apgcode: entry.apgcode.clone(),
        name: entry.name.as_deref().map(capitalised),
        count: grouped(&entry.places.len()),
        thumbnail: thumbnail(&world.with_pattern(entry.pattern.clone())),
        samples: Vec::new(),
    });
    CensusReport { summary: summary + &omissions(entries.len()), rows: rows.collect(), shown: None }
}

/// A summary of a search, and its rows.
pub(crate) fn search(results: &Results, soups_per_second: f64) -> (String, Vec<ObjectRow>) {
    const SAMPLES: usize = 3;
    let all = results.rows();
    let row = |row: &Row| ObjectRow {
        apgcode: row.apgcode.clone(),
        name: row.name.as_deref().map(capitalised),
        count: grouped(&row.count),
        thumbnail: thumbnail(&World::new(
            row.pattern().unwrap_or_default(),
            results.rule().clone(),
        )),
        samples: row.samples.iter().take(SAMPLES).map(ToString::to_string).collect(),
    };
    let rate = grouped(&(soups_per_second.round() as u64));
    (
        format!("{}, at {rate} soups a second.{}", results.summary(), omissions(all.len())),
        ends(&all).map(row).collect(),
    )
}

fn ends<T>(rows: &[T]) -> impl Iterator<Item = &T> {
    let (commonest, rest) = rows.split_at(rows.len().min(ROWS_AT_EACH_END));
    commonest.iter().chain(&rest[rest.len().saturating_sub(ROWS_AT_EACH_END)..])
}

fn omissions(kinds: usize) -> String {
    if kinds <= 2 * ROWS_AT_EACH_END {
        return String::new();
    }
    format!(
        " Only the {ROWS_AT_EACH_END} commonest and the {ROWS_AT_EACH_END} rarest kinds are listed."
    )
}
