//! Autosave and recovery.
//!
//! Each board has `ID.autosave`, replaced atomically, and holds a lock on `ID.lock` while it lives.
//! The system frees the lock however the process ends, so a file whose lock can be taken is an
//! orphan, and instances that run side by side never touch each other's files.

mod file;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use file::Header;
pub(crate) use file::Saved;
use lidka_formats::Document;
use lidka_session::protocol::Status;
use lidka_session::{Refusal, Result};

use crate::threads::{lock, shielded};
use crate::universe::{Kind, Universe};

const EXTENSION: &str = "autosave";
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 3600);
/// How often a board that only runs is saved. Edits are saved without this wait.
const RUNNING_INTERVAL: Duration = Duration::from_secs(3);
/// A running board waits this many times as long as its last save took.
const TIME_SHARE: u32 = 20;
const LONGEST_TITLE: usize = 60;

pub(crate) struct Autosaver {
    folder: PathBuf,
    run: String,
    /// The boards of the latest run that ended with work unsaved, the last to be touched first.
    offer: Mutex<Vec<Orphan>>,
}

/// A board's part in autosaving.
#[derive(Default)]
pub(crate) struct Slot {
    claim: Option<Claim>,
    /// The revision that the file is up to date with, and whether it was worth keeping.
    covers: Option<(u64, bool)>,
    version: u64,
    next_save: Option<Instant>,
    /// Why the latest autosave did not reach the disk.
    pub failure: Option<Refusal>,
}

/// The right to an autosave file.
struct Claim {
    path: PathBuf,
    _lock: File,
}

/// An autosave that no running board owns.
pub(crate) struct Orphan {
    claim: Claim,
    header: Result<Header>,
}

impl Claim {
    fn new(path: PathBuf) -> Result<Self> {
        let lock = File::create(path.with_extension("lock"))?;
        lock.try_lock()?;
        Ok(Self { path, _lock: lock })
    }

    /// A file that cannot be removed is only offered once more.
    fn delete(self) {
        fs::remove_file(&self.path).ok();
        fs::remove_file(self.path.with_extension("lock")).ok();
    }
}

impl Orphan {
    /// A damaged file is set aside, rather than deleted or offered again.
    pub fn read(&self) -> Result<Saved> {
        Saved::read(&self.claim.path).map_err(|cause| {
            let aside = self.claim.path.with_extension("damaged");
            fs::rename(&self.claim.path, &aside).ok();
            Refusal(format!(
                "The autosave cannot be read ({cause}). It is kept with the others as {}.",
                file_name(&aside)
            ))
        })
    }

    pub fn delete(self) {
        self.claim.delete();
    }
}

impl Autosaver {
    pub fn new(folder: PathBuf, run: String) -> Self {
        Self { offer: latest_orphans(&folder).into(), folder, run }
    }

    fn path(&self, id: &str) -> PathBuf {
        self.folder.join(id).with_extension(EXTENSION)
    }

    /// What is on offer, in words.
    pub fn offer(&self) -> Option<String> {
        let offer = lock(&self.offer);
        let summary = offer
            .first()?
            .header
            .as_ref()
            .map_or("a board whose file may be damaged", |header| &header.summary);
        let more = match offer.len() - 1 {
            0 => String::new(),
            1 => ", and 1 more tab".into(),
            more => format!(", and {more} more tabs"),
        };
        Some(format!("From last time: {summary}{more}."))
    }

    pub fn take_offer(&self) -> Vec<Orphan> {
        std::mem::take(&mut lock(&self.offer))
    }

    /// A visitor's board from an earlier run.
    pub fn private_board(&self, id: &str) -> Option<Saved> {
        let is_id = id.len() == self.run.len() && id.bytes().all(|byte| byte.is_ascii_hexdigit());
        let path = Some(self.path(id))
            .filter(|path| is_id && Header::read(path).is_ok_and(|header| header.private))?;
        Saved::read(&Claim::new(path).ok()?.path).ok()
    }

    /// Brings a board's file up to date, or removes it if there is nothing to lose. Returns `false`
    /// if that was put off. Of failures in a row, only the first is reported.
    pub fn save(&self, universe: &Universe, at_once: bool) -> Result<bool> {
        let mut slot = lock(&universe.autosave);
        let state = universe.state();
        let session = &state.session;
        let has_run = *session.generation() != session.start().generation
            && !session.world().pattern.is_empty();
        let is_kept = state.abandoned != Some(session.version())
            && (universe.kind == Kind::Private || session.is_unsaved() || has_run);
        let covers = Some((session.revision(), is_kept));
        if slot.covers == covers && !(at_once && slot.failure.is_some()) {
            return Ok(true);
        }
        let only_runs =
            (session.is_running() || session.is_travelling()) && session.version() == slot.version;
        if only_runs && !at_once && slot.next_save.is_some_and(|next| Instant::now() < next) {
            return Ok(false);
        }
        (slot.covers, slot.version) = (covers, session.version());
        let start = Document::new(session.start().clone(), session.paper().metadata.clone());
        let saved = Saved { start, reached: session.world().clone() };
        let summary = summary(&session.paper().info().title, &session.status());
        let room = session.room();
        drop(state);

        if !is_kept {
            slot.claim.take().into_iter().for_each(Claim::delete);
            slot.failure = None;
            return Ok(true);
        }
        let started = Instant::now();
        let written = shielded(room, || {
            fs::create_dir_all(&self.folder)?;
            let claim =
                slot.claim.take().map_or_else(|| Claim::new(self.path(&universe.id)), Ok)?;
            saved.write(
                &slot.claim.insert(claim).path,
                &self.run,
                universe.kind == Kind::Private,
                summary,
            )
        });
        slot.next_save =
            Some(Instant::now() + RUNNING_INTERVAL.max(started.elapsed() * TIME_SHARE));
        let had_failed = std::mem::replace(&mut slot.failure, written.clone().err()).is_some();
        if had_failed { Ok(true) } else { written.map(|()| true) }
    }
}

fn summary(title: &str, Status { generation, population, .. }: &Status) -> String {
    let title: String = title.chars().take(LONGEST_TITLE).collect();
    format!(
        "“{title}” at generation {generation}, with {population} cell{}",
        if population == "1" { "" } else { "s" }
    )
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Claims the boards of the latest run that left any, and deletes orphans that are long out of date.
fn latest_orphans(folder: &Path) -> Vec<Orphan> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut files: Vec<_> = entries
        .filter(|entry| entry.path().extension().is_some_and(|extension| extension == EXTENSION))
        .filter_map(|entry| {
            Some((
                entry.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default(),
                entry.path(),
            ))
        })
        .collect();
    files.sort();
    let mut orphans: Vec<Orphan> = Vec::new();
    for (age, path) in files {
        let Ok(claim) = Claim::new(path) else { continue };
        let header = Header::read(&claim.path);
        let run = |header: &Result<Header>| header.as_ref().ok().map(|header| header.run.clone());
        let is_private = header.as_ref().is_ok_and(|header| header.private);
        if age > KEPT_FOR {
            claim.delete();
        } else if !is_private
            && orphans.first().is_none_or(|first| run(&first.header) == run(&header))
        {
            orphans.push(Orphan { claim, header });
        }
    }
    orphans
}
