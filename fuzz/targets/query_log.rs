//! Query logs. One that is accepted must be accepted again after its repair.

#![no_main]

use std::time::Duration;

use foal::learning::active::{Program, ProgramSettings, Protocol};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = std::env::temp_dir().join(format!("foal-fuzz-{}.log", std::process::id()));
    std::fs::write(&path, bytes).unwrap();
    // Nothing is asked, so the command is never started.
    let settings = ProgramSettings {
        command: vec!["true".into()],
        letters: vec!["a".into(), "b".into()],
        protocol: Protocol::Word,
        separator: " ".into(),
        patience: Duration::from_secs(1),
        log: Some(path.clone()),
    };
    let is_accepted = || Program::new(settings.clone()).is_ok();
    assert_eq!(is_accepted(), is_accepted());
    std::fs::remove_file(path).unwrap();
});
