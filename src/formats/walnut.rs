//! Walnut's automaton files, for sets of numbers, sequences and sentences.

use std::fmt::Write;

use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::machine::{column_count, columns, conflict, track_names};
use super::source::{Source, excerpt};
use crate::base::{
    Diagnostic, Direction, Edge, Meter, Numeration, Result, Shape, Sort, State, Symbols, Table,
};

/// The numerations that Walnut knows by name, with their first place values and coefficients.
const NAMED: [(&str, &[i64], &[i64]); 3] =
    [("fib", &[1, 2], &[1, 1]), ("trib", &[1, 2, 4], &[1, 1, 1]), ("pell", &[1, 2], &[2, 1])];
/// An edge with more columns than this is shortened with `*`, which Walnut reads but never writes.
const LISTED_COLUMNS: usize = 1024;

pub fn write(table: &Table, meter: &Meter) -> Result<String> {
    let sorts = table.shape.tracks();
    if sorts.is_empty() {
        return Ok(format!("{}\n", table.start_accepts()));
    }
    let mut text = header(&sorts, &table.names)? + "\n";
    if table.states.is_empty() {
        text.push_str("\n0 0\n");
    }
    const ANY: u32 = u32::MAX;
    for (number, state) in table.states.iter().enumerate() {
        let mut lines = Vec::new();
        for edge in &state.edges {
            let is_long = column_count(&edge.label) > LISTED_COLUMNS;
            let parts = edge.label.iter().zip(&sorts).map(|(symbols, sort)| {
                if is_long && symbols.len() == sort.symbol_count() as usize { &[ANY] } else { &symbols[..] }
            });
            for column in columns(&parts.collect::<Vec<&[u32]>>()) {
                meter.tick(100)?;
                lines.push((column, edge.target));
            }
        }
        lines.sort_unstable();
        let _ = writeln!(text, "\n{number} {}", state.output);
        for (column, target) in lines {
            meter.tick(100)?;
            for digit in column {
                let _ = if digit == ANY { write!(text, "* ") } else { write!(text, "{digit} ") };
            }
            let _ = writeln!(text, "-> {target}");
        }
    }
    Ok(text)
}

fn header(sorts: &[Sort], names: &[String]) -> Result<String> {
    let refuse = |message: String| Diagnostic::error(message).hint("`--format json` holds any automaton");
    let mut direction = None;
    let mut tracks = Vec::new();
    for (sort, name) in sorts.iter().zip(names) {
        let Sort::Number(numeration) = sort else {
            return Err(refuse(format!("Walnut's format holds only numbers, and `{name}` is not one")));
        };
        let (expected, other) = *direction.get_or_insert((numeration.direction(), name));
        if numeration.direction() != expected {
            return Err(refuse(format!(
                "Walnut's format cannot mix directions: `{other}` is {expected} and `{name}` is {}",
                numeration.direction()
            )));
        }
        let nameless = || refuse(format!("Walnut has no name for {numeration}"));
        tracks.push(numeration_name(numeration).ok_or_else(nameless)?);
    }
    Ok(tracks.join(" "))
}

/// With `index`, a sequence: it must be deterministic, and a digit set takes the index's numeration.
pub fn read(source: Source, index: Option<&Shape>, meter: &Meter) -> Result<Table> {
    let error = |part: &str, message: String| source.error(source.offset(part), message);
    let mut lines = walnut_lines(source.text);
    let header = lines.next().ok_or_else(|| source.error(source.end(), "the file holds no automaton"))?;
    if let Ok(truth) = header.parse::<bool>() {
        if let Some(line) = lines.next() {
            return Err(error(line, format!("nothing may follow `{header}`")));
        }
        return Ok(Table::of_truth(truth));
    }
    let tracks = read_header(header, index).map_err(|why| error(header, why))?;
    let mut states: Vec<State> = Vec::new();
    let mut numbers: FxHashMap<u32, u32> = FxHashMap::default();
    let mut edge_lines = Vec::new();
    for line in lines {
        meter.tick(200)?;
        if let Some((digits, target)) = line.split_once("->") {
            let state =
                states.last_mut().ok_or_else(|| error(line, "a transition before any state".into()))?;
            state.edges.push(read_edge(digits, target, &tracks).map_err(|why| error(line, why))?);
            edge_lines.push(line);
            continue;
        }
        let (name, output) = read_state(line).ok_or_else(|| {
            error(line, format!("expected a state and its output, or a transition; found {}", excerpt(line)))
        })?;
        if numbers.insert(name, states.len() as u32).is_some() {
            return Err(error(line, format!("state {name} is listed twice")));
        }
        states.push(State { output, edges: Vec::new() });
    }
    if states.is_empty() {
        return Err(error(header, "no state follows the header".into()));
    }
    let mut edge_lines = &edge_lines[..];
    for state in &mut states {
        meter.tick(50 * state.edges.len())?;
        for (edge, line) in state.edges.iter_mut().zip(edge_lines) {
            let unlisted = || error(line, format!("state {} is never listed", edge.target));
            edge.target = *numbers.get(&edge.target).ok_or_else(unlisted)?;
        }
        if index.is_some()
            && let Some(edge) = conflict(&state.edges, meter)?
        {
            return Err(error(
                edge_lines[edge],
                "a sequence cannot have two successors on the same digits".into(),
            ));
        }
        edge_lines = &edge_lines[state.edges.len()..];
    }
    let names = track_names(tracks.len());
    let shape = Shape::tuple(tracks.into_iter().map(|track| Shape::Number(track.numeration)).collect());
    Ok(Table { direction: shape.direction(), shape, names, states })
}

struct Track {
    numeration: Numeration,
    /// Ascending. A digit set may lack some of the numeration's.
    digits: Symbols,
}

/// The lines that are neither blank nor comments, trimmed. The first is the header.
pub fn walnut_lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// The names and digit sets in a header, as slices of it. A set that is never closed takes the rest.
pub fn header_fields(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let text = rest.trim_start();
        let end = match text.chars().next()? {
            '{' => text.find('}').map(|end| end + 1),
            _ => text.find(|character: char| character.is_whitespace() || character == '{'),
        };
        let field;
        (field, rest) = text.split_at(end.unwrap_or(text.len()));
        Some(field)
    })
}

fn read_header(header: &str, index: Option<&Shape>) -> std::result::Result<Vec<Track>, String> {
    let mut fields = Vec::new();
    for field in header_fields(header) {
        if field.starts_with('{') && !field.ends_with('}') {
            return Err("this `{` is never closed".into());
        }
        fields.push((field, (!field.starts_with('{')).then(|| read_numeration(field)).transpose()?));
    }
    let mut directions = fields.iter().filter_map(|(_, numeration)| Some(numeration.as_ref()?.direction()));
    let direction = directions.next().unwrap_or(Direction::Msd);
    if directions.any(|other| other != direction) {
        return Err(
            "tracks that are read together must share one direction, but these mix msd and lsd".into()
        );
    }
    let declared = index.map(Shape::tracks).unwrap_or_default();
    let track = |(position, (field, numeration)): (usize, (&str, Option<Numeration>))| {
        if let Some(numeration) = numeration {
            return Ok(Track { digits: (0..numeration.digit_count()).collect(), numeration });
        }
        let digits = field[1..field.len() - 1].split(',').map(|digit| digit.trim().parse().ok());
        let mut digits: Symbols = digits
            .collect::<Option<_>>()
            .ok_or_else(|| format!("the digits in {} must be natural numbers", excerpt(field)))?;
        digits.sort_unstable();
        digits.dedup();
        let greatest = digits.last().copied().unwrap_or_default();
        let numeration = match declared.get(position) {
            Some(Sort::Number(numeration)) if greatest < numeration.digit_count() => numeration.clone(),
            _ => Numeration::of_base(direction, i64::from(greatest).max(1) + 1)
                .map_err(|why| why.to_string())?,
        };
        Ok(Track { numeration, digits })
    };
    fields.into_iter().enumerate().map(track).collect()
}

fn read_numeration(name: &str) -> std::result::Result<Numeration, String> {
    let (direction, system) = match name.split_once('_').unwrap_or((name, "2")) {
        ("msd", system) => (Direction::Msd, system),
        ("lsd", system) => (Direction::Lsd, system),
        _ => (Direction::Msd, ""),
    };
    let expected = "a numeration such as `msd_2`, `lsd_fib`, `msd_trib` or `msd_pell`, or a digit set";
    let named = named_numeration(direction, system);
    named
        .ok_or_else(|| format!("expected {expected}; found {}", excerpt(name)))?
        .map_err(|why| why.to_string())
}

/// The numeration that Walnut knows by a base or by a name such as `fib`.
pub fn named_numeration(direction: Direction, system: &str) -> Option<Result<Numeration>> {
    let (first, coefficients) = match NAMED.iter().find(|named| named.0 == system) {
        Some((_, first, coefficients)) => (first.to_vec(), coefficients.to_vec()),
        None => (vec![1], vec![system.parse().ok().filter(|&base| base >= 2)?]),
    };
    Some(Numeration::new(direction, first, coefficients))
}

/// Walnut's name for a numeration, such as `msd_fib`.
pub fn numeration_name(numeration: &Numeration) -> Option<String> {
    let named =
        NAMED.iter().find(|named| (named.1, named.2) == (numeration.first(), numeration.coefficients()));
    let system = numeration.base().map(|base| base.to_string()).or(named.map(|named| named.0.into()))?;
    Some(format!("{}_{system}", numeration.direction()))
}

fn read_state(line: &str) -> Option<(u32, i64)> {
    let (name, output) = line.split_once(char::is_whitespace)?;
    Some((name.parse().ok()?, output.trim().parse().ok()?))
}

/// The target is still the file's name for the state.
fn read_edge(digits: &str, target: &str, tracks: &[Track]) -> std::result::Result<Edge, String> {
    let count = digits.split_whitespace().count();
    if count != tracks.len() {
        return Err(format!(
            "this transition reads {count} digits, but the header has {} tracks",
            tracks.len()
        ));
    }
    let symbols = |(digit, track): (&str, &Track)| match digit.parse() {
        Ok(digit) if track.digits.binary_search(&digit).is_ok() => Ok(smallvec![digit]),
        _ if digit == "*" => Ok(track.digits.clone()),
        _ => Err(format!("{} is not a digit of its track", excerpt(digit))),
    };
    let label = digits.split_whitespace().zip(tracks).map(symbols).collect::<std::result::Result<_, _>>()?;
    let target = target.trim();
    let target =
        target.parse().map_err(|_| format!("expected one state after `->`, found {}", excerpt(target)))?;
    Ok(Edge { label, target })
}
