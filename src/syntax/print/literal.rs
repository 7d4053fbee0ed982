//! Prints what stands between quotes: words, paths, labels and regular expressions.

use crate::base::Letter;
use crate::syntax::ast::{Class, Regex, RegexKind, Text};

pub(super) fn word(letters: &[Letter]) -> String {
    format!("\"{}\"", letters.iter().map(Letter::to_string).collect::<String>())
}

pub(super) fn text(text: &Text) -> String {
    format!("\"{}\"", text.text.replace('\\', "\\\\").replace('"', "\\\""))
}

pub(super) fn regex(regex: &Regex) -> String {
    format!("re\"{}\"", branches(regex))
}

fn branches(regex: &Regex) -> String {
    match &regex.kind {
        RegexKind::Choice(choices) => choices.iter().map(branch).collect::<Vec<_>>().join("|"),
        _ => branch(regex),
    }
}

fn branch(regex: &Regex) -> String {
    match &regex.kind {
        RegexKind::Sequence(parts) if !parts.is_empty() => parts.iter().map(factor).collect(),
        _ => factor(regex),
    }
}

fn factor(regex: &Regex) -> String {
    match &regex.kind {
        RegexKind::Column(tracks) => match &tracks[..] {
            [only] => class(only, "|*+?(){[."),
            _ => format!(
                "<{}>",
                tracks.iter().map(|track| class(track, ",>_.[")).collect::<Vec<_>>().join(",")
            ),
        },
        RegexKind::Repeat(part, least, most) => {
            let part = factor(part);
            match (least, most) {
                (0, None) => part + "*",
                (1, None) => part + "+",
                (0, Some(1)) => part + "?",
                (_, None) => format!("{part}{{{least},}}"),
                (_, Some(most)) if least == most => format!("{part}{{{least}}}"),
                (_, Some(most)) => format!("{part}{{{least},{most}}}"),
            }
        }
        RegexKind::Sequence(parts) if parts.is_empty() => "()".to_owned(),
        RegexKind::Sequence(_) | RegexKind::Choice(_) => format!("({})", branches(regex)),
    }
}

/// `special` holds the characters that a lone letter must escape in this place.
fn class(class: &Class, special: &str) -> String {
    match class {
        Class::Padding => "_".to_owned(),
        Class::Except(letters) if letters.is_empty() => ".".to_owned(),
        Class::Except(letters) => format!("[^{}]", Letter::in_class(letters)),
        Class::Letters(letters) if letters.len() == 1 => letters[0].in_regex(special),
        Class::Letters(letters) => format!("[{}]", Letter::in_class(letters)),
    }
}
