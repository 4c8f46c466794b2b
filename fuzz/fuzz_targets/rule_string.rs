//! Rule strings: the canonical spelling of a rule must give the same rule.
#![no_main]

use lidka_rules::Rule;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(rule) = text.parse::<Rule>() {
        assert_eq!(rule.to_string().parse(), Ok(rule));
    }
});
