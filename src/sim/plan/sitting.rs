//! One game that is recorded however far it gets, for a table with a person at it.

use super::Player;
use crate::error::Result;
use crate::notation::Recorder;
use crate::random::Seed;
use crate::rules::Rules;
use crate::sim::OnFault;
use crate::sim::extras::{Extras, Occupant};
use crate::sim::loops::play_with_everything;
use crate::sim::workbench::{Habits, Workbench};
use crate::stats::Counters;
use serde_json::{Value as Json, json};
use std::sync::atomic::AtomicBool;

impl Player {
    /// Plays the first deal of a seed with one player in each seat. If one of them fails or gives up, the
    /// record stops at that decision; it is empty if no card was dealt.
    pub fn play_together(
        seated: &[Self],
        rules: &Rules,
        seed: u64,
        cancel: &AtomicBool,
        record: &mut Vec<u8>,
    ) -> Result<()> {
        let mut bench = Workbench::new();
        bench.prepare(Seed::for_play(seed).deal(0), seated.iter().map(Habits::of), true);
        let mut extras = Extras::new(Some(Recorder::default()), OnFault::Stop, cancel);
        extras
            .occupants
            .extend(seated.iter().enumerate().map(|(instance, player)| Occupant { player, instance }));
        let played = play_with_everything(rules, &mut bench, &mut Counters::new(), &mut extras);
        if let Some(recorder) = extras.recorder.filter(|_| !bench.state.played.as_slice().is_empty()) {
            let bots: Json = seated.iter().map(|player| player.label.as_str()).collect();
            let (name, options) = (json!(format!("seed {seed}, game 0")), rules.options.to_json());
            let heading = format_args!(r#""name":{name},"game":0,"bots":{bots},"rules":{options}"#);
            recorder.write(record, heading, rules, &bench.state);
        }
        played.map(drop)
    }
}
