//! What each subformula cost.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use rustc_hash::FxHashMap;

use crate::base::Span;
use crate::logic::Observer;

#[derive(Default)]
pub struct Profile(Mutex<FxHashMap<Span, Cost>>);

/// The cost of all automata that were built for one piece of source text.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    pub span: Span,
    /// Of the largest.
    pub states: usize,
    pub time: Duration,
}

impl Profile {
    /// In the order of the source, a formula before its parts.
    pub fn costs(&self) -> Vec<Cost> {
        let mut costs: Vec<Cost> =
            self.0.lock().unwrap_or_else(PoisonError::into_inner).values().copied().collect();
        costs.sort_by_key(|cost| (cost.span.file, cost.span.start, std::cmp::Reverse(cost.span.end)));
        costs
    }
}

impl Observer for Profile {
    fn started(&self, _: Span) {}

    fn finished(&self, span: Span, states: usize, time: Duration) {
        if span.range().is_empty() {
            return;
        }
        let mut costs = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let cost = costs.entry(span).or_default();
        *cost = Cost { span, states: cost.states.max(states), time: cost.time + time };
    }
}
