//! Builds the tree of a regular expression.

use pest::Parser;
use pest::iterators::Pair;

use super::ast::{Class, Regex, RegexKind};
use super::{MAX_DEPTH, nesting, word};
use crate::base::{Diagnostic, Letter, Result, Span};

/// The most columns that an expression may have once its counted repetitions are written out.
const MAX_COLUMNS: u64 = 1_000_000;
/// The most letters that a class may list.
const MAX_CLASS: usize = 65_536;

#[derive(pest_derive::Parser)]
#[grammar = "grammar/regex.pest"]
struct Grammar;

/// Parses `written`, which lies at `span` and is what stands between the quotes.
pub(super) fn parse(written: &str, span: Span) -> Result<Regex> {
    let builder = Builder { span };
    let mut outer: Vec<Group> = Vec::new();
    let mut group = Group::new(Span { end: span.start, ..span });
    for token in Grammar::parse(Rule::regex, written).expect("the grammar takes any text") {
        let place = builder.place(&token);
        match token.as_rule() {
            Rule::open => outer.push(std::mem::replace(&mut group, Group::new(place))),
            Rule::close => {
                let around = outer.pop().ok_or_else(|| misplaced("this `)` closes nothing", ')', place))?;
                let inner = std::mem::replace(&mut group, around).finish(place)?;
                group.parts.push(inner);
            }
            Rule::bar => group.end_branch(place)?,
            Rule::repeat => {
                let symbol = token.as_str().chars().next().unwrap_or('*');
                let nothing =
                    || misplaced(&format!("`{}` has nothing to repeat", token.as_str()), symbol, place);
                let part = group.parts.pop().ok_or_else(nothing)?;
                group.parts.push(part.repeat(bounds(&token).map_err(|error| error.at(place))?, place)?);
            }
            Rule::stray => return Err(stray(token.as_str(), place)),
            Rule::EOI => {}
            _ => group.parts.push(builder.column(token)?),
        }
    }
    if !outer.is_empty() {
        return Err(unclosed('(', ')', group.open));
    }
    Ok(group.finish(Span { start: span.end, ..span })?.regex)
}

/// A tree with the measures that are limited.
struct Part {
    regex: Regex,
    columns: u64,
    depth: usize,
}

impl Part {
    fn new(kind: RegexKind, span: Span, columns: u64, depth: usize) -> Result<Part> {
        if depth > MAX_DEPTH {
            return Err(nesting::too_deep().at(span));
        }
        if columns > MAX_COLUMNS {
            return Err(too_long().at(span));
        }
        Ok(Part { regex: Regex { kind, span }, columns, depth })
    }

    fn repeat(self, (least, most): (u32, Option<u32>), place: Span) -> Result<Part> {
        let columns = self.columns.max(1) * u64::from(most.unwrap_or(least).max(1));
        let span = self.regex.span.to(place);
        Part::new(RegexKind::Repeat(Box::new(self.regex), least, most), span, columns, self.depth + 1)
    }

    /// The only part, or the node of all. `end` is where they stop.
    fn join(mut parts: Vec<Part>, node: fn(Vec<Regex>) -> RegexKind, end: Span) -> Result<Part> {
        if parts.len() == 1 {
            return Ok(parts.remove(0));
        }
        let span = parts.iter().fold(Span { end: end.start, ..end }, |span, part| span.to(part.regex.span));
        let columns = parts.iter().map(|part| part.columns).sum();
        let depth = parts.iter().map(|part| part.depth + 1).max().unwrap_or(0);
        Part::new(node(parts.into_iter().map(|part| part.regex).collect()), span, columns, depth)
    }
}

/// What has been read since an open parenthesis.
struct Group {
    open: Span,
    branches: Vec<Part>,
    parts: Vec<Part>,
}

impl Group {
    fn new(open: Span) -> Group {
        Group { open, branches: Vec::new(), parts: Vec::new() }
    }

    fn end_branch(&mut self, end: Span) -> Result<()> {
        self.branches.push(Part::join(std::mem::take(&mut self.parts), RegexKind::Sequence, end)?);
        Ok(())
    }

    fn finish(mut self, close: Span) -> Result<Part> {
        self.end_branch(close)?;
        let mut whole = Part::join(self.branches, RegexKind::Choice, close)?;
        whole.regex.span = self.open.to(close);
        Ok(whole)
    }
}

struct Builder {
    span: Span,
}

impl Builder {
    fn place(&self, token: &Pair<Rule>) -> Span {
        let offset = self.span.range().start;
        Span::new(self.span.file, offset + token.as_span().start()..offset + token.as_span().end())
    }

    fn column(&self, token: Pair<Rule>) -> Result<Part> {
        let place = self.place(&token);
        let classes = match token.as_rule() {
            Rule::column => token.into_inner().map(|track| self.class(track)).collect::<Result<_>>()?,
            _ => vec![self.class(token)?],
        };
        Part::new(RegexKind::Column(classes), place, 1, 0)
    }

    fn class(&self, token: Pair<Rule>) -> Result<Class> {
        match token.as_rule() {
            Rule::any => return Ok(Class::Except(Vec::new())),
            Rule::padding => return Ok(Class::Padding),
            Rule::class => {}
            _ => return Ok(Class::Letters(vec![self.letter(&token)?])),
        }
        let (mut letters, mut negated) = (Vec::new(), false);
        for entry in token.clone().into_inner() {
            match entry.as_rule() {
                Rule::negated => negated = true,
                Rule::range => letters.extend(self.range(entry)?),
                _ => letters.push(self.letter(&entry)?),
            }
            if letters.len() > MAX_CLASS {
                return Err(Diagnostic::limit(format!("a class may have at most {MAX_CLASS} letters"))
                    .at(self.place(&token)));
            }
        }
        letters.sort_unstable();
        letters.dedup();
        Ok(if negated { Class::Except(letters) } else { Class::Letters(letters) })
    }

    /// The letters of `a-z` or of `0-<12>`, but never many more than a class may have.
    fn range(&self, token: Pair<Rule>) -> Result<Vec<Letter>> {
        let ends = token.clone().into_inner().map(|end| self.letter(&end)).collect::<Result<Vec<_>>>()?;
        let digit = |letter: Letter| letter.name().parse::<u32>().ok();
        let letters: Vec<Letter> =
            match (ends[0].as_char().zip(ends[1].as_char()), digit(ends[0]).zip(digit(ends[1]))) {
                (Some((low, high)), _) => (low..=high).take(MAX_CLASS + 1).map(Letter::from).collect(),
                (None, Some((low, high))) => (low..=high).take(MAX_CLASS + 1).map(Letter::digit).collect(),
                (None, None) => Vec::new(),
            };
        if letters.is_empty() {
            return Err(Diagnostic::error(format!("the range `{}` has no letters", token.as_str()))
                .at(self.place(&token))
                .hint(
                    "a range runs upwards between characters or digits; write `\\-` for the character `-`",
                ));
        }
        Ok(letters)
    }

    fn letter(&self, token: &Pair<Rule>) -> Result<Letter> {
        let written = token.as_str();
        let name = match token.as_rule() {
            // So that `<0, 1>` is `<0,1>`, while `< ,1>` reads a space.
            Rule::name if !written.trim().is_empty() && !written.contains('\\') => written.trim(),
            Rule::name => written,
            _ => match written.strip_prefix('\\') {
                Some(escaped) if escaped.starts_with(|character: char| character.is_ascii_alphanumeric()) => {
                    return Err(Diagnostic::error(format!("`{written}` is not an escape"))
                        .at(self.place(token))
                        .hint("`\\` makes punctuation plain; list letters in a class, as in `[0-9]`"));
                }
                _ => written.strip_prefix('<').and_then(|name| name.strip_suffix('>')).unwrap_or(written),
            },
        };
        Ok(Letter::named(&word::unescape(name, |_| true)))
    }
}

fn bounds(token: &Pair<Rule>) -> Result<(u32, Option<u32>)> {
    let count = |count: &Pair<Rule>| count.as_str().parse::<u32>().map_err(|_| too_long());
    let (least, most) = match (token.as_str(), &token.clone().into_inner().collect::<Vec<_>>()[..]) {
        (_, [exact]) => (count(exact)?, Some(count(exact)?)),
        (_, [least, _]) => (count(least)?, None),
        (_, [least, _, most]) => (count(least)?, Some(count(most)?)),
        ("?", _) => (0, Some(1)),
        (symbol, _) => (u32::from(symbol == "+"), None),
    };
    match most {
        Some(most) if most < least => {
            Err(Diagnostic::error("this repetition's bounds are the wrong way round")
                .hint(format!("write `{{{most},{least}}}`")))
        }
        _ => Ok((least, most)),
    }
}

fn stray(symbol: &str, place: Span) -> Diagnostic {
    match symbol {
        "[" => unclosed('[', ']', place)
            .note("within a class, `<` starts a letter's name, so the character is `\\<`"),
        "{" => misplaced("expected a repetition such as `{3}`, `{3,}` or `{3,5}`", '{', place),
        _ => word::unclosed_name()
            .at(place)
            .note("a name, and each track of a column such as `<0,_>`, has at least one character"),
    }
}

fn unclosed(open: char, close: char, place: Span) -> Diagnostic {
    Diagnostic::error(format!("this `{open}` of the regular expression is never closed"))
        .at(place)
        .hint(format!("add the missing `{close}`, or write `\\{open}` for the character itself"))
}

fn misplaced(message: &str, symbol: char, place: Span) -> Diagnostic {
    Diagnostic::error(message).at(place).hint(format!("if the character itself is meant, write `\\{symbol}`"))
}

fn too_long() -> Diagnostic {
    Diagnostic::limit(format!("with its repetitions written out, this has more than {MAX_COLUMNS} letters"))
        .hint("its automaton would need a state for each")
}
