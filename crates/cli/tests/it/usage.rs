//! Help, bad usage and the small commands.

use crate::support::{Sandbox, assert_has};

#[test]
fn bad_usage_exits_with_2() {
    let sandbox = Sandbox::new();
    for (arguments, message) in [
        ("run", "<PATTERN>"),
        ("run glider --gens -5", "is not a whole number"),
        ("run glider --gens 1.5", "is not a whole number"),
        ("run glider --gen 5", "--gens"),
        ("run glider --engine fast", "auto, dense, tiles, hash, gpu"),
        ("run glider --threads 0", "from 1 to 1024"),
        ("run glider --memory lots", "such as 512M"),
        ("run glider -o - --json", "both write to standard output"),
        ("identfy glider", "did you mean \"identify\"?"),
        ("serch", "did you mean \"search\"?"),
        ("glider library", "the command must come before"),
    ] {
        assert_has(&sandbox.stderr(arguments, 2), message);
    }
}

#[test]
fn every_command_has_help_with_examples() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.stdout("--help"), "Conway's Game of Life");
    for command in ["", "run", "identify", "census", "search", "render", "library", "man"] {
        assert_has(&sandbox.stdout(&format!("{command} --help")), "Examples:\n  lidka");
    }
}

#[test]
fn completions_and_man_pages_know_the_options() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert_has(&sandbox.stdout(&format!("completions {shell}")), "gens");
    }
    let zsh = sandbox.stdout("completions zsh");
    assert_has(&zsh, "{_lidka_commands; _files}");
    assert!(!zsh.contains("$line[2]"), "the subcommand must be the first word");
    assert_has(&sandbox.stdout("man"), ".TH lidka 1");
    sandbox.stdout("man pages");
    assert_has(&sandbox.read("pages/lidka-run.1"), "gens");
}

#[test]
fn the_library_is_listed_and_searched() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.stdout("library"), "c/4 diagonal, period 4 (Richard Guy)");
    assert_eq!(sandbox.json("library simkin")["patterns"][0]["id"], "simkin-glider-gun");
    assert_has(&sandbox.stderr("library qqqq", 1), "no built-in pattern mentions");
}
