//! Giving transitions their likeliest target without asking.
//!
//! Locks and counters make the tree a chain, where sifting everything costs a quadratic number of queries.
//! They show themselves by yielding state after state from one counterexample. Transitions are then put
//! off, and given the likeliest target unasked. A wrong guess costs an equivalence query, so guesses are
//! made only while those number fewer than the states.

use super::Tree;
use crate::base::Result;
use crate::learning::active::Oracle;

/// What the latest transitions on one letter did.
#[derive(Clone, Copy, Default)]
struct Pattern {
    target: u32,
    same_target: usize,
    loops: usize,
}

impl Tree {
    /// Sifts some of the deferred transitions, and lets the others follow the pattern that those show.
    pub(super) fn guess(&mut self, oracle: &mut Oracle) -> Result<()> {
        let width = self.hypothesis.width();
        let (mut patterns, mut overall) = (vec![Pattern::default(); width], Pattern::default());
        self.deferred.retain(|&transition| !self.hypothesis.is_access(transition));
        self.deferred.sort_unstable();
        self.deferred.dedup();
        for index in 0..self.deferred.len() {
            let transition = self.deferred[index];
            let (source, pattern) = ((transition / width) as u32, &mut patterns[transition % width]);
            let shared = overall
                .guess(source, self.evidence_needed + 1)
                .filter(|&target| pattern.allows(source, target));
            let guess = pattern
                .guess(source, self.evidence_needed)
                .or(shared)
                .filter(|_| !self.is_sifted(transition));
            match guess {
                Some(target) if self.may_reach(transition, target, oracle)? => {
                    self.hypothesis.machine.next[transition] = target;
                }
                _ => {
                    self.sift(transition, oracle)?;
                    pattern.record(source, self.hypothesis.machine.next[transition]);
                    overall.record(source, self.hypothesis.machine.next[transition]);
                }
            }
        }
        self.sift_open(oracle)
    }

    /// Whether the answers so far allow a transition to lead to `state`.
    fn may_reach(&self, transition: usize, state: u32, oracle: &Oracle) -> Result<bool> {
        let mut node = self.leaves[state as usize];
        while node > self.sifted[transition] {
            oracle.meter().tick(2)?;
            node = self.nodes[node as usize].parent;
        }
        Ok(node == self.sifted[transition])
    }

    /// Puts off the open transitions, but for those that reach a state first.
    pub(super) fn defer_open(&mut self) {
        let (access, others): (Vec<_>, Vec<_>) =
            self.open.iter().partition(|&&transition| self.hypothesis.is_access(transition));
        self.open = access;
        self.deferred.extend(others);
    }

    /// Leaves unasked the transitions of a new state that are dead in the state that `suffix` split it from.
    pub(super) fn inherit_dead_ends(&mut self, new: u32, suffix: &[u32]) {
        // The longer the suffix that it took to tell them apart, the more alike the two states are.
        if self.may_guess && suffix.len() >= self.evidence_needed {
            let (machine, row) = (&self.hypothesis.machine, self.hypothesis.transitions(new));
            let is_inherited = |transition: &mut usize| {
                row.contains(transition) && machine.is_dead(machine.next[*transition])
            };
            self.inherited.extend(self.open.extract_if(.., is_inherited));
        }
    }

    /// After a wrong guess: asks for more evidence, and reopens what the transition's state inherited.
    pub(super) fn distrust(&mut self, transition: usize) {
        self.evidence_needed += 1;
        let row = self.hypothesis.transitions((transition / self.hypothesis.width()) as u32);
        self.open.extend(self.inherited.extract_if(.., |other| row.contains(other)));
    }
}

impl Pattern {
    fn record(&mut self, source: u32, target: u32) {
        let same_target = if target == self.target { self.same_target + 1 } else { 1 };
        *self = Pattern { target, same_target, loops: if target == source { self.loops + 1 } else { 0 } };
    }

    fn allows(&self, source: u32, target: u32) -> bool {
        self.guess(source, 1).is_none_or(|own| own == target)
    }

    fn guess(&self, source: u32, evidence_needed: usize) -> Option<u32> {
        let target = if self.loops > self.same_target { source } else { self.target };
        (self.loops.max(self.same_target) >= evidence_needed).then_some(target)
    }
}
