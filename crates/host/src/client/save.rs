//! Saving patterns and pictures: to a path in the window, and as a download in the page.

use std::path::{Path, PathBuf};

use lidka_formats::{Format, write_atomically};
use lidka_pattern::World;
use lidka_render::Picture;
use lidka_session::protocol::{Effect, FileFormat, JobKind, PictureFormat, PictureOptions};
use lidka_session::{Refusal, Result};

use super::Client;
use super::questions::Pending;
use crate::{Role, work};

/// A file waits in memory until its page is ready for it, and every visitor may ask for several.
const LARGEST_DOWNLOAD: usize = 64 << 20;
const LONGEST_FILE_STEM: usize = 80;
const PICTURE_TYPES: [(PictureFormat, &str, &str); 3] = [
    (PictureFormat::Png, "png", "image/png"),
    (PictureFormat::Svg, "svg", "image/svg+xml"),
    (PictureFormat::Gif, "gif", "image/gif"),
];

/// What is to be written once the user has chosen where.
pub(super) enum Saving {
    Pattern { format: Format, then: Option<Pending> },
    Picture(PictureOptions),
}

impl Client {
    /// Answers [`Effect::ChooseFileToSave`]; `None` cancels. The extension picks the format.
    pub fn save_to(&mut self, path: Option<PathBuf>) {
        self.act(|client| match client.saving.take().zip(path) {
            Some((Saving::Pattern { format, then }, path)) => {
                client.write_pattern(format, Some(with_extension(path, format.extension())?), then)
            }
            Some((Saving::Picture(options), path)) => {
                let path = with_extension(path, PICTURE_TYPES[options.format as usize].1)?;
                let extension = path.extension().unwrap_or_default();
                let known = PICTURE_TYPES
                    .iter()
                    .find(|(_, known, _)| extension.eq_ignore_ascii_case(known));
                let (format, ..) = *known.ok_or_else(|| {
                    Refusal::new("A picture's name must end in .png, .svg or .gif.")
                })?;
                client.write_picture(PictureOptions { format, ..options }, Some(path))
            }
            None => Ok(()),
        });
    }

    /// With no format, saves where the pattern was last saved, or else in the one that suits it.
    pub(super) fn save(&mut self, format: Option<FileFormat>, then: Option<Pending>) -> Result {
        let path = self.read(|session| session.paper().path.clone()).filter(|_| format.is_none());
        let format = format.map_or_else(
            || Ok(work::usual_format(&self.world())),
            |format| format.extension().parse(),
        )?;
        match path {
            _ if self.role != Role::Owner => self.write_pattern(format, None, then),
            Some(path) => self.write_pattern(format, Some(path), then),
            None => self.choose_file(format.extension(), Saving::Pattern { format, then }),
        }
    }

    pub(super) fn export(&mut self, options: PictureOptions) -> Result {
        match self.role {
            Role::Owner => {
                self.choose_file(PICTURE_TYPES[options.format as usize].1, Saving::Picture(options))
            }
            _ => self.write_picture(options, None),
        }
    }

    fn choose_file(&mut self, extension: &str, saving: Saving) -> Result {
        self.saving = Some(saving);
        self.ask_front_end(Effect::ChooseFileToSave { name: self.file_name(extension) })
    }

    /// The title, less anything that some file system would mind.
    fn file_name(&self, extension: &str) -> String {
        let title = self.read(|session| session.paper().info().title.to_lowercase());
        let title = if lidka_formats::is_pattern_path(Path::new(&title)) {
            title.split('.').next().unwrap_or_default()
        } else {
            &title
        };
        let words: Vec<_> =
            title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let stem: String = words.join("-").chars().take(LONGEST_FILE_STEM).collect();
        format!("{}.{extension}", if stem.is_empty() { "pattern" } else { &stem })
    }

    fn write_pattern(
        &mut self,
        format: Format,
        path: Option<PathBuf>,
        then: Option<Pending>,
    ) -> Result {
        let (document, version) = self.read(|session| (session.document(), session.version()));
        let (board, name, destination) =
            (self.board(), self.file_name(format.extension()), path.clone());
        let write = move |_: &_| match destination {
            Some(path) => Ok(lidka_formats::save(&document, &path).map(|()| saved_notice(&path))?),
            None => download(name, "text/plain", lidka_formats::write(&document, format)?),
        };
        let is_editor = self.viewer().can_edit();
        self.start_job(JobKind::Save, "Saving", write, move |client, effect| {
            client.effects.push(effect);
            if let Some(path) = &path {
                client.add_recent(path);
            }
            let is_current =
                is_editor && board.universe.update(|state| state.session.mark_saved(version, path));
            then.filter(|_| is_current && client.board().is(&board))
                .map_or(Ok(()), |then| client.go_ahead(then))
        })
    }

    fn write_picture(&mut self, options: PictureOptions, path: Option<PathBuf>) -> Result {
        let (viewer, (_, extension, mime)) =
            (self.viewer(), PICTURE_TYPES[options.format as usize]);
        let world: World = viewer.selected(&self.world());
        let picture = Picture {
            look: viewer.look(),
            cell_size: options.cell_size,
            hexagonal: viewer.camera().is_hexagonal(),
            // A film chooses its own region, so as to follow what moves.
            region: viewer.selection().filter(|_| options.format != PictureFormat::Gif).cloned(),
            size: None,
        };
        let (name, engine) = (self.file_name(extension), self.engine_options());
        let draw = move |job: &super::jobs::Reporter| {
            let bytes = work::picture(&world, &picture, &options, &engine, &job.stop)?;
            let Some(path) = path else {
                return download(name, mime, bytes);
            };
            write_atomically(&path, &bytes)
                .map_err(|error| Refusal(format!("{}: {error}", path.display())))?;
            Ok(saved_notice(&path))
        };
        let queue = Some(self.host().0.drawing.clone());
        self.start_job_in(queue, JobKind::Save, "Drawing the picture", draw, Self::ask_front_end)
    }
}

fn download(name: String, mime: &str, bytes: Vec<u8>) -> Result<Effect> {
    check_fits_page(&bytes).map(|()| Effect::Download { name, mime: mime.into(), bytes })
}

pub(super) fn check_fits_page(bytes: &[u8]) -> Result {
    if bytes.len() > LARGEST_DOWNLOAD {
        return Err(Refusal(format!(
            "That comes to {} MiB, and a page is sent {} MiB at most. Save a pattern as macrocell, \
             or select less for a picture.",
            bytes.len().div_ceil(1 << 20),
            LARGEST_DOWNLOAD >> 20
        )));
    }
    Ok(())
}

/// A file dialog asks before replacing only the name as it was typed.
fn with_extension(path: PathBuf, extension: &str) -> Result<PathBuf> {
    if path.extension().is_some() {
        return Ok(path);
    }
    let path = path.with_extension(extension);
    if path.exists() {
        let name = path.file_name().unwrap_or_default().display();
        return Err(Refusal(format!(
            "Not saved: {name} exists already. To replace it, give its name in full."
        )));
    }
    Ok(path)
}

fn saved_notice(path: &Path) -> Effect {
    Effect::info(format!("Saved {}", path.file_name().unwrap_or_default().display()))
}
