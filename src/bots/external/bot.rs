//! Speaks to a program in JSON Lines. `docs/protocol.md` has the protocol.

use super::process::Process;
use super::program::Program;
use crate::bots::{Context, Strategy};
use crate::cards::Action;
use crate::engine::{Actions, Event, Outcome, View};
use crate::error::Result;
use crate::input::quoted;
use crate::notation::{EventLog, deciding_view_json, names_json};
use crate::rules::Rules;
use serde_json::json;
use std::time::Duration;

const PROTOCOL: u64 = 1;

pub(super) struct External {
    program: Program,
    timeout: Duration,
    /// Started with the first game, so that a worker without work starts none.
    process: Option<Process>,
    events: EventLog,
}

impl External {
    pub fn new(program: Program, timeout: Duration) -> Self {
        Self { program, timeout, process: None, events: EventLog::default() }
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
        // 53 bits are exact in every language's JSON numbers.
        let seed = context.next_u64() >> 11;
        let start = json!({"type": "start", "seat": seat, "players": rules.players, "seed": seed, "rules": rules.options.to_json()});
        self.process(context)?.tell(&start);
        Ok(())
    }

    fn wants_events(&self) -> bool {
        true
    }

    fn observe(&mut self, view: &View, event: Event) {
        self.events.observe(view, event);
    }

    fn decide(&mut self, view: &View, legal: Actions, context: &mut Context) -> Result<Action> {
        let question = json!({
            "type": "decide",
            "asks": legal.asks().map(|ask| ask.to_string()),
            "view": deciding_view_json(view),
            "events": self.events.take(Some(view)),
            "legal": names_json(legal.iter()),
        });
        let timeout = self.timeout;
        let process = self.process(context)?;
        let answer = process.ask(&question, timeout, context)?;
        let Some(action) = answer["action"].as_str() else {
            let answer = quoted(&answer.to_string());
            return Err(process.fault(format!(r#"it answered {answer}, not {{"action": "..."}}"#)));
        };
        let chosen = view.rules.ranks.read_action(action).ok().filter(|&action| legal.contains(action));
        chosen.ok_or_else(|| {
            let action = quoted(action);
            process.fault(format!("it chose the illegal action {action}; the legal actions were {legal}"))
        })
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
