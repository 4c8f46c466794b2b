//! The autosave file: gzip, whose checksum shows any damage, around a line of JSON and then two
//! macrocell files, of the starting pattern and of the generation that was reached.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use lidka_formats::{Document, Format, limits, write, write_atomically};
use lidka_pattern::{World, with_room};
use lidka_session::{Refusal, Result};
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;
const LONGEST_HEADER: u64 = 1 << 16;

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    version: u32,
    /// Shared by the boards of one process.
    pub run: String,
    /// A visitor's board comes back by its link, and is offered to nobody else.
    pub private: bool,
    /// The title, generation and population, in words.
    pub summary: String,
    start_bytes: usize,
}

/// What an autosave holds.
pub(crate) struct Saved {
    pub start: Document,
    pub reached: World,
}

impl Saved {
    pub(super) fn write(&self, path: &Path, run: &str, private: bool, summary: String) -> Result {
        let start = write(&self.start, Format::Macrocell)?;
        let header = Header {
            version: VERSION,
            run: run.into(),
            private,
            summary,
            start_bytes: start.len(),
        };
        let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
        writeln!(gzip, "{}", serde_json::to_string(&header)?)?;
        gzip.write_all(&start)?;
        if self.reached.generation != self.start.world.generation {
            gzip.write_all(&write(&self.reached.clone().into(), Format::Macrocell)?)?;
        }
        Ok(write_atomically(path, &gzip.finish()?)?)
    }

    /// What fitted once is not held to the room for uploads.
    pub(super) fn read(path: &Path) -> Result<Self> {
        with_room(usize::MAX, || Self::parse(path))?
    }

    fn parse(path: &Path) -> Result<Self> {
        let (header, rest) = open(path)?;
        let mut bytes = Vec::new();
        rest.take(2 * limits::FILE_BYTES as u64).read_to_end(&mut bytes)?;
        let (start, reached) = bytes
            .split_at_checked(header.start_bytes)
            .ok_or_else(|| Refusal::new("it is cut short"))?;
        let start = lidka_formats::read(start)?;
        let reached = if reached.is_empty() {
            start.world.clone()
        } else {
            lidka_formats::read(reached)?.world
        };
        Ok(Self { start, reached })
    }
}

impl Header {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(open(path)?.0)
    }
}

fn open(path: &Path) -> Result<(Header, impl Read)> {
    let mut reader = BufReader::new(GzDecoder::new(File::open(path)?));
    let mut line = String::new();
    reader.by_ref().take(LONGEST_HEADER).read_line(&mut line)?;
    let header: Header = serde_json::from_str(&line)?;
    if header.version != VERSION {
        return Err(Refusal::new("it is from another version of lidka"));
    }
    Ok((header, reader))
}
