//! Well-known patterns, built in.
//!
//! ```
//! use lidka_formats::library;
//! let pulsar = library::find("Pulsar").expect("built in");
//! assert_eq!(pulsar.behaviour.to_string(), "period 3");
//! assert_eq!(pulsar.document().world.pattern.population(), 48u8.into());
//! ```

mod growers;
mod methuselahs;
mod oscillators;
mod other_rules;
mod spaceships;
mod still_lifes;

use std::fmt;
use std::sync::LazyLock;

use num_integer::Integer;

use crate::number::grouped;
use crate::{Document, Loader, Metadata, Result};

const LIFE: &str = "B3/S23";

/// Other names by which people know a pattern, and its id.
const ALIASES: [(&str, &str); 6] = [
    ("glider-gun", "gosper-glider-gun"),
    ("gosper-gun", "gosper-glider-gun"),
    ("eater-1", "eater"),
    ("fishhook", "eater"),
    ("figure-8", "figure-eight"),
    ("galaxy", "koks-galaxy"),
];

/// One built-in pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// What is typed to open it, such as `gosper-glider-gun`.
    pub id: &'static str,
    /// Its title.
    pub name: &'static str,
    /// The shelf that it stands on.
    pub kind: Kind,
    /// One sentence for a newcomer.
    pub description: &'static str,
    /// Who found it, where that is recorded.
    pub discoverer: Option<&'static str>,
    /// What it does when run.
    pub behaviour: Behaviour,
    /// Its rule string.
    pub rule: &'static str,
    /// Its cells, as an RLE body.
    pub rle: &'static str,
}

/// The library's shelves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Never changes.
    StillLife,
    /// Repeats in place.
    Oscillator,
    /// Repeats in a new place.
    Spaceship,
    /// Stands still and sends out spaceships.
    Gun,
    /// Moves and leaves things behind.
    Puffer,
    /// Grows without end in some other way.
    Growth,
    /// Small, and slow to settle.
    Methuselah,
    /// Runs in a rule other than Life.
    OtherRule,
}

/// What a pattern does. Periods are the least possible; `dx` and `dy` are cells moved in one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Behaviour {
    /// Never changes.
    Still,
    /// Repeats in place.
    Oscillates { period: u32 },
    /// Repeats in a new place.
    Travels { period: u32, dx: i32, dy: i32 },
    /// Repeats in place and sends something out.
    Fires { period: u32 },
    /// Its head repeats in a new place, and its trail grows.
    Puffs { period: u32, dx: i32, dy: i32 },
    /// Its population has no bound.
    Grows,
    /// Has become two copies of itself at this generation.
    Replicates { generation: u32 },
    /// Only repeats from this generation on, at which it has this many cells.
    Settles { generation: u32, population: u32 },
    /// Is first empty at this generation.
    Vanishes { generation: u32 },
}

/// Every entry, by kind.
pub fn all() -> &'static [Entry] {
    static ALL: LazyLock<Vec<Entry>> = LazyLock::new(|| {
        [
            still_lifes::STILL_LIFES,
            oscillators::OSCILLATORS,
            spaceships::SPACESHIPS,
            growers::GUNS,
            growers::PUFFERS,
            growers::GROWTH,
            methuselahs::METHUSELAHS,
            other_rules::OTHER_RULES,
        ]
        .concat()
    });
    &ALL
}

/// The entry with this id or name, whatever its letter case, spaces and punctuation.
pub fn find(name: &str) -> Option<&'static Entry> {
    let wanted = key(name);
    let alias = ALIASES.iter().find(|(alias, _)| key(alias) == wanted).map(|&(_, id)| id);
    all().iter().find(|entry| {
        alias == Some(entry.id) || key(entry.id) == wanted || key(entry.name) == wanted
    })
}

/// The entries that mention every word of `query`, those with it in their names first.
pub fn search(query: &str) -> Vec<&'static Entry> {
    let query = query.to_lowercase();
    let mentions = |text: String| {
        let text = text.to_lowercase();
        query.split_whitespace().all(|word| text.contains(word))
    };
    let mut found: Vec<&Entry> = all()
        .iter()
        .filter(|Entry { id, name, kind, description, discoverer, behaviour, rule, .. }| {
            let (kind, discoverer) = (kind.label(), discoverer.unwrap_or_default());
            mentions(format!("{id} {name} {kind} {description} {discoverer} {behaviour} {rule}"))
        })
        .collect();
    found.sort_by_key(|entry| !mentions(format!("{} {}", entry.id, entry.name)));
    found
}

fn key(name: &str) -> String {
    name.chars().filter(|c| !" -_'’".contains(*c)).flat_map(char::to_lowercase).collect()
}

impl Entry {
    /// The pattern in its own rule, with its corner at (0, 0).
    pub fn document(&self) -> Document {
        self.load(&Loader::default()).expect("the library's tests read every entry")
    }

    pub(crate) fn load(&self, loader: &Loader) -> Result<Document> {
        // Life is left unsaid, so that the loader's fallback rule applies.
        let rule = if self.rule == LIFE { String::new() } else { format!("#r {}\n", self.rule) };
        let document = loader.read(format!("{rule}{}", self.rle).as_bytes())?;
        let metadata = Metadata {
            name: Some(self.name.into()),
            author: self.discoverer.map(String::from),
            comments: vec![self.description.into()],
        };
        Ok(Document { metadata, ..document })
    }
}

impl Kind {
    /// In the order in which to show them.
    pub const ALL: [Self; 8] = [
        Self::StillLife,
        Self::Oscillator,
        Self::Spaceship,
        Self::Gun,
        Self::Puffer,
        Self::Growth,
        Self::Methuselah,
        Self::OtherRule,
    ];

    /// A heading, in the plural.
    pub fn label(self) -> &'static str {
        match self {
            Self::StillLife => "Still lifes",
            Self::Oscillator => "Oscillators",
            Self::Spaceship => "Spaceships",
            Self::Gun => "Guns",
            Self::Puffer => "Puffers and rakes",
            Self::Growth => "Endless growth",
            Self::Methuselah => "Methuselahs",
            Self::OtherRule => "Other rules",
        }
    }
}

/// A few words, such as `c/4 diagonal, period 4`.
impl fmt::Display for Behaviour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Still => write!(f, "still life"),
            Self::Oscillates { period } | Self::Fires { period } => write!(f, "period {period}"),
            Self::Travels { period, dx, dy } | Self::Puffs { period, dx, dy } => {
                let cells = dx.unsigned_abs().max(dy.unsigned_abs());
                let common = cells.gcd(&period);
                let speed = match (cells / common, period / common) {
                    (1, 1) => "c".to_owned(),
                    (1, generations) => format!("c/{generations}"),
                    (cells, generations) => format!("{cells}c/{generations}"),
                };
                let heading = if dx == 0 || dy == 0 { "orthogonal" } else { "diagonal" };
                write!(f, "{speed} {heading}, period {period}")
            }
            Self::Grows => write!(f, "grows for ever"),
            Self::Replicates { generation } => write!(f, "doubles in {generation} generations"),
            Self::Settles { generation, .. } => write!(f, "settles at {}", grouped(&generation)),
            Self::Vanishes { generation } => write!(f, "vanishes at {}", grouped(&generation)),
        }
    }
}
