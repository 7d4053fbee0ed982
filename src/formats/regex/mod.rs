//! A regular expression for an automaton, by eliminating its states one at a time.

mod expression;
mod print;

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::machine::{column_count, columns};
use crate::base::{Diagnostic, Meter, Result, Sort, Symbols, Table};
use expression::{Expressions, Id};

/// The most letters that an expression may have, before repetitions are counted up.
const MAX_LETTERS: usize = 50_000;
/// The deepest nesting, which is well within what the language reads.
const MAX_DEPTH: usize = 200;
/// The backward automaton is tried only where states times columns stay below this.
const MAX_REVERSED: usize = 1 << 20;

/// An automaton with several starts, whose edges are not yet expressions.
struct Graph {
    states: usize,
    starts: Vec<usize>,
    ends: Vec<usize>,
    edges: Vec<(usize, Vec<Symbols>, usize)>,
}

/// A literal `re"..."`: the shorter of those from the automaton and from its backward twin.
pub fn write(table: &Table, meter: &Meter) -> Result<String> {
    let sorts = table.shape.tracks();
    check_tracks(table, &sorts)?;
    let forward = Graph::of(table);
    let mut texts = Vec::new();
    for graph in [Some(&forward), forward.backward(meter)?.as_ref()].into_iter().flatten() {
        let mut expressions = Expressions::new(&sorts);
        texts.extend(
            graph
                .eliminate(&mut expressions, meter)?
                .map(|id| (expressions.letters(id), print::literal(&expressions, id))),
        );
    }
    texts
        .into_iter()
        .min_by_key(|(letters, text)| (*letters, text.len()))
        .map(|(_, text)| text + "\n")
        .ok_or_else(|| {
            Diagnostic::limit(format!(
                "the regular expression of these {} states is too large",
                table.states.len()
            ))
            .note(format!("it would have over {MAX_LETTERS} letters, or nest over {MAX_DEPTH} deep"))
            .hint("`--format dot` and `--format json` hold any automaton")
        })
}

fn check_tracks(table: &Table, sorts: &[Sort]) -> Result<()> {
    let fault = |(sort, name): (&Sort, &String)| match sort {
        Sort::Word(_) => None,
        Sort::Number(numeration) if numeration.direction() == table.direction => None,
        Sort::Number(_) => {
            Some(format!("a regular expression reads in one direction, and only `{name}` is msd"))
        }
        Sort::Len | Sort::Tag(_) => {
            Some(format!("a regular expression reads words and numbers, and `{name}` is neither"))
        }
    };
    let sentence = sorts.is_empty().then(|| "a sentence has no regular expression".to_string());
    match sorts.iter().zip(&table.names).find_map(fault).or(sentence) {
        Some(message) => {
            Err(Diagnostic::error(message).hint("`--format dot` and `--format json` hold any automaton"))
        }
        None => Ok(()),
    }
}

impl Graph {
    fn of(table: &Table) -> Graph {
        let states = table.states.iter().enumerate();
        let edges = states.clone().flat_map(|(from, state)| {
            state.edges.iter().map(move |edge| (from, edge.label.to_vec(), edge.target as usize))
        });
        Graph {
            states: table.states.len(),
            starts: (0..table.states.len().min(1)).collect(),
            ends: states.filter(|(_, state)| state.output != 0).map(|(number, _)| number).collect(),
            edges: edges.collect(),
        }
    }

    /// The automaton that is deterministic from right to left, unless it is much larger. It is far smaller
    /// for languages that are about how words end.
    fn backward(&self, meter: &Meter) -> Result<Option<Graph>> {
        let transitions =
            self.edges.iter().fold(0usize, |sum, edge| sum.saturating_add(column_count(&edge.1)));
        if transitions > MAX_REVERSED {
            return Ok(None);
        }
        let mut incoming = vec![Vec::new(); self.states];
        self.edges.iter().for_each(|edge| incoming[edge.2].push(edge));
        let mut subsets = vec![BTreeSet::from_iter(self.ends.iter().copied())];
        let mut numbers = FxHashMap::from_iter([(subsets[0].clone(), 0)]);
        let mut edges = Vec::new();
        let (mut current, mut work) = (0, 0);
        while current < subsets.len() {
            let mut sources: BTreeMap<_, BTreeSet<usize>> = BTreeMap::new();
            for (from, label, _) in subsets[current].iter().flat_map(|&state| &incoming[state]) {
                meter.tick(100 * column_count(label))?;
                work += column_count(label);
                columns(label).for_each(|column| _ = sources.entry(column).or_default().insert(*from));
            }
            for (column, subset) in sources {
                let from = *numbers.entry(subset).or_insert_with_key(|subset| {
                    subsets.push(subset.clone());
                    subsets.len() - 1
                });
                edges.push((from, column.iter().map(|&symbol| smallvec![symbol]).collect(), current));
            }
            if subsets.len() > 2 * self.states + 2 || work > 2 * MAX_REVERSED {
                return Ok(None);
            }
            current += 1;
        }
        let starts = (0..subsets.len()).filter(|&number| subsets[number].contains(&0)).collect();
        Ok(Some(Graph { states: subsets.len(), starts, ends: vec![0], edges }))
    }

    /// Always removes the state that adds the fewest letters (Delgado and Morais). None if it grows too large.
    fn eliminate(&self, expressions: &mut Expressions, meter: &Meter) -> Result<Option<Id>> {
        let (source, sink) = (self.states, self.states + 1);
        let mut paths = Paths {
            from: vec![BTreeMap::new(); sink + 1],
            into: vec![BTreeSet::new(); sink + 1],
            letters: 0,
        };
        self.starts.iter().for_each(|&start| paths.add(source, start, Expressions::EMPTY_WORD, expressions));
        self.ends.iter().for_each(|&end| paths.add(end, sink, Expressions::EMPTY_WORD, expressions));
        for (from, label, to) in &self.edges {
            meter.tick(1000)?;
            let label = expressions.columns(label);
            paths.add(*from, *to, label, expressions);
            if paths.letters > MAX_LETTERS {
                return Ok(None);
            }
        }
        let mut costs: Vec<usize> = (0..source).map(|state| paths.cost(state, expressions)).collect();
        let mut queue: BTreeSet<_> =
            costs.iter().enumerate().map(|(state, &cost)| (cost, source - state)).collect();
        while let Some((_, rank)) = queue.pop_first() {
            let state = source - rank;
            let around = paths.remove(state, state, expressions).unwrap_or(Expressions::EMPTY_WORD);
            let around = expressions.star(around);
            let before: Vec<usize> = paths.into[state].iter().copied().collect();
            let after: Vec<usize> = paths.from[state].keys().copied().collect();
            let exits: Vec<Id> =
                after.iter().filter_map(|&to| paths.remove(state, to, expressions)).collect();
            for &from in &before {
                let Some(entry) = paths.remove(from, state, expressions) else { continue };
                for (&to, &exit) in after.iter().zip(&exits) {
                    let through = expressions.sequence(&[entry, around, exit]);
                    meter.tick(1000 + 20 * expressions.letters(through))?;
                    paths.add(from, to, through, expressions);
                    if paths.letters > MAX_LETTERS || expressions.depth(paths.from[from][&to]) > MAX_DEPTH {
                        return Ok(None);
                    }
                }
            }
            for &neighbour in before.iter().chain(&after).filter(|&&neighbour| neighbour < source) {
                queue.remove(&(costs[neighbour], source - neighbour));
                costs[neighbour] = paths.cost(neighbour, expressions);
                queue.insert((costs[neighbour], source - neighbour));
            }
        }
        Ok(Some(paths.from[source].get(&sink).copied().unwrap_or_else(|| expressions.choice(&[]))))
    }
}

/// The expressions between the states that are left.
struct Paths {
    from: Vec<BTreeMap<usize, Id>>,
    into: Vec<BTreeSet<usize>>,
    /// In all of them together.
    letters: usize,
}

impl Paths {
    fn add(&mut self, from: usize, to: usize, path: Id, expressions: &mut Expressions) {
        let path = self.remove(from, to, expressions).map_or(path, |old| expressions.choice(&[old, path]));
        self.letters += expressions.letters(path);
        self.from[from].insert(to, path);
        self.into[to].insert(from);
    }

    fn remove(&mut self, from: usize, to: usize, expressions: &Expressions) -> Option<Id> {
        self.into[to].remove(&from);
        self.from[from].remove(&to).inspect(|&path| self.letters -= expressions.letters(path))
    }

    /// The letters that removing a state would add. Among those that add none, short paths come first,
    /// which joins a chain by halves.
    fn cost(&self, state: usize, expressions: &Expressions) -> usize {
        let sizes = |paths: &mut dyn Iterator<Item = (usize, Id)>| {
            let others = paths.filter(|&(other, _)| other != state);
            others.fold((0usize, 0), |(count, sum), (_, path)| (count + 1, sum + expressions.letters(path)))
        };
        let (entries, entering) =
            sizes(&mut self.into[state].iter().map(|&from| (from, self.from[from][&state])));
        let (exits, leaving) = sizes(&mut self.from[state].iter().map(|(&to, &path)| (to, path)));
        let around = self.from[state].get(&state).map_or(0, |&path| expressions.letters(path));
        let added = entering * exits.saturating_sub(1)
            + leaving * entries.saturating_sub(1)
            + around * (entries * exits).saturating_sub(1);
        added.saturating_mul(MAX_LETTERS).saturating_add(entering + leaving)
    }
}
