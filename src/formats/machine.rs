//! Between tables and dense machines, and the columns that a table's edges stand for.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use crate::base::{
    Alphabet, Column, Diagnostic, Direction, Edge, Letter, Machine, MachineKind, Meter, Result, Shape, Sort,
    State, Symbols, Table,
};

/// The most inputs that a machine may have.
const MAX_INPUTS: usize = 1 << 16;
/// Marks a transition that has not been given.
pub const MISSING: u32 = u32::MAX;

/// The complete DFA of a deterministic table. Its inputs are all columns but padding alone.
pub fn machine_of(table: &Table, meter: &Meter) -> Result<Machine> {
    let sorts = table.shape.tracks();
    let every: Vec<Symbols> = sorts.iter().map(|sort| (0..sort.symbol_count()).collect()).collect();
    check_input_count(column_count(&every))?;
    let shown = |column: SmallVec<[u32; 4]>| sorts.iter().zip(column).map(|(s, c)| letter_of(s, c)).collect();
    let inputs: Vec<Column> = columns(&every).skip(skipped(&sorts)).map(shown).collect();
    let emitted = table.states.iter().map(|state| u32::from(state.output != 0)).collect();
    let next = missing_transitions(table.states.len(), inputs.len(), meter)?;
    let mut machine = Machine { kind: MachineKind::Dfa, inputs, outputs: Machine::verdicts(), next, emitted };
    for (number, state) in (0..).zip(&table.states) {
        for edge in &state.edges {
            for column in columns(&edge.label) {
                meter.tick(10)?;
                let Some(input) = input_number(&sorts, column) else { continue };
                let transition = machine.transition(number, input);
                if ![MISSING, edge.target].contains(&machine.next[transition]) {
                    return Err(Diagnostic::error("the automaton is not deterministic")
                        .hint("`load` it in a foal file, and `learn` that set"));
                }
                machine.next[transition] = edge.target;
            }
        }
    }
    Ok(completed(machine, table.states.len()))
}

/// The inputs of [`machine_of`] that read these tracks of a table, each given from position 0.
pub fn inputs_of(table: &Table, tracks: &[Vec<u32>]) -> Vec<u32> {
    let sorts = table.shape.tracks();
    let length = tracks.iter().filter_map(|track| track.iter().rposition(|&symbol| symbol != 0)).max();
    let column = |position: usize| tracks.iter().map(move |track| track.get(position).copied().unwrap_or(0));
    let positions = 0..length.map_or(0, |last| last + 1);
    let mut word: Vec<u32> =
        positions.filter_map(|position| input_number(&sorts, column(position))).collect();
    if table.direction == Direction::Msd {
        word.reverse();
    }
    word
}

/// Whether the column of zeros is padding alone, and so is no input.
fn skipped(sorts: &[Sort]) -> usize {
    usize::from(!sorts.iter().any(|sort| matches!(sort, Sort::Number(_))))
}

fn input_number(sorts: &[Sort], column: impl IntoIterator<Item = u32>) -> Option<u32> {
    let rank = sorts.iter().zip(column).fold(0, |rank, (sort, symbol)| rank * sort.symbol_count() + symbol);
    rank.checked_sub(skipped(sorts) as u32)
}

pub fn check_input_count(count: usize) -> Result<()> {
    if count <= MAX_INPUTS {
        return Ok(());
    }
    Err(Diagnostic::limit(format!("a machine to be learnt may have at most {MAX_INPUTS} input letters"))
        .note("the letters of a relation are all columns of its tracks' letters"))
}

pub fn missing_transitions(states: usize, inputs: usize, meter: &Meter) -> Result<Vec<u32>> {
    meter.reserve(states.saturating_mul(inputs).saturating_mul(8))?;
    Ok(vec![MISSING; states * inputs])
}

/// Leads missing transitions to a new sink, which rejects or gives the output `undefined`.
pub fn completed(mut machine: Machine, states: usize) -> Machine {
    if states > 0 && !machine.next.contains(&MISSING) {
        return machine;
    }
    let mut output = 0;
    if machine.kind != MachineKind::Dfa {
        let mut name = String::from("undefined");
        while machine.outputs.contains(&name) {
            name.push('\'');
        }
        output = machine.outputs.len() as u32;
        machine.outputs.push(name);
    }
    machine.next.extend(vec![MISSING; machine.inputs.len()]);
    let places = if machine.kind == MachineKind::Mealy { machine.next.len() } else { states + 1 };
    machine.emitted.resize(places, MISSING);
    machine.next.iter_mut().filter(|target| **target == MISSING).for_each(|target| *target = states as u32);
    machine.emitted.iter_mut().filter(|emitted| **emitted == MISSING).for_each(|emitted| *emitted = output);
    machine
}

/// The words that a DFA accepts, or the pairs of a word and the outputs that follow its letters.
pub fn table_of(machine: &Machine, meter: &Meter) -> Result<Table> {
    let is_dfa = machine.kind == MachineKind::Dfa;
    let width = machine.inputs.first().map_or(1, Vec::len);
    let outputs: Vec<Letter> = machine.outputs.iter().map(|name| Letter::named(name)).collect();
    let track = |track: usize| machine.inputs.iter().filter_map(|column| column[track]).collect();
    let mut tracks: Vec<Vec<Letter>> = (0..width).map(track).collect();
    tracks.extend((!is_dfa).then(|| outputs.clone()));
    let words = WordTracks::new(tracks)?;
    let live = (0..machine.state_count() as u32).filter(|&state| !machine.is_dead(state));
    let numbers: FxHashMap<u32, u32> = live.clone().zip(0..).collect();
    let mut states = Vec::new();
    for state in live.filter(|_| !machine.is_dead(0)) {
        meter.tick(40 * machine.inputs.len())?;
        let edges = (0..).zip(&machine.inputs).filter_map(|(input, column)| {
            let (target, output) = machine.step(state, input);
            let letters = column.iter().copied().chain((!is_dfa).then(|| Some(outputs[output as usize])));
            let label = letters.enumerate().map(|(track, letter)| smallvec![words.symbol(track, letter)]);
            Some(Edge { target: *numbers.get(&target)?, label: label.collect() })
        });
        let output = if is_dfa { machine.emitted[state as usize].into() } else { 1 };
        states.push(State { output, edges: edges.collect() });
    }
    Ok(words.table(machine.kind, states))
}

/// Tracks of words over letters that came from outside the language.
pub struct WordTracks {
    alphabets: Vec<Alphabet>,
    symbols: Vec<FxHashMap<Letter, u32>>,
}

impl WordTracks {
    /// A letter's name can hold no comma in the language, so each becomes a semicolon.
    pub fn new(tracks: Vec<Vec<Letter>>) -> Result<WordTracks> {
        let writable = |letter: Letter| match letter.name() {
            name if name.is_empty() => Letter::from('ε'),
            name if letter.as_char().is_none() => Letter::named(&name.replace(',', ";")),
            _ => letter,
        };
        let mut words = WordTracks { alphabets: Vec::new(), symbols: Vec::new() };
        for letters in tracks {
            let letters: FxHashSet<Letter> = letters.into_iter().collect();
            let alphabet: Alphabet = letters.iter().copied().map(writable).collect();
            if alphabet.letters().len() < letters.len() {
                return Err(Diagnostic::error("two letters of the automaton have one spelling in foal")
                    .note("a comma in a name is read as a semicolon, and an empty name as `ε`"));
            }
            let symbol = |letter| Some((letter, alphabet.symbol(writable(letter))?));
            words.symbols.push(letters.into_iter().filter_map(symbol).collect());
            words.alphabets.push(alphabet);
        }
        Ok(words)
    }

    pub fn symbol(&self, track: usize, letter: Option<Letter>) -> u32 {
        letter.map_or(0, |letter| self.symbols[track][&letter])
    }

    pub fn table(self, kind: MachineKind, states: Vec<State>) -> Table {
        let names = match kind {
            MachineKind::Moore | MachineKind::Mealy if self.alphabets.len() == 2 => {
                vec!["input".into(), "output".into()]
            }
            _ => track_names(self.alphabets.len()),
        };
        let shape = Shape::tuple(self.alphabets.into_iter().map(Shape::Word).collect());
        Table { shape, names, direction: Direction::Lsd, states }
    }
}

/// Names for the tracks of a file that gives none.
pub fn track_names(count: usize) -> Vec<String> {
    if count == 1 { vec!["x".into()] } else { (1..=count).map(|track| format!("x{track}")).collect() }
}

/// The letter that stands for a symbol in pictures and words; none for padding.
pub fn letter_of(sort: &Sort, symbol: u32) -> Option<Letter> {
    match sort {
        Sort::Word(alphabet) => alphabet.letter(symbol),
        Sort::Len if symbol == 0 => None,
        Sort::Len | Sort::Number(_) | Sort::Tag(_) => Some(Letter::digit(symbol)),
    }
}

/// How many columns a label stands for, or `usize::MAX`.
pub fn column_count<T, Part: std::ops::Deref<Target = [T]>>(label: &[Part]) -> usize {
    label.iter().fold(1, |count, part| count.saturating_mul(part.len()))
}

/// The columns of a label, ascending if its parts are.
pub fn columns<'a, T: Copy + 'a, Part: std::ops::Deref<Target = [T]>>(
    label: &'a [Part],
) -> impl Iterator<Item = SmallVec<[T; 4]>> + 'a {
    (0..column_count(label)).map(move |mut rank| {
        let mut column = SmallVec::<[T; 4]>::new();
        for part in label.iter().rev() {
            column.push(part[rank % part.len()]);
            rank /= part.len();
        }
        column.reverse();
        column
    })
}

/// The later of two edges that share a column but not their target.
pub fn conflict(edges: &[Edge], meter: &Meter) -> Result<Option<usize>> {
    let total = edges.iter().fold(0usize, |total, edge| total.saturating_add(column_count(&edge.label)));
    let mut targets = FxHashMap::default();
    for (index, edge) in edges.iter().enumerate() {
        // Few edges are compared in pairs, and many through the columns that they cover.
        let clashes = if edges.len() * edges.len() / 8 <= total {
            meter.tick(10 * index + 1)?;
            let meet = |(a, b): (&Symbols, &Symbols)| a.iter().any(|symbol| b.binary_search(symbol).is_ok());
            let overlaps = |other: &Edge| other.label.iter().zip(&edge.label).all(meet);
            edges[..index].iter().any(|other| other.target != edge.target && overlaps(other))
        } else {
            meter.tick(30 * column_count(&edge.label))?;
            columns(&edge.label).any(|column| *targets.entry(column).or_insert(edge.target) != edge.target)
        };
        if clashes {
            return Ok(Some(index));
        }
    }
    Ok(None)
}
