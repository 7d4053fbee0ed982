//! Sketches in words, and why two of them do not meet.

use super::Checker;
use super::sketch::Sketch;
use crate::base::{Diagnostic, Shape, Span};

impl Checker<'_> {
    /// `a word`, `a set of lengths`.
    pub(super) fn describe(&self, sketch: &Sketch) -> String {
        let noun = self.noun(sketch, "");
        format!("{} {noun}", if noun.starts_with(['i', 'u']) { "an" } else { "a" })
    }

    /// Without an article. `s` is the ending of the plural, or empty.
    pub(super) fn noun(&self, sketch: &Sketch, s: &str) -> String {
        match sketch {
            Sketch::Any => format!("undefined value{s}"),
            Sketch::Integer => format!("integer{s}"),
            Sketch::Letters(_) | Sketch::Known(Shape::Word(_)) => format!("word{s}"),
            Sketch::Known(Shape::Len) => format!("length{s}"),
            Sketch::Known(Shape::Bool) => format!("truth value{s}"),
            Sketch::Known(shape @ Shape::Number(_)) => format!("number{s} of `{}`", self.shape_name(shape)),
            Sketch::Known(shape) => format!("value{s} of `{shape}`"),
            Sketch::Tuple(parts) => {
                let kind = match parts.len() {
                    2 => format!("pair{s}"),
                    3 => format!("triple{s}"),
                    count => return format!("tuple{s} of {count} parts"),
                };
                let parts: Vec<String> = parts.iter().map(|part| self.noun(part, "")).collect();
                format!("{kind} ({})", parts.join(", "))
            }
            Sketch::Set { member, .. } if matches!(**member, Sketch::Any) => format!("set{s}"),
            Sketch::Set { member, .. } => format!("set{s} of {}", self.noun(member, "s")),
        }
    }

    /// An error about two sketches that do not meet, with the reason and what to write instead.
    pub(super) fn mismatch(&self, message: String, a: &Sketch, b: &Sketch, span: Span) -> Diagnostic {
        use Shape::{Enum, Len, Number, Word};
        use Sketch::{Integer, Known, Letters, Set, Tuple};
        let error = Diagnostic::error(message).at(span);
        match a.conflict(b) {
            (Known(Number(_)), Known(Number(_))) => error
                .note("relating numbers of two numerations is not automatic")
                .hint("use one numeration for both; their lengths, `len(m)` and `len(n)`, can be compared"),
            (Known(Number(_)), Known(Len)) | (Known(Len), Known(Number(_))) => error
                .note("relating a number's value to a length is not automatic")
                .hint("`len(n)`, the count of a number's digits, is a length"),
            (Known(Enum(a)), Known(Enum(b))) => error
                .note(format!("`{}` and `{}` are different enums", a.name, b.name))
                .hint("convert one to the other with a `match`"),
            (Letters(_), Integer | Known(Len)) | (Integer | Known(Len), Letters(_)) => error.hint(
                "a regular expression reads words, or the digits of a number whose numeration is known",
            ),
            (Known(Word(_)), Integer | Known(Len)) | (Integer | Known(Len), Known(Word(_))) => {
                error.hint("`len(x)` is the length of a word, and a word is written in quotes: `\"01\"`")
            }
            (Tuple(_), Tuple(_)) => error.hint("tuples meet only if they have equally many parts"),
            (Set { member, .. }, other) | (other, Set { member, .. }) if member.unify(other).is_some() => {
                error.hint(
                    "`x in S` tests a member, `{x}` is the set of one, and `the(S)` is a set's only member",
                )
            }
            _ => error,
        }
    }
}
