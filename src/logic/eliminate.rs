//! The order in which a block of existential variables is projected: bucket elimination, narrowest first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::compiled::Compiled;
use super::formula::{Formula, Kind, Quantifier, Var};
use super::planner::Planner;
use crate::automata::{Dfa, Extent};
use crate::base::{Sort, Stop};

type Result<T> = std::result::Result<T, Stop>;

impl Planner<'_> {
    pub fn eliminate(&mut self, bound: &[Var], body: &Formula, free: &[Var]) -> Result<Compiled> {
        let mut bound: FxHashSet<Var> = bound.iter().copied().collect();
        let conjuncts = self.space.store.conjuncts(body.clone(), &bound);
        if !free.is_empty() {
            let (vars, compiled) = self.before_last_projection(&bound, conjuncts)?;
            return self.project(compiled, &vars, free);
        }
        let conjuncts = self.hoist(conjuncts, &mut bound);
        if let Some(cases) = self.by_cases(&conjuncts, &bound) {
            return self.compile(&cases);
        }
        let (mut vars, conjuncts) = self.narrow(&bound, conjuncts, true)?;
        let [a, b] = self.halves(&conjuncts)?;
        let [light, heavy] = if a.weight() <= b.weight() { [a, b] } else { [b, a] };
        vars.retain(|var| !heavy.rejects_garbage(var.index));
        Ok(Compiled::new(Dfa::constant(self.tighten(light, &vars)?.meets(&heavy, self.engine)?)))
    }

    /// For `guard and not exists …` over a few numbers, some of its solutions that include the shortest. The
    /// subsets of the last projection are then only explored as far as those.
    pub fn shortest_solutions(&mut self, formula: &Formula, vars: &[Var]) -> Result<Option<Dfa>> {
        const NARROW: usize = 4;
        let store = &mut self.space.store;
        if vars.len() > NARROW || !vars.iter().all(|var| matches!(store.sort(var.sort), Sort::Number(_))) {
            return Ok(None);
        }
        let conjuncts = store.conjuncts(formula.clone(), &vars.iter().copied().collect());
        let (hard, guards): (Vec<_>, Vec<_>) = conjuncts.into_iter().partition(|conjunct| {
            self.space.store.node(conjunct.node).is_quantified && !self.is_compiled(conjunct)
        });
        let [hard @ Formula { negated: true, .. }] = &hard[..] else { return Ok(None) };
        let Kind::Bind(Quantifier::Exists, bound, body) = self.space.store.open(hard) else {
            return Ok(None);
        };
        if hard.arguments.len() < vars.len() {
            return Ok(None);
        }
        let solutions = self.watch(hard.node, |planner| {
            let (store, bound) = (&mut planner.space.store, bound.into_iter().collect());
            let (guard, conjuncts) = (store.and(guards), store.conjuncts(body, &bound));
            let guard = planner.compile(&guard)?;
            let guard = planner.tighten(guard, vars)?;
            let (bound, inner) = planner.before_last_projection(&bound, conjuncts)?;
            let inner = planner.tighten(inner, &bound)?;
            let excluded = guard.and(&inner.negated_if(true), planner.engine)?.negated_if(true).into_dfa();
            let tracks: Vec<u32> = bound.iter().map(|var| var.index).collect();
            let excluded =
                planner.engine.project(&excluded, &tracks, planner.direction, Extent::ShortestRejected)?;
            Ok(Compiled::new(excluded).negated_if(true))
        })?;
        Ok(Some(solutions.into_dfa()))
    }

    /// The variables that must be projected together, and the automaton to project them from.
    fn before_last_projection(
        &mut self,
        bound: &FxHashSet<Var>,
        conjuncts: Vec<Formula>,
    ) -> Result<(Vec<Var>, Compiled)> {
        let (vars, conjuncts) = self.narrow(bound, conjuncts, false)?;
        let body = self.space.store.and(conjuncts);
        Ok((vars, self.compile(&body)?))
    }

    /// Quantifies variables over the conjuncts that mention them, while that makes anything narrower.
    /// Gives the variables and conjuncts that are left.
    fn narrow(
        &mut self,
        bound: &FxHashSet<Var>,
        conjuncts: Vec<Formula>,
        is_sentence: bool,
    ) -> Result<(Vec<Var>, Vec<Formula>)> {
        let mut buckets = Buckets::new(conjuncts);
        let mut queue: BinaryHeap<_> = bound.iter().map(|&var| Reverse((buckets.width(var), var))).collect();
        while let Some(Reverse((width, var))) = queue.pop() {
            match buckets.width(var) {
                0 => continue,
                now if now != width => {
                    queue.push(Reverse((now, var)));
                    continue;
                }
                // Nothing would be narrower for it, so all the rest goes at once.
                now if now == buckets.users.len() => break,
                _ => {}
            }
            let (bucket, local) = buckets.of(var, bound);
            let projected = self.space.store.exists_here(&local, bucket.clone());
            if !is_sentence || self.is_cheap(&projected, bucket)? {
                buckets.replace(var, projected);
            }
        }
        let mut vars: Vec<Var> = buckets.users.keys().copied().filter(|var| bound.contains(var)).collect();
        vars.sort_unstable();
        Ok((vars, buckets.conjuncts.into_iter().flatten().collect()))
    }

    /// Garbage on the free tracks can multiply the subsets, but keeping it out multiplies the states by 2 for
    /// each word. So it is kept out of numbers and of narrow automata, and of others only once it proves costly.
    pub fn project(&mut self, compiled: Compiled, bound: &[Var], free: &[Var]) -> Result<Compiled> {
        const NARROW: usize = 2;
        const WIDE: usize = 5;
        let read: Vec<u32> = compiled.tracks().collect();
        let is_number = |var: &Var| matches!(self.space.store.sort(var.sort), Sort::Number(_));
        let free =
            free.iter().filter(|var| read.contains(&var.index) && !compiled.rejects_garbage(var.index));
        let (mut first, later): (Vec<Var>, Vec<Var>) =
            free.partition(|var| read.len() <= bound.len() + NARROW || is_number(var));
        first.extend(bound.iter().filter(|var| read.contains(&var.index)));
        let tracks: Vec<u32> = bound.iter().map(|var| var.index).collect();
        let (engine, direction) = (self.engine, self.direction);
        let project = |compiled: Compiled| {
            compiled.without(&tracks, |dfa| engine.project(dfa, &tracks, direction, Extent::Whole))
        };
        let compiled = self.tighten(compiled, &first)?;
        if later.is_empty() || later.len() >= WIDE {
            return project(compiled);
        }
        match engine
            .meter
            .attempt(20_000_000 + 1000 * compiled.weight() as u64, || project(compiled.clone()))?
        {
            Some(loose) => {
                let tight = self.tighten(loose.clone(), &later)?;
                Ok(if tight.weight() <= loose.weight() { tight } else { loose })
            }
            None => project(self.tighten(compiled, &later)?),
        }
    }

    /// Opens the existential conjuncts of a sentence, whose variables then need not be projected at all.
    fn hoist(&mut self, mut pending: Vec<Formula>, bound: &mut FxHashSet<Var>) -> Vec<Formula> {
        /// Opening copies what was shared, so it stops here.
        const MOST_OPENED: usize = 32;
        let (mut conjuncts, mut opened) = (Vec::new(), 0);
        pending.reverse();
        while let Some(conjunct) = pending.pop() {
            let is_exists =
                matches!(*self.space.store.node(conjunct.node).kind, Kind::Bind(Quantifier::Exists, ..));
            if !is_exists || conjunct.negated || opened == MOST_OPENED || self.is_compiled(&conjunct) {
                conjuncts.push(conjunct);
            } else if let Kind::Bind(_, inner, body) = self.space.store.open(&conjunct) {
                opened += 1;
                bound.extend(inner);
                pending.extend(self.space.store.conjuncts(body, bound).into_iter().rev());
            }
        }
        conjuncts
    }

    /// A wide sentence as one for each branch of a disjunction that would keep all its variables together.
    fn by_cases(&mut self, conjuncts: &[Formula], bound: &FxHashSet<Var>) -> Option<Formula> {
        const NARROW: usize = 7;
        const MOST_BRANCHES: usize = 16;
        let is_wide_choice = |(_, conjunct): &(usize, &Formula)| {
            let is_choice = matches!(&*self.space.store.node(conjunct.node).kind, Kind::And(all) if all.len() <= MOST_BRANCHES);
            let width = conjunct.arguments.len();
            conjunct.negated && is_choice && width > NARROW && width + 1 >= bound.len()
        };
        // More than two would multiply into too many cases.
        let choices: Vec<usize> =
            conjuncts.iter().enumerate().filter(is_wide_choice).map(|pair| pair.0).collect();
        let (&[index] | &[_, index]) = &choices[..] else { return None };
        let store = &mut self.space.store;
        let Kind::And(branches) = store.open(&conjuncts[index]) else { return None };
        let (vars, mut case): (Vec<Var>, _) = (bound.iter().copied().collect(), conjuncts.to_vec());
        let mut cases = Vec::new();
        for branch in branches {
            case[index] = !branch;
            let body = store.and(case.clone());
            cases.push(store.exists(&vars, body));
        }
        Some(store.or(cases))
    }

    /// Compiles a projection unless its subsets outgrow the product that it is made from: a sentence can do without.
    fn is_cheap(&mut self, projected: &Formula, bucket: Vec<Formula>) -> Result<bool> {
        if self.is_compiled(projected) {
            return Ok(true);
        }
        let product = self.space.store.and(bucket);
        let allowed = 4_000_000 + 2_000 * self.compile(&product)?.weight() as u64;
        Ok(self.engine.meter.attempt(allowed, || self.compile(projected))?.is_some())
    }
}

/// Conjuncts, with the ones that mention each variable.
struct Buckets {
    conjuncts: Vec<Option<Formula>>,
    users: FxHashMap<Var, Vec<usize>>,
}

impl Buckets {
    fn new(conjuncts: Vec<Formula>) -> Buckets {
        let mut buckets = Buckets { conjuncts: Vec::new(), users: FxHashMap::default() };
        conjuncts.into_iter().for_each(|conjunct| buckets.add(conjunct));
        buckets
    }

    fn add(&mut self, conjunct: Formula) {
        conjunct
            .arguments
            .iter()
            .for_each(|&var| self.users.entry(var).or_default().push(self.conjuncts.len()));
        self.conjuncts.push(Some(conjunct));
    }

    fn bucket(&self, var: Var) -> impl Iterator<Item = &Formula> {
        self.users.get(&var).into_iter().flatten().filter_map(|&index| self.conjuncts[index].as_ref())
    }

    /// How many variables meet `var` in some conjunct, itself included.
    fn width(&self, var: Var) -> usize {
        self.bucket(var).flat_map(|conjunct| &conjunct.arguments).collect::<FxHashSet<_>>().len()
    }

    /// The conjuncts that mention `var`, and the bound variables that only they mention.
    fn of(&self, var: Var, bound: &FxHashSet<Var>) -> (Vec<Formula>, FxHashSet<Var>) {
        let inside =
            |other: &&Var| bound.contains(other) && self.bucket(**other).all(|c| c.arguments.contains(&var));
        let local =
            self.bucket(var).flat_map(|conjunct| &conjunct.arguments).filter(inside).copied().collect();
        (self.bucket(var).cloned().collect(), local)
    }

    /// Puts `projected` in the place of the conjuncts that mention `var`.
    fn replace(&mut self, var: Var, projected: Formula) {
        for index in self.users.get(&var).cloned().unwrap_or_default() {
            for other in self.conjuncts[index].take().into_iter().flat_map(|conjunct| conjunct.arguments) {
                if !projected.arguments.contains(&other) && self.bucket(other).next().is_none() {
                    self.users.remove(&other);
                }
            }
        }
        self.add(projected);
    }
}
