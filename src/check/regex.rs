//! Regular expressions: their width, their letters, and what they may read.

use std::sync::Arc;

use super::meaning::{Form, Meaning};
use super::sketch::Sketch;
use super::{Checked, Checker, counted};
use crate::base::{Diagnostic, Direction, Letter, Shape, Span};
use crate::ir::{Class, Regex};
use crate::syntax::ast::{self, RegexKind};

pub(super) fn meaning(regex: &ast::Regex, span: Span) -> Checked<Meaning> {
    let mut survey = Survey::default();
    let regex = survey.convert(regex)?;
    let mut tracks: Vec<Sketch> =
        survey.letters.into_iter().map(|letters| Sketch::Letters(letters.into_iter().collect())).collect();
    let member = match tracks.len() {
        0 => Sketch::Letters(Default::default()),
        1 => tracks.remove(0),
        _ => Sketch::Tuple(tracks),
    };
    Ok(Meaning::with_wildcard(
        Form::Regex(Arc::new(regex)),
        Sketch::set_of(member, None),
        survey.wildcard,
        span,
    ))
}

/// What has been met on the way through a regular expression.
#[derive(Default)]
struct Survey {
    first_column: Option<Span>,
    /// By track.
    letters: Vec<Vec<Letter>>,
    wildcard: Option<Span>,
}

impl Survey {
    fn convert(&mut self, regex: &ast::Regex) -> Checked<Regex> {
        let mut all =
            |parts: &[ast::Regex]| parts.iter().map(|part| self.convert(part)).collect::<Checked<_>>();
        Ok(match &regex.kind {
            RegexKind::Sequence(parts) => Regex::Sequence(all(parts)?),
            RegexKind::Choice(branches) => Regex::Choice(all(branches)?),
            RegexKind::Repeat(body, least, most) => {
                Regex::Repeat(Box::new(self.convert(body)?), *least, *most)
            }
            RegexKind::Column(classes) => Regex::Column(self.column(classes, regex.span)?),
        })
    }

    fn column(&mut self, classes: &[ast::Class], span: Span) -> Checked<Vec<Class>> {
        if self.first_column.is_none() {
            self.letters = vec![Vec::new(); classes.len()];
        }
        let first = *self.first_column.get_or_insert(span);
        if classes.len() != self.letters.len() {
            return Err(Diagnostic::error(format!(
                "this reads {}, but the expression began with {}",
                counted(classes.len(), "track"),
                self.letters.len()
            ))
            .at(span)
            .label(first, "the first column")
            .hint("give every column a letter for each track, and `_` where a word has ended")
            .into());
        }
        let converted = classes.iter().zip(&mut self.letters).map(|(class, met)| match class {
            ast::Class::Letters(letters) => {
                met.extend(letters);
                Class::Letters(letters.clone())
            }
            ast::Class::Except(letters) => {
                self.wildcard.get_or_insert(span);
                Class::Except(letters.clone())
            }
            ast::Class::Padding => Class::Padding,
        });
        Ok(converted.collect())
    }
}

impl Checker<'_> {
    /// The shape of what a regular expression matches, where it is tested against values of shape `context`.
    pub(super) fn regex_element(&self, meaning: &Meaning, context: &Shape) -> Checked<Shape> {
        let (own, tested) = match (self.member_sketch(meaning)?, context) {
            (Sketch::Tuple(own), Shape::Tuple(tested)) => (own, tested.to_vec()),
            (own, tested) => (vec![own], vec![tested.clone()]),
        };
        one_direction(&tested, "columns", meaning.span)?;
        let tracks = own.iter().zip(tested).map(|(own, tested)| match (own, &tested) {
            (Sketch::Letters(alphabet), Shape::Word(more)) if meaning.wildcard.is_some() => {
                Ok(Shape::Word(alphabet.union(more)))
            }
            (Sketch::Letters(alphabet), Shape::Word(_)) => Ok(Shape::Word(alphabet.clone())),
            (Sketch::Letters(alphabet), _) => {
                match alphabet.letters().iter().find(|letter| letter.name().parse::<u32>().is_err()) {
                    None => Ok(tested),
                    Some(letter) => Err(Diagnostic::error(format!(
                        "`{letter}` is no digit, and this expression reads a number"
                    ))
                    .at(meaning.span)
                    .hint("a digit above 9 is written `<10>`")
                    .into()),
                }
            }
            _ => Ok(tested),
        });
        Ok(Shape::tuple(tracks.collect::<Checked<_>>()?))
    }
}

/// Tracks that are read together, by what `reader` names, must share a direction.
pub(super) fn one_direction(tracks: &[Shape], reader: &str, span: Span) -> Checked<()> {
    let has = |direction| tracks.iter().any(|track| track.direction() == direction);
    if !(has(Direction::Msd) && has(Direction::Lsd)) {
        return Ok(());
    }
    Err(Diagnostic::error(format!(
        "{reader} cannot read an msd number together with an lsd number or a word"
    ))
    .at(span)
    .note("that would be reversal, which is not automatic")
    .hint("give all tracks one direction, as with `Lsd[2]`; words count as lsd")
    .into())
}
