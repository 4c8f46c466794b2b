//! Tests of the analyses, through their public interface.

mod census;
mod identify;
mod matching;
mod objects;

use lidka_formats::Loader;
use lidka_pattern::{BigPoint, Combine, World};

/// A built-in name, an apgcode or the text of a pattern file.
fn world(text: &str) -> World {
    let loader = Loader::default();
    let document =
        if text.contains('!') { loader.read(text.as_bytes()) } else { loader.resolve_name(text) };
    document.unwrap().world
}

fn in_rule(rule: &str, text: &str) -> World {
    World::new(world(text).pattern, rule.parse::<lidka_rules::Rule>().unwrap())
}

/// Several patterns in Life, each shifted.
fn scene(parts: &[(&str, i64, i64)]) -> World {
    parts.iter().fold(world("empty"), |scene, &(text, x, y)| {
        let part = world(text).pattern.shifted(&BigPoint::new(x, y));
        scene.with_pattern(scene.pattern.combine(&part, Combine::Or))
    })
}

/// Flies down and to the right.
const GLIDER: &str = "bo$2bo$3o!";
