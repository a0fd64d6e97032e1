//! `design`: searches a space of rule sets for those that meet a designer's wishes, and measures the best afresh.

mod brief;
mod execute;
mod outcome;
mod reading;
mod rule_sets;
mod search;
mod trials;
mod wishes;

pub(crate) use brief::Brief;
pub(crate) use execute::{Designer, Progress};
pub(crate) use outcome::{Contribution, Demand, Design, Outcome, SECOND_STEP, SkillCheck};
pub(crate) use reading::Commission;
pub(crate) use wishes::{Bound, Goal, Quantity, Wish};
