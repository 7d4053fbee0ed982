//! Regular expressions, by Thompson's construction with the empty moves then taken out.

use smallvec::SmallVec;

use super::{Builder, Built, Result};
use crate::base::{Alphabet, Direction, Edge, Letter, Meter, Sort, State, Symbols};
use crate::ir::{Class, Regex};

/// Whether the expression is plainly all words over `alphabet`.
pub fn matches_everything(regex: &Regex, alphabet: &Alphabet) -> bool {
    fn matches(regex: &Regex, letter: Letter) -> bool {
        match regex {
            Regex::Column(classes) => matches!(&classes[..], [class] if holds(class, Some(letter))),
            Regex::Choice(branches) => branches.iter().any(|branch| matches(branch, letter)),
            Regex::Sequence(parts) => matches!(&parts[..], [only] if matches(only, letter)),
            Regex::Repeat(..) => false,
        }
    }
    match regex {
        Regex::Repeat(inner, 0, None) => alphabet.letters().iter().all(|&letter| matches(inner, letter)),
        Regex::Sequence(parts) | Regex::Choice(parts) => {
            matches!(&parts[..], [only] if matches_everything(only, alphabet))
        }
        _ => false,
    }
}

fn holds(class: &Class, letter: Option<Letter>) -> bool {
    match (class, letter) {
        (Class::Letters(letters), Some(letter)) => letters.contains(&letter),
        (Class::Except(letters), Some(letter)) => !letters.contains(&letter),
        (class, letter) => *class == Class::Padding && letter.is_none(),
    }
}

enum Node {
    /// Reads a column, and goes on to a node.
    Column(Edge),
    /// Goes on to any of these without reading.
    Fork(Vec<u32>),
}

/// The node at which the whole expression has matched.
const END: u32 = 0;

struct Thompson<'a> {
    /// The letter of each symbol of each track.
    letters: Vec<Vec<Option<Letter>>>,
    has_numbers: bool,
    nodes: Vec<Node>,
    meter: &'a Meter,
}

impl Builder<'_> {
    pub(super) fn regex(&self, regex: &Regex) -> Built {
        let letters = self.sorts.iter().map(|sort| {
            (0..sort.symbol_count()).map(move |symbol| match sort {
                Sort::Word(alphabet) => alphabet.letter(symbol),
                _ => Some(Letter::digit(symbol)),
            })
        });
        let directions = self.sorts.iter().filter_map(|sort| match sort {
            Sort::Number(numeration) => Some(numeration.direction()),
            _ => None,
        });
        let direction = directions.clone().next();
        let letters = letters.map(Iterator::collect).collect();
        let nodes = vec![Node::Fork(Vec::new())];
        let mut thompson =
            Thompson { letters, has_numbers: direction.is_some(), nodes, meter: self.engine.meter };
        let start = thompson.before(regex, END)?;
        let direction = direction.unwrap_or(Direction::Lsd);
        Ok((
            self.engine.import(
                &thompson.states(start)?,
                |state| state.output != 0,
                self.tracks,
                direction,
            )?,
            direction,
        ))
    }
}

impl Thompson<'_> {
    fn add(&mut self, node: Node) -> Result<u32> {
        self.nodes.push(node);
        self.meter.tick(50)?;
        Ok(self.nodes.len() as u32 - 1)
    }

    /// The node that matches `regex` and then goes on to `next`.
    fn before(&mut self, regex: &Regex, mut next: u32) -> Result<u32> {
        match regex {
            Regex::Column(classes)
                if !self.has_numbers && classes.iter().all(|class| *class == Class::Padding) =>
            {
                self.add(Node::Fork(Vec::new()))
            }
            Regex::Column(classes) => {
                let symbols = |(class, letters): (&Class, &Vec<Option<Letter>>)| -> Symbols {
                    (0..)
                        .zip(letters)
                        .filter(|(_, letter)| holds(class, **letter))
                        .map(|pair| pair.0)
                        .collect()
                };
                let label: SmallVec<_> = classes.iter().zip(&self.letters).map(symbols).collect();
                self.add(Node::Column(Edge { label, target: next }))
            }
            Regex::Sequence(parts) => parts.iter().rev().try_fold(next, |next, part| self.before(part, next)),
            Regex::Choice(branches) => {
                let starts =
                    branches.iter().map(|branch| self.before(branch, next)).collect::<Result<_>>()?;
                self.add(Node::Fork(starts))
            }
            Regex::Repeat(inner, least, most) => {
                let exit = next;
                if most.is_none() {
                    next = self.add(Node::Fork(Vec::new()))?;
                    self.nodes[next as usize] = Node::Fork(vec![self.before(inner, next)?, exit]);
                }
                for _ in *least..most.unwrap_or(0) {
                    let again = self.before(inner, next)?;
                    next = self.add(Node::Fork(vec![again, exit]))?;
                }
                (0..*least).try_fold(next, |next, _| self.before(inner, next))
            }
        }
    }

    /// A state for the start and for each node that follows a column.
    fn states(&self, start: u32) -> Result<Vec<State>> {
        const NONE: usize = usize::MAX;
        let (mut numbers, mut visited_for) = (vec![NONE; self.nodes.len()], vec![NONE; self.nodes.len()]);
        let (mut entries, mut states) = (vec![start], Vec::new());
        numbers[start as usize] = 0;
        while let Some(&entry) = entries.get(states.len()) {
            let (mut state, mut pending) = (State::default(), vec![entry]);
            while let Some(node) = pending.pop() {
                self.meter.tick(20)?;
                if std::mem::replace(&mut visited_for[node as usize], states.len()) == states.len() {
                    continue;
                }
                state.output |= i64::from(node == END);
                match &self.nodes[node as usize] {
                    Node::Fork(next) => pending.extend(next),
                    Node::Column(Edge { label, target }) => {
                        if numbers[*target as usize] == NONE {
                            numbers[*target as usize] = entries.len();
                            entries.push(*target);
                        }
                        state
                            .edges
                            .push(Edge { label: label.clone(), target: numbers[*target as usize] as u32 });
                    }
                }
            }
            states.push(state);
        }
        Ok(states)
    }
}
