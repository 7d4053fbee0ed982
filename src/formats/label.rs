//! The notation of edge labels, written and read: `a, b`, `a..z`, `<0|1,_>` and `in / out`.

use std::fmt::Write;

use super::source::excerpt;
use crate::base::Letter;

/// The letters that one track may show; none is padding.
pub type Part = Vec<Option<Letter>>;

/// The fewest consecutive characters that are written as a range.
const SHORTEST_RANGE: usize = 5;
/// The most characters that a range may hold.
const LONGEST_RANGE: u32 = 1 << 16;

/// A letter with a backslash before whatever would be read as notation.
pub fn letter(letter: Option<Letter>, in_column: bool) -> String {
    let Some(name) = letter.map(Letter::name) else { return "_".into() };
    if name == "ε" || (in_column && name == "_") {
        return format!("\\{name}");
    }
    let is_range = range(&name).is_some();
    escaped(&name, |c| ",/<>".contains(c) || (in_column && c == '|') || (is_range && c == '.'))
}

/// The input or output of a Mealy machine, where only a slash is notation.
pub fn message(name: &str) -> String {
    escaped(name, |character| character == '/')
}

fn escaped(name: &str, is_special: impl Fn(char) -> bool) -> String {
    let mut text = String::new();
    for (offset, character) in name.char_indices() {
        let is_inner_space = character == ' ' && offset > 0 && offset + 1 < name.len();
        let is_noncharacter = matches!(character, '\u{fffe}' | '\u{ffff}');
        if character.is_control() || is_noncharacter || (character.is_whitespace() && !is_inner_space) {
            let _ = write!(text, "{}", character.escape_unicode());
        } else {
            text.extend((character == '\\' || is_special(character)).then_some('\\'));
            text.push(character);
        }
    }
    text
}

/// Ascending letters with their texts, each long run of characters joined into a range.
pub fn with_ranges(letters: &[&(Option<Letter>, String)]) -> Vec<String> {
    let code = |(letter, text): &(Option<Letter>, String)| {
        letter.and_then(Letter::as_char).filter(|c| c.len_utf8() == text.len()).map(u32::from)
    };
    let mut items = Vec::new();
    for run in letters.chunk_by(|a, b| code(a).is_some_and(|a| Some(a + 1) == code(b))) {
        for run in run.chunks(LONGEST_RANGE as usize) {
            match run {
                [first, .., last] if run.len() >= SHORTEST_RANGE => {
                    items.push(format!("{}..{}", first.1, last.1));
                }
                _ => items.extend(run.iter().map(|(_, text)| text.clone())),
            }
        }
    }
    items
}

/// The items of a DFA's label, each with a part for every track.
pub fn read(text: &str) -> Result<Vec<Vec<Part>>, String> {
    // Other tools write a lone character without an escape.
    if let Ok(character) = text.parse::<char>()
        && character != 'ε'
    {
        return Ok(vec![vec![vec![Some(character.into())]]]);
    }
    let items = text.lines().flat_map(split_items).map(str::trim).filter(|item| !item.is_empty());
    let items: Vec<Vec<Part>> = items.map(read_item).collect::<Result<_, _>>()?;
    if items.is_empty() { Err("this edge has no label".into()) } else { Ok(items) }
}

/// Splits at commas outside a column and outside a name's own brackets, as in `ACK(1,0)`.
fn split_items(line: &str) -> Vec<&str> {
    let (mut items, mut start, mut closers) = (Vec::new(), 0, Vec::new());
    for (offset, character) in unescaped_characters(line) {
        let in_name = || !line[start..offset].trim_start().is_empty();
        match character {
            '<' if closers.is_empty() && !in_name() => closers.push('>'),
            '(' if closers.first() != Some(&'>') && in_name() => closers.push(')'),
            ',' if closers.is_empty() => {
                items.push(&line[start..offset]);
                start = offset + 1;
            }
            _ if closers.last() == Some(&character) => drop(closers.pop()),
            _ => {}
        }
    }
    items.push(&line[start..]);
    items
}

fn read_item(item: &str) -> Result<Vec<Part>, String> {
    let Some(column) = item.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')) else {
        return Ok(vec![read_letters(item)?]);
    };
    let parts = split(column, ',');
    if parts.len() == 1 {
        return Ok(vec![read_letters(column.trim())?]);
    }
    let read_part = |part: &str| {
        let choices = split(part, '|').into_iter().map(str::trim);
        let choices = choices.map(|choice| if choice == "_" { Ok(vec![None]) } else { read_letters(choice) });
        Ok(choices.collect::<Result<Vec<Part>, String>>()?.concat())
    };
    let parts: Vec<Part> = parts.into_iter().map(read_part).collect::<Result<_, String>>()?;
    if parts.iter().all(|part| part.contains(&None)) {
        return Err(format!("the column {} is padding alone", excerpt(item)));
    }
    Ok(parts)
}

fn read_letters(text: &str) -> Result<Part, String> {
    match (text, range(text)) {
        ("", _) => Err("a letter is missing in this label".into()),
        ("ε", _) => Err("an edge cannot read the empty word; the letter ε is written `\\\\ε`".into()),
        (_, Some((first, last))) if first > last || last as u32 - first as u32 >= LONGEST_RANGE => {
            Err(format!("the range {} must ascend, over at most {LONGEST_RANGE} characters", excerpt(text)))
        }
        (_, Some((first, last))) => Ok((first..=last).map(|character| Some(character.into())).collect()),
        (_, None) => Ok(vec![Some(Letter::named(&unescape(text)))]),
    }
}

fn range(text: &str) -> Option<(char, char)> {
    match text.chars().take(5).collect::<Vec<_>>()[..] {
        [first, '.', '.', last] if first != '\\' => Some((first, last)),
        _ => None,
    }
}

/// The input and output of each line of a Mealy machine's label; none if some line is not `in / out`.
pub fn read_mealy(text: &str) -> Option<Vec<(String, String)>> {
    let read_line = |line: &str| {
        let (slash, _) = unescaped_characters(line).find(|&(_, character)| character == '/')?;
        let (input, output) = (line[..slash].trim(), line[slash + 1..].trim());
        (!input.is_empty()).then(|| (unescape(input), unescape(output)))
    };
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    lines.map(read_line).collect::<Option<Vec<_>>>().filter(|lines| !lines.is_empty())
}

/// The pieces between the separators that no backslash protects.
pub fn split(text: &str, separator: char) -> Vec<&str> {
    let cuts = unescaped_characters(text).filter(|&(_, character)| character == separator);
    let mut start = 0;
    let ends = cuts.map(|(offset, _)| offset).chain([text.len()]);
    ends.map(|end| &text[std::mem::replace(&mut start, end + 1)..end]).collect()
}

fn unescaped_characters(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut is_escaped = false;
    text.char_indices().filter(move |&(_, character)| {
        let is_plain = !is_escaped && character != '\\';
        is_escaped = !is_escaped && character == '\\';
        is_plain
    })
}

pub fn unescape(mut text: &str) -> String {
    let mut name = String::new();
    while let Some((before, after)) = text.split_once('\\') {
        let coded = after.strip_prefix("u{").and_then(|rest| {
            let (digits, rest) = rest.split_at(rest.bytes().take(7).position(|byte| byte == b'}')?);
            Some((char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, &rest[1..]))
        });
        let mut characters = after.chars();
        let (character, rest) = coded.unwrap_or((characters.next().unwrap_or('\\'), characters.as_str()));
        name.push_str(before);
        name.push(character);
        text = rest;
    }
    name + text
}
