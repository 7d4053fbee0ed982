//! Equivalence by testing, for a target that can only be run: the Wp method, and random words.

use super::separation::{Test, separate};
use super::{Judge, Oracle};
use crate::base::{Machine, Result};

/// The longest run of one short pattern, which finds counters that are out of the Wp method's reach.
const LONGEST_RUN: usize = 128;
/// The Wp method goes no deeper than this unless it is told to.
const DEEPEST: usize = 32;

/// How hard to test.
#[derive(Clone, Copy, Debug)]
pub struct Testing {
    /// About how many words a hypothesis must pass: half of them by the Wp method, half at random.
    pub words: usize,
    /// The Wp method allows for at least so many more states, however many words that takes.
    pub extra_states: usize,
    pub seed: u64,
    /// Whether each counterexample is asked a second time, which shows up an unreliable target.
    pub recheck: bool,
}

/// A judge whose yes means only that no test failed.
pub struct Tester {
    testing: Testing,
    random: fastrand::Rng,
    complete_up_to: usize,
}

/// What is needed to test one hypothesis.
struct Suite<'a> {
    machine: &'a Machine,
    /// For each state, its least word.
    access: Vec<Vec<u32>>,
    /// The empty word, and a characterising set.
    suffixes: Vec<Vec<u32>>,
    /// For each state, the suffixes that tell it from all others.
    identifiers: Vec<Vec<usize>>,
}

impl Tester {
    pub fn new(testing: Testing) -> Tester {
        Tester { testing, random: fastrand::Rng::with_seed(testing.seed), complete_up_to: 0 }
    }

    /// After a yes: the hypothesis is right if the target has at most this many states, a dead one included.
    pub fn complete_up_to(&self) -> usize {
        self.complete_up_to
    }

    fn search(&mut self, machine: &Machine, oracle: &mut Oracle) -> Result<Option<Vec<u32>>> {
        if let Some(word) = oracle.known_counterexample(machine)? {
            return Ok(Some(word));
        }
        let suite = Suite::new(machine, oracle)?;
        let (mut spent, mut extra) = (0usize, 0);
        loop {
            if let Some(word) = suite.wp_layer(extra, oracle)? {
                return Ok(Some(word));
            }
            // Random words find most faults sooner than the deeper layers do.
            for _ in 0..if extra == 0 && !machine.inputs.is_empty() { self.testing.words / 2 } else { 0 } {
                let word = suite.random_word(&mut self.random);
                if let Some(word) = suite.failure(word, oracle)? {
                    return Ok(Some(word));
                }
            }
            spent = spent.saturating_add(suite.layer_size(extra));
            let affordable = spent.saturating_add(suite.layer_size(extra + 1)) <= self.testing.words / 2;
            if extra >= self.testing.extra_states && (!affordable || extra >= DEEPEST) {
                self.complete_up_to = machine.state_count() + extra;
                return Ok(None);
            }
            extra += 1;
        }
    }
}

impl Judge for Tester {
    fn is_exact(&self) -> bool {
        false
    }

    fn counterexample(&mut self, hypothesis: &Machine, oracle: &mut Oracle) -> Result<Option<Vec<u32>>> {
        let word = self.search(hypothesis, oracle)?;
        if let Some(word) = word.as_ref().filter(|_| self.testing.recheck) {
            oracle.confirm(word)?;
        }
        Ok(word)
    }
}

impl<'a> Suite<'a> {
    fn new(machine: &'a Machine, oracle: &Oracle) -> Result<Suite<'a>> {
        let mut access = vec![None; machine.state_count()];
        let mut queue = std::collections::VecDeque::from([(0, Vec::new())]);
        while let Some((state, word)) = queue.pop_front() {
            if access[state as usize].is_none() {
                oracle.meter().tick(machine.inputs.len() * (20 + word.len()))?;
                let letters = 0..machine.inputs.len() as u32;
                queue.extend(
                    letters.map(|letter| (machine.step(state, letter).0, [&word[..], &[letter]].concat())),
                );
                access[state as usize] = Some(word);
            }
        }
        let (tests, _) = separate(machine, oracle.meter())?;
        let identifiers =
            (0..access.len()).map(|state| identifier(state, &tests, oracle)).collect::<Result<_>>()?;
        let suffixes = std::iter::once(Vec::new()).chain(tests.into_iter().map(|test| test.word)).collect();
        Ok(Suite {
            machine,
            access: access.into_iter().map(Option::unwrap_or_default).collect(),
            suffixes,
            identifiers,
        })
    }

    /// The words that Fujiwara's Wp method adds to allow for `extra` more states: from each state, every
    /// word of that length and then every suffix; and every word one longer, and then an identifier.
    fn wp_layer(&self, extra: usize, oracle: &mut Oracle) -> Result<Option<Vec<u32>>> {
        let every: Vec<usize> = (0..self.suffixes.len()).collect();
        let width = self.machine.inputs.len() as u32;
        for length in [extra, extra + 1].into_iter().filter(|_| width > 0) {
            let mut middle = vec![0; length];
            loop {
                for (state, access) in (0..).zip(&self.access) {
                    let suffixes =
                        if length == extra { &every } else { &self.identifiers[self.after(state, &middle)] };
                    for &suffix in suffixes.iter().rev() {
                        let word = [&access[..], &middle, &self.suffixes[suffix]].concat();
                        if let Some(word) = self.failure(word, oracle)? {
                            return Ok(Some(word));
                        }
                    }
                }
                let Some(last) = middle.iter().rposition(|&letter| letter + 1 < width) else { break };
                middle[last] += 1;
                middle[last + 1..].fill(0);
            }
        }
        Ok(None)
    }

    fn layer_size(&self, extra: usize) -> usize {
        let width = self.machine.inputs.len();
        let identifiers: usize = self.identifiers.iter().map(Vec::len).sum();
        let per_word = self.access.len() * self.suffixes.len() + width * identifiers;
        width.saturating_pow(extra as u32).saturating_mul(per_word)
    }

    /// An access word, then a random walk or a repeated pattern, then a suffix.
    fn random_word(&self, random: &mut fastrand::Rng) -> Vec<u32> {
        let width = self.machine.inputs.len() as u32;
        let mut state = random.u32(..self.access.len() as u32);
        let mut word = self.access[state as usize].clone();
        let scale = 4 << random.u32(..4);
        if random.u8(..4) == 0 {
            let pattern: Vec<u32> =
                (0..random.usize(1..=5).saturating_sub(2).max(1)).map(|_| random.u32(..width)).collect();
            word.extend(pattern.iter().cycle().take(random.usize(1..=LONGEST_RUN * scale / 32)));
        } else {
            // Most walks keep out of a sink for as long as they can, since little is found there.
            let avoids_sinks = random.u8(..4) > 0;
            for _ in 0..random.usize(1..=scale) {
                let tries = (0..if avoids_sinks { 8 } else { 0 }).map(|_| random.u32(..width));
                let letter =
                    { tries }.find(|&letter| !self.machine.is_sink(self.machine.step(state, letter).0));
                word.push(letter.unwrap_or_else(|| random.u32(..width)));
                state = self.machine.step(state, word[word.len() - 1]).0;
            }
        }
        word.extend(&self.suffixes[random.usize(..self.suffixes.len())]);
        word
    }

    /// The word, or the prefix of it, on which the target is seen to differ.
    fn failure(&self, mut word: Vec<u32>, oracle: &mut Oracle) -> Result<Option<Vec<u32>>> {
        let observed = oracle.observation(Oracle::ROOT, &word)?;
        let mut expected = vec![self.machine.first_output()];
        word.iter().fold(0, |state, &letter| {
            let (next, output) = self.machine.step(state, letter);
            expected.push(output);
            next
        });
        let skipped = expected.len() - observed.len();
        let wrong =
            observed.iter().zip(&expected[skipped..]).position(|(observed, expected)| observed != expected);
        Ok(wrong.map(|position| {
            word.truncate(skipped + position);
            word
        }))
    }

    fn after(&self, state: u32, word: &[u32]) -> usize {
        word.iter().fold(state, |state, &letter| self.machine.step(state, letter).0) as usize
    }
}

/// Positions in a suite's suffixes: the empty word, and the tests that rule out some other state.
fn identifier(state: usize, tests: &[Test], oracle: &Oracle) -> Result<Vec<usize>> {
    let mut rivals: Vec<usize> = (0..tests.first().map_or(0, |test| test.outputs.len())).collect();
    let mut chosen = vec![0];
    for (index, Test { word, outputs }) in tests.iter().enumerate() {
        let before = rivals.len();
        oracle.meter().tick(before)?;
        rivals.retain(|&rival| outputs[rival] == outputs[state]);
        chosen.extend((rivals.len() < before && !word.is_empty()).then_some(index + 1));
    }
    Ok(chosen)
}
