//! Small learned networks: a policy that rates actions, and an estimate of the chance to win.

mod early;
mod evaluator;
mod file;
mod forecasts;
pub(crate) mod general;
mod groups;
mod numbers;
mod output;
mod shortcuts;

pub(crate) use evaluator::{Evaluator, Scratch};
pub(crate) use file::Network;
pub(crate) use numbers::{NARROW, add, logistic, softmax};
pub(crate) use output::Wanted;
pub(crate) use shortcuts::Shortcuts;
