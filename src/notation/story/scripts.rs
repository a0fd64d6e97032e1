//! The events of scripts, in words.

use super::{Sight, Story};
use crate::cards::Card;
use crate::engine::{Attack, Event};
use crate::input::counted;
use crate::rules::Rules;
use crate::rules::script::{Question, Source};

impl Story<'_> {
    /// What the scripts before and after a turn do.
    pub(super) fn turn_scripts(rules: &Rules) -> impl Iterator<Item = String> {
        let all = [(Source::BeforeTurn, "Before"), (Source::AfterTurn, "After")];
        all.into_iter().filter(|(source, _)| rules.options.script(*source).is_some()).map(|(source, when)| {
            format!(
                "{when} each turn, where \"you\" is the seat whose turn it is: {}",
                rules.options.in_words(source).trim_end_matches('.')
            )
        })
    }

    /// For an event that handles one card of a list: the event with that card left out, and the card if it is seen.
    pub(super) fn without_card(event: Event) -> Option<(Event, Option<Card>)> {
        Some(match event {
            Event::Showed { seat, card, .. } => {
                (Event::Showed { seat, card: Card::FILLER, copy: 0 }, Some(card))
            }
            Event::ShowedTo { seat, to, card, .. } => {
                (Event::ShowedTo { seat, to, card: None, copy: None }, card)
            }
            Event::Saw { seat, holder, card, .. } => {
                (Event::Saw { seat, holder, card: Card::FILLER, copy: 0 }, Some(card))
            }
            Event::Gave { seat, to, card } => (Event::Gave { seat, to, card: None }, card),
            Event::Took { seat, from, card } => (Event::Took { seat, from, card: None }, card),
            Event::Revealed { card } => (Event::Revealed { card: Card::FILLER }, Some(card)),
            _ => return None,
        })
    }

    /// Whether the transcript leaves it out.
    pub(super) fn is_silent(event: Event) -> bool {
        matches!(
            event,
            Event::Listed { .. }
                | Event::Measured { .. }
                | Event::Tested { .. }
                | Event::PortionBegan { .. }
                | Event::ScriptBegan { .. }
                | Event::Received { .. }
                | Event::AttackChanged {
                    attack: Some(Attack::Pickup | Attack::Roulette | Attack::Skip { .. })
                }
        )
    }

    pub(super) fn tell_of_script(&mut self, sight: &Sight, event: Event) {
        let words = || sight.instruction.map_or(Question::default(), |it| self.rules.options.question_of(it));
        let option =
            |number: usize| words().options.get(number - 1).map_or(String::new(), |it| format!(" ({it})"));
        let (seat, deed) = match event {
            Event::WentOut { seat, place } => (seat, format!("goes out in place {place}")),
            Event::Chose { seat, option: number, .. } => {
                (seat, format!("chooses option {number}{}", option(number)))
            }
            Event::ChoseSeat { seat, target } if seat == target => (seat, "chooses itself".into()),
            Event::ChoseSeat { seat, target } => (seat, format!("chooses {}", self.as_object(target))),
            Event::Picked { seat, color } => (seat, format!("picks {}", self.color_name(color))),
            Event::Showed { seat, .. } => (seat, "shows".into()),
            Event::ShowedTo { seat, to, .. } => (
                seat,
                format!("shows {}", Vec::from_iter(to.iter().map(|seat| self.as_object(seat))).join(" and ")),
            ),
            Event::Saw { seat, holder, .. } => {
                (seat, format!("looks at {} and sees", self.as_object(holder)))
            }
            Event::Gave { seat, to, .. } => (seat, format!("gives {}", self.as_object(to))),
            Event::Took { seat, from, .. } => (seat, format!("takes from {}", self.as_object(from))),
            Event::PlaysNext { seat } => (seat, "will play next".into()),
            Event::WillMiss { seat, turns } => (seat, format!("will miss {}", counted(turns.into(), "turn"))),
            Event::Missed { seat } => (seat, "misses this turn".into()),
            Event::GotTerms { seat, .. } => (seat, words().terms),
            Event::Counted { seat, counter, value } => {
                (seat, format!("has its counter {} at {value}", self.rules.options.counters[counter].0))
            }
            _ => {
                let sentence = match event {
                    Event::Rolled { option: number, .. } => {
                        format!("Chance takes option {number}{}", option(number))
                    }
                    Event::RolledSeat { target } => format!("Chance picks {}", self.as_object(target)),
                    Event::Revealed { .. } => "The draw pile shows".into(),
                    Event::Repeated { rank } => {
                        format!("The effect of {} is repeated", self.rules.options.card_title(rank.name()))
                    }
                    Event::AttackChanged { attack: Some(Attack::Draw { cards }) } => {
                        format!("The attack is now a draw of {cards}")
                    }
                    Event::AttackChanged { attack: None } => "The attack is canceled".into(),
                    _ => return,
                };
                self.sentence(&sentence);
                return self.begin_list(event);
            }
        };
        self.says(seat, &deed);
        self.begin_list(event);
    }

    fn begin_list(&mut self, event: Event) {
        match Self::without_card(event) {
            Some((_, Some(card))) => self.text += &format!(" {}", self.card_name(card)),
            Some((_, None)) => self.hidden_cards = 1,
            None => {}
        }
    }
}
