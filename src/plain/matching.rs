//! Running regular expressions and tables on one value.

use std::collections::BTreeSet;

use num_traits::ToPrimitive;

use super::{Answer, Plain, Unsettled};
use crate::base::{Direction, Letter, Shape, Sort, Table, Value};
use crate::ir::{Class, Regex};

/// A value's tracks side by side, in the order of reading.
struct Tape {
    sorts: Vec<Sort>,
    columns: Vec<Vec<u32>>,
    /// The position at which any number of columns of zeros may be read.
    padding: Option<usize>,
}

type Positions = BTreeSet<usize>;

impl Plain {
    pub(super) fn matches(&mut self, regex: &Regex, shape: &Shape, value: &Value) -> Answer<bool> {
        let direction = shape.tracks().iter().find_map(|sort| match sort {
            Sort::Number(numeration) => Some(numeration.direction()),
            _ => None,
        });
        let mut tape = self.tape(shape, value, direction.unwrap_or(Direction::Lsd))?;
        tape.padding = direction.and(tape.padding);
        Ok(self.ends(regex, &tape, Positions::from([0]))?.contains(&tape.columns.len()))
    }

    /// The outputs of the states that the value leads to, however far it is padded.
    pub(super) fn outputs(&mut self, table: &Table, shape: &Shape, value: &Value) -> Answer<Vec<i64>> {
        let tape = self.tape(shape, value, table.direction)?;
        let mut pending: Vec<(u32, usize)> = table.states.first().map(|_| (0, 0)).into_iter().collect();
        let (mut seen, mut outputs) = (BTreeSet::new(), Vec::new());
        while let Some((state, position)) = pending.pop() {
            if !seen.insert((state, position)) {
                continue;
            }
            let state = &table.states[state as usize];
            self.spend(1 + state.edges.len())?;
            outputs.extend((position == tape.columns.len()).then_some(state.output));
            for edge in &state.edges {
                let reached = tape.steps(position, |track, symbol| edge.label[track].contains(&symbol));
                pending.extend(reached.map(|next| (edge.target, next)));
            }
        }
        Ok(outputs)
    }

    /// The positions at which a match that starts at one of `starts` can end.
    fn ends(&mut self, regex: &Regex, tape: &Tape, starts: Positions) -> Answer<Positions> {
        self.spend(1 + starts.len())?;
        if starts.is_empty() {
            return Ok(starts);
        }
        let mut ends = Positions::new();
        match regex {
            Regex::Column(classes) => {
                let allows = |track: usize, symbol| shows(&classes[track], &tape.sorts[track], symbol);
                ends.extend(starts.iter().flat_map(|&start| tape.steps(start, allows)));
            }
            Regex::Sequence(parts) => {
                ends = parts.iter().try_fold(starts, |at, part| self.ends(part, tape, at))?
            }
            Regex::Choice(branches) => {
                for branch in branches {
                    ends.extend(self.ends(branch, tape, starts.clone())?);
                }
            }
            Regex::Repeat(inner, least, most) => {
                ends = (0..*least).try_fold(starts, |at, _| self.ends(inner, tape, at))?;
                let (mut fresh, mut count) = (ends.clone(), *least);
                while !fresh.is_empty() && most.is_none_or(|most| count < most) {
                    fresh = self.ends(inner, tape, fresh)?;
                    fresh.retain(|&end| ends.insert(end));
                    count += 1;
                }
            }
        }
        Ok(ends)
    }

    fn tape(&mut self, shape: &Shape, value: &Value, direction: Direction) -> Answer<Tape> {
        let mut tracks = Vec::new();
        self.write(shape, Some(value), &mut tracks)?;
        let length = tracks.iter().map(Vec::len).max().unwrap_or(0);
        self.spend(length * tracks.len())?;
        let column =
            |position| tracks.iter().map(|track: &Vec<u32>| *track.get(position).unwrap_or(&0)).collect();
        let mut columns: Vec<Vec<u32>> = (0..length).map(column).collect();
        if direction == Direction::Msd {
            columns.reverse();
        }
        let padding = Some(if direction == Direction::Msd { 0 } else { length });
        Ok(Tape { sorts: shape.tracks(), columns, padding })
    }

    /// Appends the tracks of a value, or of a slot that is not used.
    fn write(&mut self, shape: &Shape, value: Option<&Value>, tracks: &mut Vec<Vec<u32>>) -> Answer<()> {
        let tag = |tag: usize| if tag == 0 { Vec::new() } else { vec![tag as u32] };
        let own = match (shape, value) {
            (Shape::Word(alphabet), Some(Value::Word(word))) => {
                word.iter().filter_map(|&letter| alphabet.symbol(letter)).collect()
            }
            (Shape::Number(numeration), Some(Value::Int(number))) => numeration.digits(number.magnitude()),
            (_, Some(Value::Int(length))) => {
                let length = length.to_usize().ok_or(Unsettled)?;
                self.spend(length)?;
                vec![1; length]
            }
            (_, Some(Value::Bool(truth))) => tag(usize::from(*truth)),
            (_, Some(Value::Enum(_, constructor, _))) => tag(*constructor),
            (_, Some(Value::Set(members))) => tag(members.len()),
            _ => Vec::new(),
        };
        tracks.extend(shape.own_track().map(|_| own));
        let skipped: usize = match value {
            Some(Value::Enum(own, tag, _)) => own.constructors[..*tag].iter().map(|c| c.parts.len()).sum(),
            _ => 0,
        };
        for (index, slot) in shape.slots().into_iter().enumerate() {
            self.write(slot, value.and_then(|value| value.parts().get(index.checked_sub(skipped)?)), tracks)?;
        }
        Ok(())
    }
}

impl Tape {
    /// Where reading one column leads, if each track must show a symbol that is allowed.
    fn steps(&self, position: usize, allows: impl Fn(usize, u32) -> bool) -> impl Iterator<Item = usize> {
        let is_allowed =
            |column: &Vec<u32>| column.iter().enumerate().all(|(track, &symbol)| allows(track, symbol));
        let stays = self.padding == Some(position) && is_allowed(&vec![0; self.sorts.len()]);
        let advances = self.columns.get(position).is_some_and(is_allowed);
        [stays.then_some(position), advances.then_some(position + 1)].into_iter().flatten()
    }
}

fn shows(class: &Class, sort: &Sort, symbol: u32) -> bool {
    let letter = match sort {
        Sort::Word(alphabet) => alphabet.letter(symbol),
        _ => Some(Letter::digit(symbol)),
    };
    match class {
        Class::Letters(letters) => letter.is_some_and(|letter| letters.contains(&letter)),
        Class::Except(letters) => letter.is_some_and(|letter| !letters.contains(&letter)),
        Class::Padding => letter.is_none(),
    }
}
