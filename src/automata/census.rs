//! How many tuples an automaton accepts, and how long the longest is.

use num_bigint::BigUint;

use super::dfa::Dfa;
use super::level::{REJECT, after};
use super::wire::Track;
use super::{Engine, Result};
use crate::base::Direction;

/// Of a finite set.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Census {
    pub size: BigUint,
    /// The most columns that a member needs.
    pub columns: usize,
}

/// A node on the path of the search, with the letter to try next.
struct Frame {
    level: usize,
    node: u32,
    letter: usize,
}

const UNSEEN: u32 = u32::MAX;
const OPEN: u32 = u32::MAX - 1;

impl Engine<'_> {
    /// None if there are infinitely many. `dfa` must reject garbage, and read no track but these.
    ///
    /// Each member is one path without padding. In a finite set the only cycle is the padding's own loop,
    /// at the start for `Msd` and at the very end for `Lsd`; so a depth-first search leaves that loop out
    /// and stops at any other.
    pub fn census(self, dfa: &Dfa, tracks: &[Track], direction: Direction) -> Result<Option<Census>> {
        let body = self.widen(dfa, tracks)?.body;
        if body.start == REJECT {
            return Ok(Some(Census::default()));
        }
        let mut columns_of = vec![1u32; body.levels.iter().map(|level| level.arity).max().unwrap_or(0)];
        if let Some(classes) = &body.classes {
            columns_of.fill(0);
            classes.iter().for_each(|&class| columns_of[class as usize] += 1);
        }
        // Whether a state has the column of zeros back to itself, and no other.
        let looping = |state: u32| {
            let mut node = state;
            let alone = body.levels.iter().all(|level| {
                let row = level.row(node);
                node = row[0];
                row[1..].iter().all(|&next| next == REJECT)
            });
            alone && node == state && columns_of[0] == 1
        };
        let mut found: Vec<Vec<u32>> = body.levels.iter().map(|level| vec![UNSEEN; level.len()]).collect();
        let mut results: Vec<Census> = vec![Census::default()];
        found.iter_mut().for_each(|level| level[REJECT as usize] = 0);
        let mut roots = Vec::new();
        match direction {
            Direction::Lsd => roots.push((0, body.start, 1)),
            Direction::Msd => {
                found[0][body.start as usize] = OPEN;
                let mut node = body.start;
                for (index, level) in body.levels.iter().enumerate() {
                    let below = after(index, body.levels.len());
                    let exits = level.row(node).iter().zip(&columns_of).enumerate();
                    roots.extend(
                        exits.map(|(letter, (&next, &count))| (below, next, count - u32::from(letter == 0))),
                    );
                    node = level.child(node, 0);
                }
            }
        }
        let mut total = Census::default();
        for (level, node, count) in roots.into_iter().filter(|root| root.2 > 0) {
            let mut path = Vec::new();
            let mut wanted = Some((level, node));
            loop {
                self.meter.tick(20)?;
                if let Some((level, node)) = wanted.take() {
                    match found[level][node as usize] {
                        OPEN => return Ok(None),
                        UNSEEN if direction == Direction::Lsd && level == 0 && looping(node) => {
                            found[0][node as usize] = results.len() as u32;
                            results.push(Census { size: 1u32.into(), columns: 0 });
                        }
                        UNSEEN => {
                            found[level][node as usize] = OPEN;
                            path.push(Frame { level, node, letter: 0 });
                        }
                        _ => {}
                    }
                }
                let Some(frame) = path.last_mut() else { break };
                let (row, below) =
                    (body.levels[frame.level].row(frame.node), after(frame.level, found.len()));
                if let Some(&next) = row.get(frame.letter) {
                    frame.letter += 1;
                    wanted = Some((below, next));
                    continue;
                }
                let ends =
                    direction == Direction::Msd && frame.level == 0 && body.accepting[frame.node as usize];
                let mut own = Census { size: u32::from(ends).into(), columns: 0 };
                for (&next, &count) in row.iter().zip(&columns_of).filter(|&(&next, _)| next != REJECT) {
                    own.add(&results[found[below][next as usize] as usize], count, frame.level == 0);
                }
                self.meter.tick(own.size.bits() as usize / 16)?;
                found[frame.level][frame.node as usize] = results.len() as u32;
                results.push(own);
                path.pop();
            }
            if node != REJECT {
                total.add(&results[found[level][node as usize] as usize], count, direction == Direction::Msd);
            }
        }
        total.size += u32::from(direction == Direction::Msd && body.accepting[body.start as usize]);
        Ok(Some(total))
    }
}

impl Census {
    fn add(&mut self, other: &Census, times: u32, opens_column: bool) {
        self.size += &other.size * times;
        self.columns = self.columns.max(other.columns + usize::from(opens_column));
    }
}
