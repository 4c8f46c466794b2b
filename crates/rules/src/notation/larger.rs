//! Larger than Life in its three notations: LtL, Evans' and HROT.

use std::ops::RangeInclusive;

use super::Cursor;
use crate::looks::Looks;
use crate::{
    LocalRule, NeighbourhoodTable, RangeRule, Rule, RuleError, Shape, Sums, Tiling, Transition,
};

const LONGEST_REACH: u32 = 500;
const LONGEST_GAUSSIAN_RANGE: u32 = 50;
/// Each cell of a listed neighbourhood can cost an addition for every cell of the pattern.
const LONGEST_LISTED_RANGE: u32 = 100;

const SHAPES: [(&str, Shape); 15] = [
    ("M", Shape::Moore),
    ("N", Shape::VonNeumann),
    ("C", Shape::Circular),
    ("2", Shape::Euclidean),
    ("+", Shape::Cross),
    ("X", Shape::Saltire),
    ("*", Shape::Star),
    ("#", Shape::Hash),
    ("B", Shape::Checkerboard),
    ("D", Shape::AlignedCheckerboard),
    ("H", Shape::Hexagonal),
    ("A", Shape::Asterisk),
    ("3", Shape::Tripod),
    ("L", Shape::Triangular),
    ("G", Shape::Gaussian),
];

type Intervals = Vec<RangeInclusive<i32>>;

/// Sums as written, with the place of the greatest in case it proves too great.
#[derive(Default)]
struct List<'a> {
    intervals: Intervals,
    greatest: Option<(i32, Cursor<'a>)>,
}

struct Written<'a> {
    start: Cursor<'a>,
    range: u32,
    states: u16,
    /// The M of LtL notation: whether a live cell counts itself. HROT has none.
    middle: Option<bool>,
    survivals: List<'a>,
    births: List<'a>,
    neighbourhood: Neighbourhood,
}

struct Neighbourhood {
    /// What follows the N.
    text: String,
    shape: Shape,
    tiling: Tiling,
    state_weights: Vec<i32>,
}

pub(super) fn is_attempt(text: &str) -> bool {
    let digits = text.strip_prefix(['R', 'r']);
    digits.unwrap_or(text).starts_with(|c: char| c.is_ascii_digit())
        && (digits.is_some() || text.contains(','))
}

pub(super) fn parse(cursor: &mut Cursor) -> Result<Rule, RuleError> {
    let written = if cursor.eat("R") { lettered(cursor)? } else { evans(cursor)? };
    cursor.finish()?;
    let compiled = written.compile()?;
    let reach = compiled.reach();
    let mut looks = Looks::tiled(written.neighbourhood.tiling);
    looks.fades_to_red = true;
    let seen = |cell: i32| usize::from(compiled.weight(cell % 3 - 1, cell / 3 - 1) != 0);
    let sight = (0..9).fold(0, |sight, cell| sight << 1 | seen(cell));
    let mut rule = Rule::new(written.canonical(), simplest_form(compiled), looks).seeing(sight);
    rule.written_range = Some(reach);
    Ok(rule)
}

/// `5,C0,M1,S34..58,B34..45,NM` or `5,C2,S33-57,B34-45`.
fn lettered<'a>(cursor: &mut Cursor<'a>) -> Result<Written<'a>, RuleError> {
    let start = cursor.clone();
    let range = cursor.number("the range", 1..=LONGEST_REACH)?;
    let field =
        |cursor: &mut Cursor, letter| cursor.expect(",").and_then(|()| cursor.expect(letter));
    field(cursor, "C")?;
    let states = cursor.number("the number of states", 0..=256)?.max(2) as u16;
    cursor.expect(",")?;
    let mut middle = None;
    if cursor.eat("M") {
        middle = Some(cursor.number("M", 0..=1)? == 1);
        cursor.expect(",")?;
    }
    cursor.expect("S")?;
    let survivals = List::parse(cursor, middle.is_some())?;
    field(cursor, "B")?;
    let births = List::parse(cursor, middle.is_some())?;
    let mut neighbourhood = Neighbourhood::moore();
    if cursor.eat(",") && !cursor.at_end() {
        cursor.expect("N")?;
        neighbourhood = Neighbourhood::parse(cursor, range, states)?;
    }
    Ok(Written { start, range, states, middle, survivals, births, neighbourhood })
}

/// `5,34,45,34,58`.
fn evans<'a>(cursor: &mut Cursor<'a>) -> Result<Written<'a>, RuleError> {
    let start = cursor.clone();
    let range = cursor.number("the range", 1..=LONGEST_REACH)?;
    let (mut births, mut survivals) = (List::default(), List::default());
    for list in [&mut births, &mut survivals] {
        cursor.expect(",")?;
        list.parse_interval(cursor, &[","])?;
    }
    let neighbourhood = Neighbourhood::moore();
    Ok(Written { start, range, states: 2, middle: Some(true), survivals, births, neighbourhood })
}

impl<'a> List<'a> {
    fn parse(cursor: &mut Cursor<'a>, single: bool) -> Result<Self, RuleError> {
        let mut list = Self::default();
        if single || cursor.peek_digit().is_some() {
            list.parse_interval(cursor, &["-", ".."])?;
        }
        let mut ahead = cursor.clone();
        while !single && ahead.eat(",") && ahead.peek_digit().is_some() {
            list.parse_interval(&mut ahead, &["-", ".."])?;
            *cursor = ahead.clone();
        }
        list.intervals = merged(list.intervals);
        Ok(list)
    }

    fn parse_interval(&mut self, cursor: &mut Cursor<'a>, to: &[&str]) -> Result<(), RuleError> {
        const GREATEST: u32 = 999_999_999;
        let mut place = cursor.clone();
        let low = cursor.number("a count of neighbours", 0..=GREATEST)?.cast_signed();
        let mut high = low;
        if to.iter().any(|word| cursor.eat(word)) {
            place = cursor.clone();
            high = cursor.number("a count of neighbours", 0..=GREATEST)?.cast_signed();
        }
        if high < low {
            return Err(place.error(format!("the interval ends before its start, {low}")));
        }
        if self.greatest.as_ref().is_none_or(|&(greatest, _)| high > greatest) {
            self.greatest = Some((high, place));
        }
        self.intervals.push(low..=high);
        Ok(())
    }
}

impl Neighbourhood {
    fn moore() -> Self {
        Self {
            text: "M".into(),
            shape: Shape::Moore,
            tiling: Tiling::Square,
            state_weights: vec![],
        }
    }

    fn parse(cursor: &mut Cursor, range: u32, states: u16) -> Result<Self, RuleError> {
        let start = cursor.clone();
        let named = SHAPES.into_iter().find(|(letter, _)| cursor.eat(letter));
        let longest = match &named {
            Some((_, Shape::Gaussian)) => LONGEST_GAUSSIAN_RANGE,
            Some((_, Shape::Triangular)) => LONGEST_REACH / 2,
            Some(_) => LONGEST_REACH,
            None if matches!(cursor.peek(), Some('@' | 'w')) => LONGEST_LISTED_RANGE,
            None => {
                let message = "expected a neighbourhood: M N C 2 + X * # B D H A 3 L G @ or W";
                return Err(cursor.error(message));
            }
        };
        if range > longest {
            return Err(start.error(format!("this neighbourhood's range is {longest} at most")));
        }
        let (shape, tiling, state_weights) = match named {
            Some((_, shape @ (Shape::Hexagonal | Shape::Asterisk | Shape::Tripod))) => {
                (shape, Tiling::Hexagonal, vec![])
            }
            Some((_, Shape::Triangular)) => (Shape::Triangular, Tiling::Triangular, vec![]),
            Some((_, shape)) => (shape, Tiling::Square, vec![]),
            None => {
                let (weights, state_weights) = listed(cursor, (2 * range + 1).pow(2), states)?;
                let tilings = [("H", Tiling::Hexagonal), ("L", Tiling::Triangular)];
                let tiling = tilings.into_iter().find(|(letter, _)| cursor.eat(letter));
                let tiling = tiling.map_or(Tiling::Square, |(_, tiling)| tiling);
                (Shape::Weighted(weights.into()), tiling, state_weights)
            }
        };
        let text = &start.rest()[..start.rest().len() - cursor.rest().len()];
        let text = text.split_whitespace().collect::<String>().to_ascii_uppercase();
        Ok(Self { text, shape, tiling, state_weights })
    }
}

/// Reads `@` or `W` and its digits, as the weights of the cells and of the states.
fn listed(cursor: &mut Cursor, cells: u32, states: u16) -> Result<(Vec<i8>, Vec<i32>), RuleError> {
    let hex_digits = |cursor: &mut Cursor, lengths: &[usize]| {
        let digits = cursor.take(lengths[lengths.len() - 1], u8::is_ascii_hexdigit);
        if !lengths.contains(&digits.len()) {
            let lengths: Vec<_> = lengths.iter().map(usize::to_string).collect();
            return Err(cursor.error(format!("expected {} hex digits", lengths.join(" or "))));
        }
        Ok(digits.chars().filter_map(|c| c.to_digit(16)).map(|d| d as i8).collect::<Vec<_>>())
    };
    let cells = cells as usize;
    if cursor.eat("@") {
        let digits = hex_digits(cursor, &[cells / 4])?;
        let bits = digits.iter().flat_map(|digit| [3, 2, 1, 0].map(|bit| digit >> bit & 1));
        let mut weights: Vec<_> = bits.collect();
        weights.insert(cells / 2, 0);
        return Ok((weights, vec![]));
    }
    cursor.expect("W")?;
    let digits = hex_digits(cursor, &[cells, 2 * cells])?;
    let weights = digits.chunks(digits.len() / cells).map(|digits| {
        let size = digits[1..].iter().fold(digits[0] & 7, |size, digit| size << 4 | digit);
        if digits[0] & 8 == 0 { size } else { -size }
    });
    let state_weights =
        if cursor.eat(",") { hex_digits(cursor, &[states.into()])? } else { vec![] };
    Ok((weights.collect(), state_weights.into_iter().map(i32::from).collect()))
}

impl Written<'_> {
    fn canonical(&self) -> String {
        let Self { range, states, neighbourhood: Neighbourhood { text, .. }, .. } = self;
        let spell = |list: &List| {
            let intervals =
                list.intervals.iter().map(|interval| match interval.clone().into_inner() {
                    (low, high) if self.middle.is_some() => format!("{low}..{high}"),
                    (low, high) if low < high => format!("{low}-{high}"),
                    (only, _) => only.to_string(),
                });
            intervals.collect::<Vec<_>>().join(",")
        };
        let sums = format!("S{},B{}", spell(&self.survivals), spell(&self.births));
        match self.middle.map(u8::from) {
            Some(middle) if *states == 2 => format!("R{range},C0,M{middle},{sums},N{text}"),
            Some(middle) => format!("R{range},C{states},M{middle},{sums},N{text}"),
            None if text == "M" => format!("R{range},C{states},{sums}"),
            None => format!("R{range},C{states},{sums},N{text}"),
        }
    }

    fn compile(&self) -> Result<RangeRule, RuleError> {
        let Neighbourhood { text, shape, tiling, state_weights } = &self.neighbourhood;
        let ground = state_weights.first().copied().unwrap_or(0);
        let mut rule = RangeRule {
            range: self.range,
            states: self.states,
            shape: shape.clone(),
            triangular: *tiling == Tiling::Triangular,
            state_weights: state_weights.iter().map(|weight| weight - ground).collect(),
            sums: std::array::from_fn(|_| Sums { births: vec![], survivals: vec![] }),
        };
        let (negative, positive) = rule.weight_totals();
        let full = positive * state_weights.iter().max().unwrap_or(&1);
        let most = full + i32::from(self.middle == Some(true));
        for (greatest, place) in [&self.survivals, &self.births].iter().flat_map(|l| &l.greatest) {
            if *greatest > most {
                return Err(place.error(format!("the count can be {most} at most")));
            }
        }

        // A list of weights says for itself what the centre counts.
        let middle = i32::from(self.middle == Some(true) && !text.starts_with('W'));
        let written = Sums {
            births: moved(&self.births.intervals, |sum| sum, 0..=full),
            survivals: moved(&self.survivals.intervals, |sum| sum - middle, 0..=full),
        };
        if contains(&written.births, 0) && self.states > 2 {
            return Err(self
                .start
                .error("only two-state rules can have births with no neighbours"));
        }
        // Take away what empty space would add to every sum.
        let empty = ground * (negative + positive);
        let rebased = |sums: &Intervals| moved(sums, |sum| sum - empty, i32::MIN..=i32::MAX);
        rule.sums = against_background(written, full).map(|Sums { births, survivals }| Sums {
            births: rebased(&births),
            survivals: rebased(&survivals),
        });
        if rule.sums.iter().any(|sums| contains(&sums.births, 0)) {
            return Err(self.start.error("with these state weights, empty space would come alive"));
        }
        Ok(rule)
    }
}

/// Under B0, cells are stored as their difference from the background; see [`LocalRule::new`].
fn against_background(sums: Sums, full: i32) -> [Sums; 2] {
    let not = |sums: Sums| Sums {
        births: complement(&sums.births, full),
        survivals: complement(&sums.survivals, full),
    };
    let of_inverse = Sums {
        births: moved(&sums.survivals, |sum| full - sum, 0..=full),
        survivals: moved(&sums.births, |sum| full - sum, 0..=full),
    };
    match (contains(&sums.births, 0), contains(&sums.survivals, full)) {
        (false, _) => [sums.clone(), sums],
        (true, true) => [not(of_inverse.clone()), not(of_inverse)],
        (true, false) => [not(sums), of_inverse],
    }
}

/// At range 1 most rules can run on the faster 3 x 3 engines.
fn simplest_form(rule: RangeRule) -> Transition {
    if rule.reach() > 1 || rule.triangular || !rule.state_weights.is_empty() {
        return Transition::Range(rule);
    }
    let tables = [false, true].map(|odd| {
        NeighbourhoodTable::from_fn(|index| {
            let live = (0..9).filter(|cell| index >> (8 - cell) & 1 == 1);
            let sum = live.map(|cell| rule.weight(cell % 3 - 1, cell / 3 - 1)).sum();
            rule.next((index & NeighbourhoodTable::CENTRE != 0).into(), sum, odd) == 1
        })
    });
    Transition::Local(LocalRule { tables, states: rule.states })
}

fn contains(intervals: &Intervals, sum: i32) -> bool {
    intervals.iter().any(|interval| interval.contains(&sum))
}

fn merged(mut intervals: Intervals) -> Intervals {
    intervals.retain(|interval| !interval.is_empty());
    intervals.sort_by_key(|interval| *interval.start());
    intervals.dedup_by(|next, last| {
        let touches = *next.start() <= last.end() + 1;
        if touches {
            *last = *last.start()..=*last.end().max(next.end());
        }
        touches
    });
    intervals
}

/// The images of `intervals` under a shift or reflection, cut to `within`.
fn moved(intervals: &Intervals, to: impl Fn(i32) -> i32, within: RangeInclusive<i32>) -> Intervals {
    let ends = intervals.iter().map(|interval| (to(*interval.start()), to(*interval.end())));
    merged(ends.map(|(a, b)| a.min(b).max(*within.start())..=a.max(b).min(*within.end())).collect())
}

fn complement(intervals: &Intervals, full: i32) -> Intervals {
    let starts = [0].into_iter().chain(intervals.iter().map(|interval| interval.end() + 1));
    let ends = intervals.iter().map(|interval| interval.start() - 1).chain([full]);
    merged(starts.zip(ends).map(|(start, end)| start..=end).collect())
}
