//! A walk that only resolves names. It finds the unknown ones in declarations that nothing instantiates,
//! and fills the [`Index`](super::Index) for editors.

use super::builtin::Builtin;
use super::meaning::Meaning;
use super::{Checked, Checker, with_stack};
use crate::base::Span;
use crate::syntax::ast::{
    self, Datum, DeclarationKind, EffectKind, ExprKind, LineKind, MemberKind, PatternKind, Range, Scope,
    Statement,
};

impl Checker<'_> {
    /// Fails at the first unknown name, unless an index is being made.
    pub(super) fn resolve_declaration(&mut self, declaration: &ast::Declaration) -> Checked<()> {
        self.scoped(|this| {
            let scope = declaration.span;
            for generic in &declaration.generics {
                this.introduce(&generic.name, format!("{:?}", generic.kind).to_lowercase(), scope)?;
            }
            let (parameters, rest): (&[ast::Parameter], Vec<&ast::Expr>) = match &declaration.kind {
                DeclarationKind::Type(body) | DeclarationKind::Const(body) => (&[], vec![body]),
                DeclarationKind::Sequence { index, .. } => (&[], vec![index]),
                DeclarationKind::Enum(constructors) => {
                    (&[], constructors.iter().flat_map(|c| &c.parts).collect())
                }
                DeclarationKind::Search { variable, sentence } => {
                    this.introduce(variable, "const".to_owned(), scope)?;
                    (&[], vec![sentence])
                }
                DeclarationKind::Pred { parameters, body } => (parameters, vec![body]),
                DeclarationKind::Fn { parameters, result, body } => (parameters, vec![result, body]),
                DeclarationKind::Family { parameters, body, condition } => {
                    (parameters, std::iter::once(body).chain(condition).collect())
                }
                DeclarationKind::Learner(learner) => return this.resolve_learner(learner, scope),
            };
            for parameter in parameters {
                this.resolve_typed(&parameter.name, &parameter.domain, scope)?;
            }
            this.resolve_all(rest)
        })
    }

    pub(super) fn resolve_statement(&mut self, statement: &Statement) -> Checked<()> {
        self.resolve_all(match statement {
            Statement::Check { sentence: only, .. } | Statement::Show(only) | Statement::Analyze(only) => {
                vec![only]
            }
            Statement::Run { learner, target, text, repeat, .. } => {
                let data = text.iter().chain(repeat).flatten();
                let values =
                    data.filter_map(|datum| if let Datum::Value(value) = datum { Some(value) } else { None });
                [learner, target].into_iter().chain(values).collect()
            }
            Statement::Verify { learner, scope: Scope::On(scope) | Scope::Upto(scope) } => {
                vec![learner, scope]
            }
            Statement::Learn { target, method } => {
                std::iter::once(target).chain(method.iter().flat_map(|method| &method.argument)).collect()
            }
        })
    }

    fn resolve_learner(&mut self, learner: &ast::Learner, scope: Span) -> Checked<()> {
        self.resolve_all(std::iter::once(&learner.family).chain(&learner.hypotheses))?;
        for member in super::learner::round_last(&learner.members) {
            match &member.kind {
                MemberKind::Require(only)
                | MemberKind::Invariant(only)
                | MemberKind::Marks(only)
                | MemberKind::Initially(only) => {
                    self.resolve(only)?;
                }
                MemberKind::Declaration(declaration) => {
                    self.resolve_declaration(declaration)?;
                    for name in super::learner::declared_names(declaration) {
                        self.locals.bind(&name, &Meaning::undefined(name.span), usize::MAX)?;
                        self.index_declared(&name, declaration, scope);
                    }
                }
                MemberKind::Memory(fields) => {
                    for field in fields {
                        self.resolve(&field.initial)?;
                        self.resolve_typed(&field.name, &field.domain, scope)?;
                    }
                }
                MemberKind::Round(round) => self.resolve_round(round, member.span)?,
            }
        }
        Ok(())
    }

    fn resolve_round(&mut self, round: &ast::Round, scope: Span) -> Checked<()> {
        self.introduce(&round.variable, String::new(), scope)?;
        for line in &round.lines {
            let effects: &[ast::Effect] = match &line.kind {
                LineKind::Let(pattern, value) => {
                    self.resolve(value)?;
                    self.resolve_pattern(pattern, scope)?;
                    continue;
                }
                LineKind::Ask(questions) => {
                    for question in questions {
                        self.resolve_all(question.domain.iter().chain([&question.subject]))?;
                        self.introduce(&question.name, String::new(), scope)?;
                    }
                    continue;
                }
                LineKind::When(guard, effects) => self.resolve(guard).map(|()| effects)?,
                LineKind::Always(effects) | LineKind::Otherwise(effects) => effects,
            };
            for effect in effects {
                match &effect.kind {
                    EffectKind::Assign(field, value) => {
                        self.refer(&field.text, field.span).and_then(|()| self.resolve(value))?
                    }
                    EffectKind::Guess(guess) => self.resolve_all(guess)?,
                    EffectKind::Mark(marks) => self.resolve(marks)?,
                }
            }
        }
        Ok(())
    }

    fn resolve_all<'e>(&mut self, expressions: impl IntoIterator<Item = &'e ast::Expr>) -> Checked<()> {
        expressions.into_iter().try_for_each(|expression| with_stack(|| self.resolve(expression)))
    }

    fn resolve(&mut self, expression: &ast::Expr) -> Checked<()> {
        use ExprKind::*;
        let scope = expression.span;
        match &expression.kind {
            Name(name) => self.refer(name, expression.span),
            Integer(_) | Word(_) | Bool(_) | Undefined | Regex(_) | Load(_) => Ok(()),
            Numbers { first, coefficients, .. } => self.resolve_all(first.iter().chain(coefficients)),
            Tuple(all) | Set(all) | And(all) | Or(all) | Implies(all) | Coalesce(all) => {
                self.resolve_all(all)
            }
            Call(head, rest) | Index(head, rest) => self.resolve_all(std::iter::once(&**head).chain(rest)),
            Not(operand) | Negate(operand) => self.resolve(operand),
            Chain(first, links) => {
                self.resolve_all(std::iter::once(&**first).chain(links.iter().map(|link| &link.operand)))
            }
            Compare(first, links) => {
                self.resolve_all(std::iter::once(&**first).chain(links.iter().map(|link| &link.operand)))
            }
            If { condition, then, otherwise } => self.resolve_all([&**condition, then, otherwise]),
            Comprehension { pattern, domain: value, condition: body } | Let { pattern, value, body } => {
                self.resolve(value)?;
                self.resolve_under(pattern, body, scope)
            }
            Match { subject, arms } => {
                self.resolve(subject)?;
                arms.iter().try_for_each(|arm| self.resolve_under(&arm.pattern, &arm.body, arm.body.span))
            }
            Quantified { binders, body, .. } => self.scoped(|this| {
                for binder in binders {
                    let (Range::In(range) | Range::Below(range) | Range::AtMost(range)) = &binder.range;
                    this.resolve(range)?;
                    binder.patterns.iter().try_for_each(|pattern| this.resolve_pattern(pattern, scope))?;
                }
                this.resolve(body)
            }),
        }
    }

    fn resolve_under(&mut self, pattern: &ast::Pattern, body: &ast::Expr, scope: Span) -> Checked<()> {
        self.scoped(|this| this.resolve_pattern(pattern, scope).and_then(|()| this.resolve(body)))
    }

    fn resolve_pattern(&mut self, pattern: &ast::Pattern, scope: Span) -> Checked<()> {
        let parts = match &pattern.kind {
            PatternKind::Wildcard => return Ok(()),
            PatternKind::Name(text) if self.is_constructor(text) => return self.refer(text, pattern.span),
            PatternKind::Name(text) => {
                return self.introduce(
                    &ast::Name { text: text.clone(), span: pattern.span },
                    String::new(),
                    scope,
                );
            }
            PatternKind::Tuple(parts) => parts,
            // Its enum need not be in scope: the value's shape knows its constructors.
            PatternKind::Constructor(name, parts) => {
                self.index_reference(&name.text, name.span);
                parts
            }
        };
        parts.iter().try_for_each(|part| self.resolve_pattern(part, scope))
    }

    fn resolve_typed(&mut self, name: &ast::Name, domain: &ast::Expr, scope: Span) -> Checked<()> {
        self.resolve(domain)?;
        self.introduce(name, self.environment.text(domain.span).to_owned(), scope)
    }

    /// Binds a local name. Its type is given as written, or is empty if it is not written.
    fn introduce(&mut self, name: &ast::Name, written_type: String, scope: Span) -> Checked<()> {
        self.index_local(name, written_type, scope);
        Ok(self.locals.bind(name, &Meaning::undefined(name.span), usize::MAX)?)
    }

    fn refer(&mut self, name: &str, span: Span) -> Checked<()> {
        self.index_reference(name, span);
        let is_known = self.locals.get(name).is_some()
            || self.environment.find(self.place, name).is_some()
            || Builtin::named(name).is_some();
        if is_known || self.is_indexing { Ok(()) } else { Err(self.unknown_name(name, span).into()) }
    }
}
