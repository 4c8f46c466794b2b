//! Rule strings: reading every spelling, and writing the canonical one.

mod cursor;
mod grid;
mod hensel;
mod larger;
mod life_like;

use crate::tree::{Overlay, Variant};
use crate::{Rule, RuleError, Transition, TreeRule};
use cursor::Cursor;
pub(crate) use grid::parse_grid;

/// Reads the part of `text` before byte `end` as a rule without a grid.
pub(crate) fn parse(text: &str, end: usize) -> Result<Rule, RuleError> {
    let mut cursor = Cursor::new(text, 0, end);
    if cursor.at_end() {
        return Err(cursor.error("expected a rule, such as B3/S23"));
    }
    if let Some(variant) = Variant::named(cursor.rest()) {
        let transition = Transition::Tree(TreeRule::von_neumann(variant));
        return Ok(
            Rule::new(variant.name().into(), transition, variant.looks()).seeing(0b010_111_010)
        );
    }
    if larger::is_attempt(cursor.rest()) {
        return larger::parse(&mut cursor);
    }
    let overlay = Overlay::ALL.into_iter().find(|overlay| cursor.cut_suffix(overlay.suffix()));
    life_like::parse(&mut cursor, overlay)
}

/// Whether `name` was meant as a rule string rather than as the name of a rule file.
pub(crate) fn is_attempt(name: &str) -> bool {
    name.contains(['/', ','])
        || name.starts_with("MAP")
        || matches!(
            name.to_ascii_uppercase().as_bytes(),
            [] | [b'0'..=b'9', ..] | [b'B' | b'S' | b'W' | b'R' | b'G', b'0'..=b'9', ..]
        )
}
