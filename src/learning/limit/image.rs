//! All that one `mark` effect has marked so far: the union of its set over the arguments it was done with.
//!
//! Keeping that union as a minimal automaton would cost a product a round. Instead the arguments go into a
//! trie, and a question walks the trie and the effect's automaton together, leaving a branch as soon as the
//! automaton rejects it. For the sets that learners mark, that visits a few paths however large the trie is.

use rustc_hash::FxHashMap;

use super::formula::{exists, such_that};
use super::machine::MarkSet;
use super::trie::{Columns, Place, Trie};
use crate::base::{Edge, Result, Shape, Table, Value};
use crate::ir::{Set, Term, TermKind};
use crate::logic::Solver;

pub struct Image {
    /// Reads the arguments and a mark side by side.
    automaton: Transitions,
    arguments: Trie,
    mark: Columns,
    /// Answers that took long to find. A no stands only while the trie has the size beside it.
    remembered: FxHashMap<Value, (bool, usize)>,
    pending: Vec<(Place, u32, usize)>,
}

impl Image {
    pub fn new(solver: &mut Solver, marks: &MarkSet) -> Result<Image> {
        let (span, element) = (marks.set.span, &marks.set.element);
        // A last track that is no number has the table read from position 0, as the trie is.
        let shape = Shape::Tuple([marks.arguments.shape.clone(), element.clone(), Shape::Bool].into());
        let pairs = such_that(&Set::all(shape.clone(), span), |triple| {
            let part = |part: usize, shape: &Shape| {
                Term::new(TermKind::Part(triple.clone(), part), shape.clone(), span)
            };
            let holds = marks.holds(&part(0, &marks.arguments.shape), &part(1, element));
            Term::all(vec![holds, part(2, &Shape::Bool).negated()], span)
        });
        let table =
            solver.relation(&pairs)?.table(vec![String::new(); shape.tracks().len()], solver.meter())?;
        Ok(Image {
            automaton: Transitions::new(&table),
            arguments: Trie::new(&marks.arguments.shape),
            mark: Columns::new(element),
            remembered: FxHashMap::default(),
            pending: Vec::new(),
        })
    }

    pub fn clear(&mut self) {
        self.arguments.clear();
        self.remembered.clear();
    }

    pub fn insert(&mut self, arguments: &Value) {
        self.arguments.insert(arguments);
    }

    pub fn contains(&mut self, mark: &Value) -> bool {
        let size = self.arguments.size();
        match self.remembered.get(mark) {
            Some(&(answer, when)) if answer || when == size => return answer,
            _ if self.automaton.states.is_empty() || !self.mark.set(mark) => return false,
            _ => {}
        }
        let (answer, visited) = self.search();
        if visited > 8 * (self.mark.len() + 1) {
            self.remembered.insert(mark.clone(), (answer, size));
        }
        answer
    }

    /// Whether some arguments go with the mark, and how many nodes it took to tell.
    fn search(&mut self) -> (bool, usize) {
        let (automaton, trie, mark) = (&self.automaton, &self.arguments, &self.mark);
        let accepts_rest = |state: u32, position: usize| {
            let mut rest = position..mark.len();
            let last = rest.try_fold(state, |state, at| automaton.step(state, None, mark.get(at)));
            last.is_some_and(|state| automaton.states[state as usize].accepts)
        };
        self.pending.clear();
        self.pending.push((Trie::ROOT, 0, 0));
        let mut visited = 0;
        while let Some((place, state, position)) = self.pending.pop() {
            visited += 1;
            if trie.is_member(place) && accepts_rest(state, position) {
                return (true, visited);
            }
            for child in trie.children(place) {
                if let Some(next) = automaton.step(state, Some(trie.label(child)), mark.get(position)) {
                    self.pending.push((child, next, position + 1));
                }
            }
        }
        (false, visited)
    }

    /// What has been marked, for use in formulas.
    pub fn to_set(&self, marks: &MarkSet) -> Set {
        let span = marks.set.span;
        let was_done = marks.arguments.is_in(&self.arguments.to_set(span));
        such_that(&Set::all(marks.set.element.clone(), span), |mark| {
            exists(marks.binders.clone(), vec![was_done, mark.is_in(&marks.set)], span)
        })
    }
}

/// A deterministic table, indexed so that the edge for a column is found with one mask a track.
struct Transitions {
    /// For each track, the number of symbols on the tracks before it.
    offsets: Vec<usize>,
    argument_width: usize,
    states: Vec<Row>,
}

struct Row {
    accepts: bool,
    targets: Vec<u32>,
    /// For each 64 edges and each symbol of each track, the edges that allow it.
    masks: Vec<Vec<u64>>,
}

impl Transitions {
    /// The table's shape is the triple that [`Image::new`] makes.
    fn new(table: &Table) -> Transitions {
        let (mut offsets, mut symbols) = (Vec::new(), 0);
        for sort in table.shape.tracks() {
            offsets.push(symbols);
            symbols += sort.symbol_count() as usize;
        }
        let masks = |edges: &[Edge]| {
            let mut masks = vec![0; symbols];
            for (bit, edge) in edges.iter().enumerate() {
                for (offset, allowed) in offsets.iter().zip(&edge.label) {
                    allowed.iter().for_each(|&symbol| masks[offset + symbol as usize] |= 1 << bit);
                }
            }
            masks
        };
        let states = table.states.iter().map(|state| Row {
            accepts: state.output != 0,
            targets: state.edges.iter().map(|edge| edge.target).collect(),
            masks: state.edges.chunks(64).map(masks).collect(),
        });
        let argument_width = table.shape.slots()[0].tracks().len();
        Transitions { states: states.collect(), offsets, argument_width }
    }

    /// A missing column is all zeros.
    fn step(&self, state: u32, arguments: Option<&[u32]>, mark: Option<&[u32]>) -> Option<u32> {
        let row = &self.states[state as usize];
        let (argument_offsets, mark_offsets) =
            self.offsets[..self.offsets.len() - 1].split_at(self.argument_width);
        row.masks.iter().enumerate().find_map(|(group, masks)| {
            let allowed = |offsets: &[usize], column: Option<&[u32]>| match column {
                Some(column) => {
                    offsets.iter().zip(column).fold(!0, |all, (at, &s)| all & masks[at + s as usize])
                }
                None => offsets.iter().fold(!0, |all, &at| all & masks[at]),
            };
            let edges = allowed(argument_offsets, arguments) & allowed(mark_offsets, mark);
            (edges != 0).then(|| row.targets[64 * group + edges.trailing_zeros() as usize])
        })
    }
}
