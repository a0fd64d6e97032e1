//! The one engine: a resumable state machine that knows no bot and no statistic, and does no I/O.
//!
//! The stages of a turn are `#[inline(always)]`: they must land inside the callers that are
//! compiled for each kind of CPU, where the jumps between them also become direct.

mod action;
mod attack;
mod event;
mod free_turn;
mod game;
mod hand_effects;
mod host;
mod legal;
mod mechanic;
mod opening;
mod play;
mod seats;
mod state;
mod turn;
mod view;

pub(crate) use action::{ACCEPT, CHALLENGE, DRAW, PASS};
pub use action::{Action, Actions};
pub use event::{Attack, DrawReason, End, Event, Outcome};
pub use game::Game;
pub(crate) use host::{Chance, Dealer, Host};
pub(crate) use mechanic::Mechanic;
pub(crate) use state::{Phase, Public, Run, State};
pub use view::View;

#[cfg(test)]
pub(crate) mod tests;
