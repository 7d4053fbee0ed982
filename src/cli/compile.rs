//! `foal compile`.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::{Context, Halt};
use crate::base::Meter;
use crate::formats::{self, Format};

#[derive(Args)]
pub struct CompileArguments {
    /// The source file, or `-` for standard input
    file: PathBuf,
    /// The name of a predicate, function or family, or any set expression
    #[arg(value_name = "EXPR")]
    expression: String,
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
        self.declare(&arguments.file)?;
        let table = self.session.compile(&arguments.expression)?;
        let output = arguments.output.as_deref();
        let format =
            arguments.format.or(self.json.then_some(Format::Json)).or_else(|| Format::of_path(output?));
        let text =
            formats::write(&table, format.unwrap_or_default(), &Meter::new(self.session.budget().clone()))?;
        self.output.deliver(&text, output)
    }
}
