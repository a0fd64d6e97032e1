//! The kinds of bot, and how a spec becomes one.

mod kinds;
mod supplies;

pub(crate) use kinds::{AttentionParams, BotKind, COMMON_PARAMS};
pub(crate) use supplies::Supplies;
