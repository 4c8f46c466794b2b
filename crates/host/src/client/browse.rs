//! The window's folder browser and its recent files.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lidka_formats::{golly_folders, is_pattern_path, write_atomically};
use lidka_session::protocol::{FileEntry, Files};
use lidka_session::{Refusal, Result};
use serde::{Deserialize, Serialize};

use super::Client;
use crate::Settings;

const VERSION: u32 = 1;
const MOST_RECENT: usize = 12;

#[derive(Serialize, Deserialize)]
struct RecentFile {
    version: u32,
    paths: Vec<PathBuf>,
}

fn list_path(settings: &Settings) -> Option<PathBuf> {
    Some(settings.state_folder.as_ref()?.join("recent.json"))
}

fn recent_paths(settings: &Settings) -> Vec<PathBuf> {
    let read = || serde_json::from_slice::<RecentFile>(&fs::read(list_path(settings)?).ok()?).ok();
    let mut paths =
        read().filter(|file| file.version == VERSION).map(|file| file.paths).unwrap_or_default();
    paths.retain(|path| path.is_file());
    paths
}

/// Puts a file first among the recent ones. The list is only a convenience, so failing to write it
/// is not worth a message.
pub(crate) fn remember_file(settings: &Settings, path: &Path) -> Option<()> {
    let (list, path) = (list_path(settings)?, std::path::absolute(path).ok()?);
    let older = recent_paths(settings).into_iter().filter(|older| *older != path);
    let paths = [path.clone()].into_iter().chain(older).take(MOST_RECENT).collect();
    fs::create_dir_all(list.parent()?).ok()?;
    write_atomically(&list, &serde_json::to_vec(&RecentFile { version: VERSION, paths }).ok()?).ok()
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
        self.files().recent = recent_paths(self.host().settings()).into_iter().map(entry).collect();
    }

    fn files(&mut self) -> &mut Files {
        Arc::make_mut(self.view.files.get_or_insert_default())
    }
}
