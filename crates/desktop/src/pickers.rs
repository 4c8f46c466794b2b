//! The system's file dialogs, run so that the board goes on moving behind them.

use std::path::PathBuf;
use std::pin::Pin;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use eframe::egui::Context;
use rfd::{AsyncFileDialog, FileHandle};

use crate::desk::Request;

/// Nobody cancels a dialog this quickly. rfd answers as if they had when the desktop offers none.
const TOO_SOON_FOR_A_PERSON: Duration = Duration::from_millis(350);

/// What a path is wanted for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Purpose {
    Open,
    Browse,
    Save { name: String },
}

impl Purpose {
    pub fn title(&self) -> &'static str {
        match self {
            Self::Open => "Open a pattern",
            Self::Browse => "Browse a folder",
            Self::Save { .. } => "Save as",
        }
    }

    /// What follows from a path being chosen, or from none.
    pub fn request(&self, path: Option<PathBuf>) -> Option<Request> {
        match self {
            Self::Save { .. } => Some(Request::SaveTo(path)),
            Self::Open | Self::Browse => path.map(Request::OpenPath),
        }
    }
}

pub enum Picked {
    Path(Option<PathBuf>),
    /// The system showed no dialog.
    Unavailable,
}

/// A dialog that is open.
pub struct Picker {
    pub purpose: Purpose,
    answer: Receiver<Picked>,
}

impl Picker {
    pub fn open(ctx: &Context, purpose: Purpose) -> Self {
        // macOS needs the dialog made on the main thread; any thread may then wait for it.
        let dialog = AsyncFileDialog::new().set_title(purpose.title());
        let chosen: Pin<Box<dyn Future<Output = Option<FileHandle>> + Send>> = match &purpose {
            Purpose::Open => Box::pin(dialog.pick_file()),
            Purpose::Browse => Box::pin(dialog.pick_folder()),
            Purpose::Save { name } => Box::pin(dialog.set_file_name(name).save_file()),
        };
        let ((sender, answer), ctx, opened) = (channel(), ctx.clone(), Instant::now());
        std::thread::spawn(move || {
            let picked = match pollster::block_on(chosen) {
                None if opened.elapsed() < TOO_SOON_FOR_A_PERSON => Picked::Unavailable,
                file => Picked::Path(file.map(PathBuf::from)),
            };
            if sender.send(picked).is_ok() {
                ctx.request_repaint();
            }
        });
        Self { purpose, answer }
    }

    pub fn answer(&self) -> Option<Picked> {
        self.answer.try_recv().ok()
    }
}
