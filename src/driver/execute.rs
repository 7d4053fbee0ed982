//! Executing a statement.

use num_bigint::BigUint;

use super::{Learning, Session};
use crate::base::{Meter, Result, Value};
use crate::check::{Verdict, distinct};
use crate::ir::{Claim, Set, Statement, StatementKind, Subject};
use crate::learning::limit::{self, FamilyAnalysis, LearnerAnalysis, Run, Verification};
use crate::logic::{Relation, Solver};

/// What a statement found.
#[derive(Clone, Debug)]
pub enum Outcome {
    Check {
        label: Option<String>,
        verdict: Verdict,
    },
    /// `show` of a term; none if it is undefined.
    Value(Option<Value>),
    /// `show` of a set or a predicate.
    Set(Summary),
    /// `analyze` of a family.
    Family(FamilyAnalysis),
    /// `analyze` of a learner.
    Learner(LearnerAnalysis),
    Run(Run),
    Learn(Learning),
    Verify(Verification),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    /// None if the set is infinite.
    pub size: Option<BigUint>,
    /// The least members, at most [`Summary::SHOWN`].
    pub first: Vec<Value>,
    /// The size of the minimal DFA, without its dead state.
    pub states: usize,
}

impl Summary {
    pub const SHOWN: usize = 10;

    pub fn of(relation: &Relation, meter: &Meter) -> Result<Summary> {
        let mut members = relation.members();
        let first = std::iter::from_fn(|| members.next(meter).transpose())
            .take(Summary::SHOWN)
            .collect::<Result<_>>()?;
        Ok(Summary { size: relation.size(meter)?, first, states: relation.states(meter)? })
    }
}

impl Outcome {
    /// Whether it makes the exit status 1.
    pub fn is_failure(&self) -> bool {
        match self {
            Outcome::Check { verdict, .. } => !verdict.holds,
            Outcome::Run(run) => run.correct == Some(false),
            Outcome::Verify(verification) => matches!(verification.verdict, limit::Verdict::Fails(_)),
            Outcome::Family(_) | Outcome::Learner(_) | Outcome::Learn(_) => false,
            Outcome::Value(_) | Outcome::Set(_) => false,
        }
    }
}

impl Session {
    /// Executes one statement of a loaded program.
    ///
    /// ```
    /// use foal::driver::{Outcome, Purpose, Session};
    ///
    /// let mut session = Session::default();
    /// let source = session.sources.add("bytes.foal", r#"show re"[01]{8}""#);
    /// let program = session.load(&source, Purpose::Run).unwrap();
    /// let Ok(Outcome::Set(summary)) = session.execute(&program.statements[0]) else { unreachable!() };
    /// assert_eq!((summary.size, summary.states), (Some(256u32.into()), 9));
    /// ```
    pub fn execute(&mut self, statement: &Statement) -> Result<Outcome> {
        self.during(statement.span, |session| session.outcome(statement))
            .map_err(|error| error.at(statement.span))
    }

    fn outcome(&mut self, statement: &Statement) -> Result<Outcome> {
        self.budget().check(0)?;
        Ok(match &statement.kind {
            StatementKind::Check { label, claim } => {
                Outcome::Check { label: label.clone(), verdict: decide(&mut self.solver, claim)? }
            }
            StatementKind::Show(Subject::Term(term)) => Outcome::Value(self.solver.value(term)?),
            StatementKind::Show(Subject::Set(set, _)) => Outcome::Set(self.summary(set)?),
            StatementKind::AnalyzeFamily(family) => Outcome::Family(self.analyze_family(family)?),
            StatementKind::AnalyzeLearner(learner) => {
                Outcome::Learner(limit::analyze_learner(&mut self.solver, learner)?)
            }
            StatementKind::Run { learner, target, text, sequel } => {
                Outcome::Run(limit::run(&mut self.solver, learner, target, text, sequel, self.options.runs)?)
            }
            StatementKind::Verify { learner, scope } => {
                Outcome::Verify(limit::verify(&mut self.solver, learner, scope, statement.span)?)
            }
            StatementKind::Learn { set, names, method } => {
                Outcome::Learn(self.learn_set(set, names, method)?)
            }
        })
    }

    /// A closed set's size, first members and DFA size.
    pub fn summary(&mut self, set: &Set) -> Result<Summary> {
        Summary::of(&self.solver.relation(set)?, self.solver.meter())
    }
}

pub(super) fn decide(solver: &mut Solver, claim: &Claim) -> Result<Verdict> {
    let (binders, formula) = match claim {
        Claim::Plain(sentence) => return Ok(Verdict { holds: solver.decide(sentence)?, witness: None }),
        Claim::Example(binders, formula) | Claim::Counterexample(binders, formula) => (binders, formula),
    };
    let names = || distinct(binders.iter().map(|binder| binder.var.name.clone()));
    let witness = solver.witness(binders, formula)?.map(|values| names().into_iter().zip(values).collect());
    Ok(Verdict { holds: witness.is_some() == matches!(claim, Claim::Example(..)), witness })
}
