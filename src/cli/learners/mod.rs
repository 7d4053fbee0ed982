//! Learners in the limit on the command line: the options of runs, their results, and `foal feed`.

pub mod analysis;
mod feed;
pub mod json;
pub mod run;
pub mod verification;

use clap::{Args, ValueEnum};
pub use feed::FeedArguments;

use crate::learning::limit::{Datum, Order, RunOptions};

#[derive(Args)]
#[command(next_help_heading = "Runs of learners")]
pub struct RunArguments {
    /// How a text goes through its target, after any listed data
    #[arg(long, global = true, value_enum, default_value_t = OrderName::Ascending)]
    order: OrderName,
    /// The seed of a shuffled or adversarial text, and of a program's random tests
    #[arg(long, global = true, value_name = "N", default_value_t = RunOptions::default().seed)]
    seed: u64,
    /// The most rounds of a run; it stops sooner once it is locked
    #[arg(long, global = true, value_name = "N", default_value_t = RunOptions::default().rounds)]
    rounds: u64,
    /// Show every round of a run, and every hypothesis of a query learner
    #[arg(long, global = true)]
    trace: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum OrderName {
    /// Each word once, the least first
    Ascending,
    /// Each word once, shuffled within blocks of growing size
    Shuffled,
    /// Each word infinitely often
    Fat,
    /// With words slipped in that make the learner change its mind
    Adversarial,
}

impl RunArguments {
    pub fn options(&self) -> RunOptions {
        let order = match self.order {
            OrderName::Ascending => Order::Ascending,
            OrderName::Shuffled => Order::Shuffled,
            OrderName::Fat => Order::Fat,
            OrderName::Adversarial => Order::Adversarial,
        };
        RunOptions { order, seed: self.seed, rounds: self.rounds, trace: self.trace }
    }
}

fn datum(datum: &Datum) -> String {
    datum.as_ref().map_or("#".to_owned(), ToString::to_string)
}

/// As `text` and `repeat` take it.
fn list(data: &[Datum]) -> String {
    format!("[{}]", data.iter().map(datum).collect::<Vec<_>>().join(", "))
}
