//! Nondeterministic automata: what projection and reversal leave to be determinised.

use std::sync::Arc;

use super::dfa::Dfa;
use super::intern::{Slices, mix};
use super::level::{ACCEPT, Level, REJECT, SINKS, after};
use super::wire::{Wire, column_count, restrictions};
use super::{Engine, Representation, Result};
use crate::base::{Direction, Meter, Stop};

/// Laid out like a [`Dfa`]'s body. `REJECT` is in no list.
#[derive(Clone, Debug)]
pub(super) struct Nfa {
    pub wires: Vec<Wire>,
    pub classes: Option<Arc<[u32]>>,
    pub levels: Vec<Lists>,
    pub accepting: Vec<bool>,
    pub initial: Vec<u32>,
}

/// For each node and letter, an ascending list of nodes of the next level.
#[derive(Clone, Debug)]
pub(super) struct Lists {
    pub arity: usize,
    bounds: Vec<u32>,
    pub targets: Vec<u32>,
}

/// What a list keeps when several paths lead to one node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Paths {
    /// The node once; and `ACCEPT` alone, if that is among them.
    Merged,
    /// The node once.
    Distinct,
    /// The node once for each path.
    Counted,
}

impl Lists {
    pub fn new(arity: usize) -> Lists {
        Lists { arity, bounds: vec![0], targets: Vec::new() }
    }

    /// With the lists of the two sinks.
    pub fn with_sinks(arity: usize) -> Lists {
        Lists::from(&Level::new(arity))
    }

    pub fn len(&self) -> usize {
        (self.bounds.len() - 1) / self.arity
    }

    #[inline]
    pub fn get(&self, node: u32, letter: usize) -> &[u32] {
        let index = node as usize * self.arity + letter;
        &self.targets[self.bounds[index] as usize..self.bounds[index + 1] as usize]
    }

    /// Appends the next list.
    #[inline]
    pub fn push(&mut self, nodes: impl Iterator<Item = u32>, paths: Paths, meter: &Meter) -> Result<()> {
        let start = self.targets.len();
        nodes.for_each(|node| self.targets.push(node));
        let list = &mut self.targets[start..];
        let work = 4 + 6 * list.len();
        if list.len() > 1 {
            list.sort_unstable();
            if paths != Paths::Counted {
                let mut kept = 1;
                for index in 1..if paths == Paths::Merged && list[0] == ACCEPT { 0 } else { list.len() } {
                    list[kept] = list[index];
                    kept += usize::from(list[kept] != list[kept - 1]);
                }
                self.targets.truncate(start + kept);
            }
        }
        let too_many = |_| Stop::Size("an automaton may have at most 4 billion transitions");
        self.bounds.push(self.targets.len().try_into().map_err(too_many)?);
        meter.tick(work)
    }

    /// A letter for each group of letters, leading wherever one of them does.
    fn regroup(&self, groups: &[Vec<usize>], paths: Paths, meter: &Meter) -> Result<Lists> {
        let mut lists = Lists::new(groups.len());
        for node in 0..self.len() as u32 {
            for group in groups {
                lists.push(group.iter().flat_map(|&letter| self.get(node, letter)).copied(), paths, meter)?;
            }
        }
        Ok(lists)
    }

    /// This level and the next as one, with a letter for each pair of letters.
    fn then(&self, next: &Lists, paths: Paths, meter: &Meter) -> Result<Lists> {
        let mut lists = Lists::new(self.arity * next.arity);
        for node in 0..self.len() as u32 {
            for first in 0..self.arity {
                let middle = self.get(node, first);
                for second in 0..next.arity {
                    lists.push(
                        middle.iter().flat_map(|&node| next.get(node, second)).copied(),
                        paths,
                        meter,
                    )?;
                }
            }
        }
        Ok(lists)
    }

    /// The edges backwards, from the `count` nodes of the next level. Nodes are renumbered by `shifted`.
    pub fn inverse(&self, count: usize, shifted: impl Fn(u32) -> u32, meter: &Meter) -> Result<Lists> {
        let edges = || {
            let lists =
                (0..self.len() as u32).flat_map(|node| (0..self.arity).map(move |letter| (node, letter)));
            lists.flat_map(|(node, letter)| self.get(node, letter).iter().map(move |&to| (node, letter, to)))
        };
        let slot = |to: u32, letter: usize| shifted(to) as usize * self.arity + letter;
        meter.reserve(4 * (count * self.arity + self.targets.len()))?;
        meter.tick(4 * (count * self.arity + self.targets.len()))?;
        let mut bounds = vec![0u32; shifted(count as u32) as usize * self.arity + 2];
        edges().for_each(|(_, letter, to)| bounds[slot(to, letter) + 2] += 1);
        (2..bounds.len()).for_each(|index| bounds[index] += bounds[index - 1]);
        let mut targets = vec![0; self.targets.len()];
        edges().for_each(|(from, letter, to)| {
            let free = &mut bounds[slot(to, letter) + 1];
            targets[*free as usize] = shifted(from);
            *free += 1;
        });
        bounds.pop();
        Ok(Lists { arity: self.arity, bounds, targets })
    }

    /// Marks every node that letter 0 leads to from a marked one, repeatedly.
    pub fn close(&self, marked: &mut [bool]) {
        let mut pending: Vec<u32> = (0..marked.len() as u32).filter(|&node| marked[node as usize]).collect();
        while let Some(node) = pending.pop() {
            let unmarked = |next: &&u32| !std::mem::replace(&mut marked[**next as usize], true);
            pending.extend(self.get(node, 0).iter().filter(unmarked));
        }
    }
}

impl From<&Level> for Lists {
    fn from(level: &Level) -> Lists {
        let mut bounds = Vec::with_capacity(level.next.len() + 1);
        bounds.push(0);
        let mut count = 0;
        bounds.extend(level.next.iter().map(|&node| {
            count += u32::from(node != REJECT);
            count
        }));
        let targets = level.next.iter().copied().filter(|&node| node != REJECT).collect();
        Lists { arity: level.arity, bounds, targets }
    }
}

impl From<&Dfa> for Nfa {
    fn from(dfa: &Dfa) -> Nfa {
        let body = &dfa.body;
        Nfa {
            wires: dfa.wires.clone(),
            classes: body.classes.clone(),
            levels: body.levels.iter().map(Lists::from).collect(),
            accepting: body.accepting.clone(),
            initial: if body.start == REJECT { Vec::new() } else { vec![body.start] },
        }
    }
}

impl Nfa {
    pub fn weight(&self) -> usize {
        self.levels.iter().map(|lists| lists.bounds.len() + lists.targets.len()).sum()
    }

    /// Lets `tracks` show anything. The result is not yet closed under padding.
    pub fn forget(mut self, tracks: &[u32], paths: Paths, meter: &Meter) -> Result<Nfa> {
        let is_kept = |wire: &Wire| !tracks.contains(&wire.track);
        let wires: Vec<Wire> = self.wires.iter().copied().filter(is_kept).collect();
        if let Some(classes) = &self.classes {
            let mut letters = vec![Vec::new(); column_count(&wires)];
            for (&column, &class) in restrictions(&self.wires, &wires).iter().zip(classes.iter()) {
                letters[column as usize].push(u64::from(class));
            }
            let mut groups = Slices::new();
            groups.reserve(letters.len(), meter)?;
            let classes = letters.into_iter().map(|mut group| {
                group.sort_unstable();
                if paths == Paths::Merged {
                    group.dedup();
                }
                groups.intern(&group)
            });
            self.classes = Some(classes.collect());
            let group = |index| groups.get(index).iter().map(|&letter| letter as usize).collect();
            let groups: Vec<Vec<usize>> = (0..groups.len()).map(group).collect();
            self.levels = vec![self.levels[0].regroup(&groups, paths, meter)?];
        } else {
            for (lists, _) in self.levels.iter_mut().zip(&self.wires).filter(|(_, wire)| !is_kept(wire)) {
                *lists = lists.regroup(&[(0..lists.arity).collect()], paths, meter)?;
            }
            self.absorb(is_kept, paths, meter)?;
        }
        Ok(Nfa { wires, ..self })
    }

    /// Joins each level whose wire is not kept, and which has one letter, to the kept level above or else below.
    pub fn absorb(&mut self, is_kept: impl Fn(&Wire) -> bool, paths: Paths, meter: &Meter) -> Result<()> {
        let mut kept: Vec<Lists> = Vec::new();
        let mut silent: Option<Lists> = None;
        for (lists, wire) in self.levels.drain(..).zip(&self.wires).rev() {
            let lists = match silent.take() {
                Some(below) => lists.then(&below, paths, meter)?,
                None => lists,
            };
            if is_kept(wire) { kept.push(lists) } else { silent = Some(lists) }
        }
        match (silent, kept.pop()) {
            (Some(above), Some(first)) => kept.push(above.then(&first, paths, meter)?),
            (Some(only), None) => (kept, self.classes) = (vec![only], Some([0].into())),
            (None, first) => kept.extend(first),
        }
        kept.reverse();
        self.levels = kept;
        self.wires.retain(is_kept);
        Ok(())
    }

    /// From state to state on the column of zeros, as one level with one letter.
    pub fn zeros(&self, paths: Paths, meter: &Meter) -> Result<Lists> {
        let mut result = Lists::new(1);
        let (mut nodes, mut spare) = (Vec::new(), Vec::new());
        for state in 0..self.accepting.len() as u32 {
            nodes.clear();
            nodes.push(state);
            for lists in &self.levels {
                spare.clear();
                spare.extend(nodes.iter().flat_map(|&node| lists.get(node, 0)));
                if paths == Paths::Merged && spare.len() > 8 {
                    spare.sort_unstable();
                    spare.dedup();
                }
                std::mem::swap(&mut nodes, &mut spare);
            }
            result.push(nodes.iter().copied(), paths, meter)?;
        }
        Ok(result)
    }

    /// Accepts whatever is accepted with more padding: a forgotten track may be longer than all the others.
    pub fn close_under_padding(mut self, direction: Direction, meter: &Meter) -> Result<Nfa> {
        let (zeros, states) = (self.zeros(Paths::Merged, meter)?, self.accepting.len());
        match direction {
            Direction::Lsd => zeros.inverse(states, |node| node, meter)?.close(&mut self.accepting),
            Direction::Msd => {
                let mut reached = vec![false; states];
                self.initial.iter().for_each(|&state| reached[state as usize] = true);
                zeros.close(&mut reached);
                self.initial = (0..states as u32).filter(|&state| reached[state as usize]).collect();
            }
        }
        Ok(self)
    }

    /// Reads the columns, and the levels within each, backwards. The old `ACCEPT` becomes an ordinary node.
    pub fn reversed(&self, meter: &Meter) -> Result<Nfa> {
        let shifted = |node: u32| node + SINKS - ACCEPT;
        let mut levels = Vec::new();
        for (index, lists) in self.levels.iter().enumerate().rev() {
            levels.push(lists.inverse(self.levels[after(index, self.levels.len())].len(), shifted, meter)?);
        }
        let mut accepting = vec![false; self.accepting.len() + 1];
        self.initial.iter().for_each(|&state| accepting[shifted(state) as usize] = true);
        // If nothing leads to `ACCEPT`, it would only make a dead set that is not empty.
        let is_reached = |lists: &Lists| lists.targets[lists.arity..].contains(&ACCEPT);
        let first =
            if self.initial.contains(&ACCEPT) || self.levels.iter().any(is_reached) { ACCEPT } else { SINKS };
        let finals = (first..self.accepting.len() as u32).filter(|&state| self.accepting[state as usize]);
        let mut wires = self.wires.clone();
        if self.classes.is_none() {
            wires.reverse();
        }
        Ok(Nfa {
            wires,
            classes: self.classes.clone(),
            levels,
            accepting,
            initial: finals.map(shifted).collect(),
        })
    }
}

impl Engine<'_> {
    /// Makes a narrow diagram dense, and gives one letter to all that no state tells apart.
    pub(super) fn flatten(self, mut nfa: Nfa) -> Result<Nfa> {
        const MOST_COLUMNS: usize = 256;
        const MOST_LISTS: usize = 1 << 22;
        if nfa.classes.is_none() {
            let columns = column_count(&nfa.wires);
            let narrow = columns <= MOST_COLUMNS && columns * nfa.accepting.len() <= MOST_LISTS;
            if !narrow || self.settings.representation == Representation::Diagram {
                return Ok(nfa);
            }
            while let [.., upper, lower] = &mut nfa.levels[..] {
                *upper = upper.then(lower, Paths::Merged, self.meter)?;
                nfa.levels.pop();
            }
            nfa.classes = Some((0..columns as u32).collect());
        }
        let lists = &nfa.levels[0];
        let states = 0..lists.len() as u32;
        let mut hashes = vec![0; lists.arity];
        for state in states.clone() {
            for (letter, hash) in hashes.iter_mut().enumerate() {
                *hash = lists.get(state, letter).iter().fold(mix(*hash, 1), |hash, &to| mix(hash, to.into()));
            }
        }
        let mut groups: Vec<Vec<usize>> = Vec::new();
        let merged: Vec<u32> = (0..lists.arity)
            .map(|letter| {
                let same = |other: usize| {
                    hashes[other] == hashes[letter]
                        && states.clone().all(|s| lists.get(s, other) == lists.get(s, letter))
                };
                groups.iter().position(|group| same(group[0])).unwrap_or_else(|| {
                    groups.push(vec![letter]);
                    groups.len() - 1
                }) as u32
            })
            .collect();
        if groups.len() < lists.arity {
            nfa.levels = vec![lists.regroup(&groups, Paths::Merged, self.meter)?];
            nfa.classes =
                nfa.classes.map(|classes| classes.iter().map(|&class| merged[class as usize]).collect());
        }
        Ok(nfa)
    }
}
