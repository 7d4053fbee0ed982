//! Automata in and out: Graphviz DOT, JSON and Walnut's text; out also as pictures and regular expressions.

mod dot;
mod json;
mod label;
mod machine;
mod picture;
mod regex;
mod source;
pub mod svg;
#[cfg(test)]
mod tests;
mod walnut;

use std::path::Path;

use crate::base::{Diagnostic, Machine, MachineKind, Meter, Result, Shape, Table};
pub use machine::{inputs_of, machine_of, table_of};
pub use picture::{Arrow, Node, Picture};
use source::Source;
pub use walnut::{header_fields, named_numeration, numeration_name, walnut_lines};

/// A way to write an automaton.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Dot,
    Svg,
    Json,
    Regex,
    Walnut,
}

impl Format {
    pub const ALL: [Format; 5] = [Format::Dot, Format::Svg, Format::Json, Format::Regex, Format::Walnut];

    /// As `--format` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Format::Dot => "dot",
            Format::Svg => "svg",
            Format::Json => "json",
            Format::Regex => "regex",
            Format::Walnut => "walnut",
        }
    }

    pub fn named(name: &str) -> Option<Format> {
        Format::ALL.into_iter().find(|format| format.name() == name)
    }

    /// The format that a file's extension stands for, in either case.
    pub fn of_path(path: &Path) -> Option<Format> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "gv" => Some(Format::Dot),
            "txt" => Some(Format::Walnut),
            extension => Format::named(extension),
        }
    }
}

/// The text of an automaton, with a final newline.
pub fn write(table: &Table, format: Format, meter: &Meter) -> Result<String> {
    match format {
        Format::Dot => dot::write(&Picture::of_table(table, meter)?, meter),
        Format::Svg => {
            svg::check_size(table.states.len(), 0)?;
            svg::draw(&Picture::of_table(table, meter)?, meter)
        }
        Format::Regex => regex::write(table, meter),
        Format::Json => json::write(table, meter),
        Format::Walnut => walnut::write(table, meter),
    }
}

/// The text of a machine. DOT holds it whole, with an edge for each transition as other learning tools
/// expect, and SVG shows it; the other formats hold the set that [`table_of`] gives.
pub fn write_machine(machine: &Machine, format: Format, meter: &Meter) -> Result<String> {
    match format {
        Format::Dot => dot::write(&Picture::of_transitions(machine, meter)?, meter),
        Format::Svg if machine.kind != MachineKind::Dfa => {
            svg::draw(&Picture::of_transitions(machine, meter)?.merged(), meter)
        }
        _ => write(&table_of(machine, meter)?, format, meter),
    }
}

/// The set in `text`, the contents of `path`, whose extension gives the format. It may be nondeterministic.
///
/// ```
/// use foal::{base::Meter, formats};
///
/// let text = "digraph { __start0 -> even; even [shape=doublecircle]; even -> odd -> even [label=a] }";
/// let table = formats::read("even.dot".as_ref(), text, &Meter::default())?;
/// assert_eq!(table.states.len(), 2);
/// # Ok::<(), foal::base::Diagnostic>(())
/// ```
pub fn read(path: &Path, text: &str, meter: &Meter) -> Result<Table> {
    let source = Source::new(path, text);
    match Format::of_path(path) {
        Some(Format::Dot) => dot::read(source, meter)?.table(meter),
        Some(Format::Json) => json::read(source, false, meter),
        Some(Format::Walnut) => walnut::read(source, None, meter),
        _ => Err(unreadable(path)),
    }
}

/// The deterministic table of a sequence whose indices have the shape `index`.
pub fn read_sequence(path: &Path, text: &str, index: &Shape, meter: &Meter) -> Result<Table> {
    let source = Source::new(path, text);
    let table = match Format::of_path(path) {
        Some(Format::Walnut) => walnut::read(source, Some(index), meter)?,
        Some(Format::Json) => json::read(source, true, meter)?,
        Some(Format::Dot) => {
            return Err(Diagnostic::error(format!("{} holds words, not a sequence", path.display()))
                .hint("a sequence is loaded from Walnut's `.txt` or from `.json`"));
        }
        _ => return Err(unreadable(path)),
    };
    if table.shape.tracks() != index.tracks() {
        let message = format!("{} is indexed by {}, not by {index}", path.display(), table.shape);
        return Err(Diagnostic::error(message).hint("declare the sequence with the file's numerations"));
    }
    Ok(Table { shape: index.clone(), ..table })
}

/// The DFA, Moore machine or Mealy machine in a file, completed with a sink if it lacks transitions.
pub fn read_machine(path: &Path, text: &str, meter: &Meter) -> Result<Machine> {
    let source = Source::new(path, text);
    match Format::of_path(path) {
        Some(Format::Dot) => dot::read(source, meter)?.machine(meter),
        _ => machine_of(&read(path, text, meter)?, meter),
    }
}

fn unreadable(path: &Path) -> Diagnostic {
    Diagnostic::error(format!("cannot read an automaton from {}", path.display()))
        .hint("the extension gives the format: `.dot` or `.gv`, `.json`, or `.txt` for Walnut")
}
