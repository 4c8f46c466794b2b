//! Opening patterns, from wherever they come.

use std::path::Path;

use lidka_formats::{Document, library};
use lidka_pattern::{Pattern, World};
use lidka_rules::Rule;
use lidka_session::protocol::{Effect, JobKind};
use lidka_session::{Link, Refusal, Result};

use super::Client;
use super::questions::Pending;
use crate::Role;

/// Titles a pattern that has no name after its file.
pub(crate) fn named_after(mut document: Document, path: &Path) -> Document {
    if document.metadata.name.is_none() {
        document.metadata.name = path.file_prefix().map(|name| name.to_string_lossy().into_owned());
    }
    document
}

fn is_rule_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("rule"))
}

impl Client {
    /// Opens a pattern or rule file, or lists a folder in [`View::files`](crate::protocol::View).
    /// Only for [`Role::Owner`].
    pub fn open_path(&mut self, path: &Path) {
        let path = path.to_owned();
        self.act(|client| match client.loader() {
            _ if client.role != Role::Owner => {
                Err(Refusal::new("Only the window can open a path."))
            }
            _ if path.is_dir() => client.browse(&path),
            _ if is_rule_file(&path) => {
                client.open_rule(move || Ok(lidka_formats::open_rule_file(&path)?))
            }
            loader => {
                let read = move |_: &_| Ok((named_after(loader.open(&path)?, &path), path));
                client.start_job(JobKind::Open, "Opening", read, |client, (document, path)| {
                    client.add_recent(&path);
                    client.replace_with(document)
                })
            }
        });
    }

    pub(super) fn open_bytes(&mut self, name: String, bytes: Vec<u8>) -> Result {
        if is_rule_file(Path::new(&name)) {
            return self.open_rule(move || Ok(lidka_formats::read_rule_file(&bytes)?));
        }
        let loader = self.loader();
        self.open(move || {
            let document =
                loader.read(&bytes).map_err(|error| Refusal(format!("{name}: {error}")))?;
            Ok(named_after(document, Path::new(&name)))
        })
    }

    pub(super) fn open_text(&mut self, text: String) -> Result {
        if let Some(fragment) = Link::fragment_of(&text) {
            return self.open_link(fragment.into());
        }
        let loader = self.loader_in_rule();
        self.open(move || Ok(loader.read(text.as_bytes())?))
    }

    /// A library pattern comes in its own rule, and an apgcode in the board's.
    pub(super) fn open_named(&mut self, name: String) -> Result {
        let loader =
            if library::find(&name).is_some() { self.loader() } else { self.loader_in_rule() };
        self.open(move || crate::work::named(&loader, &name))
    }

    pub(super) fn open_empty(&mut self) -> Result {
        self.replace_with(World::new(Pattern::empty(), self.world().rule).into())
    }

    pub(super) fn open_link(&mut self, fragment: String) -> Result {
        let loader = lidka_formats::Loader { board: None, ..self.loader() };
        self.start_job(
            JobKind::Open,
            "Opening",
            move |_| Link::read(&fragment, &loader),
            |client, link| {
                client.add_board(client.host().session(client.kind(), link.document))?;
                client.edit(|viewer, session| {
                    viewer.set_camera(link.camera, session);
                    session.go_to("jump", link.generation);
                });
                Ok(())
            },
        )
    }

    fn open(&mut self, read: impl FnOnce() -> Result<Document> + Send + 'static) -> Result {
        self.start_job(JobKind::Open, "Opening", |_| read(), Self::replace_with)
    }

    fn open_rule(&mut self, read: impl FnOnce() -> Result<Rule> + Send + 'static) -> Result {
        self.start_job(
            JobKind::Open,
            "Reading the rule",
            |_| read(),
            |client, rule| client.edit(|viewer, session| viewer.set_rule(rule, session)),
        )
    }

    fn replace_with(&mut self, mut document: Document) -> Result {
        self.effects.extend(document.warnings.drain(..).map(Effect::warning));
        self.ask_before(Pending::Replace(document.into()))
    }
}
