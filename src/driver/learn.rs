//! Query learning of a set, a model or an outside program.

use std::path::Path;

use super::Session;
use crate::base::{Diagnostic, Letter, Machine, Result, Table};
use crate::formats;
use crate::ir::{Method, Set};
use crate::learning::active::{
    self, Algorithm, ExactJudge, Learnt, Model, Program, ProgramSettings, Settings, Teacher, Tester, Testing,
    distinguishing_set, least_difference, spell,
};
use crate::learning::limit::first_members;
use crate::logic::Codec;

/// The most words that a distinguishing set may be given.
const MAX_TESTS: usize = 100_000;

/// The result of query learning.
#[derive(Clone, Debug)]
pub struct Learning {
    pub algorithm: &'static str,
    pub learnt: Learnt,
    pub standing: Standing,
    /// A small distinguishing set of the target, if that was asked for or the given one fell short.
    pub tests: Option<Vec<String>>,
    /// How many of a program's answers came from its log.
    pub answers_from_log: u64,
}

/// How far the learnt machine can be trusted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Standing {
    /// It is equivalent to the target.
    Proved,
    /// The given tests do not tell all states apart. This is the least word on which it is wrong.
    Wrong(String),
    /// It passed every test, and is right if the target has at most so many states, a dead one included.
    Tested(usize),
    /// It is right if the given tests tell all states apart.
    Untested,
}

/// How a model or a program is learnt.
#[derive(Clone, Debug, Default)]
pub enum Strategy {
    #[default]
    Tree,
    LStar,
    /// From these words, each a list of letters' names, and membership queries alone. If there are none, a
    /// model's own distinguishing set is taken.
    Tests(Vec<Vec<String>>),
}

impl Session {
    /// `learn S`.
    pub(super) fn learn_set(&mut self, set: &Set, names: &[String], method: &Method) -> Result<Learning> {
        let table = self.solver.relation(set)?.table(names.to_vec(), self.solver.meter())?;
        let target = formats::machine_of(&table, self.solver.meter())?;
        let algorithm = match method {
            Method::Default => Algorithm::default(),
            Method::Tests(tests) => Algorithm::Tests(self.tests_in(tests, &table)?),
            Method::Named(name, span) => {
                let named =
                    [Algorithm::Tree, Algorithm::LStar].into_iter().find(|known| known.name() == name);
                named.ok_or_else(|| {
                    Diagnostic::error(format!("there is no algorithm `{name}`"))
                        .at(*span)
                        .hint("write `with tree`, `with lstar` or `with tests {\"\", \"aa\"}`")
                })?
            }
        };
        self.learn_machine(&target, algorithm, false)
    }

    /// Learns the machine in a file. With `every_step`, a query is answered after each of its letters.
    ///
    /// ```
    /// use std::collections::HashMap;
    /// use foal::driver::{Options, Session, Standing, Strategy};
    ///
    /// let dot = r#"digraph { __start0 -> off; off -> on [label="push / click"]; on -> off [label="push / clack"] }"#;
    /// let session = Session::new(Options::default(), HashMap::from([("switch.dot".into(), dot.to_owned())]));
    /// let learning = session.learn_model("switch.dot".as_ref(), &Strategy::LStar, false)?;
    /// assert_eq!((learning.learnt.machine.size(), learning.standing), (2, Standing::Proved));
    /// # Ok::<(), foal::base::Diagnostic>(())
    /// ```
    pub fn learn_model(&self, path: &Path, strategy: &Strategy, every_step: bool) -> Result<Learning> {
        let target = formats::read_machine(path, &self.sources.read(path)?, self.solver.meter())?;
        if !matches!(strategy, Strategy::Tests(tests) if tests.is_empty()) {
            return self.learn_machine(&target, algorithm(strategy, &target)?, every_step);
        }
        let tests = distinguishing_set(&target, self.solver.meter())?;
        let spelt = Some(spell_all(&target, &tests));
        Ok(Learning { tests: spelt, ..self.learn_machine(&target, Algorithm::Tests(tests), every_step)? })
    }

    /// Learns an outside program. Its equivalence queries can only be tested.
    pub fn learn_program(
        &self,
        program: ProgramSettings,
        strategy: &Strategy,
        testing: Testing,
        max_states: usize,
    ) -> Result<Learning> {
        if matches!(strategy, Strategy::Tests(tests) if tests.is_empty()) {
            return Err(Diagnostic::error("a program's distinguishing set cannot be computed")
                .hint("give its words with `--test`, or choose another algorithm"));
        }
        let (mut program, mut tester) = (Program::new(program)?, Tester::new(testing));
        let algorithm = algorithm(strategy, program.signature())?;
        let settings = Settings { algorithm, trace: self.options.runs.trace, max_states: Some(max_states) };
        let learnt = active::learn(&mut program, &mut tester, &settings, self.solver.meter())?;
        let standing = match learnt.equivalence_queries {
            0 => Standing::Untested,
            _ => Standing::Tested(tester.complete_up_to()),
        };
        let (algorithm, answers_from_log) = (settings.algorithm.name(), program.answers_from_log());
        Ok(Learning { algorithm, learnt, standing, tests: None, answers_from_log })
    }

    fn learn_machine(&self, target: &Machine, algorithm: Algorithm, every_step: bool) -> Result<Learning> {
        let meter = self.solver.meter();
        let settings = Settings { algorithm, trace: self.options.runs.trace, max_states: None };
        let (mut teacher, mut judge) = (Model::new(target, every_step), ExactJudge::new(target));
        let learnt = active::learn(&mut teacher, &mut judge, &settings, meter)?;
        let (standing, tests) = match least_difference(target, &learnt.machine, meter)? {
            None => (Standing::Proved, None),
            Some(word) => {
                let tests = meter.attempt(1 << 28, || Ok(distinguishing_set(target, meter).ok()))?.flatten();
                (Standing::Wrong(spell(target, &word)), tests.map(|tests| spell_all(target, &tests)))
            }
        };
        Ok(Learning { algorithm: settings.algorithm.name(), learnt, standing, tests, answers_from_log: 0 })
    }

    /// The members of `tests` as words over a table's columns. One with a foreign letter tells nothing apart.
    fn tests_in(&mut self, tests: &Set, table: &Table) -> Result<Vec<Vec<u32>>> {
        let relation = self.solver.relation(tests)?;
        match relation.size(self.solver.meter())? {
            Some(size) if size <= MAX_TESTS.into() => {}
            Some(_) => {
                return Err(
                    Diagnostic::limit(format!("there may be at most {MAX_TESTS} tests")).at(tests.span)
                );
            }
            None => {
                let error = Diagnostic::error("this set of tests is infinite").at(tests.span);
                return Err(error.hint("bound its members' length, as in `len(x) <= 3`"));
            }
        }
        let codec = Codec::new(&table.shape);
        let mut tracks = vec![Vec::new(); codec.width()];
        let members = first_members(&relation, MAX_TESTS, self.solver.meter())?;
        let word = |member| codec.encode(member, &mut tracks).then(|| formats::inputs_of(table, &tracks));
        Ok(members.iter().filter_map(word).collect())
    }
}

fn algorithm(strategy: &Strategy, signature: &Machine) -> Result<Algorithm> {
    let input = |name: &String| {
        let position = signature.inputs.iter().position(|column| *column == [Some(Letter::named(name))]);
        position.map(|position| position as u32).ok_or_else(|| {
            Diagnostic::error(format!("a test has the letter `{name}`, which the target lacks"))
                .hint("a test's letters are separated by spaces")
        })
    };
    Ok(match strategy {
        Strategy::Tree => Algorithm::Tree,
        Strategy::LStar => Algorithm::LStar,
        Strategy::Tests(tests) => Algorithm::Tests(
            tests.iter().map(|test| test.iter().map(input).collect()).collect::<Result<_>>()?,
        ),
    })
}

fn spell_all(machine: &Machine, words: &[Vec<u32>]) -> Vec<String> {
    words.iter().map(|word| spell(machine, word)).collect()
}
