//! Whether a set that depends on some variables has boundedly many members.
//!
//! Take the DFA that reads the variables and a member side by side. The members for given values are the
//! accepting runs of its projection to the variables, so they are boundedly many exactly if that projection
//! is finitely ambiguous. By Weber and Seidl ("On the degree of ambiguity of finite automata", 1991) it is not
//! if and only if one input leads from some p to p, from p to some q, and from q to q, the first two by
//! different runs. That takes a walk through the cube of the automaton for each pair of states.

use rustc_hash::FxHashSet;

use crate::base::{Edge, Meter, Result, Table};
use crate::ir::{Binder, Set, Term, TermKind};
use crate::learning::limit::components::components;
use crate::learning::limit::formula::exists;
use crate::logic::Solver;

/// Whether the size of `set` has no bound, over the values of `variables` for which `condition` holds.
pub fn is_unbounded(
    solver: &mut Solver,
    mut variables: Vec<Binder>,
    condition: &Term,
    set: &Set,
) -> Result<bool> {
    let is_infinite = Term::formula(TermKind::Finite(set.clone()), set.span).negated();
    if solver.decide(&exists(variables.clone(), vec![condition.clone(), is_infinite], set.span))? {
        return Ok(true);
    }
    let input_tracks = variables.iter().map(|binder| binder.var.shape.tracks().len()).sum();
    variables.push(set.binder("member"));
    let pairs = Set::comprehension(variables, condition.clone(), set.span);
    let names = vec![String::new(); pairs.element.tracks().len()];
    let table = solver.relation(&pairs)?.table(names, solver.meter())?;
    let projection = Projection::new(&table, input_tracks);
    let states = || (0..table.states.len() as u32).filter(|&state| projection.is_on_cycle(state));
    for p in states() {
        for q in states() {
            if projection.pumps(p, q, solver.meter())? {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

struct Projection<'a> {
    table: &'a Table,
    /// The first so many tracks are read; the others tell runs apart.
    input_tracks: usize,
    component: Vec<usize>,
}

impl<'a> Projection<'a> {
    fn new(table: &'a Table, input_tracks: usize) -> Projection<'a> {
        let edges = (0..)
            .zip(&table.states)
            .flat_map(|(from, state)| state.edges.iter().map(move |e| (from, e.target)));
        Projection { table, input_tracks, component: components(table.states.len(), edges) }
    }

    /// The edges from a state that stay in its component.
    fn inner_edges(&self, state: u32) -> impl Iterator<Item = &Edge> {
        let own = self.component[state as usize];
        self.table.states[state as usize]
            .edges
            .iter()
            .filter(move |edge| self.component[edge.target as usize] == own)
    }

    fn is_on_cycle(&self, state: u32) -> bool {
        self.inner_edges(state).next().is_some()
    }

    fn read_alike(&self, edges: &[&Edge]) -> bool {
        let is_shared =
            |track: usize, symbol: &u32| edges[1..].iter().all(|edge| edge.label[track].contains(symbol));
        (0..self.input_tracks)
            .all(|track| edges[0].label[track].iter().any(|symbol| is_shared(track, symbol)))
    }

    fn can_differ(&self, a: &Edge, b: &Edge) -> bool {
        a.label.iter().zip(&b.label).skip(self.input_tracks).any(|(a, b)| a.len() > 1 || a != b)
    }

    fn pumps(&self, p: u32, q: u32, meter: &Meter) -> Result<bool> {
        let mut pending = vec![(p, p, q, false)];
        let mut visited = FxHashSet::default();
        while let Some((staying, moving, arrived, differ)) = pending.pop() {
            if (staying, moving, arrived, differ) == (p, q, q, true) {
                return Ok(true);
            }
            for first in self.inner_edges(staying) {
                for second in
                    self.table.states[moving as usize].edges.iter().filter(|e| self.read_alike(&[first, e]))
                {
                    for third in self.inner_edges(arrived) {
                        meter.tick(50)?;
                        let next = (
                            first.target,
                            second.target,
                            third.target,
                            differ || self.can_differ(first, second),
                        );
                        if self.read_alike(&[first, second, third]) && visited.insert(next) {
                            pending.push(next);
                        }
                    }
                }
            }
        }
        Ok(false)
    }
}
