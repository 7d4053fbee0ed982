//! The names under which tracks and witnesses are shown.

use rustc_hash::FxHashMap;

use crate::base::Shape;
use crate::ir::{Set, SetKind};

/// A distinct name for each track of a set's members, after its variables if it has any.
pub fn track_names(set: &Set) -> Vec<String> {
    let variables: Vec<(&str, &Shape)> = match &set.kind {
        SetKind::Comprehension(binders, _) => {
            binders.iter().map(|binder| (&*binder.var.name, &binder.var.shape)).collect()
        }
        SetKind::Table(table) => return table.names.clone(),
        _ => vec![("x", &set.element)],
    };
    let mut names = Vec::new();
    for (pattern, shape) in variables {
        let written: Vec<&str> = pattern
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .filter(|name| !name.is_empty())
            .collect();
        match shape.tracks().len() {
            count if count == written.len() => names.extend(written.into_iter().map(str::to_owned)),
            count => names.extend((1..=count).map(|track| format!("{}_{track}", written.join("_")))),
        }
    }
    distinct(names)
}

/// The names, with a prime added to the second of a kind, and a prime and a number to later ones.
pub fn distinct(names: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut counts: FxHashMap<String, usize> = FxHashMap::default();
    let primed = |name: String| match *counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(0)
    {
        0 => name,
        1 => format!("{name}'"),
        earlier => format!("{name}'{earlier}"),
    };
    names.into_iter().map(primed).collect()
}
