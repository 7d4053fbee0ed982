//! Membership queries through a cache: a prefix tree of all that the teacher has said.

use rustc_hash::FxHashMap;

use super::Teacher;
use super::trace::contradiction;
use crate::base::{Machine, MachineKind, Meter, Result, Stop};

/// A word, as its node in the prefix tree.
pub type Place = u32;

const UNKNOWN: u32 = u32::MAX;

/// A teacher that is never asked what it has already said.
pub struct Oracle<'a> {
    teacher: &'a mut dyn Teacher,
    meter: &'a Meter,
    every_step: bool,
    is_mealy: bool,
    /// A parent comes before its children.
    nodes: Vec<Node>,
    /// Each node's children after the first. Most nodes have one child, and so need no hashing.
    later_children: FxHashMap<(Place, u32), Place>,
    /// A number for each list of outputs that was observed.
    traces: FxHashMap<Vec<u32>, u32>,
    queries: u64,
    symbols: u64,
    word: Vec<u32>,
    outputs: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Node {
    parent: Place,
    letter: u32,
    /// The root if there is none.
    first_child: Place,
    output: u32,
}

impl<'a> Oracle<'a> {
    /// The empty word.
    pub const ROOT: Place = 0;

    pub fn new(teacher: &'a mut dyn Teacher, meter: &'a Meter) -> Oracle<'a> {
        let is_mealy = teacher.signature().kind == MachineKind::Mealy;
        let output = if is_mealy { 0 } else { UNKNOWN };
        Oracle {
            every_step: teacher.answers_every_step(),
            teacher,
            meter,
            is_mealy,
            nodes: vec![Node { parent: Self::ROOT, letter: 0, first_child: Self::ROOT, output }],
            later_children: FxHashMap::default(),
            traces: FxHashMap::default(),
            queries: 0,
            symbols: 0,
            word: Vec::new(),
            outputs: Vec::new(),
        }
    }

    /// The last output on `prefix` followed by `suffix`.
    pub fn output(&mut self, prefix: Place, suffix: &[u32]) -> Result<u32> {
        let end = self.place(prefix, suffix)?;
        if self.nodes[end as usize].output == UNKNOWN {
            self.ask(end)?;
        }
        Ok(self.nodes[end as usize].output)
    }

    /// A number for all that one query shows of what follows `prefix`: the last output, or every step's.
    pub(super) fn observe(&mut self, prefix: Place, suffix: &[u32]) -> Result<u32> {
        if !self.every_step {
            return self.output(prefix, suffix);
        }
        let trace = self.observation(prefix, suffix)?;
        let fresh = self.traces.len() as u32;
        Ok(*self.traces.entry(trace).or_insert(fresh))
    }

    /// The outputs that [`Oracle::observe`] stands for.
    pub(super) fn observation(&mut self, prefix: Place, suffix: &[u32]) -> Result<Vec<u32>> {
        if !self.every_step {
            return Ok(vec![self.output(prefix, suffix)?]);
        }
        let end = self.place(prefix, suffix)?;
        if self.path(end).take(suffix.len()).any(|node| node.output == UNKNOWN) {
            self.ask(end)?;
        }
        let mut trace: Vec<u32> = self.path(end).take(suffix.len()).map(|node| node.output).collect();
        if !self.is_mealy {
            trace.push(self.output(prefix, &[])?);
        }
        trace.reverse();
        Ok(trace)
    }

    /// Records the output that came with a counterexample, which is not a membership query.
    pub fn tell(&mut self, word: &[u32], output: u32) -> Result<()> {
        let end = self.place(Self::ROOT, word)?;
        self.nodes[end as usize].output = output;
        Ok(())
    }

    /// Asks about a word once more, and fails if the answer has changed.
    pub(super) fn confirm(&mut self, word: &[u32]) -> Result<()> {
        let end = self.place(Self::ROOT, word)?;
        self.run(end)
    }

    /// A word whose known output the machine gets wrong.
    pub(super) fn known_counterexample(&self, machine: &Machine) -> Result<Option<Vec<u32>>> {
        self.meter.tick(5 * self.nodes.len())?;
        let mut states = vec![0];
        for (place, node) in (0..).zip(&self.nodes).skip(1) {
            let (state, output) = machine.step(states[node.parent as usize], node.letter);
            if ![UNKNOWN, output].contains(&node.output) {
                return Ok(Some(self.word(place)));
            }
            states.push(state);
        }
        Ok(None)
    }

    /// The place of `prefix` followed by `suffix`. Nothing is asked.
    pub(super) fn place(&mut self, prefix: Place, suffix: &[u32]) -> Result<Place> {
        self.meter.tick(30 + 30 * suffix.len())?;
        if self.nodes.len() + suffix.len() >= UNKNOWN as usize {
            return Err(Stop::Size("the queries hold more than four billion letters").into());
        }
        Ok(suffix.iter().fold(prefix, |parent, &letter| self.child(parent, letter)))
    }

    #[inline]
    fn child(&mut self, parent: Place, letter: u32) -> Place {
        let fresh = self.nodes.len() as Place;
        let child = match self.nodes[parent as usize].first_child {
            Self::ROOT => {
                self.nodes[parent as usize].first_child = fresh;
                fresh
            }
            first if self.nodes[first as usize].letter == letter => first,
            _ => *self.later_children.entry((parent, letter)).or_insert(fresh),
        };
        if child == fresh {
            self.nodes.push(Node { parent, letter, first_child: Self::ROOT, output: UNKNOWN });
        }
        child
    }

    fn ask(&mut self, end: Place) -> Result<()> {
        self.run(end)?;
        self.queries += 1;
        self.symbols += self.word.len() as u64;
        Ok(())
    }

    /// Puts a word to the teacher, and stores the answer unless it contradicts an earlier one.
    fn run(&mut self, end: Place) -> Result<()> {
        let mut word = std::mem::take(&mut self.word);
        word.clear();
        word.extend(self.path(end).map(|node| node.letter));
        word.reverse();
        self.meter.tick(5 * word.len())?;
        self.outputs.clear();
        self.teacher.answer(&word, &mut self.outputs, self.meter)?;
        let mut place = end;
        for &output in self.outputs.iter().rev() {
            let node = self.nodes[place as usize];
            if ![UNKNOWN, output].contains(&node.output) {
                let mut before = vec![node.output];
                if self.every_step && place != Self::ROOT {
                    before = self.path(place).map(|node| node.output).collect();
                    before.reverse();
                }
                return Err(contradiction(
                    self.signature(),
                    (&self.word(place), &before),
                    (&word, &self.outputs),
                ));
            }
            self.nodes[place as usize].output = output;
            place = node.parent;
        }
        self.word = word;
        Ok(())
    }

    /// The nodes of a word's letters, last first.
    fn path(&self, mut place: Place) -> impl Iterator<Item = &Node> {
        std::iter::from_fn(move || {
            let node = (place != Self::ROOT).then(|| &self.nodes[place as usize])?;
            place = node.parent;
            Some(node)
        })
    }

    pub(super) fn word(&self, place: Place) -> Vec<u32> {
        let mut word: Vec<u32> = self.path(place).map(|node| node.letter).collect();
        word.reverse();
        word
    }

    pub(super) fn signature(&self) -> &Machine {
        self.teacher.signature()
    }

    pub(super) fn every_step(&self) -> bool {
        self.every_step
    }

    pub(super) fn meter(&self) -> &'a Meter {
        self.meter
    }

    pub(super) fn queries(&self) -> u64 {
        self.queries
    }

    pub(super) fn symbols(&self) -> u64 {
        self.symbols
    }
}
