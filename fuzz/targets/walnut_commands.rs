//! Walnut's command files, and the source that they become.

#![no_main]

use foal::driver::with_large_stack;
use foal_fuzz::{render, run, session};

const THUE_MORSE: &str = include_str!("../../examples/numbers/walnut/Word Automata Library/T.txt");

libfuzzer_sys::fuzz_target!(|text: &str| with_large_stack(|| {
    let mut session = session(&[("/Word Automata Library/T.txt", THUE_MORSE)]);
    let script = session.sources.add("input.txt", text);
    match session.import(&script, "/".as_ref()) {
        Ok(source) => run(&mut session, &source),
        Err(errors) => render(&errors, &session),
    }
}));
