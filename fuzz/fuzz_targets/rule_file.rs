//! Rule files: one that is read must give a colour, a name and a next state for its states.
#![no_main]

use lidka_rules::Rule;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(rule) = Rule::from_rule_file(&format!("@RULE Fuzz\n{text}")) else { return };
    for state in (0..=u8::MAX).take(rule.states().into()) {
        let _ = (rule.colour(state), rule.state_name(state));
        assert!(u16::from(rule.next_state(false, false, |_, _| state)) < rule.states());
    }
});
