//! Tests of soups, searches and their results.

use std::collections::BTreeMap;

use lidka_analysis::census;
use lidka_pattern::{BigPoint, Pattern, Transform};
use lidka_rules::Rule;
use lidka_search::{Error, Find, Results, Search, SoupId, Stop, Symmetry};

fn search(rule: &str, symmetry: Symmetry, seed: &str) -> Search {
    Search::new(rule.parse::<Rule>().unwrap(), symmetry, seed).unwrap()
}

fn run(search: &Search, soups: std::ops::Range<u64>) -> Results {
    search.run(soups, 1, &Stop::new()).unwrap()
}

fn soup(symmetry: Symmetry, seed: &str) -> Pattern {
    SoupId { rule: Rule::life().into(), symmetry, seed: seed.into() }.world().pattern
}

#[test]
fn a_soup_is_the_bits_of_its_seeds_hash() {
    // SHA-256 of "abc" starts with ba 78, and rows are mirrored.
    let cells = soup(Symmetry::C1, "abc");
    let top_row = (0..16).fold(0, |row, x| row | u16::from(cells.get(&BigPoint::new(x, 0))) << x);
    assert_eq!((top_row, cells.population()), (0xba78, 120u32.into()));
}

#[test]
fn soups_have_their_symmetry_and_no_more() {
    for symmetry in Symmetry::ALL {
        let cells = soup(symmetry, "abc");
        let keeps =
            |turn: &Transform| cells.transformed(*turn).fingerprint() == cells.fingerprint();
        let order =
            symmetry.name().strip_prefix(['C', 'D']).map_or(1, |rest| rest[..1].parse().unwrap());
        // A single row is its own mirror image.
        let order = if symmetry == Symmetry::Strip1x256 { 2 } else { order };
        assert_eq!(Transform::ALL.iter().filter(|turn| keeps(turn)).count(), order, "{symmetry}");
    }
}

#[test]
fn soup_ids_read_back() {
    for (rule, symmetry, seed, text) in [
        ("B3/S23", Symmetry::C1, "test_12", "test_12"),
        ("B3/S23", Symmetry::C1, "abc1", "hashsoup/C1/abc1/b3s23"),
        ("B3/S23", Symmetry::C1, "xs4_33", "hashsoup/C1/xs4_33/b3s23"),
        (
            "B3/S2-i34q",
            Symmetry::D2_Plus1,
            "a/b <c>%1",
            "hashsoup/D2_+1/a%2Fb%20%3Cc%3E%251/b3s2-i34q",
        ),
        ("B2/S34H", Symmetry::C1, "k_1", "hashsoup/C1/k_1/b2s34h"),
        ("23/3/3", Symmetry::D8_4, "k_1", "hashsoup/D8_4/k_1/23/3/3"),
    ] {
        let id = SoupId { rule: rule.parse::<Rule>().unwrap().into(), symmetry, seed: seed.into() };
        assert_eq!(id.to_string(), text);
        assert!(SoupId::is_meant_by(text));
        assert_eq!(text.parse::<SoupId>().unwrap(), id);
    }
    assert_eq!(
        "https://catagolue.hatsya.com/hashsoup/C1/test_12/b3s23".parse::<SoupId>().unwrap().seed,
        "test_12"
    );
    for bad in ["hashsoup/", "hashsoup/C1", "hashsoup/C3/a1/b3s23", "hashsoup/C1/a1/b9", "pulsar"] {
        assert!(bad.parse::<SoupId>().is_err(), "{bad}");
    }
}

/// The search's own way of running soups against the general one, which shares no grid, no removal
/// of spaceships and no look-up by bits with it.
#[test]
fn a_search_agrees_with_a_census_of_each_soup() {
    for (rule, symmetry, soups) in [
        ("B3/S23", Symmetry::C1, 60),
        ("B3/S23", Symmetry::D8_1, 20),
        ("B3/S23", Symmetry::D2_X, 15),
        ("B3/S23", Symmetry::Strip2x128, 10),
        ("B36/S23", Symmetry::C2_4, 10),
        ("B3/S2-i34q", Symmetry::C1, 40),
        ("B3678/S34678", Symmetry::D4_Plus1, 20),
        ("B01245/S0125", Symmetry::C1, 20),
        ("23/3/3", Symmetry::C1, 5),
    ] {
        let search = search(rule, symmetry, "agree_");
        for index in 0..soups {
            let entries = census(&search.soup(index).world(), &Stop::new()).unwrap().entries;
            let expected: BTreeMap<_, _> =
                entries.iter().map(|entry| (&*entry.apgcode, entry.places.len() as u64)).collect();
            assert_eq!(
                run(&search, index..index + 1).census().collect::<BTreeMap<_, _>>(),
                expected,
                "{}",
                search.soup(index)
            );
        }
    }
}

#[test]
fn threads_batches_and_order_change_nothing() {
    let search = search("B3/S23", Symmetry::C1, "order_");
    let whole = run(&search, 0..400);
    assert_eq!(search.run(0..400, 3, &Stop::new()).unwrap(), whole);

    let mut parts = run(&search, 250..400);
    parts.merge(&run(&search, 7..33)).unwrap();
    assert_eq!(parts.missing("order_", 0..500), [0..7, 33..250, 400..500]);
    search.resume(&mut parts, 0..400, 2, &Stop::new(), |_| ()).unwrap();
    assert_eq!(parts, whole);
}

#[test]
fn merging_refuses_overlaps_and_other_searches() {
    let life = search("B3/S23", Symmetry::C1, "a_");
    let mut results = run(&life, 0..10);
    let before = results.clone();
    assert_eq!(
        results.merge(&run(&life, 8..12)).unwrap_err().to_string(),
        "soups 8 to 9 of seed \"a_\" would be counted twice"
    );
    let symmetric = run(&search("B3/S23", Symmetry::C2_1, "a_"), 20..21);
    assert!(matches!(results.merge(&symmetric), Err(Error::Mismatch { .. })));
    assert_eq!(results, before);
    results.merge(&run(&search("B3/S23", Symmetry::C1, "b_"), 0..10)).unwrap();
    assert_eq!(results.soups(), 20);
}

#[test]
fn a_stopped_search_resumes_from_its_checkpoint() {
    let (search, stop) = (search("B3/S23", Symmetry::C1, "stop_"), Stop::new());
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("search.json");
    let mut results = Results::new(&search);
    let stop_once_started = |progress: lidka_search::Progress<'_>| {
        if progress.results.soups() > 0 {
            stop.cancel();
        }
    };
    search.resume(&mut results, 0..u64::MAX, 2, &stop, stop_once_started).unwrap();
    results.save(&path).unwrap();

    let mut resumed = Results::load(&path).unwrap();
    let end = resumed.done().next().unwrap().1.last().unwrap().end + 10;
    search.resume(&mut resumed, 0..end, 1, &Stop::new(), |_| ()).unwrap();
    assert_eq!(resumed, run(&search, 0..end));

    let newer = std::fs::read_to_string(&path).unwrap().replace("\"version\":1", "\"version\":2");
    std::fs::write(&path, newer).unwrap();
    assert!(Results::load(&path).unwrap_err().to_string().contains("it has version 2"));
}

#[test]
fn switch_engines_are_reported_as_linear_growth() {
    let search = search("B3/S23", Symmetry::C1, "test_");
    for index in [177_628, 318_075] {
        let (mut results, mut finds) = (Results::new(&search), Vec::new());
        search
            .resume(&mut results, index..index + 1, 1, &Stop::new(), |progress| {
                finds.extend_from_slice(progress.finds)
            })
            .unwrap();
        let [Find::Rare { apgcode, name: Some(name), soup }] = &finds[..] else {
            panic!("{finds:?}")
        };
        assert!(apgcode.starts_with("yl144_") || apgcode.starts_with("yl384_"), "{apgcode}");
        assert!(name.ends_with("switch engine"));
        assert_eq!(*soup, search.soup(index));
    }
}

#[test]
fn a_replicator_is_reported_and_the_search_goes_on() {
    let results = run(&search("B36/S23", Symmetry::C1, "test_"), 0..40);
    let rows = results.rows();
    let replicators = rows.iter().find(|row| row.apgcode == "zz_REPLICATOR").unwrap();
    assert_eq!((results.soups(), &*replicators.samples[0].seed), (40, "test_31"));
}

#[test]
fn unsuitable_rules_are_refused_with_the_reason() {
    for (rule, reason) in
        [("B2/S", "exploding"), ("B34/S34", "exploding"), ("B3/S23:T64,64", "open plane")]
    {
        let error = Search::new(rule.parse::<Rule>().unwrap(), Symmetry::C1, "a").unwrap_err();
        assert!(error.to_string().contains(reason), "{error}");
    }
}

#[test]
fn a_seed_stays_text_in_every_report() {
    let seed = "=<script>\",\n";
    let results = run(&search("B3/S23", Symmetry::C1, seed), 0..20);
    let html = results.html();
    assert!(!html.contains("<script") && html.contains("&lt;script&gt;"));
    assert_eq!(html.matches("<svg").count(), results.rows().len());
    assert_eq!(results.csv().lines().count(), results.rows().len() + 1);
    assert!(!results.csv().contains('='));

    let json: serde_json::Value = serde_json::from_str(&results.json()).unwrap();
    let sample: SoupId = json["samples"]["xs4_33"][0].as_str().unwrap().parse().unwrap();
    assert!(sample.seed.starts_with(seed));
}
