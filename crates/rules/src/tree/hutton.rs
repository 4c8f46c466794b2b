//! Hutton's variant of Nobili's automaton.
//!
//! A single ordinary wire can build and then retract, and builds relative to its own heading.
//! While it writes, its tip stays excited so that the new cell can tell that heading: an excited
//! ordinary tip stands for a 1 and an excited special tip for a 0.

use super::von_neumann::Kind::{Ordinary, Special};
use super::von_neumann::{Arrow, Cell, Sides};

const AHEAD: u8 = 0;
const LEFT: u8 = 1;
const BACK: u8 = 2;
const RIGHT: u8 = 3;

pub(super) fn next(cell: Cell, sides: &Sides) -> Cell {
    match cell {
        Cell::Ground if sides.pulse(Ordinary) => Cell::Sensitised(1),
        Cell::Ground => writer(sides).map_or(cell, |tip| Cell::quiet(Ordinary, tip.heading)),
        Cell::Sensitised(bits) => built(2 * bits + u8::from(sides.pulse(Ordinary)), writer(sides)),
        Cell::Arrow(arrow) if arrow.kind == Special => special(arrow, sides),
        _ if sides.pulse(Special) => Cell::Ground,
        Cell::Arrow(arrow) => ordinary(arrow, sides),
        Cell::Crossing { .. } => sides.crossed(),
        Cell::QUIET_CONFLUENT if (sides.inputs().count(), sides.outputs().count()) == (2, 2) => {
            sides.crossed()
        }
        Cell::Confluent { held, .. } => {
            Cell::Confluent { held: sides.all_inputs_on(), firing: held }
        }
    }
}

fn writer(sides: &Sides) -> Option<Arrow> {
    sides.inputs().find(|arrow| arrow.excited)
}

fn built(bits: u8, writer: Option<Arrow>) -> Cell {
    let (kind, turn) = match bits {
        ..=0b1000 => return Cell::Sensitised(bits),
        0b1001 => (Ordinary, BACK),
        0b1010 => (Ordinary, RIGHT),
        0b1011 => (Special, AHEAD),
        0b1100 => (Special, LEFT),
        0b1101 => (Special, BACK),
        0b1110 => (Special, RIGHT),
        0b1111 => return Cell::QUIET_CONFLUENT,
        0b10000 => (Ordinary, AHEAD),
        _ => (Ordinary, LEFT),
    };
    // No working machine has two writers or none. Those cases follow Golly, which defines the rule.
    match (bits, writer) {
        (0b1011, Some(tip)) if tip.kind == Special => Cell::from_state(25 + tip.heading),
        (_, Some(tip)) => Cell::quiet(kind, tip.heading + turn),
        (0b1010, None) => Cell::from_state(7),
        (0b1100, None) => Cell::from_state(17),
        (0b1110, None) => Cell::from_state(15),
        (_, None) => Cell::from_state(8),
    }
}

fn ordinary(arrow: Arrow, sides: &Sides) -> Cell {
    let Arrow { excited, heading, .. } = arrow;
    let fed = sides.feed(arrow);
    match (sides.toward(heading), excited) {
        // A confluent cell is finished, and the next pulse starts on the cell that we leave.
        (Cell::Sensitised(0b111), true) if fed => Cell::Sensitised(1),
        (Cell::Sensitised(0b111), true) => Cell::Ground,
        // A 1 after a finished arrow retracts the tip.
        (Cell::Sensitised(0b1000), _)
        | (Cell::Sensitised(0b100), true)
        | (Cell::Sensitised(0b101), false)
        | (Cell::Arrow(Arrow { kind: Special, excited: false, .. }), _)
            if fed =>
        {
            Cell::Ground
        }
        (Cell::Ground | Cell::Sensitised(..=0b11), true) if !fed => {
            Cell::Arrow(Arrow { kind: Special, ..arrow })
        }
        _ => Cell::Arrow(Arrow { excited: fed, ..arrow }),
    }
}

fn special(arrow: Arrow, sides: &Sides) -> Cell {
    let is_tip = arrow.excited && sides.ordinary_inputs().next().is_some();
    match (sides.toward(arrow.heading), sides.pulse(Ordinary)) {
        (Cell::Sensitised(..=0b100), one) if is_tip => {
            Cell::Arrow(Arrow { kind: if one { Ordinary } else { Special }, ..arrow })
        }
        (Cell::Sensitised(_), false) if is_tip => Cell::quiet(Ordinary, arrow.heading),
        (Cell::Ground, _) if arrow.excited => {
            Cell::Arrow(Arrow { excited: sides.pulse(Special), ..arrow })
        }
        (_, true) => Cell::Ground,
        (_, false) => Cell::Arrow(Arrow { excited: sides.feed(arrow), ..arrow }),
    }
}
