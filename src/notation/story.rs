//! Tells a game in words.

use crate::cards::{Card, Rank};
use crate::engine::{Actions, Attack, DrawReason, End, Event, State};
use crate::rules::{Effect, Rules};

/// Builds the telling, a line for each turn, from a game's events.
pub(crate) struct Story<'a> {
    rules: &'a Rules,
    text: String,
    last: Option<Event>,
    /// The seat that the current sentence is about.
    subject: Option<usize>,
    backward: u32,
}

impl<'a> Story<'a> {
    pub fn new(rules: &'a Rules) -> Self {
        Self { rules, text: String::new(), last: None, subject: None, backward: 0 }
    }

    pub fn event(&mut self, state: &State, event: Event) {
        match (self.last, event) {
            (
                Some(Event::Drew { seat: same, reason: same_reason, .. }),
                Event::Drew { seat, card: Some(card), reason },
            ) if (same, same_reason) == (seat, reason) => {
                self.text += &format!(", {}", card_name(card));
            }
            (Some(Event::Played { .. }), Event::Played { card, .. }) => {
                self.text += &format!(", {}", card_name(card))
            }
            (last, _) => {
                match last {
                    Some(Event::Played { card, .. }) => self.explain(card),
                    Some(Event::Draws { seat })
                        if !matches!(event, Event::Drew { .. } | Event::Reshuffled) =>
                    {
                        self.says(seat, "finds no card to draw");
                    }
                    _ => {}
                }
                self.tell(state, event);
            }
        }
        self.last = Some(event);
    }

    fn tell(&mut self, state: &State, event: Event) {
        match event {
            Event::Opened { card } => self.line(&format!("The opening card is {}", card_name(card))),
            Event::Turn { seat } => self.begin_turn(state, seat),
            Event::Draws { .. } | Event::Drew { card: None, .. } => {}
            Event::Drew { seat, card: Some(card), reason: DrawReason::Deal } => {
                self.line(&format!("Seat {seat} is dealt {}", card_name(card)));
            }
            Event::Drew { seat, card: Some(card), .. } => {
                self.says(seat, &format!("draws {}", card_name(card)))
            }
            Event::Played { seat, card } => self.says(seat, &format!("plays {}", card_name(card))),
            Event::Named { seat, color } => self.says(seat, &format!("names {color}")),
            Event::Accepted { seat, attack: Attack::Skip { .. } } => self.says(seat, "is skipped"),
            Event::Accepted { seat, attack: Attack::Draw { .. } } => self.says(seat, "takes it"),
            Event::Accepted { seat, attack: Attack::Pickup } => {
                self.says(seat, &format!("picks up {}", cards(state.public.discards_size.into())));
            }
            Event::Challenged { seat, guilty: true, .. } => self.says(seat, "challenges and is right"),
            Event::Challenged { seat, .. } => {
                self.says(seat, "challenges and is wrong, which costs two more")
            }
            Event::Discarded { seat, card } => self.says(seat, &format!("discards {}", card_name(card))),
            Event::Swapped { seat, other } => self.says(seat, &format!("swaps hands with seat {other}")),
            Event::Rotated => self.sentence("Every hand passes to the next seat"),
            Event::Reshuffled => self.sentence("The play pile is shuffled into a new draw pile"),
            Event::Caught { seat } => self.says(seat, "is caught not calling UNO"),
            Event::Left { seat } => self.says(seat, "leaves the table"),
            Event::Joined { seat } => self.says(seat, "joins the table"),
        }
    }

    fn begin_turn(&mut self, state: &State, seat: usize) {
        let table = &state.public;
        if std::mem::replace(&mut self.backward, table.backward) != table.backward {
            self.sentence("The direction changes");
        }
        self.line(&format!("{:>4}. Seat {seat} ({})", table.turns, cards(table.size(seat).into())));
        (self.subject, self.last) = (Some(seat), None);
        match table.attack() {
            Some(Attack::Draw { cards }) => self.text += &format!(", facing a draw of {cards},"),
            Some(Attack::Pickup) => self.text += ", facing the discard pile,",
            Some(Attack::Skip { left: 1, .. }) => self.text += ", facing a skip,",
            Some(Attack::Skip { left, .. }) => self.text += &format!(", facing {left} skips,"),
            None => {}
        }
    }

    /// Names an effect that is not the one printed on the card.
    fn explain(&mut self, card: Card) {
        let effect = self.rules.effect(card.rank());
        if effect != crate::rules::Options::default().effects[card.rank().index()] {
            let name = if effect == Effect::None {
                "no effect".into()
            } else {
                effect.to_string().replace('_', " ")
            };
            self.text += &format!(" ({name})");
        }
    }

    fn says(&mut self, seat: usize, deed: &str) {
        if self.subject == Some(seat) {
            let joint = if matches!(self.last, Some(Event::Turn { .. } | Event::Draws { .. })) {
                ""
            } else {
                ", then"
            };
            let joint = if self.text.ends_with("takes it") { " and" } else { joint };
            self.text += &format!("{joint} {deed}");
        } else {
            self.sentence(&format!("Seat {seat} {deed}"));
            self.subject = Some(seat);
        }
    }

    fn sentence(&mut self, words: &str) {
        if self.text.ends_with("card)") || self.text.ends_with("cards)") {
            self.text += " must draw";
        }
        self.text += &format!(". {words}");
        self.subject = None;
    }

    fn line(&mut self, words: &str) {
        self.text += if self.text.is_empty() { "" } else { ".\n" };
        self.text += words;
        self.subject = None;
    }

    /// The whole telling; with the final state, also how the game ended.
    pub fn finish(mut self, state: Option<&State>) -> String {
        if let Some(state) = state {
            if let Some(Event::Draws { seat }) = self.last {
                self.says(seat, "finds no card to draw");
            } else if let Some(Event::Turn { seat }) = self.last {
                self.says(seat, "is to move");
            }
            let (table, pending) = (&state.public, state.pending);
            let ending = match table.end {
                Some(End::Won) => {
                    format!("Seat {} wins and scores {} points", table.seat, state.points(self.rules))
                }
                Some(End::Stalemate) => "Nobody could draw for a whole round: stalemate".into(),
                Some(End::TurnLimit) => "The turn limit ends the game without a winner".into(),
                None => {
                    let legal = Actions { phase: pending.phase, bits: pending.legal };
                    format!("The record stops here. Seat {} must choose from: {legal}", pending.seat)
                }
            };
            self.line(&ending);
        }
        self.text + "."
    }
}

fn cards(count: usize) -> String {
    format!("{count} card{}", if count == 1 { "" } else { "s" })
}

fn card_name(card: Card) -> String {
    match (card.color(), card.rank()) {
        (Some(color), Rank::DRAW2) => format!("{color} +2"),
        (Some(color), rank) => format!("{color} {rank}"),
        (None, Rank::WILD4) => "wild +4".into(),
        (None, _) => "wild".into(),
    }
}
