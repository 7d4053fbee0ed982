//! The Ramsey quantifier, after Bergsträßer, Ganardi, Lin and Zetzsche (LICS 2022).
//!
//! By Ramsey's theorem an automatic relation with an infinite clique has one of the form `u a`, `u b a`,
//! `u b b a`, ..., with `a` padded to the length of `b`, on which its automaton behaves alike everywhere:
//! `(u, u)` leads to a state `p`, and for some state `r`
//!
//! - `(b, b)` leads from `p` to `p`, and `(a, b)` from `p` to `r`;
//! - `(0, b)` leads from `r` to `r`, and `(0, a)` from `r` to acceptance.
//!
//! Conversely these four runs make every (earlier, later) pair accepted. Parameters end inside `u`.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashSet;

use super::dfa::Dfa;
use super::level::{Level, REJECT, SINKS};
use super::nfa::{Lists, Nfa, Paths};
use super::wire::{Track, Wire};
use super::{Engine, Extent, Result};
use crate::base::Direction;

/// A run of the automaton, by what it reads on the earlier and on the later value.
#[derive(Clone, Copy)]
enum Run {
    Diagonal,
    Parting,
    Waiting,
    Ending,
}

/// The automaton with each wire of the earlier value just before its twin of the later one.
struct Twins<'a> {
    engine: Engine<'a>,
    levels: &'a [Level],
    /// The level of each earlier wire. The other levels but the twins belong to parameters.
    earlier: Vec<bool>,
}

impl Engine<'_> {
    /// Accepts the parameters for which an infinite sequence has every (earlier, later) pair accepted.
    /// `dfa` is `Lsd`, and rejects equal pairs and garbage on those tracks.
    pub fn clique(self, dfa: &Dfa, earlier: &[Track], later: &[Track]) -> Result<Dfa> {
        if dfa.as_constant().is_some() {
            return Ok(dfa.clone());
        }
        let dfa = self.widen(&self.widen(dfa, earlier)?, later)?;
        let pair_of =
            |wire: &Wire| earlier.iter().zip(later).find(|(a, b)| [a.id, b.id].contains(&wire.track));
        let mut order = Vec::new();
        for wire in &dfa.wires {
            match pair_of(wire) {
                Some((a, b)) if a.id == wire.track => order.extend([*wire, Wire { track: b.id, ..*wire }]),
                Some(_) => {}
                None => order.push(*wire),
            }
        }
        let dfa = self.diagram(&dfa, &order)?;
        let is_earlier =
            order.iter().map(|wire| earlier.iter().any(|track| track.id == wire.track)).collect();
        let twins = Twins { engine: self, levels: &dfa.body.levels, earlier: is_earlier };

        let mut nfa = Nfa { accepting: twins.sources_of_cliques(&dfa.body.accepting)?, ..Nfa::from(&dfa) };
        for index in (0..order.len()).rev().filter(|&index| twins.earlier[index]) {
            let (upper, lower) = (&twins.levels[index], &twins.levels[index + 1]);
            let mut diagonal = Lists::new(1);
            for row in upper.rows() {
                let targets = row.iter().enumerate().map(|(value, &child)| lower.child(child, value));
                diagonal.push(targets.filter(|&target| target != REJECT), Paths::Merged, self.meter)?;
            }
            nfa.levels.splice(index..index + 2, [diagonal]);
            nfa.wires.remove(index + 1);
        }
        nfa.absorb(|wire| pair_of(wire).is_none(), Paths::Merged, self.meter)?;
        self.interleave(self.determinise(nfa, Direction::Lsd, Extent::Whole)?)
    }
}

impl Twins<'_> {
    /// Marks enough of the states `p` that every other one leads to a marked one on equal values.
    fn sources_of_cliques(&self, accepting: &[bool]) -> Result<Vec<bool>> {
        let (diagonal, waiting) = (self.cycles(Run::Diagonal)?, self.cycles(Run::Waiting)?);
        let mut marked = vec![false; accepting.len()];
        let mut settled = FxHashSet::default();
        for p in SINKS..accepting.len() as u32 {
            let Some(home) = diagonal[p as usize].filter(|home| !settled.contains(home)) else { continue };
            let at_home = |state: u32| diagonal[state as usize] == Some(home);
            let mut candidates = Vec::new();
            self.search([Run::Diagonal, Run::Parting], [p, p], |[state, r]| {
                candidates.extend((state == p && waiting[r as usize].is_some()).then_some(r));
                at_home(state).then_some(false)
            })?;
            for r in candidates {
                let runs = [Run::Diagonal, Run::Parting, Run::Waiting, Run::Ending];
                let found = self.search(runs, [p, p, r, r], |[first, second, third, last]| {
                    let returns = at_home(first) && waiting[third as usize] == waiting[r as usize];
                    returns.then_some([first, second, third] == [p, r, r] && accepting[last as usize])
                })?;
                if found {
                    marked[p as usize] = true;
                    settled.insert(home);
                    break;
                }
            }
        }
        Ok(marked)
    }

    /// For each state on a cycle of such runs, its strongly connected component.
    fn cycles(&self, run: Run) -> Result<Vec<Option<usize>>> {
        let states = self.levels[0].len() as u32;
        let mut graph: DiGraph<(), ()> = DiGraph::new();
        (0..states).for_each(|_| _ = graph.add_node(()));
        for state in 1..states {
            graph.extend_with_edges(self.step([run], [state])?.into_iter().map(|[next]| (state, next)));
        }
        let mut components = vec![None; states as usize];
        for (number, members) in kosaraju_scc(&graph).into_iter().enumerate() {
            if members.len() > 1 || graph.contains_edge(members[0], members[0]) {
                members.iter().for_each(|member| components[member.index()] = Some(number));
            }
        }
        Ok(components)
    }

    /// Visits what one or more columns lead to. `visit` tells whether that is the goal, or none to go no further.
    fn search<const N: usize>(
        &self,
        runs: [Run; N],
        start: [u32; N],
        mut visit: impl FnMut([u32; N]) -> Option<bool>,
    ) -> Result<bool> {
        let (mut pending, mut seen) = (vec![start], FxHashSet::default());
        while let Some(states) = pending.pop() {
            for next in self.step(runs, states)?.into_iter().filter(|&next| seen.insert(next)) {
                match visit(next) {
                    Some(true) => return Ok(true),
                    Some(false) => pending.push(next),
                    None => {}
                }
            }
        }
        Ok(false)
    }

    /// The live states after one column, for every choice of a column of `a` and one of `b`.
    fn step<const N: usize>(&self, runs: [Run; N], states: [u32; N]) -> Result<Vec<[u32; N]>> {
        let (mut tuples, mut seen) = (vec![states], FxHashSet::default());
        let mut levels = self.levels.iter().zip(&self.earlier);
        while let Some((upper, &is_earlier)) = levels.next() {
            let lower = if is_earlier { levels.next() } else { None };
            let choices = if is_earlier { upper.arity } else { 1 };
            let mut next = Vec::new();
            for (nodes, choice) in
                tuples.iter().flat_map(|nodes| (0..choices * choices).map(move |c| (nodes, c)))
            {
                let (a, b) = (choice / choices, choice % choices);
                let children: [u32; N] = std::array::from_fn(|index| {
                    let (first, second) = match runs[index] {
                        Run::Diagonal => (b, b),
                        Run::Parting => (a, b),
                        Run::Waiting => (0, b),
                        Run::Ending => (0, a),
                    };
                    let middle = upper.child(nodes[index], first);
                    lower.map_or(middle, |(lower, _)| lower.child(middle, second))
                });
                next.extend((!children.contains(&REJECT) && seen.insert(children)).then_some(children));
            }
            self.engine.meter.tick(20 * tuples.len() * choices * choices)?;
            seen.clear();
            tuples = next;
        }
        Ok(tuples)
    }
}
