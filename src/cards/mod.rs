//! Cards, sets of them, hands and piles: small types with no rules in them.
//!
//! A [`Card`] or [`Rank`] is what is printed, and means the same under any rules. A `Face` or `RankSlot` is
//! its place in one deck, which indexes tables. Only this module knows how places map to bits.

mod action;
mod card;
mod choices;
mod color;
mod deck_ranks;
mod face;
mod face_table;
mod faces;
mod hand;
mod pile;
mod seat_list;
mod seats;
mod spelling;

pub use action::Action;
pub use card::{Card, Rank};
pub(crate) use choices::{Choice, Choices};
pub use color::Color;
pub(crate) use color::Colors;
pub(crate) use deck_ranks::DeckRanks;
pub(crate) use face::{Face, RankSlot, Scope, Target};
pub(crate) use face_table::FaceTable;
pub(crate) use faces::Faces;
pub use hand::Hand;
pub(crate) use pile::{MOST_CARDS, Pile};
pub use seat_list::SeatList;
pub(crate) use seats::{MAX_SEATS, SEAT_SLOTS, Seats};
pub(crate) use spelling::{built_in_rank, name_clash};
