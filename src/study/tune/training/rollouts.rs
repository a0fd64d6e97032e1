//! Rollouts: games in which the network explores in some seats, and a rival plays the others.

use crate::bots::network::Shortcuts;
use crate::bots::network::general::{Activations, Fitted, Goal};
use crate::bots::{Agent, Arena, Matchup};
use crate::cards::{Choice, SEAT_SLOTS};
use crate::engine::{Dealer, Event, Host, Legal, Standing, State, View};
use crate::error::{Error, Result};
use crate::random::{Purpose, Seed, Stream};
use crate::rules::Rules;
use crate::sim::live::{Seated, Tape};
use crate::study::tune::short_games::longest_round;

/// Of so many obvious decisions, the network makes and learns from one. That keeps its value right there, and lets it
/// find an exception.
const OBVIOUS_FOR_ONE_LESSON: usize = 8;

pub(super) struct Learner<'a> {
    pub network: Fitted<'a>,
    pub shortcuts: Shortcuts,
}

#[derive(Default)]
pub(super) struct Rollouts {
    arena: Arena,
    /// What the network saw and did in the last game.
    pub round: Activations,
}

struct Rollout<'a> {
    rollouts: &'a mut Rollouts,
    matchup: Matchup<'a>,
    network: &'a Learner<'a>,
    dealer: Dealer,
    tape: Option<Tape>,
    failure: Option<Error>,
}

impl Rollouts {
    /// The first agent is the network, and the last is its rival. Gives each seat's return.
    pub fn play(
        &mut self,
        matchup: Matchup,
        network: &Learner,
        seed: Seed,
        tape: Option<Tape>,
        state: &mut State,
    ) -> Result<[f32; SEAT_SLOTS]> {
        let Matchup { rules, agents, .. } = matchup;
        let (seats, (seated, standing)) = (0..rules.players, opening(rules, agents.len() - 1, seed));
        self.arena.seat(seed, seated.into_iter().take(rules.players));
        self.arena.start_game(matchup)?;
        let dealer =
            Dealer::of_deal(seed, seats.clone().map(|seat| self.arena.agent(agents, seat).attention));
        self.round.clear();

        let mut rollout = Rollout { rollouts: self, matchup, network, dealer, tape, failure: None };
        state.play_round(rules, &mut rollout, standing);
        let outcome = state
            .outcome(rules)
            .ok_or_else(|| rollout.failure.unwrap_or_else(|| Error::interrupted("interrupted")))?;
        self.arena.end_game(matchup, outcome)?;
        Ok(std::array::from_fn(|seat| {
            if seats.contains(&seat) { Goal::Match.round_return(state, rules, seat) } else { 0.0 }
        }))
    }
}

/// The network plays one team, and the agent at `rival` the others.
pub(super) fn opening(rules: &Rules, rival: usize, seed: Seed) -> (Seated, Standing) {
    let stream = &mut seed.stream(Purpose::Tuning);
    let team = rules.team_seats(stream.below(rules.players));
    (std::array::from_fn(|seat| if team.has(seat) { 0 } else { rival as u8 }), any_standing(rules, stream))
}

/// The network's choice, drawn from its policy.
pub(super) fn explore(
    Learner { network, shortcuts }: &Learner,
    round: &mut Activations,
    arena: &mut Arena,
    agent: &Agent,
    view: &View,
    legal: Legal,
) -> Choice {
    let stream = &mut arena.streams[view.seat];
    let (legal, quantile) = (agent.offered(view, legal, stream), stream.unit() as f32);
    let shortlist = shortcuts.shortlist(view, legal);
    if shortlist != legal.choices && !shortlist.has_several() && stream.below(OBVIOUS_FOR_ONE_LESSON) > 0 {
        return shortlist.first();
    }
    // A position with one choice left still teaches the value, which a search asks for there.
    arena.evidence.consult(view.seat, |evidence| round.sample(network, view, evidence, legal, quantile))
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
        match self.tape.as_mut().map(|tape| tape.next(seat, legal)) {
            _ if agent.is_caller() => Some(explore(self.network, round, arena, agent, &view, legal)),
            None => arena
                .decide(self.matchup, state, seat, legal, None)
                .map_err(|error| self.failure = Some(error))
                .ok(),
            taped => taped,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn event(&mut self, state: &State, event: Event) {
        self.rollouts.arena.observe(self.matchup.rules, state, event);
    }
}
