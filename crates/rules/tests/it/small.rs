//! Two-state and Generations rules, on all 512 neighbourhoods.

use std::collections::HashSet;

use crate::{next, rule};

fn squares() -> impl Iterator<Item = [u8; 9]> {
    (0..512).map(|index| std::array::from_fn(|cell| (index >> (8 - cell) & 1) as u8))
}

/// The definition of a B/S rule that counts the cells marked in `sight`.
fn totalistic(births: &[u8], survivals: &[u8], sight: [u8; 9], cells: [u8; 9]) -> u8 {
    let count = cells.iter().zip(sight).map(|(cell, seen)| cell * seen).sum();
    if cells[4] == 1 { survivals.contains(&count) } else { births.contains(&count) }.into()
}

const MOORE: [u8; 9] = [1, 1, 1, 1, 0, 1, 1, 1, 1];
const HEXAGONAL: [u8; 9] = [1, 1, 0, 1, 0, 1, 0, 1, 1];
const VON_NEUMANN: [u8; 9] = [0, 1, 0, 1, 0, 1, 0, 1, 0];

#[test]
fn totalistic_rules_count_their_neighbourhoods() {
    for (suffix, sight) in [("", MOORE), ("H", HEXAGONAL), ("V", VON_NEUMANN)] {
        let rule = rule(&format!("B24/S013{suffix}"));
        for cells in squares() {
            assert_eq!(next(&rule, cells), totalistic(&[2, 4], &[0, 1, 3], sight, cells));
        }
    }
}

#[test]
fn hensel_letters_divide_each_count_into_symmetric_classes() {
    let turned = |cells: [u8; 9]| [6, 3, 0, 7, 4, 1, 8, 5, 2].map(|cell| cells[cell]);
    let mirrored = |cells: [u8; 9]| [2, 1, 0, 5, 4, 3, 8, 7, 6].map(|cell| cells[cell]);
    let mut covered = HashSet::new();
    for count in 1..8 {
        for letter in
            ["", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz"][count.min(8 - count)].chars()
        {
            let rule = rule(&format!("B{count}{letter}/S"));
            let born: HashSet<_> = squares().filter(|&cells| next(&rule, cells) == 1).collect();
            let first = *born.iter().next().expect("every letter has a shape");
            let turns = std::iter::successors(Some(first), |&cells| Some(turned(cells))).take(4);
            assert_eq!(born, turns.flat_map(|cells| [cells, mirrored(cells)]).collect());
            assert_eq!(usize::from(first.iter().sum::<u8>()), count);
            assert!(born.into_iter().all(|cells| covered.insert(cells)));
        }
    }
    assert_eq!(covered.len(), 254);
}

#[test]
fn hensel_letters_look_like_their_shapes() {
    let shapes = [
        ("3i", [1, 1, 1, 0, 0, 0, 0, 0, 0]),
        ("4t", [1, 1, 1, 0, 0, 0, 0, 1, 0]),
        ("3y", [1, 0, 1, 0, 0, 0, 0, 1, 0]),
        ("4z", [1, 1, 0, 0, 0, 0, 0, 1, 1]),
        ("2k", [0, 1, 0, 0, 0, 0, 0, 0, 1]),
        ("7c", [0, 1, 1, 1, 0, 1, 1, 1, 1]),
    ];
    for (shape, cells) in shapes {
        assert_eq!(next(&rule(&format!("B{shape}/S")), cells), 1, "{shape}");
    }
}

#[test]
fn map_strings_list_every_neighbourhood() {
    let life =
        "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";
    assert_eq!(rule(life).transition(), rule("Life").transition());
    // Index 1 of each is the last neighbour alone, and the top half has the first one.
    for (text, alone) in [("MAPQAAAAA", 7), ("MAPAACAAA", 1), ("MAPQAAAAAAAAAAAAAAAAAAAAA", 8)] {
        assert_eq!(
            next(&rule(text), std::array::from_fn(|cell| (cell == alone).into())),
            1,
            "{text}"
        );
    }
}

#[test]
fn b0_rules_store_the_difference_from_the_background() {
    let invert = |cells: [u8; 9]| cells.map(|cell| 1 - cell);
    let (steady, blinking) = (rule("B013/S28"), rule("B013/S2"));
    assert_eq!((steady.alternates(), blinking.alternates()), (false, true));
    for cells in squares() {
        let at = |dx: i32, dy: i32| cells[(4 + 3 * dy + dx) as usize];
        let truth = |survivals, cells| totalistic(&[0, 1, 3], survivals, MOORE, cells);
        assert_eq!(steady.next_state(true, false, at), 1 - truth(&[2, 8], invert(cells)));
        assert_eq!(blinking.next_state(false, false, at), 1 - truth(&[2], cells));
        assert_eq!(blinking.next_state(true, false, at), truth(&[2], invert(cells)));
    }
}

#[test]
fn wolfram_rules_pile_up_rows() {
    for cells in squares() {
        let rule_30 = cells[0] ^ (cells[1] | cells[2]);
        assert_eq!(next(&rule("W30"), cells), cells[4] | rule_30);
    }
}

#[test]
fn generations_decay_and_count_only_state_one() {
    let star_wars = rule("345/2/4");
    let centred = |centre| next(&star_wars, [1, 1, 2, 3, centre, 2, 0, 0, 0]);
    assert_eq!([0, 1, 2, 3].map(centred), [1, 2, 3, 0]);
    assert_eq!(next(&rule("/2/256"), [255; 9]), 0);
}
