//! Finds what a name means: by the script's own commands, or else in Walnut's library folders.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::definition::{Body, Definition, Track, Values};
use super::morphism::Morphism;
use super::output::Output;
use super::script::Field;
use super::{Host, custom_base};
use crate::base::{Diagnostic, Direction, Edge, FileId, Numeration, Result, Shape, Span, Table};
use crate::formats;

/// Walnut keeps a separate space of names for each kind.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Predicate,
    Sequence,
    Macro,
    Morphism,
}

#[derive(Clone)]
pub enum Meaning {
    Definition(Rc<Definition>),
    Macro(Arc<str>),
    Morphism(Rc<Morphism>),
}

#[derive(Clone, Copy)]
pub enum Folder {
    Commands,
    Bases,
    Of(Kind),
}

pub struct File {
    pub path: PathBuf,
    pub id: FileId,
    pub text: Arc<str>,
}

/// The state of an import.
pub struct Library<'h> {
    pub host: &'h mut dyn Host,
    pub output: Output,
    home: &'h Path,
    /// None where the command that defines the name failed.
    meanings: FxHashMap<(Kind, String), Option<Meaning>>,
    custom_bases: FxHashMap<(Direction, String), Numeration>,
    /// A name whose command failed has been looked up.
    spoiled: bool,
}

impl<'h> Library<'h> {
    pub fn new(home: &'h Path, host: &'h mut dyn Host) -> Library<'h> {
        let (output, meanings, custom_bases) = Default::default();
        Library { host, output, home, meanings, custom_bases, spoiled: false }
    }

    pub fn define(&mut self, kind: Kind, name: &str, meaning: Option<Meaning>) {
        self.meanings.insert((kind, name.to_owned()), meaning);
    }

    /// Did the last error only follow from an earlier one?
    pub fn take_spoiled(&mut self) -> bool {
        std::mem::take(&mut self.spoiled)
    }

    pub fn definition(&mut self, kind: Kind, name: &Field) -> Result<Rc<Definition>> {
        match self.meaning(kind, name)? {
            Meaning::Definition(definition) => Ok(definition),
            _ => unreachable!("predicates and sequences are definitions"),
        }
    }

    pub fn macro_text(&mut self, name: &Field) -> Result<Arc<str>> {
        match self.meaning(Kind::Macro, name)? {
            Meaning::Macro(text) => Ok(text),
            _ => unreachable!("a macro is a text"),
        }
    }

    pub fn morphism(&mut self, name: &Field) -> Result<Rc<Morphism>> {
        match self.meaning(Kind::Morphism, name)? {
            Meaning::Morphism(morphism) => Ok(morphism),
            _ => unreachable!("a morphism is kept as one"),
        }
    }

    fn meaning(&mut self, kind: Kind, name: &Field) -> Result<Meaning> {
        if let Some(known) = self.meanings.get(&(kind, name.text.clone())) {
            self.spoiled = known.is_none();
            return known.clone().ok_or_else(|| Diagnostic::error("its definition failed"));
        }
        let meaning = self.load(kind, &name.text).map_err(|error| error.at(name.span));
        self.define(kind, &name.text, meaning.clone().ok());
        meaning
    }

    fn load(&mut self, kind: Kind, name: &str) -> Result<Meaning> {
        let file = self.require(Folder::Of(kind), &format!("{name}.txt"))?;
        let whole = Field { text: file.text.to_string(), span: Span::new(file.id, 0..file.text.len()) };
        Ok(match kind {
            Kind::Macro => Meaning::Macro(file.text),
            Kind::Morphism => Meaning::Morphism(Rc::new(Morphism::parse(&whole)?)),
            _ => Meaning::Definition(Rc::new(self.automaton(kind, name, &file.path, &whole)?)),
        })
    }

    /// Reads an automaton file. Its header is read here, since it may name a custom base.
    fn automaton(&mut self, kind: Kind, name: &str, path: &Path, file: &Field) -> Result<Definition> {
        let header = header_fields(file);
        let is_sentence = matches!(&header[..], [only] if only.text.parse::<bool>().is_ok());
        let tracks = if is_sentence { Vec::new() } else { self.tracks(&header)? };
        let mut text = file.text.clone();
        let is_custom = |track: &Track| self.custom_bases.values().any(|custom| *custom == track.numeration);
        for (field, track) in header.iter().zip(&tracks).rev() {
            text.replace_range(field.span.range(), &format!("{{{}}}", digit_list(&track.numeration)));
        }
        let mut loadable = (!tracks.iter().any(is_custom)).then(|| path.to_owned());
        let shape =
            Shape::tuple(tracks.iter().map(|track| Shape::Number(track.numeration.clone())).collect());
        let mut table = match kind {
            Kind::Sequence => formats::read_sequence(path, &text, &shape, self.host.meter())?,
            _ => Table {
                direction: shape.direction(),
                shape,
                ..formats::read(path, &text, self.host.meter())?
            },
        };
        let skips_zeros = kind == Kind::Sequence && skip_leading_zeros(&mut table);
        loadable.take_if(|_| skips_zeros);
        let values = (kind == Kind::Sequence).then(|| self.values(&table)).transpose()?;
        let definition =
            Definition::new(self.output.fresh(name), tracks, values, Body::File(loadable, table));
        let doc = "State 0 is new: it skips leading zeros, which the first state of Walnut's file does not.";
        Ok(Definition { doc: skips_zeros.then(|| doc.to_owned()), ..definition })
    }

    /// What can be known of the values of a sequence's table.
    pub fn values(&mut self, table: &Table) -> Result<Values> {
        let mut domain = table.clone();
        domain.states.iter_mut().for_each(|state| state.output = 1);
        let all = table.states.iter().map(|state| state.output).collect();
        Ok(Values { all, total: self.host.accepts_all(&domain)? })
    }

    /// The tracks that numerations' names and digit sets give.
    pub fn tracks(&mut self, fields: &[Field]) -> Result<Vec<Track>> {
        let mut named = Vec::new();
        for field in fields {
            named.push((!field.text.starts_with('{')).then(|| self.numeration(field)).transpose()?);
        }
        let direction = named.iter().flatten().next().map_or(Direction::Msd, Numeration::direction);
        let track = |(field, named): (&Field, Option<Numeration>)| match named {
            Some(numeration) if numeration.direction() == direction => Ok(Track::fixed(numeration)),
            Some(_) => Err(mixed_directions().at(field.span)),
            None => digit_set(&field.text, direction).map_err(|error| error.at(field.span)),
        };
        fields.iter().zip(named).map(track).collect()
    }

    /// The numeration called `msd_2`, `lsd_fib`, `fib`, `3` or `lsd`.
    pub fn numeration(&mut self, name: &Field) -> Result<Numeration> {
        let (direction, system) = match name.text.split_at_checked(3) {
            Some(("msd", rest)) => (Direction::Msd, rest),
            Some(("lsd", rest)) => (Direction::Lsd, rest),
            _ => (Direction::Msd, name.text.as_str()),
        };
        let system = if system.is_empty() { "2" } else { system.strip_prefix('_').unwrap_or(system) };
        self.system(direction, system).map_err(|error| error.at(name.span))
    }

    fn system(&mut self, direction: Direction, system: &str) -> Result<Numeration> {
        if let Some(named) = formats::named_numeration(direction, system) {
            return named;
        }
        if system.starts_with("neg_") {
            return Err(Diagnostic::error("negative bases have no foal form")
                .hint("foal's numbers are natural; an integer can be written as a difference of two"));
        }
        let key = (direction, system.to_owned());
        if !self.custom_bases.contains_key(&key) {
            let numeration = custom_base::find(direction, system, self)?;
            self.output.name_custom_base(&numeration, system);
            self.custom_bases.insert(key.clone(), numeration);
        }
        Ok(self.custom_bases[&key].clone())
    }

    pub fn find(&mut self, folder: Folder, name: &str) -> Result<Option<File>> {
        let path = self.home.join(folder.name()).join(name);
        Ok(self.host.read(&path)?.map(|(id, text)| File { path, id, text }))
    }

    pub fn require(&mut self, folder: Folder, name: &str) -> Result<File> {
        self.find(folder, name)?.ok_or_else(|| {
            let stem = name.strip_suffix(".txt").unwrap_or(name);
            let message = match folder {
                Folder::Of(_) => {
                    format!("`{stem}` is not defined earlier, and `{}` has no `{name}`", folder.name())
                }
                _ => format!("`{}` has no `{name}`", folder.name()),
            };
            Diagnostic::error(message)
                .note(format!("Walnut's folders were looked for in {}", self.home.display()))
                .hint("`--home DIR` names the folder that holds them")
        })
    }
}

impl Folder {
    fn name(self) -> &'static str {
        match self {
            Folder::Commands => "Command Files",
            Folder::Bases => "Custom Bases",
            Folder::Of(Kind::Predicate) => "Automata Library",
            Folder::Of(Kind::Sequence) => "Word Automata Library",
            Folder::Of(Kind::Macro) => "Macro Library",
            Folder::Of(Kind::Morphism) => "Morphism Library",
        }
    }
}

pub fn mixed_directions() -> Diagnostic {
    Diagnostic::error("one automaton reads msd and lsd numbers here, which has no foal form")
        .note("Walnut reads such tracks in opposite directions at once, so the result depends on the padding")
        .hint("give all the tracks one direction")
}

/// Makes an msd table with one track read a number as written without leading zeros, as foal's sequences
/// must. Tells whether that took a new first state.
fn skip_leading_zeros(table: &mut Table) -> bool {
    let stays = |edge: &Edge| edge.target == 0 && edge.label[0].contains(&0);
    if table.direction == Direction::Lsd || table.names.len() != 1 || table.states[0].edges.iter().any(stays)
    {
        return false;
    }
    table.states.iter_mut().flat_map(|state| &mut state.edges).for_each(|edge| edge.target += 1);
    let mut first = table.states[0].clone();
    first.edges.iter_mut().for_each(|edge| edge.label[0].retain(|digit| *digit != 0));
    first.edges.retain(|edge| !edge.label[0].is_empty());
    first.edges.push(Edge { label: smallvec![smallvec![0]], target: 0 });
    table.states.insert(0, first);
    true
}

/// The numerations' names and digit sets on the first line that is no comment.
fn header_fields(file: &Field) -> Vec<Field> {
    let header = formats::walnut_lines(file.text.trim_start_matches('\u{feff}')).next().unwrap_or_default();
    let placed = |field: &str| {
        let start = field.as_ptr().addr() - file.text.as_ptr().addr();
        Field { text: field.to_owned(), span: file.place(start..start + field.len()) }
    };
    formats::header_fields(header).map(placed).collect()
}

fn digit_list(numeration: &Numeration) -> String {
    (0..numeration.digit_count()).map(|digit| digit.to_string()).collect::<Vec<_>>().join(",")
}

fn digit_set(text: &str, direction: Direction) -> Result<Track> {
    let mut digits: Vec<Option<i64>> =
        text.trim_matches(['{', '}']).split(',').map(|digit| digit.trim().parse().ok()).collect();
    digits.sort_unstable();
    digits.dedup();
    let base = digits.len() as i64;
    if base < 2 || !digits.into_iter().eq((0..base).map(Some)) {
        return Err(Diagnostic::error(
            "this alphabet is not the digits of a numeration, so it has no foal form",
        )
        .hint("the digits must be 0 to k - 1, for a k of 2 or more; other alphabets are words in foal"));
    }
    Ok(Track { numeration: Numeration::of_base(direction, base)?, open: true })
}
