//! What a DOT graph means as an automaton. Nothing in a file declares its kind, so that is inferred.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::graph::{Edge, Graph, Node, Outline};
use super::text::Text;
use crate::base::{self, Column, Letter, Machine, MachineKind, Meter, Result, State, Symbols, Table};
use crate::formats::label::{self, Part};
use crate::formats::machine::{
    MISSING, WordTracks, check_input_count, column_count, columns, completed, missing_transitions,
};
use crate::formats::source::{Source, excerpt};

/// The most tracks that a graph may declare.
const MAX_TRACKS: usize = 1 << 12;

/// A DFA, Moore machine or Mealy machine as its file gives it: perhaps partial or nondeterministic.
pub struct Automaton<'a> {
    source: Source<'a>,
    kind: MachineKind,
    tracks: usize,
    /// The start comes first.
    states: Vec<Node<'a>>,
    /// The output of each state; empty for a Mealy machine.
    emitted: Vec<u32>,
    outputs: Vec<String>,
    edges: Vec<Edge>,
    /// What each label reads. Those that no transition has are empty.
    labels: Vec<Vec<Move>>,
}

#[derive(Clone)]
struct Move {
    input: Vec<Part>,
    /// Only in a Mealy machine.
    output: Option<u32>,
}

impl<'a> Automaton<'a> {
    pub fn new(source: Source<'a>, graph: Graph<'a>, meter: &Meter) -> Result<Automaton<'a>> {
        let Graph { nodes, edges, labels: texts, tracks } = graph;
        let (states, edges) = states_from_start(source, nodes, edges)?;
        let mut first_uses = vec![None; texts.len()];
        edges.iter().rev().for_each(|edge| first_uses[edge.label as usize] = Some(edge.offset));
        let used = || first_uses.iter().enumerate().filter_map(|(label, offset)| Some((label, (*offset)?)));
        let accepts =
            |node: &Node| node.attributes.outline == Outline::Double || node.attributes.has_two_peripheries;
        let kind = if states.iter().any(accepts) {
            MachineKind::Dfa
        } else if states.iter().any(|node| state_output(node).is_some()) {
            MachineKind::Moore
        } else if used().any(|(label, _)| mealy_moves(texts[label]).is_some()) {
            MachineKind::Mealy
        } else {
            MachineKind::Dfa
        };

        let mut outputs = if kind == MachineKind::Dfa { Machine::verdicts() } else { Vec::new() };
        let mut numbers = FxHashMap::default();
        let mut number = |output: String| {
            *numbers.entry(output).or_insert_with_key(|output| {
                outputs.push(output.clone());
                outputs.len() as u32 - 1
            })
        };
        let lacks_output = |node: &Node| {
            let message = format!("the state {} has no output, but others do", excerpt(node.name));
            source.error(source.offset(node.name), message)
        };
        let emitted = match kind {
            MachineKind::Dfa => states.iter().map(|node| u32::from(accepts(node))).collect(),
            MachineKind::Moore => states
                .iter()
                .map(|node| state_output(node).map(&mut number).ok_or_else(|| lacks_output(node)))
                .collect::<Result<_>>()?,
            MachineKind::Mealy => Vec::new(),
        };

        let mut tracks = tracks.map(|count| declared_tracks(source, count)).transpose()?;
        let mut labels = vec![Vec::new(); texts.len()];
        for (label, offset) in used() {
            labels[label] =
                moves(texts[label], kind, &mut number).map_err(|why| source.error(offset, why))?;
            for Move { input, .. } in &labels[label] {
                meter.tick(500 + 10 * input.iter().map(Vec::len).sum::<usize>())?;
                let expected = *tracks.get_or_insert(input.len());
                if input.len() != expected {
                    let message = format!("this label reads {} tracks, not {expected}", input.len());
                    return Err(source.error(offset, message));
                }
            }
        }
        Ok(Automaton { source, kind, tracks: tracks.unwrap_or(1), states, emitted, outputs, edges, labels })
    }

    /// The words that a DFA accepts, or the pairs of a word and the outputs that follow its letters.
    pub fn table(&self, meter: &Meter) -> Result<Table> {
        let is_dfa = self.kind == MachineKind::Dfa;
        let outputs: Vec<Letter> = self.outputs.iter().map(|name| Letter::named(name)).collect();
        let letters =
            |track| self.moves().flat_map(move |m: &Move| &m.input[track] as &Part).flatten().copied();
        let mut tracks: Vec<Vec<Letter>> = (0..self.tracks).map(|track| letters(track).collect()).collect();
        tracks.extend((!is_dfa).then(|| outputs.clone()));
        let words = WordTracks::new(tracks)?;
        let symbols = |(track, part): (usize, &Part)| {
            let symbols: BTreeSet<u32> = part.iter().map(|&letter| words.symbol(track, letter)).collect();
            symbols.into_iter().collect::<Symbols>()
        };
        let translated = |moves: &Vec<Move>| {
            moves.iter().map(|m| (m.input.iter().enumerate().map(symbols).collect(), m.output)).collect()
        };
        let labels: Vec<Vec<(Vec<Symbols>, Option<u32>)>> = self.labels.iter().map(translated).collect();
        let output = |state: usize| if is_dfa { self.emitted[state].into() } else { 1 };
        let mut states: Vec<State> =
            (0..self.states.len()).map(|state| State { output: output(state), edges: Vec::new() }).collect();
        for edge in &self.edges {
            for (input, output) in &labels[edge.label as usize] {
                meter.tick(50 + input.iter().map(Symbols::len).sum::<usize>())?;
                let output = (!is_dfa).then(|| output.unwrap_or_else(|| self.emitted[edge.to as usize]));
                let output = output.map(|output| words.symbol(self.tracks, Some(outputs[output as usize])));
                let label = input.iter().cloned().chain(output.map(|symbol| smallvec![symbol])).collect();
                states[edge.from as usize].edges.push(base::Edge { label, target: edge.to });
            }
        }
        Ok(words.table(self.kind, states))
    }

    /// The machine over the inputs that its labels name. It must be deterministic.
    pub fn machine(&self, meter: &Meter) -> Result<Machine> {
        let mut inputs = BTreeSet::new();
        for Move { input, .. } in self.moves() {
            check_input_count(column_count(input).max(inputs.len()))?;
            meter.tick(100 * column_count(input))?;
            inputs.extend(columns(input).map(|column| column.to_vec()));
        }
        check_input_count(inputs.len())?;
        let inputs: Vec<Column> = inputs.into_iter().collect();
        let numbers: FxHashMap<&[Option<Letter>], u32> = inputs.iter().map(Vec::as_slice).zip(0..).collect();
        let numbered =
            |m: &Move| columns(&m.input).map(|column| (numbers[&column[..]], m.output)).collect::<Vec<_>>();
        let labels: Vec<Vec<_>> =
            self.labels.iter().map(|moves| moves.iter().flat_map(numbered).collect()).collect();
        let next = missing_transitions(self.states.len(), inputs.len(), meter)?;
        let emitted = if self.kind == MachineKind::Mealy { next.clone() } else { self.emitted.clone() };
        let mut machine = Machine { kind: self.kind, inputs, outputs: self.outputs.clone(), next, emitted };
        for edge in &self.edges {
            meter.tick(10 * labels[edge.label as usize].len())?;
            for &(input, output) in &labels[edge.label as usize] {
                let transition = machine.transition(edge.from, input);
                let differs = |old: &mut u32, new| ![MISSING, new].contains(&std::mem::replace(old, new));
                if differs(&mut machine.next[transition], edge.to)
                    || output.is_some_and(|output| differs(&mut machine.emitted[transition], output))
                {
                    let letters = machine.inputs[input as usize].iter().map(|&l| label::letter(l, false));
                    let message = format!(
                        "the state {} has a second transition on {}",
                        excerpt(self.states[edge.from as usize].name),
                        excerpt(&letters.collect::<Vec<_>>().join(","))
                    );
                    return Err(self.source.error(edge.offset, message).hint(
                        "a model must be deterministic; to learn an NFA's language, write `learn load(\"FILE\")`",
                    ));
                }
            }
        }
        Ok(completed(machine, self.states.len()))
    }

    fn moves(&self) -> impl Iterator<Item = &Move> {
        self.labels.iter().flatten()
    }
}

/// Drops the node that marks the start, and its edge, and numbers the states with the start first.
fn states_from_start<'a>(
    source: Source<'a>,
    nodes: Vec<Node<'a>>,
    mut edges: Vec<Edge>,
) -> Result<(Vec<Node<'a>>, Vec<Edge>)> {
    let looks_like_marker = |Node { name, attributes }: &Node| {
        name.starts_with("__start") || attributes.outline == Outline::None || attributes.is_invisible
    };
    let mut is_marker: Vec<bool> = nodes.iter().map(looks_like_marker).collect();
    edges.iter().for_each(|edge| is_marker[edge.to as usize] = false);
    let marked = edges.iter().filter(|edge| is_marker[edge.from as usize]).map(|edge| (edge.to, edge.offset));
    let initial = (0..).zip(&nodes).filter(|(_, node)| node.attributes.is_initial);
    let mut starts = marked.chain(initial.map(|(number, node)| (number, source.offset(node.name))));
    let Some((start, _)) = starts.next() else {
        return match nodes.iter().zip(&is_marker).find(|(_, is_marker)| !**is_marker) {
            None => Ok((Vec::new(), Vec::new())),
            Some((node, _)) => Err(source
                .error(source.offset(node.name), "no state is marked as the start")
                .hint(format!("add an edge such as `__start0 -> {}`", node.name))),
        };
    };
    if let Some((_, offset)) = starts.find(|&(other, _)| other != start) {
        return Err(source.error(offset, "a second state is marked as the start"));
    }
    drop(starts);
    is_marker[start as usize] = false;
    let mut numbers = vec![0; nodes.len()];
    let others = (0..nodes.len()).filter(|&node| !is_marker[node] && node != start as usize);
    others.zip(1..).for_each(|(node, number)| numbers[node] = number);
    edges.retain(|edge| !is_marker[edge.from as usize]);
    for edge in &mut edges {
        (edge.from, edge.to) = (numbers[edge.from as usize], numbers[edge.to as usize]);
    }
    let position = is_marker[..start as usize].iter().filter(|&&is_marker| !is_marker).count();
    let mut states: Vec<Node> =
        nodes.into_iter().zip(is_marker).filter(|pair| !pair.1).map(|pair| pair.0).collect();
    states[..=position].rotate_right(1);
    Ok((states, edges))
}

/// The output in a label such as `s0|out` on a record, or `s0 / out`.
fn state_output(node: &Node) -> Option<String> {
    let separator = if node.attributes.outline == Outline::Record { '|' } else { '/' };
    let shown = node.attributes.label.filter(|label| label.raw().contains(separator))?.shown();
    let fields = shown.trim();
    let fields = fields.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or(fields);
    let name = *label::split(fields, separator).first()?;
    Some(label::unescape(fields.get(name.len() + 1..)?.trim()))
}

/// The inputs and outputs of `in / out`, or of `<in | in<br/>out>`.
fn mealy_moves(text: Text) -> Option<Vec<(String, String)>> {
    let shown = text.shown();
    match (text, shown.split_once('\n')) {
        (Text::Html(_), Some((inputs, output))) if !inputs.contains('/') => {
            let output = output.trim().replace('\n', " ");
            let inputs = inputs.split('|').map(str::trim);
            inputs.map(|input| (!input.is_empty()).then(|| (input.into(), output.clone()))).collect()
        }
        _ => label::read_mealy(&shown),
    }
}

fn moves(
    text: Text,
    kind: MachineKind,
    number: &mut impl FnMut(String) -> u32,
) -> std::result::Result<Vec<Move>, String> {
    if kind != MachineKind::Mealy {
        return Ok(label::read(&text.shown())?
            .into_iter()
            .map(|input| Move { input, output: None })
            .collect());
    }
    let moves = mealy_moves(text).ok_or("this label is not `input / output`, but others are")?;
    let numbered = |(input, output): (String, String)| Move {
        input: vec![vec![Some(Letter::named(&input))]],
        output: Some(number(output)),
    };
    Ok(moves.into_iter().map(numbered).collect())
}

fn declared_tracks(source: Source, count: &str) -> Result<usize> {
    let message = || format!("`tracks` must be a number up to {MAX_TRACKS}");
    let tracks = count.parse().ok().filter(|&tracks| tracks <= MAX_TRACKS);
    tracks.ok_or_else(|| source.error(source.offset(count), message()))
}
