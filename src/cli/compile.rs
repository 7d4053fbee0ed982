//! `foal compile`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::arguments::is_source_file;
use super::{Context, Halt};
use crate::base::{Diagnostic, Meter};
use crate::formats::{self, Format};

#[derive(Args)]
#[command(override_usage = "foal compile [OPTIONS] [FILE] <EXPR>")]
pub struct CompileArguments {
    /// The source file, or `-` for standard input; or, alone, an EXPR that needs no declarations
    #[arg(value_name = "FILE")]
    first: OsString,
    /// The name of a predicate, function or family, or any set expression
    #[arg(value_name = "EXPR")]
    second: Option<String>,
    /// How to write it [default: as the extension of the output file says, or else dot]
    #[arg(long, value_parser = format_parser())]
    format: Option<Format>,
    /// Write to this file, which is replaced only once the whole is written
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::ALL.map(Format::name))
        .map(|name| Format::named(&name).unwrap_or_default())
}

impl Context {
    pub(super) fn compile(&mut self, arguments: &CompileArguments) -> Result<(), Halt> {
        let first = arguments.first.to_string_lossy();
        if arguments.second.is_some() {
            self.declare(Path::new(&arguments.first))?;
        } else if is_source_file(&first) || first == "-" {
            let error = Diagnostic::error("expected what to compile after the file");
            return Err(error.hint(format!("write `foal compile {first} NAME`")).into());
        }
        let output = arguments.output.as_deref();
        self.check_destination(output)?;
        let table = self.session.compile(arguments.second.as_deref().unwrap_or(&first))?;
        let format =
            arguments.format.or(self.json.then_some(Format::Json)).or_else(|| Format::of_path(output?));
        let text =
            formats::write(&table, format.unwrap_or_default(), &Meter::new(self.session.budget().clone()))?;
        self.output.deliver(&text, output)
    }
}
