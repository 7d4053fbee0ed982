//! The least and the greatest member of a set, one key of the order at a time.
//!
//! Comparing the result with a whole rival would read twice its tracks, and project half of them. But among
//! the members that are best on the earlier keys, a rival need only show its next key, which is one track.

use super::Place;
use crate::base::Shape;
use crate::logic::formula::{Atom, Formula, Order, Var};
use crate::logic::solver::Solver;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    Least,
    Greatest,
}

impl End {
    /// A rival and a candidate, as the smaller and the larger if the rival is better.
    fn ascending<T>(self, rival: T, candidate: T) -> (T, T) {
        if self == End::Least { (rival, candidate) } else { (candidate, rival) }
    }
}

impl Solver {
    /// Keeps, of the values at `whole` that satisfy `candidates`, those that are best at `part`.
    pub(super) fn best(
        &mut self,
        end: End,
        mut candidates: Formula,
        whole: &[Var],
        part: Place<'_>,
    ) -> Formula {
        let slots = part.slots();
        if !slots.is_empty() {
            candidates = self.best_length(end, candidates, whole, part.tracks);
        }
        if part.shape.own_track().is_some() {
            let own = part.tracks[0];
            let others: Vec<Var> = whole.iter().copied().filter(|&track| track != own).collect();
            let rival = self.store().fresh(own.sort);
            let has_key = self.store().exists(&others, candidates.clone());
            let has_key = has_key.renamed(|var| if var == own { rival } else { var });
            let (small, large) = end.ascending([rival], [own]);
            let beats = if slots.is_empty() {
                self.less(Place::new(&small, part.shape), Place::new(&large, part.shape))
            } else {
                self.store().apply(Atom::Order(Order::Less), &[small[0], large[0]])
            };
            candidates = self.unbeaten(candidates, &[rival], [has_key, beats]);
        }
        slots.into_iter().fold(candidates, |candidates, slot| self.best(end, candidates, whole, slot))
    }

    fn best_length(&mut self, end: End, candidates: Formula, whole: &[Var], part: &[Var]) -> Formula {
        let (rival, store) = (self.fresh(&Shape::Len), self.store());
        let (short, long) = end.ascending(part, &rival);
        let as_good = [candidates.clone(), store.lengths(short, 0.into(), long)];
        let as_good = store.and(as_good);
        let (short, long) = end.ascending(&rival[..], part);
        let conditions = [store.exists(whole, as_good), store.lengths(short, 1.into(), long)];
        self.unbeaten(candidates, &rival, conditions)
    }

    fn unbeaten(&mut self, candidates: Formula, rival: &[Var], is_better: [Formula; 2]) -> Formula {
        let store = self.store();
        let is_better = store.and(is_better);
        let is_beaten = store.exists(rival, is_better);
        store.and([candidates, !is_beaten])
    }
}
