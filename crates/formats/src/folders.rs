//! Where the user's own files and an installed Golly's are kept.

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

/// lidka's folder for `config.toml` and `rules/`: `~/.config/lidka`, or `%APPDATA%\lidka`.
pub fn config_folder() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.config_dir().join("lidka"))
}

/// The folders of any Golly on this machine; each may hold `Rules` and `Patterns`.
pub fn golly_folders() -> Vec<PathBuf> {
    let mut folders = Vec::new();
    if let Ok(home) = etcetera::home_dir() {
        let own = if cfg!(windows) {
            "AppData/Roaming/Golly"
        } else if cfg!(target_os = "macos") {
            "Library/Application Support/Golly"
        } else {
            ".golly"
        };
        folders.push(home.join(own));
    }
    if cfg!(windows) {
        folders.extend(std::env::var_os("ProgramFiles").iter().flat_map(unpacked_in));
    } else if cfg!(target_os = "macos") {
        folders.extend(unpacked_in("/Applications"));
    } else {
        folders.extend(["/usr/local/share/golly", "/usr/share/golly"].map(PathBuf::from));
    }
    folders.retain(|folder| folder.is_dir());
    folders
}

/// Golly has no installer for Windows or macOS; it unpacks into a folder named for its version.
fn unpacked_in(parent: impl AsRef<Path>) -> Vec<PathBuf> {
    let entries = parent.as_ref().read_dir().into_iter().flatten().flatten();
    entries
        .filter(|entry| entry.file_name().to_string_lossy().to_lowercase().starts_with("golly"))
        .map(|entry| entry.path())
        .collect()
}
