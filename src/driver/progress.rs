//! What a session is working on, for another thread to look at.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::Session;
use super::sources::{Shelf, excerpt};
use crate::base::{Budget, Span, line_of};
use crate::logic::Observer;

/// Follows a session from the moment of [`Session::progress`].
pub struct Progress {
    /// The statement and the subformulas under way, in the order in which they were started.
    open: Mutex<Vec<Span>>,
    shelf: Shelf,
    budget: Budget,
}

/// The innermost piece of source text that is being worked on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Activity {
    pub file: String,
    pub line: usize,
    pub text: String,
    /// The size of the largest automaton that has grown since the last look; 0 if none has.
    pub states: usize,
}

impl Session {
    /// Lets another thread see from now on what the session is working on.
    pub fn progress(&mut self) -> Arc<Progress> {
        let (shelf, budget) = (self.sources.shelf(), self.budget().clone());
        let progress = Arc::new(Progress { open: Mutex::default(), shelf, budget });
        self.observe(progress.clone());
        self.progress.insert(progress).clone()
    }

    /// Counts a piece of source text as under way while a job runs.
    pub(super) fn during<T>(&mut self, span: Span, job: impl FnOnce(&mut Session) -> T) -> T {
        self.progress.iter().for_each(|progress| progress.started(span));
        let result = job(self);
        self.progress.iter().for_each(|progress| progress.finished(span, 0, Duration::ZERO));
        result
    }
}

impl Progress {
    /// None while the session is idle. The text is cut short after `width` characters.
    pub fn activity(&self, width: usize) -> Option<Activity> {
        let span = *self.open().iter().rfind(|span| !span.range().is_empty())?;
        let (file, source) = self.shelf.get(span.file)?;
        let (line, text) = (line_of(&source.text, span.range().start), excerpt(&source.text, span, width));
        Some(Activity { file, line, text, states: self.budget.take_growth() })
    }

    fn open(&self) -> MutexGuard<'_, Vec<Span>> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Observer for Progress {
    fn started(&self, span: Span) {
        self.open().push(span);
    }

    fn finished(&self, span: Span, _: usize, _: Duration) {
        let mut open = self.open();
        if let Some(position) = open.iter().rposition(|&known| known == span) {
            open.remove(position);
        }
    }
}

/// Two observers as one.
pub(super) struct Both(pub [Arc<dyn Observer>; 2]);

impl Observer for Both {
    fn started(&self, span: Span) {
        self.0.iter().for_each(|observer| observer.started(span));
    }

    fn finished(&self, span: Span, states: usize, time: Duration) {
        self.0.iter().for_each(|observer| observer.finished(span, states, time));
    }
}
