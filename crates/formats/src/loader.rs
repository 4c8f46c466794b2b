//! From a name, a path or bytes to a document.

use std::borrow::Cow;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lidka_rules::{Rule, Topology};

use crate::archive::{self, Bundle, read_limited};
use crate::detect::{Syntax, detect};
use crate::draft::Draft;
use crate::error::quoted;
use crate::rule_files::RuleFiles;
use crate::save::extension_under_gzip;
use crate::{
    Document, Error, ErrorKind, Result, apgcode, config_folder, golly_folders, image, library,
    life, limits, macrocell, mcell, nearest, plaintext, rle,
};

/// The extensions that pattern files usually have, for file dialogs.
pub const READ_EXTENSIONS: [&str; 11] =
    ["rle", "mc", "cells", "lif", "life", "mcl", "l", "png", "gif", "zip", "gz"];

/// The built-in name for a board with no cells.
const EMPTY: &str = "empty";

/// Whether a file's name suggests a pattern. Reading goes by content alone.
pub fn is_pattern_path(path: &Path) -> bool {
    READ_EXTENSIONS.contains(&extension_under_gzip(path).as_str())
}

/// Reads a pattern in any format, touching no path: for uploads and the clipboard.
pub fn read(bytes: &[u8]) -> Result<Document> {
    Loader::default().read(bytes)
}

/// Reads patterns, with the user's choice of rule and grid. The default looks in no rule folder.
///
/// ```
/// use lidka_formats::Loader;
///
/// let mut loader = Loader::default();
/// loader.rule = Some(loader.find_rule("B36/S23:T20,20")?.into());
/// let centred = loader.resolve("glider")?.world.pattern.bounds().expect("it has cells");
/// assert_eq!(centred.x, (-1).into());
/// # Ok::<(), lidka_formats::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Loader {
    /// Replaces the rule, and the grid, that a file names.
    pub rule: Option<Arc<Rule>>,
    /// For files that name no rule; Life if `None`.
    pub fallback_rule: Option<Arc<Rule>>,
    /// The grid for a rule that has none.
    pub board: Option<Topology>,
    /// Searched in order for rule files that are not inside or beside the pattern.
    pub rule_folders: Vec<PathBuf>,
}

/// Where some bytes came from, which is also where their rule file may be.
#[derive(Clone, Copy, Default)]
struct Source<'a> {
    folder: Option<&'a Path>,
    /// Which pattern to take from a zip.
    member: Option<&'a str>,
}

impl Loader {
    /// A loader that looks in the user's rule folder, and then in any Golly's.
    pub fn installed() -> Self {
        let own = config_folder().map(|folder| folder.join("rules"));
        let golly = golly_folders().into_iter().map(|folder| folder.join("Rules"));
        Self { rule_folders: own.into_iter().chain(golly).collect(), ..Self::default() }
    }

    /// Opens a file, standard input (`-`), a built-in pattern, an apgcode or RLE text.
    pub fn resolve(&self, pattern: &str) -> Result<Document> {
        if pattern == "-" {
            let read = || self.read(&read_limited(io::stdin().lock(), 0, limits::FILE_BYTES)?);
            return read().map_err(|error| error.in_file("standard input"));
        }
        let path = Path::new(pattern);
        if path.exists() && !path.is_dir() || zip_member(path).is_some() {
            return self.open(path);
        }
        if pattern.trim_end().ends_with('!') {
            return self.read(pattern.as_bytes());
        }
        match self.resolve_name(pattern) {
            Err(error) if error.kind() == ErrorKind::NotFound => match path.try_exists() {
                Ok(false) => Err(no_such_file(pattern)),
                _ => self.open(path),
            },
            named => named,
        }
    }

    /// A built-in pattern, `empty` or an apgcode; never a file.
    pub fn resolve_name(&self, name: &str) -> Result<Document> {
        let name = name.trim();
        if name.eq_ignore_ascii_case(EMPTY) {
            self.finish(Draft::default(), None, None)
        } else if let Some(entry) = library::find(name) {
            entry.load(self)
        } else if apgcode::has_prefix(name) && !name.contains('.') {
            self.read(name.as_bytes())
        } else {
            let cause = format!("no built-in pattern is called {}", quoted(name));
            Err(not_found(cause, nearest_name(name)))
        }
    }

    /// Opens a file. `bundle.zip/gun.rle` picks one pattern from a zip.
    pub fn open(&self, path: &Path) -> Result<Document> {
        let (path, member) = zip_member(path).map_or((path, None), |(zip, name)| (zip, Some(name)));
        let open = || {
            if path.is_dir() {
                return Err(io::Error::new(io::ErrorKind::IsADirectory, "this is a folder").into());
            }
            let file = File::open(path)?;
            let bytes = read_limited(&file, file.metadata()?.len(), limits::FILE_BYTES)?;
            self.read_from(&bytes, Source { folder: path.parent(), member: member.as_deref() })
        };
        open().map_err(|error| error.in_file(path.display()))
    }

    /// Reads a pattern in any format. The only files that it opens are in `rule_folders`.
    pub fn read(&self, bytes: &[u8]) -> Result<Document> {
        self.read_from(bytes, Source::default())
    }

    /// Reads a rule string or name, looking in `rule_folders` if it is not built in.
    pub fn find_rule(&self, text: &str) -> Result<Rule> {
        self.rule_files(None, None).parse(text)
    }

    fn read_from(&self, bytes: &[u8], source: Source<'_>) -> Result<Document> {
        let chosen = self.rule.as_ref().or(self.fallback_rule.as_ref());
        let many_states = chosen.is_some_and(|rule| rule.states() > 2);
        if !archive::is_zip(bytes) {
            return self.finish(draft(bytes, many_states)?, None, source.folder);
        }
        let bundle = Bundle::new(bytes)?;
        let name = bundle.choose(source.member)?;
        let read = || {
            let draft = draft(&bundle.extract(&name, limits::FILE_BYTES)?, many_states)?;
            self.finish(draft, Some(&bundle), source.folder)
        };
        read().map_err(|error| error.in_file(name.escape_debug()))
    }

    /// Settles the rule, and places the cells on its grid.
    fn finish(
        &self,
        draft: Draft,
        bundle: Option<&Bundle<'_>>,
        folder: Option<&Path>,
    ) -> Result<Document> {
        let mut files = self.rule_files(bundle, folder);
        files.texts.splice(..0, draft.rule_file.as_deref());
        let mut rule = match (&self.rule, &draft.rule, &self.fallback_rule) {
            (Some(rule), ..) | (None, None, Some(rule)) => Arc::clone(rule),
            (None, Some((text, line)), _) => {
                files.parse(text).map_err(|error| error.on_line(*line))?.into()
            }
            (None, None, None) => files.parse(Rule::life().name())?.into(),
        };
        if let (Some(board), Topology::Open) = (self.board, rule.topology()) {
            rule = rule.on_grid(board)?.into();
        }
        draft.finish(rule)
    }

    fn rule_files<'a>(
        &'a self,
        bundle: Option<&'a Bundle<'a>>,
        folder: Option<&'a Path>,
    ) -> RuleFiles<'a> {
        let folders = folder.into_iter().chain(self.rule_folders.iter().map(PathBuf::as_path));
        // Cells copied from the current pattern name its rule, but do not carry the file.
        let texts = self.fallback_rule.iter().filter_map(|rule| rule.source());
        RuleFiles { texts: texts.collect(), bundle, folders: folders.collect() }
    }
}

/// Reads anything but a zip.
fn draft(bytes: &[u8], many_states: bool) -> Result<Draft> {
    const SNIFFED_BYTES: usize = 4096;
    let bytes = match bytes.starts_with(archive::GZIP_MAGIC) {
        true => Cow::Owned(archive::gunzip(bytes)?),
        false => Cow::Borrowed(bytes),
    };
    if bytes.len() > limits::FILE_BYTES {
        return Err(archive::too_long(limits::FILE_BYTES));
    }
    if let Some(picture) = image::read(&bytes) {
        return picture;
    }
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    // Some programs pad a file with zero bytes.
    let text = text.trim_end_matches('\0');
    if text.bytes().take(SNIFFED_BYTES).any(|byte| byte == 0) {
        return Err(Error::invalid(
            "this is not a pattern: it holds binary data of no known format",
        ));
    }
    let found = detect(text, many_states)?;
    match found.syntax {
        Syntax::Rle => rle::read(&found),
        Syntax::Macrocell => macrocell::read(&found),
        Syntax::Plaintext => plaintext::read(&found),
        Syntax::Life => life::read(&found),
        Syntax::MCell => mcell::read(&found),
        Syntax::Apgcode => apgcode::read(&found),
    }
}

/// Splits a path that goes on past a zip file.
fn zip_member(path: &Path) -> Option<(&Path, String)> {
    let is_zip = |path: &&Path| extension_under_gzip(path) == "zip" && path.is_file();
    let zip = path.ancestors().skip(1).find(is_zip)?;
    let parts: Vec<_> =
        path.strip_prefix(zip).ok()?.iter().map(|part| part.to_string_lossy()).collect();
    Some((zip, parts.join("/")))
}

fn nearest_name(name: &str) -> Option<&'static str> {
    nearest(name, library::all().iter().map(|entry| entry.id).chain([EMPTY]))
}

/// Suggests a file in the same folder, or else a built-in pattern.
fn no_such_file(pattern: &str) -> Error {
    const MOST_FILES_COMPARED: usize = 20_000;
    let path = Path::new(pattern);
    let folder = path.parent().unwrap_or(path);
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let neighbours: Vec<String> = (Path::new(".").join(folder).read_dir().into_iter().flatten())
        .take(MOST_FILES_COMPARED)
        .filter_map(|entry| entry.ok()?.file_name().into_string().ok())
        .filter(|name| is_pattern_path(Path::new(name)))
        .collect();
    let file = nearest(&name, neighbours.iter().map(String::as_str))
        .map(|name| folder.join(name).display().to_string());
    let cause = format!("there is no file or built-in pattern called {pattern:?}");
    not_found(cause, file.as_deref().or_else(|| nearest_name(pattern)))
}

fn not_found(cause: String, suggestion: Option<&str>) -> Error {
    let hint = suggestion.map(|name| format!("; did you mean {name:?}?")).unwrap_or_default();
    Error::new(ErrorKind::NotFound, cause + &hint)
}
