//! One game that is recorded however far it gets, for a table with a person at it.

use super::extras::{Extras, Occupant};
use super::loops::play_with_everything;
use super::worker_state::{Habits, WorkerState};
use super::{OnFault, Player};
use crate::engine::State;
use crate::error::Result;
use crate::notation::Recorder;
use crate::random::Seed;
use crate::rules::Rules;
use crate::stats::Counters;
use serde_json::{Value as Json, json};
use std::sync::atomic::AtomicBool;

/// Plays the first deal of a seed with one player in each seat. `save` gets the record so far before each
/// question to the person, and when the game ends or stops.
pub(crate) fn play_interactively(
    seated: &[Player],
    rules: &Rules,
    seed: u64,
    cancel: &AtomicBool,
    save: &dyn Fn(Vec<u8>) -> Result<()>,
) -> Result<()> {
    let bots: Json = seated.iter().map(|player| player.label.as_str()).collect();
    let (name, options) = (json!(format!("seed {seed}, game 0")), rules.options.to_json());
    let save = |recorder: &Recorder, state: &State| {
        let mut record = Vec::new();
        let heading = format_args!(r#""name":{name},"game":0,"bots":{bots},"rules":{options}"#);
        recorder.write(&mut record, heading, rules, state);
        save(record)
    };
    let mut worker_state = WorkerState::new();
    worker_state.prepare(Seed::for_play(seed).deal(0), seated.iter().map(Habits::of), true);
    let mut extras = Extras::new(Some(Recorder::default()), OnFault::Stop, cancel);
    extras.autosave = Some(&save);
    let occupants = seated.iter().enumerate().map(|(instance, player)| Occupant { player, instance });
    extras.occupants.extend(occupants);
    let played = play_with_everything(rules, &mut worker_state, &mut Counters::new(), &mut extras);
    let is_dealt = !worker_state.state.played.as_slice().is_empty();
    extras
        .recorder
        .iter()
        .filter(|_| is_dealt)
        .try_for_each(|recorder| save(recorder, &worker_state.state))?;
    played.map(drop)
}
