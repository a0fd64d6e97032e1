//! Positions and actions as numbers, for the networks that users train.

mod actions;
mod features;
mod memory;
mod setup;

pub use actions::Encoding;
pub(crate) use memory::Memory;
pub use setup::Setup;
