//! What can be decided about a learner or a family.

mod ambiguity;
mod bounds;
mod family;
mod habits;
mod resources;

pub use bounds::Bound;
pub use family::{Constant, FamilyAnalysis, Property, Telltale, clique_start};
pub use habits::Habit;
pub(super) use habits::is_consistent_and_conservative;
pub use resources::Resources;

use crate::base::Result;
use crate::ir::Pupil;
use crate::logic::Solver;

/// The result of `analyze` for a learner.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LearnerAnalysis {
    pub learner: String,
    /// Its class in the terms of the theory, as a phrase.
    pub class: String,
    pub resources: Resources,
    /// Whether, once there is a datum, there is always a hypothesis and it holds all data so far.
    pub consistent: Habit,
    /// Whether it gives up a hypothesis only when that lacks a datum.
    pub conservative: Habit,
}

/// Finds a learner's class and resources, and whether it is consistent and conservative on its family.
pub fn analyze_learner(solver: &mut Solver, pupil: &Pupil) -> Result<LearnerAnalysis> {
    let (resources, class) = match pupil {
        Pupil::Automatic(learner) => {
            let resources = Resources::of(solver, learner)?;
            let class = resources.class();
            (resources, class)
        }
        Pupil::SetDriven(_) => (Resources::default(), "a set-driven learner, which is not automatic".into()),
    };
    let [consistent, conservative] = habits::examine(solver, pupil)?;
    Ok(LearnerAnalysis { learner: pupil.name(), class, resources, consistent, conservative })
}
