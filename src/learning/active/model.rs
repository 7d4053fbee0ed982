//! A known machine as teacher and judge.

use super::{Judge, Oracle, Teacher};
use crate::base::{Machine, MachineKind, Meter, Result};

/// Answers membership queries by running a machine.
pub struct Model<'a> {
    machine: &'a Machine,
    every_step: bool,
}

impl Model<'_> {
    /// A Mealy machine answers every step in any case.
    pub fn new(machine: &Machine, every_step: bool) -> Model<'_> {
        Model { machine, every_step: every_step || machine.kind == MachineKind::Mealy }
    }
}

impl Teacher for Model<'_> {
    fn signature(&self) -> &Machine {
        self.machine
    }

    fn answers_every_step(&self) -> bool {
        self.every_step
    }

    fn answer(&mut self, word: &[u32], outputs: &mut Vec<u32>, _: &Meter) -> Result<()> {
        if !self.every_step || word.is_empty() {
            outputs.push(self.machine.output(word));
            return Ok(());
        }
        let mut state = 0;
        outputs.extend(word.iter().map(|&letter| {
            let output;
            (state, output) = self.machine.step(state, letter);
            output
        }));
        Ok(())
    }
}

/// Answers equivalence queries with the least counterexample, and its output.
pub struct ExactJudge<'a> {
    target: &'a Machine,
}

impl ExactJudge<'_> {
    pub fn new(target: &Machine) -> ExactJudge<'_> {
        ExactJudge { target }
    }
}

impl Judge for ExactJudge<'_> {
    fn is_exact(&self) -> bool {
        true
    }

    fn counterexample(&mut self, hypothesis: &Machine, oracle: &mut Oracle) -> Result<Option<Vec<u32>>> {
        let word = least_difference(self.target, hypothesis, oracle.meter())?;
        if let Some(word) = &word {
            oracle.tell(word, self.target.output(word))?;
        }
        Ok(word)
    }
}

/// The least word on which two machines of one signature differ.
///
/// Hopcroft and Karp's union-find test, breadth first, in almost linear time. A pair that is skipped is linked
/// by pairs that smaller words reach, so the least difference never passes through it.
pub fn least_difference(left: &Machine, right: &Machine, meter: &Meter) -> Result<Option<Vec<u32>>> {
    if left.first_output() != right.first_output() {
        return Ok(Some(Vec::new()));
    }
    let (width, offset) = (left.inputs.len(), left.state_count() as u32);
    let is_mealy = left.kind == MachineKind::Mealy;
    let mut leaders: Vec<u32> = (0..offset + right.state_count() as u32).collect();
    leaders[offset as usize] = 0;
    // Each pair of states, with the pair and the letter that led to it.
    let mut pairs = Vec::with_capacity(leaders.len());
    pairs.push((0, 0, 0, 0));
    meter.tick(leaders.len())?;
    let mut current = 0;
    while let Some(&(p, q, _, _)) = pairs.get(current) {
        meter.tick(5 * width)?;
        let (row_p, row_q) = (left.transition(p, 0), right.transition(q, 0));
        let successors = left.next[row_p..][..width].iter().zip(&right.next[row_q..][..width]);
        for (letter, (&p, &q)) in successors.enumerate() {
            let mut differs = is_mealy && left.emitted[row_p + letter] != right.emitted[row_q + letter];
            if leaders[(offset + q) as usize] != leaders[p as usize] {
                let (a, b) = (leader(&mut leaders, p), leader(&mut leaders, offset + q));
                if a != b {
                    differs |= !is_mealy && left.emitted[p as usize] != right.emitted[q as usize];
                    leaders[b as usize] = a;
                    pairs.push((p, q, current as u32, letter as u32));
                }
            }
            if differs {
                let path = std::iter::successors(Some(current), |&pair| Some(pairs[pair].2 as usize));
                let mut word = vec![letter as u32];
                word.extend(path.take_while(|&pair| pair != 0).map(|pair| pairs[pair].3));
                word.reverse();
                return Ok(Some(word));
            }
        }
        current += 1;
    }
    Ok(None)
}

#[inline]
fn leader(leaders: &mut [u32], mut state: u32) -> u32 {
    while leaders[state as usize] != state {
        leaders[state as usize] = leaders[leaders[state as usize] as usize];
        state = leaders[state as usize];
    }
    state
}
