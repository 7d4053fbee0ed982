//! Cuts a command file into comments and commands, and follows `load`.

use std::ops::Range;

use logos::Logos;

use super::library::{Folder, Library};
use crate::base::{Diagnostic, FileId, Result, Span};
use crate::syntax::MAX_FILE_SIZE;

pub enum Entry {
    /// The text after `#`.
    Comment(String),
    Command(Command),
}

pub struct Command {
    pub keyword: Field,
    /// What stands between the keyword and the quotes.
    pub arguments: Vec<Field>,
    /// What stands between the quotes, with comment lines blanked.
    pub body: Option<Field>,
}

/// A part of a command. Its text is as long as its span.
#[derive(Clone)]
pub struct Field {
    pub text: String,
    pub span: Span,
}

impl Field {
    /// The place of some bytes of the text.
    pub fn place(&self, range: Range<usize>) -> Span {
        let offset = self.span.range().start;
        Span::new(self.span.file, offset + range.start..offset + range.end)
    }
}

#[derive(Logos, Clone, Copy, PartialEq)]
#[logos(skip r"[\s\u{feff}]+")]
enum Token {
    #[regex(r"#[^\r\n]*", allow_greedy = true)]
    Comment,
    #[regex(";|::?")]
    End,
    #[token("\"")]
    Quote,
    /// `[strategy ...]` or `[export ...]`, which change how Walnut works but not what it finds.
    #[regex(r"\[[^\]\r\n]*\]")]
    Directive,
    #[regex(r#"\{[^}"]*\}|=|[^\s\u{feff}";:#{=\[]+"#)]
    Field,
}

/// The entries of a script, with those of the files that it loads in their place.
pub fn read(text: &str, file: FileId, library: &mut Library) -> Result<Vec<Entry>> {
    let mut reader = Reader { library, entries: Vec::new(), loading: Vec::new(), bytes: 0 };
    reader.file(text, file)?;
    Ok(reader.entries)
}

struct Reader<'a, 'h> {
    library: &'a mut Library<'h>,
    entries: Vec<Entry>,
    loading: Vec<String>,
    /// Read so far, counting a file each time that it is loaded.
    bytes: usize,
}

impl Reader<'_, '_> {
    fn file(&mut self, text: &str, file: FileId) -> Result<()> {
        self.bytes += text.len();
        if self.bytes > MAX_FILE_SIZE {
            let most = MAX_FILE_SIZE >> 20;
            return Err(Diagnostic::limit(format!("a script and what it loads may have at most {most} MiB")));
        }
        let mut lexer = Token::lexer(text);
        let (mut fields, mut body): (Vec<Field>, Option<Field>) = Default::default();
        while let Some(token) = lexer.next() {
            let span = Span::new(file, lexer.span());
            match (token, &body) {
                (Ok(Token::Comment), _) => self.entries.push(Entry::Comment(lexer.slice()[1..].to_owned())),
                (Ok(Token::Directive), _) if fields.is_empty() => {}
                (Ok(Token::End), _) if fields.is_empty() => {}
                (Ok(Token::End), _) => {
                    let keyword = fields.remove(0);
                    if matches!(keyword.text.as_str(), "exit" | "quit") {
                        return Ok(());
                    }
                    self.command(Command {
                        keyword,
                        arguments: std::mem::take(&mut fields),
                        body: body.take(),
                    })?;
                }
                (_, Some(body)) => {
                    return Err(unfinished(Span { start: body.span.end, end: body.span.end + 1, file }));
                }
                (Ok(Token::Field), _) if lexer.slice().contains(['“', '”']) => {
                    return Err(Diagnostic::error("a curly quote stands where Walnut needs `\"`").at(span));
                }
                (Ok(Token::Field), _) => fields.push(Field { text: lexer.slice().to_owned(), span }),
                (Ok(Token::Quote), _) if !fields.is_empty() => {
                    let text = self.quoted(lexer.remainder()).ok_or_else(|| {
                        Diagnostic::error("this `\"` is never closed").at(span).hint("add the missing `\"`")
                    })?;
                    let start = lexer.span().end;
                    lexer.bump(text.len() + 1);
                    body = Some(Field { span: Span::new(file, start..start + text.len()), text });
                }
                _ => return Err(Diagnostic::error("this is no part of a Walnut command").at(span)),
            }
        }
        fields.first().map_or(Ok(()), |keyword| Err(unfinished(keyword.span)))
    }

    /// The text before the closing quote. Comment lines within it become entries, and leave spaces behind.
    fn quoted(&mut self, rest: &str) -> Option<String> {
        let mut text = String::new();
        for line in rest.split_inclusive('\n') {
            if let Some(comment) = line.trim().strip_prefix('#').filter(|_| !text.is_empty()) {
                self.entries.push(Entry::Comment(comment.to_owned()));
                text += &" ".repeat(line.len());
            } else if let Some((inside, _)) = line.split_once('"') {
                return Some(text + inside);
            } else {
                text += line;
            }
        }
        None
    }

    fn command(&mut self, command: Command) -> Result<()> {
        if command.keyword.text != "load" {
            self.entries.push(Entry::Command(command));
            return Ok(());
        }
        let [name] = &command.arguments[..] else {
            return Err(Diagnostic::error("expected `load FILE;`").at(command.keyword.span));
        };
        if self.loading.contains(&name.text) {
            return Err(Diagnostic::error(format!("`{}` loads itself", name.text)).at(name.span));
        }
        let loaded =
            self.library.require(Folder::Commands, &name.text).map_err(|error| error.at(name.span))?;
        self.loading.push(name.text.clone());
        self.file(&loaded.text, loaded.id).map_err(|error| error.at(name.span))?;
        self.loading.pop();
        Ok(())
    }
}

fn unfinished(span: Span) -> Diagnostic {
    Diagnostic::error("this command is not finished")
        .at(span)
        .hint("a Walnut command ends in `;`, `:` or `::`")
}
