//! Rollouts: games in which the network explores in some seats, and a rival plays the others.

use crate::bots::EvidenceBySeat;
use crate::bots::network::favorite;
use crate::bots::network::general::{Activations, Fitted};
use crate::bots::{Context, Never, Policy, Strategy};
use crate::cards::{Choice, MAX_SEATS, Seats};
use crate::engine::{Attention, Dealer, Event, Host, Legal, Phase, State, View};
use crate::error::{Error, Result};
use crate::input::quoted;
use crate::random::{Purpose, Seed, Stream};
use crate::rules::Rules;
use std::sync::atomic::AtomicBool;

pub(super) type Instance = Box<dyn Strategy + Send>;

/// The bot in the seats that the network does not play.
pub(super) struct Rival<'a> {
    pub label: &'a str,
    pub policy: &'a Policy,
    /// By seat; none for a bot that is only a policy.
    pub instances: &'a mut [Instance],
    pub never: Never,
    pub attention: Attention,
}

/// What the games of one batch share.
pub(super) struct Rollouts<'a> {
    pub rules: &'a Rules,
    pub network: &'a Fitted<'a>,
    pub never: Never,
    /// `None` for self-play.
    pub rival: Option<Rival<'a>>,
    pub trace: &'a mut Activations,
    /// An earlier state of the network, which then plays for the rival.
    pub earlier: Option<(Fitted<'a>, Activations)>,
    pub evidence: &'a mut EvidenceBySeat,
    pub cancel: &'a AtomicBool,
}

struct TrainingGame<'a, 'c> {
    rollouts: &'a mut Rollouts<'c>,
    learners: Seats,
    listeners: Seats,
    dealer: Dealer<'a>,
    stream: Stream,
    failure: Option<Error>,
}

impl Rollouts<'_> {
    /// Leaves the game's end in `state`, and its last round in the trace.
    pub fn play(&mut self, seed: Seed, state: &mut State) -> Result<()> {
        let (rules, mut stream) = (self.rules, seed.stream(Purpose::Tuning));
        let all: Seats = (0..rules.players).collect();
        let learners = if self.rival.is_some() { rules.team_seats(stream.below(rules.players)) } else { all };
        self.trace.clear();
        self.evidence.start_game(rules, if self.earlier.is_some() { all } else { learners });
        let mut attention = [Attention::PERFECT; MAX_SEATS];
        let mut dealer = Dealer::new(seed.stream(Purpose::Cards));
        if let Some(rival) = self.rival.as_ref().filter(|rival| rival.attention.forget_uno > 0.0) {
            (all & !learners).iter().for_each(|seat| attention[seat] = rival.attention);
            dealer = dealer.with_lapses(seed.stream(Purpose::Uno), &attention);
        }
        let mut game =
            TrainingGame { rollouts: self, learners, listeners: Seats::NONE, dealer, stream, failure: None };
        for seat in (all & !learners).iter() {
            let started = game
                .call(seat, |bot, context| bot.start_game(rules, seat, context).map(|()| bot.wants_events()));
            if started.transpose()? == Some(true) {
                game.listeners = game.listeners | Seats::of(seat);
            }
        }
        state.start(rules, &mut game);
        let Some(outcome) = state.outcome(rules) else {
            return Err(game.failure.unwrap_or_else(|| Error::interrupted("interrupted")));
        };
        let mut rivals = (all & !learners).iter();
        rivals.try_for_each(|seat| {
            game.call(seat, |bot, context| bot.end_game(outcome, context)).unwrap_or(Ok(()))
        })
    }
}

impl TrainingGame<'_, '_> {
    /// `None` if the rival is only a policy.
    fn call<T>(
        &mut self,
        seat: usize,
        call: impl FnOnce(&mut Instance, &mut Context) -> Result<T>,
    ) -> Option<Result<T>> {
        let rival = self.rollouts.rival.as_mut()?;
        let result = call(
            rival.instances.get_mut(seat)?,
            &mut Context { stream: &mut self.stream, cancel: self.rollouts.cancel },
        );
        Some(result.map_err(|error| error.at(format!("bot {} in seat {seat} failed", quoted(rival.label)))))
    }

    /// Samples an action from the policy, and keeps what learning needs.
    fn explore(&mut self, view: &View, legal: Legal) -> Choice {
        let Rollouts { network, never, trace, evidence, .. } = &mut *self.rollouts;
        let (legal, quantile) = (never.filter(view.rules, view.table, legal), self.stream.unit() as f32);
        // A position with one choice left still teaches the value, which a search asks for there.
        evidence.consult(view.seat, |evidence| trace.sample(network, view, evidence, legal, quantile))
    }

    #[inline(never)]
    fn tell_rivals(&mut self, state: &State, &event: &Event) {
        let Rollouts { rules, rival: Some(rival), .. } = &mut *self.rollouts else { return };
        for seat in self.listeners.iter() {
            rival.instances[seat].observe(&state.view(rules, seat), event.seen_by(seat));
        }
    }

    fn rivals_move(&mut self, view: &View, legal: Legal) -> Option<Choice> {
        let rival = self.rollouts.rival.as_ref()?;
        if legal.phase == Phase::JumpIn && !self.stream.chance(rival.attention.notice_jump) {
            return Some(Choice::PASS);
        }
        let (legal, policy) = (rival.never.filter(view.rules, view.table, legal), rival.policy);
        if !legal.choices.has_several() {
            return Some(legal.choices.first());
        }
        if let Rollouts { earlier: Some((network, pass)), evidence, .. } = &mut *self.rollouts {
            pass.clear();
            evidence.consult(view.seat, |evidence| pass.sample(network, view, evidence, legal, 0.0));
            return Some(favorite(pass.logits()));
        }
        let asked = self.call(view.seat, |bot, context| {
            let offered = legal.named_by(view.rules.ranks);
            let action = bot.decide(view, offered, context)?;
            let illegal = || Error::new(format!("it chose the illegal action `{action}`"));
            // A bot that was cut short has not played its real game.
            (!context.is_cancelled()).then(|| offered.choice_of(action).ok_or_else(illegal)).transpose()
        });
        match asked {
            Some(result) => result.map_err(|error| self.failure = Some(error)).ok()?,
            None => Some(policy.choose(view, legal, &mut self.stream)),
        }
    }
}

impl<'a> Host for TrainingGame<'a, '_> {
    type Chance = Dealer<'a>;

    #[inline(always)]
    fn chance(&mut self) -> &mut Self::Chance {
        &mut self.dealer
    }

    #[inline(never)]
    fn decide(&mut self, state: &State, seat: usize, legal: Legal) -> Option<Choice> {
        let view = state.view(self.rollouts.rules, seat);
        if self.learners.has(seat) {
            Some(self.explore(&view, legal))
        } else {
            self.rivals_move(&view, legal)
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn event(&mut self, state: &State, event: Event) {
        if let Event::RoundBegan { .. } = event {
            self.rollouts.trace.clear();
        }
        self.rollouts.evidence.observe(self.rollouts.rules, state, event);
        if !self.listeners.is_empty() {
            // A copy, or the event would be kept in memory for everyone.
            self.tell_rivals(state, &{ event });
        }
    }
}
