//! Query learning: a DFA, Moore machine or Mealy machine from membership and equivalence queries.
//!
//! A [`Teacher`] answers membership queries and a [`Judge`] equivalence queries. Words are lists of
//! positions in the machine's `inputs`.

mod counterexample;
mod hypothesis;
mod log;
mod model;
mod oracle;
mod process;
mod program;
mod separation;
mod table;
mod testing;
#[cfg(test)]
mod tests;
mod trace;
mod tree;

use crate::base::{Diagnostic, Machine, Meter, Result};
use hypothesis::Hypothesis;
pub use model::{ExactJudge, Model, least_difference};
pub use oracle::Oracle;
pub use program::{Program, ProgramSettings, Protocol};
pub use separation::distinguishing_set;
use table::ObservationTable;
pub use testing::{Tester, Testing};
pub use trace::{Stage, View, spell};
use tree::Tree;

/// Answers membership queries.
pub trait Teacher {
    /// The kind, inputs and outputs so far, as a machine whose states do not matter.
    fn signature(&self) -> &Machine;
    /// Whether one query gives the output after each of its letters. A Mealy machine's must.
    fn answers_every_step(&self) -> bool;
    /// Appends the last output, or the output after each letter. The empty word has one.
    fn answer(&mut self, word: &[u32], outputs: &mut Vec<u32>, meter: &Meter) -> Result<()>;
}

/// Answers equivalence queries.
pub trait Judge {
    /// Whether its yes is a proof, and its counterexamples are the least.
    fn is_exact(&self) -> bool;
    /// A word on whose last output the hypothesis is wrong.
    fn counterexample(&mut self, hypothesis: &Machine, oracle: &mut Oracle) -> Result<Option<Vec<u32>>>;
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Algorithm {
    /// A discrimination tree.
    #[default]
    Tree,
    /// Angluin's observation table.
    LStar,
    /// States are told apart by these words, and no equivalence query is asked.
    Tests(Vec<Vec<u32>>),
}

impl Algorithm {
    pub fn name(&self) -> &'static str {
        match self {
            Algorithm::Tree => "tree",
            Algorithm::LStar => "lstar",
            Algorithm::Tests(_) => "tests",
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub algorithm: Algorithm,
    /// Whether to keep each hypothesis's [`Stage`].
    pub trace: bool,
    /// Learning stops with an error when a hypothesis has more states.
    pub max_states: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Learnt {
    /// Minimal, and numbered breadth first.
    pub machine: Machine,
    /// The distinct words that the teacher was asked.
    pub membership_queries: u64,
    /// The letters in those words.
    pub symbols: u64,
    /// With the final yes.
    pub equivalence_queries: u64,
    pub stages: Vec<Stage>,
}

/// What the table and the tree have in common.
trait Learner {
    fn hypothesis(&self) -> &Hypothesis;
    /// Gives every transition a target. `credit` is how many more equivalence queries may be spent
    /// without finding a state.
    fn close(&mut self, credit: usize, oracle: &mut Oracle) -> Result<()>;
    /// Changes the hypothesis until it is right on `word`.
    fn refine(&mut self, word: &[u32], oracle: &mut Oracle) -> Result<()>;
    fn view(&self, oracle: &mut Oracle) -> Result<View>;
}

/// Learns the teacher's machine.
///
/// ```
/// use foal::base::Meter;
/// use foal::learning::active::{ExactJudge, Model, Settings, learn};
///
/// let meter = Meter::default();
/// let dot = "digraph { __start0 -> p; p [shape=doublecircle]; p -> q -> r -> p [label=a] }";
/// let target = foal::formats::read_machine("three.dot".as_ref(), dot, &meter)?;
/// let (mut teacher, mut judge) = (Model::new(&target, false), ExactJudge::new(&target));
/// assert_eq!(learn(&mut teacher, &mut judge, &Settings::default(), &meter)?.machine, target);
/// # Ok::<(), foal::base::Diagnostic>(())
/// ```
pub fn learn(
    teacher: &mut dyn Teacher,
    judge: &mut dyn Judge,
    settings: &Settings,
    meter: &Meter,
) -> Result<Learnt> {
    let oracle = &mut Oracle::new(teacher, meter);
    let hypothesis = Hypothesis::new(settings.max_states, oracle)?;
    let mut learner: Box<dyn Learner> = match &settings.algorithm {
        Algorithm::Tree => Box::new(Tree::new(hypothesis, judge.is_exact(), oracle)?),
        Algorithm::LStar => Box::new(ObservationTable::angluin(hypothesis, oracle)?),
        Algorithm::Tests(tests) => Box::new(ObservationTable::new(hypothesis, tests.clone(), oracle)?),
    };
    let (mut equivalence_queries, mut stages) = (0, Vec::new());
    loop {
        // One state may be the dead one, which is not counted.
        let credit = learner.hypothesis().state_count().saturating_sub(equivalence_queries + 2);
        learner.close(credit, oracle)?;
        let machine = &learner.hypothesis().machine;
        let membership_queries = oracle.queries();
        let mut word = None;
        if !matches!(settings.algorithm, Algorithm::Tests(_)) {
            equivalence_queries += 1;
            word = judge.counterexample(machine, oracle)?;
        }
        if let Some(word) = word.as_mut().filter(|_| !judge.is_exact()) {
            counterexample::shorten(word, machine, oracle)?;
        }
        if settings.trace {
            let states = machine.size();
            let has_dead_state = states < machine.state_count();
            let view = (states <= trace::MAX_STATES_SHOWN).then(|| learner.view(oracle)).transpose()?;
            let counterexample = word.as_ref().map(|word| spell(machine, word));
            stages.push(Stage { states, has_dead_state, membership_queries, view, counterexample });
        }
        let Some(word) = word else { break };
        if oracle.output(Oracle::ROOT, &word)? == machine.output(&word) {
            return Err(Diagnostic::error(format!("{} is not a counterexample", spell(machine, &word))));
        }
        learner.refine(&word, oracle)?;
    }
    let machine =
        Machine { outputs: oracle.signature().outputs.clone(), ..learner.hypothesis().machine.clone() };
    // An exact yes proves the hypothesis minimal, since the teacher's answers tell all its states apart.
    let is_minimal = equivalence_queries > 0 && judge.is_exact();
    let classes = if is_minimal {
        (0..machine.state_count() as u32).collect()
    } else {
        separation::classes(&machine, meter)?
    };
    Ok(Learnt {
        machine: separation::quotient(&machine, &classes),
        membership_queries: oracle.queries(),
        symbols: oracle.symbols(),
        equivalence_queries: equivalence_queries as u64,
        stages,
    })
}
