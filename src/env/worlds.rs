//! Games to search in: they fit what one seat knows, and depend on no card that is hidden from it.

use super::OwnedGame;
use super::sampler::{Sampled, Sampler};
use crate::bots::encoding::Setup;
use crate::bots::{Believer, Position};
use crate::engine::{Ask, Event, Sight, State, Until};
use crate::error::{Error, refuse};
use crate::input::choose;
use crate::notation::read_sights;
use crate::random::{Stream, mix};
use crate::sim::live::{Play, unheard};
use std::sync::Arc;
use strum::VariantArray;

/// How likely each deal of the hidden cards is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Belief {
    /// A card whose place the seat does not know is as likely in one place as in another.
    Uniform,
    /// As `mcts` infers it from the other seats' moves.
    Network,
}

impl OwnedGame {
    /// Games with other hidden cards and later draws. They have the past of `seat` alone, and no record.
    /// If that seat is to act, they stand at its question. If not, each goes on to its own next decision.
    pub fn worlds(&self, seat: usize, count: usize, seed: u64, belief: Belief) -> Result<Vec<Self>, Error> {
        let rules = self.view(seat)?.rules;
        let sampler = match (self.to_act() == Some(seat), belief) {
            (true, Belief::Uniform) => Sampler::at_decision(rules, &self.play, self.sampled.as_ref(), None),
            (true, Belief::Network) => {
                let mut believer = Box::new(Believer::new(rules));
                self.tell(seat, |view, event| believer.observe(view, event))?;
                Sampler::at_decision(rules, &self.play, self.sampled.as_ref(), Some(believer))
            }
            (false, Belief::Uniform) => {
                let mut sights = Vec::new();
                self.check_has_past_of(seat)?;
                self.retell(&mut |state: &State, event: Event| sights.extend(Sight::of(seat, state, event)))?;
                Sampler::of_sights(
                    rules,
                    seat,
                    sights,
                    self.to_act().map_or(Until::End, |_| Until::AnyoneIsAsked),
                )?
            }
            (false, Belief::Network) => refuse!(
                "only the seat to act has the beliefs of a search; seat {seat} can have uniform worlds"
            ),
        };
        let (sampler, mut seeds) = (Arc::new(sampler), Stream::new(mix(seed)));
        (0..count).map(|_| self.sample(&sampler, seeds.next_u64())).collect()
    }

    /// A game that fits what a seat was told over the protocol. `events` is the JSON list of all its events since `start`.
    /// The game stands at that seat's next question, or the next one that `asks` so. If the events leave it none,
    /// the game is a world of a seat that is not to act.
    pub fn from_events(
        setup: Arc<Setup>,
        seat: usize,
        events: &str,
        asks: Option<&str>,
        seed: u64,
    ) -> Result<Self, Error> {
        let names = Vec::from_iter(Ask::VARIANTS.iter().map(Ask::to_string));
        let names = Vec::from_iter(names.iter().map(String::as_str));
        let asks = asks.map(|name| choose("question", name, &names)).transpose()?.map(|at| Ask::VARIANTS[at]);
        let blank = Self::of(setup, Box::new(Play::blank()));
        let rules = blank.view(seat)?.rules;
        let sights = read_sights(events, rules)?;
        if !sights.iter().any(|sight| matches!(sight.event, Event::Opened { .. })) {
            refuse!(
                "the events stop before the opening card; give all that seat {seat} was told since `start`"
            );
        }
        let sampler = |until| Sampler::of_sights(rules, seat, sights.clone(), until).map(Arc::new);
        match blank.sample(&sampler(Until::ViewerIsAsked(asks))?, 0) {
            Ok(asked) => Ok(asked.worlds(seat, 1, seed, Belief::Uniform)?.swap_remove(0)),
            Err(_) if asks.is_none() => blank.sample(&sampler(Until::AnyoneIsAsked)?, seed),
            Err(error) => Err(error),
        }
    }

    /// The world that a function gets for one of its decisions.
    pub fn sampled_at(position: &Position) -> Result<Self, Error> {
        let real = Self::replayed(position.setup.clone(), &position.origin, &position.actions)?;
        let seed = position.seed + u64::from(real.play.state.public.turns);
        Ok(real.worlds(real.play.state.pending.seat.into(), 1, seed, Belief::Uniform)?.swap_remove(0))
    }

    fn sample(&self, sampler: &Sampled, seed: u64) -> Result<Self, Error> {
        let (play, sampled) = (sampler.sample(self.rules(), seed, &mut unheard)?, Some(sampler.clone()));
        let (setup, advisers) = (self.setup.clone(), self.advisers.clone());
        Ok(Self { setup, play, sequel: Vec::new(), sampled, is_explicit: false, due: None, advisers })
    }
}
