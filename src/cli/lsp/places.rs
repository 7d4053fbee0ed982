//! Places as the protocol writes them: lines and UTF-16 columns in files that have addresses.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::base::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    line: usize,
    character: usize,
}

/// A text, and where its lines start.
pub struct Lines {
    pub text: Arc<str>,
    starts: Vec<usize>,
}

impl Lines {
    pub fn new(text: Arc<str>) -> Lines {
        let breaks = text.match_indices(['\n', '\r']).filter(|&(at, _)| !text[at..].starts_with("\r\n"));
        Lines { starts: std::iter::once(0).chain(breaks.map(|(at, _)| at + 1)).collect(), text }
    }

    /// A position beyond the end of a line, or of the text, means that end.
    pub fn offset(&self, position: Position) -> u32 {
        let start = self.starts.get(position.line).copied().unwrap_or(self.text.len());
        let mut columns = 0;
        let is_before = |character: &char| {
            columns += character.len_utf16();
            columns <= position.character && !matches!(character, '\n' | '\r')
        };
        (start + self.text[start..].chars().take_while(is_before).map(char::len_utf8).sum::<usize>()) as u32
    }

    pub fn range(&self, span: Span) -> Value {
        json!({ "start": self.position(span.start), "end": self.position(span.end) })
    }

    fn position(&self, offset: u32) -> Position {
        let offset = self.text.floor_char_boundary(offset as usize);
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        Position { line, character: self.text[self.starts[line]..offset].encode_utf16().count() }
    }
}

/// None unless the address is that of a local file.
pub fn path_of(uri: &str) -> Option<PathBuf> {
    let path = uri.strip_prefix("file://")?.trim_start_matches("localhost");
    let path = percent_decode_str(path).decode_utf8().ok()?;
    Some(if cfg!(windows) { path.trim_start_matches('/') } else { &path }.into())
}

pub fn uri_of(path: &Path) -> String {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b':');
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED))
}

#[cfg(test)]
mod tests {
    use super::{Lines, Position};

    #[test]
    fn columns_count_utf16_after_any_kind_of_line_break() {
        let lines = Lines::new("a\r\n∀𝔸x\rb\n".into());
        for (offset, line, character) in [(0, 0, 0), (3, 1, 0), (6, 1, 1), (10, 1, 3), (12, 2, 0), (14, 3, 0)]
        {
            assert_eq!(lines.position(offset), Position { line, character });
            assert_eq!(lines.offset(Position { line, character }), offset);
        }
        assert_eq!(lines.offset(Position { line: 0, character: 9 }), 1);
        assert_eq!(lines.offset(Position { line: 9, character: 9 }), 14);
    }
}
