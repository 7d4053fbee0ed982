//! Turning a meaning into the term or the set that its context asks for.

use num_traits::{One, Signed};
use rustc_hash::FxHashMap;

use super::meaning::{Combination, Form, Meaning};
use super::sketch::Sketch;
use super::types::{check_width, part};
use super::{Checked, Checker, with_stack};
use crate::base::{Diagnostic, Shape, Span, Value};
use crate::ir::{Id, Set, SetKind, Term, TermKind};

/// What each meaning has become in each context, so that what `let` shares stays shared.
#[derive(Default)]
pub(super) struct Settled {
    terms: FxHashMap<(Id, Shape), Term>,
    sets: FxHashMap<(Id, Shape), Set>,
    presences: FxHashMap<Id, Option<Term>>,
}

impl Checker<'_> {
    /// As a term, where the context says nothing of its shape.
    pub(super) fn term(&mut self, meaning: &Meaning) -> Checked<Term> {
        let shape = self.value_shape(&meaning.sketch, meaning.span)?;
        self.term_as(meaning, &shape)
    }

    /// As a term that stays exact if it is an integer.
    pub(super) fn exact_term(&mut self, meaning: &Meaning) -> Checked<Term> {
        if matches!(meaning.sketch, Sketch::Integer) {
            self.term_as(meaning, &Shape::Int)
        } else {
            self.term(meaning)
        }
    }

    /// As a term that can meet values of the `expected` shape.
    pub(super) fn fit(&mut self, meaning: &Meaning, expected: &Shape) -> Checked<Term> {
        self.expect(meaning, &expected.into())?;
        self.term_as(meaning, expected)
    }

    /// As a term that stands where a member of a declared type is expected.
    pub(super) fn conform(&mut self, meaning: &Meaning, expected: &Set) -> Checked<Term> {
        let (Form::Otherwise(first, second), Shape::Set(..)) = (&meaning.form, &expected.element) else {
            return self.fit(meaning, &expected.element);
        };
        // A set expression is undefined outside the type, and that is what `??` asks about.
        let mut tried = self.conform(first, expected)?;
        if !first.sketch.is_value() {
            let undefined = Term::new(TermKind::Undefined, tried.shape.clone(), first.span);
            tried = Term::choice(&tried.is_in(expected), &tried, &undefined);
        }
        Ok(otherwise(tried, self.conform(second, expected)?, meaning.span))
    }

    /// What a meaning and the sketch that its context expects can both be taken as.
    pub(super) fn expect(&self, meaning: &Meaning, expected: &Sketch) -> Checked<Sketch> {
        expected.unify(&meaning.sketch).ok_or_else(|| {
            let found = self.describe(&meaning.sketch);
            if matches!(expected, Sketch::Known(Shape::Bool)) {
                let remedy = match meaning.sketch {
                    Sketch::Set { .. } => "make a formula of it with `in`, `subset` or `empty`, or call a predicate on its arguments",
                    _ => "make a formula of it with a comparison such as `=` or `in`",
                };
                return Diagnostic::error(format!("expected a formula, found {found}")).at(meaning.span).hint(remedy).into();
            }
            let message = format!("expected {}, found {found}", self.describe(expected));
            self.mismatch(message, expected, &meaning.sketch, meaning.span).into()
        })
    }

    /// The shape of the values of a sketch.
    pub(super) fn value_shape(&self, sketch: &Sketch, span: Span) -> Checked<Shape> {
        let shape = sketch.shape().ok_or_else(|| {
            Diagnostic::error("expected a value, found a set with no bound on its size")
                .at(span)
                .note("only sets of a type `Set[T, k]` are values")
                .hint("compare sets with `=` or `subset`, or pick a member with `min`, `max` or `the`")
        })?;
        check_width(&(&shape).into(), span)?;
        Ok(shape)
    }

    /// As a term, in a context of a shape that the meaning's sketch meets.
    pub(super) fn term_as(&mut self, meaning: &Meaning, context: &Shape) -> Checked<Term> {
        let span = meaning.span;
        if let Form::Term(term) | Form::Quantified(term, _) = &meaning.form
            && matches!(term.shape, Shape::Tuple(_)) == matches!(context, Shape::Tuple(_))
        {
            return Ok(integer_as(term, context));
        }
        let key = (meaning.id, context.clone());
        if let Some(term) = self.environment.settled.terms.get(&key) {
            return Ok(term.clone());
        }
        let term = with_stack(|| -> Checked<Term> {
            Ok(match (&meaning.form, context) {
                (Form::Undefined, _) => Term::new(TermKind::Undefined, context.clone(), span),
                (Form::Size(set, most), _) => integer_as(&self.bounded_size(set, *most, span)?, context),
                (Form::If(condition, a, b), _) => {
                    Term::choice(condition, &self.term_as(a, context)?, &self.term_as(b, context)?)
                }
                (Form::Otherwise(a, b), _) => {
                    otherwise(self.term_as(a, context)?, self.term_as(b, context)?, span)
                }
                (Form::Tuple(parts), Shape::Tuple(shapes)) => {
                    let parts =
                        parts.iter().zip(shapes.iter()).map(|(part, shape)| self.term_as(part, shape));
                    Term::tuple(parts.collect::<Checked<_>>()?, span)
                }
                (_, Shape::Set(member, most)) => {
                    refuse_wildcard(meaning)?;
                    let set = self.set_as(meaning, member)?;
                    let shape = Shape::Set(set.element.clone().into(), *most);
                    Term::new(TermKind::Collect(set), shape, span)
                }
                _ => {
                    let (expected, found) = (self.describe(&context.into()), self.describe(&meaning.sketch));
                    return Err(Diagnostic::error(format!("expected {expected}, found {found}"))
                        .at(span)
                        .into());
                }
            })
        })?;
        self.environment.settled.terms.insert(key, term.clone());
        Ok(term)
    }

    /// As a set, where the context says nothing of its members.
    pub(super) fn set(&mut self, meaning: &Meaning) -> Checked<Set> {
        refuse_wildcard(meaning)?;
        let element = self.value_shape(&self.member_sketch(meaning)?, meaning.span)?;
        self.set_as(meaning, &element)
    }

    /// As a set whose members can meet values of the `expected` shape.
    pub(super) fn fit_set(&mut self, meaning: &Meaning, expected: &Shape) -> Checked<Set> {
        refuse_wildcard(meaning)?;
        self.member_sketch(meaning)?;
        let member =
            self.expect(meaning, &Sketch::set_of(expected.into(), None))?.member().unwrap_or(Sketch::Any);
        self.set_as(meaning, &self.value_shape(&member, meaning.span)?)
    }

    /// The sketch of the members of what should be a set.
    pub(super) fn member_sketch(&self, meaning: &Meaning) -> Checked<Sketch> {
        meaning.sketch.member().ok_or_else(|| {
            let hint = match meaning.sketch {
                Sketch::Known(Shape::Word(_)) => {
                    "`{x}` is the set of one word, and `re\"...\"` is a regular expression"
                }
                Sketch::Known(Shape::Bool) => {
                    "`{ x: T | formula }` is the set of the values that satisfy a formula"
                }
                _ => "`{x}` is the set of one value",
            };
            let message = format!("expected a set, found {}", self.describe(&meaning.sketch));
            Diagnostic::error(message).at(meaning.span).hint(hint).into()
        })
    }

    /// As a set, in a context whose members have a shape that the meaning's members meet. That shape gives
    /// wildcards their letters.
    pub(super) fn set_as(&mut self, meaning: &Meaning, element: &Shape) -> Checked<Set> {
        if let Form::Set(set) = &meaning.form {
            return Ok(set.clone());
        }
        let key = (meaning.id, element.clone());
        if let Some(set) = self.environment.settled.sets.get(&key) {
            return Ok(set.clone());
        }
        let set = with_stack(|| self.build_set(meaning, element))?;
        self.environment.settled.sets.insert(key, set.clone());
        Ok(set)
    }

    fn build_set(&mut self, meaning: &Meaning, context: &Shape) -> Checked<Set> {
        let span = meaning.span;
        let (kind, element) = match (&meaning.form, context) {
            (Form::Term(term), _) => return Ok(members(term)),
            (Form::Undefined, _) => (SetKind::Listed(Vec::new()), context.clone()),
            (Form::Regex(regex), _) => (SetKind::Regex(regex.clone()), self.regex_element(meaning, context)?),
            (Form::Listed(members), _) => {
                let terms = members
                    .iter()
                    .map(|member| self.term_as(member, context))
                    .collect::<Checked<Vec<_>>>()?;
                let element = joined(terms.iter().map(|term| &term.shape), context);
                (SetKind::Listed(terms), element)
            }
            (Form::Tuple(parts), Shape::Tuple(shapes)) => {
                let sets = parts.iter().zip(shapes.iter()).map(|(part, shape)| self.set_as(part, shape));
                return Ok(product(sets.collect::<Checked<_>>()?, span));
            }
            (Form::If(condition, a, b), _) => self.choice_of_sets(condition.clone(), [a, b], context)?,
            (Form::Otherwise(a, b), _) => {
                let condition = self.presence(a).unwrap_or_else(|| Term::truth(true, span));
                self.choice_of_sets(condition, [a, b], context)?
            }
            (Form::Combined(combination, operands), _) => {
                let mut sets = operands
                    .iter()
                    .map(|operand| self.set_as(operand, context))
                    .collect::<Checked<Vec<_>>>()?;
                let (first, all) =
                    (sets[0].element.clone(), joined(sets.iter().map(|set| &set.element), context));
                match combination {
                    Combination::Union => (SetKind::Union(sets), all),
                    Combination::Intersection => (SetKind::Intersection(sets), first),
                    Combination::Difference => (SetKind::Difference(sets.remove(0), sets.remove(0)), first),
                    Combination::Concatenation => (SetKind::Concat(sets.remove(0), sets.remove(0)), all),
                }
            }
            _ => return Err(Diagnostic::error("expected a set").at(span).into()),
        };
        Ok(Set::new(kind, element, span))
    }

    fn choice_of_sets(
        &mut self,
        condition: Term,
        [a, b]: [&Meaning; 2],
        context: &Shape,
    ) -> Checked<(SetKind, Shape)> {
        let (a, b) = (self.set_as(a, context)?, self.set_as(b, context)?);
        let element = joined([&a.element, &b.element], context);
        Ok((SetKind::If(condition, a, b), element))
    }

    /// The formula which says that what stands for a set is not an undefined `Set` value; none if it cannot be.
    pub(super) fn presence(&mut self, meaning: &Meaning) -> Option<Term> {
        if let Some(known) = self.environment.settled.presences.get(&meaning.id) {
            return known.clone();
        }
        let span = meaning.span;
        let presence = with_stack(|| match &meaning.form {
            Form::Term(term) => (!matches!(term.kind, TermKind::Var(_))).then(|| term.defined()),
            Form::Undefined => Some(Term::truth(false, span)),
            Form::If(condition, a, b) => match (self.presence(a), self.presence(b)) {
                (None, None) => None,
                (a, b) => {
                    let [a, b] = [a, b].map(|branch| branch.unwrap_or_else(|| Term::truth(true, span)));
                    Some(Term::choice(condition, &a, &b))
                }
            },
            Form::Otherwise(a, b) => Some(Term::any(vec![self.presence(a)?, self.presence(b)?], span)),
            _ => None,
        });
        self.environment.settled.presences.insert(meaning.id, presence.clone());
        presence
    }
}

/// Gives a plain integer the shape of its context. Other terms stay as they are.
fn integer_as(term: &Term, context: &Shape) -> Term {
    let kind = match &term.kind {
        _ if term.shape != Shape::Int || *context == Shape::Int => return term.clone(),
        TermKind::Value(Value::Int(value)) if value.is_negative() => TermKind::Undefined,
        TermKind::Value(value) => TermKind::Value(value.clone()),
        _ => TermKind::Sum(vec![(One::one(), term.clone())]),
    };
    Term::new(kind, context.clone(), term.span)
}

fn otherwise(first: Term, second: Term, span: Span) -> Term {
    let shape = joined([&first.shape, &second.shape], &first.shape);
    Term::new(TermKind::Otherwise(first, second), shape, span)
}

/// The members of a `Set` value, or the product of those of a tuple of them.
pub(super) fn members(term: &Term) -> Set {
    match &term.shape {
        Shape::Set(member, _) => Set::new(SetKind::Members(term.clone()), (**member).clone(), term.span),
        shape => {
            product((0..shape.slots().len()).map(|index| members(&part(term, index))).collect(), term.span)
        }
    }
}

pub(super) fn product(sets: Vec<Set>, span: Span) -> Set {
    let element = Shape::Tuple(sets.iter().map(|set| set.element.clone()).collect());
    Set::new(SetKind::Product(sets), element, span)
}

/// The least shape that holds all these, which meet `context`; `context` itself if there are none.
fn joined<'s>(shapes: impl IntoIterator<Item = &'s Shape>, context: &Shape) -> Shape {
    let mut shapes = shapes.into_iter();
    let first = shapes.next().unwrap_or(context).clone();
    shapes.try_fold(first, |all, shape| all.join(shape)).unwrap_or_else(|| context.clone())
}

pub(super) fn refuse_wildcard(meaning: &Meaning) -> Checked<()> {
    let Some(span) = meaning.wildcard else { return Ok(()) };
    Err(Diagnostic::error("`.` and `[^..]` have no letters to range over here")
        .at(span)
        .note("they take the letters of what is tested, on the right of `in`, `subset`, `inter` or `minus`")
        .hint("list the letters, as in `[01]`")
        .into())
}
