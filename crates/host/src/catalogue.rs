//! The lists that never change while lidka runs.

use std::sync::LazyLock;

use lidka_formats::library::{self, Entry};
use lidka_rules::NAMED_RULES;
use lidka_search::Symmetry;
use lidka_session::protocol::{
    Action, Catalogue, FileFormat, FillSymmetry, LibraryEntry, NamedRule, PasteMode, matches,
};

use crate::work::thumbnail;

/// The actions, library, named rules and other fixed lists.
pub fn catalogue() -> &'static Catalogue {
    static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| Catalogue {
        actions: Action::TABLE.into(),
        library: library::all().iter().map(library_entry).collect(),
        rules: NAMED_RULES.iter().map(named_rule).collect(),
        soup_symmetries: Symmetry::ALL.map(|symmetry| symmetry.name().into()).into(),
        fill_symmetries: FillSymmetry::ALL.into(),
        file_formats: FileFormat::ALL.into(),
        paste_modes: PasteMode::ALL.into(),
    });
    &CATALOGUE
}

fn library_entry(entry: &Entry) -> LibraryEntry {
    let (kind, behaviour) = (entry.kind.label(), entry.behaviour.to_string());
    LibraryEntry {
        id: entry.id.into(),
        name: entry.name.into(),
        kind: kind.into(),
        description: entry.description.into(),
        behaviour: if matches(&behaviour, &[kind]) { String::new() } else { behaviour },
        discoverer: entry.discoverer.map(String::from),
        thumbnail: thumbnail(&entry.document().world),
    }
}

fn named_rule(rule: &lidka_rules::NamedRule) -> NamedRule {
    NamedRule {
        name: rule.name.into(),
        rule: rule.rule.into(),
        description: rule.description.into(),
    }
}
