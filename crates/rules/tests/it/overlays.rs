//! History, Super and Investigator.

use crate::{next, rule};

/// Each case is a cell, its neighbours from the north-west onward, and its next state.
#[track_caller]
fn check(name: &str, cases: &[(u8, &[u8], u8)]) {
    let rule = rule(name);
    for &(centre, neighbours, expected) in cases {
        let mut cells = neighbours.to_vec();
        cells.resize(8, 0);
        cells.insert(4, centre);
        assert_eq!(next(&rule, cells.try_into().unwrap()), expected, "{centre} by {neighbours:?}");
    }
}

#[test]
fn history_keeps_marks() {
    for name in ["LifeHistory", "LifeSuper"] {
        let born: &[u8] = &[1, 3, 5, 2, 4];
        check(
            name,
            &[(0, born, 1), (2, born, 1), (4, born, 3), (6, born, 6), (0, &[1, 1, 1, 6], 1)],
        );
        check(name, &[(1, &[], 2), (3, &[], 4), (5, &[], 4), (2, &[1], 2), (4, &[1], 4)]);
        check(
            name,
            &[(1, born, 1), (3, born, 3), (5, born, 5), (1, &[1, 1, 6], 2), (5, &[1, 1, 6], 4)],
        );
    }
    // On hexagons the north-east cell is no neighbour, even as a wall.
    check("B2/S2HHistory", &[(1, &[1, 1, 6], 1), (1, &[1, 1, 0, 6], 2)]);
}

#[test]
fn super_passes_colours_on() {
    let births: [(&[u8], u8); 9] = [
        (&[9, 9, 9], 9),
        (&[3, 15, 15], 15),
        (&[3, 9, 9], 1),
        (&[7, 11, 11], 11),
        (&[7, 7, 7], 13),
        (&[7, 15, 15], 13),
        (&[15, 17, 17], 13),
        (&[9, 11, 11], 1),
        (&[1, 15, 15], 1),
    ];
    for (parents, child) in births {
        check("LifeSuper", &[0, 2, 10, 16].map(|centre| (centre, parents, child)));
        check("LifeSuper", &[(4, parents, 3), (8, parents, 7)]);
    }
    check(
        "LifeSuper",
        &[(7, &[], 8), (9, &[], 10), (11, &[], 12), (13, &[], 0), (25, &[1, 1], 25)],
    );
    check("LifeSuper", &[(7, &[1, 1, 6], 0), (8, &[6], 0), (9, &[1, 1, 6], 10), (20, &[6], 0)]);
    check(
        "LifeSuper",
        &[(14, &[], 0), (16, &[], 16), (16, &[14], 14), (24, &[18], 18), (24, &[1], 18)],
    );
    check("LifeSuper", &[(18, &[22], 22), (20, &[18], 18), (22, &[20], 20), (18, &[20], 18)]);
}

#[test]
fn investigator_forces_and_forbids() {
    let name = "LifeInvestigator";
    check(name, &[(6, &[], 7), (11, &[], 10), (12, &[], 13), (20, &[], 19), (5, &[1, 1, 1], 5)]);
    check(name, &[(1, &[1, 1, 3], 0), (0, &[9], 1), (0, &[15, 4, 4], 0), (0, &[15, 4, 1], 1)]);
    check(
        name,
        &[(0, &[17, 19, 2], 1), (0, &[18, 20, 2], 0), (1, &[18, 20], 1), (1, &[17, 19], 0)],
    );
}

#[test]
fn history_comes_on_and_off() {
    let on = |text| rule(text).with_history().map(|rule| rule.to_string());
    let off = |text| rule(text).without_history().map(|rule| rule.to_string());
    assert_eq!(on("Life:T9").as_deref(), Some("LifeHistory:T9,9"));
    assert_eq!(on("B2/S34HSuper").as_deref(), Some("B2/S34HHistory"));
    assert_eq!(off("LifeHistory:T9").as_deref(), Some("B3/S23:T9,9"));
    assert_eq!(
        [on("/2/3"), on("B0/S"), on("WireWorld"), on("Bosco's Rule"), off("Life")],
        [const { None }; 5]
    );
    assert_eq!(
        [1, 2, 3, 4].map(|state| rule("LifeHistory").is_alive(state)),
        [true, false, true, false]
    );
}
