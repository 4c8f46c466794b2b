//! Bad input is refused with its line and cause.

use lidka_formats::{ErrorKind, limits, read};

use crate::support::{GLIDER_RLE, assert_says, gzip};

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (text, cause) in cases {
        assert_says(read(text.as_bytes()), cause);
    }
}

#[test]
fn text_that_is_no_pattern_is_never_read_as_cells() {
    for text in [
        "Hello, world!",
        "Dear Bob,\n\nOO is a style of programming.\n",
        "Wait\n...\n",
        "# Title\n\n***\n\nSome prose.\n",
        "#!/bin/sh\n#\necho hello\n",
        "#C only comments\n",
        "!important\nbuy milk\n",
        "{\"x\": 3, \"y\": 3}",
        "<html><body>404 Not Found</body></html>",
        "1,2\n3,4\n",
        "12345",
        "1.\n2.\n",
        "xoxo",
        "x = 3\ny = 4\n",
        "It costs US$5!",
        "\0\u{1}\u{2}.O",
    ] {
        let result = read(text.as_bytes());
        assert_eq!(result.map_err(|error| error.kind()), Err(ErrorKind::Invalid), "{text:?}");
    }
}

#[test]
fn other_kinds_of_file_are_named() {
    check(&[
        ("", "empty"),
        (" \n\n", "empty"),
        ("@RULE Fall\n@TABLE", "rule file"),
        ("3D version=1 size=30", "three-dimensional"),
        ("II*\0....", "TIFF"),
    ]);
}

#[test]
fn rle_faults_name_their_line() {
    check(&[
        ("x = 3, y = 3\r\nbo$\r2bo$\n3B!", "line 4: state 2 is not in B3/S23"),
        ("#C\nx = 3, y = 3\nbo$\n2b?o!", "line 4: '?' is not an RLE symbol"),
        ("x = 3, y = 3\nbo$12\n", "line 2: the file is cut short"),
        ("x = 3, y = 3\nyP!", "line 2: there are no states above 255"),
        ("\nx = three, y = 3\no!", "line 2: \"x = three, y = 3\" is not an RLE header"),
        ("x = 3, y = 3, rule B36/S23\no!", "is not an RLE header"),
        ("#N A\nx = 1, y = 1, rule = Zqxwv\no!", "line 2: unknown rule \"Zqxwv\""),
        ("#CXRLE Pos=1\nx = 1, y = 1\no!", "line 1: the position"),
        ("#CXRLE Gen=-1\nx = 1, y = 1\no!", "line 1: \"-1\" is not a whole number"),
        ("bo$2bk$\n3o!", "no pattern found"),
    ]);
}

#[test]
fn a_slip_in_a_row_is_not_skipped() {
    check(&[
        ("!Name: A\n.Q.\n.O.\n", "line 2: 'Q' is not a cell"),
        (".O.\n.Q.\n", "line 2: 'Q' is not a cell"),
        (".Q.\n.O.\n", "no pattern found"),
        ("#Life 1.05\n#P 0 0\n.*+\n", "line 3: '+' is not a cell"),
        ("#Life 1.06\n0 0\n1 2 3\n", "line 3: \"1 2 3\" is not a position"),
        ("#MCell 4\n#GAME Cyclic CA\n#RULE R1/T3/C3/NM\n#L A", "line 3: MCell's \"Cyclic CA\""),
        ("#MCell 4\n#D\n#L A$\n#L A?", "line 4: '?'"),
    ]);
}

#[test]
fn macrocell_nodes_are_checked() {
    check(&[
        ("[M2]\n*$\n4 2 0 0 0\n", "line 3: this refers to node 2, which is not defined"),
        ("[M2]\n*$\n5 3 0 0 0\n4 1 0 0 0", "line 3: this refers to node 3"),
        ("[M2]\n*$\n4 12345678 0 0 0\n", "node 12345678,"),
        ("[M2]\n*$\n5 1 0 0 0\n", "node 1 has level 3, but 4 is needed"),
        ("[M2]\n*$\n4 1 0\n0 0\n", "line 3: \"4 1 0\" is not a macrocell node"),
        ("[M2]\n*$\n4 1 0 0 0 0\n", "is not a macrocell node"),
        ("[M2]\n*$\n4 1 0 000000001\n", "is not a macrocell node"),
        ("[M2]\n.........*$\n", "not an 8 x 8"),
        ("[M2]\n$$$$$$$$*$\n", "not an 8 x 8"),
        ("[M2]\n0 0 0 0 0\n", "level 0"),
        ("[M2]\n1 256 0 0 0\n", "state 256"),
        ("[M2]\n#R /2/3\n1 1 0 0 0\n1 3 0 0 0\n", "line 4: state 3 is not in"),
    ]);
}

#[test]
fn absurd_sizes_meet_a_limit() {
    let digits = "9".repeat(limits::DIGITS + 1);
    for text in [
        "x = 1, y = 1\n999999999999999999999999999999o!",
        "x = 1, y = 1\n10000001o!",
        "x = 1, y = 1\n999999999999999999b999999999999999999bo!",
        "x = 1, y = 1\n999999999999999999$999999999999999999$o!",
        "!\n99999999999999999999999O",
        "#Life 1.06\n9000000000000000000 0",
        "[M2]\n99999 0 0 0 0",
        &format!("#CXRLE Pos={digits},0\nx = 1, y = 1\no!"),
        &format!("[M2]\n#G {digits}"),
        &format!("{}o!", "#C\n".repeat(limits::COMMENTS + 1)),
    ] {
        let kind = read(text.as_bytes()).map_err(|error| error.kind());
        assert_eq!(kind, Err(ErrorKind::TooLarge), "{text:.60}");
    }
}

#[test]
fn damaged_gzip_is_refused() {
    let whole = gzip(GLIDER_RLE);
    assert_says(read(&whole[..whole.len() - 9]), "gzip data is damaged or cut short");
    assert_says(read(&gzip("")), "empty");
}

#[test]
fn a_compression_bomb_is_refused() {
    let bomb = gzip(vec![b'b'; 1 << 20]).repeat((limits::FILE_BYTES >> 20) + 1);
    assert_says(read(&bomb), "the limit is 512 MiB unpacked");
}
