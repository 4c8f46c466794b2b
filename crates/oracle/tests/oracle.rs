//! The oracle against facts that are known without it.

use lidka_oracle::{
    Cells, advance, any_rule, any_topology, bounded, cells, config, pattern, world,
};
use lidka_pattern::World;
use lidka_rules::{Rule, Topology};
use proptest::prelude::*;

fn drawn(picture: &str, (left, top): (i64, i64)) -> Cells {
    let rows = picture.split_whitespace().zip(top..);
    let all = rows.flat_map(|(row, y)| row.bytes().zip(left..).map(move |(c, x)| ((x, y), c)));
    all.filter(|&(_, c)| c != b'.').map(|(cell, c)| (cell, c - b'0')).collect()
}

fn after(rule: &str, start: &Cells, generations: u32) -> Cells {
    cells(&advance(&World::new(pattern(start), rule.parse::<Rule>().unwrap()), generations))
}

const GLIDER: &str = ".1. ..1 111";

#[test]
fn a_glider_moves_one_cell_in_four_generations() {
    for rule in ["B3/S23", "R1,C0,M1,S3..4,B3..3,NM"] {
        assert_eq!(after(rule, &drawn(GLIDER, (0, 0)), 4), drawn(GLIDER, (1, 1)));
    }
}

#[test]
fn a_glider_comes_round_a_torus_and_stops_at_a_wall() {
    let glider = drawn(GLIDER, (-2, -2));
    assert_eq!(after("B3/S23:T8,8", &glider, 32), glider);
    assert_eq!(after("B3/S23:P8,8", &glider, 32), drawn("11 11", (2, 2)));
}

#[test]
fn signals_move_at_the_speed_of_light() {
    assert_eq!(after("/2/3", &drawn("21 21", (0, 0)), 5), drawn("21 21", (5, 0)));
    assert_eq!(after("WireWorld", &drawn("21333", (0, 0)), 2), drawn("33213", (0, 0)));
}

#[test]
fn a_lone_cell_prints_its_neighbourhood() {
    let lone = drawn("1", (0, 0));
    let diamond = drawn("..1.. .111. 11.11 .111. ..1..", (-2, -2));
    assert_eq!(after("R2,C2,S,B1,NN", &lone, 1), diamond);
    assert_eq!(after("R1,C2,S,B1,NL", &lone, 1), drawn("11111 11.11 .111.", (-2, -1)));
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn its_edges_agree_with_those_of_the_engines(topology in bounded()) {
        // This rule copies each cell's north-west neighbour, and so shows what is seen there.
        let table = "@RULE Copy\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:none\n\
                     var a={0,1}\nvar b={a}\nvar c={a}\nvar d={a}\nvar e={a}\nvar f={a}\n\
                     var g={a}\nvar h={a}\nvar i={a}\na,b,c,d,e,f,g,h,i,i";
        let rule = Rule::from_rule_file(table).unwrap().with_topology(topology);
        let Topology::Bounded(grid) = topology else { unreachable!() };
        let (left, top) = grid.corner();
        for along in 0..i64::from(grid.width.min(grid.height)) {
            for (x, y) in [(along, 0), (0, along)] {
                let Some(seen) = grid.resolve(x - 1, y - 1) else { continue };
                let start = Cells::from_iter([((left + seen.0, top + seen.1), 1)]);
                prop_assert!(lidka_oracle::step(&rule, &start, false).contains_key(&(left + x, top + y)));
            }
        }
    }

    #[test]
    fn every_rule_reads_back_from_its_string(start in world(any_rule(), any_topology())) {
        let rule = &*start.rule;
        let again = Rule::parse_with(&rule.to_string(), |_| rule.source().map(String::from));
        prop_assert_eq!(again.as_ref(), Ok(rule));
    }
}
