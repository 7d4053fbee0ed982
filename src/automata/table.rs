//! Between automata and the states of a written-out [`Table`](crate::base::Table).

use smallvec::{SmallVec, smallvec};

use super::dfa::Dfa;
use super::level::{Level, REJECT, SINKS};
use super::nfa::{Lists, Nfa, Paths};
use super::wire::{Track, Wire, track_by_track};
use super::{Engine, Extent, Result};
use crate::base::{Direction, Edge, State, Symbols};

impl Engine<'_> {
    /// The tuples that `states` accept with some padding. There must be a track.
    pub fn import(
        self,
        states: &[State],
        accepts: impl Fn(&State) -> bool,
        tracks: &[Track],
        direction: Direction,
    ) -> Result<Dfa> {
        if states.is_empty() {
            return Ok(Dfa::constant(false));
        }
        // One more state reads padding: after an accepting state, or before the start.
        let padder = states.len() as u32;
        let zeros = |target| Edge { label: tracks.iter().map(|_| smallvec![0]).collect(), target };
        let (to_padder, to_start) = (zeros(padder), zeros(0));
        let is_lsd = direction == Direction::Lsd;
        let mut nodes: Vec<(u32, &Edge, u32)> = Vec::new();
        for (state, number) in states.iter().zip(0..) {
            let edges = state.edges.iter().chain((is_lsd && accepts(state)).then_some(&to_padder));
            nodes.extend(edges.map(|edge| (number, edge, 0)));
        }
        nodes.extend(
            [&to_padder].into_iter().chain((!is_lsd).then_some(&to_start)).map(|edge| (padder, edge, 0)),
        );

        // Below the first level, a node is an edge with the high bits of its current symbol.
        let wires = track_by_track(tracks);
        let owners = tracks.iter().enumerate().flat_map(|(index, track)| track.wires().map(move |_| index));
        let mut levels = Vec::new();
        let mut count = padder + 1;
        for (index, (wire, track)) in wires.iter().zip(owners).enumerate() {
            let mut lists = Lists::with_sinks(wire.arity.into());
            let mut below = Vec::new();
            let mut rest = &nodes[..];
            for number in 0..count {
                let own;
                (own, rest) = rest.split_at(rest.iter().take_while(|node| node.0 == number).count());
                for value in 0..u32::from(wire.arity) {
                    let targets = own.iter().filter_map(|&(_, edge, high)| {
                        let (symbols, least) = (&edge.label[track], high | value << wire.shift);
                        let next = symbols.get(symbols.partition_point(|&symbol| symbol < least));
                        next.filter(|&&symbol| symbol >> wire.shift == least >> wire.shift)?;
                        if index + 1 == wires.len() {
                            return Some(SINKS + edge.target);
                        }
                        below.push((below.len() as u32, edge, if wire.shift == 0 { 0 } else { least }));
                        Some(SINKS + below.len() as u32 - 1)
                    });
                    lists.push(targets, Paths::Merged, self.meter)?;
                }
            }
            levels.push(lists);
            count = below.len() as u32;
            nodes = below;
        }
        let accepting = [false, true].into_iter().chain(states.iter().map(accepts)).chain([is_lsd]).collect();
        let initial = [SINKS].into_iter().chain((!is_lsd).then_some(SINKS + padder)).collect();
        let nfa = Nfa { wires, classes: None, levels, accepting, initial };
        self.interleave(self.determinise(nfa, direction, Extent::Whole)?)
    }

    /// The live states, breadth first, with or without the columns of zeros alone.
    /// `dfa` must read no track but these.
    pub fn export(self, dfa: &Dfa, tracks: &[Track], with_padding: bool) -> Result<Vec<State>> {
        let body = self.diagram(&self.widen(dfa, tracks)?, &track_by_track(tracks))?.body;
        let mut numbers = vec![u32::MAX; body.accepting.len()];
        let mut order: Vec<u32> = [body.start].into_iter().filter(|&start| start != REJECT).collect();
        numbers[body.start as usize] = 0;
        let mut states = Vec::with_capacity(body.accepting.len());
        while let Some(&state) = order.get(states.len()) {
            let mut edges = Vec::new();
            if !tracks.is_empty() {
                self.edges(&body.levels, tracks, (state, !with_padding), &mut SmallVec::new(), &mut edges)?;
            }
            for edge in &mut edges {
                if numbers[edge.target as usize] == u32::MAX {
                    numbers[edge.target as usize] = order.len() as u32;
                    order.push(edge.target);
                }
                edge.target = numbers[edge.target as usize];
            }
            states.push(State { output: body.accepting[state as usize].into(), edges });
        }
        Ok(states)
    }

    /// Lists the paths from a node, with the symbols of each track that lead to one node as one.
    /// `barred` says that the path must still show a symbol other than 0.
    fn edges(
        self,
        levels: &[Level],
        tracks: &[Track],
        (node, barred): (u32, bool),
        label: &mut SmallVec<[Symbols; 1]>,
        edges: &mut Vec<Edge>,
    ) -> Result<()> {
        let Some((track, later)) = tracks.split_first() else {
            edges.extend((!barred).then(|| Edge { label: label.clone(), target: node }));
            return self.meter.tick(20 * label.len());
        };
        let wires: SmallVec<[Wire; 8]> = track.wires().collect();
        let mut groups: SmallVec<[((u32, bool), Symbols); 4]> = SmallVec::new();
        for symbol in 0..track.symbols {
            let child = wires
                .iter()
                .zip(levels)
                .fold(node, |node, (wire, level)| level.child(node, wire.value(symbol)));
            let next = (child, barred && symbol == 0);
            match groups.iter_mut().find(|group| group.0 == next) {
                Some(group) => group.1.push(symbol),
                None if child == REJECT => {}
                None => groups.push((next, smallvec![symbol])),
            }
        }
        for (next, symbols) in groups {
            label.push(symbols);
            self.edges(&levels[wires.len()..], later, next, label, edges)?;
            label.pop();
        }
        Ok(())
    }

    /// The number of states that [`export`](Self::export) would give.
    pub fn size(self, dfa: &Dfa, tracks: &[Track], with_padding: bool) -> Result<usize> {
        if with_padding || dfa.as_constant().is_some() {
            return Ok(dfa.states());
        }
        // Words are over once a column is blank, so states that differed still do.
        let body = self.widen(dfa, tracks)?.body;
        let mut seen: Vec<Vec<[bool; 2]>> =
            body.levels.iter().map(|level| vec![[false; 2]; level.len()]).collect();
        let blank_is_alone = body.classes.as_ref().is_none_or(|classes| !classes[1..].contains(&0));
        seen[0][body.start as usize][1] = true;
        let (mut pending, mut count) = (vec![(0, body.start, true)], 1);
        while let Some((level, node, blank)) = pending.pop() {
            let below = super::level::after(level, seen.len());
            self.meter.tick(8 * body.levels[level].arity)?;
            for (letter, &child) in body.levels[level].row(node).iter().enumerate() {
                let blank = blank && letter == 0 && blank_is_alone;
                let is_left_out = child == REJECT || blank && below == 0;
                let blank = blank || below == 0;
                if !is_left_out
                    && !std::mem::replace(&mut seen[below][child as usize][usize::from(blank)], true)
                {
                    count += usize::from(below == 0);
                    pending.push((below, child, blank));
                }
            }
        }
        Ok(count)
    }
}
