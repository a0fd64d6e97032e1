//! Writes a game as a record.

use super::RECORD_FORMAT;
use super::json::state_json;
use crate::cards::{Card, Choice};
use crate::engine::{Event, Legal, State};
use crate::rules::Rules;
use std::fmt::Display;
use std::io::Write;

/// Collects one game. It keeps its buffers from game to game.
#[derive(Default)]
pub(crate) struct Recorder {
    cards: Vec<Card>,
    decisions: Vec<(usize, Legal, Choice)>,
    caught: Vec<(u32, usize)>,
}

impl Recorder {
    /// How every record that this program writes begins.
    pub const SIGNATURE: &str = r#"{"generator":"unolab","#;

    pub fn clear(&mut self) {
        self.cards.clear();
        self.decisions.clear();
        self.caught.clear();
    }

    pub fn event(&mut self, state: &State, event: Event) {
        match event {
            Event::Opened { card } | Event::Drew { card: Some(card), .. } => self.cards.push(card),
            Event::Caught { seat } => self.caught.push((state.public.turns, seat)),
            _ => {}
        }
    }

    pub fn decision(&mut self, seat: usize, legal: Legal, choice: Choice) {
        self.decisions.push((seat, legal, choice));
    }

    /// Appends one line. `heading` is JSON fields that include `name` and `rules`.
    pub fn write(&self, out: &mut Vec<u8>, heading: impl Display, rules: &Rules, state: &State) {
        let (start, limit) = (Self::SIGNATURE, rules.options.max_turns.turns);
        let mut heading = heading.to_string();
        // A match that ended within the first limit is the same game under it, and so has the same record.
        if rules.options.has_rising_limit() && state.public.end.is_some() && state.public.turns <= limit {
            heading = heading.replace(r#""max_turns":"auto""#, &format!(r#""max_turns":{limit}"#));
        }
        // Writing to a `Vec` cannot fail.
        _ = write!(out, r#"{start}"format":{RECORD_FORMAT},"players":{},{heading},"cards":"#, rules.players);
        write_list(out, &self.cards, |out, card| _ = write!(out, r#""{card}""#));
        out.extend(br#","decisions":"#);
        write_list(out, &self.decisions, |out, &(seat, legal, choice)| {
            let legal = legal.named_by(rules.ranks);
            _ = write!(out, r#"{{"seat":{seat},"legal":"#);
            write_list(out, legal.iter(), |out, action| _ = write!(out, r#""{action}""#));
            _ = write!(out, r#","action":"{}"}}"#, legal.action(choice));
        });
        out.extend(br#","caught":"#);
        write_list(out, &self.caught, |out, (turn, seat)| _ = write!(out, "[{turn},{seat}]"));
        _ = writeln!(out, r#","state":{}}}"#, state_json(rules, state));
    }
}

fn write_list<T>(
    out: &mut Vec<u8>,
    items: impl IntoIterator<Item = T>,
    write_item: impl Fn(&mut Vec<u8>, T),
) {
    out.push(b'[');
    for (position, item) in items.into_iter().enumerate() {
        if position > 0 {
            out.push(b',');
        }
        write_item(out, item);
    }
    out.push(b']');
}
