//! Words on which an NFA and a DFA differ, found without determinising.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Result;
use super::bits::{self, Matrix};
use super::intern::Slices;
use super::level::Level;
use super::simulation::{Ordered, Stepper};
use crate::base::Meter;

/// After these letters, the NFA and the hypothesis differ on this test.
pub(super) struct Difference {
    pub word: Vec<usize>,
    pub test: usize,
}

/// A complete DFA over the NFA's letters, with the tests that it was guessed from.
/// State 0 starts, and there are no sinks of its own.
pub(super) struct Hypothesis {
    pub table: Level,
    /// The tests that each state passes. Test 0 is acceptance.
    pub signatures: Slices,
    /// The tests that each state of the NFA passes.
    pub passed: Matrix,
}

impl Hypothesis {
    /// The tests that some member passes. Returns the work that it took.
    pub fn sign(&self, set: &[u32], signature: &mut [u64]) -> usize {
        signature.fill(0);
        set.iter().for_each(|&state| bits::unite(signature, self.passed.row(state)));
        20 + signature.len() + set.len() * (2 + signature.len() / 3)
    }

    /// Whether the state surely accepts nothing.
    fn is_dead(&self, state: u32) -> bool {
        self.signatures.get(state as usize)[0] & 1 == 0
            && self.table.row(state).iter().all(|&next| next == state)
    }
}

/// How a search came to each of its nodes, and the differences that it has found.
#[derive(Default)]
struct Trail {
    /// The node before, and the letter from there. The roots have themselves before.
    steps: Vec<(u32, u32)>,
    differences: Vec<Difference>,
    /// One difference is enough for each state of the hypothesis and test.
    known: FxHashSet<(u32, u32)>,
}

impl Trail {
    /// More differences than this would mostly repeat each other, and make the next guess slow.
    const ENOUGH: usize = 100;

    fn push(&mut self, from: Option<(usize, usize)>) {
        let (node, letter) = from.unwrap_or((self.steps.len(), 0));
        self.steps.push((node as u32, letter as u32));
    }

    /// Whether `more` passes a test that `fewer` fails. If so, the word that leads to `node` is taken.
    fn differs(&mut self, mut node: usize, state: u32, more: &[u64], fewer: &[u64]) -> bool {
        let Some(test) = bits::first_outside(more, fewer) else { return false };
        if self.known.insert((state, test)) {
            let mut word = Vec::new();
            while self.steps[node].0 as usize != node {
                word.push(self.steps[node].1 as usize);
                node = self.steps[node].0 as usize;
            }
            word.reverse();
            self.differences.push(Difference { word, test: test as usize });
        }
        true
    }

    fn goes_on(&self) -> bool {
        self.differences.len() < Self::ENOUGH
    }
}

/// Some places where the NFA accepts more; none if its language lies in the hypothesis. It searches the product.
pub(super) fn missed_by_hypothesis(
    nfa: &Ordered,
    hypothesis: &Hypothesis,
    meter: &Meter,
) -> Result<Vec<Difference>> {
    let mut covered = Matrix::new(hypothesis.table.len(), nfa.states(), meter)?;
    let (mut trail, mut pairs) = (Trail::default(), Vec::new());
    let mut reach = |guess: u32, state: u32, from, trail: &mut Trail, pairs: &mut Vec<Option<(u32, u32)>>| {
        if !bits::contains(covered.row(guess), state) {
            trail.push(from);
            let signature = hypothesis.signatures.get(guess as usize);
            let differs = trail.differs(pairs.len(), guess, hypothesis.passed.row(state), signature);
            pairs.push((!differs).then_some((guess, state)));
            if differs {
                bits::insert(covered.row_mut(guess), state)
            } else {
                nfa.cover(state, covered.row_mut(guess));
            }
        }
    };
    nfa.initial.iter().for_each(|&state| reach(0, state, None, &mut trail, &mut pairs));
    let mut index = 0;
    while index < pairs.len() && trail.goes_on() {
        meter.tick(60 + 10 * nfa.next.arity)?;
        if let Some((guess, state)) = pairs[index] {
            for (letter, &next) in hypothesis.table.row(guess).iter().enumerate() {
                let from = Some((index, letter));
                nfa.next
                    .get(state, letter)
                    .iter()
                    .for_each(|&state| reach(next, state, from, &mut trail, &mut pairs));
            }
        }
        index += 1;
    }
    Ok(trail.differences)
}

/// Some places where the hypothesis accepts more; none if its language lies in the NFA's.
///
/// It searches pairs of a state and a subset, smallest subsets first, and drops a pair if a subset that
/// accepts no more has been expanded with the same state (De Wulf and others, 2006; Abdulla and others, 2010).
pub(super) fn missed_by_nfa(
    nfa: &Ordered,
    hypothesis: &Hypothesis,
    meter: &Meter,
) -> Result<Vec<Difference>> {
    let is_dead: Vec<bool> =
        (0..hypothesis.table.len() as u32).map(|state| hypothesis.is_dead(state)).collect();
    let (watched, has_empty) = (Matrix::new(is_dead.len(), nfa.states(), meter)?, vec![false; is_dead.len()]);
    let mut antichains = Antichains { watched, files: FxHashMap::default(), has_empty, members: Vec::new() };
    let (mut trail, mut stepper) = (Trail::default(), Stepper::new(nfa));
    let mut signature = vec![0; hypothesis.passed.width];
    let mut queue = BinaryHeap::from([Reverse((0, 0, 0))]);
    let mut sets = vec![nfa.initial.clone()];
    trail.push(None);
    while let Some(Reverse((_, node, guess))) = queue.pop().filter(|_| trail.goes_on()) {
        let set: Vec<u32> = std::mem::take(&mut sets[node]);
        meter.tick(50 + stepper.load(set.iter().copied()))?;
        if antichains.has_subset(guess, &stepper.covered, meter)? {
            continue;
        }
        meter.tick(hypothesis.sign(&set, &mut signature))?;
        if trail.differs(node, guess, hypothesis.signatures.get(guess as usize), &signature) {
            continue;
        }
        antichains.insert(guess, &set);
        for (letter, &next) in
            hypothesis.table.row(guess).iter().enumerate().filter(|(_, next)| !is_dead[**next as usize])
        {
            meter.tick(stepper.step(&set, letter))?;
            if !antichains.has_subset(next, &stepper.covered, meter)? {
                queue.push(Reverse((bits::count(&stepper.covered), sets.len(), next)));
                sets.push(stepper.greatest.clone());
                trail.push(Some((node, letter)));
            }
        }
    }
    Ok(trail.differences)
}

/// The sets that have been expanded with each state of the hypothesis. Each is filed under one of its members,
/// so that looking for a subset of a set only visits those that are filed under a member of that.
struct Antichains {
    /// For each state, the members that something is filed under.
    watched: Matrix,
    files: FxHashMap<(u32, u32), Vec<Filed>>,
    has_empty: Vec<bool>,
    members: Vec<u32>,
}

struct Filed {
    /// The member that last showed it to be no subset.
    witness: u32,
    members: Range<u32>,
}

impl Antichains {
    fn insert(&mut self, state: u32, set: &[u32]) {
        let filed = |&member: &u32| self.files.get(&(state, member)).map_or(0, Vec::len);
        let Some(watched) = set.iter().copied().min_by_key(filed) else {
            self.has_empty[state as usize] = true;
            return;
        };
        let members = self.members.len() as u32..(self.members.len() + set.len()) as u32;
        self.members.extend(set);
        bits::insert(self.watched.row_mut(state), watched);
        self.files.entry((state, watched)).or_default().push(Filed { witness: watched, members });
    }

    fn has_subset(&mut self, state: u32, of: &[u64], meter: &Meter) -> Result<bool> {
        let (mut work, mut found) = (10 + of.len(), self.has_empty[state as usize]);
        for (index, (watched, own)) in self.watched.row(state).iter().zip(of).enumerate() {
            let mut shared = watched & own;
            while shared != 0 && !found {
                let file = self.files.get_mut(&(state, index as u32 * 64 + shared.trailing_zeros()));
                found = file.into_iter().flatten().any(|filed| {
                    work += 2;
                    bits::contains(of, filed.witness) && {
                        let members = &self.members[filed.members.start as usize..filed.members.end as usize];
                        let missing = members.iter().position(|&member| !bits::contains(of, member));
                        work += 15 + missing.unwrap_or(members.len());
                        missing.map(|index| filed.witness = members[index]).is_none()
                    }
                });
                shared &= shared - 1;
                work += 15;
            }
        }
        meter.tick(work).map(|()| found)
    }
}
