//! The printer: a tree to readable text that parses to the same tree.

mod expression;
mod item;
mod literal;

use std::borrow::Cow;

use pretty::{Arena, DocAllocator, DocBuilder};

use super::ast::{Expr, Item};

/// Lines are broken to stay within this many columns, where they can be.
const WIDTH: usize = 100;
const INDENT: isize = 2;

/// The text of an item, with its doc comment and without a final line break.
pub fn print_item(item: &Item) -> String {
    render(Printer(&Arena::new()).item(item))
}

/// The text of an expression, with no more parentheses than it needs.
///
/// ```
/// use foal::{base::FileId, syntax::{parse_expression, print_expression}};
///
/// let tree = parse_expression("(¬(a ∈ S)) → (∀ x: T. (x = a))", FileId(0))?;
/// assert_eq!(print_expression(&tree), "not a in S -> forall x: T. x = a");
/// # Ok::<(), foal::base::Diagnostic>(())
/// ```
pub fn print_expression(expr: &Expr) -> String {
    render(Printer(&Arena::new()).expression(expr))
}

fn render(doc: Doc) -> String {
    doc.into_doc().pretty(WIDTH).to_string()
}

type Doc<'a> = DocBuilder<'a, Arena<'a>>;

#[derive(Clone, Copy)]
struct Printer<'a>(&'a Arena<'a>);

impl<'a> Printer<'a> {
    fn text(self, text: impl Into<Cow<'a, str>>) -> Doc<'a> {
        self.0.text(text)
    }

    /// Parts with commas between, filling each line.
    fn commas(self, parts: impl IntoIterator<Item = Doc<'a>>) -> Doc<'a> {
        let mut parts = parts.into_iter();
        let first = parts.next().unwrap_or_else(|| self.0.nil());
        parts.fold(first, |list, part| list + "," + (self.0.line() + part).group())
    }

    fn bracketed(self, open: &'a str, parts: impl IntoIterator<Item = Doc<'a>>, close: &'a str) -> Doc<'a> {
        self.text(open) + self.commas(parts).nest(INDENT) + close
    }

    /// `head body`, or `body` indented on the next line.
    fn hanging(self, head: Doc<'a>, body: Doc<'a>) -> Doc<'a> {
        head + (self.0.line() + body).nest(INDENT).group()
    }

    /// ` { inside }`, or `inside` indented on lines of its own.
    fn braced(self, inside: Doc<'a>) -> Doc<'a> {
        (self.text(" {") + (self.0.line() + inside).nest(INDENT) + self.0.line() + "}").group()
    }

    /// Braces round one line for each part.
    fn block(self, lines: impl IntoIterator<Item = Doc<'a>>) -> Doc<'a> {
        let lines = self.0.concat(lines.into_iter().map(|line| self.0.hardline() + line));
        self.text(" {") + lines.nest(INDENT) + self.0.hardline() + "}"
    }

    /// Nothing, or `lead` and the part.
    fn optional(self, lead: &'a str, part: Option<Doc<'a>>) -> Doc<'a> {
        part.map_or_else(|| self.0.nil(), |part| self.text(lead) + part)
    }
}
