//! A game with bots in some of its seats. With bots in all, it is the game that `unolab run` plays.

use super::chance::{Calls, Origin};
use super::lineup::{Contestant, Instance, Lineup};
use super::play::{Listener, Play};
use super::prefetch;
use super::setup::Setup;
use crate::bots::{Advice, Context};
use crate::cards::{Choice, MAX_SEATS, Scope, Seats};
use crate::engine::{Attention, Event, State};
use crate::error::{Error, Result};
use crate::random::{Purpose, Seed, Stream};
use crate::rules::Rules;
use crate::sim::{Seating, SeatingChart};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

#[repr(C, align(64))]
pub(super) struct Table {
    company: Company,
    pub play: Play,
}

// What every step needs comes first.
#[repr(C, align(64))]
struct Company {
    lineup: Arc<Lineup>,
    /// The game's number.
    game: u64,
    /// Whether the game can take the shortcut.
    is_plain: bool,
    /// By seat: its place in the lineup.
    places: [u8; MAX_SEATS],
    /// By seat.
    streams: [Stream; MAX_SEATS],
    /// By place. They stay from game to game, since a program is slow to start.
    instances: Vec<Instance>,
    /// The seats whose bots want events.
    listeners: Seats,
}

/// All that it takes to set a table up again in the middle of its game.
pub(super) struct Bookmark {
    pub lineup: Arc<Lineup>,
    pub seed: u64,
    pub game: u64,
    pub actions: Vec<u8>,
    /// By seat.
    pub streams: Vec<Stream>,
}

impl Company {
    fn bot_in(&self, seat: usize) -> Option<&Contestant> {
        self.lineup.0[usize::from(self.places[seat])].as_ref()
    }

    fn listener<'a>(&'a mut self, rules: &'a Rules) -> impl Listener + 'a {
        move |state: &State, event: Event| {
            for seat in self.listeners.iter() {
                if let Some(bot) = &mut self.instances[usize::from(self.places[seat])] {
                    bot.observe(&state.view(rules, seat), event.seen_by(seat));
                }
            }
        }
    }

    /// Seats everyone for a game, and returns its origin and the caller's seats.
    fn sit_down(
        &mut self,
        setup: &Setup,
        seed: u64,
        game: u64,
        cancel: &AtomicBool,
    ) -> Result<(Origin, Seats)> {
        let (rules, sides, seats) = (&setup.rules, setup.rules.sides, 0..setup.rules.players);
        let entries =
            SeatingChart::at_game(Seating::Rotate, Seed::for_play(seed), sides, game).entries_of(game);
        let mut origin = Origin { seed, game, ..Origin::default() };
        (self.game, self.listeners) = (game, Seats::NONE);
        self.is_plain = rules.scope == Scope::Basic && self.lineup.bots().all(Contestant::is_plain);
        for seat in seats.clone() {
            let team = rules.team_of(seat);
            // Partners take turns at being their entry's first.
            let turned =
                if rules.has_teams() { (game - game % sides as u64) % rules.players as u64 } else { 0 };
            let place = setup.encoding.seat_at(seat - team, turned as usize) + usize::from(entries[team]);
            (self.places[seat], self.streams[seat]) = (place as u8, origin.stream(Purpose::Bot(seat)));
            let Some(bot) = &self.lineup.0[place] else { continue };
            self.instances[place] = self.instances[place].take().or_else(|| bot.instance(rules));
            if let Some(instance) = &mut self.instances[place] {
                let context = &mut Context { stream: &mut self.streams[seat], cancel };
                instance.start_game(rules, seat, context).map_err(|error| bot.failed(seat, error))?;
                if instance.wants_events() {
                    self.listeners = self.listeners | Seats::of(seat);
                }
            }
        }
        if self.lineup.bots().any(|bot| bot.attention.forget_uno > 0.0) {
            let attention = |seat| self.bot_in(seat).map_or(Attention::PERFECT, |bot| bot.attention);
            origin.calls = Calls::ByChance(seats.clone().map(attention).collect());
        }
        Ok((origin, seats.filter(|&seat| self.bot_in(seat).is_none()).collect()))
    }
}

impl Table {
    /// It must be dealt or restored before any other use.
    pub fn blank(lineup: &Arc<Lineup>) -> Self {
        let company = Company {
            lineup: lineup.clone(),
            game: 0,
            is_plain: false,
            places: [0; MAX_SEATS],
            streams: std::array::from_fn(|_| Stream::new(0)),
            instances: lineup.0.iter().map(|_| None).collect(),
            listeners: Seats::NONE,
        };
        Self { play: Play::blank(), company }
    }

    pub fn lineup(&self) -> &Arc<Lineup> {
        &self.company.lineup
    }

    pub fn game(&self) -> u64 {
        self.company.game
    }

    pub fn entry_in(&self, seat: usize, rules: &Rules) -> usize {
        usize::from(self.company.places[seat]) % rules.sides
    }

    /// Dropping them ends their programs. The table must then be dealt or restored.
    pub fn take_bots(&mut self) -> Vec<Instance> {
        self.company.instances.iter_mut().map(Option::take).collect()
    }

    /// Starts a game in place of the last, and lets the bots play until the caller must decide or it is over.
    /// With `advice`, it adds what they think at each decision.
    pub fn deal(
        &mut self,
        setup: &Setup,
        lineup: &Arc<Lineup>,
        (seed, game): (u64, u64),
        cancel: &AtomicBool,
        advice: Option<&mut Vec<Advice>>,
    ) -> Result<()> {
        if !Arc::ptr_eq(lineup, &self.company.lineup) {
            self.company.lineup = lineup.clone();
            self.take_bots();
        }
        let (origin, callers) =
            self.company.sit_down(setup, seed, game, cancel).map_err(|error| error.in_game(game))?;
        if self.company.is_plain && advice.is_none() {
            self.play.clear(origin, callers);
            self.take_shortcut(setup, None);
            return Ok(());
        }
        let is_heard = !self.company.listeners.is_empty();
        self.play.deal(setup, origin, callers, is_heard.then_some(&mut self.company.listener(&setup.rules)));
        self.advance(setup, cancel, advice)
    }

    /// Takes the caller's legal choice, and lets the bots play until it must decide again or the game is over.
    #[inline(always)]
    pub fn step(&mut self, setup: &Setup, choice: Choice, cancel: &AtomicBool) -> Result<()> {
        if self.company.is_plain {
            self.take_shortcut(setup, Some(choice));
            return Ok(());
        }
        self.apply(setup, choice);
        self.advance(setup, cancel, None)
    }

    #[inline(never)]
    fn take_shortcut(&mut self, setup: &Setup, choice: Option<Choice>) {
        let Company { lineup, places, streams, .. } = &mut self.company;
        let lineup = &lineup.0[..];
        self.play.run_quickly(
            setup,
            choice,
            #[inline(always)]
            |state, seat, legal| {
                let policy = lineup[usize::from(places[seat])].as_ref()?.policy()?;
                let view = state.view(&setup.rules, seat).within(Scope::Basic);
                Some(policy.choose(&view, legal, &mut streams[seat]))
            },
        );
    }

    #[inline(always)]
    pub fn prefetch_head(&self) {
        prefetch::start::<1>(&self.company);
        self.play.prefetch_head();
    }

    #[inline]
    fn apply(&mut self, setup: &Setup, choice: Choice) {
        let is_heard = !self.company.listeners.is_empty();
        let listener: &mut dyn Listener = &mut self.company.listener(&setup.rules);
        self.play.apply(setup, choice, is_heard.then_some(listener));
    }

    /// Lets the bots play until the caller must decide, or the game is over.
    #[inline]
    fn advance(
        &mut self,
        setup: &Setup,
        cancel: &AtomicBool,
        mut advice: Option<&mut Vec<Advice>>,
    ) -> Result<()> {
        let game = self.game();
        while let Some(question) = self.play.question() {
            let Company { lineup, places, streams, instances, .. } = &mut self.company;
            let seat = usize::from(question.seat);
            let place = usize::from(places[seat]);
            let Some(bot) = &lineup.0[place] else { return Ok(()) };
            if cancel.load(Ordering::Relaxed) {
                return Err(Error::interrupted("interrupted"));
            }
            let (view, context) = (
                self.play.state.view(&setup.rules, seat),
                &mut Context { stream: &mut streams[seat], cancel },
            );
            let choice =
                bot.choose(&mut instances[place], &view, question.legal, context, advice.as_deref_mut());
            self.apply(setup, choice.map_err(|error| error.in_game(game))?);
        }
        self.end_game(&setup.rules, cancel).map_err(|error| error.in_game(game))
    }

    fn end_game(&mut self, rules: &Rules, cancel: &AtomicBool) -> Result<()> {
        let Some(outcome) = self.play.state.outcome(rules) else { return Ok(()) };
        let Company { lineup, places, streams, instances, .. } = &mut self.company;
        for (seat, (&place, stream)) in places.iter().zip(streams).enumerate().take(rules.players) {
            if let (Some(bot), Some(instance)) =
                (&lineup.0[usize::from(place)], &mut instances[usize::from(place)])
            {
                instance
                    .end_game(outcome, &mut Context { stream, cancel })
                    .map_err(|error| bot.failed(seat, error))?;
            }
        }
        Ok(())
    }

    pub fn record(&self, setup: &Setup) -> String {
        let label = |seat| self.company.bot_in(seat).map_or("caller", |bot| bot.spec.label.as_str());
        let bots: serde_json::Value = (0..setup.rules.players).map(label).collect();
        let Origin { seed, game, .. } = self.play.origin();
        self.play
            .record(setup, format_args!(r#""name":"seed {seed}, game {game}","game":{game},"bots":{bots}"#))
    }

    pub fn bookmark(&self) -> Bookmark {
        let Company { lineup, streams, .. } = &self.company;
        let (actions, streams) = (self.play.actions.clone(), streams[..lineup.0.len()].to_vec());
        Bookmark {
            lineup: lineup.clone(),
            seed: self.play.origin().seed,
            game: self.game(),
            actions,
            streams,
        }
    }

    /// New instances of the bots hear the game again, but decide nothing.
    pub fn restore(&mut self, setup: &Setup, bookmark: &Bookmark) -> Result<()> {
        let Bookmark { lineup, seed, game, actions, streams } = bookmark;
        self.company.lineup = lineup.clone();
        self.take_bots();
        let (origin, callers) = self.company.sit_down(setup, *seed, *game, &AtomicBool::new(false))?;
        self.company.streams.iter_mut().zip(streams).for_each(|(stream, saved)| *stream = saved.clone());
        self.play.replay(setup, (&origin, actions), callers, &mut self.company.listener(&setup.rules))
    }
}
