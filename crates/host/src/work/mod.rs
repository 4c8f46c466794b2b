//! What jobs do, as functions of snapshots.

mod forecast;
pub(crate) mod reports;
mod rewind;

use std::sync::Arc;

pub(crate) use forecast::forecast;
use lidka_engines::{Options, Stop};
use lidka_formats::{Document, ErrorKind, Format, Loader, Metadata};
use lidka_pattern::World;
use lidka_render::{Film, Picture};
use lidka_rules::Topology;
use lidka_search::SoupId;
use lidka_session::protocol::{PictureFormat, PictureOptions, Thumbnail};
use lidka_session::{Refusal, Result};
use num_bigint::BigUint;
pub(crate) use rewind::rewind;

const THUMBNAIL_PIXELS: u32 = 48;

pub(crate) fn advance(
    world: &World,
    by: &BigUint,
    options: &Options,
    stop: &Stop,
) -> Result<World> {
    let mut engine = lidka_engines::new_engine(options)?;
    engine.load(world)?;
    if engine.advance(by, stop)? != *by {
        return Err(Refusal::new("That was stopped before it finished."));
    }
    Ok(engine.snapshot()?)
}

/// A library pattern, an apgcode or a soup.
pub(crate) fn named(loader: &Loader, name: &str) -> Result<Document> {
    match loader.resolve_name(name) {
        Err(error) if error.kind() == ErrorKind::NotFound && SoupId::is_meant_by(name) => {
            let metadata = Metadata { name: Some(format!("Soup {name}")), ..Metadata::default() };
            Ok(Document::new(name.parse::<SoupId>()?.world(), metadata))
        }
        found => Ok(found?),
    }
}

/// A loader that puts nothing on the board's grid, since a paste is cut to that only as it lands.
pub(crate) fn unbounded(loader: &Loader) -> Loader {
    let fallback_rule =
        loader.fallback_rule.as_ref().map(|rule| Arc::new(rule.with_topology(Topology::Open)));
    Loader { board: None, fallback_rule, ..loader.clone() }
}

pub(crate) fn read_unbounded(loader: &Loader, bytes: &[u8]) -> Result<World> {
    Ok(unbounded(loader).read(bytes)?.world)
}

/// RLE, unless that would run to hundreds of megabytes or could not span the pattern.
pub(crate) fn usual_format(world: &World) -> Format {
    const MOST_LEAVES: u32 = 1 << 20;
    const HIGHEST_LEVEL: u32 = 31;
    let is_huge = world
        .pattern
        .root()
        .is_some_and(|root| root.saturating_leaves() > MOST_LEAVES || root.level() > HIGHEST_LEVEL);
    if is_huge { Format::Macrocell } else { Format::Rle }
}

pub(crate) fn picture(
    world: &World,
    picture: &Picture,
    options: &PictureOptions,
    engine: &Options,
    stop: &Stop,
) -> Result<Vec<u8>> {
    Ok(match options.format {
        PictureFormat::Png => lidka_render::png(world, picture)?,
        PictureFormat::Svg => lidka_render::svg(world, picture)?,
        PictureFormat::Gif => lidka_render::gif_with(
            world,
            picture,
            &Film { frames: options.frames, ..Film::default() },
            engine,
            stop,
        )?,
    })
}

pub(crate) fn thumbnail(world: &World) -> Thumbnail {
    let lidka_render::Thumbnail { size, coverage } =
        lidka_render::thumbnail(world, THUMBNAIL_PIXELS);
    Thumbnail { size, coverage }
}
