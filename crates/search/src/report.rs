//! Results as rows, and as text for people and programs.

use lidka_analysis::common_name;
use lidka_formats::number::grouped;
use lidka_pattern::Pattern;
use serde::Serialize;

use crate::{Results, SoupId};

/// One kind of object in a census.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub apgcode: String,
    pub name: Option<String>,
    pub count: u64,
    /// Up to ten soups that yield it, the earliest first.
    pub samples: Vec<SoupId>,
}

impl Row {
    /// Its cells, unless it grows or is too large for its code to hold them.
    pub fn pattern(&self) -> Option<Pattern> {
        lidka_formats::apgcode::decode(&self.apgcode).ok()
    }
}

/// A soup that was slow to settle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LongLived {
    pub soup: SoupId,
    /// When the search saw that it had settled, which is usually within a few hundred generations
    /// of when it did. A census of the soup gives that exactly.
    pub generations: u64,
}

impl Results {
    /// Every kind of object, the commonest first.
    pub fn rows(&self) -> Vec<Row> {
        let mut rows: Vec<_> = (self.objects.iter())
            .map(|(apgcode, tally)| Row {
                apgcode: apgcode.clone(),
                name: common_name(&self.rule, apgcode),
                count: tally.count,
                samples: tally.samples.iter().map(|soup| self.soup_id(soup)).collect(),
            })
            .collect();
        rows.sort_by_key(|row| std::cmp::Reverse(row.count));
        rows
    }

    /// Up to ten of the soups that settled last, the slowest first.
    pub fn long_lived(&self) -> Vec<LongLived> {
        self.longest
            .iter()
            .map(|(generations, soup)| LongLived {
                soup: self.soup_id(soup),
                generations: *generations,
            })
            .collect()
    }

    /// Such as `10,000 C1 soups in B3/S23: 217,263 objects of 41 kinds`.
    pub fn summary(&self) -> String {
        let objects = self.census().map(|(_, count)| count).fold(0, u64::saturating_add);
        let [soups, objects, kinds] =
            [self.soups(), objects, self.objects.len() as u64].map(|number| grouped(&number));
        format!(
            "{soups} {} soups in {}: {objects} objects of {kinds} kinds",
            self.symmetry, self.rule
        )
    }

    /// Aligned columns for a terminal.
    pub fn table(&self) -> String {
        let mut lines = vec![["count", "name", "first soup", "apgcode"].map(String::from)];
        lines.extend(self.rows().into_iter().map(|row| {
            let sample = row.samples.first().map(SoupId::to_string);
            [
                grouped(&row.count),
                row.name.unwrap_or_default(),
                sample.unwrap_or_default(),
                row.apgcode,
            ]
        }));
        let [counts, names, soups] =
            [0, 1, 2].map(|column| lines.iter().map(|line| line[column].len()).max().unwrap_or(0));
        let mut text = self.summary() + "\n\n";
        for [count, name, soup, apgcode] in lines {
            text += &format!("{count:>counts$}  {name:names$}  {soup:soups$}  {apgcode}\n");
        }
        if let Some(LongLived { soup, generations }) = self.long_lived().first() {
            text +=
                &format!("\nLongest lived: {soup}, about {} generations\n", grouped(generations));
        }
        text
    }

    /// The columns `apgcode`, `name`, `count` and `samples`, which holds ids with spaces between.
    pub fn csv(&self) -> String {
        let line = |row: Row| {
            // Names and ids hold no quotation marks, and no id starts as a formula does.
            let samples: Vec<_> = row.samples.iter().map(SoupId::to_string).collect();
            format!(
                "{},\"{}\",{},\"{}\"\n",
                row.apgcode,
                row.name.unwrap_or_default(),
                row.count,
                samples.join(" ")
            )
        };
        std::iter::once("apgcode,name,count,samples\n".into())
            .chain(self.rows().into_iter().map(line))
            .collect()
    }

    /// One object with `rule`, `symmetry`, `soups`, `census`, `samples`, `names` and `long_lived`.
    pub fn json(&self) -> String {
        #[derive(Serialize)]
        struct Report<'a> {
            rule: String,
            symmetry: &'a str,
            soups: u64,
            census: InOrder<'a, u64>,
            samples: InOrder<'a, Vec<String>>,
            names: InOrder<'a, &'a str>,
            long_lived: Vec<serde_json::Value>,
        }
        let rows = self.rows();
        let ids = |row: &Row| row.samples.iter().map(SoupId::to_string).collect();
        let lifespan = |LongLived { soup, generations }| serde_json::json!({"soup": soup.to_string(), "generations": generations});
        let report = Report {
            rule: self.rule.to_string(),
            symmetry: self.symmetry.name(),
            soups: self.soups(),
            census: InOrder(rows.iter().map(|row| (&*row.apgcode, row.count)).collect()),
            samples: InOrder(rows.iter().map(|row| (&*row.apgcode, ids(row))).collect()),
            names: InOrder(
                rows.iter().filter_map(|row| Some((&*row.apgcode, row.name.as_deref()?))).collect(),
            ),
            long_lived: self.long_lived().into_iter().map(lifespan).collect(),
        };
        serde_json::to_string(&report).expect("every key is a string") + "\n"
    }
}

/// A JSON object whose keys keep their order.
struct InOrder<'a, T>(Vec<(&'a str, T)>);

impl<T: Serialize> Serialize for InOrder<'_, T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}
