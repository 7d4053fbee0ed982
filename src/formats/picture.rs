//! An automaton as a graph with text on it, ready to be written as DOT or drawn.

use rustc_hash::FxHashMap;

use super::label;
use super::machine::{column_count, columns, letter_of};
use crate::base::{Column, Edge, Letter, Machine, MachineKind, Meter, Result, Shape, Symbols, Table};

/// A label's lines break after this many characters.
const LINE_WIDTH: usize = 24;
/// An edge with at most this many columns lists them one by one.
const LISTED_COLUMNS: usize = 2;

/// A directed graph with text on its nodes and arrows.
#[derive(Clone, Debug, Default)]
pub struct Picture {
    /// A line that goes below the graph.
    pub caption: String,
    /// How many tracks an automaton reads; node 0 is then its start. None for a plain graph.
    pub tracks: Option<usize>,
    pub nodes: Vec<Node>,
    pub arrows: Vec<Arrow>,
    /// The arrows' texts, which may have several lines.
    pub labels: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub name: String,
    /// A state's output, where that says more than acceptance.
    pub output: Option<String>,
    pub accepting: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Arrow {
    pub from: u32,
    pub to: u32,
    /// A position in `labels`.
    pub label: u32,
}

impl Picture {
    /// One arrow for each pair of states that has transitions.
    pub fn of_table(table: &Table, meter: &Meter) -> Result<Picture> {
        let sorts = table.shape.tracks();
        let spell = |letter| (letter, label::letter(letter, sorts.len() > 1));
        let spellings: Vec<Vec<(Option<Letter>, String)>> = sorts
            .iter()
            .map(|sort| (0..sort.symbol_count()).map(|symbol| spell(letter_of(sort, symbol))).collect())
            .collect();
        let is_sequence = table.states.iter().any(|state| !matches!(state.output, 0 | 1));
        let mut picture =
            Picture { caption: caption(table), tracks: Some(sorts.len()), ..Picture::default() };
        let mut known: FxHashMap<Vec<&[Symbols]>, u32> = FxHashMap::default();
        for (from, state) in (0..).zip(&table.states) {
            meter.tick(100 + 100 * state.edges.len())?;
            let output = is_sequence.then(|| state.output.to_string());
            let accepting = !is_sequence && state.output != 0;
            picture.nodes.push(Node { name: from.to_string(), output, accepting });
            let mut edges: Vec<&Edge> = state.edges.iter().filter(|edge| !edge.label.is_empty()).collect();
            edges.sort_by_key(|edge| (edge.target, &edge.label));
            for parallel in edges.chunk_by(|a, b| a.target == b.target) {
                let labels = parallel.iter().map(|edge| &edge.label[..]).collect();
                let label = *known.entry(labels).or_insert_with_key(|labels| {
                    picture.labels.push(wrapped(items(labels, &spellings)));
                    picture.labels.len() as u32 - 1
                });
                picture.arrows.push(Arrow { from, to: parallel[0].target, label });
            }
        }
        Ok(picture)
    }

    /// One arrow for each transition, those of a dead state too.
    pub fn of_transitions(machine: &Machine, meter: &Meter) -> Result<Picture> {
        let tracks = machine.inputs.first().map_or(1, Vec::len);
        let mut picture = Picture { tracks: Some(tracks), ..Picture::default() };
        let mut known = FxHashMap::default();
        for from in 0..machine.state_count() as u32 {
            meter.tick(100 + 20 * machine.inputs.len())?;
            let emitted = || machine.emitted[from as usize] as usize;
            picture.nodes.push(Node {
                name: from.to_string(),
                output: (machine.kind == MachineKind::Moore).then(|| machine.outputs[emitted()].clone()),
                accepting: machine.kind == MachineKind::Dfa && emitted() == 1,
            });
            for (input, column) in (0..).zip(&machine.inputs) {
                let (to, output) = machine.step(from, input);
                let output = (machine.kind == MachineKind::Mealy).then_some(output as usize);
                let label = *known.entry((input, output)).or_insert_with(|| {
                    picture.labels.push(transition(column, output.map(|output| &*machine.outputs[output])));
                    picture.labels.len() as u32 - 1
                });
                picture.arrows.push(Arrow { from, to, label });
            }
        }
        Ok(picture)
    }

    /// With parallel arrows made one, which has a line for each.
    pub(super) fn merged(mut self) -> Picture {
        self.arrows.sort_by_key(|arrow| (arrow.from, arrow.to));
        let (mut arrows, mut labels) = (Vec::new(), Vec::new());
        for parallel in self.arrows.chunk_by(|a, b| (a.from, a.to) == (b.from, b.to)) {
            arrows.push(Arrow { label: labels.len() as u32, ..parallel[0] });
            let lines: Vec<&str> = parallel.iter().map(|arrow| &*self.labels[arrow.label as usize]).collect();
            labels.push(lines.join("\n"));
        }
        Picture { arrows, labels, ..self }
    }
}

fn transition(column: &Column, output: Option<&str>) -> String {
    match (&column[..], output) {
        ([Some(input)], Some(output)) => {
            format!("{} / {}", label::message(&input.name()), label::message(output))
        }
        _ => bracketed(column.iter().map(|&letter| label::letter(letter, column.len() > 1)).collect()),
    }
}

fn bracketed(parts: Vec<String>) -> String {
    let comma = if parts.iter().any(|part| part.contains('|')) { ", " } else { "," };
    if parts.len() == 1 { parts.concat() } else { format!("<{}>", parts.join(comma)) }
}

/// The letters, ranges or columns of parallel edges.
fn items(labels: &[&[Symbols]], spellings: &[Vec<(Option<Letter>, String)>]) -> Vec<String> {
    let part = |track: usize, symbols: &[u32]| {
        let letters: Vec<_> = symbols.iter().map(|&symbol| &spellings[track][symbol as usize]).collect();
        label::with_ranges(&letters)
    };
    if spellings.len() == 1 {
        let mut symbols: Vec<u32> = labels.iter().flat_map(|label| label[0].iter().copied()).collect();
        symbols.sort_unstable();
        symbols.dedup();
        return part(0, &symbols);
    }
    let item = |parts: Vec<&[u32]>| {
        bracketed(parts.iter().enumerate().map(|(track, symbols)| part(track, symbols).join("|")).collect())
    };
    let mut items = Vec::new();
    for label in labels {
        if labels.len() == 1 && column_count(label) <= LISTED_COLUMNS {
            items.extend(columns(label).map(|column| item(column.chunks(1).collect())));
        } else {
            items.push(item(label.iter().map(|symbols| &symbols[..]).collect()));
        }
    }
    items
}

fn wrapped(items: Vec<String>) -> String {
    let (mut text, mut width) = (String::new(), 0);
    for item in items {
        let length = item.chars().count();
        if width > 0 && width + length > LINE_WIDTH {
            text.push('\n');
            width = 0;
        } else if width > 0 {
            text.push_str(", ");
        }
        text.push_str(&item);
        // A name with an open bracket would swallow the comma after it.
        width += if length > 1 && item.contains('(') { LINE_WIDTH } else { length + 2 };
    }
    text
}

/// Names the tracks, and says how to read those that are not words.
fn caption(table: &Table) -> String {
    if table.names.is_empty() {
        return table.start_accepts().to_string();
    }
    let mut kinds = Vec::new();
    describe_tracks(&table.shape, &mut kinds);
    let track = |(name, kind): (&String, String)| {
        if kind.is_empty() { name.clone() } else { format!("{name}: {kind}") }
    };
    let tracks: Vec<String> = table.names.iter().zip(kinds).map(track).collect();
    let tracks = if tracks.len() == 1 { tracks.concat() } else { format!("<{}>", tracks.join(", ")) };
    if table.states.is_empty() {
        format!("reads {tracks} and accepts nothing")
    } else {
        format!("reads {tracks}")
    }
}

fn describe_tracks(shape: &Shape, kinds: &mut Vec<String>) {
    kinds.extend(match shape {
        Shape::Int | Shape::Tuple(_) => None,
        Shape::Word(_) => Some(String::new()),
        Shape::Len | Shape::Number(_) | Shape::Bool => Some(shape.to_string()),
        Shape::Set(..) => Some("size".into()),
        Shape::Enum(shape) => {
            let tags = shape.constructors.iter().enumerate();
            Some(tags.map(|(tag, c)| format!("{tag}={}", c.name)).collect::<Vec<_>>().join(" "))
        }
    });
    shape.slots().into_iter().for_each(|slot| describe_tracks(slot, kinds));
}
