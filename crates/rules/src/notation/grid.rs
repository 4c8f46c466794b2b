//! The grid suffix, such as `:T30,20`.

use std::fmt;

use super::Cursor;
use crate::{Grid, Joins, RuleError, Topology};

const LONGEST_SIDE: u32 = 2_000_000_000;

/// One side as written: `30`, `30*`, `30+5` or `30*+1`.
#[derive(Clone)]
struct Side<'a> {
    length: u32,
    /// Where the twist is written.
    twist: Option<Cursor<'a>>,
    shift: Option<(Cursor<'a>, i32)>,
}

impl<'a> Side<'a> {
    fn parse(cursor: &mut Cursor<'a>, kind: char) -> Result<Self, RuleError> {
        let shortest = u32::from(!matches!(kind, 'p' | 't'));
        let length = cursor.number("the length of a side", shortest..=LONGEST_SIDE)?;
        let twist = Some(cursor.clone()).filter(|_| kind == 'k' && cursor.eat("*"));
        let mut shift = None;
        if let ('t' | 'k', Some(sign @ ('+' | '-'))) = (kind, cursor.peek()) {
            let place = cursor.clone();
            cursor.skip(1);
            let size = cursor.number("a shift", 0..=LONGEST_SIDE)?.cast_signed();
            shift = (size != 0).then_some((place, if sign == '-' { -size } else { size }));
        }
        Ok(Self { length, twist, shift })
    }

    /// The shift, less any whole laps.
    fn net_shift(&self) -> i32 {
        self.shift.as_ref().map_or(0, |(_, shift)| shift % self.length.max(1).cast_signed())
    }
}

/// Reads the suffix whose colon, if there is one, is at byte `colon`.
pub(crate) fn parse_grid(text: &str, colon: usize) -> Result<Topology, RuleError> {
    let mut cursor = Cursor::new(text, (colon + 1).min(text.len()), text.len());
    let kind = match cursor.peek() {
        None => return Ok(Topology::Open),
        Some(kind @ ('p' | 't' | 'k' | 'c' | 's')) => kind,
        Some(_) => return Err(cursor.error("expected a grid: P, T, K, C or S, as in :T64,64")),
    };
    cursor.skip(1);
    let width = Side::parse(&mut cursor, kind)?;
    let second = cursor.clone();
    let height = if cursor.eat(",") && !cursor.at_end() {
        Side::parse(&mut cursor, kind)?
    } else {
        Side { length: width.length, twist: None, shift: None }
    };
    cursor.finish()?;

    let joins = match kind {
        'p' => Joins::Plane,
        't' => torus(&width, &height)?,
        'k' => klein_bottle(&width, &height)?,
        'c' => Joins::CrossSurface,
        _ if width.length == height.length => Joins::Sphere,
        _ => return Err(second.error("a sphere's width and height must be equal")),
    };
    Ok(match (width.length, height.length) {
        (0, 0) => Topology::Open,
        (width, height) => Topology::Bounded(Grid { width, height, joins }),
    })
}

fn torus(width: &Side, height: &Side) -> Result<Joins, RuleError> {
    match (&width.shift, &height.shift) {
        (Some(_), Some((place, _))) => Err(place.error("only one pair of edges can be shifted")),
        (Some((place, _)), _) | (_, Some((place, _))) if width.length.min(height.length) == 0 => {
            Err(place.error("a grid with an infinite side cannot be shifted"))
        }
        _ => Ok(Joins::Torus { shift_x: width.net_shift(), shift_y: height.net_shift() }),
    }
}

fn klein_bottle(width: &Side, height: &Side) -> Result<Joins, RuleError> {
    if let (Some(_), Some(place)) = (&width.twist, &height.twist) {
        return Err(place.error("a Klein bottle has one twist; for two, use a cross-surface (C)"));
    }
    let twist_x = width.twist.is_some();
    let twisted = if twist_x { width } else { height };
    Ok(Joins::Klein { twist_x, shifted: twisted.shift.is_some() && twisted.length % 2 == 0 })
}

/// Prints the suffix with its colon, or nothing for the open plane.
impl fmt::Display for Topology {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::Bounded(Grid { width, height, joins }) = *self else { return Ok(()) };
        let shift = |by: i32| if by == 0 { String::new() } else { format!("{by:+}") };
        match joins {
            Joins::Plane => write!(f, ":P{width},{height}"),
            Joins::Torus { shift_x, shift_y } => {
                write!(f, ":T{width}{},{height}{}", shift(shift_x), shift(shift_y))
            }
            Joins::Klein { twist_x: true, shifted } => {
                write!(f, ":K{width}*{},{height}", shift(shifted.into()))
            }
            Joins::Klein { twist_x: false, shifted } => {
                write!(f, ":K{width},{height}*{}", shift(shifted.into()))
            }
            Joins::CrossSurface => write!(f, ":C{width},{height}"),
            Joins::Sphere => write!(f, ":S{width}"),
        }
    }
}
