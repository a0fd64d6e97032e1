//! Games that can wait: for the caller, or for a function that is asked about many of them at once.

mod asking;
mod lanes;
mod live_game;
mod play;
pub(crate) mod prefetch;
mod tape;

pub(crate) use asking::{ask, ask_functions};
pub(crate) use lanes::{Fixtures, Lanes, picked};
pub(crate) use live_game::{Bookmark, Lineup, LiveGame, MOST_PROGRAMS, Seated};
pub(crate) use play::{Play, Recall, unheard};
pub(crate) use tape::Tape;
