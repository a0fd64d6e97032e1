//! Cards, hands and piles: small types with no rules in them.

mod card;
mod hand;
pub(crate) mod mask;
mod pile;

pub use card::{Card, Color, Rank};
pub use hand::Hand;
pub(crate) use pile::Pile;
