//! One training game for the network, and the gradient that it gives.

use crate::bots::Policy;
use crate::bots::memory::Memory;
use crate::bots::network::{Activity, Head, Network, Position, Sum, logistic, softmax};
use crate::cards::{Choice, SEAT_SLOTS, Seats};
use crate::engine::{Dealer, Event, Host, Legal, Outcome, State};
use crate::random::{Purpose, Seed, Stream};
use crate::rules::Rules;
use std::ops::Range;

/// The λ of generalized advantage estimation (Schulman and others, 2016).
const LAMBDA: f32 = 0.6;
/// One game in this many has the network in every seat.
const SELF_PLAY_EVERY: usize = 8;

/// A rule set to learn, and the bots to learn against.
pub(super) struct Lesson {
    pub rules: Rules,
    pub opponents: Vec<Policy>,
}

struct Decision {
    seat: usize,
    features: Range<usize>,
    value: Activity,
    options: Range<usize>,
    chosen: usize,
}

struct Rated {
    features: Range<usize>,
    activity: Activity,
    probability: f32,
}

/// What the network saw and did in a game.
#[derive(Default)]
pub(super) struct Trace {
    features: Vec<u16>,
    options: Vec<Rated>,
    decisions: Vec<Decision>,
    /// The seats that the network plays.
    learners: Vec<(usize, Memory)>,
}

struct TrainingGame<'a> {
    rules: &'a Rules,
    opponent: &'a Policy,
    network: &'a Network,
    trace: &'a mut Trace,
    dealer: Dealer<'static>,
    stream: Stream,
}

crate::cpu::for_each_cpu! {
    /// Plays a game and adds to `gradient`. `entropy` rewards keeping an open mind.
    pub(super) fn learn_from_game(
        lesson: &Lesson,
        network: &Network,
        seed: Seed,
        entropy: f32,
        scratch: &mut (State, Trace),
        gradient: &mut Network,
    ) {
        let ((state, trace), rules) = (scratch, &lesson.rules);
        let mut stream = seed.stream(Purpose::Tuning);
        let seat = stream.below(rules.players);
        let seats = if stream.below(SELF_PLAY_EVERY * rules.players / 2) == 0 { (0..rules.players).collect() } else { rules.team_seats(seat) };
        trace.restart(seats, rules);
        let opponent = &lesson.opponents[stream.below(lesson.opponents.len())];
        let mut game = TrainingGame { rules, opponent, network, trace, dealer: Dealer::new(seed.stream(Purpose::Cards)), stream };
        state.start(rules, &mut game);
        trace.add_gradient(network, state.outcome(rules), entropy, gradient);
    }
}

crate::cpu::for_each_cpu! {
    /// Samples an action from the policy and keeps what learning needs.
    fn explore(game: &mut TrainingGame, state: &State, learner: usize, legal: Legal) -> Choice {
        let (network, Trace { features, options, decisions, learners }) = (game.network, &mut *game.trace);
        let (seat, memory) = &learners[learner];
        let view = state.view(game.rules, *seat);
        let position = Position::new(&view, memory);
        let (start, first_option) = (features.len(), options.len());
        position.describe(legal, features);
        let (sum, position_features) = (network.sum(Sum::default(), &features[start..]), start..features.len());
        let mut chances = [0.0; Choice::COUNT];
        for (action, logit) in legal.choices.iter().zip(&mut chances) {
            let start = features.len();
            position.describe_action(legal, action, features);
            let activity = network.run(Head::Policy, &network.sum(sum, &features[start..]));
            *logit = activity.output;
            options.push(Rated { features: start..features.len(), activity, probability: 0.0 });
        }
        softmax(&mut chances[..legal.choices.count()]);
        let (mut ticket, mut chosen) = (game.stream.unit() as f32, 0);
        for (option, probability) in options[first_option..].iter_mut().zip(chances) {
            option.probability = probability;
            ticket -= probability;
            chosen += usize::from(ticket > 0.0);
        }
        let chosen = chosen.min(legal.choices.count() - 1);
        let value = network.run(Head::Value, &sum);
        decisions.push(Decision { seat: *seat, features: position_features, value, options: first_option..options.len(), chosen });
        legal.choices.nth(chosen)
    }
}

impl Host for TrainingGame<'_> {
    type Chance = Dealer<'static>;

    #[inline(always)]
    fn chance(&mut self) -> &mut Self::Chance {
        &mut self.dealer
    }

    #[inline(always)]
    fn decide(&mut self, state: &State, seat: usize, legal: Legal) -> Option<Choice> {
        Some(match self.trace.learners.iter().position(|(learner, _)| *learner == seat) {
            Some(learner) => explore(self, state, learner, legal),
            None => self.opponent.choose_by_call(&state.view(self.rules, seat), legal, &mut self.stream),
        })
    }

    #[inline(always)]
    fn event(&mut self, state: &State, event: Event) {
        for (seat, memory) in &mut self.trace.learners {
            memory.observe_in_any_scope(&state.view(self.rules, *seat), event.seen_by(*seat));
        }
    }
}

impl Trace {
    fn restart(&mut self, seats: Seats, rules: &Rules) {
        self.features.clear();
        self.options.clear();
        self.decisions.clear();
        self.learners.clear();
        self.learners.extend(seats.iter().map(|seat| (seat, Memory::new(rules))));
    }

    /// Actor-critic: the value moves toward the λ-return, and the policy toward actions that beat the value.
    #[inline(always)]
    fn add_gradient(
        &self,
        network: &Network,
        outcome: Option<Outcome>,
        entropy: f32,
        gradient: &mut Network,
    ) {
        let mut returns: [f32; SEAT_SLOTS] =
            std::array::from_fn(|seat| outcome.map_or(0.0, |it| it.payoff(seat) as f32));
        for decision in self.decisions.iter().rev() {
            let value = logistic(decision.value.output);
            let advantage = returns[decision.seat] - value;
            returns[decision.seat] = value + LAMBDA * advantage;
            let mut shared = network.run_back(Head::Value, &decision.value, advantage, gradient);
            let options = &self.options[decision.options.clone()];
            let mean_logit: f32 =
                options.iter().map(|option| option.probability * option.activity.output).sum();
            for (position, option) in options.iter().enumerate() {
                let spread = option.probability * (option.activity.output - mean_logit);
                let slope = advantage * (f32::from(position == decision.chosen) - option.probability)
                    - entropy * spread;
                // Actions that the policy has written off add next to nothing.
                if slope.abs() > 1e-5 {
                    let change = network.run_back(Head::Policy, &option.activity, slope, gradient);
                    gradient.add_to_features(&self.features[option.features.clone()], &change);
                    shared.iter_mut().zip(change).for_each(|(sum, more)| *sum += more);
                }
            }
            gradient.add_to_features(&self.features[decision.features.clone()], &shared);
        }
    }
}
