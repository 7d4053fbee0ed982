//! The answers about a place in a document. Each takes its byte offset and the request's parameters.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::analysis::Analysis;
use crate::check::Definition;
use crate::driver::completions;
use crate::syntax::RESERVED;

pub fn hover(analysis: &Analysis, offset: u32, _: &Value) -> Option<Value> {
    let (span, Definition { signature, doc, .. }) =
        analysis.index.at(offset).map(|(at, found)| (*at, &**found))?;
    // The fence is longer than any run of backticks in a word.
    let fence = "`".repeat(3 + signature.matches('`').count());
    let text = format!("{fence}foal\n{signature}\n{fence}\n{}", doc.as_deref().unwrap_or_default());
    Some(json!({
        "contents": { "kind": "markdown", "value": text.trim_end() },
        "range": analysis.file.lines.range(span),
    }))
}

pub fn definition(analysis: &Analysis, offset: u32, _: &Value) -> Option<Value> {
    analysis.file.location(analysis.index.at(offset)?.1.span?)
}

/// The places in this document.
pub fn references(analysis: &Analysis, offset: u32, params: &Value) -> Option<Value> {
    let (_, wanted) = analysis.index.at(offset)?;
    let left_out = wanted.span.filter(|_| params["context"]["includeDeclaration"] == false);
    let uses =
        analysis.index.occurrences.iter().filter(|(span, found)| found == wanted && Some(*span) != left_out);
    let mut spans: Vec<_> = uses.map(|(span, _)| *span).collect();
    spans.sort_by_key(|span| span.start);
    spans.dedup();
    spans.into_iter().map(|span| analysis.file.location(span)).collect()
}

pub fn completion(analysis: &Analysis, offset: u32, _: &Value) -> Option<Value> {
    let known: HashMap<&str, &Definition> =
        analysis.index.in_scope(offset).into_iter().map(|found| (found.name.as_str(), found)).collect();
    let items =
        completions(&analysis.file.lines.text[..offset as usize], known.keys().copied()).1.into_iter();
    let item = |word: &str| match known.get(word) {
        Some(Definition { signature, doc, .. }) => {
            let mut item = json!({ "label": word, "kind": kind(signature) as u8, "detail": signature });
            doc.iter().for_each(|doc| item["documentation"] = json!({ "kind": "markdown", "value": doc }));
            item
        }
        None if RESERVED.contains(&word) => json!({ "label": word, "kind": Kind::Keyword as u8 }),
        None => json!({ "label": word }),
    };
    Some(items.map(item).collect())
}

/// The protocol's kinds of completion, which choose an icon.
enum Kind {
    Function = 3,
    Variable = 6,
    Class = 7,
    Enum = 13,
    Keyword = 14,
    Constant = 21,
}

fn kind(signature: &str) -> Kind {
    match signature.split_whitespace().next().unwrap_or_default() {
        "type" | "family" | "learner" => Kind::Class,
        "enum" => Kind::Enum,
        "const" | "sequence" => Kind::Constant,
        word if word.ends_with(':') => Kind::Variable,
        _ => Kind::Function,
    }
}
