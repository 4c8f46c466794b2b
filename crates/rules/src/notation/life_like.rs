//! B/S, Generations, MAP and Wolfram rules, and History and its kin on top of them.

use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};
use base64::{Engine, alphabet};

use super::Cursor;
use super::hensel::Conditions;
use crate::looks::Looks;
use crate::tree::Overlay;
use crate::{LocalRule, NeighbourhoodTable, Rule, RuleError, Tiling, Transition, TreeRule};

const BASE64: GeneralPurpose =
    GeneralPurpose::new(&alphabet::STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));

struct Neighbourhood {
    suffix: &'static str,
    /// The bits of a table index that matter, the centre among them.
    cells: usize,
    map_length: usize,
    tiling: Tiling,
}

const MOORE: Neighbourhood =
    Neighbourhood { suffix: "", cells: 0b111_111_111, map_length: 86, tiling: Tiling::Square };
const HEXAGONAL: Neighbourhood =
    Neighbourhood { suffix: "H", cells: 0b110_111_011, map_length: 22, tiling: Tiling::Hexagonal };
const VON_NEUMANN: Neighbourhood =
    Neighbourhood { suffix: "V", cells: 0b010_111_010, map_length: 6, tiling: Tiling::Square };

/// A rule as written, before B0 is dealt with.
struct Written {
    name: String,
    table: NeighbourhoodTable,
    states: u16,
    kind: Neighbourhood,
}

pub(super) fn parse(cursor: &mut Cursor, overlay: Option<Overlay>) -> Result<Rule, RuleError> {
    let start = cursor.clone();
    let Written { name, table, states, kind } = if cursor.eat("Life") {
        births_and_survivals(&mut Cursor::new("B3/S23", 0, usize::MAX))?
    } else if cursor.eat("MAP") {
        map(cursor)?
    } else if overlay.is_none() && cursor.eat("W") {
        wolfram(cursor)?
    } else {
        births_and_survivals(cursor)?
    };
    cursor.finish()?;
    let Neighbourhood { cells, tiling, .. } = kind;

    if table.get(0) && (states > 2 || overlay.is_some()) {
        let mut zero = start;
        let rest = zero.rest().to_ascii_lowercase();
        zero.skip(rest.find("b0").or(rest.find("/0")).map_or(0, |offset| offset + 1));
        return Err(zero.error("only plain two-state rules can have births with no neighbours"));
    }
    let Some(overlay) = overlay else {
        let transition = Transition::Local(LocalRule::new(table, states));
        return Ok(Rule::new(name, transition, Looks::tiled(tiling)).seeing(cells));
    };
    if states > 2 {
        return Err(cursor.error(format!("{} needs a two-state rule", overlay.suffix())));
    }
    let name = format!("{}{}", if name == "B3/S23" { "Life" } else { &name }, overlay.suffix());
    let transition = Transition::Tree(TreeRule::overlaid(overlay, table, cells));
    Ok(Rule::new(name, transition, Looks { tiling, ..overlay.looks() }).seeing(cells))
}

fn state_count(cursor: &mut Cursor) -> Result<u16, RuleError> {
    Ok(cursor.number("the number of states", 2..=256)? as u16)
}

/// `B3/S23`, `23/3`, `345/2/4`, `B2/S/C3`, `g3b2s` and the like.
fn births_and_survivals(cursor: &mut Cursor) -> Result<Written, RuleError> {
    let kind = [HEXAGONAL, VON_NEUMANN].into_iter().find(|kind| cursor.cut_suffix(kind.suffix));
    let kind = kind.unwrap_or(MOORE);
    let neighbours = kind.cells.count_ones() - 1;
    let leading_states = if cursor.eat("G") { Some(state_count(cursor)?) } else { None };

    let label = |cursor: &mut Cursor| ["B", "S"].into_iter().find(|label| cursor.eat(label));
    let separator = |cursor: &mut Cursor| cursor.eat("/") || cursor.eat("_");
    let first_label = label(cursor);
    let first = Conditions::parse(cursor, neighbours)?;
    let separated = separator(cursor);
    let second_start = cursor.clone();
    let second_label = label(cursor);
    if first_label.is_some() && first_label == second_label {
        return Err(second_start.error("expected one B and one S"));
    }
    if first_label.or(second_label).is_none() && !separated {
        return Err(cursor.error("expected births and survivals, as in B3/S23"));
    }
    let second = Conditions::parse(cursor, neighbours)?;
    let births_first = first_label == Some("B") || second_label == Some("S");
    let (births, survivals) = if births_first { (first, second) } else { (second, first) };

    let states = match leading_states {
        Some(states) => states,
        None if separator(cursor) => {
            cursor.take(1, |letter| b"CcGg".contains(letter));
            state_count(cursor)?
        }
        None => 2,
    };
    let table = NeighbourhoodTable::from_fn(|index| {
        let conditions = if index & NeighbourhoodTable::CENTRE == 0 { births } else { survivals };
        conditions.contains(gather(index & kind.cells, [7, 6, 3, 0, 1, 2, 5, 8]) as u8)
    });
    let (births, survivals, suffix) = (births.canonical(), survivals.canonical(), kind.suffix);
    let name = match states {
        2 => format!("B{births}/S{survivals}{suffix}"),
        _ => format!("{survivals}/{births}/{states}{suffix}"),
    };
    Ok(Written { name, table, states, kind })
}

/// Packs the given bits of `index` together, the first of them highest.
fn gather(index: usize, bits: impl IntoIterator<Item = usize>) -> usize {
    bits.into_iter().fold(0, |packed, bit| packed << 1 | index >> bit & 1)
}

fn map(cursor: &mut Cursor) -> Result<Written, RuleError> {
    let is_data = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/".contains(byte);
    // A slash is data too, so only the length tells where a count of states begins.
    let length = cursor.clone().take(usize::MAX, is_data).len();
    let kind = [VON_NEUMANN, HEXAGONAL].into_iter().find(|kind| length <= kind.map_length + 4);
    let kind = kind.unwrap_or(MOORE);
    let data = cursor.take(kind.map_length, is_data);
    let bytes = BASE64.decode(data).ok().filter(|_| data.len() == kind.map_length);
    let bytes = bytes.ok_or_else(|| cursor.error("MAP takes 86, 22 or 6 characters of base64"))?;
    cursor.eat("==");

    let mut name = format!("MAP{}", BASE64.encode(&bytes));
    let mut states = 2;
    if cursor.eat("/") {
        states = state_count(cursor)?;
        name += &format!("/{states}");
    }
    let table = NeighbourhoodTable::from_fn(|index| {
        let bit = gather(index, (0..9).rev().filter(|bit| kind.cells >> bit & 1 == 1));
        bytes[bit / 8] << (bit % 8) & 0x80 != 0
    });
    Ok(Written { name, table, states, kind })
}

fn wolfram(cursor: &mut Cursor) -> Result<Written, RuleError> {
    let start = cursor.clone();
    let number = cursor.number("Wolfram's rule number", 0..=254)?;
    if number % 2 == 1 {
        return Err(start.error("an odd rule number would bring all of empty space to life"));
    }
    let table = NeighbourhoodTable::from_fn(|index| {
        index & NeighbourhoodTable::CENTRE != 0 || number >> (index >> 6) & 1 == 1
    });
    Ok(Written {
        name: format!("W{number}"),
        table,
        states: 2,
        kind: Neighbourhood { cells: 0b111_010_000, ..MOORE },
    })
}
