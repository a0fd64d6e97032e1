//! Games as text: records, their replay, a transcript in words, and JSON for external bots.

mod json;
mod origin;
mod record;
mod recorder;
mod replay;
mod sights;
mod story;

pub(crate) use json::{EventLog, deciding_view_json, names_json, view_json};
pub(crate) use origin::{Calls, GameChance, Origin};
pub(crate) use record::{Caught, Record, RecordFile};
pub(crate) use recorder::{Heading, Recorder};
pub(crate) use replay::{replay, replay_to};
pub(crate) use sights::read_sights;
pub(crate) use story::Story;

/// The version of the record format that is written. Every older one is still read.
const RECORD_FORMAT: u32 = 1;
