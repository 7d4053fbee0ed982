//! Binding names: parameters, patterns, `let` and quantifiers.

use rustc_hash::FxHashSet;

use super::meaning::{Form, Meaning, Run};
use super::sketch::Sketch;
use super::types::{part, part_type, written_part_type};
use super::{Checked, Checker, Failure};
use crate::base::{Diagnostic, Shape, Span};
use crate::ir::{Binder, Comparison, Set, SetKind, Term, TermKind};
use crate::syntax::ast::{self, PatternKind, Quantifier, Range};

impl Checker<'_> {
    /// Binds a name to a new variable. It must differ from the names bound since the depth was `since`.
    pub(super) fn bind_variable(&mut self, name: &ast::Name, set: &Set, since: usize) -> Checked<Binder> {
        let binder = set.binder(&*name.text);
        let variable = self.variable(binder.var.term(name.span), set);
        self.bind(name, &variable, since)?;
        Ok(binder)
    }

    /// A variable, or a part of one, with its declared type.
    pub(super) fn variable(&mut self, term: Term, declared: &Set) -> Meaning {
        self.environment.variable_types.insert(term.id, declared.clone());
        Meaning::typed(term, declared)
    }

    pub(super) fn bind_parameters(&mut self, parameters: &[ast::Parameter]) -> Checked<Vec<Binder>> {
        let since = self.locals.depth();
        let mut binders: Vec<Binder> = Vec::new();
        for (index, parameter) in parameters.iter().enumerate() {
            let set = match index.checked_sub(1) {
                Some(previous) if parameters[previous].domain.span == parameter.domain.span => {
                    binders[previous].set.clone()
                }
                _ => self.type_of(&parameter.domain)?,
            };
            binders.push(self.bind_variable(&parameter.name, &set, since)?);
        }
        Ok(binders)
    }

    /// One variable over a set, whose parts have the names of a pattern.
    pub(super) fn bind_whole(&mut self, pattern: &ast::Pattern, set: &Set) -> Checked<Binder> {
        let binder = set.binder(self.environment.text(pattern.span));
        let whole = self.variable(binder.var.term(pattern.span), set);
        self.bind_pattern(pattern, &whole, self.locals.depth())?;
        Ok(binder)
    }

    /// `let pattern = value`.
    pub(super) fn bind_let(&mut self, pattern: &ast::Pattern, value: &ast::Expr) -> Checked<()> {
        let value = self.expression(value)?;
        self.bind_pattern(pattern, &value, self.locals.depth())
    }

    fn bind_pattern(&mut self, pattern: &ast::Pattern, value: &Meaning, since: usize) -> Checked<()> {
        match &pattern.kind {
            PatternKind::Wildcard => Ok(()),
            PatternKind::Name(text) => {
                self.bind(&ast::Name { text: text.clone(), span: pattern.span }, value, since)
            }
            PatternKind::Tuple(patterns) => {
                let parts = self.parts(value, patterns.len(), pattern.span)?;
                patterns
                    .iter()
                    .zip(&parts)
                    .try_for_each(|(pattern, part)| self.bind_pattern(pattern, part, since))
            }
            PatternKind::Constructor(..) => Err(refutable(pattern.span)),
        }
    }

    /// The parts of a value that a pattern takes for a tuple of so many.
    pub(super) fn parts(&mut self, value: &Meaning, count: usize, span: Span) -> Checked<Vec<Meaning>> {
        self.expect_tuple(&value.sketch, count, span)?;
        let whole = match &value.form {
            Form::Tuple(parts) => return Ok(parts.clone()),
            _ if matches!(value.sketch, Sketch::Any) => return Ok(vec![value.clone(); count]),
            Form::If(condition, a, b) if !value.sketch.is_complete() => {
                let branches = self.parts(a, count, span)?.into_iter().zip(self.parts(b, count, span)?);
                return branches.map(|(a, b)| self.choice(condition.clone(), a, b, value.span)).collect();
            }
            _ => self.term(value)?,
        };
        let parts =
            (0..count).map(|index| match value.declared.as_ref().and_then(|set| part_type(set, index)) {
                Some(declared) => self.variable(part(&whole, index), &declared),
                None => part(&whole, index).into(),
            });
        Ok(parts.collect())
    }

    fn expect_tuple(&self, sketch: &Sketch, count: usize, span: Span) -> Checked<()> {
        if sketch
            .unify(&Sketch::Tuple(vec![Sketch::Any; count]))
            .is_some_and(|both| matches!(both, Sketch::Tuple(_)))
        {
            return Ok(());
        }
        let message = format!("this pattern has {count} parts, but the value is {}", self.describe(sketch));
        Err(Diagnostic::error(message).at(span).hint("`x, y: T` binds two variables of one type").into())
    }

    pub(super) fn quantified(
        &mut self,
        quantifier: Quantifier,
        binders: &[ast::Binder],
        body: &ast::Expr,
        span: Span,
    ) -> Checked<Meaning> {
        let mut run = Run {
            quantifier,
            binders: Vec::new(),
            guards: Vec::new(),
            body: Term::truth(true, span),
            inner: None,
        };
        let body = self.scoped(|this| {
            let since = this.locals.depth();
            binders.iter().try_for_each(|binder| this.bind_quantified(binder, since, &mut run))?;
            this.expression(body)
        })?;
        run.body = self.fit(&body, &Shape::Bool)?;
        let (bound, matrix) = (run.binders.clone(), run.body.clone());
        let kind = match quantifier {
            Quantifier::Forall if run.guards.is_empty() => TermKind::Forall(bound, matrix),
            Quantifier::Exists if run.guards.is_empty() => TermKind::Exists(bound, matrix),
            Quantifier::Forall => TermKind::Forall(
                bound,
                Term::any(run.guards.iter().map(Term::negated).chain([matrix]).collect(), span),
            ),
            Quantifier::Exists => {
                TermKind::Exists(bound, Term::all([run.guards.clone(), vec![matrix]].concat(), span))
            }
        };
        run.inner = Some(body).filter(|body| body.run().is_some_and(|inner| inner.quantifier == quantifier));
        Ok(Meaning::new(Form::Quantified(Term::formula(kind, span), run), Sketch::Known(Shape::Bool), span))
    }

    fn bind_quantified(&mut self, binder: &ast::Binder, since: usize, run: &mut Run) -> Checked<()> {
        let (set, bound) = match &binder.range {
            Range::In(set) => (self.type_of(set)?, None),
            Range::Below(bound) | Range::AtMost(bound) => {
                let bound = self.expression(bound)?;
                (self.type_below(&bound)?, Some(bound))
            }
        };
        for pattern in &binder.patterns {
            let value = self.spread(pattern, &set, &set, since, run)?;
            if let Some(bound) = &bound {
                let comparison = if let Range::Below(_) = binder.range {
                    Comparison::Less
                } else {
                    Comparison::LessOrEqual
                };
                run.guards.push(self.compare(
                    comparison,
                    &value.into(),
                    bound,
                    pattern.span.to(bound.span),
                )?);
            }
        }
        Ok(())
    }

    /// Gives each name and `_` of a pattern a variable of its own, so that together they range over `set`.
    /// Returns the value that they make up.
    fn spread(
        &mut self,
        pattern: &ast::Pattern,
        set: &Set,
        declared: &Set,
        since: usize,
        run: &mut Run,
    ) -> Checked<Term> {
        let span = pattern.span;
        let text = match &pattern.kind {
            PatternKind::Wildcard => "_".into(),
            PatternKind::Name(text) => text.clone(),
            PatternKind::Constructor(..) => return Err(refutable(span)),
            PatternKind::Tuple(patterns) => {
                self.expect_tuple(&(&set.element).into(), patterns.len(), span)?;
                let mut parts = Vec::new();
                for (index, (pattern, shape)) in patterns.iter().zip(set.element.slots()).enumerate() {
                    let range =
                        written_part_type(set, index).unwrap_or_else(|| Set::all(shape.clone(), span));
                    let declared = part_type(declared, index).unwrap_or_else(|| range.clone());
                    parts.push(self.spread(pattern, &range, &declared, since, run)?);
                }
                let whole = Term::tuple(parts, span);
                run.guards.extend(
                    (!matches!(set.kind, SetKind::Product(_) | SetKind::All)).then(|| whole.is_in(set)),
                );
                return Ok(whole);
            }
        };
        let binder = set.binder(&*text);
        let term = binder.var.term(span);
        let variable = self.variable(term.clone(), declared);
        self.bind(&ast::Name { text, span }, &variable, since)?;
        run.binders.push(binder);
        Ok(term)
    }

    /// The type of `t` in `forall t < bound`.
    fn type_below(&mut self, bound: &Meaning) -> Checked<Set> {
        let term = self.exact_term(bound)?;
        let meets = |set: &Set| bound.sketch.unify(&(&set.element).into()).is_some();
        let declared = self.first_variable_type(&term).filter(meets).or_else(|| bound.declared.clone());
        match (&term.shape, declared) {
            (Shape::Len, _) | (Shape::Int, None) => Ok(self.environment.lengths.clone()),
            (_, Some(declared)) => Ok(declared),
            (Shape::Number(_), None) => Ok(self.all_numbers(&term.shape, bound.span)),
            _ => Err(Diagnostic::error("cannot tell the type of the variable from this bound")
                .at(bound.span)
                .note("the variable takes the declared type of the first variable in the bound")
                .hint("write the type out: `forall t: T. t < bound -> ...`")
                .into()),
        }
    }

    fn first_variable_type(&self, bound: &Term) -> Option<Set> {
        let (mut pending, mut met) = (vec![(Some(bound), None)], FxHashSet::default());
        while let Some(node) = pending.pop() {
            let (id, free, (terms, sets)) = match node {
                (Some(term), _) => (term.id, &term.free, term.kind.operands()),
                (_, set) => set.map(|set: &Set| (set.id, &set.free, set.kind.operands()))?,
            };
            if !met.insert(id) || !free.iter().any(|var| bound.free.contains(var)) {
                continue;
            }
            if let Some(declared) = self.environment.variable_types.get(&id) {
                return Some(declared.clone());
            }
            pending.extend(sets.into_iter().rev().map(|set| (None, Some(set))));
            pending.extend(terms.into_iter().rev().map(|term| (Some(term), None)));
        }
        None
    }
}

fn refutable(span: Span) -> Failure {
    Diagnostic::error("a constructor cannot stand in this pattern")
        .at(span)
        .hint("take an enum apart with `match`")
        .into()
}
