//! Determinisation by guessing and verifying: Angluin's algorithm, turned on an NFA.
//!
//! A *test* is the set of states that accept some word. Subsets that meet the same tests are taken to be one
//! state of a hypothesis. Where the hypothesis and the NFA differ, the suffixes of the word become tests. The
//! tests are closed under suffixes, so the hypothesis is right on each of their words and every round adds
//! one. The work follows the size of the minimal DFA, where that of the subset construction need not.

use super::bits::{self, Matrix};
use super::dfa::{Body, Dfa};
use super::inclusion::{Difference, Hypothesis, missed_by_hypothesis, missed_by_nfa};
use super::intern::Slices;
use super::level::{Level, SINKS};
use super::nfa::Nfa;
use super::simulation::{Ordered, Stepper};
use super::{Engine, Result};

/// A hypothesis of so many states takes little of the race, unless it has stopped growing.
const LARGE: usize = 4096;

impl Engine<'_> {
    /// `nfa` must be dense.
    pub(super) fn guess_and_verify(self, nfa: &Nfa) -> Result<Dfa> {
        let ordered = Ordered::new(nfa, self.meter)?;
        self.meter.prefer(3.0);
        let mut tests = Slices::new();
        tests.intern(&ordered.accepting);
        let mut states = 0;
        let hypothesis = loop {
            let hypothesis = self.guess(&ordered, &tests, states)?;
            // A hypothesis that has all but stopped growing is near its end; one that is large and doubles is not.
            let (before, now) =
                (std::mem::replace(&mut states, hypothesis.table.len()), hypothesis.table.len());
            let is_settling = 2 * now < 3 * before;
            self.meter.prefer(if now < LARGE { 3.0 } else { 0.25 } * if is_settling { 4.0 } else { 1.0 });
            let mut differences = missed_by_hypothesis(&ordered, &hypothesis, self.meter)?;
            if differences.is_empty() {
                differences = missed_by_nfa(&ordered, &hypothesis, self.meter)?;
            }
            if differences.is_empty() {
                break hypothesis;
            }
            differences
                .iter()
                .try_for_each(|difference| self.add_suffixes(&ordered, difference, &mut tests))?;
        };
        let mut table = Level::new(hypothesis.table.arity);
        table.next.extend(hypothesis.table.next.iter().map(|state| state + SINKS));
        let verdicts = (0..hypothesis.table.len()).map(|state| hypothesis.signatures.get(state)[0] & 1 != 0);
        let accepting = [false, true].into_iter().chain(verdicts).collect();
        self.minimise(
            nfa.wires.clone(),
            Body { classes: nfa.classes.clone(), levels: vec![table], accepting, start: SINKS },
        )
    }

    fn add_suffixes(self, nfa: &Ordered, difference: &Difference, tests: &mut Slices) -> Result<()> {
        let (mut earlier, mut last) = (nfa.accepting.clone(), difference.test);
        tests.reserve(difference.word.len(), self.meter)?;
        for &letter in difference.word.iter().rev() {
            self.meter.tick(nfa.before(tests.get(last), letter, &mut earlier))?;
            last = tests.intern(&earlier) as usize;
        }
        Ok(())
    }

    /// Explores subsets breadth first, but only the first of all that meet the same tests.
    fn guess(self, nfa: &Ordered, tests: &Slices, expected: usize) -> Result<Hypothesis> {
        let mut passed = Matrix::new(nfa.states(), tests.len(), self.meter)?;
        for test in 0..tests.len() {
            bits::each(tests.get(test), |state| bits::insert(passed.row_mut(state), test as u32));
            self.meter.tick(nfa.states() / 2)?;
        }
        let (mut stepper, mut signature) = (Stepper::new(nfa), vec![0; passed.width]);
        let table = Level { arity: nfa.next.arity, next: Vec::new() };
        let mut hypothesis = Hypothesis { table, signatures: Slices::new(), passed };
        hypothesis.sign(&nfa.initial, &mut signature);
        hypothesis.signatures.intern(&signature);
        let mut sets = vec![nfa.initial.clone()];
        for (state, letter) in (0..).flat_map(|state| (0..nfa.next.arity).map(move |letter| (state, letter)))
        {
            let Some(set) = sets.get(state) else { break };
            self.meter
                .tick(stepper.step(set, letter) + hypothesis.sign(&stepper.greatest, &mut signature))?;
            hypothesis.signatures.reserve(1, self.meter)?;
            let next = hypothesis.signatures.intern(&signature);
            sets.extend((next as usize == sets.len()).then(|| stepper.greatest.clone()));
            hypothesis.table.next.push(next);
            self.meter.report_states(sets.len());
            if sets.len() == 2 * LARGE.max(expected) {
                self.meter.prefer(0.25);
            }
        }
        Ok(hypothesis)
    }
}
