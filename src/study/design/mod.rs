//! `design`: searches a space of rule sets for those that meet a designer's wishes, and measures the best afresh.

mod execute;
mod figures;
mod outcome;
mod progress;
mod reading;
mod rule_sets;
mod search;
mod searching;
mod spec;
mod trials;
mod wishes;

pub(crate) use execute::Designer;
pub(crate) use figures::{SECOND_STEP, SkillCheck};
pub(crate) use outcome::{Contribution, Demand, Design, Outcome};
pub(crate) use progress::Progress;
pub(crate) use spec::DesignSpec;
pub(crate) use wishes::{Bound, Goal, Quantity, Wish};
