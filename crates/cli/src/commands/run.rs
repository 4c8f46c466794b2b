//! `lidka run`.

use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::ValueHint;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use lidka_engines::{Engine, new_engine};
use lidka_formats::number::grouped;
use lidka_formats::{Document, Format};
use lidka_pattern::{BigRect, BigUint};
use serde::Serialize;

use crate::arguments::{PATTERN_HELP, big_number, usage_error};
use crate::context::Context;
use crate::interrupt::{self, Interrupted};
use crate::output::{self, Area, Exact};
use crate::progress;

const EXAMPLES: &str = "\
Examples:
  lidka run r-pentomino --gens 1103
  lidka run gosper-glider-gun --gens 1e12 -o far.mc.gz
  lidka run glider --rule B3/S23:T20,10 --gens 80 --json
  lidka run old.lif -o new.rle            Convert a file
  lidka run pulsar -o - --format cells    Print the cells";

/// Run a pattern; report on it, and save or convert it
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(help = PATTERN_HELP, value_hint = ValueHint::FilePath)]
    pattern: String,

    /// Generations to run, from the pattern's own: 1000, 1e9 or 2^40
    #[arg(long, short, value_name = "N", default_value = "0", value_parser = big_number)]
    #[arg(allow_negative_numbers = true)]
    gens: BigUint,

    /// Save as .rle, .mc, .cells, .lif or .life, each with an optional .gz; - prints it
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,

    /// The format for -o - [default: rle]
    #[arg(long, requires = "output")]
    #[arg(value_parser = PossibleValuesParser::new(Format::ALL.map(Format::extension))
        .try_map(|name| name.parse::<Format>()))]
    format: Option<Format>,
}

/// What is reported of the last generation.
struct Outcome {
    generation: BigUint,
    population: BigUint,
    bounds: Option<BigRect>,
    /// The engine that ran last, and the seconds taken; `None` if nothing ran.
    work: Option<(&'static str, f64)>,
}

#[derive(Serialize)]
struct Report<'a> {
    rule: String,
    generation: Exact<&'a BigUint>,
    population: Exact<&'a BigUint>,
    bbox: Option<Area>,
    name: Option<&'a str>,
    author: Option<&'a str>,
}

pub fn run(args: &Args, context: &Context) -> Result<()> {
    let prints_pattern = args.output.as_deref() == Some(Path::new("-"));
    let file = args.output.as_deref().filter(|_| !prints_pattern);
    if prints_pattern && context.json {
        usage_error("-o - and --json would both write to standard output");
    }
    if let Some(file) = file {
        if args.format.is_some() {
            usage_error("--format is for -o -; a file's format comes from its extension");
        }
        let is_picture =
            file.extension().is_some_and(|end| end == "png" || end == "gif" || end == "svg");
        ensure!(!is_picture, "{}: pictures are made by lidka render", file.display());
        Format::from_path(file)?;
        output::check_destination(file)?;
    }

    // Freeing millions of nodes one by one takes long, and the system is about to do it at once.
    let mut document = ManuallyDrop::new(context.load(&args.pattern)?);
    let goal = &document.world.generation + &args.gens;
    let outcome = if args.gens == BigUint::ZERO {
        let pattern = &document.world.pattern;
        let (population, bounds) = (pattern.population(), pattern.bounds());
        Outcome { generation: goal.clone(), population, bounds, work: None }
    } else {
        let engine = Box::leak(new_engine(&context.engine_options())?);
        let outcome = advance(engine, &document, &args.gens)?;
        if args.output.is_some() {
            document.world = engine.snapshot()?;
        }
        outcome
    };

    if let Some(file) = file {
        lidka_formats::save(&document, file)?;
    }
    if prints_pattern {
        output::bytes(&lidka_formats::write(&document, args.format.unwrap_or(Format::Rle))?)?;
    } else if context.json {
        print_json(&document, &outcome)?;
    } else {
        print_summary(&document, &outcome, file)?;
    }
    if outcome.generation < goal { Err(Interrupted.into()) } else { Ok(()) }
}

fn advance(engine: &mut dyn Engine, document: &Document, by: &BigUint) -> Result<Outcome> {
    let started = Instant::now();
    engine.load(&document.world)?;
    let done = progress::advance(engine, by, &interrupt::stop())?;
    Ok(Outcome {
        generation: &document.world.generation + done,
        population: engine.population()?,
        bounds: engine.bounds()?,
        work: Some((engine.stats().engine, started.elapsed().as_secs_f64())),
    })
}

fn print_json(document: &Document, outcome: &Outcome) -> Result<()> {
    output::json(&Report {
        rule: document.world.rule.to_string(),
        generation: Exact(&outcome.generation),
        population: Exact(&outcome.population),
        bbox: outcome.bounds.clone().map(Area::from),
        name: document.metadata.name.as_deref(),
        author: document.metadata.author.as_deref(),
    })
}

fn print_summary(document: &Document, outcome: &Outcome, file: Option<&Path>) -> Result<()> {
    let rule = &document.world.rule;
    let known_as = rule.common_name().filter(|&name| name != rule.name());
    let bounds = outcome.bounds.as_ref().map(|BigRect { x, y, width, height }| {
        format!("{} x {} at ({x}, {y})", grouped(width), grouped(height))
    });
    let facts = [
        ("Pattern", document.metadata.name.clone()),
        ("Rule", Some(known_as.map_or(rule.to_string(), |name| format!("{rule} ({name})")))),
        ("Generation", Some(grouped(&outcome.generation))),
        ("Population", Some(grouped(&outcome.population))),
        ("Bounding box", bounds),
        (
            "Time",
            outcome
                .work
                .map(|(engine, seconds)| format!("{} ({engine} engine)", duration(seconds))),
        ),
        ("Saved to", file.map(|file| file.display().to_string())),
    ];
    let known: Vec<_> =
        facts.into_iter().filter_map(|(label, value)| Some((label, value?))).collect();
    output::facts(&known)
}

fn duration(seconds: f64) -> String {
    if seconds < 1.0 { format!("{:.2} ms", seconds * 1000.0) } else { format!("{seconds:.2} s") }
}
