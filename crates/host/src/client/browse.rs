//! The window's folder browser and its recent files.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lidka_formats::{golly_folders, is_pattern_path};
use lidka_session::protocol::{FileEntry, Files};
use lidka_session::{Refusal, Result};
use serde::{Deserialize, Serialize};

use super::Client;
use crate::Settings;
use crate::remembered::Remembered;

const MOST_RECENT: usize = 12;

#[derive(Default, Serialize, Deserialize)]
struct Recent {
    paths: Vec<PathBuf>,
}

impl Remembered for Recent {
    const FILE_NAME: &str = "recent.json";
}

fn recent_paths(settings: &Settings) -> impl Iterator<Item = PathBuf> {
    Recent::recall(settings).paths.into_iter().filter(|path| path.is_file())
}

/// Puts a file first among the recent ones.
pub(crate) fn remember_file(settings: &Settings, path: &Path) -> Option<()> {
    let path = std::path::absolute(path).ok()?;
    let older = recent_paths(settings).filter(|older| *older != path);
    let paths = [path.clone()].into_iter().chain(older).take(MOST_RECENT).collect();
    Recent { paths }.remember(settings)
}

fn entry(path: PathBuf) -> FileEntry {
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    FileEntry { name, is_folder: path.is_dir(), path }
}

impl Client {
    /// Starts in Golly's patterns, if it is installed.
    pub(super) fn browse_first_folder(&mut self) {
        self.list_recent();
        let golly = golly_folders().into_iter().map(|folder| folder.join("Patterns"));
        golly.chain(std::env::current_dir()).any(|folder| self.browse(&folder).is_ok());
    }

    pub(super) fn browse(&mut self, folder: &Path) -> Result {
        let folder = std::path::absolute(folder)?;
        let listing = fs::read_dir(&folder)
            .map_err(|error| Refusal(format!("{}: {error}", folder.display())))?;
        let mut entries: Vec<_> = listing.flatten().map(|found| entry(found.path())).collect();
        entries.retain(|entry| {
            !entry.name.starts_with('.') && (entry.is_folder || is_pattern_path(&entry.path))
        });
        entries.sort_by_cached_key(|entry| (!entry.is_folder, entry.name.to_lowercase()));
        let parent = folder.parent().map(|parent| FileEntry {
            name: "..".into(),
            path: parent.into(),
            is_folder: true,
        });
        let files = self.files();
        files.entries = parent.into_iter().chain(entries).collect();
        files.folder = Some(folder.display().to_string());
        Ok(())
    }

    pub(super) fn add_recent(&mut self, path: &Path) {
        remember_file(self.host().settings(), path);
        self.list_recent();
    }

    fn list_recent(&mut self) {
        self.files().recent = recent_paths(self.host().settings()).map(entry).collect();
    }

    fn files(&mut self) -> &mut Files {
        Arc::make_mut(self.view.files.get_or_insert_default())
    }
}
