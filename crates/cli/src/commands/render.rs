//! `lidka render`.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow, bail};
use clap::{ValueEnum, ValueHint};
use lidka_engines::new_engine;
use lidka_pattern::{BigRect, BigUint, World};
use lidka_render::{Colouring, Film, Look, Picture, Theme};
use serde::Serialize;

use crate::arguments::{PATTERN_HELP, big_number, number, usage_error};
use crate::context::Context;
use crate::interrupt::{self, Interrupted};
use crate::output::{self, Exact};
use crate::progress;

const EXAMPLES: &str = "\
Examples:
  lidka render pulsar -o pulsar.gif                      Loops on the period
  lidka render glider -o glider.gif --light              Follows the spaceship
  lidka render acorn --gens 5206 -o ash.png --cell-size 1
  lidka render r-pentomino -o r.gif --frames 200 --theme age
  lidka render glider -o lesson.svg --colour teaching";

/// Draw a pattern as PNG, SVG or animated GIF
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(help = PATTERN_HELP, value_hint = ValueHint::FilePath)]
    pattern: String,

    /// The picture to write: .png, .svg or .gif
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,

    /// Generations to run first: 1000, 1e9 or 2^40
    #[arg(long, short, value_name = "N", default_value = "0", value_parser = big_number)]
    #[arg(allow_negative_numbers = true)]
    gens: BigUint,

    /// The frames of a GIF [default: one period, or else 100]
    #[arg(long, value_name = "N", value_parser = number::<u32>)]
    frames: Option<u32>,

    /// Generations from one frame of a GIF to the next [default: 1, or more in a long period]
    #[arg(long, value_name = "N", value_parser = big_number)]
    step: Option<BigUint>,

    /// Milliseconds that each frame of a GIF shows
    #[arg(long, value_name = "MS", default_value_t = Film::default().delay_ms)]
    delay: u32,

    /// Pixels across and down, as in 1920x1080 [default: to suit the pattern and --cell-size]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<(u32, u32)>,

    /// The cells to show, as in -10,-10,20,20 [default: all]
    #[arg(long, value_name = "X,Y,W,H", value_parser = region, allow_hyphen_values = true)]
    region: Option<BigRect>,

    /// The colours; age also draws trails
    #[arg(long, value_enum, default_value = "classic")]
    theme: ThemeName,

    /// Colour cells by their state, their neighbour count, or the coming births and deaths
    #[arg(long, alias = "color", value_enum, value_name = "BY", default_value = "states")]
    colour: ColouringName,

    /// Draw on white
    #[arg(long)]
    light: bool,

    /// Draw no lines between cells
    #[arg(long)]
    no_grid: bool,

    /// Draw the cells of a hexagonal rule as squares
    #[arg(long)]
    squares: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum ThemeName {
    Classic,
    Ink,
    Age,
    #[value(alias = "color-safe")]
    ColourSafe,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum ColouringName {
    States,
    #[value(alias = "neighbors")]
    Neighbours,
    Teaching,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Format {
    Png,
    Svg,
    Gif,
}

#[derive(Serialize)]
struct Report<'a> {
    file: String,
    bytes: usize,
    generation: Exact<&'a BigUint>,
}

pub fn run(args: &Args, context: &Context) -> Result<()> {
    let format = format_of(&args.output)?;
    if format != Format::Gif && (args.frames.is_some() || args.step.is_some()) {
        usage_error(
            "--frames and --step are for a .gif; --gens chooses the generation of a still picture",
        );
    }
    output::check_destination(&args.output)?;
    let world = advanced(context.load(&args.pattern)?.world, &args.gens, context)?;
    let picture = Picture {
        look: args.look(),
        cell_size: context.cell_size_flag,
        size: args.size,
        region: args.region.clone(),
        hexagonal: world.rule.is_hexagonal() && !args.squares,
    };
    let film = Film { frames: args.frames, step: args.step.clone(), delay_ms: args.delay };
    let bytes = match format {
        Format::Png => lidka_render::png(&world, &picture),
        Format::Svg => lidka_render::svg(&world, &picture),
        Format::Gif => lidka_render::gif_with(
            &world,
            &picture,
            &film,
            &context.engine_options(),
            &interrupt::stop(),
        ),
    };
    if interrupt::stop().is_cancelled() {
        return Err(Interrupted.into());
    }
    let (bytes, file) = (bytes?, args.output.display().to_string());
    lidka_formats::write_atomically(&args.output, &bytes).with_context(|| file.clone())?;
    if context.json {
        output::json(&Report { file, bytes: bytes.len(), generation: Exact(&world.generation) })
    } else {
        output::facts(&[("Saved to", file)])
    }
}

impl Args {
    fn look(&self) -> Look {
        let theme = match self.theme {
            ThemeName::Classic => Theme::Classic,
            ThemeName::Ink => Theme::Ink,
            ThemeName::Age => Theme::Age,
            ThemeName::ColourSafe => Theme::ColourSafe,
        };
        let colouring = match self.colour {
            ColouringName::States => Colouring::States,
            ColouringName::Neighbours => Colouring::Neighbours,
            ColouringName::Teaching => Colouring::Teaching,
        };
        Look { theme, colouring, dark: !self.light, grid: !self.no_grid }
    }
}

fn advanced(world: World, by: &BigUint, context: &Context) -> Result<World> {
    if *by == BigUint::ZERO {
        return Ok(world);
    }
    let mut engine = new_engine(&context.engine_options())?;
    engine.load(&world)?;
    if progress::advance(&mut *engine, by, &interrupt::stop())? < *by {
        return Err(Interrupted.into());
    }
    Ok(engine.snapshot()?)
}

fn format_of(path: &Path) -> Result<Format> {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    Format::from_str(&extension, true)
        .map_err(|_| anyhow!("{}: a picture's name must end in .png, .svg or .gif", path.display()))
}

fn size(text: &str) -> Result<(u32, u32)> {
    let side = |text: &str| text.trim().parse().ok().filter(|&pixels| pixels > 0);
    let sides =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
    sides.context("give the width and height in pixels, as in 1920x1080")
}

fn region(text: &str) -> Result<BigRect> {
    let [x, y, width, height] = text.split(',').map(str::trim).collect::<Vec<_>>()[..] else {
        bail!("give the left, top, width and height, as in -10,-10,20,20");
    };
    let region = BigRect {
        x: x.parse()?,
        y: y.parse()?,
        width: big_number(width)?,
        height: big_number(height)?,
    };
    if region.is_empty() {
        bail!("the width and height must be at least 1");
    }
    Ok(region)
}
