//! Links that carry a pattern, its generation and a view.
//!
//! The part after `#` is `v1~CAMERA~GENERATION~DATA`, where the data is a gzipped RLE in URL-safe
//! base 64. If the RLE is of an earlier generation, whoever opens the link runs it on.

use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::write::GzEncoder;
use lidka_formats::{Document, Format, Loader, Metadata, number};
use lidka_pattern::World;
use lidka_render::Camera;
use num_bigint::BigUint;

use crate::{Refusal, Result, Session};

const VERSION: &str = "v1";
/// Browsers take far more, but mail and chat programs cut long links short.
const LONGEST: usize = 16_000;
/// Anything with more cells is too large without trying.
const MOST_CELLS: u32 = 200_000;

/// What a link holds.
pub struct Link {
    pub document: Document,
    pub generation: BigUint,
    pub camera: Camera,
}

/// What a link is made from, copied from a session so that the slow part needs no lock on it.
pub struct Moment {
    /// The generation on show, and the last edit.
    worlds: [World; 2],
    name: Option<String>,
}

impl Moment {
    pub fn of(session: &Session) -> Self {
        Self {
            worlds: [session.world().clone(), session.last_edit().clone()],
            name: session.paper().metadata.name.clone(),
        }
    }

    /// The fragment for the generation on show. If that has grown too large, it carries the last
    /// edit instead, so that a link to a gun at generation 10^12 is as short as one to the gun.
    pub fn fragment(&self, camera: &Camera) -> Result<String> {
        let metadata = Metadata { name: self.name.clone(), ..Metadata::default() };
        let small = |world: &&World| world.pattern.population() <= MOST_CELLS.into();
        for world in self.worlds.iter().filter(small) {
            let document = Document::new(world.clone(), metadata.clone());
            let Ok(rle) = lidka_formats::write(&document, Format::Rle) else { continue };
            let mut gzip = GzEncoder::new(Vec::new(), Compression::best());
            gzip.write_all(&rle)?;
            let data = URL_SAFE_NO_PAD.encode(gzip.finish()?);
            let fragment = format!("{VERSION}~{camera}~{}~{data}", self.worlds[0].generation);
            if fragment.len() <= LONGEST {
                return Ok(fragment);
            }
        }
        Err(Refusal::new(
            "This pattern is too large for a link. Save it as a file, or share the board.",
        ))
    }
}

impl Link {
    /// The fragment of `text`, if that is a whole link.
    pub fn fragment_of(text: &str) -> Option<&str> {
        let (address, fragment) = text.trim().split_once('#')?;
        let is_link = address.starts_with("http") && !address.contains(char::is_whitespace);
        (is_link && fragment.starts_with('v') && fragment.contains('~')).then_some(fragment)
    }

    pub fn read(fragment: &str, loader: &Loader) -> Result<Self> {
        let damaged = || Refusal::new("This link is damaged; part of it may have been cut off.");
        let parts: Vec<_> = fragment.trim_start_matches('#').splitn(4, '~').collect();
        match parts[..] {
            _ if fragment.len() > 2 * LONGEST => Err(damaged()),
            [VERSION, camera, generation, data] => {
                let bytes = URL_SAFE_NO_PAD.decode(data).map_err(|_| damaged())?;
                Ok(Self {
                    document: loader
                        .read(&bytes)
                        .map_err(|error| Refusal(format!("{} ({error})", damaged())))?,
                    generation: number::parse(generation).map_err(|_| damaged())?,
                    camera: camera.parse().map_err(|_| damaged())?,
                })
            }
            [_, _, _, _] => Err(Refusal::new("This link was made by another version of lidka.")),
            _ => Err(damaged()),
        }
    }
}
