//! Rollouts: games in which the network explores in some seats, and a rival plays the others.

use crate::bots::network::general::{Activations, Fitted, Goal};
use crate::bots::{Arena, Controller, Matchup};
use crate::cards::{Choice, SEAT_SLOTS};
use crate::engine::{Dealer, Event, Host, Legal, Standing, State};
use crate::error::{Error, Result};
use crate::random::{Purpose, Seed, Stream};
use crate::rules::Rules;
use crate::study::tune::short_games::longest_round;

#[derive(Default)]
pub(super) struct Rollouts {
    arena: Arena,
    /// What the network saw and did in the last game.
    pub round: Activations,
}

struct Rollout<'a> {
    rollouts: &'a mut Rollouts,
    matchup: Matchup<'a>,
    network: &'a Fitted<'a>,
    dealer: Dealer,
    failure: Option<Error>,
}

impl Rollouts {
    /// The first agent is the network, as the caller, and the last is its rival. Gives each seat's return.
    pub fn play(
        &mut self,
        matchup: Matchup,
        network: &Fitted,
        seed: Seed,
        state: &mut State,
    ) -> Result<[f32; SEAT_SLOTS]> {
        let Matchup { rules, agents, .. } = matchup;
        let (seats, rival) = (0..rules.players, agents.len() - 1);
        let stream = &mut seed.stream(Purpose::Tuning);
        let team = rules.team_seats(stream.below(rules.players));
        self.arena.seat(seed, seats.clone().map(|seat| if team.has(seat) { 0 } else { rival as u8 }));
        self.arena.start_game(matchup)?;
        let agent = |seat| self.arena.agent(agents, seat);
        let is_network =
            |&seat: &usize| matches!(agent(seat).controller, Controller::Caller | Controller::Network(_));
        let dealer = Dealer::of_deal(seed, seats.clone().map(|seat| agent(seat).attention));
        let networks = seats.clone().filter(is_network).collect();
        self.arena.evidence.start_game(rules, networks);
        self.round.clear();

        let mut rollout = Rollout { rollouts: self, matchup, network, dealer, failure: None };
        state.play_round(rules, &mut rollout, any_standing(rules, stream));
        let outcome = state
            .outcome(rules)
            .ok_or_else(|| rollout.failure.unwrap_or_else(|| Error::interrupted("interrupted")))?;
        self.arena.end_game(matchup, outcome)?;
        Ok(std::array::from_fn(|seat| {
            if seats.contains(&seat) { Goal::Match.round_return(state, rules, seat) } else { 0.0 }
        }))
    }
}

/// One round stands for a whole match, at a random point of it.
fn any_standing(rules: &Rules, stream: &mut Stream) -> Standing {
    let (mut standing, progress) = (Standing::START, (1.6 * stream.unit() - 0.3).clamp(0.0, 1.0));
    let highest = progress * f64::from(rules.options.match_to.0);
    standing.totals[..rules.sides].fill_with(|| (highest * stream.unit()) as u32);
    standing.last_turn = longest_round(&rules.options);
    standing
}

impl Host for Rollout<'_> {
    type Chance = Dealer;

    #[inline(always)]
    fn chance(&mut self) -> &mut Self::Chance {
        &mut self.dealer
    }

    #[inline(never)]
    fn decide(&mut self, state: &State, seat: usize, legal: Legal) -> Option<Choice> {
        let Rollouts { arena, round } = self.rollouts;
        let (agent, view) = (arena.agent(self.matchup.agents, seat), state.view(self.matchup.rules, seat));
        if !agent.is_caller() {
            let decided = arena.decide(self.matchup, state, seat, legal, None);
            return decided.map_err(|error| self.failure = Some(error)).ok();
        }
        let stream = &mut arena.streams[seat];
        let (legal, quantile) = (agent.offered(&view, legal, stream), stream.unit() as f32);
        // A position with one choice left still teaches the value, which a search asks for there.
        Some(
            arena
                .evidence
                .consult(seat, |evidence| round.sample(self.network, &view, evidence, legal, quantile)),
        )
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn event(&mut self, state: &State, event: Event) {
        self.rollouts.arena.observe(self.matchup.rules, state, event);
    }
}
