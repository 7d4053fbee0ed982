//! Words that tell a machine's states apart, and the merging of states that none does.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::base::{Machine, MachineKind, Meter, Result};

/// How many useful candidates are compared before the best becomes a test.
const CANDIDATES_COMPARED: usize = 32;
/// Sets of at most this many tests are searched for one that the others make needless.
const MOST_PRUNED: usize = 64;

/// A word, and each state's last output on it.
pub struct Test {
    pub word: Vec<u32>,
    pub outputs: Vec<u32>,
}

/// A small set of words such that any two inequivalent states differ on one, ascending.
///
/// The least such set is NP-hard to find. This one is greedy, and has fewer words than there are states.
pub fn distinguishing_set(machine: &Machine, meter: &Meter) -> Result<Vec<Vec<u32>>> {
    let (mut tests, classes) = separate(machine, meter)?;
    for index in (0..tests.len()).rev().filter({
        let few = tests.len() <= MOST_PRUNED;
        move |_| few
    }) {
        meter.tick(20 * tests.len() * classes.len())?;
        let others = tests.iter().enumerate().filter(|&(other, _)| other != index);
        let without =
            others.fold(vec![0; classes.len()], |classes, (_, test)| refined(&classes, &test.outputs));
        if without == classes {
            tests.remove(index);
        }
    }
    let mut words: Vec<Vec<u32>> = tests.into_iter().map(|test| test.word).collect();
    words.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    Ok(words)
}

/// For each state, a number that it shares with just the equivalent states.
pub fn classes(machine: &Machine, meter: &Meter) -> Result<Vec<u32>> {
    Ok(separate(machine, meter)?.1)
}

/// Tests that tell all inequivalent states apart, and the classes that they leave.
///
/// The candidates are the words that show a state's own outputs, and each test with a letter put in front.
/// When none splits a class, the classes are closed under transitions, and so are those of equivalence.
pub fn separate(machine: &Machine, meter: &Meter) -> Result<(Vec<Test>, Vec<u32>)> {
    let (states, letters) = (0..machine.state_count() as u32, 0..machine.inputs.len() as u32);
    let mut tests: Vec<Test> = Vec::new();
    let mut classes = vec![0; states.len()];
    let mut candidates: VecDeque<(Option<u32>, Option<usize>)> = match machine.kind {
        MachineKind::Mealy => letters.clone().map(|letter| (Some(letter), None)).collect(),
        MachineKind::Dfa | MachineKind::Moore => [(None, None)].into(),
    };
    while count(&classes) < states.len() {
        let mut useful = Vec::new();
        while useful.len() < CANDIDATES_COMPARED
            && let Some((letter, rest)) = candidates.pop_front()
        {
            meter.tick(20 * states.len())?;
            let output = |state: u32| match (letter.map(|letter| machine.step(state, letter)), rest) {
                (Some((next, _)), Some(rest)) => tests[rest].outputs[next as usize],
                (Some((_, output)), None) => output,
                (None, _) => machine.emitted[state as usize],
            };
            let outputs: Vec<u32> = states.clone().map(output).collect();
            let finer = refined(&classes, &outputs);
            if finer != classes {
                useful.push(((letter, rest), outputs, finer));
            }
        }
        let Some(best) = (0..useful.len()).min_by_key(|&index| pairs_left(&useful[index].2)) else { break };
        let ((letter, rest), outputs, finer) = useful.remove(best);
        useful.into_iter().rev().for_each(|(candidate, ..)| candidates.push_front(candidate));
        candidates.extend(letters.clone().map(|letter| (Some(letter), Some(tests.len()))));
        let word = letter.iter().chain(rest.map_or(&[][..], |rest| &tests[rest].word)).copied().collect();
        tests.push(Test { word, outputs });
        classes = finer;
    }
    Ok((tests, classes))
}

/// Classes are numbered in the order of their first states, so equal partitions are equal lists.
fn refined(classes: &[u32], outputs: &[u32]) -> Vec<u32> {
    let mut numbers = FxHashMap::default();
    let number = |key| {
        let fresh = numbers.len() as u32;
        *numbers.entry(key).or_insert(fresh)
    };
    classes.iter().zip(outputs).map(number).collect()
}

fn count(classes: &[u32]) -> usize {
    classes.iter().max().map_or(0, |&last| last as usize + 1)
}

/// The ordered pairs of states that share a class.
fn pairs_left(classes: &[u32]) -> u64 {
    let mut sizes = vec![0u64; classes.len()];
    classes.iter().for_each(|&class| sizes[class as usize] += 1);
    sizes.iter().map(|size| size * size).sum()
}

/// The machine with one state for each class that can be reached, numbered breadth first.
pub fn quotient(machine: &Machine, classes: &[u32]) -> Machine {
    let mut numbers = vec![None; classes.len()];
    numbers[classes[0] as usize] = Some(0);
    let (mut members, mut next, mut emitted) = (vec![0], Vec::new(), Vec::new());
    let is_mealy = machine.kind == MachineKind::Mealy;
    let mut done = 0;
    while let Some(&state) = members.get(done) {
        emitted.extend((!is_mealy).then(|| machine.emitted[state as usize]));
        for letter in 0..machine.inputs.len() as u32 {
            let (target, output) = machine.step(state, letter);
            emitted.extend(is_mealy.then_some(output));
            next.push(*numbers[classes[target as usize] as usize].get_or_insert_with(|| {
                members.push(target);
                members.len() as u32 - 1
            }));
        }
        done += 1;
    }
    Machine {
        kind: machine.kind,
        inputs: machine.inputs.clone(),
        outputs: machine.outputs.clone(),
        next,
        emitted,
    }
}
