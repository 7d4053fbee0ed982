//! Graphviz DOT: written for people, and read as the tools for automata learning write it.

mod graph;
mod meaning;
mod text;

use std::fmt::Write;

use super::label;
use super::picture::Picture;
use super::source::Source;
use crate::base::{Meter, Result};
pub use meaning::Automaton;
use text::quoted;

pub fn read<'a>(source: Source<'a>, meter: &Meter) -> Result<Automaton<'a>> {
    Automaton::new(source, graph::parse(source, meter)?, meter)
}

pub fn write(picture: &Picture, meter: &Meter) -> Result<String> {
    let mut dot = String::from("digraph automaton {\n  rankdir=LR;\n");
    if !picture.caption.is_empty() {
        let _ = writeln!(dot, "  label={};", quoted(&picture.caption));
    }
    if let Some(tracks @ (0 | 2..)) = picture.tracks {
        let _ = writeln!(dot, "  tracks={tracks};");
    }
    for (number, node) in picture.nodes.iter().enumerate() {
        meter.tick(100)?;
        let (text, shape) = match &node.output {
            Some(output) => (format!("{} / {}", node.name, label::message(output)), "ellipse"),
            None => (node.name.clone(), if node.accepting { "doublecircle" } else { "circle" }),
        };
        let _ = writeln!(dot, "  s{number} [label={}, shape={shape}];", quoted(&text));
    }
    let labels: Vec<String> = picture.labels.iter().map(|label| quoted(label)).collect();
    for arrow in &picture.arrows {
        let label = &labels[arrow.label as usize];
        meter.tick(50 + label.len())?;
        let _ = writeln!(dot, "  s{} -> s{} [label={label}];", arrow.from, arrow.to);
    }
    if !picture.nodes.is_empty() {
        dot.push_str("  __start0 [label=\"\", shape=none, width=0, height=0];\n  __start0 -> s0;\n");
    }
    Ok(dot + "}\n")
}
