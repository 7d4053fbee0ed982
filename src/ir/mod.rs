//! The typed program: what the checker hands on. It has no names to resolve, no compile-time parameters
//! and no sugar, and everything in it is automatic.
//!
//! Terms and sets are shared and form a DAG: `let` is substitution, and whoever walks one remembers
//! nodes by their `id`.

mod declaration;
mod learner;
mod regex;
mod set;
mod statement;
mod term;

pub use declaration::{Family, Function, Sequence};
pub use learner::{Action, Ask, Effect, Field, Learner, Question, Record, Rule};
pub use regex::{Class, Regex};
pub use set::{Set, SetKind};
pub use statement::{Claim, Datum, Method, Pupil, Scope, Sequel, Statement, StatementKind, Subject, Target};
pub use term::{Binder, Comparison, Term, TermKind, Var};

use std::sync::atomic::{AtomicU64, Ordering};

/// The identity of a variable, term, set or function. No two ever share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(u64);

impl Id {
    pub fn fresh() -> Id {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Id(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// The depth of a node with these operands, and with a declaration of depth `behind` that it refers to.
fn depth(terms: &[&Term], sets: &[&Set], behind: u32) -> u32 {
    let operands = terms.iter().map(|term| term.depth).chain(sets.iter().map(|set| set.depth));
    operands.fold(behind, u32::max).saturating_add(1)
}

/// The distinct variables among `all` that are not `bound`, in the order of their making.
fn free_variables<'a>(all: impl IntoIterator<Item = &'a Var>, bound: &[&Var]) -> Vec<Var> {
    let bound: rustc_hash::FxHashSet<Id> = bound.iter().map(|var| var.id).collect();
    let mut free: Vec<Var> = all.into_iter().filter(|var| !bound.contains(&var.id)).cloned().collect();
    free.sort_by_key(|var| var.id);
    free.dedup();
    free
}
