//! Line editing: history, completion, highlighting and entries of several lines.

use std::borrow::Cow;
use std::path::PathBuf;

use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::Hinter;
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{CompletionType, Config, Editor, Helper};

use super::commands::COMMANDS;
use crate::base::{Diagnostic, Result};
use crate::cli::folders;
use crate::cli::output::Palette;
use crate::driver::completions;
use crate::syntax::{self, Token};

const HISTORY_SIZE: usize = 2000;
/// What Tab gives at the start of a further line.
const INDENT: &str = "  ";

pub struct Prompt {
    editor: Editor<Assistant, FileHistory>,
    history: Option<PathBuf>,
    palette: Palette,
}

impl Prompt {
    pub fn new(palette: Palette) -> Result<Prompt> {
        let config = Config::builder().completion_type(CompletionType::List).max_history_size(HISTORY_SIZE);
        let mut editor = config.and_then(|config| Editor::with_config(config.build())).map_err(unusable)?;
        let history = folders::state().map(|folder| folder.join("history"));
        // The history is a convenience: without it the prompt works all the same.
        history.iter().for_each(|path| _ = editor.load_history(path));
        Ok(Prompt { editor, history, palette })
    }

    /// The next entry, which is empty if Ctrl-C gave it up; none at the end. `names` are those in scope.
    pub fn read(&mut self, names: Vec<String>) -> Result<Option<String>> {
        self.editor.set_helper(Some(Assistant { names, palette: self.palette }));
        match self.editor.readline("foal> ") {
            Ok(entry) => {
                _ = self.editor.add_history_entry(entry.trim_end());
                self.history.iter().for_each(|path| _ = self.editor.append_history(path));
                Ok(Some(entry))
            }
            Err(ReadlineError::Interrupted) => Ok(Some(String::new())),
            Err(ReadlineError::Eof) => Ok(None),
            Err(error) => Err(unusable(error)),
        }
    }
}

fn unusable(error: ReadlineError) -> Diagnostic {
    Diagnostic::error(format!("cannot read from the terminal: {error}"))
}

struct Assistant {
    names: Vec<String>,
    palette: Palette,
}

impl Helper for Assistant {}

impl Hinter for Assistant {
    type Hint = String;
}

impl Validator for Assistant {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let goes_on = super::is_unfinished(context.input()) && !context.input().ends_with("\n\n");
        Ok(if goes_on { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

impl Completer for Assistant {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &rustyline::Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let typed = &line[..at];
        let is_quoted = syntax::tokens(typed).last().is_some_and(|(token, _)| token == Token::Unclosed);
        let (start, words) = match typed.strip_prefix(':') {
            Some(name) if !name.contains(' ') => (
                1,
                COMMANDS.iter().map(|command| command.name).filter(|full| full.starts_with(name)).collect(),
            ),
            _ if is_quoted || typed.starts_with(":l") => {
                return FilenameCompleter::new().complete_path(line, at);
            }
            _ if typed.trim_end_matches(' ').ends_with('\n') => (at, vec![INDENT]),
            _ => completions(typed, self.names.iter().map(String::as_str)),
        };
        Ok((
            start,
            words.into_iter().map(|word| Pair { display: word.into(), replacement: word.into() }).collect(),
        ))
    }
}

impl Highlighter for Assistant {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        let (mut painted, mut end) = (String::new(), 0);
        for (token, range) in syntax::tokens(line) {
            let text = &line[range.clone()];
            painted += &line[end..range.start];
            painted += &match token {
                Token::Keyword => self.palette.keyword(text),
                Token::String | Token::Regex | Token::Unclosed | Token::Integer => self.palette.literal(text),
                Token::Comment => self.palette.faint(text),
                _ => text.to_owned(),
            };
            end = range.end;
        }
        Cow::Owned(painted + &line[end..])
    }

    fn highlight_prompt<'b, 's: 'b, 'p: 'b>(&'s self, prompt: &'p str, _: bool) -> Cow<'b, str> {
        Cow::Owned(self.palette.strong(prompt))
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor
    }
}
