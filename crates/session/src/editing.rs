//! Edits as plain functions of patterns.

use std::sync::Arc;

use lidka_formats::number::grouped;
use lidka_pattern::{BigPoint, BigRect, Cell, Combine, Pattern, Transform, World};
use lidka_rules::{Rule, Topology};
use num_bigint::{BigInt, BigUint};

use crate::protocol::PasteMode;
use crate::{Refusal, Result};

/// A line is drawn cell by cell, so one across a far-out view would never finish.
const LONGEST_LINE: u64 = 1 << 18;

/// `board` with `piece`, which fills `area`, pasted on it.
pub fn pasted(board: &Pattern, piece: &Pattern, area: &BigRect, mode: PasteMode) -> Pattern {
    match mode {
        PasteMode::Or => board.combine(piece, Combine::Or),
        PasteMode::Xor => board.combine(piece, Combine::Xor),
        PasteMode::And => {
            board.cleared(area).combine(&board.combine(piece, Combine::And), Combine::Or)
        }
        PasteMode::Copy => board.cleared(area).combine(piece, Combine::Or),
    }
}

/// `board` with the cells of `shape` set to `state`.
pub(crate) fn painted(board: &Pattern, shape: &Pattern, state: u8) -> Pattern {
    match state {
        0 => board.combine(shape, Combine::Subtract),
        _ => board.combine(&shape.map_states(|_| state), Combine::Or),
    }
}

/// The cells of a straight line, both ends included.
pub(crate) fn line(from: &BigPoint, to: &BigPoint) -> Result<Pattern> {
    let short = |&(dx, dy): &(i64, i64)| dx.unsigned_abs().max(dy.unsigned_abs()) <= LONGEST_LINE;
    let (dx, dy) = (to - from).to_i64().filter(short).ok_or_else(|| {
        Refusal(format!(
            "A line can be {} cells long at most. Zoom in to draw.",
            grouped(&LONGEST_LINE)
        ))
    })?;
    let length = dx.abs().max(dy.abs()).max(1);
    let along = |distance: i64, step: i64| (2 * distance * step + length).div_euclid(2 * length);
    let cells = (0..=length).map(|step| Cell { x: along(dx, step), y: along(dy, step), state: 1 });
    Ok(Pattern::from_cells(cells).shifted(from))
}

pub(crate) fn rectangle(area: &BigRect, filled: bool) -> Pattern {
    let solid = Pattern::filled(area, 1);
    if filled || area.width <= 2u8.into() || area.height <= 2u8.into() {
        return solid;
    }
    solid.cleared(&BigRect::new(&area.x + 1, &area.y + 1, &area.width - 2u8, &area.height - 2u8))
}

/// A piece and its area, flipped or turned about the area's centre. Where that centre must move by
/// half a cell, the next quarter turn moves it back, so that nothing drifts.
pub(crate) fn turned(piece: &Pattern, area: &BigRect, transform: Transform) -> (Pattern, BigRect) {
    let image = transform.apply_to_rect(area);
    let slack =
        |old: &BigUint, new: &BigUint| (BigInt::from(old.clone()) - BigInt::from(new.clone())) / 2;
    let margin =
        BigPoint { x: slack(&area.width, &image.width), y: slack(&area.height, &image.height) };
    let shift = &(&area.top_left() + &margin) - &image.top_left();
    (piece.transformed(transform).shifted(&shift), image.shifted(&shift))
}

/// The world under another rule. States that the rule lacks become 1 if they were alive, else 0.
pub fn under_rule(world: &World, rule: Arc<Rule>) -> World {
    let kept = |state: u8| u16::from(state) < rule.states();
    let pattern = if world.rule.states() <= rule.states() {
        world.pattern.clone()
    } else {
        world
            .pattern
            .map_states(|state| if kept(state) { state } else { world.rule.is_alive(state).into() })
    };
    World { pattern, rule, generation: world.generation.clone() }
}

/// The world's live cells, all in state 1, under another rule.
pub(crate) fn alive_under_rule(world: &World, rule: Rule) -> World {
    let pattern = world.pattern.map_states(|state| world.rule.is_alive(state).into());
    World { pattern, rule: Arc::new(rule), generation: world.generation.clone() }
}

/// The cells of a grid that is bounded both ways.
pub(crate) fn grid_area(rule: &Rule) -> Option<BigRect> {
    let Topology::Bounded(grid) = rule.topology() else { return None };
    let (x, y) = grid.corner();
    Some(BigRect::new(x, y, grid.width, grid.height)).filter(|area| !area.is_empty())
}

pub fn centre(area: &BigRect) -> BigPoint {
    &area.top_left() + &BigPoint::new(&area.width >> 1, &area.height >> 1)
}

/// The area with a margin on every side.
pub fn grown(area: &BigRect, margin: u64) -> BigRect {
    BigRect::new(
        &area.x - margin,
        &area.y - margin,
        &area.width + 2 * margin,
        &area.height + 2 * margin,
    )
}

pub fn size_text(area: &BigRect) -> String {
    format!("{} × {}", grouped(&area.width), grouped(&area.height))
}
