//! From what a user asks to an answer: requests, their variants, running them, and the estimates.

mod analysis;
pub(crate) mod benchmark;
pub(crate) mod calibration;
pub(crate) mod design;
mod divergence;
mod draft;
mod execute;
mod finder;
mod idle;
mod key;
mod ladder;
mod origin;
mod request;
mod resolve;
mod same_bots;
mod side_tables;
mod standings;
mod stopping;
mod transcript;
pub(crate) mod tune;
mod values;
mod variants;

pub(crate) use analysis::{Analysis, ENTRY_EDGE, TableResult};
pub(crate) use divergence::{Example, Sampled, Scene, changed_ranks};
pub(crate) use execute::{Controls, play, play_here};
pub(crate) use finder::GameFinder;
pub(crate) use idle::{idle_remark, unused_rule, why_identical};
pub(crate) use key::{COMMANDS, DESIGN, Key};
pub(crate) use ladder::{SKILL_EDGE, Step, step_of, without_step};
pub(crate) use origin::origin_name;
pub use request::Request;
pub(crate) use resolve::Study;
pub(crate) use standings::{Matchup, Standings};
pub(crate) use transcript::{Transcript, only_game};

#[cfg(test)]
pub(crate) mod tests;
