//! `lidka identify`.

use std::time::Duration;

use anyhow::Result;
use clap::ValueHint;
use lidka_analysis::{Error, Identity, Kind, identify_with};
use lidka_formats::number::grouped;
use lidka_pattern::BigUint;
use serde::Serialize;

use crate::arguments::{PATTERN_HELP, number};
use crate::context::Context;
use crate::interrupt::{self, Interrupted};
use crate::output::{self, Exact};

const EXAMPLES: &str = "\
Examples:
  lidka identify pulsar
  lidka identify xq4_153 --json
  lidka identify mystery.rle --rule B36/S23 --timeout 600";

/// Say what a pattern is: its kind, period, speed, apgcode and name
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(help = PATTERN_HELP, value_hint = ValueHint::FilePath)]
    pattern: String,

    /// Answer "unknown" after this long
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = number::<u64>)]
    timeout: u64,
}

#[derive(Serialize)]
struct Report<'a> {
    kind: &'static str,
    period: Option<u64>,
    dx: Option<i64>,
    dy: Option<i64>,
    speed: Option<&'a str>,
    heat: Option<f64>,
    min_population: Option<u64>,
    max_population: Option<u64>,
    apgcode: Option<&'a str>,
    name: Option<&'a str>,
    generation: Option<Exact<&'a BigUint>>,
}

pub fn run(args: &Args, context: &Context) -> Result<()> {
    let world = context.load(&args.pattern)?.world;
    let stop = interrupt::stop().within(Duration::from_secs(args.timeout));
    let identity = identify_with(&world, &context.engine_options(), &stop).map_err(explained)?;
    if identity.kind == Kind::Unknown && stop.requested() {
        output::note(format_args!("gave up after {} s; --timeout allows longer", args.timeout));
    }
    if context.json { print_json(&identity) } else { print_summary(&identity) }
}

/// Only Ctrl-C makes an analysis end with `Stopped` here.
pub(super) fn explained(error: Error) -> anyhow::Error {
    match error {
        Error::Stopped => Interrupted.into(),
        other => other.into(),
    }
}

fn print_json(identity: &Identity) -> Result<()> {
    let (dx, dy) = identity.displacement.unzip();
    let (min_population, max_population) = identity.population_range.unzip();
    output::json(&Report {
        kind: identity.kind.as_str(),
        period: identity.period,
        dx,
        dy,
        speed: identity.speed.as_deref(),
        heat: identity.heat,
        min_population,
        max_population,
        apgcode: identity.apgcode.as_deref(),
        name: identity.name.as_deref(),
        generation: identity.generation.as_ref().map(Exact),
    })
}

fn print_summary(identity: &Identity) -> Result<()> {
    let moves = identity.displacement.filter(|&by| by != (0, 0));
    let population = |(least, most): (u64, u64)| match least == most {
        true => grouped(&least),
        false => format!("{} to {}", grouped(&least), grouped(&most)),
    };
    let facts = [
        ("Kind", Some(identity.kind.as_str().replace('-', " "))),
        ("Name", identity.name.clone()),
        ("At generation", identity.generation.as_ref().map(grouped)),
        ("Period", identity.period.as_ref().map(grouped)),
        ("Displacement", moves.map(|(dx, dy)| format!("({dx}, {dy})"))),
        ("Speed", identity.speed.clone()),
        ("Population", identity.population_range.map(population)),
        ("Heat", identity.heat.map(|heat| format!("{}", (heat * 100.0).round() / 100.0))),
        ("apgcode", identity.apgcode.clone()),
    ];
    let known: Vec<_> =
        facts.into_iter().filter_map(|(label, value)| Some((label, value?))).collect();
    output::facts(&known)
}
