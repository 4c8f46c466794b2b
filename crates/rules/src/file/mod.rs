//! Golly's `.rule` files.

mod symmetry;
mod table;
mod tree;

use crate::error::abridged;
use crate::looks::{Looks, gradient};
use crate::{LocalRule, NeighbourhoodTable, Rule, RuleError, Tiling, Transition, TreeRule};

/// The name in a rule file's `@RULE` line, or `None` if `text` does not start with one.
pub fn rule_file_name(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches('\u{feff}').trim_start().strip_prefix("@RULE")?;
    rest.split(['\r', '\n']).next()?.split_whitespace().next()
}

pub(crate) fn wireworld() -> Result<Rule, RuleError> {
    let mut rule = Rule::from_rule_file(include_str!("WireWorld.rule"))?;
    rule.source = None;
    Ok(rule)
}

pub(crate) struct RuleFile<'a> {
    name: &'a str,
    text: &'a str,
}

/// A line that is not blank, without its comment.
#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    text: &'a str,
}

impl<'a> RuleFile<'a> {
    pub fn new(name: &'a str, text: &'a str) -> Self {
        Self { name, text }
    }

    /// The heading and lines of the first section that has one of `headings`.
    fn section(
        &self,
        headings: &[&str],
    ) -> Option<(Line<'a>, impl Iterator<Item = Line<'a>> + use<'a>)> {
        let lines = self.text.split("\r\n").flat_map(|part| part.split(['\r', '\n']));
        let uncommented = lines.map(|line| line.split_once('#').map_or(line, |(text, _)| text));
        let mut lines = uncommented
            .zip(1..)
            .map(|(text, number)| Line { number, text: text.trim() })
            .filter(|line| !line.text.is_empty());
        let heading = lines.find(|line| headings.contains(&line.text))?;
        Some((heading, lines.take_while(|line| !line.text.starts_with('@'))))
    }

    pub fn error(&self, line: usize, message: impl AsRef<str>) -> RuleError {
        RuleError::File { name: self.name.into(), line, message: abridged(message.as_ref()) }
    }

    /// The rule that the file defines, or `None` if it only gives looks.
    pub fn compile(&self) -> Result<Option<Rule>, RuleError> {
        let Some((heading, lines)) = self.section(&["@TABLE", "@TREE"]) else { return Ok(None) };
        let (tree, neighbourhood) = match heading.text {
            "@TABLE" => table::parse(self, heading, lines)?,
            _ => tree::parse(self, heading, lines)?,
        };
        if tree.next([0; 9]) != 0 {
            return Err(self.error(heading.number, "all of empty space would come alive"));
        }
        let sight = neighbourhood.ring.iter().map(|cell| 1 << (8 - cell)).sum();
        let looks = Looks::tiled(neighbourhood.tiling);
        let mut rule = Rule::new(self.name.into(), simplest_form(tree), looks).seeing(sight);
        rule.source = Some(self.text.into());
        Ok(Some(rule))
    }

    /// Gives `rule` the file's colours and names. Like Golly, it passes over lines that it cannot
    /// read, since looks are no reason to refuse a rule.
    pub fn dress(&self, rule: &mut Rule) {
        let lines = |heading| self.section(&[heading]).into_iter().flat_map(|(_, lines)| lines);
        let states = rule.states();
        let looks = &mut rule.looks;
        for line in lines("@COLORS") {
            let words = line.text.split([' ', '\t', ',']).filter(|word| !word.is_empty());
            match words.map_while(|word| word.parse().ok()).take(6).collect::<Vec<u8>>()[..] {
                [r, g, b, r2, g2, b2] => {
                    let colour = |state| (state, gradient([r, g, b], [r2, g2, b2], state, states));
                    looks.colours.extend((1..=(states - 1) as u8).map(colour));
                }
                [state, r, g, b, ..] => looks.colours.extend([(state, [r, g, b])]),
                _ => {}
            }
        }
        for line in lines("@NAMES") {
            let Some((state, name)) = line.text.split_once([' ', '\t']) else { continue };
            looks.names.extend(state.parse().map(|state| (state, abridged(name.trim()))));
        }
        if lines("@ICONS").next().is_some_and(|line| line.text == "hexagons") {
            looks.tiling = Tiling::Hexagonal;
        }
    }
}

/// Two-state tables and trees can run on the vector engines.
fn simplest_form(tree: TreeRule) -> Transition {
    if tree.states() > 2 {
        return Transition::Tree(tree);
    }
    let table = NeighbourhoodTable::from_fn(|index| {
        tree.next(std::array::from_fn(|cell| (index >> (8 - cell) & 1) as u8)) == 1
    });
    Transition::Local(LocalRule::new(table, 2))
}
