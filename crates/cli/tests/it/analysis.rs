//! `lidka identify`, `lidka census` and `lidka search`.

use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Sandbox, assert_has};

fn fields(report: &Value, names: &[&str]) -> Value {
    names.iter().map(|&name| report[name].clone()).collect()
}

#[test]
fn census_shows_what_a_methuselah_leaves() {
    let sandbox = Sandbox::new();
    sandbox.write("r.rle", "b2o$2o$bo!");
    let report = sandbox.json("census r.rle --places");
    assert_eq!(fields(&report, &["generation", "population"]), json!([1103, 116]));
    assert_eq!(fields(&report["bbox"], &["width", "height"]), json!([501, 525]));
    let objects = json!({"xs4_33": 8, "xq4_153": 6, "xs6_696": 4, "xp2_7": 4, "xs5_253": 1, "xs7_2596": 1, "xs6_356": 1});
    assert_eq!(report["census"], objects);
    assert_eq!(report["places"]["xs4_33"].as_array().unwrap().len(), 8);

    let table = sandbox.stdout("census r.rle");
    assert_has(&table, "Settles at generation 1,103, with 116 cells in a box 501 x 525.");
    assert_has(&table, "8  block    xs4_33");
}

#[test]
fn census_of_a_gun_has_no_settling_generation() {
    let report = Sandbox::new().json("census gosper-glider-gun");
    assert_eq!(fields(&report, &["settled", "generation"]), json!([false, null]));
    assert_has(&report["census"].to_string(), "{\"yl30_");
}

#[test]
fn identify_names_unknown_objects() {
    let sandbox = Sandbox::new();
    let identify = |rle: &str| {
        sandbox.write("object.rle", rle);
        fields(
            &sandbox.json("identify object.rle"),
            &["kind", "period", "dx", "dy", "apgcode", "name"],
        )
    };
    assert_eq!(
        identify("2bo4bo$2ob4ob2o$2bo4bo!"),
        json!(["oscillator", 15, 0, 0, "xp15_4r4z4r4", "pentadecathlon"])
    );
    assert_eq!(
        identify("bo2bo$o$o3bo$4o!"),
        json!(["spaceship", 4, -2, 0, "xq4_6frc", "lightweight spaceship"])
    );
    assert_has(&sandbox.stdout("identify object.rle"), "c/2 orthogonal");
    assert_eq!(identify("2o$2o!"), json!(["still-life", 1, 0, 0, "xs4_33", "block"]));
    assert_eq!(identify("2o!"), json!(["dies", null, null, null, null, null]));
    assert_eq!(sandbox.json("identify acorn --timeout 0")["kind"], "unknown");
}

#[test]
fn search_is_repeatable_and_its_rarest_soup_opens() {
    let sandbox = Sandbox::new();
    let report = sandbox.json("search --seed job_ --soups 10,000 --threads 2");
    assert_eq!(report, sandbox.json("search --seed job_ --soups 1e4 --threads 3"));
    assert_eq!(report["soups"], 10_000);

    let mut ranking: Vec<_> = report["census"].as_object().unwrap().iter().collect();
    ranking.sort_by_key(|(_, count)| std::cmp::Reverse(count.as_u64()));
    assert!(ranking.iter().take(3).map(|(apgcode, _)| *apgcode).eq(["xs4_33", "xp2_7", "xs6_696"]));
    let (rarest, _) = ranking[ranking.len() - 1];
    let soup = report["samples"][rarest][0].as_str().unwrap();
    assert_eq!(sandbox.json(&format!("census {soup}"))["census"][rarest], 1);
}

#[test]
fn symmetric_soups_in_other_rules_open_too() {
    let sandbox = Sandbox::new();
    let report =
        sandbox.json("search --seed a --soups 1 --start 5 --symmetry d4_+1 --rule HighLife");
    let (_, samples) = report["samples"].as_object().unwrap().iter().next().unwrap();
    assert_eq!(samples[0], "hashsoup/D4_+1/a5/b36s23");
    assert_eq!(sandbox.json("census hashsoup/D4_+1/a5/b36s23")["census"], report["census"]);
}

#[test]
fn a_killed_search_loses_nothing_and_counts_nothing_twice() {
    let sandbox = Sandbox::new();
    let mut command =
        sandbox.command("search --seed kill_ --soups 1e12 --threads 2 --checkpoint state.json");
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let saved = || {
        lidka_search::Results::load(&sandbox.path("state.json"))
            .ok()
            .filter(|results| results.soups() > 0)
    };
    while saved().is_none() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(20));
    }
    child.kill().unwrap();
    child.wait().unwrap();

    let end = saved().unwrap().done().next().unwrap().1.last().unwrap().end + 100;
    let search = format!("search --seed kill_ --soups {end}");
    assert_eq!(sandbox.json(&format!("{search} --checkpoint state.json")), sandbox.json(&search));
}

#[test]
fn ranges_merge_and_reports_are_written() {
    let sandbox = Sandbox::new();
    sandbox.stdout("search --seed m_ --soups 60 --checkpoint a.json");
    sandbox.stdout("search --seed m_ --start 60 --soups 40 --checkpoint b.json");
    let merged = sandbox.json("search --merge b.json a.json -o all.html -o all.csv");
    assert_eq!(merged, sandbox.json("search --seed m_ --soups 100"));
    assert_has(&sandbox.read("all.html"), "<svg");
    assert_eq!(sandbox.read("all.csv"), sandbox.stdout("search --seed m_ --soups 100 --csv"));
    assert_has(&sandbox.stderr("search --merge a.json a.json", 1), "counted twice");
}

#[test]
fn search_refuses_what_it_cannot_do_and_spoils_no_file() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.stderr("search --seed a --soups 9 --rule B2/S", 1), "exploding rule");
    assert_has(&sandbox.stderr("search --seed a --soups 9 --symmetry C3", 2), "D8_4");
    assert_has(&sandbox.stderr("search --seed a --soups 9 -o report.pdf", 1), ".html");
    assert_has(&sandbox.stderr("search --soups 9", 2), "--seed");

    sandbox.write("notes.json", "my notes");
    assert_has(
        &sandbox.stderr("search --seed a --soups 9 --checkpoint notes.json", 1),
        "not a search checkpoint",
    );
    assert_eq!(sandbox.read("notes.json"), "my notes");
    sandbox.stdout("search --seed a --soups 9 --checkpoint life.json");
    assert_has(
        &sandbox.stderr("search --seed a --soups 9 --rule B36/S23 --checkpoint life.json", 1),
        "B36/S23",
    );
}
