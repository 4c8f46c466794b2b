//! What a search has found so far, which is also its checkpoint.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use lidka_rules::Rule;
use serde::{Deserialize, Serialize};

use crate::ranges::Ranges;
use crate::{Error, Result, Search, SoupId, Symmetry};

/// The sample soups kept for each object, and the long-lived soups kept.
pub(crate) const KEPT: usize = 10;

/// A census of soups, and which soups those were.
///
/// It depends only on the set of soups: not on threads, batches or the order of merging.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Results {
    version: Version,
    #[serde(with = "rule_text")]
    pub(crate) rule: Arc<Rule>,
    pub(crate) symmetry: Symmetry,
    /// By seed.
    pub(crate) done: BTreeMap<String, Ranges>,
    /// By apgcode.
    pub(crate) objects: BTreeMap<String, Tally>,
    /// The generations that each ran for, the longest first.
    pub(crate) longest: Vec<(u64, Soup)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub count: u64,
    /// The soups with the lowest indices, in order.
    pub samples: Vec<Soup>,
}

/// An index and a seed.
pub(crate) type Soup = (u64, String);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "u32", try_from = "u32")]
struct Version;

impl From<Version> for u32 {
    fn from(_: Version) -> Self {
        1
    }
}

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> std::result::Result<Self, String> {
        let known = u32::from(Self);
        if version == known {
            Ok(Self)
        } else {
            Err(format!("it has version {version}, and this lidka reads version {known}"))
        }
    }
}

mod rule_text {
    use serde::de::Error;
    use serde::{Deserializer, Serializer};

    use super::{Arc, Deserialize, Rule};

    pub fn serialize<S: Serializer>(rule: &Rule, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(rule)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<Rule>, D::Error> {
        String::deserialize(deserializer)?.parse().map(Arc::new).map_err(D::Error::custom)
    }
}

impl Results {
    /// No soups yet.
    pub fn new(search: &Search) -> Self {
        Self {
            version: Version,
            rule: Arc::clone(search.rule()),
            symmetry: search.symmetry(),
            done: BTreeMap::new(),
            objects: BTreeMap::new(),
            longest: Vec::new(),
        }
    }

    /// Reads a checkpoint.
    pub fn load(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(|cause| Error::Io { path: path.into(), cause })?;
        serde_json::from_slice(&bytes)
            .map_err(|cause| Error::BadCheckpoint { path: path.into(), cause })
    }

    /// Writes a checkpoint. If this is interrupted, the file keeps what it held before.
    pub fn save(&self, path: &Path) -> Result<()> {
        let written = serde_json::to_vec(self)
            .map_err(Into::into)
            .and_then(|bytes| lidka_formats::write_atomically(path, &bytes));
        written.map_err(|cause| Error::Io { path: path.into(), cause })
    }

    pub fn rule(&self) -> &Arc<Rule> {
        &self.rule
    }

    pub fn symmetry(&self) -> Symmetry {
        self.symmetry
    }

    /// How many soups have been counted.
    pub fn soups(&self) -> u64 {
        self.done.values().map(Ranges::count).fold(0, u64::saturating_add)
    }

    /// Each apgcode, in alphabetical order, and how many were found.
    pub fn census(&self) -> impl Iterator<Item = (&str, u64)> {
        self.objects.iter().map(|(apgcode, tally)| (apgcode.as_str(), tally.count))
    }

    /// Each seed and the indices that have been counted for it.
    pub fn done(&self) -> impl Iterator<Item = (&str, &[Range<u64>])> {
        self.done.iter().map(|(seed, ranges)| (seed.as_str(), ranges.as_slice()))
    }

    /// The parts of `soups` that have not been counted for `seed`.
    pub fn missing(&self, seed: &str, soups: Range<u64>) -> Vec<Range<u64>> {
        self.done.get(seed).unwrap_or(&Ranges::default()).missing(soups)
    }

    /// Adds results for the same rule and symmetry; the seeds may differ. If any soup is in both,
    /// nothing changes and the error is [`Error::Overlap`].
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        self.check_matches(&other.rule, other.symmetry)?;
        let ranges = || {
            other
                .done()
                .flat_map(|(seed, ranges)| ranges.iter().map(move |range| (seed, range.clone())))
        };
        for (seed, range) in ranges() {
            if let Some(soups) = self.done.get(seed).and_then(|done| done.within(range).next()) {
                return Err(Error::Overlap { seed: seed.into(), soups });
            }
        }
        for (seed, range) in ranges() {
            self.done.entry(seed.into()).or_default().insert(range);
        }
        for (apgcode, theirs) in &other.objects {
            let ours = self.objects.entry(apgcode.clone()).or_default();
            ours.count = ours.count.saturating_add(theirs.count);
            ours.samples.extend_from_slice(&theirs.samples);
            ours.samples.sort();
            ours.samples.truncate(KEPT);
        }
        for (generations, soup) in &other.longest {
            self.note_lifespan(*generations, soup.clone());
        }
        Ok(())
    }

    /// Fails unless these are results for this rule and symmetry.
    pub fn check_matches(&self, rule: &Rule, symmetry: Symmetry) -> Result<()> {
        if (&*self.rule, self.symmetry) == (rule, symmetry) {
            return Ok(());
        }
        Err(Error::Mismatch {
            ours: format!("{} in {}", self.symmetry, self.rule),
            theirs: format!("{symmetry} in {rule}"),
        })
    }

    fn note_lifespan(&mut self, generations: u64, soup: Soup) {
        let place =
            self.longest.partition_point(|(longer, other)| (generations, other) < (*longer, &soup));
        self.longest.insert(place, (generations, soup));
        self.longest.truncate(KEPT);
    }

    pub(crate) fn soup_id(&self, (index, seed): &Soup) -> SoupId {
        SoupId {
            rule: Arc::clone(&self.rule),
            symmetry: self.symmetry,
            seed: format!("{seed}{index}"),
        }
    }
}
