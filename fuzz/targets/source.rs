//! Source text, through the parser, the checker and the engine.

#![no_main]

use foal::driver::with_large_stack;
use foal_fuzz::{run, session};

libfuzzer_sys::fuzz_target!(|text: &str| with_large_stack(|| run(&mut session(&[]), text)));
