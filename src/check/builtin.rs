//! The names that are built in, because foal cannot define them.

use std::sync::Arc;

use num_traits::{Signed, ToPrimitive};

use super::call::wrong_count;
use super::environment::Entity;
use super::meaning::{Form, Meaning};
use super::sketch::Sketch;
use super::types::{MAX_MEMBERS, bounded_sets, member_type};
use super::{Checked, Checker, counted};
use crate::base::{Alphabet, Diagnostic, Shape, Span};
use crate::ir::{Comparison, Pupil, Set, Term, TermKind};
use crate::syntax::ast;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Builtin {
    Len,
    Bool,
    Set,
    Index,
    Domain,
    SetDriven,
    Of(Aspect),
    Length,
    Prefix,
    LexLess,
    LexLessOrEqual,
    Take,
    Min,
    Max,
    The,
    Size,
    Finite,
    Empty,
    Clique,
    Defined,
}

/// What formulas may ask of a learner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Aspect {
    Memory,
    Family,
    Hypotheses,
    FirstMemory,
    FirstGuess,
    NextMemory,
    NextGuess,
}

impl Builtin {
    /// Each with its name, how it is written, and what it means.
    #[rustfmt::skip]
    pub const ALL: &[(&str, Builtin, &str, &str)] = &[
        ("Len", Builtin::Len, "Len", "The lengths 0, 1, 2, ..."),
        ("Bool", Builtin::Bool, "Bool", "The truth values; `false < true`."),
        ("Set", Builtin::Set, "Set[T, k]", "The sets of at most `k` members of `T`, as values."),
        ("Index", Builtin::Index, "Index[L]", "The indices of a family or a sequence."),
        ("Domain", Builtin::Domain, "Domain[L]", "The type of the members of a family's languages."),
        ("SetDriven", Builtin::SetDriven, "SetDriven[L]", "The learner that remembers all data."),
        ("Memory", Builtin::Of(Aspect::Memory), "Memory[M]", "A learner's memories, within its invariant."),
        ("Family", Builtin::Of(Aspect::Family), "Family[M]", "The family that a learner is for."),
        ("Hypotheses", Builtin::Of(Aspect::Hypotheses), "Hypotheses[M]", "The family whose indices a learner guesses."),
        ("first_memory", Builtin::Of(Aspect::FirstMemory), "first_memory[M]", "A learner's memory before any round."),
        ("first_guess", Builtin::Of(Aspect::FirstGuess), "first_guess[M]", "A learner's initial hypothesis, if it has one."),
        ("next_memory", Builtin::Of(Aspect::NextMemory), "next_memory[M](m, xs, answers)", "A learner's memory after a round."),
        ("next_guess", Builtin::Of(Aspect::NextGuess), "next_guess[M](m, xs, answers)", "A round's output; undefined for `?`."),
        ("len", Builtin::Length, "len(x)", "The length of a value: letters, digits, or the longest part."),
        ("prefix", Builtin::Prefix, "prefix(x, y)", "The word `y` starts with `x`."),
        ("lex_lt", Builtin::LexLess, "lex_lt(x, y)", "`x` comes before `y` in the dictionary's order."),
        ("lex_le", Builtin::LexLessOrEqual, "lex_le(x, y)", "`x` is `y` or comes before it in the dictionary's order."),
        ("take", Builtin::Take, "take(x, n)", "The first `n` letters of `x`, or all if it is shorter."),
        ("min", Builtin::Min, "min(S)", "The least member of a set, or the least of several values."),
        ("max", Builtin::Max, "max(S)", "The greatest member of a set, or the greatest of several values."),
        ("the", Builtin::The, "the(S)", "The only member of a set."),
        ("size", Builtin::Size, "size(S)", "The number of members, to be compared or taken `% k`."),
        ("finite", Builtin::Finite, "finite(S)", "The set is finite."),
        ("empty", Builtin::Empty, "empty(S)", "The set has no members."),
        ("clique", Builtin::Clique, "clique(S)", "Some infinite sequence of distinct values has every (earlier, later) pair in `S`."),
        ("defined", Builtin::Defined, "defined(t)", "The term has a value."),
    ];

    pub fn named(name: &str) -> Option<Builtin> {
        Self::ALL.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
    }

    /// Its name, and how it is written.
    fn usage(self) -> (&'static str, &'static str) {
        Self::ALL.iter().find(|entry| entry.1 == self).map_or(("", ""), |entry| (entry.0, entry.2))
    }

    pub fn takes_brackets(self) -> bool {
        matches!(self, Builtin::Set | Builtin::Index | Builtin::Domain | Builtin::SetDriven | Builtin::Of(_))
    }
}

impl Checker<'_> {
    /// `builtin[arguments]`.
    pub(super) fn builtin_instance(
        &mut self,
        builtin: Builtin,
        arguments: &[ast::Expr],
        span: Span,
    ) -> Checked<Entity> {
        let set = match (builtin, arguments) {
            (Builtin::Set, [member, most]) => {
                let (member, most) = (self.type_of(member)?, self.bound_on_members(most)?);
                bounded_sets(&member, most, span)?
            }
            (Builtin::Index, [indexed]) => match self.entity(indexed)? {
                Entity::Family(family) => family.indices.clone(),
                Entity::Sequence(sequence) => self.all_numbers(&sequence.table.shape, span),
                other => return Err(self.wrong_entity("a family or a sequence", &other, indexed.span)),
            },
            (Builtin::Domain, [family]) => self.family_of(family)?.domain.clone(),
            (Builtin::SetDriven, [family]) => {
                let family = self.family_of(family)?;
                self.require_learnable(&family, span)?;
                return Ok(Entity::Learner(Pupil::SetDriven(family)));
            }
            (Builtin::Of(Aspect::Family), [learner]) => {
                return Ok(Entity::Family(Arc::clone(self.learner_of(learner)?.family())));
            }
            (Builtin::Of(Aspect::Hypotheses), [learner]) => {
                return Ok(Entity::Family(Arc::clone(self.learner_of(learner)?.hypotheses())));
            }
            (Builtin::Of(aspect), [learner]) => {
                let learner = self.automatic_learner_of(learner)?;
                return self.aspect(aspect, &learner);
            }
            _ => {
                let (name, usage) = builtin.usage();
                let expected = counted(if builtin == Builtin::Set { 2 } else { 1 }, "compile-time argument");
                let message = format!("`{name}` takes {expected}, not {}", arguments.len());
                return Err(Diagnostic::error(message).at(span).hint(format!("write `{usage}`")).into());
            }
        };
        Ok(Entity::Value(Meaning::set(set, span)))
    }

    /// The `k` of `Set[T, k]`.
    fn bound_on_members(&mut self, expression: &ast::Expr) -> Checked<usize> {
        let most = self.constant(expression)?;
        let error = match most.to_usize() {
            Some(most @ ..=MAX_MEMBERS) => return Ok(most),
            _ if most.is_negative() => Diagnostic::error(format!("a set cannot have at most {most} members")),
            _ => Diagnostic::limit(format!("a `Set` value may have at most {MAX_MEMBERS} members")),
        };
        Err(error.at(expression.span).into())
    }

    /// `builtin(values)`.
    pub(super) fn builtin_call(
        &mut self,
        builtin: Builtin,
        values: Vec<Meaning>,
        span: Span,
    ) -> Checked<Meaning> {
        let word = Shape::Word(Alphabet::default());
        let formula = match (builtin, values.as_slice()) {
            (Builtin::Length, [value]) => {
                return Ok(Term::new(TermKind::Length(self.term(value)?), Shape::Len, span).into());
            }
            (Builtin::Take, [whole, length]) => {
                let (whole, length) = (self.fit(whole, &word)?, self.fit(length, &Shape::Len)?);
                let shape = whole.shape.clone();
                return Ok(Term::new(TermKind::Take(whole, length), shape, span).into());
            }
            (Builtin::Min | Builtin::Max | Builtin::The, [set]) => return self.pick(builtin, set, span),
            (Builtin::Min | Builtin::Max, [_, _, ..]) => {
                let set = self.listed(values, span)?;
                return self.pick(builtin, &set, span);
            }
            (Builtin::Size, [set]) => {
                let form = Form::Size(self.set(set)?, set.sketch.most());
                return Ok(Meaning::new(form, Sketch::Integer, span));
            }
            (Builtin::Prefix, [a, b]) => TermKind::Prefix(self.fit(a, &word)?, self.fit(b, &word)?),
            (Builtin::LexLess, [a, b]) => {
                TermKind::Lexicographic(Comparison::Less, self.fit(a, &word)?, self.fit(b, &word)?)
            }
            (Builtin::LexLessOrEqual, [a, b]) => {
                TermKind::Lexicographic(Comparison::LessOrEqual, self.fit(a, &word)?, self.fit(b, &word)?)
            }
            (Builtin::Finite, [set]) => TermKind::Finite(self.set(set)?),
            (Builtin::Empty, [set]) => {
                TermKind::Not(Term::formula(TermKind::AtLeast(self.set(set)?, 1), span))
            }
            (Builtin::Clique, [pairs]) => TermKind::Clique(self.graph(pairs)?),
            (Builtin::Defined, [value]) if value.sketch.is_value() => {
                TermKind::Defined(self.exact_term(value)?)
            }
            (Builtin::Defined, [set]) => {
                return Ok(self.presence(set).unwrap_or_else(|| Term::truth(true, span)).into());
            }
            _ => {
                let (name, usage) = builtin.usage();
                let failure = wrong_count(name, usage.split(',').count(), values.len(), span);
                return Err(failure.map(|error| error.hint(format!("write `{usage}`"))));
            }
        };
        Ok(Term::formula(formula, span).into())
    }

    /// The operand of `clique`.
    fn graph(&mut self, pairs: &Meaning) -> Checked<Set> {
        let set = self.set(pairs)?;
        if matches!(&set.element, Shape::Tuple(parts) if parts.len() == 2 && parts[0].join(&parts[1]).is_some())
        {
            return Ok(set);
        }
        let message = format!(
            "`clique` needs pairs of two values of one shape, but this is {}",
            self.describe(&pairs.sketch)
        );
        Err(Diagnostic::error(message).at(pairs.span).hint("write `clique({ (x, y): (T, T) | ... })`").into())
    }

    /// `min`, `max` or `the` of a set. That of a named type, or of a `Set[T, k]` value, has a declared type.
    fn pick(&mut self, builtin: Builtin, set: &Meaning, span: Span) -> Checked<Meaning> {
        match (self.member_sketch(set)?, &set.form) {
            (Sketch::Any, _) => return Ok(Meaning::undefined(span)),
            (Sketch::Integer, Form::Listed(members)) => return self.pick_integer(builtin, members, span),
            _ => {}
        }
        let (declared, set) = (set.declared.as_ref().and_then(member_type), self.set(set)?);
        let declared =
            declared.or_else(|| self.environment.type_names.contains_key(&set.id).then(|| set.clone()));
        let shape = set.element.clone();
        let kind = match builtin {
            Builtin::Min => TermKind::Min(set),
            Builtin::Max => TermKind::Max(set),
            _ => TermKind::The(set),
        };
        Ok(Meaning::from(Term::new(kind, shape, span)).with_declared(declared))
    }

    /// The same for listed integers, whose result is again an integer that takes its shape from its context.
    fn pick_integer(&mut self, builtin: Builtin, members: &[Meaning], span: Span) -> Checked<Meaning> {
        let constants = members.iter().map(Meaning::constant).collect::<Option<Vec<_>>>().unwrap_or_default();
        match (builtin, constants.iter().min(), constants.iter().max()) {
            (Builtin::Min, Some(&value), _) | (Builtin::Max, _, Some(&value)) => {
                return Ok(Meaning::integer(value.clone(), span));
            }
            _ => {}
        }
        let undefined = Term::new(TermKind::Undefined, Shape::Int, span);
        let mut best = self.term_as(&members[0], &Shape::Int)?;
        for member in &members[1..] {
            let other = self.term_as(member, &Shape::Int)?;
            let (stays, yields) = match builtin {
                Builtin::Min => {
                    (best.compare(Comparison::LessOrEqual, &other), other.compare(Comparison::Less, &best))
                }
                Builtin::Max => {
                    (other.compare(Comparison::LessOrEqual, &best), best.compare(Comparison::Less, &other))
                }
                _ => (best.equals(&other), Term::truth(false, span)),
            };
            best = Term::choice(&stays, &best, &Term::choice(&yields, &other, &undefined));
        }
        Ok(best.into())
    }
}
