//! The page's copies of Rust's types and tables. `LIDKA_BLESS=1` rewrites them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{env, fs};

use lidka_host::protocol::{Action, View};
use lidka_web::wire::{FromPage, ToPage};
use ts_rs::{Config, TS, TypeVisitor};

const HEADING: &str = "// Generated: run `LIDKA_BLESS=1 cargo test -p lidka-web generated`.\n";

#[derive(Default)]
struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let is_ours = T::output_path().is_some();
        if is_ours && self.by_name.insert(T::ident(&self.config), T::decl(&self.config)).is_none() {
            T::visit_dependencies(self);
        }
    }
}

fn check_fresh(name: &str, lines: impl Iterator<Item = String>) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("page/src/generated").join(name);
    let expected = String::from(HEADING) + &lines.collect::<String>();
    if env::var_os("LIDKA_BLESS").is_some() {
        fs::write(&path, &expected).unwrap();
    }
    let found = fs::read_to_string(&path).unwrap().replace('\r', "");
    assert!(found == expected, "{name} is stale. {HEADING}");
}

#[test]
fn the_types_are_fresh() {
    let mut types = Declarations::default();
    types.visit::<FromPage>();
    types.visit::<ToPage>();
    types.visit::<View>();
    check_fresh("protocol.ts", types.by_name.values().map(|text| format!("\nexport {text}\n")));
}

/// Naming just these icons keeps the other two thousand out of the page.
#[test]
fn the_icons_are_fresh() {
    let names: BTreeSet<_> = Action::TABLE.iter().map(|info| info.icon).collect();
    let capitalise = |word: &str| word[..1].to_uppercase() + &word[1..];
    let lines = names.into_iter().filter(|name| !name.is_empty()).map(|name| {
        let component: String = name.split('-').map(capitalise).collect();
        format!("export {{ {component} as \"{name}\" }} from \"@lucide/vue\";\n")
    });
    check_fresh("icons.ts", lines);
}
