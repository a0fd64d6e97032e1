//! The kinds of bot, and how a spec becomes one.

mod kinds;
mod supplies;

pub(crate) use kinds::{BotKind, COMMON_PARAMS, CommonParams};
pub(crate) use supplies::Supplies;
