//! Follows the other seats' moves, and keeps a belief about each.

use super::Tuning;
use super::belief::{Belief, Odds};
use super::belief_update::{ALL_CARDS, BeliefUpdate, OpenTurn};
use super::likelihoods::{Likelihood, Move, OpponentType};
use crate::cards::{Color, Face, MAX_SEATS, SEAT_SLOTS, Scope};
use crate::engine::{CardMove, Event, InfoState, View, Zone};
use crate::random::Stream;
use crate::rules::{AttackKind, Draw, Rules};

/// By seat.
pub(crate) type OpponentTypes = [OpponentType; SEAT_SLOTS];

pub(crate) struct Beliefs {
    /// By opponent type: its share before any move.
    expected: [f64; OpponentType::ALL.len()],
    by_seat: [Belief; MAX_SEATS],
    turn: Option<OpenTurn>,
    /// The next turn is a jump-in, in which only a copy of the top card can be laid.
    is_jumping_in: bool,
    /// A seat that is parting with all its cards of a color.
    discarding: Option<(usize, Color)>,
}

impl Beliefs {
    pub fn new(tuning: &Tuning) -> Self {
        let Tuning { mirror, noise, .. } = *tuning;
        let expected = [mirror, (1.0 - mirror) * (1.0 - noise), (1.0 - mirror) * noise];
        Self { expected, by_seat: Default::default(), turn: None, is_jumping_in: false, discarding: None }
    }

    /// By opponent type: the chance that `seat` plays so.
    fn shares(&self, seat: usize) -> [f64; OpponentType::ALL.len()] {
        self.by_seat[seat].shares(self.expected)
    }

    #[inline(always)]
    pub fn sample_types(&self, rules: &Rules, viewer: usize, stream: &mut Stream) -> OpponentTypes {
        let mut types = [OpponentType::Greedy; SEAT_SLOTS];
        for seat in (0..rules.players).filter(|&seat| seat != viewer) {
            let ([network, greedy, _], ticket) = (self.shares(seat), stream.unit());
            types[seat] =
                OpponentType::ALL[usize::from(ticket >= network) + usize::from(ticket >= network + greedy)];
        }
        types
    }

    /// The seat's oldest unknown cards. Nothing is known of any others.
    #[inline(always)]
    fn cards(&self, seat: usize, opponent: OpponentType) -> &[Odds] {
        &self.by_seat[seat].cards[opponent as usize]
    }

    /// For the determinizer: hands are as likely as they would be if the seats played in these types.
    #[inline(always)]
    pub fn chances_to_keep(&self, types: &OpponentTypes) -> impl Fn(usize, usize, Face) -> Option<f32> {
        |seat, nth, face| Some(self.cards(seat, types[seat]).get(nth)?.chance_to_keep(face))
    }

    /// `info` must not have heard of the event yet.
    pub fn observe(&mut self, view: &View, info: &InfoState, event: Event) {
        match event {
            Event::JumpedIn { .. } => self.is_jumping_in = true,
            Event::Turn { seat } => self.begin_turn(view, info, seat),
            Event::Draws { seat } if seat != view.seat => self.draws(view, info),
            Event::Played { seat, card } if seat != view.seat => self.played(view, info, seat, card.face()),
            Event::Named { seat, color } if seat != view.seat && !view.is_drawing_for_color() => {
                self.update(view, info, seat).named(color)
            }
            Event::Accepted { seat, .. }
                if seat != view.seat && view.rules.answerable[view.table.attack as usize] =>
            {
                let answers = view.table.answers(view.rules, view.rules.ranks.faces(), Scope::Full);
                let likelihood = |opponent| Likelihood::of(Move::AcceptedAttack, opponent, false);
                self.update(view, info, seat).passed_over(ALL_CARDS, answers, likelihood)
            }
            Event::DiscardsColor { seat, color } if seat != view.seat => {
                self.discarding = Some((seat, color))
            }
            _ => {}
        }
        if !matches!(event, Event::Played { .. }) {
            event.moves(view.table, |moved| self.follow(view, info, moved));
        }
    }

    /// For a move that says nothing of a seat's other cards.
    fn follow(&mut self, view: &View, info: &InfoState, moved: CardMove) {
        match moved {
            CardMove::One { from: Zone::Hand(seat), face: Some(face), .. } if seat != view.seat => {
                self.update_with_card(view, info, seat, face).show(0)
            }
            CardMove::Hands(cycle) => {
                let mut give_up =
                    |(giver, taker): (usize, _)| (self.by_seat[giver].give_up_cards(self.expected), taker);
                let hands: Vec<_> = cycle.pairs().map(&mut give_up).collect();
                hands.into_iter().for_each(|(hand, taker)| self.by_seat[taker].cards = hand);
            }
            CardMove::All { from: Zone::Hand(seat), .. } => self.by_seat[seat].forget_cards(),
            // The information state then knows the whole hand.
            CardMove::All { from: Zone::PlayPile, .. } if view.table.ring.two_seats => self.forget_cards(),
            CardMove::Gathered => self.forget_cards(),
            _ => {}
        }
    }

    fn forget_cards(&mut self) {
        self.by_seat.iter_mut().for_each(Belief::forget_cards);
        (self.turn, self.discarding) = (None, None);
    }

    fn begin_turn(&mut self, view: &View, info: &InfoState, seat: usize) {
        let (rules, table) = (view.rules, view.table);
        if let Some(turn @ OpenTurn { first_drawn: Some(first), .. }) = self.turn {
            self.update(view, info, turn.seat).kept_drawn_cards(turn, first);
        }
        if let Some((seat, color)) = self.discarding.take() {
            self.update(view, info, seat)
                .passed_over(ALL_CARDS, rules.ranks.of_color(color), |_| Likelihood::FORCED);
        }
        let is_early = table.ring.present.iter().all(|seat| table.size(seat) > 2);
        let is_free = !std::mem::take(&mut self.is_jumping_in) && table.attack == AttackKind::None;
        self.turn = (seat != view.seat && is_free).then(|| OpenTurn {
            seat,
            playable: rules.fitting.get(table.target.index()) & !table.barred_as_last(rules),
            of_current_color: table.color_faces(rules),
            may_hoard: is_early
                && table.ring.two_seats
                && rules.options.draw == Draw::One
                && !rules.options.must_play,
            first_drawn: None,
        });
    }

    fn draws(&mut self, view: &View, info: &InfoState) {
        let Some(turn) = self.turn else { return };
        let mut update = self.update(view, info, turn.seat);
        update.passed_over(ALL_CARDS, turn.playable, |opponent| match view.rules.options.must_play {
            true => Likelihood::FORCED,
            false => Likelihood::of(Move::Drew, opponent, turn.may_hoard),
        });
        self.turn = Some(OpenTurn { first_drawn: Some(update.unknown_cards), ..turn });
    }

    fn played(&mut self, view: &View, info: &InfoState, seat: usize, face: Face) {
        let (rules, turn) = (view.rules, self.turn.take().filter(|turn| turn.seat == seat));
        let mut update = self.update_with_card(view, info, seat, face);
        let Some(turn) = turn else { return update.show(0) };
        if let Some(first) = turn.first_drawn {
            update.show(update.unknown_cards.saturating_sub(1));
            return update.passed_over(first..usize::MAX, turn.playable, |_| Likelihood::FORCED);
        }
        update.show(0);
        let made = if rules.ranks.is_wild(face) { Move::LaidWild } else { Move::LaidColored };
        update
            .passed_over(ALL_CARDS, turn.playable, |opponent| Likelihood::of(made, opponent, turn.may_hoard));
        if rules.restricted.has(face) {
            update.passed_over(ALL_CARDS, turn.of_current_color, |_| Likelihood::FORCED);
        }
    }

    fn update<'a>(&'a mut self, view: &'a View, info: &InfoState, seat: usize) -> BeliefUpdate<'a> {
        let unknown_cards = view.table.size(seat).saturating_sub(info.known_sizes[seat]);
        BeliefUpdate::new(&mut self.by_seat[seat], view, info, unknown_cards.into(), None)
    }

    /// For a card that has just left the hand.
    fn update_with_card<'a>(
        &'a mut self,
        view: &'a View,
        info: &InfoState,
        seat: usize,
        face: Face,
    ) -> BeliefUpdate<'a> {
        let unknown_cards = (view.table.size(seat) + 1).saturating_sub(info.known_sizes[seat]);
        let shown = (!info.knows(seat, face)).then_some(face);
        BeliefUpdate::new(&mut self.by_seat[seat], view, info, unknown_cards.into(), shown)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bots::tests::{spec, watch_events};
    use crate::bots::{Agent, Controller, Policy};

    struct Findings {
        /// By opponent type: its mean share at the viewer's turns.
        shares: [f64; 3],
        /// The mean logarithm of the odds of the cards that were really held.
        log_odds: f32,
    }

    fn infer(rules: &Rules, bot: &str, opponent: OpponentType) -> Findings {
        let Controller::Policy(policy) = Agent::named(bot, rules).unwrap().controller else {
            panic!("not a policy")
        };
        let (mut shares, mut turns, mut log_odds, mut cards) = ([0.0; 3], 0.0, 0.0, 0.0);
        for seed in 0..60 {
            let tuning = Tuning::from_fn(|name| spec("mcts", rules).param(name));
            let mut beliefs = Beliefs::new(&tuning);
            watch_events(rules, seed, Policy::clone(&policy), &mut |state, info, event| {
                beliefs.observe(&state.view(rules, 0), info, event);
                if event != (Event::Turn { seat: 0 }) || info.known_sizes[1] > 0 {
                    return;
                }
                turns += 1.0;
                shares.iter_mut().zip(beliefs.shares(1)).for_each(|(sum, share)| *sum += share);
                let (unknown, size) = (beliefs.cards(1, opponent), f32::from(state.public.size(1)));
                for face in state.hand(1).each_copy() {
                    let total: f32 = unknown.iter().map(|card| card.by_face[face.index()] - 1.0).sum();
                    (log_odds, cards) = (log_odds + (1.0 + total / size).ln(), cards + 1.0);
                }
            });
        }
        Findings { shares: shares.map(|sum| sum / turns), log_odds: log_odds / cards }
    }

    #[test]
    fn moves_give_away_a_seats_type_and_its_cards() {
        let rules = Rules::new("classic", 2).unwrap();
        let (greedy, random) =
            (infer(&rules, "greedy", OpponentType::Greedy), infer(&rules, "random", OpponentType::Random));
        let hoarder = infer(&rules, "uniform", OpponentType::Network);
        // Before any move the shares are 0.5, 0.35 and 0.15.
        assert!(greedy.shares[OpponentType::Greedy as usize] > 0.45, "{:?}", greedy.shares);
        assert!(random.shares[OpponentType::Random as usize] > 0.25, "{:?}", random.shares);
        assert!(hoarder.shares[OpponentType::Network as usize] > 0.6, "{:?}", hoarder.shares);
        assert!(greedy.log_odds > 0.1 && random.log_odds > 0.1, "{} {}", greedy.log_odds, random.log_odds);
    }

    #[test]
    fn a_jump_in_says_nothing_of_the_seat_or_its_other_cards() {
        let rules = Rules::with_options("classic", 4, &[("jump_in", "adds")]).unwrap();
        let (tuning, mut jumps) = (Tuning::from_fn(|_| None), 0);
        for seed in 0..20 {
            // It hears only of one jump-in.
            let mut listening = None;
            watch_events(&rules, seed, Policy::Random, &mut |state, info, event| {
                if matches!(event, Event::JumpedIn { seat: 1.. }) {
                    listening = Some(Beliefs::new(&tuning));
                }
                let Some(beliefs) = &mut listening else { return };
                beliefs.observe(&state.view(&rules, 0), info, event);
                let Event::Played { seat, .. } = event else { return };
                assert_eq!(beliefs.shares(seat), Beliefs::new(&tuning).shares(seat));
                let mut cards = OpponentType::ALL.iter().flat_map(|&opponent| beliefs.cards(seat, opponent));
                assert!(cards.all(|card| card.by_face.iter().all(|&odds| odds == card.by_face[0])));
                (listening, jumps) = (None, jumps + 1);
            });
        }
        assert!(jumps > 20, "{jumps}");
    }

    #[test]
    fn hands_are_read_under_other_rules_too() {
        for (preset, players) in [("super", 3), ("extreme", 4), ("no_mercy", 4)] {
            let log_odds =
                infer(&Rules::new(preset, players).unwrap(), "greedy", OpponentType::Greedy).log_odds;
            assert!(log_odds > 0.05, "{preset}: {log_odds}");
        }
    }
}
