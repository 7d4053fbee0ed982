//! Graphviz files.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| drop(foal_fuzz::automaton("input.dot", text)));
