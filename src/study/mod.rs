//! From what a user asks to an answer: requests, their variants, running them, and the estimates.

mod analysis;
mod draft;
mod execute;
mod idle;
mod ladder;
mod request;
mod resolve;
mod stopping;
pub(crate) mod tune;
mod variants;

pub(crate) use analysis::{Analysis, Contrast, ENTRY_EDGE, Standings, TableResult};
pub(crate) use execute::{Controls, play};
pub(crate) use idle::idle_remark;
pub(crate) use ladder::{SKILL_EDGE, Step, without_step};
pub(crate) use request::{Key, Request};
pub(crate) use resolve::Study;

#[cfg(test)]
pub(crate) mod tests;
