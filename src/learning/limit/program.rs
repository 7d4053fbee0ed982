//! A round's terms, compiled to a graph of small automata.
//!
//! One automaton for a whole term would read all of its variables and write all of its result at once. So
//! connectives, branches, tuples and constructors are put together from their parts, a function is applied to
//! the values of its arguments, and every other term is an automaton over just the variables that it mentions.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::{EnumShape, Result, Shape, Value};
use crate::ir::{Id, Term, TermKind, Var};
use crate::logic::{Evaluator, Solver, Test};

/// A term of a program. Its operands come before it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Node(usize);

pub struct Program {
    slots: Vec<Slot>,
    /// The nodes of variables and of terms.
    nodes: FxHashMap<Id, Node>,
    /// The nodes of calls, so that one that is written twice is computed once.
    calls: FxHashMap<(Id, Vec<Node>), Node>,
    epoch: u64,
}

struct Slot {
    operation: Operation,
    value: Option<Value>,
    /// The value holds up to this epoch.
    fresh_until: u64,
}

enum Operation {
    /// An input or a constant.
    Given,
    Not(Node),
    /// Gives `decisive` if some operand does, and otherwise its opposite.
    Junction {
        operands: Vec<Node>,
        decisive: bool,
    },
    Defined(Node),
    If(Node, Node, Node),
    Otherwise(Node, Node),
    /// Needs every operand. `arguments` is what the slot's value was computed from, or empty: most rounds
    /// change little of the memory, and then most automata need not run.
    Apply {
        function: Function,
        operands: Vec<Node>,
        arguments: Vec<Value>,
    },
}

enum Function {
    Test(Box<Test>),
    Evaluator(Box<Evaluator>),
    Tuple,
    Construct(Arc<EnumShape>, usize),
    Part(usize),
    Is(usize),
    Field(usize, usize),
}

impl Program {
    /// The inputs are numbered in this order.
    pub fn new<'a>(inputs: impl IntoIterator<Item = &'a Var>) -> Program {
        let mut program =
            Program { slots: Vec::new(), nodes: FxHashMap::default(), calls: FxHashMap::default(), epoch: 1 };
        for input in inputs {
            let node = program.push(Operation::Given, None);
            program.nodes.insert(input.id, node);
        }
        program
    }

    /// Adds a term whose free variables are among the inputs.
    pub fn add(&mut self, solver: &mut Solver, term: &Term) -> Result<Node> {
        let id = if let TermKind::Var(var) = &term.kind { var.id } else { term.id };
        if let Some(&node) = self.nodes.get(&id) {
            return Ok(node);
        }
        let call = self.call(solver, term)?;
        if let Some(&node) = call.as_ref().and_then(|call| self.calls.get(call)) {
            return Ok(node);
        }
        let node = match &term.kind {
            TermKind::Value(value) => self.push(Operation::Given, Some(value.clone())),
            _ if term.free.is_empty() => self.push(Operation::Given, solver.value(term)?),
            _ => {
                let operation = self.operation(solver, term)?;
                self.push(operation, None)
            }
        };
        self.nodes.insert(id, node);
        self.calls.extend(call.map(|call| (call, node)));
        Ok(node)
    }

    /// The function and its arguments, if the term is a call whose arguments have nodes of their own.
    fn call(&mut self, solver: &mut Solver, term: &Term) -> Result<Option<(Id, Vec<Node>)>> {
        let has_node = |argument: &Term| matches!(argument.kind, TermKind::Var(_)) || stands_alone(argument);
        match &term.kind {
            TermKind::Call(function, arguments) if arguments.iter().all(has_node) => {
                Ok(Some((function.id, self.add_all(solver, arguments)?)))
            }
            _ => Ok(None),
        }
    }

    fn push(&mut self, operation: Operation, value: Option<Value>) -> Node {
        let fresh_until = if matches!(operation, Operation::Given) { u64::MAX } else { 0 };
        self.slots.push(Slot { operation, value, fresh_until });
        Node(self.slots.len() - 1)
    }

    fn add_all(&mut self, solver: &mut Solver, terms: &[Term]) -> Result<Vec<Node>> {
        terms.iter().map(|term| self.add(solver, term)).collect()
    }

    fn operation(&mut self, solver: &mut Solver, term: &Term) -> Result<Operation> {
        use TermKind::*;
        let (function, operands) = match (&term.kind, &term.shape) {
            (Not(operand), _) => return Ok(Operation::Not(self.add(solver, operand)?)),
            (And(operands) | Or(operands), _) => {
                let operands = self.add_all(solver, operands)?;
                return Ok(Operation::Junction { operands, decisive: matches!(term.kind, Or(_)) });
            }
            (Defined(operand), _) if stands_alone(operand) => {
                return Ok(Operation::Defined(self.add(solver, operand)?));
            }
            (If(condition, a, b), _) => {
                return Ok(Operation::If(
                    self.add(solver, condition)?,
                    self.add(solver, a)?,
                    self.add(solver, b)?,
                ));
            }
            (Otherwise(a, b), _) => {
                return Ok(Operation::Otherwise(self.add(solver, a)?, self.add(solver, b)?));
            }
            (Tuple(parts), _) => (Function::Tuple, parts.clone()),
            (Construct(constructor, parts), Shape::Enum(shape))
                if fit(parts, &shape.constructors[*constructor].parts) =>
            {
                (Function::Construct(shape.clone(), *constructor), parts.clone())
            }
            (Part(whole, part), _) => (Function::Part(*part), vec![whole.clone()]),
            (Is(whole, constructor), _) => (Function::Is(*constructor), vec![whole.clone()]),
            (Field(whole, constructor, part), _) => {
                (Function::Field(*constructor, *part), vec![whole.clone()])
            }
            _ => automaton(solver, term)?,
        };
        Ok(Operation::Apply { function, operands: self.add_all(solver, &operands)?, arguments: Vec::new() })
    }

    /// Forgets the values computed so far. Call it when an input that they read has changed.
    pub fn restart(&mut self) {
        self.epoch += 1;
    }

    pub fn set_input(&mut self, input: usize, value: Value) {
        self.slots[input].value = Some(value);
    }

    /// Sets an input that probably has this value already.
    pub fn refresh_input(&mut self, input: usize, value: &Value) {
        if !self.slots[input].value.as_ref().is_some_and(|old| old.is_same(value)) {
            self.set_input(input, value.clone());
        }
    }

    pub fn value(&mut self, node: Node) -> Option<&Value> {
        value(&mut self.slots, node, self.epoch)
    }

    pub fn holds(&mut self, node: Node) -> bool {
        holds(&mut self.slots, node, self.epoch)
    }
}

/// Whether every value of each term has the shape beside it.
fn fit(terms: &[Term], shapes: &[Shape]) -> bool {
    terms.iter().zip(shapes).all(|(term, shape)| term.shape.join(shape).as_ref() == Some(shape))
}

/// Whether the term is worth computing apart from one that holds it, and means the same there.
fn stands_alone(term: &Term) -> bool {
    use TermKind::*;
    let is_costly =
        matches!(term.kind, Call(..) | Min(_) | Max(_) | The(_) | If(..) | Otherwise(..) | Collect(_));
    let is_formula = matches!(term.kind, And(_) | Or(_) | Not(_) | Defined(_));
    (is_costly || is_formula) && term.shape != Shape::Int && !term.free.is_empty()
}

/// The automaton for a term, and the terms whose values it reads.
fn automaton(solver: &mut Solver, term: &Term) -> Result<(Function, Vec<Term>)> {
    let mut lifted: Vec<(Var, Term)> = Vec::new();
    let mut lift = |operand: &Term| {
        if !stands_alone(operand) {
            return operand.clone();
        }
        let var = Var::new("operand", operand.shape.clone());
        lifted.push((var.clone(), operand.clone()));
        var.term(operand.span)
    };
    let kind = match &term.kind {
        TermKind::Call(function, arguments) => {
            Some(TermKind::Call(function.clone(), arguments.iter().map(&mut lift).collect()))
        }
        TermKind::Compare(comparison, a, b) => Some(TermKind::Compare(*comparison, lift(a), lift(b))),
        TermKind::In(member, set) => {
            let member = match &member.kind {
                TermKind::Tuple(parts) => Term::tuple(parts.iter().map(&mut lift).collect(), member.span),
                _ => lift(member),
            };
            Some(TermKind::In(member, set.clone()))
        }
        _ => None,
    };
    let rest = match kind {
        Some(kind) if !lifted.is_empty() => Term::new(kind, term.shape.clone(), term.span),
        _ => term.clone(),
    };
    let source = |var: &Var| match lifted.iter().find(|(other, _)| other == var) {
        Some((_, operand)) => operand.clone(),
        None => var.term(term.span),
    };
    let may_be_undefined =
        matches!(term.kind, TermKind::Call(..) | TermKind::Min(_) | TermKind::Max(_) | TermKind::The(_));
    let function = if term.shape == Shape::Bool && !may_be_undefined {
        Function::Test(solver.test(&rest.free, &rest)?.into())
    } else {
        Function::Evaluator(solver.evaluator(&rest.free, &rest)?.into())
    };
    Ok((function, rest.free.iter().map(source).collect()))
}

fn holds(slots: &mut [Slot], node: Node, epoch: u64) -> bool {
    matches!(value(slots, node, epoch), Some(Value::Bool(true)))
}

#[inline]
fn value(slots: &mut [Slot], node: Node, epoch: u64) -> Option<&Value> {
    if slots[node.0].fresh_until < epoch {
        let (earlier, rest) = slots.split_at_mut(node.0);
        rest[0].compute(earlier, epoch);
    }
    slots[node.0].value.as_ref()
}

impl Slot {
    fn compute(&mut self, earlier: &mut [Slot], epoch: u64) {
        self.fresh_until = epoch;
        let truth = |holds: bool| Some(Value::Bool(holds));
        self.value = match &mut self.operation {
            Operation::Given => return,
            Operation::Not(operand) => truth(!holds(earlier, *operand, epoch)),
            Operation::Junction { operands, decisive } => truth(
                operands.iter().any(|&operand| holds(earlier, operand, epoch) == *decisive) == *decisive,
            ),
            Operation::Defined(operand) => truth(value(earlier, *operand, epoch).is_some()),
            Operation::If(condition, a, b) => {
                let branch = if holds(earlier, *condition, epoch) { a } else { b };
                value(earlier, *branch, epoch).cloned()
            }
            Operation::Otherwise(a, b) => {
                value(earlier, *a, epoch).cloned().or_else(|| value(earlier, *b, epoch).cloned())
            }
            Operation::Apply { function, operands, arguments } => {
                match gather(earlier, operands, arguments, epoch) {
                    Some(false) => return,
                    Some(true) => function.apply(arguments),
                    None if matches!(function, Function::Test(_) | Function::Is(_)) => truth(false),
                    None => None,
                }
            }
        };
    }
}

/// Puts the operands' values into `arguments` and tells whether any changed; none if one is undefined.
fn gather(slots: &mut [Slot], operands: &[Node], arguments: &mut Vec<Value>, epoch: u64) -> Option<bool> {
    let mut changed = false;
    for (position, &operand) in operands.iter().enumerate() {
        let Some(value) = value(slots, operand, epoch) else {
            arguments.clear();
            return None;
        };
        match arguments.get_mut(position) {
            Some(argument) if argument.is_same(value) => continue,
            Some(argument) => *argument = value.clone(),
            None => arguments.push(value.clone()),
        }
        changed = true;
    }
    Some(changed)
}

impl Function {
    fn apply(&mut self, arguments: &[Value]) -> Option<Value> {
        let made_by =
            |constructor: usize| matches!(arguments, [Value::Enum(_, made, _)] if *made == constructor);
        match self {
            Function::Test(test) => Some(Value::Bool(test.holds(arguments))),
            Function::Evaluator(evaluator) => evaluator.apply(arguments),
            Function::Tuple => Some(Value::Tuple(arguments.into())),
            Function::Construct(shape, constructor) => {
                Some(Value::Enum(shape.clone(), *constructor, arguments.into()))
            }
            Function::Part(part) => arguments[0].parts().get(*part).cloned(),
            Function::Is(constructor) => Some(Value::Bool(made_by(*constructor))),
            Function::Field(constructor, part) => {
                made_by(*constructor).then(|| arguments[0].parts()[*part].clone())
            }
        }
    }
}
