//! The values of terms.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use super::{Answer, Plain, Unsettled, fits};
use crate::base::{Shape, Value, Word};
use crate::ir::{Function, Term, TermKind};

/// What is built on an undefined term is undefined.
macro_rules! defined {
    ($answer:expr) => {
        match $answer? {
            Some(value) => value,
            None => return Ok(None),
        }
    };
}

impl Plain {
    /// None if the term is undefined.
    pub fn value(&mut self, term: &Term) -> Answer<Option<Value>> {
        Ok(self.exact(term)?.filter(|value| fits(&term.shape, value)))
    }

    /// The value of an operand of arithmetic or of a comparison, which may be negative.
    pub(super) fn exact(&mut self, term: &Term) -> Answer<Option<Value>> {
        self.spend(1)?;
        Ok(match &term.kind {
            TermKind::Var(var) => {
                Some(self.bindings.get(var).and_then(|own| own.last()).ok_or(Unsettled)?.clone())
            }
            TermKind::Value(value) => Some(value.clone()),
            TermKind::Undefined => None,
            TermKind::If(condition, a, b) => {
                let chosen = if self.holds(condition)? { a } else { b };
                self.value(chosen)?.filter(|value| fits(&term.shape, value))
            }
            TermKind::Otherwise(first, second) => match self.value(first)? {
                None => self.value(second)?,
                value => value,
            }
            .filter(|value| fits(&term.shape, value)),
            TermKind::Call(function, arguments) => {
                let arguments = defined!(self.values(arguments));
                self.call(function, &arguments)?
            }
            TermKind::Min(set) => match self.listing(set)? {
                listing if listing.members.is_empty() => listing.whole().map(|_| None)?,
                listing => listing.members.into_iter().next(),
            },
            TermKind::Max(set) => self.listing(set)?.whole()?.pop(),
            TermKind::The(set) => self.at_most(set, 1)?.and_then(|mut members| members.pop()),
            TermKind::Collect(set) => {
                let Shape::Set(_, most) = term.shape else { return Err(Unsettled) };
                Some(Value::Set(defined!(self.at_most(set, most)).into()))
                    .filter(|set| fits(&term.shape, set))
            }
            TermKind::SizeModulo(set, modulus) => {
                Some(Value::int(self.listing(set)?.whole()?.len() as u64 % modulus))
            }

            TermKind::Tuple(parts) => Some(Value::Tuple(defined!(self.values(parts)).into())),
            TermKind::Part(whole, index) => Some(defined!(self.value(whole)).parts()[*index].clone()),
            TermKind::Construct(tag, parts) => {
                let Shape::Enum(shape) = &term.shape else { return Err(Unsettled) };
                let value = Value::Enum(shape.clone(), *tag, defined!(self.values(parts)).into());
                Some(value).filter(|value| fits(&term.shape, value))
            }
            TermKind::Field(whole, tag, index) => match self.value(whole)? {
                Some(Value::Enum(_, own, parts)) if own == *tag => Some(parts[*index].clone()),
                _ => None,
            },

            TermKind::Concat(before, word, after) => {
                Some(Value::Word([&before[..], &defined!(self.word(word)), after].concat().into()))
            }
            TermKind::At(word, position) => {
                let (word, position) = (defined!(self.word(word)), defined!(self.position(position)));
                word.get(position).map(|&letter| Value::Word([letter].into()))
            }
            TermKind::Take(word, count) => {
                let (word, count) = (defined!(self.word(word)), defined!(self.position(count)));
                Some(Value::Word(word.iter().copied().take(count).collect()))
            }
            TermKind::Length(inner) => match inner.shape.length(&defined!(self.value(inner))) {
                usize::MAX => return Err(Unsettled),
                length => Some(Value::int(length)),
            },

            TermKind::Sum(operands) => {
                let mut sum = BigInt::zero();
                for (factor, operand) in operands {
                    sum += factor * defined!(self.integer(operand));
                }
                Some(Value::Int(sum))
            }
            TermKind::Product(a, b) => {
                Some(Value::Int(defined!(self.integer(a)) * defined!(self.integer(b))))
            }
            TermKind::Quotient(a, b) | TermKind::Remainder(a, b) => {
                let (a, b) = (defined!(self.integer(a)), defined!(self.integer(b)));
                let is_quotient = matches!(term.kind, TermKind::Quotient(..));
                (!b.is_zero())
                    .then(|| Value::Int(if is_quotient { a.div_floor(&b) } else { a.mod_floor(&b) }))
            }
            TermKind::Index(sequence, indices) => {
                let (table, index) = (&sequence.table, Value::tuple(defined!(self.values(indices))));
                if !fits(&table.shape, &index) {
                    return Ok(None);
                }
                self.outputs(table, &table.shape, &index)?.first().map(|&output| Value::int(output))
            }
            _ => Some(Value::Bool(self.holds(term)?)),
        })
    }

    /// None if any is undefined.
    pub(super) fn values(&mut self, terms: &[Term]) -> Answer<Option<Vec<Value>>> {
        terms.iter().map(|term| self.value(term)).collect()
    }

    pub(super) fn word(&mut self, term: &Term) -> Answer<Option<Word>> {
        let Some(Value::Word(word)) = self.value(term)? else { return Ok(None) };
        self.spend(word.len() / 16)?;
        Ok(Some(word))
    }

    fn integer(&mut self, term: &Term) -> Answer<Option<BigInt>> {
        let Some(Value::Int(number)) = self.exact(term)? else { return Ok(None) };
        Ok(Some(number))
    }

    fn position(&mut self, term: &Term) -> Answer<Option<usize>> {
        let number = self.integer(term)?.filter(|number| !number.is_negative());
        Ok(number.map(|number| number.to_usize().unwrap_or(usize::MAX)))
    }

    fn call(&mut self, function: &Function, arguments: &[Value]) -> Answer<Option<Value>> {
        let result = self.within(&function.parameters, arguments, |plain| {
            let value = defined!(plain.value(&function.body));
            Ok(plain.contains(&function.result, &value)?.then_some(value))
        });
        Ok(result?.flatten())
    }
}
