//! `analyze` for a family: the prelude's properties, decided one by one.

use std::sync::Arc;

use super::Session;
use crate::base::{Diagnostic, Result, Severity, Value};
use crate::check::SEARCH_END;
use crate::ir::{Family, Set, Subject};
use crate::learning::limit::{Constant, FamilyAnalysis, Property, Telltale, clique_start};

/// Each with the pairs whose clique shows it to hold or to fail, if it is of that kind.
const PROPERTIES: [(&str, Option<(&str, bool)>); 8] = [
    ("learnable", None),
    ("one_to_one", None),
    ("inclusion_free", None),
    ("finite_thickness", None),
    ("strong_monotonic", None),
    ("finitely_learnable", None),
    ("ascending_chain", Some(("grows[L]", true))),
    ("finite_elasticity", Some(("Stretch[L]", false))),
];

impl Session {
    /// All that can be decided about a family.
    ///
    /// ```
    /// use foal::driver::{Outcome, Session};
    ///
    /// let source = r#"family Gold(a: re"0*") = { x: re"0*" | a = "" or x < a }  analyze Gold"#;
    /// let Outcome::Family(analysis) = &Session::default().run(source).unwrap()[0] else { unreachable!() };
    /// let learnable = &analysis.properties[0];
    /// assert_eq!((learnable.holds, learnable.witness[0].1.to_string().as_str()), (false, r#""""#));
    /// ```
    pub fn analyze_family(&mut self, family: &Arc<Family>) -> Result<FamilyAnalysis> {
        let properties: Vec<Property> = PROPERTIES
            .into_iter()
            .map(|(name, pairs)| self.property(family, name, pairs))
            .collect::<Result<_>>()?;
        let is_learnable = properties[0].holds;
        let telltale_constant =
            is_learnable.then(|| self.constant(family, "telltale_constant[L]")).transpose()?;
        let (languages, telltales) = (self.set(family, "Canonical[L]")?, self.set(family, "Telltale[L]")?);
        Ok(FamilyAnalysis {
            family: family.name.clone(),
            properties,
            telltale_constant,
            index_constant: self.constant(family, "index_constant[L]")?,
            mind_changes: if is_learnable { self.mind_changes(family)? } else { None },
            telltales: Telltale::first_few(&mut self.solver, family, &languages, &telltales)?,
        })
    }

    fn property(
        &mut self,
        family: &Arc<Family>,
        name: &'static str,
        pairs: Option<(&str, bool)>,
    ) -> Result<Property> {
        let verdict = self.decide(&format!("{name}[L]"), Some(family))?;
        let mut sequence = Vec::new();
        if let Some((pairs, _)) = pairs.filter(|&(_, with_clique)| with_clique == verdict.holds) {
            let pairs = self.set(family, pairs)?;
            sequence = clique_start(&mut self.solver, &pairs, 3)?;
        }
        Ok(Property { name, holds: verdict.holds, witness: verdict.witness.unwrap_or_default(), sequence })
    }

    /// A constant of the prelude that is known to exist, so that an error means that its search ran out.
    fn constant(&mut self, family: &Arc<Family>, name: &str) -> Result<Constant> {
        let value = match self.subject(name, Some(family)) {
            Ok(Subject::Term(term)) => self.solver.value(&term)?,
            Err(error) if error.severity() == Severity::Limit => return Err(error),
            _ => None,
        };
        let greatest = SEARCH_END as usize;
        let exact = (0..=greatest).find(|&constant| value == Some(Value::int(constant)));
        Ok(exact.map_or(Constant::Above(greatest), Constant::Exactly))
    }

    fn mind_changes(&mut self, family: &Arc<Family>) -> Result<Option<usize>> {
        let mut settled = "{ a: Index[L] | false }".to_owned();
        for bound in 0..=FamilyAnalysis::MOST_MIND_CHANGES {
            settled = format!("Settles[L, {settled}]");
            if self.decide(&format!("Index[L] subset {settled}"), Some(family))?.holds {
                return Ok(Some(bound));
            }
        }
        Ok(None)
    }

    pub(super) fn set(&mut self, family: &Arc<Family>, expression: &str) -> Result<Set> {
        match self.subject(expression, Some(family))? {
            Subject::Set(set, _) => Ok(set),
            Subject::Term(_) => Err(Diagnostic::error(format!("the prelude's `{expression}` is not a set"))),
        }
    }
}
