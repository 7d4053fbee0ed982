//! A text that watches the learner, and shows it whatever would change its mind.

use std::collections::VecDeque;

use super::formula::{least, such_that};
use super::round::{Round, asked};
use super::student::{PROOF_WORK, Student};
use super::target::Target;
use super::text::Datum;
use crate::base::{Meter, Result, Value};
use crate::ir::{Learner, Pupil, Record, Term, Var};
use crate::logic::{Evaluator, Members, Solver};

/// How many of the words not yet shown are considered in a round.
const LOOKAHEAD: usize = 8;
/// How many words are kept to be shown again, and how many of them are considered in a round.
const KEPT: usize = 64;
const REPEATS: usize = 4;
/// The least word not yet shown comes after at most so many others, which makes this a text.
const DETOURS: usize = 2;

pub struct Adversary {
    /// From the memory and a word to the least datum on which the learner asks whether that word was seen.
    /// Showing that datum first gets it a no that is about to become false.
    provocations: Vec<Evaluator>,
    /// From the memory and the hypothesis to the least datum on which, for some answers, the learner guesses another.
    objection: Option<Evaluator>,
    upcoming: VecDeque<Value>,
    shown: Vec<Value>,
    detours: usize,
}

impl Adversary {
    pub fn new(solver: &mut Solver, pupil: &Pupil, target: &Target) -> Result<Adversary> {
        let (mut provoking, mut objecting) = (None, None);
        if let Pupil::Automatic(learner) = pupil {
            provoking = solver.attempt(PROOF_WORK, |solver| provocations(solver, learner, target))?;
            objecting = solver.attempt(PROOF_WORK / 8, |solver| objection(solver, learner, target))?;
        }
        let provocations = provoking.unwrap_or_default();
        Ok(Adversary {
            provocations,
            objection: objecting,
            upcoming: VecDeque::new(),
            shown: Vec::new(),
            detours: 0,
        })
    }

    /// The next datum. `rest` gives the words of the target that have not been taken yet.
    pub fn choose(
        &mut self,
        student: &mut Student,
        rest: &mut Members,
        random: &mut fastrand::Rng,
        meter: &Meter,
    ) -> Result<Datum> {
        while self.upcoming.len() < LOOKAHEAD
            && let Some(word) = rest.next(meter)?
        {
            self.upcoming.push_back(word);
        }
        if self.detours < DETOURS || self.upcoming.is_empty() {
            for candidate in self.candidates(student, random) {
                if student.is_upset_by(candidate.as_ref())? {
                    self.detours += 1;
                    return Ok(candidate);
                }
            }
        }
        self.detours = 0;
        let Some(word) = self.upcoming.pop_front() else { return Ok(None) };
        match self.shown.len() {
            KEPT => self.shown[random.u32(KEPT as u32 / 2..KEPT as u32) as usize] = word.clone(),
            _ => self.shown.push(word.clone()),
        }
        Ok(Some(word))
    }

    fn candidates(&mut self, student: &Student, random: &mut fastrand::Rng) -> Vec<Datum> {
        let mut words = Vec::new();
        if let Some(next) = self.upcoming.front() {
            let arguments = [student.memory(), std::slice::from_ref(next)].concat();
            words
                .extend(self.provocations.iter_mut().filter_map(|provocation| provocation.apply(&arguments)));
        }
        words.extend(self.upcoming.iter().skip(1).cloned());
        if !self.shown.is_empty() {
            words.extend(
                (0..REPEATS).map(|_| self.shown[random.u32(..self.shown.len() as u32) as usize].clone()),
            );
        }
        let objected = self.objection.as_mut().zip(student.progress().hypothesis.as_ref());
        let objection = objected.and_then(|(objection, held)| {
            objection.apply(&[student.memory(), std::slice::from_ref(held)].concat())
        });
        words.into_iter().map(Some).chain([None]).chain(objection.map(Some)).collect()
    }
}

fn objection(solver: &mut Solver, learner: &Learner, target: &Target) -> Result<Evaluator> {
    let (round, guess) = (Round::new(learner), learner.next_guess());
    let held = Var::new("held", learner.hypotheses.indices.element.clone());
    let changes = [guess.defined(), guess.equals(&held.term(round.span)).negated()];
    let upsets = |datum: &Term| [datum.is_in(&round.data())].into_iter().chain(changes).collect();
    let datum = least(&such_that(&target.set, |datum| round.some(round.fields(), upsets(datum))));
    solver.evaluator(&with_memory(&round, held), &datum)
}

/// The fields, and one more variable.
fn with_memory(round: &Round, last: Var) -> Vec<Var> {
    round.fields().iter().map(|field| field.var.clone()).chain([last]).collect()
}

fn provocations(solver: &mut Solver, learner: &Learner, target: &Target) -> Result<Vec<Evaluator>> {
    let round = Round::new(learner);
    let word = Var::new("word", target.set.element.clone());
    let inputs = with_memory(&round, word.clone());
    let questions = learner.asks.iter().filter(|ask| ask.record == Record::Seen).map(asked);
    let provoking = questions.filter(|asked| asked.free.contains(&learner.input.var)).map(|asked| {
        let asks_it = |datum: &Term| vec![datum.is_in(&round.data()), word.term(round.span).is_in(&asked)];
        least(&such_that(&target.set, |datum| round.some(round.fields(), asks_it(datum))))
    });
    provoking.map(|term| solver.evaluator(&inputs, &term)).collect()
}
