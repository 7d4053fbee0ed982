//! Learning in the limit: proving a learner total, running it on texts, and deciding what can be decided of it.
//!
//! A learner is seen in two ways. `round` is its step as formulas, for proofs; `machine` is the same step as
//! automata that run on values. Nothing here knows any particular family or learner.

mod adversary;
mod analysis;
mod automatic;
mod components;
mod fitting;
mod formula;
mod image;
mod lock;
mod machine;
mod program;
mod records;
mod round;
mod run;
mod set_driven;
mod store;
mod student;
mod target;
mod text;
mod totality;
mod trie;
mod verify;

pub use analysis::{
    Bound, Constant, FamilyAnalysis, Habit, LearnerAnalysis, Property, Resources, Telltale, analyze_learner,
    clique_start,
};
pub use formula::first_members;
pub use machine::Answer;
pub use run::{Mistake, Run, RunOptions, run};
pub use student::{Progress, Step, Student};
pub use target::language_name;
pub use text::{Datum, Order};
pub use totality::prove;
pub use verify::{Attempt, Failure, Flaw, Verdict, Verification, verify};
