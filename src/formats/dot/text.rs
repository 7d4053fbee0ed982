//! Text inside DOT's quotes and angle brackets.

/// An identifier as the file spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Text<'a> {
    /// Bare, or what stands between quotes.
    Plain(&'a str),
    /// What stands between the outermost angle brackets.
    Html(&'a str),
}

impl<'a> Text<'a> {
    pub fn raw(self) -> &'a str {
        let (Text::Plain(raw) | Text::Html(raw)) = self;
        raw
    }

    /// What Graphviz would show, with a newline for each break.
    pub fn shown(self) -> String {
        let text = match self {
            Text::Plain(raw) => without_escapes(raw),
            Text::Html(raw) => without_tags(raw),
        };
        without_entities(&text.replace('\u{a0}', " "))
    }
}

/// A string that Graphviz shows as `text`.
pub fn quoted(text: &str) -> String {
    let mut quoted = String::with_capacity(text.len() + 2);
    quoted.push('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            '\n' => quoted.push_str("\\n"),
            '&' => quoted.push_str("&amp;"),
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}

fn without_escapes(raw: &str) -> String {
    let mut text = String::new();
    let mut characters = raw.chars().filter(|&character| character != '\r');
    while let Some(character) = characters.next() {
        match (character, (character == '\\').then(|| characters.next()).flatten()) {
            (_, Some('n' | 'l' | 'r')) => text.push('\n'),
            (_, Some('\n')) => {}
            (_, Some(plain @ ('"' | '\\'))) | (plain, None) => text.push(plain),
            (_, Some(other)) => text.extend(['\\', other]),
        }
    }
    text
}

fn without_tags(raw: &str) -> String {
    let mut text = String::new();
    let mut rest = raw;
    while let Some((before, tag)) = rest.split_once('<') {
        text.push_str(&before.replace(['\r', '\n'], " "));
        text.extend(tag.get(..2).is_some_and(|name| name.eq_ignore_ascii_case("br")).then_some('\n'));
        rest = tag.split_once('>').map_or("", |(_, after)| after);
    }
    text + &rest.replace(['\r', '\n'], " ")
}

fn without_entities(mut rest: &str) -> String {
    let mut text = String::new();
    while let Some((before, after)) = rest.split_once('&') {
        let end = after.bytes().take(10).position(|byte| byte == b';');
        let known = end.and_then(|end| Some((entity(&after[..end])?, &after[end + 1..])));
        let (character, after) = known.unwrap_or(('&', after));
        text.push_str(before);
        text.push(character);
        rest = after;
    }
    text + rest
}

fn entity(name: &str) -> Option<char> {
    match name {
        "amp" => Some('&'),
        "lt" => Some('<'),
        "gt" => Some('>'),
        "quot" => Some('"'),
        "apos" => Some('\''),
        "nbsp" => Some(' '),
        "epsilon" => Some('ε'),
        _ => char::from_u32(match name.strip_prefix("#x") {
            Some(digits) => u32::from_str_radix(digits, 16).ok()?,
            None => name.strip_prefix('#')?.parse().ok()?,
        }),
    }
}
