//! Pattern files, and the built-in pattern library.
//!
//! Formats are told apart by content. [`read`] takes bytes and touches no path; a [`Loader`] also
//! opens files, finds rule files and knows the built-in names.
//!
//! ```
//! use lidka_formats::{Format, read, write};
//!
//! let glider = read(b"[code]x = 3, y = 3\nbo$2bo$3o![/code]")?;
//! assert_eq!(write(&glider, Format::Plaintext)?, b".O\n..O\nOOO\n");
//! # Ok::<(), lidka_formats::Error>(())
//! ```

pub mod apgcode;
mod archive;
mod canvas;
mod detect;
mod document;
mod draft;
mod error;
mod folders;
mod image;
pub mod library;
mod life;
pub mod limits;
mod lines;
mod loader;
mod macrocell;
mod mcell;
pub mod number;
mod plaintext;
mod rle;
mod rule_files;
mod runs;
mod save;
mod suggest;

pub use document::{Document, Metadata};
pub use error::{Error, ErrorKind, Result};
pub use folders::{config_folder, golly_folders};
pub use loader::{Loader, READ_EXTENSIONS, is_pattern_path, read};
pub use rule_files::{open_rule_file, read_rule_file, read_text};
pub use save::{Format, file_contents, save, to_rle, write, write_atomically};
pub use suggest::nearest;
