//! gzip files and zip bundles.

use std::io::{self, Cursor, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;
use zip::ZipArchive;

use crate::error::quoted;
use crate::{Error, ErrorKind, Result, is_pattern_path, limits};

pub(crate) const GZIP_MAGIC: &[u8] = b"\x1f\x8b";

pub(crate) fn is_zip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06")
}

/// Reads everything, but no more than `limit` bytes. `expected` is the size, or 0 if unknown.
pub(crate) fn read_limited(source: impl Read, expected: u64, limit: usize) -> Result<Vec<u8>> {
    let limit = limit.min(lidka_pattern::room());
    if expected > limit as u64 {
        return Err(too_long(limit));
    }
    let mut bytes = Vec::with_capacity(expected as usize + 1);
    source.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit { Err(too_long(limit)) } else { Ok(bytes) }
}

pub(crate) fn too_long(limit: usize) -> Error {
    Error::too_large(format!("the file is too large: the limit is {} MiB unpacked", limit >> 20))
}

pub(crate) fn gunzip(bytes: &[u8]) -> Result<Vec<u8>> {
    // The size ends the file, but is nonsense if the file is cut short.
    let stated = bytes.last_chunk().map_or(0, |&size| u32::from_le_bytes(size));
    let limit = limits::FILE_BYTES.min(lidka_pattern::room());
    let expected = u64::from(stated).min(16 * bytes.len() as u64).min(limit as u64);
    read_limited(MultiGzDecoder::new(bytes), expected, limit)
        .map_err(|error| damaged("gzip", error))
}

/// Bytes in memory cannot fail to be read, so what the decoder calls I/O is damage.
fn damaged(format: &str, error: impl Into<Error>) -> Error {
    match error.into() {
        error if error.kind() == ErrorKind::TooLarge => error,
        error => Error::invalid(format!("the {format} data is damaged or cut short: {error}")),
    }
}

/// A zip of patterns and the rule files that they need.
pub(crate) struct Bundle<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    names: Vec<String>,
}

impl<'a> Bundle<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self> {
        let archive = ZipArchive::new(Cursor::new(bytes))
            .map_err(|error| damaged("zip", io::Error::from(error)))?;
        let names = archive
            .file_names()
            .flatten()
            .filter(|name| !name.contains("__MACOSX/") && !file_name(name).starts_with('.'))
            .map(String::from)
            .collect();
        Ok(Self { archive, names })
    }

    /// The name of the pattern to open: `wanted`, or else the only one.
    pub fn choose(&self, wanted: Option<&str>) -> Result<String> {
        if let Some(name) = self.names.iter().find(|name| Some(name.as_str()) == wanted) {
            return Ok(name.clone());
        }
        let mut patterns: Vec<&String> =
            self.names.iter().filter(|name| is_pattern_path(Path::new(name))).collect();
        // Beside a real pattern file, a picture is an illustration.
        let is_picture = |name: &&String| name.ends_with(".png") || name.ends_with(".gif");
        if !patterns.iter().all(is_picture) {
            patterns.retain(|name| !is_picture(name));
        }
        let listed: Vec<String> =
            patterns.iter().take(20).map(|name| format!("{name:?}")).collect();
        let listed = listed.join(", ") + if patterns.len() > 20 { ", ..." } else { "" };
        match (wanted, patterns.as_slice()) {
            (_, []) => Err(Error::invalid("the zip holds no pattern file")),
            (None, [only]) => Ok((*only).clone()),
            (None, _) => Err(Error::invalid(format!(
                "the zip holds {} patterns; open one as FILE.zip/NAME: {listed}",
                patterns.len()
            ))),
            (Some(wanted), _) => Err(Error::new(
                ErrorKind::NotFound,
                format!("the zip has no {}; it holds {listed}", quoted(wanted)),
            )),
        }
    }

    /// The full name of the member called `name`, in whichever folder it is.
    pub fn find(&self, name: &str) -> Option<String> {
        self.names.iter().find(|member| file_name(member) == name).cloned()
    }

    pub fn extract(&self, name: &str, limit: usize) -> Result<Vec<u8>> {
        // Clones share the directory, so this only makes a new cursor.
        let mut archive = self.archive.clone();
        let member = archive
            .by_name(name)
            .map_err(|error| Error::invalid(format!("cannot unpack {}: {error}", quoted(name))))?;
        let size = member.size();
        read_limited(member, size, limit).map_err(|error| damaged("zip", error))
    }
}

fn file_name(member: &str) -> &str {
    member.rsplit(['/', '\\']).next().unwrap_or(member)
}
