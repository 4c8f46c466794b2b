//! Files as people save and paste them give the clean file's result.

use crate::support::{GLIDER_RLE, document, glider_at, gzip};

/// A glider at (0, 0) in each format.
const CLEAN: [&str; 8] = [
    GLIDER_RLE,
    "#N Glider\n#C A comment\nx = 3, y = 3\nbo$2bo$\n3o!\n",
    "bo$2bo$3o!\n",
    "!Name: Glider\n.O.\n..O\nOOO\n",
    "#Life 1.05\n#N\n#P 0 0\n.*\n..*\n***\n",
    "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    "[M2] (golly)\n#R B3/S23\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2\n",
    "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#L .A$..A$3A\n",
];

#[track_caller]
fn check<T: AsRef<[u8]>>(change: impl Fn(&str) -> T) {
    for clean in CLEAN {
        let untidy = change(clean);
        let read = document(&untidy);
        let shown = String::from_utf8_lossy(untidy.as_ref());
        assert_eq!(read.world.pattern, glider_at(0, 0), "{shown}");
        assert_eq!(read.world.rule.to_string(), "B3/S23", "{shown}");
        assert!(read.warnings.is_empty(), "{shown}");
    }
}

#[test]
fn any_line_ends() {
    check(str::to_owned);
    check(|text| text.replace('\n', "\r\n"));
    check(|text| text.replace('\n', "\r"));
    check(|text| text.replacen('\n', "\r", 1).replacen('\n', "\r\n", 1));
    check(|text| text.trim_end().to_owned());
    check(|text| text.replace('\n', " \t\n"));
    check(|text| format!("\n \n{text}\n\n\u{1a}"));
}

#[test]
fn byte_order_marks() {
    check(|text| format!("\u{feff}{text}"));
    check(|text| {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()
    });
    check(|text| gzip(format!("\u{feff}{text}")));
}

#[test]
fn titles_and_forum_marks() {
    check(|text| format!("A glider, by R. Guy\n\n{text}"));
    check(|text| format!("Code: Select all\n{text}"));
    check(|text| format!("[code]\n{text}[/code]\n"));
    check(|text| format!("Look at this: [CODE]{}[/CODE] Neat?", text.trim_end()));
    check(|text| format!("Try it:\n```text\n{text}```\nThanks!"));
    check(|text| format!("<pre><code>{text}</code></pre>"));
    check(|text| [b"Planeur trouv\xe9 en 1970\n", text.as_bytes()].concat());
}

#[test]
fn rle_as_it_arrives_by_mail_and_chat() {
    for text in [
        "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "`bo$2bo$3o!`",
        "  #N Indented\n  x = 3, y = 3\n  bo$2b\n  o$3o!",
        "X=3,Y=3,RULE=b3/s23\nbo$02bo$3 o",
        "x\u{a0}=\u{a0}3, y = 3\nbo$\u{200b}2bo$3o!",
        "Boo!\nx = 3, y = 3\nbo$2bo$3o!",
        "#\n# a remark\nbo$2bo$3o",
        "#C Post it in [code] tags\nx = 3, y = 3\nbo$2bo$3o!",
        ".A$2.A$3A!",
    ] {
        assert_eq!(document(text).world.pattern, glider_at(0, 0), "{text}");
    }
}

#[test]
fn bytes_that_are_not_utf8_stay_in_their_comment() {
    let read = document(b"#C caf\xe9 \xff 3o\nx = 3, y = 3\nbo$2bo$3o!");
    assert_eq!(read.world.pattern, glider_at(0, 0));
    assert!(read.metadata.comments[0].ends_with("3o"));
}
