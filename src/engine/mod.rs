//! The one engine: a resumable state machine that knows no bot and no statistic, and does no I/O.
//!
//! The stages of a turn are `#[inline(always)]`: they must land inside the callers that are
//! compiled for each kind of CPU, where the jumps between them also become direct, and where
//! all that the host's `Scope` rules out is dropped. The largest are not inlined in debug builds, to spare the compiler.

mod attack;
mod card_move;
mod determinization;
mod drawing;
mod effects;
mod event;
mod free_turn;
mod game;
mod host;
mod info_state;
mod jump_in;
mod legal;
mod mechanic;
mod opening;
mod outcome;
mod places;
mod play;
mod question;
mod reconstruction;
mod ring;
mod rounds;
mod script;
mod scripting;
mod seats;
mod sight;
mod standing;
mod state;
mod stepping;
mod tracking;
mod turn;
mod view;

pub(crate) use card_move::{CardMove, Zone};
pub(crate) use determinization::Determinizer;
pub use event::{Attack, DrawReason, End, Event, ScriptKind};
pub use game::Game;
use host::is_scripted;
pub(crate) use host::{Attention, Chance, Dealer, Host, Luck, Pick};
pub(crate) use info_state::{InfoState, ONLOOKER};
pub(crate) use mechanic::Mechanic;
pub use outcome::Outcome;
pub use question::{Actions, Ask};
pub(crate) use question::{Legal, Phase};
pub(crate) use reconstruction::{Reconstruction, Until};
pub(crate) use scripting::{Scripting, Secrets, Terms};
pub(crate) use sight::Sight;
pub(crate) use standing::Standing;
pub(crate) use state::{Pending, PlayShape, Public, State};
pub(crate) use stepping::Listener;
pub(crate) use tracking::InfoStates;
pub use view::View;

#[cfg(test)]
pub(crate) mod tests;
