//! Graphviz files.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| _ = foal_fuzz::automaton("input.dot", text));
