//! Whether a learner learns a language on every text.
//!
//! In general that is undecidable. For a finite target the graph of configurations decides it, if that graph
//! is finite. For the rest, a finite sample may stand for the target, the learner's habits may prove it right, or a
//! hostile text may lead to a state that is provably wrong for ever.

mod graph;
mod hostile;
mod lasso;
mod sample;

use self::graph::Explorer;
use self::lasso::Search;
use super::analysis::is_consistent_and_conservative;
use super::formula::{at_most, first_members, least, subset, such_that};
use super::run::Mistake;
use super::student::{PROOF_WORK, Progress, Student};
use super::target::Target;
use super::text::{Datum, Order};
use crate::base::{Diagnostic, Result, Shape, Span, Value};
use crate::ir::{Pupil, Scope, Sequel, Term};
use crate::logic::Solver;

/// The most indices that `upto` may cover.
const MOST_TARGETS: usize = 100_000;
/// The search for a failure ends when so many targets are undecided.
const MOST_UNDECIDED: usize = 64;
/// The most words of a target whose configurations are explored.
const MOST_WORDS: usize = 4096;
/// The work after which the graph is searched for a failing cycle, in rounds on short values.
const STAGES: [usize; 2] = [20_000, 1_000_000];

/// The result of `verify`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verification {
    pub learner: String,
    /// The name of the family whose indices the hypotheses are.
    pub hypotheses: String,
    /// How many targets were looked at, and how many of them are proved to be learned.
    pub targets: usize,
    pub proved: usize,
    /// The methods that were used, each as a phrase.
    pub tried: Vec<String>,
    pub verdict: Verdict,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Proved, for every text.
    Learns,
    Fails(Failure),
    /// With the text on which the learner did worst.
    Unknown(Attempt),
}

/// A text on which the learner provably fails.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// As source text.
    pub target: String,
    pub index: Value,
    pub prefix: Vec<Datum>,
    /// It is a cycle unless the target is too large to list, and then the order of the words does not matter.
    pub sequel: Sequel<Datum>,
    pub flaw: Flaw,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// The hypothesis after the prefix, if any, is wrong, and no later one is right.
    Wrong(Option<Value>, Option<Mistake>),
    /// The learner goes back and forth between these hypotheses, and perhaps others.
    Unsettled(Value, Value),
}

/// The start of a hostile text, and how the learner did on it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attempt {
    /// As source text.
    pub target: String,
    pub index: Value,
    pub order: Order,
    pub text: Vec<Datum>,
    pub progress: Progress,
    /// Whether the last hypothesis denotes the target.
    pub correct: bool,
}

/// Verifies a learner on one language, or on each with a short index until one fails.
pub fn verify(solver: &mut Solver, pupil: &Pupil, scope: &Scope, span: Span) -> Result<Verification> {
    let explorer = match pupil {
        Pupil::Automatic(learner) => Some(Explorer::new(solver, learner)?),
        Pupil::SetDriven(_) => None,
    };
    let student = Student::new(solver, pupil)?;
    let mut verifier =
        Verifier { solver, student, explorer, has_habits: None, tried: Vec::new(), targets: 0, proved: 0 };
    let verdict = match scope {
        Scope::On(target) => {
            let target = Target::named(verifier.solver, pupil, target)?;
            verifier.target(&target)?
        }
        Scope::UpTo(length) => verifier.up_to(pupil, *length, span)?,
    };
    let Verifier { tried, targets, proved, .. } = verifier;
    Ok(Verification {
        learner: pupil.name(),
        hypotheses: pupil.hypotheses().name.clone(),
        targets,
        proved,
        tried,
        verdict,
    })
}

struct Verifier<'a> {
    solver: &'a mut Solver,
    student: Student,
    explorer: Option<Explorer>,
    /// Whether the learner is proved consistent and conservative, once that has been tried.
    has_habits: Option<bool>,
    tried: Vec<String>,
    targets: usize,
    proved: usize,
}

impl Verifier<'_> {
    fn up_to(&mut self, pupil: &Pupil, length: usize, span: Span) -> Result<Verdict> {
        let (family, zero) = (pupil.family(), Term::value(Value::int(0), Shape::Len, span));
        let short = self
            .solver
            .relation(&such_that(&family.indices, |index| at_most(&index.length(), &zero, length)))?;
        let indices = first_members(&short, MOST_TARGETS + 1, self.solver.meter())?;
        if indices.len() > MOST_TARGETS {
            let message =
                format!("`{}` has more than {MOST_TARGETS} indices up to length {length}", family.name);
            return Err(Diagnostic::limit(message)
                .at(span)
                .hint("lower the bound, or name one target with `on`"));
        }
        if indices.is_empty() {
            let error =
                Diagnostic::error(format!("`{}` has no index up to length {length}", family.name)).at(span);
            return Err(match self.solver.value(&least(&family.indices))? {
                Some(index) => error.hint(format!("its least index is {index}")),
                None => error,
            });
        }
        let mut worst: Option<Attempt> = None;
        for index in indices {
            if self.targets - self.proved == MOST_UNDECIDED {
                self.note(format!("no further targets once {MOST_UNDECIDED} were undecided"));
                break;
            }
            let target = Target::new(self.solver, pupil, family, index, span)?;
            match self.target(&target)? {
                Verdict::Learns => {}
                Verdict::Unknown(attempt) => worst = Some(hostile::worse(worst, attempt)),
                failure => return Ok(failure),
            }
        }
        Ok(worst.map_or(Verdict::Learns, Verdict::Unknown))
    }

    fn target(&mut self, target: &Target) -> Result<Verdict> {
        let meter = self.solver.meter();
        let is_small = target.words.size(meter)?.is_some_and(|size| size <= MOST_WORDS.into());
        let words = is_small.then(|| first_members(&target.words, MOST_WORDS, meter)).transpose()?;
        let words = words.as_deref();
        let verdict = match self.decide(target, words)? {
            Some(verdict) => verdict,
            None => {
                self.note(hostile::description());
                hostile::attack(self.solver, &mut self.student, target, words)?
            }
        };
        self.targets += 1;
        self.proved += usize::from(verdict == Verdict::Learns);
        Ok(verdict)
    }

    /// The verdict, where one follows without trying texts one by one.
    fn decide(&mut self, target: &Target, words: Option<&[Value]>) -> Result<Option<Verdict>> {
        if self.explorer.is_none() {
            self.note("Angluin's theorem, as the family has tell-tales".into());
            return Ok(target.can_be_denoted().then_some(Verdict::Learns));
        }
        if let Some(words) = words
            && let Some(verdict) = self.explore(target, words)?
        {
            return Ok(Some(verdict));
        }
        let tried = self.tried.len();
        if self.sample_learns(target)? {
            return Ok(Some(Verdict::Learns));
        }
        if !self.habits_learn(target)? {
            return Ok(None);
        }
        self.tried.truncate(tried);
        self.note("showing it consistent, conservative and never too general".into());
        Ok(Some(Verdict::Learns))
    }

    /// A consistent learner that stays within the target is right once it has seen a tell-tale, and a conservative
    /// one then stays so.
    fn habits_learn(&mut self, target: &Target) -> Result<bool> {
        let Verifier { solver, student, has_habits, .. } = self;
        if let (None, Pupil::Automatic(learner)) = (&has_habits, student.pupil()) {
            *has_habits = Some(is_consistent_and_conservative(solver, learner)?);
        }
        if *has_habits != Some(true) || target.words.is_empty() {
            return Ok(false);
        }
        student.restart(solver)?;
        let within = target.hypotheses_within();
        let mut facts = vec![target.has_telltale()];
        facts.push(subset(&target.only(student.progress().hypothesis.as_ref()), &within));
        let holds = solver.attempt(PROOF_WORK, |solver| solver.decide(&Term::all(facts, within.span)))?;
        Ok(holds == Some(true) && student.stays_within(solver, &target.set, &within)? == Some(true))
    }

    fn sample_learns(&mut self, target: &Target) -> Result<bool> {
        self.note("a search for finitely many words that stand for all the others".into());
        let Some(explorer) = &mut self.explorer else { return Ok(false) };
        let graph =
            self.solver.attempt(PROOF_WORK, |solver| sample::complete_graph(solver, explorer, target))?;
        let Some(graph) = graph.flatten() else { return Ok(false) };
        Ok(matches!(lasso::search(&graph, target, self.solver.meter())?, Search::Absent))
    }

    fn explore(&mut self, target: &Target, words: &[Value]) -> Result<Option<Verdict>> {
        let Some(explorer) = &mut self.explorer else { return Ok(None) };
        // Once a target is undecided only a failure matters, and most failures are found early.
        let stages = if self.targets > self.proved { &STAGES[..1] } else { &STAGES };
        let mut graph = explorer.start(words);
        let mut verdict = None;
        for &work in stages {
            explorer.grow(&mut graph, work, self.solver.meter())?;
            verdict = match lasso::search(&graph, target, self.solver.meter())? {
                Search::Found { prefix, cycle } => Some(Verdict::Fails(self.replay(target, prefix, cycle)?)),
                Search::Absent if graph.is_complete() => Some(Verdict::Learns),
                _ if graph.is_complete() => None,
                _ => continue,
            };
            break;
        }
        self.note(match verdict {
            Some(_) => "a search of the configurations that texts can reach".into(),
            None => "a search of the configurations that texts can reach, which were too many".into(),
        });
        Ok(verdict)
    }

    /// Runs the learner on a text that the search found, and reports what goes wrong there.
    fn replay(&mut self, target: &Target, prefix: Vec<Datum>, cycle: Vec<Datum>) -> Result<Failure> {
        let (solver, student) = (&mut *self.solver, &mut self.student);
        student.restart(solver)?;
        for datum in &prefix {
            student.step(solver, datum.as_ref())?;
        }
        let (memory, hypothesis) = (student.memory().to_vec(), student.progress().hypothesis.clone());
        let (mut other, mut returns) = (None, true);
        for _ in 0..2 {
            other = None;
            for datum in &cycle {
                if student.step(solver, datum.as_ref())? && other.is_none() {
                    other.clone_from(&student.progress().hypothesis);
                }
            }
            returns &= student.memory() == memory && student.progress().hypothesis == hypothesis;
        }
        if !returns || other.is_none() && target.is_denoted_by(hypothesis.as_ref()) {
            let message =
                format!("internal error: a failing text for {} does not fail when replayed", target.name);
            return Err(Diagnostic::error(message).at(target.set.span));
        }
        let flaw = match (hypothesis, other) {
            (Some(first), Some(second)) => Flaw::Unsettled(first, second),
            (hypothesis, _) => Flaw::Wrong(hypothesis.clone(), target.mistake(solver, hypothesis.as_ref())?),
        };
        Ok(Failure {
            target: target.name.clone(),
            index: target.index.clone(),
            prefix,
            sequel: Sequel::Repeat(cycle),
            flaw,
        })
    }

    fn note(&mut self, method: String) {
        if !self.tried.contains(&method) {
            self.tried.push(method);
        }
    }
}
