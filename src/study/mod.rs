//! From what a user asks to an answer: requests, their variants, running them, and the estimates.

mod analysis;
pub(crate) mod design;
mod draft;
mod execute;
mod idle;
mod ladder;
mod origin;
mod parting;
mod request;
mod resolve;
mod same_bots;
mod search;
mod stopping;
mod telling;
pub(crate) mod tune;
mod values;
mod variants;

pub(crate) use analysis::{Analysis, Contrast, ENTRY_EDGE, Standings, TableResult};
pub(crate) use execute::{Controls, play};
pub(crate) use idle::{governed_by, idle_remark, unused_rule, why_identical};
pub(crate) use ladder::{SKILL_EDGE, Step, step_of, without_step};
pub(crate) use origin::origin_name;
pub(crate) use parting::{Parting, Sampled};
pub(crate) use request::{Key, Request};
pub(crate) use resolve::Study;
pub(crate) use search::Search;
pub(crate) use telling::{Telling, only_game};

#[cfg(test)]
pub(crate) mod tests;
