//! The observation table: a state is known by its answers to a list of suffixes, the table's columns.
//!
//! With fixed columns this needs membership queries alone. Adding a column for each counterexample makes
//! it Angluin's L*, in Rivest and Schapire's form, whose table is always consistent.

use rustc_hash::FxHashMap;

use super::hypothesis::Hypothesis;
use super::oracle::{Oracle, Place};
use super::trace::{View, spell, spell_observation};
use super::{Learner, counterexample};
use crate::base::Result;

pub struct ObservationTable {
    hypothesis: Hypothesis,
    columns: Vec<Vec<u32>>,
    /// A number for each row's beginning, from that of one cell less and the cell. The empty row is 0.
    row_numbers: FxHashMap<(u32, u32), u32>,
    /// For each state, and for each transition, the number of its row and how many cells that covers.
    state_rows: Vec<(u32, usize)>,
    transition_rows: Vec<(u32, usize)>,
}

impl ObservationTable {
    /// Starts from the columns that show a state's own outputs.
    pub fn angluin(hypothesis: Hypothesis, oracle: &mut Oracle) -> Result<ObservationTable> {
        let letters = (0..hypothesis.width() as u32).map(|letter| vec![letter]);
        let columns = if hypothesis.is_mealy() { letters.collect() } else { vec![Vec::new()] };
        ObservationTable::new(hypothesis, columns, oracle)
    }

    pub fn new(
        hypothesis: Hypothesis,
        columns: Vec<Vec<u32>>,
        oracle: &mut Oracle,
    ) -> Result<ObservationTable> {
        let (row_numbers, state_rows, transition_rows) = Default::default();
        let mut table = ObservationTable { hypothesis, columns, row_numbers, state_rows, transition_rows };
        table.fill(oracle)?;
        Ok(table)
    }

    /// Fills in every cell. A transition whose row no state has leads to a new state.
    fn fill(&mut self, oracle: &mut Oracle) -> Result<()> {
        let mut states = FxHashMap::default();
        self.state_rows.resize(self.hypothesis.state_count(), (0, 0));
        for state in 0..self.hypothesis.state_count() {
            self.state_rows[state] =
                self.extended(self.state_rows[state], self.hypothesis.access[state], oracle)?;
            states.insert(self.state_rows[state], state as u32);
        }
        let mut transition = 0;
        while let Some(&place) = self.hypothesis.places.get(transition) {
            self.transition_rows.resize(self.hypothesis.places.len(), (0, 0));
            let row = self.extended(self.transition_rows[transition], place, oracle)?;
            self.transition_rows[transition] = row;
            let target = *states.entry(row).or_insert(self.state_rows.len() as u32);
            if target as usize == self.state_rows.len() {
                self.state_rows.push(row);
                self.hypothesis.promote(transition, oracle)?;
            }
            self.hypothesis.connect(transition, target, oracle)?;
            transition += 1;
        }
        Ok(())
    }

    fn extended(
        &mut self,
        (mut row, cells): (u32, usize),
        place: Place,
        oracle: &mut Oracle,
    ) -> Result<(u32, usize)> {
        for column in &self.columns[cells..] {
            let fresh = self.row_numbers.len() as u32 + 1;
            row = *self.row_numbers.entry((row, oracle.observe(place, column)?)).or_insert(fresh);
        }
        Ok((row, self.columns.len()))
    }
}

impl Learner for ObservationTable {
    fn hypothesis(&self) -> &Hypothesis {
        &self.hypothesis
    }

    /// The table is closed whenever it changes.
    fn close(&mut self, _credit: usize, _oracle: &mut Oracle) -> Result<()> {
        Ok(())
    }

    fn refine(&mut self, word: &[u32], oracle: &mut Oracle) -> Result<()> {
        while !self.hypothesis.is_right_on(word, oracle)? {
            let (_, suffix) = counterexample::fault(&self.hypothesis, word, oracle)?;
            self.columns.push(suffix.to_vec());
            self.fill(oracle)?;
        }
        Ok(())
    }

    fn view(&self, oracle: &mut Oracle) -> Result<View> {
        let Hypothesis { machine, access, places, .. } = &self.hypothesis;
        let mut row = |place: Place, state: u32| {
            let mut cells = vec![spell(machine, &oracle.word(place))];
            for column in &self.columns {
                cells.push(spell_observation(place, column, oracle)?);
            }
            cells.push(state.to_string());
            Ok(cells)
        };
        let states = (0..).zip(access).map(|(state, &place)| row(place, state)).collect::<Result<_>>()?;
        let others = (0..places.len()).filter(|&transition| !self.hypothesis.is_access(transition));
        let successors =
            others.map(|other| row(places[other], machine.next[other])).collect::<Result<_>>()?;
        let columns = self.columns.iter().map(|column| spell(machine, column)).collect();
        Ok(View::Table { columns, states, successors })
    }
}
