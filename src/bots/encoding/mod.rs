//! Positions and actions as numbers, for the networks that users train.

mod actions;
mod features;
mod general;
mod memory;
mod rule_features;
mod setup;
mod versions;

pub use actions::Encoding;
pub(crate) use memory::Memory;
pub use setup::Setup;
