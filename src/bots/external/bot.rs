//! Speaks to a program in JSON Lines. `docs/protocol.md` has the protocol.

use super::process::Process;
use super::program::Program;
use crate::bots::encoding::{Encoding, Memory};
use crate::bots::{Context, Strategy, seed_for_user};
use crate::cards::Action;
use crate::engine::{Actions, Event, Outcome, Pending, View};
use crate::error::Result;
use crate::input::quoted;
use crate::notation::{EventLog, deciding_view_json, names_json};
use crate::rules::Rules;
use serde_json::{Value as Json, json};
use std::time::Duration;

const PROTOCOL: u64 = 1;

pub(super) struct External {
    program: Program,
    timeout: Duration,
    /// Started with the first game, so that a worker without work starts none.
    process: Option<Process>,
    events: EventLog,
    /// If the program wants observations: their version, and what they are made of in this game.
    version: Option<u32>,
    observed: Option<(Encoding, Memory)>,
}

impl External {
    pub fn new(program: Program, timeout: Duration, version: Option<u32>) -> Self {
        Self { program, timeout, process: None, events: EventLog::default(), version, observed: None }
    }

    fn process(&mut self, context: &Context) -> Result<&mut Process> {
        if let Some(process) = self.process.take() {
            return Ok(self.process.insert(process));
        }
        let mut process = Process::start(&self.program)?;
        let greeting = json!({"type": "hello", "protocol": PROTOCOL});
        // A tight limit for a move should not rule out an interpreter that is slow to start.
        let answer = process.ask(&greeting, self.timeout.max(Duration::from_secs(10)), context)?;
        if answer["protocol"] != PROTOCOL {
            let answer = quoted(&answer.to_string());
            return Err(process
                .fault(format!(r#"it answered the hello with {answer}, not {{"protocol": {PROTOCOL}}}"#)));
        }
        Ok(self.process.insert(process))
    }
}

impl Strategy for External {
    fn start_game(&mut self, rules: &Rules, seat: usize, context: &mut Context) -> Result<()> {
        self.events = EventLog::default();
        self.observed = self.version.map(|version| (Encoding::of(rules, version), Memory::new(rules.ranks)));
        let seed = seed_for_user(context.stream);
        let mut start = json!({"type": "start", "seat": seat, "players": rules.players, "seed": seed, "rules": rules.options.to_json()});
        self.version.into_iter().for_each(|version| start["encoding"] = version.into());
        self.process(context)?.tell(&start);
        Ok(())
    }

    fn wants_events(&self) -> bool {
        true
    }

    fn observe(&mut self, view: &View, event: Event) {
        self.events.observe(view, event);
        self.observed.iter_mut().for_each(|(_, memory)| memory.hear(view, event));
    }

    fn decide(&mut self, view: &View, legal: Actions, context: &mut Context) -> Result<Action> {
        let mut question = json!({
            "type": "decide",
            "asks": legal.asks().map(|ask| ask.to_string()),
            "view": deciding_view_json(view),
            "events": self.events.take(Some(view)),
            "legal": names_json(legal.iter()),
        });
        let pending = Pending { legal: legal.legal, seat: view.seat as u8 };
        if let Some((encoding, memory)) = &self.observed {
            let (mut observation, mut mask) =
                (vec![0; encoding.features().len()], vec![false; encoding.actions().len()]);
            encoding.observe(view, memory, Some(legal.legal), &mut observation);
            encoding.write_mask(Some(pending), &mut mask);
            (question["observation"], question["action_mask"]) = (observation.into(), mask.into());
        }
        let timeout = self.timeout;
        let answer = self.process(context)?.ask(&question, timeout, context)?;
        let chosen = match (&answer["action"], &self.observed) {
            (Json::String(name), _) => {
                let action = view.rules.ranks.read_action(name).ok().filter(|&action| legal.contains(action));
                action.ok_or_else(|| {
                    format!("it chose the illegal action {}; the legal actions were {legal}", quoted(name))
                })
            }
            (number, Some((encoding, _))) if let Some(number) = number.as_i64() => encoding
                .require(pending, number)
                .map(|choice| legal.action(choice))
                .map_err(|it| it.to_string()),
            (Json::Number(_), None) => {
                Err("it answered with a number, which needs `encoding = 1` in its strategy file".into())
            }
            _ => Err(format!(r#"it answered {}, not {{"action": "..."}}"#, quoted(&answer.to_string()))),
        };
        chosen.or_else(|fault| Err(self.process(context)?.fault(fault)))
    }

    fn end_game(&mut self, outcome: Outcome, context: &mut Context) -> Result<()> {
        let events = self.events.take(None);
        let mut end =
            json!({"type": "end", "end": outcome.end.name(), "winner": outcome.winner, "events": events});
        if !outcome.places.is_empty() {
            end["places"] = json!(outcome.places);
        }
        self.process(context)?.tell(&end);
        Ok(())
    }
}
