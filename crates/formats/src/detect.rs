//! Telling text formats apart, and finding where the pattern starts in a page of text.

use crate::error::quoted;
use crate::lines::{Line, Lines, after_prefix};
use crate::{Error, Result, apgcode, life, plaintext, rle};

/// How many lines of prose may stand before a line that names the format.
const PROSE_BEFORE_SIGNATURE: usize = 100;

/// How many may stand before bare cells, which prose can resemble by chance.
const PROSE_BEFORE_CELLS: usize = 3;

/// The marks that forums and chat programs put round a pattern.
const QUOTES: [(&str, &str); 7] = [
    ("[code", "[/"),
    ("[viewer", "[/"),
    ("[rle", "[/"),
    ("<pre", "</"),
    ("<code", "</"),
    ("```", "```"),
    ("`", "`"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Syntax {
    Rle,
    Macrocell,
    Plaintext,
    Life,
    MCell,
    Apgcode,
}

/// A pattern's place in a text.
pub(crate) struct Found<'a> {
    pub syntax: Syntax,
    /// The lines before `start`: comments, titles and blanks.
    pub preamble: Vec<Line<'a>>,
    /// From the header, or the first cells, on.
    pub start: Lines<'a>,
}

/// `many_states` says that the user has chosen a rule with more than two.
pub(crate) fn detect(text: &str, many_states: bool) -> Result<Found<'_>> {
    let lines = unquoted(Lines::new(text));
    let Some(first) = lines.into_iter().find(|line| !line.text.trim().is_empty()) else {
        return Err(Error::invalid("it is empty: there is no pattern in it"));
    };
    let opening = first.text.trim_start();
    if opening.starts_with("@RULE") {
        return Err(Error::invalid(
            "this is a rule file, not a pattern; open a pattern that names it",
        ));
    }
    if opening.starts_with("3D version") {
        return Err(Error::unsupported("this is a three-dimensional pattern"));
    }
    let (syntax, line) =
        signed_start(lines).or_else(|| bare_start(lines, many_states)).ok_or_else(|| {
            let cause = format!("no pattern found in text that starts {}", quoted(opening));
            Error::invalid(cause).on_line(first.number)
        })?;
    let before = lines.take_while(|earlier| earlier.number < line.number);
    let preamble = before.filter(|line| !line.text.trim().is_empty());
    Ok(Found {
        syntax,
        preamble: preamble.take(crate::limits::COMMENTS + 1).collect(),
        start: line.resume_at(0),
    })
}

fn is_comment(text: &str) -> bool {
    text.starts_with(['#', '!'])
}

/// The first line that names a format, past any comments and some prose.
fn signed_start(lines: Lines<'_>) -> Option<(Syntax, Line<'_>)> {
    let mut prose_left = PROSE_BEFORE_SIGNATURE;
    for line in lines {
        let text = line.text.trim();
        if let Some(syntax) = signature(text) {
            return Some((syntax, line));
        }
        if !text.is_empty() && !is_comment(text) {
            prose_left = prose_left.checked_sub(1)?;
        }
    }
    None
}

/// Where cells with no header start, past any comments and a short title.
fn bare_start(lines: Lines<'_>, many_states: bool) -> Option<(Syntax, Line<'_>)> {
    let mut titles_left = PROSE_BEFORE_CELLS;
    // Plaintext starts at its first `!`, or at a row drawn with `#` that no comment follows.
    let (mut first_bang, mut first_hash_row) = (None, None);
    let mut hash_comments = false;
    for line in lines {
        let text = line.text.trim();
        if life::is_block_start(text) || life::is_coordinate_pair(text) {
            return Some((Syntax::Life, line));
        } else if text.starts_with('!') {
            first_bang.get_or_insert(line);
        } else if text.starts_with('#') {
            hash_comments |= !plaintext::is_row(text);
            first_hash_row = first_hash_row.or(Some(line)).filter(|_| !hash_comments);
        } else if text.is_empty() {
            continue;
        } else if rle::is_bare_body(text, many_states) {
            return Some((Syntax::Rle, line));
        } else if first_bang.is_some() || plaintext::is_row(text) {
            let starts = [first_bang, first_hash_row, Some(line)].into_iter().flatten();
            return Some((Syntax::Plaintext, starts.min_by_key(|line| line.number)?));
        } else if apgcode::has_prefix(text) {
            return Some((Syntax::Apgcode, line));
        } else if is_title(text) {
            titles_left = titles_left.checked_sub(1)?;
            first_hash_row = None;
        } else {
            return None;
        }
    }
    first_bang.or(first_hash_row).map(|line| (Syntax::Plaintext, line))
}

/// Whether this is words rather than a row of cells with a slip in it, which must not be skipped.
fn is_title(text: &str) -> bool {
    let letters = text.chars().filter(|c| c.is_alphabetic() && !"Oob".contains(*c)).count();
    !text.contains('$') && letters > text.matches(['.', '*']).count()
}

/// A line that belongs to one format only.
fn signature(text: &str) -> Option<Syntax> {
    if after_prefix(text, "[M2]").is_some() {
        Some(Syntax::Macrocell)
    } else if after_prefix(text, "#Life").is_some_and(|rest| rest.trim_start().starts_with("1.0")) {
        Some(Syntax::Life)
    } else if after_prefix(text, "#MCell").is_some() {
        Some(Syntax::MCell)
    } else {
        rle::is_header(text).then_some(Syntax::Rle)
    }
}

/// What stands between a pair of [`QUOTES`] that opens before the pattern, or else everything.
fn unquoted(lines: Lines<'_>) -> Lines<'_> {
    let before_pattern = lines
        .take(PROSE_BEFORE_SIGNATURE)
        .take_while(|line| signature(line.text.trim()).is_none())
        .filter(|line| !is_comment(line.text.trim_start()));
    for line in before_pattern {
        if let Some((column, closing)) = opening_quote(line.text) {
            let inside = line.resume_at(column);
            let quoted = inside.rest.split(closing).next().unwrap_or_default();
            // Web pages nest `<code>` in `<pre>`.
            return Lines { rest: quoted.strip_prefix("<code>").unwrap_or(quoted), ..inside };
        }
    }
    lines
}

/// Where the quoted text starts in this line, and what ends it.
fn opening_quote(text: &str) -> Option<(usize, &'static str)> {
    const SEARCHED_BYTES: usize = 1000;
    let text = &text[..text.floor_char_boundary(SEARCHED_BYTES)];
    (0..text.len()).find_map(|column| {
        let here = text.get(column..)?;
        let (rest, closing) =
            QUOTES.iter().find_map(|&(open, close)| Some((after_prefix(here, open)?, close)))?;
        let inside = match closing {
            "[/" => rest.split_once(']')?.1,
            "</" => rest.split_once('>')?.1,
            // A fence may name a language.
            "```" if rest.trim().chars().all(char::is_alphabetic) => "",
            // In the middle of a sentence, back quotes are seldom about the pattern.
            "`" if !text[..column].trim().is_empty() => return None,
            _ => rest,
        };
        Some((text.len() - inside.len(), closing))
    })
}
