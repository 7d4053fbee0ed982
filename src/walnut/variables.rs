//! The variables of a formula: their scopes, and the numerations that their uses give them.

use rustc_hash::FxHashMap;

use super::definition::Track;
use super::formula::{Nature, Term};
use crate::base::{Diagnostic, Direction, Numeration, Result, Span};

/// A position in [`Variables`]. Two variables may share a name.
pub type Variable = usize;

#[derive(Default)]
pub struct Variables {
    entries: Vec<Entry>,
    /// For each name its variables in scope, the innermost last.
    scopes: FxHashMap<String, Vec<Variable>>,
    /// Every occurrence so far.
    mentions: Vec<Variable>,
    /// For each automaton with a digit set for a track: the variables it reads, and a direction known to it.
    together: Vec<(Vec<Variable>, Option<Direction>)>,
}

struct Entry {
    name: String,
    bound: bool,
    /// The strictest use so far, and its place.
    track: Option<(Track, Span)>,
}

/// A point in the reading of a formula.
#[derive(Clone, Copy)]
pub struct Mark {
    entries: usize,
    mentions: usize,
}

impl Variables {
    /// The variable that a name means here.
    pub fn mention(&mut self, name: &str) -> Variable {
        let known = self.scopes.get(name).and_then(|scope| scope.last().copied());
        let variable = known.unwrap_or_else(|| self.add(name, false));
        self.mentions.push(variable);
        variable
    }

    pub fn bind(&mut self, name: &str) -> Variable {
        self.add(name, true)
    }

    pub fn unbind(&mut self, variable: Variable) {
        self.scopes.get_mut(&self.entries[variable].name).and_then(Vec::pop);
    }

    fn add(&mut self, name: &str, bound: bool) -> Variable {
        self.scopes.entry(name.to_owned()).or_default().push(self.entries.len());
        self.entries.push(Entry { name: name.to_owned(), bound, track: None });
        self.entries.len() - 1
    }

    pub fn mark(&self) -> Mark {
        Mark { entries: self.entries.len(), mentions: self.mentions.len() }
    }

    /// The only variable that is free in what was read since `mark`.
    pub fn only_free_since(&self, mark: Mark) -> Option<Variable> {
        let is_free = |&variable: &Variable| variable < mark.entries || !self.entries[variable].bound;
        let mut free = self.mentions[mark.mentions..].iter().copied().filter(is_free);
        free.next().filter(|&first| free.all(|other| other == first))
    }

    /// The names, by variable.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.name.as_str())
    }

    /// The free variables, in Walnut's order.
    pub fn parameters(&self) -> Vec<Variable> {
        let mut free: Vec<Variable> =
            (0..self.entries.len()).filter(|&each| !self.entries[each].bound).collect();
        free.sort_by_key(|&variable| &self.entries[variable].name);
        free
    }

    /// Has it met nothing but digit sets?
    pub fn is_open(&self, variable: Variable) -> bool {
        self.entries[variable].track.as_ref().is_some_and(|(track, _)| track.open)
    }

    /// Notes that `track` reads `term`, at `span`: as an operand, an argument or an index.
    pub fn read(&mut self, term: &Term, track: &Track, span: Span) -> Result<()> {
        match &term.nature {
            Nature::Variable(variable) => {
                let entry = &mut self.entries[*variable];
                let Some((own, first)) = &entry.track else {
                    entry.track = Some((track.clone(), span));
                    return Ok(());
                };
                if own.open && own.reads(&track.numeration) {
                    entry.track = Some((track.clone(), span));
                } else if !track.reads(&own.numeration) {
                    let error = mixed(&format!("`{}`", entry.name), &own.numeration, track).at(span);
                    return Err(error.label(*first, format!("read here as {}", describe_track(own))));
                }
            }
            Nature::Number(own) if !track.reads(own) => {
                return Err(mixed("this term", own, track).at(term.span));
            }
            _ => {}
        }
        Ok(())
    }

    /// Notes the arguments of one automaton.
    pub fn pass(&mut self, arguments: &[Term], tracks: &[Track]) -> Result<()> {
        let (mut variables, mut direction) = (Vec::new(), None);
        for (argument, track) in arguments.iter().zip(tracks) {
            self.read(argument, track, argument.span)?;
            match &argument.nature {
                Nature::Constant(value, own) if !track.reads(own) => {
                    let (theirs, number) = (&track.numeration, value.magnitude());
                    let same_order = own.direction() == theirs.direction() || value.bits() == 0;
                    if track.open || !same_order || own.digits(number) != theirs.digits(number) {
                        return Err(mixed("this constant", own, track).at(argument.span));
                    }
                }
                Nature::Constant(_, own) | Nature::Number(own) => direction = Some(own.direction()),
                Nature::Variable(variable) => variables.push(*variable),
                Nature::Output => {}
            }
        }
        if tracks.iter().any(|track| track.open) {
            self.together.push((variables, direction));
        }
        Ok(())
    }

    /// The numeration of each variable, given those of the parameters or none.
    ///
    /// A variable that meets only digit sets is in a base, with the direction of the tracks read beside it.
    pub fn numerations(&self, parameters: &[Numeration]) -> Result<Vec<Numeration>> {
        let fixed = |entry: &Entry| {
            entry.track.as_ref().filter(|(track, _)| !track.open).map(|(track, _)| track.numeration.clone())
        };
        let mut known: Vec<Option<Numeration>> = self.entries.iter().map(fixed).collect();
        for (variable, numeration) in self.parameters().into_iter().zip(parameters) {
            known[variable] = Some(numeration.clone());
        }
        let mut pending: Vec<_> = self.together.iter().collect();
        loop {
            let waiting = pending.len();
            for reading @ (variables, direction) in std::mem::take(&mut pending) {
                let beside = variables
                    .iter()
                    .find_map(|&variable| known[variable].as_ref().map(Numeration::direction));
                let Some(direction) = direction.or(beside) else {
                    pending.push(reading);
                    continue;
                };
                for &variable in variables {
                    if known[variable].is_none() {
                        known[variable] = Some(self.base(variable, direction)?);
                    }
                }
            }
            if pending.len() == waiting {
                break;
            }
        }
        let settle = |(variable, known): (Variable, Option<Numeration>)| {
            known.map_or_else(|| self.base(variable, Direction::Msd), Ok)
        };
        known.into_iter().enumerate().map(settle).collect()
    }

    fn base(&self, variable: Variable, direction: Direction) -> Result<Numeration> {
        let digits =
            self.entries[variable].track.as_ref().map_or(2, |(track, _)| track.numeration.digit_count());
        Numeration::of_base(direction, digits.into())
    }
}

fn mixed(what: &str, own: &Numeration, track: &Track) -> Diagnostic {
    Diagnostic::error(format!("{what} is in {} but is read as {}", describe(own), describe_track(track)))
        .note("if both have the same digits Walnut mixes them silently, which has no meaning in foal")
        .hint("is a `?msd_...` or `?lsd_...` missing before it?")
}

/// As Walnut calls it, where it has a name there.
fn describe(numeration: &Numeration) -> String {
    crate::formats::numeration_name(numeration).unwrap_or_else(|| numeration.to_string())
}

fn describe_track(track: &Track) -> String {
    match track.open {
        true => format!("digits from 0 to {}", track.numeration.digit_count() - 1),
        false => describe(&track.numeration),
    }
}
