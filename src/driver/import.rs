//! Imports a Walnut command file.

use std::path::Path;
use std::sync::Arc;

use super::{Session, Source};
use crate::base::{Diagnostic, FileId, Meter, Result, Span, Table};
use crate::ir::{Set, SetKind, Term, TermKind};
use crate::{syntax, walnut};

impl Session {
    /// The foal source for a Walnut command file. Walnut's library folders are looked for under `home`,
    /// which should be absolute, since the source may load files from there.
    ///
    /// ```
    /// let mut session = foal::driver::Session::default();
    /// let script = session.sources.add("odd.txt", r#"def odd "?msd_fib Ek n=2*k+1";"#);
    /// let source = session.import(&script, "/".as_ref()).unwrap();
    /// assert!(source.contains("pred odd(n: Fib) = exists k: Fib. n = 2 * k + 1"));
    /// ```
    pub fn import(&mut self, script: &Source, home: &Path) -> std::result::Result<String, Vec<Diagnostic>> {
        let source = walnut::import(&script.text, script.file, home, self)?;
        // Guards and macros make formulas grow, perhaps past the limits of foal's own parser.
        let translation = self.sources.add("<translation>", &source);
        let (_, errors) = syntax::parse_file(&translation.text, translation.file);
        if errors.is_empty() { Ok(source) } else { Err(errors) }
    }
}

impl walnut::Host for Session {
    fn read(&mut self, path: &Path) -> Result<Option<(FileId, Arc<str>)>> {
        let source = self.sources.exists(path).then(|| self.sources.open(path)).transpose()?;
        Ok(source.map(|source| (source.file, source.text)))
    }

    fn accepts_all(&mut self, table: &Table) -> Result<bool> {
        let all = Set::all(table.shape.clone(), Span::default());
        self.solver.decide(&Term::formula(TermKind::Subset(all, set_of(table)), Span::default()))
    }

    fn is_addition(&mut self, table: &Table) -> Result<bool> {
        let (span, number) = (Span::default(), table.shape.slots()[0].clone());
        let binders = ["x", "y", "z"].map(|name| Set::all(number.clone(), span).binder(name));
        let [x, y, z] = binders.each_ref().map(|binder| binder.var.term(span));
        let sum = Term::new(TermKind::Sum(vec![(1.into(), x.clone()), (1.into(), y.clone())]), number, span);
        let agree = TermKind::Iff(sum.equals(&z), Term::tuple(vec![x, y, z], span).is_in(&set_of(table)));
        self.solver.decide(&Term::formula(TermKind::Forall(binders.into(), Term::formula(agree, span)), span))
    }

    fn meter(&self) -> &Meter {
        self.solver.meter()
    }
}

fn set_of(table: &Table) -> Set {
    Set::new(SetKind::Table(Arc::new(table.clone())), table.shape.clone(), Span::default())
}
