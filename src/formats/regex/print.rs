//! Writes an expression in the language's syntax, with `+`, `?`, counts and ranges where they are shorter.

use super::expression::{Expression, Expressions, Id};
use crate::base::{Letter, Sort, Symbols};
use crate::formats::machine::letter_of;

/// The most parts in a block whose copies are counted.
const LONGEST_PERIOD: usize = 6;

/// Text, and whether a repetition may follow it without brackets.
#[derive(Clone, PartialEq)]
struct Piece {
    text: String,
    is_atom: bool,
}

/// A piece, at least so many times and at most so many.
type Run = (Piece, usize, Option<usize>);

pub fn literal(expressions: &Expressions, id: Id) -> String {
    let text = match expressions.get(id) {
        Expression::Choice(branches) if branches.len() > 1 && branches[0] != Expressions::EMPTY_WORD => {
            alternatives(expressions, branches)
        }
        _ => sequence(expressions, id).text,
    };
    // Without a column, nothing would show how many tracks are read.
    if text.is_empty() && expressions.sorts.len() > 1 {
        return format!("re\"{}?\"", nothing(expressions));
    }
    format!("re\"{text}\"")
}

fn alternatives(expressions: &Expressions, branches: &[Id]) -> String {
    branches.iter().map(|&branch| sequence(expressions, branch).text).collect::<Vec<_>>().join("|")
}

fn sequence(expressions: &Expressions, id: Id) -> Piece {
    let runs = runs(expressions, expressions.parts(&id));
    let is_atom = matches!(&runs[..], [(piece, 1, Some(1))] if piece.is_atom);
    Piece { text: counted(&runs.into_iter().map(repetition).collect::<Vec<_>>()), is_atom }
}

/// Joins texts, and counts the copies of a short block that keeps recurring.
fn counted(mut texts: &[String]) -> String {
    let mut joined = String::new();
    while !texts.is_empty() {
        let copies =
            |period: usize| texts.chunks_exact(period).take_while(|block| *block == &texts[..period]).count();
        let block =
            (2..=LONGEST_PERIOD).map(|period| (period, copies(period))).find(|&(_, copies)| copies > 3);
        let (period, copies) = block.unwrap_or((1, 1));
        joined +=
            &repetition((Piece { text: texts[..period].concat(), is_atom: false }, copies, Some(copies)));
        texts = &texts[period * copies..];
    }
    joined
}

/// Each part as a repetition, with neighbours that repeat the same thing made one.
fn runs(expressions: &Expressions, parts: &[Id]) -> Vec<Run> {
    // A star takes in the copies of its body on both sides.
    let mut absorbed: Vec<(Id, usize)> = Vec::new();
    let mut rest = parts;
    while let Some((&part, after)) = rest.split_first() {
        let mut copies = 0;
        rest = after;
        if let Expression::Star(body) = expressions.get(part) {
            let body = expressions.parts(body);
            let plain: Vec<(Id, usize)> = body.iter().map(|&part| (part, 0)).collect();
            while !body.is_empty() && absorbed.ends_with(&plain) {
                absorbed.truncate(absorbed.len() - body.len());
                copies += 1;
            }
            while let Some(after) = rest.strip_prefix(body).filter(|_| !body.is_empty()) {
                (rest, copies) = (after, copies + 1);
            }
        }
        absorbed.push((part, copies));
    }
    let mut runs: Vec<Run> = Vec::new();
    for (part, copies) in absorbed {
        let run = run(expressions, part, copies);
        match runs.last_mut() {
            Some(last) if last.0 == run.0 => {
                (last.1, last.2) = (last.1 + run.1, last.2.zip(run.2).map(|(a, b)| a + b))
            }
            _ => runs.push(run),
        }
    }
    runs
}

fn run(expressions: &Expressions, id: Id, copies: usize) -> Run {
    let atom = |text| Piece { text, is_atom: true };
    match expressions.get(id) {
        Expression::Column(parts) => (atom(column(parts, expressions.sorts)), 1, Some(1)),
        Expression::Sequence(_) => (sequence(expressions, id), 1, Some(1)),
        Expression::Star(body) => (sequence(expressions, *body), copies, None),
        Expression::Choice(branches) => {
            let optional = branches.strip_prefix(&[Expressions::EMPTY_WORD]);
            let least = usize::from(optional.is_none());
            match optional.unwrap_or(branches) {
                [] => (atom(nothing(expressions)), 1, Some(1)),
                [only] => match &runs(expressions, expressions.parts(only))[..] {
                    [(piece, 0 | 1, most)] => (piece.clone(), 0, *most),
                    runs => (
                        Piece { text: runs.iter().cloned().map(repetition).collect(), is_atom: false },
                        0,
                        Some(1),
                    ),
                },
                several => (atom(format!("({})", alternatives(expressions, several))), least, Some(1)),
            }
        }
    }
}

fn repetition((Piece { text, is_atom }, least, most): Run) -> String {
    let suffix = match (least, most) {
        (_, Some(most)) if most == least && (least - 1) * text.len() <= 3 => return text.repeat(least),
        (0, None) => "*".into(),
        (1, None) => "+".into(),
        (0, Some(1)) => "?".into(),
        (_, None) => format!("{{{least},}}"),
        (_, Some(most)) if most == least => format!("{{{least}}}"),
        (_, Some(most)) => format!("{{{least},{most}}}"),
    };
    if is_atom { text + &suffix } else { format!("({text}){suffix}") }
}

/// A column that matches nothing.
fn nothing(expressions: &Expressions) -> String {
    column(&vec![Symbols::new(); expressions.sorts.len()], expressions.sorts)
}

fn column(parts: &[Symbols], sorts: &[Sort]) -> String {
    let part = |(symbols, sort): (&Symbols, &Sort)| {
        let letters: Option<Vec<Letter>> = symbols.iter().map(|&symbol| letter_of(sort, symbol)).collect();
        match letters.as_deref() {
            None => "_".into(),
            Some(&[only]) if sorts.len() == 1 => only.in_regex("()|.*+?{}[]"),
            Some(&[only]) if only.name().chars().all(char::is_alphanumeric) => only.name(),
            Some(&[only]) => only.in_regex(">,_.[] \t\u{a0}"),
            Some(letters) => format!("[{}]", Letter::in_class(letters)),
        }
    };
    let parts: Vec<String> = parts.iter().zip(sorts).map(part).collect();
    if parts.len() == 1 { parts.concat() } else { format!("<{}>", parts.join(",")) }
}
