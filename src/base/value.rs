//! The values that terms denote, and how they are written.

use std::fmt;
use std::sync::Arc;

use num_bigint::BigInt;

use super::text::listed;
use super::{EnumShape, Letter};

/// A word. Shared, so that learners copy data in constant time.
pub type Word = Arc<[Letter]>;

/// A value. Its length and order depend on its shape: see [`Shape::compare`](super::Shape::compare).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Word(Word),
    /// A length, a number of any numeration, or a plain integer. Only the last can be negative.
    Int(BigInt),
    Bool(bool),
    Tuple(Arc<[Value]>),
    /// A constructor of the enum, by its position, with its parts.
    Enum(Arc<EnumShape>, usize, Arc<[Value]>),
    /// Distinct members, ascending.
    Set(Arc<[Value]>),
}

impl Value {
    /// Equality within one shape, which takes no time for a value that was merely copied.
    #[inline]
    pub fn is_same(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Word(a), Value::Word(b)) => Arc::ptr_eq(a, b) || a == b,
            (Value::Tuple(a), Value::Tuple(b)) | (Value::Set(a), Value::Set(b)) => {
                Arc::ptr_eq(a, b) || a == b
            }
            (Value::Enum(_, i, a), Value::Enum(_, j, b)) if i == j && Arc::ptr_eq(a, b) => true,
            (Value::Bool(a), Value::Bool(b)) => a == b,
            _ => self == other,
        }
    }

    /// The word with one letter for each character.
    pub fn word(characters: &str) -> Value {
        Value::Word(characters.chars().map(Letter::from).collect())
    }

    pub fn int(number: impl Into<BigInt>) -> Value {
        Value::Int(number.into())
    }

    /// The only value, or the tuple of several.
    pub fn tuple(mut parts: Vec<Value>) -> Value {
        if parts.len() == 1 { parts.remove(0) } else { Value::Tuple(parts.into()) }
    }

    /// The parts of a tuple or constructor, or the members of a set.
    pub fn parts(&self) -> &[Value] {
        match self {
            Value::Tuple(parts) | Value::Enum(_, _, parts) | Value::Set(parts) => parts,
            Value::Word(_) | Value::Int(_) | Value::Bool(_) => &[],
        }
    }
}

/// As a literal of the language.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Word(letters) => {
                f.write_str("\"")?;
                letters.iter().try_for_each(|letter| letter.fmt(f))?;
                f.write_str("\"")
            }
            Value::Int(number) => number.fmt(f),
            Value::Bool(truth) => truth.fmt(f),
            Value::Tuple(parts) => write!(f, "({})", listed(parts)),
            Value::Set(members) => write!(f, "{{{}}}", listed(members)),
            Value::Enum(shape, index, parts) if parts.is_empty() => shape.constructors[*index].name.fmt(f),
            Value::Enum(shape, index, parts) => {
                write!(f, "{}({})", shape.constructors[*index].name, listed(parts))
            }
        }
    }
}
