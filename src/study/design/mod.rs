//! `design`: searches a space of rule sets for those that meet a designer's constraints, and compares the best afresh.

mod constraints;
mod execute;
mod progress;
mod quantity;
mod reading;
mod results;
mod rule_sets;
mod search;
mod searching;
mod skill_check;
mod sought;
mod spec;
mod stages;

pub(crate) use constraints::{Bound, Goal};
pub(crate) use execute::Designer;
pub(crate) use progress::Progress;
pub(crate) use quantity::Quantity;
pub(crate) use results::{ConstraintCheck, Design, DesignResults};
pub(crate) use skill_check::SkillCheck;
pub(crate) use spec::DesignSpec;
pub(crate) use stages::SECOND_STEP;
