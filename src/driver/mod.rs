//! The library's front door: load source text, execute its statements, and get the results as plain data.
//!
//! ```
//! use foal::driver::{Outcome, Session};
//!
//! let mut session = Session::default();
//! let outcomes = session.run(r#"
//!     type Bin = re"[01]*"
//!     check forall x: Bin. "0" ++ x = x ++ "0"
//! "#).unwrap();
//! let [Outcome::Check { verdict, .. }] = &outcomes[..] else { unreachable!() };
//! assert!(!verdict.holds);
//! assert_eq!(verdict.witness_text().unwrap(), r#"x = "1""#);
//! ```
//!
//! Deeply nested programs need a deep stack: run those inside [`with_large_stack`].

mod editor;
mod execute;
mod family;
mod feed;
mod figures;
mod files;
mod import;
mod learn;
mod profile;
mod progress;
mod services;
mod sources;
mod stack;

use std::sync::Arc;

pub use editor::completions;
pub use execute::{Outcome, Summary};
pub use feed::Feed;
pub use figures::Figure;
pub use files::{Disk, Files, unreadable};
pub use learn::{Learning, Standing, Strategy};
pub use profile::{Cost, Profile};
pub use progress::{Activity, Progress};
use services::Services;
pub use sources::Sources;
pub use stack::{supervised, with_large_stack};

use crate::base::{Budget, Diagnostic, Limits, Result, Shape, Table};
use crate::check::{Checker, Environment};
pub use crate::check::{Program, Purpose, Source, Verdict};
use crate::ir::{Family, Pupil, Subject};
use crate::learning::limit::RunOptions;
use crate::logic::{Observer, Solver};

/// How statements are executed.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub limits: Limits,
    pub runs: RunOptions,
}

/// Declarations, and the automata that have been built for them.
pub struct Session {
    pub sources: Sources,
    environment: Environment,
    solver: Solver,
    options: Options,
    observer: Option<Arc<dyn Observer>>,
    progress: Option<Arc<Progress>>,
}

impl Default for Session {
    fn default() -> Session {
        Session::new(Options::default(), Disk)
    }
}

impl Session {
    /// The clock of the time limit starts here. Sources and automata come in through `files`.
    pub fn new(options: Options, files: impl Files + 'static) -> Session {
        let solver = Solver::new(Budget::new(options.limits));
        Session {
            sources: Sources::new(files),
            environment: Environment::default(),
            solver,
            options,
            observer: None,
            progress: None,
        }
    }

    /// The limits as they run, with the flag that interrupts the work.
    pub fn budget(&self) -> &Budget {
        self.solver.meter().budget()
    }

    /// Starts the clock anew, and withdraws an interruption.
    pub fn restart(&mut self) {
        self.solver.set_budget(self.budget().restarted());
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The limits are fixed when a session is made; the options of runs may change.
    pub fn runs_mut(&mut self) -> &mut RunOptions {
        &mut self.options.runs
    }

    /// Records from now on what each subformula costs.
    pub fn profile(&mut self) -> Arc<Profile> {
        let profile = Arc::new(Profile::default());
        self.observe(profile.clone());
        profile
    }

    /// Adds an observer to those that the solver has.
    fn observe(&mut self, observer: Arc<dyn Observer>) {
        let all = match self.observer.take() {
            Some(earlier) => Arc::new(progress::Both([earlier, observer])),
            None => observer,
        };
        self.solver.observe(self.observer.insert(all).clone());
    }

    /// Loads a text and executes its statements. Its declarations stay for later calls.
    pub fn run(&mut self, text: &str) -> std::result::Result<Vec<Outcome>, Vec<Diagnostic>> {
        let source = self.sources.add("<text>", text);
        let program = self.load(&source, Purpose::Run)?;
        program
            .statements
            .iter()
            .map(|statement| self.execute(statement).map_err(|error| vec![error]))
            .collect()
    }

    /// Adds a source's declarations, which hide earlier ones of the same names, and returns its statements
    /// for [`Session::execute`]. If it has errors, nothing is added.
    ///
    /// ```
    /// use foal::driver::{Purpose, Session};
    ///
    /// let mut session = Session::default();
    /// let source = session.sources.add("typos.foal", "show lenn(\"0\")\nshow Boool");
    /// let errors = session.load(&source, Purpose::Run).unwrap_err();
    /// assert_eq!(errors[0].hints(), ["did you mean `len`?"]);
    /// assert_eq!(errors[1].hints(), ["did you mean `Bool`?"]);
    /// ```
    pub fn load(
        &mut self,
        source: &Source,
        purpose: Purpose,
    ) -> std::result::Result<Program, Vec<Diagnostic>> {
        let program = self.with_checker(|checker| checker.add(source, purpose))?;
        for definition in &program.definitions {
            let built = match definition {
                Subject::Term(term) => self.solver.value(term).map(drop).map_err(|error| error.at(term.span)),
                Subject::Set(set, _) => {
                    self.solver.relation(set).map(drop).map_err(|error| error.at(set.span))
                }
            };
            built.map_err(|error| vec![error])?;
        }
        Ok(program)
    }

    /// The minimal DFA of a predicate, function, family, set or sentence; [`crate::formats`] writes it out.
    ///
    /// ```
    /// let mut session = foal::driver::Session::default();
    /// session.run(r#"pred even(x: re"[01]*") = len(x) % 2 = 0"#).unwrap();
    /// assert_eq!(session.compile("even").unwrap().states.len(), 2);
    /// ```
    pub fn compile(&mut self, expression: &str) -> Result<Table> {
        let (set, names) = match self.subject(expression, None)? {
            Subject::Set(set, names) => (set, names),
            Subject::Term(sentence) if sentence.shape == Shape::Bool => {
                return self.solver.decide(&sentence).map(Table::of_truth);
            }
            Subject::Term(term) => {
                let error = Diagnostic::error("a single value has no automaton").at(term.span);
                return Err(error.hint("put it in braces to compile the set that holds it"));
            }
        };
        self.solver.relation(&set)?.table(names, self.solver.meter())
    }

    /// The learner that an expression names, proved total.
    pub fn learner(&mut self, expression: &str) -> Result<Pupil> {
        let source = self.sources.add("<expression>", expression);
        self.with_checker(|checker| checker.learner(&source))
    }

    /// The term or set that an expression means after all declarations; or, given a family, after the prelude
    /// alone and with `L` standing for that family.
    pub fn subject(&mut self, expression: &str, family: Option<&Arc<Family>>) -> Result<Subject> {
        let source = self.sources.add("<expression>", expression);
        self.with_checker(|checker| checker.subject(&source, family))
    }

    /// Decides a sentence, which is read as in [`Session::subject`].
    ///
    /// ```
    /// let mut session = foal::driver::Session::default();
    /// assert!(session.decide("forall n: Len. exists m: Len. m > n", None).unwrap().holds);
    /// ```
    pub fn decide(&mut self, sentence: &str, family: Option<&Arc<Family>>) -> Result<Verdict> {
        let source = self.sources.add("<expression>", sentence);
        let claim = self.with_checker(|checker| checker.claim(&source, family))?;
        execute::decide(&mut self.solver, &claim)
    }

    fn with_checker<T>(&mut self, job: impl FnOnce(&mut Checker) -> T) -> T {
        let mut services = Services { solver: &mut self.solver, sources: &mut self.sources };
        job(&mut Checker::new(&mut self.environment, &mut services))
    }
}
