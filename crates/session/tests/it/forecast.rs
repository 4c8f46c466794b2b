use lidka_pattern::{BigPoint, Pattern, World};
use lidka_rules::Rule;
use lidka_session::Trial;

#[track_caller]
fn check(grid: &str, start: (i64, i64), travel: (i64, i64), legs: &[[(i64, i64); 2]]) {
    let world = World::new(Pattern::empty(), format!("B3/S23{grid}").parse::<Rule>().unwrap());
    let trial = Trial { piece: world.clone(), world, generations: 0, reach: None };
    let path = trial.path(BigPoint::new(start.0, start.1), travel);
    let path = Vec::from_iter(path.into_iter().map(|leg| leg.map(|end| end.to_i64().unwrap())));
    assert_eq!(path, legs);
}

#[test]
fn a_heading_goes_round_a_torus() {
    check(
        ":T20,10",
        (0, 0),
        (12, 12),
        &[[(0, 0), (4, 4)], [(5, -5), (9, -1)], [(-10, 0), (-8, 2)]],
    );
    check(":T20+3,10", (0, 0), (0, 7), &[[(0, 0), (0, 4)], [(3, -5), (3, -3)]]);
    check(":T0,10", (500, 0), (-8, -8), &[[(500, 0), (495, -5)], [(494, 4), (492, 2)]]);
}

#[test]
fn a_heading_ends_at_any_other_edge() {
    check("", (0, 0), (32, -32), &[[(0, 0), (32, -32)]]);
    check(":P20,10", (0, 0), (32, 32), &[[(0, 0), (4, 4)]]);
    check(":K20*,10", (0, 0), (32, 32), &[[(0, 0), (4, 4)]]);
    check(":T20,10", (50, 0), (32, 32), &[]);
}
