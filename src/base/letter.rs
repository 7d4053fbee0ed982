//! Letters and alphabets.

use std::cmp::Ordering;
use std::fmt;
use std::sync::{Arc, LazyLock, PoisonError, RwLock};

use rustc_hash::FxHashMap;

/// One character, or a name such as `<SYN>`. Ordered by the length of the name, then by code point.
///
/// A character is its code point. Longer names are interned for the life of the process, above all
/// code points, so that a word is a flat array of integers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Letter(u32);

const FIRST_NAME: u32 = char::MAX as u32 + 1;

#[derive(Default)]
struct Names {
    list: Vec<Arc<str>>,
    letters: FxHashMap<Arc<str>, Letter>,
}

static NAMES: LazyLock<RwLock<Names>> = LazyLock::new(RwLock::default);

impl Letter {
    /// The letter of that name; a name of one character is that character.
    pub fn named(name: &str) -> Letter {
        if let Ok(character) = name.parse::<char>() {
            return character.into();
        }
        let mut names = NAMES.write().unwrap_or_else(PoisonError::into_inner);
        if let Some(&letter) = names.letters.get(name) {
            return letter;
        }
        let letter = Letter(FIRST_NAME + names.list.len() as u32);
        let name: Arc<str> = name.into();
        names.list.push(name.clone());
        names.letters.insert(name, letter);
        letter
    }

    /// The letter that writes a digit: `7`, or `<10>`.
    pub fn digit(digit: u32) -> Letter {
        Letter::named(&digit.to_string())
    }

    pub fn as_char(self) -> Option<char> {
        char::from_u32(self.0)
    }

    /// The name, without brackets or escapes.
    pub fn name(self) -> String {
        match self.as_char() {
            Some(character) => character.into(),
            None => {
                let names = NAMES.read().unwrap_or_else(PoisonError::into_inner);
                names.list[(self.0 - FIRST_NAME) as usize].to_string()
            }
        }
    }

    /// As a regular expression writes it, in a place where the characters of `special` need a backslash.
    pub fn in_regex(self, special: &str) -> String {
        match self.as_char() {
            Some(_) => escaped(&self.name(), special),
            None => format!("<{}>", escaped(&self.name(), ">,")),
        }
    }

    /// Ascending letters as they stand between the brackets of a class. Four consecutive characters or more
    /// become a range.
    pub fn in_class(letters: &[Letter]) -> String {
        let member = |letter: &Letter| letter.in_regex("[]^-");
        let written = |run: &[Letter]| match run {
            [first, _, _, .., last] => format!("{}-{}", member(first), member(last)),
            _ => run.iter().map(member).collect(),
        };
        letters.chunk_by(|a, b| b.0 < FIRST_NAME && a.0 + 1 == b.0).map(written).collect()
    }
}

/// With a backslash before what needs one anywhere between quotes, and before the characters of `special`.
fn escaped(name: &str, special: &str) -> String {
    let mut text = String::new();
    for character in name.chars() {
        text.extend((matches!(character, '"' | '\\' | '<') || special.contains(character)).then_some('\\'));
        text.push(character);
    }
    text
}

impl From<char> for Letter {
    fn from(character: char) -> Letter {
        Letter(character.into())
    }
}

impl Ord for Letter {
    #[inline]
    fn cmp(&self, other: &Letter) -> Ordering {
        if self.0 < FIRST_NAME || other.0 < FIRST_NAME || self == other {
            return self.0.cmp(&other.0);
        }
        let key = |letter: &Letter| (letter.name().chars().count(), letter.name());
        key(self).cmp(&key(other))
    }
}

impl PartialOrd for Letter {
    fn partial_cmp(&self, other: &Letter) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// As written inside a word literal.
impl fmt::Display for Letter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.as_char() {
            Some(special @ ('"' | '\\' | '<')) => write!(f, "\\{special}"),
            Some(character) => write!(f, "{character}"),
            None => write!(f, "<{}>", escaped(&self.name(), ">")),
        }
    }
}

impl fmt::Debug for Letter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A finite set of letters, ascending. On a track, symbol 0 is padding and symbol `i + 1` is letter `i`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Alphabet(Arc<[Letter]>);

impl Alphabet {
    #[inline]
    pub fn letters(&self) -> &[Letter] {
        &self.0
    }

    /// The symbol of `letter` on a track over this alphabet.
    #[inline]
    pub fn symbol(&self, letter: Letter) -> Option<u32> {
        let guess = letter.0.wrapping_sub(self.0.first()?.0);
        if self.0.get(guess as usize) == Some(&letter) {
            return Some(guess + 1);
        }
        let index = match self.0.len() {
            ..=32 => self.0.iter().position(|&other| other == letter),
            _ => self.0.binary_search(&letter).ok(),
        };
        index.map(|index| index as u32 + 1)
    }

    /// Appends the symbols of a word. False if it has a letter that this alphabet lacks.
    #[inline]
    pub fn spell(&self, word: &[Letter], symbols: &mut Vec<u32>) -> bool {
        let (start, count) = (symbols.len(), self.0.len() as u32);
        match (self.0.first(), self.0.last()) {
            // Consecutive characters, as most alphabets are, need no look-up.
            (Some(first), Some(last)) if last.0 < FIRST_NAME && last.0 - first.0 + 1 == count => {
                symbols.extend(word.iter().map(|letter| letter.0.wrapping_sub(first.0).wrapping_add(1)));
            }
            _ => symbols.extend(word.iter().map(|&letter| self.symbol(letter).unwrap_or(0))),
        }
        symbols[start..].iter().fold(true, |fits, symbol| fits & (symbol.wrapping_sub(1) < count))
    }

    /// The letter of a symbol; none for padding.
    #[inline]
    pub fn letter(&self, symbol: u32) -> Option<Letter> {
        self.0.get(symbol.wrapping_sub(1) as usize).copied()
    }

    pub fn union(&self, other: &Alphabet) -> Alphabet {
        if self == other { self.clone() } else { self.0.iter().chain(&*other.0).copied().collect() }
    }
}

impl FromIterator<Letter> for Alphabet {
    fn from_iter<I: IntoIterator<Item = Letter>>(letters: I) -> Alphabet {
        let mut letters: Vec<Letter> = letters.into_iter().collect();
        letters.sort_unstable_by_key(|letter| letter.0);
        letters.dedup();
        letters.sort_unstable();
        Alphabet(letters.into())
    }
}
