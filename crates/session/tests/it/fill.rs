use lidka_pattern::{BigRect, Pattern, Transform};
use lidka_session::Viewer;
use lidka_session::protocol::{FillSymmetry, Input};

use crate::{PLENTY, session};

fn filled(area: &BigRect, density: u8, symmetry: FillSymmetry, seed: &str) -> Pattern {
    let mut session = session("empty", PLENTY);
    session.impose_selection(Some(area.clone()));
    Viewer::new(20.0, true)
        .input(Input::RandomFill { density, symmetry, seed: seed.into() }, &mut session)
        .unwrap();
    session.world().pattern.clone()
}

fn at_origin(pattern: &Pattern) -> Pattern {
    pattern.shifted(&-&pattern.bounds().unwrap().top_left())
}

#[test]
fn a_fill_has_its_symmetry_and_no_other() {
    use Transform as T;
    let groups: [&[Transform]; 8] = [
        &[T::Identity],
        &[T::Identity, T::FlipX],
        &[T::Identity, T::FlipY],
        &[T::Identity, T::FlipX, T::FlipY, T::RotateHalf],
        &[T::Identity, T::RotateHalf],
        &[T::Identity, T::RotateHalf, T::RotateClockwise, T::RotateAnticlockwise],
        &[T::Identity, T::Transpose],
        &T::ALL,
    ];
    for ((symmetry, label), group) in FillSymmetry::ALL.into_iter().zip(groups) {
        for (width, height) in [(70u32, 70u32), (71, 71), (45, 80), (80, 45)] {
            let area = BigRect::new(-13, 5, width, height);
            let cells = filled(&area, 50, symmetry, "seed");
            let kept = T::ALL
                .into_iter()
                .filter(|&transform| at_origin(&cells.transformed(transform)) == at_origin(&cells));
            assert_eq!(kept.collect::<Vec<_>>(), group, "{label}, {width} x {height}");

            let solid = filled(&area, 100, symmetry, "seed");
            let bounds = solid.bounds().unwrap();
            assert_eq!(
                (&solid, area.union(&bounds)),
                (&Pattern::filled(&bounds, 1), area),
                "{label} leaves holes"
            );
        }
    }
}

#[test]
fn a_fill_has_its_density_and_depends_only_on_its_seed() {
    let area = |x| BigRect::new(x, 0, 500u32, 400u32);
    for (symmetry, _) in FillSymmetry::ALL {
        for density in [5, 37, 50, 90] {
            let cells = filled(&area(0), density, symmetry, "a");
            let bounds = cells.bounds().unwrap();
            let per_mille =
                u32::try_from(cells.population() * 1000u32 / (bounds.width * bounds.height))
                    .unwrap();
            assert!(
                per_mille.abs_diff(10 * u32::from(density)) <= 12,
                "{symmetry:?} at {density}% gave {per_mille}‰"
            );
        }
    }
    let fill = |x, seed| at_origin(&filled(&area(x), 50, FillSymmetry::None, seed));
    assert!(fill(0, "a") == fill(-77, "a"));
    assert!(fill(0, "a") != fill(0, "b"));
    assert!(filled(&area(0), 0, FillSymmetry::None, "a").is_empty());
}
