//! The product of two automata, over the pairs of nodes that are reachable.

use std::ops::Range;
use std::sync::Arc;

use super::dfa::{Body, Dfa};
use super::layout::Partition;
use super::level::{Level, SINKS, Space, after, explore};
use super::pairs::Pairs;
use super::wire::{Wire, column_count, merged, restrictions};
use super::{Engine, Result};
use crate::base::Meter;

/// The class of each column, and for each class the letter that it is to each operand.
type JointClasses = (Arc<[u32]>, Vec<[u32; 2]>);

/// A truth function of two arguments, as its table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Connective([[bool; 2]; 2]);

impl Connective {
    pub const AND: Connective = Connective([[false, false], [false, true]]);

    pub fn new(function: impl Fn(bool, bool) -> bool) -> Connective {
        Connective([false, true].map(|left| [false, true].map(|right| function(left, right))))
    }

    fn of(self, left: bool, right: bool) -> bool {
        self.0[usize::from(left)][usize::from(right)]
    }

    fn swapped(self) -> Connective {
        Connective::new(|left, right| self.of(right, left))
    }
}

impl Engine<'_> {
    /// Combines two automata that read in the same direction.
    pub fn product(self, connective: Connective, left: &Dfa, right: &Dfa) -> Result<Dfa> {
        if let Some(truth) = left.as_constant() {
            return Ok(match connective.0[usize::from(truth)] {
                [false, true] => right.clone(),
                [true, false] => right.complement(),
                [verdict, _] => Dfa::constant(verdict),
            });
        }
        if right.as_constant().is_some() {
            return self.product(connective.swapped(), right, left);
        }
        let (wires, body) = self.pairs(connective, left, right)?;
        self.minimise(wires, body)
    }

    /// Whether the product accepts anything.
    pub fn is_satisfiable(self, connective: Connective, left: &Dfa, right: &Dfa) -> Result<bool> {
        if left.as_constant().or(right.as_constant()).is_some() {
            return Ok(self.product(connective, left, right)?.as_constant() != Some(false));
        }
        let (_, body) = self.pairs(connective, left, right)?;
        let reaches_accept = |level: &Level| level.next[SINKS as usize * level.arity..].contains(&1);
        Ok(body.accepting[SINKS as usize..].contains(&true) || body.levels.iter().any(reaches_accept))
    }

    /// The product before it is minimised. The heavier operand keeps the order of its wires.
    fn pairs(self, connective: Connective, left: &Dfa, right: &Dfa) -> Result<(Vec<Wire>, Body)> {
        if left.weight() < right.weight() {
            return self.pairs(connective.swapped(), right, left);
        }
        let wires = merged(&left.wires, &right.wires);
        self.meter.tick(2000 + 1000 * wires.len())?;
        let body = match self.joint_classes(&wires, left, right) {
            Some((classes, letters)) => {
                let tables = [Some(&left.body.levels[0]), Some(&right.body.levels[0])];
                self.explore_pairs(connective, [left, right], vec![Step { tables, letters }], Some(classes))?
            }
            None => {
                let operands = [&self.diagram(left, &wires)?, &self.diagram(right, &wires)?];
                let mut read = [0, 0];
                let steps = wires.iter().map(|wire| {
                    let tables = [0, 1].map(|side| {
                        let reads = operands[side].wires.get(read[side]) == Some(wire);
                        read[side] += usize::from(reads);
                        reads.then(|| &operands[side].body.levels[read[side] - 1])
                    });
                    let letter =
                        |side: usize, value: u8| if tables[side].is_some() { value.into() } else { 0 };
                    Step { tables, letters: (0..wire.arity).map(|v| [letter(0, v), letter(1, v)]).collect() }
                });
                self.explore_pairs(connective, operands, steps.collect(), None)?
            }
        };
        Ok((wires, body))
    }

    /// The classes of a dense product and the operands' letters for each, if they are few enough.
    fn joint_classes(self, wires: &[Wire], left: &Dfa, right: &Dfa) -> Option<JointClasses> {
        let limit = self.class_limit(wires);
        let classes = [left.body.classes.as_ref()?, right.body.classes.as_ref().filter(|_| limit > 0)?];
        self.meter.count(15 * column_count(wires));
        let [a, b] = [(left, classes[0]), (right, classes[1])].map(|(dfa, classes)| {
            let mut columns = restrictions(wires, &dfa.wires);
            columns.iter_mut().for_each(|column| *column = classes[*column as usize]);
            columns
        });
        let mut partition = Partition { classes: a.clone(), firsts: Vec::new() };
        partition.split(&b);
        let letters = partition.firsts.iter().map(|&column| [a[column as usize], b[column as usize]]);
        (letters.len() <= limit).then(|| (partition.classes.as_slice().into(), letters.collect()))
    }

    fn explore_pairs(
        self,
        connective: Connective,
        operands: [&Dfa; 2],
        steps: Vec<Step<'_>>,
        classes: Option<Arc<[u32]>>,
    ) -> Result<Body> {
        let [left, right] = operands.map(|dfa| &*dfa.body);
        // An operand that skips a wire is already at a node of the next level that it reads.
        let mut sizes = [left.accepting.len(), right.accepting.len()];
        let mut found: Vec<Pairs> = Vec::with_capacity(steps.len());
        for step in steps.iter().rev() {
            sizes = [0, 1].map(|side| step.tables[side].map_or(sizes[side], Level::len));
            found.push(Pairs::new(sizes));
        }
        found.reverse();
        let mut levels: Vec<Level> = steps.iter().map(|step| Level::new(step.letters.len())).collect();
        let mut space = Product { sinks: settled(connective), steps, found };
        space.found[0].reserve(1, self.meter)?;
        let start = space.found[0].number([left.start, right.start]);
        explore(&mut space, &mut levels, self.meter)?;
        let verdict =
            |&[p, q]: &[u32; 2]| connective.of(left.accepting[p as usize], right.accepting[q as usize]);
        let verdicts = space.found[0].found.iter().map(verdict);
        Ok(Body { classes, levels, accepting: [false, true].into_iter().chain(verdicts).collect(), start })
    }
}

/// For a pair of nodes, each a sink or else 2, the sink that it is bound to be, or else 2.
fn settled(connective: Connective) -> [[u32; 3]; 3] {
    let cases: [&[bool]; 3] = [&[false], &[true], &[false, true]];
    cases.map(|lefts| {
        cases.map(|rights| {
            let first = connective.of(lefts[0], rights[0]);
            let same =
                lefts.iter().all(|&left| rights.iter().all(|&right| connective.of(left, right) == first));
            if same { first.into() } else { SINKS }
        })
    })
}

/// One level of the product.
struct Step<'a> {
    /// None for an operand that does not read this wire.
    tables: [Option<&'a Level>; 2],
    /// Each letter of the product, as a letter of each operand.
    letters: Vec<[u32; 2]>,
}

impl Step<'_> {
    /// Calls `visit` for each child of each pair, with the sink that it is bound to be or else `SINKS`.
    #[inline]
    fn each_child(&self, [p, q]: [u32; 2], sinks: &[[u32; 3]; 3], mut visit: impl FnMut([u32; 2], u32)) {
        let stay = [[p], [q]];
        let left = self.tables[0].map_or(&stay[0][..], |table| table.row(p));
        let right = self.tables[1].map_or(&stay[1][..], |table| table.row(q));
        for &[a, b] in &self.letters {
            let (p, q) = (left[a as usize], right[b as usize]);
            visit([p, q], sinks[p.min(SINKS) as usize][q.min(SINKS) as usize]);
        }
    }

    /// Writes the rows of `pairs`, with `UNKNOWN` for each child that `below` does not have yet.
    fn look_up(&self, pairs: &[[u32; 2]], sinks: &[[u32; 3]; 3], below: &Pairs, rows: &mut [u32]) {
        let arity = self.letters.len();
        let (batch, mut wanted) = (64usize.div_ceil(arity), Vec::new());
        for (pairs, rows) in pairs.chunks(batch).zip(rows.chunks_mut(batch * arity)) {
            wanted.resize(rows.len() + 1, (0, [0; 2]));
            let (mut entry, mut count) = (0, 0);
            for &pair in pairs {
                self.each_child(pair, sinks, |child, sink| {
                    (rows[entry], wanted[count]) = (sink, (entry, child));
                    (entry, count) = (entry + 1, count + usize::from(sink == SINKS));
                });
            }
            wanted[..count].iter().for_each(|&(_, child)| below.touch(child));
            for &(entry, child) in &wanted[..count] {
                rows[entry] = Some(below.find(child).1).filter(|&node| node != 0).unwrap_or(UNKNOWN);
            }
        }
    }
}

const UNKNOWN: u32 = u32::MAX;

struct Product<'a> {
    sinks: [[u32; 3]; 3],
    steps: Vec<Step<'a>>,
    found: Vec<Pairs>,
}

impl Space for Product<'_> {
    #[inline]
    fn found(&self, level: usize) -> usize {
        SINKS as usize + self.found[level].found.len()
    }

    /// A large table is first only read, by all threads; new pairs are then numbered in order.
    fn expand(
        &mut self,
        level: usize,
        nodes: Range<usize>,
        rows: &mut Vec<u32>,
        meter: &Meter,
    ) -> Result<usize> {
        let Product { sinks, steps, found } = self;
        let (step, below, first) = (&steps[level], after(level, steps.len()), nodes.start - SINKS as usize);
        let (arity, is_large) = (step.letters.len(), found[below].is_large());
        let shared = meter.threads_for(nodes.len() * arity * 8) > 1 && found[below].found.len() > 1 << 18;
        let entries: usize = if shared {
            1 << 18
        } else if is_large {
            1 << 10
        } else {
            64
        };
        let count = nodes.len().min(entries.div_ceil(arity));
        found[below].reserve(count * arity, meter)?;
        if !is_large {
            for index in first..first + count {
                step.each_child(found[level].found[index], sinks, |child, sink| {
                    rows.push(if sink == SINKS { found[below].number(child) } else { sink });
                });
            }
            return Ok(count * (12 + 8 * arity));
        }
        rows.resize(rows.len() + count * arity, 0);
        let rows = &mut rows[nodes.start * arity..];
        let pairs = &found[level].found[first..first + count];
        meter.in_parallel(pairs, rows, 8 * arity, |pairs, rows| {
            step.look_up(pairs, sinks, &found[below], rows)
        });
        for (row, index) in
            rows.chunks_exact_mut(arity).zip(first..).filter(|(row, _)| row.contains(&UNKNOWN))
        {
            let mut entries = row.iter_mut();
            step.each_child(found[level].found[index], sinks, |child, _| {
                if let Some(entry @ &mut UNKNOWN) = entries.next() {
                    *entry = found[below].number(child);
                }
            });
        }
        Ok(count * (20 + 12 * arity))
    }
}
