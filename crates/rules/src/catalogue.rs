//! Well-known rules, by name.

use crate::{Rule, Transition};

/// An entry for a rule box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NamedRule {
    /// Parses as the rule, whatever its case, spaces and punctuation.
    pub name: &'static str,
    /// The canonical string.
    pub rule: &'static str,
    pub description: &'static str,
}

const fn named(name: &'static str, rule: &'static str, description: &'static str) -> NamedRule {
    NamedRule { name, rule, description }
}

/// Well-known rules, the simplest families first.
pub const NAMED_RULES: &[NamedRule] = &[
    named("Life", "B3/S23", "Conway's Game of Life"),
    named("HighLife", "B36/S23", "Like Life, with a small replicator"),
    named("Day & Night", "B3678/S34678", "Live and dead regions behave alike"),
    named("Seeds", "B2/S", "Every cell dies at once, yet most patterns explode"),
    named("Life without Death", "B3/S012345678", "Ink blots that send out ladders"),
    named("34 Life", "B34/S34", "Small oscillators; large patterns explode"),
    named("2x2", "B36/S125", "Patterns made of 2 x 2 blocks stay so"),
    named("Morley", "B368/S245", "Slow, high-period spaceships"),
    named("Diamoeba", "B35678/S5678", "Diamonds with restless edges"),
    named("Replicator", "B1357/S1357", "Every pattern copies itself"),
    named("Maze", "B3/S12345", "Grows into a maze"),
    named("Mazectric", "B3/S1234", "A maze with longer corridors"),
    named("Coral", "B3/S45678", "Slow growth with a coral texture"),
    named("Anneal", "B4678/S35678", "A vote that smooths the borders of regions"),
    named("DryLife", "B37/S23", "Like Life, but large soups grow"),
    named("Pedestrian Life", "B38/S23", "Like Life, with natural guns"),
    named("AntiLife", "B0123478/S01234678", "Life with live and dead exchanged"),
    named("Just Friends", "B2-a/S12", "Births need two neighbours that do not touch"),
    named("Hexagonal Life", "B2/S34H", "Oscillators on a hexagonal grid"),
    named("Rule 30", "W30", "Wolfram's chaotic one-dimensional rule"),
    named("Rule 90", "W90", "Draws Sierpinski's triangle"),
    named("Rule 110", "W110", "A one-dimensional rule that can compute"),
    named("Brian's Brain", "/2/3", "Cells fire, rest and fire again; full of spaceships"),
    named("Star Wars", "345/2/4", "Fortresses that trade fire"),
    named("Frogs", "12/34/3", "Small hopping spaceships"),
    named("Bloomerang", "234/34678/24", "Kaleidoscopic blooms"),
    named("Fireworks", "2/13/21", "Bursts with long trails"),
    named("Bosco's Rule", "R5,C0,M1,S34..58,B34..45,NM", "Larger than Life, with soft-bodied bugs"),
    named("Majority", "R4,C0,M1,S41..81,B41..81,NM", "Each cell joins the majority around it"),
    named("Waffle", "R7,C0,M1,S100..200,B75..170,NM", "Grows a waffle texture"),
    named("Globe", "R8,C0,M0,S163..223,B74..252,NM", "Round, planet-like growth"),
    named("LifeHistory", "LifeHistory", "Life that remembers where cells have lived"),
    named("LifeSuper", "LifeSuper", "Life with history, marks and coloured cells"),
    named("LifeInvestigator", "LifeInvestigator", "Life with fixed cells that force or forbid"),
    named("WireWorld", "WireWorld", "Electrons on wires, for building circuits"),
    named("JvN29", "JvN29", "Von Neumann's automaton for self-reproduction"),
    named("Nobili32", "Nobili32", "JvN29 with wire crossings"),
    named("Hutton32", "Hutton32", "Nobili32 with simpler construction"),
];

impl Rule {
    /// The name under which [`NAMED_RULES`] lists this rule, on any grid.
    pub fn common_name(&self) -> Option<&'static str> {
        // Larger than Life keeps the notation that it was written in.
        let is_other_notation = |listed: &str| {
            matches!(self.transition(), Transition::Range(_))
                && listed.contains(',')
                && listed.parse().is_ok_and(|rule: Self| rule.transition() == self.transition())
        };
        let is_this =
            |entry: &&NamedRule| entry.rule == self.name() || is_other_notation(entry.rule);
        NAMED_RULES.iter().find(is_this).map(|entry| entry.name)
    }
}

/// Reduces a name to what matters, so that `day-and-night` is `Day & Night`.
fn essence(name: &str) -> String {
    let name = name.to_lowercase().replace('&', "and");
    name.chars().filter(|c| c.is_alphanumeric()).collect()
}

pub(crate) fn find(name: &str) -> Option<&'static NamedRule> {
    let wanted = essence(name);
    NAMED_RULES.iter().find(|entry| essence(entry.name) == wanted)
}

/// The name that `name` may be a slip for.
pub(crate) fn nearest(name: &str) -> Option<&'static str> {
    let wanted = essence(name);
    // Rules are often named by adding a letter or two to "Life", and those are no slips.
    let slips = if wanted.len() > 6 { 2 } else { 0 };
    let distances = NAMED_RULES
        .iter()
        .map(|entry| (strsim::osa_distance(&essence(entry.name), &wanted), entry.name));
    distances.min().filter(|&(distance, _)| distance <= slips).map(|(_, name)| name)
}
