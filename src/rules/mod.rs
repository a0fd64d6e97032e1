//! Rule options and presets, and their compiled form for one table size.

mod changes;
mod compiled;
mod effect;
mod look;
mod naming;
mod options;
mod presets;
mod ranks;
mod reaction;
mod reading;
mod refusals;
mod remarks;
pub(crate) mod script;
mod scripted;
mod trains;
mod turn_limit;
mod value;
mod writing;

pub(crate) use changes::Change;
pub use compiled::Rules;
pub use effect::Effect;
pub(crate) use effect::{AttackKind, EffectKind, MOST_DRAWN};
#[cfg(any(test, feature = "browser"))]
pub(crate) use look::Look;
pub(crate) use options::*;
pub(crate) use presets::PRESETS;
pub(crate) use ranks::{RankOptions, WildColor};
pub(crate) use reaction::{Direction, Hop, Reaction, Rung};
#[cfg(any(test, feature = "browser"))]
pub(crate) use reading::field_of;
pub(crate) use reading::setting_of;
pub(crate) use turn_limit::TurnLimit;
pub(crate) use value::unknown_in_rules;
#[cfg(test)]
pub(crate) use value::{OptionValue, Span};

#[cfg(test)]
pub(crate) mod arbitrary;
#[cfg(test)]
mod tests;
