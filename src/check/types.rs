//! Sets in their role as types: building them, taking them apart, and naming them.

use super::settle::members;
use super::sketch::Sketch;
use super::{Checked, Checker};
use crate::base::{Diagnostic, Result, Shape, Span};
use crate::ir::{Binder, Set, SetKind, Term, TermKind, Var};
use crate::syntax::ast;

/// The most tracks that a value may take.
const MAX_TRACKS: usize = 8192;
/// The most members that a `Set[T, k]` may have.
pub(super) const MAX_MEMBERS: usize = 256;

impl Checker<'_> {
    /// An expression that stands where a type is expected.
    pub(super) fn type_of(&mut self, expression: &ast::Expr) -> Checked<Set> {
        let meaning = self.expression(expression)?;
        self.set(&meaning)
    }

    /// A type without free variables. `what` says whose it is.
    pub(super) fn closed_type_of(&mut self, expression: &ast::Expr, what: &str) -> Checked<Set> {
        let set = self.type_of(expression)?;
        self.closed(&set.free, what, expression.span)?;
        Ok(set)
    }

    pub(super) fn closed(&self, free: &[Var], what: &str, span: Span) -> Checked<()> {
        let Some(var) = free.first() else { return Ok(()) };
        let message = format!("{what} may not depend on a variable, but this depends on `{}`", var.name);
        Err(Diagnostic::error(message).at(span).into())
    }

    /// A type as its user would write it.
    pub(super) fn type_name(&self, set: &Set) -> String {
        if let Some(name) = self.environment.type_names.get(&set.id) {
            return name.to_string();
        }
        match (&set.kind, &set.element, member_type(set)) {
            (SetKind::All, shape, _) => self.shape_name(shape),
            (SetKind::Product(parts), ..) => {
                format!("({})", parts.iter().map(|part| self.type_name(part)).collect::<Vec<_>>().join(", "))
            }
            (_, Shape::Set(_, most), Some(member)) => format!("Set[{}, {most}]", self.type_name(&member)),
            _ => self.environment.text(set.span).to_owned(),
        }
    }

    /// A type that the user has named, and that values of this sketch could have.
    pub(super) fn type_named_for(&self, sketch: &Sketch) -> Option<String> {
        let mut named =
            self.environment.named_types.iter().filter(|set| !self.environment.is_standard(set.span));
        let fitting = named.find(|set| sketch.unify(&(&set.element).into()).is_some());
        fitting
            .or(matches!(sketch, Sketch::Integer).then_some(&self.environment.lengths))
            .map(|set| self.type_name(set))
    }

    pub(super) fn shape_name(&self, shape: &Shape) -> String {
        match shape {
            Shape::Number(numeration) if self.environment.numeration_names.contains_key(numeration) => {
                self.environment.numeration_names[numeration].to_string()
            }
            other => other.to_string(),
        }
    }
}

/// `Set[member, most]`.
pub(super) fn bounded_sets(member: &Set, most: usize, span: Span) -> Result<Set> {
    let shape = Shape::Set(member.element.clone().into(), most);
    check_width(&(&shape).into(), span)?;
    let binder = Set::all(shape, span).binder("set");
    let inside = Term::formula(TermKind::Subset(members(&binder.var.term(span)), member.clone()), span);
    Ok(Set::comprehension(vec![binder], inside, span))
}

/// The `T` of a type that is `Set[T, k]` or is cut out of one.
pub(super) fn member_type(set: &Set) -> Option<Set> {
    match &set.kind {
        SetKind::Comprehension(binders, formula) if matches!(set.element, Shape::Set(..)) => {
            match (&binders[0].set.kind, &formula.kind) {
                (SetKind::All, TermKind::Subset(_, member)) => Some(member.clone()),
                _ => member_type(&binders[0].set),
            }
        }
        _ => None,
    }
}

/// The type of one part of a type of tuples: as it was written if it was, or else the values that the part takes.
pub(super) fn part_type(set: &Set, index: usize) -> Option<Set> {
    let Shape::Tuple(shapes) = &set.element else { return None };
    shapes.get(index)?;
    written_part_type(set, index).or_else(|| {
        let (tuple, value) = (set.binder("tuple"), Set::all(shapes[index].clone(), set.span).binder("part"));
        let is_part = part(&tuple.var.term(set.span), index).equals(&value.var.term(set.span));
        let occurs = Term::formula(TermKind::Exists(vec![tuple], is_part), set.span);
        Some(Set::comprehension(vec![value], occurs, set.span))
    })
}

/// A set that holds one part of each of these tuples, if the way in which they were written gives one.
pub(super) fn written_part_type(set: &Set, index: usize) -> Option<Set> {
    let within_scope = |part: &Set| part.free.iter().all(|var| set.free.contains(var));
    match &set.kind {
        SetKind::Product(parts) => Some(parts[index].clone()),
        SetKind::Comprehension(binders, _) => match binders.as_slice() {
            [Binder { set, .. }] => written_part_type(set, index),
            _ => Some(binders[index].set.clone()).filter(within_scope),
        },
        SetKind::Difference(first, _) => written_part_type(first, index),
        SetKind::Intersection(sets) => written_part_type(&sets[0], index),
        SetKind::Language(family, _) => written_part_type(&family.domain, index),
        _ => None,
    }
}

/// One part of a term whose shape is a tuple.
pub(super) fn part(tuple: &Term, index: usize) -> Term {
    let shape = match &tuple.shape {
        Shape::Tuple(parts) => &parts[index],
        other => other,
    };
    Term::new(TermKind::Part(tuple.clone(), index), shape.clone(), tuple.span)
}

pub(super) fn check_width(sketch: &Sketch, span: Span) -> Result<()> {
    if sketch.width() <= MAX_TRACKS {
        return Ok(());
    }
    Err(Diagnostic::limit(format!("a value may have at most {MAX_TRACKS} parts in all")).at(span))
}
