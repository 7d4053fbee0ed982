//! Shapes: what the checker compares, how values are ordered, and which tracks hold them.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use num_traits::ToPrimitive;

use super::text::listed;
use super::{Alphabet, Direction, Numeration, Value};

/// The form of a value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// The alphabet holds every letter that can occur. Words of different alphabets may meet.
    Word(Alphabet),
    Len,
    Number(Numeration),
    /// An integer with finitely many possible values, such as a constant or a sequence's value.
    /// It has no track, so it is never the shape of a variable, a part or a member.
    Int,
    Bool,
    Tuple(Arc<[Shape]>),
    Enum(Arc<EnumShape>),
    /// At most so many members.
    Set(Arc<Shape>, usize),
}

/// An enum. It is compared by structure, so that a saved automaton still fits its declaration.
#[derive(Debug, PartialEq, Eq)]
pub struct EnumShape {
    pub name: String,
    pub constructors: Vec<Constructor>,
}

impl Hash for EnumShape {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.constructors.len().hash(state);
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Constructor {
    pub name: String,
    pub parts: Vec<Shape>,
}

/// What one track holds: a sequence of symbols, all but finitely many of them 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    /// A word's symbols (see [`Alphabet`]), then zeros.
    Word(Alphabet),
    /// So many ones, then zeros.
    Len,
    /// Greedy digits; the least significant is at position 0.
    Number(Numeration),
    /// One of so many alternatives at position 0, then zeros. It does not count towards a value's length.
    Tag(u32),
}

impl Sort {
    /// Symbols run from 0 to one less than this.
    pub fn symbol_count(&self) -> u32 {
        match self {
            Sort::Word(alphabet) => alphabet.letters().len() as u32 + 1,
            Sort::Len => 2,
            Sort::Number(numeration) => numeration.digit_count(),
            Sort::Tag(count) => *count,
        }
    }
}

impl Shape {
    /// The only shape, or the tuple of several.
    pub fn tuple(mut parts: Vec<Shape>) -> Shape {
        if parts.len() == 1 { parts.remove(0) } else { Shape::Tuple(parts.into()) }
    }

    /// The shapes whose tracks follow the tag, if any: a tuple's parts, the parts of every constructor in
    /// turn, or a set's places for members. Those that a value does not use are all zero.
    pub fn slots(&self) -> Vec<&Shape> {
        match self {
            Shape::Tuple(parts) => parts.iter().collect(),
            Shape::Enum(shape) => shape.constructors.iter().flat_map(|c| &c.parts).collect(),
            Shape::Set(member, most) => vec![member; *most],
            _ => Vec::new(),
        }
    }

    /// The track that comes before those of the slots: the whole of a simple value, or the tag that gives
    /// an enum's constructor or a set's size.
    pub fn own_track(&self) -> Option<Sort> {
        match self {
            Shape::Word(alphabet) => Some(Sort::Word(alphabet.clone())),
            Shape::Len => Some(Sort::Len),
            Shape::Number(numeration) => Some(Sort::Number(numeration.clone())),
            Shape::Bool => Some(Sort::Tag(2)),
            Shape::Enum(shape) => Some(Sort::Tag(shape.constructors.len() as u32)),
            Shape::Set(_, most) => Some(Sort::Tag(*most as u32 + 1)),
            Shape::Int | Shape::Tuple(_) => None,
        }
    }

    /// The tracks that hold a value.
    pub fn tracks(&self) -> Vec<Sort> {
        self.own_track().into_iter().chain(self.slots().into_iter().flat_map(Shape::tracks)).collect()
    }

    /// How an automaton for values of this shape is drawn, saved and counted.
    pub fn direction(&self) -> Direction {
        let tracks = self.tracks();
        let is_msd = |sort: &Sort| matches!(sort, Sort::Number(n) if n.direction() == Direction::Msd);
        if !tracks.is_empty() && tracks.iter().all(is_msd) { Direction::Msd } else { Direction::Lsd }
    }

    /// The least shape that holds the values of both, if they differ only in alphabets and bounds of sets.
    pub fn join(&self, other: &Shape) -> Option<Shape> {
        match (self, other) {
            _ if self == other => Some(self.clone()),
            (Shape::Word(a), Shape::Word(b)) => Some(Shape::Word(a.union(b))),
            (Shape::Tuple(a), Shape::Tuple(b)) if a.len() == b.len() => {
                a.iter().zip(b.iter()).map(|(a, b)| a.join(b)).collect::<Option<_>>().map(Shape::Tuple)
            }
            (Shape::Set(a, m), Shape::Set(b, n)) => Some(Shape::Set(a.join(b)?.into(), *m.max(n))),
            _ => None,
        }
    }

    /// The shape of part `index` of `value`, which has this shape.
    pub fn part(&self, value: &Value, index: usize) -> &Shape {
        match (self, value) {
            (Shape::Tuple(parts), _) => &parts[index],
            (Shape::Enum(shape), Value::Enum(_, constructor, _)) => {
                &shape.constructors[*constructor].parts[index]
            }
            (Shape::Set(member, _), _) => member,
            _ => self,
        }
    }

    /// The language's `len` of a value of this shape.
    pub fn length(&self, value: &Value) -> usize {
        match (self, value) {
            (_, Value::Word(letters)) => letters.len(),
            (Shape::Number(numeration), Value::Int(number)) => numeration.digits(number.magnitude()).len(),
            (_, Value::Int(length)) => length.to_usize().unwrap_or(usize::MAX),
            _ => {
                let parts = value.parts().iter().enumerate();
                parts.map(|(index, part)| self.part(value, index).length(part)).max().unwrap_or(0)
            }
        }
    }

    /// The language's order on values of this shape.
    pub fn compare(&self, a: &Value, b: &Value) -> Ordering {
        let tag = |value: &Value| match value {
            Value::Enum(_, constructor, _) => *constructor,
            other => other.parts().len(),
        };
        match (a, b) {
            (Value::Word(a), Value::Word(b)) => a.len().cmp(&b.len()).then_with(|| a.cmp(b)),
            (Value::Int(a), Value::Int(b)) => a.cmp(b),
            (Value::Bool(a), Value::Bool(b)) => a.cmp(b),
            _ => (self.length(a), tag(a)).cmp(&(self.length(b), tag(b))).then_with(|| {
                let parts = a.parts().iter().zip(b.parts()).enumerate();
                let mut orders = parts.map(|(index, (x, y))| self.part(a, index).compare(x, y));
                orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
            }),
        }
    }
}

/// As messages name it.
impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Shape::Word(_) => f.write_str("word"),
            Shape::Len => f.write_str("Len"),
            Shape::Number(numeration) => numeration.fmt(f),
            Shape::Int => f.write_str("integer"),
            Shape::Bool => f.write_str("Bool"),
            Shape::Tuple(parts) => write!(f, "({})", listed(parts)),
            Shape::Enum(shape) => f.write_str(&shape.name),
            Shape::Set(member, most) => write!(f, "Set[{member}, {most}]"),
        }
    }
}
