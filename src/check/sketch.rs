//! Shapes with holes, and how two of them meet.

use crate::base::{Alphabet, Shape};

/// What is known of an expression's shape before its context is.
#[derive(Clone, Debug)]
pub(super) enum Sketch {
    /// That of `undefined`, and of the members of `{}`.
    Any,
    /// A length or a number.
    Integer,
    /// What a regular expression reads: a word with these letters, or a number's digits.
    Letters(Alphabet),
    /// Neither a tuple nor a set.
    Known(Shape),
    Tuple(Vec<Sketch>),
    Set {
        member: Box<Sketch>,
        /// A bound on its size, if its form gives one.
        most: Option<usize>,
        /// Whether it is a `Set[T, k]` value rather than a set expression.
        is_value: bool,
    },
}

impl From<&Shape> for Sketch {
    fn from(shape: &Shape) -> Sketch {
        match shape {
            Shape::Int => Sketch::Integer,
            Shape::Tuple(parts) => Sketch::Tuple(parts.iter().map(Sketch::from).collect()),
            Shape::Set(member, most) => {
                Sketch::Set { member: Box::new((&**member).into()), most: Some(*most), is_value: true }
            }
            other => Sketch::Known(other.clone()),
        }
    }
}

impl Sketch {
    pub fn set_of(member: Sketch, most: Option<usize>) -> Sketch {
        Sketch::Set { member: Box::new(member), most, is_value: false }
    }

    /// What both can be taken as.
    pub fn unify(&self, other: &Sketch) -> Option<Sketch> {
        use Sketch::*;
        Some(match (self, other) {
            (Any, other) | (other, Any) => other.clone(),
            (Known(a), Known(b)) => Known(a.join(b)?),
            (Integer, other @ (Integer | Known(Shape::Len | Shape::Number(_))))
            | (other @ Known(Shape::Len | Shape::Number(_)), Integer)
            | (Letters(_), other @ Known(Shape::Number(_)))
            | (other @ Known(Shape::Number(_)), Letters(_)) => other.clone(),
            (Letters(a), Letters(b)) => Letters(a.union(b)),
            (Letters(a), Known(Shape::Word(b))) | (Known(Shape::Word(b)), Letters(a)) => {
                Known(Shape::Word(a.union(b)))
            }
            (Tuple(a), Tuple(b)) if a.len() == b.len() => {
                Tuple(a.iter().zip(b).map(|(a, b)| a.unify(b)).collect::<Option<_>>()?)
            }
            (Set { member: a, most: m, is_value: v }, Set { member: b, most: n, is_value: w }) => {
                Set { member: Box::new(a.unify(b)?), most: *m.max(n), is_value: *v || *w }
            }
            (tuple @ Tuple(_), set @ Set { .. }) | (set @ Set { .. }, tuple @ Tuple(_)) => {
                set.unify(&Sketch::set_of(tuple.member()?, None))?
            }
            _ => return None,
        })
    }

    /// Its members' sketch, if it can stand for a set. A tuple of sets stands for their product.
    pub fn member(&self) -> Option<Sketch> {
        match self {
            Sketch::Any => Some(Sketch::Any),
            Sketch::Set { member, .. } => Some((**member).clone()),
            Sketch::Tuple(parts) => {
                parts.iter().map(Sketch::member).collect::<Option<_>>().map(Sketch::Tuple)
            }
            _ => None,
        }
    }

    /// A bound on the size of the set that it stands for.
    pub fn most(&self) -> Option<usize> {
        match self {
            Sketch::Any => Some(0),
            Sketch::Set { most, .. } => *most,
            Sketch::Tuple(parts) => {
                parts.iter().try_fold(1usize, |product, part| product.checked_mul(part.most()?))
            }
            _ => None,
        }
    }

    /// Whether, left to itself, it is a term rather than a set.
    pub fn is_value(&self) -> bool {
        match self {
            Sketch::Set { is_value, .. } => *is_value,
            Sketch::Tuple(parts) => parts.iter().all(Sketch::is_value) || self.member().is_none(),
            _ => true,
        }
    }

    /// Whether it can be a word.
    pub fn is_word(&self) -> bool {
        matches!(self, Sketch::Any | Sketch::Known(Shape::Word(_)))
    }

    /// Whether no context can change how it is read.
    pub fn is_complete(&self) -> bool {
        match self {
            Sketch::Known(_) => true,
            Sketch::Tuple(parts) => parts.iter().all(Sketch::is_complete),
            Sketch::Set { member, is_value, .. } => *is_value && member.is_complete(),
            Sketch::Any | Sketch::Integer | Sketch::Letters(_) => false,
        }
    }

    /// The shape with its holes filled by default; none if it holds a set without a bound.
    pub fn shape(&self) -> Option<Shape> {
        Some(match self {
            Sketch::Any => Shape::Word(Alphabet::default()),
            Sketch::Integer => Shape::Len,
            Sketch::Letters(alphabet) => Shape::Word(alphabet.clone()),
            Sketch::Known(shape) => shape.clone(),
            Sketch::Tuple(parts) => Shape::Tuple(parts.iter().map(Sketch::shape).collect::<Option<_>>()?),
            Sketch::Set { member, most, .. } => Shape::Set(member.shape()?.into(), (*most)?),
        })
    }

    /// How many tracks a value takes, counting a set expression as one member.
    pub fn width(&self) -> usize {
        match self {
            Sketch::Known(shape @ Shape::Enum(_)) => shape.tracks().len(),
            Sketch::Tuple(parts) => parts.iter().map(Sketch::width).fold(0, usize::saturating_add),
            Sketch::Set { member, most: Some(most), is_value: true } => {
                member.width().saturating_mul(*most.max(&1)).saturating_add(1)
            }
            Sketch::Set { member, .. } => member.width(),
            _ => 1,
        }
    }

    /// The first pair of parts that keeps two sketches from meeting.
    pub fn conflict<'s>(&'s self, other: &'s Sketch) -> (&'s Sketch, &'s Sketch) {
        match (self, other) {
            (Sketch::Tuple(a), Sketch::Tuple(b)) if a.len() == b.len() => a
                .iter()
                .zip(b)
                .find(|(a, b)| a.unify(b).is_none())
                .map_or((self, other), |(a, b)| a.conflict(b)),
            (Sketch::Set { member: a, .. }, Sketch::Set { member: b, .. }) => a.conflict(b),
            _ => (self, other),
        }
    }
}
