//! Running the program in a scratch home, away from the user's own settings.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// A folder that is both the working directory and the home of each run.
pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The program, with arguments that are split at spaces. Its settings are in `config/lidka`.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lidka"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path()).stdin(Stdio::null());
        command.env("HOME", self.0.path()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        for name in ["XDG_CONFIG_HOME", "APPDATA"] {
            command.env(name, self.path("config"));
        }
        for name in ["XDG_STATE_HOME", "XDG_DATA_HOME", "LOCALAPPDATA"] {
            command.env(name, self.path("state"));
        }
        command
    }

    /// The standard output of a run that must succeed.
    #[track_caller]
    pub fn stdout(&self, arguments: &str) -> String {
        String::from_utf8(self.run(arguments, 0).stdout).unwrap()
    }

    /// The result of a run with `--json`.
    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.stdout(&format!("{arguments} --json"))).unwrap()
    }

    /// The standard error of a run that must exit with `status`.
    #[track_caller]
    pub fn stderr(&self, arguments: &str, status: i32) -> String {
        String::from_utf8(self.run(arguments, status).stderr).unwrap()
    }

    #[track_caller]
    fn run(&self, arguments: &str, status: i32) -> Output {
        let output = self.command(arguments).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(status), "lidka {arguments}\n{stderr}");
        output
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}
