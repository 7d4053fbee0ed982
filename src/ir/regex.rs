//! Regular expressions over columns of letters.

use crate::base::Letter;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Regex {
    /// One column, with a class for each track. A plain letter is a column of one.
    Column(Vec<Class>),
    /// With no parts, the empty word.
    Sequence(Vec<Regex>),
    /// With no branches, nothing.
    Choice(Vec<Regex>),
    /// At least so many times, and at most so many.
    Repeat(Box<Regex>, u32, Option<u32>),
}

/// What one track may show. On a number's track the letters are digits: see [`Letter::digit`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Letters(Vec<Letter>),
    /// Any letter of the track but these.
    Except(Vec<Letter>),
    /// What follows a word's end.
    Padding,
}
