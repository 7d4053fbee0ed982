//! Carries out each command of a script.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::definition::{Body, Definition, Track, Values};
use super::library::{Kind, Library, Meaning};
use super::morphism::Morphism;
use super::script::{Command, Entry, Field};
use super::{build, declare, lexer, parser, regex};
use crate::base::{Diagnostic, Result, Severity};

/// Executes the commands, and gives an error for each that fails through no fault of an earlier one.
pub fn execute_all(entries: &[Entry], library: &mut Library) -> Vec<Diagnostic> {
    // A predicate's last definition keeps its name, so those names are taken first.
    let mut last = FxHashMap::default();
    for (position, entry) in entries.iter().enumerate() {
        if let Entry::Command(command) = entry
            && let Some((Kind::Predicate, name)) = defined(command)
        {
            library.output.reserve(&name.text);
            last.insert(&name.text, position);
        }
    }
    let mut errors = Vec::new();
    for (position, entry) in entries.iter().enumerate() {
        let command = match entry {
            Entry::Comment(text) => {
                library.output.comment(text);
                continue;
            }
            Entry::Command(command) => command,
        };
        let is_last = command.arguments.first().is_some_and(|name| last.get(&name.text) == Some(&position));
        let result = execute(command, is_last, library).map_err(|error| error.at(command.keyword.span));
        if let Some((kind, name)) = defined(command) {
            library.define(kind, &name.text, result.clone().ok().flatten());
        }
        match result {
            Err(error) if error.severity() == Severity::Limit => return [errors, vec![error]].concat(),
            Err(error) if !library.take_spoiled() => errors.push(error),
            _ => {}
        }
    }
    errors
}

/// The name that a command gives a meaning to.
fn defined(command: &Command) -> Option<(Kind, &Field)> {
    let kind = match command.keyword.text.as_str() {
        "eval" | "def" | "reg" | "union" | "intersect" | "concat" | "star" | "fixleadzero"
        | "fixtrailzero" | "leftquo" | "rightquo" | "split" | "rsplit" => Kind::Predicate,
        "promote" | "image" | "combine" | "transduce" | "reverse" | "minimize" | "join" | "convert" => {
            Kind::Sequence
        }
        "macro" => Kind::Macro,
        "morphism" => Kind::Morphism,
        _ => return None,
    };
    Some((kind, command.arguments.first()?))
}

fn execute(command: &Command, is_last: bool, library: &mut Library) -> Result<Option<Meaning>> {
    let keyword = command.keyword.text.as_str();
    if let Some((_, name)) = defined(command).filter(|(_, name)| !is_identifier(&name.text)) {
        return Err(Diagnostic::error("a name starts with a letter, and holds only letters, digits and `_`")
            .at(name.span));
    }
    let definition = match (keyword, &command.arguments[..], &command.body) {
        ("eval" | "def", arguments, Some(text)) => {
            let predicate = parser::parse(lexer::tokens(text, library)?, text.span, library)?;
            let name =
                library.output.predicate_name(arguments.first().map_or("result", |name| &name.text), is_last);
            Definition::new(name, predicate.tracks()?, None, Body::Formula(Box::new(predicate)))
        }
        ("reg", [name, tracks @ ..], Some(text)) if !tracks.is_empty() => {
            let tracks = library.tracks(tracks)?;
            let regex = regex::parse(text, &tracks)?;
            Definition::new(
                library.output.predicate_name(&name.text, is_last),
                tracks,
                None,
                Body::Regex(regex),
            )
        }
        ("macro", [_], Some(text)) => return Ok(Some(Meaning::Macro(text.text.as_str().into()))),
        ("morphism", [_], Some(text)) => return Ok(Some(Meaning::Morphism(Rc::new(Morphism::parse(text)?)))),
        ("promote", [name, morphism], None) => {
            let (letters, table) =
                library.morphism(morphism)?.promote().map_err(|error| error.at(morphism.span))?;
            let (tracks, values) = (Track::of_table(&table), library.values(&table)?);
            Definition::new(
                library.output.fresh(&name.text),
                tracks,
                Some(values),
                Body::Promoted(letters, table),
            )
        }
        ("image", [name, morphism, source], None) => image(name, morphism, source, library)?,
        ("combine", [name, cases @ ..], None) if !cases.is_empty() => combine(name, cases, library)?,
        ("inf" | "test", [name, ..], None) => {
            let predicate = library.definition(Kind::Predicate, name)?;
            let set = build::name(&declare::instance(&predicate, &predicate.numerations(), library)?);
            let shown = if keyword == "inf" { build::not(build::call("finite", vec![set])) } else { set };
            library.output.push(build::show(shown));
            library.output.end_paragraph();
            return Ok(None);
        }
        ("cls" | "clear" | "help" | "draw" | "export" | "describe", ..) => return Ok(None),
        _ => return Err(refusal(keyword)),
    };
    let name = declare::instance(&definition, &definition.numerations(), library)?;
    if definition.values.is_none() {
        library.output.push(build::show(build::name(&name)));
    }
    library.output.end_paragraph();
    Ok(Some(Meaning::Definition(Rc::new(definition))))
}

fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.chars().all(|character| character.is_ascii_alphanumeric() || character == '_')
}

fn image(name: &Field, morphism: &Field, source: &Field, library: &mut Library) -> Result<Definition> {
    let (sequence, images) = (library.definition(Kind::Sequence, source)?, library.morphism(morphism)?);
    let ([track], Some(letters)) = (&sequence.tracks[..], &sequence.values) else {
        return Err(Diagnostic::error("`image` needs a sequence with one index").at(source.span));
    };
    let values = images.image_values(letters).map_err(|error| error.at(morphism.span))?;
    let tracks = vec![Track::fixed(track.numeration.clone())];
    Ok(Definition::new(library.output.fresh(&name.text), tracks, Some(values), Body::Image(images, sequence)))
}

fn combine(name: &Field, mut fields: &[Field], library: &mut Library) -> Result<Definition> {
    let mut cases: Vec<(Rc<Definition>, i64)> = Vec::new();
    let mut tracks: Option<Vec<Track>> = None;
    while let [predicate, rest @ ..] = fields {
        let value;
        (value, fields) = match rest {
            [equals, value, rest @ ..] if equals.text == "=" => {
                let not_integer =
                    |_| Diagnostic::error("expected an integer of at most 32 bits").at(value.span);
                (value.text.parse::<i32>().map_err(not_integer)?.into(), rest)
            }
            _ => (cases.len() as i64 + 1, rest),
        };
        let definition = library.definition(Kind::Predicate, predicate)?;
        let merged = Track::merge(tracks.as_ref().unwrap_or(&definition.tracks), &definition.tracks);
        tracks = Some(merged.filter(|tracks| !tracks.is_empty()).ok_or_else(|| {
            Diagnostic::error("the predicates of `combine` need parameters of the same numerations")
                .at(predicate.span)
        })?);
        cases.push((definition, value));
    }
    let values = Values { all: cases.iter().map(|case| case.1).chain([0]).collect(), total: true };
    let name = library.output.fresh(&name.text);
    Ok(Definition::new(name, tracks.unwrap_or_default(), Some(values), Body::Combination(cases)))
}

fn refusal(keyword: &str) -> Diagnostic {
    let malformed = |form: &str| Diagnostic::error(format!("expected `{form};`"));
    let hint = match keyword {
        "eval" | "def" => return malformed(&format!("{keyword} NAME \"formula\"")),
        "reg" => return malformed("reg NAME TRACK.. \"regex\""),
        "macro" => return malformed("macro NAME \"text\""),
        "morphism" => return malformed("morphism NAME \"0->01 1->10\""),
        "promote" => return malformed("promote NAME MORPHISM"),
        "image" => return malformed("image NAME MORPHISM SEQUENCE"),
        "combine" => return malformed("combine NAME PREDICATE=VALUE.."),
        "inf" | "test" => return malformed(&format!("{keyword} NAME")),
        "union" | "intersect" => "write a `def` with `|` or `&` instead",
        "ost" => "foal's numerations come from one linear recurrence: `numbers(msd, [1, 2], [2, 1])`",
        "alphabet" | "concat" | "convert" | "fixleadzero" | "fixtrailzero" | "join" | "leftquo"
        | "minimize" | "reverse" | "rightquo" | "rsplit" | "split" | "star" | "transduce" => {
            "run it in Walnut and remove it here: the importer finds its result in Walnut's library folders"
        }
        _ => {
            return Diagnostic::error(format!("`{keyword}` is not a Walnut command that foal knows")).hint(
                "the importer takes eval, def, reg, macro, morphism, promote, image, combine, load, inf and test",
            );
        }
    };
    Diagnostic::error(format!("Walnut's `{keyword}` has no foal form")).hint(hint)
}
