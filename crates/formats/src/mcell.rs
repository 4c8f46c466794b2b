//! MCell's `.mcl` files.

use lidka_pattern::BigPoint;
use num_bigint::BigInt;

use crate::detect::Found;
use crate::draft::Draft;
use crate::error::quoted;
use crate::lines::Lines;
use crate::{Error, ErrorKind, Result, rle};

/// MCell lists a table's outcomes for each state and count; these start the two that Golly knows.
const LIFE_TABLE: &str = "1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1";
const HISTORY_TABLE: &str = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";

/// The families whose rules are spelt as in Golly.
const KNOWN_GAMES: [&str; 4] = ["", "Life", "Generations", "Larger than Life"];

pub(crate) fn read(found: &Found<'_>) -> Result<Draft> {
    let mut draft = Draft { forgive_states: true, ..Draft::default() };
    found.preamble.iter().for_each(|line| draft.metadata.add_marked(line.text));
    let (mut game, mut board, mut wrapped, mut extended_history) = ("", None, false, false);
    // The `#L` lines as an RLE body, each on its own line number.
    let mut body = String::new();
    for line in found.start {
        let text = line.text.trim();
        let (key, value) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let locate = |error: Error| error.on_line(line.number);
        match key {
            "#L" => body.extend(value.chars().map(rle_symbol)),
            "#D" => draft.metadata.add_comment(value),
            "#GAME" => game = value.trim(),
            "#BOARD" => board = Some(board_size(value).map_err(locate)?),
            "#WRAP" => wrapped = value.trim() != "0",
            "#GOLLY" if draft.rule.is_none() => {
                draft.rule = Some((value.trim().into(), line.number))
            }
            "#RULE" if draft.rule.is_none() => {
                draft.rule = Some((rule(game, value.trim()).map_err(locate)?.into(), line.number));
                extended_history =
                    value.strip_prefix(HISTORY_TABLE).is_some_and(|more| more.starts_with(','));
            }
            _ => {}
        }
        body.push('\n');
    }
    rle::read_body(Lines { rest: &body, number: found.start.number }, &mut draft)?;
    if extended_history {
        draft.pattern = draft.pattern.map_states(history_state);
    }
    if let Some((width, height)) = board {
        let (rule, _) = draft.rule.get_or_insert(("B3/S23".into(), found.start.number));
        *rule = format!("{rule}:{}{width},{height}", if wrapped { 'T' } else { 'P' });
        if let Some(bounds) = draft.pattern.bounds() {
            let centred = |side: u32, size: BigInt| (BigInt::from(side) + 1 - size) / 2 - side / 2;
            let (x, y) =
                (centred(width, bounds.width.into()), centred(height, bounds.height.into()));
            draft.pattern = draft.pattern.shifted(&BigPoint { x, y });
        }
    }
    Ok(draft)
}

/// MCell's prefixes for high states are `a` to `j`, where RLE has `p` to `y`.
fn rle_symbol(symbol: char) -> char {
    match symbol {
        'a'..='j' => char::from(symbol as u8 - b'a' + b'p'),
        _ => symbol,
    }
}

fn rule<'a>(game: &str, text: &'a str) -> Result<&'a str> {
    if text.starts_with(HISTORY_TABLE) {
        Ok("LifeHistory")
    } else if text.starts_with(LIFE_TABLE) {
        Ok("B3/S23")
    } else if KNOWN_GAMES.contains(&game) {
        Ok(text)
    } else {
        let game = quoted(game);
        let cause =
            format!("MCell's {game} rules are not known; name one on a #GOLLY line before this");
        Err(Error::new(ErrorKind::Rule, cause))
    }
}

/// The extended HistoricalLife numbers its marked cells differently from LifeHistory.
fn history_state(state: u8) -> u8 {
    match state {
        3 => 5,
        5 => 3,
        8 => 4,
        _ => state,
    }
}

fn board_size(text: &str) -> Result<(u32, u32)> {
    let sides = text.split_once(['x', 'X']);
    sides
        .and_then(|(width, height)| width.trim().parse().ok().zip(height.trim().parse().ok()))
        .ok_or_else(|| {
            Error::invalid(format!("{} is not a board size such as 60x60", quoted(text)))
        })
}
