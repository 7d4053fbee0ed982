//! Errors, drawn with their source lines.

use codespan_reporting::diagnostic::{self, Label};
use codespan_reporting::files::SimpleFiles;
use codespan_reporting::term::termcolor::Buffer;
use codespan_reporting::term::{self, Config, DisplayStyle};

use crate::base::{Diagnostic, Severity, Span};
use crate::driver::Sources;

/// A source line of more bytes than this is quoted in part instead of drawn.
const LONGEST_LINE: usize = 500;

/// An error as it is printed, with a final line break.
pub fn render(error: &Diagnostic, sources: &Sources, has_colour: bool) -> String {
    let primary = error.span().map(|span| (span, ""));
    let others = error.labels().iter().map(|(span, text)| (*span, text.as_str()));
    let places: Vec<(Span, &str)> =
        primary.into_iter().chain(others.filter(|(span, _)| Some(*span) != error.span())).collect();

    let (mut files, mut numbered, mut labels) = (SimpleFiles::new(), Vec::new(), Vec::new());
    for (position, &(span, text)) in places.iter().enumerate() {
        // A byte-order mark is no column of the first line.
        let whole = &*sources.source(span.file).text;
        let source = whole.trim_start_matches('\u{feff}');
        let [start, end] =
            [span.start, span.end].map(|at| (at as usize).saturating_sub(whole.len() - source.len()));
        let file = numbered.iter().position(|&file| file == span.file).unwrap_or_else(|| {
            numbered.push(span.file);
            files.add(sources.name(span.file), source)
        });
        let label =
            if position == 0 { Label::primary(file, start..end) } else { Label::secondary(file, start..end) };
        labels.push(label.with_message(text));
    }

    let mut config = Config::default();
    let mut notes: Vec<String> = error.notes().to_vec();
    if let Some((span, _)) =
        places.first().filter(|_| places.iter().any(|(span, _)| has_long_line(*span, sources)))
    {
        config.display_style = DisplayStyle::Medium;
        notes.splice(..0, (span.start < span.end).then(|| format!("at `{}`", sources.excerpt(*span, 80))));
    }
    notes.extend(error.hints().iter().map(|hint| format!("hint: {hint}")));
    let mut report =
        diagnostic::Diagnostic::error().with_message(error.message()).with_labels(labels).with_notes(notes);
    if error.severity() == Severity::Limit {
        report = report.with_code("limit");
    }
    let mut buffer = if has_colour { Buffer::ansi() } else { Buffer::no_color() };
    match term::emit_to_write_style(&mut buffer, &config, &files, &report) {
        Ok(()) => String::from_utf8_lossy(buffer.as_slice()).into_owned(),
        Err(_) => format!("error: {error}\n"),
    }
}

/// Whether a line that the span touches is too long to draw.
fn has_long_line(span: Span, sources: &Sources) -> bool {
    let text = sources.source(span.file).text.as_bytes();
    let start = text.iter().take(span.start as usize).rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
    let rest = text.iter().skip(span.end as usize).take_while(|&&byte| byte != b'\n').count();
    let lines = text.get(start..span.end as usize + rest).unwrap_or_default();
    lines.split(|&byte| byte == b'\n').any(|line| line.len() > LONGEST_LINE)
}
