//! Parses a Walnut formula by precedence climbing, resolving its names and numerations on the way.

use std::iter::Peekable;
use std::rc::Rc;
use std::vec;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Zero;

use super::definition::{Definition, Track};
use super::formula::{Application, Connective, Formula, Nature, Predicate, Quantifier, Term, TermKind};
use super::lexer::{Lexeme, Token};
use super::library::{Kind, Library};
use super::variables::Variables;
use crate::base::{Diagnostic, Direction, Numeration, Result, Span, counted};
use crate::syntax::parse_integer;

/// How deep a formula may nest. Its foal form may need two levels for each.
const MAX_DEPTH: usize = crate::syntax::MAX_DEPTH / 2 - 10;

/// Parses the tokens of the formula that lies at `span`.
pub fn parse(lexemes: Vec<Lexeme>, span: Span, library: &mut Library) -> Result<Predicate> {
    let mut parser = Parser {
        lexemes: lexemes.into_iter().peekable(),
        library,
        numeration: Numeration::of_base(Direction::Msd, 2)?,
        last: span,
        depth: 0,
        variables: Variables::default(),
        uses: Vec::new(),
    };
    let formula = parser.climb(Level::Loosest)?.formula()?;
    if parser.peek()?.is_some() {
        return Err(parser.unexpected("an operator"));
    }
    Ok(Predicate { formula, variables: parser.variables, uses: parser.uses })
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Loosest,
    Iff,
    Implies,
    /// `&`, `|` and `^` alike.
    Connective,
    Comparison,
    Sum,
    Product,
}

/// Parentheses hold either, so the grammar cannot tell them apart.
enum Operand {
    Formula(Formula, Span),
    Term(Term),
}

impl Operand {
    fn span(&self) -> Span {
        match self {
            Operand::Formula(_, span) | Operand::Term(Term { span, .. }) => *span,
        }
    }

    fn formula(self) -> Result<Formula> {
        match self {
            Operand::Formula(formula, _) => Ok(formula),
            Operand::Term(term) => Err(Diagnostic::error("expected a formula, found a term").at(term.span)),
        }
    }

    fn term(self) -> Result<Term> {
        match self {
            Operand::Term(term) => Ok(term),
            Operand::Formula(_, span) => Err(Diagnostic::error("expected a term, found a formula")
                .at(span)
                .hint("Walnut's comparisons do not chain: join them with `&`")),
        }
    }
}

struct Parser<'a, 'h> {
    lexemes: Peekable<vec::IntoIter<Lexeme>>,
    library: &'a mut Library<'h>,
    /// Set by `?`, up to the end of the enclosing bracket or argument.
    numeration: Numeration,
    /// The place of the last token taken.
    last: Span,
    depth: usize,
    variables: Variables,
    uses: Vec<Rc<Definition>>,
}

impl Parser<'_, '_> {
    /// An operand with all the operators after it that are tighter than `around`.
    fn climb(&mut self, around: Level) -> Result<Operand> {
        let depth = self.depth;
        self.descend()?;
        let mut left = self.operand()?;
        let mut previous = None;
        loop {
            let level = match self.peek()? {
                Some(Token::Connective(Connective::Iff)) => Level::Iff,
                Some(Token::Connective(Connective::Implies)) => Level::Implies,
                Some(Token::Connective(_)) => Level::Connective,
                Some(Token::Comparison(_)) => Level::Comparison,
                Some(Token::Symbol('+' | '-')) => Level::Sum,
                Some(Token::Symbol('*' | '/')) => Level::Product,
                _ => Level::Loosest,
            };
            let Some(operator) = self.lexemes.next_if(|_| level > around) else { break };
            self.last = operator.span;
            let extends = previous.is_some_and(|(earlier, token)| match level {
                Level::Sum => earlier == level,
                Level::Iff | Level::Connective => token == operator.token,
                _ => false,
            });
            if previous.is_some() && !extends {
                self.descend()?;
            }
            previous = Some((level, operator.token));
            let numeration = self.numeration.clone();
            let right = self.climb(level)?;
            left = self.apply(left, &operator, right, numeration)?;
        }
        self.depth = depth;
        Ok(left)
    }

    fn descend(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(Diagnostic::limit(format!(
                "this formula is nested more than {MAX_DEPTH} levels deep"
            ))
            .at(self.last));
        }
        Ok(())
    }

    fn apply(
        &mut self,
        left: Operand,
        operator: &Lexeme,
        right: Operand,
        numeration: Numeration,
    ) -> Result<Operand> {
        let span = left.span().to(right.span());
        if let Token::Connective(connective) = operator.token {
            let mut operands = match left.formula()? {
                Formula::Connect(same, operands) if same == connective && same != Connective::Implies => {
                    operands
                }
                other => vec![other],
            };
            operands.push(right.formula()?);
            return Ok(Operand::Formula(Formula::Connect(connective, operands), span));
        }
        let (left, right, track) = (left.term()?, right.term()?, Track::fixed(numeration));
        self.variables.read(&left, &track, left.span)?;
        self.variables.read(&right, &track, right.span)?;
        Ok(match operator.token {
            Token::Comparison(comparison) => {
                Operand::Formula(Formula::Compare(left, comparison, right), span)
            }
            _ => Operand::Term(
                arithmetic(left, &operator.text, right, track.numeration).map_err(|error| error.at(span))?,
            ),
        })
    }

    fn operand(&mut self) -> Result<Operand> {
        let starts_operand = |token| match token {
            Token::Symbol(symbol) => matches!(symbol, '(' | '_'),
            token => !matches!(token, Token::Connective(_) | Token::Comparison(_)),
        };
        let first = self.take(starts_operand, "a formula or a term")?;
        let term = |kind, nature| Operand::Term(Term { kind, nature, span: first.span });
        let formula = match first.token {
            Token::Symbol('(') => {
                let mut inner = self.enclosed()?;
                self.expect(')')?;
                let (Operand::Formula(_, span) | Operand::Term(Term { span, .. })) = &mut inner;
                *span = first.span.to(self.last);
                return Ok(inner);
            }
            Token::Symbol(_) => return self.negation(first.span).map(Operand::Term),
            Token::Integer => {
                let digits: String = first.text.trim_start_matches('@').split_whitespace().collect();
                let value: BigInt = parse_integer(&digits, first.span)?;
                return Ok(term(
                    TermKind::Integer(value.clone()),
                    Nature::Constant(value, self.numeration.clone()),
                ));
            }
            Token::Name if self.peek()? == Some(Token::Symbol('[')) => {
                let application = self.application(Kind::Sequence, &first)?;
                let span = application.span;
                return Ok(Operand::Term(Term {
                    kind: TermKind::Value(application),
                    nature: Nature::Output,
                    span,
                }));
            }
            Token::Name => {
                let variable = self.variables.mention(&first.name().text);
                return Ok(term(TermKind::Variable(variable), Nature::Variable(variable)));
            }
            Token::Predicate => Formula::Call(self.application(Kind::Predicate, &first)?),
            Token::Not => Formula::Not(Box::new(self.climb(Level::Connective)?.formula()?)),
            Token::Quantifier(quantifier) => self.quantified(quantifier)?,
            _ => {
                return Err(Diagnostic::error("the reversal of an automaton has no foal form")
                    .at(first.span)
                    .hint("reversal is not first-order; state the formula in the other direction instead"));
            }
        };
        Ok(Operand::Formula(formula, first.span.to(self.last)))
    }

    fn negation(&mut self, sign: Span) -> Result<Term> {
        let track = Track::fixed(self.numeration.clone());
        let operand = self.climb(Level::Product)?.term()?;
        self.variables.read(&operand, &track, operand.span)?;
        let nature = match &operand.nature {
            Nature::Constant(value, _) => Nature::Constant(-value, track.numeration),
            Nature::Output => Nature::Output,
            _ => Nature::Number(track.numeration),
        };
        Ok(Term { span: sign.to(operand.span), kind: TermKind::Negate(Box::new(operand)), nature })
    }

    fn quantified(&mut self, quantifier: Quantifier) -> Result<Formula> {
        let mut bound = Vec::new();
        while bound.is_empty() || self.skip(',')? {
            let name = self.take(|token| token == Token::Name, "a variable")?;
            bound.push(self.variables.bind(&name.name().text));
        }
        let body = self.climb(Level::Loosest)?.formula()?;
        bound.iter().for_each(|&variable| self.variables.unbind(variable));
        Ok(Formula::Quantified(quantifier, bound, Box::new(body)))
    }

    fn application(&mut self, kind: Kind, name: &Lexeme) -> Result<Application> {
        let definition = self.library.definition(kind, &name.name())?;
        self.uses.push(definition.clone());
        let mut application =
            Application { definition, arguments: Vec::new(), conditions: Vec::new(), span: name.span };
        if kind == Kind::Sequence {
            while self.skip('[')? {
                self.argument(&mut application)?;
                self.expect(']')?;
            }
        } else {
            self.expect('(')?;
            while !self.skip(')')? {
                if !application.arguments.is_empty() {
                    self.take(|token| token == Token::Symbol(','), "`,` or `)`")?;
                }
                self.argument(&mut application)?;
            }
        }
        application.span = name.span.to(self.last);
        let (wanted, given) = (application.definition.tracks.len(), application.arguments.len());
        if wanted != given {
            let message =
                format!("`{}` takes {}, but is given {given}", name.name().text, counted(wanted, "number"));
            return Err(Diagnostic::error(message).at(application.span));
        }
        self.variables.pass(&application.arguments, &application.definition.tracks)?;
        Ok(application)
    }

    fn argument(&mut self, application: &mut Application) -> Result<()> {
        let mark = self.variables.mark();
        application.arguments.push(match self.enclosed()? {
            Operand::Term(term) => term,
            Operand::Formula(formula, span) => {
                let variable = self.variables.only_free_since(mark).ok_or_else(|| {
                    Diagnostic::error("a formula that stands for a number needs exactly one free variable")
                        .at(span)
                })?;
                application.conditions.push(formula);
                Term { kind: TermKind::Variable(variable), nature: Nature::Variable(variable), span }
            }
        });
        Ok(())
    }

    /// What stands in brackets or as one argument, where a `?` ends.
    fn enclosed(&mut self) -> Result<Operand> {
        let outer = self.numeration.clone();
        let inner = self.climb(Level::Loosest)?;
        self.numeration = outer;
        Ok(inner)
    }

    /// The next token, after obeying each `?` before it.
    fn peek(&mut self) -> Result<Option<Token>> {
        while let Some(setting) = self.lexemes.next_if(|lexeme| lexeme.token == Token::Numeration) {
            self.numeration = self.library.numeration(&setting.name())?;
        }
        Ok(self.lexemes.peek().map(|lexeme| lexeme.token))
    }

    fn take(&mut self, wanted: impl Fn(Token) -> bool, description: &str) -> Result<Lexeme> {
        self.peek()?;
        let lexeme = self
            .lexemes
            .next_if(|lexeme| wanted(lexeme.token))
            .ok_or_else(|| self.unexpected(description))?;
        self.last = lexeme.span;
        Ok(lexeme)
    }

    fn expect(&mut self, symbol: char) -> Result<()> {
        self.take(|token| token == Token::Symbol(symbol), &format!("`{symbol}`")).map(drop)
    }

    /// Takes the symbol if it is the very next token.
    fn skip(&mut self, symbol: char) -> Result<bool> {
        let is_next = self.lexemes.peek().is_some_and(|lexeme| lexeme.token == Token::Symbol(symbol));
        is_next.then(|| self.expect(symbol)).transpose().map(|taken| taken.is_some())
    }

    fn unexpected(&mut self, expected: &str) -> Diagnostic {
        let Some(found) = self.lexemes.peek() else {
            return Diagnostic::error(format!("expected {expected} before the formula ends")).at(self.last);
        };
        let error = Diagnostic::error(format!("expected {expected}, found `{}`", found.text)).at(found.span);
        match found.token {
            Token::Symbol('-') => error.hint("Walnut negates with `_`"),
            Token::Symbol('[') | Token::Quantifier(_) => {
                error.hint("a leading `A`, `E` or `I` is a quantifier; write such a sequence as `.AB[n]`")
            }
            _ => error,
        }
    }
}

fn arithmetic(left: Term, operator: &str, right: Term, numeration: Numeration) -> Result<Term> {
    let not_automatic =
        |message| Diagnostic::error(message).hint("it must be a constant or a sequence's value");
    let nature = match (operator, &left.nature, &right.nature) {
        ("*", ..) if left.has_variable() && right.has_variable() => {
            return Err(not_automatic("neither factor of this product is constant"));
        }
        ("/", ..) if right.has_variable() => return Err(not_automatic("this divisor holds a variable")),
        ("/", _, Nature::Constant(divisor, _)) if divisor.is_zero() => {
            return Err(Diagnostic::error("division by 0"));
        }
        (_, Nature::Constant(left, _), Nature::Constant(right, _)) => {
            let value = match operator {
                "+" => left + right,
                "-" => left - right,
                "*" => left * right,
                _ => left.div_floor(right),
            };
            Nature::Constant(value, numeration)
        }
        _ if left.has_variable() || right.has_variable() => Nature::Number(numeration),
        _ => Nature::Output,
    };
    let span = left.span.to(right.span);
    let kind = match (operator, left) {
        ("*", left) => TermKind::Product(Box::new(left), Box::new(right)),
        ("/", left) => TermKind::Quotient(Box::new(left), Box::new(right)),
        (_, Term { kind: TermKind::Sum(mut operands), .. }) => {
            operands.push((operator == "-", right));
            TermKind::Sum(operands)
        }
        (_, left) => TermKind::Sum(vec![(false, left), (operator == "-", right)]),
    };
    Ok(Term { kind, nature, span })
}
