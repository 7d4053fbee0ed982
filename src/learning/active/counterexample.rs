//! What a counterexample teaches: the transition that is wrong, and a suffix that shows it.

use super::hypothesis::Hypothesis;
use super::oracle::Oracle;
use crate::base::{Machine, Result};

/// A counterexample of this length is left as it is.
const SHORT_ENOUGH: usize = 8;
/// The most cuts of one size that are tried in vain before smaller ones are.
const FAILED_CUTS: usize = 16;

/// A transition, and a suffix of `word` on which that transition's word and its target's access word differ.
///
/// Rivest and Schapire's search. Replace the first `i` letters by the access word of the state that they
/// reach. At `i = 0` the output is the target's and at the end the hypothesis's, so somewhere it changes,
/// and that place is found with a logarithmic number of queries.
pub fn fault<'w>(
    hypothesis: &Hypothesis,
    word: &'w [u32],
    oracle: &mut Oracle,
) -> Result<(usize, &'w [u32])> {
    let machine = &hypothesis.machine;
    let mut states = vec![0];
    for &letter in word {
        states.push(machine.step(states[states.len() - 1], letter).0);
    }
    let transition = |position: usize| machine.transition(states[position], word[position]);
    let truth = oracle.output(Oracle::ROOT, word)?;
    // Replacing an access word changes nothing, and a Mealy machine's last output is its transition's own.
    let mut low = (0..word.len()).take_while(|&position| hypothesis.is_access(transition(position))).count();
    let mut high = word.len() - usize::from(hypothesis.is_mealy());
    while high - low > 1 {
        let middle = (low + high) / 2;
        if oracle.output(hypothesis.access[states[middle] as usize], &word[middle..])? == truth {
            low = middle;
        } else {
            high = middle;
        }
    }
    Ok((transition(low), &word[high..]))
}

/// Cuts pieces out of a counterexample while it stays one, long pieces first. Its suffixes become part of
/// many later queries, so a few queries here save many letters there.
pub fn shorten(word: &mut Vec<u32>, machine: &Machine, oracle: &mut Oracle) -> Result<()> {
    let mut size = word.len() / 2;
    while size > 0 && word.len() > SHORT_ENOUGH {
        let (mut end, mut failures) = (word.len(), 0);
        while end >= size && failures < FAILED_CUTS {
            let shorter = [&word[..end - size], &word[end..]].concat();
            if oracle.output(Oracle::ROOT, &shorter)? == machine.output(&shorter) {
                failures += 1;
            } else {
                *word = shorter;
            }
            end -= size;
        }
        // Small sizes are all tried, since a loop can only be cut out whole.
        size = (if size <= 4 { size - 1 } else { (size / 2).max(4) }).min(word.len());
    }
    Ok(())
}
