//! What is worth drawing beside a statement's outcome: automata, and a family's inclusions.

use std::sync::Arc;

use super::{Outcome, Session};
use crate::base::{Diagnostic, Meter, Result, Value};
use crate::check::track_names;
use crate::formats::{self, Arrow, Format, Node, Picture, svg};
use crate::ir::{Claim, Family, Scope, Set, Statement, StatementKind, Subject, Target, Term};
use crate::learning::limit::{first_members, language_name};
use crate::logic::{Relation, Solver};

/// The work that one figure may take: about two seconds.
const WORK: u64 = 2_000_000_000;
/// How many languages an inclusion diagram has, and how many members of each it lists.
const LANGUAGES: usize = 10;
const MEMBERS: usize = 4;
/// The most characters in a line of a diagram's node.
const WIDTH: usize = 36;

#[derive(Clone, Debug)]
pub struct Figure {
    pub title: String,
    /// An SVG document, or why there is none.
    pub drawing: Result<String>,
}

impl Session {
    /// The automata behind a statement that has been executed.
    pub fn figures(&mut self, statement: &Statement, outcome: &Outcome) -> Vec<Figure> {
        match (&statement.kind, outcome) {
            (StatementKind::Check { claim, .. }, Outcome::Check { verdict, .. })
                if verdict.witness.is_some() =>
            {
                let (title, binders, formula) = match claim {
                    Claim::Plain(_) => return Vec::new(),
                    Claim::Example(binders, formula) => ("All examples", binders, formula),
                    Claim::Counterexample(binders, formula) => ("All counterexamples", binders, formula),
                };
                let witnesses = Set::comprehension(binders.clone(), formula.clone(), statement.span);
                vec![self.automaton(title.into(), &witnesses, None)]
            }
            (StatementKind::Show(Subject::Set(set, names)), _) => {
                vec![self.automaton("Its minimal automaton".into(), set, Some(names))]
            }
            (StatementKind::AnalyzeFamily(family), _) => {
                vec![self.pairs(family)]
            }
            (StatementKind::Run { learner, target, .. }, Outcome::Run(run)) => {
                let mut figures = vec![self.target(target)];
                if let Some(index) = run.progress.hypothesis.as_ref().filter(|_| run.correct == Some(false)) {
                    let title = format!("The last hypothesis, {}", language_name(&run.hypotheses, index));
                    figures.push(self.automaton(title, &language(learner.hypotheses(), index), None));
                }
                figures
            }
            (StatementKind::Verify { scope: Scope::On(target), .. }, _) => vec![self.target(target)],
            (_, Outcome::Learn(learning)) => {
                let drawing =
                    formats::write_machine(&learning.learnt.machine, Format::Svg, self.solver.meter());
                vec![Figure { title: "What was learnt".into(), drawing }]
            }
            _ => Vec::new(),
        }
    }

    /// The automaton that reads a family's indices beside their members.
    pub fn pairs(&mut self, family: &Family) -> Figure {
        self.automaton("Indices and their members".into(), &family.pairs, None)
    }

    /// The family's first languages, with an arrow from each to those just above it.
    pub fn inclusions(&mut self, family: &Arc<Family>) -> Figure {
        let title = format!("The first languages of {}; an arrow leads to a superset", family.name);
        let drawing = self.set(family, "Canonical[L]").and_then(|indices| {
            self.attempted(|solver| {
                let indices = first_members(&solver.relation(&indices)?, LANGUAGES, solver.meter())?;
                let languages = indices.iter().map(|index| solver.relation(&language(family, index)));
                let languages: Vec<Relation> = languages.collect::<Result<_>>()?;
                let names = indices.iter().map(|index| language_name(&family.name, index)).collect();
                svg::draw(&hasse_diagram(names, &languages, solver.meter())?, solver.meter())
            })
        });
        Figure { title, drawing }
    }

    fn target(&mut self, target: &Target) -> Figure {
        let title = format!("The target, {}", self.sources.excerpt(target.span, 80));
        self.automaton(title, &target.family.language(&target.index), None)
    }

    fn automaton(&mut self, title: String, set: &Set, names: Option<&[String]>) -> Figure {
        let names = names.map_or_else(|| track_names(set), <[String]>::to_vec);
        let drawing = self.attempted(|solver| {
            let relation = solver.relation(set)?;
            svg::check_size(relation.states(solver.meter())?, 0)?;
            formats::write(&relation.table(names, solver.meter())?, Format::Svg, solver.meter())
        });
        Figure { title, drawing }
    }

    fn attempted(&mut self, draw: impl FnOnce(&mut Solver) -> Result<String>) -> Result<String> {
        self.solver.attempt(WORK, draw)?.ok_or_else(|| Diagnostic::limit("it would take too long to build"))
    }
}

fn language(family: &Arc<Family>, index: &Value) -> Set {
    family.language(&Term::value(index.clone(), family.indices.element.clone(), family.span))
}

/// The languages are distinct.
fn hasse_diagram(names: Vec<String>, languages: &[Relation], meter: &Meter) -> Result<Picture> {
    let count = languages.len();
    let mut is_below = vec![vec![false; count]; count];
    for (small, large) in (0..count).flat_map(|a| (0..count).map(move |b| (a, b))).filter(|(a, b)| a != b) {
        is_below[small][large] = languages[small].difference(&languages[large], meter)?.is_empty();
    }
    let mut picture = Picture { labels: vec![String::new()], ..Picture::default() };
    for (small, (name, language)) in names.into_iter().zip(languages).enumerate() {
        let members = first_members(language, MEMBERS + 1, meter)?;
        let mut shown: Vec<String> = members.iter().take(MEMBERS).map(Value::to_string).collect();
        while shown.join(", ").chars().count() > WIDTH {
            shown.pop();
        }
        shown.extend((shown.len() < members.len()).then(|| "…".into()));
        picture.nodes.push(Node {
            name: format!("{name}\n{{{}}}", shown.join(", ")),
            output: None,
            accepting: false,
        });
        let above = || (0..count).filter(|&large| is_below[small][large]);
        let covers = above().filter(|&large| !above().any(|between| is_below[between][large]));
        picture.arrows.extend(covers.map(|large| Arrow { from: small as u32, to: large as u32, label: 0 }));
    }
    Ok(picture)
}
