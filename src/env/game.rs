//! One game that owns its rules and knows its past.

use super::Encoding;
use super::chance::{Calls, Origin};
use super::live_game::LiveGame;
use super::play::{Play, unheard};
use super::resample::resample;
use super::setup::Setup;
use crate::bots::{Advice, Agent, Arena, Matchup};
use crate::cards::{Action, Scope, Seats};
use crate::engine::{Actions, Event, Legal, Outcome, State, View};
use crate::error::{Error, refuse};
use crate::notation::{Caught, EventLog, Heading, deciding_view_json, names_json, view_json};
use crate::random::{Purpose, Stream, mix};
use crate::rules::Rules;
use serde_json::{Value as Json, json};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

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
    pub(super) play: Box<Play>,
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

    pub(super) fn replayed(setup: Arc<Setup>, origin: &Origin, actions: &[u8]) -> Result<Self, Error> {
        let mut play = Box::new(Play::blank());
        play.replay(&setup, (origin, actions), Seats::first(setup.rules.players), &mut unheard)?;
        Ok(Self { setup, play })
    }

    /// Deals a new game under the same rules.
    pub fn reset(&mut self, seed: u64) {
        self.play.deal(
            &self.setup,
            Origin { seed, ..Origin::default() },
            Seats::first(self.setup.rules.players),
            None,
        );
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
        self.play.state.question().map(|question| question.seat.into())
    }

    /// That seat's legal actions: two or more, or none once the game is over.
    pub fn legal(&self) -> Actions {
        self.play.state.question().map_or(Legal::NONE, |question| question.legal).named_by(self.rules().ranks)
    }

    /// For each action number, whether it is legal.
    pub fn action_mask(&self) -> Vec<bool> {
        let mut mask = vec![false; self.encoding().actions().len()];
        self.encoding().write_mask(self.play.state.question(), &mut mask);
        mask
    }

    /// Carries out a legal action. An illegal one is refused and changes nothing.
    pub fn step(&mut self, action: Action) -> Result<(), Error> {
        let choice = self.legal().require(action)?;
        self.play.apply(&self.setup, choice, None);
        Ok(())
    }

    /// The result, once the game is over.
    pub fn outcome(&self) -> Option<Outcome> {
        self.play.state.outcome(self.rules())
    }

    /// What `seat` sees. Like every method that takes a seat, it refuses one that the table lacks.
    pub fn view(&self, seat: usize) -> Result<View<'_>, Error> {
        if seat >= self.rules().players {
            refuse!("there is no seat {seat}, only 0 to {}", self.rules().players - 1);
        }
        Ok(self.play.view(self.rules(), seat))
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

    /// The game so far as one line of a record file.
    pub fn record(&self) -> String {
        self.play.record(&self.setup, &Heading { name: "game".into(), ..Heading::default() })
    }

    /// A game with other hidden cards and later draws, in which `seat` has seen the same events. Its whole history
    /// follows the rules. If `seat` is to act, it has the same question. If not, the new game knows nothing of who is
    /// asked, and goes on through forced moves to its own next decision.
    pub fn resample(&self, seat: usize, seed: u64) -> Result<Self, Error> {
        self.resample_until(seat, seed, &AtomicBool::new(false))
    }

    /// What a bot, named as in `--bots`, would do for the seat to act. The same position gives the same answer.
    pub fn ask(&self, bot: &str) -> Result<Advice, Error> {
        self.ask_until(bot, None, &AtomicBool::new(false))
    }

    pub(crate) fn tell(&self, seat: usize, mut hear: impl FnMut(&View, Event)) -> Result<(), Error> {
        let rules = self.view(seat)?.rules;
        let mut listener = |state: &State, event: Event| {
            event.seen_by(seat).into_iter().for_each(|event| hear(&state.view(rules, seat), event))
        };
        self.play.retold(&self.setup, Seats::NONE, &mut listener);
        Ok(())
    }

    /// The caller plays every seat of the copy.
    pub(crate) fn copy_of(setup: &Arc<Setup>, game: &LiveGame) -> Self {
        Self::retelling(setup, &game.play)
    }

    fn retelling(setup: &Arc<Setup>, play: &Play) -> Self {
        Self {
            setup: setup.clone(),
            play: play.retold(setup, Seats::first(setup.rules.players), &mut unheard),
        }
    }

    /// The bot hears the game from its start.
    pub(crate) fn advice_of(
        &self,
        bot: &Agent,
        seed: Option<u64>,
        cancel: &AtomicBool,
    ) -> Result<Advice, Error> {
        let Some(question) = self.play.state.question() else {
            refuse!("no bot can be asked: the game is over")
        };
        let (rules, seat, mut arena) = (self.rules(), usize::from(question.seat), Arena::default());
        let matchup = Matchup { rules, agents: &[Agent::caller(""), bot.clone()], cancel };
        let seed = seed.unwrap_or_else(|| self.play.origin().deal().stream(Purpose::Bot(seat)).next_u64());
        (arena.seating[seat], arena.streams[seat]) = (1, Stream::new(seed));
        arena.start_game(matchup)?;
        // The number of actions so far would tell who else has had a choice.
        let (mut events, mut advice) = (0, Vec::new());
        self.play.retold(&self.setup, Seats::NONE, &mut |state: &State, event: Event| {
            events += u64::from(event.seen_by(seat).is_some());
            arena.observe(rules, state, event);
        });
        arena.streams[seat] = Stream::new(seed ^ mix(events));
        arena.decide(matchup, &self.play.state, seat, question.legal, Some(&mut advice))?;
        Ok(advice.swap_remove(0))
    }

    /// Like [`OwnedGame::new`], for many games that share their rules.
    pub fn with_setup(setup: Arc<Setup>, seed: u64) -> Self {
        let mut game = Self { setup, play: Box::new(Play::blank()) };
        game.reset(seed);
        game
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
        Ok(Json::from(log.take(Some(&self.view(seat)?))).to_string())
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
        let other = resample(&self.setup, &self.play, self.view(seat)?.seat, seed, cancel)?;
        Ok(Self::retelling(&self.setup, &other))
    }

    /// Whether the bot searches or is a program.
    pub fn may_take_long_to_ask(&self, bot: &str) -> Result<bool, Error> {
        Ok(self.setup.adviser(bot)?.may_take_long())
    }

    /// Like [`OwnedGame::ask`], but it stops once `cancel` is set. Without a seed, the bot's chance comes from the game's.
    pub fn ask_until(&self, bot: &str, seed: Option<u64>, cancel: &AtomicBool) -> Result<Advice, Error> {
        self.advice_of(&self.setup.adviser(bot)?, seed, cancel)
    }
}
