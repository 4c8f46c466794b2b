//! The `@TREE` section.

use super::symmetry::{MOORE, Neighbourhood, VON_NEUMANN};
use super::{Line, RuleFile};
use crate::{RuleError, TreeRule};

/// Golly's largest trees have a hundredth of this.
const MOST_ENTRIES: usize = 1 << 24;

pub(super) fn parse<'a>(
    file: &RuleFile,
    heading: Line,
    lines: impl Iterator<Item = Line<'a>>,
) -> Result<(TreeRule, &'static Neighbourhood), RuleError> {
    let mut lines = lines.peekable();
    let (mut states, mut neighbours, mut nodes) = (None, None, None);
    while let Some(line) = lines.next_if(|line| line.text.contains('=')) {
        let (key, value) = line.text.split_once('=').unwrap_or_default();
        match (key.trim(), value.trim().parse::<usize>()) {
            ("num_states", Ok(value @ 2..=256)) => states = Some(value),
            ("num_neighbors", Ok(value @ (4 | 8))) => neighbours = Some(value),
            ("num_nodes", Ok(value)) => nodes = Some(value),
            _ => {
                let message = "expected num_states (2 to 256), num_neighbors (4 or 8) or num_nodes";
                return Err(file.error(line.number, message));
            }
        }
    }
    let (Some(states), Some(neighbours), Some(nodes)) = (states, neighbours, nodes) else {
        let message = "a tree starts with num_states, num_neighbors and num_nodes";
        return Err(file.error(heading.number, message));
    };

    let (mut depths, mut entries) = (Vec::new(), Vec::new());
    let mut last_line = heading.number;
    for line in lines {
        last_line = line.number;
        let depth = parse_node(line.text, states, &depths, &mut entries);
        depths.push(depth.map_err(|message| file.error(line.number, message))?);
    }
    if depths.len() != nodes {
        let message = format!("num_nodes is {nodes}, but there are {} nodes", depths.len());
        return Err(file.error(last_line, message));
    }
    if depths.last() != Some(&(neighbours + 1)) {
        let message = format!("the last node must have depth {}", neighbours + 1);
        return Err(file.error(last_line, message));
    }
    let tree = TreeRule::from_entries(states as u16, neighbours == 8, entries);
    Ok((tree, if neighbours == 8 { &MOORE } else { &VON_NEUMANN }))
}

/// Adds a node to `entries` and returns its depth. `depths` are those of the earlier nodes.
fn parse_node(
    text: &str,
    states: usize,
    depths: &[usize],
    entries: &mut Vec<u32>,
) -> Result<usize, String> {
    let numbers = text.split_ascii_whitespace().take(states + 2).map(str::parse::<usize>);
    let numbers = numbers.collect::<Result<Vec<_>, _>>().unwrap_or_default();
    let Some((&depth, values)) = numbers.split_first().filter(|(_, v)| v.len() == states) else {
        return Err(format!("expected a depth and {states} numbers"));
    };
    if entries.len() + states > MOST_ENTRIES {
        return Err(format!("the tree is too large: the limit is {MOST_ENTRIES} entries"));
    }
    for &value in values {
        entries.push(match depth {
            1 if value < states => value as u32,
            1 => {
                return Err(format!(
                    "state {value} is out of range: the highest is {}",
                    states - 1
                ));
            }
            _ if depths.get(value).is_some_and(|below| below + 1 == depth) => {
                (value * states) as u32
            }
            _ => return Err(format!("{value} is not an earlier node one level down")),
        });
    }
    Ok(depth)
}
