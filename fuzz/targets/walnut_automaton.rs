//! Walnut's automata, as sets and as sequences.

#![no_main]

use foal_fuzz::{automaton, run, session};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if automaton("input.txt", text).is_some() {
        let program = "sequence S: numbers(msd, [1], [2]) = load(\"input.txt\") show S[5]";
        run(&mut session(&[("input.txt", text)]), program);
    }
});
