//! The [`Strategy`] trait, the built-in bots and the one registry of their names and parameters.

mod agent;
mod arena;
mod controller;
pub(crate) mod encoding;
mod evidence;
mod evidence_by_seat;
pub(crate) mod external;
mod files;
mod function;
mod greedy;
mod location;
mod mcts;
pub(crate) mod network;
mod params;
mod policy;
mod random;
pub(crate) mod registry;
mod room;
mod seat_chance;
mod shipped;
mod spec;
mod strategy;
mod tempo;
mod trial;

pub(crate) use agent::Agent;
pub(crate) use arena::{Arena, Clocks, Matchup};
pub(crate) use controller::Controller;
pub(crate) use evidence::Evidence;
pub(crate) use evidence_by_seat::EvidenceBySeat;
pub(crate) use external::Log;
pub use function::{Answers, BotFunction, Decisions, FunctionBot, FunctionOptions, Position, Slot, Slots};
pub(crate) use greedy::{Greedy, Weights};
pub(crate) use mcts::Believer;
pub(crate) use params::Param;
pub(crate) use policy::{Never, Policy};
pub(crate) use random::random as choose_at_random;
pub(crate) use registry::{BotKind, COMMON_PARAMS, Supplies};
pub(crate) use room::Attribute;
pub(crate) use shipped::{ALIASES, GENERAL_NETWORK, GENERAL_NETWORKS, STRATEGIES};
pub(crate) use spec::{BotSpec, consent_for, has_function};
pub(crate) use strategy::seed_for_user;
pub use strategy::{Advice, Context, Strategy};

#[cfg(any(test, feature = "bench"))]
pub(crate) use mcts::{Mcts, Tuning, search};

#[cfg(test)]
mod tests;
