//! Rule files.

use lidka_rules::{Rule, RuleError, Transition};

use crate::{Dice, next, rule};

fn table(states: usize, neighbourhood: &str, symmetries: &str, body: &str) -> String {
    format!(
        "@RULE Test\n@TABLE\nn_states:{states}\nneighborhood:{neighbourhood}\n\
         symmetries:{symmetries}\n{body}"
    )
}

#[track_caller]
fn compiled(text: &str) -> Rule {
    Rule::from_rule_file(text).unwrap_or_else(|error| panic!("{error}"))
}

const MOORE: &[usize] = &[1, 2, 5, 8, 7, 6, 3, 0];

/// A line of a table: the states allowed at the centre and each neighbour, and the result.
type Line = (Vec<Vec<u8>>, u8);

fn random_lines(
    dice: &mut Dice,
    count: usize,
    cells: usize,
    states: u8,
    percent: usize,
) -> Vec<Line> {
    let mut line = |_| {
        let mut set = |_| {
            let sure = 1 + dice.below(usize::from(states) - 1) as u8;
            (0..states).filter(|&state| state == sure || dice.below(100) < percent).collect()
        };
        let mut sets: Vec<Vec<u8>> = (0..cells).map(&mut set).collect();
        sets[0].retain(|&state| state != 0);
        (sets, dice.below(states.into()) as u8)
    };
    (0..count).map(&mut line).collect()
}

fn spelled(lines: &[Line]) -> String {
    let line = |(sets, result): &Line| {
        let variables = sets.iter().enumerate().map(|(cell, set)| {
            format!("var v{cell}={}\n", format!("{set:?}").replace('[', "{").replace(']', "}"))
        });
        let uses = (0..sets.len()).map(|cell| format!("v{cell},"));
        variables.chain(uses).chain([format!("{result}\n")]).collect::<String>()
    };
    lines.iter().map(line).collect()
}

/// Compares a rule with a search of `lines`, where `orders` lists the images of the ring.
fn check(rule: &Rule, lines: &[Line], ring: &[usize], orders: &[Vec<usize>], dice: &mut Dice) {
    let mut changes = 0;
    for _ in 0..400 {
        let cells: [u8; 9] = std::array::from_fn(|_| dice.below(rule.states().into()) as u8);
        let matches = |sets: &[Vec<u8>], order: &Vec<usize>| {
            let seen = [4].into_iter().chain(order.iter().map(|&place| ring[place]));
            seen.zip(sets).all(|(cell, set)| set.contains(&cells[cell]))
        };
        let first = lines.iter().find(|(sets, _)| orders.iter().any(|order| matches(sets, order)));
        let expected = first.map_or(cells[4], |&(_, result)| result);
        assert_eq!(next(rule, cells), expected, "{cells:?}");
        changes += usize::from(expected != cells[4]);
    }
    assert!(changes > 10, "the table hardly ever applies");
}

#[test]
fn tables_match_a_plain_search_under_every_symmetry() {
    let square =
        [("none", 1usize), ("reflect_horizontal", 1), ("rotate4", 4), ("rotate4reflect", 4)];
    let layouts: [(_, &[usize], &[_]); 5] = [
        ("vonNeumann", &[1, 5, 7, 3], &square),
        ("Moore", MOORE, &square),
        ("Moore", MOORE, &[("rotate8", 8), ("rotate8reflect", 8)]),
        (
            "hexagonal",
            &[1, 5, 8, 7, 3, 0],
            &[("rotate2", 2), ("rotate3", 3), ("rotate6reflect", 6)],
        ),
        ("oneDimensional", &[3, 5], &[("none", 1), ("reflect", 2)]),
    ];
    let mut dice = Dice(3);
    for (neighbourhood, ring, symmetries) in layouts {
        let n = ring.len();
        for &(symmetry, turns) in symmetries {
            let steps = if symmetry.contains("reflect") { vec![1, n - 1] } else { vec![1] };
            let images =
                (0..turns).flat_map(|turn| steps.iter().map(move |step| (turn * n / turns, step)));
            let orders: Vec<_> = images
                .map(|(start, step)| (0..n).map(|i| (start + i * step) % n).collect())
                .collect();
            let lines = random_lines(&mut dice, 12, n + 1, 4, 60);
            let rule = compiled(&table(4, neighbourhood, symmetry, &spelled(&lines)));
            check(&rule, &lines, ring, &orders, &mut dice);
        }
    }
}

#[test]
fn von_neumann_tables_can_have_many_states() {
    let mut dice = Dice(6);
    let lines = random_lines(&mut dice, 20, 5, 30, 60);
    let rule = compiled(&table(30, "vonNeumann", "none", &spelled(&lines)));
    check(&rule, &lines, &[1, 5, 7, 3], &[(0..4).collect()], &mut dice);
}

#[test]
fn a_table_whose_tree_would_explode_still_runs() {
    let mut dice = Dice(4);
    let lines = random_lines(&mut dice, 200, 9, 40, 55);
    let rule = compiled(&table(40, "Moore", "none", &spelled(&lines)));
    check(&rule, &lines, MOORE, &[(0..8).collect()], &mut dice);
}

#[test]
fn wireworld_follows_its_definition() {
    let (wireworld, mut dice) = (rule("WireWorld"), Dice(5));
    for _ in 0..5000 {
        let cells: [u8; 9] = std::array::from_fn(|_| dice.below(4) as u8);
        let heads = cells.iter().filter(|&&state| state == 1).count();
        let expected = [0, 2, 3, if matches!(heads, 1 | 2) { 1 } else { 3 }][usize::from(cells[4])];
        assert_eq!(next(&wireworld, cells), expected);
    }
    assert_eq!(wireworld.source(), None);
}

#[test]
fn a_repeated_variable_has_one_value() {
    let rule =
        compiled(&table(4, "oneDimensional", "none", "var a={1,2}\nvar b={a,3}\n0,b,b,b\n3,a,0,a"));
    let row = |west, centre, east| next(&rule, [0, 0, 0, west, centre, east, 0, 0, 0]);
    assert_eq!([row(3, 0, 3), row(1, 0, 1), row(1, 0, 2), row(2, 3, 0)], [3, 1, 0, 2]);
}

#[test]
fn trees_branch_in_gollys_order() {
    // Becomes 2 where the west cell, which is looked at second, is 1.
    let nodes = "1 0 1 2\n1 2 2 2\n2 0 0 0\n2 1 1 1\n3 2 2 2\n3 3 3 3\n4 4 5 4\n5 6 6 6";
    let rule =
        compiled(&format!("@RULE T\n@TREE\nnum_states=3\nnum_neighbors=4\nnum_nodes=8\n{nodes}"));
    let lone = |cell| next(&rule, std::array::from_fn(|i| (i == cell).into()));
    assert_eq!([1, 3, 4, 5, 7].map(lone), [0, 2, 1, 0, 0]);
}

#[test]
fn two_state_files_are_small_rules_however_they_are_saved() {
    let text = table(2, "vonNeumann", "permute", "# A comment\n010001 # another\n1 0 0 0 0 0\n");
    for text in [
        text.clone(),
        text.replace('\n', "\r"),
        format!("\u{feff}\r\n{}", text.replace('\n', "\r\n")),
    ] {
        assert!(matches!(compiled(&text).transition(), Transition::Local(_)));
        assert_eq!(compiled(&text).transition(), rule("B1/S1234V").transition());
    }
}

#[test]
fn looks_come_from_the_file_its_family_or_a_file_of_their_own() {
    let find = |name: &str| match name {
        "Worm-1" => Some(table(3, "hexagonal", "none", "@COLORS\n1 1 2 3 red\n@NAMES\n2 the head")),
        "Worm-shared" => Some("@RULE Worm-shared\n@COLORS\n0 0 0 9 9 9\n0 7 7 7".into()),
        "B3_S23" => Some("@RULE B3_S23\n@COLORS\n1 4 5 6".into()),
        _ => None,
    };
    let worm = Rule::parse_with("Worm-1", find).unwrap();
    assert_eq!([0, 1, 2].map(|state| worm.colour(state)), [[7; 3], [1, 2, 3], [9; 3]].map(Some));
    assert_eq!((&*worm.state_name(2), worm.is_hexagonal()), ("the head", true));
    let life = Rule::parse_with("23/3", find).unwrap();
    assert_eq!((life.colour(1), life.source(), &life), (Some([4, 5, 6]), None, &Rule::life()));
}

#[test]
fn bad_files_are_refused_with_the_line_and_the_cause() {
    let line = |body: &str| table(3, "oneDimensional", "none", body);
    let tree =
        |body: &str| format!("@RULE T\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=1\n{body}");
    let all = (0..256).map(|state| state.to_string()).collect::<Vec<_>>().join(",");
    let explosive =
        format!("var a={{{all}}}\nvar b={{a}}\nvar c={{a}}\nvar d={{a}}\na,a,b,b,c,c,d,d,1,1");
    let cases = [
        ("@RULE T\nOnly words".into(), 1, "no @TABLE"),
        ("@RULE T\n@TABLE\n0,1,1,1".into(), 2, "n_states"),
        (table(257, "Moore", "none", ""), 3, "2 to 256"),
        (table(3, "Margolus", "none", ""), 4, "vonNeumann"),
        (table(3, "vonNeumann", "rotate8", ""), 5, "rotate4"),
        (line("0,1,1"), 6, "2 neighbours"),
        (line("0,1,3,1"), 6, "state 3"),
        (line("0,1,x,1"), 6, "\"x\""),
        (line("var a={}"), 6, "states"),
        (line("var a={1,2}\n0,1,1,a"), 7, "not an input"),
        (line("0001"), 2, "empty space"),
        (table(256, "Moore", "none", &explosive), 10, "too large"),
        (tree("1 0 2"), 6, "state 2"),
        (tree("2 0 0"), 6, "earlier node"),
        (tree("1 0"), 6, "2 numbers"),
        (tree("1 0 1"), 6, "depth 5"),
        (tree("1 0 1\n1 0 0"), 7, "num_nodes"),
    ];
    for (text, expected_line, cause) in cases {
        match Rule::from_rule_file(&text) {
            Err(RuleError::File { line, message, .. })
                if line == expected_line && message.contains(cause) => {}
            other => panic!("expected {cause:?} on line {expected_line}, not {other:?}"),
        }
    }
}
