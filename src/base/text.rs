//! Small helpers for the wording of messages.

use std::fmt;

/// `1 state`, `2 states`.
pub fn counted(count: impl fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// With commas between.
pub(super) fn listed<T: fmt::Display>(items: &[T]) -> String {
    items.iter().map(T::to_string).collect::<Vec<_>>().join(", ")
}

/// The first `width` characters, and `…` if there are more.
pub fn shortened(text: &str, width: usize) -> String {
    text.char_indices().nth(width).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

/// The line, from 1, on which a byte offset lies.
pub fn line_of(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
}

/// The candidate that `name` is most likely a misspelling of.
pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let (written, name) = (name, name.to_lowercase());
    let distance = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let allowed = name.len().max(candidate.len()) / 3;
        let near = name.len().abs_diff(candidate.len()) <= allowed && name.len() <= 200;
        let edits = near.then(|| strsim::osa_distance(&name, &candidate)).filter(|&edits| edits <= allowed);
        let extends = |long: &str, short: &str| short.len() >= 3 && long.starts_with(short);
        edits.or((extends(&name, &candidate) || extends(&candidate, &name)).then_some(usize::MAX))
    };
    let ranked = candidates.into_iter().filter_map(|candidate| {
        Some((distance(candidate)?, candidate.get(..1) != written.get(..1), candidate))
    });
    ranked.min().map(|(.., candidate)| candidate)
}

/// The hint that names the [`closest`] candidate.
pub fn did_you_mean<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    closest(name, candidates).map(|similar| format!("did you mean `{similar}`?"))
}
