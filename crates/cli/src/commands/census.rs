//! `lidka census`.

use std::collections::BTreeMap;

use anyhow::Result;
use clap::ValueHint;
use lidka_analysis::{Census, Entry, census_with};
use lidka_formats::number::grouped;
use lidka_pattern::BigUint;
use serde::Serialize;

use super::identify::explained;
use crate::arguments::PATTERN_HELP;
use crate::context::Context;
use crate::interrupt;
use crate::output::{self, Area, Exact};

const EXAMPLES: &str = "\
Examples:
  lidka census r-pentomino
  lidka census test_177628                A soup from a search
  lidka census ash.rle --json --places";

/// Run a pattern until it settles, and count the objects left
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(help = PATTERN_HELP, value_hint = ValueHint::FilePath)]
    pattern: String,

    /// Also say where each object lies
    #[arg(long)]
    places: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    settled: bool,
    /// When it settled, if it did.
    generation: Option<Exact<&'a BigUint>>,
    /// The generation that the rest describes.
    counted_at: Exact<&'a BigUint>,
    population: Exact<BigUint>,
    bbox: Option<Area>,
    census: BTreeMap<&'a str, usize>,
    names: BTreeMap<&'a str, &'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    places: Option<BTreeMap<&'a str, Vec<Area>>>,
}

pub fn run(args: &Args, context: &Context) -> Result<()> {
    let world = context.load(&args.pattern)?.world;
    let census =
        census_with(&world, &context.engine_options(), &interrupt::stop()).map_err(explained)?;
    if context.json { print_json(&census, args.places) } else { print_table(&census, args.places) }
}

fn print_json(Census { settled, world, entries }: &Census, with_places: bool) -> Result<()> {
    let areas = |entry: &Entry| entry.places.iter().cloned().map(Area::from).collect();
    output::json(&Report {
        settled: *settled,
        generation: settled.then_some(Exact(&world.generation)),
        counted_at: Exact(&world.generation),
        population: Exact(world.pattern.population()),
        bbox: world.pattern.bounds().map(Area::from),
        census: entries.iter().map(|entry| (&*entry.apgcode, entry.places.len())).collect(),
        names: entries
            .iter()
            .filter_map(|entry| Some((&*entry.apgcode, entry.name.as_deref()?)))
            .collect(),
        places: with_places
            .then(|| entries.iter().map(|entry| (&*entry.apgcode, areas(entry))).collect()),
    })
}

fn print_table(Census { settled, world, entries }: &Census, with_places: bool) -> Result<()> {
    let (generation, population) =
        (grouped(&world.generation), grouped(&world.pattern.population()));
    let size = world
        .pattern
        .bounds()
        .map(|area| format!("in a box {} x {}", grouped(&area.width), grouped(&area.height)));
    output::line(match (settled, size) {
        (_, None) => format!("Dies at generation {generation}."),
        (true, Some(size)) => {
            format!("Settles at generation {generation}, with {population} cells {size}.\n")
        }
        (false, Some(size)) => {
            format!("Has not settled by generation {generation}, with {population} cells {size}.\n")
        }
    })?;
    let count_width = entries.first().map_or(0, |entry| grouped(&entry.places.len()).len());
    let name_width =
        entries.iter().filter_map(|entry| Some(entry.name.as_ref()?.len())).max().unwrap_or(0);
    for Entry { apgcode, name, places, .. } in entries {
        let (count, name) = (grouped(&places.len()), name.as_deref().unwrap_or_default());
        let mut text = format!("{count:>count_width$}  {name:name_width$}  {apgcode}");
        text.extend(
            places
                .iter()
                .filter(|_| with_places)
                .map(|place| format!(" ({}, {})", place.x, place.y)),
        );
        output::line(text)?;
    }
    Ok(())
}
