//! The `@TABLE` section.

use foldhash::HashMap;

use super::symmetry::{NEIGHBOURHOODS, Neighbourhood, Symmetry};
use super::{Line, RuleFile};
use crate::tree::{Clause, StateSet, Table};
use crate::{RuleError, TreeRule};

/// After symmetries and repeated variables are spelled out.
const MOST_CLAUSES: usize = 1_000_000;
const MOST_VARIABLES: usize = 100_000;

pub(super) fn parse<'a>(
    file: &RuleFile,
    heading: Line,
    lines: impl Iterator<Item = Line<'a>>,
) -> Result<(TreeRule, &'static Neighbourhood), RuleError> {
    let mut lines = lines.peekable();
    let mut settings = HashMap::default();
    while let Some(line) = lines.next_if(|line| line.text.contains(':')) {
        let (key, value) = line.text.split_once(':').unwrap_or_default();
        settings.insert(key.trim(), Line { text: value.trim(), ..line });
    }
    let setting = |key: &str| {
        let missing = || file.error(heading.number, format!("the table must start with {key}:"));
        settings.get(key).copied().ok_or_else(missing)
    };
    let one_of = |line: Line, names: Vec<&str>| {
        let index = names.iter().position(|name| name.eq_ignore_ascii_case(line.text));
        index.ok_or_else(|| file.error(line.number, format!("expected {}", names.join(", or "))))
    };

    let line = setting("n_states")?;
    let Ok(states @ 2..=256) = line.text.parse() else {
        return Err(file.error(line.number, "n_states must be from 2 to 256"));
    };
    let names = NEIGHBOURHOODS.iter().map(|neighbourhood| neighbourhood.name).collect();
    let neighbourhood = &NEIGHBOURHOODS[one_of(setting("neighborhood")?, names)?];
    let names = neighbourhood.symmetries.iter().map(|&(name, _)| name).collect();
    let (_, symmetry) = neighbourhood.symmetries[one_of(setting("symmetries")?, names)?];

    let mut reader = Reader::new(states, neighbourhood, symmetry);
    for line in lines {
        reader.read(line.text).map_err(|message| file.error(line.number, message))?;
    }
    let too_large = || file.error(heading.number, "the table is too large to compile");
    Ok((TreeRule::from_table(&reader.table).ok_or_else(too_large)?, neighbourhood))
}

struct Variable {
    /// In the order written, which decides between clauses that overlap.
    values: Vec<u8>,
    set: u32,
}

struct Reader<'a> {
    neighbourhood: &'static Neighbourhood,
    symmetry: Symmetry,
    variables: HashMap<&'a str, Variable>,
    set_ids: HashMap<StateSet, u32>,
    table: Table,
}

impl<'a> Reader<'a> {
    fn new(states: u16, neighbourhood: &'static Neighbourhood, symmetry: Symmetry) -> Self {
        let table = Table { states, sets: Vec::new(), clauses: Vec::new() };
        let (variables, set_ids) = Default::default();
        let mut reader = Self { neighbourhood, symmetry, variables, set_ids, table };
        reader.set_id(reader.table.all_states().collect());
        for state in reader.table.all_states() {
            reader.set_id([state].into_iter().collect());
        }
        reader
    }

    fn set_id(&mut self, set: StateSet) -> u32 {
        *self.set_ids.entry(set).or_insert_with(|| {
            self.table.sets.push(set);
            self.table.sets.len() as u32 - 1
        })
    }

    fn read(&mut self, line: &'a str) -> Result<(), String> {
        let is_separator = |c: char| c.is_ascii_whitespace() || matches!(c, ',' | '=' | '{' | '}');
        let mut words = line.split(is_separator).filter(|word| !word.is_empty()).peekable();
        if words.next_if_eq(&"var").is_some() {
            return self.define(words);
        }
        let length = self.neighbourhood.ring.len() + 2;
        let mut words: Vec<&str> = words.take(length).collect();
        if words.len() < length && self.table.states <= 10 && !line.contains(',') {
            words =
                words.iter().flat_map(|word| word.split_inclusive(|_| true)).take(length).collect();
        }
        if words.len() < length {
            let neighbours = length - 2;
            return Err(format!("expected the centre, {neighbours} neighbours and the new state"));
        }
        self.add_transition(&words)
    }

    fn state(&self, word: &str) -> Result<u8, String> {
        let highest = self.table.states - 1;
        match word.parse::<u64>() {
            Ok(state) if state <= highest.into() => Ok(state as u8),
            Ok(state) => Err(format!("state {state} is out of range: the highest is {highest}")),
            Err(_) => Err(format!("\"{word}\" is neither a state nor an earlier variable")),
        }
    }

    fn define(&mut self, mut words: impl Iterator<Item = &'a str>) -> Result<(), String> {
        let name = words.next().unwrap_or_default();
        let mut values = Vec::new();
        let mut seen = [false; 256];
        for word in words {
            let is_new = |state: &u8| !std::mem::replace(&mut seen[usize::from(*state)], true);
            match self.variables.get(word) {
                Some(variable) => values.extend(variable.values.iter().copied().filter(is_new)),
                None => values.extend(Some(self.state(word)?).filter(is_new)),
            }
        }
        if values.is_empty() {
            return Err("expected a name and states, as in var a={0,1}".into());
        }
        if self.variables.len().max(self.table.sets.len()) > MOST_VARIABLES {
            return Err(format!("too many variables: the limit is {MOST_VARIABLES}"));
        }
        let set = self.set_id(values.iter().copied().collect());
        self.variables.insert(name, Variable { values, set });
        Ok(())
    }

    /// `words` are the centre, the neighbours and the result.
    fn add_transition(&mut self, words: &[&str]) -> Result<(), String> {
        let mut sets = Vec::new();
        let mut bound = Vec::new();
        for (index, &word) in words.iter().enumerate() {
            let Some(variable) = self.variables.get(word) else {
                sets.push(Table::only(self.state(word)?));
                continue;
            };
            sets.push(variable.set);
            if words[..index].contains(&word) {
                bound.push((word, &variable.values));
            } else if index == words.len() - 1 && variable.values.len() > 1 {
                return Err(format!("the new state, {word}, is a variable that is not an input"));
            }
        }
        // As in Golly, the variable that is first in the alphabet changes fastest.
        bound.sort_unstable();
        bound.dedup();

        let choices: u64 = bound.iter().map(|(_, values)| values.len() as u64).product();
        for mut choice in 0..choices {
            for (name, values) in &bound {
                let value = values[(choice % values.len() as u64) as usize];
                choice /= values.len() as u64;
                let places = sets.iter_mut().zip(words).filter(|(_, word)| *word == name);
                places.for_each(|(set, _)| *set = Table::only(value));
            }
            let (centre, result) = (sets[0], (sets[words.len() - 1] - Table::only(0)) as u8);
            self.symmetry.for_each_image(&mut sets[1..words.len() - 1].to_vec(), |ring| {
                let mut cells = [Table::ANY; 9];
                cells[4] = centre;
                for (&cell, &set) in self.neighbourhood.ring.iter().zip(ring) {
                    cells[cell] = set;
                }
                self.table.clauses.push(Clause { cells, result });
            });
            if self.table.clauses.len() > MOST_CLAUSES {
                return Err(format!(
                    "the table is too large: with its symmetries and repeated variables spelled \
                     out, it has over {MOST_CLAUSES} transitions"
                ));
            }
        }
        Ok(())
    }
}
