//! Running a learner on a text, until it is locked or the rounds run out.

use super::student::{Progress, Step, Student};
use super::target::Target;
use super::text::{Datum, Order, Text};
use crate::base::{Diagnostic, Result, Span, Value};
use crate::ir::{self, Pupil, Sequel};
use crate::logic::Solver;

/// How `run` statements go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RunOptions {
    pub order: Order,
    pub seed: u64,
    /// The most rounds.
    pub rounds: u64,
    /// Whether to keep every round.
    pub trace: bool,
}

impl Default for RunOptions {
    fn default() -> RunOptions {
        RunOptions { order: Order::Ascending, seed: 0, rounds: 10_000, trace: false }
    }
}

/// The result of a run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    pub learner: String,
    /// The target as source text; none for a user's own data.
    pub target: Option<String>,
    /// The name of the family whose indices the hypotheses are.
    pub hypotheses: String,
    pub progress: Progress,
    /// Whether there is a hypothesis and it denotes the target; none without a target.
    pub correct: Option<bool>,
    /// Whether it is proved that no continuation within the target changes the hypothesis.
    pub locked: bool,
    /// Where a wrong hypothesis differs from the target.
    pub mistake: Option<Mistake>,
    /// The names of the memory's fields.
    pub fields: Vec<String>,
    /// The memory and the guess before the first round. Its datum is none.
    pub start: Step,
    pub trace: Option<Vec<Step>>,
}

/// A word that only one of the hypothesis and the target holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    pub word: Value,
    pub in_target: bool,
}

impl Run {
    /// A run of a student that has done no round yet.
    pub fn new(student: &Student, trace: bool) -> Run {
        let progress = student.progress().clone();
        let (memory, guess) = (student.memory().to_vec(), progress.hypothesis.clone());
        Run {
            learner: student.pupil().name(),
            target: None,
            hypotheses: student.pupil().hypotheses().name.clone(),
            progress,
            correct: None,
            locked: false,
            mistake: None,
            fields: student.fields(),
            start: Step { datum: None, answers: Vec::new(), memory, guess },
            trace: trace.then(Vec::new),
        }
    }

    /// Has the student do a round, keeps it if tracing, and tells whether the hypothesis changed.
    pub fn step(&mut self, solver: &mut Solver, student: &mut Student, datum: Datum) -> Result<bool> {
        let changed = student.step(solver, datum.as_ref())?;
        if let Some(trace) = &mut self.trace {
            trace.push(student.last_step(datum));
        }
        Ok(changed)
    }
}

/// Runs a learner on the listed data and then on their sequel.
pub fn run(
    solver: &mut Solver,
    pupil: &Pupil,
    target: &ir::Target,
    listed: &[ir::Datum],
    sequel: &Sequel<ir::Datum>,
    options: RunOptions,
) -> Result<Run> {
    let span = target.span;
    let target = Target::named(solver, pupil, target)?;
    let prefix = data(solver, &target, listed)?;
    let mut student = Student::new(solver, pupil)?;
    let text = Text::new(solver, &student, &target, options.order, options.seed)?.starting_with(&prefix);
    let mut text = match sequel {
        Sequel::All => text,
        Sequel::Rest => text.going_through(solver.relation(&target.without(&prefix))?),
        Sequel::Repeat(repeat) => {
            let span =
                repeat.first().zip(repeat.last()).map_or(span, |(first, last)| first.span.to(last.span));
            let cycle = data(solver, &target, repeat)?;
            check_complete(solver, &target, &[&prefix[..], &cycle].concat(), span)?;
            text.repeating(cycle)
        }
    };
    let mut run = Run::new(&student, options.trace);
    let mut schedule = Schedule::default();
    let mut correct = target.is_denoted_by(student.progress().hypothesis.as_ref());
    loop {
        let is_last = student.progress().rounds >= options.rounds;
        let datum = text.next(&mut student, solver.meter())?;
        if schedule.is_due(student.progress(), correct, is_last) && !student.is_upset_by(datum.as_ref())? {
            let only = target.only(student.progress().hypothesis.as_ref());
            let proved = student.stays_within(solver, &target.set, &only)?;
            schedule.postpone(correct, proved.is_none());
            run.locked = proved == Some(true);
        }
        if run.locked || is_last {
            break;
        }
        if run.step(solver, &mut student, datum)? {
            correct = target.is_denoted_by(student.progress().hypothesis.as_ref());
        }
    }
    let progress = student.progress().clone();
    let mistake = target.mistake(solver, progress.hypothesis.as_ref())?;
    Ok(Run { target: Some(target.name), progress, correct: Some(correct), mistake, ..run })
}

fn data(solver: &mut Solver, target: &Target, listed: &[ir::Datum]) -> Result<Vec<Datum>> {
    let mut datum = |datum: &ir::Datum| {
        let Some(term) = &datum.term else { return Ok(None) };
        let message = match solver.value(term)? {
            Some(word) if target.words.contains(&word) => return Ok(Some(word)),
            Some(word) => format!("{word} is not in the target {}", target.name),
            None => "this datum is undefined".into(),
        };
        Err(Diagnostic::error(message)
            .at(datum.span)
            .hint("a text holds only words of its target, and `#` for a pause"))
    };
    listed.iter().map(&mut datum).collect()
}

fn check_complete(solver: &mut Solver, target: &Target, data: &[Datum], span: Span) -> Result<()> {
    let missing = solver.relation(&target.without(data))?;
    let Some(word) = missing.members().next(solver.meter())? else { return Ok(()) };
    Err(Diagnostic::error(format!("this text never shows {word}, which is in the target {}", target.name))
        .at(span)
        .hint("`text` and `repeat` together must hold the whole target; without `repeat`, the rest follows by itself"))
}

/// When to try for a proof of locking. Each failure lengthens the quiet spell that the next try waits for,
/// so a run makes few tries, however long it is.
struct Schedule {
    /// The spells for a wrong hypothesis, which is seldom locked, and for a right one.
    spells: [u64; 2],
    /// How many more tries may run out of work.
    costly_tries: u32,
}

impl Default for Schedule {
    fn default() -> Schedule {
        Schedule { spells: [32, 0], costly_tries: 3 }
    }
}

impl Schedule {
    fn is_due(&self, progress: &Progress, correct: bool, is_last: bool) -> bool {
        self.costly_tries > 0
            && (is_last || progress.rounds - progress.last_change >= self.spells[usize::from(correct)])
    }

    fn postpone(&mut self, correct: bool, ran_out: bool) {
        let spell = &mut self.spells[usize::from(correct)];
        *spell = spell.saturating_add(1).saturating_mul(if correct && !ran_out { 2 } else { 16 }) - 1;
        self.costly_tries -= u32::from(ran_out);
    }
}
