//! Texts: endless sequences of words and pauses that hold exactly the words of a target.

use std::collections::VecDeque;
use std::fmt;

use super::adversary::Adversary;
use super::student::Student;
use super::target::Target;
use crate::base::{Meter, Result, Value};
use crate::logic::{Members, Relation, Solver};

/// A word of the target, or none for a pause.
pub type Datum = Option<Value>;

/// How a text goes through its target. In every order each word comes sooner or later.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// Each word once, the least first, then pauses.
    #[default]
    Ascending,
    /// Each word once, shuffled within blocks of growing size.
    Shuffled,
    /// Each word infinitely often: ever longer sweeps from the least word.
    Fat,
    /// Ascending, but with words slipped in wherever one would make the learner change its mind.
    Adversarial,
    /// Each word once, in blocks of growing size, each block from its greatest word down.
    Descending,
    /// Ascending, but the word at this position comes only after [`Order::DELAY`] rounds.
    HeldBack(usize),
    /// Ascending, with ever more pauses before each word.
    Halting,
}

impl Order {
    pub const DELAY: usize = 200;
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Order::Ascending => f.write_str("ascending"),
            Order::Shuffled => f.write_str("shuffled"),
            Order::Fat => f.write_str("fat"),
            Order::Adversarial => f.write_str("adversarial"),
            Order::Descending => f.write_str("blocks descending"),
            Order::HeldBack(position) => write!(f, "word {} held back", position + 1),
            Order::Halting => f.write_str("long pauses"),
        }
    }
}

const FIRST_BLOCK: usize = 8;
const LARGEST_BLOCK: usize = 1 << 12;

pub struct Text {
    /// What comes next.
    queue: VecDeque<Datum>,
    /// What follows the queue for ever, in place of the order.
    cycle: Vec<Datum>,
    order: Order,
    words: Relation,
    rest: Members,
    /// How often the queue has been filled.
    fillings: usize,
    /// How many more words a fat text's sweep takes.
    sweep_left: usize,
    random: fastrand::Rng,
    adversary: Option<Adversary>,
}

impl Text {
    pub fn new(
        solver: &mut Solver,
        student: &Student,
        target: &Target,
        order: Order,
        seed: u64,
    ) -> Result<Text> {
        let is_adversarial = order == Order::Adversarial;
        Ok(Text {
            queue: VecDeque::new(),
            cycle: Vec::new(),
            order,
            words: target.words.clone(),
            rest: target.words.members(),
            fillings: 0,
            sweep_left: 0,
            random: fastrand::Rng::with_seed(seed),
            adversary: is_adversarial.then(|| Adversary::new(solver, student.pupil(), target)).transpose()?,
        })
    }

    pub fn starting_with(self, prefix: &[Datum]) -> Text {
        Text { queue: prefix.iter().cloned().collect(), ..self }
    }

    /// The order goes through these words in place of the whole target.
    pub fn going_through(self, words: Relation) -> Text {
        Text { rest: words.members(), words, ..self }
    }

    /// These data follow for ever in place of the order; pauses, if there are none.
    pub fn repeating(self, mut cycle: Vec<Datum>) -> Text {
        cycle.resize(cycle.len().max(1), None);
        Text { cycle, ..self }
    }

    pub fn next(&mut self, student: &mut Student, meter: &Meter) -> Result<Datum> {
        if self.queue.is_empty() {
            self.fill(student, meter)?;
            self.fillings += 1;
        }
        Ok(self.queue.pop_front().flatten())
    }

    /// Leaves the queue empty for a pause.
    fn fill(&mut self, student: &mut Student, meter: &Meter) -> Result<()> {
        if !self.cycle.is_empty() {
            self.queue.extend(self.cycle.iter().cloned());
            return Ok(());
        }
        if let Some(adversary) = &mut self.adversary {
            self.queue.push_back(adversary.choose(student, &mut self.rest, &mut self.random, meter)?);
            return Ok(());
        }
        let block = (FIRST_BLOCK << self.fillings.min(16)).min(LARGEST_BLOCK);
        match self.order {
            Order::Shuffled => {
                self.take(block, meter)?;
                self.random.shuffle(self.queue.make_contiguous());
            }
            Order::Descending => {
                self.take(block, meter)?;
                self.queue.make_contiguous().reverse();
            }
            Order::HeldBack(position) if self.fillings == 0 => {
                self.take(Order::DELAY + 1, meter)?;
                let held = self.queue.remove(position).flatten();
                self.queue.resize(Order::DELAY, None);
                self.queue.push_back(held);
            }
            Order::Halting => {
                self.queue.resize(FIRST_BLOCK + self.fillings, None);
                self.take(1, meter)?;
            }
            Order::Fat => {
                self.take(self.sweep_left.min(1), meter)?;
                if self.queue.is_empty() {
                    // A sweep lasts half as long as all before it.
                    (self.rest, self.sweep_left) = (self.words.members(), 2 + self.fillings / 2);
                    self.take(1, meter)?;
                }
                self.sweep_left -= 1;
            }
            _ => self.take(1, meter)?,
        }
        Ok(())
    }

    /// Queues the next words, as far as there are any.
    fn take(&mut self, count: usize, meter: &Meter) -> Result<()> {
        for _ in 0..count {
            let Some(word) = self.rest.next(meter)? else { break };
            self.queue.push_back(Some(word));
        }
        Ok(())
    }
}
