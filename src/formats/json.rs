//! foal's own JSON, which keeps everything about a table. Reading it checks everything.

use std::fmt::Write;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::machine::conflict;
use super::source::Source;
use crate::base::{
    Alphabet, Constructor, Diagnostic, Direction, Edge, EnumShape, Letter, Meter, Numeration, Result, Shape,
    Sort, State, Symbols, Table,
};

const FORMAT: &str = "foal-automaton";
const VERSION: u64 = 1;
/// The version of the way that values are laid on a track.
const ENCODING: u64 = 1;
/// The most tracks that a shape, or any shape inside it, may have.
const MAX_TRACKS: usize = 1 << 16;

/// What every version starts with.
#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct Header<'a> {
    #[serde(borrow)]
    format: Option<&'a RawValue>,
    version: Option<&'a RawValue>,
}

/// The parts stay text at first, so that an error in one can name its line.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document<'a> {
    #[serde(rename = "format")]
    _format: String,
    #[serde(rename = "version")]
    _version: u64,
    #[serde(borrow)]
    shape: &'a RawValue,
    direction: &'a RawValue,
    tracks: &'a RawValue,
    states: Vec<&'a RawValue>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
enum StoredShape {
    Word { letters: Vec<String> },
    Length,
    Number { direction: StoredDirection, first: Vec<i64>, coefficients: Vec<i64> },
    Bool,
    Tuple(Vec<StoredShape>),
    Enum { name: String, constructors: Vec<StoredConstructor> },
    Set { member: Box<StoredShape>, most: u32 },
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredConstructor {
    name: String,
    parts: Vec<StoredShape>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredDirection {
    Lsd,
    Msd,
}

#[derive(Serialize, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
struct StoredTrack {
    name: String,
    holds: String,
    symbols: u32,
    encoding: u64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a state")]
struct StoredState {
    output: i64,
    edges: Vec<StoredEdge>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an edge")]
struct StoredEdge {
    on: Vec<Vec<u32>>,
    to: u32,
}

/// One line for each track and each state.
pub fn write(table: &Table, meter: &Meter) -> Result<String> {
    let tracks = table.names.iter().zip(table.shape.tracks());
    let tracks: Vec<String> =
        tracks.map(|(name, sort)| format!("\n    {}", text(&track(name, &sort)))).collect();
    let mut json = format!(
        "{{\n  \"format\": \"{FORMAT}\",\n  \"version\": {VERSION},\n  \"shape\": {},\n  \
         \"direction\": \"{}\",\n  \"tracks\": [{}\n  ],\n  \"states\": [",
        text(&stored(&table.shape)?),
        table.direction,
        tracks.join(",")
    );
    let comma = |index: usize| if index == 0 { "" } else { "," };
    for (index, state) in table.states.iter().enumerate() {
        meter.tick(100 + 100 * state.edges.len())?;
        let _ = write!(json, "{}\n    {{\"output\":{},\"edges\":[", comma(index), state.output);
        for (index, edge) in state.edges.iter().enumerate() {
            let on: Vec<&[u32]> = edge.label.iter().map(|symbols| &symbols[..]).collect();
            let _ = write!(json, "{}{{\"on\":{},\"to\":{}}}", comma(index), text(&on), edge.target);
        }
        json.push_str("]}");
    }
    Ok(json + "\n  ]\n}\n")
}

fn text(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

fn track(name: &str, sort: &Sort) -> StoredTrack {
    let holds = match sort {
        Sort::Word(_) => "word",
        Sort::Len => "length",
        Sort::Number(_) => "number",
        Sort::Tag(_) => "tag",
    };
    StoredTrack { name: name.into(), holds: holds.into(), symbols: sort.symbol_count(), encoding: ENCODING }
}

fn stored(shape: &Shape) -> Result<StoredShape> {
    let all = |parts: &[Shape]| parts.iter().map(stored).collect::<Result<Vec<_>>>();
    Ok(match shape {
        Shape::Word(alphabet) => {
            StoredShape::Word { letters: alphabet.letters().iter().map(|letter| letter.name()).collect() }
        }
        Shape::Len => StoredShape::Length,
        Shape::Number(numeration) => StoredShape::Number {
            direction: match numeration.direction() {
                Direction::Lsd => StoredDirection::Lsd,
                Direction::Msd => StoredDirection::Msd,
            },
            first: numeration.first().into(),
            coefficients: numeration.coefficients().into(),
        },
        Shape::Int => return Err(Diagnostic::error("a plain integer has no track, so it cannot be saved")),
        Shape::Bool => StoredShape::Bool,
        Shape::Tuple(parts) => StoredShape::Tuple(all(parts)?),
        Shape::Enum(shape) => {
            let constructor =
                |c: &Constructor| Ok(StoredConstructor { name: c.name.clone(), parts: all(&c.parts)? });
            let constructors = shape.constructors.iter().map(constructor).collect::<Result<_>>()?;
            StoredShape::Enum { name: shape.name.clone(), constructors }
        }
        Shape::Set(member, most) => StoredShape::Set { member: stored(member)?.into(), most: *most as u32 },
    })
}

pub fn read(source: Source, deterministic: bool, meter: &Meter) -> Result<Table> {
    // JSON has no use for a non-breaking space outside a string, where an editor may have put one.
    let cleaned = source.text.contains('\u{a0}').then(|| with_plain_spaces(source.text));
    let mut source = source;
    source.text = cleaned.as_deref().unwrap_or(source.text);
    let error = |part: &RawValue, message: String| source.error(source.offset(part.get()), message);
    let header: Header = parse(source, source.text)?;
    if header.format.and_then(|format| parse::<String>(source, format.get()).ok()).as_deref() != Some(FORMAT)
    {
        return Err(source
            .error(0, format!("this is not a foal automaton: it lacks `\"format\": \"{FORMAT}\"`"))
            .hint("`foal compile --format json` writes one"));
    }
    if let Some(version) = header.version.filter(|version| version.get() != VERSION.to_string()) {
        return Err(error(
            version,
            format!("the format has version {version}, and this foal reads {VERSION}"),
        ));
    }
    let document: Document = parse(source, source.text)?;
    let shape = match parse(source, document.shape.get())? {
        StoredShape::Tuple(parts) if parts.is_empty() => Shape::tuple(Vec::new()),
        stored => restored(stored).map_err(|why| error(document.shape, why))?.0,
    };
    let direction = parse::<StoredDirection>(source, document.direction.get())?.into();
    if direction != shape.direction() {
        return Err(error(document.direction, format!("this shape is read {} first", shape.direction())));
    }
    let sorts = shape.tracks();
    let names = read_tracks(source, document.tracks, &sorts)?;
    let mut states = Vec::with_capacity(document.states.len());
    for (number, raw) in document.states.iter().enumerate() {
        meter.tick(10 * raw.get().len())?;
        let StoredState { output, edges } = parse(source, raw.get())?;
        let edges = edges.into_iter().map(|edge| checked(edge, &sorts, document.states.len()));
        let edges = edges.collect::<std::result::Result<Vec<_>, _>>();
        let edges = edges.map_err(|why| error(raw, format!("an edge of state {number} {why}")))?;
        if deterministic && conflict(&edges, meter)?.is_some() {
            return Err(error(raw, format!("state {number} has two successors on the same digits")));
        }
        states.push(State { output, edges });
    }
    Ok(Table { shape, names, direction, states })
}

fn with_plain_spaces(json: &str) -> String {
    let (mut in_string, mut is_escaped) = (false, false);
    let plain = |character: char| {
        in_string ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        if character == '\u{a0}' && !in_string { ' ' } else { character }
    };
    json.chars().map(plain).collect()
}

/// Parses `part`, a slice of the source.
fn parse<'a, T: Deserialize<'a>>(source: Source, part: &'a str) -> Result<T> {
    serde_json::from_str(part).map_err(|error| {
        let message = error.to_string();
        let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
        let line = source.line(source.offset(part)) + error.line().saturating_sub(1);
        let has_curly_quote = source.text.lines().nth(line - 1).is_some_and(|line| line.contains(['“', '”']));
        let diagnostic = source.error_in_line(line, message);
        if error.is_syntax() && has_curly_quote {
            diagnostic.hint("JSON needs `\"`, not curly quotes")
        } else {
            diagnostic
        }
    })
}

fn read_tracks(source: Source, list: &RawValue, sorts: &[Sort]) -> Result<Vec<String>> {
    let tracks: Vec<&RawValue> = parse(source, list.get())?;
    if tracks.len() != sorts.len() {
        let message = format!("the shape has {} tracks, but {} are listed", sorts.len(), tracks.len());
        return Err(source.error(source.offset(list.get()), message));
    }
    let name = |(raw, sort): (&RawValue, &Sort)| {
        let found: StoredTrack = parse(source, raw.get())?;
        let expected = track(&found.name, sort);
        let message = if found == expected {
            return Ok(found.name);
        } else if found.encoding != ENCODING {
            format!("this track has encoding {}, and this foal reads {ENCODING}", found.encoding)
        } else {
            format!("by the shape, this track holds a {} with {} symbols", expected.holds, expected.symbols)
        };
        Err(source.error(source.offset(raw.get()), message))
    };
    tracks.into_iter().zip(sorts).map(name).collect()
}

fn checked(edge: StoredEdge, sorts: &[Sort], states: usize) -> std::result::Result<Edge, String> {
    if edge.to as usize >= states {
        return Err(format!("leads to state {}, but the last is {}", edge.to, states - 1));
    }
    if edge.on.len() != sorts.len() {
        return Err(format!("reads {} tracks, not {}", edge.on.len(), sorts.len()));
    }
    for (symbols, sort) in edge.on.iter().zip(sorts) {
        let count = sort.symbol_count();
        if !symbols.is_sorted_by(|a, b| a < b) || symbols.last().is_none_or(|&last| last >= count) {
            return Err(format!("must list ascending symbols below {count}, at least one"));
        }
    }
    Ok(Edge { label: edge.on.iter().map(|symbols| Symbols::from_slice(symbols)).collect(), target: edge.to })
}

/// The shape, and how many tracks it has.
fn restored(stored: StoredShape) -> std::result::Result<(Shape, usize), String> {
    let mut tracks = usize::from(!matches!(stored, StoredShape::Tuple(_)));
    let mut inner = |stored: StoredShape, copies: usize| {
        let (shape, count) = restored(stored)?;
        tracks = tracks.saturating_add(count.saturating_mul(copies));
        Ok::<Shape, String>(shape)
    };
    let shape = match stored {
        StoredShape::Word { letters: names } => {
            let letters: Vec<Letter> = names.iter().map(|name| Letter::named(name)).collect();
            let alphabet: Alphabet = letters.iter().copied().collect();
            if alphabet.letters() != letters || names.iter().any(String::is_empty) {
                return Err("letters must have names, and ascend by length and then by code point".into());
            }
            Shape::Word(alphabet)
        }
        StoredShape::Length => Shape::Len,
        StoredShape::Number { direction, first, coefficients } => {
            Shape::Number(Numeration::new(direction.into(), first, coefficients).map_err(|e| e.to_string())?)
        }
        StoredShape::Bool => Shape::Bool,
        StoredShape::Tuple(parts) if parts.len() < 2 => return Err("a tuple needs two parts or more".into()),
        StoredShape::Tuple(parts) => {
            Shape::Tuple(parts.into_iter().map(|part| inner(part, 1)).collect::<std::result::Result<_, _>>()?)
        }
        StoredShape::Enum { constructors, .. } if constructors.is_empty() => {
            return Err("an enum needs a constructor".into());
        }
        StoredShape::Enum { name, constructors: stored } => {
            let mut constructors = Vec::new();
            for StoredConstructor { name, parts } in stored {
                let parts =
                    parts.into_iter().map(|part| inner(part, 1)).collect::<std::result::Result<_, _>>()?;
                constructors.push(Constructor { name, parts });
            }
            Shape::Enum(Arc::new(EnumShape { name, constructors }))
        }
        StoredShape::Set { member, most } => Shape::Set(inner(*member, most as usize)?.into(), most as usize),
    };
    if tracks > MAX_TRACKS {
        Err(format!("a shape may have at most {MAX_TRACKS} tracks"))
    } else {
        Ok((shape, tracks))
    }
}

impl From<StoredDirection> for Direction {
    fn from(stored: StoredDirection) -> Direction {
        match stored {
            StoredDirection::Lsd => Direction::Lsd,
            StoredDirection::Msd => Direction::Msd,
        }
    }
}
