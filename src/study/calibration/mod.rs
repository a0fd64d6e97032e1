//! Fits `greedy` with `mistakes` and `forget_uno` to the games that people have played.

mod lengths;
mod observed;

pub(crate) use lengths::Lengths;
pub(crate) use observed::BREAK_SECONDS;

use crate::bots::Agent;
use crate::cards::{Face, Seats};
use crate::error::{Result, refuse};
use crate::input::{counted, limits};
use crate::notation::Record;
use crate::rules::Rules;
use crate::stats::{Estimate, Pace, mixture_share};
use observed::Observed;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// Collects records.
#[derive(Default)]
pub(crate) struct Playtests {
    /// By their deals.
    games: BTreeMap<Vec<Face>, Vec<Observed>>,
    /// For the rules of the last record.
    greedy: Option<(Arc<Rules>, Agent)>,
    records: u64,
    without_people: u64,
    with_other_seats: u64,
}

pub(crate) struct Calibration {
    pub games: u64,
    /// Records that were left out, because they repeat another or name no people.
    pub repeated: u64,
    pub without_people: u64,
    /// Records whose people are not in the seats that the user has named.
    pub with_other_seats: u64,
    pub decisions: u64,
    /// Those that neither `greedy` nor `random` would ever make.
    pub unexplained: u64,
    pub mistakes: Estimate,
    /// Its `games` are the calls that were due.
    pub forget_uno: Estimate,
    /// With the turns that it rests on.
    pub pace: Option<(Pace, u64)>,
    /// The games that nobody won, or that stop early.
    pub unfinished: u64,
    pub lengths: Option<Lengths>,
}

impl Playtests {
    /// `seats` are the people's, if the record does not say.
    pub fn add(&mut self, record: &Record, seats: &[usize]) -> Result<()> {
        let own = &record.people.seats;
        self.with_other_seats += u64::from(!own.is_empty() && !seats.is_empty() && own != seats);
        let (seats, players) = (if own.is_empty() { seats } else { own }, record.rules.players);
        if let Some(seat) = seats.iter().find(|&&seat| seat >= players) {
            refuse!("a person cannot have played seat {seat}, since the seats are 0 to {}", players - 1);
        } else if seats.is_empty() {
            self.without_people += 1;
            return Ok(());
        }
        self.records += 1;
        if self.records > limits::CALIBRATION_GAMES {
            refuse!(
                "this is more than the limit of {}; give fewer",
                counted(limits::CALIBRATION_GAMES, "game")
            );
        }
        let greedy = match self.greedy.take().filter(|(rules, _)| Arc::ptr_eq(rules, &record.rules)) {
            Some((_, greedy)) => greedy,
            None => Agent::named("greedy", &record.rules)?,
        };
        let game = Observed::of(record, Seats::from_iter(seats.iter().copied()), &greedy)?;
        self.greedy = Some((record.rules.clone(), greedy));
        let same_deal = self.games.entry(game.deal.clone()).or_default();
        if !same_deal.iter().any(|known| game.is_part_of(known)) {
            same_deal.retain(|known| !known.is_part_of(&game));
            same_deal.push(game);
        }
        Ok(())
    }

    /// All but the lengths.
    fn fit(self) -> Result<(Calibration, Vec<Observed>)> {
        let games = Vec::from_iter(self.games.into_values().flatten());
        match (games.len(), self.without_people) {
            (0, 0) => refuse!("there is no record in these files; the playtest page downloads them"),
            (0, _) => refuse!("no record says which seats were people; name them, as in --seats 0,2"),
            _ => {}
        }
        let mistakes = mixture_share(&Vec::from_iter(games.iter().map(|game| &game.choices[..])));
        if mistakes.value.is_none() {
            refuse!("too few games: the people have made no decision that tells anything yet; play on");
        }
        let calls = || games.iter().flat_map(|game| &game.calls);
        let turns = Vec::from_iter(games.iter().flat_map(|game| game.timed_turns.iter().copied()));
        let calibration = Calibration {
            games: games.len() as u64,
            repeated: self.records - games.len() as u64,
            without_people: self.without_people,
            with_other_seats: self.with_other_seats,
            decisions: games.iter().map(|game| game.choices.len() as u64).sum(),
            unexplained: games.iter().map(|game| game.unexplained).sum(),
            mistakes,
            forget_uno: Estimate::of_trials(
                calls().filter(|&&is_missed| is_missed).count() as u64,
                calls().count() as u64,
            ),
            pace: (!turns.is_empty()).then(|| (Pace::fitted(&turns), turns.len() as u64)),
            unfinished: games.iter().filter(|game| game.length.is_none()).count() as u64,
            lengths: None,
        };
        Ok((calibration, games))
    }

    pub fn calibrate(self, interrupt: &AtomicBool) -> Result<Calibration> {
        let (calibration, games) = self.fit()?;
        let settings = calibration.parameters().map(|(name, value)| format!(":{name}={value}"));
        let lengths = Lengths::of(&games, &format!("greedy{}", String::from_iter(settings)), interrupt)?;
        Ok(Calibration { lengths, ..calibration })
    }
}

impl Calibration {
    /// Those that could be measured, rounded.
    pub fn parameters(&self) -> impl Iterator<Item = (&'static str, f64)> {
        let all = [("mistakes", self.mistakes), ("forget_uno", self.forget_uno)];
        all.into_iter().filter_map(|(name, it)| Some((name, (it.value? * 1000.0).round() / 1000.0)))
    }
}

#[cfg(test)]
mod tests;
