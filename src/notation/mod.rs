//! Games as text: records, their replay, a transcript in words, and JSON for external bots.

mod json;
mod origin;
mod people;
mod record;
mod recorder;
mod replay;
mod sights;
mod story;

pub(crate) use json::{EventLog, deciding_view_json, names_json, view_json};
pub(crate) use origin::{Calls, GameChance, Origin};
#[cfg(any(test, feature = "browser"))]
pub(crate) use people::PERSON;
pub(crate) use people::{ForcedMove, People, TERMINAL_USER};
pub(crate) use record::{Caught, Record, RecordFile};
pub(crate) use recorder::{Heading, Recorder};
pub(crate) use replay::{replay, replay_to, replay_with_calls};
pub(crate) use sights::read_sights;
pub(crate) use story::{Paint, Story};

/// The version of the record format that is written. Every older one is still read.
const RECORD_FORMAT: u32 = 1;
