//! Minimisation: a few rounds of Moore's refinement on hashes, then Hopcroft's algorithm if they do not suffice.
//!
//! States with different hashes are surely different. That states with equal hashes are equivalent is
//! checked exactly while the quotient is built.

use super::dfa::{Body, Dfa};
use super::intern::{Slots, mix};
use super::level::{Level, SINKS, SharedRows};
use super::wire::Wire;
use super::{Engine, Result};

/// Hopcroft's algorithm costs about as much as this many rounds over all states.
const ROUNDS: usize = 32;

impl Engine<'_> {
    /// Every state of `body` but the sinks must be reachable.
    pub(super) fn minimise(self, wires: Vec<Wire>, body: Body) -> Result<Dfa> {
        self.meter.report_states(body.accepting.len());
        // Each state's class, named after its least member. The sinks are the least of all.
        let mut leaders: Vec<u32> = body.accepting.iter().map(|&accepts| accepts.into()).collect();
        let stable = !self.settings.hopcroft_only && self.moore(&body, &mut leaders)?;
        if stable && body.levels.len() == 1 && leaders.iter().zip(0..).all(|(&leader, state)| leader == state)
        {
            return self.settle(wires, body);
        }
        let mut minimal = if stable { self.quotient(&body, &leaders)? } else { None };
        while minimal.is_none() {
            self.hopcroft(&body.levels, &mut leaders)?;
            minimal = self.quotient(&body, &leaders)?;
        }
        drop(body);
        minimal.map_or(Ok(Dfa::constant(false)), |body| self.settle(wires, body))
    }

    /// Shares the equal rows of an automaton whose states are known to differ.
    pub(super) fn share(self, wires: Vec<Wire>, body: Body) -> Result<Dfa> {
        if body.levels.len() == 1 { self.settle(wires, body) } else { self.minimise(wires, body) }
    }

    /// Refines `leaders`, and tells whether a round came that changed nothing.
    fn moore(self, body: &Body, leaders: &mut [u32]) -> Result<bool> {
        let (top, inner) = (&body.levels[0], &body.levels[1..]);
        let inner_weight = body.weight() - top.next.len();
        let mut allowed = ROUNDS * body.weight();
        // The states that are not alone in their class.
        let mut active: Vec<u32> = (0..leaders.len() as u32).collect();
        let mut shared = vec![false; leaders.len()];
        let (mut hashes, mut below, mut spare) = (Vec::new(), Vec::new(), Vec::new());
        while !active.is_empty() {
            let Some(rest) = allowed.checked_sub(inner_weight + active.len() * top.arity) else {
                return Ok(false);
            };
            allowed = rest;
            self.meter.reserve(40 * active.len())?;
            for (depth, level) in inner.iter().rev().enumerate() {
                std::mem::swap(&mut below, &mut spare);
                below.clear();
                match depth {
                    0 => below.extend(level.rows().map(|row| signature(0, row, leaders))),
                    _ => below.extend(level.rows().map(|row| signature(0, row, &spare))),
                }
                self.meter.tick(level.next.len())?;
            }
            hashes.clear();
            for states in active.chunks(1 << 14) {
                hashes.extend(states.iter().map(|&state| {
                    match (leaders[state as usize], inner.is_empty()) {
                        (own, true) => signature(own, top.row(state), leaders),
                        (own, false) => signature(own, top.row(state), &below),
                    }
                }));
                self.meter.tick(states.len() * (12 + top.arity))?;
            }
            let mut slots = Slots::with_capacity(active.len());
            let mut changed = false;
            for (index, (&state, &hash)) in active.iter().zip(&hashes).enumerate() {
                let first = slots.find_or_insert(hash, index as u32, |other| hashes[other as usize] == hash);
                let leader = first.map_or(state, |first| active[first as usize]);
                shared[leader as usize] = first.is_some();
                changed |= std::mem::replace(&mut leaders[state as usize], leader) != leader;
            }
            if !changed {
                break;
            }
            active.retain(|&state| shared[leaders[state as usize] as usize]);
        }
        Ok(true)
    }

    /// Merges each class into one state; none if some class does not behave as one.
    fn quotient(self, body: &Body, leaders: &[u32]) -> Result<Option<Body>> {
        let mut states: Vec<u32> = Vec::with_capacity(leaders.len());
        let mut accepting = Vec::new();
        for (state, &leader) in leaders.iter().enumerate() {
            if leader as usize == state {
                states.push(accepting.len() as u32);
                accepting.push(body.accepting[state]);
            } else {
                states.push(states[leader as usize]);
            }
        }
        let mut levels = Vec::with_capacity(body.levels.len());
        let mut renamed: Option<Vec<u32>> = None;
        let mut row = Vec::new();
        for level in body.levels[1..].iter().rev() {
            let below = renamed.as_deref().unwrap_or(&states);
            let mut shared = SharedRows::new(level.arity, level.len().min(1 << 10).max(level.len() / 8));
            let mut nodes = Vec::with_capacity(level.len());
            for children in level.rows() {
                shared.reserve(1, self.meter)?;
                self.meter.tick(8 + 2 * level.arity)?;
                row.clear();
                row.extend(children.iter().map(|&child| below[child as usize]));
                nodes.push(shared.intern(&row));
            }
            levels.push(shared.level);
            renamed = Some(nodes);
        }
        let (below, arity) = (renamed.as_deref().unwrap_or(&states), body.levels[0].arity);
        self.meter.reserve(4 * arity * accepting.len())?;
        let mut top = Level { arity, next: Vec::with_capacity(arity * accepting.len()) };
        for (state, children) in body.levels[0].rows().enumerate() {
            self.meter.tick(2 * arity)?;
            let row = children.iter().map(|&child| below[child as usize]);
            if leaders[state] as usize == state {
                top.next.extend(row);
            } else if !row.eq(top.row(states[state]).iter().copied())
                || body.accepting[state] != accepting[states[state] as usize]
            {
                return Ok(None);
            }
        }
        debug_assert!(accepting.len() >= SINKS as usize);
        levels.push(top);
        levels.reverse();
        Ok(Some(Body {
            classes: body.classes.clone(),
            levels,
            accepting,
            start: states[body.start as usize],
        }))
    }
}

/// A hash of a node's own class and of what its children are known by.
#[inline]
fn signature<T: Copy + Into<u64>>(own: u32, row: &[u32], names: &[T]) -> u64 {
    let name = |child: u32| names[child as usize].into();
    let (pairs, rest) = row.as_chunks::<2>();
    let first = rest.first().map_or(u64::from(own) << 32, |&last| mix(u64::from(own) << 32, name(last)));
    pairs
        .iter()
        .fold(mix(first, 0), |hash, &[a, b]| mix(hash, name(a) ^ name(b).rotate_left(32).wrapping_mul(3)))
}
