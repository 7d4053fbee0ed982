//! The comparisons that are made for each generated program.

use foal::automata::{Determiniser, Representation, Settings, Strategy};
use foal::base::{Budget, Limits, Result, Span, Value};
use foal::driver::{Purpose, Session, Summary};
use foal::ir::{Binder, Claim, Set, StatementKind, Subject, Term, TermKind, Var};
use foal::logic::Solver;
use foal::plain::{Answer, Listing, Plain, Unsettled};

use super::Tally;
use super::generator::program;

/// The counted work after which a statement is given up as too large for a test.
const WORK: u64 = 30_000_000;

/// What the engine says about a statement.
#[derive(Clone, Debug, PartialEq)]
pub enum Finding {
    Witness(Option<Vec<Value>>),
    Value(Option<Value>),
    Set(Summary),
}

impl Finding {
    /// As text, in which values no longer differ by the numerations of their enum.
    fn printed(&self) -> String {
        let printed = |values: &[Value]| Value::Tuple(values.into()).to_string();
        match self {
            Finding::Witness(values) => values.as_deref().map_or("no witness".into(), printed),
            Finding::Value(value) => printed(value.as_slice()),
            Finding::Set(Summary { size, first, states }) => format!("{size:?} {} {states}", printed(first)),
        }
    }
}

pub fn of_the_plain_evaluator(seed: u64, tally: &mut Tally) {
    let text = program(seed, 0, false);
    let statements = load(&text);
    for (index, (statement, found)) in statements.iter().zip(findings(&statements, solver(seed))).enumerate()
    {
        let Some(found) = found else {
            tally.too_large += 1;
            continue;
        };
        let expected = match (statement, &found) {
            (StatementKind::Check { claim, .. }, Finding::Witness(witness)) => {
                let (Claim::Example(binders, formula) | Claim::Counterexample(binders, formula)) = claim
                else {
                    unreachable!("every check starts with a quantifier")
                };
                least(binders, formula, witness.as_deref()).map(Finding::Witness)
            }
            (StatementKind::Show(Subject::Term(term)), _) => plain().value(term).map(Finding::Value),
            (StatementKind::Show(Subject::Set(set, _)), Finding::Set(summary)) => {
                completed(&mut plain(), set, summary).map(Finding::Set)
            }
            _ => unreachable!("no other statement is generated"),
        };
        tally.expect(&found, expected, || format!("statement {index} of\n{text}"));
    }
}

/// Frees the binders of the first `check`, and runs what is directly in its body on values for them.
pub fn on_inputs(seed: u64, tally: &mut Tally) {
    let text = program(seed, 0, false);
    let StatementKind::Check {
        claim: Claim::Example(binders, formula) | Claim::Counterexample(binders, formula),
        ..
    } = &load(&text)[0]
    else {
        unreachable!("the first statement is a check")
    };
    let inputs: Vec<Var> = binders.iter().map(|binder| binder.var.clone()).collect();
    let mut random = fastrand::Rng::with_seed(seed);
    let mut sample = |var: &Var| {
        let all = Set::all(var.shape.clone(), Span::default());
        let listed =
            [3, 2, 1, 0].into_iter().find_map(|horizon| Plain::new(3000, horizon).listing(&all).ok());
        let members = listed.expect("few values have length 0").members;
        (0..8).map(|_| members[random.usize(..members.len())].clone()).collect::<Vec<_>>()
    };
    let columns: Vec<Vec<Value>> = inputs.iter().map(&mut sample).collect();
    let rows: Vec<Vec<Value>> =
        (0..8).map(|row| columns.iter().map(|own| own[row].clone()).collect()).collect();
    let given = |row: &[Value]| {
        let mut plain = plain();
        inputs.iter().zip(row).for_each(|(var, value)| plain.bind(var, value.clone()));
        plain
    };
    let terms = parts(formula, &inputs);
    let done = solver(seed).attempt(WORK, |solver| {
        let place = |span: Span, row: &[Value]| {
            format!("`{}` at {row:?} in\n{text}", text.get(span.range()).unwrap_or(""))
        };
        let mut test = solver.test(&inputs, formula)?;
        for row in &rows {
            tally.expect(&test.holds(row), given(row).holds(formula), || place(formula.span, row));
        }
        for term in terms.iter().take(3) {
            let mut evaluator = solver.evaluator(&inputs, term)?;
            for row in &rows {
                tally.expect(&evaluator.apply(row), given(row).value(term), || place(term.span, row));
            }
        }
        Ok(())
    });
    tally.too_large += usize::from(done.expect("no limit is set").is_none());
}

pub fn of_other_spellings(seed: u64, tally: &mut Tally) {
    let is_mirrored = seed % 2 == 1;
    let texts = [program(seed, 0, false), program(seed, 1, is_mirrored)];
    let [mut first, mut second] =
        texts.each_ref().map(|text| findings(&load(text), Solver::new(Budget::default())));
    for finding in first.iter_mut().chain(&mut second) {
        if let Some(Finding::Set(summary)) = finding
            && is_mirrored
        {
            summary.states = 0;
        }
    }
    tally.expect_same(&first, &second, || texts.join("\nagainst\n"));
}

pub fn of_other_settings(text: &str, tally: &mut Tally) {
    let statements = load(text);
    let usual = findings(&statements, Solver::new(Budget::default()));
    for (settings, threads) in variations() {
        let solver = Solver::with_settings(Budget::new(Limits { threads, ..Limits::default() }), settings);
        let other = findings(&statements, solver);
        tally.expect_same(&usual, &other, || format!("{settings:?} on {threads} threads, in\n{text}"));
    }
}

/// Each choice of the engine, with a number of threads.
fn variations() -> Vec<(Settings, usize)> {
    use Determiniser::{DoubleReversal, Forward, GuessAndVerify, Race};
    let usual = Settings::default();
    let mut all =
        vec![(Settings { hopcroft_only: true, ..usual }, 1), (Settings { determiniser: Race, ..usual }, 2)];
    for representation in [Representation::Dense, Representation::Diagram] {
        for determiniser in [Forward, DoubleReversal, GuessAndVerify] {
            all.push((Settings { representation, determiniser, ..usual }, 1));
        }
    }
    all.push((Settings { determiniser: Race, ..usual }, 1));
    all.push((Settings { always_slices: true, ..usual }, 1));
    for strategy in [
        Strategy::Race,
        Strategy::Compile,
        Strategy::OtherDirection,
        Strategy::SmallValues,
        Strategy::LongBounds,
    ] {
        all.push((Settings { strategy, ..usual }, 1));
    }
    all.push((Settings { strategy: Strategy::Race, determiniser: Race, ..usual }, 2));
    all
}

/// The usual solver for half of the seeds, and each of the others in turn.
pub fn solver(seed: u64) -> Solver {
    let all = variations();
    let (settings, threads) =
        all.get(seed as usize % (2 * all.len())).copied().unwrap_or((Settings::default(), 1));
    Solver::with_settings(Budget::new(Limits { threads, ..Limits::default() }), settings)
}

pub fn load(text: &str) -> Vec<StatementKind> {
    let mut session = Session::default();
    let source = session.sources.add("generated.foal", text);
    let program = session.load(&source, Purpose::Run).unwrap_or_else(|errors| {
        panic!("{}in\n{text}", foal::cli::render(&errors[0], &session.sources, false));
    });
    program.statements.into_iter().map(|statement| statement.kind).collect()
}

/// None for a statement that is too large.
pub fn findings(statements: &[StatementKind], mut solver: Solver) -> Vec<Option<Finding>> {
    let attempt =
        |statement| solver.attempt(WORK, |solver| finding(statement, solver)).expect("no limit is set");
    statements.iter().map(attempt).collect()
}

fn finding(statement: &StatementKind, solver: &mut Solver) -> Result<Finding> {
    Ok(match statement {
        StatementKind::Check {
            claim: Claim::Example(binders, body) | Claim::Counterexample(binders, body),
            ..
        } => Finding::Witness(solver.witness(binders, body)?),
        StatementKind::Show(Subject::Term(term)) => Finding::Value(solver.value(term)?),
        StatementKind::Show(Subject::Set(set, _)) => {
            Finding::Set(Summary::of(&solver.relation(set)?, solver.meter())?)
        }
        _ => unreachable!("no other statement is generated"),
    })
}

fn plain() -> Plain {
    Plain::new(200_000, 2)
}

/// The least witness. One that lies beyond the horizon is taken from the engine, if it is a witness.
fn least(binders: &[Binder], formula: &Term, claimed: Option<&[Value]>) -> Answer<Option<Vec<Value>>> {
    if claimed.is_some_and(|values| plain().satisfies(binders, values, formula) == Ok(false)) {
        return Ok(None);
    }
    let Listing { members, is_whole } =
        plain().listing(&Set::comprehension(binders.to_vec(), formula.clone(), formula.span))?;
    match members.into_iter().next() {
        Some(least) if binders.len() == 1 => Ok(Some(vec![least])),
        Some(least) => Ok(Some(least.parts().to_vec())),
        None if is_whole => Ok(None),
        None => Err(Unsettled),
    }
}

/// The summary of a set. What lies beyond the horizon is taken from the engine, as far as it is right.
fn completed(plain: &mut Plain, set: &Set, claimed: &Summary) -> Answer<Summary> {
    let Listing { members: mut first, is_whole } = plain.listing(set)?;
    let count = first.len().into();
    first.truncate(Summary::SHOWN);
    if is_whole {
        return Ok(Summary { size: Some(count), first, states: claimed.states });
    }
    for later in claimed.first.iter().skip(first.len()) {
        if first.last().is_none_or(|last| set.element.compare(last, later).is_lt())
            && plain.contains(set, later)?
        {
            first.push(later.clone());
        }
    }
    Ok(Summary { size: claimed.size.clone().map(|size| size.max(count)), first, states: claimed.states })
}

/// The compound terms inside a formula that mention inputs and no other variable.
fn parts(formula: &Term, inputs: &[Var]) -> Vec<Term> {
    let is_open = |free: &[Var]| !free.is_empty() && free.iter().all(|var| inputs.contains(var));
    let (mut pending, mut terms) = (vec![formula], Vec::new());
    while let Some(term) = pending.pop() {
        let is_dull =
            matches!(term.kind, TermKind::Var(_) | TermKind::Not(_) | TermKind::And(_) | TermKind::Or(_));
        if is_open(&term.free) && !is_dull && term.shape != foal::base::Shape::Int {
            terms.push(term.clone());
        }
        pending.extend(term.kind.operands().0);
    }
    terms.sort_by_key(|term| term.shape == foal::base::Shape::Bool);
    terms
}

impl Tally {
    pub fn expect<T: PartialEq + std::fmt::Debug>(
        &mut self,
        found: &T,
        expected: Answer<T>,
        place: impl Fn() -> String,
    ) {
        match expected {
            Ok(expected) => {
                assert!(*found == expected, "found {found:?}\nexpected {expected:?}\nfor {}", place());
                self.compared += 1;
            }
            Err(Unsettled) => self.unsettled += 1,
        }
    }

    fn expect_same(
        &mut self,
        first: &[Option<Finding>],
        second: &[Option<Finding>],
        place: impl Fn() -> String,
    ) {
        for (index, pair) in first.iter().zip(second).enumerate() {
            match pair {
                (Some(a), Some(b)) => {
                    self.expect(&b.printed(), Ok(a.printed()), || format!("statement {index} of {}", place()))
                }
                _ => self.too_large += 1,
            }
        }
    }
}
