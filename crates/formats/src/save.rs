//! Writing documents, to bytes and to files.

use std::io::{self, Write};
use std::path::Path;
use std::str::FromStr;

use atomic_write_file::AtomicWriteFile;
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::error::quoted;
use crate::{Document, Error, Result, life, macrocell, plaintext, rle};

/// The formats that lidka writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Golly's extended RLE, the usual choice.
    Rle,
    /// A quadtree, for patterns of any size.
    Macrocell,
    /// A picture in `.` and `O`; two states only.
    Plaintext,
    /// Blocks of `.` and `*`; two states only.
    Life105,
    /// A list of coordinates; two states only.
    Life106,
}

impl Format {
    /// Every format, the most useful first.
    pub const ALL: [Self; 5] =
        [Self::Rle, Self::Macrocell, Self::Plaintext, Self::Life106, Self::Life105];

    /// The extension that picks this format, without its dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Rle => "rle",
            Self::Macrocell => "mc",
            Self::Plaintext => "cells",
            Self::Life105 => "life",
            Self::Life106 => "lif",
        }
    }

    /// The format that a file's extension asks for, under any final `.gz`.
    pub fn from_path(path: &Path) -> Result<Self> {
        extension_under_gzip(path).parse().map_err(|error: Error| error.in_file(path.display()))
    }
}

/// Reads an extension, without its dot.
impl FromStr for Format {
    type Err = Error;

    fn from_str(extension: &str) -> Result<Self> {
        let named = |format: &Self| format.extension().eq_ignore_ascii_case(extension);
        Self::ALL.into_iter().find(named).ok_or_else(|| {
            let known = Self::ALL.map(Self::extension).join(", ");
            let extension = quoted(extension);
            Error::unsupported(format!("no format has the extension {extension}: use {known}"))
        })
    }
}

/// A document in the given format; an error if that would lose cells or states.
pub fn write(document: &Document, format: Format) -> Result<Vec<u8>> {
    match format {
        Format::Rle => rle::write(document),
        Format::Macrocell => macrocell::write(document),
        Format::Plaintext => plaintext::write(document),
        Format::Life105 => life::write_105(document),
        Format::Life106 => life::write_106(document),
    }
}

/// A document as RLE text, as the clipboard holds it: without the file that defines its rule.
pub fn to_rle(document: &Document) -> Result<String> {
    String::from_utf8(rle::write_without_rule_file(document)?).map_err(Error::invalid)
}

/// Saves in the format of the path's extension, compressed if that ends in `.gz`.
pub fn save(document: &Document, path: &Path) -> Result<()> {
    write_atomically(path, &file_contents(document, path)?)
        .map_err(|error| Error::from(error).in_file(path.display()))
}

/// What [`save`] would write.
pub fn file_contents(document: &Document, path: &Path) -> Result<Vec<u8>> {
    let bytes = write(document, Format::from_path(path)?);
    let bytes = bytes.map_err(|error| error.in_file(path.display()))?;
    if !is_gzip_path(path) {
        return Ok(bytes);
    }
    let mut encoder = GzEncoder::new(Vec::new(), Compression::new(4));
    encoder.write_all(&bytes)?;
    Ok(encoder.finish()?)
}

/// Replaces a file's contents so that a crash or a full disk leaves the old file whole.
///
/// A link is followed, and a read-only file is refused.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    match target.metadata() {
        // Renaming over a pipe or a device would replace it.
        Ok(existing) if !existing.is_file() => return std::fs::write(&target, bytes),
        Ok(existing) if existing.permissions().readonly() => {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        _ => {}
    }
    let mut file = AtomicWriteFile::open(&target)?;
    file.write_all(bytes)?;
    file.commit()
}

fn is_gzip_path(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

/// In lower case; empty if there is none.
pub(crate) fn extension_under_gzip(path: &Path) -> String {
    let name =
        if is_gzip_path(path) { Path::new(path.file_stem().unwrap_or_default()) } else { path };
    name.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
