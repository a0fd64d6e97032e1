//! The plain name, unit and definition of each metric and mechanic.

use super::{Style, Terms};
use crate::input::fold;
use crate::stats::Unit;
use crate::study::{Analysis, ENTRY_EDGE, step_of, without_step};

/// A metric, its name, what it counts and its definition. "game" becomes "match", and "player's" "team's", where they are.
#[rustfmt::skip]
const METRICS: [[&str; 4]; 24] = [
    ["stalemate_rate", "stalemates", "", "The share of games that nobody wins because no cards are left to draw."],
    ["turn_limit_rate", "games cut off", "", "The share of games that reach the turn limit with no winner."],
    ["turns_mean", "game length", " turns", "The average number of turns in a game that somebody wins. Being skipped counts as a turn."],
    ["turns_median", "typical game length", " turns", "Half of the won games are over within this many turns."],
    ["turns_p99", "length of a very long game", " turns", "Only one won game in a hundred lasts longer."],
    ["active_turns_mean", "turns really played", " turns", "The game length without the turns that are lost to skips and other attacks."],
    ["first_seat_edge", "first player's advantage", "", "How much more often than their fair share those who start win."],
    ["choice_rate", "turns with a choice", "", "The share of turns that begin with a choice between different cards."],
    ["accept_rate", "turns taking an attack", "", "The share of turns in which a player is skipped, or has to draw or pick up for an attack."],
    ["longest_wait_mean", "longest wait", " turns", "The most turns in a row that anyone has to sit through in a game without really playing, on average."],
    ["lead_changes_mean", "lead changes", " times", "How often in a game the smallest hand passes to another player."],
    ["comeback_rate", "comebacks", "", "The share of won games in which the winner, or a partner, once held five or more cards above the smallest hand."],
    ["largest_attack_mean", "biggest draw attack", " cards", "The most cards that anyone is told to draw at once in a game, on average."],
    ["largest_hand_mean", "biggest hand", " cards", "The most cards that anyone holds during a game, on average."],
    ["knockouts_mean", "knock-outs", " players", "How many are put out by the hand limit in a game, on average."],
    ["knockout_win_rate", "wins by knock-out", "", "The share of games that are won because no opponent is left."],
    ["rounds_mean", "rounds played", " rounds", "How many rounds it takes until somebody has won, on average."],
    ["margin_mean", "winning margin", " score points", "How far the winner's score lies from the next best, on average."],
    ["minutes_mean", "playing time", " minutes", "The average time of a won game at the stated pace, without shuffling, dealing and scoring."],
    ["skill_edge", "reward for skill", "", "How much more often than its fair share a stronger bot wins at a table of weaker ones. With pure luck it is zero."],
    ["skill_log_odds", "reward for skill in log odds", "", "The reward for skill on a scale that can be compared between tables of different sizes."],
    [ENTRY_EDGE, "first bot's advantage", "", "How much more often than its fair share the bot that is named first wins."],
    ["finish_rate", "games finished", "", "The share of games that somebody wins."],
    ["changes", "changes", "", "How many settings differ from the starting rules."],
];

const MECHANICS: [(&str, &str); 31] = [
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
    let mut all = METRICS.iter().map(|&[key, name, ..]| (key, name)).chain(MECHANICS);
    all.find(|(_, name)| fold(name) == wanted).map(|(key, _)| key)
}

/// How one measure is called and written.
pub(super) struct Words {
    /// Its name in the CSV files.
    pub key: String,
    pub name: String,
    /// The same at every step of a ladder.
    metric_name: String,
    pub definition: String,
    pub unit: Unit,
    pub style: Style,
    pub change_style: Style,
}

impl Words {
    pub fn is_plural(&self) -> bool {
        let is_plural = |word: Option<&str>| word.is_some_and(|word| word.ends_with('s'));
        let mut words = self.metric_name.split(' ');
        is_plural(words.next()) || is_plural(words.next_back())
    }

    /// `comebacks`, `the longest wait`.
    pub fn in_a_sentence(&self) -> String {
        format!("{}{}", self.article(), self.name)
    }

    /// The same, without the step of the ladder.
    pub fn metric_in_a_sentence(&self) -> String {
        format!("{}{}", self.article(), self.metric_name)
    }

    fn article(&self) -> &'static str {
        if self.is_plural() { "" } else { "the " }
    }

    /// For each measure of the run's first table.
    pub fn all(analysis: &Analysis) -> Vec<Self> {
        let (settings, first) = (analysis.settings, &analysis.tables[0]);
        let terms = Terms::of_all(&settings.variants);
        let owner = match (terms.has_teams, settings.variants.iter().all(|it| Terms::of(it).has_teams)) {
            (false, _) => "player's",
            (true, true) => "team's",
            (true, false) => "player's or team's",
        };
        first.measures.iter().map(|measure| Self::of(&measure.name, measure.unit, terms, owner)).collect()
    }

    /// `owner` stands for "player's".
    pub fn of(key: &str, unit: Unit, terms: Terms, owner: &str) -> Self {
        let fitted = |text: &str| {
            text.replace("games", terms.games).replace("game", terms.game).replace("player's", owner)
        };
        let metric = without_step(key);
        let (metric_name, counts, definition) = match METRICS.iter().find(|[known, ..]| *known == metric) {
            Some(&[_, name, counts, definition]) => (fitted(name), counts, fitted(definition)),
            None => {
                let place = ordinal(key.trim_start_matches("win_rate_").parse().unwrap_or(0));
                let definition =
                    format!("The share of all {} won by the bot that is named {place}.", terms.games);
                (format!("{place} bot's win rate"), "", definition)
            }
        };
        let name = step_of(key).map_or(metric_name.clone(), |step| format!("{metric_name} at step {step}"));
        let style = match (metric, Style::of(unit).counting(counts)) {
            ("skill_log_odds", style) => style.with_decimals(2).signed(),
            ("changes", style) => style.with_decimals(0),
            (_, style) => style,
        };
        let change_style = Style::of_difference(unit).counting(counts);
        Self { key: key.into(), name, metric_name, definition, unit, style, change_style }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Mechanic;
    use crate::stats::{Happening, Metric};

    #[test]
    fn every_metric_and_mechanic_has_plain_words() {
        for metric in Metric::all() {
            assert!(METRICS.iter().any(|[key, ..]| *key == metric.name), "{}", metric.name);
        }
        for name in Mechanic::NAMES.into_iter().chain(Happening::NAMES) {
            assert_ne!(mechanic_in_words(name), name);
        }
    }
}
