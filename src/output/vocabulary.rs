//! What each measure and mechanic is called, and how much the findings make of it.

use super::names::Nouns;
use super::numbers::Style;
use crate::input::fold;
use crate::rules::Options;
use crate::stats::{Metric, Unit, stands_out};
use crate::study::{Analysis, ENTRY_EDGE, SKILL_EDGE, Step, step_of, without_step};

/// The measures that are no metrics, with their plain names and definitions.
#[rustfmt::skip]
const OTHER_MEASURES: [(&str, Unit, &str, &str); 5] = [
    (ENTRY_EDGE, Unit::Edge, "first bot's advantage", "How much more often than its fair share the bot that is named first wins."),
    ("finish_rate", Unit::Rate, "games finished", "The share of games that somebody wins."),
    ("deck_size", Unit::Plain, "size of the deck", "How many cards the deck has."),
    ("opening_value_max", Unit::Edge, "opening value of the strongest card", "The most that being dealt one card adds to the chance to win."),
    ("changes", Unit::Plain, "changes", "How many settings differ from the starting rules."),
];

const MECHANICS: [(&str, &str); 34] = [
    ("skip_stack", "stacking a skip"),
    ("draw_stack", "stacking a draw"),
    ("pickup_stack", "stacking a pickup"),
    ("deflect", "deflecting an attack"),
    ("skip_reverse", "reversing a skip"),
    ("wild_cancel", "canceling an attack with a wild"),
    ("challenge", "challenging a +4"),
    ("set", "adding a card to a set"),
    ("train", "adding a card to a train"),
    ("draw_by_choice", "drawing while able to play"),
    ("shed", "shedding a card"),
    ("jump_in", "jumping in"),
    ("reverse_draw", "playing a reversing draw card"),
    ("aim_draw", "choosing who draws"),
    ("all_draw", "making everyone else draw"),
    ("discard_color", "playing a card that discards a color"),
    ("shuffle_hands", "shuffling all hands"),
    ("roulette", "playing a roulette"),
    ("answer", "answering with a card that has its own rule for it"),
    ("script", "playing a card that has a script"),
    ("draw_taken", "taking a draw attack"),
    ("skip_taken", "taking a skip attack"),
    ("pickup", "picking up the discard pile"),
    ("swap", "swapping hands"),
    ("rotate", "passing all hands on"),
    ("challenge_won", "winning a challenge"),
    ("uno_caught", "being caught not calling UNO"),
    ("reshuffle", "reshuffling the play pile"),
    ("leave", "leaving the table"),
    ("join", "joining the table"),
    ("knockout", "being knocked out"),
    ("roulette_taken", "drawing for a roulette"),
    ("color_discarded", "discarding a color"),
    ("turn_missed", "missing a turn"),
];

const ORDINALS: [&str; 10] =
    ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];

pub(super) fn ordinal(entry: usize) -> &'static str {
    ORDINALS[entry % ORDINALS.len()]
}

pub(super) fn mechanic_in_words(name: &str) -> &str {
    MECHANICS.iter().find(|(known, _)| *known == name).map_or(name, |(_, words)| words)
}

/// The metric or mechanic that a report calls so.
pub(crate) fn key_called(plain_name: &str) -> Option<&'static str> {
    let wanted = fold(plain_name).replace("match", "game");
    let mut all = Metric::all().map(|metric| (metric.name, metric.plain_name)).chain(MECHANICS);
    all.find(|(_, name)| fold(name) == wanted).map(|(key, _)| key)
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Emphasis {
    /// It repeats another measure, or would mislead.
    Untold,
    /// It goes with the game's length, or restates what the cards do, so that it is only in tables.
    Echo,
    Told,
    /// It answers a designer's first questions, so it has a column and a chart even where it does not change.
    Headline,
}

impl Emphasis {
    pub fn of(analysis: &Analysis, key: &str) -> Self {
        let (tables, first) = (|| analysis.tables.iter(), &analysis.tables[0]);
        let only_if = |is_told: bool, emphasis| if is_told { emphasis } else { Self::Untold };
        // The first bot is news only if it differs from the others somewhere.
        let has_unequal_bots = || tables().any(|table| table.has_unequal_bots());
        // A maximum grows with the rounds that it is taken over.
        let has_same_rounds =
            || !tables().filter_map(|it| it.measure("rounds_mean")).any(|it| stands_out(it.p_adjusted, 1));
        match without_step(key) {
            "turns_mean" | "minutes_mean" | "rounds_mean" | "knockouts_mean" | "first_out_wait_mean" => {
                Self::Headline
            }
            "win_rate_0" => {
                only_if(has_unequal_bots() && first.measure(ENTRY_EDGE).is_none(), Self::Headline)
            }
            ENTRY_EDGE => only_if(has_unequal_bots(), Self::Headline),
            "first_seat_edge" => {
                only_if(!tables().any(|it| analysis.confounds_seats_with_bots(it)), Self::Headline)
            }
            SKILL_EDGE if analysis.has_skill_forfeits => Self::Untold,
            SKILL_EDGE => {
                only_if(Step::all(first.spec.variant).iter().any(|it| it.edge == key), Self::Headline)
            }
            "longest_wait_mean" => only_if(has_same_rounds(), Self::Headline),
            "largest_attack_mean" | "largest_hand_mean" => only_if(has_same_rounds(), Self::Echo),
            "halfway_leader_edge" | "halfway_last_edge" => {
                only_if(tables().any(|it| it.estimate(key).value.is_some()), Self::Told)
            }
            "stalemate_rate" | "turn_limit_rate" => {
                only_if(tables().flat_map(|it| it.estimates(key)).any(|it| it.value > Some(0.0)), Self::Told)
            }
            "active_turns_mean" | "turns_p90" | "turns_p99" | "lead_changes_mean" | "accept_rate" => {
                Self::Echo
            }
            "turns_median" | "comeback_rate" | "skill_log_odds" | "finish_rate" => Self::Untold,
            key => only_if(!key.starts_with("win_rate_"), Self::Told),
        }
    }
}

/// How one measure is called and written.
#[derive(Clone)]
pub(super) struct Words {
    /// Its name in the CSV files.
    pub key: String,
    pub name: String,
    /// The same at every step of a ladder.
    metric_name: String,
    pub definition: String,
    pub unit: Unit,
    pub style: Style,
    pub emphasis: Emphasis,
}

impl Words {
    pub fn new(key: &str, rules: &Options, nouns: Nouns, emphasis: Emphasis) -> Self {
        let (metric, place) =
            (without_step(key), ordinal(key.trim_start_matches("win_rate_").parse().unwrap_or(0)));
        let (own_unit, own) = match key.strip_prefix("opening_value.") {
            Some(rank) => (
                Unit::Edge,
                [
                    format!("opening value of the {} card", rules.card_title(rank)),
                    "What being dealt this card adds to the chance to win.".into(),
                ],
            ),
            None => (
                Unit::Rate,
                [
                    format!("{place} bot's win rate"),
                    format!("The share of all games won by the bot that is named {place}."),
                ],
            ),
        };
        let (unit, suffix, name, definition) =
            match (Metric::named(metric), OTHER_MEASURES.iter().find(|it| it.0 == key)) {
                (Some(it), _) => (it.unit, it.suffix, it.plain_name, it.definition),
                (_, Some(&(_, unit, name, definition))) => (unit, "", name, definition),
                _ => (own_unit, "", &*own[0], &*own[1]),
            };
        let [metric_name, definition] = [name, definition].map(|text| {
            text.replace("games", nouns.games).replace("game", nouns.game).replace("player's", nouns.owner)
        });
        let name = step_of(key).map_or(metric_name.clone(), |step| format!("{metric_name} at step {step}"));
        let style = match (metric, Style::of(unit, suffix)) {
            ("skill_log_odds", style) => style.of_changes(),
            ("changes" | "deck_size", style) => Style { decimals: 0, ..style },
            (_, style) => style,
        };
        Self { key: key.into(), name, metric_name, definition, unit, style, emphasis }
    }

    /// Whether it is the reward for skill, at whichever step.
    pub fn is_skill(&self) -> bool {
        without_step(&self.key) == SKILL_EDGE
    }

    /// Whether it changes with the number of sides, whatever else happens.
    pub fn goes_with_fair_share(&self) -> bool {
        self.is_skill()
            || [ENTRY_EDGE, "halfway_leader_edge", "halfway_last_edge", "worst_hit_share"]
                .contains(&&*self.key)
    }

    pub fn is_plural(&self) -> bool {
        let mut words = self.metric_name.split(' ');
        [words.next(), words.next_back()]
            .iter()
            .flatten()
            .any(|word| word.ends_with('s') && !word.ends_with("'s"))
    }

    /// `comebacks`, `the longest wait`.
    pub fn in_a_sentence(&self) -> String {
        format!("{}{}", if self.is_plural() { "" } else { "the " }, self.name)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_mechanic_has_plain_words() {
        for name in crate::stats::mechanic_names() {
            assert_ne!(super::mechanic_in_words(name), name);
        }
    }
}
