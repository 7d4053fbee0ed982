//! Writes a definition out as a foal declaration, once for each choice of numerations that it is used with.

use std::collections::BTreeMap;
use std::path::Path;

use super::definition::{Body, Definition};
use super::library::{Library, mixed_directions};
use super::morphism::Morphism;
use super::{build, translate};
use crate::base::{Diagnostic, Direction, FileId, Numeration, Result, Span, State, Table};
use crate::formats::{self, Format, numeration_name};
use crate::syntax::ast::{
    Comparison, DeclarationKind, Expr, ExprKind, Item, Operator, Parameter, SequenceBody, SequenceState, Text,
};
use crate::syntax::parse_expression;

/// A library's sequence with more transitions than this is loaded from its file, not written out.
const MAX_WRITTEN_TRANSITIONS: usize = 400;
/// The most branches of one `if`, well within the parser's limit of nesting.
const MAX_CASES: usize = 200;

/// The name of a definition that the command at hand makes or shows, declared in its paragraph if need be.
pub fn instance(
    definition: &Definition,
    numerations: &[Numeration],
    library: &mut Library,
) -> Result<String> {
    find_or_declare(definition, numerations, library, |library, item| library.output.push(item))
}

/// The name of a definition that the command at hand uses, declared before its paragraph if need be.
pub fn dependency(
    definition: &Definition,
    numerations: &[Numeration],
    library: &mut Library,
) -> Result<String> {
    find_or_declare(definition, numerations, library, |library, item| match definition.body {
        Body::File(..) => library.output.push_header(item),
        _ => library.output.push_before(item),
    })
}

/// The value of a sequence whose instance is called `name`. Unless a `Nat` will do, it is a plain integer.
pub fn value(
    definition: &Definition,
    name: &str,
    indices: Vec<Expr>,
    nat_will_do: bool,
    library: &mut Library,
) -> Expr {
    if !definition.is_function() {
        return build::index(name, indices);
    }
    let result = build::call(name, indices);
    if nat_will_do && definition.shift() == 0 {
        return result;
    }
    build::index(definition.decoder.get_or_init(|| decoder(definition, library)), vec![result])
}

fn find_or_declare(
    definition: &Definition,
    numerations: &[Numeration],
    library: &mut Library,
    place: impl FnOnce(&mut Library, Item),
) -> Result<String> {
    if let Some((_, name)) = definition.instances.borrow().iter().find(|instance| instance.0 == numerations) {
        return Ok(name.clone());
    }
    let kind = declaration(definition, numerations, library)?;
    let mut doc = definition.doc.clone();
    let mut name = definition.name.clone();
    if !definition.instances.borrow().is_empty() {
        let changed =
            numerations.iter().zip(&definition.tracks).find(|(own, track)| **own != track.numeration);
        let system = changed.and_then(|(own, _)| numeration_name(own)).unwrap_or_else(|| "copy".to_owned());
        doc = Some(format!("`{name}` on the digits of other numerations."));
        name = library.output.fresh(&format!("{name}_{}", system.trim_start_matches("msd_")));
    }
    if definition.is_function() && definition.shift() != 0 {
        doc = Some(format!("The sequence's value plus {}, which is never negative.", definition.shift()));
    }
    place(library, build::declaration(&name, doc, kind));
    definition.instances.borrow_mut().push((numerations.to_vec(), name.clone()));
    Ok(name)
}

fn declaration(
    definition: &Definition,
    numerations: &[Numeration],
    library: &mut Library,
) -> Result<DeclarationKind> {
    if let Body::Formula(predicate) = &definition.body {
        let (parameters, body) = translate::predicate(predicate, numerations, library)?;
        return Ok(DeclarationKind::Pred { parameters, body });
    }
    if !definition.is_function()
        && numerations.iter().any(|each| each.direction() != numerations[0].direction())
    {
        return Err(mixed_directions());
    }
    let parameters = parameters(definition, numerations, library);
    let arguments: Vec<Expr> = parameters.iter().map(|parameter| build::name(&parameter.name.text)).collect();
    let index = build::tuple(parameters.iter().map(|parameter| parameter.domain.clone()).collect());
    let member_of = |set| build::compare(build::tuple(arguments.clone()), Comparison::In, build::expr(set));
    let body = match &definition.body {
        Body::Regex(regex) => member_of(ExprKind::Regex(regex.clone())),
        Body::Promoted(letters, table) => {
            return Ok(DeclarationKind::Sequence { index, body: states(table, Some(letters)) });
        }
        Body::File(path, table) if definition.values.is_some() => {
            let transitions: usize = table.states.iter().map(|state| state.edges.len()).sum();
            let is_short = transitions <= MAX_WRITTEN_TRANSITIONS || path.is_none();
            let body = match numerations {
                [_] if is_short => states(table, None),
                _ => SequenceBody::Load(file_name(path.as_deref())?),
            };
            return Ok(DeclarationKind::Sequence { index, body });
        }
        Body::File(_, table) if numerations.is_empty() => build::expr(ExprKind::Bool(table.start_accepts())),
        Body::File(Some(path), _) if numerations == definition.numerations() => {
            member_of(ExprKind::Load(file_name(Some(path))?))
        }
        Body::File(_, table) => member_of(regex_of(table, library)?),
        Body::Image(morphism, source) => image(definition, morphism, source, &arguments[0], library)?,
        Body::Combination(cases) => {
            let mut branches = Vec::new();
            for (predicate, value) in cases.iter().rev() {
                let name = dependency(predicate, numerations, library)?;
                branches.push((build::call(&name, arguments.clone()), code(definition, *value)));
            }
            choice(branches, code(definition, 0))?
        }
        Body::Formula(_) => unreachable!("a formula names its own parameters"),
    };
    Ok(match definition.is_function() {
        true => DeclarationKind::Fn { parameters, result: nat(library), body },
        false => DeclarationKind::Pred { parameters, body },
    })
}

/// `n`; `x, y, z`; or `x1, x2, ...`, unless the body needs one of these names for something else.
fn parameters(definition: &Definition, numerations: &[Numeration], library: &mut Library) -> Vec<Parameter> {
    let is_called = |name: &str| match &definition.body {
        Body::Combination(cases) => cases.iter().any(|(predicate, _)| predicate.name == name),
        _ => false,
    };
    let parameter = |(position, numeration): (usize, &Numeration)| {
        let mut name = match numerations.len() {
            1 => "n".to_owned(),
            2 | 3 => ["x", "y", "z"][position].to_owned(),
            _ => format!("x{}", position + 1),
        };
        if is_called(&name) || library.output.is_helper(&name) {
            name = library.output.variable(&name);
        }
        build::parameter(&name, library.output.numeration(numeration))
    };
    numerations.iter().enumerate().map(parameter).collect()
}

fn file_name(path: Option<&Path>) -> Result<Text> {
    let path = path.ok_or_else(|| {
        Diagnostic::error("a sequence with several indices in a custom base has no foal form")
            .hint("give its file's tracks as digit sets, such as `{0,1}`")
    })?;
    let text = path.to_str().filter(|text| !text.contains(['\n', '\r']));
    let text = text
        .ok_or_else(|| Diagnostic::error(format!("the path {} cannot be written in foal", path.display())))?;
    Ok(Text { text: text.to_owned(), span: Span::default() })
}

/// A library's predicate as a regular expression, for numerations that its file does not name.
fn regex_of(table: &Table, library: &Library) -> Result<ExprKind> {
    let written = formats::write(table, Format::Regex, library.host.meter())?;
    Ok(parse_expression(&written, FileId::default())?.kind)
}

/// The lines of a table with one track. Its states are named by `letters`, or else by position.
fn states(table: &Table, letters: Option<&[i64]>) -> SequenceBody {
    let label = |state: usize| letters.map_or(state as i64, |letters| letters[state]);
    let name = |state: usize| build::identifier(&label(state).to_string());
    let outputs_differ =
        table.states.iter().enumerate().any(|(position, state)| state.output != label(position));
    let line = |(position, state): (usize, &State)| {
        let mut successors = Vec::new();
        for edge in &state.edges {
            for &digit in &edge.label[0] {
                successors.resize(successors.len().max(digit as usize + 1), None);
                successors[digit as usize] = Some(name(edge.target as usize));
            }
        }
        let output = outputs_differ.then(|| state.output.into());
        SequenceState { name: name(position), successors, output, span: Span::default() }
    };
    SequenceBody::Table(table.states.iter().enumerate().map(line).collect())
}

/// `h(W[n / k])[n % k]`, by cases.
fn image(
    definition: &Definition,
    morphism: &Morphism,
    source: &Definition,
    n: &Expr,
    library: &mut Library,
) -> Result<Expr> {
    let by_width = |operator| build::chain(operator, vec![n.clone(), build::integer(morphism.width())]);
    let block = if morphism.width() == 1 { n.clone() } else { by_width(Operator::Divide) };
    let name = dependency(source, &source.numerations(), library)?;
    let letter = value(source, &name, vec![block], true, library);
    let mut branches = Vec::new();
    for (&from, image) in &morphism.images {
        if source.values.as_ref().is_some_and(|values| !values.all.contains(&from)) {
            continue;
        }
        let mut places: BTreeMap<i64, Vec<Expr>> = BTreeMap::new();
        image
            .iter()
            .enumerate()
            .for_each(|(place, &to)| places.entry(to).or_default().push(build::integer(place)));
        let commonest = places.iter().max_by_key(|(_, places)| places.len()).map_or(0, |(&to, _)| to);
        places.remove(&commonest);
        let test = |mut places: Vec<Expr>| match places.len() {
            1 => build::compare(by_width(Operator::Remainder), Comparison::Equal, places.remove(0)),
            _ => build::compare(
                by_width(Operator::Remainder),
                Comparison::In,
                build::expr(ExprKind::Set(places)),
            ),
        };
        let within = places.into_iter().map(|(to, places)| (test(places), code(definition, to))).collect();
        let is_from = build::compare(letter.clone(), Comparison::Equal, build::integer(from));
        branches.push((is_from, choice(within, code(definition, commonest))?));
    }
    let is_total = definition.values.as_ref().is_some_and(|values| values.total);
    let otherwise = branches.pop_if(|_| is_total).map_or(build::expr(ExprKind::Undefined), |(_, last)| last);
    choice(branches, otherwise)
}

fn choice(branches: Vec<(Expr, Expr)>, otherwise: Expr) -> Result<Expr> {
    if branches.len() > MAX_CASES {
        return Err(Diagnostic::limit(format!(
            "`image` and `combine` may have at most {MAX_CASES} letters or cases"
        )));
    }
    Ok(build::cases(branches, otherwise))
}

/// The function's result for a value of the sequence.
fn code(definition: &Definition, value: i64) -> Expr {
    build::integer(i128::from(value) + definition.shift())
}

fn nat(library: &mut Library) -> Expr {
    library.output.numeration(&Numeration::of_base(Direction::Msd, 2).expect("binary is a numeration"))
}

/// Declares the sequence that takes a function's result to its value. Its states are binary prefixes.
fn decoder(definition: &Definition, library: &mut Library) -> String {
    let mut outputs: BTreeMap<i128, i64> = BTreeMap::from([(0, 0)]);
    for &value in definition.values.iter().flat_map(|values| &values.all) {
        let mut prefix = i128::from(value) + definition.shift();
        outputs.insert(prefix, value);
        while prefix > 0 {
            prefix /= 2;
            outputs.entry(prefix).or_insert(0);
        }
    }
    let name = |prefix: i128| build::identifier(&prefix.to_string());
    let line = |(&prefix, &output): (&i128, &i64)| SequenceState {
        name: name(prefix),
        successors: [2 * prefix, 2 * prefix + 1]
            .map(|next| outputs.contains_key(&next).then(|| name(next)))
            .into(),
        output: Some(output.into()),
        span: Span::default(),
    };
    let body = SequenceBody::Table(outputs.iter().map(line).collect());
    let doc = format!(
        "The value that a result of `{}` stands for, as an integer of no numeration.",
        definition.name
    );
    let (decoder, index) = (library.output.fresh(&format!("{}_value", definition.name)), nat(library));
    library.output.push_before(build::declaration(
        &decoder,
        Some(doc),
        DeclarationKind::Sequence { index, body },
    ));
    decoder
}
