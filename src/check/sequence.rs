//! Automatic sequences: their tables, and the test that leading zeros do not matter.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::smallvec;

use super::environment::declared_twice;
use super::meaning::Meaning;
use super::regex::one_direction;
use super::sketch::Sketch;
use super::{Checked, Checker, Failure, counted};
use crate::base::{
    Diagnostic, Direction, Edge, Letter, Meter, Result, Shape, Span, State, Table, did_you_mean,
};
use crate::ir::{Sequence, Set, SetKind, Term, TermKind};
use crate::syntax::ast::{self, SequenceBody};

impl Checker<'_> {
    pub(super) fn sequence(
        &mut self,
        name: &ast::Name,
        index: &ast::Expr,
        body: &SequenceBody,
    ) -> Checked<Arc<Sequence>> {
        let indices = self.type_of(index)?;
        let (shape, tracks) = (&indices.element, index_shapes(&indices.element));
        if !is_whole(&indices) || !tracks.iter().all(|track| matches!(track, Shape::Number(_))) {
            return Err(Diagnostic::error(
                "a sequence is indexed by all numbers of a numeration, or by tuples of them",
            )
            .at(index.span)
            .hint("add `use numbers` and write `Nat`, `Fib` or `(Nat, Nat)`")
            .into());
        }
        one_direction(tracks, "a sequence", index.span)?;
        let table = match (body, shape) {
            (SequenceBody::Table(states), Shape::Number(numeration)) => Table {
                shape: shape.clone(),
                names: vec!["n".to_owned()],
                direction: numeration.direction(),
                states: written_states(states, numeration.digit_count() as usize)?,
            },
            (SequenceBody::Table(_), _) => {
                let message = "a sequence with several indices cannot be written as a table";
                return Err(Diagnostic::error(message)
                    .at(index.span)
                    .hint("read it from a file: `= load(\"file.txt\")`")
                    .into());
            }
            (SequenceBody::Load(path), _) => self
                .oracle
                .load(path, Some(shape))
                .map_err(|error| error.at(path.span))?
                .ok_or(Failure::Silent)?,
        };
        if let Some(valid) = self.oracle.valid_digits(shape).map_err(|error| error.at(index.span))? {
            ignores_leading_zeros(&name.text, &table, &valid, self.oracle.meter())
                .map_err(|error| error.at(name.span))?;
        }
        Ok(Arc::new(Sequence { name: name.text.to_string(), table: Arc::new(table) }))
    }

    /// `sequence[indices]`.
    pub(super) fn sequence_value(
        &mut self,
        sequence: Arc<Sequence>,
        indices: &[ast::Expr],
        span: Span,
    ) -> Checked<Meaning> {
        let (mut values, shapes) = (self.expressions(indices)?, index_shapes(&sequence.table.shape));
        if let ([whole], 2..) = (values.as_slice(), shapes.len())
            && matches!(whole.sketch, Sketch::Tuple(_))
        {
            values = self.parts(&whole.clone(), shapes.len(), span)?;
        }
        let indexed =
            format!("`{}` is indexed by {}", sequence.name, self.describe(&(&sequence.table.shape).into()));
        if values.len() != shapes.len() {
            return Err(Diagnostic::error(format!(
                "{indexed}, but is given {}",
                counted(values.len(), "value")
            ))
            .at(span)
            .into());
        }
        let terms = values.iter().zip(shapes).map(|(value, shape)| self.fit(value, shape));
        let terms =
            terms.collect::<Checked<_>>().map_err(|failure| failure.map(|error| error.note(indexed)))?;
        Ok(Term::new(TermKind::Index(sequence, terms), Shape::Int, span).into())
    }
}

fn index_shapes(shape: &Shape) -> &[Shape] {
    match shape {
        Shape::Tuple(parts) => parts,
        other => std::slice::from_ref(other),
    }
}

fn is_whole(set: &Set) -> bool {
    match &set.kind {
        SetKind::Product(parts) => parts.iter().all(is_whole),
        kind => matches!(kind, SetKind::All),
    }
}

fn written_states(written: &[ast::SequenceState], digits: usize) -> Result<Vec<State>> {
    let mut numbers: FxHashMap<&str, usize> = FxHashMap::default();
    for (number, state) in written.iter().enumerate() {
        if let Some(earlier) = numbers.insert(&state.name.text, number) {
            return Err(declared_twice(&state.name, written[earlier].name.span));
        }
    }
    let edge = |digit: usize, name: &ast::Name| match numbers.get(&*name.text) {
        Some(&target) => Ok(Edge { label: smallvec![smallvec![digit as u32]], target: target as u32 }),
        None => {
            let error = Diagnostic::error(format!("the table has no state `{}`", name.text)).at(name.span);
            let hint = did_you_mean(&name.text, numbers.keys().copied());
            Err(error.hint(
                hint.unwrap_or_else(|| "give it a line of its own, or write `_` for no successor".into()),
            ))
        }
    };
    let state = |state: &ast::SequenceState| {
        if state.successors.len() > digits {
            let message = format!(
                "this state has {} successors, but the numeration has {digits} digits",
                state.successors.len()
            );
            return Err(Diagnostic::error(message).at(state.span));
        }
        let output =
            state.output.clone().or_else(|| state.name.text.parse::<BigInt>().ok()).ok_or_else(|| {
                let name = &state.name.text;
                Diagnostic::error(format!("the state `{name}` has no output"))
                    .at(state.span)
                    .hint("its name is no integer, so end its line with one, as in `= 0`")
            })?;
        let output = output
            .to_i64()
            .ok_or_else(|| Diagnostic::limit("a sequence's values must fit in 64 bits").at(state.span))?;
        let edges =
            state.successors.iter().enumerate().filter_map(|(digit, name)| Some(edge(digit, name.as_ref()?)));
        Ok(State { output, edges: edges.collect::<Result<_>>()? })
    };
    written.iter().map(state).collect()
}

/// Runs the table on every valid digit string, with and without one more leading zero.
fn ignores_leading_zeros(name: &str, table: &Table, valid: &Table, meter: &Meter) -> Result<()> {
    let (steps, valid_steps) = (transitions(table, meter)?, transitions(valid, meter)?);
    let zero = vec![0; table.shape.tracks().len()];
    let step = |state: Option<u32>, column: &Vec<u32>| steps[state? as usize].get(column).copied();
    let output = |state: Option<u32>| state.map(|state| table.states[state as usize].output);
    let start = (!table.states.is_empty()).then_some(0);
    let is_msd = table.direction == Direction::Msd;

    // A node is the state of the valid strings, of the table, and of the table after a first zero.
    let first = (0, start, if is_msd { step(start, &zero) } else { None });
    let (mut queue, mut met) = (VecDeque::from([(first, None)]), FxHashSet::from_iter([first]));
    let mut paths: Vec<(Option<usize>, &Vec<u32>)> = Vec::new();
    while let Some(((digits, plain, shifted), path)) = queue.pop_front() {
        let padded = if is_msd { shifted } else { step(plain, &zero) };
        if valid.states[digits as usize].output != 0 && output(plain) != output(padded) {
            let mut columns: Vec<&Vec<u32>> =
                std::iter::successors(path, |&at: &usize| paths[at].0).map(|at| paths[at].1).collect();
            columns.reverse();
            let (bare, zero) = (spelled(&columns), spelled(&[&zero]));
            let longer = if is_msd { format!("{zero}{bare}") } else { format!("{bare}{zero}") };
            let [a, b] = [plain, padded]
                .map(|state| output(state).map_or("nothing".to_owned(), |value| value.to_string()));
            return Err(Diagnostic::error(format!("the value of `{name}` depends on leading zeros"))
                .note(format!("the digits \"{bare}\" give {a}, but \"{longer}\" give {b}"))
                .hint(if is_msd {
                    "let the first state go to itself on the digit 0"
                } else {
                    "leading zeros come last in lsd: let each state go on 0 to one with the same output"
                }));
        }
        for (column, &next) in &valid_steps[digits as usize] {
            meter.tick(50)?;
            let node = (next, step(plain, column), step(shifted, column));
            if met.insert(node) {
                queue.push_back((node, Some(paths.len())));
                paths.push((path, column));
            }
        }
    }
    Ok(())
}

/// For each state, its successor on each column.
fn transitions(table: &Table, meter: &Meter) -> Result<Vec<BTreeMap<Vec<u32>, u32>>> {
    let of_state = |state: &State| {
        let mut targets = BTreeMap::new();
        for edge in &state.edges {
            let mut columns = vec![Vec::new()];
            for symbols in &edge.label {
                meter.tick(100 * columns.len() * symbols.len())?;
                columns = columns
                    .iter()
                    .flat_map(|column| symbols.iter().map(move |&symbol| [column, &[symbol][..]].concat()))
                    .collect();
            }
            targets.extend(columns.into_iter().map(|column| (column, edge.target)));
        }
        Ok(targets)
    };
    table.states.iter().map(of_state).collect()
}

/// Columns of digits, as a regular expression writes them.
fn spelled(columns: &[&Vec<u32>]) -> String {
    let column = |digits: &&Vec<u32>| match digits.as_slice() {
        [digit] => Letter::digit(*digit).to_string(),
        _ => format!("<{}>", digits.iter().map(u32::to_string).collect::<Vec<_>>().join(",")),
    };
    columns.iter().map(column).collect()
}
