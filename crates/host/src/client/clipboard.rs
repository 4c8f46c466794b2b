//! Cut, copy and paste, and the other edits that need a thread.

use lidka_formats::{Document, Format, number};
use lidka_pattern::{Combine, World};
use lidka_session::protocol::{Effect, JobKind};
use lidka_session::{Clip, Link, Refusal, Result, Session, Viewer};

use super::Client;
use super::save::check_fits_page;
use crate::{Role, work};

impl Client {
    /// A cut clears the cells at once, as they were copied; Undo has them if the copy should fail.
    pub(super) fn copy(&mut self, cut: bool) -> Result {
        let world = self.edit(|viewer, session| {
            let world = session.world().clone();
            if cut {
                session.edit("cut", world.pattern.cleared(&viewer.require_selection()?))?;
            }
            Ok::<_, Refusal>(world)
        })?;
        let clip = self.viewer().clip(&world)?;
        let document = Document::from(clip.world.clone());
        let is_page = self.role != Role::Owner;
        let write = move |_: &_| {
            let text = match work::usual_format(&document.world) {
                Format::Rle => lidka_formats::to_rle(&document)?,
                format => String::from_utf8(lidka_formats::write(&document, format)?)?,
            };
            if is_page {
                check_fits_page(text.as_bytes())?;
            }
            Ok(text)
        };
        self.start_job(JobKind::Save, "Copying", write, |client, text: String| {
            client.copied = Some((text.as_str().into(), clip));
            client.ask_front_end(Effect::WriteClipboard { text })
        })
    }

    pub(super) fn paste(&mut self, text: String) -> Result {
        if let Some(fragment) = Link::fragment_of(&text) {
            return self.open_link(fragment.into());
        }
        // What was copied here needs no parsing, and keeps the margins of its selection.
        if let Some((_, clip)) = self.copied.clone().filter(|(copied, _)| **copied == text) {
            return self.float(clip);
        }
        if text.trim().is_empty() {
            return Err(Refusal::new("The clipboard holds no text."));
        }
        let loader = self.loader_in_rule();
        let read = move |_: &_| Clip::of(work::read_unbounded(&loader, text.as_bytes())?);
        self.start_job(JobKind::Open, "Pasting", read, Self::float)
    }

    pub(super) fn paste_named(&mut self, name: String) -> Result {
        let loader = work::unbounded(&self.loader_in_rule());
        self.start_job(
            JobKind::Open,
            "Pasting",
            move |_| Clip::of(work::named(&loader, &name)?.world),
            Self::float,
        )
    }

    fn float(&mut self, clip: Clip) -> Result {
        self.edit(|viewer, _| viewer.float(clip));
        Ok(())
    }

    /// Runs the selection, or all but the selection, as if nothing else were there.
    pub(super) fn advance_part(&mut self, inside: bool) -> Result {
        let (area, options) = (self.viewer().require_selection()?, self.engine_options());
        let advance = move |world: World, stop: &_| {
            let (selected, rest) = (world.pattern.clipped(&area), world.pattern.cleared(&area));
            let (moving, still) = if inside { (selected, rest) } else { (rest, selected) };
            let moved =
                work::advance(&world.with_pattern(moving), &1u8.into(), &options, stop)?.pattern;
            let (moved, grown) = match moved.bounds() {
                Some(bounds) if inside => (moved, area.union(&bounds)),
                _ => (moved.cleared(&area), area.clone()),
            };
            Ok((world.with_pattern(still.combine(&moved, Combine::Or)), [area, grown]))
        };
        self.edit_in_background("Advancing", advance, |viewer, session, (world, areas)| {
            viewer.move_selection("advance".into(), areas, world, session)
        })
    }

    pub(super) fn rewind(&mut self, generations: &str) -> Result {
        let (by, options) = (number::parse(generations)?, self.engine_options());
        let (Clip { area, .. }, is_selected) =
            (self.viewer().clip(&self.world())?, self.viewer().selection().is_some());
        let rewind = move |world: World, stop: &_| {
            let earlier = work::rewind(
                &world.with_pattern(world.pattern.clipped(&area)),
                &by,
                &options,
                stop,
            )?;
            let bounds = earlier.bounds().unwrap_or_else(|| area.clone());
            Ok((
                world.with_pattern(world.pattern.cleared(&area).combine(&earlier, Combine::Or)),
                [area, bounds],
            ))
        };
        self.edit_in_background("Rewinding", rewind, move |viewer, session, (world, areas)| {
            viewer.reveal(&areas[1]);
            if is_selected {
                viewer.move_selection("rewind".into(), areas, world, session)
            } else {
                session.edit_world("rewind", world)
            }
        })
    }

    /// Pauses, works on the world, and applies the result if the board has not changed meanwhile.
    fn edit_in_background<T: Send + 'static>(
        &mut self,
        label: &str,
        work: impl FnOnce(World, &lidka_engines::Stop) -> Result<T> + Send + 'static,
        apply: impl FnOnce(&mut Viewer, &mut Session, T) -> Result + Send + 'static,
    ) -> Result {
        let (world, revision) = self.edit(|_, session| {
            session.pause();
            (session.world().clone(), session.revision())
        });
        self.start_job(
            JobKind::Edit,
            label,
            |job| work(world, &job.stop),
            move |client, result| {
                client.edit(|viewer, session| {
                    if session.revision() != revision {
                        return Err(Refusal::new(
                            "The board changed meanwhile, so nothing was done.",
                        ));
                    }
                    apply(viewer, session, result)
                })
            },
        )
    }

    pub(super) fn engine_options(&self) -> lidka_engines::Options {
        self.tab().seat.universe().engine_options.clone()
    }
}
