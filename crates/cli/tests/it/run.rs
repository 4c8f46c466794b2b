//! `lidka run`.

use std::io::{Read, Write};
use std::process::Stdio;

use serde_json::json;

use crate::support::{Sandbox, assert_has};

const FALL: &str =
    "@RULE Fall\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n020002\n200000\n";

#[test]
fn it_reports_the_last_generation() {
    let sandbox = Sandbox::new();
    let report = sandbox.json("run r-pentomino --gens 1,103");
    assert_eq!(report["rule"], "B3/S23");
    assert_eq!((&report["generation"], &report["population"]), (&json!(1103), &json!(116)));
    assert_eq!(report["bbox"], json!({"x": -240, "y": -258, "width": 501, "height": 525}));
    assert_eq!(sandbox.json("run diehard --gens 130")["bbox"], json!(null));

    let summary = sandbox.stdout("run r-pentomino --gens 1103");
    assert_has(&summary, "Generation    1,103\nPopulation    116\nBounding box  501 x 525");
}

#[test]
fn json_integers_are_exact_at_any_size() {
    let report = Sandbox::new().stdout("run glider --gens 2^100 --json");
    assert_has(&report, r#""generation":1267650600228229401496703205376,"#);
    assert_has(&report, r#""x":316912650057057350374175801344,"#);
}

#[test]
fn a_saved_run_goes_on_from_its_own_generation() {
    let sandbox = Sandbox::new();
    let direct = sandbox.json("run gosper-glider-gun --gens 300");
    for file in ["a.rle", "a.mc.gz", "a.cells", "a.lif"] {
        sandbox.stdout(&format!("run gosper-glider-gun --gens 100 -o {file}"));
        assert_eq!(sandbox.json(&format!("run {file} --gens 200")), direct, "{file}");
    }
}

#[test]
fn it_works_in_a_pipe() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("run - -o - --format cells");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"bo$2bo$3o!").unwrap();
    assert_eq!(child.wait_with_output().unwrap().stdout, b".O\n..O\nOOO\n");
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let sandbox = Sandbox::new();
    sandbox.write("long.rle", "1000000o!");
    let mut command = sandbox.command("run long.rle -o - --format lif");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn a_pattern_may_be_text_an_apgcode_or_a_soup() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("run 2o$2o!")["population"], 4);
    assert_eq!(sandbox.json("run xq4_153")["population"], 5);
    assert_eq!(sandbox.json("run hashsoup/C1/abc/b36s23")["population"], 120);
    assert_eq!(sandbox.json("run hashsoup/C1/abc/b36s23")["rule"], "B36/S23");
    assert_eq!(sandbox.json("run test_1 --rule B2/S")["rule"], "B2/S");
    sandbox.write("glider", "3o!");
    assert_eq!(sandbox.json("run glider")["population"], 3);
}

#[test]
fn a_rule_with_a_grid_centres_the_pattern() {
    let report = Sandbox::new().json("run glider --rule b3s23:T20,10 --gens 80");
    assert_eq!(report["rule"], "B3/S23:T20,10");
    assert_eq!(report["bbox"], json!({"x": -1, "y": -1, "width": 3, "height": 3}));
}

#[test]
fn rule_files_are_found() {
    let sandbox = Sandbox::new();
    sandbox.write("sand.rle", "x = 1, y = 1, rule = Fall\nB!");
    assert_has(&sandbox.stderr("run sand.rle", 1), "--rules DIR");
    sandbox.write("mine/Fall.rule", FALL);
    sandbox.write("mine/dot.cells", "O");
    assert_eq!(sandbox.json("run sand.rle --rules mine --gens 7")["bbox"]["y"], 7);
    assert_eq!(sandbox.json("run mine/dot.cells --rule Fall")["rule"], "Fall");
    assert_eq!(sandbox.json("run glider --rule mine/Fall.rule")["rule"], "Fall");
    sandbox.write("config/lidka/rules/Fall.rule", FALL);
    assert_eq!(sandbox.json("run sand.rle")["rule"], "Fall");
}

#[test]
fn bad_input_exits_with_1_and_names_the_place() {
    let sandbox = Sandbox::new();
    sandbox.write("gun.rle", "x = 1, y = 1\n\nB!");
    let expected = "error: gun.rle: line 3: state 2 is not in B3/S23, which has states 0 to 1\n";
    assert_eq!(sandbox.stderr("run gun.rle", 1), expected);
    assert_has(&sandbox.stderr("run pulser", 1), "did you mean \"pulsar\"?");
    assert_has(&sandbox.stderr("run glider --rule B3/S29", 1), "character 6");
    assert_has(&sandbox.stderr("run glider --rules absent", 1), "absent is not a folder");
}

#[test]
fn a_bad_destination_is_refused_before_the_run() {
    let sandbox = Sandbox::new();
    let endless = "run acorn --rule B2/S --gens 1e30";
    assert_has(&sandbox.stderr(&format!("{endless} -o a.txt"), 1), "use rle, mc");
    assert_has(&sandbox.stderr(&format!("{endless} -o a.png"), 1), "lidka render");
    assert_has(&sandbox.stderr(&format!("{endless} -o absent/a.rle"), 1), "folder does not exist");
}

#[test]
fn cells_lost_to_the_grid_are_pointed_out() {
    let warning = Sandbox::new().stderr("run pulsar --board 5x5", 0);
    assert_has(&warning, "warning: pulsar: cells outside the grid were dropped");
}

#[cfg(unix)]
#[test]
fn a_write_that_runs_out_of_room_or_is_killed_leaves_the_old_file() {
    let sandbox = Sandbox::new();
    sandbox.write("long.rle", "100000o!");
    sandbox.write("out/kept.lif", "0 0");
    let write_part_way = |trap: &str| {
        let script =
            format!("{trap} ulimit -c 0; ulimit -f 8; exec \"$0\" run long.rle -o out/kept.lif");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_lidka")]).current_dir(sandbox.path(""));
        let output = shell.env("XDG_CONFIG_HOME", sandbox.path("config")).output().unwrap();
        assert_eq!(sandbox.read("out/kept.lif"), "0 0");
        output
    };
    // With its signal ignored, the limit on file size fails a write, as a full disk does.
    let output = write_part_way("trap '' XFSZ;");
    assert_eq!(output.status.code(), Some(1));
    assert_has(&String::from_utf8_lossy(&output.stderr), "error: out/kept.lif: ");
    assert_eq!(sandbox.path("out").read_dir().unwrap().count(), 1);
    assert!(!write_part_way("").status.success());
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_saves_and_reports_the_generation_reached() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("run lwss --engine tiles --gens 1e15 -o part.rle --json");
    let child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let catches_ctrl_c = || {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
        assert!(!status.contains("zombie"), "it ended by itself");
        u64::from_str_radix(caught.trim(), 16).unwrap() & 2 != 0
    };
    while !catches_ctrl_c() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    let interrupt = format!("kill -INT {}", child.id());
    std::process::Command::new("sh").args(["-c", &interrupt]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    let reached: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(sandbox.json("run part.rle"), reached);
    assert_eq!(sandbox.json(&format!("run lwss --gens {}", reached["generation"])), reached);
}
