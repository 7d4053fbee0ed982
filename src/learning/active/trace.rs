//! What a learner shows of its work, and how words and answers are spelt.

use super::oracle::{Oracle, Place};
use crate::base::{Column, Diagnostic, Machine, MachineKind, Result};

/// A larger hypothesis's table or tree is left out of the trace.
pub const MAX_STATES_SHOWN: usize = 24;

/// One hypothesis.
#[derive(Clone, Debug)]
pub struct Stage {
    /// Without a dead state.
    pub states: usize,
    pub has_dead_state: bool,
    /// How many had been asked when it was complete.
    pub membership_queries: u64,
    pub view: Option<View>,
    /// None for the last.
    pub counterexample: Option<String>,
}

#[derive(Clone, Debug)]
pub enum View {
    /// A row is a word, its answer in each column, and its state.
    Table { columns: Vec<String>, states: Vec<Vec<String>>, successors: Vec<Vec<String>> },
    /// The nodes in preorder, each with its depth.
    Tree(Vec<(usize, String)>),
}

/// A word as a literal, with a column such as `<0,_>` for each letter of a relation.
pub fn spell(machine: &Machine, word: &[u32]) -> String {
    let column = |column: &Column| match &column[..] {
        [Some(letter)] => letter.to_string(),
        _ => {
            let parts: Vec<String> =
                column.iter().map(|letter| letter.map_or("_".into(), |l| l.name())).collect();
            format!("<{}>", parts.join(","))
        }
    };
    format!("\"{}\"", word.iter().map(|&letter| column(&machine.inputs[letter as usize])).collect::<String>())
}

/// What was observed of a word and a suffix that have been asked.
pub fn spell_observation(prefix: Place, suffix: &[u32], oracle: &mut Oracle) -> Result<String> {
    let outputs = oracle.observation(prefix, suffix)?;
    let machine = oracle.signature();
    Ok(names(machine, &outputs).join(if machine.kind == MachineKind::Dfa { "" } else { " " }))
}

fn names<'a>(machine: &'a Machine, outputs: &[u32]) -> Vec<&'a str> {
    outputs.iter().map(|&output| machine.outputs.get(output as usize).map_or("?", String::as_str)).collect()
}

/// Two words with their answers, which cannot both be right, one above the other.
pub fn contradiction(machine: &Machine, before: (&[u32], &[u32]), now: (&[u32], &[u32])) -> Diagnostic {
    let words = [spell(machine, before.0), spell(machine, now.0)];
    let width = words[1].chars().count();
    Diagnostic::error(format!("the answers for {} contradict each other", words[0]))
        .note(format!("before: {:width$}  gave  {}", words[0], names(machine, before.1).join(" ")))
        .note(format!("now:    {:width$}  gave  {}", words[1], names(machine, now.1).join(" ")))
        .hint("the program must start afresh on each word, and answer the same each time")
}
