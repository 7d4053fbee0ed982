//! `match`: its arms, and the proof that they leave no value out.

use std::sync::Arc;

use super::call::wrong_count;
use super::meaning::Meaning;
use super::{Checked, Checker, with_stack};
use crate::base::{Diagnostic, EnumShape, Shape, Span, did_you_mean};
use crate::ir::{Set, Term, TermKind};
use crate::syntax::ast::{self, PatternKind};

/// A pattern without its names. A tuple counts as the only constructor of its shape.
#[derive(Clone)]
enum Skeleton {
    Any,
    Built(usize, Vec<Skeleton>),
}

impl Checker<'_> {
    pub(super) fn matching(
        &mut self,
        subject: &ast::Expr,
        arms: &[ast::Arm],
        span: Span,
    ) -> Checked<Meaning> {
        let subject = self.expression(subject)?;
        let term = self.term(&subject)?;
        let (mut rows, mut branches) = (Vec::new(), Vec::new());
        for arm in arms {
            let mut tests = Vec::new();
            let body = self.scoped(|this| {
                rows.push(vec![this.bind_arm(&arm.pattern, &subject, this.locals.depth(), &mut tests)?]);
                this.expression(&arm.body)
            })?;
            branches.push((Term::all(tests, arm.pattern.span), body));
        }
        let missing = self.uncovered(&rows, &[&term.shape], span)?;
        let (None, Some((_, mut result))) = (&missing, branches.pop()) else {
            let missing = missing.unwrap_or_default().concat();
            return Err(Diagnostic::error(format!("this `match` has no arm for `{missing}`"))
                .at(span)
                .hint(format!("add `{missing} => ...`, or `_ => ...` for all other values"))
                .into());
        };
        for (test, body) in branches.into_iter().rev() {
            let span = body.span;
            result = self.choice(test, body, result, span)?;
        }
        match term.kind {
            TermKind::Var(_) => Ok(result),
            _ => self.choice(term.defined(), result, Meaning::undefined(span), span),
        }
    }

    /// Binds the names of an arm's pattern, and adds to `tests` what must hold for it to match.
    fn bind_arm(
        &mut self,
        pattern: &ast::Pattern,
        value: &Meaning,
        since: usize,
        tests: &mut Vec<Term>,
    ) -> Checked<Skeleton> {
        let (name, patterns) = match &pattern.kind {
            PatternKind::Wildcard => return Ok(Skeleton::Any),
            PatternKind::Tuple(patterns) => {
                let parts = self.parts(value, patterns.len(), pattern.span)?;
                let inner = patterns
                    .iter()
                    .zip(&parts)
                    .map(|(pattern, part)| self.bind_arm(pattern, part, since, tests));
                return Ok(Skeleton::Built(0, inner.collect::<Checked<_>>()?));
            }
            PatternKind::Name(text) => (ast::Name { text: text.clone(), span: pattern.span }, None),
            PatternKind::Constructor(name, patterns) => (name.clone(), Some(patterns)),
        };
        let term = self.term(value)?;
        let shape = match &term.shape {
            Shape::Enum(shape) => Some(&**shape),
            _ => None,
        };
        let found = shape
            .and_then(|shape| Some((shape, shape.constructors.iter().position(|c| *c.name == *name.text)?)));
        let Some((shape, index)) = found else {
            // A misspelt constructor would otherwise be a variable, and match everything.
            let looks_like_one = shape.is_some() && name.text.starts_with(char::is_uppercase);
            if patterns.is_some() || self.is_constructor(&name.text) || looks_like_one {
                return Err(self.no_such_constructor(&name, value, shape).into());
            }
            self.bind(&name, value, since)?;
            return Ok(Skeleton::Any);
        };
        let (shapes, patterns) = (&shape.constructors[index].parts, patterns.map_or(&[][..], Vec::as_slice));
        if shapes.len() != patterns.len() {
            return Err(wrong_count(&name.text, shapes.len(), patterns.len(), pattern.span));
        }
        tests.push(Term::formula(TermKind::Is(term.clone(), index), pattern.span));
        let (types, mut inner) = (self.constructor_types(&term.shape, index), Vec::new());
        for (position, (pattern, shape)) in patterns.iter().zip(shapes).enumerate() {
            let field =
                Term::new(TermKind::Field(term.clone(), index, position), shape.clone(), pattern.span);
            let field = match types.get(position) {
                Some(declared) => self.variable(field, declared),
                None => field.into(),
            };
            inner.push(self.bind_arm(pattern, &field, since, tests)?);
        }
        Ok(Skeleton::Built(index, inner))
    }

    /// The declared types of a constructor's parts; none if the enum is known only from a loaded file.
    fn constructor_types(&self, shape: &Shape, index: usize) -> Vec<Set> {
        let Shape::Enum(shape) = shape else { return Vec::new() };
        let declared = self.environment.enums.get(&Arc::as_ptr(shape).addr());
        declared.map_or(Vec::new(), |declared| declared.parts[index].clone())
    }

    fn no_such_constructor(
        &self,
        name: &ast::Name,
        value: &Meaning,
        shape: Option<&EnumShape>,
    ) -> Diagnostic {
        let Some(shape) = shape else {
            let message = format!("`{}` cannot match {}", name.text, self.describe(&value.sketch));
            return Diagnostic::error(message)
                .at(name.span)
                .hint("constructors match the values of an enum; use `if` for others");
        };
        let names: Vec<&str> = shape.constructors.iter().map(|constructor| &*constructor.name).collect();
        let hint = did_you_mean(&name.text, names.iter().copied()).unwrap_or_else(|| {
            format!("it has {}; a variable in an arm starts with a small letter", names.join(", "))
        });
        Diagnostic::error(format!("`{}` has no constructor `{}`", shape.name, name.text))
            .at(name.span)
            .hint(hint)
    }

    /// Patterns, one for each shape, of values that no row matches (Maranget's test of usefulness).
    fn uncovered(
        &self,
        rows: &[Vec<Skeleton>],
        shapes: &[&Shape],
        span: Span,
    ) -> Checked<Option<Vec<String>>> {
        self.oracle.meter().tick(100 * rows.len()).map_err(|stop| Diagnostic::from(stop).at(span))?;
        if rows.is_empty() {
            return Ok(Some(vec!["_".to_owned(); shapes.len()]));
        }
        let Some((first, others)) = shapes.split_first() else { return Ok(None) };
        let constructors: Vec<(&str, &[Shape])> = match first {
            _ if rows.iter().all(|row| matches!(row[0], Skeleton::Any)) => vec![("_", &[])],
            Shape::Enum(shape) => shape.constructors.iter().map(|c| (&*c.name, &*c.parts)).collect(),
            Shape::Tuple(parts) => vec![("", parts)],
            _ => vec![("_", &[])],
        };
        for (index, (name, parts)) in constructors.into_iter().enumerate() {
            let opened = rows.iter().filter_map(|row| match &row[0] {
                Skeleton::Any => Some([&vec![Skeleton::Any; parts.len()], &row[1..]].concat()),
                Skeleton::Built(built, inner) => (*built == index).then(|| [inner, &row[1..]].concat()),
            });
            let shapes: Vec<&Shape> = parts.iter().chain(others.iter().copied()).collect();
            if let Some(mut missing) =
                with_stack(|| self.uncovered(&opened.collect::<Vec<_>>(), &shapes, span))?
            {
                let inner: Vec<String> = missing.drain(..parts.len()).collect();
                missing.insert(
                    0,
                    if inner.is_empty() { name.to_owned() } else { format!("{name}({})", inner.join(", ")) },
                );
                return Ok(Some(missing));
            }
        }
        Ok(None)
    }
}
