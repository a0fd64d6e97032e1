//! One game that owns its rules and knows its past.

use super::due::Due;
use super::resample::resample;
use super::sampler::{Sampled, retell};
use crate::bots::Agent;
use crate::bots::encoding::{Encoding, Setup};
use crate::cards::{Action, Scope, Seats};
use crate::engine::{Actions, Event, InfoStates, Legal, Listener, Outcome, Pending, State, View};
use crate::error::{Error, refuse};
use crate::input::counted;
use crate::notation::{
    Calls, Caught, EventLog, Heading, Origin, RecordFile, deciding_view_json, names_json, replay, view_json,
};
use crate::rules::Rules;
use crate::sim::live::{LiveGame, Play, unheard};
use serde_json::{Value as Json, json};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

/// A [`Game`](crate::Game) that borrows nothing, keeps its history, and gives observations for a network.
/// The same seed and actions play the same game in both.
///
/// ```
/// use unolab::{OwnedGame, Rules};
///
/// let mut game = OwnedGame::new(Rules::new("no_mercy", 3)?, 7);
/// while let Some(seat) = game.to_act() {
///     assert_eq!(game.observation(seat)?.len(), game.encoding().features().len());
///     let number = game.action_mask().iter().position(|&is_legal| is_legal).unwrap();
///     game.step(game.encoding().action(number, seat).unwrap())?;
/// }
/// assert!(game.record().contains(r#""end":"won""#));
/// # Ok::<(), unolab::Error>(())
/// ```
#[derive(Clone)]
pub struct OwnedGame {
    pub(super) setup: Arc<Setup>,
    pub(crate) play: Box<Play>,
    /// The actions that its record still has, last first. While it takes those, it gets the record's cards.
    pub(super) sequel: Vec<u8>,
    /// If it was not dealt, but sampled in its middle.
    pub(super) sampled: Option<Sampled>,
    /// Whether the caller plays chance too, and the step that waits for that.
    pub(super) is_explicit: bool,
    pub(super) due: Option<Box<Due>>,
    /// The bots that it or a copy was last asked for advice from, by the name that was given.
    pub(super) advisers: Arc<Mutex<Vec<(String, Agent)>>>,
}

fn everyone(setup: &Setup) -> Seats {
    InfoStates::of_everyone(&setup.rules).viewers
}

impl OwnedGame {
    /// Deals a game, which may be a whole match.
    pub fn new(rules: Rules, seed: u64) -> Self {
        Self::with_setup(Setup::of(rules), seed)
    }

    /// Sets up a position. `cards` are the first that are taken from the deck: each seat's hand in turn, the opening
    /// card, and then the draws. `caught` has the turn and the seat of each UNO call that is missed.
    pub fn dealt(rules: Rules, cards: &[&str], caught: &[(u32, u32)]) -> Result<Self, Error> {
        let cards = cards.iter().map(|card| rules.ranks.read_card(card)).collect::<Result<_, _>>()?;
        let calls = Calls::listed(caught.iter().map(|&(turn, seat)| Caught { turn, seat }));
        Self::replayed(Setup::of(rules), &Origin { cards, calls, ..Origin::default() }, &[])
    }

    /// The game of one line of a record file, after so many of its decisions or after all. As long as it takes the
    /// record's further actions, it gets the record's cards.
    pub fn from_record(line: &str, decisions: Option<usize>, encoding: u64) -> Result<Self, Error> {
        let mut file = RecordFile::new("the record".as_ref(), std::io::Cursor::new(line.to_owned()));
        let Some((_, record)) = file.next_record()? else { refuse!("the record is empty") };
        replay(&record, |_, _| {}).map_err(|difference| Error::input(difference).at("the record"))?;
        let setup = Setup::of((*record.rules).clone()).with_encoding(encoding)?;
        let whole = Play::of_record(&setup, &record, 0);
        let Some((taken, sequel)) = whole.actions.split_at_checked(decisions.unwrap_or(whole.actions.len()))
        else {
            refuse!("decisions: the record has only {}", counted(whole.actions.len() as u64, "decision"));
        };
        Ok(Self {
            sequel: sequel.iter().rev().copied().collect(),
            ..Self::replayed(setup, whole.origin(), taken)?
        })
    }

    pub(crate) fn replayed(setup: Arc<Setup>, origin: &Origin, actions: &[u8]) -> Result<Self, Error> {
        let mut play = Box::new(Play::blank());
        play.replay(&setup, (origin, actions), everyone(&setup), &mut unheard)?;
        Ok(Self::of(setup, play))
    }

    pub(super) fn of(setup: Arc<Setup>, play: Box<Play>) -> Self {
        Self {
            setup,
            play,
            sequel: Vec::new(),
            sampled: None,
            is_explicit: false,
            due: None,
            advisers: Arc::default(),
        }
    }

    pub(super) fn everyone(&self) -> Seats {
        everyone(&self.setup)
    }

    fn question(&self) -> Option<Pending> {
        self.play.state.question().filter(|_| self.due.is_none())
    }

    /// Deals a new game under the same rules.
    pub fn reset(&mut self, seed: u64) {
        self.reset_to(seed, 0);
    }

    /// Deals the game that has this number in a run with this seed.
    pub fn reset_to(&mut self, seed: u64, game: u64) {
        (self.sequel, self.sampled, self.is_explicit, self.due) = Default::default();
        self.play.deal(&self.setup, Origin { seed, game, ..Origin::default() }, everyone(&self.setup), None);
    }

    /// The rules.
    pub fn rules(&self) -> &Rules {
        &self.setup.rules
    }

    /// The action numbers and the names of the features.
    pub fn encoding(&self) -> &Encoding {
        &self.setup.encoding
    }

    /// The seat that must decide, unless the game is over.
    pub fn to_act(&self) -> Option<usize> {
        self.question().map(|question| question.seat.into())
    }

    /// That seat's legal actions: two or more, or none once the game is over.
    pub fn legal(&self) -> Actions {
        self.question().map_or(Legal::NONE, |question| question.legal).named_by(self.rules().ranks)
    }

    /// For each action number, whether it is legal.
    pub fn action_mask(&self) -> Vec<bool> {
        let mut mask = vec![false; self.encoding().actions().len()];
        self.encoding().write_mask(self.question(), &mut mask);
        mask
    }

    /// Carries out a legal action. An illegal one is refused and changes nothing.
    pub fn step(&mut self, action: Action) -> Result<(), Error> {
        self.check_no_chance_is_due()?;
        let choice = self.legal().require(action)?;
        if self.is_explicit {
            self.step_explicitly(choice);
            return Ok(());
        }
        let number = self.setup.numbering.number_of(self.play.state.pending, choice);
        if self.sequel.pop().is_some_and(|recorded| usize::from(recorded) != number) {
            self.sequel.clear();
            self.play.leave_record();
        }
        self.play.apply(&self.setup, choice, None);
        Ok(())
    }

    /// The result, once the game is over.
    pub fn outcome(&self) -> Option<Outcome> {
        self.play.state.outcome(self.rules()).filter(|_| self.due.is_none())
    }

    /// What `seat` sees. Like every method that takes a seat, it refuses one that the table lacks.
    pub fn view(&self, seat: usize) -> Result<View<'_>, Error> {
        self.check_seat(seat).and(self.check_no_chance_is_due())?;
        Ok(self.play.view(self.rules(), seat))
    }

    pub(super) fn check_seat(&self, seat: usize) -> Result<(), Error> {
        if seat >= self.rules().players {
            refuse!("there is no seat {seat}, only 0 to {}", self.rules().players - 1);
        }
        Ok(())
    }

    pub(super) fn check_no_chance_is_due(&self) -> Result<(), Error> {
        if self.due.is_some() {
            refuse!(
                "a card or a roll is due; first step with one of the outcomes of chance, by its name and not a number"
            );
        }
        Ok(())
    }

    /// What `seat` sees and remembers, with a value for each of [`Encoding::features`].
    pub fn observation(&self, seat: usize) -> Result<Vec<u8>, Error> {
        let mut row = vec![0; self.encoding().features().len()];
        self.play.observe(&self.setup, self.view(seat)?.seat, &mut row);
        Ok(row)
    }

    /// Everything that `seat` has seen happen, from the deal on.
    pub fn events(&self, seat: usize) -> Result<Vec<Event>, Error> {
        let mut events = Vec::new();
        self.tell(seat, |_, event| events.push(event))?;
        Ok(events)
    }

    /// The game so far as one line of a record file. It is empty for a sampled game, and before the deal.
    pub fn record(&self) -> String {
        let heading = Heading { name: "game".into(), ..Heading::default() };
        if self.sampled.is_none() && self.is_dealt() {
            self.play.record(&self.setup, &heading)
        } else {
            String::new()
        }
    }

    /// Like [`OwnedGame::record`], with an error in place of an empty line.
    pub fn checked_record(&self) -> Result<String, Error> {
        self.check_has_history("recorded").and(self.check_no_chance_is_due()).map(|()| self.record())
    }

    /// A game that was sampled has the past of one seat, but none of the other hands. `done` is what cannot be done to it.
    pub(super) fn check_has_history(&self, done: &str) -> Result<(), Error> {
        if self.sampled.is_some() {
            refuse!(
                "a sampled game has no history of the other hands, and so cannot be {done}; keep the game or the events that it came from, and the seed"
            );
        }
        Ok(())
    }

    pub(super) fn has_past_of(&self, seat: usize) -> bool {
        self.sampled.as_ref().is_none_or(|sampled| sampled.has_past_of(seat))
    }

    pub(super) fn check_has_past_of(&self, seat: usize) -> Result<(), Error> {
        if !self.has_past_of(seat) {
            refuse!("this game was sampled for another seat, and does not know what seat {seat} has seen");
        }
        Ok(())
    }

    /// A game with other hidden cards and later draws, in which `seat` has seen the same events. Its whole history
    /// follows the rules. If `seat` is to act, it has the same question. If not, the new game knows nothing of who is
    /// asked, and goes on through forced moves to its own next decision.
    pub fn resample(&self, seat: usize, seed: u64) -> Result<Self, Error> {
        self.resample_until(seat, seed, &AtomicBool::new(false))
    }

    pub(crate) fn tell(&self, seat: usize, mut hear: impl FnMut(&View, Event)) -> Result<(), Error> {
        let rules = self.rules();
        self.check_seat(seat).and_then(|()| self.check_has_past_of(seat))?;
        self.retell(&mut |state: &State, event: Event| {
            event.seen_by(seat).into_iter().for_each(|event| hear(&state.view(rules, seat), event))
        })
    }

    /// The listener must pass on only what an onlooker sees, or a seat whose past the game has.
    pub(crate) fn retell(&self, listener: &mut dyn Listener) -> Result<(), Error> {
        if self.is_dealt() {
            retell(&self.setup, self.sampled.as_ref(), self.play.origin(), &self.play.actions, listener)?;
        }
        self.due.iter().for_each(|due| _ = due.probe(self.rules(), &self.play.state, listener));
        Ok(())
    }

    /// The caller plays every seat of the copy.
    pub(crate) fn copy_of(game: &LiveGame) -> Self {
        Self::retelling(&game.lineup.setup, &game.play)
    }

    fn retelling(setup: &Arc<Setup>, play: &Play) -> Self {
        Self::of(setup.clone(), play.retold(setup, everyone(setup), &mut unheard))
    }

    /// Like [`OwnedGame::new`], for many games that share their rules.
    pub fn with_setup(setup: Arc<Setup>, seed: u64) -> Self {
        let mut game = Self::of(setup, Box::new(Play::blank()));
        game.reset(seed);
        game
    }

    /// The same game, with another version of the encoding.
    pub fn with_encoding(&self, version: u64) -> Result<Self, Error> {
        Ok(Self { setup: self.setup.with_encoding(version)?, ..self.clone() })
    }

    /// The rules with their encoding.
    pub fn setup(&self) -> &Arc<Setup> {
        &self.setup
    }

    /// An action by its name in records, with this deck's cards.
    pub fn read_action(&self, name: &str) -> Result<Action, Error> {
        self.rules().ranks.read_action(name)
    }

    /// What `seat` may not know, with a value for each of [`Setup::hidden_features`].
    pub fn hidden_state(&self, seat: usize) -> Result<Vec<u8>, Error> {
        let mut row = vec![0; self.setup.hidden_features().len()];
        self.encoding().reveal(&self.play.state, self.view(seat)?.seat, &mut row);
        Ok(row)
    }

    /// The view as external bots get it, and the play pile.
    pub fn view_json(&self, seat: usize) -> Result<String, Error> {
        let view = self.view(seat)?;
        let mut all = if self.to_act() == Some(seat) { deciding_view_json(&view) } else { view_json(&view) };
        all["play_pile"] = names_json(view.play_pile());
        Ok(all.to_string())
    }

    /// As external bots get them: an event that gives the seat another hand lists its cards.
    pub fn events_json(&self, seat: usize) -> Result<String, Error> {
        let mut log = EventLog::default();
        self.tell(seat, |view, event| log.observe(view, event))?;
        Ok(Json::from(log.take(self.view(seat).ok().as_ref())).to_string())
    }

    /// The result with the winner's points and every seat's payoff, once the game is over.
    pub fn outcome_json(&self) -> Option<String> {
        let (rules, outcome) = (self.rules(), self.outcome()?);
        let payoffs: Json = (0..rules.players).map(|seat| outcome.payoff(seat)).collect();
        let (end, points) = (outcome.end.name(), self.play.state.points(rules, Scope::Full));
        let (winner, turns) = (outcome.winner, outcome.turns);
        let places = outcome.places;
        Some(json!({"end": end, "winner": winner, "turns": turns, "points": points, "payoffs": payoffs, "places": places}).to_string())
    }

    /// Like [`OwnedGame::resample`], but it stops with an error once `cancel` is set.
    pub fn resample_until(&self, seat: usize, seed: u64, cancel: &AtomicBool) -> Result<Self, Error> {
        self.check_has_history("resampled, though it has worlds")?;
        let other = resample(&self.setup, &self.play, self.view(seat)?.seat, seed, cancel)?;
        Ok(Self { advisers: self.advisers.clone(), ..Self::retelling(&self.setup, &other) })
    }
}
