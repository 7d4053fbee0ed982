//! Automata and sequences in foal's JSON.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Some(table) = foal_fuzz::automaton("input.json", text) {
        _ = foal::formats::read_sequence("input.json".as_ref(), text, &table.shape, &foal_fuzz::meter());
    }
});
