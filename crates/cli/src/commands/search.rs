//! `lidka search`.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use lidka_formats::number::grouped;
use lidka_search::{Results, Search, Symmetry};

use crate::arguments::{number, usage_error};
use crate::context::Context;
use crate::interrupt::{self, Interrupted};
use crate::output;
use crate::progress::Progress;

const EXAMPLES: &str = "\
Examples:
  lidka search --seed test_ --soups 100,000
  lidka search --seed k_ --soups 1e6 --symmetry D8_1 --rule B36/S23 -o report.html
  lidka search --seed k_ --soups 1e9 --checkpoint k.json   Run it again to resume
  lidka search --seed k_ --start 1e9 --soups 1e9 --checkpoint more.json
  lidka search --merge k.json more.json --checkpoint all.json";

/// The least time between checkpoints. Large ones are written less often.
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(1);

/// Run random soups, and count what they leave
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Soup i is Catagolue's soup for this text followed by i
    #[arg(
        long,
        value_name = "TEXT",
        required_unless_present = "merge",
        allow_hyphen_values = true
    )]
    seed: Option<String>,

    /// How many soups: 1000, 1e9 or 2^40
    #[arg(long, value_name = "N", value_parser = number::<u64>, required_unless_present = "merge")]
    soups: Option<u64>,

    /// The index of the first soup
    #[arg(long, value_name = "N", default_value = "0", value_parser = number::<u64>)]
    start: u64,

    /// The shape of the soups
    #[arg(long, default_value = "C1", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(Symmetry::ALL.map(Symmetry::name))
        .try_map(|name| name.parse::<Symmetry>()))]
    symmetry: Symmetry,

    /// Keep the results in this file as they grow, and go on from it if it exists
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,

    /// Run nothing, and report on these checkpoints together
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["seed", "soups", "start", "symmetry"])]
    merge: Vec<PathBuf>,

    /// Also write a report: .html, .csv, .json or .txt; may be given several times
    #[arg(long, short, value_name = "FILE")]
    output: Vec<PathBuf>,

    /// Print the result as CSV
    #[arg(long)]
    csv: bool,
}

type Writer = fn(&Results) -> String;

pub fn run(args: &Args, context: &Context) -> Result<()> {
    if args.csv && context.json {
        usage_error("--csv and --json would both write to standard output");
    }
    if args.checkpoint.as_ref().is_some_and(|checkpoint| args.output.contains(checkpoint)) {
        usage_error("the report would replace the checkpoint; give it another name");
    }
    let writers = args.output.iter().map(|path| writer_for(path)).collect::<Result<Vec<_>>>()?;
    for path in args.output.iter().chain(&args.checkpoint) {
        output::check_destination(path)?;
    }
    let (results, finished) = match (&args.seed, args.soups) {
        (Some(seed), Some(count)) => {
            let Some(end) = args.start.checked_add(count) else {
                usage_error("soup indices must stay below 2^64")
            };
            search(
                &Search::new(context.rule()?, args.symmetry, seed)?,
                args.start..end,
                args,
                context,
            )?
        }
        _ => (merge(args)?, true),
    };

    // A report that cannot be written, or a closed pipe, must not cost the other outputs.
    let write = |(path, writer): (&PathBuf, Writer)| {
        lidka_formats::write_atomically(path, writer(&results).as_bytes())
            .with_context(|| path.display().to_string())
    };
    let written: Vec<_> = args.output.iter().zip(writers).map(write).collect();
    let printed = match (context.json, args.csv) {
        (true, _) => results.json(),
        (_, true) => results.csv(),
        _ => results.table(),
    };
    let printed = output::bytes(printed.as_bytes());
    written.into_iter().chain([printed]).collect::<Result<()>>()?;
    if finished { Ok(()) } else { Err(Interrupted.into()) }
}

fn writer_for(path: &Path) -> Result<Writer> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    Ok(match extension.to_str() {
        Some("html" | "htm") => Results::html,
        Some("csv") => Results::csv,
        Some("json") => Results::json,
        Some("txt") => Results::table,
        _ => bail!("{}: a report's name must end in .html, .csv, .json or .txt", path.display()),
    })
}

/// The results, and whether they include all of `soups`.
fn search(
    search: &Search,
    soups: Range<u64>,
    args: &Args,
    context: &Context,
) -> Result<(Results, bool)> {
    let mut results = Results::new(search);
    if let Some(path) = args.checkpoint.as_deref().filter(|path| path.exists()) {
        results = Results::load(path)?;
        results
            .check_matches(search.rule(), search.symmetry())
            .with_context(|| path.display().to_string())?;
        output::note(format_args!(
            "going on from the {} soups in {}",
            grouped(&results.soups()),
            path.display()
        ));
    }
    let save =
        |results: &Results| args.checkpoint.as_deref().map_or(Ok(()), |path| results.save(path));
    save(&results)?;

    let remaining = |results: &Results| {
        results
            .missing(search.seed(), soups.clone())
            .iter()
            .map(|range| range.end - range.start)
            .sum::<u64>()
    };
    let (total, at_start) = (soups.end - soups.start, remaining(&results));
    let (bar, started) = (Progress::start(), Instant::now());
    let mut next_save = started + CHECKPOINT_INTERVAL;
    let threads = context.engine_options().threads;
    let outcome =
        search.resume(&mut results, soups.clone(), threads, &interrupt::stop(), |progress| {
            for find in progress.finds {
                bar.suspend(|| output::note(find));
            }
            let (now, left) = (Instant::now(), remaining(progress.results));
            let rate = (at_start - left) as f64 / (now - started).as_secs_f64();
            let message =
                format!("{} soups, {} a second", grouped(&(total - left)), grouped(&(rate as u64)));
            bar.update((total - left) as f64 / total as f64, message);
            if now >= next_save {
                if let Err(error) = save(progress.results) {
                    bar.suspend(|| {
                        output::note(format_args!("warning: no checkpoint was written: {error}"))
                    });
                }
                next_save = Instant::now() + CHECKPOINT_INTERVAL.max(50 * now.elapsed());
            }
        });
    save(&results)?;
    outcome?;
    let finished = remaining(&results) == 0;
    Ok((results, finished))
}

fn merge(args: &Args) -> Result<Results> {
    // An existing checkpoint is added to, as it is in a search, rather than replaced.
    let earlier =
        args.checkpoint.as_ref().filter(|path| path.exists() && !args.merge.contains(path));
    let mut paths = earlier.into_iter().chain(&args.merge);
    let mut merged = Results::load(paths.next().context("there is nothing to merge")?)?;
    for path in paths {
        merged.merge(&Results::load(path)?).with_context(|| path.display().to_string())?;
    }
    if let Some(path) = &args.checkpoint {
        merged.save(path)?;
    }
    Ok(merged)
}
