//! The constructors of connectives and quantifiers, which simplify what they are given.
//!
//! A quantifier loses the variables that an equation defines, is split over a disjunction that defines one in
//! every branch or that makes every branch narrower, and is pushed inward to the conjuncts that need it.

use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::formula::{Atom, Formula, Kind, Order, Quantifier, Slot, Var};
use super::store::{Store, canonicalise};

/// A quantifier is split into at most this many cases.
const MOST_CASES: usize = 64;
/// How deep a disjunction is searched for equations.
const SEARCH_DEPTH: usize = 6;

impl Store {
    pub fn and(&mut self, operands: impl IntoIterator<Item = Formula>) -> Formula {
        let mut kept = Vec::new();
        let mut signs = FxHashMap::default();
        for operand in operands.into_iter().filter(|operand| operand.as_truth() != Some(true)) {
            match signs.insert((operand.node, operand.arguments.clone()), operand.negated) {
                None if operand.as_truth().is_none() => kept.push(operand),
                Some(negated) if negated == operand.negated => {}
                _ => return Formula::truth(false),
            }
        }
        if kept.len() == 1 { kept.remove(0) } else { self.make(Kind::And(kept)) }
    }

    pub fn or(&mut self, operands: impl IntoIterator<Item = Formula>) -> Formula {
        !self.and(operands.into_iter().map(|operand| !operand))
    }

    pub fn xor(&mut self, a: Formula, b: Formula) -> Formula {
        let negated = a.negated ^ b.negated;
        match (a.as_truth(), b.as_truth()) {
            (Some(truth), _) => b.negated_if(truth),
            (_, Some(truth)) => a.negated_if(truth),
            _ if a.node == b.node && a.arguments == b.arguments => Formula::truth(negated),
            _ => self
                .make(Kind::Xor(Formula { negated: false, ..a }, Formula { negated: false, ..b }))
                .negated_if(negated),
        }
    }

    /// `then` where `condition` holds, and `otherwise` elsewhere.
    pub fn choose(&mut self, condition: Formula, then: Formula, otherwise: Formula) -> Formula {
        let branches = [self.and([condition.clone(), then]), self.and([!condition, otherwise])];
        self.or(branches)
    }

    pub fn bind(&mut self, quantifier: Quantifier, bound: Vec<Var>, body: Formula) -> Formula {
        match (quantifier, body.as_truth()) {
            (Quantifier::Exists, _) => self.exists(&bound, body),
            (Quantifier::Count(counter), Some(false)) => Formula::truth(counter.holds(0)),
            _ => self.make(Kind::Bind(quantifier, bound, body)),
        }
    }

    pub fn exists(&mut self, vars: &[Var], body: Formula) -> Formula {
        let vars: FxHashSet<Var> = vars.iter().copied().collect();
        let bound: Vec<Var> = body.arguments.iter().copied().filter(|var| vars.contains(var)).collect();
        if bound.is_empty() {
            return body;
        }
        let mut key = Kind::Bind(Quantifier::Exists, bound, body);
        let arguments = canonicalise(&mut key);
        let rewritten = self.rewritten.get(&key).cloned().unwrap_or_else(|| {
            let rewritten = self.rewrite(key.bound().iter().copied().collect(), key.operands()[0].clone());
            self.rewritten.insert(key, rewritten.clone());
            rewritten
        });
        rewritten.renamed(|var| arguments[var.index as usize])
    }

    /// The quantifier as it stands, over those of `vars` that occur.
    pub fn exists_here(&mut self, vars: &FxHashSet<Var>, conjuncts: Vec<Formula>) -> Formula {
        let body = self.and(conjuncts);
        let bound: Vec<Var> = body.arguments.iter().copied().filter(|var| vars.contains(var)).collect();
        if bound.is_empty() { body } else { self.make(Kind::Bind(Quantifier::Exists, bound, body)) }
    }

    fn rewrite(&mut self, bound: FxHashSet<Var>, mut body: Formula) -> Formula {
        let mut conjuncts;
        loop {
            conjuncts = self.conjuncts(body, &bound);
            let values = self.definitions(&conjuncts, &bound);
            if values.is_empty() {
                match self.solve_equation(&conjuncts, &bound) {
                    Some(solved) => body = solved,
                    None => break,
                }
            } else {
                let value = |var: Var| values.get(&var).cloned().unwrap_or(Slot::Var(var));
                let conjuncts: Vec<Formula> = conjuncts.iter().map(|c| self.substitute(c, &value)).collect();
                body = self.and(conjuncts);
            }
        }
        let groups = components(conjuncts, &bound);
        let parts: Vec<Formula> = groups.into_iter().map(|group| self.split(&bound, group)).collect();
        self.and(parts)
    }

    /// The conjuncts of `body`, opened as far as they mention a bound variable.
    pub fn conjuncts(&mut self, body: Formula, bound: &FxHashSet<Var>) -> Vec<Formula> {
        let (mut pending, mut conjuncts, mut seen) = (vec![body], Vec::new(), FxHashSet::default());
        while let Some(formula) = pending.pop() {
            if !seen.insert(formula.clone()) {
                continue;
            }
            match &*self.node(formula.node).kind {
                Kind::And(operands)
                    if !formula.negated && formula.arguments.iter().any(|var| bound.contains(var)) =>
                {
                    let own =
                        |operand: &Formula| operand.renamed(|var| formula.arguments[var.index as usize]);
                    pending.extend(operands.iter().rev().map(own));
                }
                _ => conjuncts.push(formula),
            }
        }
        conjuncts
    }

    /// The two sides, if the formula says that a variable is another of its sort, or a constant.
    fn equation(&self, formula: &Formula) -> Option<(Var, Slot)> {
        match (&*self.node(formula.node).kind, &formula.arguments[..]) {
            _ if formula.negated => None,
            (Kind::Atom(Atom::Is(constant), _), &[var]) => {
                Some((var, Slot::Constant(var.sort, constant.clone())))
            }
            (Kind::Atom(Atom::Order(Order::Equal), _), &[a, b]) if a.sort == b.sort => {
                Some((a, Slot::Var(b)))
            }
            _ => None,
        }
    }

    /// What the equations among `conjuncts` say of the bound variables.
    fn definitions(&self, conjuncts: &[Formula], bound: &FxHashSet<Var>) -> FxHashMap<Var, Slot> {
        fn resolve(values: &mut FxHashMap<Var, Slot>, start: Slot) -> Slot {
            let (mut slot, mut passed) = (start, Vec::new());
            while let Some((&var, value)) = slot.var().and_then(|var| values.get_key_value(&var)) {
                passed.push(var);
                slot = value.clone();
            }
            values.extend(passed.into_iter().map(|var| (var, slot.clone())));
            slot
        }
        let mut values = FxHashMap::default();
        for (var, other) in conjuncts.iter().filter_map(|conjunct| self.equation(conjunct)) {
            match (resolve(&mut values, Slot::Var(var)), resolve(&mut values, other)) {
                (a, b) if a == b => {}
                (Slot::Var(var), value) if bound.contains(&var) => _ = values.insert(var, value),
                (value, Slot::Var(var)) if bound.contains(&var) => _ = values.insert(var, value),
                _ => {}
            }
        }
        for var in values.keys().copied().collect::<Vec<_>>() {
            resolve(&mut values, Slot::Var(var));
        }
        values
    }

    /// Quantifies conjuncts that are linked by bound variables, case by case where that pays.
    fn split(&mut self, bound: &FxHashSet<Var>, mut conjuncts: Vec<Formula>) -> Formula {
        let mut best: Option<(usize, usize)> = None;
        let mut total = 1usize;
        for (index, conjunct) in conjuncts.iter().enumerate() {
            let vars = conjunct.arguments.iter().filter(|var| bound.contains(var));
            if let Some(cases) = vars.filter_map(|&var| self.cases(conjunct, var, SEARCH_DEPTH)).min() {
                total = total.saturating_mul(cases);
                best = best.filter(|best| best.0 <= cases).or(Some((cases, index)));
            }
        }
        let alone = conjuncts.len() == 1 && conjuncts[0].arguments.iter().any(|var| bound.contains(var));
        let defining = best.filter(|_| total <= MOST_CASES).map(|best| best.1);
        let chosen = defining.or(alone.then_some(0)).or_else(|| self.narrowing(bound, &conjuncts));
        let Some(index) = chosen else { return self.exists_here(bound, conjuncts) };
        let mentioned = conjuncts.iter().flat_map(|conjunct| &conjunct.arguments);
        let mut vars: Vec<Var> = mentioned.copied().filter(|var| bound.contains(var)).collect();
        match (conjuncts[index].negated, self.open(&conjuncts[index])) {
            (true, Kind::And(branches)) => {
                let mut cases = Vec::new();
                // The branches that need no quantifier are one case.
                let (inner, outer): (Vec<_>, Vec<_>) = branches
                    .into_iter()
                    .partition(|branch| branch.arguments.iter().any(|var| bound.contains(var)));
                let outer = self.and(outer);
                for branch in inner.into_iter().chain([outer]) {
                    conjuncts[index] = !branch;
                    let body = self.and(conjuncts.clone());
                    cases.push(self.exists(&vars, body));
                }
                self.or(cases)
            }
            (false, Kind::Bind(Quantifier::Exists, inner, body))
                if conjuncts[0].arguments.len() == vars.len() =>
            {
                vars.extend(inner);
                self.exists(&vars, body)
            }
            _ => self.exists_here(bound, conjuncts),
        }
    }

    /// A disjunction whose branches each do without some variable, if the cases are few in all. Projection grows
    /// steeply with the number of tracks, and a union of the results is never larger than the subsets would be.
    fn narrowing(&self, bound: &FxHashSet<Var>, conjuncts: &[Formula]) -> Option<usize> {
        const NARROW: usize = 4;
        /// With more bound tracks, each case would repeat most of the work.
        const MOST_BOUND: usize = 2;
        let mut uses: FxHashMap<Var, usize> = FxHashMap::default();
        conjuncts
            .iter()
            .flat_map(|conjunct| &conjunct.arguments)
            .for_each(|&var| *uses.entry(var).or_default() += 1);
        if uses.len() <= NARROW || uses.keys().filter(|var| bound.contains(var)).count() > MOST_BOUND {
            return None;
        }
        let cases = |conjunct: &Formula| {
            let Kind::And(branches) = &*self.node(conjunct.node).kind else { return None };
            let outside = |var: &Var| conjunct.arguments[var.index as usize];
            let private = conjunct.arguments.iter().filter(|var| uses[var] == 1).count();
            let drops = |branch: &&Formula| {
                branch.arguments.iter().filter(|var| uses[&outside(var)] == 1).count() < private
            };
            let quantified = branches
                .iter()
                .filter(|branch| branch.arguments.iter().any(|var| bound.contains(&outside(var))));
            let count = quantified.clone().count();
            let is_worthwhile = count > 0 && quantified.clone().all(|branch| drops(&branch)) || count == 1;
            (conjunct.negated && is_worthwhile).then_some(count + usize::from(branches.len() > count))
        };
        let choices: Vec<(usize, usize)> =
            conjuncts.iter().zip(0..).filter_map(|(c, index)| Some((cases(c)?, index))).collect();
        let total = choices.iter().fold(1usize, |total, choice| total.saturating_mul(choice.0));
        choices.into_iter().min().filter(|_| total <= MOST_CASES).map(|choice| choice.1)
    }

    /// Into how many cases the formula falls, if each has an equation for `var`.
    fn cases(&self, formula: &Formula, var: Var, depth: usize) -> Option<usize> {
        let index = formula.arguments.iter().position(|&other| other == var)?;
        let Kind::And(operands) = &*self.node(formula.node).kind else {
            return self.equation(formula).map(|_| 1);
        };
        let (own, depth) = (Var { index: index as u32, ..var }, depth.checked_sub(1)?);
        if formula.negated {
            let branches = operands.iter().map(|operand| self.cases(&!operand.clone(), own, depth));
            branches.take(MOST_CASES + 1).sum::<Option<usize>>().filter(|&cases| cases <= MOST_CASES)
        } else {
            operands.iter().filter_map(|operand| self.cases(operand, own, depth)).min()
        }
    }
}

/// Groups the conjuncts that share bound variables, in the order of their first members.
fn components(conjuncts: Vec<Formula>, bound: &FxHashSet<Var>) -> Vec<Vec<Formula>> {
    let mut linked = UnionFind::new(conjuncts.len());
    let mut firsts = FxHashMap::default();
    for (index, conjunct) in conjuncts.iter().enumerate() {
        for var in conjunct.arguments.iter().filter(|var| bound.contains(var)) {
            linked.union(*firsts.entry(*var).or_insert(index), index);
        }
    }
    let mut groups: Vec<Vec<Formula>> = Vec::new();
    let mut places = vec![None; conjuncts.len()];
    for (conjunct, root) in conjuncts.into_iter().zip(linked.into_labeling()) {
        let place = *places[root].get_or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(conjunct);
    }
    groups
}
