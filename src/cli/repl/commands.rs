//! The prompt's own commands, which start with a colon.

use std::path::PathBuf;

use super::Repl;
use crate::base::{Diagnostic, closest};
use crate::check::Definition;
use crate::cli::Halt;

pub struct Command {
    pub name: &'static str,
    argument: &'static str,
    summary: &'static str,
    action: fn(&mut Repl<'_>, &str) -> Result<(), Halt>,
}

pub const COMMANDS: [Command; 5] = [
    Command {
        name: "load",
        argument: "[FILE]",
        summary: "run a file and keep its declarations; alone, the last file again",
        action: load,
    },
    Command {
        name: "type",
        argument: "EXPR",
        summary: "the type of an expression or a name",
        action: type_of,
    },
    Command {
        name: "draw",
        argument: "EXPR [FILE]",
        summary: "its automaton, here and as a picture; FILE may be .svg, .dot or .json",
        action: super::draw::draw,
    },
    Command { name: "help", argument: "[NAME]", summary: "this text, or what a name means", action: help },
    Command { name: "quit", argument: "", summary: "leave, as Ctrl-D does", action: quit },
];

const INTRODUCTION: &str = r#"Enter a declaration, a statement, or an expression to be shown:
  type Bin = re"[01]*"
  family Above(a: Bin) = { x: Bin | x >= a }
  Above("01")
  check learnable[Above]
"#;

const KEYS: &str = "
Tab completes a name. An unfinished entry goes on in the next line; two empty lines end it.
Ctrl-C stops the current statement and keeps all declarations.";

impl Repl<'_> {
    /// Executes what follows a colon. The start of a command's name is enough.
    pub(super) fn command(&mut self, line: &str) -> Result<(), Halt> {
        let (name, argument) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let name = if matches!(name, "" | "?") { "help" } else { name };
        let Some(command) = COMMANDS.iter().find(|command| command.name.starts_with(name)) else {
            let hint = closest(name, COMMANDS.iter().map(|command| command.name))
                .map_or("`:help` lists the commands".to_owned(), |near| format!("did you mean `:{near}`?"));
            return Err(Diagnostic::error(format!("there is no command `:{name}`")).hint(hint).into());
        };
        if argument.is_empty() && command.argument.starts_with("EXPR") {
            return Err(Diagnostic::error(format!("`:{}` needs an expression", command.name)).into());
        }
        (command.action)(self, argument.trim())
    }

    pub(super) fn definition(&mut self, name: &str) -> Option<Definition> {
        self.context.session.definitions().into_iter().find(|definition| definition.name == name)
    }
}

fn load(repl: &mut Repl<'_>, path: &str) -> Result<(), Halt> {
    let path = path.trim_matches('"');
    if !path.is_empty() {
        let in_home = path.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        repl.last_file = Some(in_home.unwrap_or_else(|| PathBuf::from(path)));
    }
    let path = repl.last_file.clone().ok_or_else(|| Diagnostic::error("`:load` needs the name of a file"))?;
    let source = repl.context.session.sources.open(&path)?;
    repl.run(&source)?;
    let output = &mut repl.context.output;
    if !repl.context.json {
        output.line(output.palette.faint(format!("loaded {}", path.display())))?;
    }
    Ok(())
}

fn type_of(repl: &mut Repl<'_>, expression: &str) -> Result<(), Halt> {
    let text = match repl.definition(expression) {
        Some(definition) => definition.signature,
        None => repl.context.session.type_of(expression)?,
    };
    Ok(repl.context.output.line(text)?)
}

fn help(repl: &mut Repl<'_>, name: &str) -> Result<(), Halt> {
    let palette = repl.context.output.palette;
    let text = if name.is_empty() {
        let row = |command: &Command| {
            let usage = format!(":{} {}", command.name, command.argument);
            format!("  {} {}\n", palette.strong(format!("{usage:18}")), command.summary)
        };
        format!("{INTRODUCTION}\n{}{KEYS}", COMMANDS.iter().map(row).collect::<String>())
    } else {
        let unknown = || {
            Diagnostic::error(format!("nothing is declared as `{name}`")).hint("Tab lists the names in scope")
        };
        let Definition { signature, doc, .. } = repl.definition(name).ok_or_else(unknown)?;
        let lines = doc.iter().flat_map(|doc| doc.lines()).map(|line| format!("\n  {line}"));
        palette.strong(signature) + &lines.collect::<String>()
    };
    Ok(repl.context.output.line(text)?)
}

fn quit(repl: &mut Repl<'_>, _: &str) -> Result<(), Halt> {
    repl.has_quit = true;
    Ok(())
}
