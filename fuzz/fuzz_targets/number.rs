//! Numbers as they are typed: one that is read must read the same with its digits grouped.
#![no_main]

use lidka_formats::number::{grouped, parse};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(number) = parse(text) {
        assert_eq!(parse(&grouped(&number)), Ok(number));
    }
});
