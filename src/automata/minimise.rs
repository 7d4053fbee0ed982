//! Minimisation: a few rounds of Moore's refinement on hashes, then Hopcroft's algorithm if they do not suffice.
//!
//! States with different hashes are surely different. That states with equal hashes are equivalent is
//! checked exactly while the quotient is built.

use super::dfa::{Body, Dfa};
use super::intern::{Slots, mix};
use super::level::{Level, SharedRows};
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
                below.resize(level.len(), 0);
                let leaders = &*leaders;
                self.in_stretches(&level.next, &mut below, level.arity, |rows, hashes| {
                    for (row, hash) in rows.chunks_exact(level.arity).zip(hashes) {
                        *hash =
                            if depth == 0 { signature(0, row, leaders) } else { signature(0, row, &spare) };
                    }
                })?;
            }
            hashes.resize(active.len(), 0);
            let known = &*leaders;
            self.in_stretches(&active, &mut hashes, 12 + 2 * top.arity, |states, hashes| {
                for (&state, hash) in states.iter().zip(hashes) {
                    let (own, row) = (known[state as usize], top.row(state));
                    *hash = if inner.is_empty() {
                        signature(own, row, known)
                    } else {
                        signature(own, row, &below)
                    };
                }
            })?;
            let mut slots = Slots::with_capacity(active.len());
            let mut changed = false;
            for (index, (&state, &hash)) in active.iter().zip(&hashes).enumerate() {
                if index % 32 == 0 && active.len() > 1 << 14 {
                    self.meter.tick(320)?;
                    hashes[index..].iter().take(32).for_each(|&hash| _ = slots.touch(hash));
                }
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

    /// Computes a hash from each equal share of `inputs`, checking the limits now and then.
    fn in_stretches(
        self,
        inputs: &[u32],
        hashes: &mut [u64],
        work: usize,
        job: impl Fn(&[u32], &mut [u64]) + Sync,
    ) -> Result<()> {
        let (stretch, share) = ((1 << 24) / work + 1, inputs.len() / hashes.len());
        inputs.chunks(stretch * share).zip(hashes.chunks_mut(stretch)).try_for_each(|(inputs, hashes)| {
            self.meter.in_parallel(inputs, hashes, work, &job);
            self.meter.tick(hashes.len() * work)
        })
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
        for level in body.levels[1..].iter().rev() {
            let below = renamed.as_deref().unwrap_or(&states);
            let mut shared = SharedRows::new(level.arity, level.len().min(1 << 14).max(level.len() / 4));
            let mut nodes = Vec::with_capacity(level.len());
            shared.intern_all(&level.next, below, &mut nodes, self.meter)?;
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
