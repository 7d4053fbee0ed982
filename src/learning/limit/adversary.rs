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
    upcoming: VecDeque<Value>,
    shown: Vec<Value>,
    detours: usize,
}

impl Adversary {
    pub fn new(solver: &mut Solver, pupil: &Pupil, target: &Target) -> Result<Adversary> {
        let provocations = match pupil {
            Pupil::Automatic(learner) => {
                solver.attempt(PROOF_WORK, |solver| provocations(solver, learner, target))?
            }
            Pupil::SetDriven(_) => None,
        };
        let provocations = provocations.unwrap_or_default();
        Ok(Adversary { provocations, upcoming: VecDeque::new(), shown: Vec::new(), detours: 0 })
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
        words.into_iter().map(Some).chain([None]).collect()
    }
}

fn provocations(solver: &mut Solver, learner: &Learner, target: &Target) -> Result<Vec<Evaluator>> {
    let round = Round::new(learner);
    let word = Var::new("word", target.set.element.clone());
    let inputs: Vec<Var> =
        round.fields().iter().map(|field| field.var.clone()).chain([word.clone()]).collect();
    let questions = learner.asks.iter().filter(|ask| ask.record == Record::Seen).map(asked);
    let provoking = questions.filter(|asked| asked.free.contains(&learner.input.var)).map(|asked| {
        let asks_it = |datum: &Term| vec![datum.is_in(&round.data()), word.term(round.span).is_in(&asked)];
        least(&such_that(&target.set, |datum| round.some(round.fields(), asks_it(datum))))
    });
    provoking.map(|term| solver.evaluator(&inputs, &term)).collect()
}
