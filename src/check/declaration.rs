//! Declarations, with their compile-time arguments in scope.

use std::sync::Arc;

use super::environment::{Entity, Enum};
use super::meaning::Meaning;
use super::types::{check_width, part};
use super::{Checked, Checker};
use crate::base::{Constructor, Diagnostic, EnumShape, Shape, Span};
use crate::ir::{Claim, Family, Function, Id, Set, SetKind, Term, TermKind};
use crate::syntax::ast::{self, DeclarationKind, ExprKind};

/// The last value that `search` tries.
pub const SEARCH_END: u32 = 64;

/// What a constant is taken to be where the oracle does not know. Unlike 0, it can be divided by.
pub(super) const UNKNOWN_CONSTANT: u32 = 1;

impl Checker<'_> {
    /// `name` is the instance's name, with its arguments.
    pub(super) fn declaration(&mut self, declaration: &ast::Declaration, name: String) -> Checked<Entity> {
        let span = declaration.name.span;
        Ok(match &declaration.kind {
            DeclarationKind::Type(body) => {
                let set = self.type_of(body)?;
                if declaration.generics.is_empty() {
                    self.name_type(&set, &declaration.name);
                }
                Entity::Value(Meaning::set(set, span))
            }
            DeclarationKind::Enum(constructors) => {
                Entity::Enum(self.enumeration(&declaration.name, constructors)?)
            }
            DeclarationKind::Const(body) => Entity::Value(Meaning::integer(self.constant(body)?, span)),
            DeclarationKind::Search { variable, sentence } => {
                Entity::Value(Meaning::integer(self.search(variable, sentence)?.into(), span))
            }
            DeclarationKind::Pred { parameters, body } if parameters.is_empty() => {
                Entity::Value(self.sentence(body)?)
            }
            DeclarationKind::Pred { parameters, body } => {
                let binders = self.bind_parameters(parameters)?;
                let set = Set::comprehension(binders.clone(), self.formula(body)?, span);
                Entity::Predicate(binders.into(), set)
            }
            DeclarationKind::Fn { parameters, result, body } => {
                let (parameters, result, body) =
                    (self.bind_parameters(parameters)?, self.type_of(result)?, self.expression(body)?);
                let body = self.conform(&body, &result)?;
                let function = Arc::new(Function { id: Id::fresh(), name, parameters, result, body });
                if function.parameters.is_empty() {
                    let call = Term::new(
                        TermKind::Call(function.clone(), Vec::new()),
                        function.result.element.clone(),
                        span,
                    );
                    return Ok(Entity::Value(Meaning::typed(call, &function.result)));
                }
                Entity::Function(function)
            }
            DeclarationKind::Family { parameters, body, condition } => {
                Entity::Family(Arc::new(self.family(name, span, parameters, body, condition.as_ref())?))
            }
            DeclarationKind::Sequence { index, body } => {
                Entity::Sequence(self.sequence(&declaration.name, index, body)?)
            }
            DeclarationKind::Learner(learner) => self.learner_declaration(name, span, learner)?,
        })
    }

    /// Lets messages call a type by its name, unless it has one already.
    fn name_type(&mut self, set: &Set, name: &ast::Name) {
        self.environment.named_types.push(set.clone());
        self.environment.type_names.entry(set.id).or_insert_with(|| name.text.clone());
        if let (SetKind::All, Shape::Number(numeration)) = (&set.kind, &set.element) {
            self.environment.numeration_names.entry(numeration.clone()).or_insert_with(|| name.text.clone());
        }
    }

    /// The body of a predicate without parameters, which like every predicate is never undefined.
    fn sentence(&mut self, body: &ast::Expr) -> Checked<Meaning> {
        let meaning = self.expression(body)?;
        let formula = self.fit(&meaning, &Shape::Bool)?;
        Ok(match formula.kind {
            TermKind::Forall(..) | TermKind::Exists(..) => meaning,
            _ => Term::all(vec![formula], body.span).into(),
        })
    }

    fn search(&mut self, variable: &ast::Name, sentence: &ast::Expr) -> Checked<u32> {
        for candidate in 0..=SEARCH_END {
            let verdict = self.scoped(|this| {
                this.bind(variable, &Meaning::integer(candidate.into(), variable.span), 0)?;
                let sentence = this.formula(sentence)?;
                Ok(this.oracle.decide(&Claim::Plain(sentence))?)
            });
            let noted = |error: Diagnostic| {
                error
                    .at(sentence.span)
                    .note(format!("the search had reached {} = {candidate}", variable.text))
            };
            match verdict.map_err(|failure| failure.map(noted))? {
                Some(verdict) if verdict.holds => return Ok(candidate),
                Some(_) => {}
                None => return Ok(UNKNOWN_CONSTANT),
            }
        }
        let message = format!("no `{}` from 0 to {SEARCH_END} satisfies this sentence", variable.text);
        Err(Diagnostic::error(message)
            .at(sentence.span)
            .hint("if a greater value does, declare the constant with it")
            .into())
    }

    fn enumeration(&mut self, name: &ast::Name, constructors: &[ast::Constructor]) -> Checked<Arc<Enum>> {
        let span = name.span;
        if constructors.is_empty() {
            return Err(Diagnostic::error("an enum needs at least one constructor").at(span).into());
        }
        let types = constructors
            .iter()
            .map(|constructor| constructor.parts.iter().map(|part| self.type_of(part)).collect());
        let parts: Vec<Vec<Set>> = types.collect::<Checked<_>>()?;
        let constructors = constructors.iter().zip(&parts).map(|(constructor, types)| Constructor {
            name: constructor.name.text.to_string(),
            parts: types.iter().map(|set| set.element.clone()).collect(),
        });
        let shape = Arc::new(EnumShape { name: name.text.to_string(), constructors: constructors.collect() });
        let all = Set::all(Shape::Enum(shape.clone()), span);
        check_width(&(&all.element).into(), span)?;

        let binder = all.binder("value");
        let (value, mut conditions) = (binder.var.term(span), Vec::new());
        for (index, types) in parts.iter().enumerate() {
            for (position, set) in
                types.iter().enumerate().filter(|(_, set)| !matches!(set.kind, SetKind::All))
            {
                let field =
                    Term::new(TermKind::Field(value.clone(), index, position), set.element.clone(), span);
                conditions
                    .push(Term::formula(TermKind::Is(value.clone(), index), span).implies(&field.is_in(set)));
            }
        }
        let values = if conditions.is_empty() {
            all
        } else {
            Set::comprehension(vec![binder], Term::all(conditions, span), span)
        };
        self.name_type(&values, name);
        let declared = Arc::new(Enum { shape, parts, values });
        self.environment.enums.insert(Arc::as_ptr(&declared.shape).addr(), declared.clone());
        Ok(declared)
    }

    fn family(
        &mut self,
        name: String,
        span: Span,
        parameters: &[ast::Parameter],
        body: &ast::Expr,
        condition: Option<&ast::Expr>,
    ) -> Checked<Family> {
        let ExprKind::Comprehension { pattern, domain, condition: membership } = &body.kind else {
            return Err(Diagnostic::error(
                "the body of a family must be a comprehension, which gives its domain",
            )
            .at(body.span)
            .hint("write `{ x: T | x in ... }`")
            .into());
        };
        if parameters.is_empty() {
            return Err(Diagnostic::error("a family needs a parameter, which is its index")
                .at(span)
                .hint("a single set is declared with `type`")
                .into());
        }
        let (binders, indices, domain) = self.scoped(|this| {
            let binders = this.bind_parameters(parameters)?;
            let indices = match (condition, binders.as_slice()) {
                (None, [only]) => only.set.clone(),
                (None, _) => Set::comprehension(binders.clone(), Term::truth(true, span), span),
                (Some(condition), _) => Set::comprehension(binders.clone(), this.formula(condition)?, span),
            };
            Ok((binders, indices, this.closed_type_of(domain, "the domain of a family")?))
        })?;
        self.environment.type_names.entry(domain.id).or_insert_with(|| format!("Domain[{name}]").into());
        self.environment.type_names.entry(indices.id).or_insert_with(|| format!("Index[{name}]").into());

        let names: Vec<&str> = parameters.iter().map(|parameter| &*parameter.name.text).collect();
        let index = indices.binder(if let [only] = names[..] {
            only.to_owned()
        } else {
            format!("({})", names.join(", "))
        });
        let whole = index.var.term(span);
        for (position, (parameter, binder)) in parameters.iter().zip(&binders).enumerate() {
            let term = if binders.len() == 1 { whole.clone() } else { part(&whole, position) };
            let variable =
                if binder.set.free.is_empty() { self.variable(term, &binder.set) } else { term.into() };
            self.bind(&parameter.name, &variable, 0)?;
        }
        let member = self.bind_whole(pattern, &domain)?;
        let pairs = Set::comprehension(vec![index, member], self.formula(membership)?, span);
        Ok(Family { name, span, indices, domain, pairs })
    }
}
