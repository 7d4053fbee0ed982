//! From the syntax tree to the typed program: names, shapes, compile-time parameters, and the refusal of
//! whatever is not automatic.
//!
//! An expression is read bottom-up into a *meaning*, whose shape may still have holes: `3` may be a length or
//! a number, `{}` a set of anything. The place where it is used then *settles* it into a term or a set.

mod arithmetic;
mod binding;
mod builtin;
mod call;
mod comparison;
mod declaration;
mod describe;
mod environment;
mod expression;
mod index;
mod instance;
mod learner;
mod lone;
mod matching;
mod meaning;
mod module;
mod names;
mod regex;
mod round;
mod scope;
mod sequence;
mod sets;
mod settle;
mod sketch;
mod statement;
mod tracks;
mod types;

use std::sync::Arc;

pub use declaration::SEARCH_END;
pub use environment::Environment;
use environment::Place;
pub use index::{Definition, Index};
pub use module::{Program, Purpose};
use scope::Locals;

pub use tracks::{distinct, track_names};

use crate::base::{Diagnostic, FileId, Meter, Numeration, Result, Shape, Table, Value, counted};
use crate::ir::{Claim, Learner, Term};
use crate::syntax::ast;

/// Checks source text against an environment, which keeps what has been declared.
pub struct Checker<'a> {
    environment: &'a mut Environment,
    oracle: &'a mut dyn Oracle,
    /// Where names that are not local are looked up.
    place: Place,
    locals: Locals,
    /// Whether names are being resolved for the index.
    is_indexing: bool,
}

impl<'a> Checker<'a> {
    pub fn new(environment: &'a mut Environment, oracle: &'a mut dyn Oracle) -> Checker<'a> {
        Checker { environment, oracle, place: Place::MAIN, locals: Locals::default(), is_indexing: false }
    }
}

/// What the checker cannot find out by itself. A reply of `Ok(None)` means "unknown": the checker then goes
/// on as best it can, and its program is fit to be inspected but not to be executed.
pub trait Oracle {
    /// The file that a `use` names. The same file has the same number each time.
    fn module(&mut self, module: &ast::Module) -> Result<Source>;
    /// The automaton in a file. With `index`, it is a deterministic table of that shape, which gives a sequence.
    fn load(&mut self, path: &ast::Text, index: Option<&Shape>) -> Result<Option<Table>>;
    fn decide(&mut self, claim: &Claim) -> Result<Option<Verdict>>;
    /// The value of a closed term, which is none inside if the term is undefined.
    fn value(&mut self, term: &Term) -> Result<Option<Option<Value>>>;
    /// The automaton of the valid digit strings of a number or a tuple of numbers.
    fn valid_digits(&mut self, shape: &Shape) -> Result<Option<Table>>;
    /// Fails if the numeration's addition cannot be built.
    fn check_numeration(&mut self, numeration: &Numeration) -> Result<()>;
    /// Fails if the learner is not total.
    fn prove(&mut self, learner: &Learner) -> Result<()>;
    fn meter(&self) -> &Meter;
}

/// The text of a file.
#[derive(Clone, Debug)]
pub struct Source {
    pub file: FileId,
    pub text: Arc<str>,
    /// The declarations of the standard library are parsed and checked only when they are used.
    pub is_standard: bool,
}

/// Whether a sentence holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub holds: bool,
    /// The least example of an `exists` that holds, or the least counterexample to a `forall` that fails.
    pub witness: Option<Vec<(String, Value)>>,
}

impl Verdict {
    /// The witness as `x = "0", n = 1`.
    pub fn witness_text(&self) -> Option<String> {
        let values = self.witness.as_ref()?.iter().map(|(name, value)| format!("{name} = {value}"));
        Some(values.collect::<Vec<_>>().join(", "))
    }
}

type Checked<T> = std::result::Result<T, Failure>;

enum Failure {
    Error(Diagnostic),
    /// A `require` is false. That is an error only where the learner is used.
    Unmet(Diagnostic),
    /// The cause has been reported already, or the oracle does not know enough to go on.
    Silent,
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Failure {
        Failure::Error(diagnostic)
    }
}

impl Failure {
    fn diagnostic(self) -> Option<Diagnostic> {
        match self {
            Failure::Error(diagnostic) | Failure::Unmet(diagnostic) => Some(diagnostic),
            Failure::Silent => None,
        }
    }

    /// The same, as an error whether or not anything is used.
    fn firm(self) -> Failure {
        self.map(|error| error)
    }

    fn map(self, change: impl FnOnce(Diagnostic) -> Diagnostic) -> Failure {
        self.diagnostic().map_or(Failure::Silent, |diagnostic| Failure::Error(change(diagnostic)))
    }
}

/// Runs a recursive step, on a new piece of stack if this one is nearly used up.
fn with_stack<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 8 << 20, step)
}
