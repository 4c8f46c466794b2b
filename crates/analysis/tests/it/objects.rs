use lidka_analysis::{Stop, components, identify, object_at};
use lidka_engines::advance;
use lidka_pattern::{BigPoint, World};

use crate::{GLIDER, scene, world};

fn click(world: &World, x: i64, y: i64) -> Option<String> {
    let object = object_at(world, &BigPoint::new(x, y), &Stop::new()).unwrap()?;
    identify(&object, &Stop::new()).unwrap().name
}

#[test]
fn a_click_picks_one_object_among_others() {
    let board = scene(&[
        ("2bo4bo$2ob4ob2o$2bo4bo!", 0, 0),
        ("bo2bo$o$o3bo$4o!", 40, 0),
        ("2ob2o$2ob2o!", 0, 30),
        ("r-pentomino", 300, 0),
    ]);
    assert_eq!(click(&board, 0, 1).unwrap(), "pentadecathlon");
    assert_eq!(click(&board, 42, 2).unwrap(), "lightweight spaceship");
    assert_eq!(click(&board, 4, 30).unwrap(), "block");
    assert_eq!(click(&board, 301, 1).unwrap(), "R-pentomino");
    assert_eq!(click(&board, 20, 20), None);
}

#[test]
fn a_guns_block_is_the_gun_but_its_glider_is_a_glider() {
    let gun = advance(&world("gosper-glider-gun"), 300u32).unwrap();
    assert_eq!(click(&gun, 0, 4).unwrap(), "Gosper glider gun");
    let (x, y) = gun.pattern.bounds().unwrap().bottom_right().to_i64().unwrap();
    assert_eq!(click(&gun, x, y).unwrap(), "glider");
}

#[test]
fn a_block_that_is_about_to_be_hit_is_still_a_block() {
    assert_eq!(click(&scene(&[(GLIDER, 0, 0), ("block", 12, 12)]), 12, 12).unwrap(), "block");
}

#[test]
fn components_need_not_have_settled() {
    let board = scene(&[
        ("r-pentomino", 0, 0),
        ("2ob2o$2ob2o!", 15, 0),
        ("pentadecathlon", 500, 0),
        (GLIDER, -15, -15),
    ]);
    let mut populations: Vec<_> =
        components(&board, &Stop::new()).unwrap().iter().map(|part| part.population()).collect();
    populations.sort();
    assert_eq!(populations, [4u32, 4, 5, 5, 12].map(Into::into));
}
