//! Compiles formulas, bottom up and on demand, and remembers every node's automaton.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::atoms;
use super::compiled::Compiled;
use super::formula::{Atom, Formula, Kind, NodeId, Quantifier, Slot, Var};
use super::store::Store;
use crate::automata::{Dfa, Engine};
use crate::base::{Direction, Sort, Span, Stop};

type Result<T> = std::result::Result<T, Stop>;

/// Is told of each subformula that is compiled. Calls nest, and may come from several threads.
pub trait Observer: Send + Sync {
    fn started(&self, span: Span);
    /// `time` includes the subformulas of this one.
    fn finished(&self, span: Span, states: usize, time: Duration);
}

/// The formulas and their automata.
#[derive(Clone)]
pub struct Workspace {
    pub store: Store,
    /// Each is over its node's own variables.
    cache: FxHashMap<(NodeId, Direction), Compiled>,
    pub observer: Option<Arc<dyn Observer>>,
    /// The innermost written subformula that a limit stopped, and the states that it had reached.
    pub blamed: Option<(Span, usize)>,
}

impl Workspace {
    /// A copy for a contestant whose steps users need not hear of.
    pub fn unobserved(&self) -> Workspace {
        Workspace { observer: None, ..self.clone() }
    }

    pub fn new() -> Workspace {
        Workspace { store: Store::new(), cache: FxHashMap::default(), observer: None, blamed: None }
    }
}

pub struct Planner<'a> {
    pub space: &'a mut Workspace,
    pub engine: Engine<'a>,
    pub direction: Direction,
}

impl Planner<'_> {
    pub fn compile(&mut self, formula: &Formula) -> Result<Compiled> {
        let key = (formula.node, self.direction);
        if !self.space.cache.contains_key(&key) {
            let compiled = self.watch(formula.node, |planner| planner.compile_node(formula.node))?;
            self.space.cache.insert(key, compiled);
        }
        let compiled = self.space.cache[&key].renamed(|index| formula.arguments[index as usize].index);
        Ok(compiled.negated_if(formula.negated))
    }

    pub fn holds(&mut self, sentence: &Formula) -> Result<bool> {
        Ok(self.compile(sentence)?.as_constant() == Some(true))
    }

    pub fn is_compiled(&self, formula: &Formula) -> bool {
        self.space.cache.contains_key(&(formula.node, self.direction))
    }

    /// The automaton of exactly the values of `vars` that satisfy the formula.
    pub fn finish(&mut self, formula: &Formula, vars: &[Var]) -> Result<Dfa> {
        let compiled = self.compile(formula)?;
        Ok(self.tighten(compiled, vars)?.into_dfa())
    }

    /// Runs `job` as the work on this node: the observer hears of it, and a limit is blamed on it.
    pub fn watch(
        &mut self,
        node: NodeId,
        job: impl FnOnce(&mut Self) -> Result<Compiled>,
    ) -> Result<Compiled> {
        let span = self.space.store.node(node).span;
        let watch = self.space.observer.clone().zip(span).map(|(observer, span)| {
            observer.started(span);
            (observer, span, Instant::now())
        });
        let result = self.engine.meter.tick(3000).and_then(|()| job(self));
        let states = result.as_ref().map_or(self.engine.meter.states(), Compiled::states);
        if let Some((observer, span, started)) = watch {
            observer.finished(span, states, started.elapsed());
        }
        if result.as_ref().is_err_and(|stop| *stop != Stop::Abandoned) {
            self.space.blamed = self.space.blamed.or(span.map(|span| (span, states)));
        }
        result
    }

    fn compile_node(&mut self, node: NodeId) -> Result<Compiled> {
        let (kind, free) =
            (self.space.store.node(node).kind.clone(), self.space.store.node(node).free.clone());
        match &*kind {
            Kind::Atom(atom, slots) => self.atom(atom, slots, &free),
            Kind::And(operands) => {
                let [a, b] = self.halves(operands)?;
                a.and(&b, self.engine)
            }
            Kind::Xor(a, b) => self.compile(a)?.xor(&self.compile(b)?, self.engine),
            Kind::Bind(Quantifier::Exists, bound, body) => self.eliminate(bound, body, &free),
            Kind::Bind(Quantifier::Count(counter), bound, body) => {
                let dfa = self.finish(body, bound)?;
                Ok(Compiled::new(self.engine.count(
                    &dfa,
                    &self.space.store.tracks(bound),
                    *counter,
                    self.direction,
                )?))
            }
            Kind::Bind(Quantifier::Clique, bound, body) => {
                let dfa = Planner { space: self.space, engine: self.engine, direction: Direction::Lsd }
                    .finish(body, bound)?;
                let tracks = self.space.store.tracks(bound);
                let (earlier, later) = tracks.split_at(tracks.len() / 2);
                let dfa = self.engine.clique(&dfa, earlier, later)?;
                Ok(Compiled::new(if self.direction == Direction::Lsd {
                    dfa
                } else {
                    self.engine.reverse(&dfa)?
                }))
            }
        }
    }

    fn atom(&mut self, atom: &Atom, slots: &[Slot], free: &[Var]) -> Result<Compiled> {
        let store = &mut self.space.store;
        if slots.len() > free.len() {
            // A constant or a repeated variable gets a track of its own, which is then projected away.
            let (mut tracks, mut extra, mut conditions) = (Vec::new(), Vec::new(), Vec::new());
            for slot in slots {
                let own = slot
                    .var()
                    .filter(|var| !tracks.contains(var))
                    .unwrap_or_else(|| store.fresh(slot.sort()));
                tracks.push(own);
                if slot.var() != Some(own) {
                    extra.push(own);
                    conditions.push(match slot {
                        Slot::Var(var) => store.equal(*var, own),
                        Slot::Constant(_, constant) => store.is(own, constant),
                    });
                }
            }
            conditions
                .push(store.make(Kind::Atom(atom.clone(), tracks.into_iter().map(Slot::Var).collect())));
            let [a, b] = self.halves(&conditions)?;
            return self.project(a.and(&b, self.engine)?, &extra, free);
        }
        let sorts: Vec<&Sort> = free.iter().map(|var| store.sort(var.sort)).collect();
        let dfa = atoms::automaton(self.engine, atom, &sorts, self.direction)?;
        if *atom == Atom::Valid {
            return Ok(Compiled::tight(dfa, [0].into_iter()));
        }
        // Most digit strings of a recurrence are garbage, and would multiply the states of all that is built on this.
        let is_sparse = |var: &Var| matches!(store.sort(var.sort), Sort::Number(n) if n.base().is_none());
        let sparse: Vec<Var> = free.iter().copied().filter(is_sparse).collect();
        self.tighten(Compiled::new(dfa), &sparse)
    }

    /// Makes it reject all garbage on these tracks.
    pub fn tighten(&mut self, mut compiled: Compiled, vars: &[Var]) -> Result<Compiled> {
        /// The automaton of valid tracks doubles with each, so only so many are joined beforehand.
        const AT_ONCE: usize = 4;
        let loose: Vec<Var> =
            vars.iter().copied().filter(|var| !compiled.rejects_garbage(var.index)).collect();
        for vars in loose.chunks(AT_ONCE) {
            let store = &mut self.space.store;
            let each: Vec<Formula> = vars.iter().map(|&var| store.apply(Atom::Valid, &[var])).collect();
            let valid = store.and(each);
            compiled = compiled.and(&self.compile(&valid)?, self.engine)?;
        }
        Ok(compiled)
    }

    /// Two automata whose product is the conjunction: small and narrow ones have met first.
    pub fn halves(&mut self, conjuncts: &[Formula]) -> Result<[Compiled; 2]> {
        /// Choosing the best next operand takes time quadratic in their number.
        const MOST_TO_CHOOSE_FROM: usize = 64;
        let truth = |holds| Compiled::new(Dfa::constant(holds));
        let mut order: Vec<&Formula> = conjuncts.iter().collect();
        order.sort_by_key(|conjunct| (!self.is_compiled(conjunct), !conjunct.arguments.is_empty()));
        let mut operands = Vec::new();
        for conjunct in order {
            let compiled = self.compile(conjunct)?;
            match compiled.as_constant() {
                Some(false) => return Ok([truth(false), truth(true)]),
                Some(true) => {}
                None => operands.push(compiled),
            }
        }
        operands = self.merge_twins(operands)?;
        while operands.len() > MOST_TO_CHOOSE_FROM {
            let meet = |pair: &[Compiled]| pair[0].and(pair.get(1).unwrap_or(&truth(true)), self.engine);
            operands = operands.chunks(2).map(meet).collect::<Result<_>>()?;
        }
        let mut halves = [truth(true), truth(true)];
        while !operands.is_empty() {
            let so_far = halves[0].and(&halves[1], self.engine)?;
            let known: Vec<u32> = so_far.tracks().collect();
            let cost = |index: &usize| {
                let (shared, new): (Vec<u32>, Vec<u32>) =
                    operands[*index].tracks().partition(|t| known.contains(t));
                (shared.is_empty(), new.len(), operands[*index].weight())
            };
            let next = (0..operands.len()).min_by_key(cost).unwrap_or(0);
            halves = [so_far, operands.remove(next)];
        }
        Ok(halves)
    }

    /// Joins operands that read the same tracks, always the two lightest, until only two are left in all.
    fn merge_twins(&self, operands: Vec<Compiled>) -> Result<Vec<Compiled>> {
        let mut count = operands.len();
        let mut places: FxHashMap<Vec<u32>, usize> = FxHashMap::default();
        let mut groups: Vec<Vec<Compiled>> = Vec::new();
        for operand in operands {
            let mut tracks: Vec<u32> = operand.tracks().collect();
            tracks.sort_unstable();
            let place = *places.entry(tracks).or_insert(groups.len());
            groups.resize_with(groups.len().max(place + 1), Vec::new);
            groups[place].push(operand);
        }
        let mut merged = Vec::new();
        for mut group in groups {
            let mut heap: BinaryHeap<_> =
                group.iter().zip(0..).map(|(c, index)| Reverse((c.weight(), index))).collect();
            while let Some(Reverse((_, a))) = heap.pop() {
                let lighter = std::mem::replace(&mut group[a], Compiled::new(Dfa::constant(true)));
                let Some(Reverse((_, b))) = (count > 2).then(|| heap.pop()).flatten() else {
                    merged.push(lighter);
                    continue;
                };
                group[b] = lighter.and(&group[b], self.engine)?;
                heap.push(Reverse((group[b].weight(), b)));
                count -= 1;
            }
        }
        Ok(merged)
    }
}
