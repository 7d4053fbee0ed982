//! What a prompt or an editor asks of a session.

use super::services::Services;
use super::sources::standard_modules;
use super::{Program, Purpose, Session, Source, Verdict};
use crate::base::{Diagnostic, Meter, Numeration, Result, Shape, Table, Value};
use crate::check::{Checker, Definition, Index, Oracle};
use crate::ir::{Claim, Learner, Term};
use crate::syntax::{self, Token, ast};

impl Session {
    /// The names of a source, and those of its errors that are found without building any automaton. So it is
    /// quick whatever the formulas are, and leaves the session unfit to execute anything.
    pub fn inspect(&mut self, source: &Source) -> (Index, Vec<Diagnostic>) {
        self.environment.keep_index();
        let mut oracle = Ignorant(Services { solver: &mut self.solver, sources: &mut self.sources });
        let errors = Checker::new(&mut self.environment, &mut oracle).add(source, Purpose::Run).err();
        (self.environment.take_index(), errors.unwrap_or_default())
    }

    /// Loads a source and proves all its learners total, but compiles no other declaration.
    pub fn prove(&mut self, source: &Source) -> std::result::Result<Program, Vec<Diagnostic>> {
        self.with_checker(|checker| checker.add(source, Purpose::Check))
    }

    /// All names that are in scope after what has been loaded, in alphabetical order.
    pub fn definitions(&mut self) -> Vec<Definition> {
        let nothing = self.sources.add("<nothing>", "");
        self.inspect(&nothing).0.in_scope(0).into_iter().cloned().collect()
    }

    /// The declared type of an expression, or else its shape in words.
    ///
    /// ```
    /// let mut session = foal::driver::Session::default();
    /// assert_eq!(session.type_of(r#"{"0", "1"} union re"1*""#).unwrap(), "set of words");
    /// ```
    pub fn type_of(&mut self, expression: &str) -> Result<String> {
        let source = self.sources.add("<expression>", expression);
        self.with_checker(|checker| checker.type_text(&source))
    }
}

/// Where the word that a text ends in starts, and the words that complete it, in alphabetical order.
/// `names` are those in scope there.
pub fn completions<'a>(text: &'a str, names: impl Iterator<Item = &'a str>) -> (usize, Vec<&'a str>) {
    let before = text.trim_end_matches(|last: char| last.is_ascii_alphanumeric() || last == '_');
    let tokens: Vec<(Token, &str)> = syntax::tokens(before).map(|(token, at)| (token, &before[at])).collect();
    let mut words: Vec<&str> = match tokens.last() {
        Some((Token::Keyword, "use")) => standard_modules().map(|name| -> &str { name }).collect(),
        Some((Token::Comment | Token::Unclosed, text)) if before.ends_with(text) => Vec::new(),
        _ => {
            // An item that is still being written does not parse, so its variables are known only as tokens.
            let item = tokens.iter().rev().take_while(|(_, text)| !syntax::ITEMS.contains(text));
            let written = item.filter(|(token, _)| *token == Token::Name).map(|(_, text)| *text);
            names.chain(written).chain(syntax::RESERVED.iter().copied()).collect()
        }
    };
    words.retain(|word| word.starts_with(&text[before.len()..]));
    words.sort_unstable();
    words.dedup();
    (before.len(), words)
}

/// An oracle that finds modules, and answers "unknown" to all else.
struct Ignorant<'a>(Services<'a>);

impl Oracle for Ignorant<'_> {
    fn module(&mut self, module: &ast::Module) -> Result<Source> {
        self.0.module(module)
    }

    fn load(&mut self, _: &ast::Text, _: Option<&Shape>) -> Result<Option<Table>> {
        Ok(None)
    }

    fn decide(&mut self, _: &Claim) -> Result<Option<Verdict>> {
        Ok(None)
    }

    fn value(&mut self, _: &Term) -> Result<Option<Option<Value>>> {
        Ok(None)
    }

    fn valid_digits(&mut self, _: &Shape) -> Result<Option<Table>> {
        Ok(None)
    }

    fn check_numeration(&mut self, _: &Numeration) -> Result<()> {
        Ok(())
    }

    fn prove(&mut self, _: &Learner) -> Result<()> {
        Ok(())
    }

    fn meter(&self) -> &Meter {
        self.0.meter()
    }
}
