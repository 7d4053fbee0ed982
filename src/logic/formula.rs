//! The first-order core: formulas over tracks.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use num_bigint::BigInt;
use smallvec::SmallVec;

use crate::automata::Counter;
use crate::base::Table;
use crate::ir::Regex;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SortId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(pub u32);

/// A variable for one track. Inside a node they are numbered from 0, the free ones first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var {
    pub index: u32,
    pub sort: SortId,
}

pub type Vars = SmallVec<[Var; 4]>;

/// The symbols of a track from position 0, without padding.
pub type Constant = Arc<[u32]>;

pub fn unpadded(symbols: &[u32]) -> Constant {
    symbols[..unpadded_length(symbols)].into()
}

#[inline]
pub fn unpadded_length(symbols: &[u32]) -> usize {
    symbols.iter().rposition(|&symbol| symbol != 0).map_or(0, |last| last + 1)
}

/// What an atom is applied to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    Var(Var),
    Constant(SortId, Constant),
}

impl Slot {
    /// `symbols` may end in padding.
    pub fn constant(sort: SortId, symbols: &[u32]) -> Slot {
        Slot::Constant(sort, unpadded(symbols))
    }

    pub fn sort(&self) -> SortId {
        match self {
            Slot::Var(var) => var.sort,
            Slot::Constant(sort, _) => *sort,
        }
    }

    pub fn var(&self) -> Option<Var> {
        match self {
            Slot::Var(var) => Some(*var),
            Slot::Constant(..) => None,
        }
    }
}

/// A shared node, perhaps negated, with distinct variables in the place of its free ones.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Formula {
    pub node: NodeId,
    pub negated: bool,
    pub arguments: Vars,
}

impl Formula {
    pub fn truth(holds: bool) -> Formula {
        Formula { node: NodeId(0), negated: !holds, arguments: Vars::new() }
    }

    pub fn as_truth(&self) -> Option<bool> {
        (self.node == NodeId(0)).then_some(!self.negated)
    }

    pub fn negated_if(self, condition: bool) -> Formula {
        Formula { negated: self.negated ^ condition, ..self }
    }

    /// Distinct variables must get distinct names.
    pub fn renamed(&self, name: impl FnMut(Var) -> Var) -> Formula {
        Formula {
            node: self.node,
            negated: self.negated,
            arguments: self.arguments.iter().copied().map(name).collect(),
        }
    }
}

impl std::ops::Not for Formula {
    type Output = Formula;

    fn not(self) -> Formula {
        self.negated_if(true)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A variable may fill several slots.
    Atom(Atom, Vec<Slot>),
    /// With no operands, truth.
    And(Vec<Formula>),
    Xor(Formula, Formula),
    Bind(Quantifier, Vec<Var>, Formula),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quantifier {
    Exists,
    Count(Counter),
    /// Binds the tracks of the earlier value, then those of the later. The body rejects equal values.
    Clique,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Atom {
    /// The track holds a value of its sort. It is true, but its automaton rejects all garbage.
    Valid,
    Is(Constant),
    /// Two tracks of one kind, compared symbol by symbol: numbers from the top, others from position 0.
    Order(Order),
    /// The longest of the first `left` tracks, plus `offset`, is no longer than the longest of the others.
    Lengths {
        left: usize,
        offset: BigInt,
    },
    /// The length of the longest track leaves this remainder.
    LengthModulo {
        modulus: u64,
        remainder: u64,
    },
    /// The sum of the numbers times `factors` is equal to `constant`, or else at most that.
    Linear {
        factors: Vec<BigInt>,
        constant: BigInt,
        is_equation: bool,
    },
    /// A word of one letter, a position, and a word that has that letter there.
    At,
    /// A word, and the same between these symbols of the second track.
    Between(Constant, Constant),
    Regex(Arc<Regex>),
    /// The table gives this output; or, without one, anything but 0.
    Table(SharedTable, Option<i64>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Order {
    Equal,
    Less,
    Prefix,
}

/// Compared by identity: tables can be large.
#[derive(Clone, Debug)]
pub struct SharedTable(pub Arc<Table>);

impl PartialEq for SharedTable {
    fn eq(&self, other: &SharedTable) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for SharedTable {}

impl Hash for SharedTable {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

impl Kind {
    pub fn operands(&self) -> SmallVec<[&Formula; 4]> {
        match self {
            Kind::Atom(..) => SmallVec::new(),
            Kind::And(operands) => operands.iter().collect(),
            Kind::Xor(a, b) => [a, b].into_iter().collect(),
            Kind::Bind(_, _, body) => [body].into_iter().collect(),
        }
    }

    pub fn bound(&self) -> &[Var] {
        if let Kind::Bind(_, bound, _) = self { bound } else { &[] }
    }

    /// Visits every occurrence of a variable, those that bind it last.
    pub fn each_var(&mut self, mut visit: impl FnMut(&mut Var)) {
        match self {
            Kind::Atom(_, slots) => {
                for slot in slots {
                    if let Slot::Var(var) = slot {
                        visit(var);
                    }
                }
            }
            Kind::And(operands) => {
                operands.iter_mut().flat_map(|operand| &mut operand.arguments).for_each(visit)
            }
            Kind::Xor(a, b) => a.arguments.iter_mut().chain(&mut b.arguments).for_each(visit),
            Kind::Bind(_, bound, body) => body.arguments.iter_mut().chain(bound).for_each(visit),
        }
    }
}
