//! The tuples that an automaton accepts, in an order given by a list of keys.

use super::dfa::Dfa;
use super::trellis::{Trellis, Unrolling};
use super::wire::Track;
use super::{Engine, Result, Settings};
use crate::base::{Direction, Meter};

/// One step of a lexicographic order on tuples. Tracks are named by their ids.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Key {
    /// The length of the longest of these tracks.
    Length(Vec<u32>),
    /// A track's symbols, compared from position 0 on (`Lsd`) or from the highest position down (`Msd`).
    Symbols(u32, Direction),
}

/// Goes through the members, one length at a time, by depth-first search over the keys.
#[derive(Debug)]
pub struct Members {
    dfa: Dfa,
    direction: Direction,
    tracks: Vec<Track>,
    keys: Vec<Key>,
    descending: bool,
    unrolling: Option<Unrolling>,
    /// The most columns that a member needs, once that had to be asked; none inside for an infinite set.
    longest: Option<Option<usize>>,
    /// One for each key that has been decided.
    frames: Vec<Frame>,
    /// The symbols of each track, from position 0.
    member: Vec<Vec<u32>>,
}

#[derive(Debug)]
enum Frame {
    Length { trellis: Trellis, remaining: Vec<usize> },
    Symbols { trellis: Trellis, walk: Walk },
}

impl Members {
    /// The first key must be the length of all tracks that reach beyond position 0, and every track must
    /// have a key. `dfa` must reject garbage, and read no track but these, of which there must be one.
    pub fn new(dfa: &Dfa, direction: Direction, tracks: Vec<Track>, keys: Vec<Key>) -> Members {
        let member = vec![Vec::new(); tracks.len()];
        let (dfa, frames) = (dfa.clone(), Vec::new());
        Members {
            dfa,
            direction,
            tracks,
            keys,
            descending: false,
            unrolling: None,
            longest: None,
            frames,
            member,
        }
    }

    /// The last member; none if there are none, or infinitely many.
    pub fn last(mut self, meter: &Meter) -> Result<Option<Vec<Vec<u32>>>> {
        self.descending = true;
        Ok(self.next(meter)?.map(<[_]>::to_vec))
    }

    /// The symbols of each track from position 0, with some padding.
    pub fn next(&mut self, meter: &Meter) -> Result<Option<&[Vec<u32>]>> {
        loop {
            let depth = self.frames.len();
            let narrowed = match (self.frames.last_mut(), self.keys.get(depth.wrapping_sub(1))) {
                (Some(Frame::Length { trellis, remaining }), Some(Key::Length(tracks))) => {
                    meter.tick(4 * trellis.cost())?;
                    remaining.pop().map(|length| of_length(trellis, tracks, length))
                }
                (Some(Frame::Symbols { trellis, walk }), Some(&Key::Symbols(id, _))) => {
                    let track = self.tracks.iter().position(|track| track.id == id).unwrap_or(0);
                    let symbols = &mut self.member[track];
                    if !walk.advance(id, self.descending, symbols, meter)? {
                        None
                    } else if depth == self.keys.len() {
                        return Ok(Some(&self.member));
                    } else {
                        meter.tick(4 * trellis.cost())?;
                        Some(trellis.refined(false, |slice, _, value| {
                            let fits = || slice.wire.value(symbols[slice.position]) == value as usize;
                            (slice.wire.track != id || fits()).then_some(false)
                        }))
                    }
                }
                _ => match self.longer(meter)? {
                    None => return Ok(None),
                    trellis => trellis,
                },
            };
            match narrowed {
                Some(trellis) => self.frames.push(self.frame(trellis)),
                None => _ = self.frames.pop(),
            }
        }
    }

    /// The members with the next number of columns that any needs.
    fn longer(&mut self, meter: &Meter) -> Result<Option<Trellis>> {
        let engine = Engine { meter, settings: Settings::default() };
        let unrolling = match &mut self.unrolling {
            Some(unrolling) => unrolling,
            none => none.insert(Unrolling::new(engine.widen(&self.dfa, &self.tracks)?, self.direction)),
        };
        loop {
            if self.longest.is_none() && (self.descending || unrolling.columns() > 0) {
                let census = engine.census(&self.dfa, &self.tracks, self.direction)?;
                self.longest = Some(census.map(|census| census.columns.max(1)));
            }
            let longest = self.longest.flatten();
            if longest == Some(unrolling.columns()) || self.descending && longest.is_none() {
                return Ok(None);
            }
            unrolling.extend(meter)?;
            if (!self.descending || longest == Some(unrolling.columns()))
                && let Some(trellis) = unrolling.trellis(meter)?
            {
                return Ok(Some(trellis));
            }
        }
    }

    fn frame(&self, trellis: Trellis) -> Frame {
        match &self.keys[self.frames.len()] {
            Key::Length(tracks) => {
                let mut remaining = trellis.lengths(tracks);
                // One column holds the lengths 0 and 1; any more hold one length, the rest having come before.
                let columns = trellis.slices[0].position + 1;
                remaining.retain(|&length| !self.frames.is_empty() || columns == 1 || length == columns);
                if !self.descending {
                    remaining.reverse();
                }
                Frame::Length { trellis, remaining }
            }
            Key::Symbols(_, from) => {
                let oriented = if *from == Direction::Lsd { trellis.flipped() } else { trellis.clone() };
                Frame::Symbols { trellis, walk: Walk::new(oriented.sorted()) }
            }
        }
    }
}

/// The paths on which the longest of `tracks` has this length.
fn of_length(trellis: &Trellis, tracks: &[u32], length: usize) -> Trellis {
    trellis.refined(length > 0, |slice, begun, value| {
        let shows = value != 0 && tracks.contains(&slice.wire.track);
        match (slice.position + 1).cmp(&length) {
            std::cmp::Ordering::Greater => (!shows).then_some(false),
            std::cmp::Ordering::Equal => Some(begun || shows),
            std::cmp::Ordering::Less => begun.then_some(true),
        }
    })
}

/// Lists what one track shows on the paths of a trellis, lexicographically along its slices.
#[derive(Debug)]
struct Walk {
    trellis: Trellis,
    /// The slices of one position.
    width: usize,
    /// For each position entered, the symbols not yet tried with the nodes that they lead to; the next is last.
    untried: Vec<(u32, u32)>,
    /// Where each position's share of `untried` starts.
    starts: Vec<usize>,
    /// The nodes reached, with the part of a symbol that was read on the way.
    nodes: Vec<(u32, u32)>,
    spare: Vec<(u32, u32)>,
}

impl Walk {
    fn new(trellis: Trellis) -> Walk {
        let first = trellis.slices[0].position;
        let width = trellis.slices.iter().take_while(|slice| slice.position == first).count();
        let nodes = trellis.starts().into_iter().map(|node| (0, node)).collect();
        Walk { trellis, width, untried: Vec::new(), starts: Vec::new(), nodes, spare: Vec::new() }
    }

    /// Writes the next symbols of `track`, by position, over the last ones. False if there are none.
    fn advance(
        &mut self,
        track: u32,
        descending: bool,
        symbols: &mut Vec<u32>,
        meter: &Meter,
    ) -> Result<bool> {
        let positions = self.trellis.slices.len() / self.width;
        symbols.resize(positions, 0);
        loop {
            if !self.nodes.is_empty() {
                self.enter(track, descending, meter)?;
            }
            while self.starts.last() == Some(&self.untried.len()) {
                self.starts.pop();
            }
            let (Some(&start), Some(&(symbol, _))) = (self.starts.last(), self.untried.last()) else {
                return Ok(false);
            };
            symbols[self.trellis.slices[(self.starts.len() - 1) * self.width].position] = symbol;
            let first = start + self.untried[start..].partition_point(|other| other.0 != symbol);
            if self.starts.len() == positions {
                self.untried.truncate(first);
                return Ok(true);
            }
            self.nodes.extend(self.untried.drain(first..).map(|(_, node)| (0, node)));
        }
    }

    /// Reads the next position from `nodes`.
    fn enter(&mut self, track: u32, descending: bool, meter: &Meter) -> Result<()> {
        let first = self.starts.len() * self.width;
        for index in first..first + self.width {
            let (wire, edges) = (self.trellis.slices[index].wire, self.trellis.edges(index));
            for (symbol, node) in self.nodes.drain(..) {
                let leaving = edges[edges.partition_point(|edge| edge.from < node)..].iter();
                let shown = |value: u32| if wire.track == track { value << wire.shift } else { 0 };
                self.spare
                    .extend(leaving.take_while(|e| e.from == node).map(|e| (symbol | shown(e.value), e.to)));
            }
            self.spare.sort_unstable();
            self.spare.dedup();
            std::mem::swap(&mut self.nodes, &mut self.spare);
            meter.tick(20 * self.nodes.len())?;
        }
        if !descending {
            self.nodes.reverse();
        }
        self.starts.push(self.untried.len());
        self.untried.append(&mut self.nodes);
        Ok(())
    }
}
