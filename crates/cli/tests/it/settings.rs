//! The settings file and its flags.

use serde_json::json;

use crate::support::{Sandbox, assert_has};

const USUAL: &str = "config/lidka/config.toml";

#[test]
fn the_defaults_need_no_file() {
    let settings = Sandbox::new().json("config");
    assert_eq!(
        (&settings["cell_size"], &settings["evolution_rate"]),
        (&json!(20.0), &json!(100.0))
    );
    assert_eq!((&settings["pattern"], &settings["board"]), (&json!("empty"), &json!("open")));
}

#[test]
fn a_flag_beats_the_file() {
    let sandbox = Sandbox::new();
    sandbox.write(USUAL, "\u{feff}board = \"50x40\"\r\ncell_size = 8\r\nmemory = \"1.5GB\"\r\n");
    assert_eq!(sandbox.json("run glider")["rule"], "B3/S23:P50,40");
    assert_eq!(sandbox.json("run glider --board open")["rule"], "B3/S23");
    let settings = sandbox.json("--cell-size 4 config");
    assert_eq!((&settings["cell_size"], &settings["memory"]), (&json!(4.0), &json!("1536M")));

    sandbox.write("other.toml", "version = 1\nboard = \"9x9\"");
    assert_eq!(sandbox.json("run glider --config other.toml")["rule"], "B3/S23:P9,9");
    assert_has(&sandbox.stderr("run glider --config absent.toml", 1), "absent.toml: ");
}

#[test]
fn printed_settings_read_back_the_same() {
    let sandbox = Sandbox::new();
    let flags = "--board 7x8 --engine hash --threads 3 --memory 64M --cell-size 2.5 \
                 --evolution-rate 0 --pattern toad";
    sandbox.write("printed.toml", sandbox.stdout(&format!("config {flags}")));
    assert_eq!(
        sandbox.json("config --config printed.toml"),
        sandbox.json(&format!("config {flags}"))
    );
}

#[test]
fn paths_in_the_file_count_from_its_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("class/start.rle", "3o!");
    sandbox.write("class/lesson.toml", "pattern = \"start.rle\"\nrules = [\"a\", \"b\"]");
    let settings = sandbox.json("config --config class/lesson.toml");
    let in_class = |name| std::path::Path::new("class").join(name);
    assert_eq!(settings["pattern"], json!(in_class("start.rle")));
    assert_eq!(settings["rules"], json!([in_class("a"), in_class("b")]));
}

#[test]
fn a_fault_in_the_file_names_its_line() {
    let sandbox = Sandbox::new();
    for (text, message) in [
        (
            "\ncel_size = 3",
            "line 2: there is no setting called \"cel_size\"; did you mean \"cell_size\"?",
        ),
        ("zzz = 3", "they are rules, board"),
        ("board = 50x50", "line 1: "),
        ("board = \"50\"", "line 1: board has a bad value: expected \"open\" or a size"),
        ("cell_size = 0", "cell_size has a bad value"),
        ("evolution_rate = -1", "evolution_rate has a bad value"),
        ("memory = 512", "as in 512M"),
        ("engine = \"hsh\"", "auto, dense, tiles, hash, gpu"),
        ("threads = true", "threads: expected text or a number, but found boolean"),
        ("new_key = 1\nversion = 2", "line 2: this lidka reads only settings with version = 1"),
    ] {
        sandbox.write(USUAL, text);
        let error = sandbox.stderr("run glider", 1);
        assert_has(&error, "config.toml: ");
        assert_has(&error, message);
    }
    assert_has(&sandbox.stdout("library"), "glider");
}
