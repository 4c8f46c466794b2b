//! Names for soups, from which they can be made again.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use lidka_pattern::{Pattern, World};
use lidka_rules::Rule;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::{Error, Symmetry};

const PREFIX: &str = "hashsoup/";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'-').remove(b'.');

/// One soup.
///
/// It is written as in Catagolue's addresses: `hashsoup/D8_1/test_12/b36s23`. A C1 soup in Life is
/// just its seed, such as `test_12`, if that is made of letters, digits and at least one `_`, and
/// ends in a digit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SoupId {
    pub rule: Arc<Rule>,
    pub symmetry: Symmetry,
    /// The text that is hashed: in a search, its seed followed by the soup's index.
    pub seed: String,
}

impl SoupId {
    /// The soup at generation 0.
    pub fn world(&self) -> World {
        let mut cells = Vec::new();
        self.symmetry.fill(&self.seed, &mut cells);
        let pattern = Pattern::from_points(cells.into_iter().map(|(x, y)| (x.into(), y.into())));
        World::new(pattern, Arc::clone(&self.rule))
    }

    /// Whether `text` is meant as a soup id, if no file or built-in pattern has that name.
    pub fn is_meant_by(text: &str) -> bool {
        text.contains(PREFIX) || is_bare_seed(text)
    }
}

fn is_bare_seed(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && text.contains('_')
        && text.ends_with(|last: char| last.is_ascii_digit())
        && !lidka_formats::apgcode::has_prefix(text)
}

impl fmt::Display for SoupId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rule, symmetry, seed } = self;
        if *symmetry == Symmetry::C1 && is_bare_seed(seed) && **rule == Rule::life() {
            return f.pad(seed);
        }
        let name = rule.to_string();
        let is_life_like =
            name.starts_with('B') && name.matches('/').count() == 1 && name.contains("/S");
        let name = if is_life_like { name.replace('/', "").to_lowercase() } else { name };
        f.pad(&format!("{PREFIX}{symmetry}/{}/{name}", utf8_percent_encode(seed, ESCAPED)))
    }
}

/// Also takes a whole address on Catagolue, and an id without its rule, which is then Life.
impl FromStr for SoupId {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        if is_bare_seed(text) {
            return Ok(Self {
                rule: Rule::life().into(),
                symmetry: Symmetry::C1,
                seed: text.into(),
            });
        }
        let bad = || Error::BadSoupId(text.into());
        let mut parts = text.split_once(PREFIX).ok_or_else(bad)?.1.splitn(3, '/');
        let mut next = || parts.next().map(|part| percent_decode_str(part).decode_utf8_lossy());
        let (symmetry, seed) =
            next().zip(next()).filter(|(_, seed)| !seed.is_empty()).ok_or_else(bad)?;
        let rule =
            next().filter(|rule| !rule.is_empty()).map_or(Ok(Rule::life()), |rule| rule.parse())?;
        Ok(Self { rule: rule.into(), symmetry: symmetry.parse()?, seed: seed.into() })
    }
}
