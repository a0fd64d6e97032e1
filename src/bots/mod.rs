//! The [`Strategy`] trait, the built-in bots and the one registry of their names and parameters.

mod controller;
pub(crate) mod external;
mod files;
mod greedy;
pub(crate) mod info_state;
pub(crate) mod info_states;
mod location;
mod mcts;
pub(crate) mod network;
mod params;
mod policy;
mod random;
pub(crate) mod registry;
mod shipped;
mod spec;
mod strategy;
mod tempo;

pub(crate) use controller::Controller;
pub(crate) use external::Log;
pub(crate) use greedy::{Greedy, Weights};
pub(crate) use info_state::{Attribute, InfoState as Evidence};
pub(crate) use info_states::InfoStates as EvidenceBySeat;
pub(crate) use params::Param;
pub(crate) use policy::{Never, Policy};
pub(crate) use random::random as choose_at_random;
pub(crate) use registry::{Brain, COMMON_PARAMS, Factory, Kind, Maker, Supplies};
pub(crate) use shipped::{ALIASES, GENERAL_NETWORK, STRATEGIES};
pub(crate) use spec::{BotSpec, consent_for};
pub use strategy::{Advice, Context, Strategy};

#[cfg(any(test, feature = "bench"))]
pub(crate) use mcts::{Beliefs, Determinizer, Mcts, Tuning, search};

#[cfg(test)]
mod tests;
