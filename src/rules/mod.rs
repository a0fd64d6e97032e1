//! Rule options and presets, and their compiled form for one table size.

mod changes;
mod compiled;
mod effect;
mod options;
mod presets;
mod reaction;
mod trains;
mod value;

pub(crate) use changes::Change;
pub use compiled::Rules;
pub(crate) use compiled::{MAX_SEATS, Matching, OPEN_COLOR, SEAT_SLOTS};
pub use effect::Effect;
pub(crate) use options::*;
pub(crate) use presets::PRESETS;
pub(crate) use reaction::{AttackKind, BACKWARD, Hop, Reaction};

#[cfg(test)]
pub(crate) mod arbitrary;
#[cfg(test)]
mod tests;
