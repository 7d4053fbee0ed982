//! The formulas made so far. Two that differ only in the names of their variables are one node.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::formula::{Formula, Kind, NodeId, Slot, SortId, Var, Vars};
use crate::automata::Track;
use crate::base::{Direction, Sort, Span};

#[derive(Clone, Debug)]
pub struct Node {
    pub kind: Arc<Kind>,
    /// Its free variables, in its own numbering.
    pub free: Vars,
    /// Where it was first written, if it was.
    pub span: Option<Span>,
    /// Whether some track in or below it is a word or an `lsd` number, one is an `msd` number, and one is a word.
    leanings: [bool; 3],
    /// Whether a quantifier stands in or below it.
    pub is_quantified: bool,
}

#[derive(Clone, Debug)]
pub struct Store {
    nodes: Vec<Node>,
    numbers: FxHashMap<Arc<Kind>, NodeId>,
    sorts: Vec<Sort>,
    sort_ids: FxHashMap<Sort, SortId>,
    /// A node with constants or repeated variables in the place of its free ones.
    specialised: FxHashMap<(NodeId, Vec<Slot>), Formula>,
    /// A quantifier's variables and body, with what they were rewritten to.
    pub(super) rewritten: FxHashMap<Kind, Formula>,
    next_var: u32,
}

impl Store {
    /// Variables from here on are fresh; those below are some node's own.
    const FIRST_FRESH: u32 = 1 << 24;

    pub fn new() -> Store {
        let (nodes, numbers, sorts, sort_ids, specialised, rewritten) = Default::default();
        let mut store =
            Store { nodes, numbers, sorts, sort_ids, specialised, rewritten, next_var: Self::FIRST_FRESH };
        store.make(Kind::And(Vec::new()));
        store
    }

    /// How many nodes there are.
    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }

    pub fn sort(&self, id: SortId) -> &Sort {
        &self.sorts[id.0 as usize]
    }

    pub fn track(&self, var: Var) -> Track {
        Track { id: var.index, symbols: self.sort(var.sort).symbol_count() }
    }

    pub fn tracks(&self, vars: &[Var]) -> Vec<Track> {
        vars.iter().map(|&var| self.track(var)).collect()
    }

    pub fn sort_id(&mut self, sort: Sort) -> SortId {
        *self.sort_ids.entry(sort).or_insert_with_key(|sort| {
            self.sorts.push(sort.clone());
            SortId(self.sorts.len() as u32 - 1)
        })
    }

    pub fn fresh(&mut self, sort: SortId) -> Var {
        self.next_var += 1;
        Var { index: self.next_var, sort }
    }

    /// The direction that suits a formula over these variables.
    pub fn direction(&self, formula: &Formula, vars: &[Var]) -> Direction {
        let leanings = vars.iter().map(|var| self.leanings(var.sort));
        match leanings.fold(self.node(formula.node).leanings, either) {
            [false, true, _] => Direction::Msd,
            _ => Direction::Lsd,
        }
    }

    /// Whether a word is read in or below the formula.
    pub fn has_words(&self, formula: &Formula) -> bool {
        self.node(formula.node).leanings[2]
    }

    fn leanings(&self, sort: SortId) -> [bool; 3] {
        match self.sort(sort) {
            Sort::Word(_) => [true, false, true],
            Sort::Number(numeration) => {
                [Direction::Lsd == numeration.direction(), Direction::Msd == numeration.direction(), false]
            }
            Sort::Len | Sort::Tag(_) => [false; 3],
        }
    }

    /// Names the source of a formula that has none yet.
    pub fn label(&mut self, formula: &Formula, span: Option<Span>) {
        let node = &mut self.nodes[formula.node.0 as usize];
        node.span = node.span.or(span);
    }

    /// The node of exactly this form. The constructors in `rewrite` simplify first.
    pub fn make(&mut self, mut kind: Kind) -> Formula {
        let arguments = canonicalise(&mut kind);
        if let Some(&node) = self.numbers.get(&kind) {
            return Formula { node, negated: false, arguments };
        }
        let below = kind.operands().into_iter().map(|operand| self.node(operand.node).leanings);
        let slots = if let Kind::Atom(_, slots) = &kind { &slots[..] } else { &[] };
        let leanings =
            below.chain(slots.iter().map(|slot| self.leanings(slot.sort()))).fold([false; 3], either);
        let is_quantified = matches!(kind, Kind::Bind(..))
            || kind.operands().iter().any(|operand| self.node(operand.node).is_quantified);
        let free = arguments.iter().zip(0..).map(|(var, index)| Var { index, sort: var.sort }).collect();
        let (node, kind) = (NodeId(self.nodes.len() as u32), Arc::new(kind));
        self.nodes.push(Node { kind: kind.clone(), free, span: None, leanings, is_quantified });
        self.numbers.insert(kind, node);
        Formula { node, negated: false, arguments }
    }

    /// The formula's node over the formula's own variables, with fresh ones for those that it binds.
    pub fn open(&mut self, formula: &Formula) -> Kind {
        let mut kind = Kind::clone(&self.node(formula.node).kind);
        let mut names = formula.arguments.clone();
        for var in kind.bound() {
            names.push(self.fresh(var.sort));
        }
        kind.each_var(|var| *var = names[var.index as usize]);
        kind
    }

    /// Puts `to` in the place of `from`, all at once.
    pub fn rename(&mut self, formula: &Formula, from: &[Var], to: &[Var]) -> Formula {
        let names: FxHashMap<Var, Var> = from.iter().copied().zip(to.iter().copied()).collect();
        self.substitute(formula, &|var| Slot::Var(names.get(&var).copied().unwrap_or(var)))
    }

    /// Constants and repeated variables are pushed down to the atoms, and all above is simplified anew.
    pub fn substitute(&mut self, formula: &Formula, value: &dyn Fn(Var) -> Slot) -> Formula {
        let mut pattern = Kind::Atom(
            super::formula::Atom::Valid,
            formula.arguments.iter().map(|&var| value(var)).collect(),
        );
        let arguments = canonicalise(&mut pattern);
        let Kind::Atom(_, pattern) = pattern else { return formula.clone() };
        if arguments.len() == formula.arguments.len() {
            return Formula { arguments, ..*formula };
        }
        let key = (formula.node, pattern);
        let special = self.specialised.get(&key).cloned().unwrap_or_else(|| {
            let special = self.specialise(formula.node, &key.1);
            self.specialised.insert(key, special.clone());
            special
        });
        special.renamed(|var| arguments[var.index as usize]).negated_if(formula.negated)
    }

    fn specialise(&mut self, node: NodeId, pattern: &[Slot]) -> Formula {
        let Node { kind, span, .. } = self.node(node).clone();
        let bound: Vec<Var> = kind.bound().iter().map(|var| self.fresh(var.sort)).collect();
        let value = |var: Var| match pattern.get(var.index as usize) {
            Some(slot) => slot.clone(),
            None => Slot::Var(bound[var.index as usize - pattern.len()]),
        };
        let mut operands = Vec::new();
        for operand in kind.operands() {
            operands.push(self.substitute(operand, &value));
            if matches!(*kind, Kind::And(_)) && operands.last().and_then(Formula::as_truth) == Some(false) {
                break;
            }
        }
        let special = match &*kind {
            Kind::Atom(atom, slots) => self.atom(
                atom.clone(),
                slots.iter().map(|slot| slot.var().map_or(slot.clone(), value)).collect(),
            ),
            Kind::And(_) => self.and(operands),
            Kind::Xor(..) => self.xor(operands.remove(0), operands.remove(0)),
            Kind::Bind(quantifier, ..) => self.bind(*quantifier, bound.clone(), operands.remove(0)),
        };
        self.label(&special, span);
        special
    }
}

fn either(a: [bool; 3], b: [bool; 3]) -> [bool; 3] {
    std::array::from_fn(|index| a[index] || b[index])
}

/// Numbers the free variables by first occurrence, and then the bound ones. Returns the free ones as they were.
pub(super) fn canonicalise(kind: &mut Kind) -> Vars {
    /// Up to here a search is quicker than a table.
    const FEW: usize = 16;
    let bound: Vars = kind.bound().into();
    let mut order = Vars::new();
    let mut seen: FxHashSet<Var> =
        if bound.len() > FEW { bound.iter().copied().collect() } else { FxHashSet::default() };
    kind.each_var(|var| {
        if seen.is_empty() && order.len() > FEW {
            seen.extend(order.iter().chain(&bound));
        }
        if if seen.is_empty() { !order.contains(var) && !bound.contains(var) } else { seen.insert(*var) } {
            order.push(*var);
        }
    });
    let all = || order.iter().chain(&bound);
    let table: FxHashMap<Var, usize> = all().copied().zip(0..).take(seen.len()).collect();
    kind.each_var(|var| {
        let index = table.get(var).copied().or_else(|| all().position(|other| other == var));
        var.index = index.unwrap_or(0) as u32;
    });
    order
}
