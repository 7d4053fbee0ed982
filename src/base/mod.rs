//! What every phase shares: spans, diagnostics, the budget of memory and time, shapes and values.

mod budget;
mod diagnostic;
mod letter;
mod machine;
mod numeration;
mod race;
mod shape;
mod table;
mod text;
mod value;

pub use budget::{Allowance, Budget, Limits, Meter, Stop};
pub use diagnostic::{Diagnostic, FileId, Result, Severity, Span};
pub use letter::{Alphabet, Letter};
pub use machine::{Column, Machine, MachineKind};
pub use numeration::{Direction, Numeration};
pub use race::{Contestant, race};
pub use shape::{Constructor, EnumShape, Shape, Sort};
pub use table::{Edge, State, Symbols, Table};
pub use text::{closest, counted, did_you_mean, line_of, shortened};
pub use value::{Value, Word};
