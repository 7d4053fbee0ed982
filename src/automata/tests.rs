//! Every method and representation against the textbook constructions, on automata too large for the
//! differential tests of whole programs to reach.

use std::collections::{BTreeSet, HashMap};

use smallvec::smallvec;

use super::*;
use crate::base::{Budget, Direction, Edge, Limits, State};

/// For each state and column, the successors. State 0 starts.
struct Plain {
    next: Vec<Vec<Vec<usize>>>,
    accepting: Vec<bool>,
}

fn columns(tracks: &[Track]) -> Vec<Vec<u32>> {
    tracks.iter().fold(vec![Vec::new()], |columns, track| {
        columns
            .iter()
            .flat_map(|column| (0..track.symbols).map(|symbol| [&column[..], &[symbol]].concat()))
            .collect()
    })
}

impl Plain {
    /// Closed under padding: the column of zeros keeps every state.
    fn random(random: &mut fastrand::Rng, columns: usize) -> Plain {
        let count = random.usize(2..10);
        let mut row = |state| {
            let successors = |column| match column {
                0 => vec![state],
                _ => (0..random.usize(0..4)).map(|_| random.usize(..count)).collect(),
            };
            (0..columns).map(successors).collect()
        };
        Plain {
            next: (0..count).map(&mut row).collect(),
            accepting: (0..count).map(|_| random.u8(..4) == 0).collect(),
        }
    }

    /// The same language, with each state in many copies. Its subsets are sparse, dense and in between.
    fn inflated(&self, random: &mut fastrand::Rng) -> Plain {
        let mut originals: Vec<usize> =
            (0..self.next.len()).flat_map(|state| vec![state; 1 << random.usize(..7)]).collect();
        random.shuffle(&mut originals[1..]);
        let copies = |state: &usize| -> Vec<usize> {
            (0..originals.len()).filter(|&copy| originals[copy] == *state).collect()
        };
        let row = |(copy, &state): (usize, &usize)| {
            let others =
                self.next[state][1..].iter().map(|targets| targets.iter().flat_map(copies).collect());
            [vec![copy]].into_iter().chain(others).collect()
        };
        Plain {
            next: originals.iter().enumerate().map(row).collect(),
            accepting: originals.iter().map(|&state| self.accepting[state]).collect(),
        }
    }

    fn states(&self, columns: &[Vec<u32>]) -> Vec<State> {
        let edge = |column: &Vec<u32>, target: usize| Edge {
            label: column.iter().map(|&symbol| smallvec![symbol]).collect(),
            target: target as u32,
        };
        let state = |(row, &accepts): (&Vec<Vec<usize>>, &bool)| State {
            output: accepts.into(),
            edges: columns
                .iter()
                .zip(row)
                .flat_map(|(c, targets)| targets.iter().map(|&t| edge(c, t)))
                .collect(),
        };
        self.next.iter().zip(&self.accepting).map(state).collect()
    }

    /// Subsets, then Moore's rounds: the minimal complete DFA.
    fn minimal(&self) -> (Vec<Vec<usize>>, Vec<bool>, Vec<usize>) {
        let mut sets = vec![BTreeSet::from([0])];
        let mut table: Vec<Vec<usize>> = Vec::new();
        while let Some(set) = sets.get(table.len()).cloned() {
            let mut successor = |column: usize| {
                let next: BTreeSet<usize> =
                    set.iter().flat_map(|&state| self.next[state][column].clone()).collect();
                sets.iter().position(|other| *other == next).unwrap_or_else(|| {
                    sets.push(next);
                    sets.len() - 1
                })
            };
            table.push((0..self.next[0].len()).map(&mut successor).collect());
        }
        let accepting: Vec<bool> =
            sets.iter().map(|set| set.iter().any(|&state| self.accepting[state])).collect();
        let mut classes: Vec<usize> = accepting.iter().map(|&accepts| accepts.into()).collect();
        loop {
            let mut numbers = HashMap::new();
            let mut number = |(row, own): (&Vec<usize>, &usize)| {
                let count = numbers.len();
                *numbers
                    .entry((*own, row.iter().map(|&next| classes[next]).collect::<Vec<_>>()))
                    .or_insert(count)
            };
            let refined: Vec<usize> = table.iter().zip(&classes).map(&mut number).collect();
            if std::mem::replace(&mut classes, refined) == classes {
                return (table, accepting, classes);
            }
        }
    }
}

fn all_settings() -> impl Iterator<Item = Settings> {
    use Determiniser::{DoubleReversal, Forward, GuessAndVerify, Race};
    let pairs = [Representation::Dense, Representation::Diagram].into_iter().flat_map(|representation| {
        [Forward, DoubleReversal, GuessAndVerify, Race].map(|determiniser| (representation, determiniser))
    });
    pairs.flat_map(|(representation, determiniser)| {
        [false, true].map(|forced| Settings {
            representation,
            determiniser,
            hopcroft_only: forced,
            always_slices: forced,
            ..Settings::default()
        })
    })
}

#[test]
fn every_method_gives_the_minimal_dfa_of_the_plain_construction() {
    let meter = &Meter::default();
    let mut largest = 0;
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let symbols: &[u32] = [&[3][..], &[2, 2], &[7], &[2, 3]][seed as usize % 4];
        let tracks: Vec<Track> =
            symbols.iter().zip(0..).map(|(&symbols, id)| Track { id, symbols }).collect();
        let columns = columns(&tracks);
        let plain = Plain::random(&mut random, columns.len());
        let (table, accepting, classes) = plain.minimal();
        let given =
            if seed % 3 == 0 { plain.inflated(&mut random).states(&columns) } else { plain.states(&columns) };
        for settings in all_settings() {
            let engine = Engine { meter, settings };
            let dfa = engine.import(&given, |state| state.output != 0, &tracks, Direction::Lsd).unwrap();
            let there_and_back = engine.reverse(&engine.reverse(&dfa).unwrap()).unwrap();
            let states = engine.export(&dfa, &tracks, true).unwrap();
            assert_eq!(
                states,
                engine.export(&there_and_back, &tracks, true).unwrap(),
                "seed {seed}, {settings:?}"
            );
            // Walking both at once must match classes with states one to one; none stands for the dead state.
            let mut matched = HashMap::new();
            let mut pending = vec![(0, (!states.is_empty()).then_some(0))];
            while let Some((set, state)) = pending.pop() {
                let state: Option<usize> = state;
                assert_eq!(
                    accepting[set],
                    state.is_some_and(|state| states[state].output != 0),
                    "seed {seed}"
                );
                if let Some(earlier) = matched.insert(classes[set], state) {
                    assert_eq!(earlier, state, "seed {seed}, {settings:?}");
                    continue;
                }
                for (column, &next) in columns.iter().zip(&table[set]) {
                    let reads =
                        |edge: &&Edge| edge.label.iter().zip(column).all(|(symbols, s)| symbols.contains(s));
                    pending.push((
                        next,
                        state.and_then(|s| states[s].edges.iter().find(reads)).map(|e| e.target as usize),
                    ));
                }
            }
            assert_eq!(matched.values().flatten().count(), states.len(), "seed {seed}, {settings:?}");
            largest = largest.max(states.len());
        }
    }
    assert!(largest > 50, "the largest automaton had only {largest} states");
}

/// Binary numerals, read from the top, that `modulus` divides.
fn multiples(engine: Engine<'_>, modulus: u32) -> Dfa {
    let read = |&rest: &u32, _, digit| Next::State((2 * rest + digit) % modulus);
    engine.build(&[Track { id: 0, symbols: 2 }], 0, read, |&rest| rest == 0).unwrap()
}

#[test]
fn a_product_too_large_for_the_caches_is_the_same_on_any_number_of_threads() {
    let products = [1, 2].map(|threads| {
        let meter = &Meter::new(Budget::new(Limits { threads, ..Limits::default() }));
        let engine = Engine { meter, settings: Settings::default() };
        engine.product(Connective::AND, &multiples(engine, 769), &multiples(engine, 773)).unwrap()
    });
    assert_eq!(products[0].states(), 769 * 773);
    assert!(products[0].body.levels == products[1].body.levels);
}

#[test]
fn a_long_counter_is_minimised_after_moore_gives_up() {
    let engine = Engine { meter: &Meter::default(), settings: Settings::default() };
    let read = |&count: &u32, _, digit| Next::State((count + digit) % 6000);
    let dfa = engine.build(&[Track { id: 0, symbols: 2 }], 0, read, |&count| count % 2000 == 0).unwrap();
    assert_eq!(dfa.states(), 2000);
    assert!(engine.meter.work() < 10_000_000, "{} units of work", engine.meter.work());
}
