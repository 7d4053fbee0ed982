//! `foal run --report`: one page, which needs no other file and runs no script.

mod timeline;

use std::fmt::Write;
use std::path::Path;

use super::output::Palette;
use super::{Context, Halt, queries, report};
use crate::base::counted;
use crate::driver::{Figure, Outcome, Program};
use crate::formats::svg::escape;
use crate::ir::StatementKind;

/// The most families that are drawn although no statement runs or analyses them.
const FAMILIES: usize = 20;

/// A report under construction.
#[derive(Default)]
struct Page {
    contents: String,
    sections: String,
    statements: usize,
    failures: usize,
    /// The families whose inclusions have been drawn.
    families: Vec<String>,
}

impl Context {
    /// Executes and prints statements as `run` does, and then writes their page.
    pub(super) fn run_with_report(
        &mut self,
        program: &Program,
        title: &str,
        file: &Path,
    ) -> Result<(), Halt> {
        let prints_traces = std::mem::replace(&mut self.session.runs_mut().trace, true);
        let mut page = Page::default();
        for statement in &program.statements {
            let traced = self.session.execute(statement)?;
            let brief = without_trace(traced.clone());
            self.print(statement, if prints_traces { &traced } else { &brief })?;
            let mut drawn = self.session.figures(statement, &brief);
            let family = match &statement.kind {
                StatementKind::AnalyzeFamily(family) => Some(family),
                StatementKind::Run { learner, .. }
                | StatementKind::Verify { learner, .. }
                | StatementKind::AnalyzeLearner(learner) => Some(learner.family()),
                _ => None,
            };
            if let Some(family) = family.filter(|family| !page.families.contains(&family.name)) {
                page.families.push(family.name.clone());
                drawn.push(self.session.inclusions(family));
            }
            let sources = &self.session.sources;
            let source = &sources.source(statement.span.file).text[statement.span.range()];
            let text = report::plain(&brief, &report::title(statement, sources), Palette::default());
            page.add(source, sources.line(statement.span), &text, &traced, &drawn);
        }
        for family in
            program.families.iter().filter(|family| !page.families.contains(&family.name)).take(FAMILIES)
        {
            let figures = figures(&[self.session.pairs(family), self.session.inclusions(family)]);
            let name = escape(&family.name);
            let _ = writeln!(
                page.sections,
                "<section class=\"plain\">\n<h2>The family {name}</h2>\n{figures}</section>"
            );
        }
        self.output.deliver(&page.finish(title), Some(file))
    }
}

fn without_trace(mut outcome: Outcome) -> Outcome {
    match &mut outcome {
        Outcome::Run(run) => run.trace = None,
        Outcome::Learn(learning) => learning.learnt.stages.clear(),
        _ => {}
    }
    outcome
}

impl Page {
    /// `text` is the outcome as the terminal shows it.
    fn add(&mut self, source: &str, line: usize, text: &str, outcome: &Outcome, drawn: &[Figure]) {
        self.statements += 1;
        self.failures += usize::from(outcome.is_failure());
        let (number, (first, details)) = (self.statements, text.split_once('\n').unwrap_or((text, "")));
        let marks = [("✓ ", "good"), ("✗ ", "bad"), ("? ", "open")];
        let marked =
            marks.into_iter().find_map(|(mark, class)| Some((mark, class, first.strip_prefix(mark)?)));
        let (mark, class, heading) = marked.unwrap_or(("· ", "plain", first));
        let heading = format!("<span class=\"mark\">{mark}</span>{}", escape(heading));
        let _ = writeln!(self.contents, "<li class=\"{class}\"><a href=\"#s{number}\">{heading}</a></li>");
        let html = &mut self.sections;
        let _ = writeln!(
            html,
            "<section id=\"s{number}\" class=\"{class}\">\n<h2>{heading}</h2>\n\
             <pre class=\"source\"><span class=\"line\">line {line}</span>{}</pre>",
            escape(source)
        );
        if !details.is_empty() {
            let _ = writeln!(html, "<pre class=\"result\">{}</pre>", unindented(details.lines()));
        }
        match outcome {
            Outcome::Run(run) => html.push_str(&timeline::table(run)),
            Outcome::Learn(learning) => {
                let stages = &learning.learnt.stages;
                let lines = queries::report::trace(stages, Palette::default());
                let _ = writeln!(
                    html,
                    "<details><summary>How it was learnt</summary><pre class=\"result\">{}</pre></details>",
                    unindented(lines.iter().map(String::as_str))
                );
            }
            _ => {}
        }
        let _ = writeln!(html, "{}</section>", figures(drawn));
    }

    fn finish(self, title: &str) -> String {
        let Page { contents, sections, statements, failures, .. } = self;
        let (title, style) = (escape(title), include_str!("style.css"));
        let failures = if failures == 0 { "none".into() } else { failures.to_string() };
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
             <title>{title}</title>\n<style>\n{style}</style>\n</head>\n<body>\n\
             <header>\n<h1>{title}</h1>\n<p>{}, of which {failures} failed · foal {}</p>\n\
             <nav><ol>\n{contents}</ol></nav>\n</header>\n<main>\n{sections}</main>\n</body>\n</html>\n",
            counted(statements, "statement"),
            env!("CARGO_PKG_VERSION"),
        )
    }
}

fn unindented<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    escape(&lines.map(|line| line.strip_prefix("  ").unwrap_or(line)).collect::<Vec<_>>().join("\n"))
}

fn figures(figures: &[Figure]) -> String {
    let figure = |Figure { title, drawing }: &Figure| {
        let drawing = match drawing {
            Ok(svg) => {
                // A wide drawing shrinks to fit while it stays legible, and then scrolls.
                let width = svg
                    .split("width=\"")
                    .nth(1)
                    .and_then(|rest| rest.split('"').next()?.parse::<usize>().ok());
                format!("<div style=\"min-width: {}px\">{svg}</div>", width.unwrap_or(0) * 3 / 5)
            }
            Err(why) => format!("<p>Not drawn: {}.</p>", escape(why.message())),
        };
        format!("<figure><figcaption>{}</figcaption>\n{drawing}</figure>", escape(title))
    };
    format!("<div class=\"figures\">{}</div>\n", figures.iter().map(figure).collect::<String>())
}
