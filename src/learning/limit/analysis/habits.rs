//! Whether a learner is consistent and conservative: refuted by trying texts, or proved by an invariant.
//!
//! A round that breaks either habit may be unreachable, so it refutes nothing by itself. Only a text does.

use crate::base::{Result, Value};
use crate::ir::{Binder, Learner, Pupil, Record, Set, Term, Var};
use crate::learning::limit::formula::{first_members, same_value, singleton, subset, union, unrestricted};
use crate::learning::limit::round::{Case, Round, confirmed};
use crate::learning::limit::student::{PROOF_WORK, Student};
use crate::learning::limit::target::Target;
use crate::learning::limit::text::{Datum, Order, Text};
use crate::logic::{Solver, Test};

/// The positions, among the family's indices, of the targets that are tried.
const TARGETS: [usize; 12] = [0, 1, 2, 3, 4, 5, 6, 7, 12, 20, 33, 54];
const ORDERS: [Order; 5] = [Order::Ascending, Order::Descending, Order::Shuffled, Order::Fat, Order::Halting];
const ROUNDS: usize = 100;
/// How many rounds an invariant may take to stop growing.
const DEPTH: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Habit {
    Proved,
    /// The last round of this start of a text for the target breaks it.
    Refuted {
        target: String,
        text: Vec<Datum>,
    },
    Unknown,
}

/// Consistency, then conservativeness.
pub(super) fn examine(solver: &mut Solver, pupil: &Pupil) -> Result<[Habit; 2]> {
    let mut habits = refute(solver, pupil)?;
    let Pupil::Automatic(learner) = pupil else { return Ok(habits) };
    for (habit, proof) in habits.iter_mut().zip(PROOFS).filter(|(habit, _)| **habit == Habit::Unknown) {
        if proves(solver, learner, proof)? {
            *habit = Habit::Proved;
        }
    }
    Ok(habits)
}

/// True only with a proof of both habits.
pub fn is_consistent_and_conservative(solver: &mut Solver, learner: &Learner) -> Result<bool> {
    Ok(proves(solver, learner, PROOFS[0])? && proves(solver, learner, PROOFS[1])?)
}

type Proof = fn(&Prover<'_>, &mut Solver) -> Result<bool>;

const PROOFS: [Proof; 2] =
    [|prover, solver| prover.is_consistent(solver), |prover, solver| prover.is_conservative(solver)];

fn proves(solver: &mut Solver, learner: &Learner, proof: Proof) -> Result<bool> {
    Ok(solver.attempt(PROOF_WORK, |solver| proof(&Prover::new(Round::new(learner)), solver))? == Some(true))
}

/// For each habit, the shortest text found that breaks it.
fn refute(solver: &mut Solver, pupil: &Pupil) -> Result<[Habit; 2]> {
    let (family, hypotheses, span) = (pupil.family(), pupil.hypotheses(), pupil.family().span);
    let (hypothesis, word) = (hypotheses.indices.binder("hypothesis").var, family.domain.binder("word").var);
    let is_member = word.term(span).is_in(&hypotheses.language(&hypothesis.term(span)));
    let mut membership = solver.test(&[hypothesis, word], &is_member)?;
    let indices =
        first_members(&solver.relation(&family.indices)?, TARGETS[TARGETS.len() - 1] + 1, solver.meter())?;
    let mut student = Student::new(solver, pupil)?;
    let mut habits = [Habit::Unknown, Habit::Unknown];
    for index in TARGETS.iter().filter_map(|&position| indices.get(position)) {
        let target = Target::new(solver, pupil, family, index.clone(), span)?;
        for order in ORDERS {
            student.restart(solver)?;
            let (mut source, mut text) = (Text::new(solver, &student, &target, order, 0)?, Vec::new());
            while habits.iter().any(|habit| text.len() + 1 < shortest(habit)) {
                let (before, datum) =
                    (student.progress().hypothesis.clone(), source.next(&mut student, solver.meter())?);
                let changed = student.step(solver, datum.as_ref())?;
                text.push(datum);
                let unchecked = if changed { &text[..] } else { &text[text.len() - 1..] };
                let is_broken = [
                    !holds_all(&mut membership, student.progress().hypothesis.as_ref(), unchecked),
                    changed && before.is_some() && holds_all(&mut membership, before.as_ref(), &text),
                ];
                for (habit, is_broken) in habits.iter_mut().zip(is_broken) {
                    if is_broken && text.len() < shortest(habit) {
                        *habit = Habit::Refuted { target: target.name.clone(), text: text.clone() };
                    }
                }
            }
        }
    }
    Ok(habits)
}

fn shortest(habit: &Habit) -> usize {
    if let Habit::Refuted { text, .. } = habit { text.len() } else { ROUNDS }
}

fn holds_all(membership: &mut Test, hypothesis: Option<&Value>, text: &[Datum]) -> bool {
    text.iter().flatten().all(|word| hypothesis.is_some_and(|h| membership.holds(&[h.clone(), word.clone()])))
}

/// A round with two more variables: the last hypothesis, and a word that was a datum earlier.
/// A *state* is the tuple of the fields and the hypothesis, and perhaps that word.
struct Prover<'a> {
    round: Round<'a>,
    hypothesis: Term,
    word: Term,
}

impl<'a> Prover<'a> {
    fn new(mut round: Round<'a>) -> Prover<'a> {
        let hypothesis = round.add_variable(&round.learner.hypotheses.indices, "hypothesis");
        let word = round.add_variable(&round.learner.family.domain, "word");
        Prover { round, hypothesis, word }
    }

    fn is_conservative(&self, solver: &mut Solver) -> Result<bool> {
        let (round, span) = (&self.round, self.round.span);
        let is_held = self.is_held(solver)?;
        let language = round.learner.hypotheses.language(&self.hypothesis);
        let seen = round.learner.asks.iter().filter(|ask| ask.record == Record::Seen).map(confirmed);
        let is_unrefuted: Vec<Term> =
            seen.chain([round.data()]).map(|data| subset(&data, &language)).collect();
        let changes_idly = round.can_in_some_case(solver, |case| {
            let changes = case.guess.as_ref()?.equals(&self.hypothesis).negated();
            Some(Term::all([&is_unrefuted[..], &[changes, is_held.clone()]].concat(), span))
        });
        Ok(!changes_idly?)
    }

    fn is_consistent(&self, solver: &mut Solver) -> Result<bool> {
        let (round, span) = (&self.round, self.round.span);
        let shows_word = self.word.is_in(&round.data());
        let mut starts = vec![self.is_held(solver)?];
        if round.learner.first_guess.is_none() {
            let is_fresh = self.is_fresh(solver)?;
            let stays_silent = Term::all(vec![is_fresh.clone(), shows_word.clone()], span);
            if round.can_in_some_case(solver, |case| case.guess.is_none().then(|| stays_silent.clone()))? {
                return Ok(false);
            }
            starts.push(is_fresh);
        }
        let word = std::slice::from_ref(&self.word);
        let premise = Term::all(vec![Term::any(starts, span), shows_word], span);
        let Some(states) = self.closure(solver, self.after(&premise, word, |_| true), word, |_| true)? else {
            return Ok(false);
        };
        let is_lost = self.word.is_in(&round.learner.hypotheses.language(&self.hypothesis)).negated();
        Ok(!round.can(solver, vec![self.state(word).is_in(&states), is_lost])?)
    }

    /// Holds of the memory until there is a hypothesis, if every datum brings one.
    fn is_fresh(&self, solver: &mut Solver) -> Result<Term> {
        let (round, span) = (&self.round, self.round.span);
        let is_first = |values: &[Term]| {
            Term::all(
                values.iter().zip(&round.learner.memory).map(|(v, field)| v.equals(&field.first)).collect(),
                span,
            )
        };
        let is_fresh = is_first(&self.fields());
        let moves = round.can_in_some_case(solver, |case| {
            case.guess
                .is_none()
                .then(|| Term::all(vec![is_fresh.clone(), is_first(&case.next).negated()], span))
        });
        Ok(if moves? { Term::truth(true, span) } else { is_fresh })
    }

    /// Holds of the memory and the last hypothesis, once there is one.
    fn is_held(&self, solver: &mut Solver) -> Result<Term> {
        let (learner, anything) = (self.round.learner, Term::truth(true, self.round.span));
        let mut states = vec![self.after(&anything, &[], |case| case.guess.is_some())];
        if let Some(guess) = &learner.first_guess {
            let first = learner.memory.iter().map(|field| &field.first).chain([guess]);
            states.push(singleton(&Term::tuple(first.cloned().collect(), guess.span)));
        }
        let states = union(states, &self.state(&[]).shape, self.round.span);
        let closed = self.closure(solver, states, &[], |case| case.guess.is_none())?;
        Ok(closed.map_or(anything, |states| self.state(&[]).is_in(&states)))
    }

    fn fields(&self) -> Vec<Term> {
        self.round.fields().iter().map(|field| field.var.term(self.round.span)).collect()
    }

    fn state(&self, carried: &[Term]) -> Term {
        Term::tuple(
            [&self.fields(), std::slice::from_ref(&self.hypothesis), carried].concat(),
            self.round.span,
        )
    }

    /// The states after the chosen cases, from where the premise holds.
    fn after(&self, premise: &Term, carried: &[Term], is_chosen: fn(&Case) -> bool) -> Set {
        let (round, span) = (&self.round, self.round.span);
        let part = |term: &Term| unrestricted(&Var::new("next", term.shape.clone()), span);
        let parts: Vec<Binder> =
            self.fields().iter().chain([&self.hypothesis]).chain(carried).map(part).collect();
        let cases = round.cases.iter().filter(|case| is_chosen(case)).map(|case| {
            let values =
                case.next.iter().chain([case.guess.as_ref().unwrap_or(&self.hypothesis)]).chain(carried);
            let results =
                parts.iter().zip(values).map(|(part, value)| same_value(&part.var.term(span), value));
            round.some(&[], results.chain([premise.clone(), case.condition.clone()]).collect())
        });
        let body = Term::any(cases.collect(), span);
        Set::comprehension(parts, body, span)
    }

    /// All that the chosen cases lead to from these states; none if it keeps growing.
    fn closure(
        &self,
        solver: &mut Solver,
        mut states: Set,
        carried: &[Term],
        is_chosen: fn(&Case) -> bool,
    ) -> Result<Option<Set>> {
        for _ in 0..DEPTH {
            let next = self.after(&self.state(carried).is_in(&states), carried, is_chosen);
            if solver.decide(&subset(&next, &states))? {
                return Ok(Some(states));
            }
            states = union(vec![states, next], &self.state(carried).shape, self.round.span);
        }
        Ok(None)
    }
}
