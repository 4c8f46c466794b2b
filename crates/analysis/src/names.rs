//! What people call things.

use lidka_engines::{Options, Stop};
use lidka_formats::library::{self, Behaviour, Entry};
use lidka_pattern::{Transform, World};
use lidka_rules::Rule;

use crate::Result;
use crate::growth::UNIDENTIFIED;
use crate::matching::{Needle, find};
use crate::orbit::Motion;
use crate::run::{Run, population};

const LIFE: &str = "B3/S23";

/// An apgcode and its name on each line.
const LIFE_NAMES: &str = include_str!("names.txt");

/// The everyday name for an apgcode, such as `block` for `xs4_33`.
///
/// A code names different things in different rules, so outside Life only small objects, which
/// are known by their shapes, have names.
pub fn common_name(rule: &Rule, apgcode: &str) -> Option<String> {
    let listed = LIFE_NAMES.lines().find_map(|line| line.strip_prefix(apgcode)?.strip_prefix(' '));
    let is_known_by_shape = ["xs", "xp2_", "xq4_"].iter().any(|prefix| apgcode.starts_with(prefix));
    if let Some(name) = listed.filter(|_| rule.name() == LIFE || is_known_by_shape) {
        return Some(name.into());
    }
    if let Some((period, _)) = apgcode.strip_prefix("yl").and_then(|rest| rest.split_once('_')) {
        return Some(format!("linear growth of period {period}"));
    }
    let kind = match apgcode {
        "zz_REPLICATOR" => "replicator-like growth",
        "zz_LINEAR" => "irregular linear growth",
        "zz_EXPLOSIVE" => "explosive growth",
        "zz_QUADRATIC" => "quadratic growth",
        UNIDENTIFIED => "not seen to settle",
        _ => return None,
    };
    Some(kind.into())
}

/// The name of an object that `world` is one phase of.
pub(crate) fn name_of_object(world: &World, apgcode: &str) -> Option<String> {
    // Life's built-in objects are all listed by code.
    let built_in = || (world.rule.name() != LIFE).then(|| name_of_start(world)).flatten();
    common_name(&world.rule, apgcode).or_else(built_in)
}

fn entries_for(rule: &Rule) -> impl Iterator<Item = &'static Entry> {
    library::all().iter().filter(|entry| entry.rule == rule.name())
}

/// The name of the built-in pattern that `world` is, in any orientation.
pub(crate) fn name_of_start(world: &World) -> Option<String> {
    const LARGEST_BUILT_IN: u64 = 1000;
    let cells = population(&world.pattern);
    if cells > LARGEST_BUILT_IN {
        return None;
    }
    let looks = Transform::ALL.map(|turn| world.pattern.transformed(turn).fingerprint());
    let is_it = |entry: &&Entry| {
        let pattern = entry.document().world.pattern;
        population(&pattern) == cells && looks.contains(&pattern.fingerprint())
    };
    entries_for(&world.rule).find(is_it).map(|entry| entry.name.into())
}

/// The name of the built-in gun or puffer that shows up in `world` at some phase of `motion`.
pub(crate) fn name_of_source(world: &World, motion: Motion, stop: &Stop) -> Result<Option<String>> {
    for entry in entries_for(&world.rule) {
        let (Behaviour::Fires { period } | Behaviour::Puffs { period, .. }) = entry.behaviour
        else {
            continue;
        };
        if u64::from(period) != motion.period {
            continue;
        }
        let needle = Needle::isolated(entry.document().world.pattern, 1);
        let needles = Transform::ALL.map(|turn| needle.transformed(turn));
        let mut run = Run::new(world, &Options::default(), stop)?;
        for _ in 0..period {
            let pattern = run.pattern()?;
            for needle in &needles {
                if !find(&pattern, needle)?.is_empty() {
                    return Ok(Some(entry.name.into()));
                }
            }
            run.advance(1)?;
        }
    }
    Ok(None)
}
