//! Second opinions on the engine, for random programs.
//!
//! `FOAL_PROGRAMS=N` sets how many programs each test tries, and `FOAL_SEED=N` the first one's seed.

mod expressions;
mod generator;
mod mona;
mod opinions;
mod sequences;

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use foal::driver::with_large_stack;

/// How often an opinion was given, and how often it could not be.
#[derive(Debug, Default)]
struct Tally {
    compared: usize,
    /// The plain evaluator could not settle it.
    unsettled: usize,
    /// The engine needed more work than a test allows.
    too_large: usize,
}

fn seeds(usual: u64) -> Range<u64> {
    let setting = |name| std::env::var(name).ok().map(|text: String| text.parse().expect("a number"));
    let first = setting("FOAL_SEED").unwrap_or(0);
    first..first + setting("FOAL_PROGRAMS").unwrap_or(usual)
}

/// Runs a test on each seed, and names the seeds on which it panics.
fn for_seeds(usual: u64, test: impl Fn(u64, &mut Tally) + Sync) {
    let (mut tally, seeds) = (Tally::default(), seeds(usual));
    let fails = |&seed: &u64| catch_unwind(AssertUnwindSafe(|| test(seed, &mut tally))).is_err();
    let failed: Vec<u64> = with_large_stack(|| seeds.clone().filter(fails).take(5).collect());
    println!("seeds {seeds:?}: {tally:?}");
    assert!(failed.is_empty(), "these seeds fail: {failed:?}");
    assert!(tally.compared >= tally.unsettled + tally.too_large, "too little was compared: {tally:?}");
}

#[test]
fn the_engine_agrees_with_the_plain_evaluator() {
    for_seeds(300, opinions::of_the_plain_evaluator);
}

#[test]
fn compiled_tests_and_terms_agree_with_the_plain_evaluator() {
    for_seeds(150, opinions::on_inputs);
}

#[test]
fn rewriting_a_program_keeps_its_results() {
    for_seeds(150, opinions::of_other_spellings);
}

#[test]
fn every_engine_setting_gives_the_same_results() {
    for_seeds(100, |seed, tally| opinions::of_other_settings(&generator::program(seed, 0, false), tally));
}

#[test]
fn every_engine_setting_gives_the_same_results_on_sequences() {
    for_seeds(12, |seed, tally| opinions::of_other_settings(&sequences::program(seed), tally));
}

#[test]
fn the_engine_agrees_with_mona() {
    if std::env::var_os("CI").is_none() && !mona::is_installed() {
        return eprintln!("mona is not installed, so there is nothing to compare with");
    }
    for_seeds(150, mona::opinion);
}
