//! Choosing between dense tables and diagrams, converting between them, and reordering a diagram's wires.

use std::sync::Arc;

use super::dfa::{Body, Dfa};
use super::intern::{Slots, mix, pack};
use super::level::{Level, SINKS, SharedRows};
use super::wire::{Track, Wire, column_count, restrictions, track_by_track};
use super::{Engine, Representation, Result};

/// More columns than this are never listed.
const MOST_COLUMNS: usize = 4096;
/// With more classes than this, sharing in a diagram saves more than its extra levels cost.
const MOST_CLASSES: usize = 64;

impl Engine<'_> {
    /// How many classes a dense automaton over these wires may have; 0 if it must be a diagram.
    pub(super) fn class_limit(self, wires: &[Wire]) -> usize {
        match self.settings.representation {
            _ if wires.is_empty() => 1,
            _ if column_count(wires) > MOST_COLUMNS => 0,
            Representation::Adaptive => MOST_CLASSES,
            Representation::Dense => MOST_COLUMNS,
            Representation::Diagram => 0,
        }
    }

    /// Puts a minimal automaton in its best form.
    pub(super) fn settle(self, wires: Vec<Wire>, mut body: Body) -> Result<Dfa> {
        if body.start < SINKS {
            return Ok(Dfa::constant(body.start == 1));
        }
        let limit = self.class_limit(&wires);
        if limit > 0 || body.classes.is_some() {
            self.merge_columns(&mut body, limit)?;
        }
        let dfa = Dfa { wires, body: body.into() };
        let too_wide = dfa.body.classes.is_some() && dfa.body.levels[0].arity > limit;
        if too_wide { self.diagram(&dfa, &dfa.wires) } else { Ok(dfa) }
    }

    /// Makes `body` dense, with one letter for all columns that no state tells apart.
    /// A diagram with more than `limit` such classes stays as it is.
    fn merge_columns(self, body: &mut Body, limit: usize) -> Result<()> {
        let width = body.levels.iter().map(|level| level.arity).product();
        let mut partition = Partition::new(width);
        self.meter.tick(15 * width)?;
        let mut expander = Expander::default();
        let states = SINKS..body.accepting.len() as u32;
        for state in states.clone() {
            self.meter.tick(3 * width)?;
            partition.refine(expander.row(&body.levels, state));
            let count = partition.firsts.len();
            if if body.classes.is_some() { count == width } else { count > limit } {
                return Ok(());
            }
        }
        let mut table = Level::new(partition.firsts.len());
        self.meter.reserve(4 * table.arity * states.len())?;
        for state in states {
            self.meter.tick(width)?;
            let row = expander.row(&body.levels, state);
            table.next.extend(partition.firsts.iter().map(|&column| row[column as usize]));
        }
        body.levels = vec![table];
        body.classes = Some(match &body.classes {
            Some(old) => old.iter().map(|&letter| partition.classes[letter as usize]).collect(),
            None => partition.classes.into(),
        });
        Ok(())
    }

    /// The automaton as a diagram whose wires are in the order that they have in `order`.
    pub(super) fn diagram(self, dfa: &Dfa, order: &[Wire]) -> Result<Dfa> {
        let wires: Vec<Wire> = order.iter().filter(|wire| dfa.wires.contains(wire)).copied().collect();
        let levels = match &dfa.body.classes {
            Some(classes) if !wires.is_empty() => self.spread(dfa, classes, &wires)?,
            _ if wires == dfa.wires => return Ok(dfa.clone()),
            _ => self.reorder(dfa, &wires)?,
        };
        let body =
            Body { classes: None, levels, accepting: dfa.body.accepting.clone(), start: dfa.body.start };
        Ok(Dfa { wires, body: Arc::new(body) })
    }

    /// The same automaton with wires for all of `tracks`, even those that it ignores.
    pub(super) fn widen(self, dfa: &Dfa, tracks: &[Track]) -> Result<Dfa> {
        let missing: Vec<Wire> =
            track_by_track(tracks).into_iter().filter(|w| !dfa.wires.contains(w)).collect();
        if missing.is_empty() {
            return Ok(dfa.clone());
        }
        let Dfa { mut wires, body } = self.diagram(dfa, &dfa.wires)?;
        let mut body = Body { classes: None, ..Arc::unwrap_or_clone(body) };
        body.levels.truncate(wires.len());
        for wire in missing {
            let arity = wire.arity.into();
            let next = (0..body.accepting.len() as u32).flat_map(|state| std::iter::repeat_n(state, arity));
            body.levels.push(Level { arity, next: next.collect() });
            wires.push(wire);
        }
        Ok(Dfa { wires, body: body.into() })
    }

    /// Builds the diagram of the classes once, and fills each state's row into a copy of it.
    fn spread(self, dfa: &Dfa, classes: &[u32], wires: &[Wire]) -> Result<Vec<Level>> {
        let table = &dfa.body.levels[0];
        let states = table.len() - SINKS as usize;
        // Both are shifted past the sinks: a node of the classes' diagram for each prefix of a column,
        // and for each state the node of its own that stands for each of those.
        let columns = restrictions(wires, &dfa.wires);
        let mut prefixes: Vec<u32> = columns.iter().map(|&column| classes[column as usize] + SINKS).collect();
        let mut nodes = table.next[SINKS as usize * table.arity..].to_vec();
        let mut levels = Vec::new();
        let mut row = Vec::new();
        for (index, wire) in wires.iter().enumerate().rev() {
            let arity = usize::from(wire.arity);
            let mut pattern = SharedRows::new(arity, prefixes.len() / arity);
            prefixes = prefixes.chunks(arity).map(|row| pattern.intern(row)).collect();
            let mut shared = SharedRows::new(arity, states);
            let mut above = Vec::new();
            for below in nodes.chunks((nodes.len() / states).max(1)) {
                shared.reserve(pattern.level.len(), self.meter)?;
                self.meter.tick(8 * pattern.level.next.len())?;
                for children in pattern.level.rows().skip(SINKS as usize) {
                    row.clear();
                    row.extend(children.iter().map(|&child| below[(child - SINKS) as usize]));
                    if index == 0 { shared.level.next.extend(&row) } else { above.push(shared.intern(&row)) }
                }
            }
            nodes = above;
            levels.push(shared.level);
        }
        levels.reverse();
        Ok(levels)
    }

    /// Sorts the levels by swapping neighbours. A swap keeps the numbers of the upper level's nodes.
    fn reorder(self, dfa: &Dfa, wanted: &[Wire]) -> Result<Vec<Level>> {
        let (mut wires, mut levels) = (dfa.wires.clone(), dfa.body.levels.clone());
        let mut row = Vec::new();
        for (place, wire) in wanted.iter().enumerate() {
            let from = wires.iter().position(|w| w == wire).unwrap_or(place);
            for index in (place..from).rev() {
                let (upper, lower) = (&levels[index], &levels[index + 1]);
                let mut top =
                    Level { arity: lower.arity, next: Vec::with_capacity(upper.len() * lower.arity) };
                let mut shared = SharedRows::new(upper.arity, lower.len());
                for children in upper.rows() {
                    shared.reserve(lower.arity, self.meter)?;
                    self.meter.tick(8 * upper.arity * lower.arity)?;
                    for value in 0..lower.arity {
                        row.clear();
                        row.extend(children.iter().map(|&child| lower.child(child, value)));
                        top.next.push(shared.intern(&row));
                    }
                }
                (levels[index], levels[index + 1]) = (top, shared.level);
                wires.swap(index, index + 1);
            }
        }
        Ok(levels)
    }
}

/// Lists a state's successors on all paths through the levels.
#[derive(Default)]
struct Expander {
    nodes: Vec<u32>,
    spare: Vec<u32>,
}

impl Expander {
    fn row<'a>(&'a mut self, levels: &'a [Level], state: u32) -> &'a [u32] {
        if let [table] = levels {
            return table.row(state);
        }
        self.nodes.clear();
        self.nodes.push(state);
        for level in levels {
            self.spare.clear();
            self.spare.extend(self.nodes.iter().flat_map(|&node| level.row(node)));
            std::mem::swap(&mut self.nodes, &mut self.spare);
        }
        &self.nodes
    }
}

/// Classes of columns, numbered in the order of their first members.
pub(super) struct Partition {
    pub classes: Vec<u32>,
    pub firsts: Vec<u32>,
}

impl Partition {
    pub fn new(columns: usize) -> Partition {
        Partition { classes: vec![0; columns], firsts: vec![0] }
    }

    /// Splits the classes until `row` is constant on each.
    pub fn refine(&mut self, row: &[u32]) {
        let first = |class: u32| row[self.firsts[class as usize] as usize];
        if !self.classes.iter().zip(row).all(|(&class, &entry)| entry == first(class)) {
            self.split(row);
        }
    }

    /// The same, without first looking whether there is anything to do.
    pub fn split(&mut self, row: &[u32]) {
        let (mut pairs, mut slots) = (Vec::new(), Slots::with_capacity(row.len()));
        self.firsts.clear();
        for (column, (class, &entry)) in self.classes.iter_mut().zip(row).enumerate() {
            let (pair, new) = (pack(*class, entry), pairs.len() as u32);
            *class =
                slots.find_or_insert(mix(0, pair), new, |other| pairs[other as usize] == pair).unwrap_or(new);
            if *class == new {
                pairs.push(pair);
                self.firsts.push(column as u32);
            }
        }
    }
}
