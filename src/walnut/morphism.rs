//! Morphisms: their text, their automata, and the values of their images.

use std::collections::{BTreeMap, BTreeSet};

use logos::Logos;
use smallvec::smallvec;

use super::definition::Values;
use super::script::Field;
use crate::base::{Diagnostic, Direction, Edge, Numeration, Result, Shape, State, Table};

pub struct Morphism {
    /// At least one, and none empty.
    pub images: BTreeMap<i64, Vec<i64>>,
}

#[derive(Logos, Clone, Copy, PartialEq)]
#[logos(skip r"[\s,\u{feff}]+")]
enum Token {
    #[token("->")]
    Arrow,
    #[regex(r"[0-9]", |lexer| lexer.slice().parse().ok())]
    #[regex(r"\[\s*[-+]?[0-9]+\s*\]", |lexer| lexer.slice().trim_matches(['[', ']']).trim().parse().ok())]
    Letter(i64),
}

impl Morphism {
    pub fn parse(field: &Field) -> Result<Morphism> {
        let malformed = |span| {
            Diagnostic::error("expected a morphism such as `0->01 1->10`")
                .at(span)
                .hint("a letter is a digit, or an integer in brackets: `[10]`")
        };
        let tokens: Vec<_> = Token::lexer(&field.text).spanned().collect();
        let mut images = BTreeMap::new();
        let mut rest = &tokens[..];
        while let Some((_, range)) = rest.first() {
            let span = field.place(range.clone());
            let [(Ok(Token::Letter(letter)), _), (Ok(Token::Arrow), _), after @ ..] = rest else {
                return Err(malformed(span));
            };
            let mut image = Vec::new();
            rest = after;
            while let [(Ok(Token::Letter(next)), _), after @ ..] = rest
                && !matches!(after, [(Ok(Token::Arrow), _), ..])
            {
                image.push(*next);
                rest = after;
            }
            if image.is_empty() {
                return Err(malformed(span));
            }
            if images.insert(*letter, image).is_some() {
                return Err(Diagnostic::error(format!("the letter {letter} has two images")).at(span));
            }
        }
        if images.is_empty() { Err(malformed(field.span)) } else { Ok(Morphism { images }) }
    }

    /// The length of the longest image.
    pub fn width(&self) -> usize {
        self.images.values().map(Vec::len).max().unwrap_or(0)
    }

    /// The letters, and the automaton in which letter `q` goes on digit `d` to the `d`-th of its image.
    pub fn promote(&self) -> Result<(Vec<i64>, Table)> {
        let letters: Vec<i64> = self.images.keys().copied().collect();
        if letters[0] != 0 || self.images[&0][0] != 0 || self.width() < 2 {
            return Err(Diagnostic::error("this morphism has no fixed point that `promote` can give")
                .hint("its least letter must be 0, with an image that starts with 0 and goes on"));
        }
        let edge = |(digit, letter): (usize, &i64)| {
            let target = letters.binary_search(letter).map_err(|_| no_image(*letter))?;
            Ok(Edge { label: smallvec![smallvec![digit as u32]], target: target as u32 })
        };
        let state = |(&output, image): (&i64, &Vec<i64>)| {
            Ok(State { output, edges: image.iter().enumerate().map(edge).collect::<Result<_>>()? })
        };
        let states = self.images.iter().map(state).collect::<Result<_>>()?;
        let shape = Shape::Number(Numeration::of_base(Direction::Msd, self.width() as i64)?);
        Ok((letters, Table { shape, names: vec!["n".to_owned()], direction: Direction::Msd, states }))
    }

    /// The values of the image of a sequence. It has none where the sequence's letter has no image.
    pub fn image_values(&self, letters: &Values) -> Result<Values> {
        if self.images.values().any(|image| image.len() != self.width()) {
            return Err(Diagnostic::error("`image` needs a morphism whose images have one length"));
        }
        let images: Vec<&Vec<i64>> =
            letters.all.iter().filter_map(|letter| self.images.get(letter)).collect();
        let all: BTreeSet<i64> = images.iter().copied().flatten().copied().collect();
        if all.is_empty() {
            return Err(Diagnostic::error("no value of the sequence has an image"));
        }
        Ok(Values { all, total: letters.total && images.len() == letters.all.len() })
    }
}

fn no_image(letter: i64) -> Diagnostic {
    Diagnostic::error(format!("the letter {letter} has no image"))
        .hint(format!("add `{letter}->...` to the morphism"))
}
